//! The graph whose nodes are a dungeon's rooms and whose edges are its halls.

use super::Dungeon;

/// In place of a hall's index, for the room at which a search starts.
const NO_HALL: usize = usize::MAX;

/// Each room's halls. Rooms are indices into the map's `rooms`, and halls into its `links`.
pub struct RoomGraph(Vec<Vec<Edge>>);

/// A hall, as seen from the room at one of its ends.
#[derive(Clone, Copy)]
pub struct Edge {
    pub hall: usize,
    /// The room at the hall's other end.
    pub room: u32,
}

/// A room, as [`RoomGraph::breadth_first`] reaches it. For the first room, only `room` has a meaning.
#[derive(Clone, Copy)]
pub struct Visit {
    pub room: u32,
    /// The hall by which the room is reached.
    pub hall: usize,
    /// The index, in the list of visits, of the room that this hall comes from.
    pub parent: usize,
}

impl RoomGraph {
    pub fn new(map: &Dungeon) -> Self {
        let mut graph = Self(vec![Vec::new(); map.rooms.len()]);
        for (hall, rooms) in map.links.iter().enumerate() {
            graph.add_hall(*rooms, hall);
        }
        graph
    }

    /// Records that a hall joins two rooms.
    pub fn add_hall(&mut self, [a, b]: [u32; 2], hall: usize) {
        self.0[a as usize].push(Edge { hall, room: b });
        self.0[b as usize].push(Edge { hall, room: a });
    }

    pub fn room_count(&self) -> usize {
        self.0.len()
    }

    /// The halls that lead out of a room.
    pub fn edges(&self, room: u32) -> &[Edge] {
        &self.0[room as usize]
    }

    /// Every room, in order of the number of halls from `root`. The graph must be a tree, with no loops.
    pub fn breadth_first(&self, root: u32) -> Vec<Visit> {
        let mut visits = vec![Visit { room: root, hall: NO_HALL, parent: 0 }];
        let mut parent = 0;
        while let Some(&visit) = visits.get(parent) {
            let onward = self.edges(visit.room).iter().filter(|edge| edge.hall != visit.hall);
            visits.extend(onward.map(|edge| Visit { room: edge.room, hall: edge.hall, parent }));
            parent += 1;
        }
        visits
    }

    /// Whether one room can be reached from another through at most `max_halls` halls.
    pub fn is_within(&self, from: u32, to: u32, max_halls: u32) -> bool {
        self.search(from, to, NO_HALL, max_halls)
    }

    /// The depth-first search of [`RoomGraph::is_within`]. It does not turn back through the hall that it `came_by`.
    fn search(&self, from: u32, to: u32, came_by: usize, max_halls: u32) -> bool {
        if from == to {
            return true;
        }
        let mut onward = self.edges(from).iter().filter(|edge| edge.hall != came_by);
        max_halls > 0 && onward.any(|edge| self.search(edge.room, to, edge.hall, max_halls - 1))
    }
}
