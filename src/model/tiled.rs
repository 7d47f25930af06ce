//! Reading Tiled's maps, tilesets and templates. XML is turned into the JSON that Tiled would have saved.

use std::io::Read;
use std::path::Path;

use base64::Engine;
use quick_xml::events::{BytesStart, Event};
use serde_json::{Value, json};

use crate::base::{Error, Files, Result, files, refuse};

const MAX_BYTES: u64 = 64 << 20;
const DEEPEST: usize = 64;
/// Attributes that are text even when they look like numbers.
const TEXT: [&str; 11] = [
    "name",
    "type",
    "class",
    "value",
    "source",
    "template",
    "version",
    "tiledversion",
    "trans",
    "propertytype",
    "wangid",
];
/// A gid's top bits say how its tile is flipped.
pub const GID_BITS: u64 = 0x0fff_ffff;

pub fn read(storage: &Files, path: &Path) -> Result<Value> {
    let text = storage.read_text(path, MAX_BYTES)?;
    let document = match files::extension(path).as_str() {
        "tmx" | "tsx" | "tx" | "xml" => from_xml(&text),
        "tmj" | "tsj" | "tj" | "json" => serde_json::from_str(&text).map_err(|error| error.to_string()),
        _ => Err("its extension is none of Tiled's".into()),
    };
    let document =
        document.and_then(|found| if found.is_object() { Ok(found) } else { Err("it is empty".into()) });
    document.map_err(|cause| Error::Input(format!("{} is not a file of Tiled's: {cause}", path.display())))
}

fn from_xml(text: &str) -> Result<Value, String> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    // Each open element, and its text.
    let mut open: Vec<(Value, String)> = Vec::new();
    loop {
        let text = match reader.read_event().map_err(|error| error.to_string())? {
            Event::Start(_) if open.len() == DEEPEST => return Err("it is nested too deeply".into()),
            Event::Start(start) => {
                open.push((attributes(&start).map_err(|error| error.to_string())?, String::new()));
                continue;
            }
            Event::End(end) => {
                let tag = String::from(end.name().as_ref());
                let (mut element, text) = open.pop().ok_or("it closes what is not open")?;
                let Some((parent, _)) = open.last_mut() else {
                    element["type"] = tag.into();
                    return Ok(element);
                };
                adopt(parent, &tag, element, text);
                continue;
            }
            Event::Text(text) => text.xml10_content().into_owned(),
            Event::GeneralRef(name) => quick_xml::escape::unescape(&format!("&{};", &*name))
                .map_err(|error| error.to_string())?
                .into_owned(),
            Event::Eof => return Err("it ends too soon".into()),
            _ => continue,
        };
        open.last_mut().into_iter().for_each(|(_, own)| *own += &text);
    }
}

fn attributes(start: &BytesStart) -> quick_xml::Result<Value> {
    let mut element = json!({});
    for attribute in start.attributes() {
        let attribute = attribute?;
        let key: &str = attribute.key.as_ref();
        let text = attribute.normalized_value(quick_xml::XmlVersion::Implicit1_0)?;
        element[key] = match text.parse::<serde_json::Number>() {
            _ if key == "visible" => (text != "0").into(),
            Ok(number) if !TEXT.contains(&key) => number.into(),
            _ => text.into(),
        };
    }
    Ok(element)
}

fn numbers(text: &str) -> Value {
    let number = |word: &str| word.trim().parse::<serde_json::Number>().map_or(Value::Null, Value::Number);
    text.split(',').map(number).collect()
}

