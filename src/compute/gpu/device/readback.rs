//! Bringing bytes back from the GPU. They are copied to a staging buffer, which the host then maps into its memory.

use wgpu::{Buffer, BufferAsyncError, BufferUsages, BufferView, CommandEncoder};

use super::{Gpu, gpu_error};
use crate::base::{Error, Result};

/// A copy of some bytes that is on its way to the host.
pub struct Readback {
    gpu: Box<Gpu>,
    staging: Buffer,
    /// Receives one message, when the staging buffer has been mapped or has failed to be.
    mapped: async_channel::Receiver<Result<(), BufferAsyncError>>,
}

impl Readback {
    /// Submits the commands with which `copy` fills a staging buffer of `size` bytes.
    pub fn start(gpu: &Gpu, size: u64, copy: impl FnOnce(&mut CommandEncoder, &Buffer)) -> Result<Self> {
        Self::after(gpu.encoder("readback"), gpu, size, copy)
    }

    /// As [`Readback::start`], in one submission with the commands that `encoder` already holds.
    pub fn after(
        mut encoder: CommandEncoder,
        gpu: &Gpu,
        size: u64,
        copy: impl FnOnce(&mut CommandEncoder, &Buffer),
    ) -> Result<Self> {
        let staging = gpu.allocate("readback", size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        copy(&mut encoder, &staging);
        gpu.submit(encoder)?;
        let (sender, mapped) = async_channel::bounded(1);
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| {
            // This fails only if the readback has been dropped.
            let _ = sender.try_send(outcome);
        });
        Ok(Self { gpu: gpu.clone().into(), staging, mapped })
    }

    /// The bytes, if they have arrived.
    pub fn poll(&self) -> Result<Option<BufferView>> {
        self.gpu.poll(wgpu::PollType::Poll)?;
        match self.mapped.try_recv() {
            Ok(outcome) => Ok(Some(self.view(outcome)?)),
            Err(_) => Ok(None),
        }
    }

    /// Waits for all the work that the GPU has been given, and returns the bytes.
    pub async fn wait(&self) -> Result<BufferView> {
        let mut counted = Ok(());
        self.gpu.traced(|trace| counted = trace.add_wait());
        counted?;
        self.gpu.finish().await?;
        self.view(self.mapped.recv().await.map_err(cannot_read)?)
    }

    /// The staging buffer's bytes, given the outcome of mapping it.
    fn view(&self, mapped: Result<(), BufferAsyncError>) -> Result<BufferView> {
        mapped.map_err(cannot_read)?;
        self.staging.get_mapped_range(..).map_err(cannot_read)
    }
}

fn cannot_read(error: impl std::fmt::Display) -> Error {
    gpu_error(format!("cannot read from the GPU: {error}"))
}
