//! Dungeons that follow a *flow*: a designer's graph of named rooms, with the locks, secrets and one-way doors between
//! them.
//!
//! # The method
//!
//! 1. **Reading** (`syntax`, `graph`). The text becomes a [`Flow`].
//! 2. **Checking** (`plan`). The flow must be playable (`play`), and planar (`planar`). Both are settled on the graph.
//! 3. **Layout** (`layout`, `drawing`, `extras`). The graph is drawn over the map with no crossings, and gets its unnamed rooms.
//! 4. **Rooms** (`partition`, `rooms`). BSP cuts between the drawing's nodes give each a leaf, which gets its room.
//! 5. **Halls** (`router`). Each edge gets a hall, which touches nothing but its own two rooms.
//! 6. **Stairs, keys and gates** (`gates`).
//!
//! The map's rooms and halls are then the flow's graph, with more rooms along its links and off to their sides. So what
//! was proved of the graph holds for the tiles. If steps 3 to 6 fail, `build` tries them again with other random numbers.

mod build;
mod doubts;
mod drawing;
pub mod edit;
mod extras;
mod gates;
mod graph;
mod layout;
mod node;
mod partition;
mod plan;
mod planar;
mod play;
mod prefabs;
pub mod ready;
mod rooms;
mod router;
pub mod syntax;
mod wording;

pub use build::FlowBuilder;
pub use graph::Flow;
pub use layout::MAX_EXTRA_ROOMS;
pub use plan::Plan;
pub use syntax::Gate;
