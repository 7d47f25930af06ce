//! The real WGSL and the CPU twins: what their tests share, and cancelling, failing and forking on each.

mod cells;
mod files;
mod heights;

use pollster::block_on;

use super::*;
use crate::asteroids::Event;
use crate::base::{Cells, Choice, Error, Key};
use crate::compute::Kernel;
use crate::compute::gpu::{Gpu, Shape, device};
use crate::ops::cells::life::Advance;

pub fn limited(lower: impl FnOnce(&mut wgpu::Limits)) -> Gpu {
    block_on(Gpu::open(&device::instance(), None, lower)).unwrap()
}

/// The adapter with a card's tuning, and limits so low that small grids run in many bands.
pub fn banded(binding_bytes: u64) -> Gpu {
    let mut gpu = limited(|limits| {
        limits.max_storage_buffer_binding_size = binding_bytes;
        limits.max_compute_workgroups_per_dimension = 8;
    });
    gpu.tuning.device = wgpu::DeviceType::DiscreteGpu;
    gpu
}

/// With no adapter this fails.
fn backends() -> [(&'static str, Backend); 3] {
    let mut banded = banded(8 << 10);
    banded.tuning.choose::<Advance>(Shape { strip_rows: 7, ..Advance::STRIPS.hardware });
    [("cpu", Backend::Cpu), ("gpu", Backend::Gpu(Gpu::new().unwrap())), ("banded", Backend::Gpu(banded))]
}

fn world(backend: &Backend, [width, height]: [i64; 2], steps: &[&str]) -> World {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.seed) = (Some(Size::new(width, height).unwrap()), 11);
    steps.iter().for_each(|step| recipe.push(step.parse().unwrap()).unwrap());
    World::run(&recipe, backend).unwrap()
}

fn apply(world: &mut World, step: &str) {
    world.apply(&step.parse().unwrap()).unwrap();
}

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
    let small = limited(|limits| limits.max_buffer_size = 1 << 20);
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
        [Backend::Cpu, Backend::Gpu(limited(|limits| limits.max_buffer_size = 4096))].map(events);
    assert!(cut.last().unwrap().as_ref().is_err_and(|error| error.to_string().contains("the CPU backend")));
    assert!(![whole, cut].iter().flatten().any(|event| matches!(event, Ok(Event::Restarted))));
}

#[test]
fn a_fork_shares_its_fields_and_stays_as_it_was() {
    let start = ["random min=32000 max=32767", "cells heights=keep"];
    let steps =
        ["terrace step=12000", "smooth passes=9", "fault mask=cells", "erode", "life steps=40", "reset"];
    let seen = |world: &mut World| {
        (world.heights().unwrap().digest(), world.cells().unwrap().digest(), world.warnings().unwrap())
    };
    let versions = |world: &World| Vec::from_iter(world.state.fields().values().map(Field::version));
    for ((name, backend), step) in backends().iter().flat_map(|backend| steps.map(|step| (backend, step))) {
        let [mut original, mut alone] = [(); 2].map(|()| world(backend, [67, 35], &start));
        let mut fork = original.fork(&Monitor::default());
        assert_eq!(versions(&fork), versions(&original), "{name}");
        let before = seen(&mut alone);
        [&mut original, &mut alone].into_iter().for_each(|world| apply(world, step));
        assert_ne!(versions(&fork), versions(&original), "{name}, {step}");
        assert_eq!((seen(&mut fork), seen(&mut original)), (before, seen(&mut alone)), "{name}, {step}");
    }
}
