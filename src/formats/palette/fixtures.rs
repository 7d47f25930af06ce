//! The tiles of what is drawn over a floor's ground: stairs, keys, each kind of door, and things.
//!
//! The generated tileset has a face for each. A user's tileset has a tile for one if a tile has the right class.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::Palette;
use crate::art::tiles::{DoorKind, Dressing, Face, Fixture, Heading};
use crate::base::Choice;
use crate::dungeon::Marker;

/// The class that an object had in its prefab, if it has a name as well.
pub fn kind_of(properties: &Map<String, Value>) -> Option<&str> {
    properties.get("kind")?.as_str()
}

impl Palette {
    /// The gid of a generated face, or in a user's tileset of the first of these classes that a tile has.
    fn figure_gid(&self, face: Face, classes: &[&str]) -> Option<u32> {
        let id = match &self.user_tileset {
            None => self.ids[face.id() as usize],
            Some(own) => classes.iter().find_map(|class| own.tileset.tile_of_class(class))?,
        };
        Some(1 + id)
    }

    /// The gid of the tile for a thing's name, or else for its kind.
    pub fn object_gid(&self, name: &str, kind: Option<&str>) -> Option<u32> {
        self.figure_gid(Face::of_thing(name), &Vec::from_iter([name].into_iter().chain(kind)))
    }

    /// The gid of a marker that was drawn as a tile object, if the user's tileset has a tile for it.
    pub fn marker_gid(&self, marker: &Marker) -> Option<u32> {
        if !marker.has_tile || self.is_built_in() {
            return None;
        }
        self.object_gid(&marker.name, kind_of(&marker.properties))
    }

    pub(super) fn fixture_gid(&self, &Fixture { face, key_name, .. }: &Fixture) -> Option<u32> {
        let class = match face {
            Face::Lock(_) | Face::SmallLock { .. } | Face::MoreLocks => "lock",
            Face::Key(_) => "key",
            _ => face.class().unwrap_or_default(),
        };
        match (face, key_name) {
            (_, Some(name)) => self.figure_gid(face, &[&format!("{class}_{name}"), class]),
            (Face::Crack(true), _) => self.figure_gid(face, &[class, "secret_door"]),
            _ => self.figure_gid(face, &[class]),
        }
    }

    /// The gid of a door that is walked through only with this heading.
    pub(super) fn one_way_gid(&self, heading: Heading) -> Option<u32> {
        let is_across = matches!(heading, Heading::East | Heading::West);
        let own = format!("one_way_door_{}", heading.name());
        let either_way = if is_across { "one_way_side_door" } else { "one_way_door" };
        self.figure_gid(Face::Portcullis(is_across), &[&own, either_way, "one_way_door"])
    }

    /// The gid that hides a plain door of the user's tileset: a wall for a secret door, or a one-way door's own tile.
    /// The generated tileset has those in its scenery, and so has a corner set its walls.
    fn door_cover_gid(&self, floor: &Dressing, at: [u32; 2]) -> Option<u32> {
        match floor.door_kind(at) {
            _ if self.is_built_in() => None,
            DoorKind { is_secret: true, .. } if self.has_corner_set() => None,
            DoorKind { is_secret: true, .. } => Some(self.plain_gid(Face::Wall, floor, at)),
            DoorKind { heading, .. } => self.one_way_gid(heading?),
        }
    }

    /// The gids that are drawn over the scenery at each place that has any, from the lowest.
    pub fn fixture_gids(&self, floor: &Dressing) -> FxHashMap<[u32; 2], Vec<u32>> {
        let doors = || floor.map.doors.iter().copied();
        let covers = doors().filter_map(|at| Some((at, self.door_cover_gid(floor, at)?)));
        let fixtures = floor.fixtures();
        let fixtures = fixtures.iter().filter_map(|fixture| Some((fixture.at, self.fixture_gid(fixture)?)));
        let mut piles = FxHashMap::<_, Vec<_>>::default();
        for (at, gid) in covers.chain(fixtures) {
            // A user's tileset may have one tile for several of a door's locks.
            let pile = piles.entry(at).or_default();
            if !pile.contains(&gid) {
                pile.push(gid);
            }
        }

        // A corner set's scenery overlaps the doors, so each that has no other fixture is drawn again.
        if self.has_corner_set() {
            for at in doors().filter(|at| !floor.door_kind(*at).is_secret) {
                piles.entry(at).or_insert_with(|| vec![self.tile_gid(floor, at)]);
            }
        }
        // Only the generated tiles have sconces.
        if let Some(gid) = self.figure_gid(Face::SCONCE, &[]) {
            for at in floor.map.area().positions().filter(|at| floor.sconce(*at).is_some()) {
                piles.entry(at).or_insert_with(|| vec![gid]);
            }
        }
        piles
    }
}
