//! The step `lakes`, against a plain priority flood on both backends.
//!
//! A priority flood starts from the points where water leaves the grid, and always takes next the point with
//! the lowest water level. Heights here are raw fixed-point numbers, so the depths must agree exactly.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use terrakiln::{Backend, Gpu, World};

use crate::support::{Folder, field, heights, recipe, world};

/// The index `at` and those of its eight neighbours that are on a grid of this `width` and `count` of points.
fn neighbours(at: usize, width: usize, count: usize) -> impl Iterator<Item = usize> {
    let around = |middle: usize, end: usize| middle.saturating_sub(1)..end.min(middle + 2);
    around(at / width, count / width).flat_map(move |y| around(at % width, width).map(move |x| y * width + x))
}

/// The depth of water at each point once every hollow is full. Water leaves at the border, and at ground no
/// higher than `base`.
fn flooded(ground: &[i32], width: usize, base: i32) -> Vec<i32> {
    let is_outlet = |at: usize| ground[at] <= base || neighbours(at, width, ground.len()).count() < 9;
    let mut queue = BinaryHeap::from_iter(
        (0..ground.len()).filter(|at| is_outlet(*at)).map(|at| Reverse((ground[at], at))),
    );
    // A depth of -1 marks a point that has not been reached.
    let mut depths = vec![-1; ground.len()];
    while let Some(Reverse((level, at))) = queue.pop() {
        if depths[at] < 0 {
            depths[at] = level - ground[at];
            let dry = neighbours(at, width, ground.len()).filter(|other| depths[*other] < 0);
            queue.extend(dry.map(|other| Reverse((level.max(ground[other]), other))));
        }
    }
    depths
}

/// The `depths` with every lake of fewer than `min_points` points left dry.
fn without_small(mut depths: Vec<i32>, width: usize, min_points: usize) -> Vec<i32> {
    let mut is_seen = vec![false; depths.len()];
    for start in 0..depths.len() {
        let mut lake = Vec::new();
        let mut frontier = vec![start];
        while let Some(at) = frontier.pop() {
            if depths[at] > 0 && !is_seen[at] {
                is_seen[at] = true;
                lake.push(at);
                frontier.extend(neighbours(at, width, depths.len()));
            }
        }
        if lake.len() < min_points {
            for at in lake {
                depths[at] = 0;
            }
        }
    }
    depths
}

/// The bytes of a square `.r32` heightmap in which water has a very long way to go. One corridor between
/// walls of 90 winds from the middle to a sill of 50 on the border. `floor` gives the height of each step
/// along it.
fn spiral(side: i32, floor: impl Fn(i32) -> f32) -> Vec<u8> {
    let mut ground = vec![90.0f32; (side * side) as usize];
    let [mut x, mut y] = [side / 2; 2];
    let [mut east, mut south] = [1, 0];
    let mut steps = 0;
    for leg in 2.. {
        for _ in 0..leg / 2 * 2 {
            let is_border = x.min(y) == 0 || x.max(y) == side - 1;
            ground[(y * side + x) as usize] = if is_border { 50.0 } else { floor(steps) };
            if is_border {
                return ground.into_iter().flat_map(f32::to_le_bytes).collect();
            }
            x += east;
            y += south;
            steps += 1;
        }
        [east, south] = [-south, east];
    }
    unreachable!()
}

#[test]
fn they_equal_a_priority_flood_on_rough_flat_and_spiral_ground() {
    let folder = Folder::new();
    let floors: [fn(i32) -> f32; 4] =
        [|_| 1.0, |step| step as f32 / 2048.0, |step| -step as f32 / 2048.0, |step| (step % 7) as f32];
    let mut grounds = Vec::from(
        ["random max=40", "noise octaves=9 gain=0.7", "random max=0.00005", "reset"].map(String::from),
    );
    for (index, floor) in floors.into_iter().enumerate() {
        folder.write(&format!("{index}.r32"), spiral(301, floor));
        grounds.push(format!("import file='{}'", folder.path(&format!("{index}.r32")).display()));
    }
    let backends = [Backend::Cpu, Backend::Gpu(Gpu::new().unwrap())];
    for (index, ground) in grounds.iter().enumerate() {
        let (head, width) =
            if index < 4 { ("size = [211, 290]\ncell_size = 2", 211) } else { ("cell_size = 2", 301) };
        let before = world(head, &[ground]).heights().unwrap().raw().to_vec();
        for (parameters, base, min_points) in
            [("", i32::MIN, 0), ("base=2", 2 << 16, 0), ("min_area=24", i32::MIN, 6)]
        {
            let expected = without_small(flooded(&before, width, base), width, min_points);
            assert!(
                ground == "reset" || !parameters.is_empty() || expected.iter().any(|depth| *depth > 0),
                "{ground}"
            );
            for backend in &backends {
                let mut filled =
                    World::run(&recipe(head, &[ground, &format!("lakes {parameters}")]), backend).unwrap();
                assert!(filled.field("water").unwrap().raw() == expected, "{ground}, {parameters}");
                assert!(filled.heights().unwrap().raw() == before);
            }
        }
    }
}

#[test]
fn the_sea_level_is_the_base_unless_one_is_given() {
    let pit = ["combine value=10", "area value=-5 radius=8"];
    let middle = |head: &str, step: &str| {
        let mut world = world(&format!("size = 65\n{head}"), &[pit[0], pit[1], step]);
        assert_eq!(heights(&mut world)[65 * 32 + 32], -5.0);
        field(&mut world, "water")[65 * 32 + 32]
    };
    assert_eq!(
        [middle("", "lakes"), middle("sea_level = 0", "lakes"), middle("sea_level = 0", "lakes base=-6")],
        [15.0, 0.0, 15.0]
    );
}
