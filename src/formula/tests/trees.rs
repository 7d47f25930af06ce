//! Formulas as trees, which can be made at random and printed with no more brackets than they need.

use std::fmt::{self, Display};

use crate::base::Rng;
use crate::formula::Operation::{self, *};
use crate::formula::operation::FUNCTIONS;

/// Each operator, with its symbol and how tightly it binds.
const OPERATORS: [(Operation, &str, u32); 14] = [
    (Or, "or", 1),
    (And, "and", 2),
    (Not, "not", 3),
    (Less, "<", COMPARISON),
    (AtMost, "<=", COMPARISON),
    (Greater, ">", COMPARISON),
    (AtLeast, ">=", COMPARISON),
    (Equal, "==", COMPARISON),
    (Unequal, "!=", COMPARISON),
    (Add, "+", 5),
    (Subtract, "-", 5),
    (Multiply, "*", 6),
    (Divide, "/", 6),
    (Negate, "-", 7),
];
/// How tightly a comparison binds. Two cannot be chained.
const COMPARISON: u32 = 4;
/// The numbers in random trees. Two are too small or too large for fixed point.
const NUMBERS: [f64; 9] = [0.0, 1.0, 2.0, 3.0, 0.5, 0.1, 700.25, 1e-7, 1e5];

/// Every operation.
pub fn operations() -> Vec<Operation> {
    OPERATORS.iter().map(|operator| operator.0).chain(FUNCTIONS.map(|function| function.1)).collect()
}

#[derive(Clone, Debug)]
pub enum Tree {
    Number(f64),
    Name(String),
    Apply(Operation, Vec<Tree>),
}

impl Tree {
    /// A tree of these names, with operations at most `depth` deep. Some of its parts are there twice.
    pub fn random(names: &[&str], depth: u32, rng: &mut Rng) -> Self {
        if depth == 0 || rng.chance(0.1) {
            return if rng.chance(0.3) {
                Self::Number(*rng.pick(&NUMBERS).unwrap())
            } else {
                Self::Name(rng.pick(names).unwrap().to_string())
            };
        }
        let among = if rng.chance(0.4) { vec![Add, Subtract, Multiply] } else { operations() };
        let operation = *rng.pick(&among).unwrap();
        let mut arguments =
            Vec::from_iter((0..operation.arity()).map(|_| Self::random(names, depth - 1, rng)));
        if rng.chance(0.1) {
            arguments[operation.arity() - 1] = arguments[0].clone();
        }
        Self::Apply(operation, arguments)
    }

    /// The symbol of the tree's last operation and how tightly it binds, if that is an operator.
    fn operator(&self) -> Option<(&'static str, u32)> {
        let Self::Apply(operation, _) = self else { return None };
        OPERATORS.iter().find(|operator| operator.0 == *operation).map(|operator| (operator.1, operator.2))
    }

    /// The tree as text, in brackets if it binds less tightly than this.
    fn binding(&self, least: u32) -> String {
        match self.operator() {
            Some((_, tightness)) if tightness < least => format!("({self})"),
            _ => self.to_string(),
        }
    }
}

impl Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number:?}"),
            Self::Name(name) => f.write_str(name),
            Self::Apply(operation, arguments) => match (self.operator(), &arguments[..]) {
                (Some((symbol, tightness)), [only]) => write!(f, "{symbol} {}", only.binding(tightness)),
                (Some((symbol, tightness)), [left, right]) => {
                    let left = left.binding(tightness + u32::from(tightness == COMPARISON));
                    write!(f, "{left} {symbol} {}", right.binding(tightness + 1))
                }
                _ => {
                    let name = FUNCTIONS.iter().find(|function| function.1 == *operation).unwrap().0;
                    write!(f, "{name}({})", Vec::from_iter(arguments.iter().map(Self::to_string)).join(", "))
                }
            },
        }
    }
}
