//! The point of view on Life's unbounded plane, which has no limits and can follow the pattern.
//!
//! The camera of a grid keeps its offset in `f32`s, which cannot count cells far out. On the plane the position is
//! kept in the view's `centre` instead, in `f64` cells.

use egui::{Button, Ui};
use glam::DVec2;

use super::camera::{TRAVEL_SPEED, ZOOM_PER_TRAVEL, key_axis};
use super::pen::works_on_cells;
use super::scene::{CameraMove, SceneArea};
use super::{KeyHelp, MAX_FRAME_SECONDS, Tool};
use crate::automata::{Area, Board};
use crate::base::Result;
use crate::ops::cells::pattern::{Mode, PutPattern};
use crate::render::{Camera, CellFraming, View};
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::state::{Event, State};
use crate::viewer::widgets::key_button;

/// The key that switches following on and off.
const FOLLOW_KEY: Key = Key::J;
/// The fewest pixels across a cell, at which the whole plane fits in a window.
const MIN_SCALE: f64 = 1e-7;
/// The most pixels across a cell.
const MAX_SCALE: f64 = 128.0;
/// The time in which following closes about two thirds of a gap, in seconds.
const FOLLOW_SECONDS: f64 = 0.25;
/// The most that following lags, as a fraction of the picture's side and of the zoom.
const MAX_LAG: f64 = 0.06;
/// Following zooms in only once the pattern has shrunk by this factor, so that an oscillator does not pump the zoom.
const ZOOM_HYSTERESIS: f32 = 1.6;
/// Following has caught up when the centre is within this many pixels.
const SETTLED_PIXELS: f64 = 0.5;
/// Following has caught up when the zoom is within this fraction.
const SETTLED_ZOOM: f64 = 0.005;

/// The tool that moves the view while the plane is on screen.
#[derive(Default)]
pub struct PlaneCamera {
    /// Whether the view keeps all live cells in sight.
    follows: bool,
    /// Whether following has yet to reach its goal.
    is_catching_up: bool,
    /// Whether the work that was opened has had its first view, so that the plane is not to be framed unasked.
    has_first_view: bool,
    /// Whether a pattern has just replaced the cells. It may be a speck on the grid, so it is framed when it arrives.
    has_new_pattern: bool,
    /// Whether the plane was on screen in the last frame.
    was_on_plane: bool,
}

/// Where the cells lie in the scene now.
fn framing(state: &State) -> CellFraming {
    state.shown().framing(state.shown().pixels())
}

/// The view that has all live cells in sight.
fn view_of_all(state: &State) -> View {
    let live = state.world().state.automata().board().map_or(Area::EMPTY, Board::bounds);
    framing(state).framed(state.view(), live)
}

/// Moves the view `by` some pixels, and zooms by `factor` about the pixel `about`.
fn pan_and_zoom(state: &mut State, before: &CellFraming, by: DVec2, factor: f32, about: DVec2) {
    let zoom = &mut state.view_mut().camera.zoom;
    *zoom = (*zoom * factor).clamp(before.zoom_for(MIN_SCALE), before.zoom_for(MAX_SCALE));
    let zoomed = state.shown().framing(before.pixels.as_uvec2().into());
    let from_middle = about - 0.5 * before.pixels;
    let centre = DVec2::from(state.view().centre) + before.cells_across(by + from_middle)
        - zoomed.cells_across(from_middle);
    state.view_mut().centre = centre.clamp(Area::PLANE.low.as_dvec2(), Area::PLANE.high.as_dvec2()).into();
}

/// Moves any offset of the grid's camera into the view's centre, leaving the picture as it is.
fn fold_offset_into_centre(state: &mut State) {
    let with_offset = framing(state).place(DVec2::ZERO);
    state.view_mut().camera.offset = [0.0; 3];
    let without_offset = framing(state).place(DVec2::ZERO);
    let view = state.view_mut();
    view.centre = (DVec2::from(view.centre) + with_offset - without_offset).into();
}

