//! Whether the recipe is known to run, which decides what happens when a run fails.
//!
//! If the recipe ran before its latest edits, the latest is taken back. Otherwise there is nothing to go back to, so
//! the viewer gives up on that recipe, and does not run it again until it changes.

use crate::recipe::Recipe;

#[derive(Clone, Copy, Default, PartialEq)]
enum Verdict {
    /// The recipe has run, or is to be treated as if it had.
    #[default]
    Sound,
    /// The recipe was sound before its latest edits, which have not run yet.
    Edited,
    /// The recipe has failed, with no edit to take back.
    Fails,
}

/// What is known of whether the recipe runs. By default it is taken to be sound.
#[derive(Default)]
pub struct Health {
    verdict: Verdict,
    /// A recipe that is not to be run again.
    given_up_on: Option<Recipe>,
}

impl Health {
    pub fn note_edit(&mut self) {
        if self.verdict == Verdict::Sound {
            self.verdict = Verdict::Edited;
        }
    }

    pub fn note_sound(&mut self) {
        self.verdict = Verdict::Sound;
    }

    pub fn note_failure(&mut self) {
        self.verdict = Verdict::Fails;
    }

    pub fn has_failed(&self) -> bool {
        self.verdict == Verdict::Fails
    }

    /// Whether a failure now should undo the latest edit. During a drag it should not, since the pointer may move on
    /// to a value that works.
    pub fn can_take_back(&self, is_previewing: bool) -> bool {
        self.verdict == Verdict::Edited && !is_previewing
    }

    /// Stops a recipe from being run again.
    pub fn give_up_on(&mut self, recipe: Recipe) {
        self.given_up_on = Some(recipe);
    }

    /// Lets any recipe be run again.
    pub fn allow_retry(&mut self) {
        self.given_up_on = None;
    }

    /// The recipe that is not to be run now, if any. One that failed during a drag runs once more after it, so that
    /// the edit can be taken back.
    pub fn given_up_on(&self, is_previewing: bool) -> Option<&Recipe> {
        if self.can_take_back(is_previewing) { None } else { self.given_up_on.as_ref() }
    }
}
