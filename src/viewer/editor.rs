//! Editing a level by hand. Each change puts a step that holds the whole level at the recipe's end.

use glam::DVec2;

use super::document::edited_level;
use super::keys::Action;
use super::workbench::Workbench;
use crate::level::edit::{Kind, Thing};
use crate::level::review::{Flaw, flaws};
use crate::recipe::Op;
use crate::{Layer, Level, Result};

#[derive(Default)]
pub struct Editor {
    pub selected: Option<Thing>,
    /// What the next click puts down.
    pub adding: Option<Kind>,
    /// From the pointer to the centre of what it is dragging.
    pub grip: Option<DVec2>,
    /// The flaws of one revision of the level.
    review: Option<(u64, Vec<Flaw>)>,
}

impl Workbench {
    /// The level on screen, unless it is still being built.
    pub fn editable(&self) -> Option<&Level> {
        self.runner.world.level().filter(|_| self.subject() == Some(Layer::Level) && self.show.is_none())
    }

    pub fn flaws(&mut self) -> Vec<Flaw> {
        let revision = self.runner.world.revisions[Layer::Level as usize];
        // A level that was built and left alone has none.
        let by_hand = self
            .runner
            .shown
            .enabled_steps()
            .rfind(|step| step.is(Op::Level))
            .is_some_and(|step| step.values.has("file"));
        if self.editor.review.as_ref().is_none_or(|(reviewed, _)| *reviewed != revision) {
            self.editor.review = self.editable().filter(|_| by_hand).map(|level| (revision, flaws(level)));
        }
        self.editor.review.as_ref().map(|(_, flaws)| flaws.clone()).unwrap_or_default()
    }

    pub fn edit_level(
        &mut self,
        gesture: Option<&str>,
        change: impl FnOnce(&mut Level) -> Result<()>,
    ) -> Result<()> {
        // The recipe can be an edit ahead of the screen.
        let last = self
            .recipe()
            .steps()
            .last()
            .filter(|step| step.enabled())
            .and_then(|step| step.already_loaded::<Level>());
        let Some(mut level) = last.as_deref().or(self.editable()).cloned() else { return Ok(()) };
        change(&mut level)?;
        self.edit(gesture.map(str::to_owned), |recipe| {
            recipe.steps.truncate(recipe.steps.len() - usize::from(last.is_some()));
            recipe.push(edited_level(level))
        })?;
        self.selected = Some(self.recipe().steps().len() - 1);
        Ok(())
    }

    pub fn act_on_level(&mut self, action: Action) -> Result<()> {
        let Some(thing) = self.editor.selected.filter(|_| self.editable().is_some()) else { return Ok(()) };
        if let Action::Rotate(degrees) = action {
            return self.edit_level(None, |level| level.rotate(thing, f64::from(degrees).to_radians()));
        }
        self.editor.selected = None;
        self.edit_level(None, |level| level.remove(thing))
    }
}
