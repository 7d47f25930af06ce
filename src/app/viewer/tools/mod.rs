//! The tools. Each is one file, with its own keys, bar and use of the mouse, and is listed in [`all`].

mod camera;
pub mod draw;
pub mod level;
mod life;
mod replay;
mod steps;

use egui::{Pos2, Ui};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use super::state::{Event, State};
use crate::base::Result;
use crate::ops::Layer;

/// An earlier tool has the first claim on a key or a drag.
pub fn all() -> Vec<Box<dyn Tool>> {
    vec![
        Box::new(steps::StepKeys),
        Box::new(replay::Replay::default()),
        Box::new(level::LevelEditor::default()),
        Box::new(life::LifePlayer::default()),
        Box::new(draw::DrawCells::default()),
        Box::new(camera::CameraControl),
    ]
}

/// A key is named as in `g`, `+`, `Space` or `ctrl+shift+s`.
pub trait Tool: std::any::Any {
    /// Its keys and what they do, for the on-screen list.
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Says whether it took the key.
    fn press(&mut self, state: &mut State, key: &str) -> Result<bool>;

    /// Called each frame, with the keys that are down.
    fn tick(&mut self, _: &mut State, _seconds: f32, _held: &[&str]) -> Result<()> {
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

/// The part of the window that shows the scene.
pub struct SceneArea {
    pub response: egui::Response,
    pub painter: egui::Painter,
    pub clip_from_world: Mat4,
    pub pasted: Option<String>,
    /// Whether a tool has taken the drag.
    pub taken: bool,
}

impl SceneArea {
    /// The place on the ground under a point of the screen, in the flat view.
    pub fn place(&self, point: Pos2) -> Vec2 {
        let clip = (point - self.response.rect.center()) / self.response.rect.size() * 2.0;
        self.clip_from_world.inverse().project_point3(Vec3::new(clip.x, -clip.y, 0.5)).xz()
    }

    pub fn point(&self, place: Vec2) -> Pos2 {
        let clip = self.clip_from_world.project_point3(Vec3::new(place.x, 0.0, place.y));
        self.response.rect.center() + egui::vec2(clip.x, -clip.y) * self.response.rect.size() / 2.0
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
    !hidden && (state.subject() == Some(Layer::Cells) || matches!(state.drawing, Some((Layer::Cells, _))))
}
