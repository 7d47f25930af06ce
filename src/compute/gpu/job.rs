//! Cutting a kernel's work into bands of rows.

use std::ops::Range;

use glam::{UVec2, UVec4};
use wgpu::{Buffer, BufferUsages};

use super::batch::Dispatch;
use super::{Command, PipelineKey, Plane, Shape};
use crate::base::{Result, Size, runs};
use crate::compute::{Field, Footprint, Gpu, Kernel, Uniform, uniform};

uniform! {
    #[derive(Default)]
    struct Band {
        size: UVec2,
        first_row: u32,
        end_row: u32,
        columns: u32,
        result_origin: u32,
        result_pitch: u32,
        origins: UVec4,
        pitches: UVec4,
        widths: UVec4,
        heights: UVec4,
        held_rows: UVec2,
    }
}

/// One entry point, and what it reads and writes. A tuned kernel changes what it needs to.
#[derive(Clone)]
pub struct Job {
    pub gpu: Gpu,
    pub key: PipelineKey,
    pub shape: Shape,
    /// The grid that is cut into bands.
    pub size: Size,
    /// Strips side by side.
    pub columns: u32,
    /// Rows read above and below those written.
    pub halo: u32,
    /// Each row's work, in copied words.
    pub row_work: u64,
    pub inputs: Vec<Plane>,
    /// The rows of the first input that are bound, where they do not follow those written.
    pub held_rows: Option<Range<u32>>,
    pub result: Plane,
    pub params: Option<Buffer>,
    pub list: Option<Buffer>,
    pub scratch: Option<Buffer>,
    pub status: Option<Buffer>,
}

impl Job {
    pub fn new<K: Kernel>(kernel: &K, inputs: &[&Field], result: &Plane, status: &Field) -> Self {
        let inputs =
            Vec::from_iter(inputs.iter().map(|field| field.plane().expect("it is on a GPU").clone()));
        let widest = inputs.iter().fold(result.pitch, |widest, input| widest.max(input.pitch));
        let Footprint { halo, cost } = kernel.footprint();
        Self {
            shape: result.gpu.tuning.shape::<K>(),
            columns: K::STRIPS.columns(result),
            halo,
            row_work: u64::from(widest) * u64::from(cost),
            status: status.plane().map(|status| status.buffer.clone()),
            inputs,
            ..Self::of_list(PipelineKey::new(K::SHADER, K::ENTRY), kernel, kernel.list(), result)
        }
    }

    /// For work on the entries of a list, whose planes each fit one binding. [`Job::entries`] then runs it.
    pub fn of_list(key: PipelineKey, params: &impl Uniform, list: &[u32], result: &Plane) -> Self {
        let gpu = Gpu::clone(&result.gpu);
        let buffer =
            |bytes: &[u8], usage| (!bytes.is_empty()).then(|| gpu.buffer_of(key.shader.name, bytes, usage));
        Self {
            shape: gpu.tuning.list_shape(),
            size: result.size,
            columns: 1,
            halo: 0,
            row_work: 1,
            result: result.clone(),
            params: buffer(&params.bytes(), BufferUsages::UNIFORM),
            list: buffer(bytemuck::cast_slice(list), BufferUsages::STORAGE),
            scratch: None,
            held_rows: None,
            status: None,
            inputs: Vec::new(),
            key,
            gpu,
        }
    }

    /// Gives each of these entries so many invocations, which take so much work between them. The shader sees an
    /// entry as a row.
    pub fn entries(
        self,
        entries: Range<u32>,
        columns: u32,
        work: u64,
    ) -> Result<impl Iterator<Item = Command>> {
        Self { size: Size { width: columns, height: entries.end }, columns, row_work: work, ..self }
            .bands_of(entries)
    }

    pub fn entry(mut self, name: &'static str) -> Self {
        self.key.entry = name;
        self
    }

    /// Sets a pipeline constant.
    pub fn constant(mut self, name: &'static str, value: u32) -> Self {
        self.key.constants.push((name, value));
        self
    }

