//! The kernels on heights, on every backend.
//!
//! Smoothing, faults and random heights are compared with plain loops, to the last bit. The others are
//! compared with their CPU twins. Heights here are raw fixed-point numbers, in which 65,536 is a height of 1.

use super::*;
use crate::art::land::ResampleWater;
use crate::art::maps::{Map, MapKind};
use crate::base::Fixed;
use crate::compute::Resample;
use crate::ops::height::fault::{Fault, FaultLine};
use crate::ops::{HEIGHT, WATER};

/// The sizes of grid that the tests try: the smallest, narrow ones, and ones that end part of the way through
/// a workgroup.
const HEIGHT_SIZES: [[i64; 2]; 7] = [[2, 2], [3, 9], [7, 2], [8, 70], [33, 130], [131, 67], [261, 113]];

/// Checks a world's raw heights, and the range that it reports for them. `what` names the case in a message.
fn check_heights(world: &mut World, expected: &[i32], what: &str) {
    assert!(world.heights().unwrap().raw() == expected, "{what}, {}", world.size());
    let range = [expected.iter().min(), expected.iter().max()].map(|raw| f64::from(*raw.unwrap()) / 65536.0);
    assert_eq!(world.height_range().unwrap(), range, "{what}, {}", world.size());
}

/// One pass of smoothing: the rounded mean of each point and those of its four neighbours that are on the
/// grid.
fn plain_smooth(heights: &[i32], size: Size) -> Vec<i32> {
    let at = |x: i64, y: i64| {
        let inside = x >= 0 && y >= 0 && x < size.width.into() && y < size.height.into();
        inside.then(|| f64::from(heights[(y * i64::from(size.width) + x) as usize]))
    };
    let mean = |(x, y): (u32, u32)| {
        let around = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)];
        let values: Vec<_> =
            around.iter().filter_map(|(dx, dy)| at(i64::from(x) + dx, i64::from(y) + dy)).collect();
        (values.iter().sum::<f64>() / values.len() as f64 + 0.5).floor() as i32
    };
    points(size).map(mean).collect()
}

#[test]
fn smoothing_is_the_exact_rounded_mean() {
    let starts =
        ["random min=-9", "random min=-32768 max=32767.9999", "random min=32767.999 max=32767.99999"];
    for (name, backend) in backends() {
        let mut sizes = HEIGHT_SIZES.to_vec();
        if name != "banded" {
            sizes.push([730, 21]);
        }
        for (size, start) in sizes.into_iter().flat_map(|size| starts.map(|start| (size, start))) {
            let mut world = world(&backend, size, &[start]);
            let mut expected = world.heights().unwrap().raw().to_vec();
            for passes in [1, 2, 3, 8, 19] {
                for _ in 0..passes {
                    expected = plain_smooth(&expected, world.size());
                }
                apply(&mut world, &format!("smooth passes={passes}"));
                check_heights(&mut world, &expected, &format!("{name}, {start}, {passes} passes"));
            }
        }
    }
}

