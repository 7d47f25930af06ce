//! Dungeons by binary space partition.

mod halls;
mod partition;

use serde::Serialize;

use crate::Step;
use crate::random::{Dice, Key};
use partition::{Limits, Node};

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

/// One square of a dungeon. As a `u8` it is its character in the JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(u8)]
#[non_exhaustive]
pub enum Tile {
    /// Rock.
    Solid = b'#',
    /// A room's floor.
    Room = b'.',
    /// A hall's floor.
    Hall = b',',
}

/// The `dungeon` layer. Its border is solid, and all its floor is one region by 4-way steps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dungeon {
    /// Tiles from west to east.
    pub width: u32,
    /// Tiles from north to south.
    pub height: u32,
    /// Every tile, in rows from the north.
    pub tiles: Vec<Tile>,
    /// The partition's final leaves, in the order of `rooms`.
    pub leaves: Vec<Rect>,
    /// One room in each leaf.
    pub rooms: Vec<Rect>,
    /// The indices of the two rooms that each hall was dug between.
    pub links: Vec<[u32; 2]>,
}

impl Dungeon {
    pub(crate) fn generate(step: &Step, key: Key) -> Self {
        let [width, height, min_leaf, max_leaf, min_room] =
            ["width", "height", "min_leaf", "max_leaf", "min_room"].map(|name| step.whole(name));
        let limits = Limits { min_leaf, max_leaf, split_chance: step.real("split_chance") };
        let dice = &mut key.dice();
        let (nodes, leaves) = partition::split(Rect { x: 0, y: 0, w: width, h: height }, &limits, dice);
        let rooms = leaves.iter().map(|leaf| room_in(leaf, min_room, dice)).collect();
        let tiles = vec![Tile::Solid; (width * height) as usize];
        let mut dungeon = Self { width, height, tiles, leaves, rooms, links: Vec::new() };
        for node in &nodes {
            if let Node::Parent(parent) = node {
                let link = parent.facing_leaves(&nodes, dice);
                let [from, to] = link.map(|room| halls::point_in(&dungeon.rooms[room as usize], dice));
                halls::legs(from, to, dice.chance(0.5))
                    .into_iter()
                    .for_each(|leg| dungeon.fill(leg, Tile::Hall));
                dungeon.links.push(link);
            }
        }
        for index in 0..dungeon.rooms.len() {
            dungeon.fill(dungeon.rooms[index], Tile::Room);
        }
        dungeon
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

    /// A hash of the tiles, leaves, rooms and links.
    pub fn digest(&self) -> String {
        let rects = self.leaves.iter().chain(&self.rooms).flat_map(|rect| [rect.x, rect.y, rect.w, rect.h]);
        let counts = [self.width, self.height, self.rooms.len() as u32];
        let numbers: Vec<u32> = counts.into_iter().chain(rects).chain(self.links.concat()).collect();
        crate::grid::digest(&[bytemuck::cast_slice(&numbers), bytemuck::cast_slice(&self.tiles)])
    }
}

fn room_in(leaf: &Rect, min_room: u32, dice: &mut Dice) -> Rect {
    let (w, h) = (dice.between(min_room, leaf.w - 2), dice.between(min_room, leaf.h - 2));
    Rect { x: leaf.x + dice.between(1, leaf.w - w - 1), y: leaf.y + dice.between(1, leaf.h - h - 1), w, h }
}
