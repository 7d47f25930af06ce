//! Drawing an `area`, a `gradient` or a `road` on the ground, by one drag or by a click for each place. A rectangle
//! is an `area` of four corners. Once the step is made, the mouse goes back to dragging its handles.
//!
//! A place that is put on a pin is linked to its site.

use egui::{Button, Color32, Pos2, Ui};
use glam::DVec2;

use super::pen::{on_field, toggle_ground_pen, works_on_ground};
use super::pins::{anchor_at, pins};
use super::places::{Anchor, list_of, rectangle};
use super::projection::GroundProjection;
use super::scene::SceneArea;
use super::{KeyHelp, Tool};
use crate::base::{Result, refuse};
use crate::ops::HEIGHT;
use crate::ops::height::{area::Area, gradient::Gradient, road::Road};
use crate::ops::mode::Mode;
use crate::params::{Address, Place};
use crate::recipe::Step;
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::state::{Event, State};
use crate::viewer::widgets::{ACCENT, key_button, tidy};

pub const AREA_KEY: Key = Key::X;
pub const RECTANGLE_KEY: Key = Key::R;
pub const GRADIENT_KEY: Key = Key::U;
pub const ROAD_KEY: Key = Key::W;
/// Within this many points, a press and its release are a click, and a click is on an earlier place.
const CLICK_DISTANCE: f32 = 7.0;
/// What a new gradient adds to the heights, as a fraction of the grid's longer side.
const GRADIENT_RISE: f64 = 0.05;
/// The most that a new gradient adds, which is within the range of heights.
const MAX_GRADIENT_RISE: f64 = 32_000.0;
/// The greatest width of a new road, as a fraction of the grid's longer side.
const MAX_ROAD_WIDTH: f64 = 0.01;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Area,
    Rectangle,
    Gradient,
    Road,
}

impl Shape {
    /// The shape whose key holds the pen, if any does.
    fn being_drawn(state: &State) -> Option<Self> {
        match state.focus().pen()?.key {
            AREA_KEY => Some(Self::Area),
            RECTANGLE_KEY => Some(Self::Rectangle),
            GRADIENT_KEY => Some(Self::Gradient),
            ROAD_KEY => Some(Self::Road),
            _ => None,
        }
    }
}

/// A point on the screen, and the place on the ground or the site under it.
#[derive(Clone)]
struct Pick {
    point: Pos2,
    anchor: Anchor,
}

/// The tool that draws the shapes.
#[derive(Default)]
pub struct ShapeDrawer {
    /// The places that have been clicked so far.
    places: Vec<Anchor>,
    /// Where the button went down, while it is down.
    pressed: Option<Pick>,
}

impl ShapeDrawer {
    /// Makes the step from the places so far, and gives up the pen. A `radius` makes an area a disc.
    fn finish(&mut self, state: &mut State, shape: Shape, radius: Option<f64>) -> Result<()> {
        let Some(field) = state.focus().pen().map(|pen| pen.field.clone()) else { return Ok(()) };
        let extent = state.world().state.extent();
        let is_mask = field != HEIGHT;
        let area = |anchors: &[Anchor]| -> Result<Step> {
            let area = Area { radius, value: is_mask.then_some(1.0), ..Area::default() };
            Step::of(area)?.with_expression(&Address::of("points"), &list_of(anchors))
        };
        let step = match (shape, &self.places[..]) {
            (Shape::Area, anchors @ [_, ..]) => area(anchors)?,
            (Shape::Rectangle, [corner, opposite]) => area(&rectangle(corner, opposite))?,
            (Shape::Gradient, [from, to]) => {
                let ramp = Gradient { from: Place(from.place), to: Place(to.place), ..Gradient::default() };
                let high = tidy(GRADIENT_RISE * extent).min(MAX_GRADIENT_RISE);
                Step::of(if is_mask { ramp } else { Gradient { high, mode: Mode::Add, ..ramp } })?
                    .with_expression(&Address::of("from"), &from.expression())?
                    .with_expression(&Address::of("to"), &to.expression())?
            }
            (Shape::Road, anchors @ [_, _, ..]) => {
                let on_grid = |anchor: &Anchor| Anchor {
                    place: anchor.place.clamp(DVec2::ZERO, DVec2::ONE),
                    ..anchor.clone()
                };
                let anchors = Vec::from_iter(anchors.iter().map(on_grid));
                let width = Road::default().width.min(tidy(MAX_ROAD_WIDTH * extent));
                Step::of(Road { width, ..Road::default() })?
                    .with_expression(&Address::of("points"), &list_of(&anchors))?
            }
            _ => refuse!("Click on the ground for another place first"),
        };
        self.places.clear();
        state.focus_mut().drop_pen();
        let index = state.focus().insertion_index(state.recipe(), &field);
        state.insert(index, on_field(&step, &field)?)
    }

