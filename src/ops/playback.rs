//! Shows an asteroid level or a dungeon being built, one event at a time, for the viewer and for GIFs.
//!
//! An event is one act of building, such as a crater's impact or the carving of a room. Each is shown for a time of
//! its own. The caller says how much time has passed, and the playback carries out the events that have come due.

use std::sync::Arc;

use crate::asteroids::{Event, Level, LevelBuilder};
use crate::base::Result;
use crate::dungeon::{Dungeon, Replay};

/// The fading light of a shot's impact.
pub struct Flash {
    /// The [`Event::Crater`] of the impact.
    pub event: Event,
    /// The brightness, which falls from 1 to 0.
    pub strength: f32,
}

/// The time that a flash takes to fade.
const FLASH_SECONDS: f32 = 0.55;
/// An event comes due only once its time has passed, so a single step goes this many seconds beyond it.
const STEP_OVERSHOOT: f32 = 1e-6;

/// The thing that a playback shows being built.
pub enum Subject {
    Level(Box<LevelBuilder>),
    Dungeon(Box<Replay>),
}

/// A level or a dungeon that is partly built, and the clock that builds the rest.
pub struct Playback {
    subject: Subject,
    /// The time until the next event.
    seconds_to_next: f32,
    /// The flashes that have not yet faded.
    pub flashes: Vec<Flash>,
    /// Whether there are no more events.
    pub finished: bool,
}

impl Playback {
    /// A playback that has shown no event yet.
    pub fn new(subject: Subject) -> Self {
        Self { subject, seconds_to_next: 0.0, flashes: Vec::new(), finished: false }
    }

    /// The level as far as it has been built, or `None` if the subject is a dungeon.
    pub fn level(&self) -> Option<&Level> {
        if let Subject::Level(builder) = &self.subject { Some(builder.level()) } else { None }
    }

    /// The dungeon as far as it has been built, or `None` if the subject is a level.
    pub fn dungeon(&self) -> Option<&Arc<Dungeon>> {
        if let Subject::Dungeon(replay) = &self.subject { Some(&replay.shown) } else { None }
    }

    /// Chooses the floor of a dungeon to show, counted from 1. Call it before any event is shown.
    pub fn with_floor(mut self, number: u32) -> Self {
        if let Subject::Dungeon(replay) = &mut self.subject {
            replay.floor = number.saturating_sub(1) as usize;
        }
        self
    }

    /// Shows the next event, and nothing more.
    pub async fn step(&mut self) -> Result<()> {
        self.advance(self.seconds_to_next.max(0.0) + STEP_OVERSHOOT).await
    }

    /// Carries out all the remaining events, and returns the seconds that they would have been shown for.
    pub async fn skip_to_the_end(&mut self) -> Result<f32> {
        let mut seconds = 0.0;
        while !self.finished {
            seconds += self.seconds_to_next;
            self.step().await?;
        }
        Ok(seconds)
    }

    /// Lets time pass: fades the flashes, and carries out each event that comes due.
    pub async fn advance(&mut self, seconds: f32) -> Result<()> {
        self.flashes.retain_mut(|flash| {
            flash.strength -= seconds / FLASH_SECONDS;
            flash.strength > 0.0
        });
        self.seconds_to_next -= seconds;
        while self.seconds_to_next < 0.0 && !self.finished {
            let shown_for = match &mut self.subject {
                Subject::Dungeon(replay) => replay.advance(),
                Subject::Level(builder) => {
                    let event = builder.next().await?;
                    if let Some(crater @ Event::Crater { .. }) = event {
                        self.flashes.push(Flash { event: crater, strength: 1.0 });
                    }
                    event.map(Event::playback_seconds)
                }
            };
            match shown_for {
                Some(seconds) => self.seconds_to_next += seconds,
                None => self.finished = true,
            }
        }
        Ok(())
    }
}
