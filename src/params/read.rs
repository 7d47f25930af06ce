//! Reading parameters' values from TOML, and checking them against their declarations.
//!
//! Values are taken as people type them: a number in quotes, a word in any letter case, one entry with no brackets.

use toml_edit::{Item, Value as Toml};

use super::address::Segment;
use super::item::{number, shown};
use super::names::{MASK_WORDS, read_name};
use super::param::{Changes, Kind, MAX_KNOTS, Param, Value, Values};
use super::points::{self, PLACES};
use super::reader::{MAX_SHOWN, Reader, quoting};
use super::{colour, lists, properties};
use crate::base::{Result, refuse, unknown, unknown_with_advice};

/// The most entries in any list. No op takes more, and a longer list is refused before memory is spent on it.
const MAX_ENTRIES: usize = 1_000_000;

/// What to write in place of a key that is none of a table's `names`, if the table has another place for such a value.
fn advice_on_key(key: &str, names: &[&str]) -> Option<&'static str> {
    if ["position", "pos", "x", "y"].contains(&key) && names.contains(&"at") {
        Some("give a place as `at = [x, y]`")
    } else {
        names.contains(&"properties").then_some("a value of your own goes in `properties = { … }`")
    }
}

impl Values {
    /// Reads a table's `items` as values of `params`. `owner` is the op or list that a message names.
    pub fn read<'a>(
        owner: &str,
        params: impl Iterator<Item = &'static Param> + Clone,
        items: impl Iterator<Item = (&'a str, &'a Item)>,
        reader: &mut Reader,
    ) -> Result<Self> {
        let mut read = |key: &str, item| -> Result<_> {
            let Some(param) = params.clone().find(|param| param.name == key) else {
                let names = Vec::from_iter(params.clone().map(|param| param.name));
                let advice = advice_on_key(key, &names);
                refuse!(UnknownName: "{}", unknown_with_advice(&format!("{owner} parameter"), key, &names, advice));
            };
            Ok((
                param,
                reader.inside(Segment::Key(param.name.into()), |reader| param.read_with(item, reader))?,
            ))
        };
        let mut values = Changes::new();
        for (key, item) in items {
            values.push(read(key, item).map_err(|error| error.about_parameter(key))?);
        }
        // A brush may hold a million of these, so none keeps spare room.
        values.shrink_to_fit();
        Ok(Self(values))
    }
}

impl Param {
    /// Reads this parameter's value, which must not be a formula, or says what it would accept.
    pub(crate) fn read(&self, item: &Item) -> Result<Value> {
        self.read_with(item, &mut Reader::plain())
    }

    /// Reads this parameter's value, and has `reader` work out any formulas in it.
    fn read_with(&self, item: &Item, reader: &mut Reader) -> Result<Value> {
        let Self { name, kind, .. } = *self;
        match kind.read(name, item, reader)? {
            Some(value) => Ok(value),
            None if let (Kind::Rows([first, ..]), true) = (kind, item.is_str()) => {
                let example = format!("[{{ {} = \"…\" }}]", first.name);
                refuse!("{name} is not a list in TOML, where names need quotes, as in {example}")
            }
            None => {
                refuse!("{name} = {:.MAX_SHOWN$} is not allowed: it must be {}", shown(item), kind.allowed())
            }
        }
    }
}

