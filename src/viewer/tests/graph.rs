//! Tests of the graph of the steps: its wires, its layout, and choosing a step in it.

use std::collections::HashMap;

use super::*;
use crate::viewer::ui::graph::placement::Placement;
use crate::viewer::ui::graph::wiring::Wiring;

const RECIPE: &str = r#"
size = 32
variables = { peak = 90, half = "peak / 2", town = [0.5, 0.5], spare = 1 }
step = [
    { op = "noise", height = "peak" },
    { op = "area", field = "pad", points = ["town"], value = 1 },
    { op = "fault", enabled = false },
    { op = "hydraulic", mask = "pad" },
    { op = "formula", field = "wet", value = "flow * (height < half)" },
    { op = "material", name = "moss", mask = "wet" },
    { op = "scatter" },
    { op = "random" },
]"#;

#[test]
fn wires_run_from_the_last_writer_of_each_field_that_a_step_depends_on() {
    let Wiring { nodes, wires, inputs } = Wiring::of(&RECIPE.parse().unwrap());
    let number = |place: usize| nodes[place].index + 1;
    let wires = wires.iter().map(|wire| format!("{} {} {}", number(wire.from), wire.field, number(wire.to)));
    assert_eq!(
        Vec::from_iter(wires),
        ["1 height 4", "2 pad 4", "4 flow 5", "4 height 5", "4 height 6", "5 wet 6", "6 Cover 7"]
    );
    let readers = |places: &[usize]| Vec::from_iter(places.iter().map(|place| number(*place)));
    let inputs =
        Vec::from_iter(inputs.iter().map(|input| (&*input.name, input.is_site, readers(&input.readers))));
    assert_eq!(
        inputs,
        [
            ("peak", false, vec![1, 5]),
            ("half", false, vec![5]),
            ("town", true, vec![2]),
            ("spare", false, vec![])
        ]
    );
}

#[test]
fn in_every_example_wires_run_downwards_and_pass_behind_no_step() {
    for (name, text) in Recipe::examples().chain([("the test's", RECIPE)]) {
        let wiring = Wiring::of(&text.parse().unwrap());
        let Placement { rows, node_lanes, wire_lanes, .. } = Placement::of(&wiring);
        // Each cell of the layout holds one step, or the wires of one field from one step.
        let mut cells = HashMap::new();
        for (place, lane) in node_lanes.into_iter().enumerate() {
            assert_eq!(cells.insert((rows[place], lane), (place, None)), None, "{name}");
        }
        for (wire, lane) in wiring.wires.iter().zip(wire_lanes) {
            assert!(rows[wire.from] < rows[wire.to], "{name}");
            let own = (wire.from, Some(&wire.field));
            for row in rows[wire.from] + 1..rows[wire.to] {
                assert_eq!(*cells.entry((row, lane.unwrap())).or_insert(own), own, "{name}");
            }
        }
    }
}

#[test]
fn a_click_in_the_graph_chooses_a_step_and_the_graph_follows_edits() {
    let mut rig = Rig::on(RECIPE.parse().unwrap(), tempfile::tempdir().unwrap());
    rig.press("shift+n");
    assert!(rig.shows("Trace the site town") && !rig.shows("Step 3 in the graph"));
    rig.choose("Step 2 in the graph");
    assert_eq!((rig.selection(), rig.state().steps_shown()), (1..2, 2));
    rig.state().enable_steps(2..3, true).unwrap();
    rig.press("End");
    assert!(rig.shows("Step 3 in the graph: Faults"));
    rig.click("Close");
    assert!(!rig.shows("in the graph"));
}
