//! Random rules of every family against a plain loop.

use std::fmt::Write;

use terrakiln::{Backend, Gpu, World};

use crate::support::{Folder, dice, recipe, seeds};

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
