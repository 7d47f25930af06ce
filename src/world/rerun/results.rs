//! The results of ops that have run, each under its origin, and how long they took.
//!
//! When memory runs short, the result that is quickest to make again, for the bytes that it holds, goes first. So an
//! erosion outlasts many passes of arithmetic. The method is GreedyDual-Size: each result's worth is added to the *bar*
//! of when it was last used, and the bar rises to the sum of each that goes. What is never used again thus goes in the end.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use super::memory::Holdings;
use crate::asteroids::Level;
use crate::base::{Size, Warning};
use crate::compute::Field;
use crate::dungeon::Dungeon;
use crate::import::heightmap::Georeference;
use crate::ops::paint::Paint;
use crate::ops::{Automata, CellSettings, Fields, StepTitle};
use crate::recipe::Step;
use crate::terrain::line::Line;
use crate::terrain::objects::Stand;

/// Roughly the most memory that the results may hold besides what the latest world does, in bytes.
const MAX_BYTES: usize = 512 << 20;
/// The most results that are kept, however small, and the most steps that are known by number.
const MAX_RESULTS: usize = 1024;
/// The most edits of one step that are known by number. A step holds the files that it has read, which may be large.
const MAX_EDITS_OF_A_STEP: usize = 16;

/// A hash of any value. It is compared only within this process.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A number that stays the same as a step is edited, and that tells it from the other steps of its recipe.
fn lineage(step: &Step) -> u64 {
    hash((step.setup(0).key, &*step.field))
}

/// What an op made of one of the components that its effects name.
pub enum Made {
    DrainedArea(Option<Field>),
    /// The lines that it added.
    Lines(Vec<Arc<Line>>),
    /// All the paint, with its own.
    Paint(Paint),
    /// The stands that it added.
    Objects(Vec<Arc<Stand>>),
    Georeference(Option<Georeference>),
    Floors(Vec<Arc<Dungeon>>),
    Level(Option<Arc<Level>>),
}

/// All that one run of an op left in its world.
#[derive(Default)]
pub struct Outcome {
    /// The fields that it wrote.
    pub fields: Fields,
    /// If it wrote the cells: their tiles and their history, and the settings that it ran under.
    pub cells: Option<(Automata, Arc<CellSettings>)>,
    pub components: Vec<Made>,
    /// The weights of its mask.
    pub weights: Option<Field>,
    /// Its warnings, each with the title that its step had.
    pub warnings: Vec<(Warning, StepTitle)>,
    pub has_saturated: bool,
}

impl Outcome {
    fn holdings(&self) -> Holdings {
        let mut holdings = Holdings::default();
        let mut fields = Vec::from_iter(self.fields.values().chain(&self.weights));
        if let Some(board) = self.cells.as_ref().and_then(|(automata, _)| automata.board()) {
            fields.extend(board.pools());
        }
        for made in &self.components {
            match made {
                Made::DrainedArea(area) => fields.extend(area),
                Made::Paint(paint) => fields.extend(paint.opacities()),
                Made::Objects(stands) => holdings.add_stands(stands),
                Made::Floors(floors) => holdings.add_maps(floors, None),
                Made::Level(level) => holdings.add_maps(&[], level.as_ref()),
                Made::Lines(_) | Made::Georeference(_) => {}
            }
        }
        for field in fields {
            holdings.add_field(field);
        }
        holdings
    }
}

/// A result that is kept.
struct Kept {
    outcome: Arc<Outcome>,
    holdings: Holdings,
    took: Duration,
    /// The bar when the result was last used, in seconds for each byte.
    bar: f64,
}

/// A step that has been given a number.
struct Known {
    step: Step,
    lineage: u64,
    number: u64,
}

