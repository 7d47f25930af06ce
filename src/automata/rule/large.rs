//! Larger than Life: rules on the number of live cells within a range.
//!
//! In `R5,C0,M1,S34..58,B34..45,NM`, `R` is the range, and `C` the number of states, of which 0 and 1 mean
//! two. `M` is 1 if a cell counts itself. `S` and `B` are the counts at which a cell survives and is born,
//! and `N` is the neighbourhood's shape. Evans's notation for the same rule is `5,34,45,34,58`: the range,
//! and then the limits for birth and for survival.

use super::{Family, MAX_STATES, Rule};
use crate::base::{Choice, Result, choice, refuse};

/// The longest range, in cells.
const MAX_RANGE: u32 = 500;

choice! {
    /// The shape of a neighbourhood, by the letter that follows `N`: Moore, von Neumann or circular.
    pub enum Shape { Square = "M", Diamond = "N", Disc = "C" }
}

/// A Larger than Life rule. Its counts include the middle cell, whatever its notation's `M` was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LargerThanLife {
    /// How far the neighbourhood reaches from the middle cell.
    pub range: u32,
    pub shape: Shape,
    /// The lowest and the highest count at which a dead cell is born.
    pub birth: [u32; 2],
    /// The lowest and the highest count at which a live cell survives.
    pub survival: [u32; 2],
}

impl LargerThanLife {
    /// How many cells the neighbourhood reaches to each side, in the row that is so far from the middle.
    pub fn half_width(&self, row: i32) -> i32 {
        let range = self.range as i32;
        match self.shape {
            Shape::Square => range,
            Shape::Diamond => range - row.abs(),
            // The disc's radius is half a cell more than the range.
            Shape::Disc => (range * range + range - row * row).isqrt(),
        }
    }

    /// The number of cells in the neighbourhood, with the middle one.
    pub fn cells(&self) -> u32 {
        (-(self.range as i32)..=self.range as i32).map(|row| 2 * self.half_width(row) as u32 + 1).sum()
    }
}

/// The numbers of a notation, as they were written and before they are checked.
struct Notation {
    range: u32,
    states: u32,
    /// 1 if the middle cell is counted, and 0 if it is not.
    middle: u32,
    survival: [u32; 2],
    birth: [u32; 2],
    shape: Shape,
}

/// Reads the parts between a notation's commas, in upper case.
fn read(parts: &[&str]) -> Option<Notation> {
    let number = |part: &str, letter| part.strip_prefix(letter)?.parse().ok();
    let limits = |part: &str, letter| {
        let (lowest, highest) = part.strip_prefix(letter)?.split_once("..")?;
        Some([lowest.parse().ok()?, highest.parse().ok()?])
    };
    match *parts {
        [range, states, middle, survival, birth, shape] => Some(Notation {
            range: number(range, "R")?,
            states: number(states, "C")?,
            middle: number(middle, "M")?,
            survival: limits(survival, "S")?,
            birth: limits(birth, "B")?,
            shape: *Shape::ALL.iter().find(|own| shape.strip_prefix('N') == Some(own.name()))?,
        }),
        // This is Evans's notation.
        [range, birth_from, birth_to, survival_from, survival_to] => Some(Notation {
            range: number(range, "")?,
            states: 0,
            middle: 1,
            survival: [number(survival_from, "")?, number(survival_to, "")?],
            birth: [number(birth_from, "")?, number(birth_to, "")?],
            shape: Shape::Square,
        }),
        _ => None,
    }
}

/// The rule of a notation that is in upper case and has no spaces.
fn rule(spelling: &str) -> Result<Rule> {
    let parts = Vec::from_iter(spelling.split(','));
    let Some(Notation { range, states, middle, survival, birth, shape }) = read(&parts) else {
        refuse!("Larger than Life is written as in R5,C0,M1,S34..58,B34..45,NM, with NM, NN or NC");
    };
    if !(1..=MAX_RANGE).contains(&range) || states > MAX_STATES || middle > 1 {
        refuse!("R is from 1 to {MAX_RANGE}, C from 0 to {MAX_STATES}, and M is 0 or 1");
    }
    let mut large = LargerThanLife { range, shape, birth, survival };
    if birth.into_iter().chain(survival).any(|count| count > large.cells()) {
        refuse!("its counts must be from 0 to {}, the cells of its neighbourhood", large.cells());
    }
    // The kernels always count the middle cell, which adds 1 for a cell that is alive.
    large.survival = survival.map(|count| count + 1 - middle);
    let name = format!(
        "R{range},C{},M{middle},S{}..{},B{}..{},N{}",
        if states > 2 { states } else { 0 },
        survival[0],
        survival[1],
        birth[0],
        birth[1],
        shape.name()
    );
    Ok(Rule::new(name, states.max(2), Family::Large(large)))
}

/// Reads a Larger than Life notation. It returns `None` if the text has no comma, and so is not one.
pub fn parse(text: &str) -> Option<Result<Rule>> {
    text.contains(',').then(|| rule(&text.to_uppercase().replace(' ', "")))
}
