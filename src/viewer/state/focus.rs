//! Which part of the recipe is on screen, how finely, and what is laid over it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::{Event, State};
use crate::base::Result;
use crate::compute::Field;
use crate::ops::mask::Mask;
use crate::ops::{CELLS, Change, HEIGHT, Layer};
use crate::params::{MaskName, Params, Stated};
use crate::recipe::{Recipe, Step};
use crate::render::{Guides, Overlay};
use crate::world::{FieldStatus, is_named};

/// A preview has half the grid's points a side, within these. All grids from the first share erosion's valleys.
const PREVIEW_SIDES: [u32; 2] = [129, 257];

#[derive(Default)]
pub struct Focus {
    /// Whether the user chose the selected step, and so wants to see the world there.
    pub is_chosen: bool,
    /// Whether the whole recipe is shown even so.
    pub shows_all: bool,
    /// Whether something is being dragged, which a coarser grid follows.
    pub is_previewing: bool,
    /// A step that is still being drawn, and where it goes.
    pub draft: Option<(usize, Step)>,
    /// The field that the user wants in false colour.
    pub field: Option<String>,
    pub pen: Option<Pen>,
}

/// What the left button draws.
#[derive(Clone, PartialEq)]
pub struct Pen {
    /// The key of the tool that has it.
    pub key: &'static str,
    pub field: String,
    pub is_down: bool,
}

/// Whether any step makes cells, which have no likeness at another size.
pub(super) fn has_cells(recipe: &Recipe) -> bool {
    let mut writes = recipe.enabled_steps().flat_map(|step| step.effects().writes);
    writes.any(|(name, change)| name == CELLS && change != Change::Clear)
}

impl State {
    /// The number of steps whose result should be on screen.
    pub fn steps_shown(&self) -> usize {
        let count = self.recipe().steps().len();
        let chosen = self.selected.filter(|_| self.focus.is_chosen && !self.focus.shows_all);
        chosen.map_or(count, |index| count.min(index + 1))
    }

    pub fn selected_step(&self) -> Option<(usize, &Step)> {
        let steps = self.recipe().steps();
        self.selected.min(steps.len().checked_sub(1)).map(|index| (index, &steps[index]))
    }

    pub fn choose(&mut self, index: usize) {
        self.selected = Some(index);
        self.focus.is_chosen = true;
    }

