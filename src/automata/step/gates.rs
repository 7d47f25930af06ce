//! A Life-like rule as logic gates, on a vector of cells.

use std::ops::{BitAnd, BitXor, Not};

use fearless_simd::prelude::*;

use super::ternary::{Tables, gate, has_gate};
use crate::automata::LifeLike;

/// Some cells, whose nine-cell sums are `ones + 2 * (twos[0] + twos[1]) + 4 * fours`.
#[derive(Clone, Copy)]
pub struct Sums<S: Simd> {
    pub alive: S::u32s,
    pub ones: S::u32s,
    pub twos: [S::u32s; 2],
    pub fours: S::u32s,
}

/// A bitwise adder's sum and carry.
#[inline(always)]
pub fn add<S: Simd>(a: S::u32s, b: S::u32s, c: S::u32s) -> [S::u32s; 2] {
    if const { has_gate::<S>() } {
        [gate::<S, 0x96>(a, b, c), gate::<S, 0xe8>(a, b, c)]
    } else {
        [a ^ b ^ c, a & b | (a ^ b) & c]
    }
}

pub trait NextState: Copy {
    fn next<S: Simd>(self, simd: S, sums: Sums<S>) -> S::u32s;

    /// The same for several vectors.
    #[inline(always)]
    fn next_of<S: Simd, const N: usize>(self, simd: S, sums: [Sums<S>; N]) -> [S::u32s; N] {
        each_next(self, simd, sums)
    }
}

#[inline(always)]
fn each_next<S: Simd, const N: usize>(rule: impl NextState, simd: S, sums: [Sums<S>; N]) -> [S::u32s; N] {
    let mut next = [sums[0].alive; N];
    for index in 0..N {
        next[index] = rule.next(simd, sums[index]);
    }
    next
}

/// Runs `$work` with the fastest gates for a rule. Those that people run most are compiled in.
macro_rules! with_rule {
    ($rule:expr, $gates:ident => $work:expr) => {
        with_rule!($rule, $gates => $work,
            (0b001001000, 0b000001100), // HighLife
            (0b000000100, 0b000000000), // Seeds
            (0b111001000, 0b111011000), // Day & Night
            (0b000001000, 0b000111110), // Maze
            (0b111100000, 0b111110000)  // islands and caves
        )
    };
    ($rule:expr, $gates:ident => $work:expr, $(($birth:literal, $survival:literal)),*) => {{
        use $crate::automata::step::gates::{AnyRule, Conway, Known};
        use $crate::automata::LifeLike;

        match $rule {
            LifeLike::LIFE => { let $gates = Conway; $work }
            $(LifeLike { birth: $birth, survival: $survival } => { let $gates = Known::<$birth, $survival>; $work })*
            other => { let $gates = AnyRule::new(other); $work }
        }
    }};
}
pub(crate) use with_rule;

#[derive(Clone, Copy)]
pub struct Conway;

impl NextState for Conway {
    /// A sum of 3, or of 4 on a live cell.
    #[inline(always)]
    fn next<S: Simd>(self, _: S, Sums { alive, ones, twos: [a, b], fours }: Sums<S>) -> S::u32s {
        if const { has_gate::<S>() } {
            // No fewer gates will do, by a search of them all.
            return gate::<S, 0x0e>(gate::<S, 0x9e>(gate::<S, 0x16>(fours, b, a), fours, ones), ones, alive);
        }
        (ones | alive) & !(ones ^ a ^ b) & (ones ^ fours ^ a & b)
    }
}

/// A rule as a polynomial over GF(2) in `alive` and the sum's bits. Bit n of the number is the coefficient
/// of the term whose factors are the bits of n: alive, ones, two, four and eight.
#[derive(Clone, Copy)]
pub struct AnyRule(u32, Tables);

impl AnyRule {
    pub const fn new(rule: LifeLike) -> Self {
        // A sum of 0 is never alive and one of 9 never dead, so each may copy its neighbour and drop a term.
        let table = rule.table();
        let mut terms = table | (table & 1) << 1 | (table >> 19 & 1) << 18;
        terms ^= (terms & 0x5555_5555) << 1;
        terms ^= (terms & 0x3333_3333) << 2;
        terms ^= (terms & 0x0f0f_0f0f) << 4;
        terms ^= (terms & 0x00ff_00ff) << 8;
        Self(terms ^ terms << 16, Tables::new(rule))
    }

    #[inline(always)]
    fn term<S: Simd>(self, simd: S, bit: u32) -> S::u32s {
        S::u32s::splat(simd, (self.0 >> bit & 1).wrapping_neg())
    }

    /// The four terms from `bit` on, in `alive` and `ones`.
    #[inline(always)]
    fn terms<S: Simd>(self, simd: S, bit: u32, alive: S::u32s, ones: S::u32s) -> S::u32s {
        self.term(simd, bit)
            ^ alive & self.term(simd, bit + 1)
            ^ ones & (self.term(simd, bit + 2) ^ alive & self.term(simd, bit + 3))
    }
}

impl NextState for AnyRule {
    #[inline(always)]
    fn next<S: Simd>(self, simd: S, Sums { alive, ones, twos: [a, b], fours }: Sums<S>) -> S::u32s {
        let two = a ^ b;
        let four = fours ^ a & b;
        let eight = fours & a & b;
        // A sum of 0 is always dead, which drops a term, and one of 9 always alive, which folds two into one.
        let low = self.term(simd, 0) ^ ones & (self.term(simd, 2) ^ alive & self.term(simd, 3));
        let high = self.term(simd, 16)
            ^ alive & self.term(simd, 17)
            ^ ones & Self(self.0 ^ self.0 >> 1, self.1).term(simd, 18);
        low ^ two & self.terms(simd, 4, alive, ones)
            ^ four & (self.terms(simd, 8, alive, ones) ^ two & self.terms(simd, 12, alive, ones))
            ^ eight & high
    }

    #[inline(always)]
    fn next_of<S: Simd, const N: usize>(self, simd: S, sums: [Sums<S>; N]) -> [S::u32s; N] {
        if const { has_gate::<S>() } { self.1.next_of(simd, sums) } else { each_next(self, simd, sums) }
    }
}

/// A polynomial that the compiler sees, and cuts down to a few gates.
#[derive(Clone, Copy)]
pub struct Known<const BIRTH: u16, const SURVIVAL: u16>;

impl<const BIRTH: u16, const SURVIVAL: u16> NextState for Known<BIRTH, SURVIVAL> {
    #[inline(always)]
    fn next<S: Simd>(self, simd: S, sums: Sums<S>) -> S::u32s {
        const { AnyRule::new(LifeLike { birth: BIRTH, survival: SURVIVAL }) }.next(simd, sums)
    }
}

/// Takes the planes of some cells to their next states. Those of `advancing` go up by one, and from the last to 0.
#[inline(always)]
pub fn count_on<T>(planes: &mut [T], states: u32, advancing: T)
where
    T: Copy + Not<Output = T> + BitAnd<Output = T> + BitXor<Output = T>,
{
    let mut ending = advancing;
    for (index, plane) in planes.iter().enumerate() {
        ending = ending & if (states - 1) >> index & 1 == 1 { *plane } else { !*plane };
    }
    let mut carry = advancing;
    for plane in planes {
        (*plane, carry) = ((*plane ^ carry) & !ending, *plane & carry);
    }
}
