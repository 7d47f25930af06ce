//! The `-o` outputs of `run` and `view`, which are checked before the work and written after it.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use pollster::block_on;

use super::progress::with_progress;
use super::sweep::Sweep;
use super::work::Work;
use super::{ignored, note, standard_output};
use crate::base::{Memory, Monitor, Result, refuse};
use crate::compute::Backend;
use crate::export::{Exporter, OutputRequest, PlannedOutputs, Subject};
use crate::formats::names::{SEED, placeholder};
use crate::formats::sheet::{self, Sheet, THUMBNAIL_SIZE};
use crate::formats::{self, Bitmap, Forecast, Options};
use crate::ops::Layer;
use crate::recipe::{Recipe, Step};
use crate::render::View;
use crate::world::{Plan, Releases, World, releases};

/// The outputs that were asked for, with what is needed to write them for each run.
pub struct Outputs {
    /// The outputs that are files or folders.
    targets: Vec<OutputRequest>,
    /// The output that goes to standard output.
    printed: Option<OutputRequest>,
    /// The one floor of a dungeon that `--floor` asks for.
    floor: Option<u32>,
    pub exporter: Exporter,
    /// The thumbnails so far, by the path of their sheet.
    sheets: BTreeMap<PathBuf, Sheet>,
    /// The paths that earlier runs have written, if variables make several runs. Two sets of values may give one name.
    earlier_paths: Option<HashSet<PathBuf>>,
}

/// What is known of a recipe before it runs.
pub struct Prepared {
    pub plan: Plan,
    /// The fields that can be freed after each step, since no later step and no output needs them.
    pub releases: Releases,
}

impl Outputs {
    /// Reads the outputs, and refuses those that cannot hold every run of a sweep.
    pub fn new(work: &Work, sweep: &Sweep, monitor: &Monitor) -> Result<Self> {
        let (to_print, to_write): (Vec<_>, Vec<_>) =
            work.outputs.iter().partition(|argument| standard_output::is_asked_by(argument));
        if to_print.len() + usize::from(work.json) > 1 {
            refuse!(Output: "standard output can take only one thing: one -o LAYER=-, or --json");
        }
        let printed = to_print.first().map(|argument| standard_output::request(argument)).transpose()?;
        let targets =
            to_write.into_iter().map(|text| OutputRequest::parse(text)).collect::<Result<Vec<_>>>()?;
        for target in &targets {
            check_holds_runs(target, sweep)?;
        }
        let mut exporter = work.exporter(monitor)?;
        // Each target has its own floor, which the exporter is given as that target is written.
        let floor = exporter.options.floor.take();
        let earlier_paths = sweep.varying_names().next().map(|_| HashSet::new());
        Ok(Self { targets, printed, floor, exporter, sheets: BTreeMap::new(), earlier_paths })
    }

    /// Plans a recipe, and refuses outputs that cannot be written or that would replace a file which they must not. It does
    /// not ask that the recipe makes what they need, since in the viewer steps may yet be added.
    pub fn prepare(&self, work: &Work, recipe: &Recipe, sweep: &Sweep) -> Result<Prepared> {
        let options = &self.exporter.options;
        let written_fields = Vec::from_iter(self.targets.iter().filter_map(|target| target.field.as_deref()));
        let releases = releases(recipe, &written_fields);
        let plan = Plan::releasing(recipe, &releases)?;

        let mut outputs = Vec::new();
        for target in self.targets.iter().flat_map(|target| target.for_floors(recipe, self.floor)) {
            if sweep.seeds.is_some() && !target.is_sheet() && !target.has_placeholder(SEED) {
                let name = target.path.display();
                refuse!(Output: "with --seeds, {name} needs {SEED} in its name, or each seed would overwrite it");
            }
            outputs.push((target.subject(&plan).unwrap_or(target.candidates[0]), target));
        }
        let mut inputs = work.inputs(options);
        inputs.extend(recipe.steps().iter().flat_map(Step::inputs));
        let outlook = PlannedOutputs { outputs, inputs, forecast: Forecast::planned(recipe, &plan), options };
        let seeds = sweep.seeds.clone().unwrap_or(recipe.seed..=recipe.seed);
        outlook.check(&seeds)?;
        for (_, target) in &outlook.outputs {
            target.check_writable(&options.files, *seeds.start())?;
        }
        Ok(Prepared { plan, releases })
    }

