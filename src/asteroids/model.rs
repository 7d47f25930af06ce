//! The data of an asteroid level. These types are also its JSON: each field is a key, in the same order.
//!
//! Lengths are in units, and y points down. Reading and checking a file is in `file`.

use std::collections::BTreeMap;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::catalogue::{Catalogue, Look};
use super::lenient;
use crate::base::unit_vector;

/// The `version` of the JSON that is written, and the only one that is read.
pub const VERSION: u32 = 1;
/// The grey in which something is drawn if no catalogue has its name.
const UNKNOWN_COLOUR: [u8; 3] = [150; 3];

/// The version of a file that does not state one.
fn unstated_version() -> u32 {
    1
}

/// Keys besides the usual ones: properties, contents, and any that a designer added to the file. They are kept, and written
/// again.
pub(crate) type Extra = serde_json::Map<String, serde_json::Value>;

/// An asteroid level, which is the `level` layer: free-form 2D, with y down. Every `position` is in world space. An
/// `outline`, `colliders` or an `offset` is local to its asteroid: see [`Asteroid::to_world`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Level {
    #[serde(default = "unstated_version", deserialize_with = "lenient::whole_number")]
    pub(crate) version: u32,
    /// The recipe's seed, as text, since a JSON number cannot hold every 64-bit value.
    #[serde(default, deserialize_with = "lenient::text")]
    pub(crate) seed: String,
    /// The field's size from west to east, in units.
    #[serde(deserialize_with = "lenient::whole_number")]
    pub width: u32,
    /// The field's size from north to south, in units.
    #[serde(deserialize_with = "lenient::whole_number")]
    pub height: u32,
    /// The radius of the disc that can fly from `spawn` to every entity and every asteroid with a resource.
    pub ship_radius: f64,
    /// The thickness, in units, of each layer inside an asteroid. A resource's `depth` counts these layers.
    pub layer_thickness: f64,
    /// Where the ship starts.
    pub spawn: [f64; 2],
    /// Every body, the pieces that broke off included.
    pub asteroids: Vec<Asteroid>,
    /// Every crater.
    #[serde(default)]
    pub damage: Vec<Damage>,
    /// What the craters left floating.
    #[serde(default)]
    pub debris: Vec<Debris>,
    /// Things in open space.
    #[serde(default)]
    pub entities: Vec<Entity>,
    /// Things inside asteroids.
    #[serde(default)]
    pub resources: Vec<Resource>,
    /// How to draw the names that come from a user's catalogue, by [`Group::key`].
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) styles: BTreeMap<String, Style>,
    #[serde(flatten)]
    pub(crate) extra: Extra,
    /// Whether the level was changed in the viewer, so that no file holds it.
    #[serde(skip)]
    pub(crate) edited: bool,
}

/// One rigid body: an asteroid, or a piece that broke off one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Asteroid {
    /// The number by which `parent`, craters and resources refer to this body.
    #[serde(deserialize_with = "lenient::whole_number")]
    pub id: u32,
    /// The id of the body that this one broke off. A recipe's counts are of the bodies that have none.
    #[serde(default, deserialize_with = "lenient::whole_number_or_null")]
    pub parent: Option<u32>,
    /// The name of the body's size in the catalogue, such as `large`.
    pub size: String,
    /// The name of the body's type of rock in the catalogue, such as `purple`.
    #[serde(rename = "type")]
    pub kind: String,
    /// A number that is shared by the bodies that were placed together.
    #[serde(default, deserialize_with = "lenient::whole_number")]
    pub cluster: u32,
    /// The name of the catalogue's preset, or fixed group of neighbours, that the body's cluster was built on.
    pub preset: Option<String>,
    /// The body's origin, in world space.
    pub position: [f64; 2],
    /// The body's rotation about its origin, in radians, clockwise on screen.
    #[serde(default)]
    pub rotation: f64,
    /// The body's shape in its own frame: a simple polygon, clockwise on screen.
    pub outline: Vec<[f64; 2]>,
    /// Convex polygons that fill the outline, for a physics engine.
    #[serde(default)]
    pub colliders: Vec<Vec<[f64; 2]>>,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

/// A crater, which has already been cut out of its body's outline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    /// What made the crater: `charge` or `bullet`.
    pub kind: String,
    /// The id of the body that was hit.
    #[serde(deserialize_with = "lenient::whole_number")]
    pub asteroid: u32,
    /// The crater's centre, in the frame of that body.
    pub offset: [f64; 2],
    /// The crater's radius, in units.
    pub radius: f64,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

impl Damage {
    /// The `kind` of a crater that an explosive charge made.
    pub(crate) const CHARGE: &str = "charge";
    /// The `kind` of a crater that a bullet made.
    pub(crate) const BULLET: &str = "bullet";
}

/// A small disc that a crater left floating in open space.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Debris {
    /// What the debris is: `shrapnel` from a charge, or a `dud` bullet.
    pub kind: String,
    /// The debris's centre, in world space.
    pub position: [f64; 2],
    /// The debris's radius, in units.
    pub radius: f64,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

