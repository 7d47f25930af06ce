//! Rules of two-state automata on eight neighbours.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, Result, choice, refuse};

/// Bit n of each mask says what happens to a cell with n live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub birth: u16,
    pub survival: u16,
}

choice! {
    /// What lies beyond the grid.
    pub enum Edges { Dead = "dead", Alive = "alive", Wrap = "wrap" }
}

impl Rule {
    pub const NAMED: [(&str, &str); 5] = [
        ("Life", "B3/S23"),
        ("HighLife", "B36/S23"),
        ("Seeds", "B2/S"),
        ("Day & Night", "B3678/S34678"),
        ("Maze", "B3/S12345"),
    ];
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };
    const EVERY_COUNT: u16 = 0x1ff;

    /// A live cell with fewer neighbours than `death_limit` dies; a dead one with more than `birth_limit` is born.
    pub fn islands(death_limit: u32, birth_limit: u32) -> Self {
        let at_least = |count: u32| Self::EVERY_COUNT >> count << count;
        Self { birth: at_least(birth_limit + 1), survival: at_least(death_limit) }
    }

    /// The rule as the kernels read it. They sum all nine cells, so bit `2 * sum + alive` is the next state.
    pub const fn table(self) -> u32 {
        let mut table = 0;
        let mut neighbours = 0;
        while neighbours <= 8 {
            table |= (self.birth as u32 >> neighbours & 1) << (2 * neighbours);
            table |= (self.survival as u32 >> neighbours & 1) << (2 * (neighbours + 1) + 1);
            neighbours += 1;
        }
        table
    }
}

fn counts(digits: &str) -> Option<u16> {
    digits.chars().try_fold(0, |mask, digit| Some(mask | 1 << digit.to_digit(9)?))
}

/// Birth and survival digits of a lower-case spelling.
fn halves(spelling: &str) -> Option<(&str, &str)> {
    let after = |first: char, second: char| {
        let (head, tail) = spelling.strip_prefix(first)?.split_once(second)?;
        Some((head.strip_suffix('/').unwrap_or(head), tail))
    };
    let survival_first = || after('s', 'b').or_else(|| spelling.split_once('/'));
    let alone = |letter: char| spelling.strip_prefix(letter).filter(|digits| !digits.is_empty());
    after('b', 's')
        .or_else(|| survival_first().map(|(survival, birth)| (birth, survival)))
        .or(alone('b').zip(Some("")))
        .or(Some("").zip(alone('s')))
}

/// What a lower-case spelling is, if it is a kind of rule that we do not run.
fn other_family(spelling: &str) -> Option<&'static str> {
    let is_counts = |text: &str| text.chars().all(|character| "bs/012345678".contains(character));
    let is_isotropic = |(birth, survival): (&str, &str)| {
        let digits = [birth, survival].concat();
        digits.starts_with(|first: char| first.is_ascii_digit())
            && digits.chars().all(|character| "012345678-cekainyqjrtwz".contains(character))
    };
    let (body, last) = spelling.split_at(spelling.floor_char_boundary(spelling.len().saturating_sub(1)));
    Some(match last {
        _ if spelling.matches('/').count() == 2 || (spelling.starts_with('g') && spelling.contains('b')) => {
            "a Generations rule, with more than two states"
        }
        _ if ["history", "super", "wireworld"].iter().any(|name| spelling.contains(name)) => {
            "a rule with more than two states"
        }
        _ if spelling.starts_with('r') && spelling.contains(",c") => "a Larger than Life rule",
        "h" if body.contains('/') || is_counts(body) => "a hexagonal rule",
        "v" if is_counts(body) => "a von Neumann rule",
        _ if spelling.starts_with("map") || halves(spelling).is_some_and(is_isotropic) => {
            "a non-totalistic rule"
        }
        _ => return None,
    })
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let squeeze = |text: &str| text.to_lowercase().replace("and", "&").replace([' ', '_'], "");
        let spelling = squeeze(text);
        if let Some((_, rule)) = Self::NAMED.iter().find(|(name, _)| squeeze(name) == spelling) {
            return rule.parse();
        }
        match halves(&spelling).map(|(birth, survival)| (counts(birth), counts(survival))) {
            Some((Some(birth), Some(survival))) => Ok(Self { birth, survival }),
            _ if let Some(family) = other_family(&spelling) => {
                let ours = "two-state rules on a count of eight neighbours, as in B3/S23";
                refuse!("`{text}` is {family}; terrakiln runs {ours}")
            }
            _ => refuse!(
                "`{text}` is not a rule: give neighbour counts from 0 to 8 as in B3/S23, or one of {}",
                Self::NAMED.map(|(name, _)| name).join(", ")
            ),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits =
            |mask: u16| ('0'..='8').zip(0..).filter(move |(_, n)| mask >> n & 1 == 1).map(|(digit, _)| digit);
        write!(f, "B{}/S{}", String::from_iter(digits(self.birth)), String::from_iter(digits(self.survival)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_rule() {
        for spelling in ["B36/S23", "b36s23", "S23/B36", "s23b36", "23/36", "highlife", " B63 / S32 "] {
            assert_eq!(spelling.parse::<Rule>().unwrap().to_string(), "B36/S23", "{spelling}");
        }
        for spelling in ["B2/S", "B2", "/2", "Seeds"] {
            assert_eq!(spelling.parse::<Rule>().unwrap().to_string(), "B2/S", "{spelling}");
        }
        assert_eq!("day and night".parse::<Rule>().unwrap().to_string(), "B3678/S34678");
    }

    #[test]
    fn other_families_are_never_run_as_life() {
        for spelling in ["B9/S23", "B3/S23/3", "345/2/4", "B2/S34H", "B2a/S12", "B", "", "3"] {
            assert!(spelling.parse::<Rule>().is_err(), "{spelling}");
        }
    }

    #[test]
    fn island_limits_are_strict() {
        assert_eq!(Rule::islands(4, 4).to_string(), "B5678/S45678");
        assert_eq!(Rule::islands(0, 8).to_string(), "B/S012345678");
        assert_eq!(Rule::islands(9, 0).to_string(), "B12345678/S");
    }
}
