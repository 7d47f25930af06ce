//! Exporting, and the choices that the last export was made with.

use std::io::Write;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::State;
use super::recovery::Recovery;
use super::snapshots::same;
use super::task::{Progress, Task};
use crate::base::{Memory, Monitor, Result, refuse};
use crate::compute::Field;
use crate::export::{Exporter, Outlook, Subject, Target};
use crate::formats::{Forecast, Options, has_codes};
use crate::ops::Layer;
use crate::recipe::Step;
use crate::world::{Plan, World, releases};

const NAME: &str = "export.json";

/// How terrain is exported. They last from one start to the next.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    /// Points on the longer side, in place of the recipe's.
    pub side: Option<u32>,
    pub tiles: [u32; 2],
    pub range: Option<[f64; 2]>,
}

impl Choices {
    /// What the command line gave comes before what was remembered.
    pub(super) fn remembered(recovery: &Recovery, options: &Options) -> Self {
        let saved = recovery.root.as_ref().and_then(|root| std::fs::read(root.join(NAME)).ok());
        let saved = saved.and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        Self {
            side: saved.and_then(|saved| saved.side),
            tiles: saved.filter(|_| options.tiles == [1, 1]).map_or(options.tiles, |saved| saved.tiles),
            range: options.range.or(saved.and_then(|saved| saved.range)),
        }
    }
}

impl State {
    /// The heights at another size are the same ground only where no step works on cells.
    pub fn can_export_resized(&self) -> bool {
        !super::focus::has_cells(self.recipe())
    }

    /// Writes a file while the window goes on. A view is of what is on screen, and all else of the whole recipe.
    pub fn start_export(
        &mut self,
        subject: Subject,
        field: Option<String>,
        path: PathBuf,
        choices: Choices,
    ) -> Result<()> {
        let is_view = subject == Subject::View;
        if is_view && self.fails() {
            refuse!("The recipe does not run, so there is no view of it");
        } else if self.storing.export.is_some() || (is_view && !self.has_caught_up()) {
            refuse!("Wait for the work under way, and then export");
        }
        let mut recipe = if is_view { &self.runner.shown } else { self.recipe() }.clone();
        let target = Target { field: field.clone(), ..Target::new(&[subject], path)? };
        let mut options = Options { field, ..self.storing.options.clone() };
        if let Some(page) = &mut self.storing.page {
            page.export = (target.path.clone(), Memory::default());
            options = options.writing_to(&page.export.1);
        }
        options.crop = !is_view
            && (options.crop || self.world().state.automata().history().latest.topology.is_unbounded());
        options.resolution = is_view.then_some(self.shown.pixels.map(|side| side.clamp(1, 8192)));
        if let (Subject::Content(content), Some(Layer::Height)) = (subject, subject.layer()) {
            choices
                .side
                .filter(|_| self.can_export_resized())
                .map_or(Ok(()), |side| recipe.set_detail(side))?;
            options.tiles = choices.tiles;
            options.range = choices.range.filter(|_| has_codes(content, &target.path));
            if options.range.is_some_and(|[low, high]| low >= high) {
                refuse!("The range's first number must be under its second");
            }
        }
        let releases = releases(&recipe, &Vec::from_iter(target.field.as_deref()));
        let plan = Plan::releasing(&recipe, &releases)?;
        target.subject(&plan)?;
        let seed = recipe.seed;
        let inputs = recipe.steps().iter().flat_map(Step::inputs).collect();
        let mut files = target.for_floors(&recipe, None);
        // A name with no place for the floor gets the one on screen.
        if recipe.floors().is_some() {
            files[0].floor.get_or_insert(self.floor());
        }
        let outputs = files.iter().map(|file| (subject, file.clone())).collect();
        let forecast = Forecast::planned(&recipe, &plan);
        Outlook { outputs, inputs, forecast, options: &options }.check(&(seed..=seed))?;
        files.iter().try_for_each(|file| file.check_writable(&options.files, seed))?;
        self.remember(choices);

        let on_screen = same(&self.runner.shown, &recipe).then(|| self.world().fork(&Monitor::default()));
        let backend = self.world().backend().clone();
        let view = self.view;
        let overlay = self.overlay().map(|(_, overlay)| overlay.with(Field::clone(overlay.field())));
        let mut exporter =
            Exporter { options, textures: self.storing.textures.clone(), renderer: None, overlay };
        self.storing.export = Some(Task::start(async move |progress: Progress| {
            let steps = if on_screen.is_some() { &[] } else { recipe.steps() };
            let mut world = on_screen
                .map_or_else(|| World::planned(&recipe, plan.size, &backend, &progress.monitor), Ok)?;
            for (index, step) in steps.iter().enumerate() {
                *progress.label.lock() = format!("at {}, step {} of {}", plan.size, index + 1, steps.len());
                world.apply_at(index, step).await?;
                releases[index].iter().for_each(|name| world.release(name));
            }
            *progress.label.lock() = format!("writing {}", target.path.display());
            exporter.options.monitor = progress.monitor;
            let mut notes = Vec::new();
            for file in &files {
                exporter.options.floor = file.floor;
                exporter.options.monitor.yield_now().await?;
                let path = file.path_for(&exporter.options.files, seed)?;
                notes = exporter.write(subject, &path, &recipe, &mut world, &view).await?;
            }
            if files.len() > 1 {
                notes.push(format!("  and the {} floors above it", files.len() - 1));
            }
            notes.extend(exporter.settle_floors(subject, &files, &world)?);
            Ok(notes)
        }));
        Ok(())
    }

    /// Failing to keep them for the next start is no reason to stop an export.
    fn remember(&mut self, choices: Choices) {
        let changed = std::mem::replace(&mut self.storing.choices, choices) != choices;
        if let Some(root) = self
            .storing
            .recovery
            .root
            .as_ref()
            .filter(|root| changed && std::fs::create_dir_all(root).is_ok())
        {
            let write = |out: &mut crate::base::Output| writeln!(out, "{}", serde_json::json!(choices));
            let _ = self.storing.options.files.write(&root.join(NAME), &Monitor::default(), write);
        }
    }
}
