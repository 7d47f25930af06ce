//! Reading a parameter whose value is a formula of variables, such as `"peak * 0.9"` or `["x", 0.5]`.
//!
//! The formula is worked out, and its result is then checked as if it had been typed.

use glam::DVec2;
use toml_edit::Item;

use super::address::Segment;
use super::colour::Colour;
use super::expression::{Expression, has_formula_entry, is_formula, quantity_to_toml};
use super::param::{Kind, Value};
use super::reader::{Reader, quoting};
use crate::base::{Cause, Error, Result};
use crate::formula::{Quantity, nudge_into, round_down, without_noise};

/// The formula in `{style}`. A choice or a rule needs the braces, since any other word is taken as it stands.
pub(super) fn in_braces(text: &str) -> Option<&str> {
    text.trim().strip_prefix('{')?.strip_suffix('}')
}

impl Kind {
    /// Whether a variable can stand for a whole value of this kind.
    pub(crate) fn takes_variable(self) -> bool {
        use Kind::{Choice, Colour, Curve, Flag, Place, Places, Real, Rule, Whole};
        matches!(
            self,
            Whole { .. } | Real { .. } | Flag | Choice(_) | Rule | Place | Places { .. } | Curve | Colour
        )
    }

    /// Whether an item of this kind is a formula, or a place or a colour with a formula in it.
    pub(super) fn is_derived(self, item: &Item) -> bool {
        let word = item.as_str().map(str::trim);
        match self {
            Self::Whole { .. } | Self::Real { .. } | Self::Places { .. } | Self::Curve => is_formula(item),
            Self::Flag => {
                is_formula(item) && word.is_some_and(|word| word.to_lowercase().parse::<bool>().is_err())
            }
            Self::Choice(_) | Self::Rule => word.and_then(in_braces).is_some(),
            Self::Place => is_formula(item) || has_formula_entry(item),
            Self::Colour => {
                (is_formula(item) && word.is_some_and(|word| !word.starts_with('#')))
                    || has_formula_entry(item)
            }
            _ => false,
        }
    }

    /// Reads the value of the parameter `name` from an item for which [`Kind::is_derived`] holds.
    pub(super) fn derive(self, name: &str, item: &Item, reader: &mut Reader) -> Result<Value> {
        let expression = match item.as_str().and_then(in_braces) {
            Some(text) if self.needs_braces() => text.parse().map(Expression::InBraces),
            _ => Expression::read(item),
        };
        let quoted = |error: Error| quoting(name, item, self.explain(error));
        let expression = expression.map_err(quoted)?;
        let quantity = reader.evaluate(&expression).map_err(quoted)?;
        let value = match &quantity {
            Some(quantity) => self.check_result(name, quantity).map_err(quoted)?,
            None => self.stand_in(),
        };
        // One place that stands for a list is that list's only entry.
        if matches!((self, quantity), (Self::Places { .. }, Some(Quantity::Place(_)))) {
            reader.inside(Segment::Index(0), |reader| reader.record(expression));
        } else {
            reader.record(expression);
        }
        Ok(value)
    }

    /// Whether a formula for a value of this kind is written in braces.
    pub(crate) fn needs_braces(self) -> bool {
        matches!(self, Self::Choice(_) | Self::Rule)
    }

    /// Adds what the parameter accepts to the error of text that may never have been meant as a formula.
    fn explain(self, error: Error) -> Error {
        match error.problem().map(|problem| problem.cause()) {
            Some(Cause::Syntax | Cause::UnknownName) => {
                error.followed_by(format_args!("it must be {}, or a formula that gives one", self.allowed()))
            }
            _ => error,
        }
    }

    /// The value of the parameter `name` that a formula's result stands for. A whole number is rounded down.
    pub(crate) fn check_result(self, name: &str, result: &Quantity) -> Result<Value> {
        let plain = match (self, result) {
            (Self::Whole { .. }, Quantity::Number(number)) => round_down(*number).into(),
            (Self::Real { min, max }, Quantity::Number(number)) => {
                quantity_to_toml(&nudge_into(*number, min, max).into())
            }
            (Self::Flag, Quantity::Number(number)) => (*number != 0.0).into(),
            _ => quantity_to_toml(result),
        };
        let outcome = self.read(name, &Item::Value(plain), &mut Reader::plain());
        let refusal = || {
            Error::input(format!(
                "it comes to {:.200}, and must be {}",
                without_noise(result),
                self.allowed()
            ))
        };
        outcome.and_then(|value| value.ok_or_else(refusal)).map_err(|error| error.at_column(1))
    }

    /// The value that a formula has until its variables are known. No step runs with it.
    fn stand_in(self) -> Value {
        match self {
            Self::Whole { min, max } => Value::Whole(1.clamp(min, max)),
            Self::Real { min, max } => Value::Real(1f64.clamp(min, max)),
            Self::Flag => Value::Flag(true),
            Self::Choice(_) => Value::Choice(0),
            Self::Rule => Value::Rule("B3/S23".parse().expect("Life is a rule")),
            Self::Colour => Value::Colour(Colour([0; 3])),
            _ => Value::Points([DVec2::splat(0.5)].into()),
        }
    }
}
