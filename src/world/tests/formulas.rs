//! The op `formula` and masks that are formulas, against the older steps that do the same.

use super::*;

/// The size of the grid. Its rows end part of the way through a word of cells and a quad of heights.
const SIZE: [i64; 2] = [263, 19];
/// The steps that make cells, rough heights and a named field.
const START: [&str; 3] = ["cells", "random min=-9 max=40", "random field=other min=-0.5 max=1.5"];

/// Checks on every backend that two lists of steps leave the same heights, after [`START`].
fn assert_same_heights(steps: &[&str], others: &[&str]) {
    for (name, backend) in backends() {
        let [one, other] = [steps, others]
            .map(|steps| world(&backend, SIZE, &[&START, steps].concat()).heights().unwrap().digest());
        assert_eq!(one, other, "{name}: {steps:?} and {others:?}");
    }
}

/// The world of a recipe's text, on the CPU.
fn world_of(text: &str) -> World {
    World::run(&text.parse().unwrap(), &Backend::Cpu).unwrap()
}

#[test]
fn the_slope_is_that_of_derive() {
    assert_same_heights(&["formula value=slope"], &["derive"]);
    let cliffs = "random min=-32768 max=32767.99";
    assert_same_heights(&[cliffs, "formula field=a value=slope", "formula value=a"], &[cliffs, "derive"]);
    for (name, backend) in backends() {
        for size in [[2, 2], [4, 3], [257, 2]] {
            let [found, expected] = ["formula value=slope", "derive"]
                .map(|step| world(&backend, size, &["random", step]).heights().unwrap().digest());
            assert_eq!(found, expected, "{name}, {size:?}");
        }
    }
}

#[test]
fn places_run_from_exactly_0_to_exactly_1_and_cells_are_0_or_1() {
    for (name, backend) in backends() {
        let steps = [
            "cells",
            "formula field=east value=u",
            "formula field=south value=v",
            "formula field=live value=cells",
        ];
        let mut world = world(&backend, SIZE, &steps);
        let [east, south, live] =
            ["east", "south", "live"].map(|field| world.field(field).unwrap().into_owned());
        let cells = world.cells().unwrap().into_owned();
        let nearest =
            |index: u32, count: i64| (f64::from(index) / (count - 1) as f64 * 65536.0).round() / 65536.0;
        for (x, y) in points(world.size()) {
            let expected = [nearest(x, SIZE[0]), nearest(y, SIZE[1]), cells.get(x, y).into()];
            assert_eq!([east.get(x, y), south.get(x, y), live.get(x, y)], expected, "{name} at {x}, {y}");
        }
    }
}

#[test]
fn each_mode_combines_as_combine_does() {
    // The other field is whole, so that a product needs no rounding.
    let whole = "formula field=other value='round(other * 5)'";
    for mode in ["add", "subtract", "multiply", "min", "max", "replace"] {
        let [formula, combine] =
            ["formula value", "combine with"].map(|op| format!("{op}=other mode={mode}"));
        assert_same_heights(&[whole, &formula], &[whole, &combine]);
    }
}

#[test]
fn a_mask_that_is_a_formula_is_as_a_field_of_its_values() {
    let field = "formula field=m value='other * 2 - u * cells'";
    for bounds in
        ["", "mask_invert=true", "mask_low=0.2", "mask_low=0 mask_high=1 mask_soft=0.5 mask_invert=true"]
    {
        let [formula, named] =
            ["'other * 2 - u * cells'", "m"].map(|mask| format!("smooth mask={mask} {bounds}"));
        assert_same_heights(&[&formula], &[field, &named]);
    }
}

#[test]
fn a_comparison_of_the_slope_is_a_mask_by_slope_but_for_rounding() {
    let [formula, by_slope] = ["mask='slope > 40'", "mask=slope mask_low=40 mask_soft=0"].map(|mask| {
        let step = format!("combine field=a value=1 {mask}");
        let mut world = world(&Backend::Cpu, SIZE, &["random max=3", "derive field=steep", &step]);
        ["a", "steep"].map(|name| world.field(name).unwrap().values().unwrap())
    });
    for ((one, other), slope) in formula[0].iter().zip(&by_slope[0]).zip(&formula[1]) {
        assert_eq!(*one, f64::from(*slope > 40.0));
        assert!(one == other || (slope - 40.0).abs() < 0.01, "{slope}");
    }
}

