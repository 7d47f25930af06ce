//! `terrakiln view`.

use super::args::{BackendChoice, Work};
use super::output::Outputs;
use super::report::Report;
use super::{note, print};
use crate::viewer::{Closed, Start};
use crate::{Monitor, Result};

pub fn view(work: &Work, monitor: &Monitor) -> Result<()> {
    let recipe = work.recipe()?;
    // Which layers exist is known only on quitting, as keys add steps.
    let mut outputs = Outputs::new(work, &(recipe.seed..=recipe.seed), false, monitor)?;
    let Closed { recipe, mut world, view, kept_at, .. } = crate::viewer::run(Start {
        recipe,
        path: work.recipe.clone().filter(|_| work.example().is_none()),
        view: work.look.view(),
        window_size: work.look.resolution.unwrap_or(super::args::USUAL_RESOLUTION),
        on_cpu: work.backend == BackendChoice::Cpu,
        monitor: monitor.clone(),
    })?;
    if let Some(path) = kept_at {
        note(format_args!(
            "unsaved work is kept in {}, and will be offered at the next start",
            path.display()
        ));
    }
    monitor.check()?;
    outputs.write(&recipe, &mut world, &view)?;
    if work.json { print(Report::new(&mut world, Vec::new())?.json()) } else { Ok(()) }
}
