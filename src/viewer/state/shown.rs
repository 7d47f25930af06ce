//! Questions about what is on screen, whose answers depend on the focus, the world and the point of view together.

use std::borrow::Cow;

use super::focus::Focus;
use super::runner::Runner;
use super::viewport::Viewport;
use crate::automata::Automaton;
use crate::compute::Field;
use crate::ops::{CELLS, Change, HEIGHT, Layer};
use crate::recipe::Recipe;
use crate::render::{CellFraming, Guides, Overlay, View};
use crate::world::{FieldStatus, World};

/// The fewest points on a preview's longer side. Grids of at least this size all share erosion's valleys.
pub(super) const MIN_PREVIEW_SIDE: u32 = 129;
/// The most points on a preview's longer side, so that it keeps up with the pointer.
pub(super) const MAX_PREVIEW_SIDE: u32 = 257;

/// Whether a recipe gives the same ground on a grid of another size. It does unless a step makes cells.
pub fn can_resize(recipe: &Recipe) -> bool {
    let mut writes = recipe.enabled_steps().flat_map(|step| step.effects().writes);
    !writes.any(|(name, change)| name == CELLS && change != Change::Clear)
}

/// A read-only view of the parts of the state that decide what is on screen.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    recipe: &'a Recipe,
    focus: &'a Focus,
    runner: &'a Runner,
    viewport: &'a Viewport,
}

impl<'a> Shown<'a> {
    pub(super) fn new(
        recipe: &'a Recipe,
        focus: &'a Focus,
        runner: &'a Runner,
        viewport: &'a Viewport,
    ) -> Self {
        Self { recipe, focus, runner, viewport }
    }

