//! What an output can be of: a content of the world, or one of the three things that are not made from it alone.

use std::path::Path;

use crate::formats::options::{CROP, FLOOR, RESOLUTION};
use crate::formats::setting::Setting;
use crate::formats::{Content, FORMATS, Format, Options};
use crate::ops::Layer;
use crate::render::View;

/// What an output is of. Its name is the word before `=` in `-o view=a.png`.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Content(Content),
    /// A picture of the world, as the viewer would show it.
    View,
    /// A contact sheet, with a small picture of each run's world.
    Sheet,
    /// The recipe itself.
    Recipe,
}

impl Subject {
    /// Every subject, in the order in which they are offered.
    pub fn all() -> impl Iterator<Item = Self> {
        let mut all = Vec::from_iter(FORMATS.iter().map(|format| Self::Content(format.content)));
        all.dedup();
        all.extend([Self::View, Self::Sheet, Self::Recipe]);
        all.into_iter()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Content(content) => content.name(),
            Self::View => "view",
            Self::Sheet => "sheet",
            Self::Recipe => "recipe",
        }
    }

    /// The layer that the subject is made from, if it needs one.
    pub fn layer(self) -> Option<Layer> {
        match self {
            Self::Content(content) => Some(content.layer()),
            _ => None,
        }
    }

    /// The extensions of each of the subject's formats, with what that format holds. A folder has no extensions.
    pub fn formats(self) -> Vec<(&'static [&'static str], &'static str)> {
        match self {
            Self::Content(content) => {
                content.formats().map(|format| (format.extensions, format.help)).collect()
            }
            Self::View => vec![(&["png"], "the world as the viewer would show it")],
            Self::Sheet => vec![(&["png"], "a labelled picture of each seed or value")],
            Self::Recipe => vec![(&["toml"], "the recipe, with any changes")],
        }
    }

    /// The extensions that the subject's file may have. There are none if it is a folder.
    pub fn extensions(self) -> Vec<&'static str> {
        self.formats().into_iter().flat_map(|(extensions, _)| extensions).copied().collect()
    }

    /// The declaration of the format that a content has at this path. Other subjects have none.
    pub fn format_at(self, path: &Path) -> Option<&'static Format> {
        match self {
            Self::Content(content) => content.format_at(path),
            _ => None,
        }
    }

    /// Whether the subject is written as a film at this path.
    pub fn is_film(self, path: &Path) -> bool {
        self.format_at(path).is_some_and(Format::is_film)
    }

    /// Whether the subject's file at this path holds every floor of a dungeon, unless one is chosen.
    pub fn holds_every_floor(self, path: &Path) -> bool {
        self.format_at(path).is_some_and(Format::holds_every_floor)
    }

    /// Whether the subject is drawn by the renderer, and so reads the options of a view.
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::View | Self::Sheet)
    }

    /// The options that the subject reads when it is written to this path, apart from those of the view.
    pub fn options(self, path: &Path, view: &View) -> &'static [Setting<Options>] {
        match self {
            Self::Content(_) => self.format_at(path).map_or(&[], |format| format.options),
            Self::View if view.flat => &[FLOOR, RESOLUTION, CROP],
            Self::View => &[FLOOR, RESOLUTION],
            Self::Sheet => &[FLOOR],
            Self::Recipe => &[],
        }
    }
}