/// Puts an element where the JSON has it. One that only wraps a list gives way to that.
fn adopt(parent: &mut Value, tag: &str, mut child: Value, text: String) {
    // XML leaves out what loaders of the JSON insist on.
    let usual = match tag {
        "object" if child.get("template").is_none() => {
            json!({ "name": "", "type": "", "x": 0, "y": 0, "width": 0, "height": 0, "rotation": 0, "visible": true })
        }
        "objectgroup" => {
            json!({ "name": "", "x": 0, "y": 0, "opacity": 1, "visible": true, "draworder": "topdown", "objects": [] })
        }
        "wangset" => json!({ "colors": [], "wangtiles": [] }),
        _ => json!({}),
    };
    for (key, value) in usual
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| child.get(key).is_none())
        .collect::<Vec<_>>()
    {
        child[key] = value.clone();
    }
    let mut take = |key: &str| child.as_object_mut().and_then(|keys| keys.remove(key));
    let list = match tag {
        "properties" | "wangsets" | "animation" => {
            parent[tag] = take("entries").unwrap_or(json!([]));
            return;
        }
        "image" => {
            for (from, to) in [("source", "image"), ("width", "imagewidth"), ("height", "imageheight")] {
                take(from).into_iter().for_each(|value| parent[to] = value);
            }
            let colour = take("trans")
                .and_then(|colour| Some(format!("#{}", colour.as_str()?.trim_start_matches('#'))));
            return colour.into_iter().for_each(|colour| parent["transparentcolor"] = colour.into());
        }
        "data" => {
            let listed = take("tiles")
                .map(|tiles| list(&tiles).map(|tile| tile["gid"].as_u64().unwrap_or(0)).collect());
            ["compression", "chunks"]
                .into_iter()
                .for_each(|key| take(key).into_iter().for_each(|value| parent[key] = value));
            parent["data"] = listed.unwrap_or(text.into());
            return take("encoding").into_iter().for_each(|value| parent["encoding"] = value);
        }
        "polygon" | "polyline" => {
            let points = child["points"].as_str().unwrap_or_default().split_whitespace().map(numbers);
            parent[tag] = points.map(|point| json!({ "x": point[0], "y": point[1] })).collect();
            return;
        }
        "ellipse" | "point" => return parent[tag] = true.into(),
        "property" => {
            let members = take("properties").map(|members| Value::Object(by_name(&members)));
            let text = take("value").and_then(|value| value.as_str().map(str::to_owned)).unwrap_or(text);
            let kind = take("type").unwrap_or("string".into());
            let is_typed = ["int", "float", "bool", "object"].iter().any(|typed| kind == *typed);
            let typed = members.or_else(|| serde_json::from_str(&text).ok().filter(|_| is_typed));
            child["type"] = kind;
            child["value"] = typed.unwrap_or(text.into());
            "entries"
        }
        "wangset" | "frame" => "entries",
        "chunk" => {
            child["data"] = text.into();
            "chunks"
        }
        "wangtile" => {
            child["wangid"] = numbers(child["wangid"].as_str().unwrap_or_default());
            "wangtiles"
        }
        "layer" | "objectgroup" | "group" | "imagelayer" => {
            child["type"] = if tag == "layer" { "tilelayer" } else { tag }.into();
            // A tile has an id and no name, and its one layer is its collision shapes.
            if parent.get("name").is_none() && parent.get("id").is_some() && tag == "objectgroup" {
                return parent[tag] = child;
            }
            "layers"
        }
        "wangcolor" => "colors",
        "tileset" => "tilesets",
        "tile" => "tiles",
        "object" => "objects",
        _ => return parent[tag] = child,
    };
    match parent[list].as_array_mut() {
        Some(entries) => entries.push(child),
        None => parent[list] = json!([child]),
    }
}

pub fn list(value: &Value) -> impl DoubleEndedIterator<Item = &Value> + Clone {
    value.as_array().into_iter().flatten()
}

/// A list of properties, as a table.
pub fn by_name(properties: &Value) -> serde_json::Map<String, Value> {
    list(properties).filter_map(|each| Some((each["name"].as_str()?.into(), each["value"].clone()))).collect()
}

/// Tiled 1.9 calls it `class`, and those before and after `type`.
pub fn class(part: &Value) -> Option<&str> {
    ["class", "type"].into_iter().find_map(|key| part[key].as_str().filter(|class| !class.is_empty()))
}

pub fn without_flips(gid: u64) -> u64 {
    gid & GID_BITS
}

/// The gids of a layer, or of one of its chunks.
pub fn gids(layer: &Value, chunk: &Value) -> Result<Vec<u64>> {
    let count = ["width", "height"]
        .iter()
        .fold(1u64, |count, key| count.saturating_mul(chunk[key].as_u64().unwrap_or(0)));
    let gids = match &chunk["data"] {
        Value::String(text) if layer["encoding"] == "base64" => {
            decoded(text, &layer["compression"], count.min(MAX_BYTES))
        }
        Value::String(text) => text.split(',').map(|gid| gid.trim().parse().ok()).collect(),
        listed => list(listed).map(Value::as_u64).collect(),
    };
    match gids.filter(|gids: &Vec<u64>| gids.len() as u64 == count) {
        Some(gids) => Ok(gids.into_iter().map(without_flips).collect()),
        None => refuse!("the tiles of layer {} are damaged", layer["name"]),
    }
}

