//! Random rules of every family against a plain loop, and work that follows activity.

use std::fmt::Write;

use terrakiln::{Backend, Gpu, Recipe, World};

use crate::support::{Folder, dice, recipe, seeds, stderr, world};

/// A cell's next state, from the states at any offsets.
type Next = Box<dyn Fn(&dyn Fn(i32, i32) -> u8) -> u8>;
type Roll<'a> = &'a mut dyn FnMut(u32, u32) -> u32;

struct Case {
    rule: String,
    states: u32,
    range: i32,
    next: Next,
}

const MOORE: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

fn neighbourhood(letter: &str) -> Vec<(i32, i32)> {
    let is_in = |(x, y): &(i32, i32)| match letter {
        "H" => x + y != 0,
        "V" => x * y == 0,
        _ => true,
    };
    MOORE.into_iter().filter(is_in).collect()
}

fn decayed(state: u8, lives: bool, states: u32) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((u32::from(state) + 1) % states) as u8,
    }
}

fn any_states(roll: Roll) -> u32 {
    [2, 2, 3, 4, roll(5, 9), roll(10, 256)][roll(0, 5) as usize]
}

fn counts(roll: Roll, _: &Folder) -> Case {
    let letter = ["", "", "H", "V"][roll(0, 3) as usize];
    let around = neighbourhood(letter);
    let states = any_states(roll);
    let [birth, survival] = [roll(0, 1).max(roll(0, 1)), 0].map(|least| {
        String::from_iter((least..=around.len() as u32).filter(|_| roll(0, 2) == 0).map(|n| n.to_string()))
    });
    let rule = format!("{survival}/{birth}/{states}{letter}");
    let next: Next = Box::new(move |at| {
        let count = around.iter().filter(|(x, y)| at(*x, *y) == 1).count();
        decayed(at(0, 0), if at(0, 0) == 0 { &birth } else { &survival }.contains(&count.to_string()), states)
    });
    Case { rule, states, range: 1, next }
}

fn map(roll: Roll, _: &Folder) -> Case {
    let mut cells = neighbourhood(["", "H", "V"][roll(0, 2) as usize]);
    cells.push((0, 0));
    cells.sort_by_key(|(x, y)| (*y, *x));
    let states = any_states(roll);
    let bits = Vec::from_iter((0..1 << cells.len()).map(|index| index > 0 && roll(0, 2) == 0));
    let digit = |six: &[bool]| {
        let value = (0..6).fold(0, |value, bit| 2 * value + usize::from(six.get(bit) == Some(&true)));
        ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['+', '/']).nth(value).unwrap()
    };
    let rule = format!("MAP{}/{states}", String::from_iter(bits.chunks(6).map(digit)));
    let next: Next = Box::new(move |at| {
        let index = cells.iter().fold(0, |index, (x, y)| 2 * index + usize::from(at(*x, *y) == 1));
        decayed(at(0, 0), bits[index], states)
    });
    Case { rule, states, range: 1, next }
}

fn within(range: i32, shape: &str, middle: u32) -> Vec<(i32, i32)> {
    let is_in = |&(x, y): &(i32, i32)| match shape {
        _ if (x, y) == (0, 0) => middle == 1,
        "N" => x.abs() + y.abs() <= range,
        "C" => f64::from(x * x + y * y).sqrt() < f64::from(range) + 0.5,
        _ => true,
    };
    Vec::from_iter((-range..=range).flat_map(|y| (-range..=range).map(move |x| (x, y))).filter(is_in))
}

fn large(roll: Roll, _: &Folder) -> Case {
    let range = [1, roll(2, 7), roll(2, 7), roll(29, 34)][roll(0, 3) as usize] as i32;
    let shape = ["M", "N", "C"][roll(0, 2) as usize];
    let middle = roll(0, 1);
    let around = within(range, shape, middle);
    let states = any_states(roll);
    // Around the count that the soup starts with.
    let usual = (around.len() as u32 * 2 / 5 / (states - 1)).max(1);
    let [birth, survival] = [(); 2].map(|()| roll(usual.div_ceil(2), usual)..=roll(usual, usual * 5 / 4));
    let limits = |limits: &std::ops::RangeInclusive<u32>| format!("{}..{}", limits.start(), limits.end());
    let rule = format!("R{range},C{states},M{middle},S{},B{},N{shape}", limits(&survival), limits(&birth));
    let next: Next = Box::new(move |at| {
        let count = around.iter().filter(|(x, y)| at(*x, *y) == 1).count() as u32;
        decayed(at(0, 0), if at(0, 0) == 0 { &birth } else { &survival }.contains(&count), states)
    });
    Case { rule, states, range, next }
}

