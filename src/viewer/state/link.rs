//! A recipe as the code that follows `#recipe=` in a link: its TOML, compressed by zlib and encoded in base64url.
//!
//! A link comes from a stranger. So it can name no file, and its work is estimated before any is done.

use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};

use crate::automata::Pattern;
use crate::base::{Files, Memory, Result, files, refuse};
use crate::ops::cells::pattern::PutPattern;
use crate::ops::parts::r#use::Use;
use crate::params::Params;
use crate::recipe::{MAX_BYTES, Recipe, Step};

/// The most characters in a link's code. Firefox takes a link of a mebibyte, and Chromium of two.
const MAX_CODE_LENGTH: usize = 1_000_000;
/// A text of more bytes than this is heavy, since parsing cannot be paused and might take more than a second.
const MAX_LIGHT_TEXT_BYTES: usize = 1 << 20;
/// A recipe is heavy if its [work](crate::ops::Op::work) comes to more nanoseconds than this, which is ten seconds.
const MAX_LIGHT_WORK: f64 = 1e10;
/// The work that any step takes, in nanoseconds, to be planned and sent to the GPU.
const WORK_PER_STEP: f64 = 2e6;
/// The work of drawing a grid and reading it back, in nanoseconds for each point.
const WORK_PER_POINT_DRAWN: f64 = 200.0;

/// The code of a link to a recipe. A link holds no file, so a recipe that reads one is refused, unless that is a pattern
/// or a part, whose text goes in its step.
pub fn encode(recipe: &Recipe) -> Result<String> {
    let recipe = recipe.moved_to(Path::new(""));
    let text = text_with_files_inside(&recipe, recipe.steps())?;
    let mut packed = Vec::new();
    ZlibEncoder::new(text.as_bytes(), flate2::Compression::best())
        .read_to_end(&mut packed)
        .expect("a Vec grows to fit");
    let code = URL_SAFE_NO_PAD.encode(packed);
    check_length(code.len(), MAX_CODE_LENGTH)?;
    Ok(code)
}

fn check_length(length: usize, limit: usize) -> Result<()> {
    if length > limit {
        refuse!(OverLimit: "This recipe is too long for a link: save it, and send the file");
    }
    Ok(())
}

/// The TOML of a recipe, or of a part's definition, with the text of each pattern and part in place of its file.
/// `bound` has the same steps with their formulas worked out, and so with their parts.
fn text_with_files_inside(definition: &Recipe, bound: &[Step]) -> Result<String> {
    let mut definition = definition.clone();
    let mut bytes_added = 0;
    for (step, bound) in definition.steps.iter_mut().zip(bound) {
        if step.edited_level().is_some() {
            refuse!("A link cannot hold an edited level: save it, and send the file");
        }
        if let Some(op) = bound.get::<Use>()
            && let Some(part) = bound.part()?
            && bound.inputs().next().is_some()
        {
            let text = text_with_files_inside(&part.definition, &part.steps)?;
            bytes_added += text.len();
            *step =
                step.with(Use { file: None, recipe: Some(text.into()), ..op.clone() }.changes_from(op))?;
        } else if let Some(op) = bound.get::<PutPattern>()
            && let Some(file) = &op.file
            // A pattern's file is text, unless it is gzipped.
            && let Ok(text) = bound.source.files.read_text(&bound.source.folder.join(file), MAX_CODE_LENGTH as u64)
            && Pattern::parse(&text).is_ok()
        {
            bytes_added += text.len();
            *step =
                step.with(PutPattern { file: None, rle: Some(text.into()), ..op.clone() }.changes_from(op))?;
        }
        if let Some(file) = step.values.paths().first() {
            refuse!(
                "A link holds no file, and this recipe reads `{}`: save it, and send both",
                file.display()
            );
        }
        check_length(bytes_added, MAX_BYTES)?;
    }
    let text = definition.to_string();
    check_length(text.len(), MAX_BYTES)?;
    Ok(text)
}

/// What a link turns out to hold.
pub enum Decoded {
    Recipe(Box<Recipe>),
    /// A recipe that the user must be asked about, and why, as a sentence.
    Heavy(String),
}

/// The recipe that a link's code holds. Its steps can read no file, not even by a rule's name. A heavy one is given only
/// if the user `has_agreed` to it.
pub fn decode(code: &str, has_agreed: bool) -> Result<Decoded> {
    // A link that was copied out of a sentence may have brought its punctuation.
    let code = code.trim_end_matches(['=', '.', ',', ')', '>']);
    let Some(bytes) = unpack(code) else { refuse!(Syntax: "This link is damaged, or was cut short") };
    // A text that is past the limit of a recipe is refused below, without being parsed.
    if !has_agreed && (MAX_LIGHT_TEXT_BYTES..=MAX_BYTES).contains(&bytes.len()) {
        return Ok(Decoded::Heavy(format!("Its text is {} kB long.", bytes.len() / 1000)));
    }
    let no_files = Files::from(&Memory::default());
    let recipe = Recipe::parse_reading(&files::text(&bytes), &no_files, Path::new(""));
    let recipe = recipe.map_err(|error| error.at("This link's recipe"))?;
    check_names_no_file(recipe.steps())?;
    match if has_agreed { None } else { why_heavy(&recipe) } {
        Some(reason) => Ok(Decoded::Heavy(reason)),
        None => Ok(Decoded::Recipe(recipe.into())),
    }
}

/// Refuses steps that name a file, and parts that have such a step at any depth, even one that is switched off.
fn check_names_no_file(steps: &[Step]) -> Result<()> {
    for step in steps {
        if let Some(file) = step.values.paths().first() {
            refuse!("This link names the file `{:.200}`, which a link may not", file.to_string_lossy());
        }
        if let Some(part) = step.part()? {
            check_names_no_file(&part.steps)?;
        }
    }
    Ok(())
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

/// A sentence that says what makes a recipe heavy, or `None` if it is light.
fn why_heavy(recipe: &Recipe) -> Option<String> {
    // Finding the grid's size may read a pattern, so the work that needs no grid is weighed first.
    why_steps_are_heavy(recipe, 0.0).or_else(|| {
        let size = recipe.grid_size().ok()?;
        let points = f64::from(size.width) * f64::from(size.height);
        if WORK_PER_POINT_DRAWN * points > MAX_LIGHT_WORK {
            return Some(format!("Its grid has {size} points."));
        }
        why_steps_are_heavy(recipe, points)
    })
}

/// As [`why_heavy`], for only the steps, on a grid of so many points. A part's work is that of the steps in it.
fn why_steps_are_heavy(recipe: &Recipe, points: f64) -> Option<String> {
    let work_of = |step: &Step| -> f64 {
        step.leaves().iter().map(|leaf| WORK_PER_STEP + leaf.operation.work(points)).sum()
    };
    let works = Vec::from_iter(recipe.steps().iter().map(work_of));
    let total: f64 = works.iter().sum();
    if total <= MAX_LIGHT_WORK {
        return None;
    }
    Some(match works.iter().position(|work| *work > 0.5 * total) {
        Some(index) => format!("Most of the work is in step {} ({}).", index + 1, recipe.steps()[index].op()),
        None => format!("It runs {} steps.", recipe.enabled_steps().count()),
    })
}
