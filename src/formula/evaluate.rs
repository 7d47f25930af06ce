//! Working out a formula once, from the values of its variables.
//!
//! An error, such as a division by zero, is carried along as a value. So `if(n > 0, 10 / n, 0)` succeeds when `n` is 0.

use super::cycles::Cycle;
use super::operation::Operation;
use super::parse::Term;
use super::quantity::Quantity;
use super::scope::Scope;
use super::syntax::Formula;
use crate::base::{Cause, Error, Result, unknown_with_advice};

impl Formula {
    /// The formula's value, from the variables of a scope.
    pub fn evaluate(&self, scope: &Scope) -> Result<Quantity> {
        // A misspelt name is refused even in a branch that is not taken.
        if let Some((name, column)) = self.names().find(|(name, _)| scope.get(name).is_none()) {
            let advice = format!("if it is a word, put it in quotes, as in '{name}'");
            let advice = self.terms.iter().any(|(term, _)| may_take_words(term)).then_some(&*advice);
            let message = unknown_with_advice("variable", name, &Vec::from_iter(scope.names()), advice);
            return Err(Error::input(message).because(Cause::UnknownName).at_column(column));
        }
        let mut stack = Vec::new();
        for (term, column) in self.terms.iter() {
            let arguments = stack.split_off(stack.len() - term.arity());
            stack.push(value_of(term, *column, arguments, scope));
        }
        stack.pop().expect("a formula leaves one value")
    }
}

/// Whether a term is of a kind that compares words or chooses between them.
fn may_take_words(term: &Term) -> bool {
    matches!(
        term,
        Term::Cycle(Cycle::Pick, _) | Term::Apply(Operation::If | Operation::Equal | Operation::Unequal)
    )
}

/// The value of a term at a column, from those of its arguments. A name must be in the scope.
pub(super) fn value_of(
    term: &Term,
    column: usize,
    mut arguments: Vec<Result<Quantity>>,
    scope: &Scope,
) -> Result<Quantity> {
    if let Term::Cycle(cycle, _) = term {
        return cycle.apply(arguments, column);
    }
    if let Some(Ok(Quantity::Number(first))) = arguments.first() {
        match (term, *first != 0.0) {
            (Term::Apply(Operation::If), true) => return arguments.swap_remove(1),
            (Term::Apply(Operation::If), false) => return arguments.swap_remove(2),
            (Term::Apply(Operation::And), false) => return Ok(0.into()),
            (Term::Apply(Operation::Or), true) => return Ok(1.into()),
            _ => {}
        }
    }
    let arguments = arguments.into_iter().collect::<Result<Vec<_>>>()?;
    let value = match term {
        Term::Number(number) => Ok((*number).into()),
        Term::Name(name) => Ok(scope.get(name).expect("the name has been checked").clone()),
        Term::Word(word) => Ok(Quantity::Word(word.to_string())),
        Term::Cycle(..) => unreachable!("a cycle has been worked out above"),
        Term::Apply(operation) => apply(*operation, &arguments),
        Term::List(_) => Quantity::of_list(&arguments),
        Term::Axis(axis) => match &arguments[0] {
            Quantity::Place(place) => Ok(place[*axis].into()),
            other => Err(Error::input(format!("only a place has .x and .y, and this is {}", other.sort()))),
        },
    };
    value.map_err(|error| error.at_column(column))
}

/// Applies an operation to numbers, or to each of the two numbers of places. Beside a place, a number counts twice.
/// Two words can be compared, in any letter case.
fn apply(operation: Operation, arguments: &[Quantity]) -> Result<Quantity> {
    use Operation::{And, AtLeast, AtMost, Equal, Greater, If, Less, Not, Or, Unequal};
    if let (Equal | Unequal, [Quantity::Word(first), Quantity::Word(second)]) = (operation, arguments) {
        return Ok(f64::from(first.eq_ignore_ascii_case(second) == (operation == Equal)).into());
    }
    let is_logical =
        matches!(operation, Less | AtMost | Greater | AtLeast | Equal | Unequal | And | Or | Not | If);
    let mut by_axis = [[0.0; 3]; 2];
    for (index, argument) in arguments.iter().enumerate() {
        [by_axis[0][index], by_axis[1][index]] = match argument {
            Quantity::Place(place) if !is_logical => *place,
            other => [other.as_number()?; 2],
        };
    }
    let first = operation.apply(by_axis[0])?;
    if arguments.iter().any(|argument| argument.place().is_some()) {
        Ok([first, operation.apply(by_axis[1])?].into())
    } else {
        Ok(first.into())
    }
}
