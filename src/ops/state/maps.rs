//! The layers of a world that have a size of their own, and do not lie on its grid.

use std::sync::Arc;

use crate::asteroids::Level;
use crate::dungeon::Dungeon;

/// The latest dungeon or cave, and the latest asteroid level.
#[derive(Clone, Default)]
pub struct Maps {
    floors: Vec<Arc<Dungeon>>,
    level: Option<Arc<Level>>,
}

impl Maps {
    /// The floors of the dungeon or cave, from the top. It is empty until a step makes one.
    pub fn floors(&self) -> &[Arc<Dungeon>] {
        &self.floors
    }

    pub fn set_floors(&mut self, floors: Vec<Arc<Dungeon>>) {
        self.floors = floors;
    }

    /// The asteroid level, if a step has made one.
    pub fn level(&self) -> Option<&Arc<Level>> {
        self.level.as_ref()
    }

    pub fn set_level(&mut self, level: Arc<Level>) {
        self.level = Some(level);
    }
}
