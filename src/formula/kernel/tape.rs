//! A formula as a tape: a list of instructions in fixed point, each of which reads the results of earlier ones.
//!
//! What a formula has twice is on its tape once. Its numbers are kept apart from its instructions, so that the tapes for
//! all values of its variables share one shader.
//!
//! A tape also works out an *alarm*, which is not 0 at a point whose value has suffered from saturation. A result that is
//! held at an end of the range raises it only by being used as an amount. So `min(1 / x, 5)` raises none, and nor does a
//! branch that `if` does not take.

use std::collections::HashMap;
use std::sync::Arc;

use super::arithmetic::split_factor;
use crate::base::Fixed;
use crate::formula::operation::Operation;
use crate::formula::per_point::{CELLS, Constant, HEIGHT, PointTerm};

/// The index of an instruction, which stands for its result.
pub type Wire = usize;

/// What an instruction does with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    Apply(Operation),
    /// Multiplies the first by a factor, whose two words are the others. A factor has 32 bits on each side of its point.
    Scale,
    /// Gives the second, which is an alarm, raised also where the first is at an end of the range.
    Alarm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// The tape's number with this index.
    Number(usize),
    /// The value of the input with this index.
    Input(usize),
    /// The value that the result has before the tape is run.
    Old,
    /// The input with this index, which is the cells, as 0 or 1.
    Cells(usize),
    /// The slope of the first input, in degrees.
    Slope,
    U,
    V,
    /// An opcode and its arguments. If it takes fewer than three, the first is repeated.
    Compute(Opcode, [Wire; 3]),
}

#[derive(Debug, Default)]
pub struct Tape {
    pub instructions: Vec<Instruction>,
    pub numbers: Vec<i32>,
    /// The name of the field that each input is.
    pub inputs: Vec<Arc<str>>,
    /// The formula's value.
    pub value: Wire,
    /// The formula's alarm, unless it can never be raised.
    pub alarm: Option<Wire>,
}

/// The ways in which a constant is turned into a tape's numbers.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Fixed,
    /// The two words of the factor that multiplies by it.
    Factor,
    /// The two words of the factor that divides by it.
    Reciprocal,
}

/// What is known of the values of a part of a formula, whatever its numbers are. Each kind includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// They are 0 or 1.
    Truth,
    /// They are from 0 to 1.
    Fraction,
    /// They may be any in the range.
    Any,
    /// Some may have been held at an end of the range, with no alarm raised yet.
    Held,
}

/// A part of a formula that is on the tape.
#[derive(Clone, Copy)]
struct Taped {
    wire: Wire,
    reach: Reach,
    alarm: Option<Wire>,
}

/// A part of a formula that waits to be an argument. A constant's form depends on the operation that takes it.
#[derive(Clone, Copy)]
enum Operand<'a> {
    Constant(&'a Constant),
    Taped(Taped),
}

#[derive(Default)]
struct Builder {
    tape: Tape,
    wires: HashMap<Instruction, Wire>,
    /// Each constant so far, in each of its forms, with the index of its first number.
    constants: Vec<(Constant, Form, usize)>,
}

impl Tape {
    /// The tape of a formula's terms, which must read no more fields than a kernel can. `in_place` is the
    /// name of the field that is to be read from the result, if one is.
    pub fn new(terms: &[PointTerm], in_place: Option<&str>) -> Self {
        let mut builder = Builder::default();
        if terms.contains(&PointTerm::Slope) {
            builder.input(HEIGHT);
        }
        let mut stack = Vec::new();
        for term in terms {
            let operand = match term {
                PointTerm::Number(constant) => Operand::Constant(constant),
                PointTerm::Field(name) if in_place == Some(name) => {
                    builder.leaf(Instruction::Old, Reach::Any)
                }
                PointTerm::Field(name) => match (builder.input(name), &**name) {
                    (index, CELLS) => builder.leaf(Instruction::Cells(index), Reach::Truth),
                    (index, _) => builder.leaf(Instruction::Input(index), Reach::Any),
                },
                PointTerm::Slope => builder.leaf(Instruction::Slope, Reach::Any),
                PointTerm::U => builder.leaf(Instruction::U, Reach::Fraction),
                PointTerm::V => builder.leaf(Instruction::V, Reach::Fraction),
                PointTerm::Apply(operation) => {
                    let operands = stack.split_off(stack.len() - operation.arity());
                    Operand::Taped(builder.apply(*operation, &operands))
                }
            };
            stack.push(operand);
        }
        let whole = builder.taped(stack.pop().expect("a formula leaves one value"));
        let alarm = builder.watch(whole, whole.alarm);
        Self { value: whole.wire, alarm, ..builder.tape }
    }
}

