//! Editing a flow by its rooms, links and keys, as the viewer does, while its text keeps its comments and its layout.
//!
//! Each edit is meant to lead from one playable flow to another. So a new lock brings its key, and a room that is removed
//! leaves its keys and its links to a neighbour. Where an edit could be made in several ways, they are tried in order of
//! preference, and the first that can be played is taken. `script` makes the changes to the text.

mod script;
#[cfg(test)]
mod tests;

use self::script::{NamedLink, Script, is_same_pair};
use super::graph::Flow;
use super::ready;
use super::syntax::{self, Gate};
use crate::base::{Result, SharedSort, refuse};

/// What the first new keys are called. Each is drawn in the colour that it names.
const KEY_NAMES: [&str; 7] = ["red", "blue", "green", "yellow", "purple", "orange", "white"];
/// The most rooms far from a new lock that are tried for its key. Each try checks the whole flow.
const MAX_KEY_ROOMS_TRIED: usize = 8;

/// A flow that is being edited.
pub struct FlowEdit {
    script: Script,
    /// The flow as it was before the edit. Each [`FlowEdit`] makes one edit.
    flow: Flow,
    /// The name of a room that the edit has renamed or removed, and the name of the room that has taken its place.
    pub replaced_room: Option<[String; 2]>,
}

/// A room that a walk enters, and the room that it is first entered from, as indices into a flow's rooms.
struct Visit {
    room: usize,
    from: usize,
}

/// The rooms that can be entered from the start, in the order of a walk that takes every key, and goes through only the
/// links whose indices pass a test.
fn walk(flow: &Flow, is_usable: &dyn Fn(usize) -> bool) -> Vec<Visit> {
    let start = flow.room_named("start").unwrap_or(0);
    let mut visits = vec![Visit { room: start, from: start }];
    let mut is_entered = vec![false; flow.rooms.len()];
    is_entered[start] = true;
    let mut keys = Vec::from_iter(&flow.rooms[start].keys);
    let mut known_count = 0;
    while known_count < visits.len() {
        known_count = visits.len();
        for (index, link) in flow.links.iter().enumerate() {
            let [first, second] = link.rooms;
            let [from, room] =
                if is_entered[first] || link.gate.is_one_way { link.rooms } else { [second, first] };
            let leads_on = is_entered[from] && !is_entered[room] && is_usable(index);
            if leads_on && link.gate.keys.iter().all(|key| keys.contains(&key)) {
                is_entered[room] = true;
                keys.extend(&flow.rooms[room].keys);
                visits.push(Visit { room, from });
            }
        }
    }
    visits
}

/// What was typed, as a flow would read it for a name. It is refused if no flow could hold it.
fn read_name(typed: &str) -> Result<String> {
    let written = format!("\"{typed}\"");
    let chain = syntax::chains(&written).ok().and_then(|chains| chains.into_iter().next());
    match chain.and_then(|chain| chain.rooms.into_iter().next()) {
        Some(room) if room.span.len() == written.len() && room.keys.is_empty() => Ok(room.name),
        _ => refuse!("a name must be a short line of text with no double quotes"),
    }
}

/// The first of the names `stem 1`, `stem 2` and so on that is not taken.
fn numbered_name(stem: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
    let mut names = (1..).map(|number| format!("{stem} {number}"));
    names.find(|name| !is_taken(name)).expect("the numbers do not end")
}

/// Refuses the text of a flow that cannot be played or cannot lie flat.
pub fn check(text: &str) -> Result<()> {
    Flow::parse(text)?.plan().map(drop)
}

impl Flow {
    /// The index of the link between two rooms, whichever way it leads.
    pub fn link_between(&self, rooms: [&str; 2]) -> Option<usize> {
        (0..self.links.len()).find(|link| is_same_pair(self.names_of_link(*link), rooms))
    }

    /// The names of the rooms of the link with this index. A one-way link leads from the first to the second.
    pub fn names_of_link(&self, link: usize) -> [&str; 2] {
        self.links[link].rooms.map(|room| self.rooms[room].name.as_str())
    }

    /// The index of the room that holds a key.
    pub fn room_with_key(&self, key: &str) -> Option<usize> {
        self.rooms.iter().position(|room| room.keys.iter().any(|held| held == key))
    }
}

/// Starting and ending an edit.
impl FlowEdit {
    /// Starts an edit of a step's `flow`. A ready flow's text is written out.
    pub fn new(flow: &str) -> Result<Self> {
        Ok(Self {
            flow: Flow::parse(flow)?,
            script: Script(ready::text_of(flow)?.into()),
            replaced_room: None,
        })
    }

    /// The flow's text after the edit. It is refused if the flow cannot be played or cannot lie flat.
    pub fn finish(&self) -> Result<&str> {
        check(&self.script.0)?;
        Ok(&self.script.0)
    }