    /// The recipe whose result should be on screen.
    pub(super) fn target(&self) -> Cow<'_, Recipe> {
        let mut target = Cow::Borrowed(self.recipe());
        let size = target.grid_size().unwrap_or_default();
        if self.steps_shown() < target.steps().len() {
            // A later step may be the one that sets the size.
            target.to_mut().size = Some(size);
            target.to_mut().steps.truncate(self.steps_shown());
        }
        if let Some((index, step)) =
            self.focus.draft.clone().filter(|(index, _)| *index <= target.steps().len())
        {
            target.to_mut().steps.insert(index, step);
        }
        let side = size.sides().max_element();
        if self.focus.is_previewing && side > PREVIEW_SIDES[0] && !has_cells(&target) && self.shows_terrain()
        {
            let _ = target.to_mut().set_detail((side / 2 + 1).clamp(PREVIEW_SIDES[0], PREVIEW_SIDES[1]));
        }
        target
    }

    /// Where a new step on a field goes: the heights' after all that is shown, and any other's after the last of
    /// those that writes it, so that the steps which use it follow.
    pub fn index_for(&self, field: &str) -> usize {
        let shown = &self.recipe().steps()[..self.steps_shown()];
        let writes = |step: &Step| step.enabled() && step.effects().writes_to(field);
        shown.iter().rposition(writes).filter(|_| field != HEIGHT).map_or(shown.len(), |index| index + 1)
    }

    /// Puts a step among those that are shown, or just after them, and selects it.
    pub fn insert(&mut self, index: usize, step: Step) -> Result<()> {
        self.insert_all(index, vec![step])
    }

    /// Inserts several steps as one edit, and selects the last of them.
    pub(super) fn insert_all(&mut self, index: usize, steps: Vec<Step>) -> Result<()> {
        let Some(last) = steps.last() else { return Ok(()) };
        let shown = self.steps_shown();
        self.edit(None, |recipe| {
            for step in &steps {
                // Only a file that is opened on an empty recipe may choose the size.
                let may_size = recipe.steps.is_empty() && !step.values.paths().is_empty();
                if !may_size && step.grid_size().is_some() {
                    recipe.size = Some(recipe.grid_size()?);
                }
                recipe.push(step.with_variant(recipe.unused_variant(step.op())))?;
            }
            recipe.steps[index..].rotate_right(steps.len());
            Ok(())
        })?;
        self.selected = Some(index + steps.len() - 1);
        self.focus.is_chosen &= index == shown;
        // These would keep the terrain on screen, and hide what the step makes.
        if last.effects().layers().last().is_some_and(|layer| layer != Layer::Height) {
            self.focus.field = None;
            self.focus.pen.take_if(|pen| pen.field != CELLS);
        }
        self.events.push(Event::Appended);
        Ok(())
    }

    /// Gives the selected step a new mask, which is empty, or finds the one that it has. Says its name.
    pub fn mask_to_paint(&mut self) -> Result<Option<String>> {
        let Some((index, step)) = self.selected_step().map(|(index, step)| (index, step.clone())) else {
            return Ok(None);
        };
        if let Some(name) = step.mask.field().filter(|name| ![HEIGHT, CELLS].contains(name)) {
            return Ok(Some(name.into()));
        }
        let taken = self.fields_before(usize::MAX);
        let name =
            (1..).map(|number| format!("mask{number}")).find(|name| !taken.contains(name)).expect("endless");
        let empty: Step = format!("brush field={name} variant=0").parse()?;
        let mask = Stated::new(MaskName(name.as_str().into()));
        let masked = step.with(Mask { mask, ..Default::default() }.changes_from(&step.mask))?;
        self.edit(None, |recipe| {
            recipe.steps.splice(index..=index, [empty, masked]);
            Ok(())
        })?;
        self.selected = Some(index + 1);
        Ok(Some(name))
    }

    /// The fields that a step at this index could read, `height` first.
    pub fn fields_before(&self, index: usize) -> Vec<String> {
        let steps = self.recipe().steps().iter().take(index).filter(|step| step.enabled());
        let written = steps.flat_map(|step| step.effects().writes).map(|(name, _)| name);
        let named = BTreeSet::from_iter(written.filter(|name| is_named(name)));
        [HEIGHT].into_iter().chain(named).map(str::to_owned).collect()
    }

    pub fn has_pen(&self, key: &str) -> bool {
        self.focus.pen.as_ref().is_some_and(|pen| pen.key == key)
    }

    /// Gives a tool the left button, or takes it back if it has it.
    pub fn toggle_pen(&mut self, key: &'static str, field: &str) {
        self.focus.pen = (!self.has_pen(key)).then(|| Pen { key, field: field.into(), is_down: false });
        self.focus.draft = None;
    }

    /// Whether the heights are more than zeros or a mirror of the cells.
    pub fn has_terrain(&self) -> bool {
        self.world().plan.status(HEIGHT) == Some(&FieldStatus::Stored)
    }

    /// What is laid over the ground, and its name.
    pub fn overlay(&self) -> Option<(&str, Overlay<&Field>)> {
        let world = self.world();
        let stored = |name: &str| world.state.fields().iter().find(|(stored, _)| *stored == name);
        let false_colour = |name| stored(name).map(|(name, field)| (name, Overlay::FalseColour(field)));
        let drawn = self.focus.pen.as_ref().map(|pen| &*pen.field);
        if let Some(shown) = self.focus.field.as_deref().and_then(false_colour) {
            return Some(shown);
        } else if let Some(name) = drawn {
            let is_seen_alone = name == HEIGHT || (name == CELLS && !self.has_terrain());
            return stored(name).filter(|_| !is_seen_alone).map(|(name, field)| (name, Overlay::Tint(field)));
        }
        let is_last =
            |(index, step): &(usize, &Step)| index + 1 == self.runner.shown.steps().len() && step.enabled();
        let (_, step) = self.selected_step().filter(is_last)?;
        let weights = world.weights.as_ref().filter(|_| self.focus.is_chosen && !self.focus.shows_all);
        let own = Some(&*step.field).filter(|name| *name != HEIGHT).and_then(false_colour);
        own.or(weights.map(|weights| (step.mask.name(), Overlay::Tint(weights))))
    }

    /// The layer that is shown: the one that changed last, unless the ground is being looked at or worked on.
    pub fn subject(&self) -> Option<Layer> {
        let is_sculpting = self.focus.pen.as_ref().is_some_and(|pen| pen.field != CELLS);
        if is_sculpting || self.overlay().is_some() {
            Some(Layer::Height)
        } else {
            self.world().plan.changed.last().copied()
        }
    }

    pub fn shows_terrain(&self) -> bool {
        matches!(self.subject(), None | Some(Layer::Height))
    }

    pub fn guides(&self) -> Guides<'_> {
        let is_coarse = |size: &_| self.runner.is_preview && *size != self.world().size();
        Guides {
            playback: self.playback.as_ref(),
            subject: self.subject(),
            overlay: self.overlay().map(|(_, overlay)| overlay),
            full_size: self.recipe().grid_size().ok().filter(is_coarse),
            holds_framing: self.focus.is_previewing
                || self.runner.is_preview
                || (self.focus.pen.is_some() && self.has_terrain()),
        }
    }
}
