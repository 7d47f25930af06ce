//! What the renderer takes from a world: the layer to draw, and measures of it that never stall a frame.

use std::time::{Duration, Instant};

use super::painter::Painter;
use super::patches::QUADS;
use crate::error::refuse;
use crate::gpu::{Plane, Readback, Status, cells_pitch, heights_pitch};
use crate::kernels::{Kernels, Measures};
use crate::world::{Grids, HeightSource, Revisions};
use crate::{Gpu, Layer, Result, Size, World};

/// The layer that the ground is drawn from.
#[derive(Clone)]
pub struct Source {
    pub plane: Plane,
    pub size: Size,
    pub cells: bool,
    pub revision: u64,
}

impl Source {
    /// A world on the GPU is drawn in place. One on the CPU is uploaded, unless `earlier` is still current.
    pub fn of(world: &mut World, cells: bool, painter: &Painter, earlier: Option<Self>) -> Result<Self> {
        let (size, level) = (world.size(), !cells && world.contents.heights == HeightSource::Level);
        let revision = world.revisions[if cells { Layer::Cells } else { Layer::Height } as usize];
        let plane = match (&mut world.grids, earlier) {
            _ if level => painter.level_ground.clone(),
            (Grids::Gpu(grids), _) if cells => grids.cells_plane()?,
            (Grids::Gpu(grids), _) => grids.heights_plane()?,
            (_, Some(earlier)) if (earlier.cells, earlier.revision) == (cells, revision) => earlier.plane,
            (Grids::Cpu(grids), _) => {
                let plane = Plane::new(
                    &painter.gpu,
                    size,
                    if cells { cells_pitch(size) } else { heights_pitch(size) },
                )?;
                match cells {
                    true => plane.write(&painter.gpu, &grids.cells()?.words)?,
                    false => plane.write(&painter.gpu, bytemuck::cast_slice(&grids.heights()?.raw))?,
                }
                plane
            }
        };
        Ok(Self { plane, size, cells, revision })
    }

    /// Rows in each band that is drawn with one binding: a power of two, and at least a patch.
    pub fn band_rows(&self, gpu: &Gpu, halo: u32) -> Result<u32> {
        if self.plane.fits_one_binding(gpu) {
            return Ok(self.size.width.max(self.size.height).next_power_of_two().max(QUADS));
        }
        match self.plane.window_rows(gpu, halo)? {
            rows @ QUADS.. => Ok(1 << rows.ilog2()),
            _ => refuse!("size {} is too wide for {} to draw", self.size, gpu.name()),
        }
    }
}

/// While only the cells change, their count is taken no faster than it can be read.
const COUNT_INTERVAL: Duration = Duration::from_millis(100);

/// A world's population and range of heights, which on a GPU arrive a frame or two late.
#[derive(Default)]
pub struct Survey {
    pub measures: Measures,
    /// The generation that the population is of.
    pub generation: u64,
    measured: Option<Revisions>,
    pending: Option<(Readback, Revisions, u64)>,
    asked: Option<Instant>,
}

impl Survey {
    pub fn heights_are_current(&self, world: &World) -> bool {
        self.measured.is_some_and(|measured| {
            measured[Layer::Height as usize] == world.revisions[Layer::Height as usize]
        })
    }

    pub fn update(&mut self, world: &mut World, wait: bool) -> Result<()> {
        if let (Some((readback, revisions, generation)), Some(gpu)) = (&self.pending, world.grids.gpu())
            && let Some(bytes) = readback.poll(gpu)?
        {
            (self.measures, self.measured, self.generation) =
                (Status::read(&bytes), Some(*revisions), *generation);
            drop(bytes);
            self.pending = None;
        }
        let recent = self.heights_are_current(world)
            && self.asked.is_some_and(|asked| asked.elapsed() < COUNT_INTERVAL);
        if self.measured == Some(world.revisions) || (!wait && (recent || self.pending.is_some())) {
            return Ok(());
        }
        self.asked = Some(Instant::now());
        match &mut world.grids {
            Grids::Gpu(grids) if !wait => {
                self.pending = Some((grids.start_measuring()?, world.revisions, world.lineage.generation))
            }
            grids => {
                self.generation = world.lineage.generation;
                (self.measures, self.measured, self.pending) =
                    (grids.kernels().measure()?, Some(world.revisions), None)
            }
        }
        Ok(())
    }
}
