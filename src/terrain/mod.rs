//! The parts of terrain generation that are sequential, and so run on the host: routing roads and tracing
//! rivers.
//! The work that is done for each point is in the kernels of `ops`.

pub mod line;
pub mod objects;
pub mod river;
pub mod road;
pub mod site;
pub mod slope;
pub mod survey;
