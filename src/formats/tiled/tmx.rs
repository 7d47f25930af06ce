//! Writing a Tiled map's JSON as TMX, which is Tiled's XML.
//!
//! A *part* is a JSON object that becomes an element. Its plain values become attributes, and its lists become children.

use std::fmt::Write as _;
use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesStart, BytesText, Event};
use serde_json::{Value, json};

use super::map::{Contents, Map};
use crate::formats::Notes;

/// Unicode has a symbol for each control character, in their order from here.
const CONTROL_PICTURES: u32 = 0x2400;

/// The attributes of an object in PyTMX, which refuses a map in which an object has a property of the same name.
const PYTMX_ATTRIBUTES: &str =
    "closed custom_types gid height id image name parent properties rotation template type visible width x y";

/// Writes a map, and gives warnings of what XML could not hold and of what PyTMX will not read.
pub fn write(map: &Map, mut out: impl Write) -> io::Result<Notes> {
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>")?;
    let mut tmx = TmxWriter { xml: Writer::new_with_indent(&mut out, ' ', 1), is_exact: true };
    let mut reserved = None;
    tmx.open("map", &map.head)?;
    for layer in &map.layers {
        match &layer.contents {
            Contents::Data(gids) => {
                tmx.open("layer", &layer.head)?;
                tmx.data(gids.take(), layer.head["width"].as_u64().unwrap_or(1) as usize)?;
                tmx.close("layer")?;
            }
            Contents::Objects(objects) => {
                tmx.open("objectgroup", &layer.head)?;
                for object in objects.take() {
                    reserved = reserved.or_else(|| reserved_property(&object));
                    tmx.element("object", &object)?;
                }
                tmx.close("objectgroup")?;
            }
        }
    }
    tmx.close("map")?;
    let mut notes = Notes::new();
    if !tmx.is_exact {
        notes.push(
            "  warning: XML cannot hold a name's control characters, so it has symbols for them; .tmj can"
                .into(),
        );
    }
    if let Some(name) = reserved {
        notes.push(format!(
            "  warning: PyTMX reserves the property name `{name}`, and opens this map only with allow_duplicate_names=True"
        ));
    }
    writeln!(out)?;
    Ok(notes)
}

/// The first of an object's properties whose name PyTMX reserves.
fn reserved_property(object: &Value) -> Option<&'static str> {
    let mut properties = object["properties"].as_array()?.iter();
    properties.find_map(|property| PYTMX_ATTRIBUTES.split(' ').find(|name| property["name"] == *name))
}

struct TmxWriter<W> {
    xml: Writer<W>,
    /// Whether all text so far has been written as it is, with no character replaced.
    is_exact: bool,
}

/// Whether an entry of a part becomes a child element, and not an attribute.
fn is_child((key, value): (&String, &Value)) -> bool {
    value.is_array() || key.starts_with("image") || key == "ellipse"
}

impl<W: Write> TmxWriter<W> {
    /// An attribute's value, escaped. A bare tab or line end would be read as a space.
    fn escaped(&mut self, value: &Value) -> String {
        let text = match value {
            Value::String(text) => text,
            Value::Bool(flag) => return u8::from(*flag).to_string(),
            _ => return value.to_string(),
        };
        let mut escaped = String::new();
        for character in quick_xml::escape::escape(text).chars() {
            let symbol = match character {
                '\t' | '\n' | '\r' => {
                    escaped += &format!("&#{};", u32::from(character));
                    continue;
                }
                ..' ' => char::from_u32(CONTROL_PICTURES + u32::from(character)).expect("a symbol"),
                '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
                _ => character,
            };
            self.is_exact &= symbol == character;
            escaped.push(symbol);
        }
        escaped
    }

