//! Dungeons by binary space partition, and caves. Halls touch nothing but their two doors, so the room graph
//! is exactly what the tiles show.

mod build;
pub mod cave;
mod drawn;
mod file;
pub mod floors;
mod graph;
mod halls;
mod keys;
mod marker;
mod partition;
mod passage;
mod placement;
pub mod references;
mod replay;
mod roles;
mod shapes;
pub mod template;
mod things;
mod walk;

use serde::{Deserialize, Serialize};

pub use build::Settings;
pub use keys::Keys;
pub use marker::Marker;
pub use replay::Replay;
pub use roles::{Role, RoomRole};
pub use shapes::Shape;

pub const MAX_SIDE: u32 = 4096;

/// A rectangle of tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    /// The westmost column.
    pub x: u32,
    /// The northmost row.
    pub y: u32,
    /// The width.
    pub w: u32,
    /// The height.
    pub h: u32,
}

impl Rect {
    fn new([x, y]: [u32; 2], [w, h]: [u32; 2]) -> Self {
        Self { x, y, w, h }
    }

    fn between(low: [u32; 2], end: [u32; 2]) -> Self {
        Self::new(low, [0, 1].map(|axis| end[axis].saturating_sub(low[axis])))
    }

    fn low(&self) -> [u32; 2] {
        [self.x, self.y]
    }

    /// One past its last column and row.
    fn end(&self) -> [u32; 2] {
        [self.x + self.w, self.y + self.h]
    }

    fn sides(&self) -> [u32; 2] {
        [self.w, self.h]
    }

    /// With so many tiles more on each side, as far as `limit` has them.
    fn grown(&self, by: u32, limit: Rect) -> Self {
        Self::between(
            [0, 1].map(|axis| self.low()[axis].saturating_sub(by).max(limit.low()[axis])),
            [0, 1].map(|axis| (self.end()[axis] + by).min(limit.end()[axis])),
        )
    }

    fn joined(self, other: Self) -> Self {
        Self::between(
            [self.x.min(other.x), self.y.min(other.y)],
            [0, 1].map(|axis| self.end()[axis].max(other.end()[axis])),
        )
    }

    /// The least that holds them all.
    fn around(places: impl Iterator<Item = [u32; 2]>) -> Option<Self> {
        places.map(|at| Self::new(at, [1, 1])).reduce(Self::joined)
    }

    pub(crate) fn holds(&self, [x, y]: [u32; 2]) -> bool {
        x.wrapping_sub(self.x) < self.w && y.wrapping_sub(self.y) < self.h
    }

    /// Its tiles, in rows from the north.
    pub(crate) fn places(self) -> impl Iterator<Item = [u32; 2]> {
        (self.y..self.y + self.h).flat_map(move |y| (self.x..self.x + self.w).map(move |x| [x, y]))
    }

    /// Twice the steps from its middle to a tile.
    fn off_centre(&self, [x, y]: [u32; 2]) -> u32 {
        (2 * x + 1).abs_diff(2 * self.x + self.w) + (2 * y + 1).abs_diff(2 * self.y + self.h)
    }
}

/// One square of a dungeon. As a `u8` it is its character in the JSON.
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

/// A locked door, which is the only way into a part of the map, and where its key lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lock {
    /// The door's column and row.
    pub door: [u32; 2],
    /// The key's column and row.
    pub key: [u32; 2],
}

/// A hand-made room, where it was put.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prefab {
    /// As the recipe names it.
    pub name: String,
    /// All of it, walls included.
    #[serde(flatten)]
    pub area: Rect,
    /// Its index in `rooms`. A cave has no rooms.
    pub room: Option<u32>,
    /// Whether west and east were swapped, before it was turned.
    #[serde(default)]
    pub mirrored: bool,
    /// Quarter turns clockwise.
    #[serde(default)]
    pub turns: u32,
    /// Its objects that are not things.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub markers: Vec<Marker>,
    /// The names and properties that it gives to its doors, its stairs, its room and itself.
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
    /// As the recipe or the prefab names it.
    pub name: String,
    /// Its column and row.
    pub at: [u32; 2],
    /// The index in `prefabs` of the one that brought it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefab: Option<u32>,
    /// The properties that it was given in Tiled. A reference to another object is a table such as
    /// `{"$ref": "#/things/3"}`, which points into the floor's JSON.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub properties: serde_json::Map<String, serde_json::Value>,
}

/// One floor of the `dungeon` layer. Its border is solid, and all its floor is one region by 4-way steps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dungeon {
    /// Tiles from west to east.
    pub width: u32,
    /// Tiles from north to south.
    pub height: u32,
    /// Every tile, in rows from the north.
    pub tiles: Vec<Tile>,
    /// The partition's final leaves, in the order of `rooms`. A cave has none.
    pub leaves: Vec<Rect>,
    /// One room in each leaf: the least rectangle that holds its floor.
    pub rooms: Vec<Rect>,
    /// Each door's column and row.
    pub doors: Vec<[u32; 2]>,
    /// The indices of the two rooms that each hall joins.
    pub links: Vec<[u32; 2]>,
    /// Where the player starts.
    pub start: [u32; 2],
    /// A place far from the start, on foot.
    pub exit: [u32; 2],
    /// In an order in which they can be opened.
    pub locks: Vec<Lock>,
    /// The hand-made rooms.
    pub prefabs: Vec<Prefab>,
    /// The prefabs' own objects, and then those that were scattered.
    pub things: Vec<Thing>,
    /// Its number from 1 and how many there are, if it is one of several floors.
    pub(crate) floor: Option<[u32; 2]>,
    /// The JSON that it was loaded from, less the tiles, so that a designer's own keys are kept.
    pub(crate) loaded: Option<serde_json::Value>,
    /// The partition's cuts, as lines of no width or no height, the first cut first.
    pub(crate) cuts: Vec<Rect>,
    /// A door of each hall, in the order of `links`.
    pub(crate) entrances: Vec<[u32; 2]>,
}

