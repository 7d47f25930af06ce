//! Draws the ground, band by band.

use glam::UVec2;
use wgpu::BufferUsages;

use super::painter::{Brush, Painter};
use super::patches::{self, Patch, QUADS, Selection};
use super::relief;
use super::source::Source;
use crate::gpu::{Shader, shader};
use crate::kernels::runs;
use crate::{Climate, Result};

pub const SHADER: Shader = shader!("render/terrain", "common/frame", "common/ground");

pub struct Terrain {
    indices: wgpu::Buffer,
}

/// How one frame's ground is drawn.
pub struct Style {
    /// The scene's format and samples, and its FLAT switch.
    pub scene: Brush,
    pub flat: bool,
    pub water: bool,
    pub climate: Climate,
    /// Patches up to this level have pixels finer than the relief pyramid's base.
    pub detail_levels: u32,
}

impl Terrain {
    pub fn new(painter: &Painter) -> Self {
        Self {
            indices: painter.gpu.buffer_of(bytemuck::cast_slice(&patches::indices()), BufferUsages::INDEX),
        }
    }

    pub fn draw(
        &self,
        painter: &Painter,
        pass: &mut wgpu::RenderPass,
        source: &Source,
        selection: &Selection,
        style: &Style,
    ) -> Result<()> {
        let block = relief::block(source.size, source.cells);
        // A pixel reads a block around itself, and a multisampled one may lie a little outside its patch.
        let halo = block + 3;
        let band_rows = source.band_rows(&painter.gpu, halo)?;
        let brush = |vertex, fragment| {
            Brush { shader: SHADER, vertex, fragment, ..style.scene.clone() }.switch("CELLS", source.cells)
        };
        let top = match style.flat && source.cells {
            true => brush("top", "shade_cells"),
            false => brush("top", "shade_top")
                .switch("WATER", style.water)
                .switch("ALPINE", style.climate == Climate::Alpine)
                .switch("DESERT", style.climate == Climate::Desert),
        };
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);

        for (first_row, rows) in runs(source.size.height, band_rows) {
            let mut patches = Vec::new();
            for (x, _) in runs(source.size.width, band_rows) {
                selection.cover(UVec2::new(x, first_row), (band_rows / QUADS).ilog2(), &mut patches);
            }
            let walls =
                patches.iter().filter(|_| !style.flat).flat_map(|patch| selection.walls(*patch)).collect();
            let (near, far): (Vec<Patch>, _) =
                patches.iter().partition(|patch| block > 1 && patch[2] < style.detail_levels);
            painter.show_rows(pass, &source.plane, &(first_row..first_row + rows), halo);
            let draws = [
                (near, top.clone().switch("DETAIL", true), QUADS),
                (far, top.clone(), QUADS),
                (walls, brush("side", "shade_side"), 1),
            ];
            for (instances, brush, quad_rows) in
                draws.into_iter().filter(|(instances, ..)| !instances.is_empty())
            {
                pass.set_pipeline(&painter.pipeline(&brush));
                pass.set_vertex_buffer(
                    0,
                    painter.gpu.buffer_of(bytemuck::cast_slice(&instances), BufferUsages::VERTEX).slice(..),
                );
                pass.draw_indexed(0..6 * QUADS * quad_rows, 0, 0..instances.len() as u32);
            }
        }
        Ok(())
    }
}
