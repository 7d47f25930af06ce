//! A level or a dungeon being built, in slow motion.

use std::sync::Arc;

use crate::asteroids::{Event, Level, LevelBuilder};
use crate::base::Result;
use crate::dungeon::{Dungeon, Replay};

/// A crater's flash, and how much of it is left, from 1 to 0.
pub type Flash = (Event, f32);

const FLASH_SECONDS: f32 = 0.55;

pub enum Subject {
    Level(Box<LevelBuilder>),
    Dungeon(Box<Replay>),
}

pub struct Playback {
    subject: Subject,
    /// Seconds until the next event.
    wait: f32,
    pub flashes: Vec<Flash>,
    pub finished: bool,
}

impl Playback {
    pub fn new(subject: Subject) -> Self {
        Self { subject, wait: 0.0, flashes: Vec::new(), finished: false }
    }

    pub fn level(&self) -> Option<&Level> {
        if let Subject::Level(builder) = &self.subject { Some(builder.level()) } else { None }
    }

    pub fn dungeon(&self) -> Option<&Arc<Dungeon>> {
        if let Subject::Dungeon(replay) = &self.subject { Some(&replay.shown) } else { None }
    }

    /// Chooses a dungeon's floor, from 1, before anything is shown.
    pub fn of_floor(mut self, number: u32) -> Self {
        if let Subject::Dungeon(replay) = &mut self.subject {
            replay.floor = number.saturating_sub(1) as usize;
        }
        self
    }

    /// Shows the next event, and nothing more.
    pub async fn step(&mut self) -> Result<()> {
        self.advance(self.wait.max(0.0) + 1e-6).await
    }

    /// Gives the seconds that were skipped.
    pub async fn skip_to_the_end(&mut self) -> Result<f32> {
        let mut seconds = 0.0;
        while !self.finished {
            seconds += self.wait;
            self.step().await?;
        }
        Ok(seconds)
    }

    pub async fn advance(&mut self, seconds: f32) -> Result<()> {
        self.flashes.retain_mut(|(_, left)| {
            *left -= seconds / FLASH_SECONDS;
            *left > 0.0
        });
        self.wait -= seconds;
        while self.wait < 0.0 && !self.finished {
            let shown_for = match &mut self.subject {
                Subject::Dungeon(replay) => replay.advance(),
                Subject::Level(builder) => {
                    let event = builder.next().await?;
                    let crater = event.filter(|event| matches!(event, Event::Crater { .. }));
                    self.flashes.extend(crater.map(|crater| (crater, 1.0)));
                    event.map(Event::seconds)
                }
            };
            self.wait += shown_for.unwrap_or(0.0);
            self.finished = shown_for.is_none();
        }
        Ok(())
    }
}
