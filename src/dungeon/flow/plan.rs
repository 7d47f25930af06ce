//! A flow that is known to be playable and planar.

use std::collections::HashMap;

use super::graph::Flow;
use super::planar::{self, Edge};
use super::play::Course;
use super::wording::{link_text, listed};
use crate::base::{Error, Result};

/// A flow that has passed every check which needs no map.
pub struct Plan {
    pub flow: Flow,
    pub course: Course,
    /// The rooms of each link, with the one that the player comes to sooner first.
    pub(super) edges: Vec<Edge>,
    /// The index of each room, by its name in lower case.
    room_of_name: HashMap<String, usize>,
}

impl Flow {
    /// Refuses a flow that cannot be solved or cannot lie flat, and names the rooms or keys at fault.
    pub fn plan(&self) -> Result<Plan> {
        let course = Course::of(self)?;
        let sooner_first = |[a, b]: Edge| if course.ranks[a] < course.ranks[b] { [a, b] } else { [b, a] };
        let edges = Vec::from_iter(self.links.iter().map(|link| sooner_first(link.rooms)));
        if planar::rotation(self.rooms.len(), &edges, course.start).is_none() {
            return Err(self.not_planar(&edges));
        }
        let room_of_name = self.rooms.iter().map(|room| room.name.to_lowercase()).zip(0..).collect();
        Ok(Plan { flow: self.clone(), course, edges, room_of_name })
    }

    /// The error for a flow whose `edges` must cross.
    fn not_planar(&self, edges: &[Edge]) -> Error {
        let obstacle = planar::obstacle(self.rooms.len(), edges);
        let neighbours = planar::neighbours(self.rooms.len(), &obstacle);
        let junctions = self.rooms.iter().zip(neighbours).filter(|(_, neighbours)| neighbours.len() > 2);
        let rooms = listed(junctions.map(|(room, _)| &room.name));
        let latest = edges.iter().rposition(|edge| obstacle.contains(edge)).expect("an obstacle has edges");
        let remedy = format!("remove a link between them, such as `{}`", link_text(self, latest));
        Error::input(format!(
            "the flow cannot lie flat, since the ways between {rooms} would have to cross: {remedy}"
        ))
    }
}

impl Plan {
    /// As [`Flow::room_named`], but quick however many rooms there are.
    pub(super) fn room_named(&self, name: &str) -> Option<usize> {
        self.room_of_name.get(&name.to_lowercase()).copied()
    }

    /// The number of links to a room.
    pub(super) fn link_count(&self, room: usize) -> usize {
        self.edges.iter().filter(|edge| edge.contains(&room)).count()
    }
}