    /// A part's start tag, with an attribute for each plain value.
    fn start(&mut self, tag: &str, part: &Value) -> BytesStart<'static> {
        // In JSON, a map and a layer have a `type` that says what they are. In XML their tags say it.
        let is_implied =
            |key: &str| key == "type" && !["object", "property", "tile", "wangset"].contains(&tag);
        let entries = part.as_object().into_iter().flatten();
        let mut content = tag.to_owned();
        for (key, value) in entries.filter(|entry| !is_child(*entry) && !is_implied(entry.0)) {
            // A property's value is `true` or `false`, where other attributes have 1 or 0.
            let is_worded = tag == "property" && value.is_boolean();
            let value = &if is_worded { value.to_string().into() } else { value.clone() };
            let _ = write!(content, " {key}=\"{}\"", self.escaped(value));
        }
        BytesStart::from_content(content, tag.len())
    }

    /// Writes a whole part.
    fn element(&mut self, tag: &str, part: &Value) -> io::Result<()> {
        if part.as_object().into_iter().flatten().any(is_child) {
            self.open(tag, part)?;
            return self.close(tag);
        }
        let start = self.start(tag, part);
        self.xml.write_event(Event::Empty(start))
    }

    /// Writes an element for each entry of a list. A value that is no list has none.
    fn elements(&mut self, tag: &str, list: &Value) -> io::Result<()> {
        for part in list.as_array().into_iter().flatten() {
            self.element(tag, part)?;
        }
        Ok(())
    }

    /// Writes a part's start tag and its children, and leaves it open.
    fn open(&mut self, tag: &str, part: &Value) -> io::Result<()> {
        let start = self.start(tag, part);
        self.xml.write_event(Event::Start(start))?;
        let list = |key: &str| part[key].as_array().into_iter().flatten();
        if part["properties"].is_array() {
            self.open("properties", &Value::Null)?;
            self.elements("property", &part["properties"])?;
            self.close("properties")?;
        }
        if part["image"].is_string() {
            let [source, width, height] = ["image", "imagewidth", "imageheight"].map(|key| &part[key]);
            self.element("image", &json!({ "source": source, "width": width, "height": height }))?;
        }
        if part["ellipse"] == true {
            self.element("ellipse", &Value::Null)?;
        }
        for shape in ["polygon", "polyline"].into_iter().filter(|shape| part[shape].is_array()) {
            let points = list(shape).map(|point| format!("{},{}", point["x"], point["y"]));
            self.element(shape, &json!({ "points": Vec::from_iter(points).join(" ") }))?;
        }
        self.elements("tileset", &part["tilesets"])?;
        self.elements("tile", &part["tiles"])?;
        if part["wangsets"].is_array() {
            self.open("wangsets", &Value::Null)?;
            self.elements("wangset", &part["wangsets"])?;
            self.close("wangsets")?;
        }
        self.elements("wangcolor", &part["colors"])?;
        for tile in list("wangtiles") {
            let colours = tile["wangid"].to_string().replace(['[', ']'], "");
            self.element("wangtile", &json!({ "tileid": tile["tileid"], "wangid": colours }))?;
        }
        Ok(())
    }

    fn close(&mut self, tag: &str) -> io::Result<()> {
        self.xml.write_event(Event::End(BytesStart::new(tag).to_end()))
    }

    /// Writes a tile layer's gids as CSV, with a line for each row of `width` tiles.
    fn data(&mut self, gids: impl Iterator<Item = u32>, width: usize) -> io::Result<()> {
        self.open("data", &json!({ "encoding": "csv" }))?;
        let mut gids = gids.peekable();
        let mut line = String::from("\n");
        while gids.peek().is_some() {
            for gid in gids.by_ref().take(width) {
                write!(line, "{gid},").expect("a String grows to fit");
            }
            // The last row has no comma at its end.
            if gids.peek().is_none() {
                line.pop();
            }
            line.push('\n');
            self.xml.write_event(Event::Text(BytesText::from_escaped(std::mem::take(&mut line))))?;
        }
        self.close("data")
    }
}
