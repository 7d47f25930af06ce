//! Keys that each append one step.

use super::{State, Tool};
use crate::base::Result;

pub struct StepKeys;

/// Each key's step, as on the command line.
const STEPS: &[(&str, &str)] =
    &[("Space", "random"), ("f", "fault"), ("s", "smooth"), ("n", "noise"), ("i", "reset"), ("m", "dungeon")];
/// These are listed with the keys of Life.
const SEEDS: &[(&str, &str)] = &[("c", "cells density=0.45"), ("l", "cells density=0.5")];

impl Tool for StepKeys {
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        STEPS
    }

    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        let Some((_, step)) = STEPS.iter().chain(SEEDS).find(|(own, _)| *own == key) else {
            return Ok(false);
        };
        state.append(step.parse()?).map(|()| true)
    }
}
