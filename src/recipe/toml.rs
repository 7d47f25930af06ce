//! Reading and writing recipes as TOML.
//!
//! The user's comments and layout are kept, and an error names its line. Long lists are hidden from the parser to save
//! memory, as `params::lists` explains.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use toml_edit::{Array, ArrayOfTables, Document, DocumentMut, Item, Table, Value as Toml, de};

use super::migration::{Migration, NEWEST_VERSION, VERSIONS};
use super::scale::{CELL_SIZE, EXTENT, Scale};
use super::step::table_of;
use super::{Climate, Counts, Recipe, Step};
use crate::base::{Cause, Choice, Error, Problem, Result, Size, choice, refuse, unknown};
use crate::ops::Declaration;
use crate::params::{HEIGHTS, Kind, Param, Typed, Value, lists, number, shown, write};

/// The greatest length of a recipe's text, in bytes.
pub const MAX_BYTES: usize = 16 << 20;
/// A seed that is written as a float must be under this, since above 2^53 a float no longer names one integer.
const MAX_EXACT_FLOAT: f64 = 9e15;

choice! {
    /// A top-level key of a recipe.
    enum RecipeKey {
        Version = "version",
        Size = "size",
        Seed = "seed",
        CellSize = "cell_size",
        Extent = "extent",
        SeaLevel = "sea_level",
        Climate = "climate",
        Step = "step",
    }
}

impl RecipeKey {
    /// The keys that hold one of the recipe's own values, which a program may set.
    const SETTINGS: &[Self] =
        &[Self::Size, Self::Seed, Self::CellSize, Self::Extent, Self::SeaLevel, Self::Climate];

    /// The key of this name, which must be one of `allowed`.
    fn named(name: &str, allowed: &[Self]) -> Result<Self> {
        let Some(key) = allowed.iter().find(|key| key.name() == name) else {
            let names = Vec::from_iter(allowed.iter().map(|key| key.name()));
            refuse!(UnknownName: "{}", unknown("key", name, &names));
        };
        Ok(*key)
    }
}

pub(super) const SEA_LEVEL: Param =
    Param::bare("sea_level", Kind::Real { min: *HEIGHTS.start(), max: *HEIGHTS.end() });
const CLIMATE: Param = Param::bare("climate", Kind::Choice(Climate::NAMES));

impl Recipe {
    /// A copy of the recipe with the top-level keys of any map or struct: `size`, `seed`, `cell_size`, `extent`,
    /// `sea_level` and `climate`. With an extent, one number for `size` is the longer side, and the shape stays.
    pub fn with_values(&self, values: &impl serde::Serialize) -> Result<Self> {
        let values = table_of(values)?;
        let mut recipe = Self { scale: None, ..self.clone() };
        for (name, item) in &values {
            let key = RecipeKey::named(name, RecipeKey::SETTINGS)?;
            recipe.read_key(key, item).map_err(|error| error.about_parameter(name))?;
        }
        recipe.scale = recipe.scale.or(self.scale);
        if recipe.extent().is_some()
            && let Some(side) = values.get("size").and_then(number)
        {
            recipe.size = self.size;
            recipe.set_detail(side as u32)?;
        }
        Ok(recipe)
    }

    /// Reads the value of one top-level key. The version and the steps are left to the caller.
    fn read_key(&mut self, key: RecipeKey, item: &Item) -> Result<()> {
        let real = |param: Param| param.read(item).map(|_| number(item));
        match key {
            RecipeKey::Size => self.size = Some(read_size(item)?),
            RecipeKey::Seed => self.seed = read_seed(item)?,
            RecipeKey::CellSize | RecipeKey::Extent if self.scale.is_some() => {
                refuse!("give either extent or cell_size, and not both: each sets the other")
            }
            RecipeKey::CellSize => self.scale = real(CELL_SIZE)?.map(Scale::CellSize),
            RecipeKey::Extent => self.scale = real(EXTENT)?.map(Scale::Extent),
            RecipeKey::SeaLevel => self.sea_level = real(SEA_LEVEL)?,
            RecipeKey::Climate => self.climate = Climate::from_value(&CLIMATE.read(item)?),
            RecipeKey::Version | RecipeKey::Step => {}
        }
        Ok(())
    }
}

fn read_version(item: &Item) -> Result<u32> {
    match VERSIONS.into_iter().find(|version| number(item) == Some(f64::from(*version))) {
        Some(version) => Ok(version),
        None => refuse!(
            "version = {} is unknown to this terrakiln, which reads recipe versions up to {NEWEST_VERSION}",
            shown(item)
        ),
    }
}

