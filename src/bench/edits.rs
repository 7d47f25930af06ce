//! Timing an edit of a recipe, which runs again only what the edit reaches, as the viewer does.

use crate::base::{Monitor, Result};
use crate::compute::Backend;
use crate::ops::StepTitle;
use crate::recipe::Recipe;
use crate::world::World;
use crate::world::rerun::{Rerun, Reruns, Terms};

/// A number of a recipe that is dragged.
#[derive(Clone, Copy)]
pub struct Knob {
    /// Its step's number and its parameter's name, as in `2.height`.
    pub setting: &'static str,
    /// The value that it starts from. Each run adds 1, so that no run repeats an earlier one.
    pub start: u32,
}

/// A recipe that is edited and run over and over.
pub struct Edits {
    recipe: Recipe,
    /// The knob that each run turns. With none, each run is from scratch.
    knob: Option<Knob>,
    reruns: Reruns,
    runs: u32,
    /// The ops that the latest run ran.
    ran: Vec<StepTitle>,
}

impl Edits {
    pub fn new(recipe: Recipe, knob: Option<Knob>) -> Self {
        Self { recipe, knob, reruns: Reruns::default(), runs: 0, ran: Vec::new() }
    }

    /// Makes the next edit, and gives the world that follows.
    pub async fn run(&mut self, backend: &Backend, monitor: &Monitor) -> Result<World> {
        match self.knob {
            Some(Knob { setting, start }) => {
                self.recipe.set([&*format!("{setting}={}", start + self.runs)])?
            }
            None => self.reruns.clear(),
        }
        self.runs += 1;
        let start = World::start(&self.recipe, backend, monitor)?;
        let Rerun { world, ran } = self.reruns.run(start, self.recipe.steps(), Terms::default()).await?;
        self.ran = ran;
        Ok(world)
    }

    /// The names of the ops that the latest run ran, in order.
    pub fn ops_run(&self) -> Vec<&'static str> {
        self.ran.iter().map(|title| title.op).collect()
    }
}

#[cfg(test)]
mod tests {
    use pollster::block_on;

    use crate::base::{Monitor, Size};
    use crate::bench::cases::CASES;
    use crate::bench::trial::Trial;
    use crate::compute::Backend;

    #[test]
    fn each_case_runs_what_its_edit_reaches_every_time() {
        for (name, expected) in [
            ("edit-scratch", "gradient noise erode hydraulic lakes rivers material scatter material"),
            ("edit-mask", "gradient material scatter material"),
            ("edit-material", "material"),
        ] {
            let case = CASES.iter().find(|case| case.name == name).unwrap();
            let mut trial = Trial::tuned(case, Size::square(17), &Backend::Cpu, &Monitor::default()).unwrap();
            for _ in 0..2 {
                block_on(trial.outcome()).unwrap();
                assert_eq!(trial.ops_run().unwrap().join(" "), expected, "{name}");
            }
        }
    }
}
