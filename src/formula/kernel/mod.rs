//! The kernel that works out a formula at each point. Its shader is `wgsl/kernels/formula.wgsl`.
//!
//! | file | job |
//! |---|---|
//! | `passes` | cuts a formula that reads more fields than a kernel can into several |
//! | `tape` | turns the terms of a pass into instructions in fixed point |
//! | `wgsl` | writes a tape as part of the shader |
//! | `twin` | runs a tape on the CPU |
//! | `arithmetic`, `power` | say what each operation gives |

mod arithmetic;
mod passes;
mod power;
mod tape;
mod twin;
mod wgsl;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::per_point::{PointFormula, PointTerm, cost_of};
use crate::base::{Fixed, Result, Size};
use crate::compute::cpu::ARCTANGENTS;
use crate::compute::{
    Executor, Field, Footprint, Kernel, MAX_INPUTS, Shader, Strips, cpu, gpu, shader, uniform,
};
use passes::Passes;
use power::POWERS;
use tape::Tape;

/// The grid on which a formula is worked out.
pub struct Ground<'a> {
    pub size: Size,
    /// The length between neighbouring points.
    pub cell_size: f64,
    /// Gives each of the formula's [fields](PointFormula::fields) by its name.
    pub field: &'a dyn Fn(&str) -> Field,
}

impl PointFormula {
    /// Makes a field of the formula's values.
    pub async fn make(&self, executor: &mut Executor, ground: &Ground<'_>) -> Result<Field> {
        let passes = Passes::of(self.terms());
        let mut temporaries = BTreeMap::new();
        for (name, terms) in passes.early {
            let values = run_pass(&terms, executor, ground, &mut temporaries).await?;
            temporaries.insert(name, values);
        }
        run_pass(&passes.last, executor, ground, &mut temporaries).await
    }

    /// The working memory that [`PointFormula::make`] needs besides its result, in words for each point.
    pub fn scratch_words(&self) -> u32 {
        if self.fields().len() <= MAX_INPUTS { 0 } else { Passes::of(self.terms()).most_temporaries() as u32 }
    }
}

/// Makes the field of one pass, and uses up the temporary fields that it reads.
async fn run_pass(
    terms: &[PointTerm],
    executor: &mut Executor,
    ground: &Ground<'_>,
    temporaries: &mut BTreeMap<Arc<str>, Field>,
) -> Result<Field> {
    let pass = Pass::new(terms, ground.cell_size);
    let input = |name: &Arc<str>| temporaries.remove(name).unwrap_or_else(|| (ground.field)(name));
    let inputs = Vec::from_iter(pass.tape.inputs.iter().map(input));
    let values = executor.make(&pass, &Vec::from_iter(&inputs), ground.size).await?;
    inputs.into_iter().for_each(|input| executor.recycle(input));
    Ok(values)
}

uniform! {
    /// The kernel that runs one tape. Its inputs are the fields that the tape names.
    struct Pass {
        /// Half the length between neighbouring points.
        half_cell: Fixed,
    } + {
        tape: Tape,
        /// The tables of arctangents, logarithms and powers of two, and then the tape's numbers.
        list: Vec<i32>,
        reads_slope: bool,
        /// The work at each point, as a multiple of a copy's.
        cost: u32,
    }
}

impl Pass {
    fn new(terms: &[PointTerm], cell_size: f64) -> Self {
        let tape = Tape::new(terms);
        let list =
            [&ARCTANGENTS.0[..], &POWERS.logarithms.0, &POWERS.powers_of_two.0, &tape.numbers].concat();
        Self {
            half_cell: Fixed::new(0.5 * cell_size),
            tape,
            list,
            reads_slope: terms.contains(&PointTerm::Slope),
            cost: 1 + terms.iter().map(cost_of).sum::<u32>() / OPERATIONS_IN_A_COPY,
        }
    }
}

/// The number of simple operations that take about as long as copying a field does.
const OPERATIONS_IN_A_COPY: u32 = 8;

impl Kernel for Pass {
    const SHADER: Shader = shader!("kernels/formula");
    const STRIPS: Strips = Strips::of(4);

    fn footprint(&self) -> Footprint {
        Footprint { halo: self.reads_slope.into(), cost: self.cost }
    }

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.list)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        twin::run(&self.tape, self.half_cell.0 as u32, job)
    }

    fn gpu(&self, mut job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.key.variant.generated = Some(wgsl::function(&self.tape).into());
        job.bands()
    }
}
