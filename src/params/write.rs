//! Writing parameters' values as TOML, in the form that reading them gives back.

use toml_edit::{Array, InlineTable, Value as Toml};

use super::expression::quantity_to_toml;
use super::item::real_to_toml;
use super::param::{Kind, Param, Value, Values};
use super::points::pair_to_toml;
use super::{colour, properties};

impl Kind {
    /// A value of this kind as TOML. The value must be set.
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
            (Value::Formula(formula), _) => formula.text().into(),
            (Value::Arguments(all), _) => {
                InlineTable::from_iter(all.iter().map(|(name, value)| (&**name, quantity_to_toml(value))))
                    .into()
            }
            (Value::Properties(table), _) => properties::table_to_toml(table),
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

    /// As [`Kind::to_toml`], but each table in a list also has the keys that it leaves at their defaults.
    pub(super) fn to_toml_with_defaults(self, value: &Value) -> Toml {
        let (Value::Rows(rows), Self::Rows(keys)) = (value, self) else { return self.to_toml(value) };
        let in_full = |row: &Values| {
            let set = keys.iter().filter(|key| !matches!(row.get(key), Value::Unset));
            InlineTable::from_iter(set.map(|key| (key.name, key.kind.to_toml_with_defaults(row.get(key)))))
        };
        Array::from_iter(rows.iter().map(in_full)).into()
    }
}

fn inline_table(row: &Values) -> InlineTable {
    row.iter().map(|(param, value)| (param.name, param.kind.to_toml(value))).collect()
}

impl Param {
    /// One of this parameter's values for people to read, with no quotes.
    pub(crate) fn display(&self, value: &Value) -> String {
        match value {
            Value::Unset => String::new(),
            _ => self.kind.to_toml(value).to_string().replace('"', ""),
        }
    }
}
