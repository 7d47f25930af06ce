//! The `<template>` element, which is the root of a `.tx` file.

use serde::Deserialize;

use super::object::Object;
use super::tileset::Tileset;
use crate::import::tiled::template;

/// A `<template>`: one object, and the tileset of its tile if it shows one.
#[derive(Deserialize)]
pub struct Template {
    tileset: Option<Tileset>,
    object: Object,
}

impl From<Template> for template::Template {
    fn from(xml: Template) -> Self {
        Self { tileset: xml.tileset.map(Into::into), object: xml.object.into() }
    }
}
