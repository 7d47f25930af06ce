//! Draws the ground as instances of one square patch of triangles, which the vertex shader raises to the heights.
//!
//! The method is continuous distance-dependent level of detail (CDLOD; Strugar, 2009). The grid is a quadtree,
//! whose squares are split until each is fine enough for its distance from the eye. `lod.rs` defines the terms. A
//! grid that is too large for one binding of its buffer is drawn in *bands* of rows. *Walls* close the sides of the
//! block of ground.

use glam::{UVec2, Vec3, Vec3Swizzles, Vec4};

use super::DrawContext;
use super::lod::PATCH_QUADS;
use super::overlay::Overlay;
use super::resources::{PipelineSpec, Resources};
use crate::base::{Result, SharedSort, batches};
use crate::compute::{Shader, shader};

const SHADER: Shader = shader!("render/terrain");

/// One instance of the patch, as the vertex shader takes it.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Patch {
    /// The column of its north-west corner.
    x: u32,
    /// The row of its north-west corner.
    y: u32,
    /// The patch has a vertex every 2 to this power of cells.
    level: u32,
    /// For a wall, the side of the patch that it is under: 0 to 3 for west, east, north and south.
    side: u32,
}

pub struct TerrainPass {
    /// The triangles of the whole patch, and then those of its north-west quarter. Each runs row by row, so that
    /// its first row alone can draw a wall.
    indices: wgpu::Buffer,
}

impl TerrainPass {
    pub fn new(Resources { gpu, .. }: &Resources) -> Self {
        let row = PATCH_QUADS as u16 + 1;
        let corners = |quads: u16| (0..quads).flat_map(move |y| (0..quads).map(move |x| y * row + x));
        let corners = corners(PATCH_QUADS as u16).chain(corners(PATCH_QUADS as u16 / 2));
        let indices =
            Vec::from_iter(corners.flat_map(|at| [at, at + row, at + row + 1, at, at + row + 1, at + 1]));
        Self { indices: gpu.buffer_of("patch", bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX) }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, context: &DrawContext) -> Result<()> {
        let DrawContext { resources, scene, frame, target, quality, .. } = context;
        let Some(ground) = &scene.ground else { return Ok(()) };
        let flat = scene.view.flat;
        let quads = quality.patch_quads;
        let first_index = if quads < PATCH_QUADS { 6 * PATCH_QUADS * PATCH_QUADS } else { 0 };
        let block = frame.block;
        // A pixel reads a block around itself, and a multisampled one may lie a little outside its patch.
        let halo = block + 3;
        let band_rows = ground.band_rows(halo)?;
        let spec = |vertex, fragment| {
            target
                .instanced(SHADER, vertex, fragment)
                .switch("CELLS", ground.is_cells)
                .switch("QUARTERS", quads < PATCH_QUADS)
        };
        let top = if flat && ground.is_cells {
            spec("top", "shade_cells")
        } else {
            spec("top", "shade_top")
                .switch("COLOURED", scene.land.colour.is_some())
                .switch("TEXTURED", scene.is_textured)
                .switch("LAKES", scene.land.shores.is_some())
                .switch("OBJECTS", !scene.land.stands.is_empty())
                .switch("CONTOURS", scene.contour_interval().is_some())
                .switch("HILLSHADE", scene.view.hillshade && !ground.is_cells)
                .switch("TINT", matches!(scene.overlay, Some(Overlay::Tint(_))))
                .switch("FALSE_COLOUR", matches!(scene.overlay, Some(Overlay::FalseColour(_))))
        };
        // The ground's underside shows only from within the block, and costs a software driver a fifth of its time.
        let top = PipelineSpec { cull_mode: (!quality.is_fine).then_some(wgpu::Face::Back), ..top };
        let detail_levels = if block > 1 { frame.detail_levels(flat) } else { 0 };
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);

        for (first_row, rows) in batches(ground.size.height, band_rows) {
            let mut patches = Vec::new();
            for (x, _) in batches(ground.size.width, band_rows) {
                add_patches(context, UVec2::new(x, first_row), (band_rows / quads).ilog2(), &mut patches);
            }
            // Nearest first, so that what they hide is not shaded.
            patches
                .order_by_key(|patch| frame.eye.xz().distance(UVec2::new(patch.x, patch.y).as_vec2()) as u32);
            let mut walls = Vec::new();
            if !flat {
                walls.extend(patches.iter().flat_map(|patch| walls_of(context, *patch)));
            }
            let (near, far): (Vec<Patch>, _) = patches.iter().partition(|patch| patch.level < detail_levels);
            resources.bind_rows(pass, &ground.gpu_grid, &(first_row..first_row + rows), halo);
            let draws = [
                (near, top.clone().switch("DETAIL", true), quads),
                (far, top.clone(), quads),
                (walls, spec("side", "shade_side"), 1),
            ];
            for (instances, spec, quad_rows) in draws.iter().filter(|(instances, ..)| !instances.is_empty()) {
                resources.set_instances(pass, spec, instances);
                pass.draw_indexed(
                    first_index..first_index + 6 * quads * quad_rows,
                    0,
                    0..instances.len() as u32,
                );
            }
        }
        Ok(())
    }
}

/// Adds the visible patches that cover one square of the quadtree.
fn add_patches(context: &DrawContext, corner: UVec2, level: u32, patches: &mut Vec<Patch>) {
    let DrawContext { scene, bounds, frame, .. } = context;
    let last = scene.size.sides() - 1;
    let side = context.quality.patch_quads << level;
    let [low, high] = [corner, (corner + side).min(last)].map(|point| point.as_vec2());
    let corners = [(low - 0.5).extend(bounds.base()).xzy(), (high + 0.5).extend(bounds.high).xzy()];
    if corner.cmpge(last).any() || !may_show(context, corners[0], corners[1]) {
        return;
    }
    let distance = (frame.eye.xz().clamp(low, high) - frame.eye.xz()).extend(frame.lod_lift).length();
    // A square is split if the eye is within the range of the next finer level. A range of 0 never splits one.
    if level == 0 || distance >= frame.lod_range * ((PATCH_QUADS / 2) << level) as f32 {
        patches.push(Patch { x: corner.x, y: corner.y, level, side: 0 });
        return;
    }
    for child in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
        add_patches(context, corner + child * (side / 2), level - 1, patches);
    }
}

/// The walls under those of a patch's sides that lie on the grid's border.
fn walls_of(context: &DrawContext, patch: Patch) -> impl Iterator<Item = Patch> + use<> {
    let Patch { x, y, level, .. } = patch;
    let last = context.scene.size.sides() - 1;
    let side = context.quality.patch_quads << level;
    let on_border = [x == 0, x + side >= last.x, y == 0, y + side >= last.y];
    (0..4).filter(move |&wall| on_border[wall as usize]).map(move |wall| Patch { side: wall, ..patch })
}

/// Whether any of the box between two corners may be in the picture. It is always true while the range of heights
/// is out of date, since the box may then be wrong.
pub fn may_show(DrawContext { scene, frame, .. }: &DrawContext, low: Vec3, high: Vec3) -> bool {
    let [x, y, w] = [0, 1, 3].map(|row| frame.clip_from_world.row(row));
    let reaches_inside = |plane: Vec4| {
        plane.dot(Vec3::select(plane.truncate().cmpge(Vec3::ZERO), high, low).extend(1.0)) >= 0.0
    };
    let can_cull = scene.view.flat || scene.extremes_are_current;
    !can_cull || [w + x, w - x, w + y, w - y].into_iter().all(reaches_inside)
}
