//! Gives a floor's prefabs to the rooms of a flow, and refuses contents that cannot go with it.
//!
//! A room takes the prefab of its name. The start's and the exit's rooms also take a prefab whose `where` asks for them.
//! Every other prefab becomes a side room.

use super::plan::Plan;
use super::syntax::quoted;
use crate::base::{Choice, Result, refuse};
use crate::dungeon::floors::{Contents, PrefabRequest, Site};

/// Where the prefabs of one floor go.
pub struct Assignment<'a> {
    /// The prefab of each of the flow's rooms.
    pub of_room: Vec<Option<&'a PrefabRequest>>,
    /// The prefabs that are none of the flow's rooms.
    pub others: Vec<&'a PrefabRequest>,
}

/// The most halls that a prefab can have.
pub fn most_halls(prefab: &PrefabRequest) -> usize {
    if prefab.site == Site::DeadEnd { 1 } else { prefab.templates[0].most_halls }
}

impl Plan {
    /// Whether a name with hyphens, such as `boss-room`, stands in the flow as a chain of several rooms.
    fn reads_as_chain(&self, name: &str) -> bool {
        let rooms = Vec::from_iter(name.split('-').map(|word| self.room_named(word.trim())));
        let is_linked =
            |pair: &[Option<usize>]| self.flow.links.iter().any(|link| link.rooms.map(Some) == pair);
        rooms.len() > 1 && rooms.windows(2).all(is_linked)
    }

    /// Where a prefab goes, given its name and its `where`. One that is named for the start's or the exit's room holds
    /// those stairs. It is an error if the name and the `where` disagree.
    pub fn site_of_prefab(&self, name: &str, site: Site) -> Result<Site> {
        let Some(room) = self.room_named(name) else {
            if self.reads_as_chain(name) {
                refuse!(
                    "the flow reads the `-` in its name as a link between rooms: write {} there, or rename it",
                    quoted(name)
                );
            }
            return Ok(site);
        };
        let stairs = [(self.course.start, Site::Start), (self.course.exit, Site::Exit)];
        match (stairs.iter().find(|(own_room, _)| *own_room == room), site) {
            (Some(&(_, end)), Site::Any) => Ok(end),
            (Some(&(_, end)), Site::DeadEnd) => {
                refuse!(
                    "its room holds the flow's {}, and the flow gives it its halls: leave out where = dead_end",
                    end.name()
                )
            }
            (None, Site::Any | Site::DeadEnd) => Ok(site),
            (Some(&(_, end)), _) if end == site => Ok(site),
            _ => {
                let own_room = if site == Site::Start { self.course.start } else { self.course.exit };
                let (end, own_name) = (site.name(), &self.flow.rooms[own_room].name);
                refuse!("it is a room of the flow, whose {end} is in `{own_name}`: leave out where = {end}")
            }
        }
    }

    /// Refuses contents that no map could hold with this flow. Whether they fit the map's size is left to the builder,
    /// which says what size they need.
    pub fn checked_contents(&self, contents: Contents) -> Result<Contents> {
        contents.check_limits()?;
        for floor in 1..=contents.floors {
            let assignment = self.assign_prefabs(&contents, floor);
            assignment.map_err(|error| contents.on_floor(floor, error).about_parameter("prefabs"))?;
        }
        Ok(contents)
    }

    /// Assigns the prefabs of a floor. It refuses one that has too few doors for its links.
    pub(super) fn assign_prefabs<'a>(&self, contents: &'a Contents, floor: u32) -> Result<Assignment<'a>> {
        let mut assignment = Assignment { of_room: vec![None; self.flow.rooms.len()], others: Vec::new() };
        for prefab in contents.prefabs_on(floor) {
            let room = match prefab.site {
                Site::Start => Some(self.course.start),
                Site::Exit => Some(self.course.exit),
                _ => self.room_named(&prefab.name).filter(|room| assignment.of_room[*room].is_none()),
            };
            let Some(room) = room else {
                assignment.others.push(prefab);
                continue;
            };
            let (links, doors) = (self.link_count(room), most_halls(prefab));
            if links > doors {
                let limit = match doors {
                    _ if prefab.site == Site::DeadEnd => "is a dead end".into(),
                    1 => "has 1 door in its outer wall, or only doors side by side".into(),
                    _ => format!("has {doors} separate doors in its outer wall"),
                };
                let room_name = &self.flow.rooms[room].name;
                refuse!("prefab `{}` {limit}, and the flow gives `{room_name}` {links} links", prefab.name);
            }
            assignment.of_room[room] = Some(prefab);
        }
        Ok(assignment)
    }
}