/// A short table becomes a circuit, and a long one is looked up.
fn table(roll: Roll, folder: &Folder) -> Case {
    let (name, letter) = [("Moore", ""), ("hexagonal", "H"), ("vonNeumann", "V")][roll(0, 2) as usize];
    let cells = [vec![(0, 0)], neighbourhood(letter)].concat();
    let (states, lines) = [(roll(2, 4), 3), (roll(5, 20), 9), (roll(129, 200), 4)][roll(0, 2) as usize];
    let mut text = format!("@RULE Drawn\n@TABLE\nn_states:{states}\nneighborhood:{name}\nsymmetries:none\n");
    let mut transitions = Vec::new();
    for line in 0..lines {
        // The first neighbour is never 0, so that empty space stays empty.
        let set = |cell| {
            Vec::from_iter((u32::from(cell == 1)..states).filter(|state| *state == 1 || roll(0, 5) > 0))
        };
        let sets = Vec::from_iter((0..cells.len()).map(set));
        for (cell, set) in sets.iter().enumerate() {
            writeln!(text, "var v{line}_{cell}={{{}}}", format!("{set:?}").trim_matches(['[', ']'])).unwrap();
        }
        let result = roll(0, states - 1);
        writeln!(
            text,
            "{}{result}",
            String::from_iter((0..cells.len()).map(|cell| format!("v{line}_{cell},")))
        )
        .unwrap();
        transitions.push((sets, result as u8));
    }
    folder.write("Drawn.rule", text);
    let next: Next = Box::new(move |at| {
        let matches =
            |sets: &[Vec<u32>]| sets.iter().zip(&cells).all(|(set, (x, y))| set.contains(&at(*x, *y).into()));
        transitions.iter().find(|(sets, _)| matches(sets)).map_or(at(0, 0), |(_, result)| *result)
    });
    Case { rule: format!("Drawn rules='{}'", folder.path("").display()), states, range: 1, next }
}

/// Rows of states.
#[derive(PartialEq)]
struct Plain(Vec<Vec<u8>>);

impl Plain {
    /// With so many dead cells around it.
    fn of(world: &mut World, margin: i32) -> Self {
        let cells = world.cells().unwrap();
        let [width, height] = [cells.size().width(), cells.size().height()].map(|side| side as i32);
        let state = |x, y| {
            if (0..width).contains(&x) && (0..height).contains(&y) {
                cells.state(x as u32, y as u32)
            } else {
                0
            }
        };
        Self(
            (-margin..height + margin)
                .map(|y| (-margin..width + margin).map(|x| state(x, y)).collect())
                .collect(),
        )
    }

    fn step(&self, next: &Next, edges: &str) -> Self {
        let [width, height] = [self.0[0].len(), self.0.len()].map(|side| side as i32);
        let wraps = edges == "wrap";
        let outside = u8::from(edges == "alive");
        let state = |x: i32, y: i32| match self.0.get(y as usize).and_then(|row| row.get(x as usize)) {
            Some(state) => *state,
            None if wraps => self.0[y.rem_euclid(height) as usize][x.rem_euclid(width) as usize],
            None => outside,
        };
        Self(
            (0..height)
                .map(|y| (0..width).map(|x| next(&|dx, dy| state(x + dx, y + dy))).collect())
                .collect(),
        )
    }

    fn inner(&self, margin: i32) -> Self {
        let margin = margin as usize;
        Self(
            self.0[margin..self.0.len() - margin]
                .iter()
                .map(|row| row[margin..row.len() - margin].into())
                .collect(),
        )
    }
}

