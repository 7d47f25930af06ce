//! Recipes: a size, a seed and steps. Nothing here runs them.

mod open;
mod step;
mod toml;

use std::path::Path;

pub use step::Step;
pub use toml::parse_seed;

use crate::base::{Result, Size, choice, refuse};

const MAX_STEPS: usize = 100_000;
pub const CELL_SIZES: [f64; 2] = [0.0001, 32_767.0];

choice! {
    /// How pictures colour the ground.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Climate {
        /// Grass, earth and grey rock.
        #[default]
        Temperate = "temperate",
        /// The same, with snow on the heights.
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

    fn push_after(&mut self, earlier: u32, step: Step) -> Result<()> {
        if self.steps.len() == MAX_STEPS {
            refuse!("a recipe holds at most {MAX_STEPS} steps");
        }
        self.steps.push(if step.common.variant.is_stated { step } else { step.with_variant(earlier) });
        Ok(())
    }

    /// A variant that no step with this op has, so that a new step repeats none.
    pub(crate) fn unused_variant(&self, op: &str) -> u32 {
        let alike = self.steps.iter().filter(|step| step.op() == op);
        let used: std::collections::HashSet<_> = alike.map(|step| step.common.variant.value).collect();
        (used.len() as u32..).find(|variant| !used.contains(variant)).expect("steps are few")
    }

    /// The recipe as it must read to be saved in `folder`.
    pub(crate) fn moved_to(&self, folder: &Path) -> Self {
        let mut moved = self.clone();
        let elsewhere = moved.steps.iter_mut().filter(|step| step.source.folder != folder);
        elsewhere.for_each(|step| step.move_to(folder));
        moved
    }

    pub(crate) fn enabled_steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.steps.iter().filter(|step| step.enabled())
    }

    /// Its size, or the one that its first pattern or heightmap asks for.
    pub(crate) fn grid_size(&self) -> Result<Size> {
        let asked_by = |step: &Step| {
            let georeference = step.operation.georeference(&step.source).filter(|_| self.cell_size.is_none());
            georeference.map(|ground| Ok(ground.square_size())).or_else(|| step.operation.size(&step.source))
        };
        let asked = || self.enabled_steps().find_map(asked_by);
        self.size.map(Ok).or_else(asked).unwrap_or(Ok(Size::default()))
    }

    /// The distance between neighbouring points, in the unit of the heights. If none was set it is that
    /// of the first georeferenced import, in metres, which reads the file; or else 1.
    pub fn cell_size(&self) -> f64 {
        let of_a_file = || {
            let ground = self.enabled_steps().find_map(|step| step.operation.georeference(&step.source))?;
            let distance = ground.cell_size(self.grid_size().ok()?);
            distance.is_finite().then(|| distance.clamp(CELL_SIZES[0], CELL_SIZES[1]))
        };
        self.cell_size.or_else(of_a_file).unwrap_or(1.0)
    }

    pub(crate) fn states_cell_size(&self) -> bool {
        self.cell_size.is_some()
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
}
