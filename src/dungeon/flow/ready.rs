//! The flows that come with terrakiln, which a recipe names by one word. Their text is in `assets/flows`.

use include_dir::{Dir, include_dir};

use crate::base::{Result, refuse, unknown};

static FLOWS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/flows");

/// The name of each ready flow, in alphabetical order.
pub fn names() -> Vec<&'static str> {
    FLOWS.files().filter_map(|file| file.path().file_stem()?.to_str()).collect()
}

/// The text that a step's `flow` stands for. One word is the name of a ready flow, and anything else is its own text.
pub fn text_of(flow: &str) -> Result<&str> {
    let word = flow.trim();
    let is_one_word = !word.is_empty()
        && word.chars().all(|character| character.is_alphanumeric() || "_./\\".contains(character));
    let is_path = word.ends_with(".txt") && !word.contains(['\n', '#']);
    if !is_one_word && !is_path {
        return Ok(flow);
    }
    let file = FLOWS.get_file(format!("{}.txt", word.to_lowercase()));
    match file.and_then(include_dir::File::contents_utf8) {
        Some(text) => Ok(text),
        None => {
            let remedy = "or give the text of your own flow, and not a file, such as \"start - hall - exit\"";
            refuse!(UnknownName: "{}, {remedy}", unknown("ready flow", word, &names()))
        }
    }
}
