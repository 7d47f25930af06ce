//! Tile maps for roguelikes: dungeons made by binary space partitioning (BSP), and caves.
//!
//! # The BSP method
//!
//! 1. **Partition** (`bsp`). The map is cut in two at a random column or row, and so is each part, until the
//!    parts are small. The cuts form a binary tree, and the rectangles that are left uncut are its *leaves*.
//! 2. **Rooms** (`build`, `shapes`). Each leaf gets one room of a random size, with rock all around it.
//! 3. **Halls** (`build`, `halls`). From the leaves up, the two sides of each cut are joined by one *hall*, or
//!    corridor. That connects every room, with no cycles. A hall touches nothing but its own two rooms, so the
//!    room graph in [`Dungeon::links`] is exactly what the tiles show.
//! 4. **Locks and loops** (`build::locks`). Some halls are locked, which divides the rooms into *zones*. A *loop*
//!    is an extra hall. It stays inside one zone, so that no locked door can be walked around.
//! 5. **Stairs and keys** (`walk`, `keys`). The start and the exit are put far apart, and each key where it can
//!    be reached before its door is opened.
//! 6. **Things** (`things`). Monsters, loot and the like are scattered over the floor.
//!
//! A *prefab* is a hand-made room (`template`, `drawn`). Prefabs take their leaves before the rest of the map is
//! partitioned (`placement`). A cave (`cave`) takes its rock from a cellular automaton in place of steps 1 to 4.
//! A dungeon that follows a designer's graph has a method of its own in place of steps 1 to 5 (`flow`).
//!
//! Every count that a recipe asks for is exact. When something does not fit, the whole floor is tried again with
//! other random numbers (`floors`).
//!
//! # Coordinates
//!
//! A *position* is `[column, row]`, from the north-west corner. An *index* is a tile's place in
//! [`Dungeon::tiles`]. An *axis* is 0 for columns and 1 for rows. A *step* goes to one of a tile's four
//! neighbours, never diagonally.

mod bsp;
mod build;
pub mod cave;
mod disjoint_sets;
mod doors;
mod drawn;
mod file;
pub mod floors;
pub mod flow;
mod furnish;
mod graph;
mod halls;
mod keys;
mod marker;
mod passage;
mod placement;
mod prefab_mask;
mod rect;
pub mod references;
mod replay;
mod review;
mod roles;
mod settings;
mod shapes;
pub mod template;
mod things;
mod walk;

use serde::{Deserialize, Serialize};

pub use doors::{Lock, NamedKey, OneWayDoor};
pub use marker::Marker;
pub use rect::Rect;
pub use replay::Replay;
pub use roles::{Role, RoomRole};
pub use settings::{Keys, Settings};
pub use shapes::Shape;

/// The largest width or height of a map, in tiles.
pub const MAX_SIDE: u32 = 4096;

/// One square of a dungeon. Cast to `u8`, a tile is the character that stands for it in the JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(u8)]
#[non_exhaustive]
pub enum Tile {
    /// Rock.
    Solid = b'#',
    /// A room's or a cave's floor.
    Room = b'.',
    /// A hall's or a tunnel's floor.
    Hall = b',',
    /// Where a hall enters a room.
    Door = b'+',
}

/// A hand-made room that has been placed in a map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prefab {
    /// The name that the recipe gives to the prefab.
    pub name: String,
    /// The rectangle that the prefab covers, walls included.
    #[serde(flatten)]
    pub area: Rect,
    /// The prefab's index in [`Dungeon::rooms`], or `None` in a cave, which has no rooms.
    pub room: Option<u32>,
    /// Whether west and east were swapped, before the prefab was turned.
    #[serde(default)]
    pub mirrored: bool,
    /// The number of quarter turns clockwise, from 0 to 3.
    #[serde(default)]
    pub turns: u32,
    /// The prefab's objects that are not things: areas, and whatever is not on floor.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub markers: Vec<Marker>,
    /// The names and properties that the prefab gives to its doors, its stairs, its room and itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<Label>,
}

/// The name and the properties that were given in Tiled to a prefab's door, stairs or room, or to the whole prefab.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Label {
    /// A reference to what has the label, such as `{"$ref": "#/doors/3"}`.
    pub of: serde_json::Value,
    /// The object's name, which is empty if it has none of its own.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The object's properties, in the same form as [`Thing::properties`].
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub properties: serde_json::Map<String, serde_json::Value>,
}

