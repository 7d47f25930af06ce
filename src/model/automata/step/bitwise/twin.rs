//! A circuit's twin. Half a tile's row and its halo fill a word, and a few tiles' rows lie end to end, so that a
//! gate is one loop over vectors. What leaks in at the ends spreads a cell a generation, and stays in the halo.

use fearless_simd::prelude::*;

use crate::compute::vectorised;
use crate::model::automata::LifeLike;
use crate::model::automata::step::circuit::{Circuit, Gate, Kind, ONE, Wire, ZERO};
use crate::model::automata::step::gates::{NextState, Sums, add, with_rule};
use crate::model::automata::step::{Item, Keep, RoundParams};

pub const HALO: usize = 8;
const ROWS: usize = 32 + 2 * HALO;
/// Tiles at a time. With more, a circuit's registers outgrow the nearest cache.
const BATCH: usize = 4;
/// The widest vector, which is spare at each end for reading the rows above and below.
const MARGIN: usize = 16;

#[repr(align(64))]
struct Register([u32; 2 * MARGIN + BATCH * 2 * ROWS]);

impl Register {
    fn filled(word: u32) -> Box<Self> {
        Box::new(Self([word; _]))
    }

    /// A tile's western and eastern halves.
    fn halves(&mut self, tile: usize) -> &mut [[u32; ROWS]] {
        &mut self.0[MARGIN..].as_chunks_mut().0[2 * tile..][..2]
    }
}

/// A circuit whose wires are registers, which are used again once they have been read for the last time.
pub struct Program {
    /// Each with the register that it sets.
    gates: Vec<(Gate, usize)>,
    outputs: Vec<usize>,
    registers: usize,
    /// Set if it can be run as one pass in place of the gates.
    pub life_like: Option<LifeLike>,
}

impl Program {
    pub fn new(Circuit { gates, outputs, .. }: &Circuit) -> Self {
        let mut last_reader = vec![0; gates.len()];
        (0..)
            .zip(gates)
            .for_each(|(wire, (_, inputs))| inputs.iter().for_each(|input| last_reader[*input] = wire));
        outputs.iter().chain(&[ZERO, ONE]).for_each(|wire| last_reader[*wire] = Wire::MAX);
        let mut program = Self { gates: Vec::new(), outputs: Vec::new(), registers: 2, life_like: None };
        let mut places = vec![ZERO, ONE];
        let mut free = Vec::new();
        for (wire, (kind, inputs)) in gates.iter().enumerate().skip(2) {
            for input in inputs {
                if last_reader[*input] == wire && !free.contains(&places[*input]) {
                    free.push(places[*input]);
                }
            }
            places.push(free.pop().unwrap_or(program.registers));
            program.registers = program.registers.max(places[wire] + 1);
            program.gates.push(((*kind, inputs.map(|input| places[input])), places[wire]));
        }
        Self { outputs: outputs.iter().map(|wire| places[*wire]).collect(), ..program }
    }

    pub fn run(&self, params: RoundParams, items: &[Item], source: &[u32], keep: Keep) {
        let planes = params.planes as usize;
        let registers = if self.life_like.is_some() { 0 } else { self.registers };
        let mut work = Work {
            cells: (0..planes).map(|_| Register::filled(0)).collect(),
            registers: (0..registers)
                .map(|register| Register::filled(if register == ONE { u32::MAX } else { 0 }))
                .collect(),
            spare: Register::filled(0),
            inside: Register::filled(0),
            end: 0,
        };
        let mut new = [[0; 32]; 8];
        for (batch, items) in items.chunks(BATCH).enumerate() {
            work.end = MARGIN + items.len() * 2 * ROWS;
            vectorised!(_ => work.load(items, source.as_chunks().0));
            let is_walled = params.is_walled && !items.iter().all(|item| item.is_within(32, HALO as i32));
            if is_walled {
                work.find_walls(items);
            }
            for _ in 0..params.generations {
                if is_walled {
                    vectorised!(_ => work.keep_to_walls(params.outside));
                }
                match self.life_like {
                    Some(counts) => with_rule!(counts, gates => vectorised!(simd => work.life(simd, gates))),
                    None => vectorised!(simd => work.circuit(simd, self)),
                }
            }
            for tile in 0..items.len() {
                vectorised!(_ => work.unload(tile, &mut new));
                keep(batch * BATCH + tile, new[..planes].as_flattened_mut());
            }
        }
    }
}

#[expect(clippy::vec_box, reason = "registers are swapped, not copied")]
struct Work {
    /// By plane.
    cells: Vec<Box<Register>>,
    registers: Vec<Box<Register>>,
    spare: Box<Register>,
    inside: Box<Register>,
    /// Of the words in use.
    end: usize,
}

#[inline(always)]
fn split(halves: &mut [[u32; ROWS]], top: usize, [west, middle, east]: [&[u32]; 3]) {
    for row in 0..middle.len() {
        halves[0][top + row] = west[row] >> 24 | middle[row] << 8;
        halves[1][top + row] = middle[row] >> 8 | east[row] << 24;
    }
}

