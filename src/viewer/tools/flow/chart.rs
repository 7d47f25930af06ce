//! Where a flow's rooms and links lie on one floor. It is worked out once for each floor that is shown.
//!
//! A *place* is a position on the floor, in tiles. A link's *route* follows the halls that stand for it, through the middle
//! of each unnamed room on the way, so that routes do not cross the rock or other rooms, as straight lines would.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use crate::art::tiles::key_colours;
use crate::dungeon::flow::Flow;
use crate::dungeon::{Dungeon, Tile};

/// How far a route may stray from its hall, in tiles, so that it leaves out the hall's small bends.
const ROUTE_TOLERANCE: f32 = 1.5;

/// Something of a chart that can be pointed at, by its indices.
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Room(usize),
    /// The key with the index `key` among those of a room.
    Key {
        room: usize,
        key: usize,
    },
    Link(usize),
    /// One of [`Chart::unnamed`].
    Unnamed(usize),
}

/// Where an unnamed room would join the flow if it were named. The rooms are indices into the flow's.
#[derive(Clone, Copy)]
pub enum Attachment {
    /// In a side branch, which is reached from this room.
    Off(usize),
    /// Along the link between these rooms. Any gate is between it and the second.
    Along([usize; 2]),
}

/// A room of the floor that the flow does not name.
pub struct UnnamedRoom {
    pub place: Vec2,
    pub attachment: Attachment,
}

/// The way that a link takes.
pub struct Route {
    /// The ends and the corners of the route, from the link's first room to its second.
    pub places: Vec<Vec2>,
    /// The middle of the hall that has the link's gate, or of its first hall if it has none.
    pub gate: Vec2,
}

/// A flow, laid over a floor that was built from it.
pub struct Chart {
    pub floor: Arc<Dungeon>,
    pub flow: Flow,
    /// The middle of each of the flow's rooms.
    pub rooms: Vec<Vec2>,
    /// The route of each of the flow's links.
    pub routes: Vec<Route>,
    pub unnamed: Vec<UnnamedRoom>,
    /// The indices of the flow's rooms that hold the start and the exit.
    pub stairs: [Option<usize>; 2],
    /// The red, green and blue of each of the floor's keys.
    pub key_colours: Vec<[u8; 3]>,
}

fn middle_of_tile(tile: [u32; 2]) -> Vec2 {
    UVec2::from(tile).as_vec2() + 0.5
}

fn middle_of_room(floor: &Dungeon, room: usize) -> Vec2 {
    let area = floor.rooms[room];
    UVec2::new(2 * area.x + area.w, 2 * area.y + area.h).as_vec2() / 2.0
}

