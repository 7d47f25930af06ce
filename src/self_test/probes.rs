//! The small pieces of work by which a GPU's shaders are compared with their twins.
//!
//! An op's probe runs its example on random cells and heights, or else the steps that [`STEPS`] lists for it. A test
//! checks that the probes reach every kernel's shader, and every entry point that such a shader has of its own.

use std::collections::BTreeSet;
use std::fmt;

use glam::DVec2;

use crate::art::SpriteCache;
use crate::art::land::{Land, ResampleWater};
use crate::art::maps::{Map, MapKind};
use crate::base::{Cause, Error, Memory, Monitor, Result, Size, digest};
use crate::compute::measure::Extremes;
use crate::compute::probe::{Reading, probe as values_at};
use crate::compute::{Backend, Gpu, Resample, ResampleBytes};
use crate::ops::{CELLS, Declaration, HEIGHT, WATER};
use crate::recipe::{Recipe, Step};
use crate::world::World;

/// The size of a probe's grid. Its rows end part of the way through a word of cells and a quad of heights, and it is
/// wide enough for a kernel that works from coarse to fine.
const SIZE: Size = Size { width: 133, height: 70 };
/// The steps that come before every probe's own. They leave cells, heights and a named field, all random.
const SETUP: [&str; 3] = ["cells", "random max=40", "random field=other min=-0.5 max=1.5 variant=7"];
/// The files that a probe's steps can read: a heightmap, and a rule that is too large to be compiled into gates.
const SAMPLES: [(&str, &[u8]); 2] = [
    ("sample.png", include_bytes!("../../assets/check/grey16.png")),
    ("Sums.rule", include_bytes!("../../assets/check/Sums.rule")),
];

/// The steps of each op whose example does not reach all its shaders, or needs a file.
const STEPS: &[(&str, &[&str])] = &[
    ("import", &["import file=sample.png", "import file=sample.png resample=bicubic field=other"]),
    ("stamp", &["stamp file=sample.png rotation=30 fade=0.3"]),
    (
        "noise",
        &["noise", "noise kind=ridged field=a", "noise kind=cellular field=b", "noise kind=dunes field=c"],
    ),
    ("smooth", &["smooth passes=13", "smooth radius=80 field=other"]),
    (
        "derive",
        &["derive field=a kind=slope", "derive field=b kind=flow", "derive field=c kind=distance level=20"],
    ),
    (
        "formula",
        &[
            r#"formula field=a value="pow(other, height / 9 - 2) + pow(round(other * 3), floor(height / 8))""#,
            r#"formula field=other value="lerp(height * other, sqrt(height), v - u) / other * 900""#,
            r#"formula field=c value="smoothstep(20 * other, 30 * v, height) + clamp(-other, cells - 1, abs(u))""#,
            r#"formula value="if(slope < 50 and a <= 1 or not other > 0, min(c, a), max(other, c)) + (cells == (u >= v)) * (a != 0)""#,
        ],
    ),
    (
        "material",
        &["material name=sand mask=height mask_low=20", "material stacking=under mask=height mask_low=30"],
    ),
    ("use", &[r#"use mask=other recipe='step = [{ op = "random", mask = "slope", mask_low = 30 }]'"#]),
    ("lakes", &["lakes min_area=1000"]),
    ("islands", &["islands steps=3", "islands settle=true steps=8"]),
    (
        "life",
        &[
            "life steps=90",
            "life steps=9 rule=B2-a/S12 edges=none",
            "cells",
            "life steps=9 rule=B3/S23:K133*,70",
            "life steps=3 rule=Bugs edges=dead",
            "life steps=3 rule=R3,C4,M0,S5..12,B6..9,NC",
            "cells states=23",
            "life steps=3 rule=Sums",
        ],
    ),
];

/// The further runs of the ops whose pipelines on a hardware GPU depend on the grid's size. Each has its op, the side of
/// its grid, its steps, and the field that is compared.
const LARGER_RUNS: &[(&str, u32, &[&str], &str)] = &[
    ("life", 256, &["cells", "life steps=17"], CELLS),
    ("life", 4096, &["cells", "life steps=17"], CELLS),
    ("islands", 4096, &["cells", "islands steps=3"], CELLS),
    ("erode", 257, &["random max=40", "erode"], HEIGHT),
    ("hydraulic", 257, &["random max=40", "hydraulic"], HEIGHT),
    ("lakes", 1025, &["random max=40", "smooth passes=8", "lakes"], WATER),
];

/// One piece of work whose result is compared between a GPU and the CPU.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Probe {
    /// The kernels of the op with this name.
    Op(&'static str),
    /// The kernels that limit a step to a mask.
    Masks,
    /// The kernels that measure a world, and that make the maps and colours in its files.
    Outputs,
}

impl fmt::Display for Probe {
    /// The probe's subject, as it follows "the check of".
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Op(name) => write!(formatter, "`{name}`"),
            Self::Masks => write!(formatter, "masks"),
            Self::Outputs => write!(formatter, "maps and measurements"),
        }
    }
}

/// The probes for all that a recipe's steps run, and for what is made from their result.
pub fn for_recipe(recipe: &Recipe) -> Vec<Probe> {
    let mut probes = BTreeSet::from([Probe::Outputs]);
    add_probes(recipe.steps(), &mut probes);
    probes.into_iter().collect()
}

