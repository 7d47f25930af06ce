//! Keys that each append a step.
//!
//! The defaults of `random`, `fault` and `smooth` suit the default grid, which is 255 units across. On a terrain of
//! kilometres they would change nothing that can be seen, so their keys write values that suit the recipe's own scale.

use super::{State, Tool};
use crate::base::{Result, Size};
use crate::ops::height::{fault::Fault, random::Random, remap::Remap, smooth::Smooth};
use crate::ops::{HEIGHT, Layer};
use crate::params::HEIGHTS;
use crate::recipe::{Recipe, Step};
use crate::render::CellRelief;
use crate::viewer::widgets::tidy;
use crate::world::{CELLS_SEA_LEVEL, FieldStatus, Plan};

pub struct StepKeys;

/// Each key and the op that it appends. C and L are listed with the keys of Life.
const HELP: &[(&str, &str)] =
    &[("Space", "random"), ("f", "fault"), ("s", "smooth"), ("n", "noise"), ("i", "reset"), ("m", "dungeon")];

/// The most that a key multiplies an op's default heights by, so that a few presses stay within the range of heights.
const LARGEST_SCALE: f64 = 500.0;
/// The radius, in cells, over which S blurs ground whose features are single cells.
const GRAIN_RADIUS: f64 = 3.0;
/// The radius over which S blurs any other ground, as a share of the longer side.
const LANDFORM_RADIUS: f64 = 0.02;

/// What a recipe leaves for the next step to work on.
struct Ground<'a> {
    recipe: &'a Recipe,
    plan: Plan,
}

impl<'a> Ground<'a> {
    fn of(recipe: &'a Recipe) -> Result<Self> {
        Ok(Self { recipe, plan: Plan::of(recipe)? })
    }

    /// The length of the longer side.
    fn extent(&self) -> f64 {
        self.recipe.cell_size() * self.plan.size.spans().max_element()
    }

    /// A height that suits the default grid, scaled to look the same on this one.
    fn scaled(&self, height: f64) -> f64 {
        let scale = self.extent() / Size::default().spans().max_element();
        tidy(height * scale.min(LARGEST_SCALE))
    }

    fn random(&self) -> Result<Step> {
        let min = self.recipe.sea_level().unwrap_or(0.0);
        let max = (min + self.scaled(Random::default().max)).min(*HEIGHTS.end());
        Step::of(Random { min, max })
    }

    fn fault(&self) -> Result<Step> {
        let usual = Fault::default();
        Step::of(Fault { initial: self.scaled(usual.initial), r#final: self.scaled(usual.r#final), ..usual })
    }

    fn smooth(&self) -> Result<Step> {
        let latest = self.recipe.enabled_steps().rfind(|step| step.changes(Layer::Height));
        let is_grainy = self.plan.from_cells || latest.is_some_and(|step| step.get::<Random>().is_some());
        let grain = GRAIN_RADIUS * self.recipe.cell_size();
        let radius = if is_grainy { grain } else { grain.max(LANDFORM_RADIUS * self.extent()) };
        Step::of(Smooth { radius: Some(tidy(radius)), ..Smooth::default() })
    }

    /// The step that gives heights which mirror the cells the relief that they are drawn with, if they lack it.
    ///
    /// Without it, islands would turn into a level plain at the first step that treats them as terrain.
    fn lift_cells(&self) -> Result<Option<Step>> {
        let cell_size = self.recipe.cell_size();
        let sea_level = self.recipe.sea_level().unwrap_or(CELLS_SEA_LEVEL);
        let drawn = CellRelief::new(Some(sea_level), cell_size);
        let is_drawn_true = drawn.sea_level == sea_level && drawn.cell_size == cell_size;
        if self.plan.status(HEIGHT) != Some(&FieldStatus::Mirror) || is_drawn_true {
            return Ok(None);
        }
        let rise = cell_size / drawn.cell_size;
        let [low, high] = [-drawn.sea_level, 1.0 - drawn.sea_level]
            .map(|share| (sea_level + tidy(share * rise)).clamp(*HEIGHTS.start(), *HEIGHTS.end()));
        Ok(Some(Step::of(Remap { low, high })?))
    }

    /// The steps that apply `step` to the ground as it is seen.
    fn reshaping(&self, step: Step) -> Result<Vec<Step>> {
        Ok(self.lift_cells()?.into_iter().chain([step]).collect())
    }
}

/// The steps that a key appends to a recipe, or `None` if it is not one of this tool's keys.
pub fn steps_for(key: &str, recipe: &Recipe) -> Result<Option<Vec<Step>>> {
    Ok(Some(match key {
        "Space" => vec![Ground::of(recipe)?.random()?],
        "f" | "s" => {
            let ground = Ground::of(recipe)?;
            ground.reshaping(if key == "f" { ground.fault()? } else { ground.smooth()? })?
        }
        "n" => vec!["noise".parse()?],
        "i" => vec!["reset".parse()?],
        "m" => vec!["dungeon".parse()?],
        "c" => vec!["cells density=0.45".parse()?],
        "l" => vec!["cells density=0.5".parse()?],
        _ => return Ok(None),
    }))
}

impl Tool for StepKeys {
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        HELP
    }

    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        let Some(steps) = steps_for(key, state.recipe())? else { return Ok(false) };
        state.append_all(steps)?;
        Ok(true)
    }
}
