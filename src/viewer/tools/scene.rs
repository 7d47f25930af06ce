//! The part of the window that shows the scene, as the tools are given it on each frame.
//!
//! A *point* is a position on the screen, in egui's logical pixels. A *place* is a position in what is shown.

use egui::{PointerButton, Pos2, Rect, Ui};
use glam::{DVec2, Mat4, Vec2, Vec3, Vec3Swizzles};

use super::projection::GroundProjection;
use crate::render::CellFraming;
use crate::viewer::state::State;

/// How far outside the scene a cell's point may be, in pixels. One that was further would cost an `f32` the digits
/// that place the visible end of a line.
const MAX_PIXEL: f64 = 1e6;

/// The scene's input for one frame, and the means to paint over it.
pub struct SceneArea {
    pub response: egui::Response,
    pub painter: egui::Painter,
    pub clip_from_world: Mat4,
    /// Where the cells lie in the scene's pixels.
    pub framing: CellFraming,
    pub pixels_per_point: f32,
    /// Where the ground lies, while the terrain is on screen.
    pub ground: Option<GroundProjection>,
    /// Text that was pasted in this frame, until a tool takes it.
    pub pasted: Option<String>,
    /// Whether a tool has used the drag, so that the camera should not follow it.
    pub is_drag_taken: bool,
}

/// What the left button has done on the scene in this frame. A press with Shift is the camera's, and is left out.
#[derive(Default)]
pub struct PenMoves {
    /// Whether the button went down in this frame.
    pub began: bool,
    /// Whether the button is down at the end of the frame.
    pub is_down: bool,
    /// Every point at which the button was down. A slow frame has many.
    pub path: Vec<Pos2>,
}

impl SceneArea {
    /// Starts a frame in which the scene fills `rect`.
    pub fn new(ui: &Ui, rect: Rect, state: &State, pasted: Option<String>) -> Self {
        let pixels_per_point = ui.pixels_per_point();
        let pixels = [rect.width(), rect.height()].map(|side| (side * pixels_per_point) as u32);
        Self {
            ground: GroundProjection::new(state, rect, ui.painter_at(rect)),
            response: ui.interact(rect, egui::Id::unique("scene"), egui::Sense::CLICK | egui::Sense::DRAG),
            painter: ui.painter_at(rect),
            pixels_per_point,
            clip_from_world: state.viewport().last_frame().clip_from_world,
            framing: state.shown().framing(pixels),
            pasted,
            is_drag_taken: false,
        }
    }

    /// Where the pointer is, if it is over the scene or is dragging from it.
    pub fn pointer(&self) -> Option<Pos2> {
        self.response.hover_pos().or(self.response.interact_pointer_pos())
    }

    /// Where the button that is down was pressed.
    pub fn press_origin(&self) -> Option<Pos2> {
        self.response.ctx.input(|input| input.pointer.press_origin())
    }

    /// How far the pointer has been dragged in this frame, or zero if a tool has used the drag.
    pub fn free_drag(&self) -> egui::Vec2 {
        if self.is_drag_taken { egui::Vec2::ZERO } else { self.response.drag_delta() }
    }

    /// What the left button has done in this frame. It is read from the raw events, so that no point is lost.
    pub fn pen_moves(&self) -> PenMoves {
        let scene = &self.response;
        let has_shift = scene.ctx.input(|input| input.modifiers.shift);
        let is_on_scene = |point| {
            scene.rect.contains(point)
                && scene.ctx.layer_id_at(point).is_none_or(|layer| layer == scene.layer_id)
        };
        let was_down = scene.ctx.data(|data| data.get_temp(scene.id)).unwrap_or(false);
        let mut moves = PenMoves { is_down: was_down, ..PenMoves::default() };
        for event in scene.ctx.input(|input| input.events.clone()) {
            match event {
                egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                    let begins =
                        pressed && !has_shift && is_on_scene(pos) && !egui::Popup::is_any_open(&scene.ctx);
                    if moves.is_down || begins {
                        moves.path.push(pos);
                    }
                    moves.began |= begins;
                    moves.is_down = begins;
                }
                egui::Event::PointerMoved(pos) if moves.is_down => moves.path.push(pos),
                _ => {}
            }
        }
        moves.is_down &= scene.ctx.input(|input| input.pointer.primary_down());
        moves
    }

    /// Ends the frame, once every tool has had it, by noting for the next whether the pen is down.
    pub fn finish(&self) {
        let is_down = self.pen_moves().is_down;
        self.response.ctx.data_mut(|data| {
            data.insert_temp(self.response.id, is_down);
        });
    }

    /// The place in an asteroid level that is under a point.
    pub fn level_place(&self, point: Pos2) -> DVec2 {
        let clip = (point - self.response.rect.center()) / self.response.rect.size() * 2.0;
        self.clip_from_world.inverse().project_point3(Vec3::new(clip.x, -clip.y, 0.5)).xz().as_dvec2()
    }

    /// The point at which a place in an asteroid level is drawn.
    pub fn level_point(&self, place: DVec2) -> Pos2 {
        let place = place.as_vec2();
        let clip = self.clip_from_world.project_point3(Vec3::new(place.x, 0.0, place.y));
        self.response.rect.center() + egui::vec2(clip.x, -clip.y) * self.response.rect.size() / 2.0
    }

    /// The length on screen, in points, of one unit of an asteroid level.
    pub fn level_scale(&self) -> f32 {
        0.5 * self.clip_from_world.x_axis.x * self.response.rect.width()
    }

    /// The place among the cells that is under a point, in cells. They may be hexagons, and anywhere on the plane.
    pub fn cell_place(&self, point: Pos2) -> DVec2 {
        let pixel = (point - self.response.rect.min) * self.pixels_per_point;
        self.framing.place(DVec2::new(pixel.x.into(), pixel.y.into()))
    }

    /// The cell that is under a point.
    pub fn cell_at(&self, point: Pos2) -> glam::I64Vec2 {
        self.framing.cell(self.cell_place(point))
    }

    /// The point at which a place among the cells is drawn.
    pub fn cell_point(&self, place: DVec2) -> Pos2 {
        let Vec2 { x, y } =
            self.framing.pixel(place).clamp(DVec2::splat(-MAX_PIXEL), DVec2::splat(MAX_PIXEL)).as_vec2();
        self.response.rect.min + egui::vec2(x, y) / self.pixels_per_point
    }
}
