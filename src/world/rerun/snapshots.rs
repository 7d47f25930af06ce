//! Worlds part-way through recipes, so that a run can start at the first step that changed.
//!
//! A snapshot is a world together with the steps that gave it. It can be resumed by any recipe that starts with
//! those steps, even if the last of them is a run of generations that has since been made longer.

use std::collections::VecDeque;

use super::memory::Holdings;
use crate::base::Monitor;
use crate::ops::Layer;
use crate::recipe::Step;
use crate::world::World;

/// Roughly the most memory that the snapshots alone may hold, in bytes. One is always kept, however large.
const MAX_BYTES: usize = 256 << 20;
/// The most snapshots that are kept, however small.
const MAX_SNAPSHOTS: usize = 96;

/// How far a world has got through a recipe. A later position compares as greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The number of whole steps that are done.
    pub steps: usize,
    /// The number of generations of the next step that are done.
    pub generations: u32,
}

/// A world, and the steps that it is the result of.
struct Snapshot {
    steps: Vec<Step>,
    world: World,
    holdings: Holdings,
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

/// The number of steps at the start of two lists that are the same in both.
pub fn same_at_start(a: &[Step], b: &[Step]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a.same_as(b)).count()
}

impl Snapshot {
    /// Whether the snapshot's steps would give the same result under the settings of another world.
    fn suits(&self, other: &World) -> bool {
        let own = &self.world;
        let reads_sea_level =
            || self.steps.iter().flat_map(Step::leaves).any(|step| step.effects().reads_sea_level);
        own.size() == other.size()
            && own.seed == other.seed
            && own.cell_size() == other.cell_size()
            && own.state.is_cell_size_stated() == other.state.is_cell_size_stated()
            && own.backend().gpu().is_some() == other.backend().gpu().is_some()
            && (own.sea_level == other.sea_level || !reads_sea_level())
            && (!own.has(Layer::Cells) || other.cell_settings.runs_all_that_ran_under(&own.cell_settings))
    }

    /// How far the snapshot is through `steps`, under the settings of `start`; or `None` if it is not on the way.
    fn position(&self, start: &World, steps: &[Step]) -> Option<Position> {
        if !self.suits(start) {
            return None;
        }
        let shared = same_at_start(&self.steps, steps);
        match (&self.steps[shared..], steps.get(shared)) {
            ([], _) => Some(Position { steps: shared, generations: 0 }),
            ([part], Some(whole)) => {
                let generations = divisible_generations(part)?;
                let is_start_of_whole =
                    generations < divisible_generations(whole)? && are_same_run(part, whole);
                is_start_of_whole.then_some(Position { steps: shared, generations })
            }
            _ => None,
        }
    }
}

impl Snapshots {
    /// Keeps `world` as the result of `steps`, unless that is kept already, and forgets the oldest beyond the limits.
    /// Memory that is `held_anyway` does not count.
    pub fn add(&mut self, steps: Vec<Step>, world: &World, held_anyway: &Holdings) {
        let end = Position { steps: steps.len(), generations: 0 };
        let is_same =
            |kept: &Snapshot| kept.steps.len() == end.steps && kept.position(world, &steps) == Some(end);
        if !self.0.iter().any(is_same) {
            let world = world.fork(&Monitor::default());
            self.0.push_back(Snapshot { steps, holdings: Holdings::of_world(&world), world });
        }
        if self.0.len() > MAX_SNAPSHOTS {
            self.0.pop_front();
        }
        while Holdings::from_iter(self.0.iter().map(|kept| &kept.holdings)).bytes_beyond(held_anyway)
            > MAX_BYTES
        {
            let mut older = self.0.iter().take(self.0.len() - 1);
            let Some(oldest) = older.position(|kept| kept.holdings.bytes_beyond(held_anyway) > 0) else {
                break;
            };
            self.0.remove(oldest);
        }
    }

    /// A copy of the world that is furthest through `steps`, and how far that is. It has the settings and the monitor
    /// of `start`, which is the world before those steps.
    pub fn resume(&mut self, start: &World, steps: &[Step]) -> Option<(Position, World)> {
        let numbered = self.0.iter().enumerate();
        let usable = numbered.filter_map(|(index, snapshot)| Some((snapshot.position(start, steps)?, index)));
        let (position, index) = usable.max()?;
        let used = self.0.remove(index)?;
        let mut world = used.world.fork(&start.executor.monitor);
        self.0.push_back(used);
        world.sea_level = start.sea_level;
        world.climate = start.climate;
        world.cell_settings = start.cell_settings.clone();
        world.variables = start.variables.clone();
        world.scope = start.scope.clone();
        // That warning comes after all the others, and is given again at the end.
        world.withdraw_saturation();
        Some((position, world))
    }
}
