//! What a list of steps leaves behind, worked out from their effects before any of them runs.
//!
//! Planning refuses at once a recipe whose steps are out of order, whose files cannot be read, or which needs more main
//! memory than is free. A running world keeps a plan too, which says which of its fields are stored.

use std::collections::{BTreeMap, BTreeSet};

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::features::FEATURE_FIELDS;
use crate::base::{Cause, Error, Packing, Result, Size, refuse, unknown};
use crate::ops::{CELLS, Change, Effects, HEIGHT, Layer, Planned, Setup, format_of};
use crate::params::names::{MASK_WORDS, is_field_name};
use crate::recipe::Recipe;

/// A recipe that needs fewer bytes than this is not checked: asking the system for its free memory would take longer
/// than running it.
const BYTES_UNCHECKED: u64 = 64 << 20;
/// The most fields that a recipe may name, besides the heights.
const MAX_FIELDS: usize = 256;

/// What a field holds, and whether it takes memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldStatus {
    /// The field is 0 everywhere, and may or may not be stored.
    Zeros,
    /// The field is 1 on live cells and 0 elsewhere, and is not stored.
    Mirror,
    /// The field has values of its own.
    Stored,
    /// No later step reads the field and no output needs it, so it has been dropped.
    Released,
}

/// For each step, the named fields that can go once it has run.
pub type Releases = Vec<Vec<String>>;

/// Finds when each named field of a recipe is last used, if only the `wanted` fields are needed at the end. It works
/// backwards from the last step.
pub fn releases(recipe: &Recipe, wanted: &[&str]) -> Releases {
    let mut needed = BTreeSet::from_iter(wanted.iter().copied());
    let mut releases = vec![Vec::new(); recipe.steps().len()];
    for (step, released) in recipe.steps().iter().zip(&mut releases).rev().filter(|(step, _)| step.enabled())
    {
        let effects = step.effects();
        let written = BTreeSet::from_iter(effects.writes.iter().map(|(name, _)| *name));
        let used = &written | &effects.reads.iter().copied().collect();
        // Any later step on the heights may lay the water and the roads again.
        let can_go = |name: &&&str| is_named(name) && !FEATURE_FIELDS.contains(name);
        released.extend(used.difference(&needed).filter(can_go).map(ToString::to_string));
        needed = &(&needed - &written) | &effects.depends_on().collect();
    }
    releases
}

/// Whether this is a named field: any but `height` and `cells`.
pub fn is_named(field: &str) -> bool {
    field != HEIGHT && is_field_name(field)
}

/// The fields and layers that exist after some steps, and the memory that those steps need.
#[derive(Clone)]
pub struct Plan {
    pub size: Size,
    /// The layers that steps have touched, the latest last.
    pub changed: Vec<Layer>,
    /// Whether the heights began as cells, and so lie between sea floor at 0 and land at 1.
    pub from_cells: bool,
    /// Whether the drained area that `erode` left is still true of the heights.
    pub has_drained_area: bool,

    fields: BTreeMap<String, FieldStatus>,
    /// The most memory that any step has needed at once, in bits for each point.
    peak_bits: u32,
    /// The memory for laying the lakes, rivers and roads again, in words for each point: one for the bare ground, and
    /// the most that any of those steps needs.
    feature_words: u32,
}

impl Plan {
    /// The plan before any step, in which the heights are 0 and nothing else exists.
    pub fn new(size: Size) -> Self {
        let fields = [(HEIGHT.into(), FieldStatus::Zeros)].into();
        Self {
            size,
            changed: Vec::new(),
            from_cells: false,
            has_drained_area: false,
            fields,
            peak_bits: 0,
            feature_words: 0,
        }
    }

    /// Follows a recipe without running it. It is refused if a file cannot be read, or anything plainly cannot fit.
    pub fn of(recipe: &Recipe) -> Result<Self> {
        Self::releasing(recipe, &Releases::new())
    }

    /// As [`Plan::of`], for a run that drops fields once they are finished with.
    pub fn releasing(recipe: &Recipe, releases: &Releases) -> Result<Self> {
        Self::new(recipe.grid_size()?).through(recipe, releases)
    }

