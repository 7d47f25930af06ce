//! A small picture of what each step made, for the list of steps and the graph.
//!
//! Only the pictures that a frame asks for are made, by one task, while the viewer has nothing else to do. The world
//! after a step is put together from the results that earlier runs have left. If that needs slow work, as for the steps
//! after the chosen one, a terrain is run on a coarse grid, and anything else has no picture until it has run.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use egui::TextureHandle;

use super::State;
use super::picture::{Picture, coarsened};
use super::shown::MIN_PREVIEW_SIDE;
use super::task::Task;
use crate::art::{Image, sketch};
use crate::base::{Monitor, Result};
use crate::compute::Backend;
use crate::ops::{HEIGHT, Layer, WATER};
use crate::recipe::{Recipe, Step};
use crate::render::FALSE_COLOURS;
use crate::world::rerun::{Rerun, Reruns, Terms, give_same_world, shared_steps};
use crate::world::{World, is_named};

/// The most pixels on a side of a thumbnail, which is sharp at 48 points on a dense screen.
const SIDE: u32 = 96;
/// The longest that steps may be expected to run at full size, for one thumbnail.
const PATIENCE: Duration = Duration::from_millis(100);
/// Beyond this many thumbnails, those that are out of sight are dropped. Together they take 9 MiB.
const MAX_KEPT: usize = 256;

/// The picture of one step.
struct Thumbnail {
    /// The step's picture, or `None` if that could not be made.
    picture: Option<Picture>,
    /// Whether the picture is of the recipe as it is now.
    is_current: bool,
}

/// A step's index, and its picture if it can have one.
type Sketched = (usize, Option<Image>);

/// The thumbnails, and the task that is making more.
#[derive(Default)]
pub struct Thumbnails {
    /// The recipe whose steps the indices are of, and the state's count of edits when it was last looked at.
    recipe: Recipe,
    edit_count: u64,
    by_index: BTreeMap<usize, Thumbnail>,
    /// The indices that this frame has asked for.
    wanted: RefCell<BTreeSet<usize>>,
    task: Option<Task<Vec<Sketched>>>,
}

impl Thumbnails {
    /// Whether pictures are waiting for a frame to take them.
    pub(super) fn have_arrived(&self) -> bool {
        self.task.as_ref().is_some_and(Task::is_finished)
    }

    /// Asks the task to stop, without waiting for it. Its pictures will be ignored.
    fn cancel(&self) {
        if let Some(task) = &self.task {
            task.progress().monitor.cancel();
        }
    }

    fn take_pictures(&mut self) {
        let Some(task) = self.task.take_if(|task| task.is_finished()) else { return };
        let is_cancelled = task.progress().monitor.check().is_err();
        for (index, image) in task.wait().ok().filter(|_| !is_cancelled).into_iter().flatten() {
            self.by_index.insert(index, Thumbnail { picture: image.map(Picture::from), is_current: true });
        }
    }

    /// Moves each thumbnail to where its step is in `recipe`, and marks those that an edit may have changed.
    fn follow(&mut self, recipe: &Recipe) {
        let old = &self.recipe;
        let looks_same = old.climate == recipe.climate && old.sea_level() == recipe.sea_level();
        if looks_same && give_same_world(old, recipe) {
            return;
        }
        self.cancel();
        let unchanged = if looks_same { shared_steps(old, recipe) } else { 0 };
        for (index, thumbnail) in std::mem::take(&mut self.by_index) {
            let step = &old.steps()[index];
            let is_edit_of_it = |other: &Step| {
                other.op() == step.op()
                    && other.field == step.field
                    && other.common.variant.value == step.common.variant.value
            };
            if index < unchanged {
                self.by_index.insert(index, thumbnail);
            } else if let Some(offset) = recipe.steps()[unchanged..].iter().position(is_edit_of_it) {
                self.by_index.insert(unchanged + offset, Thumbnail { is_current: false, ..thumbnail });
            }
        }
        self.recipe = recipe.clone();
    }
}

