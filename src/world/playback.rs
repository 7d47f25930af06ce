//! A level or a dungeon being built, in slow motion.

use super::fresh_revision;
use crate::art::Flash;
use crate::dungeon::Replay;
use crate::level::{Builder, Event, Level};
use crate::random::Key;
use crate::recipe::Op;
use crate::{Backend, Dungeon, Monitor, Result, Step};

const FLASH_SECONDS: f32 = 0.55;

enum Source {
    Level(Box<Builder>),
    Dungeon(Box<Replay>),
}

pub(crate) struct Playback {
    source: Source,
    /// Seconds until the next event.
    wait: f32,
    pub flashes: Vec<Flash>,
    pub finished: bool,
    /// Changes with what is shown.
    pub revision: u64,
}

impl Playback {
    pub fn is_possible(step: &Step) -> bool {
        step.is(Op::Dungeon) || (step.is(Op::Level) && !step.values.has("file"))
    }

    /// `None` for a step that has nothing to show.
    pub fn of(step: &Step, seed: u64, backend: &Backend) -> Result<Option<Self>> {
        let source = match step.declaration.op {
            Op::Level if Self::is_possible(step) => Source::Level(Builder::new(step, seed, backend)?.into()),
            Op::Dungeon => Source::Dungeon(
                Replay::new(Dungeon::generate(&step.values, Key::of(step, seed), &Monitor::default())?)
                    .into(),
            ),
            _ => return Ok(None),
        };
        Ok(Some(Self { source, wait: 0.0, flashes: Vec::new(), finished: false, revision: fresh_revision() }))
    }

    pub fn level(&self) -> Option<&Level> {
        if let Source::Level(builder) = &self.source { Some(builder.level()) } else { None }
    }

    pub fn dungeon(&self) -> Option<&Dungeon> {
        if let Source::Dungeon(replay) = &self.source { Some(&replay.shown) } else { None }
    }

    /// Shows the next event, and nothing more.
    pub fn step(&mut self) -> Result<()> {
        self.advance(self.wait.max(0.0) + 1e-6)
    }

    /// Gives the seconds that were skipped.
    pub fn skip_to_the_end(&mut self) -> Result<f32> {
        let mut seconds = 0.0;
        while !self.finished {
            seconds += self.wait;
            self.step()?;
        }
        Ok(seconds)
    }

    pub fn advance(&mut self, seconds: f32) -> Result<()> {
        self.flashes.retain_mut(|(_, left)| {
            *left -= seconds / FLASH_SECONDS;
            *left > 0.0
        });
        self.wait -= seconds;
        while self.wait < 0.0 && !self.finished {
            let shown_for = match &mut self.source {
                Source::Dungeon(replay) => replay.advance(),
                Source::Level(builder) => {
                    let event = builder.next().transpose()?;
                    self.flashes.extend(
                        event
                            .filter(|event| matches!(event, Event::Crater { .. }))
                            .map(|crater| (crater, 1.0)),
                    );
                    event.map(Event::seconds)
                }
            };
            (self.wait, self.finished, self.revision) =
                (self.wait + shown_for.unwrap_or(0.0), shown_for.is_none(), fresh_revision());
        }
        Ok(())
    }
}
