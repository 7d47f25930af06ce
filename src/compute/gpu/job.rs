//! Cutting a kernel's work into dispatches, each of which writes one band of rows.
//!
//! A band is as tall as three limits allow: its rows of each GPU grid must fit a binding, its invocations must fit a
//! dispatch, and its work must fit a submission. Each dispatch tells the shader where its band lies, in a [`Band`].

use std::ops::Range;

use glam::{UVec2, UVec4};

use super::batch::{Dispatch, Workgroups};
use super::device::{Buffer, BufferBinding};
use super::trace::BoundBytes;
use super::{Command, Gpu, GpuGrid, PipelineKey, Shape, Sharing, bindings};
use crate::base::{Result, Size, batches};
use crate::compute::{Uniform, uniform};

uniform! {
    /// Where one dispatch's rows lie in the grid and in the bindings. `wgsl/common/band.wgsl` describes each field.
    #[derive(Default)]
    struct Band {
        size: UVec2,
        first_row: u32,
        end_row: u32,
        columns: u32,
        result_origin: u32,
        result_pitch: u32,
        halo: u32,
        origins: UVec4,
        pitches: UVec4,
        widths: UVec4,
        heights: UVec4,
        bound_rows: UVec2,
    }
}

/// One entry point of a shader, and all that it reads and writes. A kernel's
/// [`gpu`](crate::compute::Kernel::gpu) method is given one, may change any of it, and turns it into [`Command`]s.
#[derive(Clone)]
pub struct Job {
    pub gpu: Gpu,
    /// The shader, its entry point and its constants.
    pub key: PipelineKey,
    /// The size of the workgroups and of the strips.
    pub shape: Shape,
    /// The size of the grid that is cut into bands. It is usually the result's.
    pub size: Size,
    /// The number of strips that lie side by side across the grid.
    pub columns: u32,
    /// The number of input rows that are read above, and again below, the rows that are written.
    pub halo: u32,
    /// The work of writing one row, counted in words copied.
    pub row_work: u64,
    /// The GPU grids that are read, in the order of the shader's `#input` numbers.
    pub inputs: Vec<GpuGrid>,
    /// The rows of the first input that are bound for every band. With `None`, each band gets the rows level with it.
    pub bound_rows: Option<Range<u32>>,
    /// The GPU grid that is written.
    pub result: GpuGrid,
    /// The buffer at the shader's `PARAMS` binding.
    pub params: Option<Buffer>,
    /// The buffer at the shader's `LIST` binding.
    pub list: Option<Buffer>,
    /// The buffer at the shader's `SCRATCH` binding.
    pub scratch: Option<Buffer>,
    /// The buffer at the shader's `STATUS` binding.
    pub status: Option<Buffer>,
}

impl Job {
    /// A job with no inputs, which works on the entries of a list and not on the rows of a grid. Each of its buffers
    /// must fit one binding. [`Job::over_entries`] gives it a size.
    pub fn of_list(key: PipelineKey, params: &impl Uniform, list: &[u32], result: &GpuGrid) -> Self {
        let gpu = Gpu::clone(&result.gpu);
        let label = key.shader.name;
        let params = params.bytes();
        Self {
            shape: gpu.tuning.list_shape(),
            size: result.size,
            columns: 1,
            halo: 0,
            row_work: 1,
            result: result.clone(),
            params: (!params.is_empty()).then(|| gpu.uniform_of(label, &params)),
            list: (!list.is_empty()).then(|| gpu.storage_of(label, bytemuck::cast_slice(list))),
            scratch: None,
            bound_rows: None,
            status: None,
            inputs: Vec::new(),
            key,
            gpu,
        }
    }

    /// The job that gives each of `count` entries of the list `columns` invocations. `work` is the work of one entry,
    /// counted in words copied. The shader sees an entry as a row.
    pub fn over_entries(self, count: u32, columns: u32, work: u64) -> Self {
        Self { size: Size { width: columns, height: count }, columns, row_work: work, ..self }
    }

    /// The job with another entry point of the same shader.
    pub fn entry(mut self, name: &'static str) -> Self {
        self.key.entry = name;
        self
    }

    /// The job with a value for one of the shader's `override` constants. Each value compiles a pipeline of its own.
    pub fn constant(mut self, name: &'static str, value: u32) -> Self {
        self.key.variant.constants.push((name, value));
        self
    }

