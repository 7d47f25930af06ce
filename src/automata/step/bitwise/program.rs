//! Giving a circuit's wires registers, so that the CPU twin can interpret it in little memory.

use crate::automata::LifeLike;
use crate::automata::step::circuit::{Circuit, Gate, ONE, Wire, ZERO};

/// A circuit whose wires have been given registers. A register is used again once its wire has been read for
/// the last time.
pub struct Program {
    /// The gates in order, with registers as their inputs, each with the register that it sets.
    pub gates: Vec<(Gate, usize)>,
    /// The register that holds each bit plane of the next state.
    pub outputs: Vec<usize>,
    /// The number of registers, with the two for the constants.
    pub registers: usize,
    /// The rule's birth and survival counts, if it has them. Then the faster gates of `step::gates` are run in
    /// place of the circuit's.
    pub counts: Option<LifeLike>,
}

impl Program {
    pub fn new(Circuit { gates, outputs, .. }: &Circuit, counts: Option<LifeLike>) -> Self {
        let mut last_reader = vec![0; gates.len()];
        for (wire, (_, inputs)) in gates.iter().enumerate() {
            for input in inputs {
                last_reader[*input] = wire;
            }
        }
        // The outputs and the constants keep their registers.
        for wire in outputs.iter().chain(&[ZERO, ONE]) {
            last_reader[*wire] = Wire::MAX;
        }
        let mut program = Self { gates: Vec::new(), outputs: Vec::new(), registers: 2, counts };
        let mut register_of = vec![ZERO, ONE];
        let mut free = Vec::new();
        for (wire, (kind, inputs)) in gates.iter().enumerate().skip(2) {
            for input in inputs {
                if last_reader[*input] == wire && !free.contains(&register_of[*input]) {
                    free.push(register_of[*input]);
                }
            }
            register_of.push(free.pop().unwrap_or(program.registers));
            program.registers = program.registers.max(register_of[wire] + 1);
            program.gates.push(((*kind, inputs.map(|input| register_of[input])), register_of[wire]));
        }
        Self { outputs: outputs.iter().map(|wire| register_of[*wire]).collect(), ..program }
    }
}