/// Reads a size, given as one number, as `[width, height]` or as text such as `"64x48"`.
fn read_size(item: &Item) -> Result<Size> {
    let side = |item: &Item| number(item).filter(|n| n.fract() == 0.0).map(|n| n as i64);
    let sides: Vec<_> = match (item.as_array(), item.as_str()) {
        (Some(array), _) => array.iter().map(|value| side(&value.clone().into())).collect(),
        (_, Some(text)) => return text.parse(),
        _ => vec![side(item); 2],
    };
    match sides[..] {
        [Some(width), Some(height)] => Size::new(width, height),
        _ => refuse!("size = {} is not allowed: it must be a whole number or [width, height]", shown(item)),
    }
}

/// Reads a seed, given as a number or, since TOML's integers end at 2^63, as text.
fn read_seed(item: &Item) -> Result<u64> {
    let exact = |n: &f64| n.fract() == 0.0 && (0.0..MAX_EXACT_FLOAT).contains(n);
    let seed = match item.as_value() {
        Some(Toml::Integer(n)) => u64::try_from(*n.value()).ok(),
        Some(Toml::String(text)) => text.value().trim().parse().ok(),
        _ => item.as_float().filter(exact).map(|n| n as u64),
    };
    match seed {
        Some(seed) => Ok(seed),
        None => {
            refuse!("seed = {} is not allowed: it must be a whole number from 0 to {}", shown(item), u64::MAX)
        }
    }
}

/// Reads a seed from the command line or a link.
pub fn parse_seed(text: &str) -> Result<u64> {
    match text.trim().parse() {
        Ok(seed) => Ok(seed),
        Err(_) => refuse!("`{text}` is not a seed, which is a whole number from 0 to {}", u64::MAX),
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

impl FromStr for Recipe {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            refuse!(OverLimit: "a recipe may be at most {} MiB", MAX_BYTES >> 20);
        }
        let parsed = parse_document(text);
        let quoted = parsed.as_ref().err().and_then(|error| quote_large_seed(text, error.span()?));
        let text = quoted.as_deref().unwrap_or(text);
        let parsed = if quoted.is_some() { parse_document(text) } else { parsed };
        let mut document = parsed.map_err(|error| syntax_error(&error, text))?;
        let at_key =
            |error: Error, key: &str| on_line(error.about_parameter(key), text, |root| root.key(key)?.span());

        // A later version's other keys mean nothing to us, so this comes first.
        let version = document.get("version").map_or(Ok(NEWEST_VERSION), read_version);
        let mut migration = Migration::from_version(version.map_err(|error| at_key(error, "version"))?);
        let mut recipe = Self::default();
        for (name, item) in document.iter() {
            let key = RecipeKey::named(name, RecipeKey::ALL).map_err(|error| at_key(error, name))?;
            recipe.read_key(key, item).map_err(|error| at_key(error, name))?;
        }

        let tables = document.remove("step").map(step_tables).transpose();
        let tables = tables.map_err(|error| at_key(error, "step"))?.unwrap_or_default();
        recipe.preamble = document;
        let mut counts = Counts::default();
        for (index, mut table) in tables.into_iter().enumerate() {
            migration.migrate(&mut table);
            let op = table.get("op").and_then(|name| Declaration::named(name.as_str()?).ok());
            let step = Step::from_table(table).map_err(|error| {
                let key = error.problem().and_then(Problem::parameter).unwrap_or("op").to_owned();
                let op = op.map(|op| format!(" ({})", op.name)).unwrap_or_default();
                let number = index + 1;
                on_line(error.at(format_args!("step {number}{op}")).about_step(number), text, |root| {
                    let step = root.get("step")?.get(index)?;
                    step.get(&key).or(step.get("op")).and_then(Item::span).or(step.span())
                })
            })?;
            recipe.push_after(counts.next(&step), step)?;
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
        let size = self.size.map(|size| Array::from_iter(size.sides().as_i64vec2().to_array()).into());
        let seed = i64::try_from(self.seed).map_or_else(|_| self.seed.to_string().into(), Toml::from);
        let reals =
            [(CELL_SIZE, self.stated_cell_size()), (EXTENT, self.extent()), (SEA_LEVEL, self.sea_level)]
                .map(|(param, real)| (param.name, real.map(|real| param.kind.to_toml(&Value::Real(real)))));
        for (key, value) in [("size", size), ("seed", Some(seed))].into_iter().chain(reals) {
            match value {
                Some(value) => write(&mut document, key, value),
                None => {
                    document.remove(key);
                }
            }
        }
        if self.climate != Climate::default() || document.contains_key("climate") {
            write(&mut document, "climate", self.climate.name().into());
        }
        let in_list_order = |step: &Step| {
            let mut table = Table::clone(&step.table);
            forget_position(&mut table);
            table
        };
        document["step"] = Item::ArrayOfTables(self.steps.iter().map(in_list_order).collect());
        document.fmt(f)
    }
}
