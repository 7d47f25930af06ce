//! Worlds part-way through recipes, so that an edit runs again only from the step that changed.
//!
//! A snapshot is a world together with the recipe that gave it. It can be resumed by any recipe that starts with
//! those steps, even if the last of them is a run of generations that has since been made longer.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::document::level_bytes;
use crate::base::Monitor;
use crate::recipe::{Recipe, Step};
use crate::world::World;

/// Roughly the most memory that the snapshots may hold, in bytes. One is always kept, however large.
const MAX_BYTES: usize = 768 << 20;
/// The most snapshots that are kept, however small.
const MAX_SNAPSHOTS: usize = 96;
/// An estimate of the memory that one tile of a dungeon holds, in bytes.
const DUNGEON_TILE_BYTES: usize = 3;

/// How far a world has got through a recipe. A later position compares as greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The number of whole steps that are done.
    pub steps: usize,
    /// The number of generations of the next step that are done.
    pub generations: u32,
}

/// A world, and the recipe that it is the result of.
struct Snapshot {
    recipe: Recipe,
    world: World,
}

/// A cache of snapshots, with the least recently used first.
#[derive(Default)]
pub struct Snapshots(VecDeque<Snapshot>);

/// The number of generations of a step that can be run in parts, or `None` for any other step.
pub fn divisible_generations(step: &Step) -> Option<u32> {
    let run = step.generations()?;
    (step.enabled() && !run.settles).then_some(run.count)
}

/// Whether two steps are runs of generations that differ in nothing but their length.
pub fn are_same_run(a: &Step, b: &Step) -> bool {
    match (a.running_for(0), b.running_for(0)) {
        (Ok(a), Ok(b)) => a.same_as(&b),
        _ => false,
    }
}

/// Whether two recipes differ in nothing that needs a run.
pub fn give_same_world(a: &Recipe, b: &Recipe) -> bool {
    let end = Position { steps: b.steps().len(), generations: 0 };
    a.steps().len() == b.steps().len() && position(a, b) == Some(end)
}

/// Whether the steps of `done` would give the same result under the top-level settings of `recipe`.
fn settings_agree(done: &Recipe, recipe: &Recipe) -> bool {
    let reads_sea_level = || done.enabled_steps().any(|step| step.effects().reads_sea_level);
    done.grid_size().ok() == recipe.grid_size().ok()
        && done.seed == recipe.seed
        && done.cell_size() == recipe.cell_size()
        && done.states_cell_size() == recipe.states_cell_size()
        && (done.sea_level() == recipe.sea_level() || !reads_sea_level())
}

/// How far through `recipe` the result of `done` is, or `None` if it is not on the way there.
fn position(done: &Recipe, recipe: &Recipe) -> Option<Position> {
    if !settings_agree(done, recipe) {
        return None;
    }
    let steps = done.steps().iter().zip(recipe.steps()).take_while(|(a, b)| a.same_as(b)).count();
    match (&done.steps()[steps..], recipe.steps().get(steps)) {
        ([], _) => Some(Position { steps, generations: 0 }),
        ([part], Some(whole)) => {
            let generations = divisible_generations(part)?;
            let is_start_of_whole = generations < divisible_generations(whole)? && are_same_run(part, whole);
            is_start_of_whole.then_some(Position { steps, generations })
        }
        _ => None,
    }
}

impl Snapshots {
    /// An estimate of the memory that all the snapshots hold. A field or a stand that several share is counted once.
    fn bytes(&self) -> usize {
        let mut field_bytes = HashMap::new();
        let mut stand_bytes = HashMap::new();
        let mut map_bytes = 0;
        for Snapshot { world, .. } in &self.0 {
            for field in world.state.stored_fields().chain(world.features.fields()).chain(&world.weights) {
                field_bytes.insert(field.version(), field.size.area() / 8 * field.format.bits() as usize);
            }
            for stand in world.state.terrain().stands() {
                stand_bytes.insert(Arc::as_ptr(stand), size_of_val(&stand.objects[..]));
            }
            for floor in world.floors() {
                map_bytes += DUNGEON_TILE_BYTES * floor.tiles.len() + size_of_val(&floor.things[..]);
            }
            map_bytes += world.level().map_or(0, level_bytes);
        }
        field_bytes.values().sum::<usize>() + stand_bytes.values().sum::<usize>() + map_bytes
    }

    /// Keeps `world` as the result of `recipe`, unless that is kept already, and forgets the oldest beyond the limits.
    pub fn add(&mut self, recipe: Recipe, world: &World) {
        if !self.0.iter().any(|snapshot| give_same_world(&snapshot.recipe, &recipe)) {
            self.0.push_back(Snapshot { recipe, world: world.fork(&Monitor::default()) });
        }
        while self.0.len() > MAX_SNAPSHOTS || (self.0.len() > 1 && self.bytes() > MAX_BYTES) {
            self.0.pop_front();
        }
    }

    /// A copy of the world that is furthest along a recipe, and how far that is.
    pub fn resume(&mut self, recipe: &Recipe, monitor: &Monitor) -> Option<(Position, World)> {
        let numbered = self.0.iter().enumerate();
        let usable =
            numbered.filter_map(|(index, snapshot)| Some((position(&snapshot.recipe, recipe)?, index)));
        let (position, index) = usable.max()?;
        let used = self.0.remove(index)?;
        let world = used.world.fork(monitor);
        self.0.push_back(used);
        Some((position, world))
    }
}
