//! A parameter's declaration, and reading a value against it.

use toml_edit::{Item, Value as Toml};

use super::Rule;
use crate::error::{refuse, unknown};
use crate::{Heights, Result};

/// One parameter of an op. Parsing, `terrakiln ops` and the reference page all read this.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Param {
    pub name: &'static str,
    pub kind: Kind,
    pub default: Value,
    pub help: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Whole { min: u32, max: u32 },
    Real { min: f64, max: f64 },
    Choice(&'static [&'static str]),
    Rule,
    Flag,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    Whole(u32),
    Real(f64),
    /// An index into the parameter's choices.
    Choice(usize),
    Rule(Rule),
    Flag(bool),
}

impl Param {
    pub const fn whole(name: &'static str, default: u32, [min, max]: [u32; 2], help: &'static str) -> Self {
        Self { name, kind: Kind::Whole { min, max }, default: Value::Whole(default), help }
    }

    pub const fn real(name: &'static str, default: f64, [min, max]: [f64; 2], help: &'static str) -> Self {
        Self { name, kind: Kind::Real { min, max }, default: Value::Real(default), help }
    }

    /// Any value that 16.16 fixed point holds.
    pub const fn height(name: &'static str, default: f64, help: &'static str) -> Self {
        Self::real(name, default, [(i32::MIN / Heights::ONE) as f64, 32_767.999_99], help)
    }

    pub const fn choice(
        name: &'static str,
        default: usize,
        of: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self { name, kind: Kind::Choice(of), default: Value::Choice(default), help }
    }

    /// What the parameter accepts, as a phrase.
    pub fn allowed(&self) -> String {
        match self.kind {
            Kind::Whole { min, max } => format!("a whole number from {min} to {max}"),
            Kind::Real { min, max } => format!("a number from {min} to {max}"),
            Kind::Choice(names) => format!("one of {}", names.join(", ")),
            Kind::Rule => "a B/S rule or its name".into(),
            Kind::Flag => "true or false".into(),
        }
    }

    pub fn read(&self, item: &Item) -> Result<Value> {
        let word = item.as_str().map(str::trim);
        let value = match (self.kind, word) {
            (Kind::Whole { min, max }, _) => number(item)
                .filter(|n| n.fract() == 0.0 && (f64::from(min)..=f64::from(max)).contains(n))
                .map(|n| Value::Whole(n as u32)),
            (Kind::Real { min, max }, _) => number(item).filter(|n| (min..=max).contains(n)).map(Value::Real),
            (Kind::Choice(names), Some(word)) => {
                match names.iter().position(|n| n.eq_ignore_ascii_case(word)) {
                    Some(index) => Some(Value::Choice(index)),
                    None => refuse!("{}", unknown(&format!("{} value", self.name), word, names)),
                }
            }
            (Kind::Rule, Some(word)) => Some(Value::Rule(word.parse()?)),
            (Kind::Flag, Some(word)) => word.to_lowercase().parse().ok().map(Value::Flag),
            (Kind::Flag, None) => item.as_bool().map(Value::Flag),
            (Kind::Choice(_) | Kind::Rule, None) => None,
        };
        match value {
            Some(value) => Ok(value),
            None => refuse!("{} = {} is not allowed: it must be {}", self.name, shown(item), self.allowed()),
        }
    }

    pub fn to_toml(self, value: Value) -> Toml {
        match (value, self.kind) {
            (Value::Whole(n), _) => i64::from(n).into(),
            (Value::Real(n), _) if n.fract() == 0.0 => (n as i64).into(),
            (Value::Real(n), _) => n.into(),
            (Value::Choice(index), Kind::Choice(names)) => names[index].into(),
            (Value::Choice(_), _) => unreachable!("{} has no choices", self.name),
            (Value::Rule(rule), _) => rule.to_string().into(),
            (Value::Flag(flag), _) => flag.into(),
        }
    }
}

/// A number however it was typed: `5`, `5.0`, `"5"`, or `.5`, which TOML lacks.
pub(super) fn number(item: &Item) -> Option<f64> {
    item.as_float()
        .or_else(|| item.as_integer().map(|n| n as f64))
        .or_else(|| item.as_str()?.trim().parse().ok())
}

/// A value as the user wrote it, without its comment.
pub(super) fn shown(item: &Item) -> String {
    item.as_value().map_or_else(|| "a table".into(), |value| value.clone().decorated("", "").to_string())
}

/// Sets a key, keeping the comments around it.
pub(super) fn write(table: &mut toml_edit::Table, key: &str, mut value: Toml) {
    if let Some(old) = table.get(key).and_then(Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    table[key] = value.into();
}
