//! A circuit's twin. A tile's stale cells are cut into strips 16 wide, whose rows with their halo each fill a word.
//! Several strips lie end to end, so that a gate is one loop over vectors. What leaks in at their ends spreads a cell
//! a generation, and stays in the halo.

use std::cell::Cell;

use fearless_simd::prelude::*;

use crate::automata::LifeLike;
use crate::automata::step::circuit::{Circuit, Gate, Kind, ONE, Wire, ZERO};
use crate::automata::step::gates::{NextState, Sums, add, count_on, with_rule};
use crate::automata::step::{Item, Layout, Part, RoundParams};
use crate::compute::vectorised;

/// The width of a strip's halo.
pub const MOST_DEPTH: u32 = 8;
const MOST_ROWS: usize = 32 + 2 * MOST_DEPTH as usize;
/// Words at a time. With more, a circuit's registers outgrow the nearest cache.
const BATCH: usize = 400;
/// The widest vector.
const LANES: usize = 16;
/// Spare at each end, since strips are moved whole and rows are read from above and below.
const MARGIN: usize = MOST_ROWS;

#[repr(align(64))]
struct Register([u32; BATCH + 2 * MARGIN]);

/// A tile's columns from `left` on, and its rows from `top` to `bottom`. The first of those is the word `start`.
#[derive(Clone, Copy)]
struct Strip {
    item: usize,
    left: i32,
    top: usize,
    bottom: usize,
    start: usize,
}

/// A circuit whose wires are registers, which are used again once they have been read for the last time.
pub struct Program {
    /// Each with the register that it sets.
    gates: Vec<(Gate, usize)>,
    outputs: Vec<usize>,
    registers: usize,
    /// With these, Life's own gates are run in place of the circuit's.
    pub counts: Option<LifeLike>,
}

impl Program {
    pub fn new(Circuit { gates, outputs, .. }: &Circuit, counts: Option<LifeLike>) -> Self {
        let mut last_reader = vec![0; gates.len()];
        (0..)
            .zip(gates)
            .for_each(|(wire, (_, inputs))| inputs.iter().for_each(|input| last_reader[*input] = wire));
        outputs.iter().chain(&[ZERO, ONE]).for_each(|wire| last_reader[*wire] = Wire::MAX);
        let mut program = Self { gates: Vec::new(), outputs: Vec::new(), registers: 2, counts };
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

    pub fn run(&self, params: RoundParams, part: &mut Part) {
        // Allocating these takes as long as a small pattern's round. What they last held stays in the halo.
        thread_local!(static WORK: Cell<Option<Work>> = const { Cell::new(None) });
        let blank = || Box::new(Register([0; _]));
        let mut work = WORK.take().unwrap_or_else(|| Work {
            params,
            cells: Vec::new(),
            registers: vec![blank(), Box::new(Register([u32::MAX; _]))],
            spare: blank(),
            inside: blank(),
            strips: Vec::new(),
            end: MARGIN,
        });
        work.params = params;
        work.cells.resize_with(params.planes as usize, blank);
        work.registers.resize_with(self.registers, blank);
        let mut done = 0;
        while done < part.items.len() {
            let first = done;
            done = work.cut(part.items, first);
            vectorised!(simd => work.load(simd, part));
            let is_near_wall = |item: &Item| !item.is_within(32, MOST_DEPTH as i32);
            let is_walled = params.is_walled && part.items[first..done].iter().any(is_near_wall);
            if is_walled {
                work.find_walls(part.items);
            }
            match self.counts {
                Some(counts) => {
                    with_rule!(counts, gates => vectorised!(simd => work.life(simd, gates, is_walled)))
                }
                None => vectorised!(simd => work.circuit(simd, self, is_walled)),
            }
            vectorised!(simd => work.unload(simd, part));
        }
        WORK.set(Some(work));
    }
}

#[expect(clippy::vec_box, reason = "registers are swapped, not copied")]
struct Work {
    params: RoundParams,
    /// By plane.
    cells: Vec<Box<Register>>,
    /// The first two are the constants, and are never written.
    registers: Vec<Box<Register>>,
    spare: Box<Register>,
    inside: Box<Register>,
    strips: Vec<Strip>,
    /// Of the words in use.
    end: usize,
}

#[inline(always)]
fn vector<S: Simd>(simd: S, words: &[u32], at: usize) -> S::u32s {
    S::u32s::from_slice(simd, &words[at..at + S::u32s::LEN])
}

impl Work {
    /// Takes as many items as there is room for, and says where it got to.
    fn cut(&mut self, items: &[Item], first: usize) -> usize {
        let halo = self.params.generations as usize;
        self.strips.clear();
        self.end = MARGIN;
        let mut item = first;
        while let Some(Item { stale: [left, top, right, bottom], .. }) = items.get(item) {
            let rows = (bottom - top) as usize + 2 * halo;
            let lefts = if right - left > 16 { &[0, 16][..] } else { &[*left.min(&16) as i32] };
            if self.end + lefts.len() * rows > MARGIN + BATCH {
                break;
            }
            for left in lefts {
                let start = self.end + halo;
                self.strips.push(Strip {
                    item,
                    left: *left,
                    top: *top as usize,
                    bottom: *bottom as usize,
                    start,
                });
                self.end += rows;
            }
            item += 1;
        }
        self.end = self.end.next_multiple_of(LANES);
        item
    }

    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, part: &Part) {
        let (source, _) = part.source.as_chunks::<32>();
        let planes = self.cells.len();
        let halo = self.params.generations as usize;
        // The rows of the tile and of those above and below it.
        let mut rows = [0; 2 * 32 + MOST_ROWS];
        for (plane, cells) in self.cells.iter_mut().enumerate() {
            for strip in &self.strips {
                let column = (strip.left + 32 - 8) as u32;
                let around = &part.items[strip.item].around[column as usize / 32..][..8];
                for (band, first, end) in
                    [(0, 32 - S::u32s::LEN.max(8), 32), (1, 0, 32), (2, 0, S::u32s::LEN.max(8))]
                {
                    let west = &source[around[3 * band] as usize * planes + plane];
                    let east = &source[around[3 * band + 1] as usize * planes + plane];
                    for at in (first..end).step_by(S::u32s::LEN) {
                        let words = vector(simd, west, at) >> (column % 32)
                            | vector(simd, east, at) << 1 << (31 - column % 32);
                        words.store_slice(&mut rows[32 * band + at..][..S::u32s::LEN]);
                    }
                }
                // The next strip writes over what is too much.
                cells.0[strip.start - halo..][..MOST_ROWS]
                    .copy_from_slice(&rows[32 + strip.top - halo..][..MOST_ROWS]);
            }
        }
    }