    /// Follows a recipe onwards from this plan, which may hold fields that the library's caller gave.
    pub fn through(self, recipe: &Recipe, releases: &Releases) -> Result<Self> {
        let mut plan = self;
        recipe.check_scale()?;
        let cell_size = recipe.cell_size();
        let cell_settings = &recipe.cell_settings();
        let mut counts = BTreeMap::new();
        for (index, step) in recipe.steps().iter().enumerate().filter(|(_, step)| step.enabled()) {
            let at_step = |error| step.blame(index, error);
            plan = plan.after_step(recipe, index)?;
            let earlier_steps = *counts.entry(step.op()).and_modify(|count| *count += 1).or_insert(0);
            let setup = Setup { cell_settings, ..step.setup(recipe.seed) };
            let planned = Planned { size: plan.size, cell_size, earlier_steps };
            step.operation.prepare(&setup, &planned).map_err(at_step)?;
            for name in releases.get(index).into_iter().flatten() {
                plan.release(name);
            }
        }
        plan.check_memory()?;
        Ok(plan)
    }

    /// Refuses a recipe in which a step reads what none before it writes. It opens no file.
    pub fn check_order(recipe: &Recipe) -> Result<()> {
        let mut plan = Self::new(Size::default());
        for (index, step) in recipe.steps().iter().enumerate() {
            if step.enabled() {
                plan = plan.after_step(recipe, index)?;
            }
        }
        Ok(())
    }

    /// As [`Plan::after`], with errors that name the steps concerned.
    fn after_step(&self, recipe: &Recipe, index: usize) -> Result<Self> {
        let step = &recipe.steps()[index];
        let effects = step.effects();
        let missing = effects.reads.iter().find(|name| is_named(name) && self.status(name).is_none());
        if let Some(name) = missing
            && let Some(writer) = recipe.steps().iter().position(|other| other.effects().writes_to(name))
        {
            let number = writer + 1;
            let message = if recipe.steps()[writer].enabled() {
                format!("it reads `{name}`, which is not written until step {number}")
            } else {
                format!("it reads `{name}`, and step {number}, which writes that, is switched off")
            };
            return Err(step.blame(index, Error::input(message).because(Cause::StepOrder)));
        }
        self.after(&effects).map_err(|error| step.blame(index, error))
    }

    /// What the field of this name holds, or `None` if no step has written it.
    pub fn status(&self, name: &str) -> Option<&FieldStatus> {
        self.fields.get(name)
    }

    /// Records that a field has been dropped.
    pub fn release(&mut self, name: &str) {
        self.fields.insert(name.into(), FieldStatus::Released);
    }

