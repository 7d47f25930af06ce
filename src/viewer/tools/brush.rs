//! Sculpting the heights and painting masks with a round brush. Strokes in a row make one `brush` step.
//!
//! While the button is down the stroke is shown as a draft step. It goes into the recipe when the button comes up.

use std::ops::RangeInclusive;

use egui::{Button, Color32, DragValue, Slider, Ui};
use glam::DVec2;

use super::pen::{on_field, pen_field, toggle_ground_pen, works_on_ground};
use super::projection::{GroundProjection, tidy_place};
use super::scene::SceneArea;
use super::{KeyHelp, Tool};
use crate::base::{Choice, Result};
use crate::ops::HEIGHT;
use crate::ops::height::brush::{Brush, MAX_STROKE_POINTS, Stroke, Tool as Tip};
use crate::params::{Params, Places, Rows};
use crate::recipe::Step;
use crate::viewer::state::focus::Draft;
use crate::viewer::state::shortcut::Shortcut::Plain;
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::state::{Event, State};
use crate::viewer::widgets::{ACCENT, key_button, tidy};

/// The key that switches the brush on and off.
pub const KEY: Key = Key::B;
/// The keys that choose a tip, in the order of [`tips_for`].
const TIP_KEYS: [Key; 4] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4];
/// A step with this many points takes no more strokes, since each state that undo keeps has its own copy of it.
const FULL_STEP_POINTS: usize = 4000;
/// A stroke gains a point each time the pointer has gone this fraction of the radius.
const POINT_SPACING: f64 = 0.25;
/// The radii that `[` and `]` can reach, as fractions of the grid's longer side.
const RADII: RangeInclusive<f64> = 0.001..=0.5;
/// The factor by which `[` and `]` change the radius.
const RADIUS_FACTOR: f64 = 1.25;

/// The brush's settings, and the stroke that is being drawn.
pub struct Sculptor {
    height_tip: Tip,
    /// The tip for any field but the heights.
    mask_tip: Tip,
    /// The radius as a fraction of the grid's longer side, so that it suits any world.
    radius: f64,
    /// The height that raising adds and lowering takes, as a fraction of the grid's longer side.
    lift: f64,
    /// The strength of the other tips, from 0 to 1.
    strength: f64,
    stroke: Option<OpenStroke>,
}

/// A stroke that is being drawn. Its last place follows the pointer.
struct OpenStroke {
    tip: Tip,
    places: Vec<DVec2>,
}

impl Default for Sculptor {
    fn default() -> Self {
        Self {
            height_tip: Tip::Raise,
            mask_tip: Tip::Paint,
            radius: 0.05,
            lift: 0.015,
            strength: 1.0,
            stroke: None,
        }
    }
}

/// The tip that Ctrl turns a tip into.
fn opposite(tip: Tip) -> Tip {
    match tip {
        Tip::Raise => Tip::Lower,
        Tip::Lower => Tip::Raise,
        Tip::Paint => Tip::Erase,
        Tip::Erase => Tip::Paint,
        Tip::Smooth | Tip::Flatten => tip,
    }
}

/// The tips that suit a field. A mask lies between 0 and 1, and the heights do not.
fn tips_for(field: &str) -> &'static [Tip] {
    if field == HEIGHT { &Tip::ALL[..4] } else { &[Tip::Paint, Tip::Erase, Tip::Smooth] }
}

/// The tip that a number key chooses on a field.
fn tip_for_key(field: &str, key: Key) -> Option<Tip> {
    let index = TIP_KEYS.iter().position(|own| *own == key)?;
    tips_for(field).get(index).copied()
}

/// A `brush` step of one stroke.
fn step_of(field: &str, stroke: Stroke) -> Result<Step> {
    on_field(&Step::of(Brush { strokes: Rows(vec![stroke]) })?, field)
}

/// Adds a stroke to an unmasked `brush` step that comes just before where it belongs, or else in a step of its own.
fn add_stroke(state: &mut State, field: &str, stroke: Stroke) -> Result<()> {
    let index = state.focus().insertion_index(state.recipe(), field);
    if let Some(before) = state.recipe().steps()[..index].last()
        && let Some(brush) = before.get::<Brush>()
        && before.enabled()
        && &*before.field == field
        && !before.mask.is_given()
        && brush.point_count() < FULL_STEP_POINTS
    {
        let longer = before.with(brush.changes(|brush| brush.strokes.0.push(stroke)))?;
        return state.edit(None, |recipe| {
            recipe.steps[index - 1] = longer;
            Ok(())
        });
    }
    let selected = state.focus().selected();
    let was_chosen = state.focus().is_chosen();
    state.insert(index, step_of(field, stroke)?)?;
    // A later step, which a mask is being painted for, stays selected.
    if let Some(selected) = selected
        && selected >= index
    {
        state.focus_mut().select(Some(selected + 1));
        state.focus_mut().set_chosen(was_chosen);
    }
    Ok(())
}

