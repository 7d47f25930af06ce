//! A finished dungeon, shown again a cut, a room and a hall at a time.

use std::sync::Arc;

use super::{Dungeon, Tile};

pub struct Replay {
    floors: Vec<Arc<Dungeon>>,
    /// The index of the one that is shown.
    pub floor: usize,
    /// Another `Arc` after each change, as long as a picture holds the last.
    pub shown: Arc<Dungeon>,
}

impl Replay {
    pub fn new(floors: Vec<Arc<Dungeon>>) -> Self {
        Self { shown: Dungeon::solid(floors[0].width, floors[0].height).into(), floors, floor: 0 }
    }

    /// Shows one thing more, and says for how long. `None` once all is shown.
    pub fn advance(&mut self) -> Option<f32> {
        let whole = &*self.floors[self.floor.min(self.floors.len() - 1)];
        let shown = Arc::make_mut(&mut self.shown);
        if let Some(cut) = whole.cuts.get(shown.cuts.len()) {
            shown.cuts.push(*cut);
        } else if let Some(room) = whole.rooms.get(shown.rooms.len()) {
            shown.rooms.push(*room);
            whole.floor_of(*room).for_each(|at| shown.set(at, Tile::Room));
        } else if let Some(entrance) = whole.entrances.get(shown.entrances.len()) {
            shown.entrances.push(*entrance);
            let mut frontier = vec![whole.index(*entrance)];
            while let Some(index) = frontier.pop() {
                let is_hall = matches!(whole.tiles[index], Tile::Hall | Tile::Door);
                if is_hall && shown.tiles[index] == Tile::Solid {
                    shown.tiles[index] = whole.tiles[index];
                    shown.doors.extend((whole.tiles[index] == Tile::Door).then(|| whole.place(index)));
                    frontier.extend(whole.beside(index));
                }
            }
        } else if shown.start != whole.start {
            *shown = whole.clone();
            return Some(0.5);
        } else {
            return None;
        }
        // About six seconds in all, however many rooms there are.
        Some((2.0 / whole.rooms.len() as f32).min(0.25))
    }
}
