//! A prefab that was drawn in Tiled.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use glam::{DVec2, I64Vec2};
use serde_json::Value;

use super::template::{Cell, Drawing};
use super::{MAX_SIDE, Marker, Rect, Thing};
use crate::base::{Files, Result, refuse, turn};
use crate::model::tiled::{self, CORNERS, WangSet, class, list, word};

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    /// Wall where it is beside floor, and otherwise outside.
    Rock,
    Is(Cell),
}

/// What a tile's class or a layer's name says.
fn meaning(name: &str) -> Option<Meaning> {
    Some(match word(name).trim_end_matches('s') {
        "solid" | "rock" => Meaning::Rock,
        "wall" => Meaning::Is(Cell::Wall),
        "floor" | "ground" | "hall" => Meaning::Is(Cell::Floor),
        "door" | "side_door" => Meaning::Is(Cell::Door),
        _ => return None,
    })
}

/// What a map's tilesets say of each gid.
#[derive(Default)]
struct Tiles {
    classes: HashMap<u64, String>,
    properties: HashMap<u64, serde_json::Map<String, Value>>,
    /// By class.
    meanings: HashMap<u64, Meaning>,
    in_wang_sets: HashMap<u64, Meaning>,
}

impl Tiles {
    fn of(map: &Value, files: &Files, folder: &Path) -> Result<Self> {
        let mut tiles = Self::default();
        for entry in list(&map["tilesets"]) {
            let first = tiled::without_flips(entry["firstgid"].as_u64().unwrap_or(1));
            let outside = entry["source"].as_str().map(|source| tiled::read(files, &folder.join(source)));
            let outside = outside.transpose()?;
            let set = outside.as_ref().unwrap_or(entry);
            // The first release's own tileset had no classes.
            if set["name"] == "tiles"
                && set["image"].as_str().is_some_and(|image| image.ends_with(".tiles.png"))
                && set["tiles"].is_null()
            {
                tiles.meanings.extend(
                    (first..).zip(
                        ["solid", "wall", "floor", "hall", "door", "door"].into_iter().filter_map(meaning),
                    ),
                );
            }
            if let Ok(Some(WangSet { counted, tiles: listed })) = WangSet::of(set, [None; 2]) {
                // An edge set's lone pillar has wall at no edge.
                let known = listed.into_iter().filter(|(_, walls)| *walls != 0 || counted == CORNERS);
                let cell = |walls: u8| Meaning::Is(if walls == 0 { Cell::Floor } else { Cell::Wall });
                tiles.in_wang_sets.extend(known.map(|(id, walls)| (first + u64::from(id), cell(walls))));
            }
            for (id, tile) in list(&set["tiles"]).filter_map(|tile| Some((tile["id"].as_u64()?, tile))) {
                let gid = first + tiled::without_flips(id);
                tiles.meanings.extend(class(tile).and_then(meaning).map(|meaning| (gid, meaning)));
                tiles.classes.extend(class(tile).map(|class| (gid, class.into())));
                tiles.properties.insert(gid, tiled::by_name(&tile["properties"]));
            }
        }
        Ok(tiles)
    }
}

/// The layers that are shown, from the lowest, each with its offset in pixels.
fn layers<'a>(group: &'a Value, offset: DVec2, all: &mut Vec<(&'a Value, DVec2)>) {
    for layer in list(&group["layers"]).filter(|layer| layer["visible"] != false) {
        let offset = offset + pair(layer, ["offsetx", "offsety"]);
        all.push((layer, offset));
        layers(layer, offset, all);
    }
}

fn pair(part: &Value, keys: [&str; 2]) -> DVec2 {
    keys.map(|key| part[key].as_f64().unwrap_or(0.0).clamp(-1e9, 1e9)).into()
}

