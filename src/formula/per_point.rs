//! A formula that has a value at each point of the grid, with its variables filled in.
//!
//! Each part of it that depends only on variables is worked out at once, exactly as a parameter's formula is. What is
//! left has only numbers, fields and operations.

use std::sync::Arc;

use super::evaluate::value_of;
use super::operation::Operation;
use super::parse::Term;
use super::quantity::Quantity;
use super::scope::{Scope, U, V};
use super::syntax::Formula;
use crate::base::{Error, Result, refuse};

/// The name of the heights' field.
const HEIGHT: &str = "height";
/// The name of the heights' slope, in degrees.
const SLOPE: &str = "slope";
/// The name of the cells' field, which is 1 on a live cell and 0 on a dead one.
const CELLS: &str = "cells";
/// The names that a formula for each point has besides the variables and the fields that steps name.
pub const POINT_NAMES: [&str; 5] = [HEIGHT, SLOPE, CELLS, U, V];

/// One instruction of a [`PointFormula`].
#[derive(Clone, Debug, PartialEq)]
pub enum PointTerm {
    /// A number that is the same at every point. It may be beyond the range of fixed point.
    Number(f64),
    /// The value of the field with this name.
    Field(Arc<str>),
    /// The slope of the heights, in degrees.
    Slope,
    /// The point's place from west to east, from 0 to 1.
    U,
    /// The point's place from north to south, from 0 to 1.
    V,
    /// An operation on the values that the terms before it have left.
    Apply(Operation),
}

/// A formula for each point. Two are equal if they have the same text, and their variables the same values.
#[derive(Clone, Debug, PartialEq)]
pub struct PointFormula {
    formula: Formula,
    terms: Arc<[PointTerm]>,
}

/// What is known of part of a formula before any point is looked at.
enum Partial {
    /// The part is the same at every point. It starts at this column.
    Constant(Result<Quantity>, usize),
    /// The part differs from point to point, as these terms say.
    Varying(Vec<PointTerm>),
}

impl Partial {
    fn into_terms(self) -> Result<Vec<PointTerm>> {
        match self {
            Self::Varying(terms) => Ok(terms),
            Self::Constant(value, column) => match value? {
                Quantity::Number(number) => Ok(vec![PointTerm::Number(number)]),
                other => {
                    let remedy = if other.place().is_some() { ": take its .x or .y" } else { "" };
                    let message = format!("a number is needed here, and not {}{remedy}", other.sort());
                    Err(Error::input(message).at_column(column))
                }
            },
        }
    }
}

/// What a name stands for at each point, or `None` if it is a variable or a setting of the scope.
fn varying_term(name: &str, scope: &Scope) -> Result<Option<PointTerm>> {
    if scope.declares(name) {
        if scope.has_ambiguous_field(name) || POINT_NAMES.contains(&name) {
            refuse!("`{name}` is a variable, and each point has a `{name}` too: rename the variable");
        }
        return Ok(None);
    }
    let lower = name.to_ascii_lowercase();
    Ok(match if POINT_NAMES.contains(&&*lower) { &lower } else { name } {
        field if scope.has_ambiguous_field(field) => Some(PointTerm::Field(field.into())),
        setting if scope.get(setting).is_some() => None,
        SLOPE => Some(PointTerm::Slope),
        U => Some(PointTerm::U),
        V => Some(PointTerm::V),
        field => Some(PointTerm::Field(field.into())),
    })
}

impl PointFormula {
    /// Fills in a formula's variables. Any other name is taken for a field, which the recipe's plan later checks.
    pub fn new(formula: &Formula, scope: &Scope) -> Result<Self> {
        let mut stack = Vec::new();
        for (term, column) in formula.terms.iter() {
            let arguments = stack.split_off(stack.len() - term.arity());
            stack.push(partial_of(term, *column, arguments, scope)?);
        }
        let terms = stack.pop().expect("a formula leaves one value").into_terms()?;
        Ok(Self { formula: formula.clone(), terms: terms.into() })
    }

    /// A stand-in for a formula whose variables are not known yet. It has the formula's text, and is 0 everywhere.
    pub fn pending(formula: &Formula) -> Self {
        Self { formula: formula.clone(), terms: [PointTerm::Number(0.0)].into() }
    }

    /// The formula as it was typed.
    pub fn text(&self) -> &str {
        self.formula.text()
    }

    /// The formula's terms, in postfix order.
    pub fn terms(&self) -> &[PointTerm] {
        &self.terms
    }

    /// The names of the fields that the formula reads, each once. The slope counts as the heights.
    pub fn fields(&self) -> Vec<&str> {
        let mut fields = Vec::new();
        for term in self.terms() {
            let name = match term {
                PointTerm::Field(name) => &**name,
                PointTerm::Slope => HEIGHT,
                _ => continue,
            };
            if !fields.contains(&name) {
                fields.push(name);
            }
        }
        fields
    }
}

/// What is known of a term at a column, from what is known of its arguments.
fn partial_of(term: &Term, column: usize, arguments: Vec<Partial>, scope: &Scope) -> Result<Partial> {
    if let Term::Name(name) = term
        && let Some(varying) = varying_term(name, scope).map_err(|error| error.at_column(column))?
    {
        return Ok(Partial::Varying(vec![varying]));
    }
    let constant = |argument: &Partial| match argument {
        Partial::Constant(value, _) => Some(value.clone()),
        Partial::Varying(_) => None,
    };
    if let Some(values) = arguments.iter().map(constant).collect() {
        return Ok(Partial::Constant(value_of(term, column, values, scope), column));
    }
    let Term::Apply(operation) = term else {
        let message = "a place must come from variables, and a name here is no variable";
        return Err(Error::input(message).at_column(column));
    };
    let mut terms = Vec::new();
    for argument in arguments {
        terms.extend(argument.into_terms()?);
    }
    terms.push(PointTerm::Apply(*operation));
    Ok(Partial::Varying(terms))
}
