//! How the world is looked at, and what the latest frame measured of it.

use super::copies::FieldCopies;
use crate::base::Fixed;
use crate::ops::Layer;
use crate::ops::playback::Playback;
use crate::render::{Camera, View};

/// What the latest frame drew. Tools use it to find what is under the pointer.
#[derive(Default)]
pub struct LastFrame {
    /// The width and height of the scene's part of the window.
    pub pixels: [u32; 2],
    pub clip_from_world: glam::Mat4,
    /// Whether the scene was drawn from straight above, with no perspective.
    pub is_flat: bool,
    pub census: Census,
    /// The lowest and the highest value of the field that was drawn in false colour.
    pub overlay_range: Option<[Fixed; 2]>,
    /// The height between the contours, if any were drawn.
    pub contour_interval: Option<f64>,
}

/// How many cells were alive at a recent generation. Counting may lag the picture.
#[derive(Clone, Copy, Default)]
pub struct Census {
    pub generation: u64,
    pub population: u64,
}

/// The point of view, and all else that affects the picture without being part of the recipe.
pub struct Viewport {
    view: View,
    last_frame: LastFrame,
    playback: Option<Playback>,
    copies: FieldCopies,
}

impl Viewport {
    /// `pixels` stands for the scene's size until the first frame is drawn.
    pub(super) fn new(view: View, pixels: [u32; 2]) -> Self {
        let last_frame = LastFrame { pixels, ..LastFrame::default() };
        Self { view, last_frame, playback: None, copies: FieldCopies::default() }
    }

    pub(super) fn view(&self) -> &View {
        &self.view
    }

    pub(super) fn view_mut(&mut self) -> &mut View {
        &mut self.view
    }

    /// Turns to the flat view or to 3D, with the camera at its home for a layer.
    pub(super) fn reset(&mut self, flat: bool, layer: Option<Layer>) {
        self.view = View { flat, camera: Camera::home_for(layer), centre: [0.0; 2], ..self.view };
    }

    /// Sends the camera home if the layer on screen has changed to one of another scale. A level, a dungeon and the
    /// grid each have their own, so one should not open at another's zoom.
    pub(super) fn reframe(&mut self, before: Option<Layer>, now: Option<Layer>) {
        let is_map = |layer| matches!(layer, Some(Layer::Level | Layer::Dungeon));
        if before != now && (is_map(before) || is_map(now)) {
            self.view.camera = Camera::home_for(now);
        }
    }

    pub fn last_frame(&self) -> &LastFrame {
        &self.last_frame
    }

    pub fn set_last_frame(&mut self, frame: LastFrame) {
        self.last_frame = frame;
    }

    /// A level or a dungeon being built, which is shown in place of the finished one.
    pub fn playback(&self) -> Option<&Playback> {
        self.playback.as_ref()
    }

    pub fn playback_mut(&mut self) -> Option<&mut Playback> {
        self.playback.as_mut()
    }

    pub fn set_playback(&mut self, playback: Option<Playback>) {
        self.playback = playback;
    }

    pub fn copies(&self) -> &FieldCopies {
        &self.copies
    }

    pub(super) fn copies_mut(&mut self) -> &mut FieldCopies {
        &mut self.copies
    }
}
