//! Life-like rules as logic gates on SIMD vectors, in which each bit is a cell.
//!
//! The caller adds up each cell's three by three block with [`full_add`], which gives [`BlockSums`]. A [`NextState`]
//! turns those into the cells' next states. [`with_rule`] picks the fastest one for a rule:
//!
//! - [`Conway`], for Life itself;
//! - [`CompiledRule`], for a few popular rules whose gates the compiler works out;
//! - [`AnyRule`], for the rest.

use std::ops::{BitAnd, BitXor, Not};

use fearless_simd::prelude::*;

use super::ternary::{gate, gates, has_gate};
use crate::automata::LifeLike;

/// A vector of cells, and the number of live cells in the three by three block around each, itself included.
/// That sum is `ones + 2 * (twos[0] + twos[1]) + 4 * fours`.
#[derive(Clone, Copy)]
pub struct BlockSums<S: Simd> {
    pub alive: S::u32s,
    pub ones: S::u32s,
    pub twos: [S::u32s; 2],
    pub fours: S::u32s,
}

/// A full adder on each bit: it returns the sums and the carries.
#[inline(always)]
pub fn full_add<S: Simd>(a: S::u32s, b: S::u32s, c: S::u32s) -> [S::u32s; 2] {
    if const { has_gate::<S>() } {
        // These are the truth tables of parity and of majority.
        [gate::<S, 0x96>(a, b, c), gate::<S, 0xe8>(a, b, c)]
    } else {
        [a ^ b ^ c, a & b | (a ^ b) & c]
    }
}

/// A Life-like rule, as gates.
pub trait NextState: Copy {
    /// A mask of the cells that are alive in the next generation.
    fn next<S: Simd>(self, simd: S, sums: BlockSums<S>) -> S::u32s;

    /// As [`NextState::next`], for several vectors at once. A rule may then share work between them.
    #[inline(always)]
    fn next_of<S: Simd, const N: usize>(self, simd: S, sums: [BlockSums<S>; N]) -> [S::u32s; N] {
        each_next(self, simd, sums)
    }
}

/// Calls [`NextState::next`] on each vector.
#[inline(always)]
fn each_next<S: Simd, const N: usize>(
    rule: impl NextState,
    simd: S,
    sums: [BlockSums<S>; N],
) -> [S::u32s; N] {
    let mut next = [sums[0].alive; N];
    for index in 0..N {
        next[index] = rule.next(simd, sums[index]);
    }
    next
}

/// Runs `$work` with `$gates` bound to the fastest [`NextState`] for a rule. `$work` is compiled once for
/// each. The pairs below are masks of birth and survival counts.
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
        use $crate::automata::step::gates::{AnyRule, Conway, CompiledRule};
        use $crate::automata::LifeLike;

        match $rule {
            LifeLike::LIFE => { let $gates = Conway; $work }
            $(LifeLike { birth: $birth, survival: $survival } => { let $gates = CompiledRule::<$birth, $survival>; $work })*
            other => { let $gates = AnyRule::new(other); $work }
        }
    }};
}
pub(crate) use with_rule;

/// Conway's Life, B3/S23.
#[derive(Clone, Copy)]
pub struct Conway;

impl NextState for Conway {
    /// A cell is alive if its sum is 3, or if its sum is 4 and it is alive already.
    #[inline(always)]
    fn next<S: Simd>(self, _: S, BlockSums { alive, ones, twos: [a, b], fours }: BlockSums<S>) -> S::u32s {
        if const { has_gate::<S>() } {
            // No fewer gates will do, by a search of them all.
            return gate::<S, 0x0e>(gate::<S, 0x9e>(gate::<S, 0x16>(fours, b, a), fours, ones), ones, alive);
        }
        (ones | alive) & !(ones ^ a ^ b) & (ones ^ fours ^ a & b)
    }
}

