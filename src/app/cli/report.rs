//! What a run says about the world that it made.

use std::fmt;

use serde::Serialize;

use crate::base::Result;
use crate::compute::Gpu;
use crate::ops::{HEIGHT, Layer};
use crate::world::{Held, World};

#[derive(Serialize)]
pub struct Report {
    seed: String,
    size: [u32; 2],
    backend: &'static str,
    adapter: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<Height>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Cells>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dungeon: Option<Dungeon>,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<Level>,
    steps: Vec<Timing>,
}

#[derive(Serialize)]
struct Height {
    min: f64,
    max: f64,
    digest: String,
}

#[derive(Serialize)]
struct Cells {
    population: u64,
    generation: u64,
    digest: String,
}

#[derive(Serialize)]
struct Dungeon {
    rooms: usize,
    digest: String,
}

#[derive(Serialize)]
struct Level {
    bodies: usize,
    digest: String,
}

#[derive(Serialize)]
pub struct Timing {
    pub op: &'static str,
    pub seconds: f64,
}

impl Report {
    pub fn new(world: &mut World, steps: Vec<Timing>) -> Result<Self> {
        let gpu = world.backend().gpu();
        let mut report = Self {
            seed: world.seed().to_string(),
            size: [world.size().width, world.size().height],
            backend: if gpu.is_some() { "gpu" } else { "cpu" },
            adapter: gpu.map_or_else(crate::compute::cpu::name, Gpu::name),
            height: None,
            cells: None,
            dungeon: world.dungeon().map(|map| Dungeon { rooms: map.rooms.len(), digest: map.digest() }),
            level: world.level().map(|level| Level { bodies: level.asteroids.len(), digest: level.digest() }),
            steps,
        };
        let own_heights = world.plan.has(Layer::Height) && world.plan.held(HEIGHT) != Some(&Held::Mirror);
        if own_heights && world.size().check_holds_heights().is_ok() {
            let [min, max] = world.height_range()?;
            report.height = Some(Height { min, max, digest: world.heights()?.digest() });
        }
        if world.plan.has(Layer::Cells) {
            let population = world.population()?;
            let generation = world.generation();
            report.cells = Some(Cells { population, generation, digest: world.cells()?.digest() });
        }
        Ok(report)
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("plain data")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.steps.iter().fold(0.0, |sum, step| sum + step.seconds);
        let Self { seed, size: [width, height], adapter, .. } = self;
        write!(f, "seed {seed}, {width}x{height}, {seconds:.3} s on {adapter}")?;
        if let Some(Height { min, max, digest }) = &self.height {
            write!(f, "\n  height   {digest}  from {min:.3} to {max:.3}")?;
        }
        if let Some(Cells { population, generation, digest }) = &self.cells {
            write!(f, "\n  cells    {digest}  {population} alive at generation {generation}")?;
        }
        if let Some(Dungeon { rooms, digest }) = &self.dungeon {
            write!(f, "\n  dungeon  {digest}  {rooms} rooms")?;
        }
        if let Some(Level { bodies, digest }) = &self.level {
            write!(f, "\n  level    {digest}  {bodies} bodies")?;
        }
        Ok(())
    }
}
