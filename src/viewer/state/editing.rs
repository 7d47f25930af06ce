//! Editing the recipe, and undoing and redoing edits. An edit changes only the document, and runs nothing.

use super::document::{self, Gesture};
use super::{Event, State};
use crate::base::Result;
use crate::recipe::{Recipe, Step};
use crate::world::Plan;

impl State {
    /// Changes the recipe. If the new one then fails to run, the change is taken back.
    /// Consecutive edits with the same gesture are undone as one.
    pub fn edit(
        &mut self,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Recipe) -> Result<()>,
    ) -> Result<()> {
        if gesture.is_some() && self.is_drag_cancelled() {
            return Ok(());
        }
        let mut recipe = self.recipe().clone();
        change(&mut recipe)?;
        recipe.bind()?;
        // The steps after the chosen one are not run, and would fail only later.
        Plan::check_order(&recipe).map_err(|error| error.at("Not done, since it would break"))?;
        self.document.edit(gesture, recipe);
        self.note_edit();
        Ok(())
    }

    /// Changes the recipe as part of the latest edit, so that it is not undone separately.
    pub fn amend(&mut self, change: impl FnOnce(&mut Recipe)) {
        change(self.document.amend());
    }

    /// Tells the state's other members that the recipe has changed.
    pub(super) fn note_edit(&mut self) {
        self.edit_count += 1;
        self.health.note_edit();
        self.viewport.set_playback(None);
        self.messages.clear();
    }

    /// Adds a step at the end, whichever is chosen, and shows the whole recipe.
    pub fn append(&mut self, step: Step) -> Result<()> {
        self.focus.set_chosen(false);
        self.insert(self.recipe().steps().len(), step)
    }

    /// Puts a step among those that are shown, or just after them, and selects it.
    pub fn insert(&mut self, index: usize, step: Step) -> Result<()> {
        self.insert_all(index, &[step])
    }

    /// Inserts several steps as one edit, and selects the last of them.
    pub(super) fn insert_all(&mut self, index: usize, steps: &[Step]) -> Result<()> {
        if steps.is_empty() {
            return Ok(());
        }
        let follows_chosen = index == self.next_index();
        self.edit(None, |recipe| document::insert_steps(recipe, index, steps))?;
        let last = steps.len() - 1;
        self.focus.select_inserted(index + last, &steps[last], follows_chosen);
        self.events.push(Event::Appended);
        Ok(())
    }

    /// Puts a step in place of the last, as one edit.
    pub fn replace_last(&mut self, step: Step) -> Result<()> {
        self.edit(None, |recipe| {
            recipe.steps.pop();
            recipe.push(step)
        })
    }

    /// Undoes the latest edit. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let was_undone = self.document.undo();
        self.note_reverted();
        was_undone
    }

    /// Makes the edit that was last undone again, if there is one.
    pub fn redo(&mut self) {
        self.document.redo();
        self.note_reverted();
    }

    fn note_reverted(&mut self) {
        self.note_edit();
        self.events.push(Event::Reverted);
        self.focus.drop_pen_if_field_is_gone(self.document.recipe());
    }
}
