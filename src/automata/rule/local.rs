//! Rules on a cell's nearest neighbours, and their notations.
//!
//! An *arrangement* is the three by three cells around a cell, as a number. Bit n is set if the nth of them
//! is alive, counting row by row from the north-west. So in octal each digit is a row, with the north one
//! last.
//!
//! | notation | rule |
//! |---|---|
//! | `B2/S34H`, `B13/S012V` | counts of the six hexagonal neighbours, or the four von Neumann ones |
//! | `B2-a/S12` | Hensel's: letters after a count choose among its arrangements, or after `-` leave some out |
//! | `MAP` and base 64 | a bit for every arrangement |
//! | `W30` | one of Wolfram's rules on a line |
//! | `345/2/4`, `B2/S345/C4` | Generations: a cell that dies goes through further states, here 4 in all |

use super::life_like::split_halves;
use super::{CENTRE, Family, LifeLike, MAX_STATES, Rule};
use crate::base::{Error, Result, refuse};

/// A rule that says, for each arrangement, whether the middle cell is alive in the next generation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LocalRule {
    /// A bit for each arrangement.
    table: [u32; 16],
    /// The arrangement of the neighbours that the rule reads.
    pub neighbours: usize,
}

/// The middle cell's bit in an arrangement.
const ALIVE: usize = 1 << CENTRE;
const ARRANGEMENTS: usize = 512;
/// The six neighbours of a hexagon, on a square grid: all but the north-east and the south-west.
const HEXAGONAL: usize = 0b110_101_011;
/// The four neighbours that share a side with the middle cell.
const VON_NEUMANN: usize = 0b010_101_010;

/// An arrangement for each of Hensel's letters, for 1 to 4 neighbours. Those for 5 to 7 are their complements.
const LETTERS: [&[(char, usize)]; 4] = [
    &[('c', 0o001), ('e', 0o002)],
    &[('a', 0o003), ('c', 0o005), ('e', 0o012), ('i', 0o050), ('k', 0o041), ('n', 0o104)],
    &[
        ('a', 0o013),
        ('c', 0o105),
        ('e', 0o052),
        ('i', 0o007),
        ('j', 0o016),
        ('k', 0o142),
        ('n', 0o015),
        ('q', 0o106),
        ('r', 0o051),
        ('y', 0o141),
    ],
    &[
        ('a', 0o017),
        ('c', 0o505),
        ('e', 0o252),
        ('i', 0o055),
        ('j', 0o152),
        ('k', 0o143),
        ('n', 0o107),
        ('q', 0o146),
        ('r', 0o053),
        ('t', 0o151),
        ('w', 0o116),
        ('y', 0o145),
        ('z', 0o154),
    ],
];

impl LocalRule {
    /// All eight neighbours.
    pub const MOORE: usize = 0b111_101_111;

    /// The rule whose result for each arrangement is given by `next`.
    pub fn new(neighbours: usize, next: impl Fn(usize) -> bool) -> Self {
        let word = |word: usize| (0..32).map(|bit| u32::from(next(32 * word + bit)) << bit).sum();
        Self { table: std::array::from_fn(word), neighbours }
    }

    /// Whether the middle cell of an arrangement is alive in the next generation.
    pub fn next(&self, arrangement: usize) -> bool {
        self.table[arrangement / 32] >> (arrangement % 32) & 1 == 1
    }

    pub fn is_hexagonal(&self) -> bool {
        self.neighbours == HEXAGONAL
    }

    /// The rule that has these birth and survival counts, among these neighbours.
    fn from_counts(counts: LifeLike, neighbours: usize) -> Self {
        Self::new(neighbours, |cells| {
            let mask = if cells & ALIVE == 0 { counts.birth } else { counts.survival };
            mask >> (cells & neighbours).count_ones() & 1 == 1
        })
    }

    /// The rule's birth and survival counts, or `None` if it depends on more than the number of live
    /// neighbours.
    pub fn counts(&self) -> Option<LifeLike> {
        let [birth, survival] = [0, ALIVE].map(|own| {
            let living = (0..ARRANGEMENTS).filter(|cells| cells & ALIVE == own && self.next(*cells));
            living.fold(0, |counts, cells| counts | 1 << (cells & self.neighbours).count_ones())
        });
        let counts = LifeLike { birth, survival };
        (Self::from_counts(counts, self.neighbours) == *self).then_some(counts)
    }

    /// The rule's birth and survival counts, if it depends only on the count of all eight neighbours.
    pub fn life_like(&self) -> Option<LifeLike> {
        if self.neighbours == Self::MOORE { self.counts() } else { None }
    }

