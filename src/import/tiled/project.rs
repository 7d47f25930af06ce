//! The classes that a Tiled project defines.
//!
//! Tiled's JSON saves the members of a class property with no types, so a reference to an object looks like any number
//! and a path like any text. Only the project's file tells them apart. Its XML needs no project.

use std::cell::OnceCell;
use std::path::Path;

use serde::Deserialize;

use super::MAX_BYTES;
use super::properties::{Content, Property};
use crate::base::{Files, files};

/// The part that we need of a `.tiled-project` file, which is JSON.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ProjectFile {
    /// The classes and enums that the project defines. An enum has no members.
    property_types: Vec<Class>,
}

/// A type of property that is made of named members.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Class {
    name: String,
    members: Vec<Member>,
}

/// One member of a [`Class`].
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Member {
    name: String,
    /// Tiled's name for the member's type, such as `int`, `file` or `object`.
    r#type: String,
    /// The name of the member's own class, if it is of one.
    property_type: Option<String>,
}

/// The project that a map is in, which is looked for only if a class needs it.
pub struct Project<'a> {
    files: &'a Files,
    /// The folder at which the search for the project's file starts.
    folder: &'a Path,
    /// The project's classes, which are read on first use.
    classes: OnceCell<Vec<Class>>,
}

impl<'a> Project<'a> {
    /// The project whose file is in `folder`, or else in the nearest folder above it that has one.
    pub fn around(files: &'a Files, folder: &'a Path) -> Self {
        Self { files, folder, classes: OnceCell::new() }
    }

    /// Fills in the type of each member of a class that lacks one, at any depth.
    pub fn add_types(&self, properties: &mut [Property]) {
        for property in properties {
            match &mut property.content {
                Content::Plain(_) => {}
                Content::List(items) => self.add_types(items),
                Content::Class(members) => {
                    for member in members.iter_mut().filter(|member| member.kind.is_none()) {
                        if let Some(defined) = self.member(property.custom_type.as_deref(), &member.name) {
                            member.kind = Some(defined.r#type.clone());
                            member.custom_type.clone_from(&defined.property_type);
                        }
                    }
                    self.add_types(members);
                }
            }
        }
    }

    /// The project's definition of the member `name` of a class, if it has one.
    fn member(&self, class: Option<&str>, name: &str) -> Option<&Member> {
        let class = class?;
        let classes = self.classes.get_or_init(|| self.read().unwrap_or_default().property_types);
        classes.iter().find(|known| known.name == class)?.members.iter().find(|member| member.name == name)
    }

    /// Reads the nearest project. The map does not name it, so one that is damaged is no fault of the map's, and is
    /// passed over.
    fn read(&self) -> Option<ProjectFile> {
        for folder in self.files.identity(self.folder).ancestors() {
            let mut paths = self.files.storage.list(folder);
            paths.retain(|path| files::extension(path) == "tiled-project");
            paths.sort();
            for path in paths {
                if let Ok(text) = self.files.read_text(&path, MAX_BYTES)
                    && let Ok(project) = serde_json::from_str(&text)
                {
                    return Some(project);
                }
            }
        }
        None
    }
}