    /// The fields that steps have named, in the order of the alphabet. `height` is not one.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.keys().map(String::as_str).filter(|name| is_named(name))
    }

    /// Refuses the name of a field that no step has written. The message suggests the nearest field, or one of `others`.
    pub fn check_written(&self, name: &str, others: &[&str]) -> Result<()> {
        if self.status(name).is_none() {
            let known =
                Vec::from_iter([HEIGHT].into_iter().chain(self.names()).chain(others.iter().copied()));
            refuse!(UnknownName: "{}", unknown("field", name, &known));
        }
        Ok(())
    }

    pub fn has(&self, layer: Layer) -> bool {
        self.changed.contains(&layer)
    }

    /// Refuses a grid that is too large for the field of this name. Cells take a bit each, so their limit is higher.
    pub fn check_holds(&self, name: &str) -> Result<()> {
        if format_of(name) == Packing::Bits { Ok(()) } else { self.size.check_holds_heights() }
    }

    /// The fields that must be stored before a step: its own, and the heights if they mirror cells that the step will
    /// change without them.
    pub fn needed<'a>(&self, effects: &Effects<'a>) -> Vec<&'a str> {
        let writes = |name| effects.writes_to(name);
        let loses_mirror =
            self.status(HEIGHT) == Some(&FieldStatus::Mirror) && writes(CELLS) && !writes(HEIGHT);
        let mut needed = Vec::from_iter(effects.reads.iter().copied().chain(effects.targets()));
        if loses_mirror {
            needed.push(HEIGHT);
        }
        needed
    }

    /// The plan with one more step, unless that cannot run.
    pub fn after(&self, effects: &Effects) -> Result<Self> {
        if effects.reads.contains(&CELLS) && self.status(CELLS).is_none() {
            refuse!(StepOrder: "it reads the cells, and no step before it makes any cells");
        }
        let others = if effects.is_masked { &MASK_WORDS[..] } else { &[] };
        let written = effects.reads.iter().try_for_each(|name| self.check_written(name, others));
        written
            .map_err(|error| error.at("it reads what no step before it writes").because(Cause::StepOrder))?;
        let mut plan = self.clone();
        for name in self.needed(effects) {
            self.check_holds(name)?;
            plan.fields.insert(name.into(), FieldStatus::Stored);
        }
        plan.has_drained_area =
            effects.leaves_drained_area() || (self.has_drained_area && !effects.writes_to(HEIGHT));
        for (name, change) in &effects.writes {
            let status = match change {
                Change::Update | Change::Replace => FieldStatus::Stored,
                Change::Clear => FieldStatus::Zeros,
                Change::Mirror => FieldStatus::Mirror,
            };
            plan.fields.insert(name.to_string(), status);
        }
        if plan.names().count() > MAX_FIELDS {
            refuse!(OverLimit: "a recipe may name at most {MAX_FIELDS} fields: use one of them again");
        }
        plan.from_cells =
            plan.status(HEIGHT) == Some(&FieldStatus::Mirror) || (plan.from_cells && !effects.new_relief);
        for layer in effects.layers() {
            plan.changed.retain(|other| *other != layer);
            plan.changed.push(layer);
        }
        plan.count_memory(effects);
        Ok(plan)
    }

    /// Raises the peak to what a step with these effects needs, once its fields are in the plan.
    fn count_memory(&mut self, effects: &Effects) {
        // What is written is held twice, for ping-pong or to be read back.
        let stored = self.fields.iter().filter(|(_, status)| **status == FieldStatus::Stored);
        let copies = |name: &str| 1 + u32::from(effects.writes_to(name));
        let mut bits: u32 = stored.map(|(name, _)| format_of(name).bits() * copies(name)).sum();
        if self.has_drained_area {
            bits += 32 * (1 + u32::from(effects.leaves_drained_area()));
        }
        if effects.lays.is_some() {
            self.feature_words = self.feature_words.max(1 + effects.scratch_words);
        }
        // Once there are features, the bare ground takes one word during every step. They are laid again after the
        // step and not during it, so the need is the larger of the two, and not their sum.
        let bare_words = self.feature_words.min(1);
        let scratch_words = self.feature_words.max(bare_words + effects.scratch_words);
        self.peak_bits = self.peak_bits.max(bits + 32 * scratch_words);
    }

    /// Refuses a plan whose greatest need is more than the free memory.
    fn check_memory(&self) -> Result<()> {
        let needed = self.size.area() as u64 * u64::from(self.peak_bits) / 8;
        if needed >= BYTES_UNCHECKED
            && let Some(room) = free_memory().filter(|room| needed > *room)
        {
            let [needed, room] = [needed, room].map(|bytes| bytes >> 20);
            let size = self.size;
            let fields = if self.names().next().is_some() { ", or fewer fields at once" } else { "" };
            let advice = format!("use a smaller size{fields}");
            refuse!(OverLimit: "size {size} needs {needed} MiB of memory, and {room} MiB is free: {advice}");
        }
        Ok(())
    }
}

/// Bytes of main memory that this process could take, if the system says.
pub fn free_memory() -> Option<u64> {
    let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::everything());
    let system = System::new_with_specifics(wanted).ok()?;
    let free = system.available_memory() + system.free_swap();
    Some(system.cgroup_limits().map_or(free, |limits| free.min(limits.total_memory))).filter(|room| *room > 0)
}
