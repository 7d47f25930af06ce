//! What is selected in a flow, and the edits that both the keys and the bar make to it.
//!
//! The selection goes by names, so that it outlasts an edit, and holds while the map on screen is still the old one.

use super::chart::{Attachment, Chart, Item};
use crate::base::Result;
use crate::dungeon::flow::Flow;
use crate::dungeon::flow::edit::FlowEdit;
use crate::viewer::state::State;
use crate::viewer::tools::floors::keys_in_words;

/// Something that can be selected.
#[derive(Clone, PartialEq)]
pub enum Subject {
    Room(String),
    Key(String),
    /// The link between the rooms with these names.
    Link([String; 2]),
    /// An unnamed room, by its index in the chart. It lies along the link between the two `rooms`, with any gate on the
    /// side of the second, or else off the one room.
    Unnamed {
        index: usize,
        rooms: Vec<String>,
    },
}

impl Subject {
    /// The subject that an item of a chart stands for, if the chart has that item.
    pub fn of(item: Item, chart: &Chart) -> Option<Self> {
        let flow = &chart.flow;
        let name = |room: usize| flow.rooms[room].name.clone();
        Some(match item {
            Item::Room(room) => Self::Room(flow.rooms.get(room)?.name.clone()),
            Item::Key { room, key } => Self::Key(flow.rooms.get(room)?.keys.get(key)?.clone()),
            Item::Link(link) => Self::Link(flow.links.get(link)?.rooms.map(name)),
            Item::Unnamed(index) => match chart.unnamed.get(index)?.attachment {
                Attachment::Off(room) => Self::Unnamed { index, rooms: vec![name(room)] },
                Attachment::Along(rooms) => Self::Unnamed { index, rooms: rooms.map(name).into() },
            },
        })
    }

    /// Each room of a flow followed by its keys, and then each link.
    pub fn all(flow: &Flow) -> Vec<Self> {
        let mut all = Vec::new();
        for room in &flow.rooms {
            all.push(Self::Room(room.name.clone()));
            all.extend(room.keys.iter().cloned().map(Self::Key));
        }
        all.extend((0..flow.links.len()).map(|link| Self::Link(flow.names_of_link(link).map(String::from))));
        all
    }

    /// The subject's indices in a flow, if that has it.
    pub fn item(&self, flow: &Flow) -> Option<Item> {
        Some(match self {
            Self::Room(name) => Item::Room(flow.rooms.iter().position(|room| room.name == *name)?),
            Self::Key(name) => {
                let room = flow.room_with_key(name)?;
                Item::Key { room, key: flow.rooms[room].keys.iter().position(|key| key == name)? }
            }
            Self::Link([first, second]) => Item::Link(flow.link_between([first, second])?),
            Self::Unnamed { index, .. } => Item::Unnamed(*index),
        })
    }

    /// What the subject is called in a list.
    pub fn title(&self) -> String {
        match self {
            Self::Room(name) => format!("room {name}"),
            Self::Key(name) => format!("key {name}"),
            Self::Link([first, second]) => format!("link from {first} to {second}"),
            Self::Unnamed { rooms, .. } if rooms.len() == 1 => format!("unnamed room off {}", rooms[0]),
            Self::Unnamed { rooms, .. } => format!("unnamed room between {}", rooms.join(" and ")),
        }
    }

    /// The subject's title, and what else a flow says of it.
    pub fn description(&self, flow: &Flow) -> String {
        let mut phrases = vec![self.title()];
        match self.item(flow) {
            Some(Item::Room(room)) if !flow.rooms[room].keys.is_empty() => {
                phrases.push(format!("with {}", keys_in_words(&flow.rooms[room].keys)));
            }
            Some(Item::Key { room, .. }) => phrases.push(format!("in {}", flow.rooms[room].name)),
            Some(Item::Link(link)) => {
                let gate = &flow.links[link].gate;
                phrases.extend(gate.is_one_way.then(|| "one-way".into()));
                phrases.extend(gate.is_secret.then(|| "secret".into()));
                phrases
                    .extend((!gate.keys.is_empty()).then(|| format!("needs {}", keys_in_words(&gate.keys))));
            }
            _ => {}
        }
        phrases.join(", ")
    }
}

