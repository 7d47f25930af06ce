//! Sculpting and painting on the ground. Strokes in a row make one `brush` step.

use egui::{Button, Color32, DragValue, Slider, Ui};
use glam::DVec2;

use super::lens::{Lens, tidy_place};
use super::{Event, SceneArea, State, Tool};
use crate::base::{Choice, Result};
use crate::ops::HEIGHT;
use crate::ops::height::brush::{Brush, MOST_STROKE_POINTS, Stroke, Tool as Tip};
use crate::params::{Params, Places, Rows};
use crate::recipe::Step;
use crate::viewer::widgets::{self, ACCENT, tidy};

pub const KEY: &str = "b";
/// A step with this many points takes no more strokes, since each state that undo keeps has its own copy.
const FULL_STEP: usize = 4000;
/// A stroke has a point each time the pointer has gone this share of its radius.
const POINT_SPACING: f64 = 0.25;
/// As shares of the grid's longer side.
const RADII: std::ops::RangeInclusive<f64> = 0.001..=0.5;

pub struct Sculptor {
    /// The tips for the heights and for any other field.
    tips: [Tip; 2],
    /// As shares of the longer side, so that they suit any world.
    radius: f64,
    lift: f64,
    /// For the tips that go part of the way.
    share: f64,
    /// Being drawn. Its last point follows the pointer.
    stroke: Option<(Tip, Vec<DVec2>)>,
}

impl Default for Sculptor {
    fn default() -> Self {
        Self { tips: [Tip::Raise, Tip::Paint], radius: 0.05, lift: 0.015, share: 1.0, stroke: None }
    }
}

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

fn step_of(field: &str, stroke: Stroke) -> Result<Step> {
    super::on_field(&Step::of(Brush { strokes: Rows(vec![stroke]) })?, field)
}

/// Adds a stroke to the brush step that comes just before its place, or else in a step of its own.
fn add_stroke(state: &mut State, field: &str, stroke: Stroke) -> Result<()> {
    let index = state.index_for(field);
    let takes_more = |step: &&Step| step.enabled() && &*step.field == field && step.mask.field().is_none();
    let before = state.recipe().steps()[..index].last().filter(takes_more).cloned();
    let brush = before.as_ref().and_then(Step::get::<Brush>).filter(|brush| brush.points() < FULL_STEP);
    if let Some((step, brush)) = before.as_ref().zip(brush) {
        let longer = step.with(brush.changes(|brush| brush.strokes.0.push(stroke)))?;
        return state.edit(None, |recipe| {
            recipe.steps[index - 1] = longer;
            Ok(())
        });
    }
    // The step that a mask is painted for stays chosen.
    let chosen =
        state.selected.filter(|chosen| *chosen >= index).map(|chosen| (chosen + 1, state.focus.is_chosen));
    state.insert(index, step_of(field, stroke)?)?;
    if let Some((chosen, is_chosen)) = chosen {
        state.selected = Some(chosen);
        state.focus.is_chosen = is_chosen;
    }
    Ok(())
}

impl Sculptor {
    fn tip(&mut self, field: &str) -> &mut Tip {
        &mut self.tips[usize::from(field != HEIGHT)]
    }

    fn written(&self, tool: Tip, points: &[DVec2], lens: &Lens) -> Stroke {
        let strength = tidy(if tool.lifts() { self.lift * lens.extent() } else { self.share });
        Stroke {
            tool,
            points: Places(points.into()),
            radius: Some(tidy(self.radius * lens.extent())),
            strength,
            ..Stroke::default()
        }
    }

    fn extend(&mut self, tip: Tip, place: DVec2, lens: &Lens) {
        let spacing = POINT_SPACING * self.radius * lens.extent();
        let (_, points) = self.stroke.get_or_insert((tip, Vec::new()));
        if matches!(points[..], [.., a, b] if lens.distance(a, b) < spacing)
            || points.len() == MOST_STROKE_POINTS
        {
            points.pop();
        }
        points.extend(Some(tidy_place(place)).filter(|place| points.last() != Some(place)));
    }
}

impl Tool for Sculptor {
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        &[("B", "brush")]
    }

    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        let field = super::pen_field(state, KEY);
        let numbered = |field: &str| tips_for(field).get(key.parse::<usize>().ok()?.checked_sub(1)?);
        match (key, &field) {
            (KEY, _) => super::toggle_ground_pen(state, KEY),
            ("[", Some(_)) => self.radius = (self.radius / 1.25).max(*RADII.start()),
            ("]", Some(_)) => self.radius = (self.radius * 1.25).min(*RADII.end()),
            (_, Some(field)) if let Some(tip) = numbered(field) => *self.tip(field) = *tip,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn point(&mut self, state: &mut State, area: &mut SceneArea) -> Result<()> {
        let (Some(field), Some(lens)) = (super::pen_field(state, KEY), &area.lens) else {
            self.stroke = None;
            return Ok(());
        };
        let tip = *self.tip(&field);
        let tip = if area.response.ctx.input(|input| input.modifiers.command) { opposite(tip) } else { tip };
        let pen = area.pen();
        for place in pen.path.iter().filter_map(|point| lens.place(*point)) {
            self.extend(tip, place, lens);
        }
        if let Some(place) = area.pointer().and_then(|point| lens.place(point)) {
            let radius = self.radius * lens.extent();
            lens.ring(place, radius, 1.5, ACCENT);
            lens.ring(place, tip.usual_hardness() * radius, 1.0, Color32::from_white_alpha(150));
        }
        let stroke = self.stroke.as_ref().map(|(tip, points)| self.written(*tip, points, lens));
        area.taken |= pen.is_down;
        state.focus.pen.iter_mut().for_each(|own| own.is_down = pen.is_down);
        state.focus.draft = None;
        let Some(stroke) = stroke else { return Ok(()) };
        if !pen.is_down {
            self.stroke = None;
            return add_stroke(state, &field, stroke);
        }
        let index = state.index_for(&field);
        state.focus.is_previewing = index < state.steps_shown();
        state.focus.draft = Some((index, step_of(&field, stroke)?));
        Ok(())
    }

    fn notice(&mut self, _: &State, event: Event) {
        self.stroke.take_if(|_| matches!(event, Event::Cancelled | Event::Loaded));
    }

    fn has_bar(&self, state: &State) -> bool {
        state.has_pen(KEY)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        let Some(field) = super::pen_field(state, KEY) else { return Ok(()) };
        for (number, tip) in (1..).zip(tips_for(&field)) {
            widgets::key_button(
                ui,
                state,
                Button::selectable(self.tip(&field) == tip, tip.name()),
                &number.to_string(),
            );
        }
        let extent = state.world().state.extent();
        let length = |ui: &mut Ui, name: &str, share: &mut f64, help: &str| {
            let mut value = tidy(*share * extent);
            let speed = 0.01 * value;
            ui.label(name).on_hover_text(help);
            if ui
                .add(
                    DragValue::new(&mut value)
                        .speed(speed)
                        .range(1e-4 * extent..=(0.5 * extent).min(32_767.0))
                        .update_while_editing(false),
                )
                .changed()
            {
                *share = value / extent;
            }
        };
        length(ui, "radius", &mut self.radius, "Keys: [ and ]");
        if self.tip(&field).lifts() {
            length(ui, "height", &mut self.lift, "What one stroke adds or takes. Ctrl does the opposite.");
        } else {
            ui.label("strength");
            ui.spacing_mut().slider_width = 64.0;
            ui.add(Slider::new(&mut self.share, 0.0..=1.0));
        }
        Ok(())
    }
}
