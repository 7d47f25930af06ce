//! Reading and writing recipes as TOML.
//!
//! The user's comments and layout are kept, and an error names its line. Long lists are hidden from the parser to save
//! memory, as `params::lists` explains.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use toml_edit::{Array, ArrayOfTables, Document, DocumentMut, Item, Table, de};

use super::migration::{Migration, NEWEST_VERSION, VERSIONS};
use super::settings::{RecipeKey, check_one_scale};
use super::variables::VARIABLES;
use super::{Counts, Recipe, Step};
use crate::base::{Cause, Choice, Error, Files, Memory, Result, refuse};
use crate::ops::Declaration;
use crate::params::{lists, number, shown, write};

/// The greatest length of a recipe's text, in bytes.
pub const MAX_BYTES: usize = 16 << 20;

fn read_version(item: &Item) -> Result<u32> {
    match VERSIONS.into_iter().find(|version| number(item) == Some(f64::from(*version))) {
        Some(version) => Ok(version),
        None => refuse!(
            "version = {} is unknown to this terrakiln, which reads recipe versions up to {NEWEST_VERSION}",
            shown(item)
        ),
    }
}

/// The text with quotes around `span`, if the parser stopped there at a seed too large for TOML's integers.
fn quote_large_seed(text: &str, span: Range<usize>) -> Option<String> {
    let before = text.get(..span.start)?;
    let digits = text.get(span.clone())?;
    let after = text.get(span.end..)?;
    let is_seed = before.trim_end().strip_suffix('=')?.trim_end().ends_with("seed");
    if !is_seed {
        return None;
    }
    let seed: u128 = digits.replace('_', "").parse().ok()?;
    Some(format!("{before}\"{seed}\"{after}"))
}

/// The steps' tables, from the value of the key `step`.
fn step_tables(item: Item) -> Result<ArrayOfTables> {
    if item.as_array().is_some_and(Array::is_empty) {
        return Ok(ArrayOfTables::new());
    }
    item.into_array_of_tables().map_err(|_| {
        Error::input("each step must start with [[step]], in double brackets").because(Cause::Syntax)
    })
}

/// Parses a recipe's TOML, leaving its long lists to be parsed when they are read.
fn parse_document(text: &str) -> Result<DocumentMut, de::Error> {
    let blanked = lists::hide(text, "step");
    match Document::parse(&*blanked) {
        Ok(parsed) => Ok(lists::editable(parsed, text)),
        Err(error) => {
            // The message should quote the line as it was typed, with no list blanked.
            let mut error = de::Error::from(error);
            error.set_input(Some(text));
            Err(error)
        }
    }
}

/// Says that an error is on the line of a recipe where `find` finds something.
///
/// An editable document has no positions, and keeping one that has would double the memory, so the text is parsed again.
fn on_line(error: Error, text: &str, find: impl FnOnce(&Table) -> Option<Range<usize>>) -> Error {
    let blanked = lists::hide(text, "step");
    let span = Document::parse(&*blanked).ok().and_then(|parsed| find(parsed.as_table()));
    let line = text[..span.map_or(0, |span| span.start)].matches('\n').count() + 1;
    error.at(format_args!("line {line}")).about_line(line)
}

/// The error for a recipe's `text` that is not TOML. The parser's message quotes the line already.
fn syntax_error(error: &de::Error, text: &str) -> Error {
    let refusal = Error::input(error.to_string().trim_end()).because(Cause::Syntax);
    match error.span().and_then(|span| text.get(..span.start)) {
        Some(before) => refusal.about_line(before.matches('\n').count() + 1),
        None => refusal,
    }
}

/// Says that an error is on the line of the step, the variable or the top-level key that it is about.
fn locate(error: Error, text: &str) -> Error {
    let Some(problem) = error.problem().cloned() else { return error };
    let key = problem.parameter();
    on_line(error, text, |root| match (problem.step(), key.and_then(|key| key.strip_prefix("variables."))) {
        (Some(number), _) => {
            let step = root.get("step")?.get(number - 1)?;
            key.and_then(|key| step.get(key)).or(step.get("op")).and_then(Item::span).or(step.span())
        }
        (None, Some(name)) => root.get(VARIABLES)?.as_table_like()?.key(name)?.span(),
        (None, None) => root.key(key?)?.span(),
    })
}

