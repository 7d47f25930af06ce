//! The world part-way through recipes, so that an edit runs again only from the step that changed.

use std::collections::{HashMap, VecDeque};

use crate::base::Monitor;
use crate::recipe::{Recipe, Step};
use crate::world::World;

const MOST_BYTES: usize = 768 << 20;
const MOST_SNAPSHOTS: usize = 96;

/// How far a world has got through a recipe: whole steps, and then generations of the next.
pub type Position = (usize, u32);

/// The least recently used first.
#[derive(Default)]
pub struct Snapshots(VecDeque<(Recipe, World)>);

/// The generations of a step that can be run in parts.
pub fn divisible(step: &Step) -> Option<u32> {
    step.generations().filter(|run| step.enabled() && !run.settles).map(|run| run.count)
}

/// Whether two such steps differ in nothing but their length.
pub fn same_run(a: &Step, b: &Step) -> bool {
    matches!([a, b].map(|step| step.running_for(0)), [Ok(a), Ok(b)] if a.same_as(&b))
}

pub fn same(a: &Recipe, b: &Recipe) -> bool {
    a.steps().len() == b.steps().len() && position(a, b) == Some((b.steps().len(), 0))
}

/// How far through `recipe` the result of `done` is, if it is on the way there.
fn position(done: &Recipe, recipe: &Recipe) -> Option<Position> {
    let head = |recipe: &Recipe| {
        (recipe.grid_size().ok(), recipe.seed, recipe.cell_size(), recipe.states_cell_size())
    };
    let shared = done.steps().iter().zip(recipe.steps()).take_while(|(a, b)| a.same_as(b)).count();
    match (&done.steps()[shared..], recipe.steps().get(shared)) {
        _ if head(done) != head(recipe) => None,
        _ if done.sea_level() != recipe.sea_level()
            && done.enabled_steps().any(|step| step.effects().reads_sea_level) =>
        {
            None
        }
        ([], _) => Some((shared, 0)),
        ([part], Some(whole)) => {
            let run = divisible(part)?;
            (run < divisible(whole)? && same_run(part, whole)).then_some((shared, run))
        }
        _ => None,
    }
}

impl Snapshots {
    /// A field that several share is counted once.
    fn bytes(&self) -> usize {
        let worlds = || self.0.iter().map(|(_, world)| world);
        let fields = worlds().flat_map(|world| {
            world.state.stored_fields().chain(world.features.fields()).chain(&world.weights)
        });
        let fields =
            fields.map(|field| (field.version(), field.size.area() / 8 * field.format.bits() as usize));
        let dungeons =
            worlds().flat_map(World::floors).map(|map| 3 * map.tiles.len() + size_of_val(&map.things[..]));
        let levels = worlds().filter_map(World::level).map(super::document::level_bytes);
        let stands = worlds().flat_map(|world| world.state.terrain().stands());
        let stands = stands.map(|stand| (std::sync::Arc::as_ptr(stand), size_of_val(&stand.objects[..])));
        HashMap::<_, _>::from_iter(fields)
            .into_values()
            .chain(HashMap::<_, _>::from_iter(stands).into_values())
            .chain(dungeons)
            .chain(levels)
            .sum()
    }

    /// Keeps the result of `done`, unless it is kept already.
    pub fn add(&mut self, done: Recipe, world: &World) {
        if !self.0.iter().any(|(other, _)| same(other, &done)) {
            self.0.push_back((done, world.fork(&Monitor::default())));
        }
        while self.0.len() > MOST_SNAPSHOTS || (self.0.len() > 1 && self.bytes() > MOST_BYTES) {
            self.0.pop_front();
        }
    }

    /// The world that is furthest along a recipe.
    pub fn resume(&mut self, recipe: &Recipe, monitor: &Monitor) -> Option<(Position, World)> {
        let along =
            self.0.iter().enumerate().filter_map(|(index, (done, _))| Some((position(done, recipe)?, index)));
        let (position, index) = along.max()?;
        let used = self.0.remove(index)?;
        let world = used.1.fork(monitor);
        self.0.push_back(used);
        Some((position, world))
    }
}
