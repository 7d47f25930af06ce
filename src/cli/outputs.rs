//! The `-o` outputs of `run` and `view`, which are checked before the work and written after it.

use std::ops::RangeInclusive;

use pollster::block_on;

use super::progress::with_progress;
use super::work::Work;
use super::{ignored, note};
use crate::base::{Monitor, Result, refuse};
use crate::compute::Backend;
use crate::export::{Exporter, OutputRequest, PlannedOutputs, Subject};
use crate::formats::names::SEED;
use crate::formats::sheet::{self, Sheet, THUMBNAIL_SIZE};
use crate::formats::{self, Bitmap, Forecast};
use crate::ops::Layer;
use crate::recipe::{Recipe, Step};
use crate::render::View;
use crate::world::{Plan, Releases, World, releases};

/// The outputs that were asked for, with what is needed to write them for each seed.
pub struct Outputs {
    targets: Vec<OutputRequest>,
    /// The one floor of a dungeon that `--floor` asks for.
    floor: Option<u32>,
    pub exporter: Exporter,
    /// The thumbnails of the seeds so far, if a sheet is wanted.
    sheet: Sheet,
    /// The plan of the recipe as it was at the start. The viewer may edit the recipe afterwards.
    pub plan: Plan,
    /// The fields that can be freed after each step, since no later step and no output needs them.
    pub releases: Releases,
}

impl Outputs {
    /// Reads the outputs, and refuses those that cannot be written or that would replace a file which they must not.
    /// It does not ask that the recipe makes what they need, since in the viewer steps may yet be added. `seeds` is the
    /// value of `--seeds`.
    pub fn new(
        work: &Work,
        recipe: &Recipe,
        seeds: Option<&RangeInclusive<u64>>,
        monitor: &Monitor,
    ) -> Result<Self> {
        let targets =
            work.outputs.iter().map(|text| OutputRequest::parse(text)).collect::<Result<Vec<_>>>()?;
        if let Some(seeds) = seeds {
            for target in &targets {
                check_holds_seeds(target, seeds)?;
            }
        }
        let mut exporter = work.exporter(monitor)?;
        // Each target has its own floor, which the exporter is given as that target is written.
        let floor = exporter.options.floor.take();
        let options = &exporter.options;
        let written_fields = Vec::from_iter(targets.iter().filter_map(|target| target.field.as_deref()));
        let releases = releases(recipe, &written_fields);
        let plan = Plan::releasing(recipe, &releases)?;

        let mut outputs = Vec::new();
        for target in targets.iter().flat_map(|target| target.for_floors(recipe, floor)) {
            outputs.push((target.subject(&plan).unwrap_or(target.candidates[0]), target));
        }
        let mut inputs = work.inputs(options);
        inputs.extend(recipe.steps().iter().flat_map(Step::inputs));
        let outlook = PlannedOutputs { outputs, inputs, forecast: Forecast::planned(recipe, &plan), options };
        let seeds = seeds.cloned().unwrap_or(recipe.seed..=recipe.seed);
        outlook.check(&seeds)?;
        for (_, target) in &outlook.outputs {
            target.check_writable(&options.files, *seeds.start())?;
        }
        Ok(Self { targets, floor, exporter, sheet: Sheet::default(), plan, releases })
    }

    /// The view that the arguments ask for, of a world with this plan.
    pub fn view(&self, work: &Work, plan: &Plan) -> Result<View> {
        let view = work.view.view_of(plan.changed.last().copied())?;
        Ok(View { floor: self.floor.unwrap_or(view.floor), ..view })
    }

    /// Checks that the recipe makes what each output needs, and warns of the options that none uses.
    pub fn check_against(&self, recipe: &Recipe, work: &Work) -> Result<()> {
        formats::check_tiles(self.plan.size, &self.exporter.options)?;
        let mut outputs = Vec::new();
        for target in &self.targets {
            let subject = target.subject(&self.plan)?;
            target.for_floors(recipe, self.floor)[0].check_floor(subject, recipe)?;
            if subject.is_film(&target.path)
                && let Some(layer) = subject.layer()
            {
                formats::animated_step(recipe, layer, &target.path)?;
            }
            outputs.push((subject, &*target.path));
        }
        let view = self.view(work, &self.plan)?;
        for warning in ignored::warnings(work, &self.exporter.options, &view, &outputs) {
            note(format_args!("warning: {warning}"));
        }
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
        if self.targets.iter().any(|target| target.candidates == [Subject::View]) {
            block_on(self.exporter.renderer(backend))?;
        }
        Ok(())
    }