/// Any Life-like rule, chosen at run time.
#[derive(Clone, Copy)]
pub struct AnyRule {
    /// The rule as a polynomial over GF(2), where XOR adds and AND multiplies. Its variables are `alive` and
    /// the sum's bits. Bit n is the coefficient of the term whose factors are the bits of n: alive, ones,
    /// two, four and eight.
    coefficients: u32,
    /// The rule as truth tables, which are faster where there is a gate of three inputs.
    tables: RuleTables,
}

impl AnyRule {
    pub const fn new(rule: LifeLike) -> Self {
        // A live cell never has a sum of 0, nor a dead one a sum of 9. So each of those entries may copy the
        // one beside it, which drops a term.
        let table = rule.table();
        let mut terms = table | (table & 1) << 1 | (table >> 19 & 1) << 18;
        // The Möbius transform turns a truth table into a polynomial's coefficients, a variable at a time.
        terms ^= (terms & 0x5555_5555) << 1;
        terms ^= (terms & 0x3333_3333) << 2;
        terms ^= (terms & 0x0f0f_0f0f) << 4;
        terms ^= (terms & 0x00ff_00ff) << 8;
        Self { coefficients: terms ^ terms << 16, tables: RuleTables::new(rule) }
    }

    /// One coefficient, in every bit of a vector.
    #[inline(always)]
    fn term<S: Simd>(self, simd: S, bit: u32) -> S::u32s {
        S::u32s::splat(simd, (self.coefficients >> bit & 1).wrapping_neg())
    }

    /// The sum of the four terms whose coefficients start at `bit`, as a polynomial in `alive` and `ones`.
    #[inline(always)]
    fn terms<S: Simd>(self, simd: S, bit: u32, alive: S::u32s, ones: S::u32s) -> S::u32s {
        self.term(simd, bit)
            ^ alive & self.term(simd, bit + 1)
            ^ ones & (self.term(simd, bit + 2) ^ alive & self.term(simd, bit + 3))
    }
}

impl NextState for AnyRule {
    #[inline(always)]
    fn next<S: Simd>(self, simd: S, BlockSums { alive, ones, twos: [a, b], fours }: BlockSums<S>) -> S::u32s {
        let two = a ^ b;
        let four = fours ^ a & b;
        let eight = fours & a & b;
        // A cell with a sum of 0 is dead, which drops a term. One with a sum of 9 is alive, which folds two
        // terms into one.
        let low = self.term(simd, 0) ^ ones & (self.term(simd, 2) ^ alive & self.term(simd, 3));
        let folded = Self { coefficients: self.coefficients ^ self.coefficients >> 1, ..self };
        let high = self.term(simd, 16) ^ alive & self.term(simd, 17) ^ ones & folded.term(simd, 18);
        low ^ two & self.terms(simd, 4, alive, ones)
            ^ four & (self.terms(simd, 8, alive, ones) ^ two & self.terms(simd, 12, alive, ones))
            ^ eight & high
    }

    #[inline(always)]
    fn next_of<S: Simd, const N: usize>(self, simd: S, sums: [BlockSums<S>; N]) -> [S::u32s; N] {
        if const { has_gate::<S>() } { self.tables.next_of(simd, sums) } else { each_next(self, simd, sums) }
    }
}

/// A rule whose polynomial is a constant, which the compiler cuts down to a few gates.
#[derive(Clone, Copy)]
pub struct CompiledRule<const BIRTH: u16, const SURVIVAL: u16>;

impl<const BIRTH: u16, const SURVIVAL: u16> NextState for CompiledRule<BIRTH, SURVIVAL> {
    #[inline(always)]
    fn next<S: Simd>(self, simd: S, sums: BlockSums<S>) -> S::u32s {
        const { AnyRule::new(LifeLike { birth: BIRTH, survival: SURVIVAL }) }.next(simd, sums)
    }
}

