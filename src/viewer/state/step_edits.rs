//! Edits to the list of steps as a whole: adding, copying, moving and removing steps, and making and unpacking parts.
//! Each is undone as one, and leaves the selection where the user would look for it.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use super::State;
use crate::base::Result;
use crate::recipe::{Recipe, Step};

impl State {
    /// Where a new step goes: after the chosen one, or else at the end.
    pub fn next_index(&self) -> usize {
        self.focus.next_index(self.recipe())
    }

    /// The recipe up to where a new step goes, on the grid of the whole recipe.
    pub fn recipe_before_next_step(&self) -> Cow<'_, Recipe> {
        let mut recipe = Cow::Borrowed(self.recipe());
        if self.next_index() < recipe.steps().len() {
            recipe.to_mut().size = self.recipe().grid_size().ok();
            recipe.to_mut().steps.truncate(self.next_index());
        }
        recipe
    }

    /// Puts a step after the chosen one, or else at the end, and selects it.
    pub fn add(&mut self, step: Step) -> Result<()> {
        self.add_all(&[step])
    }

    /// As [`State::add`], for several steps.
    pub fn add_all(&mut self, steps: &[Step]) -> Result<()> {
        self.insert_all(self.next_index(), steps)
    }

    /// Makes edits that hold nothing of the user's own, such as playing a pattern. They are recorded in the recipe, but
    /// work that had nothing to lose still has nothing.
    pub fn without_marking_unsaved<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> T {
        let was_unsaved = self.document.is_unsaved();
        let outcome = edit(self);
        self.document.set_unsaved(was_unsaved);
        outcome
    }

    /// Puts a copy of some steps after them. Each copy has a variant of its own.
    pub fn duplicate_steps(&mut self, range: Range<usize>) -> Result<()> {
        let copy = |step: &Step| match step.label() {
            Some(label) => Ok(step.duplicate()?.with_label(&format!("{label} copy"))),
            None => step.duplicate(),
        };
        let copies: Result<Vec<_>> = self.recipe().steps()[range.clone()].iter().map(copy).collect();
        self.insert_all(range.end, &copies?)
    }

    /// Gives a step a label. An empty one removes it.
    pub fn label_step(&mut self, index: usize, label: &str) -> Result<()> {
        self.change_steps(index..index + 1, &|step| step.with_label(label))
    }

    /// Switches some steps on or off.
    pub fn enable_steps(&mut self, range: Range<usize>, is_enabled: bool) -> Result<()> {
        self.change_steps(range, &|step| step.with_enabled(is_enabled))
    }

    fn change_steps(&mut self, range: Range<usize>, change: &dyn Fn(&Step) -> Step) -> Result<()> {
        self.edit(None, |recipe| {
            for step in &mut recipe.steps[range] {
                *step = change(step);
            }
            Ok(())
        })
    }

    pub fn remove_steps(&mut self, range: Range<usize>) -> Result<()> {
        self.edit(None, |recipe| {
            recipe.steps.drain(range.clone());
            Ok(())
        })?;
        if let Some(selected) = self.focus.selected().filter(|selected| *selected >= range.start) {
            self.focus.select(Some(selected.max(range.end - 1).saturating_sub(range.len())));
        }
        Ok(())
    }

    /// Moves some steps so that the first has the index `to`, selects the last, and shows the whole recipe.
    pub fn move_steps(&mut self, range: Range<usize>, to: usize) -> Result<()> {
        let count = range.len();
        self.edit(None, |recipe| {
            let moved = Vec::from_iter(recipe.steps.drain(range));
            recipe.steps.splice(to..to, moved);
            Ok(())
        })?;
        self.focus.select(Some(to + count - 1));
        self.focus.set_chosen(false);
        Ok(())
    }

    /// Turns some steps into one part, and selects it.
    pub fn make_part(&mut self, range: Range<usize>) -> Result<()> {
        let label = self.recipe().steps()[range.clone()].iter().find_map(Step::label).unwrap_or("New part");
        let label = label.to_owned();
        self.edit(None, |recipe| recipe.make_part(range.clone(), &label))?;
        self.select_in_place_of(range.clone(), range.start);
        Ok(())
    }

    /// Puts a part's steps in its place, selects the last, and says if the world has changed.
    pub fn unpack_part(&mut self, index: usize) -> Result<()> {
        let mut recipe = self.recipe().clone();
        let unpacked = recipe.unpack_part(index)?;
        self.edit(None, |edited| {
            *edited = recipe;
            Ok(())
        })?;
        let end = index + unpacked.step_count;
        self.select_in_place_of(index..index + 1, end.saturating_sub(1));
        if !unpacked.differences.is_empty() {
            let reasons = unpacked.differences.join(", and ");
            self.say(format!(
                "The part was unpacked, which changes the world: {reasons}. Undo packs it again"
            ));
        }
        Ok(())
    }

    /// Selects a step that has taken the place of some others. It is chosen only if one of those was.
    fn select_in_place_of(&mut self, replaced: Range<usize>, index: usize) {
        if !self.focus.selected().is_some_and(|selected| replaced.contains(&selected)) {
            self.focus.set_chosen(false);
        }
        self.focus.select(Some(index));
    }

    /// Writes the recipe of a part, for other recipes to use.
    pub fn save_part(&mut self, part: &Recipe, path: &Path) -> Result<()> {
        self.store.save_part(part, path)?;
        self.say(format!("Saved {}. Add it to any recipe as a part from a file", path.display()));
        Ok(())
    }
}