/// A monster, a treasure or anything else that has a tile of floor to itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Thing {
    /// The name that the recipe or the prefab gives to the thing.
    pub name: String,
    /// The thing's column and row.
    pub at: [u32; 2],
    /// The index in [`Dungeon::prefabs`] of the prefab that the thing belongs to, or `None` if it was scattered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefab: Option<u32>,
    /// The properties that the thing was given in the recipe or in Tiled. A reference to another object is a table
    /// such as `{"$ref": "#/things/3"}`, which points into the floor's JSON.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub properties: serde_json::Map<String, serde_json::Value>,
}

/// One floor of the `dungeon` layer. Its border is solid, and all its floor is one region by 4-way steps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dungeon {
    /// The number of tiles from west to east.
    pub width: u32,
    /// The number of tiles from north to south.
    pub height: u32,
    /// Every tile, in rows from the north.
    pub tiles: Vec<Tile>,
    /// The leaves of the BSP tree, in the order of `rooms`. A cave has none.
    pub leaves: Vec<Rect>,
    /// The room in each leaf, as the smallest rectangle that holds its floor.
    pub rooms: Vec<Rect>,
    /// Each door's column and row.
    pub doors: Vec<[u32; 2]>,
    /// The indices of the two rooms that each hall joins.
    pub links: Vec<[u32; 2]>,
    /// The column and row at which the player starts.
    pub start: [u32; 2],
    /// The column and row of the exit, which is a long walk from the start.
    pub exit: [u32; 2],
    /// The locked doors, in an order in which they can be opened.
    pub locks: Vec<Lock>,
    /// The name that the flow gives to each room, in the order of `rooms`. The list is empty if there is no flow.
    pub room_names: Vec<Option<String>>,
    /// The flow's keys, including any that open nothing.
    pub keys: Vec<NamedKey>,
    /// The column and row of each hidden door.
    pub secret_doors: Vec<[u32; 2]>,
    /// The doors that open from only one side.
    pub one_way_doors: Vec<OneWayDoor>,
    /// The hand-made rooms.
    pub prefabs: Vec<Prefab>,
    /// The prefabs' own objects, and then those that were scattered.
    pub things: Vec<Thing>,
    /// This floor's number, from 1, and the number of floors. `None` if the dungeon has only one floor.
    pub(crate) floor: Option<[u32; 2]>,
    /// The JSON that the floor was loaded from, less the tiles, so that a designer's own keys are kept.
    pub(crate) loaded: Option<serde_json::Value>,
    /// The cuts of the BSP tree, as lines of no width or no height, the first cut first.
    pub(crate) cuts: Vec<Rect>,
    /// The first door of each hall, in the order of `links`. A [`Replay`] reveals each hall from there.
    pub(crate) entrances: Vec<[u32; 2]>,
}

/// The columns and rows of a floor's start and exit, each `None` until it is settled.
#[derive(Clone, Copy)]
struct Ends {
    start: Option<[u32; 2]>,
    exit: Option<[u32; 2]>,
}

/// The Manhattan distance between two positions: the steps from one to the other if nothing is in the way.
fn steps_between(a: [u32; 2], b: [u32; 2]) -> u32 {
    a[0].abs_diff(b[0]) + a[1].abs_diff(b[1])
}

impl Dungeon {
    /// A map that is all rock.
    fn solid(width: u32, height: u32) -> Self {
        Self { width, height, tiles: vec![Tile::Solid; (width * height) as usize], ..Self::default() }
    }

    /// The number of this floor, counted from 1 at the top.
    pub fn number(&self) -> u32 {
        self.floor.map_or(1, |[floor, _]| floor)
    }

    /// The name that the flow gives to the room with this index in `rooms`, if it has one.
    pub fn room_name(&self, room: usize) -> Option<&str> {
        self.room_names.get(room)?.as_deref()
    }

    /// The name that the flow gives to the key at a column and row, if one lies there.
    pub fn key_name(&self, at: [u32; 2]) -> Option<&str> {
        self.keys.iter().find(|key| key.at == at).map(|key| key.name.as_str())
    }

    /// Whether the floor has anything that only a flow gives.
    pub(crate) fn has_flow(&self) -> bool {
        let has_gates = !self.secret_doors.is_empty() || !self.one_way_doors.is_empty();
        has_gates || !self.keys.is_empty() || !self.room_names.is_empty()
    }

    /// The whole map, as a rectangle.
    pub(crate) fn area(&self) -> Rect {
        Rect::new([0, 0], [self.width, self.height])
    }

    /// The map without its border, which is one tile thick and always solid.
    fn interior(&self) -> Rect {
        Rect::new([1, 1], [self.width - 2, self.height - 2])
    }

    /// The index in `tiles` of a column and row.
    pub(crate) fn index(&self, [x, y]: [u32; 2]) -> usize {
        (y * self.width + x) as usize
    }

