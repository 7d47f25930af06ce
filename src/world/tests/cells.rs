//! Random cells and cellular automata on every backend.
//!
//! The oracles are a plain loop that counts each cell's neighbours, and patterns whose futures are known,
//! such as the glider. The sizes are chosen to fall awkwardly across the 32-cell words in which cells are
//! packed.

use super::*;
use crate::automata::{Edges, LifeLike};

/// The next generation of `cells`. `next` says whether a cell lives, given whether it is alive and its count
/// of live neighbours.
fn plain_life(cells: &Cells, next: impl Fn(bool, u32) -> bool, edges: Edges) -> Cells {
    let (width, height) = (cells.size().width as i32, cells.size().height as i32);
    let alive = |x: i32, y: i32| match edges {
        Edges::Wrap => cells.get(x.rem_euclid(width) as u32, y.rem_euclid(height) as u32),
        _ if x < 0 || y < 0 || x >= width || y >= height => edges == Edges::Alive,
        _ => cells.get(x as u32, y as u32),
    };
    let mut result = Cells::dead(cells.size()).unwrap();
    for (x, y) in points(cells.size()) {
        let around = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        let count = around.iter().filter(|(dx, dy)| alive(x as i32 + dx, y as i32 + dy)).count();
        result.set(x, y, next(cells.get(x, y), count as u32));
    }
    result
}

/// Starts from a soup of random cells, and runs `step` for each of `counts` generations in turn. After each,
/// every backend must agree with [`plain_life`] under the rule `next`. The edges are those that `step` ends
/// by naming, and otherwise wrap.
fn check_automaton(
    backends: &[(&str, Backend)],
    size: [i64; 2],
    step: &str,
    counts: &[u32],
    next: impl Fn(bool, u32) -> bool,
) {
    let edges = Edges::ALL.iter().copied().find(|edges| step.ends_with(edges.name())).unwrap_or(Edges::Wrap);
    let mut worlds: Vec<_> =
        backends.iter().map(|(name, b)| (name, world(b, size, &["cells density=0.4"]))).collect();
    let mut expected = worlds[0].1.cells().unwrap().into_owned();
    for count in counts {
        for _ in 0..*count {
            expected = plain_life(&expected, &next, edges);
        }
        let population = points(expected.size()).filter(|&(x, y)| expected.get(x, y)).count() as u64;
        for (name, world) in &mut worlds {
            apply(world, &format!("{step} steps={count}"));
            assert!(*world.cells().unwrap() == expected, "{name}, {size:?}, {step} steps={count}");
            assert_eq!(world.population().unwrap(), population, "{name}, {size:?}");
        }
    }
}

/// The rule that is written as in `B3/S23`, in the form that [`plain_life`] takes.
fn by_digits(rule: &str) -> impl Fn(bool, u32) -> bool {
    let (birth, survival) = rule.split_once('/').unwrap();
    move |alive, count| (if alive { survival } else { birth }).contains(&count.to_string())
}

#[test]
fn life_equals_a_plain_loop_on_awkward_sizes() {
    let backends = backends();
    let sizes =
        [[2, 2], [3, 41], [33, 3], [64, 17], [95, 40], [97, 33], [130, 67], [192, 9], [301, 275], [4700, 11]];
    for size in sizes {
        for edges in ["dead", "alive", "wrap"] {
            let all = if size[0] < 1000 { &backends[..] } else { &backends[..2] };
            check_automaton(all, size, &format!("life edges={edges}"), &[1, 33, 32], by_digits("B3/S23"));
        }
    }
}

/// The halo is the border of cells that a kernel reads around those that it writes. This rule never settles,
/// so a wrong cell in the halo always shows.
#[test]
fn a_torus_may_be_narrower_than_the_halo() {
    let backends = backends();
    for width in (2..=36).chain([63, 65, 80, 96, 111, 112, 113, 127]) {
        let size = [width, 2 + width % 19];
        check_automaton(&backends, size, "life rule=B1356/S0247", &[17], by_digits("B1356/S0247"));
    }
}

#[test]
fn every_count_of_every_rule_is_honoured() {
    let backends = backends();
    let rules = [("B0248/S1357", "dead"), ("B01/S8", "alive"), ("B3678/S34678", "wrap"), ("B2/S", "dead")];
    for (rule, edges) in rules {
        let step = format!("life rule={rule} edges={edges}");
        check_automaton(&backends, [70, 45], &step, &[1, 2], by_digits(rule));
    }
    for rule in ["B36/S23", "B3/S12345", "B5678/S45678"] {
        check_automaton(&backends[..1], [70, 45], &format!("life rule={rule}"), &[1, 2], by_digits(rule));
    }
    let mut rng = Key::new(0, "rules", 0).rng();
    for _ in 0..200 {
        let rule = LifeLike { birth: rng.below(512) as u16, survival: rng.below(512) as u16 }.to_string();
        check_automaton(&backends[..1], [70, 45], &format!("life rule={rule}"), &[3], by_digits(&rule));
    }
}

#[test]
fn islands_follow_both_limits() {
    let backends = backends();
    for (death, birth, edges) in [(4, 4, "dead"), (3, 5, "alive"), (5, 2, "wrap")] {
        let step = format!("islands death_limit={death} birth_limit={birth} edges={edges}");
        let next = |alive, count| if alive { count >= death } else { count > birth };
        check_automaton(&backends, [67, 39], &step, &[1, 2], next);
    }
}

