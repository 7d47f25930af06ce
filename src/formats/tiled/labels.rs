//! Puts the names and properties that prefabs give to doors, stairs, rooms and themselves on those objects of a map.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::object_ids::ObjectIds;
use super::parts::{merged, with_properties};
use crate::dungeon::references::Part;
use crate::dungeon::{Dungeon, Label};

/// A floor's labels, by the part that has them.
pub struct Labels<'a> {
    by_part: HashMap<Part, Vec<&'a Label>>,
    ids: &'a ObjectIds,
}

impl<'a> Labels<'a> {
    pub fn of(map: &'a Dungeon, ids: &'a ObjectIds) -> Self {
        let mut by_part = HashMap::<_, Vec<_>>::new();
        for label in map.prefabs.iter().flat_map(|prefab| &prefab.labels) {
            if let Some(part) = label.part() {
                by_part.entry(part).or_default().push(label);
            }
        }
        Self { by_part, ids }
    }

    /// Adds a part's labels to its object. A later label overrides an earlier, but none overrides a property that the
    /// object already has, or the name that the recipe gave to a prefab or a room.
    pub fn put_on(&self, part: Part, mut object: Value) -> Value {
        let Some(labels) = self.by_part.get(&part) else { return object };
        let keeps_name = matches!(part, Part::Prefab(_) | Part::Room(_)) && object["name"] != "";
        let mut added = Map::new();
        for label in labels {
            if !label.name.is_empty() && !keeps_name {
                object["name"] = label.name.as_str().into();
            }
            added.extend(label.properties.clone());
        }
        let mut properties = object["properties"].as_array().cloned().unwrap_or_default();
        added.retain(|name, _| properties.iter().all(|property| property["name"] != *name));
        properties.extend(self.ids.properties(&added));
        merged(object, with_properties(properties))
    }
}
