//! A parameter's declaration, and reading a value against it.

use std::sync::Arc;

use glam::DVec2;
use toml_edit::{Array, InlineTable, Item, Value as Toml};

use super::names::{MASK_WORDS, read_name};
use super::points::{self, PLACES, pair_to_toml};
use super::{Colour, Values, colour, lists};
use crate::automata::RuleName;
use crate::base::{Result, refuse, unknown};

const MOST_KNOTS: usize = 64;
/// The most entries in any list. No op takes more, and a longer list is refused before memory is spent on it.
const MOST_ENTRIES: usize = 1_000_000;
/// A longer value is cut short in a message.
const LONGEST_SHOWN: usize = 200;

/// One parameter of an op. It serialises with its default and its kind.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its key in a recipe.
    pub name: &'static str,
    /// What it accepts.
    pub kind: Kind,
    pub(crate) default: Value,
    /// What it means.
    pub help: &'static str,
}

/// What a parameter accepts.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "a bound's name says it all")]
pub enum Kind {
    /// A whole number.
    Whole { min: i64, max: i64 },
    /// Any number.
    Real { min: f64, max: f64 },
    /// One of these words.
    Choice(&'static [&'static str]),
    /// An automaton's rule.
    Rule,
    /// True or false.
    Flag,
    /// Any text.
    Text,
    /// A path, relative to the recipe.
    File,
    /// A path, or a list of paths, relative to the recipe.
    Files,
    /// A field's name.
    Field,
    /// The same, or what else a mask may be.
    Mask,
    /// Two fractions of the grid.
    Place,
    /// A list of those.
    Places { most: usize },
    /// A list of pairs from 0 to 1.
    Curve,
    /// Red, green and blue.
    Colour,
    /// A list of numbers or of text. One alone needs no brackets.
    Many(&'static Kind),
    /// A list of tables with these keys.
    Rows(&'static [Param]),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The default of a parameter that can be left out.
    Unset,
    Whole(i64),
    Real(f64),
    /// An index into the parameter's choices.
    Choice(usize),
    Rule(RuleName),
    Flag(bool),
    Text(Arc<str>),
    /// A place, a list of them or a curve.
    Points(Arc<[DVec2]>),
    Colour(Colour),
    Many(Vec<Value>),
    Rows(Vec<Values>),
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The entries of a list. Any other value is its own only entry, and one that is not set has none.
    pub fn entries(&self) -> &[Self] {
        match self {
            Self::Unset => &[],
            Self::Many(entries) => entries,
            alone => std::slice::from_ref(alone),
        }
    }
}

impl Kind {
    /// Whether its value is a path, or a list of paths.
    pub(crate) fn is_path(self) -> bool {
        matches!(self, Self::File | Self::Files)
    }

    pub(crate) fn takes_path(self) -> bool {
        self.is_path() || matches!(self, Self::Rows(keys) if keys.iter().any(|key| key.kind.takes_path()))
    }

    /// What it accepts, as a phrase.
    pub fn allowed(self) -> String {
        match self {
            Self::Whole { min, max } => format!("a whole number from {min} to {max}"),
            Self::Real { min, max } => format!("a number from {min} to {max}"),
            Self::Choice(names) => format!("one of {}", names.join(", ")),
            Self::Rule => "a rule in Golly's notation, or its name".into(),
            Self::Flag => "true or false".into(),
            Self::Text => "text".into(),
            Self::File => "a path".into(),
            Self::Files => "a path, or a list of paths".into(),
            Self::Field => "a field's name".into(),
            Self::Mask => "none, slope, cells or a field's name".into(),
            Self::Place => "a place, as in [0.5, 0.25]".into(),
            Self::Places { most } => format!("1 to {most} places, as in [[0.2, 0.5], [0.8, 0.5]]"),
            Self::Curve => {
                format!("up to {MOST_KNOTS} pairs from 0 to 1, as in [[0, 0], [0.5, 0.2], [1, 1]]")
            }
            Self::Colour => "[r, g, b] from 0 to 255, or all from 0 to 1, or \"#rrggbb\"".into(),
            Self::Many(each) => format!("a list, each {}", each.allowed()),
            Self::Rows(keys) => {
                format!("a list of {{ {} }}", Vec::from_iter(keys.iter().map(|key| key.name)).join(", "))
            }
        }
    }

    /// `None` if the item is not of this kind, and an error if there is more to say than that.
    fn read(self, name: &str, item: &Item) -> Result<Option<Value>> {
        let word = item.as_str().map(str::trim);
        let is_scalar = item.is_value() && !item.is_array() && !item.is_inline_table();
        Ok(match (self, word) {
            (Self::Whole { min, max }, _) => number(item)
                .filter(|n| n.fract() == 0.0 && (min as f64..=max as f64).contains(n))
                .map(|n| Value::Whole(n as i64)),
            (Self::Real { min, max }, _) => number(item).filter(|n| (min..=max).contains(n)).map(Value::Real),
            (Self::Choice(names), _) => {
                let word = word.map_or_else(|| shown(item), str::to_owned);
                match names.iter().position(|name| name.eq_ignore_ascii_case(&word)) {
                    Some(index) => Some(Value::Choice(index)),
                    None => refuse!(UnknownName: "{}", unknown(&format!("{name} value"), &word, names)),
                }
            }
            (Self::Rule, Some(word)) => Some(Value::Rule(word.parse()?)),
            (Self::Flag, Some(word)) => word.to_lowercase().parse().ok().map(Value::Flag),
            (Self::Flag, None) => item.as_bool().map(Value::Flag),
            (Self::Text | Self::File, Some(_)) => item.as_str().map(|text| Value::Text(text.into())),
            // An unquoted name that happens to read as a number or a date.
            (Self::Text | Self::File, None) if is_scalar => Some(Value::Text(shown(item).into())),
            (Self::Files, Some(word)) if word.starts_with('[') && word.ends_with(']') => {
                refuse!("{name} is not a list in TOML, where paths need quotes, as in [\"a.tif\", \"b.tif\"]")
            }
            (Self::Files, _) => match read_list(name, item, |_, entry| Self::File.read(name, entry))? {
                Some(paths) if paths.len() > 1 => Some(Value::Many(paths)),
                Some(mut paths) => paths.pop(),
                None => None,
            },
            (Self::Field | Self::Mask, _) if is_scalar => {
                let words = if matches!(self, Self::Mask) { &MASK_WORDS[..] } else { &[] };
                let read = read_name(&word.map_or_else(|| shown(item), str::to_owned), words);
                Some(Value::Text(read.map_err(|error| error.at(name))?))
            }
            (Self::Place, _) => points::read(name, item, 1, PLACES)?.map(Value::Points),
            (Self::Places { most }, _) => points::read(name, item, most, PLACES)?.map(Value::Points),
            (Self::Curve, _) => points::read(name, item, MOST_KNOTS, 0.0..=1.0)?.map(Value::Points),
            (Self::Colour, _) => colour::read(item).map(Value::Colour),
            (Self::Many(each), _) => {
                read_list(name, item, |_, entry| each.read(name, entry))?.map(Value::Many)
            }
            (Self::Rows(keys), _) => {
                let row = |number: usize, entry: &Item| {
                    let read =
                        entry.as_table_like().map(|table| Values::read(name, keys.iter(), table.iter()));
                    read.transpose().map_err(|error| error.at(format_args!("entry {number} of {name}")))
                };
                read_list(name, item, row)?.map(Value::Rows)
            }
            (Self::Rule | Self::Text | Self::File | Self::Field | Self::Mask, _) => None,
        })
    }

    pub(crate) fn to_toml(self, value: &Value) -> Toml {
        match (value, self) {
            (Value::Whole(n), _) => (*n).into(),
            (Value::Real(n), _) => real_to_toml(*n),
            (Value::Points(pairs), Self::Place) => pair_to_toml(pairs[0]),
            (Value::Points(pairs), _) => Array::from_iter(pairs.iter().copied().map(pair_to_toml)).into(),
            (Value::Choice(index), Self::Choice(names)) => names[*index].into(),
            (Value::Rule(rule), _) => rule.to_string().into(),
            (Value::Colour(rgb), _) => colour::to_toml(*rgb),
            (Value::Flag(flag), _) => (*flag).into(),
            (Value::Text(text), _) => text.as_ref().into(),
            (Value::Many(_), Self::Files) => Self::Many(&Self::File).to_toml(value),
            (Value::Many(values), Self::Many(each)) => {
                Array::from_iter(values.iter().map(|value| each.to_toml(value))).into()
            }
            (Value::Rows(rows), Self::Rows(keys)) => {
                let mut list = Array::from_iter(rows.iter().map(inline_table));
                // Entries with places or a map are long, so each has a line.
                if !rows.is_empty()
                    && keys.iter().any(|key| matches!(key.kind, Self::Places { .. } | Self::File))
                {
                    list.iter_mut().for_each(|entry| entry.decor_mut().set_prefix("\n    "));
                    list.set_trailing_comma(true);
                    list.set_trailing("\n");
                }
                list.into()
            }
            _ => unreachable!("{value:?} is not of kind {self:?}"),
        }
    }
}

pub(super) fn real_to_toml(real: f64) -> Toml {
    if real.fract() == 0.0 && real.abs() < 1e15 { (real as i64).into() } else { real.into() }
}

fn inline_table(row: &Values) -> InlineTable {
    row.iter().map(|(param, value)| (param.name, param.kind.to_toml(value))).collect()
}

/// Reads each entry of a list, or a value that stands alone. `read` is given the entry's number, from 1. The result is
/// `None` if that of any entry is.
fn read_list<T>(
    name: &str,
    item: &Item,
    read: impl Fn(usize, &Item) -> Result<Option<T>>,
) -> Result<Option<Vec<T>>> {
    let mut values = Some(Vec::new());
    let mut add = |entry: &Item| -> Result<()> {
        if let Some(so_far) = &mut values {
            match read(so_far.len() + 1, entry)? {
                Some(value) => so_far.push(value),
                None => values = None,
            }
        }
        Ok(())
    };
    match item {
        Item::Value(Toml::Array(list)) => {
            let length = lists::length(list);
            if length > MOST_ENTRIES {
                refuse!("{name} has {length} entries, and may have at most {MOST_ENTRIES}");
            }
            lists::entries(list, add)?;
        }
        Item::ArrayOfTables(tables) => lists::tables(name, tables, add)?,
        alone => add(alone)?,
    }
    Ok(values)
}

impl Param {
    /// A top-level key's, which has no default and no help.
    pub(crate) const fn bare(name: &'static str, kind: Kind) -> Self {
        Self { name, kind, default: Value::Unset, help: "" }
    }

    /// One of its values for people to read, with no quotes.
    pub(crate) fn display(&self, value: &Value) -> String {
        match value {
            Value::Unset => String::new(),
            _ => self.kind.to_toml(value).to_string().replace('"', ""),
        }
    }

    pub(crate) fn read(&self, item: &Item) -> Result<Value> {
        let Self { name, kind, .. } = *self;
        match kind.read(name, item)? {
            Some(value) => Ok(value),
            None if let (Kind::Rows([first, ..]), true) = (kind, item.is_str()) => {
                let example = format!("[{{ {} = \"…\" }}]", first.name);
                refuse!("{name} is not a list in TOML, where names need quotes, as in {example}")
            }
            None => refuse!(
                "{name} = {:.LONGEST_SHOWN$} is not allowed: it must be {}",
                shown(item),
                kind.allowed()
            ),
        }
    }
}

/// A number however it was typed: `5`, `5.0`, `"5"`, or `.5`, which TOML lacks.
pub fn number(item: &Item) -> Option<f64> {
    item.as_float()
        .or_else(|| item.as_integer().map(|n| n as f64))
        .or_else(|| item.as_str()?.trim().parse().ok())
}

/// A value as the user wrote it, without its comment.
pub fn shown(item: &Item) -> String {
    item.as_value().map_or_else(|| "a table".into(), |value| value.clone().decorated("", "").to_string())
}

/// Sets a key, keeping the comments around it.
pub fn write(table: &mut toml_edit::Table, key: &str, mut value: Toml) {
    if let Some(old) = table.get(key).and_then(Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    table[key] = value.into();
}
