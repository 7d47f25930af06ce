//! The list of names that opens over a formula's box as it is typed in.
//!
//! It offers the names that start with the word before the cursor, or all of them where the formula needs a value next.

use egui::{CompletionOutput, CompletionPopup, CompletionQuery, Id, Suggestion, TextEdit, Ui};

use super::controls::summary;
use crate::formula::{EXTENT, KEYWORDS, SEA_LEVEL, functions};
use crate::params::names::{CELLS, SLOPE};
use crate::recipe::Recipe;

/// The names that every formula has, each with what it means.
const SETTINGS: [(&str, &str); 2] = [(EXTENT, "the longer side"), (SEA_LEVEL, "the sea's height")];
/// The names that a formula for each point has besides the fields, each with what it means.
const AT_EACH_POINT: [(&str, &str); 4] =
    [(SLOPE, "in degrees"), ("u", "0 to 1, eastwards"), ("v", "0 to 1, southwards"), (CELLS, "1 if live")];

/// The names that one formula can use.
pub struct Vocabulary<'a> {
    pub recipe: &'a Recipe,
    /// The variable that the formula gives, which it cannot read.
    pub own_name: Option<&'a str>,
    /// For a formula for each point, the fields that are written before its step.
    pub fields: Option<&'a [String]>,
}

/// Whether a character can be part of a name.
pub fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

impl Vocabulary<'_> {
    /// Every name: the variables, the fields, the built-in names and then the functions.
    fn all(&self) -> Vec<Suggestion> {
        let described = |(name, meaning): (&str, &str)| Suggestion::new(name).description(meaning);
        let mut all = Vec::new();
        for name in self.recipe.variables().iter().map(|variable| &*variable.name) {
            if let Some(value) = self.recipe.value_of(name).filter(|_| self.own_name != Some(name)) {
                all.push(described((name, &summary(value))));
            }
        }
        if let Some(fields) = self.fields {
            all.extend(fields.iter().map(|field| described((field, "a field"))));
            all.extend(AT_EACH_POINT.map(described));
        }
        all.extend(SETTINGS.map(described));
        all.extend(functions().map(|(name, usage)| Suggestion::new(format!("{name}(")).content(usage)));
        all
    }

    /// The names to offer for the word before the cursor.
    fn suggest(&self, query: &CompletionQuery) -> Vec<Suggestion> {
        let before = String::from_iter(query.text.chars().take(query.word_range.start.0));
        let after = String::from_iter(query.text.chars().skip(query.word_range.end.0));
        let mut all = self.all();
        // While the list is open it takes Enter, so it must be shut wherever the formula may be finished.
        let is_wanted = if query.word.is_empty() {
            let last = before.trim_end();
            let follows_keyword = ["and", "or", "not"].contains(&last.rsplit(' ').next().unwrap_or_default());
            let follows_value =
                last.ends_with(|last| is_in_name(last) || ")].".contains(last)) && !follows_keyword;
            !follows_value && after.trim_start().chars().next().is_none_or(|next| ")],".contains(next))
        } else {
            let is_whole = KEYWORDS.contains(&query.word) || all.iter().any(|name| name.insert == query.word);
            let is_number = query.word.starts_with(|first: char| first.is_ascii_digit());
            !is_whole && !is_number && !before.ends_with('.') && !after.starts_with(is_in_name)
        };
        let start = query.word.to_lowercase();
        let later_word = format!("_{start}");
        all.retain(|name| {
            let name = name.insert.to_lowercase();
            is_wanted && (name.starts_with(&start) || name.contains(&later_word))
        });
        all
    }
}

/// Shows a text box under this id, and offers the names of a vocabulary if one is given.
pub fn show(ui: &mut Ui, id: Id, editor: TextEdit, vocabulary: Option<&Vocabulary>) -> CompletionOutput {
    let suggest = |query: &CompletionQuery| vocabulary.map(|names| names.suggest(query)).unwrap_or_default();
    CompletionPopup::new(id).word_boundary(|character| !is_in_name(character)).show(ui, editor, suggest)
}