fn steps_between(a: [u32; 2], b: [u32; 2]) -> u32 {
    a[0].abs_diff(b[0]) + a[1].abs_diff(b[1])
}

impl Dungeon {
    pub(crate) fn is_rock_at(&self, [x, y]: [u32; 2], dx: i64, dy: i64) -> bool {
        self.tile(i64::from(x) + dx, i64::from(y) + dy) == Tile::Solid
    }

    fn solid(width: u32, height: u32) -> Self {
        Self { width, height, tiles: vec![Tile::Solid; (width * height) as usize], ..Self::default() }
    }

    /// Its floor's, from 1.
    pub fn number(&self) -> u32 {
        self.floor.map_or(1, |[floor, _]| floor)
    }

    pub(crate) fn area(&self) -> Rect {
        Rect::new([0, 0], [self.width, self.height])
    }

    /// All but the border.
    fn inner(&self) -> Rect {
        Rect::new([1, 1], [self.width - 2, self.height - 2])
    }

    fn at(&self, place: [u32; 2]) -> Tile {
        self.tiles[self.index(place)]
    }

    fn set(&mut self, place: [u32; 2], tile: Tile) {
        let index = self.index(place);
        self.tiles[index] = tile;
    }

    fn floor_of(&self, room: Rect) -> impl Iterator<Item = [u32; 2]> {
        room.places().filter(|at| self.at(*at) == Tile::Room)
    }

    fn room_holding(&self, place: [u32; 2]) -> Option<u32> {
        self.rooms.iter().position(|room| room.holds(place)).map(|room| room as u32)
    }

    /// How many of the four tiles beside one are of a kind.
    fn count_beside(&self, index: usize, tile: Tile) -> usize {
        self.beside(index).iter().filter(|other| self.tiles[**other] == tile).count()
    }

    pub(crate) fn index(&self, [x, y]: [u32; 2]) -> usize {
        (y * self.width + x) as usize
    }

    fn place(&self, index: usize) -> [u32; 2] {
        [index as u32 % self.width, index as u32 / self.width]
    }

    /// The four tiles beside one that is not on the border.
    pub(crate) fn beside(&self, index: usize) -> [usize; 4] {
        [index - 1, index + 1, index - self.width as usize, index + self.width as usize]
    }

    /// The same, and the four at its corners.
    fn around(&self, index: usize) -> [usize; 8] {
        let [west, east, north, south] = self.beside(index);
        [west, east, north, south, north - 1, north + 1, south - 1, south + 1]
    }

    fn fill(&mut self, area: Rect, tile: Tile) {
        for y in area.y..area.y + area.h {
            self.tiles[(y * self.width + area.x) as usize..][..area.w as usize].fill(tile);
        }
    }

    /// The tile at column `x` of row `y`. Beyond the map all is solid.
    pub fn tile(&self, x: i64, y: i64) -> Tile {
        let inside = (0..self.width.into()).contains(&x) && (0..self.height.into()).contains(&y);
        if inside { self.tiles[(y * i64::from(self.width) + x) as usize] } else { Tile::Solid }
    }

    /// Whether the tile is rock with floor beside it or at a corner.
    pub(crate) fn is_wall(&self, x: i64, y: i64) -> bool {
        let open = |dx, dy| self.tile(x + dx, y + dy) != Tile::Solid;
        !open(0, 0) && (-1..=1).any(|dy| (-1..=1).any(|dx| open(dx, dy)))
    }

    /// Whether a door is walked through from west to east, and not from north to south.
    pub(crate) fn leads_across(&self, [x, y]: [u32; 2]) -> bool {
        [-1, 1].into_iter().any(|dx| self.tile(i64::from(x) + dx, y.into()) == Tile::Room)
    }

    /// A hash of everything in it.
    pub fn digest(&self) -> String {
        let rects = self.leaves.iter().chain(&self.rooms).flat_map(|rect| [rect.x, rect.y, rect.w, rect.h]);
        let lengths = [self.rooms.len(), self.links.len(), self.locks.len()].map(|length| length as u32);
        let counts = [self.width, self.height].into_iter().chain(lengths);
        let locks = self.locks.iter().flat_map(|lock| [lock.door, lock.key]);
        let pairs = self.links.iter().chain(&self.doors).copied().chain([self.start, self.exit]).chain(locks);
        let numbers: Vec<u32> = counts.chain(rects).chain(pairs.flatten()).collect();
        let is_bare = self.prefabs.is_empty() && self.things.is_empty();
        let contents =
            (!is_bare).then(|| serde_json::to_vec(&(&self.prefabs, &self.things)).expect("plain data"));
        let contents = &contents.unwrap_or_default();
        crate::base::digest(&[bytemuck::cast_slice(&numbers), bytemuck::cast_slice(&self.tiles), contents])
    }
}