    /// The most rows in a band: as many as fit the bindings, one dispatch and one short submission.
    pub fn band_rows(&self) -> Result<u32> {
        let Self { gpu, size, shape, .. } = self;
        let strip_rows = u64::from(shape.strip_rows);
        let max_invocations =
            u64::from(gpu.limits.max_compute_workgroups_per_dimension) * u64::from(shape.workgroup);
        // These count strips from north to south.
        let strips_in_dispatch = max_invocations / u64::from(self.columns);
        let strips_in_submission = gpu.tuning.submission_work() / (self.row_work * strip_rows);
        let strips = strips_in_dispatch.min(strips_in_submission).max(1);
        let mut rows = (strips * strip_rows).min(size.height.into()) as u32;

        // A first input whose bound rows are fixed puts no limit on the band.
        let fixed_inputs = if self.bound_rows.is_some() { 1 } else { 0 };
        for input in self.inputs.iter().skip(fixed_inputs) {
            rows = rows.min(self.rows_that_bind(input, self.halo)?);
        }
        Ok(rows.min(self.rows_that_bind(&self.result, 0)?))
    }

    /// The most rows in a band whose part of `gpu_grid`, with its halo, fits one binding.
    fn rows_that_bind(&self, gpu_grid: &GpuGrid, halo: u32) -> Result<u32> {
        if gpu_grid.fits_one_binding() {
            return Ok(u32::MAX);
        }
        // A GPU grid of another height is read in proportion, which can round outwards at both ends.
        let slack = u32::from(gpu_grid.size.height != self.size.height);
        let grid_rows_per_row = (gpu_grid.size.height - slack).div_ceil(self.size.height - slack);
        Ok((gpu_grid.window_rows(halo + 2 * slack)? / grid_rows_per_row).max(1))
    }

    /// The dispatches that cover the grid.
    pub fn bands(self) -> Result<impl Iterator<Item = Command>> {
        let rows = 0..self.size.height;
        self.bands_of(rows)
    }

    /// The dispatches that cover these rows of the grid.
    pub fn bands_of(self, rows: Range<u32>) -> Result<impl Iterator<Item = Command>> {
        let bands = batches(rows.len() as u32, self.band_rows()?);
        Ok(bands.map(move |(done, count)| self.band(rows.start + done..rows.start + done + count)))
    }

    /// The dispatches of a kernel that may read any row of its first input. That input is cut into parts that each fit
    /// a binding, and the grid is covered once for each part. The shader must ask `is_row_bound` whether the row that
    /// it wants is in this part, and leave its result as it is if not.
    pub fn gather(self) -> Result<impl Iterator<Item = Command>> {
        let source = &self.inputs[0];
        let mut parts = Vec::new();
        for (top, count) in batches(source.size.height, source.window_rows(self.halo)?) {
            parts.push(Self { bound_rows: Some(top..top + count), ..self.clone() }.bands()?);
        }
        Ok(parts.into_iter().flatten())
    }

    /// The dispatch that writes these rows, of which there are at most [`Job::band_rows`].
    pub fn band(&self, rows: Range<u32>) -> Command {
        let count = rows.len() as u32;
        let strips = self.columns * count.div_ceil(self.shape.strip_rows);
        self.dispatch(rows, strips, self.row_work * u64::from(count))
    }

    /// A dispatch of at least this many invocations, which write only within `rows`. `work` is theirs in all, counted
    /// in words copied.
    pub fn dispatch(&self, rows: Range<u32>, invocations: u32, work: u64) -> Command {
        self.command(rows, Workgroups::Counted(invocations.div_ceil(self.shape.workgroup)), work)
    }

    /// A dispatch that writes only within `rows`, and whose size an earlier one leaves in three words of `arguments`,
    /// from `word` on: the number of workgroups, which must be within the adapter's limit, and then 1 twice.
    /// `arguments` must come from [`GpuGrid::for_arguments`], and this dispatch must not bind it to be written.
    pub fn indirect(&self, rows: Range<u32>, arguments: &GpuGrid, word: u32) -> Command {
        let work = self.row_work * rows.len() as u64;
        let offset = size_of::<u32>() as u64 * u64::from(word);
        self.command(rows, Workgroups::Indirect { arguments: arguments.buffer.clone(), offset }, work)
    }

