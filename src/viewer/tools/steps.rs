//! Keys that each add a step.
//!
//! The defaults of `random`, `fault` and `smooth` suit the default grid, which is 255 units across. On a terrain of
//! kilometres they would change nothing that can be seen, so their keys write values that suit the recipe's own scale.

use super::pen::{is_blank, works_on_cells, works_on_ground};
use super::{KeyHelp, Tool};
use crate::base::{Result, Size};
use crate::ops::height::{fault::Fault, random::Random, remap::Remap, smooth::Smooth};
use crate::ops::layout::level::BuildLevel;
use crate::ops::{HEIGHT, Layer};
use crate::params::HEIGHTS;
use crate::recipe::{Recipe, Step};
use crate::render::CellRelief;
use crate::viewer::state::State;
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::widgets::tidy;
use crate::world::{CELLS_SEA_LEVEL, FieldStatus, Plan};

/// The tool whose keys each add a step, after the chosen one or else at the end.
pub struct StepKeys;

/// The most that a key multiplies an op's default heights by, so that a few presses stay within the range of heights.
const MAX_SCALE: f64 = 500.0;
/// The radius, in cells, over which S blurs ground whose features are single cells.
const GRAIN_RADIUS: f64 = 3.0;
/// The radius over which S blurs any other ground, as a fraction of the longer side.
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
        tidy(height * scale.min(MAX_SCALE))
    }

    /// A `random` step whose heights start at the sea level.
    fn random(&self) -> Result<Step> {
        let min = self.recipe.sea_level().unwrap_or(0.0);
        let max = (min + self.scaled(Random::default().max)).min(*HEIGHTS.end());
        Step::of(Random { min, max })
    }

    fn fault(&self) -> Result<Step> {
        let usual = Fault::default();
        Step::of(Fault { initial: self.scaled(usual.initial), r#final: self.scaled(usual.r#final), ..usual })
    }

    /// A `smooth` step whose radius suits the size of the ground's features.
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
            .map(|above_sea| (sea_level + tidy(above_sea * rise)).clamp(*HEIGHTS.start(), *HEIGHTS.end()));
        Ok(Some(Step::of(Remap { low, high })?))
    }

    /// The steps that apply `step` to the ground as it is seen.
    fn reshaping(&self, step: Step) -> Result<Vec<Step>> {
        Ok(self.lift_cells()?.into_iter().chain([step]).collect())
    }
}

/// The steps that a key appends to a recipe's ground or cells, or `None` if it appends none there.
pub fn steps_for(key: Key, recipe: &Recipe) -> Result<Option<Vec<Step>>> {
    Ok(Some(match key {
        Key::Space => vec![Ground::of(recipe)?.random()?],
        Key::F => {
            let ground = Ground::of(recipe)?;
            ground.reshaping(ground.fault()?)?
        }
        Key::S => {
            let ground = Ground::of(recipe)?;
            ground.reshaping(ground.smooth()?)?
        }
        Key::N => vec!["noise".parse()?],
        Key::I => vec!["reset".parse()?],
        Key::C => vec!["cells density=0.45".parse()?],
        Key::L => vec!["cells density=0.5".parse()?],
        _ => return Ok(None),
    }))
}

/// A step that builds another level or dungeon, with the settings of the latest that is shown, or else of the latest
/// in the recipe. With neither, it is a step of `op` with its defaults. Adding it gives it a variant of its own.
pub fn another(state: &State, layer: Layer, op: &str) -> Result<Step> {
    // One that is only read from a file, or was edited by hand, would only be read again.
    let is_loaded = |step: &Step| match step.get::<BuildLevel>() {
        Some(level) => !level.is_built(),
        None => step.values.iter().any(|(param, _)| param.name == "file"),
    };
    let builds = |step: &&Step| step.enabled() && step.changes(layer) && !is_loaded(step);
    let (shown, hidden) = state.recipe().steps().split_at(state.steps_shown());
    match shown.iter().rfind(builds).or_else(|| hidden.iter().rfind(builds)) {
        Some(latest) => latest.duplicate(),
        None => op.parse(),
    }
}

impl Tool for StepKeys {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        if is_blank(state) {
            return vec![("N", "noise"), ("F", "fault"), ("Space", "random"), ("M", "dungeon")];
        }
        if state.focus().pen().is_some() {
            Vec::new()
        } else if works_on_ground(state) {
            vec![("N", "noise"), ("F", "fault"), ("S", "smooth"), ("Space", "random"), ("I", "reset")]
        } else if works_on_cells(state) {
            vec![("S", "smooth into terrain"), ("I", "reset")]
        } else if state.shown().layer() == Some(Layer::Dungeon) {
            vec![("M", "another dungeon")]
        } else {
            Vec::new()
        }
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        let Shortcut::Plain(key) = shortcut else { return Ok(false) };
        if key == Key::M {
            state.add(another(state, Layer::Dungeon, "dungeon")?)?;
            return Ok(true);
        }
        let Some(steps) = steps_for(key, &state.recipe_before_next_step())? else { return Ok(false) };
        state.add_all(&steps)?;
        Ok(true)
    }
}
