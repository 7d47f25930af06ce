//! Smoothing, noise, faults, lakes and the reductions, in the shapes that a card or `terrakiln tune` may give them.
//!
//! Each is compared with its CPU twin. A trace then counts the dispatches, invocations and waits that a card is given.

use super::*;
use crate::base::{Fixed, Packing};
use crate::compute::measure::{Differs, Extremes, Mean, Population};
use crate::ops::{HEIGHT, WATER};
use crate::tuning::kernels::{Family, Tunable};

/// The step that makes heights from one end of their range to the other, whose sums overflow 32 bits.
const CLIFFS: &str = "random min=-32768 max=32767.99999";

/// The default adapter with a discrete card's shapes.
fn card() -> Gpu {
    Gpu::new().unwrap().shaped_as_card()
}

/// The digest of a field after these steps, and their warnings.
fn outcome(backend: &Backend, size: [i64; 2], steps: &[&str], field: &str) -> (String, Vec<Warning>) {
    let mut world = world(backend, size, steps);
    (world.field(field).unwrap().digest(), world.warnings().unwrap())
}

/// The shapes of a family in which each number is its least or its greatest.
fn extreme_shapes(family: &Family) -> Vec<Shape> {
    let mut shapes = vec![family.start];
    for (field, values) in family.choices() {
        let ends = [values.iter().min(), values.iter().max()].map(|end| *end.unwrap());
        let with = |mut shape: Shape, value| {
            *field(&mut shape) = value;
            shape
        };
        shapes = shapes.iter().flat_map(|&shape| ends.map(|end| with(shape, end))).collect();
        shapes.dedup();
    }
    shapes
}

#[test]
fn the_extreme_shapes_of_smoothing_and_noise_equal_the_twins_whole_and_in_bands() {
    // The larger grid has several tiles each way, and ends part of the way through a tile and a quad.
    let sizes = [[2, 2], [61, 139]];
    let gpus = [card(), banded_gpu(12 << 10)];
    for (name, step) in [("smooth", "smooth passes=9"), ("noise", "noise octaves=2")] {
        let kernel = Tunable::named(name).unwrap();
        let expected = sizes.map(|size| outcome(&Backend::Cpu, size, &[CLIFFS, step], HEIGHT));
        for shape in kernel.families.iter().flat_map(extreme_shapes) {
            for (gpu, bands) in gpus.iter().zip(["one band", "many bands"]) {
                let backend = Backend::Gpu(kernel.with_shape(gpu, shape));
                let found = sizes.map(|size| outcome(&backend, size, &[CLIFFS, step], HEIGHT));
                assert_eq!(found, expected, "{name} in {bands}, {shape}");
            }
        }
    }
}

/// A tile's halo is one quad wide for up to four passes, and two for more.
#[test]
fn tiles_smooth_by_every_number_of_passes() {
    let card = Backend::Gpu(card());
    for passes in 1..=SmoothPasses::STRIPS.hardware.fused {
        let steps = [CLIFFS, &format!("smooth passes={passes}")];
        for size in [[97, 113], [112, 48]] {
            let [found, expected] =
                [&card, &Backend::Cpu].map(|backend| outcome(backend, size, &steps, HEIGHT));
            assert_eq!(found, expected, "{passes} passes at {size:?}");
        }
    }
}

#[test]
fn faults_in_rows_of_several_segments_equal_the_twin_whole_and_in_bands() {
    let gpus = [card(), banded_gpu(68 << 10)].map(Backend::Gpu);
    // These are no lines, more lines than invocations, sums of 64 bits that saturate, and too many lines for segments.
    let steps = [
        "fault count=0",
        "fault count=700",
        "fault count=300 initial=30000 final=-32768",
        "fault count=4097",
    ];
    for step in steps {
        for size in [[1024, 3], [2051, 9]] {
            let expected = outcome(&Backend::Cpu, size, &["random", step], HEIGHT);
            for gpu in &gpus {
                assert_eq!(outcome(gpu, size, &["random", step], HEIGHT), expected, "{step} at {size:?}");
            }
        }
    }
    // The longest rows strain most the guess in floating point of where a line crosses.
    let [found, expected] =
        [&gpus[0], &Backend::Cpu].map(|backend| outcome(backend, [16_385, 8], &["fault count=500"], HEIGHT));
    assert_eq!(found, expected);
}

#[test]
fn reductions_by_workgroups_equal_the_twins_whole_and_in_bands() {
    let backends = [Backend::Cpu, Backend::Gpu(card()), Backend::Gpu(banded_gpu(12 << 10))];
    for size in [[2, 2], [261, 403]] {
        let [twin, whole, in_bands] = backends.each_ref().map(|backend| {
            let World { executor, state, .. } = &mut world(backend, size, &[CLIFFS, "cells heights=keep"]);
            let [heights, cells] = [HEIGHT, CELLS].map(|name| &state.fields()[name]);
            let mut changed = block_on(cells.read()).unwrap().into_owned();
            *changed.words.last_mut().unwrap() ^= 1;
            let changed = block_on(executor.upload("changed", &changed)).unwrap();
            let extremes @ [lowest, _] = block_on(executor.reduce(&Extremes, &[heights])).unwrap();
            let above_lowest = Mean { least: Fixed(lowest.0 + 1) };
            (
                extremes,
                block_on(executor.reduce(&above_lowest, &[heights, heights])).unwrap(),
                block_on(executor.reduce(&Population, &[cells])).unwrap(),
                [cells, &changed].map(|other| block_on(executor.reduce(&Differs, &[cells, other])).unwrap()),
            )
        });
        assert_eq!([whole, in_bands], [twin; 2], "{size:?}");
        assert_eq!(twin.3, [false, true]);
    }
}

