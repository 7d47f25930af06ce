//! The point of view on the unbounded plane, which has no limits and can follow the pattern.

use egui::{Button, Ui};
use glam::DVec2;

use super::camera::{SCROLL_PER_ZOOM, TRAVEL_SPEED};
use super::{Event, SceneArea, State, Tool};
use crate::automata::{Area, Board};
use crate::base::Result;
use crate::ops::cells::pattern::{Mode, PutPattern};
use crate::render::{Camera, Framing, View};
use crate::viewer::widgets::key_button;

const FOLLOW_KEY: &str = "j";
/// Pixels across a cell: from the whole plane in a window, to a few cells.
const SCALES: [f64; 2] = [1e-7, 128.0];
/// The seconds in which following closes about two thirds of a gap.
const FOLLOW_TIME: f64 = 0.25;
/// The most that it lags, as a share of the picture and of the zoom.
const MOST_LAG: f64 = 0.06;
/// It comes no nearer until the pattern has shrunk by this factor, so that an oscillator does not pump it.
const SLACK: f32 = 1.6;

#[derive(Default)]
pub struct PlaneCamera {
    follows: bool,
    is_catching_up: bool,
    /// Whether the work that is being opened is yet to be looked at.
    has_seen: bool,
    /// Whether a pattern has just replaced the cells. It may be a speck on the grid, so it is framed when it arrives.
    has_new_pattern: bool,
    was_on_plane: bool,
}

fn live_area(state: &State) -> Area {
    state.world().state.automata().board().map_or(Area::EMPTY, Board::bounds)
}

fn framed(state: &State) -> View {
    state.framing(state.shown.pixels).framed(&state.view, live_area(state))
}

/// Moves by so many pixels, and zooms about one of them.
fn steer(state: &mut State, framing: &Framing, by: DVec2, factor: f32, about: DVec2) {
    let [least, most] = SCALES.map(|scale| framing.zoom_for(scale));
    state.view.camera.zoom = (state.view.camera.zoom * factor).clamp(least, most);
    let zoomed = state.framing(framing.pixels.as_uvec2().into());
    let from_middle = about - 0.5 * framing.pixels;
    let centre =
        DVec2::from(state.view.centre) + framing.across(by + from_middle) - zoomed.across(from_middle);
    state.view.centre = centre.clamp(Area::PLANE.low.as_dvec2(), Area::PLANE.high.as_dvec2()).into();
}

impl PlaneCamera {
    fn follow(&mut self, state: &mut State, seconds: f32) {
        let framing = state.framing(state.shown.pixels);
        let target = framed(state);
        let kept = (-f64::from(seconds) / FOLLOW_TIME).exp();
        let gap = DVec2::from(state.view.centre) - DVec2::from(target.centre);
        let gap = (kept * gap).clamp_length_max(MOST_LAG * framing.pixels.min_element() / framing.scale);
        state.view.centre = (DVec2::from(target.centre) + gap).into();
        let zoom = &mut state.view.camera.zoom;
        let wanted = zoom.clamp(target.camera.zoom / SLACK, target.camera.zoom);
        let excess = (kept * f64::from(*zoom / wanted).ln()).min(MOST_LAG);
        *zoom = wanted * excess.exp() as f32;
        self.is_catching_up = gap.length() * framing.scale > 0.5 || excess.abs() > 0.005;
    }
}

impl Tool for PlaneCamera {
    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        match key {
            FOLLOW_KEY if state.shows_plane() => self.follows ^= true,
            "Home" if state.shows_plane() => state.view = framed(state),
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn tick(&mut self, state: &mut State, seconds: f32, held: &[&str]) -> Result<()> {
        self.is_catching_up = false;
        if state.has_caught_up() && std::mem::take(&mut self.has_new_pattern) {
            state.set_flat(true);
            self.has_seen = !state.shows_plane();
        }
        let was_on_plane = std::mem::replace(&mut self.was_on_plane, state.shows_plane());
        if !state.shows_plane() {
            // A grid would be out of sight from where the plane was left.
            if was_on_plane
                && (state.view.centre != [0.0; 2] || !Camera::ZOOMS.contains(&state.view.camera.zoom))
            {
                state.set_flat(state.view.flat);
            }
            return Ok(());
        }
        if state.has_caught_up() && !std::mem::replace(&mut self.has_seen, true) {
            state.view = framed(state);
        }
        // What the camera of a grid had moved by is kept in cells, which stay exact at any distance.
        let moved = state.framing(state.shown.pixels);
        state.view.camera.offset = [0.0; 3];
        let framing = state.framing(state.shown.pixels);
        state.view.centre =
            (DVec2::from(state.view.centre) + moved.place(DVec2::ZERO) - framing.place(DVec2::ZERO)).into();

        let axis = |more, less| {
            seconds.min(0.25)
                * TRAVEL_SPEED
                * (f32::from(held.contains(&more)) - f32::from(held.contains(&less)))
        };
        let by = DVec2::new(axis("ArrowRight", "ArrowLeft").into(), axis("ArrowDown", "ArrowUp").into());
        if by != DVec2::ZERO || axis("z", "a") != 0.0 {
            self.follows = false;
            steer(
                state,
                &framing,
                by * framing.pixels.min_element(),
                (2.0 * axis("z", "a")).exp(),
                0.5 * framing.pixels,
            );
        }
        if self.follows {
            self.follow(state, seconds);
        }
        Ok(())
    }

    fn is_moving(&self, _: &State) -> bool {
        self.is_catching_up
    }

    fn point(&mut self, state: &mut State, area: &mut SceneArea) -> Result<()> {
        let scene = &area.response;
        let in_pixels = |points: egui::Vec2| {
            DVec2::new(points.x.into(), points.y.into()) * f64::from(area.pixels_per_point)
        };
        let drag = if area.taken { egui::Vec2::ZERO } else { scene.drag_delta() };
        let wheel = scene
            .ctx
            .input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_PER_ZOOM).exp());
        let (factor, about) =
            scene.hover_pos().map_or((1.0, egui::Vec2::ZERO), |pointer| (wheel, pointer - scene.rect.min));
        if state.shows_plane() && (drag != egui::Vec2::ZERO || factor != 1.0) {
            self.follows = false;
            steer(state, &area.framing, -in_pixels(drag), factor, in_pixels(about));
        }
        Ok(())
    }

    fn notice(&mut self, state: &State, event: Event) {
        match event {
            Event::Loaded => *self = Self::default(),
            Event::Appended => {
                let pattern = state.selected_step().and_then(|(_, step)| step.get::<PutPattern>());
                self.has_new_pattern |= pattern.is_some_and(|pattern| pattern.mode == Mode::Replace);
            }
            Event::Reverted => self.has_new_pattern = false,
            // Work that only later goes onto the plane stays where the user has it.
            Event::Arrived => self.has_seen |= state.has_caught_up() && !state.shows_plane(),
            Event::Cancelled => {}
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        super::works_on_cells(state) && state.shows_plane()
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        key_button(ui, state, Button::selectable(self.follows, "Follow"), FOLLOW_KEY)
            .on_hover_text("Keeps all live cells in sight. Home frames them once.");
        Ok(())
    }
}
