//! The keyword arguments of `World.save`, as options and a view.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use terrakiln::formats::Options;
use terrakiln::render::View;
use terrakiln::{Error, Result, World};

/// Reads a value into its place.
fn set<T: DeserializeOwned>(place: &mut T, name: &str, value: &Value) -> Result<()> {
    *place = T::deserialize(value)
        .map_err(|error| Error::input(format!("{name} = {value} is not allowed: {error}")))?;
    Ok(())
}

pub fn read(choices: &str, world: &World) -> Result<(Options, View)> {
    let choices: Map<String, Value> = super::from_json(choices)?;
    let mut options = Options::default();
    options.extended_rle = true;
    let mut view = View::of(world);
    if choices.contains_key("stand") {
        view.camera.pitch = 0.0;
    }
    for (name, value) in &choices {
        macro_rules! places {
            ($($key:literal $place:expr,)*) => {
                match &**name {
                    "tiles" if value.is_number() => set(&mut options.tiles, name, &vec![value.clone(); 2].into()),
                    "tile_ids" => continue,
                    $($key => set(&mut $place, name, value),)*
                    _ => Err(Error::input(format!("unknown option `{name}` (allowed: {})", [$($key,)* "tile_ids"].join(", ")))),
                }
            };
        }
        places! {
            "range" options.range, "crop" options.crop, "tiles" options.tiles, "shared_edges" options.shared_edges,
            "fast_exr" options.fast_exr,
            "mesh" options.mesh, "mesh_error" options.mesh_error, "mesh_objects" options.mesh_objects,
            "engine_size" options.engine_size, "frames" options.frames, "floor" options.floor,
            "resolution" options.resolution, "tileset" options.tileset.image, "tile_size" options.tileset.tile_size,
            "tile_margin" options.tileset.margin, "tile_spacing" options.tileset.spacing,
            "flat" view.flat, "edges" view.edges, "partition" view.partition, "exaggeration" view.exaggeration,
            "sun" view.sun, "yaw" view.camera.yaw, "pitch" view.camera.pitch, "zoom" view.camera.zoom,
            "offset" view.camera.offset, "stand" view.camera.stand,
        }?;
    }
    if let Some(value) = choices.get("tile_ids") {
        let mut ids = std::collections::BTreeMap::<String, u32>::new();
        set(&mut ids, "tile_ids", value)?;
        options.tileset = options.tileset.with_ids(ids.iter().map(|(name, id)| (&**name, *id)))?;
    }
    Ok((options, view))
}