/// A grid that is dead except for each `O` in `rows`, which start at `left` and `top` and wrap round the edges.
fn pattern(size: Size, [left, top]: [u32; 2], rows: &[&str]) -> Cells {
    let mut cells = Cells::dead(size).unwrap();
    for (y, row) in (top..).zip(rows) {
        for (x, sign) in (left..).zip(row.chars()) {
            cells.set(x % size.width, y % size.height, sign == 'O');
        }
    }
    cells
}

#[test]
fn a_glider_crosses_words_workgroups_bands_and_the_torus() {
    let glider = [".O.", "..O", "OOO"];
    for (name, backend) in backends() {
        let mut world = world(&backend, [1700, 301], &[]);
        world.set_cells(&pattern(world.size(), [0, 0], &glider)).unwrap();
        for lap in 1..=4 {
            apply(&mut world, "life steps=1728");
            // A glider moves one cell diagonally in four generations.
            let expected = pattern(world.size(), [432 * lap; 2], &glider);
            assert!(*world.cells().unwrap() == expected, "{name}, lap {lap}");
        }
    }
}

#[test]
fn the_r_pentomino_has_116_cells_at_generation_1103() {
    for (name, backend) in backends() {
        let mut world = world(&backend, [701, 650], &[]);
        world.set_cells(&pattern(world.size(), [350, 325], &[".OO", "OO.", ".O."])).unwrap();
        apply(&mut world, "life steps=1103 edges=dead");
        assert_eq!((world.population().unwrap(), world.generation()), (116, 1103), "{name}");
    }
}

#[test]
fn a_cell_lives_if_its_number_is_below_the_density() {
    let key = Key::new(SEED, "cells", 0);
    // A cell's number has 24 bits. Each is the inverse of that cell's bit in one hash of its 32-cell word.
    let number =
        |x: u32, y| (0..24).map(|digit| (!key.hash(x / 32, y, digit) >> (x % 32) & 1) << digit).sum::<u32>();
    for (name, backend) in backends() {
        for density in [0.0, 0.01, 0.45, 0.5, 1.0] {
            let mut world = world(&backend, [331, 301], &[&format!("cells density={density}")]);
            let mut expected = Cells::dead(world.size()).unwrap();
            let limit = (density * f64::from(1 << 24)).round() as u32;
            for (x, y) in points(world.size()) {
                expected.set(x, y, number(x, y) < limit);
            }
            assert!(*world.cells().unwrap() == expected, "{name}, {density}");
            assert!((world.population().unwrap() as f64 / (331.0 * 301.0) - density).abs() < 0.005, "{name}");
        }
    }
}

/// A rule under which each live cell gives birth all round, so that one cell fills a square as fast as
/// anything can grow.
const EXPLODING: &str = "life rule=B12345678/S012345678";

#[test]
fn at_the_limit_of_its_tiles_a_plane_stops_whole_and_a_grid_goes_on() {
    let small = Backend::Gpu(gpu_with_limits(|limits| limits.max_storage_buffer_binding_size = 32 << 10));
    let start = |backend, edges| world(backend, [2048, 2048], &[&format!("pattern rle=o! edges={edges}")]);
    let mut plane = start(&small, "none");
    let error = plane.apply(&format!("{EXPLODING} steps=400").parse().unwrap()).unwrap_err().to_string();
    let reached = plane.generation();
    assert!(
        error.contains("256 tiles") && error.contains(&format!("generation {reached}")) && reached > 150,
        "{error}"
    );
    assert_eq!(plane.population().unwrap(), (2 * reached + 1).pow(2));

    for backend in [&small, &Backend::Cpu] {
        let mut grid = start(backend, "dead");
        assert!(grid.state.automata().board().is_some());
        apply(&mut grid, &format!("{EXPLODING} steps=400"));
        assert_eq!(grid.population().unwrap(), 801 * 801);
        // The small GPU runs out of tiles, and moves the cells to the plain grid.
        assert_eq!(grid.state.automata().board().is_some(), backend.gpu().is_none());
    }
}

#[test]
fn a_soup_goes_into_tiles_as_it_settles_and_a_glider_holds_only_a_few() {
    for (name, backend) in &backends()[..2] {
        let mut soup = world(backend, [1600, 1600], &["cells density=0.02", "life steps=20"]);
        let mut tiled = soup.fork(&Monitor::default());
        assert!(soup.state.automata().board().is_none(), "{name}");
        apply(&mut soup, "life steps=300");
        assert!(soup.state.automata().board().is_some(), "{name}");
        apply(&mut tiled, "life steps=300 rule=1,3,3,3,4");
        assert!(soup.cells().unwrap() == tiled.cells().unwrap(), "{name}");

        let glider = world(backend, [9, 9], &["pattern rle=bo$2bo$3o!", "life steps=3000 edges=none"]);
        let board = glider.state.automata().board().unwrap();
        // A GPU cannot enlarge a pool between rounds, so it keeps spare slots that it has never taken.
        let spare = if backend.gpu().is_some() { 1024 } else { 0 };
        assert!(board.slots_used() <= 24 && board.pool().size.area() <= 32 * (24 + spare), "{name}");
    }
}
