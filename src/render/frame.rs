//! The numbers that a frame's shaders are given.

use glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::bounds::Bounds;
use super::camera::Projection;
use super::lod::{MAX_RANGE, MIN_RANGE, PATCH_QUADS};
use super::overlay::FALSE_COLOURS;
use super::scene::Scene;
use super::{Quality, relief};
use crate::art::land::{materials_of, water};
use crate::art::models::linear;
use crate::base::Fixed;
use crate::compute::uniform;
use crate::ops::Layer;

uniform! {
    /// The uniform of every drawing shader. `common/frame.wgsl` describes each field.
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
        contour_spacing: f32,
        plain_colours: Mat3,
        false_colours: Mat4,
        water_colours: Mat4,
    }
}

/// The sea level of a scene that has no sea. It is far below any ground.
const NO_SEA: f32 = -1e20;

/// The projection with which a scene's camera sees its subject.
fn projection_of(scene: &Scene, bounds: &Bounds) -> Projection {
    let camera = scene.view.camera;
    let pixels = UVec2::from(scene.pixels).as_vec2();
    if !scene.view.flat {
        return camera.perspective(bounds, pixels);
    }
    match scene.subject {
        Layer::Dungeon => camera.overhead([Vec2::ZERO, bounds.size - 1.0], 1.0, [-3.0, 3.0], pixels),
        Layer::Level => camera.over_level(scene.level_extent, pixels),
        Layer::Height | Layer::Cells => {
            // A preview lies where its full grid would, which has a whole number of pixels to a cell.
            let cell = (scene.size.spans() / scene.full_size.spans()).max_element() as f32;
            let area = [Vec2::splat(-0.5 * cell), bounds.size - 1.0 + 0.5 * cell];
            camera.overhead(area, cell, [-1.0, 1.0], pixels)
        }
    }
}

/// Four colours as the columns of a matrix, with channels from 0 to 1. A shader blends them by multiplying.
fn colour_columns(colours: [[u8; 4]; 4]) -> Mat4 {
    Mat4::from_cols_array_2d(&colours.map(|colour| colour.map(|byte| f32::from(byte) / 255.0)))
}

impl Frame {
    pub(super) fn new(scene: &Scene, bounds: &Bounds, quality: Quality) -> Self {
        let Scene { subject, view, .. } = *scene;
        let projection = projection_of(scene, bounds);
        let lod_range = if view.flat {
            0.0
        } else {
            let wanted = projection.focal_length / (PATCH_QUADS as f32 * quality.quad_pixels);
            wanted.clamp(MIN_RANGE * quality.patch_quads as f32 / PATCH_QUADS as f32, MAX_RANGE)
        };
        let nearest_ground =
            projection.eye.clamp(Vec3::Y * bounds.low, bounds.size.extend(bounds.high).xzy());
        let cells = subject == Layer::Cells;
        let block = relief::block_side(scene.size, cells);
        let [bearing, height] = view.sun.map(f32::to_radians);
        let sea_depth = scene.sea_level.map(|level| level - scene.extremes[0].to_f64());
        let materials = materials_of(scene.climate);
        // These are the materials of level ground, of slopes and of beaches.
        let plain_colours = [0, 1, 3].map(|index| linear(materials[index].rgb()).into());
        Self {
            clip_from_world: projection.clip_from_world,
            ray_from_clip: projection.ray_from_clip,
            eye: projection.eye,
            span: bounds.span,
            size: bounds.size.as_uvec2(),
            relief_extent: (UVec2::from(relief::base_size(scene.size, cells)) * block).as_vec2(),
            block,
            datum: bounds.datum(),
            height_scale: bounds.vertical / Fixed::ONE.0 as f32,
            sea: bounds.sea.unwrap_or(NO_SEA),
            relief: Vec2::new(bounds.low, (bounds.high - bounds.low).max(1e-3)),
            overlay_range: scene
                .overlay_range
                .map_or(Vec2::Y, |range| range.map(|end| end.to_f64() as f32).into()),
            false_colours: colour_columns(FALSE_COLOURS.map(|[red, green, blue]| [red, green, blue, 255])),
            water_colours: colour_columns(water::COLOURS),
            plain_colours: Mat3::from_cols_array_2d(&plain_colours),
            clarity: water::clarity(scene.cell_size * scene.size.spans().max_element(), sea_depth) as f32
                * bounds.vertical,
            sun: Vec3::new(bearing.sin() * height.cos(), height.sin(), -bearing.cos() * height.cos()),
            contour_spacing: scene.contour_interval().unwrap_or(1.0) as f32 * bounds.vertical,
            clear_air: projection.eye.distance(nearest_ground),
            base: bounds.base(),
            lod_range,
            lod_lift: (projection.eye.y - bounds.high).max(bounds.low - projection.eye.y).max(0.0),
            footprint: 1.0 / projection.focal_length,
        }
    }

    /// How many of the finest levels of patches can have pixels finer than the relief pyramid's base.
    pub fn detail_levels(&self, flat: bool) -> u32 {
        if flat {
            // The shader can count the cells in a pixel only if that is under 32 wide.
            return if self.footprint < self.block.min(30) as f32 { u32::MAX } else { 0 };
        }
        let finest_pixel = |level: u32| 0.5 * self.lod_range * (PATCH_QUADS << level) as f32 * self.footprint;
        (1..16).find(|level| finest_pixel(*level) >= self.block as f32).unwrap_or(16)
    }
}
