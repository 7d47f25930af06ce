//! Running a tape on the CPU.
//!
//! A row is cut into blocks, and each instruction is run over a whole block before the next, in a loop of its own that
//! the compiler vectorises. Results are kept in a few registers of a block each, which stay in the processor's cache.

use super::arithmetic::{
    FRACTION, ONE, chosen, fraction_of, high_product, interpolated, product, quotient, rounded, scaled,
    smooth_step, square_root, truth,
};
use super::bounds::{self, END};
use super::power::POWERS;
use super::tape::{Instruction, Opcode, Tape, Wire};
use crate::base::Result;
use crate::compute::cpu::{self, ARCTANGENTS, Input, hypot};
use crate::compute::{MAX_INPUTS, vectorised};
use crate::formula::operation::Operation;

/// The most points in a block: enough to repay choosing an instruction's loop, and few enough that the registers and
/// numbers of a usual formula fit the first level of cache.
const BLOCK_POINTS: usize = 256;
/// The register that is the result's own block. It holds the old values, and is written only with the new.
const RESULT: usize = 0;

/// A value for each point of a block. It starts on a cache line, so that no vector lies across two.
#[derive(Clone)]
#[repr(align(64))]
struct Block([i32; BLOCK_POINTS]);

/// Where a wire's values lie.
#[derive(Clone, Copy, PartialEq)]
enum Location {
    Register(usize),
    /// The wire has one value throughout the row, which is that of the constant with this index.
    Constant(usize),
    Input(usize),
    Places,
}

/// What all the rows of one run of a tape share.
struct Machine<'a> {
    tape: &'a Tape,
    inputs: [Input<'a>; MAX_INPUTS],
    /// Half the length between neighbouring points, in fixed point.
    half_cell: u32,
    /// Each of the tape's numbers, and then 0, at every point of a block.
    constants: Vec<Block>,
    /// The value of `u` in each column.
    places: Vec<i32>,
    last_row: i32,
    /// The location of each wire.
    locations: Vec<Location>,
    register_count: usize,
}

/// Fills a job's result with a tape's values.
pub fn run(tape: &Tape, half_cell: u32, job: cpu::Job) -> Result<()> {
    let last = job.last();
    let (locations, register_count) = locate_wires(tape);
    let machine = Machine {
        tape,
        inputs: job.inputs,
        half_cell,
        constants: tape.numbers.iter().chain(&[0]).map(|number| Block([*number; BLOCK_POINTS])).collect(),
        places: (0..=last.x).map(|x| fraction_of(x, last.x)).collect(),
        last_row: last.y,
        locations,
        register_count,
    };
    let status = job.status;
    job.rows(|y, row| status.note_saturation(vectorised!(_ => machine.run_row(y, row))))
}

/// The location of each of a tape's wires, and the number of registers. A register is used again after the last
/// instruction that reads its wire.
fn locate_wires(tape: &Tape) -> (Vec<Location>, usize) {
    let mut last_reader = vec![0; tape.instructions.len()];
    for (wire, instruction) in tape.instructions.iter().enumerate() {
        if let Instruction::Compute(_, arguments) = instruction {
            for argument in arguments {
                last_reader[*argument] = wire;
            }
        }
    }
    for output in tape.alarm.into_iter().chain([tape.value]) {
        last_reader[output] = Wire::MAX;
    }
    let old = tape.instructions.iter().position(|instruction| *instruction == Instruction::Old);
    // This has the last reader of the wire that each register holds.
    let mut busy_until = vec![Wire::MAX];
    let locate = |(wire, instruction): (Wire, &Instruction)| match *instruction {
        Instruction::Number(index) => Location::Constant(index),
        Instruction::Input(index) => Location::Input(index),
        Instruction::U => Location::Places,
        Instruction::Old => Location::Register(RESULT),
        _ if wire == tape.value && old.is_none_or(|old| last_reader[old] < wire) => {
            Location::Register(RESULT)
        }
        _ => {
            let register = busy_until.iter().position(|reader| *reader < wire).unwrap_or_else(|| {
                busy_until.push(wire);
                busy_until.len() - 1
            });
            busy_until[register] = last_reader[wire];
            Location::Register(register)
        }
    };
    (tape.instructions.iter().enumerate().map(locate).collect(), busy_until.len())
}

/// The values of the wires in one row.
struct Wires<'a> {
    locations: Vec<Location>,
    /// The registers, which hold the block that is being worked on.
    registers: Vec<&'a mut [i32]>,
    constants: &'a [Block],
    inputs: Vec<&'a [i32]>,
    places: &'a [i32],
}

