//! A value as a recipe writes it, which may be a formula or have formulas in it: `3`, `"peak / 2"` or `["x", 0.5]`.

use toml_edit::{Array, InlineTable, Item, Value as Toml};

use super::colour::{self, Colour};
use super::item::{number, real_to_toml};
use super::lists;
use crate::base::{Result, refuse};
use crate::formula::{Formula, Quantity, Scope};

/// The most entries in a list, which is as many as an area's outline may have.
const MAX_ENTRIES: usize = 4096;
/// The most lists that may lie one inside another: a list of places has two.
const MAX_DEPTH: usize = 2;

/// The only key of a table that stands for a formula's result, among properties.
pub(super) const FORMULA_KEY: &str = "formula";

/// A value that has been parsed, and whose variables have not been looked up.
#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// A value with no formula in it.
    Plain(Quantity),
    /// True or false.
    Flag(bool),
    Formula(Formula),
    /// A formula that gives a choice or a rule, and so is written in braces.
    InBraces(Formula),
    /// A formula that gives a property, where text is only text, and so is written as `{ formula = "…" }`.
    InTable(Formula),
    /// A list with a formula somewhere in it.
    List(Vec<Expression>),
}

/// Whether an item is text that is not a number, and so can only be a formula where a number is wanted.
pub(super) fn is_formula(item: &Item) -> bool {
    item.is_str() && number(item).is_none()
}

/// Whether an item is a list with a formula among its own entries, as a place or a colour may be.
pub(super) fn has_formula_entry(item: &Item) -> bool {
    let is_derived = |entry: &Toml| entry.is_str() && is_formula(&entry.clone().into());
    item.as_array().is_some_and(|list| list.iter().any(is_derived))
}

impl Expression {
    /// Reads a number, a flag, a colour, a formula or a list of them.
    pub fn read(item: &Item) -> Result<Self> {
        Self::read_nested(item, 0)
    }

    /// Reads an item that lies inside `depth` lists.
    fn read_nested(item: &Item, depth: usize) -> Result<Self> {
        match (item.as_value(), number(item)) {
            (_, Some(number)) if number.is_finite() => Ok(Self::Plain(number.into())),
            (Some(Toml::Boolean(flag)), _) => Ok(Self::Flag(*flag.value())),
            (Some(Toml::String(_)), None) if let Some(colour) = colour::read(item) => {
                Ok(Self::Plain(colour.into()))
            }
            (Some(Toml::String(text)), None) => Ok(Self::Formula(text.value().parse()?)),
            (Some(Toml::Array(list)), _) if depth < MAX_DEPTH => Self::read_list(list, depth),
            _ => refuse!(
                "it must be a number, true or false, a place, a list of places, a colour or a formula"
            ),
        }
    }

    fn read_list(list: &Array, depth: usize) -> Result<Self> {
        if lists::length(list) > MAX_ENTRIES {
            refuse!(OverLimit: "the list may have at most {MAX_ENTRIES} entries");
        }
        let mut entries = Vec::new();
        lists::entries(list, |entry| {
            entries.push(Self::read_nested(entry, depth + 1)?);
            Ok(())
        })?;
        let list = Self::List(entries);
        if list.formulas().is_empty() { Ok(Self::Plain(list.evaluate(&Scope::default())?)) } else { Ok(list) }
    }

    /// The value, from the variables of a scope.
    pub fn evaluate(&self, scope: &Scope) -> Result<Quantity> {
        match self {
            Self::Plain(quantity) => Ok(quantity.clone()),
            Self::Flag(flag) => Ok(f64::from(*flag).into()),
            Self::Formula(formula) | Self::InBraces(formula) | Self::InTable(formula) => {
                formula.evaluate(scope)
            }
            Self::List(entries) => {
                let values: Result<Vec<_>> = entries.iter().map(|entry| entry.evaluate(scope)).collect();
                Quantity::of_list(&values?)
            }
        }
    }

    /// Every formula in the expression, in order.
    pub fn formulas(&self) -> Vec<&Formula> {
        match self {
            Self::Plain(_) | Self::Flag(_) => Vec::new(),
            Self::Formula(formula) | Self::InBraces(formula) | Self::InTable(formula) => vec![formula],
            Self::List(entries) => entries.iter().flat_map(Self::formulas).collect(),
        }
    }

    /// The names of the variables and fields that the expression reads, each with its column in its own formula.
    pub fn names(&self) -> impl Iterator<Item = (&str, usize)> {
        self.formulas().into_iter().flat_map(Formula::names)
    }

    /// Whether the expression reads a variable or a field of this name.
    pub fn reads(&self, name: &str) -> bool {
        self.names().any(|(read, _)| read == name)
    }

    /// This expression with a variable's value wherever it has that variable's name.
    pub fn with_value_of(&self, name: &str, value: &Quantity) -> Result<Self> {
        match self {
            _ if self.lone_name() == Some(name) => Ok(Self::Plain(value.clone())),
            Self::List(entries) => Ok(Self::List(
                entries.iter().map(|entry| entry.with_value_of(name, value)).collect::<Result<_>>()?,
            )),
            _ if let Quantity::Word(word) = value => self.renamed(name, &format!("'{word}'")),
            _ => self.renamed(name, &value.to_string()),
        }
    }

    /// The name that is the whole expression, if it is nothing more.
    pub fn lone_name(&self) -> Option<&str> {
        if let Self::Formula(formula) | Self::InBraces(formula) | Self::InTable(formula) = self {
            formula.lone_name()
        } else {
            None
        }
    }

    /// This expression with the text `new` wherever it has the name `old`.
    pub fn renamed(&self, old: &str, new: &str) -> Result<Self> {
        Ok(match self {
            Self::Plain(_) | Self::Flag(_) => self.clone(),
            Self::Formula(formula) => Self::Formula(formula.renamed(old, new)?),
            Self::InBraces(formula) => Self::InBraces(formula.renamed(old, new)?),
            Self::InTable(formula) => Self::InTable(formula.renamed(old, new)?),
            Self::List(entries) => {
                Self::List(entries.iter().map(|entry| entry.renamed(old, new)).collect::<Result<_>>()?)
            }
        })
    }

    /// The expression as a recipe writes it.
    pub fn to_toml(&self) -> Toml {
        match self {
            Self::Plain(quantity) => quantity_to_toml(quantity),
            Self::Flag(flag) => (*flag).into(),
            Self::Formula(formula) => formula.text().into(),
            Self::InBraces(formula) => format!("{{{}}}", formula.text()).into(),
            Self::InTable(formula) => InlineTable::from_iter([(FORMULA_KEY, formula.text())]).into(),
            Self::List(entries) => Array::from_iter(entries.iter().map(Self::to_toml)).into(),
        }
    }
}

/// A value as a recipe writes it.
pub fn quantity_to_toml(quantity: &Quantity) -> Toml {
    let list = |numbers: &[f64]| Toml::from(Array::from_iter(numbers.iter().copied().map(real_to_toml)));
    match quantity {
        Quantity::Number(number) => real_to_toml(*number),
        Quantity::Place(place) => list(place),
        Quantity::Places(places) => Array::from_iter(places.iter().map(|place| list(place))).into(),
        Quantity::Colour(parts) => Colour::of_parts(*parts).map_or_else(|| list(parts), colour::to_toml),
        Quantity::Word(word) => word.into(),
    }
}
