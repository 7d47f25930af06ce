//! The kernels' CPU twins, on plain slices. Each file matches one in `wgsl/compute`.

mod cells;
mod depth;
mod erode;
mod fault;
pub(crate) mod field;
mod life;
mod maps;
mod mask;
mod measure;
mod mirror;
mod next_state;
mod noise;
mod random;
mod shape;
mod smooth;
mod sprite;
mod stamp;
mod thermal;

use std::borrow::Cow;

use rayon::prelude::*;

use crate::grid::zeroed;
use crate::kernels::{Automaton, Density, FaultLine, Kernels, Measures, Watch, runs};
use crate::random::Key;
use crate::stencil::{Finish, Stencil, Stencils};
use crate::{Cells, Heights, Monitor, Result, Size};

/// Compiles `$work` for each SIMD level and runs the best that this CPU has.
/// What it calls must be `#[inline(always)]` to be compiled likewise.
macro_rules! vectorised {
    ($simd:pat => $work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $work)
    };
}
use vectorised;

/// The processor's name, and the threads that the twins use.
#[cfg(feature = "cli")]
pub(crate) fn name() -> String {
    let wanted = sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing());
    let system = sysinfo::System::new_with_specifics(wanted).ok();
    let brand =
        system.as_ref().and_then(|system| system.cpus().first()).map_or("CPU", |cpu| cpu.brand().trim());
    format!("{brand}, {} threads", rayon::current_num_threads())
}

/// Work that is smaller than this many words is not worth another thread's waking.
const WORDS_PER_TASK: usize = 1 << 15;

/// Calls `work` with each row's index and content, on all threads.
fn for_each_row<T: Send>(values: &mut [T], row_length: usize, work: impl Fn(u32, &mut [T]) + Sync) {
    let rows = values.par_chunks_exact_mut(row_length).with_min_len(WORDS_PER_TASK.div_ceil(row_length));
    rows.enumerate().for_each(|(y, row)| work(y as u32, row));
}

/// Rows for each task of a tiled kernel: `most`, unless that would leave threads idle.
fn rows_per_task(size: Size, most: usize) -> usize {
    (size.height as usize).div_ceil(rayon::current_num_threads()).clamp(most / 4, most)
}

/// The kernels that need no grid.
pub(crate) struct Twins;

impl Stencils for Twins {
    fn depths(&self, stencil: &Stencil) -> Result<Vec<i32>> {
        Ok(depth::depths(stencil))
    }

    fn sprite(&self, stencil: &Stencil, finish: &Finish) -> Result<Vec<[u8; 4]>> {
        Ok(sprite::sprite(stencil, finish))
    }
}

pub(crate) struct CpuGrids {
    size: Size,
    monitor: Monitor,
    heights: Option<Heights>,
    cells: Option<Cells>,
    spare_heights: Vec<i32>,
    spare_cells: Vec<u32>,
    saturated: bool,
}

impl CpuGrids {
    pub fn new(size: Size, monitor: Monitor) -> Self {
        let (spare_heights, spare_cells) = Default::default();
        Self { size, monitor, heights: None, cells: None, spare_heights, spare_cells, saturated: false }
    }

    pub fn take_heights(&mut self) -> Result<Heights> {
        self.spare_heights = Vec::new();
        self.heights.take().map_or_else(|| Heights::flat(self.size), Ok)
    }

    pub fn put_heights(&mut self, raw: Vec<i32>, saturated: bool) {
        self.heights = (!raw.is_empty()).then_some(Heights { size: self.size, raw });
        self.saturated |= saturated;
    }

    pub fn duplicate(&self, monitor: Monitor) -> Self {
        Self {
            heights: self.heights.clone(),
            cells: self.cells.clone(),
            saturated: self.saturated,
            ..Self::new(self.size, monitor)
        }
    }
}

fn allocated<T>(slot: &mut Option<T>, size: Size, allocate: fn(Size) -> Result<T>) -> Result<&mut T> {
    match slot {
        Some(layer) => Ok(layer),
        None => Ok(slot.insert(allocate(size)?)),
    }
}

