//! Choosing a name for a new variable.

use crate::formula::{EXTENT, FUNCTIONS, POINT_NAMES, SEA_LEVEL, is_name};
use crate::params::names::{NONE, ROAD, WATER};
use crate::recipe::{Recipe, Step};

/// The most words that a name takes from any one phrase, such as a step's label.
const MAX_WORDS_OF_PHRASE: usize = 2;
/// The most characters that a name takes from its phrases, which leaves room for a number.
const MAX_LENGTH: usize = 48;
/// Words that would only make a name longer.
const SMALL_WORDS: [&str; 8] = ["a", "an", "the", "of", "at", "on", "in", "and"];

/// Whether a name means nothing yet in any formula or mask of a recipe.
pub fn is_free(recipe: &Recipe, name: &str) -> bool {
    let is_built_in = [EXTENT, SEA_LEVEL, WATER, ROAD, NONE].contains(&name)
        || POINT_NAMES.contains(&name)
        || FUNCTIONS.iter().any(|(function, ..)| *function == name)
        || name.parse::<f64>().is_ok();
    let is_written = |step: &Step| step.effects().writes_to(name);
    is_name(name)
        && !is_built_in
        && recipe.variable(name).is_none()
        && !recipe.reads_name(name)
        && !recipe.steps().iter().any(is_written)
}

/// A name that is free in a recipe, made from the words of some phrases, as `range_height` is from "The range" and "Height".
pub fn free_name(recipe: &Recipe, phrases: &[&str]) -> String {
    let mut words = Vec::new();
    for phrase in phrases {
        let all = phrase.split(|character: char| !character.is_ascii_alphanumeric()).map(str::to_lowercase);
        for word in
            all.filter(|word| !word.is_empty() && !SMALL_WORDS.contains(&&**word)).take(MAX_WORDS_OF_PHRASE)
        {
            if !words.contains(&word) {
                words.push(word);
            }
        }
    }
    let mut stem = format!("{:.MAX_LENGTH$}", words.join("_"));
    if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
        stem = format!("knob_{stem}").trim_end_matches('_').into();
    }
    let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| is_free(recipe, name)).expect("the numbers do not end")
}
