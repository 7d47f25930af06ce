//! Life and its kin, a bit a cell.

mod gates;
mod tiles;

use crate::compute::gpu::{Command, Plane, Shape};
use crate::compute::measure::{Differs, Margin};
use crate::model::automata::{Automaton, Edges, Rule};
use crate::ops::prelude::*;

pub const MOST_GENERATIONS: u32 = 1_000_000_000;

params! {
    /// Runs Conway's Life, or any birth and survival rule. After a pattern, its rule and edges are the defaults.
    pub struct Life {
        /// generations to run
        steps: Stated<u32> = 1, in 0..=MOST_GENERATIONS;
        /// as B36/S23 or 23/36, or Life, HighLife, Seeds, Day & Night or Maze
        rule: Stated<Rule> = Rule::LIFE;
        /// what lies beyond the grid
        edges: Stated<Edges> = Edges::Wrap;
        /// mirror sets heights to 1 on live cells and 0 elsewhere
        heights: Follow = Follow::Mirror;
    }
}

impl Life {
    pub fn automaton(&self, History { defaults, .. }: &History) -> Automaton {
        Automaton { rule: self.rule.or(defaults.rule), edges: self.edges.or(defaults.edges) }
    }
}

impl Op for Life {
    fn effects(&self) -> Effects<'_> {
        Effects { best_flat: true, ..Effects::on_cells(Change::Update, self.heights) }
    }

    fn generations(&self) -> Option<Generations> {
        Some(Generations { count: self.steps.value, settles: false })
    }

    fn for_generations(&self, count: u32) -> Changes {
        Self { steps: Stated::new(count), ..*self }.changes_from(self)
    }

    fn in_force(&self, state: &State) -> Changes {
        let Automaton { rule, edges } = self.automaton(&state.history);
        Self { rule: Stated::new(rule), edges: Stated::new(edges), ..*self }.changes_from(self)
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let length = Generations { count: self.steps.value, settles: false };
        evolve(cx, self.automaton(&cx.state.history), length, self.edges.is_stated).await
    }
}

/// Runs an automaton on the cells. Unless it `means_edges`, it warns when an unbounded pattern reaches them.
pub async fn evolve(
    cx: &mut Context<'_>,
    automaton: Automaton,
    length: Generations,
    means_edges: bool,
) -> Result<()> {
    let Generations { count: total, settles } = length;
    cx.state.history.latest = automaton;
    cx.state.history.safe_generations.take_if(|_| means_edges);
    let monitor = cx.executor.monitor.clone();
    let mut done = 0;
    while done < total {
        // Powers of two keep down the number of kernels that are compiled.
        let safe = safe_generations(cx).await?.map(|safe| 1 << safe.ilog2());
        let count = safe.unwrap_or(if settles { 2 } else { total }).min(total - done);
        let before = settles.then(|| cx.state.fields[CELLS].clone());
        let advance = cx.iterate(CELLS, count, |generations| Advance(automaton, generations));
        monitor.within(done..done + count, total, advance).await?;
        done += count;
        let history = &mut cx.state.history;
        history.generation = history.generation.saturating_add(count.into());
        history.safe_generations = history.safe_generations.map(|safe| safe - count);
        if let Some(before) = before {
            if !cx.executor.reduce(&Differs, &[&cx.state.fields[CELLS], &before]).await? {
                return Ok(());
            }
            cx.executor.recycle(before);
        }
    }
    cx.state.warnings.extend(settles.then(|| format!("the islands had not settled after {total} steps")));
    safe_generations(cx).await.map(drop)
}

/// Measures them again if they have run out. Nothing outruns a cell a generation.
async fn safe_generations(cx: &mut Context<'_>) -> Result<Option<u32>> {
    let State { history, fields, warnings, size, .. } = cx.state;
    if history.safe_generations == Some(0) {
        let margin = cx.executor.reduce(&Margin, &[&fields[CELLS]]).await?;
        history.safe_generations = (margin > 0).then_some(margin);
        if margin == 0 {
            let reached =
                format!("reached the border of the {size} grid at generation {}", history.generation);
            let risk = "from there may differ from its unbounded self: use a larger size";
            warnings.push(format!("the pattern {reached}, and {risk}"));
        }
    }
    Ok(history.safe_generations)
}

uniform! {
    /// So many generations at once.
    pub struct Advance(Automaton, u32);
}

impl Kernel for Advance {
    const SHADER: Shader = kernel_shader!("ops/life");
    const ENTRY: &str = "life";
    const FORMAT: Format = Format::Bits;
    const STRIPS: Strips = Strips {
        words: Some(3),
        software: Shape { workgroup: 16, strip_rows: 256, fused: 16 },
        hardware: Shape { workgroup: 64, strip_rows: 64, fused: 4 },
        twin_fused: tiles::MAX_GENERATIONS,
    };

    fn footprint(&self) -> Footprint {
        Footprint { halo: self.1, cost: self.1 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        tiles::advance(job, self.0, self.1 as usize);
        Ok(())
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = Command>> {
        let Self(Automaton { rule, edges }, generations) = *self;
        let ragged = edges == Edges::Wrap && !job.size.width.is_multiple_of(32);
        let has_seam = edges == Edges::Wrap && !job.result.fits_one_binding();
        let job = job
            .constant("GENERATIONS", generations)
            .constant("RULE", rule.table())
            .constant("EDGES", edges as u32)
            .constant("RAGGED", ragged.into());
        Ok(if has_seam { across_seam(job)? } else { job.bands()?.collect() }.into_iter())
    }
}

/// No window shows both ends of a large torus, so the rows around its seam are copied out and run apart.
fn across_seam(job: gpu::Job) -> Result<Vec<Command>> {
    let gpu::Job { halo, size: Size { height, .. }, .. } = job;
    let size = Size { height: 4 * halo, ..job.size };
    let before = Plane::new(&job.gpu, "seam", size, job.result.pitch)?;
    let after = Plane::new(&job.gpu, "next seam", size, job.result.pitch)?;
    let seam = gpu::Job { size, inputs: vec![before.clone()], result: after.clone(), ..job.clone() };
    let copy = |from: &Plane, rows, to: &Plane, top| Command::CopyRows(from.clone(), rows, to.clone(), top);
    let mut commands = vec![
        copy(&job.inputs[0], height - 2 * halo..height, &before, 0),
        copy(&job.inputs[0], 0..2 * halo, &before, 2 * halo),
    ];
    commands.extend(seam.bands_of(halo..3 * halo)?);
    commands.push(copy(&after, halo..2 * halo, &job.result, height - halo));
    commands.push(copy(&after, 2 * halo..3 * halo, &job.result, 0));
    commands.extend(job.bands_of(halo..height - halo)?);
    Ok(commands)
}
