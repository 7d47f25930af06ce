//! What one frame shows, and the numbers that its shaders are given.

use glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::patches::{MIN_RANGE, QUADS};
use super::stage::Stage;
use super::{Quality, View, relief};
use crate::gpu::uniform;
use crate::world::HeightSource;
use crate::{Heights, Layer, World};

uniform!(
    pub(crate) struct Frame {
        clip_from_world: Mat4,
        ray_from_clip: Mat3,
        eye: Vec3,
        span: f32,
        dungeon_corner: Vec3,
        tile_size: f32,
        size: UVec2,
        relief_extent: Vec2,
        block: u32,
        datum: f32,
        height_scale: f32,
        sea: f32,
        murk: f32,
        base: f32,
        lod_range: f32,
        lod_lift: f32,
        footprint: f32,
        relief: Vec2,
    }
);

/// Far below any ground.
const NO_SEA: f32 = -1e20;

/// The layer that the ground shows. The flat view shows whichever changed last, and a level is always flat.
pub fn subject(world: &World, view: &View) -> Layer {
    match world.contents.changed.last() {
        Some(layer) if view.flat || *layer == Layer::Level => *layer,
        _ if world.contents.heights == HeightSource::Cells => Layer::Cells,
        _ => Layer::Height,
    }
}

impl Frame {
    pub(super) fn new(world: &World, stage: &Stage, view: &View, pixels: [u32; 2], quality: Quality) -> Self {
        let (subject, pixels) = (subject(world, view), UVec2::from(pixels).as_vec2());
        let dungeon = stage.dungeon.unwrap_or_default();
        let lens = match subject {
            _ if !view.flat => view.camera.perspective(stage, pixels),
            Layer::Dungeon => {
                let (corner, tile) = (dungeon.corner, dungeon.tile_size);
                let depths = [corner.y - 3.0 * tile, corner.y + 3.0 * tile];
                view.camera.overhead([corner.xz(), corner.xz() + dungeon.extent], tile, depths, pixels)
            }
            Layer::Level => {
                let extent = world.level().map_or(Vec2::ONE, |level| level.extent().as_vec2());
                // With so small a unit, the scale is never rounded to whole pixels.
                view.camera.overhead([Vec2::ZERO, extent], 1e-9, [-1.0, 1.0], pixels)
            }
            _ => view.camera.overhead([Vec2::splat(-0.5), stage.size - 0.5], 1.0, [-1.0, 1.0], pixels),
        };
        let cells = subject == Layer::Cells;
        let block = relief::block(world.size(), cells);
        Self {
            clip_from_world: lens.clip_from_world,
            ray_from_clip: lens.ray_from_clip,
            eye: lens.eye,
            span: stage.span,
            dungeon_corner: dungeon.corner,
            tile_size: dungeon.tile_size,
            size: stage.size.as_uvec2(),
            relief_extent: (UVec2::from(relief::texels(world.size(), cells)) * block).as_vec2(),
            block,
            datum: stage.datum(),
            height_scale: stage.vertical / Heights::ONE as f32,
            sea: stage.sea.unwrap_or(NO_SEA),
            relief: Vec2::new(stage.low, (stage.high - stage.low).max(1e-3)),
            murk: stage.murk(),
            base: stage.base(),
            lod_range: if view.flat {
                0.0
            } else {
                (lens.focal_length / (QUADS as f32 * quality.quad_pixels)).clamp(MIN_RANGE, 32.0)
            },
            lod_lift: (lens.eye.y - stage.high).max(stage.low - lens.eye.y).max(0.0),
            footprint: 1.0 / lens.focal_length,
        }
    }

    /// How many of the finest levels of patches can have pixels finer than the relief pyramid's base.
    pub fn detail_levels(&self, flat: bool) -> u32 {
        if flat {
            return if self.footprint < self.block.min(30) as f32 { u32::MAX } else { 0 };
        }
        let finest_pixel = |level: u32| 0.5 * self.lod_range * (QUADS << level) as f32 * self.footprint;
        (1..16).find(|level| finest_pixel(*level) >= self.block as f32).unwrap_or(16)
    }
}