/// Each cell's meaning, and the layer that gave it. A higher layer covers a lower, and a tile that means nothing is decoration.
fn meanings(layers: &[(&Value, DVec2)], tiles: &Tiles) -> Result<HashMap<I64Vec2, (Meaning, Rc<str>)>> {
    let mut known = HashMap::new();
    let mut unknown = Vec::new();
    for (layer, _) in
        layers.iter().filter(|(layer, offset)| layer["type"] == "tilelayer" && *offset == DVec2::ZERO)
    {
        let name = Rc::<str>::from(layer["name"].as_str().unwrap_or_default());
        for chunk in layer["chunks"].as_array().map_or(std::slice::from_ref(*layer), |chunks| chunks) {
            let corner = pair(chunk, ["x", "y"]).as_i64vec2();
            let width = pair(chunk, ["width", "height"]).x as i64;
            for (index, gid) in (0..).zip(tiled::gids(layer, chunk)?).filter(|(_, gid)| *gid != 0) {
                let at = corner + I64Vec2::new(index % width, index / width);
                let of_layer = meaning(&name);
                let by_class =
                    tiles.meanings.get(&gid).copied().filter(|_| of_layer != Some(Meaning::Is(Cell::Door)));
                match by_class.or(of_layer).or(tiles.in_wang_sets.get(&gid).copied()) {
                    Some(_) if matches!(known.get(&at), Some((Meaning::Is(Cell::Door), _))) => {}
                    Some(meaning) => drop(known.insert(at, (meaning, name.clone()))),
                    None => unknown.push((at, name.clone())),
                }
            }
        }
    }
    if let Some((I64Vec2 { x, y }, layer)) = unknown.into_iter().find(|(at, _)| !known.contains_key(at)) {
        let remedy = "give it the class wall, floor or door, or draw on layers with those names";
        refuse!("nothing says what the tile at {x}, {y} of layer `{layer}` is: {remedy}");
    }
    Ok(known)
}

/// An object's own keys, over those of its template.
fn with_template(object: &Value, files: &Files, folder: &Path) -> Result<Value> {
    let Some(path) = object["template"].as_str() else { return Ok(object.clone()) };
    let template = tiled::read(files, &folder.join(path))?;
    let base = template.get("object").unwrap_or(&template["objects"][0]);
    let mut whole = base.as_object().cloned().unwrap_or_default();
    // Its gid counts in another tileset, and only says where it hangs from.
    whole.get_mut("gid").into_iter().for_each(|gid| *gid = 0.into());
    whole.extend(object.as_object().cloned().unwrap_or_default());
    whole.insert(
        "properties".into(),
        list(&base["properties"]).chain(list(&object["properties"])).cloned().collect(),
    );
    Ok(whole.into())
}

/// The least and the greatest corner of an object, in pixels. A tile hangs from its bottom-left corner.
fn bounds(object: &Value) -> [DVec2; 2] {
    let size =
        pair(object, ["width", "height"]) * DVec2::new(1.0, if object["gid"].is_null() { 1.0 } else { -1.0 });
    let points =
        list(&object["polygon"]).chain(list(&object["polyline"])).map(|point| pair(point, ["x", "y"]));
    let rotation = turn(object["rotation"].as_f64().unwrap_or(0.0).to_radians());
    let corners = points.chain([DVec2::ZERO, size, size * DVec2::X, size * DVec2::Y]);
    let corners = corners.map(|point| pair(object, ["x", "y"]) + rotation.rotate(point));
    [DVec2::min, DVec2::max].map(|pick| corners.clone().reduce(pick).expect("there are some"))
}

