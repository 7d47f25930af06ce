//! Which faces a floor shows where, and the picture that they make.

use rustc_hash::FxHashMap;

use super::doors::{Heading, PADLOCK_PLACES};
use super::keys::Keyring;
use super::{Face, Flooring, variety, without_loose_corners};
use crate::dungeon::{Dungeon, Tile};

/// The variants of the ground that a tile chooses from. Those that are listed more often are more common.
const VARIANTS: [u8; 24] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 4, 5];
/// Tiles along a wall from one sconce to the next.
const SCONCE_SPACING: u32 = 5;

/// What sets a door apart, besides its locks.
#[derive(Clone, Copy, Default)]
pub struct DoorKind {
    pub is_secret: bool,
    /// The one way in which the door can be walked through, if it cannot be in both.
    pub heading: Option<Heading>,
}

/// Something that is built into a floor, and drawn over its scenery: stairs, a key, a padlock, a crack or an arrow.
pub struct Fixture<'a> {
    pub at: [u32; 2],
    pub face: Face,
    /// For a key or a padlock, the name that the flow gives to the key.
    pub key_name: Option<&'a str>,
}

/// A floor, with the indexes that are needed to choose its faces.
pub struct Dressing<'a> {
    pub map: &'a Dungeon,
    pub keyring: Keyring<'a>,
    /// The secret and the one-way doors, by their columns and rows.
    door_kinds: FxHashMap<[u32; 2], DoorKind>,
}

impl<'a> Dressing<'a> {
    pub fn of(map: &'a Dungeon) -> Self {
        let mut door_kinds = FxHashMap::<_, DoorKind>::default();
        for at in &map.secret_doors {
            door_kinds.entry(*at).or_default().is_secret = true;
        }
        for one_way in &map.one_way_doors {
            door_kinds.entry(one_way.door).or_default().heading = Some(Heading::of(one_way));
        }
        // An edited file may list a door that its tiles no longer have.
        door_kinds.retain(|at, _| map.tiles[map.index(*at)] == Tile::Door);
        Self { map, keyring: Keyring::of(map), door_kinds }
    }

    /// The kind of the door at a column and row. It is neither secret nor one-way if there is no door.
    pub fn door_kind(&self, at: [u32; 2]) -> DoorKind {
        self.door_kinds.get(&at).copied().unwrap_or_default()
    }

    /// Whether the tile `dx` columns east and `dy` rows south of a position is drawn as rock, as a secret door is.
    pub fn looks_like_rock(&self, at @ [x, y]: [u32; 2], dx: i64, dy: i64) -> bool {
        self.map.is_rock_at(at, dx, dy)
            || self.door_kind([(i64::from(x) + dx) as u32, (i64::from(y) + dy) as u32]).is_secret
    }