    /// The whole recipe as it has been edited.
    pub(super) fn whole_recipe(self) -> &'a Recipe {
        self.recipe
    }

    /// The recipe whose result is on screen now.
    pub fn recipe(self) -> &'a Recipe {
        self.runner.recipe()
    }

    pub(super) fn world(self) -> &'a World {
        self.runner.world()
    }

    pub(super) fn view(self) -> &'a View {
        self.viewport.view()
    }

    /// The scene's width and height in the latest frame.
    pub fn pixels(self) -> [u32; 2] {
        self.viewport.last_frame().pixels
    }

    /// The recipe whose result should be on screen: the steps up to the chosen one, with any draft, and on a coarser
    /// grid during a drag that is too slow. It is borrowed only if it is the whole recipe.
    pub(super) fn target(self) -> Cow<'a, Recipe> {
        let mut target = Cow::Borrowed(self.recipe);
        let size = target.grid_size().unwrap_or_default();
        let steps_shown = self.focus.steps_shown(self.recipe);
        if steps_shown < target.steps().len() {
            // A later step may be the one that sets the size.
            target.to_mut().size = Some(size);
            target.to_mut().steps.truncate(steps_shown);
        }
        if let Some(draft) = self.focus.draft()
            && draft.index <= target.steps().len()
        {
            target.to_mut().steps.insert(draft.index, draft.step.clone());
        }
        let side = size.sides().max_element();
        let is_too_slow = self.focus.is_previewing() && self.runner.is_too_slow();
        if is_too_slow && side > MIN_PREVIEW_SIDE && can_resize(&target) && self.is_terrain() {
            let halved = side / 2 + 1;
            let _ = target.to_mut().set_detail(halved.clamp(MIN_PREVIEW_SIDE, MAX_PREVIEW_SIDE));
        }
        target
    }

    /// The layer on screen: the one that changed last, unless the ground is being looked at or worked on.
    pub fn layer(self) -> Option<Layer> {
        let is_sculpting = self.focus.pen().is_some_and(|pen| pen.is_on_ground());
        if is_sculpting || self.overlay().is_some() {
            Some(Layer::Height)
        } else {
            self.runner.last_changed_layer()
        }
    }

    /// Whether the ground is on screen, which it is for an empty recipe too.
    pub fn is_terrain(self) -> bool {
        matches!(self.layer(), None | Some(Layer::Height))
    }

    /// Whether an asteroid level is on screen.
    pub fn is_level(self) -> bool {
        self.layer() == Some(Layer::Level)
    }

    /// Whether the scene is seen from straight above, as a level always is.
    pub fn is_flat(self) -> bool {
        self.view().flat || self.is_level()
    }

    /// Whether the cells, or the ground that they would be drawn on, are seen from above.
    pub fn is_cell_grid(self) -> bool {
        self.view().flat && matches!(self.layer(), None | Some(Layer::Cells | Layer::Height))
    }

    /// Whether cells on the unbounded plane are seen from above.
    pub fn is_plane(self) -> bool {
        self.automaton().topology.is_unbounded() && self.view().flat && self.layer() == Some(Layer::Cells)
    }

    /// Whether the heights are more than zeros or a mirror of the cells.
    pub fn has_terrain(self) -> bool {
        self.world().plan.status(HEIGHT) == Some(&FieldStatus::Stored)
    }

    /// The rule and the topology of the cells.
    pub fn automaton(self) -> &'a Automaton {
        &self.world().state.automata().history().latest
    }

    /// The number of the dungeon's floor that is on screen, from 1.
    pub fn floor(self) -> u32 {
        self.world().floor(self.view().floor).map_or(1, |map| map.number())
    }

    /// Where the cells lie in a picture of this width and height.
    pub fn framing(self, pixels: [u32; 2]) -> CellFraming {
        let is_hexagonal = self.layer() == Some(Layer::Cells) && self.automaton().rule.is_hexagonal;
        let centre = if self.is_plane() { self.view().centre } else { [0.0; 2] };
        CellFraming::new(&View { centre, ..*self.view() }, self.world().size(), pixels, is_hexagonal)
    }

    /// The field that is laid over the ground, and its name. In order of preference it is the one that the user
    /// asked for, the one under the pen, or one that explains the selected step.
    pub fn overlay(self) -> Option<(&'a str, Overlay<&'a Field>)> {
        if let Some((name, field)) = self.focus.false_colour().and_then(|name| self.stored_field(name)) {
            return Some((name, Overlay::FalseColour(field)));
        }
        let Some(pen) = self.focus.pen() else { return self.overlay_of_selected_step() };
        let is_seen_anyway = pen.field == HEIGHT || (pen.field == CELLS && !self.has_terrain());
        if is_seen_anyway {
            return None;
        }
        let (name, field) = self.stored_field(&pen.field)?;
        Some((name, Overlay::Tint(field)))
    }

    /// If the selected step is the last one shown: the named field that it writes, or else its mask.
    fn overlay_of_selected_step(self) -> Option<(&'a str, Overlay<&'a Field>)> {
        let (index, step) = self.focus.selected_step(self.recipe)?;
        if index + 1 != self.recipe().steps().len() || !step.enabled() {
            return None;
        }
        if &*step.field != HEIGHT
            && let Some((name, field)) = self.stored_field(&step.field)
        {
            return Some((name, Overlay::FalseColour(field)));
        }
        if !self.focus.stops_at_selection() {
            return None;
        }
        Some((step.mask.name(), Overlay::Tint(self.world().weights.as_ref()?)))
    }

    /// The world's field of this name, with the world's own copy of the name.
    fn stored_field(self, name: &str) -> Option<(&'a str, &'a Field)> {
        self.world().state.fields().iter().find(|(stored, _)| *stored == name)
    }

    /// The overlay's field, if it is drawn in false colour.
    pub(super) fn false_colour_field(self) -> Option<&'a Field> {
        let (_, overlay) = self.overlay()?;
        Overlay::measured(overlay)
    }

    /// What the renderer needs to know besides the world and the view.
    pub fn guides(self) -> Guides<'a> {
        let is_preview = self.runner.is_preview();
        let full_size = self.recipe.grid_size().ok();
        let is_drawing_on_terrain = self.focus.pen().is_some() && self.has_terrain();
        Guides {
            playback: self.viewport.playback(),
            subject: self.layer(),
            overlay: self.overlay().map(|(_, overlay)| overlay),
            full_size: full_size.filter(|size| is_preview && *size != self.world().size()),
            holds_framing: self.focus.is_previewing() || is_preview || is_drawing_on_terrain,
        }
    }
}
