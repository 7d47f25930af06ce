//! Where in a step a formula stands, and keeping it there when the step is edited.
//!
//! A step's checked values hold only what its formulas came to. An edit therefore makes plain numbers of a whole list,
//! even if it changes one entry. [`restore`] puts each formula back wherever its value is still to be found.

use std::borrow::Cow;

use toml_edit::Value as Toml;

use super::expression::Expression;
use super::param::{Kind, Value};

/// One level of an [`Address`].
#[derive(Clone, Debug, Hash, PartialEq)]
pub enum Segment {
    /// A parameter, a key in a list's entry, or the name of a part's variable.
    Key(Cow<'static, str>),
    /// An entry of a list, from 0. An entry that is written alone, with no brackets, is entry 0.
    Index(usize),
}

/// The way from a step to one of its values. It starts with the parameter's name.
#[derive(Clone, Debug, Default, Hash, PartialEq)]
pub struct Address(pub Vec<Segment>);

impl Address {
    /// The address of a whole parameter.
    pub fn of(parameter: &'static str) -> Self {
        Self(vec![Segment::Key(parameter.into())])
    }

    /// The address of one entry of the list at this address.
    pub fn entry(mut self, index: usize) -> Self {
        self.0.push(Segment::Index(index));
        self
    }

    /// The address of one key of the table at this address.
    pub fn key(mut self, key: impl Into<Cow<'static, str>>) -> Self {
        self.0.push(Segment::Key(key.into()));
        self
    }

    /// The name of the parameter that the address lies in.
    pub fn parameter(&self) -> &str {
        match self.0.first() {
            Some(Segment::Key(name)) => name,
            _ => unreachable!("an address starts with a parameter"),
        }
    }

    /// The way from the parameter's value inwards.
    pub fn inner(&self) -> &[Segment] {
        &self.0[1..]
    }
}

/// A value of a step that is a formula, or has formulas in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Derived {
    pub address: Address,
    pub expression: Expression,
}

/// The value that lies at the end of `way` inside another. A table is given a key that it lacks.
pub fn follow<'a>(value: &'a mut Toml, way: &[Segment]) -> Option<&'a mut Toml> {
    let Some((first, rest)) = way.split_first() else { return Some(value) };
    let inner = match first {
        Segment::Key(key) => value.as_inline_table_mut()?.get_or_insert(&**key, 0),
        Segment::Index(index) => value.as_array_mut()?.get_mut(*index)?,
    };
    follow(inner, rest)
}

/// Replaces a value, keeping the space and the comments around it.
pub fn replace(old: &mut Toml, mut new: Toml) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

/// Whether two values are the same, however they are spaced and in whatever order a table has its keys.
fn are_equal(a: &Toml, b: &Toml) -> bool {
    match (a, b) {
        (Toml::Array(a), Toml::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_equal(a, b))
        }
        (Toml::InlineTable(a), Toml::InlineTable(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| are_equal(a, b)))
        }
        (Toml::Integer(a), Toml::Integer(b)) => a.value() == b.value(),
        (Toml::Float(a), Toml::Float(b)) => a.value() == b.value(),
        (Toml::String(a), Toml::String(b)) => a.value() == b.value(),
        (Toml::Boolean(a), Toml::Boolean(b)) => a.value() == b.value(),
        _ => false,
    }
}

/// The index in the list `new` of what was at `index` in the list `old`, or `None` if that has been removed.
fn moved_index(old: &toml_edit::Array, new: &toml_edit::Array, index: usize) -> Option<usize> {
    if old.len() == new.len() {
        return Some(index);
    }
    // Entries were added or removed, so those before the change kept their index from the start, and the others from the end.
    let unchanged_start = old.iter().zip(new).take_while(|(old, new)| are_equal(old, new)).count();
    if index < unchanged_start {
        Some(index)
    } else {
        (index + new.len()).checked_sub(old.len()).filter(|moved| *moved >= unchanged_start)
    }
}

/// The way to the same value in `new` as lies at the end of `way` in `old`, if the edit between them left that alone.
fn way_after_edit(old: &Toml, new: &Toml, way: &[Segment]) -> Option<Vec<Segment>> {
    let Some((first, rest)) = way.split_first() else { return are_equal(old, new).then(Vec::new) };
    let (segment, old, new) = match first {
        Segment::Key(key) => {
            (first.clone(), old.as_inline_table()?.get(key)?, new.as_inline_table()?.get(key)?)
        }
        Segment::Index(index) => {
            let (old, new) = (old.as_array()?, new.as_array()?);
            let moved = moved_index(old, new, *index)?;
            (Segment::Index(moved), old.get(*index)?, new.get(moved)?)
        }
    };
    Some([vec![segment], way_after_edit(old, new, rest)?].concat())
}

/// Puts `formula` at the end of `way` in `value`. A key on the way that `value` leaves out is copied from `in_full`, which
/// is the same value with its defaults.
fn put_formula(value: &mut Toml, in_full: &Toml, way: &[Segment], formula: Toml) {
    let Some((first, rest)) = way.split_first() else { return replace(value, formula) };
    let inner = match (first, value, in_full) {
        (Segment::Key(key), Toml::InlineTable(table), Toml::InlineTable(full)) => {
            full.get(key).map(|full| (table.get_or_insert(&**key, full.clone()), full))
        }
        (Segment::Index(index), Toml::Array(list), Toml::Array(full)) => {
            list.get_mut(*index).zip(full.get(*index))
        }
        _ => None,
    };
    if let Some((inner, in_full)) = inner {
        put_formula(inner, in_full, rest, formula);
    }
}

/// A parameter's `new` value as TOML, with each of its formulas in place of what that came to in the `old` value. A
/// formula whose value has been changed or removed is left out.
pub fn restore<'a>(kind: Kind, old: &Value, new: &Value, derived: impl Iterator<Item = &'a Derived>) -> Toml {
    let mut restored = kind.to_toml(new);
    // An edit drops the keys of a list's tables that are at their defaults, which must not count as a change.
    let [old, new] = [old, new].map(|value| kind.to_toml_with_defaults(value));
    for Derived { address, expression } in derived {
        if let Some(way) = way_after_edit(&old, &new, address.inner()) {
            put_formula(&mut restored, &new, &way, expression.to_toml());
        }
    }
    restored
}
