//! Builds the floors of a dungeon or a cave from the top down, trying each again until all its contents fit.
//!
//! [`Floors`] hands out one [`Attempt`] at a time, each with its own random numbers. The caller builds a map from it,
//! and records either the map or the [`Misfit`] that says why it failed:
//!
//! ```text
//! let mut floors = Floors::new(&contents, key);
//! while let Some(attempt) = floors.next(&monitor)? {
//!     floors.record(settings.build(&attempt).await);
//! }
//! ```
//!
//! The number of attempts depends on the map's size and never on time, so a seed gives the same floors on every
//! machine. The first half of a floor's attempts are *strict*: they also fail for want of what is only preferred,
//! such as an exit that is far from the start. Each floor starts where the one above has its exit.
//!
//! An attempt tells [`Attempt::spend`] of its work as it goes, so that it can be cancelled, and so that a browser's
//! page has its turns.

mod contents;
mod misfit;

use std::cell::Cell;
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
/// A floor is given up after this many attempts, if even the best of them was hopeless.
const HOPELESS_ATTEMPTS: u32 = 3;
/// An attempt pauses each time that it has looked at about this many tiles, which takes about a millisecond.
const TILES_PER_PAUSE: usize = 1 << 16;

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
    monitor: Monitor,
    /// The work since the last pause, as a number of tiles looked at.
    tiles_since_pause: Cell<usize>,
}

impl Attempt<'_> {
    /// Notes work that is about as much as looking at this many tiles, and pauses if enough has been done since the
    /// last pause. It fails if the run has been cancelled.
    #[inline]
    pub(super) async fn spend(&self, tiles: usize) -> Result<(), Misfit> {
        self.tiles_since_pause.set(self.tiles_since_pause.get() + tiles);
        if self.tiles_since_pause.get() < TILES_PER_PAUSE {
            return Ok(());
        }
        self.tiles_since_pause.set(0);
        self.monitor.yield_now().await.map_err(|_| Misfit::cancelled())
    }

    /// As [`Attempt::spend`], for one pass over the whole map.
    pub(super) async fn spend_pass(&self) -> Result<(), Misfit> {
        let [width, height] = self.contents.size;
        self.spend((width * height) as usize).await
    }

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
    /// The number of attempts that each floor gets.
    allowed: u32,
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
        let [width, height] = contents.size;
        let fewest = if contents.prefabs.is_empty() { MIN_ATTEMPTS } else { MIN_ATTEMPTS_WITH_PREFABS };
        let allowed = (TILES_TRIED / (width * height)).clamp(fewest, MAX_ATTEMPTS);
        Self { contents, key, allowed, failures: 0, best_misfit: None, done: Vec::new() }
    }

    /// Gives each floor this number of attempts, in place of the usual one.
    pub fn with_attempts(self, allowed: u32) -> Self {
        Self { allowed, ..self }
    }

    /// If the current floor is given up, its number and the failure that came nearest to success.
    pub fn take_failure(&mut self) -> Option<(u32, Misfit)> {
        let misfit = self.best_misfit.take_if(|best| {
            self.failures == self.allowed || (self.failures >= HOPELESS_ATTEMPTS && best.is_hopeless())
        })?;
        Some((self.done.len() as u32 + 1, misfit))
    }

    /// The next attempt, or `None` once every floor is made. It is an error if a floor has used up its attempts.
    pub fn next(&mut self, monitor: &Monitor) -> Result<Option<Attempt<'a>>> {
        let contents = self.contents;
        let floor = self.done.len() as u32 + 1;
        monitor.report(floor - 1, contents.floors)?;
        if floor > contents.floors {
            return Ok(None);
        }
        if let Some((floor, misfit)) = self.take_failure() {
            return Err(contents.on_floor(floor, misfit.into_error()));
        }
        Ok(Some(Attempt {
            contents,
            floor,
            number: self.failures,
            allowed: self.allowed,
            floor_key: if floor == 1 { self.key } else { self.key.named("floors").child(floor) },
            start: self.done.last().map(|above| above.exit),
            exit_area: contents.exit_area(floor),
            monitor: monitor.clone(),
            tiles_since_pause: Cell::new(0),
        }))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Error, without_pausing};
    use crate::dungeon::{Keys, Settings, Shape};

    #[test]
    fn a_floor_that_is_cancelled_is_not_finished() {
        let settings = Settings {
            width: 300,
            height: 300,
            min_leaf: 6,
            max_leaf: 20,
            min_room: 3,
            split_chance: 0.75,
            hall_width: 1,
            loops: 0,
            locks: 0,
            keys: Keys::Auto,
            shapes: vec![Shape::Rectangle],
        };
        let contents = Contents { size: [300, 300], floors: 1, prefabs: Vec::new(), things: Vec::new() };
        let monitor = Monitor::default();
        let mut floors = Floors::new(&contents, Key::new(1, "dungeon", 0));
        let attempt = floors.next(&monitor).unwrap().unwrap();
        assert!(without_pausing(settings.build(&attempt)).is_ok());
        monitor.cancel();
        floors.record(without_pausing(settings.build(&attempt)));
        assert!(floors.done.is_empty() && matches!(floors.next(&monitor), Err(Error::Cancelled)));
    }
}
