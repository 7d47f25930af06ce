//! The `dungeon` step: rooms and halls from the leaves up, and then loops and locks.

use super::halls::{Clearance, Path};
use super::partition::{self, Node};
use super::{Dungeon, Rect, Tile, plan};
use crate::base::{Key, Monitor, Result, Rng, refuse};

/// Tiles in all the attempts together, so that a map which cannot be made is refused within seconds.
const TILES_TRIED: u32 = 4_000_000;
/// Halls tried for each kind of clearance.
const PROPOSALS: usize = 24;
/// Times that a parent lays its children out again to find a way between them.
const REDRAWS: u32 = 40;
/// A parent with so few leaves is cheap to lay out again, and does that before it settles for a cramped hall.
const FEW_LEAVES: usize = 6;

pub(super) struct Draft {
    pub map: Dungeon,
    pub nodes: Vec<Node>,
    pub halls: Vec<Path>,
    pub rng: Rng,
    min_room: u32,
    hall_width: u32,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub width: u32,
    pub height: u32,
    pub min_leaf: u32,
    pub max_leaf: u32,
    pub min_room: u32,
    pub split_chance: f64,
    pub hall_width: u32,
    pub loops: u32,
    pub locks: u32,
}

impl Settings {
    pub fn build(&self, key: Key, monitor: &Monitor) -> Result<Dungeon> {
        let Self { width, height, min_room, hall_width, loops, locks, .. } = *self;
        let attempts = (TILES_TRIED / (width * height)).clamp(2, 200);
        let mut most_rooms = 0;
        for attempt in 0..attempts {
            monitor.check()?;
            let mut rng = key.child(attempt).rng();
            let (nodes, leaves) = partition::split(Rect { x: 0, y: 0, w: width, h: height }, self, &mut rng);
            most_rooms = most_rooms.max(leaves.len());
            let cuts = nodes.iter().filter_map(Node::cut).collect();
            let map = Dungeon { rooms: leaves.clone(), leaves, cuts, ..Dungeon::solid(width, height) };
            let mut draft = Draft { map, nodes, halls: Vec::new(), rng, min_room, hall_width };
            if let Some(map) = draft.lay_out(0).and_then(|()| draft.finish(loops, locks, attempt % 2 == 1)) {
                return Ok(map);
            }
        }
        refuse!(
            "loops = {loops} and locks = {locks} do not fit in the {most_rooms} rooms or fewer of a \
             {width}x{height} map: ask for fewer, or make more rooms with a larger map or smaller leaves"
        )
    }
}

impl Draft {
    /// Puts a room in a leaf, or lays out a parent's children and joins them.
    fn lay_out(&mut self, node: usize) -> Option<()> {
        let parent = match self.nodes[node] {
            Node::Leaf(leaf) => {
                let room = room_in(&self.map.leaves[leaf as usize], self.min_room, &mut self.rng);
                self.map.rooms[leaf as usize] = room;
                self.map.fill(room, Tile::Room);
                return Some(());
            }
            Node::Parent(parent) => parent,
        };
        let before = self.halls.len();
        for redraw in 0..REDRAWS {
            self.lay_out(parent.children).and_then(|()| self.lay_out(parent.children + 1))?;
            let strict = redraw < 3 && self.halls.len() - before < FEW_LEAVES;
            if self.join(strict, |draft| parent.facing_leaves(&draft.nodes, &mut draft.rng)) {
                return Some(());
            }
            self.map.fill(parent.area, Tile::Solid);
            self.halls.truncate(before);
            self.map.links.truncate(before);
        }
        None
    }

    /// Digs a hall between two rooms that `pair` draws, with as much rock around it as can be had.
    pub fn join(&mut self, strict: bool, pair: impl Fn(&mut Self) -> [u32; 2]) -> bool {
        let clearances = [
            (self.hall_width > 1).then_some(Clearance::Apart(self.hall_width)),
            Some(Clearance::Apart(1)),
            (!strict).then_some(Clearance::Sealed),
        ];
        for clearance in clearances.into_iter().flatten().flat_map(|each| [each; PROPOSALS]) {
            let link = pair(self);
            if let Some(path) = self.map.propose(link, clearance, &mut self.rng) {
                self.map.dig(&path);
                self.map.links.push(link);
                self.halls.push(path);
                return true;
            }
        }
        false
    }

    fn finish(mut self, loops: u32, locks: u32, spare_the_loops: bool) -> Option<Dungeon> {
        let locked = plan::choose_locks(&mut self, locks as usize, spare_the_loops)?;
        plan::add_loops(&mut self, loops as usize, &locked)?;
        let Self { mut map, halls, hall_width, .. } = self;
        if hall_width > 1 {
            map.widen(&halls, hall_width);
        }
        map.entrances = halls.iter().map(|path| path[0]).collect();
        map.doors =
            halls.iter().flatten().copied().filter(|at| map.tiles[map.index(*at)] == Tile::Door).collect();
        map.choose_ends();
        map.hide_keys(locked.iter().map(|hall| &halls[*hall])).map(|()| map)
    }
}

fn room_in(leaf: &Rect, min_room: u32, rng: &mut Rng) -> Rect {
    let w = rng.between(min_room, leaf.w - 2);
    let h = rng.between(min_room, leaf.h - 2);
    Rect { x: leaf.x + rng.between(1, leaf.w - w - 1), y: leaf.y + rng.between(1, leaf.h - h - 1), w, h }
}
