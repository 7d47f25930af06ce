//! Figures of a field that a frame does not wait for.

use std::time::Duration;

use web_time::Instant;

use crate::base::Result;
use crate::compute::{Field, Pending, Reduction};
use crate::world::World;

/// A reduction of a field that keeps changing, which is never waited for unless asked.
pub struct Measurement<R: Reduction> {
    kernel: R,
    interval: Duration,
    asked: Option<Instant>,
    pending: Option<Measured<Pending<R>>>,
    pub latest: Option<Measured<R::Value>>,
}

#[derive(Clone, Copy)]
pub struct Measured<T> {
    version: u64,
    pub generation: u64,
    pub value: T,
}

impl<R: Reduction> Measurement<R> {
    pub fn new(kernel: R, interval: Duration) -> Self {
        Self { kernel, interval, asked: None, pending: None, latest: None }
    }

    pub fn is_of(&self, field: Option<&Field>) -> bool {
        self.latest.as_ref().map(|latest| latest.version) == field.map(Field::version)
    }

    pub async fn update(&mut self, world: &World, field: Option<&Field>, wait: bool) -> Result<()> {
        self.pending.take_if(|_| wait || field.is_none());
        self.latest.take_if(|_| field.is_none());
        let is_due = wait || self.asked.is_none_or(|asked| asked.elapsed() >= self.interval);
        if let Some(stale) = field.filter(|_| is_due && self.pending.is_none() && !self.is_of(field)) {
            let value = world.executor.start_reducing(&self.kernel, &[stale]).await?;
            self.pending = Some(Measured { version: stale.version(), generation: world.generation(), value });
            self.asked = Some(Instant::now());
        }
        if let Some(Measured { version, generation, ref value }) = self.pending
            && let Some(value) = if wait { Some(value.wait().await?) } else { value.poll()? }
        {
            self.latest = Some(Measured { version, generation, value });
            self.pending = None;
        }
        Ok(())
    }
}
