//! Moving the point of view with the keys and the mouse, and choosing what it shows.
//! The unbounded plane has a camera of its own, in `plane`.

use egui::PointerButton;
use glam::DVec2;

use super::projection::{GroundProjection, is_on_grid};
use super::scene::SceneArea;
use super::{KeyHelp, MAX_FRAME_SECONDS, Tool};
use crate::base::Result;
use crate::render::Camera;
use crate::viewer::state::State;
use crate::viewer::state::shortcut::{Key, Shortcut};

/// How fast the arrow keys move the camera, in picture heights a second.
pub const TRAVEL_SPEED: f32 = 0.7;
/// How much faster than travel A and Z zoom the flat view, in factors of e for each picture height.
pub const ZOOM_PER_TRAVEL: f32 = 2.0;
/// How fast the arrow keys turn the camera, in degrees a second.
const TURN_SPEED: f32 = 50.0;
/// How fast Page Up and Page Down tilt the camera, in degrees a second.
const TILT_SPEED: f32 = 30.0;
/// How far the camera orbits for each point that the mouse is dragged, in degrees.
const DEGREES_PER_POINT: f32 = 0.3;
/// The points of scrolling that zoom by a factor of e.
const SCROLL_PER_ZOOM: f32 = 220.0;
/// The least sine of the pitch that panning allows for. Without it, a level camera would leap.
const MIN_SLANT: f32 = 0.3;
/// A standing eye's height above the ground, as a fraction of the grid's longer side.
const EYE_HEIGHT: f64 = 0.003;

/// The tool that moves the camera. It comes last, and gets the drags that no other tool takes.
#[derive(Default)]
pub struct CameraControl {
    /// Whether to stand on the ground under the pointer, once the next frame has found where that is.
    wants_to_stand: bool,
}

/// 1 if only the key `more` is held, -1 if only `less` is, and otherwise 0.
pub fn key_axis(held: &[Key], more: Key, less: Key) -> f32 {
    f32::from(held.contains(&more)) - f32::from(held.contains(&less))
}

/// The factor by which the wheel or a pinch has zoomed in this frame.
pub fn zoom_input(scene: &SceneArea) -> f32 {
    scene
        .response
        .ctx
        .input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_PER_ZOOM).exp())
}

/// Puts the camera on the ground under the pointer, or else in the middle of the grid.
fn stand(state: &mut State, scene: &SceneArea, ground: &GroundProjection) {
    let place = scene.pointer().and_then(|point| ground.place(point)).filter(|place| is_on_grid(*place));
    let stand = place.unwrap_or(DVec2::splat(0.5)).extend(EYE_HEIGHT * ground.extent()).as_vec3();
    state.set_flat(false);
    let camera = &mut state.view_mut().camera;
    *camera = Camera { yaw: camera.yaw, pitch: 0.0, stand: Some(stand.into()), ..Camera::HOME };
}

/// Orbits, pans and zooms by this frame's drag and scrolling.
fn follow_mouse(state: &mut State, scene: &SceneArea) {
    let response = &scene.response;
    let is_flat = state.shown().is_flat();
    // A tool that has the left button leaves orbiting to the right.
    let orbit_button =
        if state.focus().pen().is_some() { PointerButton::Secondary } else { PointerButton::Primary };
    let camera = &mut state.view_mut().camera;
    let drag = scene.free_drag();
    let side = response.rect.size().min_elem().max(1.0);
    if is_flat {
        camera.slide((-drag / side).into());
    } else if response.dragged_by(orbit_button) && !response.ctx.input(|input| input.modifiers.shift) {
        camera.orbit(drag.x * DEGREES_PER_POINT, drag.y * DEGREES_PER_POINT);
    } else {
        // The ground is foreshortened, and should still follow the pointer.
        let slant = camera.pitch.to_radians().sin().abs().max(MIN_SLANT);
        camera.travel([-drag.x / side, 0.0, drag.y / side / slant]);
    }
    if let Some(pointer) = response.hover_pos() {
        let factor = camera.magnify(zoom_input(scene));
        if is_flat {
            // This keeps the cell under the pointer where it is.
            camera.slide(((pointer - response.rect.center()) / side * (factor - 1.0)).into());
        }
    }
}

impl Tool for CameraControl {
    fn help(&self) -> &'static [KeyHelp] {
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

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        let Shortcut::Plain(key) = shortcut else { return Ok(false) };
        match key {
            Key::T => state.set_flat(!state.view().flat),
            Key::E => state.view_mut().edges ^= true,
            Key::O => state.view_mut().partition ^= true,
            Key::J if state.view().camera.stand.is_none() => self.wants_to_stand = true,
            Key::J | Key::Home => state.view_mut().camera = Camera::home_for(state.shown().layer()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn tick(&mut self, state: &mut State, seconds: f32, held: &[Key]) -> Result<()> {
        if state.shown().is_plane() {
            return Ok(());
        }
        let seconds_held = |more, less| seconds.min(MAX_FRAME_SECONDS) * key_axis(held, more, less);
        let ahead = TRAVEL_SPEED * seconds_held(Key::ArrowUp, Key::ArrowDown);
        let rise = TRAVEL_SPEED * seconds_held(Key::A, Key::Z);
        let rightward_seconds = seconds_held(Key::ArrowRight, Key::ArrowLeft);
        let is_flat = state.shown().is_flat();
        let camera = &mut state.view_mut().camera;
        if is_flat {
            camera.slide([TRAVEL_SPEED * rightward_seconds, -ahead]);
            camera.magnify((-ZOOM_PER_TRAVEL * rise).exp());
        } else {
            camera.travel([0.0, rise, ahead]);
            camera
                .turn(TURN_SPEED * rightward_seconds, TILT_SPEED * seconds_held(Key::PageDown, Key::PageUp));
        }
        Ok(())
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        if std::mem::take(&mut self.wants_to_stand)
            && let Some(ground) = &scene.ground
        {
            stand(state, scene, ground);
        }
        if !state.shown().is_plane() {
            follow_mouse(state, scene);
        }
        Ok(())
    }
}
