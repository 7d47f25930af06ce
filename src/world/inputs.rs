//! Starting from a program's own fields and cells.

use std::collections::BTreeMap;

use super::features::FEATURE_FIELDS;
use super::{Features, Releases, World};
use crate::automata::{Board, TileMap};
use crate::base::{Cells, Heights, Monitor, Packing, Result, Size, Warning, WarningKind, refuse};
use crate::compute::Backend;
use crate::ops::{CELLS, Change, Effects, Follow, HEIGHT, WATER};
use crate::params::names::read_name;
use crate::recipe::{Recipe, Step};

/// What a world holds before its first step. A recipe that gives no size takes theirs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inputs {
    /// Fields by name. The one named `height` is the terrain.
    pub fields: BTreeMap<String, Heights>,
    /// The cells of a cellular automaton. The heights mirror them, unless `height` is given too.
    pub cells: Option<Cells>,
}

impl Inputs {
    fn size(&self) -> Option<Size> {
        self.fields.values().map(Heights::size).chain(self.cells.as_ref().map(Cells::size)).next()
    }
}

impl World {
    /// Checks that a recipe can run on `inputs`, and gives its world before the first step, holding them.
    pub(crate) async fn start_from_async(
        recipe: &Recipe,
        inputs: &Inputs,
        backend: &Backend,
        monitor: &Monitor,
    ) -> Result<Self> {
        let Some(size) = inputs.size() else { return Self::start(recipe, backend, monitor) };
        let mut recipe = recipe.clone();
        let size = *recipe.size.get_or_insert(size);
        let mut world = Self::planned(&recipe, size, backend, monitor)?;
        if let Some(cells) = &inputs.cells {
            world.set_cells_async(cells).await?;
        }
        for (name, values) in &inputs.fields {
            // Two spellings of `height` would lose one.
            if *read_name(name, &[])? != **name {
                refuse!("`{name}` cannot name a field: write it in lower case");
            }
            world.set_field_async(name, values).await?;
            let is_used = |step: &Step| step.effects().depends_on().any(|used| used == name);
            if ![HEIGHT, WATER].contains(&&**name)
                && !recipe.steps().is_empty()
                && !recipe.steps().iter().any(is_used)
            {
                let message = format!("the field `{name}` was given, and no step reads it");
                world.state.add_warning(Warning::new(WarningKind::Ignored, message));
            }
        }
        world.plan.clone().through(&recipe, &Releases::new())?;
        Ok(world)
    }

    /// Replaces a field with a program's own values.
    pub(super) async fn set_field_async(&mut self, name: &str, values: &Heights) -> Result<()> {
        let name = read_name(name, &[])?;
        if values.size() != self.size() {
            refuse!("`{name}` of size {} does not fit a world of size {}", values.size(), self.size());
        }
        let plan = self.plan.after(&Effects::on_heights(Change::Replace).on_field(&name))?;
        let field = self.executor.upload(&name, &values.grid).await?;
        self.state.fields_mut().insert(&name, field);
        self.has_inputs = true;
        self.adopt_plan(plan);
        if &*name == HEIGHT {
            self.lay_features().await?;
        } else if FEATURE_FIELDS.contains(&&*name) {
            // Laying the features again would overwrite the program's own values, so they stay as they lie.
            self.features = Features::default();
        }
        Ok(())
    }

    /// Replaces the cells with a program's own, at generation 0.
    pub(super) async fn set_cells_async(&mut self, cells: &Cells) -> Result<()> {
        if cells.size() != self.size() {
            refuse!("cells of size {} do not fit a world of size {}", cells.size(), self.size());
        }
        let plan = self.plan.after(&Effects::on_cells(Change::Replace, Follow::Mirror))?;
        if let Some(old) = self.state.fields_mut().remove(CELLS) {
            self.executor.recycle(old);
        }
        self.state.automata_mut().start_again();
        self.remove_features()?;
        if cells.grid.format == Packing::Bits {
            self.state.fields_mut().insert(CELLS, self.executor.upload(CELLS, &cells.grid).await?);
        } else {
            self.state.set_board(Board::new(&mut self.executor, &TileMap::from_cells(cells)).await?);
        }
        self.has_inputs = true;
        self.adopt_plan(plan);
        Ok(())
    }
}