impl Kind {
    /// Reads the value of the parameter `name`. The result is `None` if the item is not of this kind, and an error
    /// if there is more to say than that.
    pub(super) fn read(self, name: &str, item: &Item, reader: &mut Reader) -> Result<Option<Value>> {
        if reader.takes_formulas() && self.is_derived(item) {
            return self.derive(name, item, reader).map(Some);
        }
        let word = item.as_str().map(str::trim);
        let is_scalar = item.is_value() && !item.is_array() && !item.is_inline_table();
        Ok(match (self, word) {
            (Self::Whole { min, max }, _) => number(item)
                .filter(|n| n.fract() == 0.0 && (min as f64..=max as f64).contains(n))
                .map(|n| Value::Whole(n as i64)),
            (Self::Real { min, max }, _) => number(item).filter(|n| (min..=max).contains(n)).map(Value::Real),
            (Self::Choice(names), _) => {
                let word = as_word(item);
                match names.iter().position(|name| name.eq_ignore_ascii_case(&word)) {
                    Some(index) => Some(Value::Choice(index)),
                    None if word.contains('(') && super::derive::in_braces(&word).is_none() => {
                        refuse!(UnknownName: "a formula for {name} needs braces: {name} = \"{{{word:.MAX_SHOWN$}}}\"")
                    }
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
            (Self::Files, _) => {
                match read_list(name, item, reader, |_, entry, reader| Self::File.read(name, entry, reader))?
                {
                    Some(paths) if paths.len() > 1 => Some(Value::Many(paths)),
                    Some(mut paths) => paths.pop(),
                    None => None,
                }
            }
            (Self::Formula | Self::Mask, _)
                if is_scalar && (matches!(self, Self::Formula) || reader.is_mask_formula(&as_word(item))) =>
            {
                Some(reader.point_formula(item).map_err(|error| quoting(name, item, error))?)
            }
            (Self::Arguments, _) => reader.arguments(name, item)?,
            (Self::Properties, _) => properties::read(name, item, reader)?,
            (Self::Field | Self::Mask, _) if is_scalar => {
                let words = if matches!(self, Self::Mask) { &MASK_WORDS[..] } else { &[] };
                let read = read_name(&as_word(item), words);
                Some(Value::Text(read.map_err(|error| error.at(name))?))
            }
            (Self::Place, _) => points::read(name, item, 1, PLACES, reader)?.map(Value::Points),
            (Self::Places { most }, _) => points::read(name, item, most, PLACES, reader)?.map(Value::Points),
            (Self::Curve, _) => points::read(name, item, MAX_KNOTS, 0.0..=1.0, reader)?.map(Value::Points),
            (Self::Colour, _) => colour::read(item).map(Value::Colour),
            (Self::Many(each), _) => {
                read_list(name, item, reader, |_, entry, reader| each.read(name, entry, reader))?
                    .map(Value::Many)
            }
            (Self::Rows(keys), _) => {
                let row = |number: usize, entry: &Item, reader: &mut Reader| {
                    let Some(table) = entry.as_table_like() else { return Ok(None) };
                    match Values::read(name, keys.iter(), table.iter(), reader) {
                        Ok(values) => Ok(Some(values)),
                        Err(error) => Err(error.at(format_args!("entry {number} of {name}"))),
                    }
                };
                read_list(name, item, reader, row)?.map(Value::Rows)
            }
            (Self::Rule | Self::Text | Self::File | Self::Field | Self::Mask | Self::Formula, _) => None,
        })
    }
}

/// The text of a word, whether or not it was typed in quotes.
fn as_word(item: &Item) -> String {
    match item.as_str() {
        Some(text) => text.trim().to_owned(),
        None => shown(item),
    }
}

/// Reads each entry of a list, or a value that stands alone. `read` is given the entry's number, from 1. The result is
/// `None` if that of any entry is.
fn read_list<T>(
    name: &str,
    item: &Item,
    reader: &mut Reader,
    read: impl Fn(usize, &Item, &mut Reader) -> Result<Option<T>>,
) -> Result<Option<Vec<T>>> {
    let mut values = Some(Vec::new());
    let mut add = |entry: &Item| -> Result<()> {
        if let Some(so_far) = &mut values {
            let index = so_far.len();
            match reader.inside(Segment::Index(index), |reader| read(index + 1, entry, reader))? {
                Some(value) => so_far.push(value),
                None => values = None,
            }
        }
        Ok(())
    };
    match item {
        Item::Value(Toml::Array(list)) => {
            let length = lists::length(list);
            if length > MAX_ENTRIES {
                refuse!(OverLimit: "{name} has {length} entries, and may have at most {MAX_ENTRIES}");
            }
            lists::entries(list, add)?;
        }
        Item::ArrayOfTables(tables) => lists::tables(name, tables, add)?,
        alone => add(alone)?,
    }
    Ok(values)
}
