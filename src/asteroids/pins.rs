//! *Pins*: things that were copied out of one level, to stay exactly as they are when it is built again.
//!
//! A `level` step holds its pins as text, in `pinned`. That is JSON with the keys of a level's own, so nothing of a thing
//! is lost, and a recipe with pins needs no other file. `fixtures/pinned.rs` puts them in the next level.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::model::Extra;
use super::{Asteroid, Damage, Debris, Entity, Level, Resource, Style};
use crate::base::{Error, Result};

/// Some things of a level. Each field is a key of the JSON, and may be left out.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pins {
    pub(super) spawn: Option<[f64; 2]>,
    /// The bodies, which have no colliders. Those follow from their outlines.
    pub(super) asteroids: Vec<Asteroid>,
    pub(super) damage: Vec<Damage>,
    pub(super) debris: Vec<Debris>,
    pub(super) entities: Vec<Entity>,
    pub(super) resources: Vec<Resource>,
    /// The level's styles, so that things with the user's own names look the same without their catalogue.
    pub(super) styles: BTreeMap<String, Style>,
    /// The keys that a designer added to the level as a whole.
    pub(super) own_keys: Extra,
}

impl Pins {
    /// Reads pins from their text, and refuses any that a level's file could not hold.
    pub fn parse(text: &str) -> Result<Self> {
        let not_pins =
            |error| Error::input(format!("this is not JSON with some of a level's lists: {error}"));
        let pins: Self = serde_json::from_str(text).map_err(not_pins)?;
        let Self { spawn, asteroids, damage, debris, entities, resources, .. } = pins.clone();
        let spawn = spawn.unwrap_or_default();
        Level { spawn, asteroids, damage, debris, entities, resources, ..Level::default() }.check_things()?;
        Ok(pins)
    }
}

/// What the viewer does with pins.
#[cfg(any(feature = "viewer", feature = "web"))]
mod choosing {
    use std::collections::HashSet;
    use std::sync::Arc;

    use serde::Serialize;

    use super::{Asteroid, Level, Pins};
    use crate::asteroids::colliders::VERTEX_LIMIT_KEY;
    use crate::asteroids::edit::Selection;
    use crate::asteroids::layout::{CHOKES_KEY, LAYOUT_KEY};

    /// The ids of the chosen bodies, of the hosts of the chosen resources, and of all that those broke off.
    fn ids_of_bodies(level: &Level, things: &[Selection]) -> HashSet<u32> {
        let mut ids = HashSet::new();
        for thing in things {
            let mut next = match *thing {
                Selection::Asteroid(index) => level.asteroids.get(index).map(|body| body.id),
                Selection::Resource(index) => level.resources.get(index).map(|resource| resource.asteroid),
                _ => None,
            };
            while let Some(id) = next.filter(|id| ids.insert(*id)) {
                next = level.asteroid(id).and_then(|body| body.parent);
            }
        }
        ids
    }

    fn json_text(value: &impl Serialize) -> String {
        serde_json::to_string(value).expect("plain data")
    }

    /// A list as a key of the pins' JSON, with a line for each entry. An empty list is left out.
    fn list_text(key: &str, entries: &[impl Serialize]) -> Option<String> {
        let lines = entries.iter().map(json_text);
        (!entries.is_empty()).then(|| format!("\"{key}\": [\n{}\n]", Vec::from_iter(lines).join(",\n")))
    }

