//! A flow as a graph: its rooms, and the links between them, gathered from all the chains of its text.

use std::collections::HashMap;

use super::ready;
use super::syntax::{self, Gate, WrittenLink, WrittenRoom};
use crate::base::{Result, refuse};

/// The most rooms in a flow.
const MAX_ROOMS: usize = 1000;
/// The most links to one room.
const MAX_LINKS: usize = 64;
/// The most keys in a flow.
const MAX_KEYS: usize = 1000;
/// The most bytes in a flow's text.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// A designer's graph of rooms. It is well formed, but may be neither playable nor planar.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flow {
    /// The rooms, in the order in which they are first named. There are at least two.
    pub rooms: Vec<Room>,
    pub links: Vec<Link>,
}

/// A named room of a flow.
#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    pub name: String,
    /// The names of the keys that lie in the room. No other room has them.
    pub keys: Vec<String>,
}

/// A way between two rooms of a flow. No other link joins the same two.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// Indices into the flow's rooms. A one-way link leads from the first to the second.
    pub rooms: [usize; 2],
    pub gate: Gate,
}

impl Flow {
    /// Reads a flow from its text, or from the name of a ready flow.
    pub fn parse(flow: &str) -> Result<Self> {
        if flow.len() > MAX_TEXT_BYTES {
            refuse!(OverLimit: "a flow may have {MAX_TEXT_BYTES} bytes at most");
        }
        let mut builder = Builder::default();
        for chain in syntax::chains(ready::text_of(flow)?)? {
            let mut rooms = Vec::new();
            for room in chain.rooms {
                rooms.push(builder.add_room(room)?);
            }
            for (link, pair) in chain.links.into_iter().zip(rooms.windows(2)) {
                builder.add_link([pair[0], pair[1]], link)?;
            }
        }
        if builder.flow.rooms.len() < 2 {
            refuse!("a flow needs at least two rooms, as in \"start - exit\"");
        }
        Ok(builder.flow)
    }

    /// The index of the room with this name, in any letter case.
    pub fn room_named(&self, name: &str) -> Option<usize> {
        let name = name.to_lowercase();
        self.rooms.iter().position(|room| room.name.to_lowercase() == name)
    }
}

/// A flow while its chains are being added.
#[derive(Default)]
struct Builder {
    flow: Flow,
    /// The index of each room, by its name in lower case.
    room_of_name: HashMap<String, usize>,
    /// The index of the room that holds each key, by the key's name.
    room_of_key: HashMap<String, usize>,
    /// The indices of each room's links.
    links_of_room: Vec<Vec<usize>>,
}

impl Builder {
    /// Adds a room, or more keys to one that was named before, and returns its index.
    fn add_room(&mut self, WrittenRoom { name, keys, .. }: WrittenRoom) -> Result<usize> {
        let rooms = &mut self.flow.rooms;
        let index = *self.room_of_name.entry(name.to_lowercase()).or_insert(rooms.len());
        if index == MAX_ROOMS {
            refuse!(OverLimit: "a flow may have {MAX_ROOMS} rooms at most");
        } else if index == rooms.len() {
            rooms.push(Room { name, keys: Vec::new() });
            self.links_of_room.push(Vec::new());
        } else if rooms[index].name != name {
            let earlier = &rooms[index].name;
            refuse!(
                "the rooms `{earlier}` and `{name}` differ only in case: write one room alike, or rename the other"
            );
        }
        for key in keys {
            match self.room_of_key.insert(key.clone(), index) {
                None => rooms[index].keys.push(key),
                Some(other) if other == index => {}
                Some(other) => {
                    let [first, second] = [other, index].map(|room| &rooms[room].name);
                    refuse!(
                        "the key `{key}` is in both `{first}` and `{second}`: give each key a name of its own"
                    );
                }
            }
            if self.room_of_key.len() > MAX_KEYS {
                refuse!(OverLimit: "a flow may have {MAX_KEYS} keys at most");
            }
        }
        Ok(index)
    }

    /// Adds a link between two rooms, in the order in which they are written. Writing the same link again adds nothing.
    fn add_link(&mut self, mut rooms: [usize; 2], written: WrittenLink) -> Result<()> {
        if written.points_back {
            rooms.reverse();
        }
        let mut gate = written.gate;
        gate.keys.sort();
        gate.keys.dedup();
        let [first, second] = rooms.map(|room| &self.flow.rooms[room].name);
        if rooms[0] == rooms[1] {
            refuse!("`{first}` is linked to itself");
        }
        let mut earlier_links = self.links_of_room[rooms[0]].iter().map(|link| &self.flow.links[*link]);
        if let Some(earlier) = earlier_links.find(|link| link.rooms.contains(&rooms[1])) {
            if earlier.gate == gate && (earlier.rooms == rooms || !gate.is_one_way) {
                return Ok(());
            }
            refuse!(
                "`{first}` and `{second}` are linked twice, in different ways: put a room along one of the two"
            );
        }
        for room in rooms {
            self.links_of_room[room].push(self.flow.links.len());
            if self.links_of_room[room].len() > MAX_LINKS {
                refuse!(OverLimit: "`{}` has too many links: a room may have {MAX_LINKS}", self.flow.rooms[room].name);
            }
        }
        self.flow.links.push(Link { rooms, gate });
        Ok(())
    }
}
