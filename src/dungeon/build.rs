//! The `dungeon` step: rooms and halls from the leaves up, and then loops and locks.

use super::halls::{Care, Path};
use super::partition::{self, Limits, Node};
use super::{Dungeon, Rect, Tile, plan};
use crate::error::refuse;
use crate::random::{Dice, Key};
use crate::recipe::Values;
use crate::{Monitor, Result};

/// Halls tried for each kind of care.
const PROPOSALS: u32 = 24;
/// Times that a parent lays its children out again to find a way between them.
const REDRAWS: u32 = 40;
/// A parent with so few leaves is cheap to lay out again, and does that before it settles for a cramped hall.
const FEW_LEAVES: usize = 6;

pub(super) struct Site {
    pub map: Dungeon,
    pub nodes: Vec<Node>,
    pub halls: Vec<Path>,
    pub dice: Dice,
    min_room: u32,
    hall_width: u32,
}

impl Dungeon {
    pub(crate) fn generate(values: &Values, key: Key, monitor: &Monitor) -> Result<Self> {
        let [width, height, min_leaf, max_leaf, min_room, hall_width, loops, locks] =
            ["width", "height", "min_leaf", "max_leaf", "min_room", "hall_width", "loops", "locks"]
                .map(|name| values.whole(name));
        let limits = Limits { min_leaf, max_leaf, split_chance: values.real("split_chance") };
        let (attempts, mut most_rooms) = ((4_000_000 / (width * height)).clamp(2, 200), 0);
        for attempt in 0..attempts {
            monitor.check()?;
            let mut dice = key.child(attempt).dice();
            let (nodes, leaves) =
                partition::split(Rect { x: 0, y: 0, w: width, h: height }, &limits, &mut dice);
            most_rooms = most_rooms.max(leaves.len());
            let cuts = nodes.iter().filter_map(Node::cut).collect();
            let map = Self { rooms: leaves.clone(), leaves, cuts, ..Self::solid(width, height) };
            let mut site = Site { map, nodes, halls: Vec::new(), dice, min_room, hall_width };
            if let Some(map) = site.lay_out(0).and_then(|()| site.finish(loops, locks, attempt % 2 == 1)) {
                return Ok(map);
            }
        }
        refuse!(
            "loops = {loops} and locks = {locks} do not fit in the {most_rooms} rooms or fewer of a {width}x{height} map: \
             ask for fewer, or make more rooms with a larger map or smaller leaves"
        )
    }
}

impl Site {
    /// Puts a room in a leaf, or lays out a parent's children and joins them.
    fn lay_out(&mut self, node: usize) -> Option<()> {
        let parent = match self.nodes[node] {
            Node::Leaf(leaf) => {
                let room = room_in(&self.map.leaves[leaf as usize], self.min_room, &mut self.dice);
                self.map.rooms[leaf as usize] = room;
                self.map.fill(room, Tile::Room);
                return Some(());
            }
            Node::Parent(parent) => parent,
        };
        let before = self.halls.len();
        for redraw in 0..REDRAWS {
            self.lay_out(parent.children).and_then(|()| self.lay_out(parent.children + 1))?;
            let fussy = redraw < 3 && self.halls.len() - before < FEW_LEAVES;
            if self.join(fussy, |site| parent.facing_leaves(&site.nodes, &mut site.dice)) {
                return Some(());
            }
            self.map.fill(parent.area, Tile::Solid);
            self.halls.truncate(before);
            self.map.links.truncate(before);
        }
        None
    }

    /// Digs a hall between two rooms that `pair` draws, with as much rock around it as can be had.
    pub fn join(&mut self, fussy: bool, pair: impl Fn(&mut Self) -> [u32; 2]) -> bool {
        let cares = [
            (self.hall_width > 1).then_some(Care::Apart(self.hall_width)),
            Some(Care::Apart(1)),
            (!fussy).then_some(Care::Sealed),
        ];
        for care in cares.into_iter().flatten().flat_map(|care| (0..PROPOSALS).map(move |_| care)) {
            let link = pair(self);
            if let Some(path) = self.map.propose(link, care, &mut self.dice) {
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

fn room_in(leaf: &Rect, min_room: u32, dice: &mut Dice) -> Rect {
    let (w, h) = (dice.between(min_room, leaf.w - 2), dice.between(min_room, leaf.h - 2));
    Rect { x: leaf.x + dice.between(1, leaf.w - w - 1), y: leaf.y + dice.between(1, leaf.h - h - 1), w, h }
}
