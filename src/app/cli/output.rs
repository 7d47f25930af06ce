//! The `-o` files, checked before the work and written after it.

use std::ops::RangeInclusive;

use pollster::block_on;

use super::args::Work;
use super::note;
use crate::app::export::{Exporter, SEED, Subject, Target};
use crate::base::files::extension;
use crate::base::{Monitor, Result, refuse};
use crate::compute::Backend;
use crate::formats::sheet::{self, Sheet, THUMBNAIL};
use crate::ops::Layer;
use crate::recipe::Recipe;
use crate::render::View;
use crate::world::{Plan, World};

pub struct Outputs {
    targets: Vec<Target>,
    pub exporter: Exporter,
    sheet: Option<Sheet>,
}

impl Outputs {
    /// Checks all that does not depend on the steps.
    pub fn new(work: &Work, seeds: &RangeInclusive<u64>, many: bool, monitor: &Monitor) -> Result<Self> {
        let targets = work.outputs.iter().map(|text| Target::parse(text)).collect::<Result<Vec<_>>>()?;
        let mut taken = Vec::new();
        for target in &targets {
            let name = target.path.display();
            let is_sheet = target.candidates == [Subject::Sheet];
            if is_sheet && seeds.end() - seeds.start() >= sheet::MOST_SEEDS {
                refuse!("a sheet holds at most {} seeds", sheet::MOST_SEEDS);
            }
            if many && !is_sheet && !name.to_string().contains(SEED) {
                refuse!("with --seeds, {name} needs {SEED} in its name, or each seed would overwrite it");
            }
            let real = target.check(*seeds.start())?;
            if taken.contains(&real) {
                refuse!("{name} is named by two outputs: give each its own");
            }
            taken.push(real);
        }
        Ok(Self { targets, exporter: work.exporter(monitor)?, sheet: None })
    }

    pub fn check_against(&self, recipe: &Recipe) -> Result<()> {
        let plan = Plan::of(recipe)?;
        crate::formats::check_tiles(plan.size, &self.exporter.options)?;
        self.targets.iter().try_for_each(|target| match target.subject(&plan)?.layer() {
            Some(layer) if !target.is_folder() && extension(&target.path) == "gif" => {
                crate::formats::animated_step(recipe, layer, &target.path).map(drop)
            }
            _ => Ok(()),
        })
    }

    /// Fails now, and not after the work, if a picture is wanted and nothing can draw it.
    pub fn check_backend(&mut self, backend: &Backend) -> Result<()> {
        let draws = self.targets.iter().any(|target| target.candidates == [Subject::View]);
        if draws { block_on(self.exporter.renderer(backend)).map(drop) } else { Ok(()) }
    }

    /// Writes every file that it can, so that one failure loses no other, and returns the first failure.
    pub fn write(&mut self, recipe: &Recipe, world: &mut World, view: &View) -> Result<()> {
        let Self { targets, exporter, sheet } = self;
        let mut outcome = Ok(());
        for target in targets.iter().filter(|target| target.candidates != [Subject::Sheet]) {
            let mut write = || {
                exporter.options.monitor.check()?;
                let subject = target.subject(&world.plan)?;
                let path = target.path_for(world.seed())?;
                block_on(exporter.write(subject, &path, recipe, world, view))
                    .map(|notes| notes.iter().for_each(note))
            };
            outcome = outcome.and(write());
        }
        if targets.iter().any(|target| target.candidates == [Subject::Sheet]) {
            let view = View { flat: view.flat || world.plan.changed.last() == Some(&Layer::Cells), ..*view };
            let thumbnail = match block_on(sheet::map_of(world))? {
                Some(map) => map,
                None => {
                    let renderer = block_on(exporter.renderer(world.backend()))?;
                    (THUMBNAIL, renderer.picture(world, &view, THUMBNAIL)?.pixels)
                }
            };
            sheet.get_or_insert_default().add(world.seed(), thumbnail);
        }
        outcome
    }

    /// Writes what is made from all the seeds together.
    pub fn finish(self) -> Result<()> {
        let Some(sheet) = &self.sheet else { return Ok(()) };
        self.targets.iter().filter(|target| target.candidates == [Subject::Sheet]).try_for_each(|target| {
            sheet.save(&target.path, &self.exporter.options)?;
            note(format_args!("wrote sheet to {}", target.path.display()));
            Ok(())
        })
    }
}
