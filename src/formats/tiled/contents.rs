//! A floor's things and markers as the objects of a Tiled map.

use std::collections::HashMap;

use glam::{DVec2, UVec2};
use serde_json::{Value, json};

use super::object_ids::ObjectIds;
use super::parts::{merged, object, property, with_properties};
use crate::dungeon::{Dungeon, Marker, Rect, Thing};
use crate::formats::palette::{Palette, kind_of};

/// The points of a polygon or a polyline are rounded to so many steps in a pixel.
const STEPS_PER_PIXEL: f64 = 1000.0;

/// The things as objects: tile objects where there is a tile for them, and otherwise squares.
pub fn things(map: &Dungeon, palette: &Palette, ids: &ObjectIds) -> impl ExactSizeIterator<Item = Value> {
    let mut gids = HashMap::new();
    map.things.iter().map(move |Thing { name, at, prefab, properties }| {
        let mut own = ids.properties(properties);
        if let Some(index) = prefab {
            own.push(property("prefab", (*index).into()));
        }
        let kind = kind_of(properties);
        match *gids.entry((name, kind)).or_insert_with(|| palette.object_gid(name, kind)) {
            Some(gid) => {
                let more = merged(json!({ "gid": gid }), with_properties(own));
                object("thing", name, palette.tile_object_place(gid, *at), more)
            }
            None => object(
                "thing",
                name,
                palette.in_pixels(Rect { x: at[0], y: at[1], w: 1, h: 1 }),
                with_properties(own),
            ),
        }
    })
}

/// A marker as an object: a polygon or a polyline if it has points, a tile object if it was drawn as one and the user's
/// tileset has a tile for it, and otherwise a rectangle.
pub fn marker(marker: &Marker, palette: &Palette, ids: &ObjectIds) -> Value {
    let Marker { name, area, polygon, polyline, properties, .. } = marker;
    let own = with_properties(ids.properties(properties));
    let place @ [left, top, ..] = palette.in_pixels(*area);
    let shapes = [("polygon", polygon), ("polyline", polyline)];
    if let Some((shape, points)) = shapes.into_iter().find(|(_, points)| !points.is_empty()) {
        let cell = UVec2::from(palette.tile_size).as_dvec2();
        let points = points.iter().map(|point| {
            let exact = DVec2::from(*point) * cell - DVec2::new(left, top);
            let DVec2 { x, y } = (exact * STEPS_PER_PIXEL).round() / STEPS_PER_PIXEL;
            json!({ "x": x, "y": y })
        });
        return object(
            "marker",
            name,
            [left, top, 0.0, 0.0],
            merged(json!({ shape: Vec::from_iter(points) }), own),
        );
    }
    if let Some(gid) = palette.marker_gid(marker) {
        let place = palette.tile_object_place(gid, [area.x, area.y]);
        return object("marker", name, place, merged(json!({ "gid": gid }), own));
    }
    object("marker", name, place, own)
}