/// The depths of the lakes in a trench, which has these raw heights from west to east and walls on all sides.
fn lakes_in_trench(backend: &Backend, floor: &[i32], step: &str) -> Vec<i32> {
    let width = floor.len() + 2;
    let mut words = vec![i32::MAX as u32 / 2; 3 * width];
    words[width + 1..][..floor.len()].copy_from_slice(bytemuck::cast_slice(floor));
    let mut world = world(backend, [width as i64, 3], &["reset"]);
    let grid = Grid { size: world.size(), format: Packing::WORD, words };
    let heights = block_on(world.executor.upload("trench", &grid)).unwrap();
    world.state.fields_mut().insert(HEIGHT, heights);
    apply(&mut world, step);
    world.field(WATER).unwrap().raw().to_vec()
}

/// A card runs a number of dispatches that is meant to be enough for any ground. These grounds need them all.
#[test]
fn lakes_on_the_worst_grounds_equal_the_twin() {
    // The saddles rise as the marks on a ruler do, so each round joins the groups only in pairs.
    let ruler = Vec::from_iter((1..512_i32).map(|x| x.trailing_zeros() as i32));
    // Each pit spills into the next, so the first round makes one chain, which can take three dispatches to compress.
    let stairs = Vec::from_iter((0..9000).map(|x| x + 4 * (x % 2)));
    // The way down is longer than the jumps before the first wait can follow.
    let slope = Vec::from_iter(0..3000);
    let gpus = [card(), Gpu::new().unwrap()].map(Backend::Gpu);
    for (name, floor) in [("ruler", ruler), ("stairs", stairs), ("slope", slope)] {
        // The one lake fills the trench, so it stays only if all its basins are found to be joined.
        for step in ["lakes".into(), format!("lakes min_area={}", floor.len())] {
            let expected = lakes_in_trench(&Backend::Cpu, &floor, &step);
            assert_eq!(expected.iter().filter(|depth| **depth > 0).count(), floor.len(), "{name}, {step}");
            for gpu in &gpus {
                assert!(lakes_in_trench(gpu, &floor, &step) == expected, "{name}, {step}");
            }
        }
    }
}

/// On a card, an invocation of a round takes one point of the smaller grid, and two of the larger.
#[test]
fn lakes_on_a_card_equal_the_twin() {
    let card = Backend::Gpu(card());
    let cases = [([2, 2], "random"), ([67, 35], "random"), ([1025, 513], "noise octaves=5 warp=0")];
    for (size, ground) in cases {
        let steps = [ground, "lakes min_area=4"];
        let [found, expected] = [&card, &Backend::Cpu].map(|backend| outcome(backend, size, &steps, WATER));
        assert_eq!(found, expected, "{size:?}");
    }
}

/// What a card is asked to do for one piece of work.
#[derive(Debug, PartialEq)]
struct Counts {
    dispatches: u64,
    /// The number of invocations in the largest dispatch of the entry point that was asked about.
    invocations: u64,
    waits: u64,
}

#[test]
fn a_card_gets_many_invocations_and_few_dispatches_and_waits_on_a_small_grid() {
    let gpu = card();
    let hills = world(&Backend::Gpu(gpu.clone()), [256, 256], &["noise"]);
    let counts = |entry: &str, work: &dyn Fn(&mut World)| {
        let mut world = hills.fork(&Monitor::default());
        gpu.start_trace();
        work(&mut world);
        let trace = gpu.take_trace();
        let of_entry = trace.pipelines.iter().filter(|used| used.key.entry == entry);
        Counts {
            dispatches: trace.pipelines.iter().map(|used| used.dispatches).sum(),
            invocations: of_entry.map(|used| used.widest).max().expect(entry),
            waits: trace.waits,
        }
    };
    let of_step = |entry, step| counts(entry, &|world| apply(world, step));
    assert_eq!(
        of_step("smooth_tiles", "smooth passes=16"),
        Counts { dispatches: 2, invocations: 9216, waits: 0 }
    );
    assert_eq!(of_step("points", "noise"), Counts { dispatches: 1, invocations: 65_536, waits: 0 });
    assert_eq!(of_step("segments", "fault"), Counts { dispatches: 1, invocations: 65_536, waits: 0 });
    let range = counts("extremes_by_workgroup", &|world| _ = world.height_range().unwrap());
    assert_eq!(range, Counts { dispatches: 1, invocations: 1024, waits: 1 });
    for (step, most_dispatches) in [("lakes", 55), ("lakes min_area=4", 105)] {
        let Counts { dispatches, invocations, waits } = of_step("find_spills", step);
        assert_eq!((invocations, waits), (65_536, 1), "{step}");
        assert!(dispatches <= most_dispatches, "{step}: {dispatches}");
    }
}
