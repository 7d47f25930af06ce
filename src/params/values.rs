//! The checked values of a step, or of one entry in its lists, before they take their types.

use std::path::Path;

use toml_edit::Item;

use super::{Changes, Param, Value};
use crate::base::{Result, refuse, unknown};

/// Only those that were given, in their order.
#[derive(Clone, Debug, Default)]
pub struct Values(pub Changes);

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.iter().all(|(param, value)| other.given(param) == Some(value))
    }
}

impl Values {
    pub fn read<'a>(
        owner: &str,
        params: impl Iterator<Item = &'static Param> + Clone,
        items: impl Iterator<Item = (&'a str, &'a Item)>,
    ) -> Result<Self> {
        let read = |key: &str, item| -> Result<_> {
            let Some(param) = params.clone().find(|param| param.name == key) else {
                let names = Vec::from_iter(params.clone().map(|param| param.name));
                refuse!(UnknownName: "{}", unknown(&format!("{owner} parameter"), key, &names));
            };
            Ok((param, param.read(item)?))
        };
        let values = items.map(|(key, item)| read(key, item).map_err(|error| error.about_parameter(key)));
        let mut values: Changes = values.collect::<Result<_, _>>()?;
        // A brush may hold a million of these, so none keeps spare room.
        values.shrink_to_fit();
        Ok(Self(values))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static Param, &Value)> {
        self.0.iter().map(|(param, value)| (*param, value))
    }

    pub fn given(&self, param: &Param) -> Option<&Value> {
        self.iter().find(|(other, _)| other.name == param.name).map(|(_, value)| value)
    }

    pub fn get<'a>(&'a self, param: &'a Param) -> &'a Value {
        self.given(param).unwrap_or(&param.default)
    }

    /// The files that they name, in their lists too.
    pub fn paths(&self) -> Vec<&Path> {
        let paths = self.iter().flat_map(|(param, value)| match value {
            _ if param.kind.is_path() => {
                value.entries().iter().filter_map(Value::text).map(Path::new).collect()
            }
            Value::Rows(rows) => rows.iter().flat_map(Self::paths).collect(),
            _ => Vec::new(),
        });
        paths.collect()
    }

    /// What must change for those paths to be as `moved` gives them.
    pub fn moved_paths(&self, moved: &dyn Fn(&Path) -> Option<String>) -> Changes {
        let moved_row = |row: &Self| {
            let mut new = row.clone();
            row.moved_paths(moved).into_iter().for_each(|(param, value)| new.set(param, value));
            new
        };
        let moved_path = |old: &Value| match old.text().and_then(|text| moved(Path::new(text))) {
            Some(new) => Value::Text(new.into()),
            None => old.clone(),
        };
        let change = |(param, value): (&'static Param, &Value)| {
            let new = match value {
                Value::Text(_) if param.kind.is_path() => moved_path(value),
                Value::Many(paths) if param.kind.is_path() => {
                    Value::Many(paths.iter().map(moved_path).collect())
                }
                Value::Rows(rows) => Value::Rows(rows.iter().map(moved_row).collect()),
                _ => return None,
            };
            (new != *value).then_some((param, new))
        };
        self.iter().filter_map(change).collect()
    }

    /// [`Value::Unset`] returns a parameter to its default.
    pub fn set(&mut self, param: &'static Param, value: Value) {
        match self.0.iter_mut().find(|(other, _)| other.name == param.name) {
            Some((_, old)) => *old = value,
            None => self.0.push((param, value)),
        }
        self.0.retain(|(_, value)| *value != Value::Unset);
    }
}