    /// A bit for each neighbour that looks like rock, clockwise from the north.
    pub fn rock_around(&self, at: [u32; 2]) -> u8 {
        let steps = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)];
        let is_rock = |(dx, dy)| self.looks_like_rock(at, dx, dy);
        without_loose_corners(steps.into_iter().fold(0, |rock, step| rock << 1 | u8::from(is_rock(step))))
    }

    /// The face that is drawn over the plain one. Walls and floors have one that suits their neighbours, a secret door
    /// has a wall's, and a one-way door has a portcullis.
    pub fn scenery(&self, at: [u32; 2]) -> Option<Face> {
        let map = self.map;
        let is_built = || !map.rooms.is_empty() || map.prefabs.iter().any(|prefab| prefab.area.contains(at));
        let wall = || Some(Face::Edge { cave: !is_built(), rock: self.rock_around(at) });
        let ground = match Face::of(map, at) {
            Face::Wall => return wall(),
            Face::Door(_) if self.door_kind(at).is_secret => return wall(),
            Face::Door(across) => return self.door_kind(at).heading.map(|_| Face::Portcullis(across)),
            Face::Floor if is_built() => Flooring::Room,
            Face::Hall if is_built() => Flooring::Hall,
            Face::Floor | Face::Hall => Flooring::Cave,
            _ => return None,
        };
        let is_rock = |dx: i64, dy: i64| u8::from(self.looks_like_rock(at, dx, dy));
        let sides = is_rock(0, -1) | is_rock(-1, 0) << 1;
        let shadow = if sides > 0 { sides } else { is_rock(-1, -1) << 2 };
        let variant = if shadow == 0 { VARIANTS[variety(at) as usize % VARIANTS.len()] } else { 0 };
        Some(Face::Ground { ground, variant, shadow })
    }

    /// The face that fills a tile: its scenery, or else its plain face.
    pub fn ground(&self, at: [u32; 2]) -> Face {
        self.scenery(at).unwrap_or_else(|| Face::of(self.map, at))
    }

    /// A sconce, if this is a wall that has one.
    pub fn sconce(&self, [x, y]: [u32; 2]) -> Option<Face> {
        let tile = |dx: i64, dy: i64| self.map.tile(i64::from(x) + dx, i64::from(y) + dy);
        let has_face = |dx| tile(dx, 0) == Tile::Solid && tile(dx, 1) == Tile::Room;
        let is_due = (x + variety([0, y]) % SCONCE_SPACING).is_multiple_of(SCONCE_SPACING);
        (is_due && has_face(0) && [-1, 1].into_iter().all(|dx| tile(dx, 0) == Tile::Solid))
            .then_some(Face::SCONCE)
    }

    /// The floor's fixtures. Of those that share a tile, the lowest comes first.
    pub fn fixtures(&self) -> Vec<Fixture<'a>> {
        let map = self.map;
        let mut fixtures = Vec::new();
        let mut add = |at, face, key_name| fixtures.push(Fixture { at, face, key_name });

        // An arrow lies on the floor before its door, where a padlock cannot hide it.
        for one_way in map.one_way_doors.iter().filter(|one_way| self.door_kinds.contains_key(&one_way.door))
        {
            add(one_way.from, Face::Arrow(Heading::of(one_way)), None);
        }
        // The stairs of a floor that is being replayed are at [0, 0] until they are shown.
        if map.start != [0; 2] && map.start != map.exit {
            add(map.start, Face::Start, None);
        }
        if map.exit != [0; 2] {
            add(map.exit, Face::Exit, None);
        }
        for key in &self.keyring.keys {
            add(key.at, Face::Key(key.colour), key.name);
        }
        for &at in &map.doors {
            if self.door_kind(at).is_secret {
                add(at, Face::Crack(map.leads_across(at)), None);
            }
            let numbers = self.keyring.opening(at);
            for (place, number) in (0..PADLOCK_PLACES).zip(numbers) {
                let key = &self.keyring.keys[*number];
                if numbers.len() == 1 {
                    add(at, Face::Lock(key.colour), key.name);
                } else if place + 1 == PADLOCK_PLACES && numbers.len() > usize::from(PADLOCK_PLACES) {
                    add(at, Face::MoreLocks, None);
                } else {
                    add(at, Face::SmallLock { colour: key.colour, place }, key.name);
                }
            }
        }
        fixtures
    }

    /// The faces of the fixtures and the things on each tile that has any, from the lowest.
    pub fn standing(&self) -> FxHashMap<[u32; 2], Vec<Face>> {
        let mut standing = FxHashMap::<_, Vec<_>>::default();
        for Fixture { at, face, .. } in self.fixtures() {
            standing.entry(at).or_default().push(face);
        }
        let mut faces = FxHashMap::default();
        for thing in &self.map.things {
            let face = *faces.entry(&thing.name).or_insert_with(|| Face::of_thing(&thing.name));
            standing.entry(thing.at).or_default().push(face);
        }
        standing
    }
}

/// The red, green and blue bytes of a tile that is `side` pixels wide, with some faces drawn over its ground.
fn composed(ground: Face, over: &[Face], side: u32) -> Vec<u8> {
    let mut pixels =
        Vec::from_iter(ground.draw(side).into_iter().map(|[red, green, blue, _]| [red, green, blue]));
    for face in over {
        for (under, over) in pixels.iter_mut().zip(face.draw(side)) {
            let alpha = u32::from(over[3]);
            for (under, over) in under.iter_mut().zip(over) {
                *under = ((u32::from(over) * alpha + u32::from(*under) * (255 - alpha)) / 255) as u8;
            }
        }
    }
    pixels.into_flattened()
}

/// A picture of a dungeon with `side` pixels to a tile: its size, and each row of its red, green and blue bytes.
pub fn picture_rows(map: &Dungeon, side: u32) -> ([u32; 2], impl Iterator<Item = Vec<u8>>) {
    let dressing = Dressing::of(map);
    let mut standing = dressing.standing();
    let mut images = FxHashMap::default();
    let band = move |y: u32| {
        let mut rows = vec![Vec::new(); side as usize];
        for at in (0..map.width).map(|x| [x, y]) {
            let over = standing.remove(&at).unwrap_or_else(|| Vec::from_iter(dressing.sconce(at)));
            let image = images
                .entry((dressing.ground(at), over))
                .or_insert_with_key(|(ground, over)| composed(*ground, over, side));
            for (row, part) in rows.iter_mut().zip(image.chunks_exact(3 * side as usize)) {
                row.extend_from_slice(part);
            }
        }
        rows
    };
    ([map.width * side, map.height * side], (0..map.height).flat_map(band))
}