    /// The rules that stand for this one on an unbounded plane, to be taken in turn by generation.
    ///
    /// Under a rule with birth on 0 neighbours (B0), all of empty space comes alive, which cannot be stored.
    /// So the cells that are stored are those that differ from the background. If the background then stays
    /// alive, one rule serves. If it flashes, there is one for even generations and one for odd. Any other
    /// rule stands for itself.
    pub fn against_background(&self) -> Vec<Self> {
        let all = ARRANGEMENTS - 1;
        // The rule with its input, its result, or both inverted.
        let flipped = |before: usize, after: bool| {
            Self::new(self.neighbours, |cells| self.next(cells ^ before) ^ after)
        };
        match (self.next(0), self.next(all)) {
            (false, _) => vec![self.clone()],
            (true, true) => vec![flipped(all, true)],
            (true, false) => vec![flipped(0, true), flipped(all, false)],
        }
    }

    /// The shortest notation for the birth half, if `own` is 0, or for the survival half, if it is [`ALIVE`].
    fn half_notation(&self, own: usize) -> String {
        let counts = self.counts().map(|counts| if own == 0 { counts.birth } else { counts.survival });
        let part = |count: usize| {
            if let Some(counts) = counts {
                return (counts >> count & 1 == 1).then(|| count.to_string());
            }
            let (with, without): (Vec<_>, Vec<_>) =
                letters(count).partition(|(_, cells)| self.next(cells | own));
            let spelt =
                |letters: &[(char, usize)]| String::from_iter(letters.iter().map(|(letter, _)| letter));
            match (with.len(), without.len()) {
                (0, _) => None,
                (_, 0) => Some(count.to_string()),
                (kept, left) if kept <= left + 1 => Some(format!("{count}{}", spelt(&with))),
                _ => Some(format!("{count}-{}", spelt(&without))),
            }
        };
        (0..=8).filter_map(part).collect()
    }
}

impl From<LifeLike> for LocalRule {
    fn from(counts: LifeLike) -> Self {
        Self::from_counts(counts, Self::MOORE)
    }
}

/// Hensel's letters for so many neighbours, each with one of its arrangements. The counts 0 and 8 have a
/// single arrangement, whose letter is a space and cannot be typed.
fn letters(count: usize) -> impl Iterator<Item = (char, usize)> {
    let listed = match count.min(8 - count) {
        0 => &[(' ', 0)][..],
        fewer => LETTERS[fewer - 1],
    };
    listed
        .iter()
        .map(move |&(letter, cells)| (letter, if count > 4 { cells ^ LocalRule::MOORE } else { cells }))
}

/// An arrangement in each of its eight rotations and reflections.
fn images(cells: usize) -> impl Iterator<Item = usize> {
    // The bits of `way` say whether to mirror x, to mirror y, and to swap the two.
    (0..8).map(move |way| {
        let moved = |cell: usize| {
            let [x, y] =
                [(cell % 3, 1), (cell / 3, 2)].map(|(at, flip)| if way & flip == 0 { at } else { 2 - at });
            if way & 4 == 0 { x + 3 * y } else { y + 3 * x }
        };
        (0..9).map(|cell| (cells >> cell & 1) << moved(cell)).sum()
    })
}

/// For each arrangement, whether a birth or survival half such as `2-a34q` names its neighbours.
fn read_half(mut half: &str, neighbours: usize) -> Result<[bool; ARRANGEMENTS]> {
    let mut named = [false; ARRANGEMENTS];
    let max_count = neighbours.count_ones();
    while let Some(first) = half.chars().next() {
        let Some(count) = first.to_digit(10).filter(|count| *count <= max_count) else {
            refuse!("`{first}` is not a count of neighbours, from 0 to {max_count}");
        };
        let given;
        (given, half) =
            half[1..].split_at(half[1..].find(|next: char| next.is_ascii_digit()).unwrap_or(half.len() - 1));
        if !given.is_empty() && neighbours != LocalRule::MOORE {
            refuse!("a hexagonal or von Neumann rule takes counts alone, and `{count}{given}` is more");
        }
        let mut chosen = Vec::new();
        for letter in given.strip_prefix('-').unwrap_or(given).chars() {
            let Some((_, cells)) = letters(count as usize).find(|(own, _)| *own == letter) else {
                refuse!("`{count}{letter}` is no arrangement of neighbours");
            };
            chosen.extend(images(cells));
        }
        let is_all_but = given.is_empty() || given.starts_with('-');
        for cells in (0..ARRANGEMENTS).filter(|cells| (cells & neighbours).count_ones() == count) {
            named[cells] |= chosen.contains(&(cells & neighbours)) != is_all_but;
        }
    }
    Ok(named)
}

