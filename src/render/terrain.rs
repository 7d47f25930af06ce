//! Draws the ground, band by band.

use glam::{UVec2, Vec3Swizzles};

use super::patches::{self, Patch, QUADS, Selection};
use super::resources::Resources;
use super::{Draw, relief};
use crate::base::{Result, runs};
use crate::compute::{Shader, shader};
use crate::recipe::Climate;

const SHADER: Shader = shader!("render/terrain", "common/frame", "common/ground");

pub struct TerrainPass {
    indices: wgpu::Buffer,
}

impl TerrainPass {
    pub fn new(Resources { gpu, .. }: &Resources) -> Self {
        let indices = patches::indices();
        Self { indices: gpu.buffer_of("patch", bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX) }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, draw: &Draw) -> Result<()> {
        let Draw { resources, scene, bounds, frame, target } = draw;
        let Some(ground) = &scene.ground else { return Ok(()) };
        let flat = scene.view.flat;
        let selection = Selection {
            last: scene.size.sides() - 1,
            clip_from_world: frame.clip_from_world,
            heights: (flat || scene.extremes_are_current).then_some([bounds.base(), bounds.high]),
            eye: frame.eye.xz(),
            lift: frame.lod_lift,
            range: frame.lod_range,
        };
        let block = relief::block(ground.size, ground.cells);
        // A pixel reads a block around itself, and a multisampled one may lie a little outside its patch.
        let halo = block + 3;
        let band_rows = ground.band_rows(halo)?;
        let spec =
            |vertex, fragment| target.instanced(SHADER, vertex, fragment).switch("CELLS", ground.cells);
        let top = match flat && ground.cells {
            true => spec("top", "shade_cells"),
            false => spec("top", "shade_top")
                .switch("WATER", bounds.sea.is_some())
                .switch("ALPINE", scene.climate == Climate::Alpine)
                .switch("DESERT", scene.climate == Climate::Desert),
        };
        let detail_levels = if block > 1 { frame.detail_levels(flat) } else { 0 };
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);

        for (first_row, rows) in runs(ground.size.height, band_rows) {
            let mut patches = Vec::new();
            for (x, _) in runs(ground.size.width, band_rows) {
                selection.cover(UVec2::new(x, first_row), (band_rows / QUADS).ilog2(), &mut patches);
            }
            let walls = patches.iter().filter(|_| !flat).flat_map(|patch| selection.walls(*patch)).collect();
            let (near, far): (Vec<Patch>, _) = patches.iter().partition(|patch| patch[2] < detail_levels);
            resources.show_rows(pass, &ground.plane, &(first_row..first_row + rows), halo);
            let draws = [
                (near, top.clone().switch("DETAIL", true), QUADS),
                (far, top.clone(), QUADS),
                (walls, spec("side", "shade_side"), 1),
            ];
            for (instances, spec, quad_rows) in draws.iter().filter(|(instances, ..)| !instances.is_empty()) {
                resources.set_instances(pass, spec, instances);
                pass.draw_indexed(0..6 * QUADS * quad_rows, 0, 0..instances.len() as u32);
            }
        }
        Ok(())
    }
}
