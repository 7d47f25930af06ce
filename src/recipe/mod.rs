//! Recipes. A recipe is all that decides a world: a size, a seed, variables and a list of steps, saved as TOML.
//!
//! This folder reads, edits and writes recipes, and `world` runs them.
//!
//! Each step has a *variant*, a number that is hashed with the seed and the op's name to start its random numbers. A step
//! that gives none is numbered among the earlier steps with its op and field, and the number is saved with it. So
//! two `noise` steps differ, and adding or moving one step changes no other.

mod binding;
mod grouping;
mod migration;
mod open;
mod scale;
mod settings;
mod step;
pub mod steps;
#[cfg(test)]
mod tests;
mod toml;
mod variable;
mod variables;

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

pub use scale::{CELL_SIZES, EXTENTS};
pub use settings::parse_seed;
pub use step::binding::check_expansion;
pub use step::part::Part;
pub use step::{Step, blame};
pub use toml::MAX_BYTES;
pub use variable::Variable;

use crate::base::{Key, Result, Size, choice, refuse};
use crate::formula::Scope;
use crate::ops::{CellSettings, HEIGHT};
use crate::params::Address;

/// The most steps in a recipe.
const MAX_STEPS: usize = 100_000;
/// A named field's name is hashed to one of this many blocks of variants.
const VARIANT_BLOCKS: u32 = 999_999;
/// The number of variants in each of those blocks.
const VARIANTS_PER_BLOCK: u32 = 1000;
/// New steps' variants start here if another step's is a formula, such as a level's number, which may come to any lower one.
const FIRST_VARIANT_BEYOND_FORMULAS: u32 = 3_000_000_000;

choice! {
    /// How pictures colour the ground.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Climate {
        /// Grass, earth and grey rock.
        #[default]
        Temperate = "temperate",
        /// Grass, earth and grey rock, with snow on the heights.
        Alpine = "alpine",
        /// Sand and red rock.
        Desert = "desert",
    }
}

/// All that decides a world. Parse one from TOML, or build it from [`Recipe::default`].
/// It displays as TOML, with the comments that it was read with.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// The grid's size. `None` takes it from the first pattern or heightmap, or else is 256 by 256.
    pub size: Option<Size>,
    /// Where every step's randomness starts.
    pub seed: u64,
    /// The cell size or the extent, if the recipe gives either.
    scale: Option<scale::Scale>,
    sea_level: Option<f64>,
    /// How pictures colour the ground. It changes no layer.
    pub climate: Climate,
    pub(crate) steps: Vec<Step>,
    variables: Arc<[Variable]>,
    /// The variables' values, from when the recipe was last bound.
    scope: Arc<Scope>,
    /// The top-level keys that are formulas.
    setting_formulas: Vec<settings::SettingFormula>,
    /// The fields that the recipe shares with any other that uses it as a part.
    pub(crate) exports: Vec<Arc<str>>,
    /// The file without its steps, kept for its comments.
    preamble: toml_edit::DocumentMut,
}