/// Reads a Generations rule's number of states, as in `4`, `c4` or `g4`.
fn read_states(text: &str) -> Result<u32> {
    let states =
        text.trim_start_matches(['c', 'g']).parse().ok().filter(|states| (2..=MAX_STATES).contains(states));
    states.ok_or_else(|| Error::input(format!("`{text}` is not a number of states, from 2 to {MAX_STATES}")))
}

/// Reads what follows `MAP`. Its base 64 has a bit for each arrangement, in an order in which the north-west
/// cell is the highest bit. Its length says which neighbours the rule reads.
fn read_map(text: &str) -> Result<Rule> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let lengths = [(86, LocalRule::MOORE), (22, HEXAGONAL), (6, VON_NEUMANN)];
    let split = |(length, neighbours): (usize, usize)| {
        let (code, rest) = text.split_at_checked(length)?;
        let rest = rest.strip_prefix("==").unwrap_or(rest);
        let digits: Option<Vec<usize>> = code.chars().map(|digit| DIGITS.find(digit)).collect();
        Some((code, digits?, neighbours, if rest.is_empty() { "2" } else { rest.strip_prefix('/')? }))
    };
    let Some((code, digits, neighbours, states)) = lengths.into_iter().find_map(split) else {
        refuse!("MAP takes 86, 22 or 6 digits of base 64");
    };
    let states = read_states(states)?;
    let local = LocalRule::new(neighbours, |cells| {
        let read = (0..9).filter(|cell| (neighbours | ALIVE) >> cell & 1 == 1);
        let index = read.fold(0, |index, cell| 2 * index + (cells >> cell & 1));
        digits[index / 6] >> (5 - index % 6) & 1 == 1
    });
    let name = if states == 2 { format!("MAP{code}") } else { format!("MAP{code}/{states}") };
    Ok(Rule::new(name, states, Family::Local(local)))
}

/// The rule with one of Wolfram's numbers, which is for a line of cells. Each generation is drawn as a new
/// row, under the last.
fn read_wolfram(number: u32) -> Result<Rule> {
    if number > 254 || number % 2 == 1 {
        refuse!("Wolfram's number must be even, and at most 254");
    }
    // Wolfram numbers the three cells above with the westmost as the highest bit.
    let above = |cells: usize| (cells & 1) << 2 | cells & 2 | cells >> 2 & 1;
    let local =
        LocalRule::new(LocalRule::MOORE, |cells| cells & ALIVE != 0 || number >> above(cells) & 1 == 1);
    Ok(Rule::new(format!("W{number}"), 2, Family::Local(local)))
}

/// The rule with these halves and this number of states. `letter` is `H`, `V` or empty, for its neighbours.
fn read_halves(birth: &str, survival: &str, states: &str, letter: &str) -> Result<Rule> {
    let states = read_states(states)?;
    let neighbours = match letter {
        "H" => HEXAGONAL,
        "V" => VON_NEUMANN,
        _ => LocalRule::MOORE,
    };
    let named = [read_half(birth, neighbours)?, read_half(survival, neighbours)?];
    let local = LocalRule::new(neighbours, |cells| named[usize::from(cells & ALIVE != 0)][cells]);
    let [birth, survival] = [0, ALIVE].map(|own| local.half_notation(own));
    let name = if states == 2 {
        format!("B{birth}/S{survival}{letter}")
    } else {
        format!("{survival}/{birth}/{states}{letter}")
    };
    Ok(Rule::new(name, states, Family::Local(local)))
}

/// Reads any of this module's notations. It returns `None` if the text looks like none of them.
pub fn parse(text: &str) -> Option<Result<Rule>> {
    if text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("map")) {
        return Some(read_map(&text[3..]));
    }
    let spelling = text.to_lowercase().replace(' ', "").replace('_', "/");
    if let Some(Ok(number)) = spelling.strip_prefix('w').map(str::parse) {
        return Some(read_wolfram(number));
    }
    let ends_a_part = |letter: &&str| spelling.split('/').any(|part| part.ends_with(*letter));
    let letter = ["h", "v"].into_iter().find(ends_a_part).unwrap_or_default();
    let spelling = spelling.replacen(letter, "", 1);
    let (counts, states) = match spelling.strip_prefix('g') {
        Some(rest) => {
            let (states, counts) = rest.split_at(rest.find(|next: char| !next.is_ascii_digit())?);
            (counts.trim_start_matches('/'), states)
        }
        None if spelling.matches('/').count() == 2 => spelling.rsplit_once('/')?,
        None => (&*spelling, "2"),
    };
    let (birth, survival) = split_halves(counts)?;
    Some(read_halves(birth, survival, states, &letter.to_uppercase()))
}
