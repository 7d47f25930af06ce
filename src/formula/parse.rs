//! Parsing a formula by recursive descent, into terms in postfix order.
//!
//! From the loosest to the tightest, the operators are `or`; `and`; `not`; the comparisons; `+` and `-`; `*` and `/`; a
//! sign; and `.x` or `.y`.

use std::sync::Arc;

use super::cycles::{CYCLES, Cycle};
use super::operation::{FUNCTIONS, Operation};
use super::tokens::{Token, tokens};
use crate::base::{Cause, Error, Result, unknown};

/// The most characters in a formula.
pub const MAX_LENGTH: usize = 2000;
/// The most brackets, calls and signs that may lie one inside another. It bounds the parser's recursion.
pub const MAX_DEPTH: usize = 64;

const COMPARISONS: [(&str, Operation); 6] = [
    ("<", Operation::Less),
    ("<=", Operation::AtMost),
    (">", Operation::Greater),
    (">=", Operation::AtLeast),
    ("==", Operation::Equal),
    ("!=", Operation::Unequal),
];

/// One instruction of a formula. Each takes its arguments from the top of a stack of values, and leaves its result there.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(f64),
    /// A variable, or in a formula for each point a field.
    Name(Arc<str>),
    /// A word in quotes, such as one of a parameter's choices.
    Word(Arc<str>),
    Apply(Operation),
    /// A call of `mod` or `pick`, with this many arguments.
    Cycle(Cycle, usize),
    /// A list in square brackets, with this many entries.
    List(usize),
    /// One number of a place: 0 for `.x`, and 1 for `.y`.
    Axis(usize),
}

impl Term {
    /// The number of values that the term takes from the stack.
    pub fn arity(&self) -> usize {
        match self {
            Self::Number(_) | Self::Name(_) | Self::Word(_) => 0,
            Self::Apply(operation) => operation.arity(),
            Self::List(count) | Self::Cycle(_, count) => *count,
            Self::Axis(_) => 1,
        }
    }
}

/// Each function's name, and a call that shows its arguments.
pub fn functions() -> impl Iterator<Item = (&'static str, &'static str)> {
    let operations = FUNCTIONS.into_iter().map(|(name, _, usage)| (name, usage));
    operations.chain(CYCLES.map(|(name, _, usage)| (name, usage)))
}

/// Parses a formula into its terms, each with its column.
pub fn parse(text: &str) -> Result<Vec<(Term, usize)>> {
    if text.chars().nth(MAX_LENGTH).is_some() {
        let message = format!("a formula may have at most {MAX_LENGTH} characters");
        return Err(Error::input(message).because(Cause::OverLimit).at_column(MAX_LENGTH + 1));
    }
    let mut parser = Parser { tokens: tokens(text)?, position: 0, depth: 0, terms: Vec::new() };
    parser.disjunction()?;
    if parser.token() != Token::End {
        return Err(parser.expected("an operator"));
    }
    Ok(parser.terms)
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, usize)>,
    /// The index of the next token.
    position: usize,
    /// The number of brackets, calls and signs that are open.
    depth: usize,
    terms: Vec<(Term, usize)>,
}

/// A method that parses one level of the grammar.
type Rule<'a> = fn(&mut Parser<'a>) -> Result<()>;

