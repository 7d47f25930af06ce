//! Reading any one of Tiled's files, whether it was saved as XML or as JSON.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::map::Map;
use super::template::Template;
use super::tileset::Tileset;
use super::{MAX_BYTES, json, xml};
use crate::base::{Error, Files, Result, files};

/// What one of Tiled's files holds: a map, a tileset or a template.
pub trait Document: DeserializeOwned {
    /// The name of the XML's root element, which is also the JSON's `type`.
    const KIND: &str;
    /// The struct that has the layout of the XML.
    type Xml: DeserializeOwned + Into<Self>;
}

impl Document for Map {
    const KIND: &str = "map";
    type Xml = xml::Map;
}

impl Document for Tileset {
    const KIND: &str = "tileset";
    type Xml = xml::Tileset;
}

impl Document for Template {
    const KIND: &str = "template";
    type Xml = xml::Template;
}

/// Reads a file as XML or as JSON, as its extension says. The files that it names are not loaded.
pub fn read<T: Document>(storage: &Files, path: &Path) -> Result<T> {
    let text = storage.read_text(path, MAX_BYTES)?;
    let document = match files::extension(path).as_str() {
        "tmx" | "tsx" | "tx" | "xml" => xml::parse::<T::Xml>(&text, T::KIND).map(Into::into),
        "tmj" | "tsj" | "tj" | "json" => json::parse(&text, T::KIND),
        _ => Err("its extension is none of Tiled's".into()),
    };
    document.map_err(|cause| {
        Error::input(format!("{} is not a {} of Tiled's: {cause}", path.display(), T::KIND)).about_file(path)
    })
}