fn check_family(draw: fn(Roll, &Folder) -> Case, quick: u64) {
    let gpu = Backend::Gpu(Gpu::new().unwrap());
    let folder = Folder::new();
    for seed in seeds(quick) {
        let roll = &mut dice(seed);
        let Case { rule, states, range, next } = draw(roll, &folder);
        let is_quiescent = next(&|_, _| 0) == 0;
        let edges = ["dead", "alive", "wrap", "none"][seed as usize % if is_quiescent { 4 } else { 3 }];
        let least = 2 * range as u32;
        let head = format!("size = [{}, {}]\nseed = {seed}", roll(least, 150), roll(least, 70));
        let runs = if range > 7 {
            vec![1]
        } else if range > 1 {
            vec![1, 3]
        } else {
            vec![1, roll(2, 24)]
        };
        let margin = if edges == "none" { range * runs.iter().sum::<u32>() as i32 } else { 0 };
        // A shader takes a while to compile, so every third is enough.
        let backends = [&Backend::Cpu, &gpu].into_iter().take(1 + usize::from(seed % 3 == 0));
        let start = recipe(&head, &[&format!("cells density=0.4 states={states}")]);
        let mut worlds = Vec::from_iter(backends.map(|backend| World::run(&start, backend).unwrap()));
        let mut expected = Plain::of(&mut worlds[0], margin);
        for count in runs {
            expected = (0..count).fold(expected, |cells, _| cells.step(&next, edges));
            let population = expected.0.iter().flatten().filter(|state| **state != 0).count() as u64;
            let step = format!("life steps={count} edges={edges} rule={rule}");
            for (on_gpu, world) in worlds.iter_mut().enumerate() {
                world.apply(&step.parse().unwrap()).unwrap();
                assert!(
                    Plain::of(world, 0) == expected.inner(margin),
                    "seed {seed}, backend {on_gpu}: {step}"
                );
                assert_eq!(world.population().unwrap(), population, "seed {seed}, backend {on_gpu}: {step}");
            }
        }
    }
}

#[test]
fn generations_hexagonal_and_von_neumann_rules_equal_a_plain_loop() {
    check_family(counts, 36);
}

#[test]
fn map_rules_equal_a_plain_loop() {
    check_family(map, 18);
}

#[test]
fn larger_than_life_equals_a_plain_loop() {
    check_family(large, 30);
}

/// Nothing dies, so a block grows while the lone cells above and below it, in the same tile, are left alone.
#[test]
fn larger_than_life_keeps_and_counts_the_rows_that_it_does_not_step() {
    let steps = [
        "pattern rle=4o$4o$4o$4o! x=122 y=60",
        "pattern rle=o! mode=add x=100 y=3",
        "pattern rle=o! mode=add x=40 y=125",
    ];
    let start = recipe("size = [300, 140]", &steps);
    let backends = [Backend::Cpu, Backend::Gpu(Gpu::new().unwrap())];
    for shape in ["M", "N", "C"] {
        let around = within(2, shape, 0);
        let most = around.len();
        let next: Next = Box::new(move |at| {
            at(0, 0).max((around.iter().map(|(x, y)| at(*x, *y)).sum::<u8>() >= 3).into())
        });
        let step = format!("life steps=9 edges=dead rule=R2,C0,M0,S0..{most},B3..{most},N{shape}");
        let mut worlds = backends.each_ref().map(|backend| World::run(&start, backend).unwrap());
        let expected = (0..9).fold(Plain::of(&mut worlds[0], 0), |cells, _| cells.step(&next, "dead"));
        let population = expected.0.iter().flatten().map(|state| u64::from(*state)).sum::<u64>();
        assert!(population > 100, "it grows");
        for world in &mut worlds {
            world.apply(&step.parse().unwrap()).unwrap();
            assert!(Plain::of(world, 0) == expected, "{shape}");
            assert_eq!(world.population().unwrap(), population, "{shape}");
        }
    }
}

#[test]
fn rule_tables_equal_a_plain_loop() {
    check_family(table, 18);
}

