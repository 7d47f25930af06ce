//! What a list of steps leaves behind, worked out from their effects before any of them runs.
//!
//! Planning refuses at once a recipe whose steps are out of order, whose files cannot be read, or which needs more main
//! memory than is free. A running world keeps a plan too, which says which of its fields are stored.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::features::FEATURE_FIELDS;
use crate::base::{Cause, Error, Packing, Result, Size, refuse, unknown};
use crate::formula::{POINT_NAMES, Scope};
use crate::ops::{CELLS, Change, Effects, HEIGHT, Layer, Planned, Setup, format_of};
use crate::params::names::{MASK_WORDS, is_field_name};
use crate::recipe::{Part, Recipe, Step, check_expansion};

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

/// The status of some fields, by name.
type Statuses = BTreeMap<String, FieldStatus>;

/// A function that is called on each step that will run, and that may refuse it.
type Visit<'a> = &'a mut dyn FnMut(&Step) -> Result<()>;

/// The number of these fields that take memory.
fn stored_count(fields: &Statuses) -> u32 {
    fields.values().filter(|status| **status == FieldStatus::Stored).count() as u32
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

    fields: Statuses,
    /// The memory of the fields that are set aside while a part runs, in words for each point.
    hidden_words: u32,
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
            hidden_words: 0,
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
        recipe.check_scale()?;
        let (size, cell_size) = (self.size, recipe.cell_size());
        let cell_settings = &recipe.cell_settings();
        let mut counts = BTreeMap::new();
        let mut prepare = |step: &Step| {
            let earlier_steps = *counts.entry(step.op()).and_modify(|count| *count += 1).or_insert(0);
            let setup = Setup { cell_settings, ..step.setup(recipe.seed) };
            step.operation.prepare(&setup, &Planned { size, cell_size, earlier_steps })
        };
        let plan = self.after_steps(recipe.steps(), &recipe.current_scope()?, releases, &mut prepare)?;
        plan.check_memory()?;
        Ok(plan)
    }

    /// Refuses a recipe in which a step reads what none before it writes. The recipe must have just been bound. No file is
    /// opened, but for a part's.
    pub fn check_order(recipe: &Recipe) -> Result<()> {
        Self::new(Size::default()).after_steps(
            recipe.steps(),
            recipe.scope(),
            &Releases::new(),
            &mut |_| Ok(()),
        )?;
        Ok(())
    }

    /// A step with its formulas worked out, for when it follows this plan. A step from inside a part keeps that part's
    /// variables.
    pub(super) fn bind<'a>(&self, step: &'a Step, scope: &Arc<Scope>) -> Result<Cow<'a, Step>> {
        if step.needs_scope() && !step.is_in_part() {
            step.bound(&scope.with_fields(self.names()))
        } else {
            Ok(Cow::Borrowed(step))
        }
    }

    /// The plan after a recipe's steps, with errors that give a step's number.
    fn after_steps(
        mut self,
        steps: &[Step],
        scope: &Arc<Scope>,
        releases: &Releases,
        visit: Visit,
    ) -> Result<Self> {
        let mut expanded_steps = 0;
        for (index, step) in steps.iter().enumerate() {
            let mut advance = || {
                let step = self.bind(step, scope)?;
                if step.enabled() {
                    expanded_steps += step.part()?.map_or(0, |part| part.step_count);
                    check_expansion(expanded_steps)?;
                    self = self.after_step(&step, steps, visit)?;
                }
                Ok(())
            };
            advance().map_err(|error| step.blame(index, error))?;
            for name in releases.get(index).into_iter().flatten() {
                self.release(name);
            }
        }
        Ok(self)
    }

    /// The plan after a step that is bound and enabled. `list` has the steps that it is among, which an error may name.
    pub(super) fn after_step(&self, step: &Step, list: &[Step], visit: Visit) -> Result<Self> {
        let Some(part) = step.part()? else {
            let effects = step.effects();
            self.check_reads(step, &effects.reads, list)?;
            let plan = self.after(&effects)?;
            visit(step)?;
            return Ok(plan);
        };
        self.check_reads(step, &step.mask.fields(), list)?;
        let mut plan = self.clone();
        let outer = plan.enter(step, part)?;
        for (index, inner) in part.steps.iter().enumerate().filter(|(_, inner)| inner.enabled()) {
            let after = plan.after_step(inner, &part.steps, visit);
            plan = after.map_err(|error| part.blame(inner.blame(index, error)))?;
        }
        plan.leave(part, outer);
        Ok(plan)
    }

    /// Refuses a step that reads a field too early, or that has an unknown name in a formula. Any other missing field is
    /// left to [`Plan::after`].
    fn check_reads(&self, step: &Step, reads: &[&str], list: &[Step]) -> Result<()> {
        let Some(&name) = reads.iter().find(|name| **name != CELLS && self.status(name).is_none()) else {
            return Ok(());
        };
        let (cause, message) = match list.iter().position(|other| other.effects().writes_to(name)) {
            Some(writer) if list[writer].enabled() => (
                Cause::StepOrder,
                format!("it reads `{name}`, which is not written until step {}", writer + 1),
            ),
            Some(writer) => {
                let number = writer + 1;
                (
                    Cause::StepOrder,
                    format!("it reads `{name}`, and step {number}, which writes that, is switched off"),
                )
            }
            None if step.reads_name(name) => {
                let known = POINT_NAMES.into_iter().chain(self.names()).chain(step.variable_names());
                (Cause::UnknownName, unknown("field or variable", name, &Vec::from_iter(known)))
            }
            None => return Ok(()),
        };
        Err(step.locate(name, Error::input(message).because(cause)))
    }

    /// Starts on a `use` step's part: adds the field of its mask, and takes out the fields that it cannot see, which it
    /// returns for [`Plan::leave`].
    pub(super) fn enter(&mut self, step: &Step, part: &Part) -> Result<Statuses> {
        if let Some(name) = part.mask_field {
            let makes_mask = Effects { writes: vec![(name, Change::Replace)], ..Effects::default() };
            *self = self.after(&makes_mask.masked(step.mask.fields()))?;
        }
        let outer = Statuses::from_iter(self.fields.extract_if(.., |name, _| part.owns(name)));
        self.hidden_words += stored_count(&outer);
        Ok(outer)
    }

    /// Ends a part: drops its own fields, and brings back those that [`Plan::enter`] took out.
    pub(super) fn leave(&mut self, part: &Part, outer: Statuses) {
        self.fields.retain(|name, _| !part.owns(name) && Some(&**name) != part.mask_field);
        self.hidden_words -= stored_count(&outer);
        self.fields.extend(outer);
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
        self.peak_bits = self.peak_bits.max(bits + 32 * (self.hidden_words + scratch_words));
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