fn decoded(text: &str, compression: &Value, count: u64) -> Option<Vec<u64>> {
    let packed = &*base64::engine::general_purpose::STANDARD.decode(text.trim()).ok()?;
    let reader: Box<dyn Read> = match compression.as_str() {
        Some("zlib") => Box::new(flate2::read::ZlibDecoder::new(packed)),
        Some("gzip") => Box::new(flate2::read::GzDecoder::new(packed)),
        Some("zstd") => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).ok()?),
        _ => Box::new(packed),
    };
    let mut bytes = Vec::new();
    reader.take(4 * count + 4).read_to_end(&mut bytes).ok()?;
    Some(bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word).into()).collect())
}

/// A name as it is compared, whatever its case and the space around it.
pub fn word(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

/// A Wang set, as far as it tells wall from floor.
pub struct WangSet {
    /// Which of a tile's eight places count, clockwise from the north.
    pub counted: u8,
    /// Each tile's id, and the places at which it is wall.
    pub tiles: Vec<(u32, u8)>,
}

pub const EDGES: u8 = 0b0101_0101;
pub const CORNERS: u8 = !EDGES;

impl WangSet {
    /// The one that has the `known` tile of wall, or whose names say what is wall, or the only one if that has one colour.
    /// The second that is known is a tile of floor.
    pub fn of(tileset: &Value, known: [Option<u32>; 2]) -> Result<Option<Self>> {
        let sets = Vec::from_iter(list(&tileset["wangsets"]));
        let says = |part: &Value, words: &[&str]| {
            words.iter().any(|each| word(part["name"].as_str().unwrap_or_default()).contains(each))
        };
        let is_wall = |part: &Value| says(part, &["wall", "rock", "solid"]);
        let is_floor = |part: &Value| says(part, &["floor", "ground"]);
        let colours = |set| (1..).zip(list(Value::get(set, "colors").unwrap_or(&Value::Null)));
        let named = |test: &dyn Fn(&Value) -> bool| {
            sets.iter().find_map(|set| Some((*set, colours(set).find(|(_, colour)| test(colour))?.0)))
        };
        let alone = sets.iter().find(|set| colours(set).count() == 1 && (sets.len() == 1 || is_wall(set)));
        // The one colour that a tile has.
        let colour_of = |set: &Value, id: Option<u32>| {
            let tile = list(&set["wangtiles"]).find(|tile| id.is_some_and(|id| tile["tileid"] == id))?;
            let mut places = list(&tile["wangid"]).filter_map(Value::as_u64).filter(|colour| *colour != 0);
            places.next().filter(|first| places.all(|colour| colour == *first))
        };
        let of_known = sets.iter().find_map(|set| Some((*set, colour_of(set, known[0])?)));
        let of_known = of_known
            .filter(|(set, own)| !colours(set).any(|(index, colour)| index == *own && is_floor(colour)));
        let found = (of_known.or(named(&is_wall)).map(|found| (found, true)))
            .or(named(&is_floor).filter(|(set, _)| colours(set).count() <= 2).map(|found| (found, false)))
            .or(alone.map(|set| ((*set, 1), !is_floor(set))));
        let Some(((set, colour), means_wall)) = found else {
            return if sets.is_empty() {
                Ok(None)
            } else {
                refuse!(
                    "its Wang sets do not say what is wall: name a colour `wall`, or give a tile that is all wall that class or id"
                )
            };
        };
        let counted = match set["type"].as_str() {
            Some("corner") => CORNERS,
            Some("edge") => EDGES,
            _ => u8::MAX,
        };
        let others = Vec::from_iter(
            colours(set)
                .filter(|(_, each)| is_floor(each))
                .map(|(index, _)| index)
                .chain(colour_of(set, known[1])),
        );
        let mut tiles = Vec::new();
        for tile in list(&set["wangtiles"]) {
            let places = Vec::from_iter(list(&tile["wangid"]).filter_map(Value::as_u64));
            let Some(id) = tile["tileid"].as_u64().filter(|id| *id < GID_BITS && places.len() == 8) else {
                refuse!("its Wang set is in a form from before Tiled 1.5: save it again with a later one");
            };
            // Of a set with water or lava too, only the tiles of wall and floor will do.
            let is_foreign = |place: &u64| {
                means_wall && ![0, colour].contains(place) && !others.is_empty() && !others.contains(place)
            };
            let walls = places
                .iter()
                .rev()
                .fold(0, |walls, place| walls << 1 | u8::from((*place == colour) == means_wall));
            tiles.extend((!places.iter().any(is_foreign)).then_some((id as u32, walls & counted)));
        }
        Ok((!tiles.is_empty()).then_some(Self { counted, tiles }))
    }
}