    /// The most rows that fit the bindings, one dispatch and one short submission.
    pub fn band_rows(&self) -> Result<u32> {
        let Self { gpu, size, shape, .. } = self;
        let strip_rows = u64::from(shape.strip_rows);
        let invocations =
            u64::from(gpu.limits.max_compute_workgroups_per_dimension) * u64::from(shape.workgroup);
        let strips = (invocations / u64::from(self.columns))
            .min(gpu.tuning.submission_work() / (self.row_work * strip_rows));
        let mut rows = (strips.max(1) * strip_rows).min(size.height.into()) as u32;
        let following = self.inputs.iter().skip(self.held_rows.is_some().into());
        let planes = following.map(|input| (input, self.halo)).chain([(&self.result, 0)]);
        for (plane, halo) in planes.filter(|(plane, _)| !plane.fits_one_binding()) {
            // A plane of another height is read in proportion, which can round outwards at both ends.
            let slack = u32::from(plane.size.height != size.height);
            let ratio = (plane.size.height - slack).div_ceil(size.height - slack);
            rows = rows.min((plane.window_rows(halo + 2 * slack)? / ratio).max(1));
        }
        Ok(rows)
    }

    /// The dispatches that cover the grid.
    pub fn bands(self) -> Result<impl Iterator<Item = Command>> {
        let rows = 0..self.size.height;
        self.bands_of(rows)
    }

    pub fn bands_of(self, rows: Range<u32>) -> Result<impl Iterator<Item = Command>> {
        let bands = runs(rows.len() as u32, self.band_rows()?);
        Ok(bands.map(move |(done, count)| self.band(rows.start + done..rows.start + done + count)))
    }

    /// For a kernel that may read any row of its first input: covers the grid once for each part of that which
    /// fits a binding. The shader asks `holds_row`, and leaves alone what another part will give.
    pub fn gather(self) -> Result<impl Iterator<Item = Command>> {
        let source = &self.inputs[0];
        let part = |(top, count)| Self { held_rows: Some(top..top + count), ..self.clone() }.bands();
        let parts = runs(source.size.height, source.window_rows(self.halo)?).map(part);
        Ok(parts.collect::<Result<Vec<_>>>()?.into_iter().flatten())
    }

    pub fn band(&self, rows: Range<u32>) -> Command {
        let count = rows.len() as u32;
        let strips = self.columns * count.div_ceil(self.shape.strip_rows);
        self.dispatch(rows, strips, self.row_work * u64::from(count))
    }

    /// So many invocations, which write within `rows`.
    pub fn dispatch(&self, rows: Range<u32>, invocations: u32, work: u64) -> Command {
        let Self { gpu, shape, columns, .. } = self;
        let result = self.result.window(&rows, 0);
        let mut band = Band {
            size: self.size.sides(),
            first_row: rows.start,
            end_row: rows.end,
            columns: *columns,
            result_origin: result.origin,
            result_pitch: self.result.pitch,
            held_rows: self.held_rows.as_ref().map_or(UVec2::ZERO, |held| UVec2::new(held.start, held.end)),
            ..Band::default()
        };
        let mut inputs = [None, None, None, None];
        for (index, plane) in self.inputs.iter().enumerate() {
            let last = u64::from(plane.size.height - 1);
            let own_last = u64::from(self.size.height - 1).max(1);
            let first = (u64::from(rows.start) * last / own_last) as u32;
            let end = (u64::from(rows.end - 1) * last).div_ceil(own_last) as u32 + 1;
            let held = self.held_rows.clone().filter(|_| index == 0);
            let window = plane.window(&held.unwrap_or(first..end), self.halo);
            band.origins[index] = window.origin;
            band.pitches[index] = plane.pitch;
            band.widths[index] = plane.size.width;
            band.heights[index] = plane.size.height;
            inputs[index] = Some(window.binding);
        }
        let band = Some(gpu.buffer_of("band", &band.bytes(), BufferUsages::UNIFORM));
        let [band, params, status, scratch, list] =
            [&band, &self.params, &self.status, &self.scratch, &self.list]
                .map(|buffer| buffer.as_ref().map(Buffer::as_entire_buffer_binding));
        let [source, second, third, fourth] = inputs;
        let buffers =
            [band, params, Some(result.binding), status, scratch, list, source, second, third, fourth];
        let mut key = self.key.clone();
        key.constants.extend([("WORKGROUP", shape.workgroup), ("STRIP_ROWS", shape.strip_rows)]);
        Command::Dispatch(Dispatch {
            bindings: gpu.bind_kernel(key.shader.name, buffers),
            key,
            workgroups: invocations.div_ceil(shape.workgroup),
            work,
        })
    }
}
