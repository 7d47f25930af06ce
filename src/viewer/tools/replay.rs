//! Watching an asteroid level or a dungeon being built, one piece at a time. It changes only what is shown.

use std::ops::RangeInclusive;

use egui::{Button, Ui};

use super::campaign::for_this_level;
use super::pen::{is_blank, works_on_cells};
use super::steps::another;
use super::{KeyHelp, MAX_FRAME_SECONDS, Tool};
use crate::base::Result;
use crate::compute::Backend;
use crate::ops::Layer;
use crate::ops::playback::{Playback, Subject};
use crate::recipe::Step;
use crate::viewer::state::State;
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::widgets::{key_button, transport};

/// The most asteroids in a level that is shown being built, since that runs on the window's thread.
const MAX_ASTEROIDS: usize = 1000;
/// The most tiles, over all floors, in a dungeon that is shown being built, for the same thread's sake.
const MAX_TILES: usize = 1 << 18;
/// The speeds of playback, as powers of two: from an eighth to sixteen times.
const SPEED_DOUBLINGS: RangeInclusive<i32> = -3..=4;

/// The tool that starts and controls a playback.
#[derive(Default)]
pub struct Replay {
    is_paused: bool,
    /// The playback's speed is two to this power.
    speed_doublings: i32,
    /// The edit count just after K added a level, which is to be played back when it arrives.
    awaited_edit: Option<u64>,
}

/// The step that made what is on screen, if it can be shown being built.
fn replayable(state: &State) -> Option<&Step> {
    let step = state.shown().recipe().enabled_steps().next_back().filter(|step| step.plays_back())?;
    let is_small = match state.shown().layer()? {
        Layer::Level => state.world().level()?.asteroids.len() <= MAX_ASTEROIDS,
        _ => state.world().dungeon()?.tiles.len() * state.world().floors().len() <= MAX_TILES,
    };
    (is_small && state.is_current()).then_some(step)
}

impl Replay {
    fn speed(&self) -> f32 {
        2f32.powi(self.speed_doublings)
    }

    fn change_speed(&mut self, doublings: i32) {
        self.speed_doublings =
            (self.speed_doublings + doublings).clamp(*SPEED_DOUBLINGS.start(), *SPEED_DOUBLINGS.end());
    }

    /// Starts playing back what is on screen, if that can be done.
    fn start(&mut self, state: &mut State) -> Result<()> {
        let playback = match replayable(state) {
            // A dungeon's replay needs only its finished floors, which could be slow to build again.
            Some(_) if state.shown().layer() == Some(Layer::Dungeon) => {
                let replay = crate::dungeon::Replay::new(state.world().state.maps().floors().to_vec());
                Some(Playback::new(Subject::Dungeon(replay.into())).with_floor(state.shown().floor()))
            }
            Some(step) => {
                Some(step.playback(state.world().seed(), &Backend::Cpu)?.with_floor(state.shown().floor()))
            }
            None => None,
        };
        state.viewport_mut().set_playback(playback);
        self.is_paused = false;
        Ok(())
    }
}

impl Tool for Replay {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        let mut keys = Vec::new();
        if is_blank(state) {
            keys.push(("K", "asteroids"));
        } else if state.shown().is_level() {
            keys.push(("K", "another level"));
        }
        if state.viewport().playback().is_some() {
            keys.extend([("P", "play, pause"), (".", "step"), ("+ -", "speed"), ("Esc", "skip to the end")]);
        } else if replayable(state).is_some() {
            keys.push(("P", "watch it being built"));
        }
        keys
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        let Shortcut::Plain(key) = shortcut else { return Ok(false) };
        let can_start = replayable(state).is_some();
        match (key, state.viewport_mut().playback_mut()) {
            (Key::K, _) => {
                state.add(for_this_level(state.recipe(), another(state, Layer::Level, "level")?)?)?;
                self.awaited_edit = Some(state.edit_count());
            }
            (Key::P, None) if can_start => self.start(state)?,
            (Key::P, Some(_)) => self.is_paused ^= true,
            (Key::Period, Some(playback)) => {
                playback.step().await?;
                self.is_paused = true;
            }
            (Key::Plus | Key::Equals, Some(_)) => self.change_speed(1),
            (Key::Minus, Some(_)) => self.change_speed(-1),
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn tick(&mut self, state: &mut State, seconds: f32, _: &[Key]) -> Result<()> {
        if self.awaited_edit.is_some() && state.is_current() {
            let is_still_latest = self.awaited_edit.take() == Some(state.edit_count());
            if is_still_latest {
                self.start(state)?;
            }
        }
        let Some(playback) = state.viewport_mut().playback_mut() else { return Ok(()) };
        if !self.is_paused {
            playback.advance(self.speed() * seconds.min(MAX_FRAME_SECONDS)).await?;
        }
        if playback.finished {
            state.viewport_mut().set_playback(None);
        }
        Ok(())
    }

    fn is_moving(&self, state: &State) -> bool {
        state.viewport().playback().is_some() && !self.is_paused
    }

    fn has_bar(&self, state: &State) -> bool {
        matches!(state.shown().layer(), Some(Layer::Level | Layer::Dungeon)) && !works_on_cells(state)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        if state.viewport().playback().is_some() {
            transport(ui, state, !self.is_paused, format!("{}×", self.speed()));
            key_button(ui, state, Button::new("Skip to the end"), Key::Escape);
            return Ok(());
        }
        ui.add_enabled_ui(replayable(state).is_some(), |ui| {
            key_button(ui, state, Button::new("Watch it being built"), Key::P)
        });
        if state.shown().layer() == Some(Layer::Dungeon) {
            key_button(ui, state, Button::selectable(state.view().partition, "Partition"), Key::O);
        }
        Ok(())
    }
}
