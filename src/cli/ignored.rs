//! Options that no output of a run uses.

use std::path::Path;

use super::args::Work;
use crate::base::files::extension;
use crate::export::Subject;
use crate::formats::{Content, Options, has_codes};
use crate::ops::Layer;
use crate::render::{Camera, View};

/// Whether some output uses them, what would, and each option with whether it was given.
type Group<'a> = (bool, &'a str, &'a [(&'a str, bool)]);

/// A warning for each.
pub fn options(work: &Work, given: &Options, outputs: &[(Subject, &Path)]) -> Vec<String> {
    let any = |uses: &dyn Fn(Subject, &str) -> bool| {
        outputs.iter().any(|(subject, path)| uses(*subject, &extension(path)))
    };
    let of = |layer: Layer, formats: &[&str]| {
        any(&|subject, format| subject == Subject::Content(layer.into()) && formats.contains(&format))
    };
    let is_any_of = |contents: &[Content]| {
        any(&|subject, _| contents.iter().any(|each| subject == Subject::Content(*each)))
    };
    let codes = |(subject, path): &(Subject, &Path)| matches!(subject, Subject::Content(content) if has_codes(*content, path));
    let is_cut = |subject: Subject, format: &str| {
        let engines = [Content::Unreal, Content::Unity, Content::Godot].map(Subject::Content);
        let is_fixed = engines.contains(&subject) || format == "glb";
        subject.layer() == Some(Layer::Height) && !is_fixed && given.tiles != [1, 1]
    };
    let is_sized = |subject: Subject, format: &str| {
        subject == Subject::View
            || format == "gif"
            || (subject == Subject::Content(Layer::Level.into()) && format == "png")
    };
    let has_tiles = of(Layer::Dungeon, &["tmx", "tmj"]);
    let usual = Options::default();
    let View { camera, flat, edges, partition, exaggeration, sun, .. } = work.look.view(None);
    let Camera { yaw, pitch, zoom, offset, stand } = Camera::default();
    let groups: [Group; 14] = [
        (outputs.iter().any(codes), "heights in 16 bits", &[("range", given.range.is_some())]),
        (
            of(Layer::Cells, &["rle", "cells", "png"])
                || (flat && any(&|subject, _| subject == Subject::View)),
            "cells as .rle, .cells or .png, and a --flat view",
            &[("crop", given.crop)],
        ),
        (of(Layer::Cells, &["gif"]), "a GIF of cells", &[("frames", given.frames != usual.frames)]),
        (
            of(Layer::Height, &["exr"]) || is_any_of(&[Content::Godot]),
            "an .exr and godot",
            &[("fast-exr", given.fast_exr)],
        ),
        (
            of(Layer::Height, &["glb"]),
            "a .glb",
            &[
                ("mesh", given.mesh.is_some()),
                ("mesh-error", given.mesh_error.is_some()),
                ("mesh-objects", given.mesh_objects != usual.mesh_objects),
            ],
        ),
        (
            any(&|subject, _| subject.layer() == Some(Layer::Height)),
            "what is made from the heights",
            &[("tiles", given.tiles != usual.tiles)],
        ),
        (any(&is_cut), "--tiles of heightmaps and maps", &[("no-shared-edges", !given.shared_edges)]),
        (
            is_any_of(&[Content::Unreal, Content::Unity, Content::Godot]),
            "unreal, unity and godot",
            &[("engine-size", given.engine_size.is_some())],
        ),
        (any(&is_sized), "a view, a GIF or a level's .png", &[("resolution", given.resolution.is_some())]),
        (
            has_tiles,
            "a dungeon's .tmx or .tmj",
            &[
                ("tileset", given.tileset.image.is_some()),
                ("tile-ids", given.tileset.named != usual.tileset.named),
            ],
        ),
        (
            has_tiles && !given.tileset.is_tileds(),
            "a dungeon's .tmx or .tmj, with a sheet or generated tiles",
            &[("tile-size", given.tileset.tile_size != usual.tileset.tile_size)],
        ),
        (
            has_tiles && given.tileset.image.is_some() && !given.tileset.is_tileds(),
            "a dungeon's .tmx or .tmj, with a PNG as --tileset",
            &[("tile-margin", given.tileset.margin > 0), ("tile-spacing", given.tileset.spacing > 0)],
        ),
        (
            any(&|subject, _| {
                subject.layer() == Some(Layer::Dungeon) || matches!(subject, Subject::View | Subject::Sheet)
            }),
            "a dungeon, a view or a sheet",
            &[("floor", work.look.floor.is_some())],
        ),
        (
            any(&|subject, _| matches!(subject, Subject::View | Subject::Sheet)),
            "a view or a sheet",
            &[
                ("flat", flat),
                ("edges", edges),
                ("partition", partition),
                ("exaggeration", exaggeration != 1.0),
                ("textures", !work.look.textures.is_empty()),
                ("yaw", camera.yaw != yaw),
                ("pitch", camera.pitch != pitch && camera.stand.is_none()),
                ("zoom", camera.zoom != zoom),
                ("stand", camera.stand != stand),
                ("sun", sun != View::USUAL_SUN),
                ("offset", camera.offset != offset),
            ],
        ),
    ];
    let unused = groups.iter().filter(|(is_used, ..)| !is_used);
    let warnings = unused.flat_map(|(_, purpose, options)| {
        let given = options.iter().filter(|(_, is_given)| *is_given);
        given.map(move |(name, _)| format!("--{name} is ignored: it is only for {purpose}"))
    });
    warnings.collect()
}
