//! Estimating the memory that worlds and results hold. They share most of it, so each piece is counted once.

use std::collections::HashMap;
use std::sync::Arc;

use crate::asteroids::Level;
use crate::compute::Field;
use crate::dungeon::Dungeon;
use crate::terrain::objects::Stand;
use crate::world::World;

/// An estimate of the memory that one tile of a dungeon holds, in bytes.
const DUNGEON_TILE_BYTES: usize = 3;
/// An estimate of the memory that one asteroid of a level holds, in bytes.
const ASTEROID_BYTES: usize = 4096;

/// An estimate of the memory that a level holds, in bytes.
pub fn level_bytes(level: &Level) -> usize {
    ASTEROID_BYTES * level.asteroids.len()
}

/// A piece of memory that may be shared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Piece {
    /// The field with this version.
    Field(u64),
    /// The stand, floor or level at this address.
    At(usize),
}

/// Some pieces of memory, each with its size in bytes.
#[derive(Clone, Default)]
pub struct Holdings(HashMap<Piece, usize>);

impl Holdings {
    pub fn of_world(world: &World) -> Self {
        let mut holdings = Self::default();
        for field in world.state.stored_fields().chain(world.features.fields()).chain(&world.weights) {
            holdings.add_field(field);
        }
        holdings.add_stands(world.state.terrain().stands());
        holdings.add_maps(world.state.maps().floors(), world.state.maps().level());
        holdings
    }

    pub fn add_field(&mut self, field: &Field) {
        self.0.insert(Piece::Field(field.version()), field.size.area() / 8 * field.format.bits() as usize);
    }

    pub fn add_stands(&mut self, stands: &[Arc<Stand>]) {
        for stand in stands {
            self.0.insert(Piece::At(Arc::as_ptr(stand).addr()), size_of_val(&stand.objects[..]));
        }
    }

    pub fn add_maps(&mut self, floors: &[Arc<Dungeon>], level: Option<&Arc<Level>>) {
        for floor in floors {
            let bytes = DUNGEON_TILE_BYTES * floor.tiles.len() + size_of_val(&floor.things[..]);
            self.0.insert(Piece::At(Arc::as_ptr(floor).addr()), bytes);
        }
        if let Some(level) = level {
            self.0.insert(Piece::At(Arc::as_ptr(level).addr()), level_bytes(level));
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    /// The bytes of the pieces that `others` does not have too.
    pub fn bytes_beyond(&self, others: &Self) -> usize {
        self.0.iter().filter(|(piece, _)| !others.0.contains_key(piece)).map(|(_, bytes)| bytes).sum()
    }
}

impl<'a> FromIterator<&'a Self> for Holdings {
    fn from_iter<I: IntoIterator<Item = &'a Self>>(each: I) -> Self {
        let mut all = Self::default();
        each.into_iter().for_each(|holdings| all.add(holdings));
        all
    }
}
