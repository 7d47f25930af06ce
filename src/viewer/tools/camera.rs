//! Moving the point of view with the keys, the mouse and the fingers, and choosing what it shows.
//! The unbounded plane has a camera of its own, in `plane`.

use egui::PointerButton;
use glam::DVec2;

use super::projection::{GroundProjection, is_on_grid};
use super::scene::{CameraMove, SceneArea};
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
/// Dragging with this many fingers orbits, even while one finger would draw. Two fingers pan.
const ORBIT_FINGERS: usize = 3;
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

/// Whether a key moves the camera or changes the kind of view.
pub fn is_camera_key(shortcut: Shortcut) -> bool {
    use Key::{A, ArrowDown, ArrowLeft, ArrowRight, ArrowUp, E, Home, J, PageDown, PageUp, T, Z};
    matches!(
        shortcut,
        Shortcut::Plain(
            ArrowUp | ArrowDown | ArrowLeft | ArrowRight | PageUp | PageDown | A | Z | Home | J | T | E
        )
    )
}

/// Puts the camera on the ground under the pointer, or else in the middle of the grid.
fn stand(state: &mut State, scene: &SceneArea, ground: &GroundProjection) {
    let place = scene.pointer().and_then(|point| ground.place(point)).filter(|place| is_on_grid(*place));
    let stand = place.unwrap_or(DVec2::splat(0.5)).extend(EYE_HEIGHT * ground.extent()).as_vec3();
    state.set_flat(false);
    let camera = &mut state.view_mut().camera;
    *camera = Camera { yaw: camera.yaw, pitch: 0.0, stand: Some(stand.into()), ..Camera::HOME };
}

/// Orbits, pans and zooms by this frame's drag, scrolling and pinch.
fn follow_pointer(state: &mut State, scene: &SceneArea) {
    let response = &scene.response;
    let CameraMove { drag, zoom, about, twist, fingers } = scene.camera_move();
    let side = response.rect.size().min_elem().max(1.0);
    if state.shown().is_flat() {
        let camera = &mut state.view_mut().camera;
        camera.slide((-drag / side).into());
        let factor = camera.magnify(zoom);
        // This keeps the cell under the pointer where it is.
        camera.slide(((about - response.rect.center()) / side * (factor - 1.0)).into());
        return;
    }
    // A tool that has the left button leaves orbiting to the right.
    let orbit_button =
        if state.focus().pen().is_some() { PointerButton::Secondary } else { PointerButton::Primary };
    let orbits = match fingers {
        0 => response.dragged_by(orbit_button) && !response.ctx.input(|input| input.modifiers.shift),
        _ => fingers >= ORBIT_FINGERS,
    };
    let camera = &mut state.view_mut().camera;
    if orbits {
        camera.orbit(drag.x * DEGREES_PER_POINT, drag.y * DEGREES_PER_POINT);
    } else {
        // The ground is foreshortened, and should still follow the pointer.
        let slant = camera.pitch.to_radians().sin().abs().max(MIN_SLANT);
        camera.travel([-drag.x / side, 0.0, drag.y / side / slant]);
    }
    // The ground turns with the fingers, so the camera goes the other way.
    camera.yaw -= twist.to_degrees();
    camera.magnify(zoom);
}

impl Tool for CameraControl {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        let shown = state.shown();
        let is_drawing = state.focus().pen().is_some();
        let mut keys = Vec::new();
        if !shown.is_level() {
            keys.push(("T", if shown.is_flat() { "3D view" } else { "flat view" }));
        }
        match (shown.is_flat(), is_drawing) {
            (true, true) => keys.push(("Arrows", "pan")),
            (true, false) => keys.extend([("Arrows", "pan"), ("A Z", "zoom"), ("Mouse", "pan, zoom")]),
            (false, true) => keys.extend([("Right drag", "orbit"), ("Shift+drag", "pan")]),
            (false, false) => keys.extend([
                ("Arrows", "move, turn"),
                ("A Z", "rise, sink"),
                ("PgUp PgDn", "look"),
                ("Mouse", "orbit, pan, zoom"),
            ]),
        }
        if !is_drawing {
            if shown.is_terrain() {
                keys.push((
                    "J",
                    if state.view().camera.stand.is_some() { "fly again" } else { "stand here" },
                ));
            }
            keys.extend([("Home", "see it all"), ("E", "edges")]);
        }
        keys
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
            follow_pointer(state, scene);
        }
        Ok(())
    }
}
