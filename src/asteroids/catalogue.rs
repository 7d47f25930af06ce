//! The catalogue: the named sizes, types of rock, shapes, presets, entity rules and resources that levels are made of.
//!
//! The built-in one is `assets/levels/catalogue.toml`. A user's file of the same form adds entries, or replaces them
//! by name. Names are matched without regard to case. Lengths are in units.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::lenient;
use super::loot::{self, Loot};
use crate::base::{Cause, Error, Files, Result, refuse, unknown};

/// The largest distance of an outline from its centre, in units. It keeps the depth kernel's arithmetic within 32 bits.
pub const MAX_REACH: f64 = 500.0;

/// The largest catalogue file that is read.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// The most bytes of JSON in an entry's properties. Each of a level's thousands of things may get a copy.
const MAX_PROPERTY_BYTES: usize = 4096;

/// A table of the catalogue's entries, by name.
type Named<T> = BTreeMap<String, T>;

/// The contents of a catalogue file. Each field is one of its tables.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Catalogue {
    pub sizes: Named<SizeClass>,
    pub types: Named<Rock>,
    pub shapes: Named<Shape>,
    /// Each preset is a fixed group of smaller asteroids around a cluster's leader.
    pub presets: Named<Vec<PresetMember>>,
    pub entities: Named<EntityRule>,
    pub resources: Named<Mineral>,
    /// The contents of entities whose rules have none, by the rule's name. Only a step with `loot` uses them.
    pub loot: Named<Vec<Loot>>,
}

/// A size of asteroid.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SizeClass {
    /// The nominal radius, which a shape's `radii` scale.
    pub radius: f64,
    /// Whether an explosive charge may be set on an asteroid of this size.
    #[serde(default)]
    pub takes_charges: bool,
}

/// A type of rock that asteroids are made of.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rock {
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// The user's own values, which each asteroid of this type has unless its entry in the recipe gives others.
    #[serde(default, deserialize_with = "lenient::properties")]
    pub properties: Map<String, Value>,
}

/// The general form of an asteroid's outline. Each asteroid roughens it in its own way.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    /// The name of the size that uses this shape.
    pub size: String,
    /// The outline's distances from its centre at even angles, in percent of the size's radius.
    pub radii: Vec<f64>,
    /// The names of the presets that a cluster may have if its leader has this shape.
    #[serde(default)]
    pub presets: Vec<String>,
}

/// One asteroid of a preset. The file gives it as the list `[size, bearing, gap]`.
#[derive(Clone, Deserialize)]
#[serde(from = "(String, f64, f64)")]
pub struct PresetMember {
    /// The name of the member's size.
    pub size: String,
    /// The member's direction from the leader, in degrees clockwise from the leader's own east.
    pub bearing: f64,
    /// The distance between the member's outline and the leader's.
    pub gap: f64,
}

impl From<(String, f64, f64)> for PresetMember {
    fn from((size, bearing, gap): (String, f64, f64)) -> Self {
        Self { size, bearing, gap }
    }
}

/// The icon with which an entity is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    Station,
    Scrap,
    #[default]
    Crate,
}

/// A kind of entity, and where it prefers to be. The preferences give way when there is no room for them.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EntityRule {
    pub radius: f64,
    /// Red, green and blue.
    pub colour: [u8; 3],
    #[serde(default)]
    pub look: Look,
    /// What the entity is placed beside: any of `spawn`, `crater`, `asteroid` and the names of sizes. If there is no
    /// such thing, it goes anywhere.
    #[serde(default)]
    pub near: Vec<String>,
    /// The least and the greatest distance from the entity's edge to what it is near.
    #[serde(default)]
    pub gap: [f64; 2],
    /// The open space to keep around the entity.
    #[serde(default)]
    pub clearance: f64,
    /// The entity's least distance from the spawn, as a fraction of the field's diagonal.
    #[serde(default)]
    pub remoteness: f64,
    /// The items that each entity may hold, unless its entry in the recipe gives others.
    pub contents: Option<Vec<Loot>>,
    /// The user's own values, which each entity has unless its entry in the recipe gives others.
    #[serde(default, deserialize_with = "lenient::properties")]
    pub properties: Map<String, Value>,
}

/// A type of resource.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mineral {
    pub radius: f64,
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// The names of the types of rock that may hold the resource.
    pub hosts: Vec<String>,
    /// The user's own values, which each resource has unless its entry in the recipe gives others.
    #[serde(default, deserialize_with = "lenient::properties")]
    pub properties: Map<String, Value>,
}

/// A table's own spelling of a name, whatever its case and the space around it.
pub fn spelling<'a, T>(name: &str, table: &'a Named<T>) -> Option<&'a String> {
    table.keys().find(|known| known.eq_ignore_ascii_case(name.trim()))
}

/// A table's own spelling of a name, or an error that lists its names. `what` is the kind of name, such as "size".
pub fn find<T>(what: &str, name: &str, table: &Named<T>) -> Result<String> {
    if let Some(known) = spelling(name, table) {
        return Ok(known.clone());
    }
    let names = Vec::from_iter(table.keys().map(String::as_str));
    Err(Error::input(unknown(what, name, &names)).because(Cause::UnknownName))
}

