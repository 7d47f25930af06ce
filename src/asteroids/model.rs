//! The `level` layer, which is also its JSON.

use std::collections::BTreeMap;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::catalogue::{Catalogue, Look};
use crate::base::turn;

/// Keys that a designer added to the file. They are kept.
type Extra = serde_json::Map<String, serde_json::Value>;

/// The `level` layer: free-form 2D, with y down. Every `position` is in world space. An `outline`, `colliders`
/// or an `offset` is local to its asteroid: see [`Asteroid::to_world`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Level {
    #[serde(default = "super::file::first_version", deserialize_with = "super::file::whole")]
    pub(crate) version: u32,
    #[serde(default, deserialize_with = "super::file::seed")]
    pub(crate) seed: String,
    /// From west to east.
    #[serde(deserialize_with = "super::file::whole")]
    pub width: u32,
    /// From north to south.
    #[serde(deserialize_with = "super::file::whole")]
    pub height: u32,
    /// The radius of the disc that can fly from `spawn` to every entity and every asteroid with a resource.
    pub ship_radius: f64,
    /// The thickness of each depth inside an asteroid.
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
    /// How to draw names that come from a user's catalogue.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) styles: BTreeMap<String, Style>,
    #[serde(flatten)]
    pub(crate) extra: Extra,
    /// Whether it was changed in the viewer, so that no file holds it.
    #[serde(skip)]
    pub(crate) edited: bool,
}

/// One rigid body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Asteroid {
    /// What `parent`, craters and resources refer to it by.
    #[serde(deserialize_with = "super::file::whole")]
    pub id: u32,
    /// The body that it broke off. The budget counts bodies with none.
    #[serde(default, deserialize_with = "super::file::whole_or_null")]
    pub parent: Option<u32>,
    /// The name of its size.
    pub size: String,
    /// The name of its type.
    #[serde(rename = "type")]
    pub kind: String,
    /// Shared by bodies that were placed together.
    #[serde(default, deserialize_with = "super::file::whole")]
    pub cluster: u32,
    /// The preset that it is the centre or a member of.
    pub preset: Option<String>,
    /// Its origin.
    pub position: [f64; 2],
    /// Radians, clockwise on screen.
    #[serde(default)]
    pub rotation: f64,
    /// A simple polygon, clockwise on screen.
    pub outline: Vec<[f64; 2]>,
    /// Convex pieces that fill the outline.
    #[serde(default)]
    pub colliders: Vec<Vec<[f64; 2]>>,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

/// A crater.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    /// `charge` or `bullet`.
    pub kind: String,
    /// The id of the body that was hit.
    #[serde(deserialize_with = "super::file::whole")]
    pub asteroid: u32,
    /// Its centre.
    pub offset: [f64; 2],
    /// Its size.
    pub radius: f64,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

/// Something that a crater left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Debris {
    /// `shrapnel` or `dud`.
    pub kind: String,
    /// Its centre.
    pub position: [f64; 2],
    /// Its size.
    pub radius: f64,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

/// A thing in open space.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    /// The name of the rule that placed it.
    pub rule: String,
    /// Its centre.
    pub position: [f64; 2],
    /// Its size.
    pub radius: f64,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

/// A thing wholly inside an asteroid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Resource {
    /// The name of its type.
    #[serde(rename = "type")]
    pub kind: String,
    /// The id of its host.
    #[serde(deserialize_with = "super::file::whole")]
    pub asteroid: u32,
    /// Its centre.
    pub offset: [f64; 2],
    /// Its size.
    pub radius: f64,
    /// 1, plus the whole layers between its centre and the outline.
    #[serde(deserialize_with = "super::file::whole")]
    pub depth: u32,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Style {
    pub colour: [u8; 3],
    #[serde(default)]
    pub look: Look,
}

#[derive(Clone, Copy)]
pub enum Group {
    Type,
    Entity,
    Resource,
}

impl Group {
    pub fn key(self, name: &str) -> String {
        format!("{}:{name}", ["type", "entity", "resource"][self as usize])
    }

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
    /// Turns a local point by `rotation`, and adds `position`.
    pub fn to_world(&self, local: [f64; 2]) -> [f64; 2] {
        (DVec2::from(self.position) + turn(self.rotation).rotate(local.into())).into()
    }

    pub(crate) fn to_local(&self, world: DVec2) -> DVec2 {
        turn(-self.rotation).rotate(world - DVec2::from(self.position))
    }
}

impl Level {
    pub(crate) fn for_seed(seed: u64) -> Self {
        Self { version: super::file::VERSION, seed: seed.to_string(), ..Self::default() }
    }

    /// The body with an id.
    pub fn asteroid(&self, id: u32) -> Option<&Asteroid> {
        let in_place = self.asteroids.get(id as usize).filter(|asteroid| asteroid.id == id);
        in_place.or_else(|| self.asteroids.iter().find(|asteroid| asteroid.id == id))
    }

    /// A hash of everything in it, but for the seed.
    pub fn digest(&self) -> String {
        let content = serde_json::to_vec(&Self { seed: String::new(), ..self.clone() }).expect("plain data");
        crate::base::digest(&[&content])
    }

    pub(crate) fn extent(&self) -> DVec2 {
        DVec2::new(self.width.into(), self.height.into())
    }

    pub(crate) fn depth_at(&self, distance: f64) -> u32 {
        1 + (distance / self.layer_thickness) as u32
    }

    pub(crate) fn style(&self, group: Group, name: &str) -> Style {
        let own = self.styles.get(&group.key(name)).copied();
        let style = own.or_else(|| group.style_in(Catalogue::built_in(), name));
        style.unwrap_or(Style { colour: [150; 3], look: Look::default() })
    }
}
