//! Bringing bytes back from the GPU, with or without waiting.

use std::sync::mpsc::{Receiver, channel};

use super::Gpu;
use crate::{Error, Result};

/// A copy on its way to the host.
pub(crate) struct Readback {
    staging: wgpu::Buffer,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Readback {
    /// Submits the commands with which `copy` fills a buffer of `size` bytes.
    pub fn start(
        gpu: &Gpu,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Self> {
        let staging = gpu.allocate(size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)?;
        let mut encoder = gpu.encoder();
        copy(&mut encoder, &staging);
        gpu.submit(encoder)?;
        let (sender, mapped) = channel();
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        Ok(Self { staging, mapped })
    }

    pub fn of(gpu: &Gpu, buffer: &wgpu::Buffer, offset: u64, size: u64) -> Result<Self> {
        Self::start(gpu, size, |encoder, staging| {
            encoder.copy_buffer_to_buffer(buffer, offset, staging, 0, size)
        })
    }

    /// The bytes, if they have arrived.
    #[cfg(feature = "render")]
    pub fn poll(&self, gpu: &Gpu) -> Result<Option<wgpu::BufferView>> {
        gpu.poll(wgpu::PollType::Poll)?;
        self.mapped
            .try_recv()
            .ok()
            .map(|outcome| outcome.map_err(failed).and_then(|()| self.view()))
            .transpose()
    }

    pub fn wait(&self, gpu: &Gpu) -> Result<wgpu::BufferView> {
        gpu.wait()?;
        self.mapped.recv().map_err(failed)?.map_err(failed)?;
        self.view()
    }

    fn view(&self) -> Result<wgpu::BufferView> {
        self.staging.get_mapped_range(..).map_err(failed)
    }
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::System(format!("cannot read from the GPU: {error}"))
}
