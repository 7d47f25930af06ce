//! A recipe's variables: reading the table `[variables]`, and working out their values.
//!
//! A variable may be a formula of others, in any order, so they are worked out depth first. A variable that is met again
//! while it is being worked out is part of a cycle.

use std::sync::Arc;

use toml_edit::{Item, TableLike, Value as Toml};

use crate::base::{Cause, Error, Result, refuse, unknown};
use crate::formula::{KEYWORDS, Quantity, Scope, is_name, nudge_into, without_noise};
use crate::params::{Expression, number, quantity_to_toml, quoting, shown};

/// The most variables in a recipe. It also bounds the recursion that works them out.
const MAX_VARIABLES: usize = 256;
/// The most characters in a variable's name.
const MAX_NAME_LENGTH: usize = 64;
/// The greatest size of either number of a place. A site's position must fit the 32-bit floats of the files that list it.
const MAX_COORDINATE: f64 = 1e9;
/// The keys of a variable that is written as a table.
const KEYS: [&str; 7] = ["value", "min", "max", "step", "unit", "help", "choices"];

/// A named value that a recipe's formulas can read. The viewer shows it as a knob, or as a pin if it is a place.
/// [`Recipe::value_of`](super::Recipe::value_of) gives its value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// The name by which formulas know it.
    pub name: String,
    /// The least value that it may have.
    pub min: Option<f64>,
    /// The greatest value that it may have.
    pub max: Option<f64>,
    /// The amount by which its knob moves. With 1, the knob gives whole numbers.
    pub step: Option<f64>,
    /// The unit that the viewer shows after its value, such as `m`.
    pub unit: Option<String>,
    /// What it means.
    pub help: Option<String>,
    /// The words that it may be, if it is a word. A step takes such a variable in braces, as in `kind = "{style}"`.
    pub choices: Vec<String>,
    /// The value as it is written, which may be a formula of other variables.
    pub(crate) expression: Expression,
}

/// Refuses a name that a formula could not read as one.
pub(super) fn check_name(name: &str) -> Result<()> {
    // A name such as `inf` would be read as a number.
    if !is_name(name) || name.len() > MAX_NAME_LENGTH || name.parse::<f64>().is_ok() {
        let rule = format!("use up to {MAX_NAME_LENGTH} letters, digits and _, and start with no digit");
        refuse!(
            "`{name:.80}` cannot name a variable: {rule}; {}, inf and nan are taken",
            KEYWORDS.join(", ")
        );
    }
    Ok(())
}

/// Says that an error is about the variable of this name.
pub(super) fn blame_variable(name: &str, error: Error) -> Error {
    error.at(format_args!("variable {name:.80}")).about_parameter(&format!("variables.{name}"))
}

/// Reads the value of the recipe's key `variables`.
pub(super) fn read_variables(item: &Item) -> Result<Arc<[Variable]>> {
    let Some(table) = item.as_table_like() else {
        refuse!(Syntax: "variables must be a table: write [variables] on a line, and name = value on each after it");
    };
    if table.len() > MAX_VARIABLES {
        refuse!(OverLimit: "a recipe may have at most {MAX_VARIABLES} variables");
    }
    let read = |(name, item)| Variable::read(name, item).map_err(|error| blame_variable(name, error));
    table.iter().map(read).collect()
}

impl Variable {
    /// Reads a variable that is written either as its value, or as a table with the key `value`.
    fn read(name: &str, item: &Item) -> Result<Self> {
        check_name(name)?;
        let no_keys = toml_edit::Table::new();
        let table: &dyn TableLike = item.as_table_like().unwrap_or(&no_keys);
        if let Some((key, _)) = table.iter().find(|(key, _)| !KEYS.contains(key)) {
            refuse!(UnknownName: "{}", unknown("key", key, &KEYS));
        }
        let Some(value) = (if item.is_table_like() { table.get("value") } else { Some(item) }) else {
            refuse!("it needs a value, as in {{ value = 1500, min = 200, max = 4000 }}");
        };
        let choices = table.get("choices").map(read_choices).transpose()?.unwrap_or_default();
        let expression = match value.as_str() {
            Some(word) if !choices.is_empty() => Expression::Plain(Quantity::Word(word.into())),
            _ => Expression::read(value).map_err(|error| quoting("value", value, error))?,
        };
        let variable = Self {
            name: name.into(),
            min: read_number(table, "min")?,
            max: read_number(table, "max")?,
            step: read_number(table, "step")?,
            unit: read_text(table, "unit")?,
            help: read_text(table, "help")?,
            choices,
            expression,
        };
        crate::params::check_order(["min", "max"], [variable.min, variable.max])?;
        if variable.step.is_some_and(|step| step <= 0.0) {
            refuse!("step must be more than 0");
        }
        Ok(variable)
    }

    /// The variable's formula, if its value is one.
    pub fn formula(&self) -> Option<&str> {
        if let Expression::Formula(formula) = &self.expression { Some(formula.text()) } else { None }
    }

    /// Whether the variable is written as true or false.
    pub fn is_flag(&self) -> bool {
        matches!(self.expression, Expression::Flag(_))
    }

    /// A plain value for this variable, as a recipe writes it. Unless the variable has choices, a word needs quotes to
    /// tell it from a name.
    pub(crate) fn written(&self, value: &Quantity) -> Toml {
        match value {
            Quantity::Word(word) if self.choices.is_empty() => format!("'{word}'").into(),
            _ => quantity_to_toml(value),
        }
    }

