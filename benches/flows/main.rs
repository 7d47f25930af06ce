//! Measures how quickly and how often random flows are laid out. They are the flows that the tests check.
//!
//! `flows times` prints, as JSON, one reading of the time for a plain dungeon and for flows of two sizes. It is what
//! `benches/flow_times.py` runs. `flows shares` prints a Markdown table of the share of flows that are laid out, which is
//! the same on every machine.

#[path = "../../tests/product/random_flows/mod.rs"]
mod random_flows;

use std::process::ExitCode;
use std::time::Instant;

use rayon::prelude::*;
use serde_json::{Value, json};
use terrakiln::{Backend, Recipe, Step, World};

use random_flows::{Dice, Family, Flow, size_named_in};

/// A number of rooms, and the width and height of the map that they are given.
#[derive(Clone, Copy)]
struct Scale {
    rooms: usize,
    map: [usize; 2],
}

const DEFAULT_MAP: [usize; 2] = [80, 50];
const USUAL: Scale = Scale { rooms: 15, map: DEFAULT_MAP };
/// Ten times the rooms, on ten times the area.
const TENFOLD: Scale = Scale { rooms: 150, map: [253, 158] };
/// The columns of the table of shares.
const SCALES: [Scale; 5] = [
    Scale { rooms: 5, map: DEFAULT_MAP },
    USUAL,
    Scale { rooms: 30, map: DEFAULT_MAP },
    Scale { rooms: 60, map: DEFAULT_MAP },
    TENFOLD,
];
/// The flows of each family and scale that a share is taken from.
const FLOWS_PER_SHARE: u64 = 200;
/// Timing goes in rounds, so that a change in the machine's speed affects all that is compared.
const ROUNDS: u64 = 20;
/// In a round, each family has one tenfold flow, and this many usual flows and plain dungeons.
const USUAL_PER_ROUND: u64 = 10;
/// A dense flow of this many rooms takes seconds, so only one in [`SLOW_THINNING`] of them is tried.
const SLOW_ROOMS: usize = 60;
const SLOW_THINNING: u64 = 10;

/// Whether the flow with this number is among those that are tried.
fn is_tried(family: Family, scale: Scale, number: u64) -> bool {
    family != Family::Dense || scale.rooms < SLOW_ROOMS || number.is_multiple_of(SLOW_THINNING)
}

/// The parameters of a dungeon that follows the random flow with this number.
fn flow_parameters(family: Family, scale: Scale, number: u64) -> Value {
    let flow = Flow::random(family, scale.rooms, &mut Dice::new(number));
    json!({ "flow": flow.text(), "width": scale.map[0], "height": scale.map[1], "variant": number })
}

/// Reads, checks and builds one dungeon.
fn build(world: &mut World, parameters: &Value) -> terrakiln::Result<()> {
    world.apply(&Step::from_values("dungeon", parameters)?)
}

fn empty_world() -> World {
    World::run(&Recipe::default(), &Backend::Cpu).expect("a recipe with no steps runs")
}

/// The dungeons of one kind that have been timed. The time of those that were refused counts too.
#[derive(Default, serde::Serialize)]
struct Tally {
    seconds: f64,
    tried: u32,
    built: u32,
}

impl Tally {
    fn time(&mut self, world: &mut World, parameters: &Value) {
        let start = Instant::now();
        let outcome = build(world, parameters);
        self.seconds += start.elapsed().as_secs_f64();
        self.tried += 1;
        self.built += u32::from(outcome.is_ok());
    }
}

fn print_times() {
    let world = &mut empty_world();
    let mut tallies = Family::ALL.map(|family| (family, <[Tally; 3]>::default()));
    for round in 0..ROUNDS {
        for (family, [plain, usual, tenfold]) in &mut tallies {
            let numbers = round * USUAL_PER_ROUND..(round + 1) * USUAL_PER_ROUND;
            for number in numbers.clone() {
                plain.time(world, &json!({ "variant": number }));
            }
            for number in numbers {
                usual.time(world, &flow_parameters(*family, USUAL, number));
            }
            if is_tried(*family, TENFOLD, round) {
                tenfold.time(world, &flow_parameters(*family, TENFOLD, round));
            }
        }
    }
    let readings = tallies.map(|(family, [plain, usual, tenfold])| {
        json!({ "family": name_of(family), "plain": plain, "usual": usual, "tenfold": tenfold })
    });
    println!("{}", json!(readings));
}

/// Whether a flow is built on its map, and whether it is built there or else at the size that its refusal names.
fn is_laid_out(mut parameters: Value) -> [bool; 2] {
    let world = &mut empty_world();
    let Err(refusal) = build(world, &parameters) else { return [true, true] };
    let Some([width, height]) = size_named_in(&refusal.to_string()) else { return [false, false] };
    parameters["width"] = width.into();
    parameters["height"] = height.into();
    [false, build(world, &parameters).is_ok()]
}

fn print_shares() {
    println!(
        "The share of flows that are laid out, and in brackets with those laid out at the size named.\n"
    );
    let headings =
        SCALES.map(|Scale { rooms, map: [width, height] }| format!("{rooms} rooms, {width}×{height}"));
    println!("| family | {} |\n|---|{}", headings.join(" | "), "---|".repeat(SCALES.len()));
    for family in Family::ALL {
        let cells = SCALES.map(|scale| {
            let numbers =
                (0..FLOWS_PER_SHARE).into_par_iter().filter(|number| is_tried(family, scale, *number));
            let flows = numbers.map(|number| flow_parameters(family, scale, number));
            let outcomes: Vec<_> = flows.map(is_laid_out).collect();
            let [at_once, in_the_end] = [0, 1].map(|stage| {
                100.0 * outcomes.iter().filter(|outcome| outcome[stage]).count() as f64
                    / outcomes.len() as f64
            });
            format!("{at_once}% ({in_the_end}%)")
        });
        println!("| {} | {} |", name_of(family), cells.join(" | "));
    }
}

fn name_of(family: Family) -> String {
    format!("{family:?}").to_lowercase()
}

fn main() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        Some("times") => print_times(),
        Some("shares") => print_shares(),
        _ => {
            eprintln!("usage: flows times | shares");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