/// Refuses any of the `values` of the entry `name` that is not `allowed`. `what` says which values they are.
fn check_range(what: &str, name: &str, values: &[f64], allowed: RangeInclusive<f64>) -> Result<()> {
    if let Some(value) = values.iter().find(|value| !allowed.contains(value)) {
        let (min, max) = allowed.into_inner();
        refuse!("{name}: {what} = {value} is not allowed: it must be from {min} to {max}");
    }
    Ok(())
}

/// Refuses the properties of the entry `name` if they are too long.
fn check_properties(name: &str, properties: &Map<String, Value>) -> Result<()> {
    let bytes = Value::Object(properties.clone()).to_string().len();
    if bytes > MAX_PROPERTY_BYTES {
        refuse!(OverLimit: "{name}: its properties take {bytes} bytes, and may take at most {MAX_PROPERTY_BYTES}");
    }
    Ok(())
}

/// Adds entries to a table. An entry that replaces another keeps the other's spelling of the name.
fn merge<T>(table: &mut Named<T>, additions: Named<T>) {
    for (name, entry) in additions {
        let name = spelling(&name, table).cloned().unwrap_or(name);
        table.insert(name, entry);
    }
}

impl Catalogue {
    /// The catalogue that is embedded in the program.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Catalogue> = LazyLock::new(|| {
            toml_edit::de::from_str(include_str!("../../assets/levels/catalogue.toml")).expect("tested")
        });
        &BUILT_IN
    }

    /// The built-in catalogue, extended by a user's file.
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        let text = files.read_text(path, MAX_FILE_BYTES)?;
        Self::parse_additions(&text).map_err(|error| error.in_file(path))
    }

    /// The built-in catalogue, extended by the text of a user's file.
    fn parse_additions(text: &str) -> Result<Self> {
        let additions: Self =
            toml_edit::de::from_str(text).map_err(|error| Error::input(error.to_string().trim_end()))?;
        let mut catalogue = Self::built_in().clone();
        merge(&mut catalogue.sizes, additions.sizes);
        merge(&mut catalogue.types, additions.types);
        merge(&mut catalogue.shapes, additions.shapes);
        merge(&mut catalogue.presets, additions.presets);
        merge(&mut catalogue.entities, additions.entities);
        merge(&mut catalogue.resources, additions.resources);
        for (name, contents) in additions.loot {
            loot::check(&contents).map_err(|error| error.at(&name))?;
            catalogue.loot.insert(find("entity rule", &name, &catalogue.entities)?, contents);
        }
        catalogue.checked()
    }

    /// Refuses numbers that are out of range and names that are unknown, and respells each name by which one entry
    /// refers to another. The limits on a size's radius and a shape's radii keep every outline within [`MAX_REACH`].
    fn checked(mut self) -> Result<Self> {
        for (name, size) in &self.sizes {
            check_range("radius", name, &[size.radius], 8.0..=330.0)?;
        }
        for (name, rock) in &self.types {
            check_properties(name, &rock.properties)?;
        }
        for (name, shape) in &mut self.shapes {
            shape.size = find("size", &shape.size, &self.sizes)?;
            check_range("the number of radii", name, &[shape.radii.len() as f64], 3.0..=64.0)?;
            check_range("radii", name, &shape.radii, 40.0..=135.0)?;
            for preset in &mut shape.presets {
                *preset = find("preset", preset, &self.presets)?;
            }
        }
        for (name, members) in &mut self.presets {
            for PresetMember { size, bearing, gap } in members {
                *size = find("size", size, &self.sizes)?;
                check_range("bearing", name, &[*bearing], -360.0..=360.0)?;
                check_range("gap", name, &[*gap], 4.0..=1000.0)?;
            }
        }
        for (name, rule) in &mut self.entities {
            check_range("radius", name, &[rule.radius], 1.0..=MAX_REACH)?;
            check_range("remoteness", name, &[rule.remoteness], 0.0..=1.0)?;
            check_range("gap or clearance", name, &[rule.gap[0], rule.gap[1], rule.clearance], 0.0..=2000.0)?;
            check_properties(name, &rule.properties)?;
            loot::check(rule.contents.as_deref().unwrap_or_default()).map_err(|error| error.at(name))?;
            for anchor in &mut rule.near {
                *anchor = match &*anchor.to_ascii_lowercase() {
                    special @ ("spawn" | "crater" | "asteroid") => special.into(),
                    _ => find("size", anchor, &self.sizes)?,
                };
            }
        }
        for (name, mineral) in &mut self.resources {
            check_range("radius", name, &[mineral.radius], 1.0..=100.0)?;
            check_properties(name, &mineral.properties)?;
            for host in &mut mineral.hosts {
                *host = find("type", host, &self.types)?;
            }
        }
        Ok(self)
    }

    /// The shapes that an asteroid of a size may have: the size's own, or every shape if it has none.
    pub fn shapes_of(&self, size: &str) -> Vec<&Shape> {
        let own: Vec<_> = self.shapes.values().filter(|shape| shape.size == size).collect();
        if own.is_empty() { self.shapes.values().collect() } else { own }
    }
}
