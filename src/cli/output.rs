//! What a run leaves: the `-o` files, checked before the work and written after it.

use std::ops::RangeInclusive;

use pollster::block_on;

use super::args::Work;
use super::progress::with_progress;
use super::{ignored, note};
use crate::base::files::extension;
use crate::base::{Monitor, Result, refuse};
use crate::compute::Backend;
use crate::export::{Exporter, Outlook, SEED, Subject, Target};
use crate::formats::Forecast;
use crate::formats::sheet::{self, Sheet, THUMBNAIL};
use crate::ops::Layer;
use crate::recipe::{Recipe, Step};
use crate::render::View;
use crate::world::{Plan, Releases, World, releases};

pub struct Outputs {
    targets: Vec<Target>,
    /// The one floor of a dungeon that is wanted.
    floor: Option<u32>,
    pub exporter: Exporter,
    sheet: Sheet,
    /// The recipe's, as it was at the start.
    pub plan: Plan,
    /// When its fields can go, which is once no later step and no output needs them.
    pub releases: Releases,
}

impl Outputs {
    /// Checks all that holds however the recipe is then edited, and that nothing would be lost as it stands.
    pub fn new(
        work: &Work,
        recipe: &Recipe,
        seeds: Option<&RangeInclusive<u64>>,
        monitor: &Monitor,
    ) -> Result<Self> {
        let many = seeds.is_some();
        let seeds = seeds.cloned().unwrap_or(recipe.seed..=recipe.seed);
        let targets = work.outputs.iter().map(|text| Target::parse(text)).collect::<Result<Vec<_>>>()?;
        for target in &targets {
            let name = target.path.display();
            if target.is_sheet() && seeds.end() - seeds.start() >= sheet::MOST_SEEDS {
                refuse!("a sheet holds at most {} seeds", sheet::MOST_SEEDS);
            }
            if many && !target.is_sheet() && !name.to_string().contains(SEED) {
                refuse!("with --seeds, {name} needs {SEED} in its name, or each seed would overwrite it");
            }
        }
        let exporter = work.exporter(monitor)?;
        let releases =
            releases(recipe, &Vec::from_iter(targets.iter().filter_map(|target| target.field.as_deref())));
        let plan = Plan::releasing(recipe, &releases)?;
        let files =
            Vec::from_iter(targets.iter().flat_map(|target| target.for_floors(recipe, work.look.floor)));
        let outputs = files
            .iter()
            .map(|target| (target.subject(&plan).unwrap_or(target.candidates[0]), target.clone()));
        let inputs = work.inputs().chain(recipe.steps().iter().flat_map(Step::inputs)).collect();
        let forecast = Forecast::planned(recipe, &plan);
        Outlook { outputs: outputs.collect(), inputs, forecast, options: &exporter.options }.check(&seeds)?;
        files.iter().try_for_each(|target| target.check_writable(&exporter.options.files, *seeds.start()))?;
        Ok(Self { targets, floor: work.look.floor, exporter, sheet: Sheet::default(), plan, releases })
    }

    /// Checks that the recipe makes what each output needs, and warns of the options that none uses.
    pub fn check_against(&self, recipe: &Recipe, work: &Work) -> Result<()> {
        crate::formats::check_tiles(self.plan.size, &self.exporter.options)?;
        let mut outputs = Vec::new();
        for target in &self.targets {
            let subject = target.subject(&self.plan)?;
            target.for_floors(recipe, self.floor)[0].check_floor(subject, recipe)?;
            if let Some(layer) =
                subject.layer().filter(|_| !target.is_folder() && extension(&target.path) == "gif")
            {
                crate::formats::animated_step(recipe, layer, &target.path)?;
            }
            outputs.push((subject, &*target.path));
        }
        let warnings = ignored::options(work, &self.exporter.options, &outputs);
        warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(())
    }

    /// Refuses the recipe's seed before its steps run, if its outputs would replace a file of the user's.
    pub fn check_replaceable(&self, recipe: &Recipe) -> Result<()> {
        let forecast = Forecast::planned(recipe, &self.plan);
        for target in self.targets.iter().flat_map(|target| target.for_floors(recipe, self.floor)) {
            let subject = target.subject(&self.plan)?;
            target.check_replaceable(subject, recipe.seed, &forecast, &self.exporter.options)?;
        }
        Ok(())
    }

    /// Fails now, and not after the work, if a picture is wanted and nothing can draw it.
    pub fn check_backend(&mut self, backend: &Backend) -> Result<()> {
        let draws = self.targets.iter().any(|target| target.candidates == [Subject::View]);
        if draws { block_on(self.exporter.renderer(backend)).map(drop) } else { Ok(()) }
    }

    /// Writes every file that it can, so that one failure loses no other, and returns the first failure.
    pub fn write(&mut self, recipe: &Recipe, world: &mut World, view: &View) -> Result<()> {
        let Self { targets, exporter, sheet, floor, .. } = self;
        let mut outcome = Ok(());
        let inputs = exporter.options.kept.len();

        let outputs = targets.iter().filter(|target| !target.is_sheet());
        let outputs = Vec::from_iter(outputs.map(|target| target.for_floors(recipe, *floor)));
        for target in outputs.iter().flatten() {
            let mut write = || {
                exporter.options.monitor.check()?;
                let subject = target.subject(&world.plan)?;
                exporter.options.field = target.field.clone();
                exporter.options.floor = target.floor;
                let path = target.path_for(&exporter.options.files, world.seed())?;
                let monitor = exporter.options.monitor.clone();
                let write = || block_on(exporter.write(subject, &path, recipe, world, view));
                let notes = with_progress(format!("writing {}", path.display()), &monitor, write)?;
                notes.iter().for_each(note);
                Ok(())
            };
            outcome = outcome.and(write());
        }
        // Earlier floors stay unless every new file was written.
        for floors in &outputs {
            outcome = outcome.and_then(|()| {
                let subject = floors[0].subject(&world.plan)?;
                exporter.settle_floors(subject, floors, world)?.iter().for_each(note);
                Ok(())
            });
        }
        exporter.options.kept.truncate(inputs);
        if targets.iter().any(Target::is_sheet) {
            let view = View { flat: view.flat || world.plan.changed.last() == Some(&Layer::Cells), ..*view };
            let thumbnail = match block_on(sheet::map_of(world, view.floor))? {
                Some(map) => map,
                None => {
                    let renderer = block_on(exporter.renderer(world.backend()))?;
                    (THUMBNAIL, renderer.picture(world, &view, THUMBNAIL)?.pixels)
                }
            };
            sheet.0.push((world.seed(), thumbnail));
        }
        outcome
    }

    /// Writes what is made from all the seeds together.
    pub fn finish(self) -> Result<()> {
        let is_drawn = |target: &&Target| target.is_sheet() && !self.sheet.0.is_empty();
        for target in self.targets.iter().filter(is_drawn) {
            self.sheet.save(&target.path, &self.exporter.options)?;
            note(format_args!("wrote sheet to {}", target.path.display()));
        }
        Ok(())
    }
}
