//! The `<object>` element of Tiled's XML. A child element such as `<ellipse>` or `<polygon>` gives its shape,
//! and with none it is a rectangle.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::is_visible;
use super::properties::Properties;
use crate::import::tiled::loose;
use crate::import::tiled::object::{self, Point, Shape};

/// An `<object>`. [`object::Object`] says what its fields mean.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    #[serde(rename = "@id", deserialize_with = "loose::number_if_any")]
    id: u32,
    #[serde(rename = "@name")]
    name: String,
    #[serde(rename = "@type")]
    r#type: String,
    #[serde(rename = "@class")]
    class: String,
    #[serde(rename = "@template")]
    template: Option<String>,
    #[serde(rename = "@gid", deserialize_with = "loose::gid")]
    gid: Option<u32>,
    #[serde(rename = "@x", deserialize_with = "loose::number")]
    x: f64,
    #[serde(rename = "@y", deserialize_with = "loose::number")]
    y: f64,
    #[serde(rename = "@width", deserialize_with = "loose::number")]
    width: f64,
    #[serde(rename = "@height", deserialize_with = "loose::number")]
    height: f64,
    #[serde(rename = "@rotation", deserialize_with = "loose::number")]
    rotation: Option<f64>,
    #[serde(rename = "@visible")]
    visible: Option<String>,
    properties: Vec<Properties>,
    point: Option<IgnoredAny>,
    ellipse: Option<IgnoredAny>,
    capsule: Option<IgnoredAny>,
    polygon: Polygon,
    polyline: Polygon,
    text: Option<Text>,
}

/// A `<polygon>` or a `<polyline>`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Polygon {
    #[serde(rename = "@points")]
    points: Points,
}

/// Points that are written as `x,y`, with space between them.
#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
struct Points(Vec<Point>);

/// A `<text>`, which makes its object a label.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Text {
    #[serde(rename = "$text")]
    words: String,
}

impl TryFrom<String> for Points {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut points = Vec::new();
        for pair in text.split_whitespace() {
            match pair.split_once(',').map(|(x, y)| (x.parse(), y.parse())) {
                Some((Ok(x), Ok(y))) => points.push(Point { x, y }),
                _ => return Err(format!("a polygon's point is {pair:?}, and must be x,y")),
            }
        }
        Ok(Self(points))
    }
}

impl From<Object> for object::Object {
    fn from(xml: Object) -> Self {
        let mut rotation = xml.rotation;
        let mut visible = is_visible(xml.visible);
        // The JSON spells these out, except where a template gives them.
        if xml.template.is_none() {
            rotation.get_or_insert(0.0);
            visible.get_or_insert(true);
        }
        let shape = Shape {
            point: xml.point.is_some(),
            ellipse: xml.ellipse.is_some(),
            capsule: xml.capsule.is_some(),
            polygon: xml.polygon.points.0,
            polyline: xml.polyline.points.0,
            text: xml.text.map(|text| json!({ "text": text.words })),
        };
        Self {
            id: xml.id,
            name: xml.name,
            r#type: xml.r#type,
            class: xml.class,
            template: xml.template,
            gid: xml.gid,
            x: xml.x,
            y: xml.y,
            width: xml.width,
            height: xml.height,
            rotation,
            visible,
            shape,
            properties: Properties::joined(xml.properties),
        }
    }
}
