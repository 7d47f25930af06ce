//! What the tests of elevation files share: running `import` through the library, and making grids, archives
//! and damaged files for it to read.

use std::io::{Cursor, Write};

use serde_json::Value;
use terrakiln::{Backend, Error, Recipe, World};

use crate::support::{Folder, heights};

/// What an `import` step made of its files.
#[derive(Debug, PartialEq)]
pub struct Ground {
    pub size: [u32; 2],
    pub cell_size: f64,
    pub heights: Vec<f64>,
    /// All the warnings, one on each line.
    pub warnings: String,
}

/// Runs `import` with these parameters on the files of a folder.
pub fn try_import(folder: &Folder, parameters: &str) -> terrakiln::Result<Ground> {
    let step: terrakiln::Step = format!("import {parameters}").parse()?;
    let mut recipe = Recipe::default();
    recipe.push(step)?;
    let mut world = World::run(&Recipe::parse_in(&recipe.to_string(), &folder.path(""))?, &Backend::Cpu)?;
    let folder_name = folder.path("").display().to_string();
    Ok(Ground {
        size: [world.size().width(), world.size().height()],
        cell_size: world.cell_size(),
        heights: heights(&mut world),
        warnings: Vec::from_iter(world.warnings()?.iter().map(ToString::to_string))
            .join("\n")
            .replace(&folder_name, ""),
    })
}

/// Runs `import` with these parameters on the files of a folder. It must succeed.
pub fn import(folder: &Folder, parameters: &str) -> Ground {
    try_import(folder, parameters).unwrap_or_else(|error| panic!("{parameters}: {error}"))
}

/// Checks that `import` with these parameters is refused as bad input, by a message that has each of `mentions`.
pub fn assert_refused(folder: &Folder, parameters: &str, mentions: &[&str]) {
    match try_import(folder, parameters) {
        Err(Error::Input(problem)) => {
            let message = problem.message();
            assert!(mentions.iter().all(|word| message.contains(word)), "{message} should name {mentions:?}")
        }
        other => panic!("{parameters} gave {other:?}"),
    }
}

/// The text of an Esri ASCII grid with cells of 10, whose south-west corner is `east` and `north` of (500000,
/// 4000000). Each of `rows` is heights with a space between them.
pub fn ascii_grid([east, north]: [f64; 2], rows: &[&str]) -> String {
    let size = format!("ncols {}\nnrows {}", rows[0].split(' ').count(), rows.len());
    let place = format!("xllcorner {}\nyllcorner {}\ncellsize 10", 500_000.0 + east, 4_000_000.0 + north);
    format!("{size}\n{place}\n{}\n", rows.join("\n"))
}

/// What `gdalinfo` says of a file, as JSON.
pub fn gdal_info(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.tool(&format!("gdalinfo -json -proj4 {name}"))).unwrap()
}

/// The bytes of a zip archive whose members have these names and contents.
pub fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1)))
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Imports the file `name` cut short at each length, and with each of its bytes changed in turn. Each must give a ground
/// or a refusal, and some must give each.
pub fn assert_survives_damage(folder: &Folder, name: &str, parameters: &str) {
    let clean = folder.read(name);
    let mut was_any_read = false;
    let mut was_any_refused = false;
    for at in 0..clean.len() {
        let changed = [b'9', b'0', 0xff].map(|byte| [&clean[..at], &[byte], &clean[at + 1..]].concat());
        for bytes in changed.iter().map(Vec::as_slice).chain([&clean[..at]]) {
            folder.write(name, bytes);
            let mut recipe: Recipe = "size = 2".parse().unwrap();
            recipe.push(format!("import {parameters}").parse().unwrap()).unwrap();
            let recipe = Recipe::parse_in(&recipe.to_string(), &folder.path("")).unwrap();
            match World::run(&recipe, &Backend::Cpu) {
                Ok(_) => was_any_read = true,
                Err(Error::Input(_)) => was_any_refused = true,
                Err(error) => panic!("{name}, at byte {at}: {error}"),
            }
        }
    }
    folder.write(name, clean);
    assert!(was_any_read && was_any_refused, "{name}");
}
