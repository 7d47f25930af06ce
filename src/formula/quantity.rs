//! The values that variables and formulas have.

use std::fmt;

use serde::Serialize;

use crate::base::{Result, refuse};

/// The value of a variable or of a formula. It displays and serialises as a recipe would write it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Quantity {
    /// A number. True is 1, and false is 0.
    Number(f64),
    /// A place, in fractions of the grid from its north-west point. A variable that is a place is a *site*.
    Place([f64; 2]),
    /// A list of places, such as an outline.
    Places(Vec<[f64; 2]>),
    /// Red, green and blue, either all from 0 to 1 or as whole numbers up to 255.
    Colour([f64; 3]),
    /// One of a variable's choices, or a word that a formula has in quotes.
    Word(String),
}

impl Quantity {
    /// The place, the colour or the list of places that a list's entries make.
    pub(crate) fn of_list(entries: &[Self]) -> Result<Self> {
        let places: Option<Vec<_>> = entries.iter().map(Self::place).collect();
        Ok(match (entries, places) {
            ([Self::Number(x), Self::Number(y)], _) => Self::Place([*x, *y]),
            ([Self::Number(red), Self::Number(green), Self::Number(blue)], _) => {
                Self::Colour([*red, *green, *blue])
            }
            ([_, ..], Some(places)) => Self::Places(places),
            _ => refuse!("a list must be a place's two numbers, a colour's three, or one or more places"),
        })
    }

    /// The number, if this is one.
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The number, or an error that says what this is in its place.
    pub(super) fn as_number(&self) -> Result<f64> {
        match self {
            Self::Number(number) => Ok(*number),
            other => refuse!("a number is needed here, and not {}", other.sort()),
        }
    }

    /// The place, if this is one.
    pub fn place(&self) -> Option<[f64; 2]> {
        if let Self::Place(place) = self { Some(*place) } else { None }
    }

    /// The kind of value that this is, as a phrase for a message.
    pub(crate) fn sort(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Place(_) => "a place",
            Self::Places(_) => "a list of places",
            Self::Colour(_) => "a colour",
            Self::Word(_) => "a word",
        }
    }
}

impl From<f64> for Quantity {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<i32> for Quantity {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<[f64; 2]> for Quantity {
    fn from(place: [f64; 2]) -> Self {
        Self::Place(place)
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(formatter, "{number}"),
            Self::Place([x, y]) => write!(formatter, "[{x}, {y}]"),
            Self::Places(places) => {
                let each = Vec::from_iter(places.iter().map(|place| Self::Place(*place).to_string()));
                write!(formatter, "[{}]", each.join(", "))
            }
            Self::Colour([red, green, blue]) => write!(formatter, "[{red}, {green}, {blue}]"),
            Self::Word(word) => formatter.write_str(word),
        }
    }
}