    #[inline(always)]
    fn unload<S: Simd>(&mut self, simd: S, part: &mut Part) {
        let layout = Layout { side: 32, planes: self.cells.len() };
        let mut new = [[0; 32]; 8];
        let new = &mut new[..layout.planes];
        let numbers: [u32; 32] = std::array::from_fn(|row| row as u32);
        let zero = S::u32s::splat(simd, 0);
        for strips in self.strips.chunk_by(|a, b| a.item == b.item) {
            let Strip { item, top, bottom, .. } = strips[0];
            let (old, _) = part.old(layout, item).as_chunks::<32>();
            for ((new, old), cells) in new.iter_mut().zip(old).zip(&self.cells) {
                for at in (0..32).step_by(S::u32s::LEN) {
                    let is_stale = (vector(simd, &numbers, at) - top as u32).simd_lt((bottom - top) as u32);
                    let mut words = vector(simd, old, at);
                    for strip in strips {
                        let columns = is_stale.select(S::u32s::splat(simd, 0xffff << strip.left), zero);
                        let stepped =
                            vector(simd, &cells.0, strip.start - top + at) >> 8 << strip.left as u32;
                        words = words & !columns | stepped & columns;
                    }
                    words.store_slice(&mut new[at..][..S::u32s::LEN]);
                }
            }
            part.keep(simd, layout, item, new.as_flattened_mut());
        }
    }

    fn find_walls(&mut self, items: &[Item]) {
        let halo = self.params.generations as usize;
        for Strip { item, left, top, bottom, start } in &self.strips {
            let columns = items[*item].columns(left - 8);
            let rows =
                (*top as i32 - halo as i32..(bottom + halo) as i32).zip(&mut self.inside.0[start - halo..]);
            rows.for_each(|(y, word)| *word = if items[*item].has_row(y) { columns } else { 0 });
        }
    }

    #[inline(always)]
    fn keep_to_walls<S: Simd>(&mut self, simd: S) {
        let mut outside = S::u32s::splat(simd, self.params.outside);
        for cells in &mut self.cells {
            let read = [&cells.0[MARGIN..], &self.inside.0[MARGIN..], &self.inside.0[MARGIN..]];
            fill(
                simd,
                &mut self.spare,
                self.end,
                read,
                #[inline(always)]
                |cells, inside, _| cells & inside | outside & !inside,
            );
            std::mem::swap(cells, &mut self.spare);
            outside = S::u32s::splat(simd, 0);
        }
    }

