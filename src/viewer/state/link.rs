//! A recipe as the code that follows `#recipe=` in a link: its TOML, compressed by zlib and encoded in base64url.

use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};

use crate::automata::Pattern;
use crate::base::{Memory, Result, files, refuse};
use crate::ops::cells::pattern::PutPattern;
use crate::params::Params;
use crate::recipe::{MAX_BYTES, Recipe, Step};

/// The most characters in a link's code. Firefox takes a link of a mebibyte, and Chromium of two.
const MAX_CODE_LENGTH: usize = 1_000_000;

/// The code of a link to a recipe. A link holds no file, so a recipe that reads one is refused, unless it is a pattern
/// whose text can go in the step.
pub fn encode(recipe: &Recipe) -> Result<String> {
    let mut recipe = recipe.moved_to(Path::new(""));
    for step in &mut recipe.steps {
        if step.edited_level().is_some() {
            refuse!("A link cannot hold an edited level: save it, and send the file");
        }
        // A pattern's file is text, unless it is gzipped, and a step can hold that itself.
        if let Some(pattern) = step.get::<PutPattern>()
            && let Some(file) = &pattern.file
            && let Ok(text) = step.source.files.read_text(file, MAX_CODE_LENGTH as u64)
            && Pattern::parse(&text).is_ok()
        {
            *step = step.with(
                PutPattern { file: None, rle: Some(text.into()), ..pattern.clone() }.changes_from(pattern),
            )?;
        }
    }
    if let Some(file) = recipe.steps().iter().flat_map(Step::inputs).next() {
        refuse!("A link holds no file, and this recipe reads `{}`: save it, and send both", file.display());
    }
    let mut packed = Vec::new();
    let text = recipe.to_string();
    ZlibEncoder::new(text.as_bytes(), flate2::Compression::best())
        .read_to_end(&mut packed)
        .expect("a Vec grows to fit");
    let code = URL_SAFE_NO_PAD.encode(packed);
    if code.len() > MAX_CODE_LENGTH {
        refuse!(OverLimit: "This recipe is too long for a link: save it, and send the file");
    }
    Ok(code)
}

/// The recipe that a link's code holds. Its steps can read no file, not even by a rule's name.
pub fn decode(code: &str) -> Result<Recipe> {
    // A link that was copied out of a sentence may have brought its punctuation.
    let code = code.trim_end_matches(['=', '.', ',', ')', '>']);
    let Some(bytes) = unpack(code) else { refuse!(Syntax: "This link is damaged, or was cut short") };
    let recipe = files::text(&bytes).parse::<Recipe>().map_err(|error| error.at("This link's recipe"))?;
    if let Some(file) = recipe.steps().iter().flat_map(Step::inputs).next() {
        refuse!("This link names the file `{:.200}`, which a link may not", file.to_string_lossy());
    }
    Ok(recipe.reading_from(&Memory::default()))
}

/// The bytes that a code stands for, cut off just past the longest recipe, or `None` if the code is damaged.
fn unpack(code: &str) -> Option<Vec<u8>> {
    let packed = URL_SAFE_NO_PAD.decode(code).ok()?;
    if packed.is_empty() {
        return None;
    }
    let mut bytes = Vec::new();
    ZlibDecoder::new(&packed[..]).take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