/// How far a place is from the straight line between two others.
pub fn distance_to_segment(place: Vec2, [from, to]: [Vec2; 2]) -> f32 {
    let along = (place - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    place.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

/// Adds to `kept` those places of a line, after its first, that it needs to keep its shape. This is the
/// Ramer-Douglas-Peucker method.
fn simplify(line: &[Vec2], kept: &mut Vec<Vec2>) {
    let ends = [line[0], line[line.len() - 1]];
    let distance = |index: &usize| distance_to_segment(line[*index], ends);
    match (0..line.len()).max_by(|a, b| distance(a).total_cmp(&distance(b))) {
        Some(furthest) if distance(&furthest) > ROUTE_TOLERANCE => {
            simplify(&line[..=furthest], kept);
            simplify(&line[furthest..], kept);
        }
        _ => kept.push(ends[1]),
    }
}

/// The shortest way from `start` to a node that `is_goal`, both included, in a graph in which `next` gives each node's
/// neighbours. It is empty if there is none.
fn shortest_way(
    start: usize,
    is_goal: &dyn Fn(usize) -> bool,
    next: &dyn Fn(usize) -> Vec<usize>,
) -> Vec<usize> {
    let mut came_from = HashMap::from([(start, start)]);
    let mut queue = vec![start];
    let mut searched = 0;
    while let Some(&node) = queue.get(searched) {
        searched += 1;
        if is_goal(node) {
            let back = std::iter::successors(Some(node), |node| (*node != start).then(|| came_from[node]));
            let mut way = Vec::from_iter(back);
            way.reverse();
            return way;
        }
        for other in next(node) {
            came_from.entry(other).or_insert_with(|| {
                queue.push(other);
                node
            });
        }
    }
    Vec::new()
}

/// A floor's graph of rooms and halls.
struct Halls<'a> {
    floor: &'a Dungeon,
    /// For each room, the index of each hall that leaves it and of the room to which that leads.
    exits: Vec<Vec<(usize, usize)>>,
}

impl<'a> Halls<'a> {
    fn of(floor: &'a Dungeon) -> Self {
        let mut exits = vec![Vec::new(); floor.rooms.len()];
        for (hall, rooms) in floor.links.iter().enumerate() {
            let [first, second] = rooms.map(|room| room as usize);
            exits[first].push((hall, second));
            exits[second].push((hall, first));
        }
        Self { floor, exits }
    }

    fn neighbours(&self, room: usize) -> impl Iterator<Item = usize> {
        self.exits[room].iter().map(|(_, other)| *other)
    }

    /// The rooms from one named room to another, both included, by way of unnamed rooms alone.
    fn rooms_between(&self, [from, to]: [usize; 2]) -> Vec<usize> {
        let is_on_the_way = |room: &usize| *room == to || self.floor.room_name(*room).is_none();
        shortest_way(from, &|room| room == to, &|room| self.neighbours(room).filter(is_on_the_way).collect())
    }

    /// The tiles of a walk along the hall from one room to its neighbour.
    fn tiles_between(&self, [from, to]: [usize; 2]) -> Vec<[u32; 2]> {
        let floor = self.floor;
        let position = |index: usize| [index as u32 % floor.width, index as u32 / floor.width];
        let along_hall = |index: usize| {
            let is_in_hall = |other: &usize| matches!(floor.tiles[*other], Tile::Hall | Tile::Door);
            floor.neighbours(index).into_iter().filter(is_in_hall).collect()
        };
        let touches = |index: usize, room: usize| {
            let is_in_room = |other: usize| {
                floor.tiles[other] == Tile::Room && floor.rooms[room].contains(position(other))
            };
            floor.neighbours(index).into_iter().any(is_in_room)
        };
        let hall = self.exits[from].iter().find(|(_, other)| *other == to);
        let Some(entrance) = hall.and_then(|(hall, _)| floor.entrances.get(*hall)) else { return Vec::new() };
        let to_first_end = shortest_way(floor.index(*entrance), &|index| touches(index, from), &along_hall);
        let Some(first) = to_first_end.last() else { return Vec::new() };
        shortest_way(*first, &|index| touches(index, to), &along_hall).into_iter().map(position).collect()
    }

    /// The route through some rooms, and the number of halls that come before the one with its gate.
    fn route(&self, rooms: &[usize]) -> (Route, usize) {
        let floor = self.floor;
        let is_gate = |tile: &[u32; 2]| {
            floor.tiles[floor.index(*tile)] == Tile::Door
                && (floor.secret_doors.contains(tile)
                    || floor.locks.iter().any(|lock| lock.door == *tile)
                    || floor.one_way_doors.iter().any(|one_way| one_way.door == *tile))
        };
        let start = middle_of_room(floor, rooms[0]);
        let mut route = Route { places: vec![start], gate: start };
        let mut gate_hall = 0;
        for (hall, pair) in rooms.windows(2).enumerate() {
            let tiles = self.tiles_between([pair[0], pair[1]]);
            let mut line = vec![middle_of_room(floor, pair[0])];
            line.extend(tiles.iter().copied().map(middle_of_tile));
            line.push(middle_of_room(floor, pair[1]));
            let first_new = route.places.len() - 1;
            simplify(&line, &mut route.places);
            if hall == 0 || tiles.iter().any(is_gate) {
                route.gate = place_along(&route.places[first_new..], 0.5);
                gate_hall = hall;
            }
        }
        (route, gate_hall)
    }
}

/// The place that is a fraction of the way along a line.
pub fn place_along(line: &[Vec2], fraction: f32) -> Vec2 {
    let length_of = |pair: &[Vec2]| pair[0].distance(pair[1]);
    let mut left = fraction * line.windows(2).map(length_of).sum::<f32>();
    for pair in line.windows(2) {
        if left <= length_of(pair) {
            return pair[0].move_towards(pair[1], left);
        }
        left -= length_of(pair);
    }
    line[line.len() - 1]
}

impl Chart {
    /// Lays a flow over a floor. There is no chart if the floor lacks one of the flow's rooms or links.
    pub fn new(floor: Arc<Dungeon>, flow: Flow) -> Option<Self> {
        let find = |name: &str| (0..floor.rooms.len()).find(|room| floor.room_name(*room) == Some(name));
        let named: Vec<usize> = flow.rooms.iter().map(|room| find(&room.name)).collect::<Option<_>>()?;
        let halls = Halls::of(&floor);
        let mut attachments = vec![None; floor.rooms.len()];
        let mut routes = Vec::new();
        for link in &flow.links {
            let rooms = halls.rooms_between(link.rooms.map(|room| named[room]));
            let (_, on_the_way) = rooms.get(1..)?.split_last()?;
            let (route, gate_hall) = halls.route(&rooms);
            let [first, second] = link.rooms;
            for (index, room) in on_the_way.iter().enumerate() {
                let ends = if index < gate_hall { [first, second] } else { [second, first] };
                attachments[*room] = Some(Attachment::Along(ends));
            }
            routes.push(route);
        }
        attach_side_rooms(&halls, &named, &mut attachments);
        let unnamed = attachments.into_iter().enumerate().filter_map(|(room, attachment)| {
            Some(UnnamedRoom { place: middle_of_room(&floor, room), attachment: attachment? })
        });
        let unnamed = unnamed.collect();
        let rooms = named.iter().map(|room| middle_of_room(&floor, *room)).collect();
        let key_colours = key_colours(&Vec::from_iter(floor.keys.iter().map(|key| key.name.as_str())));
        let stairs = [floor.start, floor.exit]
            .map(|tile| named.iter().position(|room| floor.rooms[*room].contains(tile)));
        Some(Self { floor, flow, rooms, routes, unnamed, stairs, key_colours })
    }

    /// The index of the flow's room that holds a tile.
    pub fn room_at(&self, tile: [u32; 2]) -> Option<usize> {
        let room = self.floor.rooms.iter().position(|room| room.contains(tile))?;
        self.flow.room_named(self.floor.room_name(room)?)
    }
}

/// Attaches each unnamed room that is on no link to a named room that it reaches through no gate. `named`
/// has the floor's index of each of the flow's rooms.
fn attach_side_rooms(halls: &Halls, named: &[usize], attachments: &mut [Option<Attachment>]) {
    let mut frontier = Vec::from_iter(named.iter().enumerate().map(|(in_flow, room)| (*room, in_flow)));
    for (room, attachment) in attachments.iter().enumerate() {
        if let Some(Attachment::Along([beside, _])) = attachment {
            frontier.push((room, *beside));
        }
    }
    while let Some((room, nearest)) = frontier.pop() {
        for other in halls.neighbours(room) {
            if attachments[other].is_none() && halls.floor.room_name(other).is_none() {
                attachments[other] = Some(Attachment::Off(nearest));
                frontier.push((other, nearest));
            }
        }
    }
}