/// Runs of every length wake and put to sleep, and the soup takes the cells from tiles to the grid and back.
#[test]
fn life_on_a_sparse_grid_equals_a_plain_loop_across_its_seams() {
    let life: Next = Box::new(|at| {
        u8::from(matches!((at(0, 0), MOORE.iter().map(|(x, y)| at(*x, *y)).sum()), (1, 2) | (_, 3)))
    });
    let steps = [
        "pattern rle=bo$2bo$3o! x=1590 y=1390",
        "pattern rle=b2o$2o$bo! mode=add x=0 y=700",
        "pattern rle=3o5b2o$8b2o mode=add x=30 y=31",
    ];
    for edges in ["wrap", "dead", "alive"] {
        let start = recipe("size = [1601, 1403]", &steps);
        let mut worlds = [Backend::Cpu, Backend::Gpu(Gpu::new().unwrap())]
            .map(|backend| World::run(&start, &backend).unwrap());
        // Larger than Life at range 1 is Life too, and the test above holds it to the loop.
        let mut other = World::run(&start, &Backend::Cpu).unwrap();
        let first = Plain::of(&mut other, 0).step(&life, edges);
        for count in [1, 1, 1, 1, 7, 64, 100, 33, 2, 2, 2, 90] {
            other
                .apply(&format!("life steps={count} edges={edges} rule=1,3,3,3,4").parse().unwrap())
                .unwrap();
            assert!(other.generation() > 1 || Plain::of(&mut other, 0) == first, "{edges}");
            for world in &mut worlds {
                world.apply(&format!("life steps={count} edges={edges}").parse().unwrap()).unwrap();
                assert!(
                    world.cells().unwrap() == other.cells().unwrap(),
                    "{edges}, generation {}",
                    world.generation()
                );
            }
        }
    }
}

/// If each generation cost anything, these would take hours.
#[test]
fn a_thousand_million_generations_of_settled_cells_take_no_time() {
    let folder = Folder::new();
    for backend in ["cpu", "gpu"] {
        for (start, life) in [
            ("--size 20000", "edges=wrap"),
            ("", "edges=none"),
            ("--size 9", "edges=dead"),
            ("", "rule=LifeHistory"),
        ] {
            let pattern = "--step 'pattern rle=3o3b2o$6b2o'";
            let runs = |steps: u32| {
                folder.run(&format!("run --backend {backend} {start} {pattern} --step 'life steps={steps} {life}' --crop -o a.rle"));
                folder.text("a.rle").lines().last().unwrap().to_owned()
            };
            assert_eq!(runs(999_999_999), runs(3), "{backend} {start} {life}");
        }
    }
}

#[test]
fn the_plane_has_no_border_and_the_grid_is_a_window_on_it() {
    let folder = Folder::new();
    for backend in ["cpu", "gpu"] {
        let run = format!(
            "run --backend {backend} --size 8 --step 'pattern rle=bo$2bo$3o!' --step 'life steps=4000 edges=none'"
        );
        let cells = &folder.json(&run)["cells"];
        assert_eq!([&cells["population"], &cells["plane"]["x"], &cells["plane"]["w"]], [5, 1003, 3]);
        for crop in ["", "--crop"] {
            assert!(!stderr(&folder.run(&format!("{run} {crop} -o a.rle"))).contains("warning"));
            assert!(folder.text("a.rle").ends_with("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"));
        }
        assert!(
            stderr(&folder.run(&format!("{run} --step 'life edges=wrap'")))
                .contains("5 cells lay beyond the 8x8 grid")
        );
    }
}

#[test]
fn a_sparse_pattern_opens_however_wide_it_is_up_to_the_planes_limit() {
    let folder = Folder::new();
    let wide = "3o1999000000b2o$1999000003b2o1000000$3o!";
    folder.write("a.rle", wide);
    for more in ["--step 'life steps=10'", "--size 16 --step 'life steps=10 edges=none'"] {
        folder.run(&format!("run a.rle --backend gpu {more} --crop -o b.rle"));
        assert_eq!(folder.text("b.rle").lines().last(), Some(wide));
    }
    folder.refuses("run a.rle --crop -o b.png", &["1999000005x1000002", "65536"]);
    folder.refuses("run --step 'pattern rle=o3000000000bo!'", &["3000000002x1", "2000000000"]);
    let leaving = "--step 'pattern rle=bo$2bo$3o! x=1999999900 edges=none' --step 'life steps=1000'";
    folder.refuses(
        &format!("run --backend cpu {leaving} --crop -o c.rle"),
        &["limit of the plane", "as far as generation"],
    );
}

#[test]
fn states_make_heights_and_masks_as_live_cells_do_and_go_back_into_a_world() {
    let steps = ["cells states=4", "life steps=5 rule=WireWorld"];
    let mut run = world("size = [70, 40]", &steps);
    let cells = run.cells().unwrap().into_owned();
    assert!((0..70).any(|x| cells.state(x, 7) == 3));
    let heights = run.heights().unwrap().into_owned();
    assert!((0..70).all(|x| heights.get(x, 7) == f64::from(cells.get(x, 7))));

    let mut other = World::run(&"size = [70, 40]".parse::<Recipe>().unwrap(), &Backend::Cpu).unwrap();
    other.set_cells(&cells).unwrap();
    [&mut run, &mut other].into_iter().for_each(|world| world.apply(&steps[1].parse().unwrap()).unwrap());
    assert_eq!(run.cells().unwrap().digest(), other.cells().unwrap().digest());
    run.apply(&"life rule=Life".parse().unwrap()).unwrap();
    assert!(run.warnings().unwrap()[0].contains("states that B3/S23 lacks"));
}