/// The selected part of a flow.
#[derive(Default)]
pub struct Selection {
    pub subject: Option<Subject>,
    /// Whether the subject's first control, which is the box for its name if it has one, is to take the keyboard.
    pub wants_keyboard: bool,
}

impl Selection {
    /// Makes an edit, and selects the subject that it returns.
    pub fn edit(
        &mut self,
        state: &mut State,
        change: &dyn Fn(&mut FlowEdit) -> Result<Subject>,
    ) -> Result<()> {
        let mut subject = None;
        state.edit_flow(&mut |edit| change(edit).map(|left| subject = Some(left)))?;
        self.subject = subject;
        Ok(())
    }

    /// Adds a room off the selected room or along the selected link, and asks for its name.
    pub fn add_room(&mut self, state: &mut State) -> Result<()> {
        match self.subject.clone() {
            Some(Subject::Room(off)) => {
                self.edit(state, &|edit| edit.add_room(None, &off).map(Subject::Room))?
            }
            Some(Subject::Link([beside, far])) => {
                self.edit(state, &|edit| edit.insert_room(None, [&beside, &far]).map(Subject::Room))?;
            }
            _ => return Ok(()),
        }
        self.wants_keyboard = true;
        Ok(())
    }

    /// Links two rooms, and selects the link.
    pub fn link(&mut self, state: &mut State, rooms: [&str; 2]) -> Result<()> {
        self.edit(state, &|edit| edit.add_link(rooms).map(|()| Subject::Link(rooms.map(String::from))))
    }

    /// Moves a key to a room, and selects the key.
    pub fn move_key(&mut self, state: &mut State, key: &str, room: &str) -> Result<()> {
        self.edit(state, &|edit| edit.move_key(key, room).map(|()| Subject::Key(key.into())))
    }

    /// Gives the selected room or key a name. An unnamed room joins the flow by it.
    pub fn name(&mut self, state: &mut State, typed: &str) -> Result<()> {
        let Some(subject) = self.subject.clone() else { return Ok(()) };
        self.edit(state, &|edit| match &subject {
            Subject::Room(old) => edit.rename_room(old, typed).map(Subject::Room),
            Subject::Key(old) => edit.rename_key(old, typed).map(Subject::Key),
            Subject::Unnamed { rooms, .. } => match &rooms[..] {
                [beside, far] => edit.insert_room(Some(typed), [beside, far]).map(Subject::Room),
                _ => edit.add_room(Some(typed), &rooms[0]).map(Subject::Room),
            },
            Subject::Link(_) => Ok(subject.clone()),
        })
    }

    /// Removes the selected room, key or link.
    pub fn remove(&mut self, state: &mut State) -> Result<()> {
        match &self.subject {
            Some(Subject::Room(name)) => state.edit_flow(&mut |edit| edit.remove_room(name).map(drop))?,
            Some(Subject::Key(name)) => state.edit_flow(&mut |edit| {
                edit.remove_key(name);
                Ok(())
            })?,
            Some(Subject::Link([first, second])) => {
                state.edit_flow(&mut |edit| edit.remove_link([first, second]))?
            }
            Some(Subject::Unnamed { .. }) | None => {}
        }
        self.subject = None;
        Ok(())
    }

    /// Selects the next of a flow's subjects, or the one before.
    pub fn step(&mut self, flow: &Flow, is_forward: bool) {
        let mut all = Subject::all(flow);
        if !is_forward {
            all.reverse();
        }
        let current = all.iter().position(|subject| self.subject.as_ref() == Some(subject));
        self.subject = Some(all.swap_remove(current.map_or(0, |index| (index + 1) % all.len())));
    }

    /// Drops a subject that a flow no longer has, and gives a link's rooms the order that they have there.
    pub fn follow(&mut self, flow: &Flow) {
        match self.subject.as_ref().and_then(|subject| subject.item(flow)) {
            Some(Item::Link(link)) => {
                self.subject = Some(Subject::Link(flow.names_of_link(link).map(String::from)))
            }
            Some(_) => {}
            None => *self = Self::default(),
        }
    }
}
