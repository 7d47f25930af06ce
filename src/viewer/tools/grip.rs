//! The pointer's hold on something on the ground, from the press to the release.

use egui::{Pos2, Vec2};

use super::scene::PenMoves;

/// How far from a handle, a pin or a line the mouse may be and still take it, in points.
pub const PICK_DISTANCE: f32 = 10.0;
/// A press is a click, and moves nothing, until the pointer has gone this many points.
const CLICK_DISTANCE: f32 = 5.0;

/// A hold on something that is drawn at one point of the screen.
pub struct Grip {
    /// Where the pointer was when it last moved the thing, or else where it was pressed.
    pointer: Pos2,
    /// From the pointer to the thing. It is kept, so that the thing does not jump to the pointer.
    offset: Vec2,
    has_moved: bool,
}

impl Grip {
    /// A hold by a press at `pointer` on a thing that is drawn at `thing`.
    pub fn new(pointer: Pos2, thing: Pos2) -> Self {
        Self { pointer, offset: thing - pointer, has_moved: false }
    }

    pub fn pointer(&self) -> Pos2 {
        self.pointer
    }

    /// The point to which this frame has dragged the thing, if it has.
    ///
    /// A pointer that stays still moves nothing, even though the ground under it may have changed.
    pub fn follow(&mut self, pen: &PenMoves) -> Option<Pos2> {
        let slack = if self.has_moved { 0.0 } else { CLICK_DISTANCE };
        self.pointer = *pen.path.last().filter(|point| point.distance(self.pointer) > slack)?;
        self.has_moved = true;
        Some(self.pointer + self.offset)
    }
}
