//! The sizes, types, shapes, presets and rules that levels are made of.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::base::{Error, Files, Result, refuse, unknown};

/// The largest distance of an outline from its centre, which keeps the kernels within 32 bits.
pub const MAX_REACH: f64 = 500.0;

type Named<T> = BTreeMap<String, T>;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Catalogue {
    pub sizes: Named<SizeClass>,
    pub types: Named<Rock>,
    pub shapes: Named<Shape>,
    /// Each member's size, bearing in degrees and gap.
    pub presets: Named<Vec<(String, f64, f64)>>,
    pub entities: Named<EntityRule>,
    pub resources: Named<Mineral>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SizeClass {
    pub radius: f64,
    #[serde(default)]
    pub takes_charges: bool,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rock {
    pub colour: [u8; 3],
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub size: String,
    pub radii: Vec<f64>,
    #[serde(default)]
    pub presets: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    Station,
    Scrap,
    #[default]
    Crate,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EntityRule {
    pub radius: f64,
    pub colour: [u8; 3],
    #[serde(default)]
    pub look: Look,
    #[serde(default)]
    pub near: Vec<String>,
    #[serde(default)]
    pub gap: [f64; 2],
    #[serde(default)]
    pub clearance: f64,
    #[serde(default)]
    pub remoteness: f64,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mineral {
    pub radius: f64,
    pub colour: [u8; 3],
    pub hosts: Vec<String>,
}

/// The catalogue's own spelling of a name.
pub fn find<T>(what: &str, name: &str, among: &Named<T>) -> Result<String> {
    let names = || Vec::from_iter(among.keys().map(String::as_str));
    let found = among.keys().find(|known| known.eq_ignore_ascii_case(name.trim()));
    found.cloned().ok_or_else(|| Error::input(unknown(what, name, &names())))
}

fn within(what: &str, name: &str, values: &[f64], [min, max]: [f64; 2]) -> Result<()> {
    match values.iter().find(|value| !(min..=max).contains(*value)) {
        Some(value) => refuse!("{name}: {what} = {value} is not allowed: it must be from {min} to {max}"),
        None => Ok(()),
    }
}

fn extend<T>(own: &mut Named<T>, more: Named<T>) {
    for (name, entry) in more {
        own.insert(find("", &name, own).unwrap_or(name), entry);
    }
}

impl Catalogue {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Catalogue> = LazyLock::new(|| {
            toml_edit::de::from_str(include_str!("../../assets/levels/catalogue.toml")).expect("tested")
        });
        &BUILT_IN
    }

    /// The built-in catalogue, extended by a user's file.
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        let text = files.read_text(path, 16 << 20)?;
        let more = toml_edit::de::from_str(&text).map_err(|error| Error::input(error.to_string().trim_end()));
        more.and_then(|more| Self::built_in().clone().extended(more)).map_err(|error| error.in_file(&path))
    }

    fn extended(mut self, more: Self) -> Result<Self> {
        extend(&mut self.sizes, more.sizes);
        extend(&mut self.types, more.types);
        extend(&mut self.shapes, more.shapes);
        extend(&mut self.presets, more.presets);
        extend(&mut self.entities, more.entities);
        extend(&mut self.resources, more.resources);
        for (name, size) in &self.sizes {
            within("radius", name, &[size.radius], [8.0, 330.0])?;
        }
        for (name, shape) in &mut self.shapes {
            shape.size = find("size", &shape.size, &self.sizes)?;
            within("the number of radii", name, &[shape.radii.len() as f64], [3.0, 64.0])?;
            within("radii", name, &shape.radii, [40.0, 135.0])?;
            for preset in &mut shape.presets {
                *preset = find("preset", preset, &self.presets)?;
            }
        }
        for (name, members) in &mut self.presets {
            for (size, bearing, gap) in members {
                *size = find("size", size, &self.sizes)?;
                within("bearing", name, &[*bearing], [-360.0, 360.0])?;
                within("gap", name, &[*gap], [4.0, 1000.0])?;
            }
        }
        for (name, rule) in &mut self.entities {
            within("radius", name, &[rule.radius], [1.0, MAX_REACH])?;
            within("remoteness", name, &[rule.remoteness], [0.0, 1.0])?;
            within("gap or clearance", name, &[rule.gap[0], rule.gap[1], rule.clearance], [0.0, 2000.0])?;
            for anchor in &mut rule.near {
                *anchor = match &*anchor.to_ascii_lowercase() {
                    special @ ("spawn" | "crater" | "asteroid") => special.into(),
                    _ => find("size", anchor, &self.sizes)?,
                };
            }
        }
        for (name, mineral) in &mut self.resources {
            within("radius", name, &[mineral.radius], [1.0, 100.0])?;
            mineral.hosts =
                mineral.hosts.iter().map(|host| find("type", host, &self.types)).collect::<Result<_>>()?;
        }
        Ok(self)
    }

    /// A size's own shapes, or if it has none, every shape.
    pub fn shapes_of(&self, size: &str) -> Vec<&Shape> {
        let own: Vec<_> = self.shapes.values().filter(|shape| shape.size == size).collect();
        if own.is_empty() { self.shapes.values().collect() } else { own }
    }
}
