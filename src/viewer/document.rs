//! The recipe being made, the world that it gives, and its file.

use std::path::{Path, PathBuf};

use crate::recipe::Op;
use crate::{Backend, Monitor, Recipe, Result, Step, World, formats};

pub struct Document {
    pub recipe: Recipe,
    pub world: World,
    pub path: Option<PathBuf>,
    pub unsaved: bool,
    /// Whether the last step is a run of Life that G is still adding to.
    pub recording: bool,
}

/// Where work that was unsaved on quitting waits for the next start.
pub fn kept_path() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("terrakiln").join("unsaved.toml"))
}

impl Document {
    pub fn new(recipe: Recipe, path: Option<PathBuf>, backend: &Backend, monitor: &Monitor) -> Result<Self> {
        let mut world = World::start(&recipe, backend, monitor)?;
        recipe.steps().iter().try_for_each(|step| world.apply(step))?;
        Ok(Self { recipe, world, path, unsaved: false, recording: false })
    }

    pub fn append(&mut self, mut step: Step) -> Result<()> {
        step.set_whole("variant", self.recipe.unused_variant(step.op()));
        let mut recipe = self.recipe.clone();
        recipe.push(step.clone())?;
        crate::world::Contents::plan(&recipe)?;
        self.world.apply(&step)?;
        (self.recipe, self.unsaved, self.recording) = (recipe, true, false);
        Ok(())
    }

    /// A step of `op` with the settings of the latest one, so that a key carries on what the recipe began.
    pub fn continuing(&self, op: Op, name: &str, generations: u32) -> Result<Step> {
        let latest = self.recipe.enabled_steps().rfind(|step| step.declaration.op == op);
        Ok(latest.cloned().map_or_else(|| name.parse(), Ok)?.running_for(generations))
    }

    /// Runs Life, adding to the last step while `recording`.
    pub fn live(&mut self, generations: u32) -> Result<()> {
        let step = self.continuing(Op::Life, "life", generations)?;
        match self
            .recipe
            .last_step_mut()
            .filter(|last| self.recording && last.values.whole("steps") < 999_000_000)
        {
            Some(last) => {
                self.world.apply(&step)?;
                last.set_whole("steps", last.values.whole("steps") + generations);
            }
            None => self.append(step)?,
        }
        (self.unsaved, self.recording) = (true, true);
        Ok(())
    }

    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        formats::save_recipe(&self.recipe, path)?;
        (self.path, self.unsaved) = (Some(path.into()), false);
        Ok(())
    }

    /// Puts unsaved work where the next start will find it.
    pub fn keep(&self) -> Result<Option<PathBuf>> {
        let Some(path) = kept_path().filter(|_| self.unsaved) else { return Ok(None) };
        // Saving names the folder if it is still missing.
        let _ = path.parent().map(std::fs::create_dir_all);
        formats::save_recipe(&self.recipe, &path).map(|()| Some(path))
    }

    pub fn title(&self) -> String {
        let name =
            self.path.as_ref().and_then(|path| path.file_name()).map(|name| format!(" - {}", name.display()));
        format!("terrakiln{}{}", name.unwrap_or_default(), if self.unsaved { " *" } else { "" })
    }
}
