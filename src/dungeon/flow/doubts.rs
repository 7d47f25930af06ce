//! Finds what a flow allows, but its writer is unlikely to have meant.

use super::plan::Plan;
use super::ready;
use super::syntax::{self, SECRET, quoted};
use super::wording::listed;
use crate::dungeon::floors::{Contents, Site};

/// Names shorter than this are too alike for one wrong letter to suggest a slip.
const SHORTEST_SLIP: usize = 4;

impl Plan {
    /// A warning for each doubt about this plan, which was read from `text` and is built with these contents.
    pub fn doubts(&self, text: &str, contents: &Contents) -> Vec<String> {
        let flow = &self.flow;
        let mut doubts = Vec::from_iter(hyphenated_name(text));
        if self.room_named(SECRET).is_some() {
            doubts
                .push(format!("the flow has a room named `{SECRET}`: a secret door is written -[{SECRET}]-"));
        }
        let is_unused = |key: &&String| !flow.links.iter().any(|link| link.gate.keys.contains(key));
        let unused = listed(flow.rooms.iter().flat_map(|room| &room.keys).filter(is_unused));
        if !unused.is_empty() {
            doubts.push(format!("no lock of the flow needs {unused}"));
        }
        let is_side_room =
            |name: &str, site| self.room_named(name).is_none() && matches!(site, Site::Any | Site::DeadEnd);
        for prefab in contents.prefabs.iter().filter(|prefab| is_side_room(&prefab.name, prefab.site)) {
            let is_meant = |room: &&str| {
                room.len() >= SHORTEST_SLIP
                    && strsim::osa_distance(room, &prefab.name) == 1
                    && !contents.prefabs.iter().any(|other| *other.name == **room)
            };
            if let Some(room) = flow.rooms.iter().map(|room| room.name.as_str()).find(is_meant) {
                doubts.push(format!(
                    "prefab `{}` is a side room, since no room has its name: is it `{room}`?",
                    prefab.name
                ));
            }
        }
        doubts
    }
}

/// A warning if most links in a flow's text have spaces around them, and a bare hyphen joins two words.
fn hyphenated_name(text: &str) -> Option<String> {
    let chains = syntax::chains(ready::text_of(text).ok()?).ok()?;
    let pairs = chains.iter().flat_map(|chain| chain.rooms.windows(2));
    let mut joined = pairs.clone().filter(|pair| text.get(pair[0].span.end..pair[1].span.start) == Some("-"));
    if 2 * joined.clone().count() >= pairs.count() {
        return None;
    }
    let pair = joined.next()?;
    let name = format!("{}-{}", pair[0].name, pair[1].name);
    Some(format!("`{name}` in the flow is two rooms: for one room, write {}", quoted(&name)))
}
