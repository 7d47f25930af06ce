//! All that one frame shows, gathered from a world. The passes read this, and never the world itself.

use std::sync::Arc;

use glam::Vec2;

use super::View;
use super::bounds::Bounds;
use super::cell_scene::CellScene;
use super::gpu_field::GpuField;
use super::land::LandScene;
use super::overlay::Overlay;
use crate::art::Sprite;
use crate::base::{Fixed, Size};
use crate::dungeon::Dungeon;
use crate::ops::Layer;
use crate::recipe::Climate;

/// What one frame shows.
pub struct Scene {
    pub view: View,
    /// The width and the height of the picture.
    pub pixels: [u32; 2],
    /// The layer that the view frames.
    pub subject: Layer,
    /// The size of the world's grid.
    pub size: Size,
    /// The size of the grid that the world is a preview of, or else `size`.
    pub full_size: Size,
    /// The distance between the grid's points, in lengths.
    pub cell_size: f64,
    /// The height of the sea, if one is drawn.
    pub sea_level: Option<f64>,
    pub climate: Climate,
    /// The heights or the cells that are drawn as ground.
    pub ground: Option<GpuField>,
    /// Cells that cannot be drawn as ground, and are drawn in its place.
    pub cells: Option<CellScene>,
    /// The colour, the water and the objects on the ground.
    pub land: LandScene,
    /// Whether the user has given textures.
    pub is_textured: bool,
    /// The height of the ground or the water where the camera stands.
    pub underfoot: Fixed,
    pub overlay: Option<Overlay<GpuField>>,
    /// The lowest and the highest value of an overlay in false colour.
    pub overlay_range: Option<[Fixed; 2]>,
    /// The lowest and the highest ground. On a GPU they arrive a frame or two late.
    pub extremes: [Fixed; 2],
    /// Whether `extremes` were measured on the ground as it is now.
    pub extremes_are_current: bool,
    /// The lowest and the highest ground that the camera frames. A tool can hold them still while `extremes` change.
    pub framed_extremes: [Fixed; 2],
    /// The floor of a dungeon, if that is the subject.
    pub dungeon: Option<Arc<Dungeon>>,
    /// The width and the height of an asteroid level, in its own units.
    pub level_extent: Vec2,
    /// The sprites of an asteroid level, from back to front, if that is the subject.
    pub sprites: Vec<Sprite>,
}

impl Scene {
    /// Where the scene lies in world space.
    pub(super) fn bounds(&self) -> Bounds {
        if let Some(map) = &self.dungeon {
            return Bounds::of_dungeon(map.width, map.height);
        }
        let size = self.size.sides().as_vec2();
        let vertical = self.view.exaggeration / self.cell_size as f32;
        let in_world = |height: Fixed| height.to_f64() as f32 * vertical;
        let [low, highest_ground] = self.extremes.map(in_world);
        let sea_level = self.sea_level.map(|level| level as f32 * vertical);
        let sea = sea_level.filter(|sea| *sea >= low);
        let [framed_low, framed_high] = self.framed_extremes.map(in_world);
        Bounds {
            size,
            span: size.max_element(),
            vertical,
            low,
            high: highest_ground.max(sea.unwrap_or(highest_ground)),
            framed: [framed_low, framed_high.max(sea_level.unwrap_or(framed_high))],
            sea,
            underfoot: in_world(self.underfoot).max(sea.unwrap_or(low)),
            framed_radius: None,
        }
    }
}