    /// Ends a drag or a click. A first drag makes the whole shape, and anything else adds a place or closes the shape.
    fn release(
        &mut self,
        state: &mut State,
        shape: Shape,
        ground: &GroundProjection,
        from: Pick,
        to: Pick,
    ) -> Result<()> {
        let is_click = from.point.distance(to.point) < CLICK_DISTANCE;
        if !is_click && self.places.is_empty() {
            if shape == Shape::Area {
                let radius = tidy(
                    ground.distance(from.anchor.place, ground.place(to.point).unwrap_or(to.anchor.place)),
                );
                self.places = vec![from.anchor];
                return self.finish(state, shape, Some(radius));
            }
            self.places = vec![from.anchor, to.anchor];
            return self.finish(state, shape, None);
        }
        let is_here = |anchor: &Anchor| match (ground.point(anchor.place), ground.point(to.anchor.place)) {
            (Some(earlier), Some(here)) => earlier.distance(here) < CLICK_DISTANCE,
            _ => false,
        };
        // The second half of a double click lands on the last place.
        let closes = self.places.last().is_some_and(is_here)
            || (shape == Shape::Area && self.places.first().is_some_and(is_here));
        if !closes {
            self.places.push(to.anchor);
        }
        if closes || (matches!(shape, Shape::Gradient | Shape::Rectangle) && self.places.len() == 2) {
            self.finish(state, shape, None)?;
        }
        Ok(())
    }

    /// Draws the shape as it would be if it ended at the pointer.
    fn draw(&self, shape: Shape, ground: &GroundProjection, pointer: Option<&Pick>) {
        let mut outline = Vec::from_iter(self.places.iter().map(|anchor| anchor.place));
        if outline.is_empty()
            && let Some(pressed) = &self.pressed
        {
            outline.push(pressed.anchor.place);
        }
        if let Some(pointer) = pointer {
            outline.push(pointer.anchor.place);
        }
        match (shape, &outline[..]) {
            (Shape::Area, &[centre, edge]) if self.places.is_empty() => {
                ground.ring(centre, ground.distance(centre, edge), 2.0, ACCENT)
            }
            (Shape::Area, &[first, _, .., last]) => ground.line(&[last, first], 1.0, Color32::WHITE),
            (Shape::Rectangle, &[corner, opposite]) => {
                outline = rectangle(&Anchor::free(corner), &Anchor::free(opposite))
                    .map(|corner| corner.place)
                    .into();
                outline.push(corner);
            }
            _ => {}
        }
        ground.line(&outline, 2.0, ACCENT);
        for place in outline {
            ground.dot(place, 4.0, ACCENT);
        }
    }
}

impl Tool for ShapeDrawer {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        match Shape::being_drawn(state) {
            Some(Shape::Area | Shape::Road) => {
                vec![("Enter", "finish"), ("Backspace", "remove the last place")]
            }
            None if works_on_ground(state) && state.focus().pen().is_none() => {
                vec![("X", "area"), ("R", "rectangle"), ("U", "gradient"), ("W", "road")]
            }
            _ => Vec::new(),
        }
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        let Shortcut::Plain(key) = shortcut else { return Ok(false) };
        match (key, Shape::being_drawn(state)) {
            // Elsewhere this key turns a selection.
            (RECTANGLE_KEY, _) if !works_on_ground(state) => return Ok(false),
            (AREA_KEY | RECTANGLE_KEY | GRADIENT_KEY, _) => {
                self.places.clear();
                toggle_ground_pen(state, key);
            }
            (ROAD_KEY, _) => {
                self.places.clear();
                state.focus_mut().toggle_pen(key, HEIGHT);
            }
            (Key::Enter, Some(shape)) => self.finish(state, shape, None)?,
            (Key::Backspace, Some(_)) => {
                self.places.pop();
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        let (Some(shape), Some(ground)) = (Shape::being_drawn(state), &scene.ground) else {
            *self = Self::default();
            return Ok(());
        };
        let pins = pins(state, scene);
        let pick = |point: Pos2| Some(Pick { point, anchor: anchor_at(&pins, scene, point)? });
        let pen = scene.pen_moves();
        if self.pressed.is_none() {
            self.pressed = pen.path.first().copied().and_then(pick);
        }
        let pointer = pen.path.last().copied().or(scene.pointer()).and_then(pick);
        self.draw(shape, ground, pointer.as_ref());
        scene.is_drag_taken |= pen.is_down;
        if !pen.is_down
            && let Some(from) = self.pressed.take()
            && let Some(to) = pointer
        {
            self.release(state, shape, ground, from, to)?;
        }
        Ok(())
    }

    fn notice(&mut self, _: &State, event: Event) {
        match event {
            Event::Cancelled | Event::Loaded => *self = Self::default(),
            Event::DragCancelled => self.pressed = None,
            _ => {}
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        Shape::being_drawn(state).is_some()
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        let Some(shape) = Shape::being_drawn(state) else { return Ok(()) };
        if !self.places.is_empty() {
            key_button(ui, state, Button::new("Finish"), Key::Enter);
        }
        ui.weak(match shape {
            Shape::Area => "Drag out a disc, or click each corner and press Enter",
            Shape::Rectangle => "Drag from one corner to the opposite one",
            Shape::Gradient => "Drag from the low end to the high",
            Shape::Road => "Drag from end to end, or click each place and press Enter",
        });
        Ok(())
    }
}
