//! The `dungeon` step: rooms and halls from the leaves up, and then loops and locks. Locks cut the tree of
//! halls into zones, and loops stay inside a zone, so no locked door can be walked around.

use std::collections::HashSet;

use super::halls::{Clearance, Path};
use super::partition::{self, Node};
use super::{Dungeon, Rect, Tile};
use crate::base::{Key, Monitor, Result, Rng, refuse};

/// Tiles in all the attempts together, so that a map which cannot be made is refused within seconds.
const TILES_TRIED: u32 = 4_000_000;
/// Halls tried for each kind of clearance.
const PROPOSALS: usize = 24;
/// Times that a parent lays its children out again to find a way between them.
const REDRAWS: u32 = 40;
/// A parent with so few leaves is cheap to lay out again, and does that before it settles for a cramped hall.
const FEW_LEAVES: usize = 6;
/// Halls that a loop should save, from the most useful down to any at all.
const DETOURS: [u32; 4] = [7, 5, 3, 2];

struct Draft {
    map: Dungeon,
    nodes: Vec<Node>,
    halls: Vec<Path>,
    rng: Rng,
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
        let rooms = format!("the {most_rooms} rooms or fewer of a {width}x{height} map");
        let remedy = "ask for fewer, or make more rooms with a larger map or smaller leaves";
        refuse!("loops = {loops} and locks = {locks} do not fit in {rooms}: {remedy}")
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
    fn join(&mut self, strict: bool, pair: impl Fn(&mut Self) -> [u32; 2]) -> bool {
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
        let locked = choose_locks(&mut self, locks as usize, spare_the_loops)?;
        add_loops(&mut self, loops as usize, &locked)?;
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

/// Each room's neighbours, and the halls that lead to them.
struct Graph(Vec<Vec<(u32, usize)>>);

impl Graph {
    fn new(draft: &Draft) -> Self {
        let mut graph = Self(vec![Vec::new(); draft.map.rooms.len()]);
        draft.map.links.iter().enumerate().for_each(|(hall, link)| graph.add(*link, hall));
        graph
    }

    fn add(&mut self, [a, b]: [u32; 2], hall: usize) {
        self.0[a as usize].push((b, hall));
        self.0[b as usize].push((a, hall));
    }

    /// A tree's rooms, nearest first, each with the hall that leads to it and where in the list that starts.
    fn outward(&self, from: u32) -> Vec<(u32, usize, usize)> {
        let mut order = vec![(from, usize::MAX, 0)];
        let mut next = 0;
        while let Some(&(room, by, _)) = order.get(next) {
            let onward = self.0[room as usize].iter().filter(|(_, hall)| *hall != by);
            order.extend(onward.map(|(room, hall)| (*room, *hall, next)));
            next += 1;
        }
        order
    }

    fn is_within(&self, from: u32, to: u32, by: usize, halls: u32) -> bool {
        let mut onward = self.0[from as usize].iter().filter(|(_, hall)| *hall != by);
        from == to || (halls > 0 && onward.any(|(room, hall)| self.is_within(*room, to, *hall, halls - 1)))
    }
}

/// Halls spaced along the longest way through the map; or with `at_the_ends`, those that shut off the least.
fn choose_locks(draft: &mut Draft, count: usize, at_the_ends: bool) -> Option<Vec<usize>> {
    if count == 0 || count > draft.halls.len() {
        return (count == 0).then(Vec::new);
    }
    let graph = Graph::new(draft);
    let order = graph.outward(graph.outward(0).last()?.0);
    let mut rest = Vec::from_iter(order[1..].iter().rev().map(|(_, hall, _)| *hall));
    let mut chosen = Vec::new();
    if !at_the_ends {
        let way =
            std::iter::successors(order.last(), |(_, _, before)| (*before > 0).then(|| &order[*before]));
        let way = Vec::from_iter(way.map(|(_, hall, _)| *hall));
        let on_the_way = count.min(way.len().div_ceil(2));
        chosen.extend((0..on_the_way).map(|lock| way[(2 * lock + 1) * way.len() / (2 * on_the_way + 1)]));
        draft.rng.shuffle(&mut rest);
    }
    let mut seen = HashSet::new();
    Some(chosen.into_iter().chain(rest).filter(|hall| seen.insert(*hall)).take(count).collect())
}

fn add_loops(draft: &mut Draft, count: usize, locked: &[usize]) -> Option<()> {
    if count == 0 {
        return Some(());
    }
    let mut graph = Graph::new(draft);
    let locked = HashSet::<_>::from_iter(locked);
    let order = graph.outward(0);
    let mut zones = vec![0; graph.0.len()];
    for (room, hall, before) in &order[1..] {
        zones[*room as usize] = if locked.contains(hall) { *room } else { zones[order[*before].0 as usize] };
    }
    let neighbours = draft.nodes.iter().flat_map(|node| match node {
        Node::Parent(parent) => parent.all_facing_leaves(&draft.nodes, &draft.map.leaves),
        Node::Leaf(_) => Vec::new(),
    });
    let mut pairs = Vec::from_iter(neighbours.filter(|[a, b]| zones[*a as usize] == zones[*b as usize]));
    draft.rng.shuffle(&mut pairs);
    let wanted = draft.halls.len() + count;
    for detour in DETOURS {
        pairs.retain(|pair| {
            let useful =
                draft.halls.len() < wanted && !graph.is_within(pair[0], pair[1], usize::MAX, detour - 1);
            if useful && draft.join(false, |_| *pair) {
                graph.add(*pair, draft.halls.len() - 1);
            }
            !useful
        });
    }
    (draft.halls.len() == wanted).then_some(())
}