    /// Binds the buffers for a dispatch that writes only within `rows`.
    fn command(&self, rows: Range<u32>, workgroups: Workgroups, work: u64) -> Command {
        let Self { gpu, shape, .. } = self;
        let mut buffers: [Option<BufferBinding>; bindings::COUNT] = Default::default();

        let result = self.result.window(&rows, 0);
        buffers[bindings::RESULT] = Some(result.binding);
        let bound_rows = self.bound_rows.clone().unwrap_or(0..0);
        let mut band = Band {
            size: self.size.sides(),
            first_row: rows.start,
            end_row: rows.end,
            columns: self.columns,
            result_origin: result.origin,
            result_pitch: self.result.pitch,
            halo: self.halo,
            bound_rows: UVec2::new(bound_rows.start, bound_rows.end),
            ..Band::default()
        };
        for (index, gpu_grid) in self.inputs.iter().enumerate() {
            let window = gpu_grid.window(&self.input_rows(index, &rows), self.halo);
            band.origins[index] = window.origin;
            band.pitches[index] = gpu_grid.pitch;
            band.widths[index] = gpu_grid.size.width;
            band.heights[index] = gpu_grid.size.height;
            buffers[bindings::FIRST_INPUT + index] = Some(window.binding);
        }
        let band = gpu.uniform_of("band", &band.bytes());
        buffers[bindings::BAND] = Some(band.as_entire_buffer_binding());
        buffers[bindings::PARAMS] = self.params.as_ref().map(Buffer::as_entire_buffer_binding);
        buffers[bindings::STATUS] = self.status.as_ref().map(Buffer::as_entire_buffer_binding);
        buffers[bindings::SCRATCH] = self.scratch.as_ref().map(Buffer::as_entire_buffer_binding);
        buffers[bindings::LIST] = self.list.as_ref().map(Buffer::as_entire_buffer_binding);

        let mut key = self.key.clone();
        key.variant.subgroups = shape.sharing == Sharing::Subgroups;
        key.variant.constants.extend([("WORKGROUP", shape.workgroup), ("STRIP_ROWS", shape.strip_rows)]);
        let invocations = match workgroups {
            Workgroups::Counted(count) => Some(u64::from(count) * u64::from(shape.workgroup)),
            Workgroups::Indirect { .. } => None,
        };
        Command::Dispatch(Dispatch {
            bindings: gpu.bind_kernel(key.shader.name, buffers),
            key,
            workgroups,
            work,
            invocations,
            bytes: self.bound_bytes(&rows),
        })
    }

    /// The bytes of each storage binding that the band `rows` has to work on.
    fn bound_bytes(&self, rows: &Range<u32>) -> BoundBytes {
        let mut bytes = BoundBytes::default();
        let is_cut_into_bands = self.result.size.height == self.size.height;
        let result_rows = if is_cut_into_bands { rows.len() as u32 } else { self.result.size.height };
        bytes[bindings::RESULT] = self.result.bytes(result_rows);
        for (index, input) in self.inputs.iter().enumerate() {
            let input_rows = self.input_rows(index, rows).len() as u32 + 2 * self.halo;
            bytes[bindings::FIRST_INPUT + index] = input.bytes(input_rows.min(input.size.height));
        }
        bytes[bindings::LIST] = self.list.as_ref().map_or(0, Buffer::size);
        bytes[bindings::SCRATCH] = self.scratch.as_ref().map_or(0, Buffer::size);
        bytes
    }

    /// The rows of the input with this index that the band `rows` reads, apart from the halo. An input of another
    /// height is taken as stretched over the grid, with their first rows together and their last rows together.
    fn input_rows(&self, index: usize, rows: &Range<u32>) -> Range<u32> {
        if index == 0
            && let Some(bound_rows) = &self.bound_rows
        {
            return bound_rows.clone();
        }
        let input_last = u64::from(self.inputs[index].size.height - 1);
        let grid_last = u64::from(self.size.height - 1).max(1);
        let first = u64::from(rows.start) * input_last / grid_last;
        let last = (u64::from(rows.end - 1) * input_last).div_ceil(grid_last);
        first as u32..last as u32 + 1
    }
}
