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
use crate::base::{Cause, Error, Result, refuse};

/// The name of the heights' field.
pub(super) const HEIGHT: &str = "height";
/// The name of the heights' slope, in degrees.
const SLOPE: &str = "slope";
/// The name of the cells' field, which is 1 on a live cell and 0 on a dead one.
pub(super) const CELLS: &str = "cells";
/// The names that a formula for each point has besides the variables and the fields that steps name.
pub const POINT_NAMES: [&str; 5] = [HEIGHT, SLOPE, CELLS, U, V];

/// The most that the terms of a formula may cost in all, by [`cost_of`]. The costliest shader then takes a software driver
/// a few seconds to compile.
pub const MAX_COST: u32 = 1000;

/// A number in a [`PointFormula`]. Two are equal only if they were written alike, so whether they are does not depend
/// on the values of variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Constant {
    /// The number, which may be beyond the range of fixed point.
    pub value: f64,
    /// The terms that it was worked out from.
    spelling: Arc<[Term]>,
}

impl Constant {
    /// A number that is written as itself.
    pub fn literal(value: f64) -> Self {
        Self { value, spelling: [Term::Number(value)].into() }
    }
}

/// One term of a [`PointFormula`].
#[derive(Clone, Debug, PartialEq)]
pub enum PointTerm {
    /// A number that is the same at every point.
    Number(Constant),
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
    /// The part is the same at every point. It has these terms, of which the last is at this column.
    Constant(Result<Quantity>, Vec<Term>, usize),
    /// The part differs from point to point, as these terms say.
    Varying(Vec<PointTerm>),
}

impl Partial {
    fn into_terms(self) -> Result<Vec<PointTerm>> {
        match self {
            Self::Varying(terms) => Ok(terms),
            Self::Constant(value, terms, column) => match value? {
                Quantity::Number(value) => {
                    Ok(vec![PointTerm::Number(Constant { value, spelling: terms.into() })])
                }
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
        let mut cost = 0;
        for (term, column) in formula.terms.iter() {
            let arguments = stack.split_off(stack.len() - term.arity());
            let partial = partial_of(term, *column, arguments, scope)?;
            if let Partial::Varying(terms) = &partial {
                cost += terms.last().map_or(0, cost_of);
            }
            if cost > MAX_COST {
                return Err(too_costly().at_column(*column));
            }
            stack.push(partial);
        }
        let terms = stack.pop().expect("a formula leaves one value").into_terms()?;
        Ok(Self { formula: formula.clone(), terms: terms.into() })
    }

    /// A stand-in for a formula whose variables are not known yet. It has the formula's text, and is 0 everywhere.
    pub fn pending(formula: &Formula) -> Self {
        Self { formula: formula.clone(), terms: [PointTerm::Number(Constant::literal(0.0))].into() }
    }

    /// A formula of the program's own, which has no variables. It panics if the text is not one.
    pub fn built_in(text: &'static str) -> Self {
        text.parse().and_then(|formula| Self::new(&formula, &Scope::default())).expect("it is well formed")
    }

    /// The formula that applies an operation to a field and to this formula, in that order. It keeps this one's text.
    pub fn applied_to(&self, field: &str, operation: Operation) -> Self {
        let terms =
            [&[PointTerm::Field(field.into())], self.terms(), &[PointTerm::Apply(operation)]].concat();
        Self { formula: self.formula.clone(), terms: terms.into() }
    }

    /// This formula, clamped from 0 to 1. It keeps its text.
    pub fn as_weight(&self) -> Self {
        let bounds = [0.0, 1.0].map(|bound| PointTerm::Number(Constant::literal(bound)));
        let terms = [self.terms(), &bounds, &[PointTerm::Apply(Operation::Clamp)]].concat();
        Self { formula: self.formula.clone(), terms: terms.into() }
    }

    /// The formula as it was typed.
    pub fn text(&self) -> &str {
        self.formula.text()
    }

    /// The formula's terms, in postfix order.
    pub(super) fn terms(&self) -> &[PointTerm] {
        &self.terms
    }

    /// The names of the fields that the formula reads, each once. The slope counts as the heights.
    pub fn fields(&self) -> Vec<&str> {
        fields_of(self.terms())
    }
}

/// The names of the fields that these terms read, each once.
pub(super) fn fields_of<'a>(terms: impl IntoIterator<Item = &'a PointTerm>) -> Vec<&'a str> {
    let mut fields = Vec::new();
    for term in terms {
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

/// The rough length of a term's code in a shader, as a multiple of an addition's.
pub(super) fn cost_of(term: &PointTerm) -> u32 {
    use Operation::{Divide, Lerp, Multiply, Pow, Smoothstep, Sqrt};
    match term {
        PointTerm::Apply(Pow) => 30,
        PointTerm::Apply(Divide | Sqrt | Lerp | Smoothstep) => 4,
        PointTerm::Apply(Multiply) => 2,
        PointTerm::Apply(_) => 1,
        _ => 0,
    }
}

fn too_costly() -> Error {
    let limit = format!("a formula for each point may have at most {MAX_COST} operations");
    let costs = "where * counts as 2, each of /, sqrt, lerp and smoothstep as 4, and pow as 30";
    Error::input(format!("{limit}, {costs}: work out part of it in an earlier step"))
        .because(Cause::OverLimit)
}

/// What is known of a term at a column, from what is known of its arguments.
fn partial_of(term: &Term, column: usize, arguments: Vec<Partial>, scope: &Scope) -> Result<Partial> {
    if let Term::Name(name) = term
        && let Some(varying) = varying_term(name, scope).map_err(|error| error.at_column(column))?
    {
        return Ok(Partial::Varying(vec![varying]));
    }
    let constant = |argument: &Partial| match argument {
        Partial::Constant(value, ..) => Some(value.clone()),
        Partial::Varying(_) => None,
    };
    if let Some(values) = arguments.iter().map(constant).collect() {
        let mut spelling = Vec::new();
        for argument in arguments {
            if let Partial::Constant(_, terms, _) = argument {
                spelling.extend(terms);
            }
        }
        spelling.push(term.clone());
        return Ok(Partial::Constant(value_of(term, column, values, scope), spelling, column));
    }
    let Term::Apply(operation) = term else {
        let message = match term {
            Term::Cycle(cycle, _) => cycle.why_not_for_each_point(),
            _ => "a place must come from variables, and a name here is no variable",
        };
        return Err(Error::input(message).at_column(column));
    };
    let mut terms = Vec::new();
    for argument in arguments {
        terms.extend(argument.into_terms()?);
    }
    terms.push(PointTerm::Apply(*operation));
    Ok(Partial::Varying(terms))
}
