//! One case on one path.

use super::plain::Plain;
use super::tuned::Tuned;
use crate::base::Result;
use crate::compute::Gpu;

pub enum Trial {
    Tuned(Box<Tuned>),
    Plain(Box<Plain>),
}

macro_rules! either {
    ($trial:expr, $($call:tt)*) => {
        match $trial {
            Trial::Tuned(tuned) => tuned.$($call)*,
            Trial::Plain(plain) => plain.$($call)*,
        }
    };
}

impl Trial {
    /// Returns to the state that the work starts from.
    pub async fn prepare(&mut self) -> Result<()> {
        either!(self, prepare().await)
    }

    pub async fn run(&mut self) -> Result<()> {
        either!(self, run().await)
    }

    /// Cell updates in a run; for a frame or a layout, how many are made.
    pub fn amount(&self) -> f64 {
        either!(self, amount())
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        either!(self, gpu())
    }

    /// The digest after one run.
    pub async fn outcome(&mut self) -> Result<String> {
        self.prepare().await?;
        self.run().await?;
        either!(self, digest().await)
    }
}
