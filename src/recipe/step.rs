//! One step: an op and its checked values.

use std::str::FromStr;

use toml_edit::{Item, Table};

use super::ops::{self, COMMON, Declaration, OPS};
use super::param::{self, Param, Value};
use super::{Edges, Layer, Rule};
use crate::error::{refuse, unknown};
use crate::{Error, Heights, Result};

/// An op with valid parameters. Parse one from the command line's form:
///
/// ```
/// let step: terrakiln::Step = "life steps=100 rule=B36/S23".parse()?;
/// assert_eq!(step.op(), "life");
/// # Ok::<(), terrakiln::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Step {
    pub(crate) declaration: &'static Declaration,
    given: Vec<(&'static str, Value)>,
    /// The step as it is saved, with the user's comments.
    pub(super) table: Table,
}

/// An error, and the key whose line should be reported.
pub(super) type KeyError = (String, Error);

impl Declaration {
    pub fn named(name: &str) -> Result<&'static Self> {
        let names: Vec<_> = OPS.iter().map(|op| op.name).collect();
        let found = OPS.iter().find(|op| op.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| Error::Input(unknown("op", name, &names)))
    }

    fn param(&self, name: &str) -> Result<&Param> {
        let all = || self.params.iter().chain(&COMMON);
        all().find(|param| param.name == name).ok_or_else(|| {
            let names: Vec<_> = all().map(|param| param.name).collect();
            Error::Input(unknown(&format!("{} parameter", self.name), name, &names))
        })
    }
}

impl Step {
    /// The op's name, in lower case.
    pub fn op(&self) -> &'static str {
        self.declaration.name
    }

    pub(super) fn from_table(table: Table) -> Result<Self, KeyError> {
        let at_op = |error| ("op".to_owned(), error);
        let Some(name) = table.get("op").and_then(Item::as_str) else {
            return Err(at_op(Error::Input("a step needs the name of an op, as in op = \"fault\"".into())));
        };
        let declaration = Declaration::named(name).map_err(at_op)?;
        let read = |(key, item): (&str, &Item)| {
            let value = declaration.param(key).and_then(|param| Ok((param.name, param.read(item)?)));
            value.map_err(|error| (key.to_owned(), error))
        };
        let given = table.iter().filter(|(key, _)| *key != "op").map(read).collect::<Result<_, _>>()?;
        let step = Self { declaration, given, table };
        ops::check_together(&step).map_err(at_op)?;
        Ok(step)
    }

    fn param(&self, name: &str) -> &'static Param {
        self.declaration.param(name).expect("the code names only declared parameters")
    }

    pub(super) fn given(&self, name: &str) -> Option<Value> {
        self.given.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }

    fn value(&self, name: &str) -> Value {
        self.given(name).unwrap_or_else(|| self.param(name).default)
    }

    pub(crate) fn set_whole(&mut self, name: &str, value: u32) {
        let param = self.param(name);
        self.given.retain(|(key, _)| *key != name);
        self.given.push((param.name, Value::Whole(value)));
        param::write(&mut self.table, name, param.to_toml(Value::Whole(value)));
    }

    #[cfg(feature = "viewer")]
    pub(crate) fn without_comments(&self) -> Self {
        let mut table = Table::from_iter(self.table.iter().map(|(key, item)| (key, item.clone())));
        table.fmt();
        Self { table, ..self.clone() }
    }

    pub(crate) fn whole(&self, name: &str) -> u32 {
        let Value::Whole(value) = self.value(name) else { unreachable!("{name} is not whole") };
        value
    }

    pub(crate) fn real(&self, name: &str) -> f64 {
        let Value::Real(value) = self.value(name) else { unreachable!("{name} is not real") };
        value
    }

    /// A real parameter in 16.16 fixed point.
    pub(crate) fn fixed(&self, name: &str) -> i32 {
        Heights::to_raw(self.real(name))
    }

    fn choice(&self, name: &str) -> usize {
        let Value::Choice(index) = self.value(name) else { unreachable!("{name} is not a choice") };
        index
    }

    pub(crate) fn rule(&self) -> Rule {
        let Value::Rule(rule) = self.value("rule") else { unreachable!("rule is not a rule") };
        rule
    }

    pub(crate) fn edges(&self) -> Edges {
        Edges::ALL[self.choice("edges")]
    }

    pub(crate) fn enabled(&self) -> bool {
        self.value("enabled") == Value::Flag(true)
    }

    /// Whether the heights follow the cells after this step.
    pub(crate) fn mirrors(&self) -> bool {
        self.declaration.layers == [Layer::Cells] && self.choice("heights") == 0
    }
}

impl FromStr for Step {
    type Err = Error;

    /// Reads `OP key=value …`. Values are TOML, and a plain word needs no quotes.
    fn from_str(text: &str) -> Result<Self> {
        let (op, mut rest) = split_word(text.trim());
        let mut table = Table::new();
        table["op"] = Declaration::named(op)?.name.into();
        while !rest.is_empty() {
            let pair = rest.split_once('=').map(|(key, tail)| (key.trim(), tail.trim_start()));
            let Some((key, tail)) = pair.filter(|(key, _)| !key.contains(char::is_whitespace)) else {
                refuse!("`{}` has no value: write each parameter as key=value", split_word(rest).0);
            };
            let (value, tail) = split_word(tail);
            let value = value.parse().unwrap_or_else(|_| toml_edit::Value::from(value));
            if table.insert(key, value.into()).is_some() {
                refuse!("`{key}` is given twice");
            }
            rest = tail;
        }
        Self::from_table(table).map_err(|(_, error)| error)
    }
}

/// Splits at the first space outside quotes and brackets.
fn split_word(text: &str) -> (&str, &str) {
    let (mut depth, mut quote, mut escaped) = (0i32, None, false);
    for (index, character) in text.char_indices() {
        match (quote, character) {
            _ if std::mem::take(&mut escaped) => {}
            (Some('"'), '\\') => escaped = true,
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') if index == 0 || depth > 0 => quote = Some(character),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            (None, _) if character.is_whitespace() && depth <= 0 => {
                return (&text[..index], text[index..].trim_start());
            }
            _ => {}
        }
    }
    (text, "")
}