impl Debris {
    /// The `kind` of the debris that a charge leaves.
    pub(crate) const SHRAPNEL: &str = "shrapnel";
    /// The `kind` of the debris that a bullet leaves.
    pub(crate) const DUD: &str = "dud";
}

/// A game object in open space, such as a container or a station.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    /// The name of the catalogue's rule that placed the entity, such as `SCRAP`.
    pub rule: String,
    /// The entity's centre, in world space.
    pub position: [f64; 2],
    /// The entity's radius, in units.
    pub radius: f64,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

/// A disc of something to mine, wholly inside an asteroid that is called its host.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Resource {
    /// The name of the resource's type in the catalogue, such as `blue`.
    #[serde(rename = "type")]
    pub kind: String,
    /// The id of the resource's host.
    #[serde(deserialize_with = "lenient::whole_number")]
    pub asteroid: u32,
    /// The resource's centre, in its host's frame.
    pub offset: [f64; 2],
    /// The resource's radius, in units.
    pub radius: f64,
    /// The layer that the resource's centre is in, counted from 1 at its host's outline.
    #[serde(deserialize_with = "lenient::whole_number")]
    pub depth: u32,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

/// How a type of rock, an entity or a resource is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Style {
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// Which icon an entity has. Rock and resources ignore it.
    #[serde(default)]
    pub look: Look,
}

/// The table of the catalogue that a name is from. The same name, such as `red`, may be in several.
#[derive(Clone, Copy)]
pub enum Group {
    /// The types of rock.
    Type,
    Entity,
    Resource,
}

impl Group {
    /// The key of a name in a level's `styles`, such as `type:ice`.
    pub fn key(self, name: &str) -> String {
        match self {
            Self::Type => format!("type:{name}"),
            Self::Entity => format!("entity:{name}"),
            Self::Resource => format!("resource:{name}"),
        }
    }

    /// The style that a catalogue gives to a name in this group, if it has the name.
    pub fn style_in(self, catalogue: &Catalogue, name: &str) -> Option<Style> {
        let plain = |colour| Style { colour, look: Look::default() };
        match self {
            Self::Type => catalogue.types.get(name).map(|rock| plain(rock.colour)),
            Self::Entity => {
                catalogue.entities.get(name).map(|rule| Style { colour: rule.colour, look: rule.look })
            }
            Self::Resource => catalogue.resources.get(name).map(|mineral| plain(mineral.colour)),
        }
    }
}

impl Asteroid {
    /// A point of the body's own frame in world space: it is turned by `rotation`, and then `position` is added.
    pub fn to_world(&self, local: [f64; 2]) -> [f64; 2] {
        (DVec2::from(self.position) + unit_vector(self.rotation).rotate(local.into())).into()
    }

    /// A point of world space in the body's own frame.
    pub(crate) fn to_local(&self, world: DVec2) -> DVec2 {
        unit_vector(-self.rotation).rotate(world - DVec2::from(self.position))
    }
}

impl Level {
    /// A level with no size and nothing in it, which records a seed.
    pub(crate) fn for_seed(seed: u64) -> Self {
        Self { version: VERSION, seed: seed.to_string(), ..Self::default() }
    }

    /// The body with an id.
    pub fn asteroid(&self, id: u32) -> Option<&Asteroid> {
        // A body's id is its index, unless the level, or the file that it was built around, has been edited.
        match self.asteroids.get(id as usize) {
            Some(asteroid) if asteroid.id == id => Some(asteroid),
            _ => self.asteroids.iter().find(|asteroid| asteroid.id == id),
        }
    }

    /// The id after the greatest that a body has.
    pub(crate) fn unused_id(&self) -> u32 {
        self.asteroids.iter().map(|body| body.id.saturating_add(1)).max().unwrap_or(0)
    }

    /// The `cluster` after the greatest that a body has.
    pub(crate) fn unused_cluster(&self) -> u32 {
        self.asteroids.iter().map(|body| body.cluster.saturating_add(1)).max().unwrap_or(0)
    }

    /// A hash of everything in the level but its seed, by which two levels can be compared.
    pub fn digest(&self) -> String {
        let content = serde_json::to_vec(&Self { seed: String::new(), ..self.clone() }).expect("plain data");
        crate::base::digest(&[&content])
    }

    /// The field's width and height, in units.
    pub(crate) fn extent(&self) -> DVec2 {
        DVec2::new(self.width.into(), self.height.into())
    }

    /// The layer, from 1, that lies this many units inside an outline.
    pub(crate) fn depth_at(&self, distance: f64) -> u32 {
        1 + (distance / self.layer_thickness) as u32
    }

    /// How a name is drawn: as the level's own `styles` say, or else as the built-in catalogue does.
    pub(crate) fn style(&self, group: Group, name: &str) -> Style {
        if let Some(own) = self.styles.get(&group.key(name)) {
            return *own;
        }
        let built_in = group.style_in(Catalogue::built_in(), name);
        built_in.unwrap_or(Style { colour: UNKNOWN_COLOUR, look: Look::default() })
    }
}
