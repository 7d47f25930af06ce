//! The numbers that a frame's shaders are given.

use glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::bounds::Bounds;
use super::terrain::{MIN_RANGE, QUADS};
use super::{FALSE_COLOURS, Quality, Scene, relief};
use crate::art::land::{materials_of, water};
use crate::art::models::linear;
use crate::base::Fixed;
use crate::compute::uniform;
use crate::ops::Layer;

uniform! {
    #[derive(Default)]
    pub struct Frame {
        clip_from_world: Mat4,
        ray_from_clip: Mat3,
        eye: Vec3,
        span: f32,
        size: UVec2,
        relief_extent: Vec2,
        block: u32,
        datum: f32,
        height_scale: f32,
        sea: f32,
        clarity: f32,
        base: f32,
        lod_range: f32,
        lod_lift: f32,
        footprint: f32,
        clear_air: f32,
        relief: Vec2,
        overlay_range: Vec2,
        sun: Vec3,
        plain_colours: Mat3,
        false_colours: Mat4,
        water_colours: Mat4,
    }
}

/// Far below any ground.
const NO_SEA: f32 = -1e20;

impl Frame {
    pub(super) fn new(scene: &Scene, bounds: &Bounds, quality: Quality) -> Self {
        let Scene { subject, view, .. } = *scene;
        let pixels = UVec2::from(scene.pixels).as_vec2();
        let projection = match subject {
            _ if !view.flat => view.camera.perspective(bounds, pixels),
            Layer::Dungeon => view.camera.overhead([Vec2::ZERO, bounds.size - 1.0], 1.0, [-3.0, 3.0], pixels),
            Layer::Level => view.camera.over_level(scene.level_extent, pixels),
            Layer::Height | Layer::Cells => {
                // A preview lies where its full grid would, which has a whole number of pixels to a cell.
                let cell = (scene.size.spans() / scene.full_size.spans()).max_element() as f32;
                let area = [Vec2::splat(-0.5 * cell), bounds.size - 1.0 + 0.5 * cell];
                view.camera.overhead(area, cell, [-1.0, 1.0], pixels)
            }
        };
        let lod_range = projection.focal_length / (QUADS as f32 * quality.quad_pixels);
        let cells = subject == Layer::Cells;
        let block = relief::block(scene.size, cells);
        let [bearing, height] = view.sun.map(f32::to_radians);
        let sea_depth = scene.sea_level.map(|level| level - scene.extremes[0].to_f64());
        let materials = materials_of(scene.climate);
        Self {
            clip_from_world: projection.clip_from_world,
            ray_from_clip: projection.ray_from_clip,
            eye: projection.eye,
            span: bounds.span,
            size: bounds.size.as_uvec2(),
            relief_extent: (UVec2::from(relief::texels(scene.size, cells)) * block).as_vec2(),
            block,
            datum: bounds.datum(),
            height_scale: bounds.vertical / Fixed::ONE.0 as f32,
            sea: bounds.sea.unwrap_or(NO_SEA),
            relief: Vec2::new(bounds.low, (bounds.high - bounds.low).max(1e-3)),
            overlay_range: scene
                .overlay_range
                .map_or(Vec2::Y, |range| range.map(|end| end.to_f64() as f32).into()),
            false_colours: Mat4::from_cols_array_2d(&FALSE_COLOURS.map(|[red, green, blue]| {
                (Vec4::from([red, green, blue, 255].map(f32::from)) / 255.0).into()
            })),
            water_colours: Mat4::from_cols_array_2d(
                &water::COLOURS.map(|colour| colour.map(|byte| f32::from(byte) / 255.0)),
            ),
            plain_colours: Mat3::from_cols_array_2d(
                &[0, 1, 3].map(|index| linear(materials[index].rgb()).into()),
            ),
            clarity: water::clarity(scene.cell_size * scene.size.spans().max_element(), sea_depth) as f32
                * bounds.vertical,
            sun: Vec3::new(bearing.sin() * height.cos(), height.sin(), -bearing.cos() * height.cos()),
            clear_air: projection
                .eye
                .distance(projection.eye.clamp(Vec3::Y * bounds.low, bounds.size.extend(bounds.high).xzy())),
            base: bounds.base(),
            lod_range: if view.flat {
                0.0
            } else {
                lod_range.clamp(MIN_RANGE * quality.patch_quads as f32 / QUADS as f32, 32.0)
            },
            lod_lift: (projection.eye.y - bounds.high).max(bounds.low - projection.eye.y).max(0.0),
            footprint: 1.0 / projection.focal_length,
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
