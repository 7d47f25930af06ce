//! A field in a GPU's storage buffer, and the windows through which a shader sees it.
//!
//! An adapter may allow larger buffers than it can bind. A shader then sees a window, which is a run of the rows.

use std::ops::Range;
use std::sync::Arc;

use super::device::{Buffer, BufferBinding, CommandEncoder, bind_range};
use super::{Gpu, Readback};
use crate::base::{Packing, Result, Size, batches, refuse};

/// The most bytes that are moved to or from the host at a time, so that a transfer needs no second copy of a field.
const TRANSFER_BYTES: u64 = 16 << 20;
const WORD_BYTES: u64 = 4;
/// The words in a quad, which a shader reads or writes as one `vec4`.
const QUAD_WORDS: u32 = 4;

/// A storage buffer that holds rows of words, from north to south. Clones share the buffer.
#[derive(Clone)]
pub struct GpuGrid {
    pub gpu: Arc<Gpu>,
    pub buffer: Buffer,
    /// The width and height, in points.
    pub size: Size,
    /// The number of words from the start of one row to the start of the next, padding included.
    pub pitch: u32,
}

/// The part of a GPU grid that is bound for one dispatch.
pub struct Window<'a> {
    pub binding: BufferBinding<'a>,
    /// The number of the grid's words that lie before the binding, which the shader subtracts from each index.
    pub origin: u32,
}

impl GpuGrid {
    /// The pitch of a field of this size and format. Rows are padded to whole quads, unless a point is one bit.
    pub fn pitch(size: Size, format: Packing) -> u32 {
        format.row_words(size).next_multiple_of(if format == Packing::Bits { 1 } else { QUAD_WORDS })
    }

    /// A GPU grid of zeros, with `pitch` words to a row. `label` names its buffer in a GPU debugger.
    pub fn new(gpu: &Gpu, label: &str, size: Size, pitch: u32) -> Result<Self> {
        let bytes = WORD_BYTES * u64::from(pitch) * u64::from(size.height);
        let limit = gpu.limits.max_buffer_size;
        if bytes > limit {
            let needs = format!("size {size} needs a buffer of {} MiB", bytes.div_ceil(1 << 20));
            let limit = format!("the limit of {} is {} MiB", gpu.name(), limit >> 20);
            refuse!(OverLimit: "{needs}, and {limit}: use a smaller size or the CPU backend");
        }
        Ok(Self { gpu: gpu.clone().into(), buffer: gpu.storage(label, bytes)?, size, pitch })
    }

    /// A GPU grid of one row that holds `words`, for a table that many dispatches read.
    pub fn from_words(gpu: &Gpu, label: &str, words: &[u32]) -> Self {
        let buffer = gpu.storage_of(label, bytemuck::cast_slice(words));
        let pitch = words.len() as u32;
        Self { gpu: gpu.clone().into(), buffer, size: Size { width: pitch, height: 1 }, pitch }
    }

    /// A GPU grid of one row of zeros, which may also hold the arguments of indirect dispatches.
    pub fn for_arguments(gpu: &Gpu, label: &str, words: u32) -> Result<Self> {
        let buffer = gpu.storage_for_arguments(label, WORD_BYTES * u64::from(words))?;
        Ok(Self { gpu: gpu.clone().into(), buffer, size: Size { width: words, height: 1 }, pitch: words })
    }

    /// The number of bytes in this many rows.
    pub fn bytes(&self, rows: u32) -> u64 {
        WORD_BYTES * u64::from(self.pitch) * u64::from(rows)
    }

    /// Whether a shader can see the whole GPU grid at once.
    pub fn fits_one_binding(&self) -> bool {
        self.buffer.size() <= self.gpu.limits.max_storage_buffer_binding_size
    }

    /// The most rows that a window can show, besides `halo` more on each side.
    pub fn window_rows(&self, halo: u32) -> Result<u32> {
        if self.fits_one_binding() {
            return Ok(self.size.height);
        }
        let limit = self.gpu.limits.max_storage_buffer_binding_size;
        // A window may have to start before its first row, to be aligned.
        let rows_with_halo = limit.saturating_sub(self.alignment()) / self.bytes(1);
        let rows = rows_with_halo.saturating_sub(2 * u64::from(halo));
        if rows == 0 {
            let name = self.gpu.name();
            refuse!(OverLimit: "size {} is too wide for {name}, which binds at most {limit} bytes", self.size);
        }
        Ok(rows as u32)
    }

    /// A window that shows `rows` and `halo` more on each side. It shows the whole GPU grid, if that fits.
    pub fn window(&self, rows: &Range<u32>, halo: u32) -> Window<'_> {
        if self.fits_one_binding() {
            return Window { binding: self.buffer.as_entire_buffer_binding(), origin: 0 };
        }
        let offset = self.bytes(rows.start.saturating_sub(halo)) / self.alignment() * self.alignment();
        let end = self.bytes(self.size.height.min(rows.end + halo));
        Window { binding: bind_range(&self.buffer, offset..end), origin: (offset / WORD_BYTES) as u32 }
    }

    /// The number of rows that are moved to or from the host at a time.
    fn transfer_rows(&self) -> u32 {
        (TRANSFER_BYTES / self.bytes(1)) as u32
    }

    /// Starts to read these rows back, with their padding.
    pub fn start_reading(&self, rows: Range<u32>) -> Result<Readback> {
        let size = self.bytes(rows.len() as u32);
        Readback::start(&self.gpu, size, |encoder, staging| self.copy_rows(encoder, &rows, staging, 0))
    }

    /// Copies the grid into `words`, whose rows have no padding.
    pub async fn read(&self, words: &mut [u32]) -> Result<()> {
        let mut targets = words.chunks_exact_mut(words.len() / self.size.height as usize);
        for (first, count) in batches(self.size.height, self.transfer_rows()) {
            let bytes = self.start_reading(first..first + count)?.wait().await?;
            for (row, target) in bytes.chunks_exact(self.bytes(1) as usize).zip(&mut targets) {
                let target: &mut [u8] = bytemuck::cast_slice_mut(target);
                target.copy_from_slice(&row[..target.len()]);
            }
        }
        Ok(())
    }

    /// Fills the grid from `words`, whose rows have no padding.
    pub async fn write(&self, words: &[u32]) -> Result<()> {
        let mut sources = words.chunks_exact(words.len() / self.size.height as usize);
        for (first, count) in batches(self.size.height, self.transfer_rows()) {
            let mut padded = vec![0; (self.pitch * count) as usize];
            for (row, source) in padded.chunks_exact_mut(self.pitch as usize).zip(&mut sources) {
                row[..source.len()].copy_from_slice(source);
            }
            self.gpu.queue.write_buffer(&self.buffer, self.bytes(first), bytemuck::cast_slice(&padded));
            self.gpu.submit(self.gpu.encoder("upload"))?;
            self.gpu.throttle().await?;
        }
        Ok(())
    }

    /// Records a copy of `rows` into a buffer of the same pitch, starting at its row `top`.
    pub fn copy_rows(&self, encoder: &mut CommandEncoder, rows: &Range<u32>, to: &Buffer, top: u32) {
        let length = self.bytes(rows.len() as u32);
        encoder.copy_buffer_to_buffer(&self.buffer, self.bytes(rows.start), to, self.bytes(top), length);
    }

    /// A window starts at a multiple of this many bytes: where the adapter allows, and on a whole quad.
    fn alignment(&self) -> u64 {
        let quad_bytes = WORD_BYTES * u64::from(QUAD_WORDS);
        quad_bytes.max(self.gpu.limits.min_storage_buffer_offset_alignment.into())
    }
}
