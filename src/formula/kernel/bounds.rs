//! Bounds on the size of a tape's values, from those of its inputs.
//!
//! Most formulas stay far from the ends of the range, and guarding against saturation takes longer than the rest of
//! their work. With these bounds the twin can tell that a row needs no guard, and that its alarm cannot be raised.

use super::arithmetic::{GREATEST_MAGNITUDE, ONE};
use super::tape::{Instruction, Opcode, Tape};
use crate::formula::operation::Operation;

/// The least magnitude of a number at an end of the range. Like every bound here, it counts 1/65,536ths.
pub const END: u64 = i32::MAX as u64;
/// The magnitude of 1.
const UNIT: u64 = ONE as u64;

/// A magnitude that none of these numbers exceeds. It is less than twice the greatest, and quicker to find.
#[inline(always)]
fn of_values(values: &[i32]) -> u64 {
    let mut bits = 0;
    for value in values {
        bits |= value.unsigned_abs();
    }
    bits.into()
}

/// For each wire, a magnitude that its values in a row do not exceed. One under [`END`] shows that none was held to the range.
/// `inputs` has a row of each input, and `old` has that row of the result.
#[inline(always)]
pub fn of_wires(tape: &Tape, inputs: &[&[i32]], old: &[i32]) -> Vec<u64> {
    let mut bounds = Vec::with_capacity(tape.instructions.len());
    for instruction in &tape.instructions {
        let bound = match *instruction {
            Instruction::Number(index) => tape.numbers[index].unsigned_abs().into(),
            Instruction::Input(index) => of_values(inputs[index]),
            Instruction::Old => of_values(old),
            Instruction::Cells(_) | Instruction::U | Instruction::V => UNIT,
            Instruction::Slope => 90 * UNIT,
            Instruction::Compute(opcode, [a, b, c]) => of_result(opcode, [bounds[a], bounds[b], bounds[c]]),
        };
        bounds.push(bound.min(GREATEST_MAGNITUDE.into()));
    }
    bounds
}

/// The bound of an opcode's result, from those of its arguments, none of which is over 2^31.
fn of_result(opcode: Opcode, [a, b, c]: [u64; 3]) -> u64 {
    use Operation::*;
    match opcode {
        Opcode::Scale => a * b + (a * c).div_ceil(1 << 32),
        Opcode::Alarm => b + u64::from(a >= END),
        Opcode::Apply(operation) => match operation {
            Add | Subtract => a + b,
            Multiply => (a * b).div_ceil(UNIT),
            Divide | Pow => END + 1,
            Or if a + b == 0 => 0,
            Less | AtMost | Greater | AtLeast | Equal | Unequal | And | Or | Not | Smoothstep => UNIT,
            Negate | Abs | Min | Max | Clamp => a.max(b).max(c),
            Floor | Round | Sqrt => a + UNIT,
            Lerp => a + ((a + b) * c).div_ceil(UNIT),
            If => b.max(c),
        },
    }
}
