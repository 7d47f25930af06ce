//! Objects, as they are saved. An object is a shape or a tile that is placed freely on a map, and not in a cell
//! of its grid.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::loose;
use super::names::either_class;
use super::properties::Property;

/// A shape or a tile that stands anywhere on a map. Its lengths are in pixels.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Object {
    /// The number by which properties refer to the object. It is 0 in maps that number none.
    #[serde(deserialize_with = "loose::number_if_any")]
    pub id: u32,
    #[serde(deserialize_with = "loose::text")]
    pub name: String,
    /// The object's class, as every Tiled but 1.9 saves it. Read it with [`Object::class`].
    #[serde(deserialize_with = "loose::text")]
    pub r#type: String,
    /// The object's class, as Tiled 1.9 saves it.
    #[serde(skip_serializing_if = "String::is_empty", deserialize_with = "loose::text")]
    pub class: String,
    /// The path of the template from which the object takes what it does not say itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    /// The gid of the tile that the object shows, if it shows one.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::gid")]
    pub gid: Option<u32>,
    /// The distance east of the map's left edge to the object's origin. That is the top-left corner of a shape,
    /// and the point of a tile that its tileset's alignment says.
    #[serde(deserialize_with = "loose::number")]
    pub x: f64,
    /// The distance south of the map's top edge to the object's origin.
    #[serde(deserialize_with = "loose::number")]
    pub y: f64,
    #[serde(deserialize_with = "loose::number")]
    pub width: f64,
    #[serde(deserialize_with = "loose::number")]
    pub height: f64,
    /// The angle in degrees, clockwise, by which the object is turned about its origin.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::number")]
    pub rotation: Option<f64>,
    /// Whether the object is shown, which it is unless this or its template says otherwise.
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
    /// The corners of a closed shape, from the object's origin.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub polygon: Vec<Point>,
    /// The points of an open line, from the object's origin.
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

impl Object {
    /// The object's class, if it has one.
    pub fn class(&self) -> Option<&str> {
        either_class(&self.class, &self.r#type)
    }

    /// Takes from a template's object, `base`, all that this one leaves out. The tile is not taken, since the
    /// template's gid refers to another tileset.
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

    /// The corners of an object that shows no tile, measured from its origin and before it is rotated.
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
