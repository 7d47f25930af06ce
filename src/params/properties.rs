//! A parameter that is a table of the user's own keys and values, such as `{ hp = 50, name = "Grub" }`.
//!
//! terrakiln gives the values no meaning, and passes them on to the files that it writes, so they are held as JSON. Text
//! is always text. A value follows the recipe's variables only if it is written as a table whose one key is `formula`.

use std::sync::Arc;

use serde_json::{Map, Value as Json};
use toml_edit::{Array, InlineTable, Item, TableLike, Value as Toml};

use super::address::Segment;
use super::expression::{Expression, FORMULA_KEY, quantity_to_toml};
use super::item::shown;
use super::lists;
use super::param::Value;
use super::reader::{Reader, quoting};
use crate::base::{Result, refuse};

/// The most tables and lists that may lie one inside another. A file with many more could not be read back.
const MAX_DEPTH: usize = 16;
/// The most bytes of JSON in all the copies of a table that one entry of a list asks for.
const MAX_BYTES_IN_ALL: f64 = 32e6;
/// The key that marks a reference to another object in a dungeon's JSON.
const REFERENCE_KEY: &str = "$ref";

/// A table of the user's own keys and values.
#[derive(Clone, Debug, Default)]
pub struct Properties(pub Arc<Map<String, Json>>);

impl Properties {
    /// The keys and values of a parameter, for `copies` things that each get their own. There are none if it is left out.
    pub fn for_copies(given: &Option<Self>, copies: f64) -> Result<Map<String, Json>> {
        let Some(Self(table)) = given else { return Ok(Map::new()) };
        let bytes = Json::Object(Map::clone(table)).to_string().len();
        if copies * bytes as f64 > MAX_BYTES_IN_ALL {
            let limit = MAX_BYTES_IN_ALL / 1e6;
            refuse!(OverLimit: "properties of {bytes} bytes on each of {copies} things are over {limit} MB in all");
        }
        Ok(Map::clone(table))
    }
}

/// Reads the value of the parameter `name`. The result is `None` if the item is not a table.
pub(super) fn read(name: &str, item: &Item, reader: &mut Reader) -> Result<Option<Value>> {
    let Some(table) = item.as_table_like() else { return Ok(None) };
    Ok(Some(Value::Properties(read_table(name, table, 1, reader)?.into())))
}

/// Reads a table whose values lie inside `depth` tables and lists. `name` is what a message calls it.
fn read_table(
    name: &str,
    table: &dyn TableLike,
    depth: usize,
    reader: &mut Reader,
) -> Result<Map<String, Json>> {
    let mut values = Map::new();
    for (key, item) in table.iter() {
        if key == REFERENCE_KEY {
            refuse!(
                "{name} cannot have the key `{key}`, which marks a reference to an object drawn in Tiled"
            );
        }
        let read = |reader: &mut Reader| read_value(&format!("{name}.{key}"), item, depth, reader);
        values.insert(key.into(), reader.inside(Segment::Key(key.to_owned().into()), read)?);
    }
    Ok(values)
}

/// Reads a value that lies inside `depth` tables and lists.
fn read_value(name: &str, item: &Item, depth: usize, reader: &mut Reader) -> Result<Json> {
    if depth > MAX_DEPTH {
        refuse!(OverLimit: "{name} lies inside more than {MAX_DEPTH} tables and lists");
    }
    if let Some(table) = item.as_table_like() {
        return match table.get(FORMULA_KEY) {
            Some(formula) if table.len() == 1 && reader.takes_formulas() => {
                let value = work_out(formula, reader).map_err(|error| quoting(name, item, error))?;
                read_value(name, &value.into(), depth, reader)
            }
            _ => read_table(name, table, depth + 1, reader).map(Json::Object),
        };
    }
    let mut entries = Vec::new();
    let add = |entry: &Item| {
        let read = |reader: &mut Reader| read_value(name, entry, depth + 1, reader);
        entries.push(reader.inside(Segment::Index(entries.len()), read)?);
        Ok(())
    };
    match item {
        Item::Value(Toml::Array(list)) => lists::entries(list, add)?,
        Item::ArrayOfTables(tables) => lists::tables(name, tables, add)?,
        Item::Value(Toml::String(text)) => return Ok(text.value().as_str().into()),
        Item::Value(Toml::Integer(whole)) => return Ok((*whole.value()).into()),
        Item::Value(Toml::Boolean(flag)) => return Ok((*flag.value()).into()),
        Item::Value(Toml::Float(real)) if real.value().is_finite() => return Ok((*real.value()).into()),
        // JSON has no dates.
        Item::Value(Toml::Datetime(date)) => return Ok(date.value().to_string().into()),
        _ => refuse!("{name} = {} is not allowed: JSON has no such number", shown(item)),
    }
    Ok(entries.into())
}

/// Records a formula, and gives what it comes to. Until its variables are known, that is 0.
fn work_out(formula: &Item, reader: &mut Reader) -> Result<Toml> {
    let text = formula.as_str().map_or_else(|| shown(formula), String::from);
    let expression = Expression::InTable(text.parse()?);
    let result = reader.evaluate(&expression)?.unwrap_or(0.into());
    reader.record(expression);
    Ok(quantity_to_toml(&result))
}

/// A table as a recipe writes it. TOML has no `null`, so a key that holds one is left out.
pub(super) fn table_to_toml(table: &Map<String, Json>) -> Toml {
    InlineTable::from_iter(table.iter().filter_map(|(key, value)| Some((key, to_toml(value)?)))).into()
}

/// A value as a recipe writes it, unless it is `null`.
pub(super) fn to_toml(value: &Json) -> Option<Toml> {
    Some(match value {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map(Toml::from).or(number.as_f64().map(Toml::from))?,
        Json::String(text) => text.into(),
        Json::Array(entries) => Array::from_iter(entries.iter().filter_map(to_toml)).into(),
        Json::Object(table) => table_to_toml(table),
    })
}
