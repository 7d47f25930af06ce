//! Writing a tape as the function `new_quad` of `wgsl/kernels/formula.wgsl`.

use super::tape::{Instruction, Opcode, Tape, Wire};
use crate::formula::operation::Operation;

/// The WGSL of a tape. It has none of the tape's numbers, and none of its fields' names.
pub fn function(tape: &Tape) -> String {
    let mut lines = vec!["fn new_quad(quad: u32, y: u32) -> Quad {".to_owned()];
    for (wire, instruction) in tape.instructions.iter().enumerate() {
        lines.push(format!("    let {} = {};", name(wire), expression(*instruction)));
    }
    lines.extend(tape.alarm.map(|alarm| format!("    report({}, quad);", name(alarm))));
    lines.push(format!("    return {};\n}}\n", name(tape.value)));
    lines.join("\n")
}

fn name(wire: Wire) -> String {
    format!("wire_{wire}")
}

/// The WGSL that works out an instruction's result.
pub fn expression(instruction: Instruction) -> String {
    match instruction {
        Instruction::Number(index) => format!("Quad(list[NUMBERS + {index}u])"),
        Instruction::Input(index) => format!("quads_{index}[quad_index({index}u, quad, y)]"),
        Instruction::Old => "result_quads[result_quad(quad, y)]".into(),
        Instruction::Cells(index) => format!("cells_in(words_{index}[word_index({index}u, quad, y)], quad)"),
        Instruction::Slope => "slope(quad, y)".into(),
        Instruction::U => "place_of(quad_columns(quad), band.size.x)".into(),
        Instruction::V => "place_of(Unsigned(y), band.size.y)".into(),
        Instruction::Compute(opcode, arguments) => {
            let [a, b, c] = arguments.map(name);
            template(opcode).replace('A', &a).replace('B', &b).replace('C', &c)
        }
    }
}

/// An opcode's expression, in which `A`, `B` and `C` stand for its arguments.
fn template(opcode: Opcode) -> &'static str {
    match opcode {
        Opcode::Scale => "scaled(A, B, C)",
        Opcode::Alarm => "alarm(A, B)",
        Opcode::Apply(operation) => match operation {
            Operation::Add => "sum(A, B)",
            Operation::Subtract => "difference(A, B)",
            Operation::Multiply => "product(A, B)",
            Operation::Divide => "quotient(A, B)",
            Operation::Negate => "negated(A)",
            Operation::Less => "truth(A < B)",
            Operation::AtMost => "truth(A <= B)",
            Operation::Greater => "truth(A > B)",
            Operation::AtLeast => "truth(A >= B)",
            Operation::Equal => "truth(A == B)",
            Operation::Unequal => "truth(A != B)",
            Operation::And => "truth(is_true(A) & is_true(B))",
            Operation::Or => "truth(is_true(A | B))",
            Operation::Not => "truth(!is_true(A))",
            Operation::Min => "min(A, B)",
            Operation::Max => "max(A, B)",
            Operation::Abs => "max(A, negated(A))",
            Operation::Clamp => "min(max(A, B), C)",
            Operation::Floor => "A & Quad(-65536)",
            Operation::Round => "rounded(A)",
            Operation::Sqrt => "square_root(A)",
            Operation::Pow => "power(A, B)",
            Operation::Lerp => "interpolated(A, B, C)",
            Operation::Smoothstep => "smooth_step(A, B, C)",
            Operation::If => "select(C, B, is_true(A))",
        },
    }
}