    /// Writes every file of one seed that it can, so that one failure loses no other, and returns the first failure.
    pub fn write(&mut self, recipe: &Recipe, world: &mut World, view: &View) -> Result<()> {
        let input_count = self.exporter.options.kept.len();
        let outputs = self.targets.iter().filter(|target| !target.is_sheet());
        let outputs = Vec::from_iter(outputs.map(|target| target.for_floors(recipe, self.floor)));
        let mut outcome = Ok(());
        for target in outputs.iter().flatten() {
            let written = self.write_target(target, recipe, world, view);
            if outcome.is_ok() {
                outcome = written;
            }
        }
        // An earlier dungeon's floors stay unless every new file was written.
        if outcome.is_ok() {
            outcome = self.settle_floors(&outputs, world);
        }
        // The exporter has added this seed's files to those that it keeps, and the next seed starts afresh.
        self.exporter.options.kept.truncate(input_count);
        if self.targets.iter().any(OutputRequest::is_sheet) {
            let thumbnail = self.thumbnail(world, view)?;
            self.sheet.add(world.seed(), thumbnail);
        }
        outcome
    }

    fn write_target(
        &mut self,
        target: &OutputRequest,
        recipe: &Recipe,
        world: &mut World,
        view: &View,
    ) -> Result<()> {
        let exporter = &mut self.exporter;
        let monitor = exporter.options.monitor.clone();
        monitor.check()?;
        let subject = target.subject(&world.plan)?;
        exporter.options.field = target.field.clone();
        exporter.options.floor = target.floor;
        let path = target.prepare_path(&exporter.options.files, world.seed())?;
        let write = || block_on(exporter.write(subject, &path, recipe, world, view));
        for line in with_progress(format!("writing {}", path.display()), &monitor, write)? {
            note(line);
        }
        Ok(())
    }

    /// Clears the floors that an earlier, deeper dungeon left. `outputs` has a target for each floor of each output.
    fn settle_floors(&self, outputs: &[Vec<OutputRequest>], world: &World) -> Result<()> {
        for floors in outputs {
            let subject = floors[0].subject(&world.plan)?;
            for line in self.exporter.settle_floors(subject, floors, world)? {
                note(line);
            }
        }
        Ok(())
    }

    /// A world's picture for the sheet. Cells are always seen from above.
    fn thumbnail(&mut self, world: &mut World, view: &View) -> Result<Bitmap> {
        if let Some(map) = block_on(sheet::map_thumbnail(world, view.floor))? {
            return Ok(map);
        }
        let view = View { flat: view.flat || world.plan.changed.last() == Some(&Layer::Cells), ..*view };
        let renderer = block_on(self.exporter.renderer(world.backend()))?;
        Ok(Bitmap { size: THUMBNAIL_SIZE, pixels: renderer.picture(world, &view, THUMBNAIL_SIZE)?.pixels })
    }

    /// Writes the sheets, which are made from all the seeds together.
    pub fn finish(self) -> Result<()> {
        if self.sheet.is_empty() {
            return Ok(());
        }
        for target in self.targets.iter().filter(|target| target.is_sheet()) {
            self.sheet.save(&target.path, &self.exporter.options)?;
            note(format_args!("wrote sheet to {}", target.path.display()));
        }
        Ok(())
    }
}

/// Refuses an output that cannot take every seed of `--seeds`.
fn check_holds_seeds(target: &OutputRequest, seeds: &RangeInclusive<u64>) -> Result<()> {
    let name = target.path.to_string_lossy();
    if target.is_sheet() && seeds.end() - seeds.start() >= sheet::MAX_SEEDS {
        refuse!(OverLimit: "a sheet holds at most {} seeds", sheet::MAX_SEEDS);
    }
    if !target.is_sheet() && !name.contains(SEED) {
        refuse!(Output: "with --seeds, {name} needs {SEED} in its name, or each seed would overwrite it");
    }
    Ok(())
}
