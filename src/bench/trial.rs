//! A trial is one case of the benchmark, set up on one path and ready to be run any number of times.

use serde::Serialize;

use super::cases::Case;
use super::counting::Amount;
use super::plain::PlainTrial;
use super::tuned::TunedTrial;
use crate::base::{Monitor, Result, Size, choice};
use crate::compute::{Backend, Gpu};

choice! {
    /// One way to do a case's work. Its name heads a column of the benchmark's table.
    #[derive(PartialOrd, Ord, Serialize)]
    #[serde(rename_all = "snake_case")]
    pub enum CodePath { Gpu = "WGSL", Cpu = "CPU", PlainGpu = "plain WGSL", PlainCpu = "plain CPU" }
}

/// One case on one path.
pub enum Trial {
    /// The product's own code.
    Tuned(Box<TunedTrial>),
    /// A plain baseline.
    Plain(Box<PlainTrial>),
}

impl Trial {
    /// A trial of the product's own code on one backend.
    pub fn tuned(case: &Case, size: Size, backend: &Backend, monitor: &Monitor) -> Result<Self> {
        Ok(Self::Tuned(TunedTrial::new(case, size, backend, monitor)?.into()))
    }

    pub fn path(&self) -> CodePath {
        match (self, self.gpu()) {
            (Self::Tuned(_), Some(_)) => CodePath::Gpu,
            (Self::Tuned(_), None) => CodePath::Cpu,
            (Self::Plain(_), Some(_)) => CodePath::PlainGpu,
            (Self::Plain(_), None) => CodePath::PlainCpu,
        }
    }

    /// Returns to the state that the work starts from. This is not timed.
    pub async fn prepare(&mut self) -> Result<()> {
        match self {
            Self::Tuned(tuned) => tuned.prepare().await,
            Self::Plain(plain) => plain.prepare().await,
        }
    }

    /// Does the work once, without waiting for a GPU to finish it.
    pub async fn run(&mut self) -> Result<()> {
        match self {
            Self::Tuned(tuned) => tuned.run().await,
            Self::Plain(plain) => plain.run(),
        }
    }

    /// How much the latest run did.
    pub async fn amount(&self) -> Result<Amount> {
        match self {
            Self::Tuned(tuned) => tuned.amount().await,
            Self::Plain(plain) => Ok(plain.amount()),
        }
    }

    /// The ops that the latest run ran, if the work is to edit a recipe.
    pub fn ops_run(&self) -> Option<Vec<&'static str>> {
        match self {
            Self::Tuned(tuned) => tuned.ops_run(),
            Self::Plain(_) => None,
        }
    }

    /// The GPU that the trial runs on, or `None` if it runs on the CPU.
    pub fn gpu(&self) -> Option<&Gpu> {
        match self {
            Self::Tuned(tuned) => tuned.gpu(),
            Self::Plain(plain) => plain.gpu(),
        }
    }

    /// Runs the trial once from its start, and gives the digest of its result.
    pub async fn outcome(&mut self) -> Result<String> {
        self.prepare().await?;
        self.run().await?;
        match self {
            Self::Tuned(tuned) => tuned.digest().await,
            Self::Plain(plain) => plain.digest().await,
        }
    }
}
