//! Reads a prefab that was drawn in the Tiled map editor.
//!
//! The map's tile layers give the walls, floor and doors (see `cells`). Each of its objects then becomes one of these:
//!
//! | object | becomes |
//! |---|---|
//! | named or classed `door`, `start` or `exit` | a door or stairs, with a [`Label`] for its name and properties |
//! | named or classed `room` or `prefab` | only a [`Label`], of the prefab's room or of the whole prefab |
//! | a tile object or a small shape, on floor | a [`Thing`] |
//! | any other | a [`Marker`] |

mod cells;

use std::collections::HashMap;
use std::path::Path;

use glam::DVec2;
use serde_json::{Map, Value};

use self::cells::Cells;
use super::references::reference;
use super::template::{Cell, Drawing, EXIT, Referent, START};
use super::{Label, Marker, Rect, Thing};
use crate::base::{Files, Result, refuse};
use crate::import::tiled::{Scene, ShownObject, normalised_name, plain_values};

/// A shape with a side of more than this many tiles is an area, and not a thing that was drawn a little large.
const MAX_THING_SIDE: f64 = 1.5;

impl Drawing {
    /// Reads a prefab from a Tiled map, which is a `.tmx` or `.tmj` file.
    pub fn of_tiled(files: &Files, path: &Path) -> Result<Self> {
        let scene = Scene::read(files, path)?;
        Self::of_scene(&scene, path).map_err(|error| error.about_file(path))
    }

    /// The drawing that a Tiled map shows. `path` is the map's file, for a message.
    fn of_scene(scene: &Scene, path: &Path) -> Result<Self> {
        let Some(cells) = Cells::of(scene)? else { refuse!("{} shows no tiles", path.display()) };
        let origin = cells.origin;
        let low = cells.low.as_dvec2();
        let size = cells.size();
        let mut drawing = Self {
            size,
            cells: Rect::new([0, 0], size).positions().map(|at| cells.get(at)).collect(),
            objects: Vec::new(),
            markers: Vec::new(),
            stairs: [None; 2],
            targets: HashMap::new(),
            labels: Vec::new(),
            locate: Box::new(move |at| cells.locate(at)),
        };
        for object in &scene.objects {
            let target = drawing.add(object, |point| (point - origin) / scene.cell_size - low)?;
            // A reference to no object holds 0, as do the ids in a map that numbers none.
            if object.id != 0 {
                drawing.targets.insert(object.id.into(), target);
            }
        }
        Ok(drawing)
    }

    /// Adds an object, and says what it became. `in_tiles` turns a point in the map's pixels into the drawing's tiles.
    fn add(&mut self, object: &ShownObject, in_tiles: impl Fn(DVec2) -> DVec2) -> Result<Referent> {
        let [low, high] = object.bounds.map(&in_tiles);
        let class = object.class.as_deref();
        let name = match class {
            _ if !object.name.is_empty() => &object.name,
            Some(class) => class,
            None => refuse!("its object {} needs a name or a class", object.id),
        };
        let has_role = |role: &str| {
            normalised_name(name) == role || class.is_some_and(|class| normalised_name(class) == role)
        };
        if has_role("room") {
            return Ok(self.label(Referent::Room, "room", object));
        } else if has_role("prefab") {
            return Ok(self.label(Referent::Prefab, "prefab", object));
        }

        // A negative column or row wraps round to one that is far outside.
        let at = low.midpoint(high).floor().as_ivec2().as_uvec2().to_array();
        if !Rect::new([0, 0], self.size).contains(at) {
            refuse!("its `{name}` is outside it");
        }
        if has_role("door") {
            self.cells[(at[1] * self.size[0] + at[0]) as usize] = Cell::Door;
            return Ok(self.label(Referent::Door(at), "door", object));
        } else if has_role("start") {
            self.put_stairs(START, at)?;
            return Ok(self.label(Referent::Start, "start", object));
        } else if has_role("exit") {
            self.put_stairs(EXIT, at)?;
            return Ok(self.label(Referent::Exit, "exit", object));
        }

        let properties = properties(object, class.filter(|class| *class != name));
        let is_area = !object.has_tile && (high - low).max_element() > MAX_THING_SIDE;
        if !is_area && self.get(at) == Cell::Floor {
            self.objects.push(Thing { name: name.into(), at, prefab: None, properties });
            return Ok(Referent::Thing(self.objects.len() - 1));
        }
        let mut area = Rect::new(at, [1, 1]);
        if is_area {
            area = Rect::between(low.round().as_uvec2().into(), high.round().as_uvec2().into()).union(area);
        }
        let [polygon, polyline] = [&object.polygon, &object.polyline]
            .map(|points| points.iter().map(|point| in_tiles(*point).into()).collect());
        self.markers.push(Marker {
            name: name.into(),
            area,
            has_tile: object.has_tile,
            polygon,
            polyline,
            properties,
        });
        Ok(Referent::Marker(self.markers.len() - 1))
    }

    /// Keeps the name and properties of an object as a label, if it has any. `role`, such as `door`, is the name or
    /// class that made the object `target`. Returns `target`.
    fn label(&mut self, target: Referent, role: &str, object: &ShownObject) -> Referent {
        let name = if normalised_name(&object.name) == role { String::new() } else { object.name.clone() };
        let mut properties =
            properties(object, object.class.as_deref().filter(|class| normalised_name(class) != role));
        let generated = generated_properties(target);
        if generated.iter().all(|key| properties.contains_key(*key)) {
            properties.retain(|key, _| !generated.contains(&key.as_str()));
        }
        if !name.is_empty() || !properties.is_empty() {
            self.labels.push((target, Label { of: Value::Null, name, properties }));
        }
        target
    }
}

/// The properties that terrakiln writes on such an object when it exports a floor to Tiled. An object that has them
/// all was copied from an exported floor, so they describe that floor and are dropped.
fn generated_properties(target: Referent) -> &'static [&'static str] {
    match target {
        Referent::Door(_) => &["lock", "colour"],
        Referent::Room => &["index", "links", "role", "depth"],
        Referent::Prefab => &["mirrored", "turns"],
        _ => &[],
    }
}

/// The properties of an object. Its own override its tile's. `other_class` is its class, if that is not already used
/// as its name or role, and becomes the property `kind`.
fn properties(object: &ShownObject, other_class: Option<&str>) -> Map<String, Value> {
    let by_id = |id: &Value| reference(id.clone());
    let mut properties = plain_values(&object.tile_properties, &by_id);
    if let Some(class) = other_class
        && class != "thing"
    {
        properties.insert("kind".into(), class.into());
    }
    properties.extend(plain_values(&object.properties, &by_id));
    properties
}