/// A box that edits a `fraction` of the grid's `extent` as a length.
fn length_box(ui: &mut Ui, name: &str, help: &str, fraction: &mut f64, extent: f64) {
    let mut length = tidy(*fraction * extent);
    let speed = 0.01 * length;
    let range = 1e-4 * extent..=(0.5 * extent).min(32_767.0);
    ui.label(name).on_hover_text(help);
    if ui.add(DragValue::new(&mut length).speed(speed).range(range).update_while_editing(false)).changed() {
        *fraction = length / extent;
    }
}

impl Sculptor {
    /// The tip in use on a field.
    fn tip_mut(&mut self, field: &str) -> &mut Tip {
        if field == HEIGHT { &mut self.height_tip } else { &mut self.mask_tip }
    }

    /// The stroke so far, as a recipe would hold it.
    fn recorded_stroke(&self, ground: &GroundProjection) -> Option<Stroke> {
        let OpenStroke { tip, places } = self.stroke.as_ref()?;
        Some(Stroke {
            tool: *tip,
            points: Places(places[..].into()),
            radius: Some(tidy(self.radius * ground.extent())),
            strength: tidy(if tip.lifts() { self.lift * ground.extent() } else { self.strength }),
            ..Stroke::default()
        })
    }

    /// Continues the stroke to a place, or starts one there with `tip`.
    fn extend_stroke(&mut self, tip: Tip, place: DVec2, ground: &GroundProjection) {
        let spacing = POINT_SPACING * self.radius * ground.extent();
        let places = &mut self.stroke.get_or_insert(OpenStroke { tip, places: Vec::new() }).places;
        let is_last_too_near = matches!(places[..], [.., a, b] if ground.distance(a, b) < spacing);
        if is_last_too_near || places.len() == MAX_STROKE_POINTS {
            places.pop();
        }
        let place = tidy_place(place);
        if places.last() != Some(&place) {
            places.push(place);
        }
    }
}

impl Tool for Sculptor {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        match pen_field(state, KEY) {
            Some(field) => vec![
                (if field == HEIGHT { "1 2 3 4" } else { "1 2 3" }, "tip"),
                ("[ ]", "radius"),
                ("Ctrl+drag", "the opposite"),
            ],
            None if works_on_ground(state) && state.focus().pen().is_none() => vec![("B", "brush")],
            None => Vec::new(),
        }
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        match (shortcut, pen_field(state, KEY)) {
            (Plain(KEY), _) => toggle_ground_pen(state, KEY),
            (Plain(Key::OpenBracket), Some(_)) => {
                self.radius = (self.radius / RADIUS_FACTOR).max(*RADII.start())
            }
            (Plain(Key::CloseBracket), Some(_)) => {
                self.radius = (self.radius * RADIUS_FACTOR).min(*RADII.end())
            }
            (Plain(key), Some(field)) if let Some(tip) = tip_for_key(&field, key) => {
                *self.tip_mut(&field) = tip
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        let (Some(field), Some(ground)) = (pen_field(state, KEY), &scene.ground) else {
            self.stroke = None;
            return Ok(());
        };
        let mut tip = *self.tip_mut(&field);
        if scene.has_ctrl() {
            tip = opposite(tip);
        }
        let pen = scene.pen_moves();
        for place in pen.path.iter().filter_map(|point| ground.place(*point)) {
            self.extend_stroke(tip, place, ground);
        }
        if let Some(place) = scene.pointer().and_then(|point| ground.place(point)) {
            let radius = self.radius * ground.extent();
            ground.ring(place, radius, 1.5, ACCENT);
            ground.ring(place, tip.default_hardness() * radius, 1.0, Color32::from_white_alpha(150));
        }
        scene.is_drag_taken |= pen.is_down;
        state.focus_mut().set_pen_down(pen.is_down);
        state.focus_mut().set_draft(None);

        let Some(stroke) = self.recorded_stroke(ground) else { return Ok(()) };
        if !pen.is_down {
            self.stroke = None;
            return add_stroke(state, &field, stroke);
        }
        let index = state.focus().insertion_index(state.recipe(), &field);
        // Steps after the stroke must run again as it is drawn, which a coarser grid makes quick.
        let has_later_steps = index < state.steps_shown();
        state.focus_mut().set_previewing(has_later_steps);
        state.focus_mut().set_draft(Some(Draft { index, step: step_of(&field, stroke)? }));
        Ok(())
    }

    fn notice(&mut self, _: &State, event: Event) {
        if matches!(event, Event::Cancelled | Event::DragCancelled | Event::Loaded) {
            self.stroke = None;
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        state.focus().has_pen(KEY)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        let Some(field) = pen_field(state, KEY) else { return Ok(()) };
        let current = *self.tip_mut(&field);
        for (key, tip) in TIP_KEYS.into_iter().zip(tips_for(&field)) {
            key_button(ui, state, Button::selectable(current == *tip, tip.name()), key);
        }
        let extent = state.world().state.extent();
        length_box(ui, "radius", "Keys: [ and ]", &mut self.radius, extent);
        if current.lifts() {
            length_box(
                ui,
                "height",
                "What one stroke adds or takes. Ctrl does the opposite.",
                &mut self.lift,
                extent,
            );
        } else {
            ui.label("strength");
            ui.spacing_mut().slider_width = 64.0;
            ui.add(Slider::new(&mut self.strength, 0.0..=1.0));
        }
        Ok(())
    }
}
