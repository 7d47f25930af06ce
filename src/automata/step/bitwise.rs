//! Running a circuit: compiled into a shader, or a gate at a time over a few tiles.

mod twin;

use std::sync::Arc;

use super::circuit::{Circuit, Kind};
use super::{Method, Part, RoundParams};
use crate::automata::LifeLike;
use crate::base::Result;
use crate::compute::gpu::{Command, Job, PipelineKey};
use crate::compute::{Backend, Shader, shader};
use twin::Program;

const SHADER: Shader = shader!("automata/circuit");
/// The shader repeats its circuit for each generation that it takes at once. More gates take too long to compile.
const MOST_COMPILED_GATES: usize = 420;
/// The width of the shader's halo.
const MOST_DEPTH: usize = 16;

pub struct Bitwise {
    program: Program,
    wgsl: Arc<str>,
    gates: usize,
    depth: u32,
}

impl Bitwise {
    /// `counts` are the rule's, if it is one of Life's kin or Generations on top of one.
    pub fn new(circuit: Circuit, counts: Option<LifeLike>, backend: &Backend) -> Self {
        let gates = circuit.gates.len();
        let depth = match backend {
            // A large circuit gains more from a narrow halo than it loses by loading twice as often.
            Backend::Cpu => twin::MOST_DEPTH >> u32::from(counts.is_none()),
            Backend::Gpu(_) => 1 << (MOST_COMPILED_GATES / gates).clamp(1, MOST_DEPTH).ilog2(),
        };
        Self { program: Program::new(&circuit, counts), wgsl: wgsl(&circuit).into(), gates, depth }
    }
}

/// The end of `circuit.wgsl`.
fn wgsl(circuit: &Circuit) -> String {
    let gate = |(wire, (kind, [a, b, c])): (usize, &(Kind, [usize; 3]))| {
        let value = match kind {
            Kind::Constant(value) => format!("vec2({}u)", u32::from(*value).wrapping_neg()),
            Kind::Input { row, plane } => format!("{}[{plane}]", ["above", "middle", "below"][*row]),
            Kind::West => format!("west(w{a})"),
            Kind::East => format!("east(w{a})"),
            Kind::Parity => format!("w{a} ^ w{b} ^ w{c}"),
            Kind::Majority => format!("(w{a} & w{b}) | ((w{a} ^ w{b}) & w{c})"),
            Kind::Select => format!("(w{a} & w{b}) | (~w{a} & w{c})"),
        };
        format!("let w{wire} = {value};\n")
    };
    let gates = String::from_iter(circuit.gates.iter().enumerate().map(gate));
    let planes = circuit.outputs.len();
    let outputs = Vec::from_iter(circuit.outputs.iter().map(|wire| format!("w{wire}"))).join(", ");
    let each = |call: &str, between| {
        Vec::from_iter((0..planes).map(|plane| call.replace('#', &plane.to_string()))).join(between)
    };
    let loads = each("load(at, #u)", ", ");
    let walls = each("walled(row[#], inside, #u)", ", ");
    let stores = each("store(word_of(row[#]) & inside, at, #u)", " | ");
    format!(
        "alias Row = array<vec2<u32>, {planes}>;
        fn next(above: Row, middle: Row, below: Row) -> Row {{ {gates} return Row({outputs}); }}
        fn load_row(at: vec3<u32>) -> Row {{ return Row({loads}); }}
        fn walled_row(row: Row, inside: vec2<u32>) -> Row {{ return Row({walls}); }}
        fn store_row(row: Row, inside: u32, at: u32) -> vec2<u32> {{ return {stores}; }}"
    )
}

impl Method for Bitwise {
    fn depth(&self) -> u32 {
        self.depth
    }

    fn cost(&self) -> usize {
        if self.program.counts.is_some() { 400 } else { 30 * self.gates }
    }

    fn cpu(&self, params: RoundParams, part: &mut Part) {
        self.program.run(params, part);
    }

    fn gpu(&self, params: RoundParams, items: u32, job: Job) -> Result<Vec<Command>> {
        let key = PipelineKey { generated: Some(self.wgsl.clone()), ..PipelineKey::new(SHADER, "circuit") };
        let job = Job { key, ..job }.constant("DEPTH", self.depth).constant("PLANES", params.planes);
        let job = job.constant("WALLED", params.is_walled.into());
        Ok(job.entries(0..items, 1, 6 * u64::from(self.depth) * self.gates as u64)?.collect())
    }
}
