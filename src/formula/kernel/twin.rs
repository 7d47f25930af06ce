//! Running a tape on the CPU.
//!
//! A row is cut into blocks, and each instruction is run over a whole block before the next, in a loop of its own that
//! the compiler vectorises. Results are kept in a few registers of a block each, which stay in the processor's cache.

use super::arithmetic::{
    FRACTION, ONE, interpolated, product, quotient, ratio_of, rounded, scaled, smooth_step, square_root,
    truth,
};
use super::power::POWERS;
use super::tape::{Instruction, Opcode, Tape, Wire};
use crate::base::Result;
use crate::compute::cpu::{self, ARCTANGENTS, Input, hypot};
use crate::compute::{MAX_INPUTS, vectorised};
use crate::formula::operation::Operation;

/// The points in a block: enough to repay choosing an instruction's loop, and few enough that the registers and numbers
/// of a usual formula fit the first level of cache.
const BLOCK_POINTS: usize = 256;

/// A value for each point of a block. It starts on a cache line, so that no vector lies across two.
#[derive(Clone)]
#[repr(align(64))]
struct Block([i32; BLOCK_POINTS]);

/// What all the rows of one run of a tape share.
struct Machine<'a> {
    tape: &'a Tape,
    inputs: [Input<'a>; MAX_INPUTS],
    /// Half the length between neighbouring points, in fixed point.
    half_cell: u32,
    /// Each of the tape's numbers, at every point of a block.
    numbers: Vec<Block>,
    /// The value of `u` in each column.
    places: Vec<i32>,
    last_row: i32,
    /// The register that holds each wire, if it needs one.
    register_of: Vec<Option<usize>>,
    register_count: usize,
}

/// Fills a job's result with a tape's values.
pub fn run(tape: &Tape, half_cell: u32, job: cpu::Job) -> Result<()> {
    let last = job.last();
    let register_of = allocate_registers(tape);
    let machine = Machine {
        tape,
        inputs: job.inputs,
        half_cell,
        numbers: tape.numbers.iter().map(|number| Block([*number; BLOCK_POINTS])).collect(),
        places: (0..=last.x).map(|x| place_of(x, last.x)).collect(),
        last_row: last.y,
        register_count: register_of.iter().flatten().max().map_or(0, |highest| highest + 1),
        register_of,
    };
    let status = job.status;
    job.rows(|y, row| status.note_saturation(vectorised!(_ => machine.run_row(y, row))))
}

/// The place, from 0 to 1, of a column or a row.
fn place_of(index: i32, last: i32) -> i32 {
    ratio_of(index.into(), last.into()) as i32
}

/// Gives a register to each wire that cannot be read where it lies. A register is used again after the last instruction
/// that reads its wire.
fn allocate_registers(tape: &Tape) -> Vec<Option<usize>> {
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
    let mut holders: Vec<Wire> = Vec::new();
    let register_for = |(wire, instruction): (Wire, &Instruction)| {
        if matches!(instruction, Instruction::Number(_) | Instruction::Input(_) | Instruction::U) {
            return None;
        }
        let register = holders.iter().position(|holder| last_reader[*holder] < wire).unwrap_or(holders.len());
        holders.resize(holders.len().max(register + 1), wire);
        holders[register] = wire;
        Some(register)
    };
    tape.instructions.iter().enumerate().map(register_for).collect()
}