/// Runs `total` steps, `most` at a time, from one buffer into the other.
fn ping_pong<T: bytemuck::Zeroable>(
    [front, back]: [&mut Vec<T>; 2],
    [total, most]: [u32; 2],
    monitor: &Monitor,
    advance: impl Fn(&[T], &mut [T], usize),
) -> Result<()> {
    for (done, count) in runs(total, most) {
        monitor.report(done, total)?;
        if back.is_empty() {
            *back = zeroed(front.len())?;
        }
        advance(front, back, count as usize);
        std::mem::swap(front, back);
    }
    Ok(())
}

impl Kernels for CpuGrids {
    fn reset(&mut self) -> Result<()> {
        if let Some(heights) = &mut self.heights {
            for_each_row(&mut heights.raw, self.size.width as usize, |_, row| row.fill(0));
        }
        if let Some(cells) = &mut self.cells {
            for_each_row(&mut cells.words, self.size.words_per_row(), |_, row| row.fill(0));
        }
        Ok(())
    }

    fn random(&mut self, key: Key, min: i32, max: i32) -> Result<()> {
        random::random(allocated(&mut self.heights, self.size, Heights::flat)?, key, min, max);
        Ok(())
    }

    fn fault(&mut self, lines: &[FaultLine]) -> Result<()> {
        self.saturated |=
            fault::fault(allocated(&mut self.heights, self.size, Heights::flat)?, lines, &self.monitor)?;
        Ok(())
    }

    fn smooth(&mut self, passes: u32) -> Result<()> {
        let Heights { size, raw } = allocated(&mut self.heights, self.size, Heights::flat)?;
        ping_pong(
            [raw, &mut self.spare_heights],
            [passes, smooth::MAX_PASSES],
            &self.monitor,
            |from, to, count| {
                smooth::smooth(from, to, *size, count);
            },
        )
    }

    fn seed_cells(&mut self, key: Key, density: Density) -> Result<()> {
        cells::seed(allocated(&mut self.cells, self.size, Cells::dead)?, key, density);
        Ok(())
    }

    fn life(&mut self, automaton: Automaton, generations: u32) -> Result<()> {
        let Cells { size, words } = allocated(&mut self.cells, self.size, Cells::dead)?;
        let counts = [generations, life::MAX_GENERATIONS];
        ping_pong([words, &mut self.spare_cells], counts, &self.monitor, |from, to, count| {
            life::life(from, to, *size, automaton, count);
        })
    }

    fn mirror(&mut self) -> Result<()> {
        let cells = allocated(&mut self.cells, self.size, Cells::dead)?;
        mirror::mirror(cells, allocated(&mut self.heights, self.size, Heights::flat)?);
        Ok(())
    }

    fn free_heights(&mut self) {
        (self.heights, self.spare_heights) = Default::default();
    }

    fn heights(&mut self) -> Result<Cow<'_, Heights>> {
        Ok(Cow::Borrowed(allocated(&mut self.heights, self.size, Heights::flat)?))
    }

    fn cells(&mut self) -> Result<Cow<'_, Cells>> {
        Ok(Cow::Borrowed(allocated(&mut self.cells, self.size, Cells::dead)?))
    }

    fn stamp(&mut self, rows: &[u32], top: u32, erase: bool) -> Result<()> {
        stamp::stamp(allocated(&mut self.cells, self.size, Cells::dead)?, rows, top, erase);
        Ok(())
    }

    fn watch(&mut self) -> Result<Watch> {
        let cells = allocated(&mut self.cells, self.size, Cells::dead)?;
        Ok(Watch { margin: measure::margin(cells), differs: cells.words != self.spare_cells })
    }

    fn measure(&mut self) -> Result<Measures> {
        Ok(Measures {
            population: self.cells.as_ref().map_or(0, measure::population),
            range: self.heights.as_ref().map_or([0; 2], measure::range),
            saturated: self.saturated,
        })
    }
}