impl PlaneCamera {
    /// Eases the view towards that of all live cells, by as much as suits a frame of `seconds`.
    fn follow(&mut self, state: &mut State, seconds: f32) {
        let framing = framing(state);
        let goal = view_of_all(state);
        let view = state.view_mut();
        let remaining = (-f64::from(seconds) / FOLLOW_SECONDS).exp();

        let gap = DVec2::from(view.centre) - DVec2::from(goal.centre);
        let gap = (remaining * gap).clamp_length_max(MAX_LAG * framing.pixels.min_element() / framing.scale);
        view.centre = (DVec2::from(goal.centre) + gap).into();

        let goal_zoom = view.camera.zoom.clamp(goal.camera.zoom / ZOOM_HYSTERESIS, goal.camera.zoom);
        let log_excess = (remaining * f64::from(view.camera.zoom / goal_zoom).ln()).min(MAX_LAG);
        view.camera.zoom = goal_zoom * log_excess.exp() as f32;
        self.is_catching_up =
            gap.length() * framing.scale > SETTLED_PIXELS || log_excess.abs() > SETTLED_ZOOM;
    }

    /// Pans and zooms by the keys that are held, which ends following.
    fn follow_keys(&mut self, state: &mut State, seconds: f32, held: &[Key]) {
        let travel = |more, less| seconds.min(MAX_FRAME_SECONDS) * TRAVEL_SPEED * key_axis(held, more, less);
        let by = DVec2::new(
            travel(Key::ArrowRight, Key::ArrowLeft).into(),
            travel(Key::ArrowDown, Key::ArrowUp).into(),
        );
        let descent = travel(Key::Z, Key::A);
        if by != DVec2::ZERO || descent != 0.0 {
            self.follows = false;
            let framing = framing(state);
            let factor = (ZOOM_PER_TRAVEL * descent).exp();
            pan_and_zoom(state, &framing, by * framing.pixels.min_element(), factor, 0.5 * framing.pixels);
        }
    }
}

impl Tool for PlaneCamera {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        if state.shown().is_plane() { vec![("J", "follow")] } else { Vec::new() }
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        if !state.shown().is_plane() {
            return Ok(false);
        }
        match shortcut {
            Shortcut::Plain(FOLLOW_KEY) => self.follows ^= true,
            Shortcut::Plain(Key::Home) => *state.view_mut() = view_of_all(state),
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn tick(&mut self, state: &mut State, seconds: f32, held: &[Key]) -> Result<()> {
        self.is_catching_up = false;
        if self.has_new_pattern && state.has_caught_up() {
            self.has_new_pattern = false;
            state.set_flat(true);
            self.has_first_view = !state.shown().is_plane();
        }
        let was_on_plane = std::mem::replace(&mut self.was_on_plane, state.shown().is_plane());
        if !state.shown().is_plane() {
            // A grid would be out of sight from where the plane was left.
            let view = *state.view();
            if was_on_plane && (view.centre != [0.0; 2] || !Camera::ZOOMS.contains(&view.camera.zoom)) {
                state.set_flat(view.flat);
            }
            return Ok(());
        }
        if !self.has_first_view && state.has_caught_up() {
            self.has_first_view = true;
            *state.view_mut() = view_of_all(state);
        }
        fold_offset_into_centre(state);
        self.follow_keys(state, seconds, held);
        if self.follows {
            self.follow(state, seconds);
        }
        Ok(())
    }

    fn is_moving(&self, _: &State) -> bool {
        self.is_catching_up
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        let in_pixels = |points: egui::Vec2| {
            DVec2::new(points.x.into(), points.y.into()) * f64::from(scene.pixels_per_point)
        };
        let CameraMove { drag, zoom, about, .. } = scene.camera_move();
        if state.shown().is_plane() && (drag != egui::Vec2::ZERO || zoom != 1.0) {
            self.follows = false;
            pan_and_zoom(
                state,
                &scene.framing,
                -in_pixels(drag),
                zoom,
                in_pixels(about - scene.response.rect.min),
            );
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
            Event::Arrived => self.has_first_view |= state.has_caught_up() && !state.shown().is_plane(),
            Event::Cancelled | Event::DragCancelled => {}
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        works_on_cells(state) && state.shown().is_plane()
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        key_button(ui, state, Button::selectable(self.follows, "Follow"), FOLLOW_KEY)
            .on_hover_text("Keeps all live cells in sight. Home frames them once.");
        Ok(())
    }
}
