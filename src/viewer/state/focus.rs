//! Which part of the recipe the user is working on, and what they are drawing.
//!
//! One step is *selected*: the panel shows its parameters. If the user clicked it, it is also *chosen*, and the
//! world is shown as it is just after that step. A tool that has taken the left mouse button holds the *pen*.

use std::collections::BTreeSet;

use super::shortcut::Key;
use crate::ops::{CELLS, HEIGHT, Layer};
use crate::recipe::{Recipe, Step};
use crate::world::is_named;

/// A tool's hold on the left mouse button.
#[derive(Clone, PartialEq)]
pub struct Pen {
    /// The key that switches the tool on and off, which identifies it.
    pub key: Key,
    /// The name of the field that the tool draws on.
    pub field: String,
    /// Whether a stroke is being drawn.
    pub is_down: bool,
}

impl Pen {
    /// Whether the pen draws on the heights or a mask, and not on the cells.
    pub fn is_on_ground(&self) -> bool {
        self.field != CELLS
    }
}

/// A step that is still being drawn. It is shown, but is not yet in the recipe.
pub struct Draft {
    /// Where in the recipe the step will go.
    pub index: usize,
    pub step: Step,
}

/// The selection, the pen, and the user's choices of what to see.
#[derive(Default)]
pub struct Focus {
    selected: Option<usize>,
    is_chosen: bool,
    shows_all: bool,
    is_previewing: bool,
    draft: Option<Draft>,
    false_colour: Option<String>,
    pen: Option<Pen>,
    hides_pins: bool,
}

impl Focus {
    /// The focus with which a recipe is opened: on the last step that runs, or on the last of all if none does.
    pub(super) fn on_last_step(recipe: &Recipe) -> Self {
        let last_to_run = recipe.steps().iter().rposition(Step::enabled);
        Self { selected: last_to_run.or(recipe.steps().len().checked_sub(1)), ..Self::default() }
    }

    /// The index of the selected step. After an undo it may be past the recipe's end.
    pub fn selected(&self) -> Option<usize> {
        self.selected
    }