/// The results that are kept, and what is known of the steps that made them.
#[derive(Default)]
pub struct Results {
    by_origin: HashMap<u64, Kept>,
    /// The steps that have been met, with the least recently met first.
    known: VecDeque<Known>,
    numbers_given: u64,
    /// The latest seconds for one pass, by a hash of the grid's size and of either a step's lineage or its op.
    seconds_per_pass: HashMap<u64, f64>,
    /// The worth of the latest result to be dropped, in seconds for each byte.
    bar: f64,
    /// What the latest world holds, which costs nothing more to keep.
    pub in_use: Holdings,
    /// A limit on memory in place of [`MAX_BYTES`], by which tests reach it on a small grid.
    pub max_bytes: Option<usize>,
}

impl Results {
    /// A number that two steps share only if they do the same to any world.
    pub fn number_of(&mut self, step: &Step) -> u64 {
        let lineage = lineage(step);
        let is_edit = |known: &Known| known.lineage == lineage;
        let place = self.known.iter().rposition(|known| is_edit(known) && known.step.same_as(step));
        let number = match place.and_then(|place| self.known.remove(place)) {
            Some(known) => known.number,
            None => {
                self.numbers_given += 1;
                self.numbers_given
            }
        };
        if self.known.iter().filter(|known| is_edit(known)).count() >= MAX_EDITS_OF_A_STEP
            && let Some(oldest) = self.known.iter().position(is_edit)
        {
            self.known.remove(oldest);
        } else if self.known.len() >= MAX_RESULTS {
            self.known.pop_front();
        }
        self.known.push_back(Known { step: step.clone(), lineage, number });
        number
    }

    /// The keys of [`Results::seconds_per_pass`] for a step, with the one that says the most first.
    fn timing_keys(step: &Step, size: Size) -> [u64; 2] {
        [lineage(step), hash(step.op())].map(|subject| hash((subject, size.sides())))
    }

    pub fn note_time(&mut self, step: &Step, size: Size, took: Duration) {
        for key in Self::timing_keys(step, size) {
            self.seconds_per_pass.insert(key, took.as_secs_f64() / f64::from(step.passes().max(1)));
        }
    }

    /// The seconds that a step should take on a grid, or `None` if no step of its op has run on one of that size.
    pub fn expected_seconds(&self, step: &Step, size: Size) -> Option<f64> {
        let per_pass = Self::timing_keys(step, size).iter().find_map(|key| self.seconds_per_pass.get(key))?;
        Some(per_pass * f64::from(step.passes().max(1)))
    }

    /// The result with this origin, if it is kept.
    pub fn recall(&mut self, origin: u64) -> Option<Arc<Outcome>> {
        let kept = self.by_origin.get_mut(&origin)?;
        kept.bar = self.bar;
        Some(kept.outcome.clone())
    }

    /// All the memory that is held by the results and by the latest world.
    pub fn holdings(&self) -> Holdings {
        self.by_origin.values().map(|kept| &kept.holdings).chain([&self.in_use]).collect()
    }

    /// Keeps a result, and drops others until they are within the limits. `running` is what the world that has just
    /// made it holds, which does not count.
    pub fn keep(&mut self, origin: u64, outcome: Arc<Outcome>, took: Duration, running: &Holdings) {
        let holdings = outcome.holdings();
        let spared = Holdings::from_iter([running, &self.in_use, &holdings]);
        self.by_origin.insert(origin, Kept { outcome, holdings, took, bar: self.bar });
        while self.by_origin.len() > MAX_RESULTS
            || self.holdings().bytes_beyond(&spared) > self.max_bytes.unwrap_or(MAX_BYTES)
        {
            // A result that holds nothing of its own goes last.
            let worth = |kept: &Kept| match kept.holdings.bytes_beyond(&spared) {
                0 => f64::INFINITY,
                bytes => kept.bar + kept.took.as_secs_f64() / bytes as f64,
            };
            let each = self.by_origin.iter().map(|(origin, kept)| (*origin, worth(kept)));
            let Some((origin, least)) = each.min_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            self.by_origin.remove(&origin);
            if least.is_finite() {
                self.bar = self.bar.max(least);
            }
        }
    }
}
