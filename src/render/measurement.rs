//! Figures of a field, such as its range, that a frame does not wait for.
//!
//! Reading a figure back from the GPU takes a frame or two. So a frame starts the measurement, and uses the latest
//! one that has arrived.

use std::time::Duration;

use web_time::Instant;

use crate::base::Result;
use crate::compute::{Field, Pending, Reduction};
use crate::world::World;

/// What to do about a figure that has not arrived yet.
#[derive(Clone, Copy, PartialEq)]
pub enum Waiting {
    /// Wait for the figure of the field as it is now.
    Wait,
    /// Carry on with the latest figure that has arrived.
    Poll,
}

/// The latest result of one reduction of a field that keeps changing.
pub struct Measurement<R: Reduction> {
    kernel: R,
    /// The least time between the starts of two measurements that are not waited for.
    interval: Duration,
    last_started: Option<Instant>,
    /// The measurement that is under way.
    pending: Option<Measured<Pending<R>>>,
    /// The latest figure that has arrived.
    pub latest: Option<Measured<R::Value>>,
}

/// A figure, and the moment that it describes.
#[derive(Clone, Copy)]
pub struct Measured<T> {
    /// The version of the field that was measured.
    version: u64,
    /// The world's generation at that time.
    pub generation: u64,
    pub value: T,
}

impl<R: Reduction> Measurement<R> {
    pub fn new(kernel: R, interval: Duration) -> Self {
        Self { kernel, interval, last_started: None, pending: None, latest: None }
    }

    /// Whether the latest figure is of this field as it is now. With no field, whether there is no figure.
    pub fn is_current_for(&self, field: Option<&Field>) -> bool {
        self.latest.as_ref().map(|latest| latest.version) == field.map(Field::version)
    }

    /// Starts to measure the field if it has changed, and takes in a figure that has arrived.
    pub async fn update(&mut self, world: &World, field: Option<&Field>, waiting: Waiting) -> Result<()> {
        let Some(field) = field else {
            self.pending = None;
            self.latest = None;
            return Ok(());
        };
        let wait = waiting == Waiting::Wait;
        if wait {
            // The measurement that is under way may be of an earlier version.
            self.pending = None;
        }
        let is_due = wait || self.last_started.is_none_or(|started| started.elapsed() >= self.interval);
        if is_due && self.pending.is_none() && !self.is_current_for(Some(field)) {
            let value = world.executor.start_reducing(&self.kernel, &[field]).await?;
            self.pending = Some(Measured { version: field.version(), generation: world.generation(), value });
            self.last_started = Some(Instant::now());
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
