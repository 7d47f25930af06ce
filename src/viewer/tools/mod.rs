//! The tools. Each is one file, with its own keys, bar and use of the mouse, and is listed in [`all`].
//!
//! A tool implements [`Tool`]. It changes the world only by editing the recipe through [`State`], so that what it does
//! can be undone, saved and run again. The other files here hold what several tools share: `scene`, `pointer`,
//! `projection`, `pen`, `cells`, `grip`, `places`, `figures`, `dragging` and `pins`.

pub mod brush;
pub mod camera;
mod campaign;
pub mod cells;
mod dragging;
pub mod draw;
mod figures;
mod floors;
mod flow;
mod grip;
mod ground;
mod handles;
pub mod level;
mod life;
mod pen;
mod pins;
mod places;
mod plane;
pub mod pointer;
pub mod projection;
mod relief;
mod replay;
pub mod scene;
mod select;
mod shapes;
mod sites;
pub mod steps;

use std::pin::Pin;

use egui::Ui;

use super::state::shortcut::{Key, Shortcut};
use super::state::{Event, State};
use crate::base::Result;
use scene::SceneArea;

/// Every tool. An earlier one has the first claim on a key or a drag.
pub fn all() -> Vec<Box<dyn AnyTool>> {
    vec![
        Box::new(steps::StepKeys),
        Box::new(campaign::Campaign),
        Box::new(ground::GroundBar),
        Box::new(brush::Sculptor::default()),
        Box::new(shapes::ShapeDrawer::default()),
        Box::new(handles::Handles::default()),
        Box::new(sites::Sites::default()),
        Box::new(relief::Relief),
        Box::new(flow::FlowEditor::default()),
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

/// An entry in the list of keys under the scene: the keys' captions, and what they do.
pub type KeyHelp = (&'static str, &'static str);

/// One way of working in the viewer. Every method is optional. Only `press` and `tick` can wait for the GPU.
pub trait Tool: std::any::Any {
    /// The tool's entries in the list of keys: those that apply to what is on screen and to the tool in use.
    fn help(&self, _: &State) -> Vec<KeyHelp> {
        Vec::new()
    }

    /// Offers the tool a key press. Returns whether it took it, in which case no later tool is offered it.
    async fn press(&mut self, _: &mut State, _: Shortcut) -> Result<bool>
    where
        Self: Sized,
    {
        Ok(false)
    }

    /// Called on each frame, with the seconds since the last and the keys that are down.
    async fn tick(&mut self, _: &mut State, _seconds: f32, _held: &[Key]) -> Result<()>
    where
        Self: Sized,
    {
        Ok(())
    }

    /// Whether the tool needs more frames even if the user does nothing.
    fn is_moving(&self, _: &State) -> bool {
        false
    }

    /// Called on each frame, to follow the mouse and paint over the scene.
    fn point(&mut self, _: &mut State, _: &mut SceneArea) -> Result<()> {
        Ok(())
    }

    /// Whether the tool has any controls for the bar under the scene.
    fn has_bar(&self, _: &State) -> bool {
        false
    }

    /// Adds the tool's controls to the bar under the scene.
    fn bar(&mut self, _: &mut Ui, _: &mut State) -> Result<()> {
        Ok(())
    }

    /// Tells the tool of something that has happened.
    fn notice(&mut self, _: &State, _: Event) {}
}

type BoxedFuture<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

/// A [`Tool`] with its `async` methods boxed, so that they can be called on a `dyn`. Every tool implements it.
pub trait AnyTool: Tool {
    fn boxed_press<'a>(&'a mut self, state: &'a mut State, shortcut: Shortcut) -> BoxedFuture<'a, bool>;
    fn boxed_tick<'a>(
        &'a mut self,
        state: &'a mut State,
        seconds: f32,
        held: &'a [Key],
    ) -> BoxedFuture<'a, ()>;
}

impl<T: Tool> AnyTool for T {
    fn boxed_press<'a>(&'a mut self, state: &'a mut State, shortcut: Shortcut) -> BoxedFuture<'a, bool> {
        Box::pin(self.press(state, shortcut))
    }

    fn boxed_tick<'a>(
        &'a mut self,
        state: &'a mut State,
        seconds: f32,
        held: &'a [Key],
    ) -> BoxedFuture<'a, ()> {
        Box::pin(self.tick(state, seconds, held))
    }
}

/// The most time that one frame may move anything on by, in seconds, so that a slow frame causes no leap.
const MAX_FRAME_SECONDS: f32 = 0.25;