impl Wires<'_> {
    /// A wire's values in the block that starts at column `west`. More may follow them.
    #[inline(always)]
    fn read(&self, wire: Wire, west: usize) -> &[i32] {
        match self.locations[wire] {
            Location::Register(index) => self.registers[index],
            Location::Constant(index) => &self.constants[index].0,
            Location::Input(index) => &self.inputs[index][west..],
            Location::Places => &self.places[west..],
        }
    }

    #[inline(always)]
    fn is_constant(&self, wire: Wire) -> bool {
        matches!(self.locations[wire], Location::Constant(_))
    }
}

impl Machine<'_> {
    /// Fills row `y`, and returns whether the alarm was raised in it.
    #[inline(always)]
    fn run_row(&self, y: i32, row: &mut [i32]) -> bool {
        let tape = self.tape;
        let inputs = Vec::from_iter(self.inputs[..tape.inputs.len()].iter().map(|input| input.row(y)));
        let bounds = bounds::of_wires(tape, &inputs, row);
        // A wire that must be 0, as an alarm usually is, need not be worked out.
        let locate = |(location, bound): (&Location, &u64)| match bound {
            0 => Location::Constant(tape.numbers.len()),
            _ => *location,
        };
        let mut blocks = vec![Block([0; BLOCK_POINTS]); self.register_count];
        let mut wires = Wires {
            locations: self.locations.iter().zip(&bounds).map(locate).collect(),
            registers: blocks.iter_mut().map(|block| &mut block.0[..]).collect(),
            constants: &self.constants,
            inputs,
            places: &self.places,
        };
        let alarm = tape.alarm.filter(|alarm| bounds[*alarm] > 0);
        let mut alarms = 0;
        for (west, values) in (0..).step_by(BLOCK_POINTS).zip(row.chunks_mut(BLOCK_POINTS)) {
            let count = values.len();
            wires.registers[RESULT] = values;
            self.run_block(&mut wires, &bounds, [west, count], y);
            if let Some(alarm) = alarm {
                for raised in &wires.read(alarm, west)[..count] {
                    alarms |= raised;
                }
            }
            if wires.locations[tape.value] != Location::Register(RESULT) {
                std::mem::take(&mut wires.registers[RESULT])
                    .copy_from_slice(&wires.read(tape.value, west)[..count]);
            }
        }
        alarms != 0
    }

    /// Runs each instruction on the block of row `y` that starts at column `west`, and has `count` points.
    #[inline(always)]
    fn run_block(&self, wires: &mut Wires, bounds: &[u64], [west, count]: [usize; 2], y: i32) {
        for (wire, instruction) in self.tape.instructions.iter().enumerate() {
            let Location::Register(register) = wires.locations[wire] else { continue };
            // The register is taken out while it is written, so that the others can be read.
            let whole_register = std::mem::take(&mut wires.registers[register]);
            let results = &mut whole_register[..count];
            match *instruction {
                Instruction::Compute(opcode, [a, b, c]) => {
                    let known = Known {
                        stays_in_range: bounds[wire] < END,
                        starts_with_constants: wires.is_constant(a) && wires.is_constant(b),
                    };
                    compute(
                        opcode,
                        [wires.read(a, west), wires.read(b, west), wires.read(c, west)],
                        known,
                        results,
                    );
                }
                Instruction::Cells(index) => unpack(&wires.inputs[index][west / 32..], results),
                Instruction::Slope => results.copy_from_slice(&self.slopes(west, count, y)[..count]),
                Instruction::V => results.fill(fraction_of(y, self.last_row)),
                Instruction::Number(_) | Instruction::Input(_) | Instruction::Old | Instruction::U => {}
            }
            wires.registers[register] = whole_register;
        }
    }

    /// The slopes of the first input at `count` points of row `y`. The gradient is that of [`Input::half_gradient`].
    #[inline(always)]
    fn slopes(&self, west: usize, count: usize, y: i32) -> [i32; BLOCK_POINTS] {
        let heights = &self.inputs[0];
        let here = heights.row(y);
        // Beyond each border the ground goes on in a straight line, which doubles the difference there. These are
        // quarters of heights, so that none overflows.
        let mut quarters = [0; BLOCK_POINTS + 2];
        for (quarter, height) in quarters[1..].iter_mut().zip(&here[west..]) {
            *quarter = height >> 2;
        }
        quarters[0] = if west == 0 { 2 * quarters[1] - quarters[2] } else { here[west - 1] >> 2 };
        if west + count == here.len() {
            quarters[count + 1] = 2 * quarters[count] - quarters[count - 1];
        }
        let doublings = u32::from(y == 0 || y == self.last_row);
        let beside = quarters[..count].iter().zip(&quarters[2..]);
        let above_and_below = heights.row(y - 1)[west..].iter().zip(&heights.row(y + 1)[west..]);
        let (table, run) = (&*ARCTANGENTS, self.half_cell);
        let mut slopes = [0; BLOCK_POINTS];
        for ((slope, (before, after)), (north, south)) in slopes.iter_mut().zip(beside).zip(above_and_below) {
            let rise = hypot(after.wrapping_sub(*before), ((south >> 2) - (north >> 2)) << doublings);
            *slope = table.angle(rise, run);
        }
        slopes
    }
}

