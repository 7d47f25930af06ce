//! The binding numbers that every kernel's shader has. `wgsl/common/band.wgsl` declares them, and says what each holds.

use crate::compute::{MAX_INPUTS, wgsl_constant};

pub const BAND: usize = wgsl_constant!("common/band", BAND_BINDING) as usize;
pub const PARAMS: usize = wgsl_constant!("common/band", PARAMS) as usize;
pub const RESULT: usize = wgsl_constant!("common/band", RESULT) as usize;
pub const STATUS: usize = wgsl_constant!("common/band", STATUS) as usize;
pub const SCRATCH: usize = wgsl_constant!("common/band", SCRATCH) as usize;
pub const LIST: usize = wgsl_constant!("common/band", LIST) as usize;
pub const FIRST_INPUT: usize = wgsl_constant!("common/band", FIRST_INPUT) as usize;

/// The number of bindings. The inputs come last. It is a literal because it is the length of an array that a `Gpu` holds:
/// if that needed a call of a `const fn`, an optimised build would stop at a cycle in the compiler (E0391).
pub const COUNT: usize = 10;
const _: () = assert!(COUNT == FIRST_INPUT + MAX_INPUTS);
