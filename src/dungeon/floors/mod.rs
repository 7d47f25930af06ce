//! Builds the floors of a dungeon or a cave from the top down, trying each again until all its contents fit.
//!
//! [`Floors`] hands out one [`Attempt`] at a time, each with its own random numbers. The caller builds a map from it,
//! and records either the map or the [`Misfit`] that says why it failed:
//!
//! ```text
//! let mut floors = Floors::new(&contents, key);
//! while let Some(attempt) = floors.next(&monitor)? {
//!     floors.record(settings.build(&attempt));
//! }
//! ```
//!
//! The number of attempts depends on the map's size and never on time, so a seed gives the same floors on every
//! machine. The first half of a floor's attempts are *strict*: they also fail for want of what is only preferred,
//! such as an exit that is far from the start. Each floor starts where the one above has its exit.

mod contents;
mod misfit;

use std::sync::Arc;

pub use contents::{Contents, PREFAB_MARGIN, PrefabRequest, Quota, Site, Spot, ThingRequest};
pub use misfit::Misfit;

use super::{Dungeon, Rect};
use crate::base::{Key, Monitor, Result};

/// The number of tiles in all of a floor's attempts together. A larger map gets fewer attempts, so that one which
/// cannot be made is refused within seconds.
const TILES_TRIED: u32 = 4_000_000;
/// The fewest attempts that a floor gets, however large it is.
const MIN_ATTEMPTS: u32 = 2;
/// The fewest attempts that a floor gets if the recipe has prefabs, which are spaced in several ways in turn.
const MIN_ATTEMPTS_WITH_PREFABS: u32 = 6;
/// The most attempts that a floor gets, however small it is.
const MAX_ATTEMPTS: u32 = 200;

/// One try at one floor.
pub struct Attempt<'a> {
    pub(super) contents: &'a Contents,
    /// The floor's number, from 1.
    pub(super) floor: u32,
    /// The number of earlier attempts at this floor.
    pub(super) number: u32,
    /// The number of attempts that the floor gets in all.
    allowed: u32,
    /// The key from which the random numbers of all this floor's attempts come.
    floor_key: Key,
    /// The position of the exit of the floor above, where this floor must start. The top floor has none.
    pub(super) start: Option<[u32; 2]>,
    /// The positions that this floor's exit may take, for the prefab at the next floor's start to fit in the map.
    pub(super) exit_area: Rect,
}

impl Attempt<'_> {
    /// The key of this attempt's random numbers.
    pub(super) fn key(&self) -> Key {
        self.floor_key.child(self.number)
    }

    /// The key of the random cells from which a cave's rock grows. The first attempt uses the floor's own key.
    pub fn rock_key(&self) -> Key {
        if self.number == 0 { self.floor_key } else { self.key() }
    }

    /// Whether the attempt is in the first half of the floor's, which fail for want of what is only preferred.
    pub(super) fn is_strict(&self) -> bool {
        self.number < self.allowed / 2
    }
}

/// Hands out attempts, and takes their outcomes, until every floor is made.
pub struct Floors<'a> {
    contents: &'a Contents,
    key: Key,
    /// The number of attempts at the current floor that have failed.
    failures: u32,
    /// The failure of the attempt at the current floor that came nearest to success.
    best_misfit: Option<Misfit>,
    /// The finished floors, from the top down.
    pub done: Vec<Arc<Dungeon>>,
}

impl<'a> Floors<'a> {
    /// Starts at the top floor. All random numbers come from `key`.
    pub fn new(contents: &'a Contents, key: Key) -> Self {
        Self { contents, key, failures: 0, best_misfit: None, done: Vec::new() }
    }

    /// The next attempt, or `None` once every floor is made. It is an error if a floor has used up its attempts.
    pub fn next(&mut self, monitor: &Monitor) -> Result<Option<Attempt<'a>>> {
        let contents = self.contents;
        let floor = self.done.len() as u32 + 1;
        monitor.report(floor - 1, contents.floors)?;
        if floor > contents.floors {
            return Ok(None);
        }
        let allowed = self.attempts_per_floor();
        if self.failures == allowed
            && let Some(misfit) = self.best_misfit.take()
        {
            return Err(contents.on_floor(floor, misfit.into_error()));
        }
        Ok(Some(Attempt {
            contents,
            floor,
            number: self.failures,
            allowed,
            floor_key: if floor == 1 { self.key } else { self.key.named("floors").child(floor) },
            start: self.done.last().map(|above| above.exit),
            exit_area: contents.exit_area(floor),
        }))
    }

    fn attempts_per_floor(&self) -> u32 {
        let [width, height] = self.contents.size;
        let fewest = if self.contents.prefabs.is_empty() { MIN_ATTEMPTS } else { MIN_ATTEMPTS_WITH_PREFABS };
        (TILES_TRIED / (width * height)).clamp(fewest, MAX_ATTEMPTS)
    }

    /// Takes the outcome of the latest attempt.
    pub fn record(&mut self, outcome: Result<Dungeon, Misfit>) {
        match outcome {
            Ok(map) => {
                self.done.push(map.into());
                self.failures = 0;
                self.best_misfit = None;
            }
            Err(misfit) => {
                self.failures += 1;
                self.best_misfit = self.best_misfit.take().max(Some(misfit));
            }
        }
    }
}