    /// The column and row of an index in `tiles`.
    fn position(&self, index: usize) -> [u32; 2] {
        [index as u32 % self.width, index as u32 / self.width]
    }

    /// The tile at a position, which must be in the map.
    fn tile_at(&self, position: [u32; 2]) -> Tile {
        self.tiles[self.index(position)]
    }

    /// The tile at column `x` of row `y`. Beyond the map all is solid.
    pub fn tile(&self, x: i64, y: i64) -> Tile {
        let inside = (0..self.width.into()).contains(&x) && (0..self.height.into()).contains(&y);
        if inside { self.tiles[(y * i64::from(self.width) + x) as usize] } else { Tile::Solid }
    }

    fn set(&mut self, position: [u32; 2], tile: Tile) {
        let index = self.index(position);
        self.tiles[index] = tile;
    }

    fn fill(&mut self, area: Rect, tile: Tile) {
        for y in area.y..area.y + area.h {
            self.tiles[(y * self.width + area.x) as usize..][..area.w as usize].fill(tile);
        }
    }

    /// The positions in a room's rectangle that are [`Tile::Room`], in rows from the north.
    fn floor_of(&self, room: Rect) -> impl Iterator<Item = [u32; 2]> {
        room.positions().filter(|at| self.tile_at(*at) == Tile::Room)
    }

    /// The index of the room whose rectangle holds a position.
    fn room_holding(&self, position: [u32; 2]) -> Option<u32> {
        self.rooms.iter().position(|room| room.contains(position)).map(|room| room as u32)
    }

    /// The indices of a tile's west, east, north and south neighbours. The tile must not be on the border.
    pub(crate) fn neighbours(&self, index: usize) -> [usize; 4] {
        [index - 1, index + 1, index - self.width as usize, index + self.width as usize]
    }

    /// The indices of a tile's eight neighbours, diagonals included. The tile must not be on the border.
    fn around(&self, index: usize) -> [usize; 8] {
        let [west, east, north, south] = self.neighbours(index);
        [west, east, north, south, north - 1, north + 1, south - 1, south + 1]
    }

    /// How many of the four neighbours of the tile at `index` are of this kind.
    fn count_beside(&self, index: usize, kind: Tile) -> usize {
        self.neighbours(index).iter().filter(|other| self.tiles[**other] == kind).count()
    }

    /// Whether the tile `dx` columns east and `dy` rows south of a position is solid, or beyond the map.
    pub(crate) fn is_rock_at(&self, [x, y]: [u32; 2], dx: i64, dy: i64) -> bool {
        self.tile(i64::from(x) + dx, i64::from(y) + dy) == Tile::Solid
    }

    /// Whether the tile is rock with floor beside it or at a corner.
    pub(crate) fn is_wall(&self, x: i64, y: i64) -> bool {
        let is_open = |dx, dy| self.tile(x + dx, y + dy) != Tile::Solid;
        !is_open(0, 0) && (-1..=1).any(|dy| (-1..=1).any(|dx| is_open(dx, dy)))
    }

    /// Whether a door is walked through from west to east, and not from north to south.
    pub(crate) fn leads_across(&self, [x, y]: [u32; 2]) -> bool {
        [-1, 1].into_iter().any(|dx| self.tile(i64::from(x) + dx, y.into()) == Tile::Room)
    }

    /// A hash of all the floor's public fields, by which two floors can be compared.
    pub fn digest(&self) -> String {
        let mut numbers = vec![self.width, self.height];
        numbers.extend([self.rooms.len(), self.links.len(), self.locks.len()].map(|length| length as u32));
        for rect in self.leaves.iter().chain(&self.rooms) {
            numbers.extend([rect.x, rect.y, rect.w, rect.h]);
        }
        numbers.extend(self.links.as_flattened());
        numbers.extend(self.doors.as_flattened());
        numbers.extend(self.start);
        numbers.extend(self.exit);
        for lock in &self.locks {
            numbers.extend(lock.door);
            numbers.extend(lock.key);
        }
        let mut contents = if self.prefabs.is_empty() && self.things.is_empty() {
            Vec::new()
        } else {
            serde_json::to_vec(&(&self.prefabs, &self.things)).expect("plain data")
        };
        if self.has_flow() {
            let flow = (&self.room_names, &self.keys, &self.secret_doors, &self.one_way_doors);
            serde_json::to_writer(&mut contents, &flow).expect("plain data");
        }
        crate::base::digest(&[bytemuck::cast_slice(&numbers), bytemuck::cast_slice(&self.tiles), &contents])
    }
}
