//! The options of outputs, each declared once.
//!
//! An entry below is a field of [`Options`] with its default. After `=>` comes the [`Setting`] by which the field is
//! given by name. The command line's flag and help, its warning that an option is ignored, and Python's keyword all
//! follow from that. A format that reads the option names the setting in [`catalogue`](super::catalogue).

use std::path::PathBuf;

use serde::Deserialize;

use super::Tileset;
use super::setting::{Kind, Settable, Setting, Stored, Value};
use crate::base::{Files, Memory, Monitor, Result, refuse};

/// Declares [`Options`], its `Default`, and a constant for each setting. A setting has its field's name and stores into
/// that field, unless it gives a `name` and a `field` of its own.
macro_rules! options {
    ($(
        $(#[$doc:meta])*
        $visibility:vis $field:ident: $type:ty = $default:expr
        $(=> $setting:ident { $($key:ident: $value:expr,)* })*;
    )*) => {
        /// Choices that some formats offer.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub struct Options {
            $($(#[$doc])* $visibility $field: $type,)*
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        $($(
            pub const $setting: Setting<Options> = Setting {
                $($key: $value,)*
                ..Setting::<Options>::new(stringify!($field), |options| &mut options.$field)
            };
        )*)*

        impl Settable for Options {
            const SETTINGS: &'static [Setting<Self>] = &[$($($setting,)*)*];
        }
    };
}

options! {
    /// The heights of codes 0 and 65,535 in a 16-bit file. `None` takes the lowest and the highest, or 0 and 1
    /// for a named field that lies between them.
    pub range: Option<[f64; 2]> = None => RANGE {
        kind: Kind::Interval,
        placeholder: "LOW,HIGH",
        help: "The heights of codes 0 and 65535 in 16-bit files [default: the lowest and highest]",
        only_for: "heights in 16 bits",
    };

    /// The named field that is written in place of the heights.
    pub field: Option<String> = None;

    /// Writes only the rectangle that holds the live cells, on the grid and beyond it.
    pub crop: bool = false => CROP {
        help: "Writes just the rectangle that holds the live cells; a flat view of the plane frames them",
        only_for: "cells as .rle, .cells or .png, and a view with the option `flat`",
    };

    /// The tiles, across and down, that a heightmap, a map, a mesh or an engine's files are cut into.
    pub tiles: [u32; 2] = [1, 1] => TILES {
        kind: Kind::Tiles,
        placeholder: "N|ACROSSxDOWN",
        help: "Cuts heightmaps, maps, meshes and engines' files into tiles, named NAME_x0_y0 [default: 1]",
        only_for: "what is made from the heights",
    };

    /// Whether neighbouring tiles of a heightmap or a map both hold the row or column between them. Meshes and engines'
    /// files are cut as their readers need.
    pub shared_edges: bool = true => SHARED_EDGES {
        help: "Gives each row and column to one tile, where neighbours would share their edge",
        only_for: "the option `tiles` of heightmaps and maps",
        has_effect: Options::has_tiles,
    };

    /// Writes an EXR with no compression, which is sooner and larger. Its heights are the same.
    pub fast_exr: bool = false => FAST_EXR {
        help: "Writes an .exr or godot's heights with no compression, which is sooner; the heights are the same",
        only_for: "an .exr and godot",
    };

    /// Limits a `.glb`'s ground to as many vertices as a grid with this longer side, which is up to 4097. `None` takes
    /// 513, or 4097 if `mesh_error` is given.
    pub mesh: Option<u32> = None => MESH {
        kind: Kind::Whole(2..=4097),
        help: "Limits a .glb's ground to as many vertices as a grid with this longer side \
               [default: 513, or 4097 with the option `mesh_error`]",
        only_for: "a .glb",
    };

    /// How far above or below the heights a `.glb`'s ground may be. With 0 it keeps every point. `None` takes a
    /// fiftieth of a cell, or a thousandth of the range of heights if that is less.
    pub mesh_error: Option<f64> = None => MESH_ERROR {
        kind: Kind::Length,
        placeholder: "LENGTH",
        help: "How far above or below the heights a .glb's ground may be; 0 keeps every point \
               [default: up to a fiftieth of a cell]",
        only_for: "a .glb",
    };

    /// How a `.glb` holds the objects that `scatter` placed.
    pub mesh_objects: MeshObjects = MeshObjects::default() => MESH_OBJECTS {
        kind: Kind::Choice(&[
            ("auto", "Nodes if the land has up to 10,000 objects, and else merged"),
            ("nodes", "A node for each object, which can be moved or replaced. All of one kind share a mesh"),
            ("merged", "Simple models, joined into a few meshes. A large forest then opens and draws quickly"),
            (
                "instanced",
                "One node for each kind, with EXT_mesh_gpu_instancing. It is smaller, but Godot shows only one object",
            ),
            ("none", "No objects, for a game that places its own"),
        ]),
        placeholder: "FORM",
        help: "How a .glb holds scattered objects",
        only_for: "a .glb",
    };

    /// The longer side of an engine's heightmap, or of each of its tiles. `None` takes one near the grid's own that
    /// suits the engine.
    pub engine_size: Option<u32> = None => ENGINE_SIZE {
        kind: Kind::ANY_WHOLE,
        help: "The longer side of an engine's heightmap, or of each tile \
               [default: one near the grid's that suits the engine]",
        only_for: "unreal, unity and godot",
    };

    /// The most frames in a GIF of cells, after the first.
    pub frames: u32 = 200 => FRAMES {
        kind: Kind::Whole(1..=100_000),
        help: "The most frames in a GIF of cells, after the first",
        only_for: "a GIF of cells",
    };

    /// The tiles of a dungeon's Tiled map or LDtk project.
    pub tileset: Tileset = Tileset::default() => TILESET {
        field: |options| &mut options.tileset.image,
        kind: Kind::Path,
        placeholder: "PNG|TSX",
        help: "Your own tiles for a dungeon's map, in place of generated ones: a sheet, or a tileset of Tiled's",
        only_for: "a dungeon's .tmx, .tmj or .ldtk",
    } => TILE_SIZE {
        name: "tile_size",
        field: |options| &mut options.tileset.tile_size,
        kind: Kind::ANY_WHOLE,
        help: "A tile's side in pixels",
        only_for: "a dungeon's .tmx, .tmj or .ldtk, with a sheet or generated tiles",
        has_effect: |options| !options.tileset.is_tiled_file(),
    } => TILE_MARGIN {
        name: "tile_margin",
        field: |options| &mut options.tileset.margin,
        kind: Kind::ANY_WHOLE,
        help: "Pixels around a sheet's tiles",
        only_for: "a dungeon's .tmx, .tmj or .ldtk, with a PNG as the option `tileset`",
        has_effect: |options| options.tileset.is_png(),
    } => TILE_SPACING {
        name: "tile_spacing",
        field: |options| &mut options.tileset.spacing,
        kind: Kind::ANY_WHOLE,
        help: "Pixels between a sheet's tiles",
        only_for: "a dungeon's .tmx, .tmj or .ldtk, with a PNG as the option `tileset`",
        has_effect: |options| options.tileset.is_png(),
    } => TILE_IDS {
        // This must be stored after `tileset`, which decides how many of the ids may be left out.
        name: "tile_ids",
        kind: Kind::TileIds,
        placeholder: "NAME=ID,…",
        help: "The tileset's ids, from 0, for solid, wall, floor, hall, door and side_door",
        only_for: "a dungeon's .tmx, .tmj or .ldtk",
    };

    /// The floor of a dungeon that is written, from 1. It must be given if there are several, except for an LDtk
    /// project, which otherwise holds them all.
    pub floor: Option<u32> = None => FLOOR {
        kind: Kind::Whole(1..=u32::MAX),
        help: "The one floor of a dungeon that is shown or written, from 1",
        only_for: "a dungeon, a view or a sheet",
    };

    /// The most pixels, across and down, of a GIF or of a level's picture.
    pub resolution: Option<[u32; 2]> = None => RESOLUTION {
        kind: Kind::Resolution,
        placeholder: "WxH",
        help: "The size in pixels of the view or the window [default: 1280x720], and the most of a GIF or a level's \
               picture",
        only_for: "a view, a GIF or a level's .png",
    };

    /// Lets another thread abandon the output.
    pub monitor: Monitor = Monitor::default();

    /// The file system that is written to: the disk, or memory.
    pub(crate) files: Files = Files::default();

    /// The run's other inputs and outputs, which must not be cleared as left over from an earlier run.
    pub(crate) kept: Vec<PathBuf> = Vec::new();
}

impl Options {
    /// These options, with every file written to `memory` and none to the disk.
    ///
    /// ```
    /// use terrakiln::formats::{self, Memory, Options};
    /// use terrakiln::{Backend, Layer, World};
    ///
    /// let mut world = World::run(&"[[step]]\nop = 'dungeon'".parse()?, &Backend::Cpu)?;
    /// let memory = Memory::default();
    /// formats::save(&mut world, Layer::Dungeon, "map.tmx", &Options::default().writing_to(&memory))?;
    /// assert!(memory.take().keys().eq(["map.tiles.png", "map.tmx"].map(std::path::Path::new)));
    /// # Ok::<(), terrakiln::Error>(())
    /// ```
    pub fn writing_to(self, memory: &Memory) -> Self {
        Self { files: memory.into(), ..self }
    }

    /// Whether what is made from the heights is cut into more than one tile.
    pub(crate) fn has_tiles(&self) -> bool {
        self.tiles != [1, 1]
    }
}

/// How a `.glb` holds the objects that `scatter` placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MeshObjects {
    /// Nodes if the land has up to 10,000 objects, and else merged.
    #[default]
    Auto,
    /// A node for each object, which can be moved or replaced. All of one kind share a mesh.
    Nodes,
    /// Simple models, joined into a few meshes. A large forest then opens and draws quickly.
    Merged,
    /// One node for each kind, with EXT_mesh_gpu_instancing. It is smaller, but Godot shows only one object.
    Instanced,
    /// No objects, for a game that places its own.
    None,
}

impl Stored for MeshObjects {
    fn get(&self) -> Value {
        Value::Text(format!("{self:?}").to_lowercase())
    }

    fn set(&mut self, value: &Value) -> Result<()> {
        match Self::deserialize(serde_json::Value::from(value.to_string())) {
            Ok(form) => *self = form,
            Err(error) => refuse!("{error}"),
        }
        Ok(())
    }
}

/// As the field of an option, a tileset stands for the ids that were named in it.
impl Stored for Tileset {
    fn get(&self) -> Value {
        let mut entries = Vec::new();
        for (name, id) in Self::NAMES.into_iter().zip(self.named_ids) {
            if let Some(id) = id {
                entries.push((name.to_owned(), id.get()));
            }
        }
        Value::Table(entries)
    }

    fn set(&mut self, value: &Value) -> Result<()> {
        let Value::Table(entries) = value else { refuse!("it must give an id for each name") };
        let mut ids = Vec::new();
        for (name, value) in entries {
            let mut id = 0u32;
            id.set(value)?;
            ids.push((name.as_str(), id));
        }
        *self = self.clone().with_ids(ids)?;
        Ok(())
    }
}
