//! The tools. Each is one file, with its own keys, bar and use of the mouse, and is listed in [`all`].

pub mod brush;
mod camera;
pub mod cells;
pub mod draw;
mod floors;
mod ground;
mod handles;
pub mod lens;
pub mod level;
mod life;
mod plane;
mod replay;
pub mod select;
mod shapes;
pub mod steps;

use std::pin::Pin;

use egui::{PointerButton, Pos2, Ui};
use glam::{DVec2, Mat4, Vec2, Vec3, Vec3Swizzles};

use super::state::{Event, State};
use crate::base::Result;
use crate::ops::{CELLS, HEIGHT, Layer, Target};
use crate::params::{FieldName, Params};
use crate::recipe::Step;
use crate::render::Framing;
use lens::Lens;

/// An earlier tool has the first claim on a key or a drag.
pub fn all() -> Vec<Box<dyn AnyTool>> {
    vec![
        Box::new(steps::StepKeys),
        Box::new(ground::GroundBar),
        Box::new(brush::Sculptor::default()),
        Box::new(shapes::ShapeDrawer::default()),
        Box::new(handles::Handles::default()),
        Box::new(replay::Replay::default()),
        Box::new(floors::Floors),
        Box::new(level::LevelEditor::default()),
        Box::new(life::LifePlayer::default()),
        Box::new(draw::DrawCells::default()),
        Box::new(select::SelectCells::default()),
        Box::new(plane::PlaneCamera::default()),
        Box::new(camera::CameraControl::default()),
    ]
}

/// A key is named as in `g`, `+`, `Space` or `ctrl+shift+s`. Only `press` and `tick` can wait for the GPU.
pub trait Tool: std::any::Any {
    /// Its keys and what they do, for the on-screen list.
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Says whether it took the key.
    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool>
    where
        Self: Sized;

    /// Called each frame, with the keys that are down.
    async fn tick(&mut self, _: &mut State, _seconds: f32, _held: &[&str]) -> Result<()>
    where
        Self: Sized,
    {
        Ok(())
    }

    /// Whether it needs frames though the user does nothing.
    fn is_moving(&self, _: &State) -> bool {
        false
    }

    /// Follows the mouse and paints over the scene.
    fn point(&mut self, _: &mut State, _: &mut SceneArea) -> Result<()> {
        Ok(())
    }

    /// Whether it has anything for the bar under the scene.
    fn has_bar(&self, _: &State) -> bool {
        false
    }

    fn bar(&mut self, _: &mut Ui, _: &mut State) -> Result<()> {
        Ok(())
    }

    fn notice(&mut self, _: &State, _: Event) {}
}

type Waiting<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

/// A tool of any type.
pub trait AnyTool: Tool {
    fn start_press<'a>(&'a mut self, state: &'a mut State, key: &'a str) -> Waiting<'a, bool>;
    fn start_tick<'a>(&'a mut self, state: &'a mut State, seconds: f32, held: &'a [&str]) -> Waiting<'a, ()>;
}

impl<T: Tool> AnyTool for T {
    fn start_press<'a>(&'a mut self, state: &'a mut State, key: &'a str) -> Waiting<'a, bool> {
        Box::pin(self.press(state, key))
    }

    fn start_tick<'a>(&'a mut self, state: &'a mut State, seconds: f32, held: &'a [&str]) -> Waiting<'a, ()> {
        Box::pin(self.tick(state, seconds, held))
    }
}

/// The part of the window that shows the scene.
pub struct SceneArea {
    pub response: egui::Response,
    pub painter: egui::Painter,
    pub clip_from_world: Mat4,
    pub framing: Framing,
    pub pixels_per_point: f32,
    /// While the terrain is on screen.
    pub lens: Option<Lens>,
    pub pasted: Option<String>,
    /// Whether a tool has taken the drag.
    pub taken: bool,
}

/// What the left button has done on the scene in this frame. With Shift it is the camera's.
#[derive(Default)]
pub struct PenMoves {
    pub began: bool,
    pub is_down: bool,
    /// Every point that it was down at. A slow frame has many.
    pub path: Vec<Pos2>,
}

impl SceneArea {
    pub fn pointer(&self) -> Option<Pos2> {
        self.response.hover_pos().or(self.response.interact_pointer_pos())
    }