    /// Refuses a value that is outside the variable's range or its choices, and a place that no file could hold.
    pub(super) fn check(&self, value: &Quantity) -> Result<()> {
        if value.place().is_some_and(|place| place.iter().any(|number| number.abs() > MAX_COORDINATE)) {
            refuse!("each of a place's numbers must be from -{MAX_COORDINATE} to {MAX_COORDINATE}");
        }
        let choices = Vec::from_iter(self.choices.iter().map(String::as_str));
        let allowed = match (self.min, self.max) {
            _ if !choices.is_empty() => format!("one of {}", choices.join(", ")),
            (Some(min), Some(max)) => format!("a number from {min} to {max}"),
            (Some(min), None) => format!("a number of at least {min}"),
            (None, Some(max)) => format!("a number of at most {max}"),
            (None, None) => return Ok(()),
        };
        let range = self.min.unwrap_or(f64::MIN)..=self.max.unwrap_or(f64::MAX);
        match value {
            Quantity::Word(word) if choices.contains(&&**word) => Ok(()),
            Quantity::Number(number) if choices.is_empty() && range.contains(number) => Ok(()),
            _ => refuse!("it comes to {:.200}, and must be {allowed}", without_noise(value)),
        }
    }

    /// The variable's value, once the scope has those that it reads.
    fn evaluate(&self, scope: &Scope) -> Result<Quantity> {
        let is_formula = !self.expression.formulas().is_empty();
        let checked = self.expression.evaluate(scope).and_then(|mut value| {
            if is_formula && let Quantity::Number(number) = &mut value {
                *number = nudge_into(*number, self.min.unwrap_or(f64::MIN), self.max.unwrap_or(f64::MAX));
            }
            self.check(&value).map_err(|error| if is_formula { error.at_column(1) } else { error })?;
            Ok(value)
        });
        checked.map_err(|error| if is_formula { self.quoting(error) } else { error })
    }

    /// Says that an error is in the variable's value.
    fn quoting(&self, error: Error) -> Error {
        quoting("value", &self.expression.to_toml().into(), error)
    }
}

fn read_number(table: &dyn TableLike, key: &str) -> Result<Option<f64>> {
    let Some(item) = table.get(key) else { return Ok(None) };
    match number(item) {
        Some(number) if number.is_finite() => Ok(Some(number)),
        _ => refuse!("{key} = {:.200} is not allowed: it must be a number", shown(item)),
    }
}

fn read_text(table: &dyn TableLike, key: &str) -> Result<Option<String>> {
    let Some(item) = table.get(key) else { return Ok(None) };
    match item.as_str() {
        Some(text) => Ok(Some(text.into())),
        None => refuse!("{key} = {:.200} is not allowed: it must be text", shown(item)),
    }
}

fn read_choices(item: &Item) -> Result<Vec<String>> {
    let words = |list: &toml_edit::Array| list.iter().map(|word| word.as_str().map(String::from)).collect();
    match item.as_array().filter(|list| !list.is_empty()).and_then(words) {
        Some(words) => Ok(words),
        None => refuse!("choices must be a list of words, as in [\"ridged\", \"dunes\"]"),
    }
}

/// Works out variables into a scope.
pub(super) struct Resolver<'a> {
    variables: &'a [Variable],
    pub scope: Scope,
    /// The names of the variables that are being worked out, each of which reads the next.
    chain: Vec<&'a str>,
}

impl<'a> Resolver<'a> {
    /// Starts from a scope. A variable that it has already, as a part's may, keeps that value.
    pub fn new(variables: &'a [Variable], scope: Scope) -> Self {
        Self { variables, scope, chain: Vec::new() }
    }

    /// Works out every variable, and returns the scope that has them all.
    pub fn resolve_all(mut self) -> Result<Scope> {
        for variable in self.variables {
            self.resolve(&variable.name)?;
        }
        Ok(self.scope)
    }

    /// Works out the variable of this name, if there is one, after those that it reads.
    pub fn resolve(&mut self, name: &str) -> Result<()> {
        let Some(variable) = self.variables.iter().find(|variable| variable.name == name) else {
            return Ok(());
        };
        if self.scope.declares(name) {
            return Ok(());
        }
        self.chain.push(&variable.name);
        for (read, column) in variable.expression.names() {
            if let Some(error) = self.why_unreadable(read) {
                return Err(blame_variable(name, variable.quoting(error.at_column(column))));
            }
            self.resolve(read)?;
        }
        self.chain.pop();
        let value = variable.evaluate(&self.scope).map_err(|error| blame_variable(name, error))?;
        self.scope.insert(name.into(), value);
        Ok(())
    }

    /// The error of reading a name now, if it would close a cycle or is not known.
    fn why_unreadable(&self, name: &str) -> Option<Error> {
        if let Some(start) = self.chain.iter().position(|open| *open == name) {
            return Some(Error::input(format!(
                "variables form a cycle: {} > {name}",
                self.chain[start..].join(" > ")
            )));
        }
        let declared = self.variables.iter().map(|variable| &*variable.name);
        let known =
            Vec::from_iter(declared.chain(self.scope.names().filter(|name| !self.scope.declares(name))));
        let error = || Error::input(unknown("variable", name, &known)).because(Cause::UnknownName);
        (!known.contains(&name)).then(error)
    }
}
