//! Dungeons by binary space partition, and caves. Halls touch nothing but their two doors, so the room graph
//! is exactly what the tiles show.

mod build;
pub mod cave;
mod halls;
mod partition;
mod replay;
mod walk;

use serde::Serialize;

pub use build::Settings;
pub use replay::Replay;

pub const MAX_SIDE: u32 = 4096;

/// A rectangle of tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
    fn holds(&self, [x, y]: [u32; 2]) -> bool {
        x.wrapping_sub(self.x) < self.w && y.wrapping_sub(self.y) < self.h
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Lock {
    /// The door's column and row.
    pub door: [u32; 2],
    /// The key's column and row.
    pub key: [u32; 2],
}

/// The `dungeon` layer. Its border is solid, and all its floor is one region by 4-way steps.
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
    /// One room in each leaf.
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
    /// The partition's cuts, as lines of no width or no height, the first cut first.
    pub(crate) cuts: Vec<Rect>,
    /// A door of each hall, in the order of `links`.
    pub(crate) entrances: Vec<[u32; 2]>,
}

impl Dungeon {
    fn solid(width: u32, height: u32) -> Self {
        Self { width, height, tiles: vec![Tile::Solid; (width * height) as usize], ..Self::default() }
    }

    fn index(&self, [x, y]: [u32; 2]) -> usize {
        (y * self.width + x) as usize
    }

    fn place(&self, index: usize) -> [u32; 2] {
        [index as u32 % self.width, index as u32 / self.width]
    }

    /// The four tiles beside one that is not on the border.
    fn beside(&self, index: usize) -> [usize; 4] {
        [index - 1, index + 1, index - self.width as usize, index + self.width as usize]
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
        crate::base::digest(&[bytemuck::cast_slice(&numbers), bytemuck::cast_slice(&self.tiles)])
    }
}
