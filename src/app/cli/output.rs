//! What a run leaves: the `-o` files, checked before the work and written after it, and its report.

use std::ops::RangeInclusive;

use pollster::block_on;
use serde_json::{Value, json};

use super::args::Work;
use super::progress::with_progress;
use super::{ignored, note};
use crate::app::export::{Exporter, Outlook, SEED, Subject, Target};
use crate::base::files::extension;
use crate::base::{Monitor, Result, refuse};
use crate::compute::{Backend, Gpu, cpu};
use crate::formats::sheet::{self, Sheet, THUMBNAIL};
use crate::ops::{HEIGHT, Layer};
use crate::recipe::{Recipe, Step};
use crate::render::View;
use crate::world::{Held, Plan, World};

pub struct Outputs {
    targets: Vec<Target>,
    pub exporter: Exporter,
    sheet: Sheet,
    /// The recipe's, as it was at the start.
    plan: Plan,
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
        let plan = Plan::of(recipe)?;
        let outputs =
            targets.iter().map(|target| (target.subject(&plan).unwrap_or(target.candidates[0]), target));
        let inputs = work.inputs().chain(recipe.steps().iter().flat_map(Step::inputs)).collect();
        Outlook { outputs: outputs.collect(), inputs, size: plan.size, options: &exporter.options }
            .check(&seeds)?;
        targets.iter().try_for_each(|target| target.check_writable(*seeds.start()))?;
        Ok(Self { targets, exporter, sheet: Sheet::default(), plan })
    }

    /// Checks that the recipe makes what each output needs, and warns of the options that none uses.
    pub fn check_against(&self, recipe: &Recipe, work: &Work) -> Result<()> {
        crate::formats::check_tiles(self.plan.size, &self.exporter.options)?;
        let mut outputs = Vec::new();
        for target in &self.targets {
            let subject = target.subject(&self.plan)?;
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

    /// Fails now, and not after the work, if a picture is wanted and nothing can draw it.
    pub fn check_backend(&mut self, backend: &Backend) -> Result<()> {
        let draws = self.targets.iter().any(|target| target.candidates == [Subject::View]);
        if draws { block_on(self.exporter.renderer(backend)).map(drop) } else { Ok(()) }
    }

    /// Writes every file that it can, so that one failure loses no other, and returns the first failure.
    pub fn write(&mut self, recipe: &Recipe, world: &mut World, view: &View) -> Result<()> {
        let Self { targets, exporter, sheet, .. } = self;
        let mut outcome = Ok(());
        let inputs = exporter.options.kept.len();
        for target in targets.iter().filter(|target| !target.is_sheet()) {
            let mut write = || {
                exporter.options.monitor.check()?;
                let subject = target.subject(&world.plan)?;
                let path = target.path_for(world.seed())?;
                let monitor = exporter.options.monitor.clone();
                let write = || block_on(exporter.write(subject, &path, recipe, world, view));
                let notes = with_progress(format!("writing {}", path.display()), &monitor, write)?;
                notes.iter().for_each(note);
                Ok(())
            };
            outcome = outcome.and(write());
        }
        exporter.options.kept.truncate(inputs);
        if targets.iter().any(Target::is_sheet) {
            let view = View { flat: view.flat || world.plan.changed.last() == Some(&Layer::Cells), ..*view };
            let thumbnail = match block_on(sheet::map_of(world))? {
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

/// One line of JSON, or a line of text for the run and one for each layer. A timing is an op and its seconds.
pub fn report(world: &mut World, timings: &[(&str, f64)], as_json: bool) -> Result<String> {
    let seed = world.seed().to_string();
    let size = world.size();
    let gpu = world.backend().gpu();
    let adapter = gpu.map_or_else(cpu::name, Gpu::name);
    let backend = if gpu.is_some() { "gpu" } else { "cpu" };
    let seconds = timings.iter().fold(0.0, |sum, (_, seconds)| sum + seconds);
    let mut text = format!("seed {seed}, {size}, {seconds:.3} s on {adapter}");
    let mut line = json!({ "seed": seed, "size": [size.width, size.height], "cell_size": world.cell_size(), "backend": backend, "adapter": adapter });
    let mut add = |layer: &str, digest: String, summary: String, facts: Value| {
        text += &format!("\n  {layer:<8} {digest}  {summary}");
        line[layer] = facts;
        line[layer]["digest"] = digest.into();
    };
    let own_heights = world.plan.has(Layer::Height) && world.plan.held(HEIGHT) != Some(&Held::Mirror);
    if own_heights && size.check_holds_heights().is_ok() {
        let [min, max] = world.height_range()?;
        let facts = json!({ "min": min, "max": max });
        add("height", world.heights()?.digest(), format!("from {min:.3} to {max:.3}"), facts);
    }
    if world.plan.has(Layer::Cells) {
        let population = world.population()?;
        let generation = world.generation();
        let facts = json!({ "population": population, "generation": generation });
        let summary = format!("{population} alive at generation {generation}");
        add("cells", world.cells()?.digest(), summary, facts);
    }
    if let Some(map) = world.dungeon() {
        let rooms = map.rooms.len();
        add("dungeon", map.digest(), format!("{rooms} rooms"), json!({ "rooms": rooms }));
    }
    if let Some(level) = world.level() {
        let bodies = level.asteroids.len();
        add("level", level.digest(), format!("{bodies} bodies"), json!({ "bodies": bodies }));
    }
    line["steps"] = timings.iter().map(|(op, seconds)| json!({ "op": op, "seconds": seconds })).collect();
    Ok(if as_json { line.to_string() } else { text })
}
