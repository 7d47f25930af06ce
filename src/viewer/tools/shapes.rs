//! Drawing an area, a gradient or a road on the ground: by one drag, or a click for each place.

use egui::{Button, Color32, Ui};
use glam::DVec2;

use super::lens::{Lens, tidy_place};
use super::{Event, SceneArea, State, Tool};
use crate::base::{Result, refuse};
use crate::ops::HEIGHT;
use crate::ops::height::{area::Area, gradient::Gradient, road::Road};
use crate::ops::mode::Mode;
use crate::params::{Place, Places};
use crate::recipe::Step;
use crate::viewer::widgets::{ACCENT, key_button, tidy};

pub const AREA: &str = "x";
pub const GRADIENT: &str = "u";
pub const ROAD: &str = "w";
/// Points of the screen within which a press and its release are a click, and a click is on an earlier place.
const SLACK: f32 = 7.0;
/// What a gradient adds to the heights, and a road's widest, as shares of the longer side.
const GRADIENT_RISE: f64 = 0.05;
const WIDEST_ROAD: f64 = 0.01;

#[derive(Default)]
pub struct ShapeDrawer {
    places: Vec<DVec2>,
    /// Where the button went down, on the screen and on the ground.
    pressed: Option<(egui::Pos2, DVec2)>,
}

fn key_of(state: &State) -> Option<&'static str> {
    [AREA, GRADIENT, ROAD].into_iter().find(|key| state.has_pen(key))
}

impl ShapeDrawer {
    /// Makes the step, and leaves the mouse to its handles. A `radius` makes an area a disc.
    fn finish(&mut self, state: &mut State, radius: Option<f64>) -> Result<()> {
        let Some((key, pen)) = key_of(state).zip(state.focus.pen.clone()) else { return Ok(()) };
        let extent = state.world().state.extent();
        let is_mask = pen.field != HEIGHT;
        let step = match (key, &self.places[..]) {
            (AREA, places @ [_, ..]) => Step::of(Area {
                points: Places(places.into()),
                radius,
                value: is_mask.then_some(1.0),
                ..Area::default()
            }),
            (GRADIENT, [from, to]) => {
                let ramp = Gradient { from: Place(*from), to: Place(*to), ..Gradient::default() };
                let high = tidy(GRADIENT_RISE * extent).min(32_000.0);
                Step::of(if is_mask { ramp } else { Gradient { high, mode: Mode::Add, ..ramp } })
            }
            (ROAD, places @ [_, _, ..]) => {
                let points =
                    Places(places.iter().map(|place| place.clamp(DVec2::ZERO, DVec2::ONE)).collect());
                let width = Road::default().width.min(tidy(WIDEST_ROAD * extent));
                Step::of(Road { points, width, ..Road::default() })
            }
            _ => refuse!("Click on the ground for another place first"),
        };
        self.places.clear();
        state.focus.pen = None;
        state.insert(state.index_for(&pen.field), super::on_field(&step?, &pen.field)?)
    }

    fn release(
        &mut self,
        state: &mut State,
        lens: &Lens,
        [from, to]: [DVec2; 2],
        is_click: bool,
    ) -> Result<()> {
        let is_here = |place: &DVec2| {
            lens.point(*place).zip(lens.point(to)).is_some_and(|(a, b)| a.distance(b) < SLACK)
        };
        if !is_click && self.places.is_empty() {
            let is_disc = state.has_pen(AREA);
            self.places = if is_disc { vec![from] } else { vec![from, to] };
            return self.finish(state, is_disc.then(|| tidy(lens.distance(from, to))));
        }
        // The second half of a double click lands on the last place.
        let closes = self.places.last().is_some_and(is_here)
            || (state.has_pen(AREA) && self.places.first().is_some_and(is_here));
        self.places.extend((!closes).then_some(to));
        if closes || (state.has_pen(GRADIENT) && self.places.len() == 2) {
            self.finish(state, None)
        } else {
            Ok(())
        }
    }
}

impl Tool for ShapeDrawer {
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        &[("X", "area"), ("U", "gradient"), ("W", "road")]
    }

    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        match (key, key_of(state)) {
            _ if let Some(own) = [AREA, GRADIENT, ROAD].into_iter().find(|own| *own == key) => {
                self.places.clear();
                super::toggle_ground_pen(state, own);
            }
            ("Enter", Some(_)) => self.finish(state, None)?,
            ("Backspace", Some(_)) => drop(self.places.pop()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn point(&mut self, state: &mut State, area: &mut SceneArea) -> Result<()> {
        let (Some(key), Some(lens)) = (key_of(state), &area.lens) else {
            *self = Self::default();
            return Ok(());
        };
        let placed = |point: egui::Pos2| lens.place(point).map(|place| (point, tidy_place(place)));
        let pen = area.pen();
        self.pressed = self.pressed.or_else(|| placed(*pen.path.first()?));
        let here = pen.path.last().copied().or(area.pointer()).and_then(placed);
        let mut outline = self.places.clone();
        outline.extend(
            self.pressed.filter(|_| outline.is_empty()).into_iter().chain(here).map(|(_, place)| place),
        );
        match outline[..] {
            [centre, edge] if key == AREA && self.places.is_empty() => {
                lens.ring(centre, lens.distance(centre, edge), 2.0, ACCENT)
            }
            [first, _, .., last] if key == AREA => lens.line(&[last, first], 1.0, Color32::WHITE),
            _ => {}
        }
        lens.line(&outline, 2.0, ACCENT);
        outline.iter().for_each(|place| lens.dot(*place, 4.0, ACCENT));
        area.taken |= pen.is_down;
        match (self.pressed.take_if(|_| !pen.is_down), here) {
            (Some((start, from)), Some((end, to))) => {
                self.release(state, lens, [from, to], start.distance(end) < SLACK)
            }
            _ => Ok(()),
        }
    }

    fn notice(&mut self, _: &State, event: Event) {
        if matches!(event, Event::Cancelled | Event::Loaded) {
            *self = Self::default();
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        key_of(state).is_some()
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        if !self.places.is_empty() {
            key_button(ui, state, Button::new("Finish"), "Enter");
        }
        ui.weak(match key_of(state) {
            Some(AREA) => "Drag out a disc, or click each corner and press Enter",
            Some(GRADIENT) => "Drag from the low end to the high",
            _ => "Drag from end to end, or click each place and press Enter",
        });
        Ok(())
    }
}
