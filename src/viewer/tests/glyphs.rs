//! Tests that the fonts have every character that the interface shows. egui draws an empty box for one that they lack.

use std::collections::BTreeSet;
use std::path::Path;

use egui::{FontId, Shape};

use super::Rig;

/// The characters among these that the font of ordinary text lacks.
fn missing(rig: &Rig, characters: impl Iterator<Item = char>) -> BTreeSet<char> {
    let mut all = BTreeSet::from_iter(characters.filter(|character| !character.is_ascii()));
    rig.harness
        .ctx
        .fonts_mut(|fonts| all.retain(|character| !fonts.has_glyph(&FontId::default(), *character)));
    all
}

/// Adds the lines of every Rust file and recipe in a folder, but for comments in Rust and the files of tests.
fn gather_text(folder: &Path, text: &mut String) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("tests") {
            gather_text(&path, text);
        } else if path.extension().is_some_and(|extension| extension == "rs" || extension == "toml") {
            let file = std::fs::read_to_string(path).unwrap();
            let code = file.lines().take_while(|line| *line != "mod tests {");
            // An op's doc comments are its help.
            let has_help = file.contains("params! {");
            text.extend(code.filter(|line| has_help || !line.trim_start().starts_with("//")));
        }
    }
}

#[test]
fn the_fonts_have_every_character_in_the_interfaces_own_text() {
    let rig = Rig::new(&[]);
    let mut text = String::new();
    for folder in ["src/viewer", "src/ops", "src/params", "src/formula", "assets/recipes", "assets/parts"] {
        gather_text(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut text);
    }
    assert!(
        text.contains('°') && missing(&rig, "\u{1f4cb}".chars()).len() == 1,
        "the search can find a fault"
    );
    assert_eq!(missing(&rig, text.chars()), BTreeSet::new());
}

#[test]
fn the_fonts_have_every_character_of_the_open_colour_picker() {
    let mut rig = Rig::new(&["noise", "material"]);
    rig.click("Colour");
    let mut text = String::new();
    for clipped in &rig.harness.output().shapes {
        if let Shape::Text(shape) = &clipped.shape {
            text += shape.galley.text();
        }
    }
    assert!(text.contains('#'), "the picker is open");
    assert_eq!(missing(&rig, text.chars()), BTreeSet::new());
}