impl Work {
    #[inline(always)]
    fn load(&mut self, items: &[Item], source: &[[u32; 32]]) {
        let planes = self.cells.len();
        for (plane, cells) in self.cells.iter_mut().enumerate() {
            for (tile, item) in items.iter().enumerate() {
                let at = |cell: usize| &source[item.around[cell] as usize * planes + plane];
                let halves = cells.halves(tile);
                split(halves, 0, [&at(0)[32 - HALO..], &at(1)[32 - HALO..], &at(2)[32 - HALO..]]);
                split(halves, HALO, [at(3), at(4), at(5)]);
                split(halves, HALO + 32, [&at(6)[..HALO], &at(7)[..HALO], &at(8)[..HALO]]);
            }
        }
    }

    #[inline(always)]
    fn unload(&mut self, tile: usize, new: &mut [[u32; 32]]) {
        for (cells, new) in self.cells.iter_mut().zip(new) {
            let halves = cells.halves(tile);
            for (row, word) in new.iter_mut().enumerate() {
                *word = halves[0][HALO + row] >> 8 & 0xffff | halves[1][HALO + row] << 8 & 0xffff_0000;
            }
        }
    }

    fn find_walls(&mut self, items: &[Item]) {
        for (tile, item) in items.iter().enumerate() {
            for (x, half) in [-8, 8].into_iter().zip(self.inside.halves(tile)) {
                let columns = item.columns(x);
                (-8..).zip(half).for_each(|(y, word)| *word = if item.has_row(y) { columns } else { 0 });
            }
        }
    }

    #[inline(always)]
    fn keep_to_walls(&mut self, mut outside: u32) {
        for cells in &mut self.cells {
            for (word, inside) in cells.0.iter_mut().zip(&self.inside.0) {
                *word = *word & inside | outside & !inside;
            }
            outside = 0;
        }
    }

    #[inline(always)]
    fn life<S: Simd>(&mut self, simd: S, rule: impl NextState) {
        let cells = &self.cells[0].0;
        fill(
            simd,
            &mut self.spare,
            self.end,
            [&cells[MARGIN - 1..], &cells[MARGIN..], &cells[MARGIN + 1..]],
            #[inline(always)]
            |above, alive, below| {
                let [low, high] = add::<S>(above, alive, below);
                let [ones, carry] = add::<S>(low << 1, low, low >> 1);
                let [twos, fours] = add::<S>(high << 1, high, high >> 1);
                rule.next(simd, Sums { alive, ones, twos: [carry, twos], fours })
            },
        );
        std::mem::swap(&mut self.cells[0], &mut self.spare);
    }

    #[inline(always)]
    fn circuit<S: Simd>(&mut self, simd: S, program: &Program) {
        let Self { cells, registers, spare, end, .. } = self;
        for ((kind, [a, b, c]), register) in &program.gates {
            let read = [&registers[*a].0[MARGIN..], &registers[*b].0[MARGIN..], &registers[*c].0[MARGIN..]];
            match *kind {
                Kind::Input { row, plane } => fill(
                    simd,
                    spare,
                    *end,
                    [&cells[plane].0[MARGIN + row - 1..]; 3],
                    #[inline(always)]
                    |a, _, _| a,
                ),
                Kind::West => fill(
                    simd,
                    spare,
                    *end,
                    read,
                    #[inline(always)]
                    |a, _, _| a << 1,
                ),
                Kind::East => fill(
                    simd,
                    spare,
                    *end,
                    read,
                    #[inline(always)]
                    |a, _, _| a >> 1,
                ),
                Kind::Parity => fill(
                    simd,
                    spare,
                    *end,
                    read,
                    #[inline(always)]
                    |a, b, c| a ^ b ^ c,
                ),
                Kind::Majority => fill(
                    simd,
                    spare,
                    *end,
                    read,
                    #[inline(always)]
                    |a, b, c| add::<S>(a, b, c)[1],
                ),
                Kind::Select => fill(
                    simd,
                    spare,
                    *end,
                    read,
                    #[inline(always)]
                    |a, b, c| a & b | !a & c,
                ),
                Kind::Constant(_) => unreachable!("they have registers of their own"),
            }
            std::mem::swap(&mut registers[*register], spare);
        }
        for (cells, output) in cells.iter_mut().zip(&program.outputs) {
            fill(
                simd,
                cells,
                *end,
                [&registers[*output].0[MARGIN..]; 3],
                #[inline(always)]
                |a, _, _| a,
            );
        }
    }
}

#[inline(always)]
fn fill<S: Simd>(
    simd: S,
    result: &mut Register,
    end: usize,
    [a, b, c]: [&[u32]; 3],
    gate: impl Fn(S::u32s, S::u32s, S::u32s) -> S::u32s,
) {
    let (results, _) = result.0[MARGIN..end].as_chunks_mut::<ROWS>();
    let count = results.len();
    let (a, b, c) = (
        &a.as_chunks::<ROWS>().0[..count],
        &b.as_chunks::<ROWS>().0[..count],
        &c.as_chunks::<ROWS>().0[..count],
    );
    for (half, result) in results.iter_mut().enumerate() {
        for at in 0..ROWS / S::u32s::LEN {
            let lanes = at * S::u32s::LEN..(at + 1) * S::u32s::LEN;
            let a = S::u32s::from_slice(simd, &a[half][lanes.clone()]);
            let b = S::u32s::from_slice(simd, &b[half][lanes.clone()]);
            let c = S::u32s::from_slice(simd, &c[half][lanes.clone()]);
            gate(a, b, c).store_slice(&mut result[lanes]);
        }
    }
}