/// Moving through the tokens.
impl<'a> Parser<'a> {
    fn token(&self) -> Token<'a> {
        self.tokens[self.position].0
    }

    fn column(&self) -> usize {
        self.tokens[self.position].1
    }

    /// Moves past the next token if it is this symbol, and returns whether it was.
    fn accept(&mut self, symbol: &'static str) -> bool {
        let is_next = self.token() == Token::Symbol(symbol);
        self.position += usize::from(is_next);
        is_next
    }

    /// Moves past the next token if it is one of these operators, and returns that as a term with its column.
    fn accept_operator(&mut self, operators: &[(&'static str, Operation)]) -> Option<(Term, usize)> {
        let column = self.column();
        let (_, operation) = operators.iter().find(|(symbol, _)| self.accept(symbol))?;
        Some((Term::Apply(*operation), column))
    }

    /// The error for a next token that is not what the formula needs.
    fn expected(&self, wanted: &str) -> Error {
        let found = match self.token() {
            Token::Number(number) => format!("`{number}`"),
            Token::Name(word) | Token::Symbol(word) => format!("`{word}`"),
            Token::Word(word) => format!("`'{word}'`"),
            Token::End => "the end of the formula".into(),
        };
        Error::syntax(format!("expected {wanted}, and found {found}")).at_column(self.column())
    }

    /// Parses by a rule, one level deeper.
    fn nested(&mut self, rule: Rule<'a>) -> Result<()> {
        if self.depth == MAX_DEPTH {
            let message = format!("a formula may be nested at most {MAX_DEPTH} deep");
            return Err(Error::input(message).because(Cause::OverLimit).at_column(self.column()));
        }
        self.depth += 1;
        rule(self)?;
        self.depth -= 1;
        Ok(())
    }

    /// Parses operands that are joined by these operators, from left to right.
    fn chain(&mut self, operators: &[(&'static str, Operation)], operand: Rule<'a>) -> Result<()> {
        operand(self)?;
        while let Some(operator) = self.accept_operator(operators) {
            operand(self)?;
            self.terms.push(operator);
        }
        Ok(())
    }
}

/// The grammar, from the loosest level to the tightest.
impl Parser<'_> {
    fn disjunction(&mut self) -> Result<()> {
        self.chain(&[("or", Operation::Or)], Self::conjunction)
    }

    fn conjunction(&mut self) -> Result<()> {
        self.chain(&[("and", Operation::And)], Self::negation)
    }

    fn negation(&mut self) -> Result<()> {
        let Some(not) = self.accept_operator(&[("not", Operation::Not)]) else { return self.comparison() };
        self.nested(Self::negation)?;
        self.terms.push(not);
        Ok(())
    }

    fn comparison(&mut self) -> Result<()> {
        self.sum()?;
        if let Some(comparison) = self.accept_operator(&COMPARISONS) {
            self.sum()?;
            self.terms.push(comparison);
        }
        // Languages differ on what `a < b < c` means.
        match self.accept_operator(&COMPARISONS) {
            Some((_, column)) => {
                Err(Error::syntax("join two comparisons with `and`, as in a < b and b < c").at_column(column))
            }
            None => Ok(()),
        }
    }

    fn sum(&mut self) -> Result<()> {
        self.chain(&[("+", Operation::Add), ("-", Operation::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<()> {
        self.chain(&[("*", Operation::Multiply), ("/", Operation::Divide)], Self::signed)
    }

    fn signed(&mut self) -> Result<()> {
        if let Some(minus) = self.accept_operator(&[("-", Operation::Negate)]) {
            self.nested(Self::signed)?;
            self.terms.push(minus);
            Ok(())
        } else if self.accept("+") {
            self.nested(Self::signed)
        } else {
            self.axis()
        }
    }

    fn axis(&mut self) -> Result<()> {
        self.operand()?;
        let column = self.column();
        if self.accept(".") {
            let axis = match self.token() {
                Token::Name("x" | "X") => 0,
                Token::Name("y" | "Y") => 1,
                _ => return Err(self.expected("`x` or `y`")),
            };
            self.position += 1;
            self.terms.push((Term::Axis(axis), column));
        }
        Ok(())
    }

    fn operand(&mut self) -> Result<()> {
        let column = self.column();
        let token = self.token();
        let is_value = matches!(token, Token::Number(_) | Token::Name(_) | Token::Word(_));
        if !is_value && !matches!(token, Token::Symbol("(" | "[" | "true" | "false")) {
            return Err(self.expected("a number, a name or `(`"));
        }
        self.position += 1;
        let term = match token {
            Token::Number(number) => Term::Number(number),
            Token::Name(name) if self.token() == Token::Symbol("(") => return self.call(name, column),
            Token::Name(name) => Term::Name(name.into()),
            Token::Word(word) => Term::Word(word.into()),
            Token::Symbol("(") => {
                self.nested(Self::disjunction)?;
                return if self.accept(")") { Ok(()) } else { Err(self.expected("an operator or `)`")) };
            }
            Token::Symbol("[") => Term::List(self.entries("]")?),
            truth => Term::Number(f64::from(truth == Token::Symbol("true"))),
        };
        self.terms.push((term, column));
        Ok(())
    }

    /// Parses formulas with commas between them, and then the bracket that closes them. Returns how many there were.
    fn entries(&mut self, closing: &'static str) -> Result<usize> {
        let mut count = 0;
        while !self.accept(closing) {
            self.nested(Self::disjunction)?;
            count += 1;
            if !self.accept(",") && self.token() != Token::Symbol(closing) {
                return Err(self.expected(&format!("an operator, `,` or `{closing}`")));
            }
        }
        Ok(count)
    }

    /// Parses a call from its opening bracket on. The function's `name` is at `column`.
    fn call(&mut self, name: &str, column: usize) -> Result<()> {
        let Some((known, usage)) = functions().find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
            let message = unknown("function", name, &Vec::from_iter(functions().map(|(name, _)| name)));
            return Err(Error::input(message).because(Cause::UnknownName).at_column(column));
        };
        self.position += 1;
        let count = self.entries(")")?;
        let Some(terms) = terms_of_call(known, count) else {
            let message =
                format!("{name} is written {usage}, and this call has {count} between its brackets");
            return Err(Error::syntax(message).at_column(column));
        };
        self.terms.extend(terms.into_iter().map(|term| (term, column)));
        Ok(())
    }
}

/// The terms that follow the arguments of a function's call, or `None` if it does not take that many.
fn terms_of_call(name: &str, count: usize) -> Option<Vec<Term>> {
    if let Some(&(_, cycle, _)) = CYCLES.iter().find(|(known, ..)| *known == name) {
        return cycle.takes(count).then(|| vec![Term::Cycle(cycle, count)]);
    }
    let &(_, operation, _) = FUNCTIONS.iter().find(|(known, ..)| *known == name)?;
    let extra = count.checked_sub(operation.arity())?;
    let takes_more = matches!(operation, Operation::Min | Operation::Max);
    (extra == 0 || takes_more).then(|| vec![Term::Apply(operation); extra + 1])
}