    /// The selected step and its index, or the last step if the selection is past the end.
    pub(super) fn selected_step<'a>(&self, recipe: &'a Recipe) -> Option<(usize, &'a Step)> {
        let last = recipe.steps().len().checked_sub(1)?;
        let index = self.selected?.min(last);
        Some((index, &recipe.steps()[index]))
    }

    /// Moves the selection, which stays chosen if it was.
    pub fn select(&mut self, index: Option<usize>) {
        self.selected = index;
    }

    /// Selects a step, and shows the world as it is just after it.
    pub fn choose(&mut self, index: usize) {
        self.selected = Some(index);
        self.is_chosen = true;
    }

    pub fn is_chosen(&self) -> bool {
        self.is_chosen
    }

    pub fn set_chosen(&mut self, is_chosen: bool) {
        self.is_chosen = is_chosen;
    }

    /// Selects a step that has just been inserted at `index`, and makes sure that its result can be seen.
    pub(super) fn select_inserted(&mut self, index: usize, step: &Step, follows_chosen: bool) {
        self.selected = Some(index);
        self.is_chosen &= follows_chosen;
        // False colour or a pen on the ground would keep the terrain on screen, and hide what the step makes.
        if step.effects().layers().last().is_some_and(|layer| layer != Layer::Height) {
            self.false_colour = None;
            self.pen.take_if(|pen| pen.is_on_ground());
        }
    }

    /// Whether the whole recipe is shown even if a step is chosen.
    pub fn shows_all(&self) -> bool {
        self.shows_all
    }

    pub fn toggle_shows_all(&mut self) {
        self.shows_all = !self.shows_all;
    }

    /// Whether the steps after the selected one are left out of the picture.
    pub(super) fn stops_at_selection(&self) -> bool {
        self.is_chosen && !self.shows_all
    }

    /// How many of the recipe's steps should have their result on screen.
    pub(super) fn steps_shown(&self, recipe: &Recipe) -> usize {
        let count = recipe.steps().len();
        match self.selected {
            Some(index) if self.stops_at_selection() => count.min(index + 1),
            _ => count,
        }
    }

    /// Where a new step goes: after the chosen one, even while the whole recipe is shown, or else at the end.
    pub(super) fn next_index(&self, recipe: &Recipe) -> usize {
        let count = recipe.steps().len();
        self.selected.filter(|_| self.is_chosen).map_or(count, |index| count.min(index + 1))
    }

    /// Where a new step on a field goes. On the heights it goes where any new step does. On any other field it goes
    /// after the last shown step that writes the field, so that the steps which use the field come later.
    pub fn insertion_index(&self, recipe: &Recipe, field: &str) -> usize {
        let shown = &recipe.steps()[..self.steps_shown(recipe)];
        match shown.iter().rposition(|step| step.enabled() && step.effects().writes_to(field)) {
            Some(writer) if field != HEIGHT => writer + 1,
            _ => self.next_index(recipe),
        }
    }

    /// Whether something is being dragged, during which a slow recipe is run on a coarser grid.
    pub fn is_previewing(&self) -> bool {
        self.is_previewing
    }

    pub fn set_previewing(&mut self, is_previewing: bool) {
        self.is_previewing = is_previewing;
    }

    pub(super) fn draft(&self) -> Option<&Draft> {
        self.draft.as_ref()
    }

    pub fn set_draft(&mut self, draft: Option<Draft>) {
        self.draft = draft;
    }

    /// The name of the field that the user has asked to see in false colour.
    pub fn false_colour(&self) -> Option<&str> {
        self.false_colour.as_deref()
    }

    pub fn set_false_colour(&mut self, field: Option<String>) {
        self.false_colour = field;
    }

    /// Whether the variables that are places are shown on the ground.
    pub fn shows_pins(&self) -> bool {
        !self.hides_pins
    }

    pub fn set_shows_pins(&mut self, shows_pins: bool) {
        self.hides_pins = !shows_pins;
    }

    pub fn pen(&self) -> Option<&Pen> {
        self.pen.as_ref()
    }

    /// Whether the tool with this key holds the pen.
    pub fn has_pen(&self, key: Key) -> bool {
        self.pen().is_some_and(|pen| pen.key == key)
    }

    /// Gives the pen to the tool with this key, or takes it away if that tool has it.
    pub fn toggle_pen(&mut self, key: Key, field: &str) {
        self.pen =
            if self.has_pen(key) { None } else { Some(Pen { key, field: field.into(), is_down: false }) };
        self.draft = None;
    }

    /// Gives the left mouse button back to the camera and the handles.
    pub fn drop_pen(&mut self) {
        self.pen = None;
    }

    /// Drops a pen that draws on a field which the recipe does not make.
    pub(super) fn drop_pen_if_field_is_gone(&mut self, recipe: &Recipe) {
        self.pen.take_if(|pen| pen.is_on_ground() && !all_fields(recipe).contains(&pen.field));
    }

    pub fn set_pen_field(&mut self, field: String) {
        if let Some(pen) = &mut self.pen {
            pen.field = field;
        }
    }

    pub fn set_pen_down(&mut self, is_down: bool) {
        if let Some(pen) = &mut self.pen {
            pen.is_down = is_down;
        }
    }

    pub fn is_in_stroke(&self) -> bool {
        self.pen().is_some_and(|pen| pen.is_down)
    }
}

/// The names of the fields that a step at `index` could read: `height`, and then the others in alphabetical order.
pub fn fields_before(recipe: &Recipe, index: usize) -> Vec<String> {
    let steps = recipe.steps().iter().take(index).filter(|step| step.enabled());
    let written = steps.flat_map(|step| step.effects().writes).map(|(name, _)| name);
    let named = BTreeSet::from_iter(written.filter(|name| is_named(name)));
    [HEIGHT].into_iter().chain(named).map(str::to_owned).collect()
}

/// The names of all the fields that a recipe writes, with `height` first.
pub fn all_fields(recipe: &Recipe) -> Vec<String> {
    fields_before(recipe, recipe.steps().len())
}
