//! What an op works on.

use std::path::PathBuf;

use glam::BVec2;

use crate::automata::Suffix;
use crate::base::{Key, Result};
use crate::compute::{Executor, Field, Kernel};
use crate::ops::{Op, Source, State};

/// What a recipe's steps on cells know of one another, since a pattern is read before the step that runs it.
#[derive(Clone)]
pub struct Shared {
    /// The axes along which every step takes the grid to be all that there is.
    pub ends: BVec2,
    /// The first that a step's rule has.
    pub grid: Option<Suffix>,
    pub names_rule: bool,
    /// Where rules are looked for: beside the patterns, and then in the folders that steps name.
    pub folders: [Vec<PathBuf>; 2],
}

impl Shared {
    pub const NONE: &Self =
        &Self { ends: BVec2::TRUE, grid: None, names_rule: false, folders: [Vec::new(), Vec::new()] };
}

/// What a step has besides its parameters.
pub struct Setup<'a> {
    pub seed: u64,
    pub key: Key,
    pub source: &'a Source,
    pub shared: &'a Shared,
}

impl Setup<'_> {
    /// Where this step, which has that op, looks for a rule.
    pub fn rule_folders(&self, op: &impl Op) -> Vec<PathBuf> {
        let mut own = Shared::NONE.clone();
        op.share(self.source, &mut own);
        let kinds =
            own.folders.iter().zip(&self.shared.folders).flat_map(|(own, others)| own.iter().chain(others));
        let mut folders = Vec::new();
        for folder in kinds.chain([&self.source.folder]) {
            if !folders.contains(folder) {
                folders.push(folder.clone());
            }
        }
        folders
    }
}

pub struct Context<'a> {
    pub executor: &'a mut Executor,
    pub state: &'a mut State,
    pub step: Setup<'a>,
    /// The field that a step on heights works on.
    pub field: &'a str,
    /// Its mask's, which are applied afterwards to the fields that it writes.
    pub weights: Option<&'a Field>,
    /// The recipe's. An op that uses it says so in its effects.
    pub sea_level: Option<f64>,
    /// What the step is called in a message.
    pub title: String,
    /// Whether the step has run before, and is now following a later change of the ground or the water.
    pub is_laid_again: bool,
}

impl Context<'_> {
    pub fn warn(&mut self, warning: impl std::fmt::Display) {
        self.state.warnings.push(format!("{}: {warning}", self.title));
    }

    /// A share of the step's own field, which stays as it is while that changes.
    pub fn before(&self) -> Field {
        self.state.fields[self.field].clone()
    }

    /// Runs a kernel on the step's own field.
    pub async fn run(&mut self, kernel: &impl Kernel, inputs: &[&Field]) -> Result<()> {
        self.executor.run(kernel, inputs, self.state.field_mut(self.field)).await
    }

    /// A field of the grid's size that is no part of the world.
    pub async fn make(&mut self, kernel: &impl Kernel, inputs: &[&Field]) -> Result<Field> {
        self.executor.make(kernel, inputs, self.state.size).await
    }

    /// Runs a kernel that reads no other field.
    pub async fn update(&mut self, name: &str, kernel: &impl Kernel) -> Result<()> {
        self.executor.run(kernel, &[], self.state.field_mut(name)).await
    }

    /// As [`Executor::iterate`].
    pub async fn iterate<K: Kernel>(
        &mut self,
        name: &str,
        total: u32,
        kernel: impl Fn(u32) -> K,
    ) -> Result<()> {
        self.executor.iterate(self.state.field_mut(name), total, kernel).await
    }
}