    /// Makes the first of several changes that leaves a good flow, and returns its option. If none does, it makes the
    /// first of all, so that the edit is refused for that one's fault. There must be an option.
    fn make_first_good(&mut self, options: &[usize], change: &dyn Fn(&Flow, &mut Script, usize)) -> usize {
        let is_good = |option: &&usize| {
            let mut script = self.script.clone();
            change(&self.flow, &mut script, **option);
            check(&script.0).is_ok()
        };
        let option = *options.iter().find(is_good).unwrap_or(&options[0]);
        change(&self.flow, &mut self.script, option);
        option
    }

    fn room(&self, name: &str) -> Result<usize> {
        match self.flow.room_named(name) {
            Some(room) => Ok(room),
            None => refuse!("the flow has no room `{name}`"),
        }
    }

    fn link(&self, rooms: [&str; 2]) -> Result<usize> {
        match self.flow.link_between(rooms) {
            Some(link) => Ok(link),
            None => refuse!("the flow has no link between `{}` and `{}`", rooms[0], rooms[1]),
        }
    }
}

/// Rooms. Where a new one's name is not given, it is numbered. Each method returns the name of the room that it leaves.
impl FlowEdit {
    fn new_room_name(&self, typed: Option<&str>) -> Result<String> {
        let is_taken = |name: &str| self.flow.room_named(name).is_some();
        let name = typed.map_or_else(|| Ok(numbered_name("room", &is_taken)), read_name)?;
        if is_taken(&name) {
            refuse!("there is a room `{name}` already");
        }
        Ok(name)
    }

    /// Adds a room, with a plain link to the room `off`.
    pub fn add_room(&mut self, name: Option<&str>, off: &str) -> Result<String> {
        self.room(off)?;
        let name = self.new_room_name(name)?;
        self.script.add_room(&name, off);
        Ok(name)
    }

    /// Adds a room along a link. The link's gate stays between the new room and `far`.
    pub fn insert_room(&mut self, name: Option<&str>, [beside, far]: [&str; 2]) -> Result<String> {
        self.link([beside, far])?;
        let name = self.new_room_name(name)?;
        self.script.insert_room(&name, beside, far);
        Ok(name)
    }

    pub fn rename_room(&mut self, old: &str, typed: &str) -> Result<String> {
        let (room, new) = (self.room(old)?, read_name(typed)?);
        if self.flow.room_named(&new).is_some_and(|other| other != room) {
            refuse!("there is a room `{new}` already");
        }
        self.script.change_rooms(&|name, _| {
            if name == old {
                name.clone_from(&new);
            }
        });
        self.replaced_room = Some([old.into(), new.clone()]);
        Ok(new)
    }

    /// Removes a room. Its keys and its other links go to a neighbour, by preference the one that it is entered from.
    pub fn remove_room(&mut self, name: &str) -> Result<String> {
        let room = self.room(name)?;
        let links = self.flow.links.iter().filter(|link| link.rooms.contains(&room));
        let mut heirs = Vec::from_iter(links.flat_map(|link| link.rooms).filter(|other| *other != room));
        if heirs.is_empty() || self.flow.rooms.len() == 2 {
            refuse!("`{name}` cannot be removed: a flow needs at least two rooms that are linked");
        }
        let visit = walk(&self.flow, &|_| true).into_iter().find(|visit| visit.room == room);
        if let Some(first) = visit.and_then(|visit| heirs.iter().position(|heir| *heir == visit.from)) {
            heirs.swap(0, first);
        }
        let heir = self.make_first_good(&heirs, &|flow, script, heir| merge_rooms(flow, script, room, heir));
        let heir = self.flow.rooms[heir].name.clone();
        self.replaced_room = Some([name.into(), heir.clone()]);
        Ok(heir)
    }
}

/// Makes a room one with its neighbour `heir`. Each way from the heir through the room becomes one link, which has the
/// locks and the secrets of both its parts, unless the heir has a link to that place already.
fn merge_rooms(flow: &Flow, script: &mut Script, room: usize, heir: usize) {
    let [name, heir_name] = [room, heir].map(|index| flow.rooms[index].name.as_str());
    let way_in = &flow.links[flow.link_between([name, heir_name]).expect("the heir is a neighbour")];
    for link in flow.links.iter().filter(|link| link.rooms.contains(&room) && !link.rooms.contains(&heir)) {
        let other = flow.rooms[link.rooms[usize::from(link.rooms[0] == room)]].name.as_str();
        if flow.link_between([heir_name, other]).is_some() {
            script.remove_link([name, other]);
            continue;
        }
        change_link(script, [name, other], &|NamedLink { rooms, gate }| {
            let more_keys = way_in.gate.keys.iter().filter(|key| !link.gate.keys.contains(key));
            gate.keys.extend(more_keys.cloned());
            gate.is_secret |= way_in.gate.is_secret;
            if way_in.gate.is_one_way && !gate.is_one_way {
                gate.is_one_way = true;
                *rooms =
                    if way_in.rooms[0] == heir { [name, other] } else { [other, name] }.map(String::from);
            }
        });
    }
    script.merge_rooms(name, heir_name);
}

/// Changes the link between two rooms, wherever it is written.
fn change_link(script: &mut Script, rooms: [&str; 2], change: &dyn Fn(&mut NamedLink)) {
    script.change_links(&|link| {
        if is_same_pair([&link.rooms[0], &link.rooms[1]], rooms) {
            change(link);
        }
    });
}

