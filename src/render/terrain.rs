//! Draws the ground, band by band, as instances of one static patch (CDLOD).

use glam::{UVec2, Vec3, Vec3Swizzles, Vec4};

use super::resources::{PipelineSpec, Resources};
use super::{Draw, Overlay};
use crate::base::{Result, runs};
use crate::compute::{Shader, shader};

const SHADER: Shader = shader!("render/terrain");
/// Quads along a patch's side, as in `terrain.wgsl`.
pub const QUADS: u32 = 32;
/// A child reaches to (range / 2 + √2) of its parent's sides, and the parent must not morph there:
/// at the shader's 0.76 of the range, that needs a range of 5.5.
pub const MIN_RANGE: f32 = 6.0;

/// The corner's x and y, the level, and for a wall its side. A patch of level n has a vertex every 2^n cells.
type Patch = [u32; 4];

pub struct TerrainPass {
    /// The patch's triangles, row by row, so that its first row can draw a wall; and then its quarter's.
    indices: wgpu::Buffer,
}

impl TerrainPass {
    pub fn new(Resources { gpu, .. }: &Resources) -> Self {
        let row = QUADS as u16 + 1;
        let corners = |quads: u16| (0..quads).flat_map(move |y| (0..quads).map(move |x| y * row + x));
        let corners = corners(QUADS as u16).chain(corners(QUADS as u16 / 2));
        let indices =
            Vec::from_iter(corners.flat_map(|at| [at, at + row, at + row + 1, at, at + row + 1, at + 1]));
        Self { indices: gpu.buffer_of("patch", bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX) }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw) -> Result<()> {
        let Draw { resources, scene, frame, target, quality, .. } = draw;
        let Some(ground) = &scene.ground else { return Ok(()) };
        let flat = scene.view.flat;
        let quads = quality.patch_quads;
        let first = if quads < QUADS { 6 * QUADS * QUADS } else { 0 };
        let block = frame.block;
        // A pixel reads a block around itself, and a multisampled one may lie a little outside its patch.
        let halo = block + 3;
        let band_rows = ground.band_rows(halo)?;
        let spec = |vertex, fragment| {
            target
                .instanced(SHADER, vertex, fragment)
                .switch("CELLS", ground.cells)
                .switch("QUARTERS", quads < QUADS)
        };
        let top = match flat && ground.cells {
            true => spec("top", "shade_cells"),
            false => spec("top", "shade_top")
                .switch("COLOURED", scene.land.colour.is_some())
                .switch("TEXTURED", scene.is_textured)
                .switch("LAKES", scene.land.shores.is_some())
                .switch("OBJECTS", !scene.land.stands.is_empty())
                .switch("TINT", matches!(scene.overlay, Some(Overlay::Tint(_))))
                .switch("FALSE_COLOUR", matches!(scene.overlay, Some(Overlay::FalseColour(_)))),
        };
        // Its underside shows only from within the block, and costs a software driver a fifth of the ground.
        let top = PipelineSpec { cull_mode: (!quality.is_fine).then_some(wgpu::Face::Back), ..top };
        let detail_levels = if block > 1 { frame.detail_levels(flat) } else { 0 };
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);

        for (first_row, rows) in runs(ground.size.height, band_rows) {
            let mut patches = Vec::new();
            for (x, _) in runs(ground.size.width, band_rows) {
                cover(draw, UVec2::new(x, first_row), (band_rows / quads).ilog2(), &mut patches);
            }
            // Nearest first, so that what they hide is not shaded.
            patches.sort_by_key(|[x, y, ..]| frame.eye.xz().distance(UVec2::new(*x, *y).as_vec2()) as u32);
            let walls = patches.iter().filter(|_| !flat).flat_map(|patch| walls(draw, *patch)).collect();
            let (near, far): (Vec<Patch>, _) = patches.iter().partition(|patch| patch[2] < detail_levels);
            resources.show_rows(pass, &ground.plane, &(first_row..first_row + rows), halo);
            let draws = [
                (near, top.clone().switch("DETAIL", true), quads),
                (far, top.clone(), quads),
                (walls, spec("side", "shade_side"), 1),
            ];
            for (instances, spec, quad_rows) in draws.iter().filter(|(instances, ..)| !instances.is_empty()) {
                resources.set_instances(pass, spec, instances);
                pass.draw_indexed(first..first + 6 * quads * quad_rows, 0, 0..instances.len() as u32);
            }
        }
        Ok(())
    }
}

/// Adds the visible patches that cover one square of the quadtree.
fn cover(
    draw @ Draw { scene, bounds, frame, .. }: &Draw,
    corner: UVec2,
    level: u32,
    patches: &mut Vec<Patch>,
) {
    let last = scene.size.sides() - 1;
    let side = draw.quality.patch_quads << level;
    let [low, high] = [corner, (corner + side).min(last)].map(|point| point.as_vec2());
    let corners = [(low - 0.5).extend(bounds.base()).xzy(), (high + 0.5).extend(bounds.high).xzy()];
    if corner.cmpge(last).any() || !may_show(draw, corners[0], corners[1]) {
        return;
    }
    let away = (frame.eye.xz().clamp(low, high) - frame.eye.xz()).extend(frame.lod_lift).length();
    // A patch is kept until it is `lod_range` of a whole one's sides away, so 0 never splits one.
    if level == 0 || away >= frame.lod_range * ((QUADS / 2) << level) as f32 {
        patches.push([corner.x, corner.y, level, 0]);
        return;
    }
    for child in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
        cover(draw, corner + child * (side / 2), level - 1, patches);
    }
}

/// The walls under those of a patch's sides that lie on the grid's border.
fn walls(draw: &Draw, [x, y, level, _]: Patch) -> impl Iterator<Item = Patch> + use<> {
    let last = draw.scene.size.sides() - 1;
    let side = draw.quality.patch_quads << level;
    let on_border = [x == 0, x + side >= last.x, y == 0, y + side >= last.y];
    (0..4).filter(move |&wall| on_border[wall as usize]).map(move |wall| [x, y, level, wall])
}

/// Nothing is culled while the bounds on the heights are out of date.
pub fn may_show(Draw { scene, frame, .. }: &Draw, low: Vec3, high: Vec3) -> bool {
    let [x, y, w] = [0, 1, 3].map(|row| frame.clip_from_world.row(row));
    let reaches = |plane: Vec4| {
        plane.dot(Vec3::select(plane.truncate().cmpge(Vec3::ZERO), high, low).extend(1.0)) >= 0.0
    };
    let bounded = scene.view.flat || scene.extremes_are_current;
    !bounded || [w + x, w - x, w + y, w - y].into_iter().all(reaches)
}
