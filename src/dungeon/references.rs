//! Properties that refer to other objects, as a lever's does to its gate.
//!
//! A reference is a table with the one key `$ref`, at any depth of a thing's, a marker's or a label's properties. In a
//! prefab that has not been placed it holds the object's id in Tiled, which the prefab's `targets` explain. Once a
//! floor is finished, each copy's references hold JSON pointers into the floor's JSON, such as `#/things/3`, so
//! that each lever opens its own gate. A reference to nothing holds `null`.

use std::collections::HashMap;
use std::fmt;

use serde_json::{Value, json};

use super::floors::Site;
use super::placement::Placement;
use super::template::Referent;
use super::{Dungeon, Label};
use crate::base::{Result, refuse};

/// The only key of a table that is a reference.
const KEY: &str = "$ref";

/// A reference that holds an id, a pointer or `null`.
pub fn reference(target: Value) -> Value {
    json!({ KEY: target })
}

/// The id, pointer or `null` inside a reference. `None` if the value is not a reference.
pub fn target_of(value: &Value) -> Option<&Value> {
    value.as_object().filter(|table| table.len() == 1)?.get(KEY)
}

/// Replaces each reference in a value, at any depth. `replacement` is given the id, pointer or `null` inside it.
pub fn replace(value: &mut Value, replacement: &mut dyn FnMut(&Value) -> Value) {
    if let Some(target) = target_of(value) {
        *value = replacement(target);
        return;
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| replace(item, replacement)),
        Value::Object(members) => members.values_mut().for_each(|member| replace(member, replacement)),
        _ => {}
    }
}

/// Points each reference in these values at the part that `new_part` gives for its present id or pointer, or at
/// nothing if that gives `None`.
fn repoint<'a>(
    values: impl IntoIterator<Item = &'a mut Value>,
    mut new_part: impl FnMut(&Value) -> Option<Part>,
) {
    for value in values {
        replace(value, &mut |target| reference(new_part(target).map(|part| part.to_string()).into()));
    }
}

/// A part of a floor to which a reference can point. Each number is an index into the floor's list of that kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Thing(usize),
    Marker { prefab: usize, index: usize },
    Door(usize),
    Start,
    Exit,
    Room(usize),
    Prefab(usize),
}

impl fmt::Display for Part {
    /// Writes the part's JSON pointer.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Thing(index) => write!(out, "#/things/{index}"),
            Self::Marker { prefab, index } => write!(out, "#/prefabs/{prefab}/markers/{index}"),
            Self::Door(index) => write!(out, "#/doors/{index}"),
            Self::Start => write!(out, "#/start"),
            Self::Exit => write!(out, "#/exit"),
            Self::Room(index) => write!(out, "#/rooms/{index}"),
            Self::Prefab(index) => write!(out, "#/prefabs/{index}"),
        }
    }
}

impl Part {
    /// The part to which a JSON pointer points, or `None` if the value is no such pointer.
    pub fn of_pointer(pointer: &Value) -> Option<Self> {
        let segments = Vec::from_iter(pointer.as_str()?.strip_prefix("#/")?.split('/'));
        Some(match segments[..] {
            ["things", index] => Self::Thing(index.parse().ok()?),
            ["prefabs", prefab, "markers", index] => {
                Self::Marker { prefab: prefab.parse().ok()?, index: index.parse().ok()? }
            }
            ["doors", index] => Self::Door(index.parse().ok()?),
            ["start"] => Self::Start,
            ["exit"] => Self::Exit,
            ["rooms", index] => Self::Room(index.parse().ok()?),
            ["prefabs", index] => Self::Prefab(index.parse().ok()?),
            _ => return None,
        })
    }
}

impl Label {
    /// The part of the floor that has the label, if there is one.
    pub(crate) fn part(&self) -> Option<Part> {
        Part::of_pointer(target_of(&self.of)?)
    }

    /// Refuses a loaded label that is not of a door, stairs, a room, a prefab or nothing.
    fn check(&self) -> Result<()> {
        let is_of_nothing = target_of(&self.of).is_some_and(Value::is_null);
        if !is_of_nothing && matches!(self.part(), None | Some(Part::Thing(_) | Part::Marker { .. })) {
            let example = reference(Part::Door(0).to_string().into());
            refuse!(
                "a label is of {}, and must be of a door, stairs, a room or a prefab, as in {example}",
                self.of
            );
        }
        Ok(())
    }
}

