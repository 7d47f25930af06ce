//! The functions that go round in a cycle, `mod` and `pick`, with which a campaign takes its turns.
//!
//! They are only ever worked out once, from variables, so the kernel has no code for them.

use super::operation::Operation;
use super::quantity::Quantity;
use crate::base::{Result, refuse};

/// A function that goes round in a cycle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cycle {
    /// The remainder of a division, which has the divisor's sign.
    Mod,
    /// The choice that a number names, counting from 1 and starting again after the last.
    Pick,
}

/// Each function's name, the function, and a call that shows its arguments.
pub const CYCLES: [(&str, Cycle, &str); 2] =
    [("mod", Cycle::Mod, "mod(a, b)"), ("pick", Cycle::Pick, "pick(n, first, second)")];

impl Cycle {
    /// Whether a call may have this many arguments.
    pub fn takes(self, count: usize) -> bool {
        match self {
            Self::Mod => count == 2,
            Self::Pick => count >= 2,
        }
    }

    /// The function's value. An error in a choice that is not picked does no harm.
    pub fn apply(self, mut arguments: Vec<Result<Quantity>>, column: usize) -> Result<Quantity> {
        let number =
            |index: usize| arguments[index].clone()?.as_number().map_err(|error| error.at_column(column));
        match self {
            Self::Mod => {
                Ok(remainder(number(0)?, number(1)?).map_err(|error| error.at_column(column))?.into())
            }
            Self::Pick => {
                let choice_count = (arguments.len() - 1) as f64;
                let turn = remainder(number(0)?.floor() - 1.0, choice_count)?;
                arguments.swap_remove(1 + turn as usize)
            }
        }
    }

    /// Why the function cannot be given something that differs from point to point, and what to write in its place.
    pub fn why_not_for_each_point(self) -> &'static str {
        match self {
            Self::Mod => "mod takes only variables: for each point, write `a - b * floor(a / b)`",
            Self::Pick => "pick takes only variables: for each point, write `if(condition, then, otherwise)`",
        }
    }
}

/// What is left of `a` once a whole multiple of `b` is taken from it. It lies between 0 and `b`.
fn remainder(a: f64, b: f64) -> Result<f64> {
    if b == 0.0 {
        refuse!("this is a division by zero");
    }
    let left = libm::fmod(a, b);
    let has_wrong_sign = left != 0.0 && (left < 0.0) != (b < 0.0);
    Operation::Add.apply([left, if has_wrong_sign { b } else { 0.0 }, 0.0])
}