impl Machine<'_> {
    /// Fills row `y`, and returns whether the alarm was raised in it.
    #[inline(always)]
    fn run_row(&self, y: i32, row: &mut [i32]) -> bool {
        let mut blocks = vec![Block([0; BLOCK_POINTS]); self.register_count];
        let mut registers = Vec::from_iter(blocks.iter_mut().map(|block| &mut block.0[..]));
        let input_rows =
            Vec::from_iter(self.inputs[..self.tape.inputs.len()].iter().map(|input| input.row(y)));
        let mut alarms = 0;
        for (west, values) in (0..).step_by(BLOCK_POINTS).zip(row.chunks_mut(BLOCK_POINTS)) {
            let count = values.len();
            for (instruction, register) in self.tape.instructions.iter().zip(&self.register_of) {
                let Some(register) = *register else { continue };
                // The register is taken out while it is written, so that the others can be read.
                let whole_register = std::mem::take(&mut registers[register]);
                let results = &mut whole_register[..count];
                match *instruction {
                    Instruction::Compute(opcode, [a, b, c]) => {
                        let read = |wire| self.read(wire, &registers, &input_rows, west);
                        compute(opcode, [read(a), read(b), read(c)], results);
                    }
                    Instruction::Cells(index) => unpack(&input_rows[index][west / 32..], results),
                    Instruction::Slope => self.find_slopes(west, y, results),
                    Instruction::V => results.fill(place_of(y, self.last_row)),
                    Instruction::Number(_) | Instruction::Input(_) | Instruction::U => {}
                }
                registers[register] = whole_register;
            }
            values.copy_from_slice(&self.read(self.tape.value, &registers, &input_rows, west)[..count]);
            if let Some(alarm) = self.tape.alarm {
                for raised in &self.read(alarm, &registers, &input_rows, west)[..count] {
                    alarms |= raised;
                }
            }
        }
        alarms != 0
    }

    /// A wire's values in the block that starts at column `west`. More may follow them.
    #[inline(always)]
    fn read<'a>(
        &'a self,
        wire: Wire,
        registers: &'a [&mut [i32]],
        rows: &[&'a [i32]],
        west: usize,
    ) -> &'a [i32] {
        match (self.tape.instructions[wire], self.register_of[wire]) {
            (_, Some(register)) => registers[register],
            (Instruction::Number(index), _) => &self.numbers[index].0,
            (Instruction::Input(index), _) => &rows[index][west..],
            _ => &self.places[west..],
        }
    }

    /// Finds the slope of the first input in a block of row `y`. The gradient is that of [`Input::half_gradient`].
    #[inline(always)]
    fn find_slopes(&self, west: usize, y: i32, slopes: &mut [i32]) {
        let heights = &self.inputs[0];
        let (here, count) = (heights.row(y), slopes.len());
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
        let beside = quarters.iter().zip(&quarters[2..]);
        let above_and_below = heights.row(y - 1)[west..].iter().zip(&heights.row(y + 1)[west..]);
        let table = &*ARCTANGENTS;
        for ((slope, (before, after)), (north, south)) in slopes.iter_mut().zip(beside).zip(above_and_below) {
            let rise = hypot(after.wrapping_sub(*before), ((south >> 2) - (north >> 2)) << doublings);
            *slope = table.angle(rise, self.half_cell);
        }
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

/// Runs one opcode over a block.
#[inline(always)]
fn compute(opcode: Opcode, [first, second, third]: [&[i32]; 3], results: &mut [i32]) {
    // Each opcode has its own loop, since a `match` inside one loop would keep it from vectorising.
    macro_rules! each {
        (|$a:pat_param, $b:pat_param, $c:pat_param| $result:expr) => {
            for (((result, &$a), &$b), &$c) in results.iter_mut().zip(first).zip(second).zip(third) {
                *result = $result;
            }
        };
    }
    match opcode {
        Opcode::Scale => each!(|a, whole, part| scaled(a, whole, part)),
        Opcode::Alarm => each!(|a, earlier, _| earlier | i32::from(a.unsigned_abs() >= i32::MAX as u32)),
        Opcode::Apply(operation) => match operation {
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
                each!(|base, exponent, _| powers.power(base, exponent));
            }
            Operation::Lerp => each!(|a, b, fraction| interpolated(a, b, fraction)),
            Operation::Smoothstep => each!(|start, end, x| smooth_step(start, end, x)),
            Operation::If => {
                each!(|condition, then, otherwise| if condition != 0 { then } else { otherwise })
            }
        },
    }
}
