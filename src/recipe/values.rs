//! The checked values of a step, or of one entry in its lists.

use toml_edit::Item;

use super::param::{Param, Value};
use super::{Edges, Rule};
use crate::error::unknown;
use crate::{Error, Heights, Result};

/// An error, and the key whose line should be reported.
pub(super) type KeyError = (String, Error);

/// The getters panic on a name or kind that was not declared, which is a fault in the code and never in the input.
#[derive(Clone, Debug)]
pub(crate) struct Values {
    /// Its own parameters, then those that it shares.
    declared: [&'static [Param]; 2],
    given: Vec<(&'static str, Value)>,
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        self.given.len() == other.given.len()
            && self.given.iter().all(|(name, value)| other.given(name) == Some(value))
    }
}

impl Values {
    pub fn none(own: &'static [Param], shared: &'static [Param]) -> Self {
        Self { declared: [own, shared], given: Vec::new() }
    }

    pub(super) fn read<'a>(
        owner: &str,
        own: &'static [Param],
        shared: &'static [Param],
        items: impl Iterator<Item = (&'a str, &'a Item)>,
    ) -> Result<Self, KeyError> {
        let mut values = Self::none(own, shared);
        for (key, item) in items {
            let value = match values.params().find(|param| param.name == key) {
                Some(param) => param.read(item).map(|value| (param.name, value)),
                None => {
                    let names: Vec<_> = values.params().map(|param| param.name).collect();
                    Err(Error::Input(unknown(&format!("{owner} parameter"), key, &names)))
                }
            };
            values.given.push(value.map_err(|error| (key.to_owned(), error))?);
        }
        Ok(values)
    }

    pub fn params(&self) -> impl Iterator<Item = &'static Param> + use<> {
        self.declared.into_iter().flatten()
    }

    pub fn param(&self, name: &str) -> &'static Param {
        self.params()
            .find(|param| param.name == name)
            .unwrap_or_else(|| unreachable!("{name} is not declared"))
    }

    /// The parameters that were given.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Param, &Value)> {
        self.given.iter().map(|(name, value)| (self.param(name), value))
    }

    pub fn given(&self, name: &str) -> Option<&Value> {
        self.given.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.given(name).is_some()
    }

    pub fn value(&self, name: &str) -> &Value {
        self.given(name).unwrap_or_else(|| &self.param(name).default)
    }

    /// [`Value::Unset`] returns a parameter to its default.
    pub fn set(&mut self, name: &str, value: Value) {
        let name = self.param(name).name;
        match self.given.iter_mut().find(|(key, _)| *key == name) {
            Some((_, old)) => *old = value,
            None => self.given.push((name, value)),
        }
        self.given.retain(|(_, value)| *value != Value::Unset);
    }

    pub fn whole(&self, name: &str) -> u32 {
        self.real(name) as u32
    }

    pub fn real(&self, name: &str) -> f64 {
        self.number(name).unwrap_or_else(|| unreachable!("{name} is not a number"))
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.value(name).number()
    }

    /// A real parameter in 16.16 fixed point.
    pub fn fixed(&self, name: &str) -> i32 {
        Heights::to_raw(self.real(name))
    }

    /// The name of what was chosen, or "" if nothing was.
    pub fn choice(&self, name: &str) -> &'static str {
        match (self.value(name), self.param(name).kind) {
            (Value::Choice(index), super::Kind::Choice(names)) => names[*index],
            _ => "",
        }
    }

    pub fn flag(&self, name: &str) -> bool {
        *self.value(name) == Value::Flag(true)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.value(name).text()
    }

    pub fn many(&self, name: &str) -> Option<&[Value]> {
        if let Value::Many(values) = self.value(name) { Some(values) } else { None }
    }

    pub fn rows(&self, name: &str) -> Option<&[Values]> {
        if let Value::Rows(rows) = self.value(name) { Some(rows) } else { None }
    }

    pub fn rule(&self) -> Rule {
        let Value::Rule(rule) = self.value("rule") else { unreachable!("rule is not a rule") };
        *rule
    }

    pub fn edges(&self) -> Edges {
        let Value::Choice(index) = self.value("edges") else { unreachable!("edges is not a choice") };
        Edges::ALL[*index]
    }
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Whole(n) => Some(*n as f64),
            Self::Real(n) => Some(*n),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}