impl Dungeon {
    /// The index in `doors` of the door at each column and row.
    fn door_indices(&self) -> HashMap<[u32; 2], usize> {
        self.doors.iter().copied().zip(0..).collect()
    }

    /// Turns the ids in the prefabs' references into pointers, and gives the prefabs their labels. `placed` is in the
    /// order of `prefabs`, and `things` holds each prefab's things together, in that order too.
    pub(super) fn link_references(&mut self, placed: &[Placement]) {
        if placed.is_empty() {
            return;
        }
        let doors = self.door_indices();
        let mut first_thing = 0;
        for (prefab, placement) in placed.iter().enumerate() {
            let room = self.prefabs[prefab].room;
            let site = placement.order.site;
            let part_of = |target: Referent| match target {
                Referent::Thing(index) => Some(Part::Thing(first_thing + index)),
                Referent::Marker(index) => Some(Part::Marker { prefab, index }),
                // A door by which no hall enters has become wall.
                Referent::Door(at) => Some(Part::Door(*doors.get(&placement.in_map(at))?)),
                Referent::Start if site == Site::Start => Some(Part::Start),
                Referent::Exit if site == Site::Exit => Some(Part::Exit),
                Referent::Start | Referent::Exit => None,
                Referent::Room => Some(Part::Room(room? as usize)),
                Referent::Prefab => Some(Part::Prefab(prefab)),
            };
            let part_with_id = |id: &Value| part_of(*placement.template.targets.get(&id.as_u64()?)?);
            let thing_count = placement.template.objects.len();
            for thing in &mut self.things[first_thing..][..thing_count] {
                repoint(thing.properties.values_mut(), part_with_id);
            }
            for marker in &mut self.prefabs[prefab].markers {
                repoint(marker.properties.values_mut(), part_with_id);
            }
            for (target, label) in &placement.template.labels {
                let Some(labelled) = part_of(*target) else { continue };
                let mut label = Label { of: reference(labelled.to_string().into()), ..label.clone() };
                repoint(label.properties.values_mut(), part_with_id);
                self.prefabs[prefab].labels.push(label);
            }
            first_thing += thing_count;
        }
    }

    /// Checks the references of a floor that was loaded. Its doors are taken from its tiles, so references to those in
    /// the file's `listed_doors` are renumbered.
    pub(super) fn load_references(&mut self, listed_doors: &[[u32; 2]]) -> Result<()> {
        let doors = self.door_indices();
        let marker_counts = Vec::from_iter(self.prefabs.iter().map(|prefab| prefab.markers.len()));
        let (thing_count, room_count) = (self.things.len(), self.rooms.len());
        let is_listed = |part: &Part| match *part {
            Part::Thing(index) => index < thing_count,
            Part::Marker { prefab, index } => marker_counts.get(prefab).is_some_and(|count| index < *count),
            Part::Door(index) => index < listed_doors.len(),
            Part::Start | Part::Exit => true,
            Part::Room(index) => index < room_count,
            Part::Prefab(index) => index < marker_counts.len(),
        };
        let load = |name: &str, values: &mut dyn Iterator<Item = &mut Value>| -> Result<()> {
            let mut broken = None;
            repoint(values, |pointer| match Part::of_pointer(pointer).filter(is_listed) {
                Some(Part::Door(index)) => Some(Part::Door(*doors.get(&listed_doors[index])?)),
                None if !pointer.is_null() => {
                    broken = Some(pointer.clone());
                    None
                }
                part => part,
            });
            if let Some(pointer) = broken {
                refuse!(
                    "`{name}` refers to {pointer}, which is not in the map: correct that, or make it null"
                );
            }
            Ok(())
        };
        for thing in &mut self.things {
            load(&thing.name, &mut thing.properties.values_mut())?;
        }
        for prefab in &mut self.prefabs {
            for marker in &mut prefab.markers {
                load(&marker.name, &mut marker.properties.values_mut())?;
            }
            for label in &mut prefab.labels {
                label.check()?;
                let name = if label.name.is_empty() { &prefab.name } else { &label.name };
                load(name, &mut label.properties.values_mut().chain([&mut label.of]))?;
            }
        }
        Ok(())
    }
}
