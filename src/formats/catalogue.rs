//! Every format that a world can be written in, each with its extensions, options, paths and writer.
//!
//! A format that is declared here is known to `save`, to `-o` and its help, to the viewer's export dialog and to Python.

use std::path::Path;

use super::cells::PatternFormat;
use super::engine::Engine;
use super::format::{Format, Paths, Writer};
use super::options::{
    CROP, ENGINE_SIZE, FAST_EXR, FLOOR, FRAMES, MESH, MESH_ERROR, MESH_OBJECTS, RANGE, RESOLUTION,
    SHARED_EDGES, TILE_IDS, TILE_MARGIN, TILE_SIZE, TILE_SPACING, TILES, TILESET,
};
use super::raster::Encoding;
use super::{
    Content, Forecast, Options, atlas, cells, dungeon, ldtk, level, palette, sprites, terrain, tiled,
};
use crate::art::maps::MapKind;
use crate::base::Result;
use crate::base::files::extension;
use crate::ops::Layer;

/// The formats, in the order in which they are offered. Those of one content must be next to one another.
pub const FORMATS: &[Format] = &[
    Format {
        content: Content::Layer(Layer::Height),
        extensions: &["tif", "tiff"],
        help: "true heights, as a GeoTIFF",
        options: &[TILES, SHARED_EDGES],
        paths: terrain::map_paths,
        writer: Writer::World(|job| Box::pin(terrain::save_tiff(job))),
    },
    Format {
        content: Content::Layer(Layer::Height),
        extensions: &["exr"],
        help: "true heights",
        options: &[TILES, SHARED_EDGES, FAST_EXR],
        paths: terrain::map_paths,
        writer: Writer::World(|job| Box::pin(terrain::save_exr(job))),
    },
    Format {
        content: Content::Layer(Layer::Height),
        extensions: &["png"],
        help: "heights in 16 bits",
        options: &[TILES, SHARED_EDGES, RANGE],
        paths: terrain::map_paths,
        writer: Writer::World(|job| Box::pin(terrain::save_png(job))),
    },
    Format {
        content: Content::Layer(Layer::Height),
        extensions: &["r16", "raw"],
        help: "heights in 16 bits, with no header",
        options: &[TILES, SHARED_EDGES, RANGE],
        paths: terrain::raw_paths,
        writer: Writer::World(|job| Box::pin(terrain::save_raw(job))),
    },
    Format {
        content: Content::Layer(Layer::Height),
        extensions: &["glb"],
        help: "a glTF mesh of the ground and what is on it",
        options: &[TILES, MESH, MESH_ERROR, MESH_OBJECTS],
        paths: terrain::map_paths,
        writer: Writer::World(|job| Box::pin(terrain::save_mesh(job))),
    },
    Format {
        content: Content::Layer(Layer::Cells),
        extensions: &["rle"],
        help: "a pattern for Golly",
        options: &[CROP],
        paths: one_file,
        writer: Writer::World(|job| Box::pin(cells::save(job, PatternFormat::Rle))),
    },
    Format {
        content: Content::Layer(Layer::Cells),
        extensions: &["cells"],
        help: "a pattern as plain text",
        options: &[CROP],
        paths: one_file,
        writer: Writer::World(|job| Box::pin(cells::save(job, PatternFormat::Plaintext))),
    },
    Format {
        content: Content::Layer(Layer::Cells),
        extensions: &["png"],
        help: "a pixel for each cell",
        options: &[CROP],
        paths: one_file,
        writer: Writer::World(|job| Box::pin(cells::save(job, PatternFormat::Png))),
    },
    Format {
        content: Content::Layer(Layer::Cells),
        extensions: &["gif"],
        help: "the last run of generations",
        options: &[FRAMES, RESOLUTION],
        paths: one_file,
        writer: Writer::Film,
    },
    Format {
        content: Content::Layer(Layer::Dungeon),
        extensions: &["json"],
        help: "the tiles, rooms and things of a floor",
        options: &[FLOOR],
        paths: one_file,
        writer: Writer::World(|job| Box::pin(dungeon::save_json(job))),
    },
    Format {
        content: Content::Layer(Layer::Dungeon),
        extensions: &["tmx", "tmj"],
        help: "a floor as a Tiled map",
        options: &[FLOOR, TILESET, TILE_SIZE, TILE_MARGIN, TILE_SPACING, TILE_IDS],
        paths: palette::map_paths,
        writer: Writer::World(|job| Box::pin(tiled::dungeon::save(job))),
    },
    Format {
        content: Content::Layer(Layer::Dungeon),
        extensions: &["ldtk"],
        help: "an LDtk project, with every floor as a level",
        options: &[FLOOR, TILESET, TILE_SIZE, TILE_MARGIN, TILE_SPACING, TILE_IDS],
        paths: palette::map_paths,
        writer: Writer::Floors(|job| Box::pin(ldtk::save(job))),
    },
    Format {
        content: Content::Layer(Layer::Dungeon),
        extensions: &["png"],
        help: "a picture of a floor",
        options: &[FLOOR],
        paths: one_file,
        writer: Writer::World(|job| Box::pin(dungeon::save_png(job))),
    },
    Format {
        content: Content::Layer(Layer::Dungeon),
        extensions: &["gif"],
        help: "a floor being built",
        options: &[FLOOR, RESOLUTION],
        paths: one_file,
        writer: Writer::Film,
    },
    Format {
        content: Content::Layer(Layer::Level),
        extensions: &["json"],
        help: "the asteroids and all that is among them",
        options: &[],
        paths: one_file,
        writer: Writer::World(|job| Box::pin(level::save_json(job))),
    },
    Format {
        content: Content::Layer(Layer::Level),
        extensions: &["tmx", "tmj"],
        help: "a Tiled map",
        options: &[],
        paths: tiled::level::paths,
        writer: Writer::World(|job| Box::pin(tiled::level::save(job))),
    },
    Format {
        content: Content::Layer(Layer::Level),
        extensions: &["png"],
        help: "a picture",
        options: &[RESOLUTION],
        paths: one_file,
        writer: Writer::World(|job| Box::pin(level::save_png(job))),
    },
    Format {
        content: Content::Layer(Layer::Level),
        extensions: &["gif"],
        help: "the level being built",
        options: &[RESOLUTION],
        paths: one_file,
        writer: Writer::Film,
    },
    Format {
        content: Content::Sprites,
        extensions: &[],
        help: "a picture of each asteroid",
        options: &[],
        paths: sprites::paths,
        writer: Writer::World(|job| Box::pin(sprites::save(job))),
    },
    Format {
        content: Content::Atlas,
        extensions: &["png", "json"],
        help: "every sprite of a level, and their list",
        options: &[],
        paths: atlas::paths,
        writer: Writer::World(|job| Box::pin(atlas::save(job))),
    },
    Format {
        content: Content::Normal,
        extensions: &["png"],
        help: "a normal map",
        options: &[TILES, SHARED_EDGES],
        paths: terrain::map_paths,
        writer: Writer::World(|job| Box::pin(terrain::save_map(job, MapKind::Normal, Encoding::Colour))),
    },
    Format {
        content: Content::Slope,
        extensions: &["png"],
        help: "the steepness",
        options: &[TILES, SHARED_EDGES],
        paths: terrain::map_paths,
        writer: Writer::World(|job| Box::pin(terrain::save_map(job, MapKind::Slope, Encoding::Channel(0)))),
    },
    Format {
        content: Content::Splat,
        extensions: &["png"],
        help: "weights of grass, slope and rock",
        options: &[TILES, SHARED_EDGES],
        paths: terrain::map_paths,
        writer: Writer::World(|job| Box::pin(terrain::save_map(job, MapKind::Splat, Encoding::Colour))),
    },
    Format {
        content: Content::Flow,
        extensions: &["png"],
        help: "the area that drains through each point",
        options: &[TILES, SHARED_EDGES],
        paths: terrain::map_paths,
        writer: Writer::World(|job| Box::pin(terrain::save_flow(job))),
    },
    Format {
        content: Content::Colour,
        extensions: &["png"],
        help: "the ground's colour, unlit",
        options: &[TILES, SHARED_EDGES],
        paths: terrain::map_paths,
        writer: Writer::World(|job| Box::pin(terrain::save_colour(job))),
    },
    Format {
        content: Content::Materials,
        extensions: &[],
        help: "each material's weights",
        options: &[TILES, SHARED_EDGES],
        paths: terrain::material_paths,
        writer: Writer::World(|job| Box::pin(terrain::save_materials(job))),
    },
    Format {
        content: Content::Lines,
        extensions: &["json"],
        help: "rivers and roads",
        options: &[],
        paths: one_file,
        writer: Writer::World(|job| Box::pin(terrain::save_lines(job))),
    },
    Format {
        content: Content::Objects,
        extensions: &["json", "csv"],
        help: "the scattered objects",
        options: &[],
        paths: one_file,
        writer: Writer::World(|job| Box::pin(terrain::save_objects(job))),
    },
    Format {
        content: Content::Sites,
        extensions: &["json"],
        help: "the places that the recipe names",
        options: &[],
        paths: one_file,
        writer: Writer::World(|job| Box::pin(terrain::save_sites(job))),
    },
    Format {
        content: Content::Unreal,
        extensions: &[],
        help: "ready for Unreal's landscape import",
        options: &[TILES, ENGINE_SIZE, RANGE],
        paths: |folder, forecast, options| terrain::engine_paths(Engine::Unreal, folder, forecast, options),
        writer: Writer::World(|job| Box::pin(terrain::save_engine(job, Engine::Unreal))),
    },
    Format {
        content: Content::Unity,
        extensions: &[],
        help: "ready for Unity's terrain import",
        options: &[TILES, ENGINE_SIZE, RANGE],
        paths: |folder, forecast, options| terrain::engine_paths(Engine::Unity, folder, forecast, options),
        writer: Writer::World(|job| Box::pin(terrain::save_engine(job, Engine::Unity))),
    },
    Format {
        content: Content::Godot,
        extensions: &[],
        help: "ready for Godot's Terrain3D",
        options: &[TILES, ENGINE_SIZE, FAST_EXR],
        paths: |folder, forecast, options| terrain::engine_paths(Engine::Godot, folder, forecast, options),
        writer: Writer::World(|job| Box::pin(terrain::save_engine(job, Engine::Godot))),
    },
];

/// The paths of a format that writes only the file that the user named.
fn one_file(path: &Path, _: &Forecast, _: &Options) -> Result<Paths> {
    Ok(Paths::one(path))
}

impl Content {
    /// The formats that the content can be written in.
    pub(crate) fn formats(self) -> impl Iterator<Item = &'static Format> {
        FORMATS.iter().filter(move |format| format.content == self)
    }

    /// The content's format that the path's extension names, if there is one.
    pub(crate) fn format_at(self, path: &Path) -> Option<&'static Format> {
        let extension = extension(path);
        self.formats().find(|format| format.is_folder() || format.extensions.contains(&extension.as_str()))
    }
}

/// Whether an output holds heights as 16-bit codes, which span the option `range`.
pub fn has_codes(content: Content, path: &Path) -> bool {
    content
        .format_at(path)
        .is_some_and(|format| format.options.iter().any(|option| option.name == RANGE.name))
}
