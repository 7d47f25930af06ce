//! Objects and their templates, as they are saved.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::properties::Property;
use super::tileset::Tileset;
use super::{Document, either_class, loose, xml};

/// A shape or a tile that stands anywhere on a map. Its lengths are in pixels.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Object {
    /// The number by which properties refer to the object. It is 0 in maps that number none.
    #[serde(deserialize_with = "loose::number_if_any")]
    pub id: u32,
    #[serde(deserialize_with = "loose::text")]
    pub name: String,
    #[serde(deserialize_with = "loose::text")]
    pub r#type: String,
    #[serde(skip_serializing_if = "String::is_empty", deserialize_with = "loose::text")]
    pub class: String,
    /// The path of the template from which the object takes what it does not say itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    /// The tile that the object shows.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::gid")]
    pub gid: Option<u32>,
    #[serde(deserialize_with = "loose::number")]
    pub x: f64,
    #[serde(deserialize_with = "loose::number")]
    pub y: f64,
    #[serde(deserialize_with = "loose::number")]
    pub width: f64,
    #[serde(deserialize_with = "loose::number")]
    pub height: f64,
    /// Degrees clockwise, about `x` and `y`.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::number")]
    pub rotation: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::flag")]
    pub visible: Option<bool>,
    #[serde(flatten)]
    pub shape: Shape,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
}

/// An object's shape. At most one field is set, and with none it is a rectangle.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Shape {
    #[serde(skip_serializing_if = "std::ops::Not::not", deserialize_with = "loose::flag")]
    pub point: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not", deserialize_with = "loose::flag")]
    pub ellipse: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not", deserialize_with = "loose::flag")]
    pub capsule: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub polygon: Vec<Point>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub polyline: Vec<Point>,
    /// A label's words and font.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<Value>,
}

/// A point or an offset, in pixels.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, bound(deserialize = "T: loose::Number"))]
pub struct Point<T = f64> {
    #[serde(alias = "@x", deserialize_with = "loose::number")]
    pub x: T,
    #[serde(alias = "@y", deserialize_with = "loose::number")]
    pub y: T,
}

/// An object in a file of its own, of which maps hold instances.
#[derive(Deserialize)]
pub struct Template {
    /// The tileset in which the object's gid counts.
    pub tileset: Option<Tileset>,
    pub object: Object,
}

impl Document for Template {
    const KIND: &str = "template";
    type Xml = xml::Template;
}

impl Object {
    pub fn class(&self) -> Option<&str> {
        either_class(&self.class, &self.r#type)
    }

    /// Takes from a template's object all that this one leaves out, except its tile, whose gid counts in another tileset.
    pub fn inherit(&mut self, base: &Self) {
        if self.name.is_empty() {
            self.name.clone_from(&base.name);
        }
        if self.class().is_none() {
            self.class = base.class().unwrap_or_default().into();
        }
        if self.width <= 0.0 || self.height <= 0.0 {
            self.width = base.width;
            self.height = base.height;
        }
        if self.shape == Shape::default() {
            self.shape = base.shape.clone();
        }
        self.rotation = self.rotation.or(base.rotation);
        self.visible = self.visible.or(base.visible);
        self.properties.splice(..0, base.properties.iter().cloned());
    }

    /// The corners of an object that shows no tile, from its `x` and `y` and before it is rotated.
    pub fn outline(&self) -> Vec<DVec2> {
        let points = self.shape.polygon.iter().chain(&self.shape.polyline);
        let points = Vec::from_iter(points.map(|point| DVec2::new(point.x, point.y)));
        if points.is_empty() { rectangle(DVec2::ZERO, DVec2::new(self.width, self.height)) } else { points }
    }
}

/// The four corners of a rectangle.
pub fn rectangle(top_left: DVec2, size: DVec2) -> Vec<DVec2> {
    [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| top_left + corner * size).into()
}