#[test]
fn faults_equal_testing_every_line_at_every_point() {
    // Each case is a count of faults, and the lifts of the first and the last.
    let cases =
        [(1, 1.0, 1.0), (150, 2.0, -0.25), (70, 30_000.0, -32_768.0), (3, 9000.0, 9000.0), (4200, 0.5, 0.1)];
    for (name, backend) in backends() {
        let sized = HEIGHT_SIZES.into_iter().flat_map(|size| cases.map(|case| (size, case)));
        for (size, (count, initial, last)) in sized {
            if count > 500 && (name == "banded" || size[0] > 40) {
                continue;
            }
            let mut world = world(&backend, size, &["random min=-20000 max=20000"]);
            let lines =
                Fault { count, initial, r#final: last }.lines(Key::new(SEED, "fault", 0), world.size());
            let lift = |(x, y): (u32, u32)| -> i64 {
                let raised =
                    |line: &FaultLine| line.origin + line.per_row * y as i32 > line.per_column * x as i32;
                lines.iter().map(|line| i64::from(line.lift) * if raised(line) { 1 } else { -1 }).sum()
            };
            let before = world.heights().unwrap().raw().to_vec();
            let exact: Vec<_> =
                points(world.size()).zip(before).map(|(at, height)| lift(at) + i64::from(height)).collect();
            let expected: Vec<_> =
                exact.iter().map(|h| *h.clamp(&i32::MIN.into(), &i32::MAX.into()) as i32).collect();

            apply(&mut world, &format!("fault count={count} initial={initial} final={last}"));
            check_heights(&mut world, &expected, &format!("{name}, {count} faults"));
            let saturates = exact.iter().any(|h| i32::try_from(*h).is_err());
            let mut warnings = world.warnings().unwrap();
            warnings.retain(|warning| !(count == 1 && warning.message().contains("final is ignored")));
            assert_eq!(!warnings.is_empty(), saturates, "{name}");
        }
    }
}

/// The kernels guess in floating point where a fault crosses each row, and the longest rows strain that guess
/// most.
#[test]
fn faults_agree_on_the_longest_sides() {
    let [(_, cpu), (_, gpu), _] = backends();
    for size in [[16_385, 40], [40, 16_385]] {
        let [a, b] = [&cpu, &gpu]
            .map(|backend| world(backend, size, &["fault count=2000"]).heights().unwrap().digest());
        assert_eq!(a, b, "{size:?}");
    }
}

#[test]
fn every_size_shows_the_same_faults() {
    let [small, large] = [100, 1000]
        .map(|side| world(&Backend::Cpu, [side; 2], &["fault count=3"]).heights().unwrap().into_owned());
    let same =
        points(small.size()).filter(|&(x, y)| small.get(x, y) == large.get(10 * x + 5, 10 * y + 5)).count();
    assert!(same > 9300, "{same} of 10000");
}

#[test]
fn random_heights_scale_the_hash_into_the_range() {
    for (name, backend) in backends() {
        for size in HEIGHT_SIZES {
            for (min, max) in [(0.0, 9.0), (-32_768.0, 32_767.999_99), (-2.5, -2.5)] {
                let mut world = world(&backend, size, &[&format!("random min={min} max={max}")]);
                let [low, high] = [min, max].map(|height| i128::from(Fixed::new(height).0));
                let height = |(x, y)| {
                    low + (((high - low + 1) * i128::from(Key::new(SEED, "random", 0).hash(x, y, 0))) >> 32)
                };
                let expected: Vec<_> = points(world.size()).map(|at| height(at) as i32).collect();
                check_heights(&mut world, &expected, name);
            }
        }
    }
}

#[test]
fn random_heights_are_uniform() {
    let mut counts = [0; 9];
    let mut world = world(&Backend::Cpu, [300, 300], &["random"]);
    for raw in world.heights().unwrap().raw() {
        counts[(*raw >> 16) as usize % 9] += 1;
    }
    assert!(counts.iter().all(|count| (9600..10_400).contains(count)), "{counts:?}");
}

#[test]
fn heights_mirror_the_cells_unless_kept() {
    for (name, backend) in backends() {
        let mut world = world(&backend, [75, 41], &["random", "cells", "islands"]);
        let cells = world.cells().unwrap().into_owned();
        let mirrored: Vec<_> = points(world.size()).map(|(x, y)| i32::from(cells.get(x, y)) << 16).collect();
        check_heights(&mut world, &mirrored, name);

        apply(&mut world, "life steps=3 heights=keep");
        apply(&mut world, "cells heights=keep");
        check_heights(&mut world, &mirrored, name);
        apply(&mut world, "smooth");
        check_heights(&mut world, &plain_smooth(&mirrored, cells.size()), name);
    }
}

#[test]
fn reset_clears_both_grids_and_leaves_the_dungeon() {
    for (name, backend) in backends() {
        for last in ["random", "life"] {
            let mut world = world(&backend, [75, 141], &["dungeon", "cells", "life", last]);
            world.heights().unwrap();
            apply(&mut world, "reset");
            check_heights(&mut world, &[0; 75 * 141], name);
            assert!(Cells::dead(world.size()).unwrap() == *world.cells().unwrap(), "{name}");
            assert_eq!((world.generation(), world.dungeon().is_some()), (0, true));
        }
    }
}

/// Every kind of map that is made from heights, such as the normal map, for a world's heights resampled to 50
/// by 97.
fn maps(World { executor, state, .. }: &mut World) -> Vec<Grid> {
    let size = Size { width: 50, height: 97 };
    let heights = block_on(executor.make(&Resample, &[&state.fields()[HEIGHT]], size)).unwrap();
    let spacing = glam::dvec2(9000.0, 70_000.0) / 32_768.0;
    let map = |kind: &MapKind| block_on(executor.make(&Map::new(*kind, spacing), &[&heights], size)).unwrap();
    MapKind::ALL.iter().map(map).map(|map| block_on(map.read()).unwrap().into_owned()).collect()
}

#[test]
fn landscapes_equal_their_twins_over_several_levels_and_in_bands() {
    let steps = [
        "noise height=60",
        "hydraulic base=20 strata=3",
        "lakes base=20 min_area=3",
        "rivers base=20 mouths=3",
        "scatter",
    ];
    let [twin, in_bands] = [Backend::Cpu, Backend::Gpu(banded_gpu(96 << 10))].map(|backend| {
        let mut world = world(&backend, [391, 170], &steps);
        assert!(world.state.terrain().lines().len() > 3);
        let heights = world.heights().unwrap().digest();
        (heights, ["water", "wear", "deposit", "flow"].map(|name| world.field(name).unwrap().digest()))
    });
    assert_eq!(in_bands, twin);
}

#[test]
fn resampled_water_equals_its_twin_whole_and_in_bands() {
    let source = world(&Backend::Cpu, [70, 90], &["random", "lakes"]);
    let grids =
        [HEIGHT, WATER].map(|name| block_on(source.state.fields()[name].read()).unwrap().into_owned());
    assert!(grids[1].signed().iter().any(|depth| *depth > 0));
    for size in [Size { width: 50, height: 61 }, Size { width: 101, height: 127 }] {
        let [twin, whole, in_bands] = backends().map(|(_, backend)| {
            let executor = &mut world(&backend, [70, 90], &[]).executor;
            let [heights, water] =
                grids.each_ref().map(|grid| block_on(executor.upload("input", grid)).unwrap());
            [true, false].map(|is_surface| {
                let kernel = ResampleWater { is_surface };
                let field = block_on(executor.make(&kernel, &[&heights, &water], size)).unwrap();
                block_on(field.read()).unwrap().into_owned().words
            })
        });
        assert!(whole == twin && in_bands == twin, "{size}");
    }
}

#[test]
fn terrain_kernels_equal_their_twins_whole_and_in_bands() {
    let banded = gpu_with_limits(|limits| limits.max_storage_buffer_binding_size = 40 << 10);
    let backends = [Backend::Cpu, Backend::Gpu(Gpu::new().unwrap()), Backend::Gpu(banded)];
    let steps = [
        "noise",
        "noise kind=ridged octaves=14 scale=128 gain=1 height=32767",
        "noise kind=warped tile=true scale=1 warp=1",
        "erode",
        "erode base=20 strength=8 talus=1 softness=1 wander=1 grade=60",
        "thermal passes=3 talus=0",
        "terrace step=3",
        "terrace step=16384 flatness=1",
        "falloff",
        "falloff shape=square level=-32768 start=0 end=0",
        "clamp low=-4 high=30",
        "remap low=-32768 high=32767",
        "remap low=1 high=2",
        "smooth mask=height mask_low=3 mask_high=40",
        "fault mask=slope mask_low=20 mask_invert=true",
        "random mask=cells mask_soft=9",
    ];
    for size in [[2, 2], [3, 9], [67, 35], [134, 261]] {
        for start in ["noise variant=9", "random min=-32768 max=32767.99999"] {
            for step in steps {
                let [cpu, gpu, banded] = backends.each_ref().map(|backend| {
                    let mut world = world(backend, size, &[start, "cells heights=keep", step]);
                    (world.heights().unwrap().digest(), world.warnings().unwrap(), maps(&mut world))
                });
                let digests = [&cpu.0, &gpu.0, &banded.0];
                assert!(cpu == gpu && cpu == banded, "{size:?}, {start}, {step}: {digests:?}");
            }
        }
    }
}