/// Any Life-like rule, as two gates on the lowest three bits of the sum: one for dead cells and one for live
/// ones.
#[derive(Clone, Copy)]
struct RuleTables {
    /// The truth tables for dead cells and for live ones. Bit n is the next state at a sum of n, modulo 8.
    tables: [u8; 2],
    /// Whether the next state at a sum of 8 differs from that at 0, for a dead cell, and whether that at 9
    /// differs from that at 1, for a live one. The tables alone cannot tell those apart.
    flips: [bool; 2],
}

impl RuleTables {
    const fn new(LifeLike { birth, survival }: LifeLike) -> Self {
        let tables = [birth as u8, (survival as u8).rotate_left(1)];
        Self { tables, flips: [(birth ^ birth >> 8) & 1 == 1, (survival ^ survival >> 8) & 1 == 1] }
    }

    /// As [`NextState::next_of`]. It may be called only where [`has_gate`] is true.
    #[inline(always)]
    fn next_of<S: Simd, const N: usize>(self, simd: S, sums: [BlockSums<S>; N]) -> [S::u32s; N] {
        // For each vector, the sum's bits of weight 4, 2 and 1.
        let mut bits = [[[0; 16]; 3]; N];
        for (bits, BlockSums { ones, twos: [a, b], fours, .. }) in bits.iter_mut().zip(&sums) {
            // The table 0x78 is `fours ^ a & b`.
            gate::<S, 0x78>(*fours, *a, *b).store_slice(&mut bits[0]);
            (*a ^ *b).store_slice(&mut bits[1]);
            ones.store_slice(&mut bits[2]);
        }
        let born = gates(simd, self.tables[0], &bits);
        let stays = gates(simd, self.tables[1], &bits);
        let mut next = [sums[0].alive; N];
        for index in 0..N {
            let [born, stays] =
                [S::u32s::from_slice(simd, &born[index]), S::u32s::from_slice(simd, &stays[index])];
            // The table 0xca selects `stays` for a live cell, and `born` for a dead one.
            next[index] = gate::<S, 0xca>(sums[index].alive, stays, born);
        }
        match self.flips {
            [false, false] => {}
            [true, false] => flip::<S, 0x0a, N>(simd, &mut next, &sums, &bits),
            [false, true] => flip::<S, 0x80, N>(simd, &mut next, &sums, &bits),
            [true, true] => flip::<S, 0x8a, N>(simd, &mut next, &sums, &bits),
        }
        next
    }
}

/// Inverts the next states of the cells whose sum is 8 or 9, and which `TABLE` chooses by their `alive`,
/// `ones` and `fours`.
#[inline(always)]
fn flip<S: Simd, const TABLE: i32, const N: usize>(
    simd: S,
    next: &mut [S::u32s; N],
    sums: &[BlockSums<S>; N],
    bits: &[[[u32; 16]; 3]; N],
) {
    for index in 0..N {
        let chosen = gate::<S, TABLE>(sums[index].alive, sums[index].ones, sums[index].fours);
        // The table 0xb4 is `a ^ b & !c`. A sum is 8 or 9 if `fours` is set and has been carried out of its
        // bit.
        next[index] = gate::<S, 0xb4>(next[index], chosen, S::u32s::from_slice(simd, &bits[index][0]));
    }
}

/// Adds 1 to the state of each cell in the mask `advancing`, and takes the last of `states` round to 0.
/// `planes` are the cells' bit planes, from the lowest.
#[inline(always)]
pub fn advance_states<T>(planes: &mut [T], states: u32, advancing: T)
where
    T: Copy + Not<Output = T> + BitAnd<Output = T> + BitXor<Output = T>,
{
    // A mask of the advancing cells that are in the last state.
    let mut ending = advancing;
    for (index, plane) in planes.iter().enumerate() {
        ending = ending & if (states - 1) >> index & 1 == 1 { *plane } else { !*plane };
    }
    let mut carry = advancing;
    for plane in planes {
        (*plane, carry) = ((*plane ^ carry) & !ending, *plane & carry);
    }
}