/// Putting instructions on the tape.
impl Builder {
    /// The wire of an instruction, which is added unless the tape has it.
    fn add(&mut self, instruction: Instruction) -> Wire {
        *self.wires.entry(instruction).or_insert_with(|| {
            self.tape.instructions.push(instruction);
            self.tape.instructions.len() - 1
        })
    }

    fn compute(&mut self, opcode: Opcode, arguments: &[Wire]) -> Wire {
        let padded = std::array::from_fn(|index| *arguments.get(index).unwrap_or(&arguments[0]));
        self.add(Instruction::Compute(opcode, padded))
    }

    /// The index of the input that is the field of this name.
    fn input(&mut self, name: &str) -> usize {
        let inputs = &mut self.tape.inputs;
        inputs.iter().position(|input| &**input == name).unwrap_or_else(|| {
            inputs.push(name.into());
            inputs.len() - 1
        })
    }

    fn leaf(&mut self, instruction: Instruction, reach: Reach) -> Operand<'static> {
        Operand::Taped(Taped { wire: self.add(instruction), reach, alarm: None })
    }

    /// The index of the first number of a constant in a form.
    fn numbers(&mut self, constant: &Constant, form: Form) -> usize {
        if let Some((.., index)) = self.constants.iter().find(|known| known.0 == *constant && known.1 == form)
        {
            return *index;
        }
        let index = self.tape.numbers.len();
        match form {
            Form::Fixed => self.tape.numbers.push(Fixed::new(constant.value).0),
            Form::Factor => self.tape.numbers.extend(split_factor(constant.value)),
            Form::Reciprocal => self.tape.numbers.extend(split_factor(constant.value.recip())),
        }
        self.constants.push((constant.clone(), form, index));
        index
    }

    fn taped(&mut self, operand: Operand) -> Taped {
        match operand {
            Operand::Taped(taped) => taped,
            Operand::Constant(constant) => {
                let index = self.numbers(constant, Form::Fixed);
                let reach =
                    if constant.value.abs() > -Fixed::MIN.to_f64() { Reach::Held } else { Reach::Any };
                Taped { wire: self.add(Instruction::Number(index)), reach, alarm: None }
            }
        }
    }

    fn apply(&mut self, operation: Operation, operands: &[Operand]) -> Taped {
        match (operation, operands) {
            (
                Operation::Multiply,
                &[other, Operand::Constant(factor)] | &[Operand::Constant(factor), other],
            ) => self.scale(other, factor, Form::Factor),
            (Operation::Divide, &[other, Operand::Constant(divisor)]) => {
                self.scale(other, divisor, Form::Reciprocal)
            }
            _ => {
                let arguments = Vec::from_iter(operands.iter().map(|operand| self.taped(*operand)));
                if operation == Operation::Multiply
                    && let Some(gate) = arguments.iter().position(|argument| argument.reach == Reach::Truth)
                {
                    return self.gate(arguments[gate], arguments[1 - gate]);
                }
                let alarm = self.alarm_of(operation, &arguments);
                let wires = Vec::from_iter(arguments.iter().map(|argument| argument.wire));
                let wire = self.compute(Opcode::Apply(operation), &wires);
                Taped { wire, reach: reach_of(operation, &arguments), alarm }
            }
        }
    }

    /// The product of a value that is 0 or 1 with another, which is a choice between that one and 0.
    fn gate(&mut self, gate: Taped, other: Taped) -> Taped {
        let alarm = self.of_branches(gate, [other.alarm, None]);
        let wire = self.compute(Opcode::Apply(Operation::If), &[gate.wire, other.wire, gate.wire]);
        Taped { wire, reach: other.reach, alarm }
    }

    fn scale(&mut self, operand: Operand, constant: &Constant, form: Form) -> Taped {
        let argument = self.taped(operand);
        let alarm = self.watch(argument, argument.alarm);
        let first = self.numbers(constant, form);
        let [whole, part] = [first, first + 1].map(|index| self.add(Instruction::Number(index)));
        Taped { wire: self.compute(Opcode::Scale, &[argument.wire, whole, part]), reach: Reach::Held, alarm }
    }
}

