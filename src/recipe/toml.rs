//! Reading and writing recipes as TOML.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use toml_edit::{Array, ArrayOfTables, Document, DocumentMut, Item, Table, Value as Toml, de};

use super::migration::{Migration, NEWEST_VERSION, VERSIONS};
use super::scale::{CELL_SIZE, EXTENT, Scale};
use super::step::table_of;
use super::{Climate, Counts, Recipe, Step};
use crate::base::{Cause, Choice, Error, Problem, Result, Size, refuse, unknown};
use crate::ops::Declaration;
use crate::params::{HEIGHTS, Kind, Param, Typed, Value, lists, number, shown, write};

pub const MAX_BYTES: usize = 16 << 20;
const KEYS: [&str; 8] = ["version", "size", "seed", "cell_size", "extent", "sea_level", "climate", "step"];

pub(super) const SEA_LEVEL: Param =
    Param::bare("sea_level", Kind::Real { min: *HEIGHTS.start(), max: *HEIGHTS.end() });
const CLIMATE: Param = Param::bare("climate", Kind::Choice(Climate::NAMES));

impl Recipe {
    /// The same recipe with the top-level keys of any map or struct: `size`, `seed`, `cell_size`, `extent`,
    /// `sea_level` and `climate`. With an extent, one number for `size` is the longer side, and the shape stays.
    pub fn with_values(&self, values: &impl serde::Serialize) -> Result<Self> {
        let values = table_of(values)?;
        let mut recipe = Self { scale: None, ..self.clone() };
        for (key, item) in &values {
            if ["version", "step"].contains(&key) {
                refuse!(UnknownName: "{}", unknown("key", key, &KEYS[1..KEYS.len() - 1]));
            }
            recipe.read_key(key, item)?;
        }
        recipe.scale = recipe.scale.or(self.scale);
        let side = values.get("size").and_then(number).filter(|_| recipe.extent().is_some());
        if let Some(side) = side {
            recipe.size = self.size;
            recipe.set_detail(side as u32)?;
        }
        Ok(recipe)
    }

    fn read_key(&mut self, key: &str, item: &Item) -> Result<()> {
        let real = |param: Param| param.read(item).map(|_| number(item));
        match key {
            "size" => self.size = Some(read_size(item)?),
            "seed" => self.seed = read_seed(item)?,
            "cell_size" | "extent" if self.scale.is_some() => {
                refuse!("give either extent or cell_size, and not both: each sets the other")
            }
            "cell_size" => self.scale = real(CELL_SIZE)?.map(Scale::CellSize),
            "extent" => self.scale = real(EXTENT)?.map(Scale::Extent),
            "sea_level" => self.sea_level = real(SEA_LEVEL)?,
            "climate" => self.climate = Climate::from_value(&CLIMATE.read(item)?),
            "version" | "step" => {}
            _ => refuse!(UnknownName: "{}", unknown("key", key, &KEYS)),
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

fn read_seed(item: &Item) -> Result<u64> {
    // Above 2^53 a float no longer names one integer.
    let exact = |n: &f64| n.fract() == 0.0 && (0.0..9e15).contains(n);
    let seed = match item.as_value() {
        Some(Toml::Integer(n)) => u64::try_from(*n.value()).ok(),
        Some(Toml::String(text)) => text.value().trim().parse().ok(),
        _ => item.as_float().filter(exact).map(|n| n as u64),
    };
    let most = u64::MAX;
    let refusal =
        || refuse!("seed = {} is not allowed: it must be a whole number from 0 to {most}", shown(item));
    seed.map_or_else(refusal, Ok)
}

pub fn parse_seed(text: &str) -> Result<u64> {
    let refusal = |_| refuse!("`{text}` is not a seed, which is a whole number from 0 to {}", u64::MAX);
    text.trim().parse().or_else(refusal)
}

/// TOML's integers end at 2^63, and seeds do not: quotes a seed that the parser stopped at.
fn quote_large_seed(text: &str, span: Range<usize>) -> Option<String> {
    let before = text.get(..span.start)?;
    let digits = text.get(span.clone())?;
    let after = text.get(span.end..)?;
    let is_seed = before.trim_end().strip_suffix('=')?.trim_end().ends_with("seed");
    let seed: u128 = digits.replace('_', "").parse().ok().filter(|_| is_seed)?;
    Some(format!("{before}\"{seed}\"{after}"))
}

fn step_tables(item: Item) -> Result<ArrayOfTables> {
    if item.as_array().is_some_and(Array::is_empty) {
        return Ok(ArrayOfTables::new());
    }
    item.into_array_of_tables()
        .map_err(|_| Error::input("each step must start with [[step]], in double brackets"))
}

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
        for (key, item) in document.iter() {
            recipe.read_key(key, item).map_err(|error| at_key(error, key))?;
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

/// A table is otherwise written back where it was read, even if its step has moved.
fn forget_position(table: &mut Table) {
    table.set_position(None);
    for (_, item) in table.iter_mut() {
        item.as_table_mut().into_iter().for_each(forget_position);
        item.as_array_of_tables_mut().into_iter().flat_map(ArrayOfTables::iter_mut).for_each(forget_position);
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
                None => drop(document.remove(key)),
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
