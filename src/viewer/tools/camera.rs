//! Moving the point of view, and choosing what it shows.

use egui::PointerButton;
use glam::DVec2;

use super::lens::is_on_grid;
use super::{SceneArea, State, Tool};
use crate::base::Result;
use crate::render::Camera;

/// Pictures' heights and degrees, a second.
pub const TRAVEL_SPEED: f32 = 0.7;
const TURN_SPEED: f32 = 50.0;
const DEGREES_PER_POINT: f32 = 0.3;
/// Points of scrolling that zoom by a factor of e.
pub const SCROLL_PER_ZOOM: f32 = 220.0;

/// The eye's height above the ground, as a share of the longer side.
const EYE_HEIGHT: f64 = 0.003;

#[derive(Default)]
pub struct CameraControl {
    /// Whether to stand on the ground under the pointer, once that is known.
    is_landing: bool,
}

impl Tool for CameraControl {
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("T", "flat view"),
            ("E", "edges"),
            ("J", "stand here, follow"),
            ("Arrows", "move, turn"),
            ("A Z", "rise, sink"),
            ("PgUp PgDn", "look"),
            ("Mouse", "orbit, pan, zoom"),
        ]
    }

    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        match key {
            "t" => state.set_flat(!state.view.flat),
            "e" => state.view.edges ^= true,
            "o" => state.view.partition ^= true,
            "j" if state.view.camera.stand.is_some() => state.view.camera = Camera::home_for(state.subject()),
            "j" => self.is_landing = true,
            "Home" => state.view.camera = Camera::home_for(state.subject()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn tick(&mut self, state: &mut State, seconds: f32, held: &[&str]) -> Result<()> {
        let down = |key| f32::from(held.contains(&key));
        let axis = |more, less| seconds.min(0.25) * (down(more) - down(less));
        let ahead = TRAVEL_SPEED * axis("ArrowUp", "ArrowDown");
        let rise = TRAVEL_SPEED * axis("a", "z");
        let right = axis("ArrowRight", "ArrowLeft");
        if state.shows_plane() {
            return Ok(());
        } else if state.is_flat() {
            state.view.camera.slide([TRAVEL_SPEED * right, -ahead]);
            state.view.camera.magnify((-2.0 * rise).exp());
        } else {
            state.view.camera.travel([0.0, rise, ahead]);
            state.view.camera.turn(TURN_SPEED * right, 0.6 * TURN_SPEED * axis("PageDown", "PageUp"));
        }
        Ok(())
    }

    fn point(&mut self, state: &mut State, area: &mut SceneArea) -> Result<()> {
        if let Some(lens) = area.lens.as_ref().filter(|_| self.is_landing) {
            let place = area.pointer().and_then(|point| lens.place(point)).filter(|place| is_on_grid(*place));
            let stand = place.unwrap_or(DVec2::splat(0.5)).extend(EYE_HEIGHT * lens.extent()).as_vec3();
            state.set_flat(false);
            state.view.camera =
                Camera { yaw: state.view.camera.yaw, pitch: 0.0, stand: Some(stand.into()), ..Camera::HOME };
        }
        self.is_landing = false;
        if state.shows_plane() {
            return Ok(());
        }
        let scene = &area.response;
        let flat = state.is_flat();
        // A tool that has the left button leaves orbiting to the right.
        let orbit_button =
            if state.focus.pen.is_some() { PointerButton::Secondary } else { PointerButton::Primary };
        let camera = &mut state.view.camera;
        let drag = if area.taken { egui::Vec2::ZERO } else { scene.drag_delta() };
        let side = scene.rect.size().min_elem().max(1.0);
        let (scroll, pinch, shift) =
            scene.ctx.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta(), input.modifiers.shift));
        if flat {
            camera.slide((-drag / side).into());
        } else if scene.dragged_by(orbit_button) && !shift {
            camera.orbit(drag.x * DEGREES_PER_POINT, drag.y * DEGREES_PER_POINT);
        } else {
            // The ground is foreshortened, and should still follow the pointer.
            let slant = camera.pitch.to_radians().sin().abs().max(0.3);
            camera.travel([-drag.x / side, 0.0, drag.y / side / slant]);
        }
        if let Some(pointer) = scene.hover_pos() {
            let factor = camera.magnify(pinch * (scroll / SCROLL_PER_ZOOM).exp());
            if flat {
                // Keeps the cell under the pointer where it is.
                camera.slide(((pointer - scene.rect.center()) / side * (factor - 1.0)).into());
            }
        }
        Ok(())
    }
}
