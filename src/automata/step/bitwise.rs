//! The bitwise method, which runs a rule as a [`Circuit`] of logic gates on 32 cells at a time.
//!
//! For a GPU the circuit is written out as WGSL, and compiled into `automata/circuit.wgsl`. On the CPU,
//! `twin` interprets it a gate at a time over several tiles.

mod program;
mod twin;

use std::sync::Arc;

use super::circuit::{Circuit, GateKind};
use super::{Method, Pass, RoundParams, WorkChunk};
use crate::automata::LifeLike;
use crate::base::Result;
use crate::compute::gpu::{Job, KernelName, PipelineKey, Shape, Shaped, Sharing, Strips};
use crate::compute::{Backend, Shader, shader, wgsl_constant};
use program::Program;

const SHADER: Shader = shader!("automata/circuit");
/// The most gates in a shader, which repeats its circuit for each generation of a round. More take too long
/// to compile.
const MAX_COMPILED_GATES: usize = 420;
/// The most generations in a round on a GPU, which is the width of the shader's halo in cells.
const MAX_DEPTH: usize = wgsl_constant!("automata/circuit", HALO) as usize;
/// The number of invocations that share a tile when each takes a row of it or of its halo.
const PATCH_ROWS: u32 = wgsl_constant!("automata/circuit", PATCH_ROWS) as u32;
/// Roughly the nanoseconds that the twin takes over a tile with Life's own gates.
const LIFE_COST: usize = 400;
/// Roughly the nanoseconds that the twin takes over a tile for each gate of a circuit.
const GATE_COST: usize = 30;

/// A circuit, made ready for both backends.
pub struct Bitwise {
    /// The circuit as the CPU runs it.
    program: Program,
    /// The circuit as the end of the shader.
    wgsl: Arc<str>,
    /// The number of gates in the circuit.
    gates: usize,
    /// The most generations in a round.
    depth: u32,
}

impl Bitwise {
    /// `counts` are the birth and survival counts, if the rule is Life-like or is Generations on top of such
    /// a rule.
    pub fn new(circuit: Circuit, counts: Option<LifeLike>, backend: &Backend) -> Self {
        let gates = circuit.gates.len();
        let depth = match backend {
            // A large circuit gains more from a narrow halo than it loses by loading twice as often.
            Backend::Cpu if counts.is_none() => twin::MAX_DEPTH / 2,
            Backend::Cpu => twin::MAX_DEPTH,
            Backend::Gpu(_) => 1 << (MAX_COMPILED_GATES / gates).clamp(1, MAX_DEPTH).ilog2(),
        };
        Self { program: Program::new(&circuit, counts), wgsl: wgsl(&circuit).into(), gates, depth }
    }
}

/// The code that replaces the end of `circuit.wgsl`: the circuit as the function `next`, and the functions
/// that load, wall, pass on and store a row of all its bit planes.
fn wgsl(circuit: &Circuit) -> String {
    let gate = |(wire, (kind, [a, b, c])): (usize, &(GateKind, [usize; 3]))| {
        let value = match kind {
            GateKind::Constant(value) => format!("vec2({}u)", u32::from(*value).wrapping_neg()),
            GateKind::Input { row, plane } => format!("{}[{plane}]", ["above", "middle", "below"][*row]),
            GateKind::West => format!("west(w{a})"),
            GateKind::East => format!("east(w{a})"),
            GateKind::Parity => format!("w{a} ^ w{b} ^ w{c}"),
            GateKind::Majority => format!("(w{a} & w{b}) | ((w{a} ^ w{b}) & w{c})"),
            GateKind::Select => format!("(w{a} & w{b}) | (~w{a} & w{c})"),
        };
        format!("let w{wire} = {value};\n")
    };
    let gates = String::from_iter(circuit.gates.iter().enumerate().map(gate));
    let planes = circuit.outputs.len();
    let outputs = Vec::from_iter(circuit.outputs.iter().map(|wire| format!("w{wire}"))).join(", ");
    // Repeats a call for each plane, with the plane's number in place of `#`.
    let for_each_plane = |call: &str, between| {
        Vec::from_iter((0..planes).map(|plane| call.replace('#', &plane.to_string()))).join(between)
    };
    let loads = for_each_plane("load(at, #u)", ", ");
    let walls = for_each_plane("walled(row[#], inside, #u)", ", ");
    let gives = for_each_plane("give(row[#], at, #u);", " ");
    let takes = for_each_plane("take(at, #u)", ", ");
    let stores = for_each_plane("store(word_of(row[#]) & inside, at, #u)", " | ");
    format!(
        "const PLANES = {planes}u;
        alias Row = array<vec2<u32>, PLANES>;
        fn next(above: Row, middle: Row, below: Row) -> Row {{ {gates} return Row({outputs}); }}
        fn load_row(at: vec3<u32>) -> Row {{ return Row({loads}); }}
        fn walled_row(row: Row, inside: vec2<u32>) -> Row {{ return Row({walls}); }}
        fn give_row(row: Row, at: u32) {{ {gives} }}
        fn take_row(at: u32) -> Row {{ return Row({takes}); }}
        fn store_row(row: Row, inside: u32, at: u32) -> vec2<u32> {{ return {stores}; }}"
    )
}

impl Shaped for Bitwise {
    const NAME: KernelName = (SHADER, "circuit");
    const BUILT_IN: Strips = Strips {
        software: Shape { workgroup: 16, strip_rows: 1, fused: 1, sharing: Sharing::Nothing },
        hardware: Shape { workgroup: PATCH_ROWS, strip_rows: 1, fused: 1, sharing: Sharing::Memory },
        ..Strips::POINTS
    };
}

impl Method for Bitwise {
    fn depth(&self) -> u32 {
        self.depth
    }

    fn cost(&self) -> usize {
        if self.program.counts.is_some() { LIFE_COST } else { GATE_COST * self.gates }
    }

    fn cpu(&self, params: RoundParams, chunk: &mut WorkChunk) {
        twin::run(&self.program, params, chunk);
    }

    fn gpu(&self, params: RoundParams, items: u32, job: Job) -> Result<Vec<Pass>> {
        let shape = job.gpu.tuning.shape::<Self>();
        let (entry, invocations) = match shape.sharing {
            Sharing::Nothing => ("circuit", 1),
            Sharing::Memory | Sharing::Subgroups => ("circuit_by_rows", PATCH_ROWS),
        };
        let mut key = PipelineKey::new(SHADER, entry);
        key.variant.generated = Some(self.wgsl.clone());
        let job = Job { key, shape, ..job }
            .constant("DEPTH", self.depth)
            .constant("WALLED", params.is_walled.into());
        let job = job.over_entries(items, invocations, 6 * u64::from(self.depth) * self.gates as u64);
        Ok(vec![Pass { job, entries: 0..items }])
    }
}
