//! Recipes: a size, a seed and steps. Nothing here knows of a GPU.

mod conflicts;
mod examples;
mod ops;
mod param;
mod rule;
mod step;
mod toml;
mod values;

use std::path::Path;

pub use ops::Layer;
pub(crate) use ops::Op;
#[cfg(feature = "cli")]
pub(crate) use ops::{COMMON, Declaration, MASK, OPS};
#[cfg(feature = "cli")]
pub(crate) use param::Param;
pub(crate) use param::{Kind, Value};
pub(crate) use rule::{Edges, Rule};
pub use step::Step;
pub(crate) use values::Values;

use crate::error::refuse;
use crate::{Result, Size};

const MAX_STEPS: usize = 100_000;

/// How pictures colour the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Climate {
    /// Grass, earth and grey rock.
    #[default]
    Temperate,
    /// The same, with snow on the heights.
    Alpine,
    /// Sand and red rock.
    Desert,
}

impl Climate {
    pub(crate) const ALL: [Self; 3] = [Self::Temperate, Self::Alpine, Self::Desert];
    pub(crate) const NAMES: &[&str] = &["temperate", "alpine", "desert"];
}

/// All that decides a world. Parse one from TOML, or build it from [`Recipe::default`].
/// It displays as TOML, with the comments that it was read with.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// The grid's size. `None` takes it from the first pattern or heightmap, or else is 256 by 256.
    pub size: Option<Size>,
    /// Where every step's randomness starts.
    pub seed: u64,
    cell_size: Option<f64>,
    sea_level: Option<f64>,
    /// How pictures colour the ground. It changes no layer.
    pub climate: Climate,
    pub(crate) steps: Vec<Step>,
    /// The file without its steps, kept for its comments.
    preamble: toml_edit::DocumentMut,
}

impl Recipe {
    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Appends a step. Unless it names a `variant`, it gets the number of earlier steps with its op.
    pub fn push(&mut self, step: Step) -> Result<()> {
        let earlier = self.steps.iter().filter(|other| other.op() == step.op()).count();
        self.push_after(earlier as u32, step)
    }

    fn push_after(&mut self, earlier: u32, mut step: Step) -> Result<()> {
        if self.steps.len() == MAX_STEPS {
            refuse!("a recipe holds at most {MAX_STEPS} steps");
        }
        if !step.values.has("variant") {
            step.set_whole("variant", earlier);
        }
        self.steps.push(step);
        Ok(())
    }

    /// A variant that no step with this op has, so that a new step repeats none.
    #[cfg(feature = "viewer")]
    pub(crate) fn unused_variant(&self, op: &str) -> u32 {
        let alike = self.steps.iter().filter(|step| step.op() == op);
        let used: std::collections::HashSet<_> = alike.map(|step| step.values.whole("variant")).collect();
        (used.len() as u32..).find(|variant| !used.contains(variant)).expect("steps are few")
    }

    /// The recipe as it must read to be saved in `folder`.
    pub(crate) fn moved_to(&self, folder: &Path) -> Self {
        let mut moved = self.clone();
        moved.steps.iter_mut().filter(|step| step.folder != folder).for_each(|step| step.move_to(folder));
        moved
    }

    pub(crate) fn enabled_steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.steps.iter().filter(|step| step.enabled())
    }

    /// The distance between neighbouring points, in the unit of the heights.
    pub fn cell_size(&self) -> f64 {
        self.cell_size.unwrap_or(1.0)
    }

    /// Sets [`Recipe::cell_size`], which must be positive.
    pub fn set_cell_size(&mut self, distance: f64) -> Result<()> {
        toml::CELL_SIZE.read(&distance.into())?;
        self.cell_size = Some(distance);
        Ok(())
    }

    /// The height up to which pictures show water. It changes no layer.
    pub fn sea_level(&self) -> Option<f64> {
        self.sea_level
    }

    /// Sets [`Recipe::sea_level`], which must be a possible height.
    pub fn set_sea_level(&mut self, height: Option<f64>) -> Result<()> {
        height.map(|height| toml::SEA_LEVEL.read(&height.into())).transpose()?;
        self.sea_level = height;
        Ok(())
    }

    /// A recipe's file, or a recipe that loads any other file: a heightmap, a level or a pattern. Says whether it
    /// was a recipe.
    #[cfg(feature = "cli")]
    pub(crate) fn for_file(path: &Path) -> Result<(Self, bool)> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let op = match extension.as_str() {
            "png" | "tif" | "tiff" | "exr" | "raw" | "r16" | "r8" | "r32" | "hgt" | "jpg" | "jpeg"
            | "bmp" | "webp" => "import",
            "json" => "level",
            "rle" | "cells" | "lif" | "life" | "mc" | "gz" => "pattern",
            // Under any other name, what is not a recipe may still be a pattern.
            _ => match Self::open(path) {
                Ok(recipe) if extension == "toml" || !recipe.steps.is_empty() => return Ok((recipe, true)),
                Err(error)
                    if extension == "toml"
                        || crate::files::read_text(path, 1 << 20)
                            .is_ok_and(|text| text.contains("[step]")) =>
                {
                    return Err(error);
                }
                _ => "pattern",
            },
        };
        let (mut recipe, mut step) = (Self::default(), format!("{op} file=x").parse::<Step>()?);
        step.set("file", Value::Text(path.to_string_lossy().into()));
        recipe.push(step).map(|()| (recipe, false))
    }
}

#[cfg(feature = "cli")]
pub(crate) fn parse_seed(text: &str) -> Result<u64> {
    let seed = text.trim().parse();
    seed.map_err(|_| {
        crate::Error::Input(format!("`{text}` is not a seed, which is a whole number from 0 to {}", u64::MAX))
    })
}
