//! What a `life` step does with its cells: long runs, the unbounded plane, inherited rules and GIFs.
//!
//! The tests use patterns whose futures are known, such as the blinker and the glider, or compare two recipes
//! that must give the same cells.

use terrakiln::{Backend, Recipe, World};

use crate::support::{Folder, stderr, world};

/// If each generation cost anything, these runs would take hours.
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
            let rle_after = |steps: u32| {
                let life = format!("--step 'life steps={steps} {life}'");
                folder.run(&format!("run --backend {backend} {start} {pattern} {life} --crop -o a.rle"));
                folder.text("a.rle").lines().last().unwrap().to_owned()
            };
            assert_eq!(rle_after(999_999_999), rle_after(3), "{backend} {start} {life}");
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
    for world in [&mut run, &mut other] {
        world.apply(&steps[1].parse().unwrap()).unwrap();
    }
    assert_eq!(run.cells().unwrap().digest(), other.cells().unwrap().digest());
    run.apply(&"life rule=Life".parse().unwrap()).unwrap();
    assert!(run.warnings().unwrap()[0].message().contains("states that B3/S23 lacks"));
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