/// Links, each of which is given by the names of its rooms.
impl FlowEdit {
    pub fn add_link(&mut self, rooms: [&str; 2]) -> Result<()> {
        self.room(rooms[0])?;
        self.room(rooms[1])?;
        if self.flow.link_between(rooms).is_some() {
            refuse!("`{}` and `{}` are linked already", rooms[0], rooms[1]);
        }
        self.script.add_link(rooms);
        Ok(())
    }

    pub fn remove_link(&mut self, rooms: [&str; 2]) -> Result<()> {
        self.link(rooms)?;
        self.script.remove_link(rooms);
        Ok(())
    }

    pub fn change_gate(&mut self, rooms: [&str; 2], change: &dyn Fn(&mut Gate)) -> Result<()> {
        self.link(rooms)?;
        change_link(&mut self.script, rooms, &|link| change(&mut link.gate));
        Ok(())
    }

    /// Makes a link lead only from its first room to its second.
    pub fn point(&mut self, rooms: [&str; 2]) -> Result<()> {
        self.link(rooms)?;
        point(&mut self.script, rooms);
        Ok(())
    }

    /// As [`FlowEdit::point`], but the link leads the other way if only that can be played.
    pub fn make_one_way(&mut self, rooms: [&str; 2]) -> Result<()> {
        self.link(rooms)?;
        self.make_first_good(&[0, 1], &|_, script, from| point(script, [rooms[from], rooms[1 - from]]));
        Ok(())
    }

    /// Locks a link with a new key, and returns the names of that key and of its room. By preference that is the last
    /// dead end with no key that can be reached without the link and without secrets.
    pub fn lock(&mut self, rooms: [&str; 2]) -> Result<[String; 2]> {
        let (locked, key, flow) = (self.link(rooms)?, self.new_key_name(), &self.flow);
        let visits = walk(flow, &|link| link != locked && !flow.links[link].gate.is_secret);
        let exit = flow.room_named("exit");
        let mut link_counts = vec![0; flow.rooms.len()];
        for room in flow.links.iter().flat_map(|link| link.rooms) {
            link_counts[room] += 1;
        }
        let mut homes = Vec::from_iter(visits.iter().rev().map(|visit| visit.room));
        homes.order_by_key(|room| {
            let is_at_stairs = *room == visits[0].room || Some(*room) == exit;
            (is_at_stairs, !flow.rooms[*room].keys.is_empty(), link_counts[*room] > 1)
        });
        homes.truncate(MAX_KEY_ROOMS_TRIED);
        // Past a one-way door, only a key that the player cannot leave behind will do.
        homes.extend(flow.links[locked].rooms);
        change_link(&mut self.script, rooms, &|link| link.gate.keys.push(key.clone()));
        let home =
            self.make_first_good(&homes, &|flow, script, room| script.add_key(&flow.rooms[room].name, &key));
        Ok([key, self.flow.rooms[home].name.clone()])
    }
}

fn point(script: &mut Script, rooms: [&str; 2]) {
    change_link(script, rooms, &|link| {
        link.gate.is_one_way = true;
        link.rooms = rooms.map(String::from);
    });
}

/// Keys.
impl FlowEdit {
    fn new_key_name(&self) -> String {
        let is_taken = |name: &str| self.flow.room_with_key(name).is_some();
        let colour = KEY_NAMES.into_iter().find(|name| !is_taken(name));
        colour.map_or_else(|| numbered_name("key", &is_taken), String::from)
    }

    /// Puts a new key, which opens nothing yet, in a room. Returns its name.
    pub fn add_key(&mut self, room: &str) -> Result<String> {
        self.room(room)?;
        let key = self.new_key_name();
        self.script.add_key(room, &key);
        Ok(key)
    }

    pub fn move_key(&mut self, key: &str, room: &str) -> Result<()> {
        self.room(room)?;
        self.script.change_rooms(&|_, keys| keys.retain(|held| held != key));
        self.script.add_key(room, key);
        Ok(())
    }

    /// Renames a key, in its room and in its locks. Returns its new name.
    pub fn rename_key(&mut self, old: &str, typed: &str) -> Result<String> {
        let new = read_name(typed)?;
        if new.eq_ignore_ascii_case(syntax::SECRET) {
            refuse!("a key cannot be named `{new}`");
        } else if new != old && self.flow.room_with_key(&new).is_some() {
            refuse!("there is a key `{new}` already");
        }
        self.change_keys(&|keys| {
            keys.iter_mut().filter(|key| *key == old).for_each(|key| key.clone_from(&new))
        });
        Ok(new)
    }

    /// Removes a key, from its room and from its locks.
    pub fn remove_key(&mut self, key: &str) {
        self.change_keys(&|keys| keys.retain(|other| other != key));
    }

    /// Changes each room's list of keys, and each lock's.
    fn change_keys(&mut self, change: &dyn Fn(&mut Vec<String>)) {
        self.script.change_rooms(&|_, keys| change(keys));
        self.script.change_links(&|link| change(&mut link.gate.keys));
    }
}