#[test]
fn a_life_step_keeps_the_rule_and_edges_of_the_one_before() {
    let digest = |steps: &[&str]| world("size = [40, 30]", steps).cells().unwrap().digest();
    for settings in ["rule=HighLife edges=dead", "rule=345/2/4", "edges=none", "rule=B36/S23:K40*,30"] {
        let [first, whole] = [5, 25].map(|steps| format!("life steps={steps} {settings}"));
        assert_eq!(digest(&["cells", &first, "life steps=20"]), digest(&["cells", &whole]), "{settings}");
    }
    let first = "life rule=HighLife edges=dead";
    for (given, meant) in [
        ("life steps=9 rule=Maze", "life steps=9 rule=Maze edges=dead"),
        ("life steps=9 edges=alive", "life steps=9 rule=HighLife edges=alive"),
        ("life steps=9 inherit=false", "life steps=9 rule=Life edges=wrap"),
    ] {
        assert_eq!(digest(&["cells", first, given]), digest(&["cells", first, meant]), "{given}");
    }
    // The rule of `islands` is its own, and new cells start afresh.
    assert_eq!(digest(&["cells", first, "islands", "life"]), digest(&["cells", first, "islands", first]));
    assert_eq!(digest(&[first, "cells", "life"]), digest(&["cells", "life"]));
}

#[test]
fn a_version_1_recipe_keeps_its_dead_edges_and_its_fall_back_to_life() {
    let run = |version: u32, steps: &str| {
        let text = format!("version = {version}\nsize = 24\nstep = [{steps}]");
        let saved = text.parse::<Recipe>().unwrap().to_string();
        World::run(&saved.parse().unwrap(), &Backend::Cpu).unwrap().cells().unwrap().digest()
    };
    let glider = "{ op = 'pattern', rle = 'bo$2bo$3o!' }";
    let on_torus = "{ op = 'pattern', rle = \"x=3,y=3,rule=B3/S23:T24,24\\nbo$2bo$3o!\" }";
    let seeds = "{ op = 'cells' }, { op = 'life', rule = 'Seeds', edges = 'dead' }";
    for (start, former) in
        [(glider, "edges = 'dead'"), (on_torus, "edges = 'wrap'"), (seeds, "rule = 'Life', edges = 'wrap'")]
    {
        let stated = run(2, &format!("{start}, {{ op = 'life', steps = 99, {former} }}"));
        let unstated = format!("{start}, {{ op = 'life', steps = 99 }}");
        assert_eq!(run(1, &unstated), stated, "{start}");
        assert_eq!(run(2, &unstated) == stated, start == on_torus, "{start}");
    }
}

#[test]
fn an_oscillators_gif_moves_in_every_frame_whatever_the_stride() {
    let folder = Folder::new();
    folder.write("blinker.rle", "3o!");
    folder.write("pulsar.rle", include_str!("../../assets/patterns/pulsar.rle"));
    for (start, steps) in [
        ("blinker.rle", 40),
        ("blinker.rle", 80),
        ("pulsar.rle", 60),
        ("pulsar.rle", 600),
        // Under Life these two cells die, so the GIF must also take the rule of a step that runs no generation.
        ("--step 'pattern rle=o$bo!' --step 'life steps=0 rule=Seeds'", 40),
    ] {
        folder.run(&format!(
            "run {start} --size 24 --step 'life steps={steps}' --frames 20 --resolution 24x24 -o a.gif"
        ));
        let bytes = folder.read("a.gif");
        let frames = Vec::from_iter(gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(Result::unwrap));
        let moves = |frame: &&gif::Frame| frame.buffer.iter().any(|index| Some(*index) != frame.transparent);
        // The last frame is the run's end, whatever its phase.
        let moving = frames[..frames.len() - 1].iter().filter(moves).count();
        assert!(
            (14..=21).contains(&frames.len()) && moving == frames.len() - 1,
            "{start}, {steps}: {moving}"
        );
    }
}