/// Working out alarms.
impl Builder {
    /// The wire of an alarm, or of one that is never raised.
    fn or_silence(&mut self, alarm: Option<Wire>) -> Wire {
        alarm.unwrap_or_else(|| self.taped(Operand::Constant(&Constant::literal(0.0))).wire)
    }

    /// An alarm that is raised where `earlier` is, and where a value has been held at an end of the range.
    fn watch(&mut self, value: Taped, earlier: Option<Wire>) -> Option<Wire> {
        if value.reach < Reach::Held {
            return earlier;
        }
        let earlier = self.or_silence(earlier);
        Some(self.compute(Opcode::Alarm, &[value.wire, earlier]))
    }

    /// An alarm that is raised where either of two is.
    fn either(&mut self, first: Option<Wire>, second: Option<Wire>) -> Option<Wire> {
        match (first, second) {
            (Some(first), Some(second)) if first != second => {
                Some(self.compute(Opcode::Apply(Operation::Or), &[first, second]))
            }
            _ => first.or(second),
        }
    }

    /// The alarm of a condition, and of whichever branch it takes.
    fn of_branches(&mut self, condition: Taped, branches: [Option<Wire>; 2]) -> Option<Wire> {
        if branches == [None, None] {
            return condition.alarm;
        }
        let [then, otherwise] = branches.map(|alarm| self.or_silence(alarm));
        let taken = self.compute(Opcode::Apply(Operation::If), &[condition.wire, then, otherwise]);
        self.either(condition.alarm, Some(taken))
    }

    /// The alarm of an operation's result.
    fn alarm_of(&mut self, operation: Operation, arguments: &[Taped]) -> Option<Wire> {
        use Operation::*;
        let amounts = match operation {
            If => return self.of_branches(arguments[0], [arguments[1].alarm, arguments[2].alarm]),
            And => return self.of_branches(arguments[0], [arguments[1].alarm, None]),
            Or => return self.of_branches(arguments[0], [None, arguments[1].alarm]),
            Add | Subtract | Multiply | Divide | Floor | Round | Sqrt | Pow | Lerp => arguments,
            Smoothstep => &arguments[..2],
            // Saturation keeps the order of two numbers, unless both are held.
            Less | AtMost | Greater | AtLeast | Equal | Unequal if arguments[1].reach == Reach::Held => {
                &arguments[..1]
            }
            Less | AtMost | Greater | AtLeast | Equal | Unequal => &[],
            Not | Negate | Abs | Min | Max | Clamp => &[],
        };
        let earlier = arguments.iter().fold(None, |alarm, argument| self.either(alarm, argument.alarm));
        amounts.iter().fold(earlier, |alarm, amount| self.watch(*amount, alarm))
    }
}

/// What is known of the result of an operation.
fn reach_of(operation: Operation, arguments: &[Taped]) -> Reach {
    use Operation::*;
    let widest = |among: &[Taped]| among.iter().fold(Reach::Truth, |widest, one| widest.max(one.reach));
    let is_fraction = |argument: &Taped| argument.reach <= Reach::Fraction;
    match operation {
        Less | AtMost | Greater | AtLeast | Equal | Unequal | And | Or | Not => Reach::Truth,
        Smoothstep => Reach::Fraction,
        Floor | Sqrt => Reach::Any,
        Abs | Min | Max | Clamp => widest(arguments),
        If => widest(&arguments[1..]),
        Negate => widest(arguments).max(Reach::Any),
        // These lie between 0 and an argument, or between two arguments.
        Multiply if arguments.iter().any(is_fraction) => widest(arguments).min(Reach::Any),
        Lerp if is_fraction(&arguments[2]) => widest(arguments).min(Reach::Any),
        Add | Subtract | Multiply | Divide | Round | Pow | Lerp => Reach::Held,
    }
}