impl FromStr for Recipe {
    type Err = Error;

    /// Parses a recipe. It reads no file, so a part's file is first looked at when the recipe is planned.
    fn from_str(text: &str) -> Result<Self> {
        let recipe = Self::parse_reading(text, &(&Memory::default()).into(), Path::new(""))?;
        Ok(recipe.reading(&Files::default(), Path::new("")))
    }
}

impl Recipe {
    /// What the recipe makes, if its first line is a comment that says so.
    pub(crate) fn description(&self) -> Option<String> {
        Some(self.preamble.to_string().trim_start().lines().next()?.strip_prefix('#')?.trim().into())
    }

    /// Parses a recipe whose steps read from `files`, with their relative paths starting from `folder`.
    pub(crate) fn parse_reading(text: &str, files: &Files, folder: &Path) -> Result<Self> {
        let mut recipe = Self::parse_unbound(text)?.reading(files, folder);
        recipe.bind().map_err(|error| locate(error, text))?;
        Ok(recipe)
    }

    /// Parses a recipe, and leaves its formulas pending.
    pub(super) fn parse_unbound(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            refuse!(OverLimit: "a recipe may be at most {} MiB", MAX_BYTES >> 20);
        }
        let parsed = parse_document(text);
        let quoted = parsed.as_ref().err().and_then(|error| quote_large_seed(text, error.span()?));
        let text = quoted.as_deref().unwrap_or(text);
        let parsed = if quoted.is_some() { parse_document(text) } else { parsed };
        let document = parsed.map_err(|error| syntax_error(&error, text))?;
        Self::from_document(document).map_err(|error| locate(error, text))
    }

    /// Reads a recipe from its TOML. An error says which step, variable or key it is about.
    fn from_document(mut document: DocumentMut) -> Result<Self> {
        // A later version's other keys mean nothing to us, so this comes first.
        let version = document.get("version").map_or(Ok(NEWEST_VERSION), read_version);
        let mut migration =
            Migration::from_version(version.map_err(|error| error.about_parameter("version"))?);
        let mut recipe = Self::default();
        for (name, item) in document.iter() {
            let read = RecipeKey::named(name, RecipeKey::ALL).and_then(|key| recipe.read_key(key, item));
            read.map_err(|error| error.or_about_parameter(name))?;
        }
        check_one_scale(&document)?;

        let tables = document.remove("step").map(step_tables).transpose();
        let tables = tables.map_err(|error| error.about_parameter("step"))?.unwrap_or_default();
        recipe.preamble = document;
        let mut counts = Counts::default();
        for (index, mut table) in tables.into_iter().enumerate() {
            migration.migrate(&mut table);
            let op = table.get("op").and_then(|name| Declaration::named(name.as_str()?).ok());
            let op = op.map(|op| format!(" ({})", op.name)).unwrap_or_default();
            let number = index + 1;
            let blame = |error: Error| error.at(format_args!("step {number}{op}")).about_step(number);
            let step = Step::from_table(table).map_err(blame)?;
            let step = recipe.numbered(counts.next(&step), step).map_err(blame)?;
            recipe.steps.push(step);
        }
        Ok(recipe)
    }
}

/// Clears the positions of a table and those inside it. A table is otherwise written back where it was read, even if
/// its step has moved.
fn forget_position(table: &mut Table) {
    table.set_position(None);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => forget_position(inner),
            Item::ArrayOfTables(list) => list.iter_mut().for_each(forget_position),
            Item::None | Item::Value(_) => {}
        }
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut document = self.preamble.clone();
        write(&mut document, "version", i64::from(NEWEST_VERSION).into());
        self.write_settings(&mut document);
        let in_list_order = |step: &Step| {
            let mut table = Table::clone(&step.table);
            forget_position(&mut table);
            table
        };
        document["step"] = Item::ArrayOfTables(self.steps.iter().map(in_list_order).collect());
        document.fmt(f)
    }
}
