//! Watching a level or a dungeon being built.

use egui::{Button, Ui};

use super::{State, Tool};
use crate::base::Result;
use crate::compute::Backend;
use crate::ops::Layer;
use crate::recipe::Step;
use crate::viewer::widgets::{key_button, transport};

/// A larger level or dungeon is not shown being built, since that runs on the window's thread.
const MOST_BODIES_SHOWN: usize = 1000;
const MOST_TILES_SHOWN: usize = 1 << 18;

#[derive(Default)]
pub struct Replay {
    paused: bool,
    /// Doublings of the speed.
    faster: i32,
    /// The edit whose result is to be played back when it arrives.
    awaited: Option<u64>,
}

/// The step that made what is on screen, if it can be shown being built.
fn replayable(state: &State) -> Option<&Step> {
    let step = state.runner.shown.enabled_steps().next_back().filter(|step| step.plays_back())?;
    let small = match state.subject()? {
        Layer::Level => state.world().level()?.asteroids.len() <= MOST_BODIES_SHOWN,
        _ => state.world().dungeon()?.tiles.len() * state.world().floors().len() <= MOST_TILES_SHOWN,
    };
    (small && state.is_current()).then_some(step)
}

impl Replay {
    fn start(&mut self, state: &mut State) -> Result<()> {
        let start = |step: &Step| step.playback(state.world().seed(), &Backend::Cpu);
        state.playback =
            replayable(state).map(start).transpose()?.map(|playback| playback.of_floor(state.floor()));
        self.paused = false;
        Ok(())
    }
}

impl Tool for Replay {
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        &[("K", "asteroids")]
    }

    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        let can_start = replayable(state).is_some();
        match (key, &mut state.playback) {
            ("k", _) => state.append("level".parse()?).map(|()| self.awaited = Some(state.edits))?,
            ("p", None) if can_start => self.start(state)?,
            ("p", Some(_)) => self.paused ^= true,
            (".", Some(playback)) => playback.step().await.map(|()| self.paused = true)?,
            ("+" | "=", Some(_)) => self.faster = (self.faster + 1).min(4),
            ("-", Some(_)) => self.faster = (self.faster - 1).max(-3),
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn tick(&mut self, state: &mut State, seconds: f32, _: &[&str]) -> Result<()> {
        if self.awaited.take_if(|_| state.is_current()) == Some(state.edits) {
            self.start(state)?;
        }
        if let Some(playback) = state.playback.as_mut().filter(|_| !self.paused) {
            playback.advance(2f32.powi(self.faster) * seconds.min(0.25)).await?;
        }
        state.playback.take_if(|playback| playback.finished);
        Ok(())
    }

    fn is_moving(&self, state: &State) -> bool {
        state.playback.is_some() && !self.paused
    }

    fn has_bar(&self, state: &State) -> bool {
        matches!(state.subject(), Some(Layer::Level | Layer::Dungeon)) && !super::works_on_cells(state)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        if state.playback.is_some() {
            transport(ui, state, !self.paused, format!("{}×", 2f32.powi(self.faster)));
            key_button(ui, state, Button::new("Skip to the end"), "Escape");
            return Ok(());
        }
        ui.add_enabled_ui(replayable(state).is_some(), |ui| {
            key_button(ui, state, Button::new("Watch it being built"), "p")
        });
        if state.subject() == Some(Layer::Dungeon) {
            key_button(ui, state, Button::selectable(state.view.partition, "Partition"), "o");
        }
        Ok(())
    }
}