    impl Pins {
        /// Copies some things out of a level. A body brings its craters and its resources, and a piece also brings the
        /// body that it broke off. A resource stands for its host.
        pub(crate) fn of(level: &Level, things: &[Selection]) -> Self {
            let ids = ids_of_bodies(level, things);
            let bodies = level.asteroids.iter().filter(|body| ids.contains(&body.id));
            let debris =
                (0..).zip(&level.debris).filter(|(index, _)| things.contains(&Selection::Debris(*index)));
            let entities =
                (0..).zip(&level.entities).filter(|(index, _)| things.contains(&Selection::Entity(*index)));
            let mut own_keys = level.extra.clone();
            own_keys.retain(|key, _| ![LAYOUT_KEY, CHOKES_KEY, VERTEX_LIMIT_KEY].contains(&key.as_str()));
            Self {
                styles: level.styles.clone(),
                own_keys,
                spawn: things.contains(&Selection::Spawn).then_some(level.spawn),
                asteroids: bodies.map(|body| Asteroid { colliders: Vec::new(), ..body.clone() }).collect(),
                damage: level
                    .damage
                    .iter()
                    .filter(|crater| ids.contains(&crater.asteroid))
                    .cloned()
                    .collect(),
                debris: debris.map(|(_, debris)| debris.clone()).collect(),
                entities: entities.map(|(_, entity)| entity.clone()).collect(),
                resources: level
                    .resources
                    .iter()
                    .filter(|item| ids.contains(&item.asteroid))
                    .cloned()
                    .collect(),
            }
        }

        /// The things of a level that stand exactly where a pinned one of their kind does. None is a resource.
        pub(crate) fn things_in(&self, level: &Level) -> Vec<Selection> {
            let mut things = Vec::from_iter((self.spawn == Some(level.spawn)).then_some(Selection::Spawn));
            for (index, body) in level.asteroids.iter().enumerate() {
                if self.asteroids.iter().any(|pinned| pinned.position == body.position) {
                    things.push(Selection::Asteroid(index));
                }
            }
            for (index, debris) in level.debris.iter().enumerate() {
                if self.debris.iter().any(|pinned| pinned.position == debris.position) {
                    things.push(Selection::Debris(index));
                }
            }
            for (index, entity) in level.entities.iter().enumerate() {
                if self.entities.iter().any(|pinned| pinned.position == entity.position) {
                    things.push(Selection::Entity(index));
                }
            }
            things
        }

        /// The text that [`Pins::parse`] reads, or `None` if nothing is pinned.
        pub(crate) fn to_text(&self) -> Option<Arc<str>> {
            let keys = [
                self.spawn.map(|[x, y]| format!("\"spawn\": [{x}, {y}]")),
                list_text("asteroids", &self.asteroids),
                list_text("damage", &self.damage),
                list_text("debris", &self.debris),
                list_text("entities", &self.entities),
                list_text("resources", &self.resources),
            ];
            let mut keys = Vec::from_iter(keys.into_iter().flatten());
            if keys.is_empty() {
                return None;
            }
            if !self.styles.is_empty() {
                keys.push(format!("\"styles\": {}", json_text(&self.styles)));
            }
            if !self.own_keys.is_empty() {
                keys.push(format!("\"own_keys\": {}", json_text(&self.own_keys)));
            }
            Some(format!("{{\n{}\n}}", keys.join(",\n")).into())
        }
    }
}

#[cfg(all(test, feature = "viewer"))]
mod tests {
    use super::*;
    use crate::asteroids::edit::Selection;

    #[test]
    fn a_resource_pins_its_host_and_that_its_parent_and_the_text_gives_them_back() {
        let body = |id: u32, parent| Asteroid {
            id,
            parent,
            position: [0.1 + f64::from(id), 5.0],
            outline: vec![[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]],
            ..Asteroid::default()
        };
        let level = Level {
            spawn: [0.3, 1e-7],
            asteroids: vec![body(7, None), body(3, None), body(9, Some(3))],
            damage: Vec::from([7, 3].map(|asteroid| Damage { asteroid, ..Damage::default() })),
            entities: Vec::from([1.0, 2.0].map(|x| Entity { position: [x, 0.0], ..Entity::default() })),
            resources: vec![Resource { asteroid: 9, ..Resource::default() }],
            ..Level::default()
        };
        let pins = Pins::of(&level, &[Selection::Resource(0), Selection::Entity(1), Selection::Spawn]);
        let expected =
            [Selection::Spawn, Selection::Asteroid(1), Selection::Asteroid(2), Selection::Entity(1)];
        assert_eq!(pins.things_in(&level), expected);
        assert_eq!((&pins.damage[..], &pins.resources), (&level.damage[1..], &level.resources));
        assert_eq!(Pins::parse(&pins.to_text().unwrap()).unwrap(), pins);
        assert_eq!(Pins::of(&level, &[]).to_text(), None);
    }
}