/// Adds the probes for these steps, and for the steps of their parts.
fn add_probes(steps: &[Step], probes: &mut BTreeSet<Probe>) {
    for step in steps.iter().filter(|step| step.enabled()) {
        probes.insert(Probe::Op(step.op()));
        if step.mask.is_given() {
            probes.insert(Probe::Masks);
        }
        if step.mask.formula().is_some() {
            probes.insert(Probe::Op("formula"));
        }
        if let Ok(Some(part)) = step.part() {
            add_probes(&part.steps, probes);
        }
    }
}

/// Every probe that there is.
#[cfg(feature = "wgpu")]
pub fn all() -> Vec<Probe> {
    let ops = crate::ops::OPS.iter().map(|op| Probe::Op(op.name));
    ops.chain([Probe::Masks, Probe::Outputs]).collect()
}

impl Probe {
    /// The steps that follow [`SETUP`].
    fn steps(self) -> Result<Vec<Step>> {
        let texts: &[&str] = match self {
            Self::Op(name) => match STEPS.iter().find(|(op, _)| *op == name) {
                Some((_, texts)) => texts,
                None => {
                    let op = Declaration::named(name)?;
                    return Ok(vec![Step::new(op, op.example.clone())?]);
                }
            },
            Self::Masks => &["random mask=slope mask_low=30", "random mask=cells mask_soft=2 field=other"],
            Self::Outputs => &["random field=water min=-1 max=2", "cells heights=keep"],
        };
        texts.iter().map(|text| text.parse()).collect()
    }

    /// Runs the probe, and returns digests of everything that it has made.
    async fn run(self, backend: &Backend, is_for_hardware: bool, monitor: &Monitor) -> Result<Vec<String>> {
        let mut world = start(SIZE, &SETUP, backend, monitor).await?;
        let samples = Memory::default();
        for (path, bytes) in SAMPLES {
            samples.insert(path, bytes.to_vec());
        }
        let mut digests = Vec::new();
        // A later step may hide an earlier one's fault, so the world is looked at after each.
        for mut step in self.steps()? {
            step.source.files = (&samples).into();
            world.apply_async(&step).await?;
            digests.extend(world.digests().await?);
        }
        if self == Self::Outputs {
            digests.extend(output_digests(&mut world).await?);
        }
        if let Some(level) = world.level() {
            let (images, _) = SpriteCache::new(backend)?.rock_images(level, 4.0).await?;
            digests.extend(images.iter().map(|image| digest(&[image.pixels.as_flattened()])));
        }
        for &(op, side, steps, field) in LARGER_RUNS {
            if is_for_hardware && self == Self::Op(op) {
                let mut larger = start(Size::square(side), steps, backend, monitor).await?;
                digests.push(larger.read(field).await?.digest());
            }
        }
        Ok(digests)
    }

    /// Whether a GPU compiles the probe's shaders, and they give the CPU's values. It is an error if the GPU itself fails.
    pub async fn agrees_on(self, gpu: &Gpu, monitor: &Monitor) -> Result<bool> {
        let is_for_hardware = gpu.tuning.is_for_hardware();
        let expected = self.run(&Backend::Cpu, is_for_hardware, monitor).await?;
        match self.run(&Backend::Gpu(gpu.clone()), is_for_hardware, monitor).await {
            Ok(found) => Ok(found == expected),
            // The CPU took these steps, so only wrong values can have led one of them to be refused.
            Err(Error::Input(_)) => Ok(false),
            Err(Error::System(problem)) if problem.cause() == Cause::Shader => Ok(false),
            Err(error) => Err(error),
        }
    }
}

/// The world that these steps make.
async fn start(size: Size, steps: &[&str], backend: &Backend, monitor: &Monitor) -> Result<World> {
    let mut recipe: Recipe = "seed = 11\ncell_size = 16".parse()?;
    recipe.size = Some(size);
    for step in steps {
        recipe.push(step.parse()?)?;
    }
    let mut world = World::start(&recipe, backend, monitor)?;
    world.apply_all(&recipe).await?;
    Ok(world)
}

/// Digests of the figures, maps and colours that are made from a world with heights, water and cells.
async fn output_digests(world: &mut World) -> Result<Vec<String>> {
    let extremes = world.measure(&Extremes, HEIGHT).await?;
    let mut digests = vec![format!("{extremes:?} {}", world.population_async().await?)];
    let [heights, water] = [HEIGHT, WATER].map(|name| world.state.fields()[name].clone());
    let mut land = Land::of(world, &heights, extremes);
    let coats = land.coats().await?;
    let mut fields = Vec::from_iter(land.shores().await?);
    let executor = &mut land.executor;
    for reading in [Reading::Bilinear, Reading::Highest] {
        let places = [DVec2::new(0.3, 0.6), DVec2::new(70.5, 31.25), SIZE.spans()];
        digests.push(format!("{:?}", values_at(executor, &heights, &places, reading).await?));
    }
    let finer = Size { width: SIZE.width + 7, height: SIZE.height + 3 };
    let colour = coats.colour(executor).await?;
    fields.push(executor.make(&ResampleBytes, &[&colour], finer).await?);
    fields.push(executor.make(&Resample, &[&heights], finer).await?);
    fields.push(executor.make(&ResampleWater { is_surface: true }, &[&heights, &water], finer).await?);
    fields.push(executor.make(&Map::new(MapKind::Normal, DVec2::splat(16.0)), &[&heights], SIZE).await?);
    for field in fields {
        digests.push(field.read().await?.digest());
    }
    Ok(digests)
}
