//! Rules of two-state automata on eight neighbours.

use std::fmt;

/// Bit n of each mask says what happens to a cell with n live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LifeLike {
    pub birth: u16,
    pub survival: u16,
}

impl LifeLike {
    const NAMED: [(&str, &str); 5] = [
        ("life", "B3/S23"),
        ("highlife", "B36/S23"),
        ("seeds", "B2/S"),
        ("day&night", "B3678/S34678"),
        ("maze", "B3/S12345"),
    ];
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };
    const EVERY_COUNT: u16 = 0x1ff;

    pub fn parse(text: &str) -> Option<Self> {
        let spelling = text.to_lowercase().replace("and", "&").replace([' ', '_'], "");
        if let Some((_, rule)) = Self::NAMED.iter().find(|(name, _)| *name == spelling) {
            return Self::parse(rule);
        }
        let (birth, survival) = halves(&spelling)?;
        Some(Self { birth: counts(birth)?, survival: counts(survival)? })
    }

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
pub(super) fn halves(spelling: &str) -> Option<(&str, &str)> {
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

impl fmt::Display for LifeLike {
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
    fn island_limits_are_strict() {
        assert_eq!(LifeLike::islands(4, 4).to_string(), "B5678/S45678");
        assert_eq!(LifeLike::islands(0, 8).to_string(), "B/S012345678");
        assert_eq!(LifeLike::islands(9, 0).to_string(), "B12345678/S");
    }
}