    #[inline(always)]
    fn life<S: Simd>(&mut self, simd: S, rule: impl NextState, is_walled: bool) {
        for _ in 0..self.params.generations {
            if is_walled {
                self.keep_to_walls(simd);
            }
            let Self { cells, registers, spare, end, .. } = self;
            let alive = if cells.len() == 1 {
                &*cells[0]
            } else {
                only_first(simd, cells, &mut registers[ONE + 1], *end)
            };
            let rows = [&alive.0[MARGIN - 1..], &alive.0[MARGIN..], &alive.0[MARGIN + 1..]];
            fill(
                simd,
                spare,
                *end,
                rows,
                #[inline(always)]
                |above, alive, below| {
                    let [low, high] = add::<S>(above, alive, below);
                    let [ones, carry] = add::<S>(low << 1, low, low >> 1);
                    let [twos, fours] = add::<S>(high << 1, high, high >> 1);
                    rule.next(simd, Sums { alive, ones, twos: [carry, twos], fours })
                },
            );
            match cells.len() {
                1 => std::mem::swap(&mut cells[0], spare),
                _ => self.decay(),
            }
        }
    }

    /// Takes Generations on, once the spare says where Life would give life.
    #[inline(never)]
    fn decay(&mut self) {
        match self.cells.len() {
            2 => vectorised!(simd => self.decay_planes::<_, 2>(simd)),
            3 => vectorised!(simd => self.decay_planes::<_, 3>(simd)),
            _ => vectorised!(simd => self.decay_planes::<_, 8>(simd)),
        }
    }

    #[inline(always)]
    fn decay_planes<S: Simd, const MOST: usize>(&mut self, simd: S) {
        let cells = if MOST < 8 { &mut self.cells[..MOST] } else { &mut self.cells[..] };
        let zero = S::u32s::splat(simd, 0);
        let mut planes = [zero; MOST];
        let planes = &mut planes[..cells.len()];
        for at in (MARGIN..self.end.min(MARGIN + BATCH)).step_by(S::u32s::LEN) {
            let mut dying = zero;
            for (index, (plane, cells)) in planes.iter_mut().zip(&*cells).enumerate() {
                *plane = vector(simd, &cells.0, at);
                dying |= if index > 0 { *plane } else { zero };
            }
            let advancing = dying | planes[0] ^ vector(simd, &self.spare.0, at);
            count_on(planes, self.params.states, advancing);
            for (plane, cells) in planes.iter().zip(&mut *cells) {
                plane.store_slice(&mut cells.0[at..][..S::u32s::LEN]);
            }
        }
    }

    #[inline(always)]
    fn circuit<S: Simd>(&mut self, simd: S, program: &Program, is_walled: bool) {
        for _ in 0..self.params.generations {
            if is_walled {
                self.keep_to_walls(simd);
            }
            let Self { cells, registers, spare, end, .. } = self;
            for ((kind, [a, b, c]), register) in &program.gates {
                let read =
                    [&registers[*a].0[MARGIN..], &registers[*b].0[MARGIN..], &registers[*c].0[MARGIN..]];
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
                cells.0[MARGIN..*end].copy_from_slice(&registers[*output].0[MARGIN..*end]);
            }
        }
    }
}

/// The cells in state 1.
#[inline(always)]
fn only_first<'a, S: Simd>(
    simd: S,
    cells: &[Box<Register>],
    result: &'a mut Register,
    end: usize,
) -> &'a Register {
    fill(
        simd,
        result,
        end,
        [&cells[0].0[MARGIN..], &cells[1].0[MARGIN..], &cells[cells.len() - 1].0[MARGIN..]],
        #[inline(always)]
        |a, b, c| a & !(b | c),
    );
    for plane in cells.iter().take(cells.len() - 1).skip(2) {
        result.0.iter_mut().zip(&plane.0).for_each(|(word, higher)| *word &= !higher);
    }
    result
}

#[inline(always)]
fn fill<S: Simd>(
    simd: S,
    result: &mut Register,
    end: usize,
    [a, b, c]: [&[u32]; 3],
    gate: impl Fn(S::u32s, S::u32s, S::u32s) -> S::u32s,
) {
    let (results, _) = result.0[MARGIN..end].as_chunks_mut::<LANES>();
    let inputs = a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0).zip(c.as_chunks::<LANES>().0);
    for (result, ((a, b), c)) in results.iter_mut().zip(inputs) {
        for index in 0..LANES / S::u32s::LEN {
            let at = index * S::u32s::LEN;
            gate(vector(simd, a, at), vector(simd, b, at), vector(simd, c, at))
                .store_slice(&mut result[at..][..S::u32s::LEN]);
        }
    }
}