/// The number of steps so far with each pair of an op's name and a field's.
#[derive(Default)]
struct Counts(HashMap<(&'static str, Arc<str>), u32>);

impl Counts {
    /// Counts a step, and returns the number of earlier steps with its op and its field.
    fn next(&mut self, step: &Step) -> u32 {
        let count = self.0.entry((step.op(), step.field.0.clone())).or_default();
        *count += 1;
        *count - 1
    }
}

/// The `variant` of a step that names none, after so many `earlier` steps with its op and its field. Each named field
/// counts from a number of its own, so that two fields get different noise and adding a step on one re-rolls no other.
fn default_variant(step: &Step, earlier: u32) -> u32 {
    if &*step.field == HEIGHT || !step.effects().is_random {
        return earlier;
    }
    let block = 1 + Key::new(0, &step.field, 0).0 % VARIANT_BLOCKS;
    block * VARIANTS_PER_BLOCK + earlier
}

/// The step's number, the key and the value in `N.KEY=VALUE`.
fn split_setting(text: &str) -> Option<(usize, &str, &str)> {
    let (name, value) = text.split_once('=')?;
    let (number, key) = name.split_once('.')?;
    Some((number.trim().parse().ok()?, key, value))
}

impl Recipe {
    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Appends a step. Unless it names a `variant`, it gets the next for its op and its field. Its formulas read the
    /// variables that the recipe has now.
    pub fn push(&mut self, step: Step) -> Result<()> {
        let earlier = self.steps.iter().filter(|other| other.op() == step.op() && other.field == step.field);
        let mut step = self.numbered(earlier.count() as u32, step)?;
        self.bind_next(&mut step)?;
        self.steps.push(step);
        Ok(())
    }

    /// The recipe's next step with its variant, after so many `earlier` steps with its op and its field.
    fn numbered(&self, earlier: u32, step: Step) -> Result<Step> {
        if self.steps.len() == MAX_STEPS {
            refuse!(OverLimit: "a recipe holds at most {MAX_STEPS} steps");
        }
        let is_variant_automatic = !step.common.variant.is_stated;
        let step =
            if is_variant_automatic { step.with_variant(default_variant(&step, earlier)) } else { step };
        Ok(Step { is_variant_automatic, ..step })
    }

    /// Changes parameters, each given as `N.KEY=VALUE` with steps counted from 1, as editing the file would.
    /// A value is TOML or a plain word, and none returns the parameter to its default.
    pub fn set<'a>(&mut self, settings: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let mut by_step = BTreeMap::<usize, Vec<_>>::new();
        for text in settings {
            let Some((number, key, value)) = split_setting(text) else {
                refuse!("`{text}` is not a step's number, a key and a value, as in 2.strength=0.5");
            };
            if !(1..=self.steps.len()).contains(&number) {
                refuse!(
                    "`{text}`: there is no step {number}: they count from 1, and there are {}",
                    self.steps.len()
                );
            }
            by_step.entry(number - 1).or_default().push((key.trim(), value.trim()));
        }
        self.change(by_step)
    }

    /// Changes the parameters of the step with this number, from 1, to the values of any map or struct. Empty text
    /// returns a parameter to its default.
    pub fn set_values(&mut self, number: usize, values: &impl serde::Serialize) -> Result<()> {
        if !(1..=self.steps.len()).contains(&number) {
            refuse!("there is no such step: they count from 1, and there are {}", self.steps.len());
        }
        let values = step::table_of(values)?;
        let typed =
            |item: &toml_edit::Item| if item.as_str() == Some("") { String::new() } else { item.to_string() };
        let typed = Vec::from_iter(values.iter().map(|(key, item)| (key, typed(item))));
        self.change([(number - 1, typed.iter().map(|(key, value)| (*key, value.trim())).collect())].into())
    }

    /// Applies `KEY=VALUE` settings, which are listed by their step's index. If any is refused, nothing changes.
    fn change(&mut self, by_step: BTreeMap<usize, Vec<(&str, &str)>>) -> Result<()> {
        let mut steps = self.steps.clone();
        // A step's values are checked together, since one may need another.
        for (index, settings) in by_step {
            steps[index] =
                steps[index].with_typed(&settings).map_err(|error| steps[index].blame(index, error))?;
        }
        let mut counts = Counts::default();
        for step in &mut steps {
            let variant = default_variant(step, counts.next(step));
            if step.is_variant_automatic && step.common.variant.or(u32::MAX) != variant {
                *step = step.with_variant(variant);
            }
        }
        let mut changed = Self { steps, ..self.clone() };
        changed.bind()?;
        *self = changed;
        Ok(())
    }

    /// A variant that no step with this op has, so that a new step repeats none.
    pub(crate) fn unused_variant(&self, op: &str) -> u32 {
        let mut alike = Vec::new();
        let mut lists = vec![self.steps()];
        while let Some(steps) = lists.pop() {
            alike.extend(steps.iter().filter(|step| step.op() == op));
            lists.extend(steps.iter().map(Step::steps_sharing_seed).filter(|inner| !inner.is_empty()));
        }
        let used: std::collections::HashSet<_> = alike.iter().map(|step| step.common.variant.value).collect();
        let has_formula = alike.iter().any(|step| step.expression_at(&Address::of("variant")).is_some());
        let latest = used.iter().copied().fold(FIRST_VARIANT_BEYOND_FORMULAS, u32::max);
        let first = if has_formula { latest } else { used.len() as u32 };
        (first..=u32::MAX).chain(0..first).find(|variant| !used.contains(variant)).expect("steps are few")
    }

    /// A copy of the recipe, with its relative paths starting from `folder`, as it must read to be saved there.
    pub fn moved_to(&self, folder: &Path) -> Self {
        let mut moved = self.clone();
        for step in &mut moved.steps {
            let added = step.params_to_save();
            if !added.is_empty() {
                *step = step.with(added).expect("any folder is allowed");
            }
            if step.source.folder != folder {
                step.move_to(folder);
            }
        }
        moved
    }

    /// The numbers of the floors of the recipe's last dungeon or cave. The recipe must have been planned.
    pub(crate) fn floors(&self) -> Option<RangeInclusive<u32>> {
        self.enabled_steps().rev().find_map(Step::floor_numbers)
    }

    /// What all the steps on cells say about rules and edges.
    pub(crate) fn cell_settings(&self) -> CellSettings {
        let mut settings = CellSettings::NONE.clone();
        for step in self.enabled_steps() {
            step.add_cell_settings(&mut settings);
        }
        settings
    }

    /// The steps that are run, in order: those that are enabled, with each part's own in its place.
    pub(crate) fn enabled_steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.steps.iter().flat_map(Step::leaves)
    }

    /// The height of the sea. Ground at or under it is sea floor: streams end there, and roads and objects keep out.
    /// A recipe that gives none takes that of the first of its parts that does, as `coast` does.
    pub fn sea_level(&self) -> Option<f64> {
        self.sea_level.or_else(|| self.steps.iter().find_map(Step::part_sea_level))
    }

    /// Sets [`Recipe::sea_level`], which must be a possible height.
    pub fn set_sea_level(&mut self, height: Option<f64>) -> Result<()> {
        if let Some(height) = height {
            settings::SEA_LEVEL.read(&height.into())?;
        }
        self.sea_level = height;
        Ok(())
    }
}