/// Turns each bit of these words of cells, lowest first, into 0 or 1.
#[inline(always)]
fn unpack(words: &[i32], values: &mut [i32]) {
    for (values, word) in values.chunks_mut(32).zip(words) {
        for (bit, value) in values.iter_mut().enumerate() {
            *value = (word >> bit & 1) * ONE;
        }
    }
}

/// What is known of an instruction throughout a row, by which a shorter loop may give the same results.
struct Known {
    /// Whether no result needs to be held to the range.
    stays_in_range: bool,
    /// Whether the first two arguments are each the same at every point.
    starts_with_constants: bool,
}

/// Runs one opcode over a block.
#[inline(always)]
fn compute(opcode: Opcode, [first, second, third]: [&[i32]; 3], known: Known, results: &mut [i32]) {
    let count = results.len();
    let (first, second, third) = (&first[..count], &second[..count], &third[..count]);
    // Each opcode has its own loop, since a `match` inside one loop would keep it from vectorising.
    macro_rules! each {
        (|$a:pat_param, $b:pat_param, $c:pat_param| $result:expr) => {
            for index in 0..count {
                let ($a, $b, $c) = (first[index], second[index], third[index]);
                results[index] = $result;
            }
        };
    }
    match opcode {
        Opcode::Scale if known.stays_in_range => {
            let [whole, part] = [second[0], third[0]];
            each!(|a, _, _| a.wrapping_mul(whole).wrapping_add(high_product(a, part)));
        }
        Opcode::Scale => {
            let [whole, part] = [second[0], third[0]];
            each!(|a, _, _| scaled(a, whole, part));
        }
        Opcode::Alarm => each!(|a, earlier, _| earlier | i32::from(a.unsigned_abs() >= i32::MAX as u32)),
        Opcode::Apply(operation) => match operation {
            Operation::Add if known.stays_in_range => each!(|a, b, _| a.wrapping_add(b)),
            Operation::Subtract if known.stays_in_range => each!(|a, b, _| a.wrapping_sub(b)),
            Operation::Add => each!(|a, b, _| a.saturating_add(b)),
            Operation::Subtract => each!(|a, b, _| a.saturating_sub(b)),
            Operation::Multiply => each!(|a, b, _| product(a, b)),
            Operation::Divide => each!(|a, b, _| quotient(a, b)),
            Operation::Negate => each!(|a, _, _| a.saturating_neg()),
            Operation::Less => each!(|a, b, _| truth(a < b)),
            Operation::AtMost => each!(|a, b, _| truth(a <= b)),
            Operation::Greater => each!(|a, b, _| truth(a > b)),
            Operation::AtLeast => each!(|a, b, _| truth(a >= b)),
            Operation::Equal => each!(|a, b, _| truth(a == b)),
            Operation::Unequal => each!(|a, b, _| truth(a != b)),
            Operation::And => each!(|a, b, _| truth(a != 0 && b != 0)),
            Operation::Or => each!(|a, b, _| truth(a != 0 || b != 0)),
            Operation::Not => each!(|a, _, _| truth(a == 0)),
            Operation::Min => each!(|a, b, _| a.min(b)),
            Operation::Max => each!(|a, b, _| a.max(b)),
            Operation::Abs => each!(|a, _, _| a.saturating_abs()),
            Operation::Clamp => each!(|a, low, high| a.max(low).min(high)),
            Operation::Floor => each!(|a, _, _| a & !FRACTION),
            Operation::Round => each!(|a, _, _| rounded(a)),
            Operation::Sqrt => each!(|a, _, _| square_root(a)),
            Operation::Pow => {
                let powers = &*POWERS;
                // A loop that looks up a table is vectorised only if the compiler can see that it does not write there.
                let mut local = [0; BLOCK_POINTS];
                for (index, result) in local[..count].iter_mut().enumerate() {
                    *result = powers.power(first[index], second[index]);
                }
                results.copy_from_slice(&local[..count]);
            }
            Operation::Lerp => each!(|a, b, fraction| interpolated(a, b, fraction)),
            Operation::Smoothstep if known.starts_with_constants => {
                let [start, end] = [first[0], second[0]];
                each!(|_, _, x| smooth_step(start, end, x));
            }
            Operation::Smoothstep => each!(|start, end, x| smooth_step(start, end, x)),
            Operation::If => each!(|condition, then, otherwise| chosen(condition, then, otherwise)),
        },
    }
}
