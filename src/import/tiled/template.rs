//! A template, as it is saved: one object in a file of its own. A map's object that names the template is an
//! *instance* of it, and takes from it all that it does not say itself.

use serde::Deserialize;

use super::object::Object;
use super::tileset::Tileset;

/// The contents of a template's file.
#[derive(Deserialize)]
pub struct Template {
    /// The tileset that the object's gid refers to, if the object shows a tile.
    pub tileset: Option<Tileset>,
    pub object: Object,
}