impl State {
    /// The picture of what the recipe's step at `index` made, if there is one. Asking for it has it made, so ask on each
    /// frame for the steps that are in sight. After an edit it is the old picture, until the new one is ready.
    pub fn thumbnail(&self, context: &egui::Context, index: usize) -> Option<TextureHandle> {
        self.recipe().steps().get(index).filter(|step| step.enabled())?;
        self.thumbnails.wanted.borrow_mut().insert(index);
        Some(self.thumbnails.by_index.get(&index)?.picture.as_ref()?.texture(context).clone())
    }

    /// Takes the thumbnails that have been made, and starts on those that this frame lacked. None is made while a tool
    /// `is_moving`, as it is while Life plays.
    pub fn make_thumbnails(&mut self, is_moving: bool) {
        let wanted = self.thumbnails.wanted.take();
        let is_at_rest = !is_moving && !self.is_busy() && !self.is_dragging() && self.has_caught_up();
        let thumbnails = &mut self.thumbnails;
        thumbnails.take_pictures();
        // Playing Life changes the recipe on every frame, but makes no edit.
        if std::mem::replace(&mut thumbnails.edit_count, self.edit_count) != self.edit_count || is_at_rest {
            thumbnails.follow(self.document.recipe());
        }
        if self.runner.is_running() {
            // The run may leave the results that these lacked.
            thumbnails.by_index.retain(|_, thumbnail| thumbnail.picture.is_some());
        }
        if is_moving || self.runner.is_running() {
            thumbnails.cancel();
        }
        if thumbnails.by_index.len() > MAX_KEPT {
            thumbnails.by_index.retain(|index, _| wanted.contains(index));
        }
        let is_lacking = |index: &usize| {
            *index < thumbnails.recipe.steps().len()
                && !thumbnails.by_index.get(index).is_some_and(|thumbnail| thumbnail.is_current)
        };
        let lacking = Vec::from_iter(wanted.into_iter().filter(is_lacking));
        if !is_at_rest || thumbnails.task.is_some() || lacking.is_empty() {
            return;
        }
        let reruns = self.runner.reruns();
        let recipe = thumbnails.recipe.clone();
        let backend = self.runner.world().backend().clone();
        thumbnails.task = Some(Task::start(async move |progress| {
            let mut images = Vec::new();
            for index in lacking {
                progress.monitor.yield_now().await?;
                // The run of the recipe itself reports a step that fails.
                let image = draw(&recipe, index, &reruns, &backend, &progress.monitor).await;
                images.push((index, image.ok().flatten()));
            }
            Ok(images)
        }));
    }
}

/// The picture of a recipe's step, or `None` if it would need slow work.
async fn draw(
    recipe: &Recipe,
    index: usize,
    reruns: &Reruns,
    backend: &Backend,
    monitor: &Monitor,
) -> Result<Option<Image>> {
    let steps = &recipe.steps()[..=index];
    let terms = Terms { is_aside: true, ..Terms::default() };
    let mut rerun =
        reruns.run_within(PATIENCE, World::start(recipe, backend, monitor)?, steps, terms).await?;
    // A dungeon or a level is no quicker on a coarser grid.
    if rerun.is_none()
        && !steps.iter().flat_map(Step::leaves).any(|step| step.effects().makes_map())
        && let Some(coarse) = coarsened(recipe, MIN_PREVIEW_SIDE)
    {
        rerun = Some(reruns.run(World::start(&coarse, backend, monitor)?, steps, terms).await?);
    }
    let Some(Rerun { mut world, .. }) = rerun else { return Ok(None) };
    let step = &steps[index];
    let layer = step.effects().layers().last();
    let image = match shown_field(step, layer) {
        Some(name) => sketch::of_field(&mut world, name, &FALSE_COLOURS, SIDE).await?,
        None => sketch::of_layer(&mut world, layer.unwrap_or(Layer::Height), SIDE).await?,
    };
    Ok(Some(image))
}

/// The named field that a step's picture shows: the one that it works on, or the last that it writes if it changes no
/// `layer`. Water is shown on its ground.
fn shown_field(step: &Step, layer: Option<Layer>) -> Option<&str> {
    if &*step.field != HEIGHT {
        return Some(&step.field);
    }
    let mut written = step.effects().writes.into_iter().map(|(name, _)| name);
    written.rfind(|name| layer.is_none() && is_named(name) && *name != WATER)
}
