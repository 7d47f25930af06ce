//! Life-like rules: those of two states that depend only on how many of a cell's eight neighbours are alive.
//!
//! Life is `B3/S23`: a cell is born with 3 live neighbours, and survives with 2 or 3. With no letters, as in
//! `23/3`, survival comes first.

use std::fmt;

/// A Life-like rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LifeLike {
    /// Bit n is set if a dead cell with n live neighbours is born.
    pub birth: u16,
    /// Bit n is set if a live cell with n live neighbours survives.
    pub survival: u16,
}

impl LifeLike {
    /// The rules that have names, in lower case and without spaces.
    const NAMED: [(&str, &str); 5] = [
        ("life", "B3/S23"),
        ("highlife", "B36/S23"),
        ("seeds", "B2/S"),
        ("day&night", "B3678/S34678"),
        ("maze", "B3/S12345"),
    ];
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };
    /// The mask of all the counts, from 0 to 8.
    const EVERY_COUNT: u16 = 0x1ff;

    /// Reads a rule's notation or its name. It returns `None` for any other text.
    pub fn parse(text: &str) -> Option<Self> {
        let spelling = text.to_lowercase().replace("and", "&").replace([' ', '_'], "");
        if let Some((_, rule)) = Self::NAMED.iter().find(|(name, _)| *name == spelling) {
            return Self::parse(rule);
        }
        let (birth, survival) = split_halves(&spelling)?;
        Some(Self { birth: counts(birth)?, survival: counts(survival)? })
    }

    /// The rule that grows islands and caves. A live cell with fewer neighbours than `death_limit` dies, and
    /// a dead one with more than `birth_limit` is born.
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

/// The mask of the counts that some digits list, or `None` if any character is not from 0 to 8.
fn counts(digits: &str) -> Option<u16> {
    digits.chars().try_fold(0, |mask, digit| Some(mask | 1 << digit.to_digit(9)?))
}

/// Splits a notation in lower case into its birth half and its survival half, without their letters.
pub(super) fn split_halves(spelling: &str) -> Option<(&str, &str)> {
    let lettered = |first: char, second: char| {
        let (head, tail) = spelling.strip_prefix(first)?.split_once(second)?;
        Some((head.strip_suffix('/').unwrap_or(head), tail))
    };
    if let Some(halves) = lettered('b', 's') {
        return Some(halves);
    }
    if let Some((survival, birth)) = lettered('s', 'b').or_else(|| spelling.split_once('/')) {
        return Some((birth, survival));
    }
    // One half may come alone, as in `b2`.
    match spelling.split_at_checked(1)? {
        (_, "") => None,
        ("b", birth) => Some((birth, "")),
        ("s", survival) => Some(("", survival)),
        _ => None,
    }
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
