//! Animates how a finished BSP dungeon was made: first each cut, then each room, then each hall, and then the rest.

use std::sync::Arc;

use super::{Dungeon, Tile};

/// The seconds that the cuts take together, and likewise the rooms and the halls, however many rooms there are.
const PHASE_SECONDS: f32 = 2.0;
/// The most seconds that one cut, room or hall takes, so that a small map does not crawl.
const MAX_FRAME_SECONDS: f32 = 0.25;
/// The seconds for which the finished floor is shown.
const LAST_FRAME_SECONDS: f32 = 0.5;

/// An animation of one floor of a dungeon.
pub struct Replay {
    floors: Vec<Arc<Dungeon>>,
    /// The index, from 0, of the floor to show. An index past the end means the lowest floor.
    pub floor: usize,
    /// As much of the floor as has been revealed. While a picture holds a clone of this `Arc`, a change makes a new
    /// one, so comparing pointers tells whether to draw again.
    pub shown: Arc<Dungeon>,
}

impl Replay {
    /// Starts on the top floor, with only rock shown. There must be at least one floor.
    pub fn new(floors: Vec<Arc<Dungeon>>) -> Self {
        Self { shown: Dungeon::solid(floors[0].width, floors[0].height).into(), floors, floor: 0 }
    }

    /// Reveals one more part, and returns the seconds to show it for. Returns `None` once all is shown.
    pub fn advance(&mut self) -> Option<f32> {
        let whole = &*self.floors[self.floor.min(self.floors.len() - 1)];
        let shown = Arc::make_mut(&mut self.shown);
        if let Some(cut) = whole.cuts.get(shown.cuts.len()) {
            shown.cuts.push(*cut);
        } else if let Some(room) = whole.rooms.get(shown.rooms.len()) {
            shown.rooms.push(*room);
            for at in whole.floor_of(*room) {
                shown.set(at, Tile::Room);
            }
        } else if let Some(entrance) = whole.entrances.get(shown.entrances.len()) {
            shown.entrances.push(*entrance);
            reveal_hall(whole, shown, *entrance);
        } else if shown.start != whole.start {
            *shown = whole.clone();
            return Some(LAST_FRAME_SECONDS);
        } else {
            return None;
        }
        Some((PHASE_SECONDS / whole.rooms.len() as f32).min(MAX_FRAME_SECONDS))
    }
}

/// Copies one hall and its doors from `whole` to `shown`, by flood fill from one of the doors.
fn reveal_hall(whole: &Dungeon, shown: &mut Dungeon, door: [u32; 2]) {
    let mut frontier = vec![whole.index(door)];
    while let Some(index) = frontier.pop() {
        let tile = whole.tiles[index];
        if matches!(tile, Tile::Hall | Tile::Door) && shown.tiles[index] == Tile::Solid {
            shown.tiles[index] = tile;
            if tile == Tile::Door {
                shown.doors.push(whole.position(index));
            }
            frontier.extend(whole.neighbours(index));
        }
    }
}
