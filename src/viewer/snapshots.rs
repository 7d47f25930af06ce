//! Copies of the world part-way through recipes, so that an edit runs again only from the step that changed.

use std::collections::VecDeque;

use crate::recipe::Op;
use crate::world::{HeightSource, size_of_grid};
use crate::{Layer, Monitor, Recipe, Result, Step, World};

const MOST_BYTES: usize = 768 << 20;
const MOST_SNAPSHOTS: usize = 96;

/// How far a world has got through a recipe: whole steps, and then generations of the next.
pub type Progress = (usize, u32);

/// The least recently used first.
#[derive(Default)]
pub struct Snapshots(VecDeque<(Recipe, World)>);

/// How far through `recipe` the result of `done` is, if it is on the way there.
pub fn progress(done: &Recipe, recipe: &Recipe) -> Option<Progress> {
    let head = |recipe: &Recipe| (size_of_grid(recipe).ok(), recipe.seed, recipe.cell_size());
    let shared = done.steps().iter().zip(recipe.steps()).take_while(|(a, b)| a.same_as(b)).count();
    let generations = |step: &Step| (step.is(Op::Life) && step.enabled()).then(|| step.values.whole("steps"));
    match (&done.steps()[shared..], recipe.steps().get(shared)) {
        _ if head(done) != head(recipe) => None,
        ([], _) => Some((shared, 0)),
        ([part], Some(whole)) => {
            let (run, wanted) = generations(part).zip(generations(whole))?;
            (run < wanted && part.running_for(0).same_as(&whole.running_for(0))).then_some((shared, run))
        }
        _ => None,
    }
}

fn bytes_of(world: &World) -> usize {
    let bits = 32 * usize::from(world.contents.heights == HeightSource::Stored)
        + usize::from(world.contents.has(Layer::Cells));
    let maps = world.dungeon().map_or(0, |map| 3 * map.tiles.len())
        + world.level().map_or(0, |level| 4096 * level.asteroids.len());
    world.size().area() * (bits + 32 * usize::from(world.contents.has_flow)) / 8 + maps
}

impl Snapshots {
    /// Keeps a copy of the result of `done`, unless there is one.
    pub fn add(&mut self, done: Recipe, world: &World) -> Result<()> {
        if self.0.iter().any(|(other, _)| progress(other, &done) == Some((done.steps().len(), 0))) {
            return Ok(());
        }
        let room = MOST_BYTES.saturating_sub(bytes_of(world));
        while self.0.len() >= MOST_SNAPSHOTS
            || self.0.iter().map(|(_, world)| bytes_of(world)).sum::<usize>() > room
        {
            self.0.pop_front();
        }
        self.0.push_back((done, world.duplicate(&Monitor::default())?));
        Ok(())
    }

    /// A copy of the world that is furthest along a recipe.
    pub fn resume(&mut self, recipe: &Recipe, monitor: &Monitor) -> Result<Option<(Progress, World)>> {
        let along =
            self.0.iter().enumerate().filter_map(|(index, (done, _))| Some((progress(done, recipe)?, index)));
        let Some((progress, used)) =
            along.max().and_then(|(progress, index)| Some((progress, self.0.remove(index)?)))
        else {
            return Ok(None);
        };
        let world = used.1.duplicate(monitor);
        self.0.push_back(used);
        Ok(Some((progress, world?)))
    }
}