#[test]
fn a_weight_beyond_the_range_is_1_with_no_warning() {
    for (name, backend) in backends() {
        let mut masked =
            world(&backend, SIZE, &["random min=1", "combine value=7 mode=replace mask='height * 1e6'"]);
        assert_eq!(
            (masked.height_range().unwrap(), masked.warnings().unwrap()),
            ([7.0; 2], Vec::new()),
            "{name}"
        );
        apply(&mut masked, "formula value='height * 1e6'");
        assert_eq!(masked.warnings().unwrap().len(), 1, "{name}");
    }
}

#[test]
fn heights_that_mirror_the_cells_are_read_and_keep_their_sea_until_they_are_replaced() {
    for (name, backend) in backends() {
        let mut world = world(&backend, SIZE, &["cells", "life", "formula value='height * 3 - cells'"]);
        assert_eq!((world.height_range().unwrap(), world.plan.from_cells), ([0.0, 2.0], true), "{name}");
        apply(&mut world, "formula value=u");
        assert!(!world.plan.from_cells, "{name}");
    }
}

#[test]
fn lakes_rivers_and_roads_follow_a_formula_as_they_follow_combine() {
    let landscape = |steps: &[&str]| {
        let start = ["noise height=12", "lakes", "rivers", "road width=2"];
        block_on(world(&Backend::Cpu, [65, 65], &[&start, steps].concat()).digests()).unwrap()
    };
    let raised = landscape(&["formula value='height + 1'"]);
    assert_eq!(raised, landscape(&["combine value=1"]));
    assert_eq!(raised, landscape(&["formula value=1 mode=add"]));
    assert_ne!(raised, landscape(&[]));
    // An edit of the water is made again, once, when the ground changes.
    assert_eq!(
        landscape(&["formula field=water value='water * 2'", "smooth"]),
        landscape(&["combine field=water value=2 mode=multiply", "smooth"])
    );
    // New ground has no roads or water.
    assert_eq!(landscape(&["formula value=5"]), landscape(&["combine value=5 mode=replace"]));
}

#[test]
fn a_road_whose_mask_is_a_formula_is_laid_again_with_the_fields_that_it_first_read() {
    let [formula, named] = ["'a * 2'", "twice"].map(|mask| {
        let road = format!("road width=2 mask={mask}");
        let steps = [
            "noise height=12",
            "formula field=a value='u < 0.5'",
            "formula field=twice value='a * 2'",
            &road,
            "formula field=a value=0",
            "smooth",
        ];
        block_on(world(&Backend::Cpu, [65, 65], &steps).digests()).unwrap()
    });
    assert_eq!(formula, named);
}

#[test]
fn a_parts_mask_limits_its_formula_on_the_heights_and_not_one_on_its_own_field() {
    let mut world = world_of(
        r#"size = 5
        [[step]]
        op = "use"
        mask = "u"
        recipe = 'step = [{ op = "formula", field = "own", value = "8" }, { op = "formula", value = "own", mask = "v" }]'"#,
    );
    for (x, y) in points(world.size()) {
        assert_eq!(world.heights().unwrap().get(x, y), f64::from(x * y) / 2.0, "{x}, {y}");
    }
}

#[test]
fn a_field_is_released_only_after_the_last_formula_that_reads_it() {
    let recipe: Recipe = r#"step = [
        { op = "random", field = "a" },
        { op = "random", field = "b" },
        { op = "formula", field = "a", value = "a + b" },
        { op = "formula", value = "b + 1" },
        { op = "smooth", mask = "a > 5" },
    ]"#
    .parse()
    .unwrap();
    assert_eq!(releases(&recipe, &[]), [vec![], vec![], vec![], vec!["b"], vec!["a"]]);
}
