//! A Tiled map's JSON, written as TMX.

use std::io::{self, Write};

use quick_xml::Writer;
use serde_json::{Value, json};

pub fn write(map: &Value, mut out: impl Write) -> io::Result<()> {
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>")?;
    element(&mut Writer::new_with_indent(&mut out, ' ', 1), "map", map)?;
    writeln!(out)
}

/// Writes a part of the JSON map as TMX: plain values become attributes, and the rest children.
fn element<W: Write>(xml: &mut Writer<W>, tag: &str, part: &Value) -> io::Result<()> {
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Bool(flag) => u8::from(*flag).to_string(),
        other => other.to_string(),
    };
    let is_attribute = |(key, value): &(&String, &Value)| {
        let is_implied = *key == "type" && !["object", "property"].contains(&tag);
        !(value.is_array() || is_implied || key.starts_with("image") || *key == "ellipse")
    };
    let entries = part.as_object().into_iter().flatten();
    let attributes =
        Vec::from_iter(entries.clone().filter(is_attribute).map(|(key, value)| (key, text(value))));
    let pairs = attributes.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    let start = xml.create_element(tag).with_attributes(pairs);
    if entries.clone().all(|(key, value)| !value.is_array() && key != "image" && key != "ellipse") {
        return start.write_empty().map(drop);
    }
    let list = |key: &str| part[key].as_array().into_iter().flatten();
    let children = |xml: &mut Writer<W>| {
        if part["properties"].is_array() {
            xml.create_element("properties").write_inner_content(|xml| {
                list("properties").try_for_each(|each| element(xml, "property", each))
            })?;
        }
        if part["image"].is_string() {
            let [source, width, height] = ["image", "imagewidth", "imageheight"].map(|key| &part[key]);
            element(xml, "image", &json!({ "source": source, "width": width, "height": height }))?;
        }
        if part["ellipse"] == true {
            element(xml, "ellipse", &json!({}))?;
        }
        if part["polygon"].is_array() {
            let points = list("polygon").map(|point| format!("{},{}", point["x"], point["y"]));
            element(xml, "polygon", &json!({ "points": Vec::from_iter(points).join(" ") }))?;
        }
        if let Some((data, width)) = part["data"].as_array().zip(part["width"].as_u64()) {
            let rows = data.chunks(width as usize).map(|row| Vec::from_iter(row.iter().map(text)).join(","));
            let csv = format!("\n{}\n", Vec::from_iter(rows).join(",\n"));
            let data = xml.create_element("data").with_attribute(("encoding", "csv"));
            data.write_text_content(quick_xml::events::BytesText::new(&csv))?;
        }
        let sets = [("tilesets", "tileset"), ("tiles", "tile")];
        for (key, tag) in sets.into_iter().chain([("layers", "objectgroup"), ("objects", "object")]) {
            list(key).try_for_each(|each| {
                element(xml, if each["type"] == "tilelayer" { "layer" } else { tag }, each)
            })?;
        }
        Ok(())
    };
    start.write_inner_content(children).map(drop)
}
