//! The kernel that works out a formula at each point. Its shader is `wgsl/kernels/formula.wgsl`.
//!
//! | file | job |
//! |---|---|
//! | `passes` | cuts a formula that reads more fields than a kernel can into several |
//! | `tape` | turns the terms of a pass into instructions in fixed point |
//! | `wgsl` | writes a tape as part of the shader |
//! | `twin` | runs a tape on the CPU |
//! | `bounds` | finds which of a tape's guards against saturation the twin can leave out |
//! | `arithmetic`, `power` | say what each operation gives |

mod arithmetic;
mod bounds;
mod passes;
mod power;
mod tape;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod twin;
mod wgsl;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::operation::Operation;
use super::per_point::{HEIGHT, PointFormula, PointTerm, cost_of, fields_of};
use crate::base::{Fixed, Result, Size};
use crate::compute::cpu::ARCTANGENTS;
use crate::compute::{
    Executor, Field, Footprint, Kernel, MAX_INPUTS, Shader, Strips, cpu, gpu, shader, uniform,
};
use passes::Passes;
use power::POWERS;
use tape::Tape;

/// The grid on which a formula is worked out.
pub struct Ground {
    pub size: Size,
    /// The length between neighbouring points.
    pub cell_size: f64,
    /// Each of the formula's [fields](PointFormula::fields), by its name.
    pub fields: BTreeMap<Arc<str>, Field>,
}

impl PointFormula {
    /// Makes a field of the formula's values.
    pub async fn make(&self, executor: &mut Executor, mut ground: Ground) -> Result<Field> {
        let last = self.run_early_passes(executor, &mut ground).await?;
        ground.make(&last, executor).await
    }

    /// Sets `target` to the formula's values. It is the field called `name`, which the formula may read.
    pub async fn fill(
        &self,
        executor: &mut Executor,
        mut ground: Ground,
        (name, target): (&str, &mut Field),
    ) -> Result<()> {
        let last = self.run_early_passes(executor, &mut ground).await?;
        // A slope needs the old values of a point's neighbours, so they cannot be written over.
        if name == HEIGHT && last.contains(&PointTerm::Slope) {
            let values = ground.make(&last, executor).await?;
            drop(ground);
            executor.recycle(std::mem::replace(target, values));
            return Ok(());
        }
        // The target would be copied if this clone of it still existed.
        ground.fields.remove(name);
        let pass = Pass::new(&last, Some(name), ground.cell_size);
        executor.run(&pass, &ground.inputs_of(&pass), target).await
    }

    /// Runs every pass but the last, whose terms it returns. The ground gains the temporary fields that those read.
    async fn run_early_passes(&self, executor: &mut Executor, ground: &mut Ground) -> Result<Vec<PointTerm>> {
        let Passes { early, last } = Passes::of(self.terms());
        for (name, terms) in &early {
            let values = ground.make(terms, executor).await?;
            for read in fields_of(terms).into_iter().filter(|read| passes::is_temporary(read)) {
                executor.recycle(ground.fields.remove(read).expect("an earlier pass has made it"));
            }
            ground.fields.insert(name.clone(), values);
        }
        Ok(last)
    }

    /// The working memory that the formula needs besides its result, in words for each point.
    pub fn scratch_words(&self) -> u32 {
        if self.fields().len() <= MAX_INPUTS { 0 } else { Passes::of(self.terms()).most_temporaries() as u32 }
    }
}

impl Ground {
    fn inputs_of(&self, pass: &Pass) -> Vec<&Field> {
        pass.tape.inputs.iter().map(|name| &self.fields[name]).collect()
    }

    /// Makes a new field with the pass that has these terms.
    async fn make(&self, terms: &[PointTerm], executor: &mut Executor) -> Result<Field> {
        let pass = Pass::new(terms, None, self.cell_size);
        executor.make(&pass, &self.inputs_of(&pass), self.size).await
    }
}

uniform! {
    /// The kernel that runs one tape. Its inputs are the fields that the tape names.
    struct Pass {
        /// Half the length between neighbouring points.
        half_cell: Fixed,
        /// The index in the list at which the tables for powers start.
        curves: u32,
    } + {
        tape: Tape,
        /// The table of arctangents, the tape's numbers, and then the tables for powers if the tape has any.
        list: Vec<i32>,
        reads_slope: bool,
        /// The work at each point, as a multiple of a copy's.
        cost: u32,
    }
}

impl Pass {
    fn new(terms: &[PointTerm], in_place: Option<&str>, cell_size: f64) -> Self {
        let tape = Tape::new(terms, in_place);
        let mut list = [&ARCTANGENTS.0[..], &tape.numbers].concat();
        let curves = list.len() as u32;
        if terms.contains(&PointTerm::Apply(Operation::Pow)) {
            list.extend(POWERS.logarithms.0.iter().chain(&POWERS.powers_of_two.0));
        }
        Self {
            half_cell: Fixed::new(0.5 * cell_size),
            curves,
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
    const IN_PLACE: bool = true;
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
