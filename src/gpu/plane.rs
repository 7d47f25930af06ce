//! A layer in a storage buffer, and windows onto it that fit one binding.

use std::ops::Range;

use super::{Gpu, Readback};
use crate::error::refuse;
use crate::kernels::runs;
use crate::{Result, Size};

/// Bytes moved to or from the host at a time, so that a transfer needs no second copy of a layer.
const TRANSFER_BYTES: u64 = 16 << 20;

/// Rows of words.
#[derive(Clone)]
pub(crate) struct Plane {
    pub buffer: wgpu::Buffer,
    pub size: Size,
    /// Words from one row to the next.
    pub pitch: u32,
}

/// Part of a plane, as a binding.
pub(crate) struct Window<'a> {
    pub binding: wgpu::BufferBinding<'a>,
    /// Words before the binding starts.
    pub origin: u32,
}

pub(crate) fn heights_pitch(size: Size) -> u32 {
    size.width.next_multiple_of(4)
}

pub(crate) fn cells_pitch(size: Size) -> u32 {
    size.words_per_row() as u32
}

impl Plane {
    pub fn new(gpu: &Gpu, size: Size, pitch: u32) -> Result<Self> {
        let (bytes, limit) = (4 * u64::from(pitch) * u64::from(size.height), gpu.limits.max_buffer_size);
        if bytes > limit {
            refuse!(
                "size {size} needs a buffer of {} MiB, and the limit of {} is {} MiB: use a smaller size or --backend cpu",
                bytes.div_ceil(1 << 20),
                gpu.name(),
                limit >> 20
            );
        }
        Ok(Self { buffer: gpu.storage(bytes)?, size, pitch })
    }

    /// Bytes in that many rows.
    pub fn bytes(&self, rows: u32) -> u64 {
        4 * u64::from(self.pitch) * u64::from(rows)
    }

    pub fn fits_one_binding(&self, gpu: &Gpu) -> bool {
        self.buffer.size() <= gpu.limits.max_storage_buffer_binding_size
    }

    /// The most rows that a window can show, besides `halo` more on each side.
    pub fn window_rows(&self, gpu: &Gpu, halo: u32) -> Result<u32> {
        if self.fits_one_binding(gpu) {
            return Ok(self.size.height);
        }
        let limit = gpu.limits.max_storage_buffer_binding_size;
        match (limit.saturating_sub(alignment(gpu)) / self.bytes(1)).checked_sub(2 * u64::from(halo)) {
            Some(rows @ 1..) => Ok(rows as u32),
            _ => refuse!(
                "size {} is too wide for {}, which binds at most {limit} bytes",
                self.size,
                gpu.name()
            ),
        }
    }

    /// A binding that holds `rows` and the `halo` around them: the whole plane, if that fits.
    pub fn window(&self, gpu: &Gpu, rows: &Range<u32>, halo: u32) -> Window<'_> {
        if self.fits_one_binding(gpu) {
            return Window { binding: self.buffer.as_entire_buffer_binding(), origin: 0 };
        }
        let offset = self.bytes(rows.start.saturating_sub(halo)) / alignment(gpu) * alignment(gpu);
        let size = wgpu::BufferSize::new(self.bytes(self.size.height.min(rows.end + halo)) - offset);
        Window {
            binding: wgpu::BufferBinding { buffer: &self.buffer, offset, size },
            origin: (offset / 4) as u32,
        }
    }

    fn transfer_rows(&self) -> u32 {
        (TRANSFER_BYTES / self.bytes(1)) as u32
    }

    /// Copies the plane into `words`, whose rows have no padding.
    pub fn read(&self, gpu: &Gpu, words: &mut [u32]) -> Result<()> {
        let mut targets = words.chunks_exact_mut(words.len() / self.size.height as usize);
        for (first, count) in runs(self.size.height, self.transfer_rows()) {
            let readback = Readback::of(gpu, &self.buffer, self.bytes(first), self.bytes(count))?;
            for (row, target) in readback.wait(gpu)?.chunks_exact(self.bytes(1) as usize).zip(&mut targets) {
                let target: &mut [u8] = bytemuck::cast_slice_mut(target);
                target.copy_from_slice(&row[..target.len()]);
            }
        }
        Ok(())
    }

    /// Fills the plane from `words`, whose rows have no padding.
    pub fn write(&self, gpu: &Gpu, words: &[u32]) -> Result<()> {
        let mut sources = words.chunks_exact(words.len() / self.size.height as usize);
        for (first, count) in runs(self.size.height, self.transfer_rows()) {
            let mut padded = vec![0; (self.pitch * count) as usize];
            for (row, source) in padded.chunks_exact_mut(self.pitch as usize).zip(&mut sources) {
                row[..source.len()].copy_from_slice(source);
            }
            gpu.queue.write_buffer(&self.buffer, self.bytes(first), bytemuck::cast_slice(&padded));
            gpu.submit(gpu.encoder())?;
        }
        Ok(())
    }
}

/// Windows start on a whole quad as well as where the adapter allows.
fn alignment(gpu: &Gpu) -> u64 {
    gpu.limits.min_storage_buffer_offset_alignment.max(16).into()
}

/// A layer and the buffer that its next step is written to, which is allocated when first needed.
pub(crate) struct PingPong {
    pub front: Plane,
    back: Option<Plane>,
}

impl PingPong {
    pub fn new(front: Plane) -> Self {
        Self { front, back: None }
    }

    pub fn back(&mut self, gpu: &Gpu) -> Result<Plane> {
        match &self.back {
            Some(back) => Ok(back.clone()),
            None => Ok(self.back.insert(Plane::new(gpu, self.front.size, self.front.pitch)?).clone()),
        }
    }

    pub fn swap(&mut self) {
        if let Some(back) = &mut self.back {
            std::mem::swap(&mut self.front, back);
        }
    }

    /// Frees the back buffer once the GPU has finished with it.
    pub fn shrink(&mut self, gpu: &Gpu) -> Result<()> {
        self.back = None;
        gpu.wait()
    }
}
