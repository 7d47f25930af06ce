//! A record of what a GPU was asked to do. The counts do not depend on the adapter's speed, so a trace that is taken on
//! a software driver with a card's shapes tells what a card would be asked to do.

use super::{PipelineKey, bindings};
use crate::base::{Error, Result};

/// The most waits in a dry trace. All that is read back is then zeros, so work that waits for progress would never end.
const MAX_DRY_WAITS: u64 = 16;

/// What a GPU was asked to do since `Gpu::start_trace`.
#[derive(Clone, Default)]
pub struct Trace {
    /// The pipelines that ran, in the order of their first dispatches.
    pub pipelines: Vec<PipelineUse>,
    /// The number of lists of commands that were submitted.
    pub submissions: u64,
    /// The number of times that the host stopped until it could read something back.
    pub waits: u64,
    /// Whether dispatches are only counted. None is then compiled or run, so a test can list pipelines quickly.
    pub is_dry: bool,
}

/// The totals of all the dispatches of one pipeline.
#[derive(Clone)]
pub struct PipelineUse {
    pub key: PipelineKey,
    pub dispatches: u64,
    /// How many of the dispatches were indirect. Only the GPU knew their invocations, so the next two leave them out.
    pub indirect: u64,
    /// The number of invocations in all.
    pub invocations: u64,
    /// The number of invocations in the largest dispatch.
    pub widest: u64,
    /// For each binding, the bytes that the dispatches had to work on.
    pub bytes: BoundBytes,
}

/// For each binding, the bytes that a dispatch has to work on. For a field, that is the band's rows and its halo. For
/// any other buffer it is all of it, which may be more than the shader touches.
pub type BoundBytes = [u64; bindings::COUNT];

impl Trace {
    /// Counts one wait. It is an error if the trace is dry, and has had too many.
    pub(super) fn add_wait(&mut self) -> Result<()> {
        self.waits += 1;
        if self.is_dry && self.waits > MAX_DRY_WAITS {
            return Err(Error::system("the work waits for dispatches that a dry trace does not run"));
        }
        Ok(())
    }

    /// Counts one dispatch, whose invocations are unknown if it is indirect.
    pub(super) fn add(&mut self, key: &PipelineKey, invocations: Option<u64>, bytes: &BoundBytes) {
        let index = self.pipelines.iter().position(|used| used.key == *key).unwrap_or_else(|| {
            let bytes = BoundBytes::default();
            self.pipelines.push(PipelineUse {
                key: key.clone(),
                dispatches: 0,
                indirect: 0,
                invocations: 0,
                widest: 0,
                bytes,
            });
            self.pipelines.len() - 1
        });
        let used = &mut self.pipelines[index];
        used.dispatches += 1;
        match invocations {
            Some(invocations) => {
                used.invocations += invocations;
                used.widest = used.widest.max(invocations);
            }
            None => used.indirect += 1,
        }
        for (total, bytes) in used.bytes.iter_mut().zip(bytes) {
            *total += bytes;
        }
    }
}
