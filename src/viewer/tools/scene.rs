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
/// The points of scrolling that zoom by a factor of e.
const SCROLL_PER_ZOOM: f32 = 220.0;
/// How far from something a finger may land and still take it, in points. Phones' guidelines ask for 44 across.
const FINGER_REACH: f32 = 22.0;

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
    /// Whether the pointer is on something that a tool has drawn, so that later tools should ignore what lies under that.
    pub is_pointer_taken: bool,
    /// Whether the button that is down is to be ignored.
    pub is_drag_cancelled: bool,
}

/// What the mouse, the wheel and the fingers ask of the camera in this frame.
pub struct CameraMove {
    /// How far the pointer, or the middle of the fingers, has been dragged, in points.
    pub drag: egui::Vec2,
    /// The factor to zoom by.
    pub zoom: f32,
    /// The point that zooming should leave where it is.
    pub about: Pos2,
    /// How far the fingers have turned clockwise, in radians.
    pub twist: f32,
    /// The number of fingers on the scene if there are several, and otherwise 0.
    pub fingers: usize,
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
            is_pointer_taken: false,
            is_drag_cancelled: state.is_drag_cancelled(),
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

    /// Whether a point is on the scene, and not on a card or a menu that lies over it.
    fn contains(&self, point: Pos2) -> bool {
        let scene = &self.response;
        scene.rect.contains(point) && scene.ctx.layer_id_at(point).is_none_or(|layer| layer == scene.layer_id)
    }

    /// Whether the scene was clicked or tapped in this frame.
    pub fn clicked(&self) -> bool {
        self.response.clicked() && !self.is_drag_cancelled
    }

    /// Whether Ctrl or Cmd is down.
    pub fn has_ctrl(&self) -> bool {
        self.response.ctx.input(|input| input.modifiers.command)
    }

    /// Whether the user has a finger on the screen, or has just lifted it.
    fn is_touched(&self) -> bool {
        let is_touch = |event: &egui::Event| matches!(event, egui::Event::Touch { .. });
        self.response.ctx.input(|input| input.any_touches() || input.events.iter().any(is_touch))
    }

    /// How far from something the pointer may be and still take it, in points. It is `for_mouse`, or more for a finger.
    pub fn reach(&self, for_mouse: f32) -> f32 {
        if self.is_touched() { FINGER_REACH } else { for_mouse }
    }

    /// What the camera should do in this frame. A drag that a tool has used is left out.
    pub fn camera_move(&self) -> CameraMove {
        let scene = &self.response;
        let mut asked = CameraMove {
            drag: egui::Vec2::ZERO,
            zoom: 1.0,
            about: scene.rect.center(),
            twist: 0.0,
            fingers: 0,
        };
        if let Some(touch) = scene.ctx.multi_touch() {
            // Two fingers at one point have no distance between them to measure a zoom by.
            if self.contains(touch.start_pos) && touch.zoom_delta.is_normal() {
                asked = CameraMove {
                    drag: touch.translation_delta,
                    zoom: touch.zoom_delta,
                    about: touch.center_pos,
                    twist: touch.rotation_delta,
                    fingers: touch.num_touches,
                };
            }
            return asked;
        }
        if !self.is_drag_taken && !self.is_drag_cancelled {
            asked.drag = scene.drag_delta();
        }
        if let Some(pointer) = scene.hover_pos() {
            asked.about = pointer;
            asked.zoom = scene
                .ctx
                .input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / SCROLL_PER_ZOOM).exp());
        }
        asked
    }

    /// What the left button has done in this frame. It is read from the raw events, so that no point is lost.
    pub fn pen_moves(&self) -> PenMoves {
        let scene = &self.response;
        if self.is_drag_cancelled {
            return PenMoves::default();
        }
        let has_shift = scene.ctx.input(|input| input.modifiers.shift);
        let was_down = scene.ctx.data(|data| data.get_temp(scene.id)).unwrap_or(false);
        let mut moves = PenMoves { is_down: was_down, ..PenMoves::default() };
        for event in scene.ctx.input(|input| input.events.clone()) {
            match event {
                egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                    let begins =
                        pressed && !has_shift && self.contains(pos) && !egui::Popup::is_any_open(&scene.ctx);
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
