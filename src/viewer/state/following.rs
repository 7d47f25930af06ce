//! Keeping the world on screen in step with the recipe, and taking back an edit whose run fails.

use std::borrow::Cow;

use super::runner::Runner;
use super::task::Progress;
use super::{Event, State};
use crate::base::{Error, Result, Warning};
use crate::ops::Layer;
use crate::recipe::{Recipe, Step};
use crate::render::Camera;
use crate::world::rerun::give_same_world;

impl State {
    /// Whether the result of the whole recipe is on screen.
    pub fn is_current(&self) -> bool {
        self.runner.rests_at(self.recipe())
    }

    /// Whether the result of the target is on screen.
    pub fn has_caught_up(&self) -> bool {
        !self.runner.is_running() && self.runner.rests_at(&self.shown().target())
    }

    /// Whether the target has been tried already, and is not to be run again.
    fn is_stuck(&self) -> bool {
        let given_up = self.health.given_up_on(self.focus.is_previewing());
        given_up.is_some_and(|recipe| give_same_world(recipe, &self.shown().target()))
    }

    /// Whether the target has failed to run, with no edit to take back.
    pub fn fails(&self) -> bool {
        self.health.has_failed() && self.is_stuck()
    }

    /// Whether the next frame has something to do: a key or an event to hand on, a run to start or to show, or
    /// thumbnails to take.
    pub fn needs_frame(&self) -> bool {
        let has_run = if self.runner.is_running() { self.runner.has_result() } else { !self.has_caught_up() };
        (has_run && !self.is_stuck())
            || !self.presses.is_empty()
            || !self.events.is_empty()
            || self.thumbnails.have_arrived()
    }

    /// The work under way: a run, and then an export.
    pub fn tasks(&self) -> impl Iterator<Item = &Progress> {
        [self.runner.progress(), self.exports.progress()].into_iter().flatten()
    }

    /// Whether a run or an export is under way.
    pub fn is_busy(&self) -> bool {
        self.tasks().next().is_some()
    }

    /// Cancels a drag if one is under way. Otherwise it stops any run, export, playback and drawing.
    pub fn cancel(&mut self) {
        if self.is_dragging() {
            return self.cancel_drag();
        }
        for progress in self.tasks() {
            progress.monitor.cancel();
        }
        self.viewport.set_playback(None);
        self.focus.drop_pen();
        self.focus.set_draft(None);
        self.events.push(Event::Cancelled);
    }

    /// Works towards showing the target. An edit that makes a sound recipe fail is taken back.
    pub fn follow(&mut self) {
        if self.is_stuck() {
            return;
        }
        let layer_before = self.runner.last_changed_layer();
        let known_warnings = self.world().state.warnings().to_vec();
        let is_previewing = self.focus.is_previewing();
        // The recipe is borrowed again from the document alone, so that the runner can be changed.
        let target = match self.shown().target() {
            Cow::Owned(target) => Cow::Owned(target),
            Cow::Borrowed(_) => Cow::Borrowed(self.document.recipe()),
        };
        match self.runner.follow(&target, is_previewing) {
            Ok(true) => self.note_arrival(layer_before, &known_warnings),
            Ok(false) => {
                // An edit may need no run.
                if self.health.can_take_back(is_previewing) && self.has_caught_up() {
                    self.health.note_sound();
                }
            }
            Err(error) => {
                let target = target.into_owned();
                self.note_failure(target, error);
            }
        }
    }

    /// Tells the state's other members that a new world is on screen.
    fn note_arrival(&mut self, layer_before: Option<Layer>, known_warnings: &[Warning]) {
        // The camera that the command line gave is for the recipe that the viewer started with.
        if self.edit_count > 0 || self.view().camera == Camera::home_for(layer_before) {
            self.viewport.reframe(layer_before, self.runner.last_changed_layer());
        }
        self.messages.warn_of_new(self.runner.world(), known_warnings);
        self.events.push(Event::Arrived);
        self.health.allow_retry();
        if self.has_caught_up() && !self.focus.is_previewing() {
            self.health.note_sound();
        }
    }

    /// Takes back the edit that made a run fail, or else gives up on the target, and shows the error.
    fn note_failure(&mut self, target: Recipe, error: Error) {
        let is_cancelled = matches!(error, Error::Cancelled);
        let is_previewing = self.focus.is_previewing();
        if self.health.can_take_back(is_previewing) && self.enlarge_map_for(&error) {
            return;
        }
        if self.health.can_take_back(is_previewing) && self.undo() {
            self.health.allow_retry();
        } else {
            self.health.give_up_on(target);
            match (is_previewing, is_cancelled) {
                (true, _) => {}
                (false, true) => self.health.note_sound(),
                (false, false) => self.health.note_failure(),
            }
        }
        // A page keeps a recipe that fails open, and should not seem to show its result.
        if self.page().is_some()
            && self.fails()
            && let Ok(empty) = Runner::new(self.world().backend())
        {
            self.runner = empty;
        }
        self.say(if is_cancelled { "Cancelled".into() } else { error.to_string() });
    }

    /// Applies `run`, a step of some generations, straight to the world on screen, and lengthens the recipe's last
    /// step by as many. That step must be a run too, and the whole recipe must be on screen.
    pub async fn extend_last_run(&mut self, run: &Step) -> Result<()> {
        let known_warnings = self.world().state.warnings().to_vec();
        let outcome = self.runner.extend_last_run(run, self.document.amend()).await;
        self.messages.warn_of_new(self.runner.world(), &known_warnings);
        outcome
    }

    /// Turns to the flat view or to 3D, with the camera at its home.
    pub fn set_flat(&mut self, flat: bool) {
        let layer = self.shown().layer();
        self.viewport.reset(flat, layer);
    }

    /// Reads back the fields that finding the ground under the pointer needs. They are left as they are during a
    /// stroke, which would otherwise chase the ground that it raises.
    pub async fn refresh_copies(&mut self) -> Result<()> {
        if self.shown().is_terrain() && !self.focus.is_in_stroke() {
            let stale = std::mem::take(self.viewport.copies_mut());
            let fresh = stale.refreshed(self.world(), self.shown().false_colour_field()).await?;
            *self.viewport.copies_mut() = fresh;
        }
        Ok(())
    }
}