impl Drawing {
    pub fn of_tiled(files: &Files, path: &Path) -> Result<Self> {
        let map = tiled::read(files, path)?;
        let folder = &path.with_file_name("");
        let tile_size = pair(&map, ["tilewidth", "tileheight"]);
        if map["orientation"] != "orthogonal" || tile_size.min_element() <= 0.0 {
            refuse!("{} is not an orthogonal map", path.display());
        }
        let tiles = Tiles::of(&map, files, folder)?;
        let mut shown = Vec::new();
        layers(&map, DVec2::ZERO, &mut shown);
        let known = meanings(&shown, &tiles)?;
        let ends = [I64Vec2::min, I64Vec2::max].map(|pick| known.keys().copied().reduce(pick));
        let [Some(low), Some(high)] = ends else { refuse!("{} shows no tiles", path.display()) };
        let I64Vec2 { x: width, y: height } = high - low + 1;
        if width.max(height) > MAX_SIDE.into() {
            refuse!("it is {width}x{height}, which is larger than any map");
        }
        let in_map = move |[x, y]: [u32; 2]| low + I64Vec2::new(x.into(), y.into());
        let meaning_at = |at: I64Vec2| known.get(&at).map(|(meaning, _)| *meaning);
        let cell = |at: I64Vec2| {
            let mut around = (0..9).map(|index| meaning_at(at + I64Vec2::new(index % 3, index / 3) - 1));
            match meaning_at(at) {
                Some(Meaning::Is(cell)) => cell,
                Some(Meaning::Rock) if around.any(|other| other == Some(Meaning::Is(Cell::Floor))) => {
                    Cell::Wall
                }
                _ => Cell::Outside,
            }
        };
        let area = Rect::new([0, 0], [width as u32, height as u32]);
        let cells = area.places().map(in_map).map(cell).collect();
        let locate = Box::new(move |at| {
            let layer = known.get(&in_map(at)).map(|(_, layer)| format!(" (as layer `{layer}` has it)"));
            format!("{}, {}{}", in_map(at).x, in_map(at).y, layer.unwrap_or_default())
        });
        let mut drawing = Self {
            size: area.sides(),
            cells,
            objects: Vec::new(),
            markers: Vec::new(),
            stairs: [None; 2],
            locate,
        };
        for (layer, offset) in shown {
            for object in list(&layer["objects"])
                .filter(|object| object["visible"] != false && object["text"].is_null())
            {
                let object = &with_template(object, files, folder)?;
                drawing.add(
                    object,
                    bounds(object).map(|corner| (corner + offset) / tile_size - low.as_dvec2()),
                    &tiles,
                )?;
            }
        }
        Ok(drawing)
    }

    /// Its corners are in tiles.
    fn add(&mut self, object: &Value, [low, high]: [DVec2; 2], tiles: &Tiles) -> Result<()> {
        let gid = object["gid"].as_u64().map(tiled::without_flips);
        let class = class(object).or(gid.and_then(|gid| tiles.classes.get(&gid)).map(String::as_str));
        let Some(name) = object["name"].as_str().filter(|name| !name.is_empty()).or(class) else {
            refuse!("its object {} needs a name or a class", object["id"]);
        };
        let mut properties = gid.and_then(|gid| tiles.properties.get(&gid)).cloned().unwrap_or_default();
        properties.extend(
            class
                .filter(|class| *class != name && *class != "thing")
                .map(|class| ("kind".into(), class.into())),
        );
        properties.extend(tiled::by_name(&object["properties"]));
        let is = |kind: &str| [class, Some(name)].into_iter().flatten().any(|said| word(said) == kind);
        let at = low.midpoint(high).floor().as_ivec2().as_uvec2().to_array();
        let is_area = gid.is_none() && (high - low).max_element() > 1.5;
        let whole = Rect::new([0, 0], self.size);
        match ["start", "exit"].into_iter().position(is) {
            _ if is("room") || is("prefab") => {}
            _ if !whole.holds(at) => refuse!("its `{name}` is outside it"),
            _ if is("door") => self.cells[(at[1] * whole.w + at[0]) as usize] = Cell::Door,
            Some(end) => self.put_stairs(end, at)?,
            None if is_area || self.get(at) != Cell::Floor => {
                let tile = Rect::new(at, [1, 1]);
                let covered =
                    Rect::between(low.round().as_uvec2().into(), high.round().as_uvec2().into()).joined(tile);
                self.markers.push(Marker {
                    name: name.into(),
                    area: if is_area { covered } else { tile },
                    properties,
                });
            }
            None => self.objects.push(Thing { name: name.into(), at, prefab: None, properties }),
        }
        Ok(())
    }
}
