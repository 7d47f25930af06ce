//! A field in a storage buffer, and windows onto it that fit one binding.

use std::ops::Range;
use std::sync::Arc;

use wgpu::{Buffer, CommandEncoder};

use super::{Gpu, Readback};
use crate::base::{Format, Result, Size, refuse, runs};

/// Bytes moved to or from the host at a time, so that a transfer needs no second copy of a layer.
const TRANSFER_BYTES: u64 = 16 << 20;

/// Rows of words.
#[derive(Clone)]
pub struct Plane {
    pub gpu: Arc<Gpu>,
    pub buffer: Buffer,
    pub size: Size,
    /// Words from one row to the next.
    pub pitch: u32,
}

/// Part of a plane, as a binding.
pub struct Window<'a> {
    pub binding: wgpu::BufferBinding<'a>,
    /// Words before the binding starts.
    pub origin: u32,
}

impl Plane {
    /// Rows of whole words a point are padded to quads of four.
    pub fn pitch(size: Size, format: Format) -> u32 {
        format.row_words(size).next_multiple_of(if format == Format::Bits { 1 } else { 4 })
    }

    pub fn new(gpu: &Gpu, label: &str, size: Size, pitch: u32) -> Result<Self> {
        let bytes = 4 * u64::from(pitch) * u64::from(size.height);
        let limit = gpu.limits.max_buffer_size;
        if bytes > limit {
            let needs = format!("size {size} needs a buffer of {} MiB", bytes.div_ceil(1 << 20));
            let limit = format!("the limit of {} is {} MiB", gpu.name(), limit >> 20);
            refuse!("{needs}, and {limit}: use a smaller size or the CPU backend");
        }
        Ok(Self { gpu: gpu.clone().into(), buffer: gpu.storage(label, bytes)?, size, pitch })
    }

    /// One row, for a table that many kernels read.
    pub fn holding(gpu: &Gpu, label: &str, words: &[u32]) -> Self {
        let buffer = gpu.buffer_of(label, bytemuck::cast_slice(words), wgpu::BufferUsages::STORAGE);
        let pitch = words.len() as u32;
        Self { gpu: gpu.clone().into(), buffer, size: Size { width: pitch, height: 1 }, pitch }
    }

    /// Bytes in that many rows.
    pub fn bytes(&self, rows: u32) -> u64 {
        4 * u64::from(self.pitch) * u64::from(rows)
    }

    pub fn fits_one_binding(&self) -> bool {
        self.buffer.size() <= self.gpu.limits.max_storage_buffer_binding_size
    }

    /// The most rows that a window can show, besides `halo` more on each side.
    pub fn window_rows(&self, halo: u32) -> Result<u32> {
        if self.fits_one_binding() {
            return Ok(self.size.height);
        }
        let limit = self.gpu.limits.max_storage_buffer_binding_size;
        let rows =
            (limit.saturating_sub(self.alignment()) / self.bytes(1)).saturating_sub(2 * u64::from(halo));
        if rows == 0 {
            let name = self.gpu.name();
            refuse!("size {} is too wide for {name}, which binds at most {limit} bytes", self.size);
        }
        Ok(rows as u32)
    }

    /// A binding that holds `rows` and the `halo` around them: the whole plane, if that fits.
    pub fn window(&self, rows: &Range<u32>, halo: u32) -> Window<'_> {
        if self.fits_one_binding() {
            return Window { binding: self.buffer.as_entire_buffer_binding(), origin: 0 };
        }
        let offset = self.bytes(rows.start.saturating_sub(halo)) / self.alignment() * self.alignment();
        let size = wgpu::BufferSize::new(self.bytes(self.size.height.min(rows.end + halo)) - offset);
        let binding = wgpu::BufferBinding { buffer: &self.buffer, offset, size };
        Window { binding, origin: (offset / 4) as u32 }
    }

    fn transfer_rows(&self) -> u32 {
        (TRANSFER_BYTES / self.bytes(1)) as u32
    }

    /// Copies the plane into `words`, whose rows have no padding.
    pub async fn read(&self, words: &mut [u32]) -> Result<()> {
        let mut targets = words.chunks_exact_mut(words.len() / self.size.height as usize);
        for (first, count) in runs(self.size.height, self.transfer_rows()) {
            let bytes = Readback::of(self, first..first + count)?.wait().await?;
            for (row, target) in bytes.chunks_exact(self.bytes(1) as usize).zip(&mut targets) {
                let target: &mut [u8] = bytemuck::cast_slice_mut(target);
                target.copy_from_slice(&row[..target.len()]);
            }
        }
        Ok(())
    }

    /// Fills the plane from `words`, whose rows have no padding.
    pub async fn write(&self, words: &[u32]) -> Result<()> {
        let mut sources = words.chunks_exact(words.len() / self.size.height as usize);
        for (first, count) in runs(self.size.height, self.transfer_rows()) {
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

    /// Copies rows to a buffer of the same pitch, from its row `top` on.
    pub fn copy_rows(&self, encoder: &mut CommandEncoder, rows: &Range<u32>, to: &Buffer, top: u32) {
        let length = self.bytes(rows.len() as u32);
        encoder.copy_buffer_to_buffer(&self.buffer, self.bytes(rows.start), to, self.bytes(top), length);
    }

    /// Windows start on a whole quad as well as where the adapter allows.
    fn alignment(&self) -> u64 {
        self.gpu.limits.min_storage_buffer_offset_alignment.max(16).into()
    }
}
