//! Naming the recipe's variables, and finding those that follow one.

use crate::base::{Result, refuse};
use crate::formula::{EXTENT, POINT_NAMES, SEA_LEVEL, functions, is_name};
use crate::params::names::{NONE, ROAD, WATER};
use crate::recipe::Recipe;

/// The most words that a name takes from any one phrase, such as a step's label.
const MAX_WORDS_OF_PHRASE: usize = 2;
/// The most characters that a name takes from its phrases, which leaves room for a number.
const MAX_LENGTH: usize = 48;
/// Words that would only make a name longer.
const SMALL_WORDS: [&str; 8] = ["a", "an", "the", "of", "at", "on", "in", "and"];

/// Whether a mask or a formula for each point would take a name for something that each point has.
fn is_known_at_each_point(recipe: &Recipe, name: &str) -> bool {
    POINT_NAMES.contains(&name)
        || name == NONE
        || recipe.steps().iter().any(|step| step.effects().writes_to(name))
}

/// Whether a name means nothing yet in any formula or mask of a recipe.
fn is_free(recipe: &Recipe, name: &str) -> bool {
    let is_built_in = [EXTENT, SEA_LEVEL, WATER, ROAD].contains(&name)
        || functions().any(|(function, _)| function == name)
        || name.parse::<f64>().is_ok();
    is_name(name)
        && !is_built_in
        && recipe.variable(name).is_none()
        && !recipe.reads_name(name)
        && !is_known_at_each_point(recipe, name)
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

/// The first name that is free in a recipe among a stem followed by 1, 2 and so on, such as `site1`.
pub fn numbered_name(recipe: &Recipe, stem: &str) -> String {
    let mut names = (1..).map(|number| format!("{stem}{number}"));
    names.find(|name| is_free(recipe, name)).expect("the numbers do not end")
}

/// The name that was meant by what the user typed. Spaces become `_`, since a knob's caption shows that as a space.
pub fn typed_name(typed: &str) -> String {
    typed.trim().replace(' ', "_")
}

/// Renames a variable in every formula. A field's name is refused, since no mask could then use that field.
pub fn rename(recipe: &mut Recipe, old: &str, new: &str) -> Result<()> {
    if is_known_at_each_point(recipe, new) {
        refuse!("`{new}` is taken: masks and formulas know a field by that name");
    }
    recipe.rename_variable(old, new)
}

/// A variable's name, and then those of the variables whose formulas read it, however indirectly.
pub fn with_followers<'a>(recipe: &'a Recipe, name: &'a str) -> Vec<&'a str> {
    let mut found = vec![name];
    let mut searched = 0;
    while let Some(&leader) = found.get(searched) {
        searched += 1;
        for variable in recipe.variables().iter().filter(|variable| variable.expression.reads(leader)) {
            if !found.contains(&&*variable.name) {
                found.push(&variable.name);
            }
        }
    }
    found
}
