//! The operators and functions that a formula may use, and what each makes of real numbers.

use crate::base::{Result, refuse};

/// An operator or a function. A comparison or a logical operation gives 1 for true and 0 for false, and takes any number
/// but 0 as true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
    Not,
    Min,
    Max,
    Abs,
    Clamp,
    Floor,
    Round,
    Sqrt,
    Pow,
    Lerp,
    Smoothstep,
    If,
}

/// Each function's name, its operation, and a call that shows its arguments.
pub const FUNCTIONS: [(&str, Operation, &str); 11] = [
    ("min", Operation::Min, "min(a, b)"),
    ("max", Operation::Max, "max(a, b)"),
    ("abs", Operation::Abs, "abs(x)"),
    ("clamp", Operation::Clamp, "clamp(x, low, high)"),
    ("floor", Operation::Floor, "floor(x)"),
    ("round", Operation::Round, "round(x)"),
    ("sqrt", Operation::Sqrt, "sqrt(x)"),
    ("pow", Operation::Pow, "pow(x, power)"),
    ("lerp", Operation::Lerp, "lerp(a, b, fraction)"),
    ("smoothstep", Operation::Smoothstep, "smoothstep(from, to, x)"),
    ("if", Operation::If, "if(condition, then, otherwise)"),
];

impl Operation {
    /// The number of arguments that the operation takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Negate | Self::Not | Self::Abs | Self::Floor | Self::Round | Self::Sqrt => 1,
            Self::Clamp | Self::Lerp | Self::Smoothstep | Self::If => 3,
            _ => 2,
        }
    }

    /// Applies the operation to the first [`Operation::arity`] of three numbers. It refuses if the result is not a
    /// finite number.
    pub fn apply(self, [a, b, c]: [f64; 3]) -> Result<f64> {
        let result = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide if b == 0.0 => refuse!("this is a division by zero"),
            Self::Divide => a / b,
            Self::Negate => -a,
            Self::Less => f64::from(a < b),
            Self::AtMost => f64::from(a <= b),
            Self::Greater => f64::from(a > b),
            Self::AtLeast => f64::from(a >= b),
            Self::Equal => f64::from(a == b),
            Self::Unequal => f64::from(a != b),
            Self::And => f64::from(a != 0.0 && b != 0.0),
            Self::Or => f64::from(a != 0.0 || b != 0.0),
            Self::Not => f64::from(a == 0.0),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Abs => a.abs(),
            Self::Clamp => a.max(b).min(c),
            Self::Floor => a.floor(),
            Self::Round => a.round(),
            Self::Sqrt if a < 0.0 => refuse!("{a} is negative, and has no square root"),
            Self::Sqrt => a.sqrt(),
            Self::Pow if a == 0.0 && b < 0.0 => refuse!("a negative power of 0 is a division by zero"),
            Self::Pow if a < 0.0 && b.fract() != 0.0 => {
                refuse!("{a} is negative, so its power must be whole")
            }
            Self::Pow => libm::pow(a, b),
            Self::Lerp => a + (b - a) * c,
            Self::Smoothstep if a == b => f64::from(c >= a),
            Self::Smoothstep => {
                let fraction = ((c - a) / (b - a)).clamp(0.0, 1.0);
                fraction * fraction * (3.0 - 2.0 * fraction)
            }
            Self::If if a != 0.0 => b,
            Self::If => c,
        };
        if !result.is_finite() {
            refuse!("the result is too large to be a number");
        }
        // Adding 0 turns -0 into 0. Machines differ in which of the two `min` and `max` give.
        Ok(result + 0.0)
    }
}
