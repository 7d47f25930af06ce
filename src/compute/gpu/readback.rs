//! Bringing bytes back from the GPU.

use std::ops::Range;

use wgpu::{Buffer, BufferUsages, CommandEncoder};

use super::Plane;
use crate::base::{Error, Result};
use crate::compute::Gpu;

/// A copy on its way to the host.
pub struct Readback {
    gpu: Box<Gpu>,
    staging: Buffer,
    mapped: async_channel::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Readback {
    /// Submits the commands with which `copy` fills a buffer of `size` bytes.
    pub fn start(gpu: &Gpu, size: u64, copy: impl FnOnce(&mut CommandEncoder, &Buffer)) -> Result<Self> {
        Self::after(gpu.encoder("readback"), gpu, size, copy)
    }

    /// The same, after the commands that an encoder has.
    pub(super) fn after(
        mut encoder: CommandEncoder,
        gpu: &Gpu,
        size: u64,
        copy: impl FnOnce(&mut CommandEncoder, &Buffer),
    ) -> Result<Self> {
        let staging = gpu.allocate("readback", size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        copy(&mut encoder, &staging);
        gpu.submit(encoder)?;
        let (sender, mapped) = async_channel::bounded(1);
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.try_send(outcome)));
        Ok(Self { gpu: gpu.clone().into(), staging, mapped })
    }

    pub fn of(plane: &Plane, rows: Range<u32>) -> Result<Self> {
        let size = plane.bytes(rows.len() as u32);
        Self::start(&plane.gpu, size, |encoder, staging| plane.copy_rows(encoder, &rows, staging, 0))
    }

    /// The bytes, if they have arrived.
    pub fn poll(&self) -> Result<Option<wgpu::BufferView>> {
        self.gpu.poll(wgpu::PollType::Poll)?;
        self.mapped.try_recv().ok().map(|outcome| self.view(outcome)).transpose()
    }

    pub async fn wait(&self) -> Result<wgpu::BufferView> {
        self.gpu.finish().await?;
        self.view(self.mapped.recv().await.map_err(failed)?)
    }

    fn view(&self, mapped: Result<(), wgpu::BufferAsyncError>) -> Result<wgpu::BufferView> {
        mapped.map_err(failed)?;
        self.staging.get_mapped_range(..).map_err(failed)
    }
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::system(format!("cannot read from the GPU: {error}"))
}
