//! What a level's things carry for the game: an entity's *contents*, and anything's *properties*.
//!
//! Both are kept among the keys that a designer may add to a thing's JSON. So a file in which they have another form, such
//! as `"contents": "gold"`, still loads and is written again as it was.

use serde_json::{Map, Value, json};

use super::loot::Loot;
use super::model::Extra;
use super::{Asteroid, Entity, Resource};
use crate::base::Key;

/// The key of a thing's JSON that holds its properties.
const PROPERTIES_KEY: &str = "properties";
/// The key of an entity's JSON that holds its contents.
pub const CONTENTS_KEY: &str = "contents";

/// The added keys of a thing that has these properties.
pub fn with_properties(properties: &Map<String, Value>) -> Extra {
    Extra::from_iter((!properties.is_empty()).then(|| (PROPERTIES_KEY.into(), properties.clone().into())))
}

/// The properties among a thing's added keys.
fn properties_in(extra: &Extra) -> Option<&Map<String, Value>> {
    extra.get(PROPERTIES_KEY)?.as_object()
}

impl Asteroid {
    /// The user's own values that the recipe or the catalogue gave to the asteroid, if there are any.
    pub fn properties(&self) -> Option<&Map<String, Value>> {
        properties_in(&self.extra)
    }
}

impl Resource {
    /// The user's own values that the recipe or the catalogue gave to the resource, if there are any.
    pub fn properties(&self) -> Option<&Map<String, Value>> {
        properties_in(&self.extra)
    }
}

impl Entity {
    /// The user's own values that the recipe or the catalogue gave to the entity, if there are any.
    pub fn properties(&self) -> Option<&Map<String, Value>> {
        properties_in(&self.extra)
    }

    /// The name and the count of each item that the entity holds.
    pub fn contents(&self) -> impl Iterator<Item = (&str, u64)> {
        let entries = self.extra.get(CONTENTS_KEY).and_then(Value::as_array).into_iter().flatten();
        entries.filter_map(|entry| Some((entry["item"].as_str()?, entry["count"].as_f64()? as u64)))
    }

    /// Draws what the entity holds. Each entry has random numbers of its own, so changing one changes no other's draw.
    /// An item that several entries give is listed once, with their sum.
    pub(crate) fn draw_contents(&mut self, contents: &[Loot], key: Key) {
        let mut drawn: Vec<(&str, u64)> = Vec::new();
        for (index, Loot { item, count: [least, most], chance }) in (0..).zip(contents) {
            let mut rng = key.child(index).rng();
            let count = if rng.chance(*chance) { u64::from(rng.between(*least, *most)) } else { 0 };
            match drawn.iter_mut().find(|(earlier, _)| earlier == item) {
                Some((_, sum)) => *sum += count,
                None => drawn.push((item, count)),
            }
        }
        drawn.retain(|(_, count)| *count > 0);
        let entries = drawn.iter().map(|(item, count)| json!({ "item": item, "count": count }));
        self.extra.insert(CONTENTS_KEY.into(), entries.collect());
    }
}