    pub fn pen(&self) -> PenMoves {
        let scene = &self.response;
        let (events, is_down, is_camera) = scene
            .ctx
            .input(|input| (input.events.clone(), input.pointer.primary_down(), input.modifiers.shift));
        let is_on_scene = |point| {
            scene.rect.contains(point)
                && scene.ctx.layer_id_at(point).is_none_or(|layer| layer == scene.layer_id)
        };
        let was_down = scene.ctx.data(|data| data.get_temp(scene.id)).unwrap_or(false);
        let mut moves = PenMoves { is_down: was_down, ..PenMoves::default() };
        for event in events {
            match event {
                egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                    let begins =
                        pressed && !is_camera && is_on_scene(pos) && !egui::Popup::is_any_open(&scene.ctx);
                    moves.began |= begins;
                    moves.path.extend((moves.is_down || begins).then_some(pos));
                    moves.is_down = begins;
                }
                egui::Event::PointerMoved(pos) if moves.is_down => moves.path.push(pos),
                _ => {}
            }
        }
        moves.is_down &= is_down;
        moves
    }

    /// Ends the frame, once every tool has had it.
    pub fn finish(&self) {
        let is_down = self.pen().is_down;
        self.response.ctx.data_mut(|data| _ = data.insert_temp(self.response.id, is_down));
    }

    /// The place on the ground under a point of the screen, in the flat view.
    pub fn place(&self, point: Pos2) -> Vec2 {
        let clip = (point - self.response.rect.center()) / self.response.rect.size() * 2.0;
        self.clip_from_world.inverse().project_point3(Vec3::new(clip.x, -clip.y, 0.5)).xz()
    }

    pub fn point(&self, place: Vec2) -> Pos2 {
        let clip = self.clip_from_world.project_point3(Vec3::new(place.x, 0.0, place.y));
        self.response.rect.center() + egui::vec2(clip.x, -clip.y) * self.response.rect.size() / 2.0
    }

    /// The same two for cells, which may be hexagons and anywhere on the plane.
    pub fn cell_place(&self, point: Pos2) -> DVec2 {
        let pixel = (point - self.response.rect.min) * self.pixels_per_point;
        self.framing.place(DVec2::new(pixel.x.into(), pixel.y.into()))
    }

    pub fn cell_point(&self, place: DVec2) -> Pos2 {
        // What is far out of sight must not lose the digits of what is in it.
        let Vec2 { x, y } = self.framing.pixel(place).clamp(DVec2::splat(-1e6), DVec2::splat(1e6)).as_vec2();
        self.response.rect.min + egui::vec2(x, y) / self.pixels_per_point
    }

    /// Points in a cell or a unit.
    pub fn scale(&self) -> f32 {
        0.5 * self.clip_from_world.x_axis.x * self.response.rect.width()
    }

    pub fn press_origin(&self) -> Option<Pos2> {
        self.response.ctx.input(|input| input.pointer.press_origin())
    }
}

/// Whether the bar should be about the cells.
fn works_on_cells(state: &State) -> bool {
    let hidden = state.playback.is_some() || state.shows_level();
    !hidden
        && (state.subject() == Some(Layer::Cells) || state.has_pen(draw::KEY) || state.has_pen(select::KEY))
}

fn toggle_cell_pen(state: &mut State, key: &'static str) {
    state.toggle_pen(key, CELLS);
    if state.has_pen(key) && !state.view.flat {
        state.set_flat(true);
    }
}

/// The field that a tool draws on, while it has the left button.
fn pen_field(state: &State, key: &str) -> Option<String> {
    state.focus.pen.as_ref().filter(|pen| pen.key == key).map(|pen| pen.field.clone())
}

/// A tool goes on with the field that the last one drew on, or else takes the selected step's. A road is on the heights.
fn toggle_ground_pen(state: &mut State, key: &'static str) {
    let drawn = state.focus.pen.as_ref().map(|pen| &*pen.field).filter(|field| *field != CELLS);
    let field = drawn.or(state.selected_step().map(|(_, step)| &*step.field)).filter(|_| key != shapes::ROAD);
    state.toggle_pen(key, &String::from(field.unwrap_or(HEIGHT)));
}

fn on_field(step: &Step, field: &str) -> Result<Step> {
    step.with(Target::default().changes(|target| target.field = FieldName(field.into())))
}
