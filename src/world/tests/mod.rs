//! Tests of whole steps on every backend, which need the crate's private parts.
//!
//! A kernel is written twice: in WGSL, and as a *twin* in Rust for the CPU. `cells` and `heights` compare
//! both with plain loops that are written here, or with each other. They also run on a GPU that is *banded*:
//! its limits are so low that a small grid is cut into many bands of rows, as a very large grid is on a real
//! card.
//!
//! This file has what those tests share, and the tests of cancelling, failing and forking.

mod cells;
mod files;
mod formulas;
mod heights;
mod reruns;
#[cfg(feature = "cli")]
mod terrain_shapes;
#[cfg(feature = "cli")]
mod tiles;

use pollster::block_on;

use super::*;
use crate::asteroids::Event;
use crate::base::{Cells, Choice, Error, Key};
use crate::compute::Kernel;
use crate::compute::gpu::{Gpu, Shape, device};
use crate::ops::cells::life::Advance;
use crate::ops::height::smooth::SmoothPasses;

/// The seed of every recipe that [`world`] runs.
const SEED: u64 = 11;

/// The default adapter, opened with its limits edited by `lower`.
pub fn gpu_with_limits(lower: impl FnOnce(&mut wgpu::Limits)) -> Gpu {
    block_on(Gpu::open(&device::instance(), None, lower)).unwrap()
}

/// The default adapter with the tuning of a discrete card, and limits so low that small grids run in many
/// bands. A shader can bind at most `binding_bytes` of a buffer.
pub fn banded_gpu(binding_bytes: u64) -> Gpu {
    let mut gpu = gpu_with_limits(|limits| {
        limits.max_storage_buffer_binding_size = binding_bytes;
        limits.max_compute_workgroups_per_dimension = 8;
    });
    gpu.tuning.device = wgpu::DeviceType::DiscreteGpu;
    gpu
}

/// The CPU, the GPU and a banded GPU, each with its name for messages. It fails if there is no adapter.
fn backends() -> [(&'static str, Backend); 3] {
    let mut banded = banded_gpu(8 << 10);
    banded.tuning.choose::<Advance>(Shape { strip_rows: 7, fused: 8, ..Advance::STRIPS.software });
    // So small a binding has no room for the halo of more passes.
    banded.tuning.choose::<SmoothPasses>(Shape { fused: 2, ..SmoothPasses::STRIPS.hardware });
    [("cpu", Backend::Cpu), ("gpu", Backend::Gpu(Gpu::new().unwrap())), ("banded", Backend::Gpu(banded))]
}

/// Runs steps, each written as on the command line, on a grid of this size.
fn world(backend: &Backend, [width, height]: [i64; 2], steps: &[&str]) -> World {
    let mut recipe = Recipe::default();
    recipe.size = Some(Size::new(width, height).unwrap());
    recipe.seed = SEED;
    for step in steps {
        recipe.push(step.parse().unwrap()).unwrap();
    }
    World::run(&recipe, backend).unwrap()
}

/// Runs one more step, written as on the command line.
fn apply(world: &mut World, step: &str) {
    world.apply(&step.parse().unwrap()).unwrap();
}

/// The column and row of each point of a grid, row by row.
fn points(size: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..size.height).flat_map(move |y| (0..size.width).map(move |x| (x, y)))
}

#[test]
fn a_cancelled_step_stops() {
    for (name, backend) in backends() {
        let monitor = Monitor::default();
        let mut world = World::start(&Recipe::default(), &backend, &monitor).unwrap();
        monitor.cancel();
        let outcome = world.apply(&"life steps=1000000000".parse().unwrap());
        assert!(matches!(outcome, Err(Error::Cancelled)), "{name}");
    }
}

#[test]
fn a_lost_device_or_a_grid_too_large_for_it_is_an_error() {
    let small = gpu_with_limits(|limits| limits.max_buffer_size = 1 << 20);
    let refused = world(&Backend::Gpu(small.clone()), [1000, 1000], &[]).apply(&"fault".parse().unwrap());
    assert!(refused.unwrap_err().to_string().contains("the CPU backend"));

    let mut world = world(&Backend::Gpu(small.clone()), [99, 99], &["cells"]);
    small.device.destroy();
    let outcome = world.apply_timed(&"life".parse().unwrap()).and_then(|_| world.population());
    assert!(matches!(outcome, Err(Error::System(problem)) if problem.message().contains("GPU")));
}

#[test]
fn a_level_that_the_gpu_cannot_hold_is_not_tried_again() {
    let events = |backend| Vec::from_iter(Builder::new(&"level".parse().unwrap(), 1, &backend).unwrap());
    let [whole, cut] =
        [Backend::Cpu, Backend::Gpu(gpu_with_limits(|limits| limits.max_buffer_size = 4096))].map(events);
    assert!(cut.last().unwrap().as_ref().is_err_and(|error| error.to_string().contains("the CPU backend")));
    assert!(![whole, cut].iter().flatten().any(|event| matches!(event, Ok(Event::Restarted))));
}

#[test]
fn a_fork_shares_its_fields_and_stays_as_it_was() {
    let start = ["random min=32000 max=32767", "cells heights=keep"];
    let steps =
        ["terrace step=12000", "smooth passes=9", "fault mask=cells", "erode", "life steps=40", "reset"];
    let contents = |world: &mut World| {
        (world.heights().unwrap().digest(), world.cells().unwrap().digest(), world.warnings().unwrap())
    };
    let versions = |world: &World| Vec::from_iter(world.state.fields().values().map(Field::version));
    for ((name, backend), step) in backends().iter().flat_map(|backend| steps.map(|step| (backend, step))) {
        let mut original = world(backend, [67, 35], &start);
        // This world is never forked, so it shows what the other two should hold.
        let mut alone = world(backend, [67, 35], &start);
        let mut fork = original.fork(&Monitor::default());
        assert_eq!(versions(&fork), versions(&original), "{name}");
        let before = contents(&mut alone);
        apply(&mut original, step);
        apply(&mut alone, step);
        assert_ne!(versions(&fork), versions(&original), "{name}, {step}");
        assert_eq!(contents(&mut fork), before, "{name}, {step}");
        assert_eq!(contents(&mut original), contents(&mut alone), "{name}, {step}");
    }
}
