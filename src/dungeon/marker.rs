//! The objects of a prefab that are not things: areas, lines, and whatever is not on floor.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Rect;

/// An area of a prefab, such as a trigger, or an object of it that is not on floor, such as a torch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Marker {
    /// The name that the prefab gives to the marker.
    pub name: String,
    /// The tiles that the marker covers.
    #[serde(flatten)]
    pub area: Rect,
    /// Whether the marker was drawn in Tiled as a tile object, and not as a bare shape.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_tile: bool,
    /// The marker's corners, if it is a polygon, in tiles from the map's north-west corner.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub polygon: Vec<[f64; 2]>,
    /// The marker's points, if it is a polyline, in tiles from the map's north-west corner.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub polyline: Vec<[f64; 2]>,
    /// The properties that the marker was given in Tiled, in the same form as
    /// [`Thing::properties`](super::Thing::properties).
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub properties: serde_json::Map<String, serde_json::Value>,
}

// A marker's points are finite, so it always equals itself.
impl Eq for Marker {}

/// A point's coordinates are rounded to this many steps in a tile, so that moving it leaves no stray digits.
const STEPS_PER_TILE: f64 = 1e6;
/// The furthest that a point lies from the map's corner along an axis, in tiles. The limit keeps rounding finite.
const MAX_COORDINATE: f64 = 1e9;

impl Marker {
    /// A copy of the marker, with its area moved by `move_tile` and its polygon or polyline by `move_point`.
    pub(super) fn moved(
        &self,
        move_tile: impl Fn([u32; 2]) -> [u32; 2],
        move_point: impl Fn(DVec2) -> DVec2,
    ) -> Self {
        let corners = [self.area.low(), self.area.end().map(|end| end - 1)];
        let area = Rect::bounding(corners.into_iter().map(move_tile)).expect("there are two corners");
        let mut marker = Self { area, ..self.clone() };
        let limit = DVec2::splat(MAX_COORDINATE);
        for point in marker.polygon.iter_mut().chain(&mut marker.polyline) {
            let exact = move_point((*point).into()).clamp(-limit, limit);
            *point = ((exact * STEPS_PER_TILE).round() / STEPS_PER_TILE).into();
        }
        marker
    }
}
