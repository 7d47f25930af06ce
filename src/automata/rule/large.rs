//! Larger than Life: rules on the count of live cells within a range.

use super::{Family, MOST_STATES, Rule};
use crate::base::{Choice, Result, choice, refuse};

const MOST_RANGE: u32 = 500;

choice! {
    pub enum Shape { Square = "M", Diamond = "N", Disc = "C" }
}

/// Counts are from the first to the second, and include the middle cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Large {
    pub range: u32,
    pub shape: Shape,
    pub birth: [u32; 2],
    pub survival: [u32; 2],
}

impl Large {
    /// How far the neighbourhood reaches to each side, so many rows from the middle.
    pub fn half_width(&self, row: i32) -> i32 {
        let range = self.range as i32;
        match self.shape {
            Shape::Square => range,
            Shape::Diamond => range - row.abs(),
            Shape::Disc => (range * range + range - row * row).isqrt(),
        }
    }

    pub fn cells(&self) -> u32 {
        (-(self.range as i32)..=self.range as i32).map(|row| 2 * self.half_width(row) as u32 + 1).sum()
    }
}

/// R, C and M; the limits for survival and for birth; and the shape.
fn read(parts: &[&str]) -> Option<([u32; 3], [[u32; 2]; 2], Shape)> {
    let number = |part: &str, letter| part.strip_prefix(letter)?.parse().ok();
    let limits = |part: &str, letter| {
        let (least, most) = part.strip_prefix(letter)?.split_once("..")?;
        Some([least.parse().ok()?, most.parse().ok()?])
    };
    match *parts {
        [range, states, middle, survival, birth, shape] => {
            let shape = Shape::ALL.iter().find(|own| shape.strip_prefix('N') == Some(own.name()))?;
            let numbers = [number(range, "R")?, number(states, "C")?, number(middle, "M")?];
            Some((numbers, [limits(survival, "S")?, limits(birth, "B")?], *shape))
        }
        // Evans's notation.
        [range, a, b, c, d] => {
            let [range, a, b, c, d] = [range, a, b, c, d].map(|part| number(part, ""));
            Some(([range?, 0, 1], [[c?, d?], [a?, b?]], Shape::Square))
        }
        _ => None,
    }
}

fn rule(spelling: &str) -> Result<Rule> {
    let Some(([range, states, middle], [survival, birth], shape)) =
        read(&Vec::from_iter(spelling.split(',')))
    else {
        refuse!("Larger than Life is written as in R5,C0,M1,S34..58,B34..45,NM, with NM, NN or NC");
    };
    if !(1..=MOST_RANGE).contains(&range) || states > MOST_STATES || middle > 1 {
        refuse!("R is from 1 to {MOST_RANGE}, C from 0 to {MOST_STATES}, and M is 0 or 1");
    }
    let mut large = Large { range, shape, birth, survival };
    if birth.into_iter().chain(survival).any(|count| count > large.cells()) {
        refuse!("its counts must be from 0 to {}, the cells of its neighbourhood", large.cells());
    }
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

pub fn parse(text: &str) -> Option<Result<Rule>> {
    text.contains(',').then(|| rule(&text.to_uppercase().replace(' ', "")))
}
