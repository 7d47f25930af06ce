//! The parameters of a BSP dungeon's layout. The `dungeon` op checks that they go together.

use super::shapes::Shape;
use crate::base::choice;

/// How one floor of a BSP dungeon is laid out. Every length is in tiles.
#[derive(Clone)]
pub struct Settings {
    pub width: u32,
    pub height: u32,
    /// No cut leaves a leaf with a shorter side than this.
    pub min_leaf: u32,
    /// An area with a longer side than this is always cut, if it can be.
    pub max_leaf: u32,
    /// The shortest side that a room may have.
    pub min_room: u32,
    /// The probability that an area within `max_leaf` is cut anyway.
    pub split_chance: f64,
    /// The width of a hall, where there is room for it.
    pub hall_width: u32,
    /// The exact number of extra halls, each of which closes a cycle of rooms.
    pub loops: u32,
    /// The exact number of locked doors.
    pub locks: u32,
    pub keys: Keys,
    /// The shapes from which each room's is drawn. There is at least one.
    pub shapes: Vec<Shape>,
}

choice! {
    /// How far a key lies from its door.
    #[non_exhaustive]
    pub enum Keys {
        /// Anywhere that can be reached before the door is opened, even beside the door.
        Any = "any",
        /// At least two halls away from both rooms that the door's hall joins. A map with no such room is refused.
        Far = "far",
        /// As [`Keys::Far`] where the map allows it, and otherwise as far as there is room.
        Auto = "auto",
    }
}
