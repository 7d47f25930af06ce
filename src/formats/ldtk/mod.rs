//! A dungeon or a cave as a project for the LDtk level editor, in the JSON of LDtk 1.5.3.
//!
//! These are LDtk's terms:
//!
//! - A *project* has *definitions*, and a *level* for each floor. Every level has an instance of each defined *layer*.
//! - An *IntGrid* layer has a number for each cell. A *tiles* layer has pictures from a tileset, and may pile several
//!   on one cell. An *entities* layer has objects, each with the typed *fields* of its definition.
//! - A definition or a level has a *uid*, which is a number from one counter. A level, a layer's instance or an entity
//!   has an *iid*, which is a UUID.
//!
//! A key that starts with `__` repeats something for games to read. The editor ignores those keys, and writes them
//! anew from the others when it saves, so both must agree. It also discards any automatic tile that no rule of the
//! project made, so all our tiles are of the kind that is placed by hand.
//!
//! The floors are gone through twice: once to find the definitions that they need, and once as they are written.

mod definitions;
mod entities;
mod fields;
mod layers;
mod level;
mod parts;
mod sheet;

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use self::definitions::Definitions;
use self::level::{Level, LevelWriter};
use self::parts::{iid, with_defaults};
use self::sheet::Sheet;
use super::Notes;
use super::dungeon::floor_of;
use super::format::Job;
use super::json::{self, Streamed};
use super::palette::Palette;
use crate::art::tiles::Dressing;
use crate::base::Result;
use crate::dungeon::Dungeon;

/// The version of LDtk whose JSON is written.
const VERSION: &str = "1.5.3";
/// The most tiles in a project that the editor can open. It reads the file into one string of JavaScript, which holds
/// 512 MiB, and a tile takes about 64 bytes.
const MAX_EDITABLE_TILES: usize = 8 << 20;

#[derive(Serialize)]
struct Project<'a> {
    /// All of the project's keys but its levels.
    #[serde(flatten)]
    head: Value,
    levels: Streamed<'a, Level<'a>>,
}

/// The floor that was chosen, or else every floor.
fn floors_of(job: &Job) -> Result<Vec<Arc<Dungeon>>> {
    let all = job.world.state.maps().floors();
    if job.options.floor.is_none() && !all.is_empty() { Ok(all.to_vec()) } else { Ok(vec![floor_of(job)?]) }
}

pub async fn save(job: Job<'_>) -> Result<Notes> {
    let maps = floors_of(&job)?;
    let Job { world, path, options, mut out, .. } = job;
    let mut palette = Palette::new(path, options, &mut out)?;
    let sheet = Sheet::new(&palette, &options.tileset, path)?;
    let floors = Vec::from_iter(maps.iter().map(|map| Dressing::of(map)));
    let mut notes = sheet::adapt(&mut palette, &floors);

    let definitions = Definitions::of(&floors, &palette, &sheet);
    let digests = Vec::from_iter(maps.iter().map(|map| map.digest()));
    let project_digest = digests.concat();
    let writer = LevelWriter {
        definitions: &definitions,
        palette: &palette,
        sheet: &sheet,
        world_iid: iid(&project_digest, "world"),
        recipe_seed: world.seed(),
    };
    let side = sheet.side;
    let [width, height] = [maps[0].width * side, maps[0].height * side];
    let head = json!({
        "__header__": {
            "fileType": "LDtk Project JSON", "app": "LDtk", "doc": "https://ldtk.io/json",
            "schema": "https://ldtk.io/files/JSON_SCHEMA.json", "appAuthor": "terrakiln", "appVersion": VERSION,
            "url": "https://ldtk.io",
        },
        "iid": iid(&project_digest, "project"), "dummyWorldIid": writer.world_iid, "jsonVersion": VERSION,
        "nextUid": definitions.first_level_uid + maps.len(),
        "worldGridWidth": width, "worldGridHeight": height, "defaultLevelWidth": width, "defaultLevelHeight": height,
        "defaultGridSize": side, "defaultEntityWidth": side, "defaultEntityHeight": side,
        "defs": definitions.json(&sheet),
    });
    let levels = floors.iter().zip(&digests).enumerate();
    let levels = levels.map(|(index, (floor, digest))| writer.level(index, floor, digest));
    let project = Project { head: with_defaults("project", head), levels: Streamed::new(levels) };
    out.write(path, |out| json::write(&project, out))?;
    out.commit(path)?;

    if maps.iter().map(|map| map.tiles.len()).sum::<usize>() > MAX_EDITABLE_TILES {
        notes.push(format!(
            "  warning: the LDtk editor may not open a project of over {MAX_EDITABLE_TILES} tiles: write fewer floors or smaller ones"
        ));
    }
    notes.extend(palette.warnings(&floors));
    notes.extend(palette.sheet_note(path));
    Ok(notes)
}