    /// The view that the arguments ask for, of a world with this plan.
    pub fn view(&self, work: &Work, plan: &Plan) -> Result<View> {
        let view = work.view.view_of(plan.changed.last().copied())?;
        Ok(View { floor: self.floor.unwrap_or(view.floor), ..view })
    }

    /// Checks that the recipe makes what each output needs. Gives a warning for each option that none uses.
    pub fn check_against(&self, recipe: &Recipe, plan: &Plan, work: &Work) -> Result<Vec<String>> {
        formats::check_tiles(plan.size, &self.exporter.options)?;
        let mut outputs = Vec::new();
        for target in self.targets.iter().chain(&self.printed) {
            let subject = target.subject(plan)?;
            target.for_floors(recipe, self.floor)[0].check_floor(subject, recipe)?;
            if subject.is_film(&target.path)
                && let Some(layer) = subject.layer()
            {
                formats::animated_step(recipe, layer, &target.path)?;
            }
            outputs.push((subject, &*target.path));
        }
        Ok(ignored::warnings(work, &self.exporter.options, &self.view(work, plan)?, &outputs))
    }

    /// Refuses a run before its steps run, if its outputs would replace a file of the user's.
    pub fn check_replaceable(&self, recipe: &Recipe, plan: &Plan) -> Result<()> {
        let forecast = Forecast::planned(recipe, plan);
        for target in self.targets.iter().flat_map(|target| target.for_floors(recipe, self.floor)) {
            let subject = target.subject(plan)?;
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

    /// Writes every file of one run that it can, so that one failure loses no other, and returns the first failure.
    /// `label` goes over the run's picture on a sheet.
    pub fn write(&mut self, recipe: &Recipe, world: &mut World, view: &View, label: &str) -> Result<()> {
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
        outcome = outcome.and(self.print(recipe, world, view));
        // The exporter has added this run's files to those that it keeps, and the next run starts afresh.
        self.exporter.options.kept.truncate(input_count);
        let sheets = self.targets.iter().filter(|target| target.is_sheet());
        for path in
            Vec::from_iter(sheets.map(|sheet| sheet.for_variables_of(recipe).filled_path(world.seed())))
        {
            let thumbnail = self.thumbnail(world, view)?;
            self.sheets.entry(path).or_default().add(label, thumbnail);
        }
        outcome
    }

    /// Prints the output that goes to standard output, if there is one.
    fn print(&mut self, recipe: &Recipe, world: &mut World, view: &View) -> Result<()> {
        let Some(target) = &self.printed else { return Ok(()) };
        let subject = target.subject(&world.plan)?;
        let memory = Memory::default();
        let options = Options {
            files: (&memory).into(),
            field: None,
            floor: self.floor,
            ..self.exporter.options.clone()
        };
        let mut exporter = Exporter { options, textures: None, renderer: None, overlay: None };
        // The first line names the file, which the user never sees.
        for line in block_on(exporter.write(subject, &target.path, recipe, world, view))?.iter().skip(1) {
            note(line);
        }
        standard_output::print_file(&memory)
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
        if self.earlier_paths.as_mut().is_some_and(|earlier| !earlier.insert(path.clone())) {
            refuse!(Output: "cannot write {}: an earlier run of this command has written it", path.display());
        }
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

    /// Writes the sheets, which are made from all the runs together.
    pub fn finish(self) -> Result<()> {
        for (path, sheet) in &self.sheets {
            sheet.save(path, &self.exporter.options)?;
            note(format_args!("wrote sheet to {}", path.display()));
        }
        Ok(())
    }
}

/// Refuses a sheet that would be too large, and any other output that each value of a variable would overwrite.
fn check_holds_runs(target: &OutputRequest, sweep: &Sweep) -> Result<()> {
    if target.is_sheet() {
        if sweep.run_count() > sheet::MAX_RUNS {
            refuse!(OverLimit: "a sheet holds at most {} seeds or values", sheet::MAX_RUNS);
        }
        return Ok(());
    }
    if let Some(missing) =
        sweep.varying_names().map(placeholder).find(|wanted| !target.has_placeholder(wanted))
    {
        let name = target.path.display();
        refuse!(Output: "with several values in --var, {name} needs {missing} in its name, or each would overwrite it");
    }
    Ok(())
}
