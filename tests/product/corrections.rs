//! Cases in which a wrong result would look plausible, so that nobody would notice it: a stale flow map, a
//! missing warning of saturation, a unit misread, a number that overflows. Each is compared with a result
//! that is reached another way, or with one worked out by hand.

use terrakiln::formats::{Content, Options, save};
use terrakiln::{Backend, Gpu, Layer, World};

use crate::support::{Folder, Picture, field, recipe, world};

/// The flow map that a world exports.
fn flow(world: &mut World) -> Picture {
    let folder = Folder::new();
    save(world, Content::Flow, folder.path("flow.png"), &Options::default()).unwrap();
    folder.picture("flow.png")
}

/// The flow map of a fresh world that has the heights of `original`, and so keeps no streams from an erosion.
fn flow_of_the_heights(original: &mut World) -> Picture {
    let folder = Folder::new();
    save(original, Layer::Height, folder.path("a.tif"), &Options::default()).unwrap();
    let mut copy = world("", &[&format!("import file='{}'", folder.path("a.tif").display())]);
    assert!(copy.heights().unwrap() == original.heights().unwrap());
    flow(&mut copy)
}

#[test]
fn a_masked_erosion_exports_the_flow_of_the_heights_that_it_leaves() {
    let unmasked = flow(&mut world("size = 65", &["noise", "erode"]));
    for before in ["erode enabled=false", "erode variant=5"] {
        let steps = ["noise", "cells heights=keep", before, "erode variant=0 mask=cells"];
        let mut masked = world("size = 65", &steps);
        assert!(flow(&mut masked) == flow_of_the_heights(&mut masked), "{before}");
        assert!(flow(&mut masked) != unmasked, "{before}");
    }
}

#[test]
fn new_cells_or_heights_leave_no_flow_from_an_earlier_erosion() {
    let cells = world("size = 65", &["cells", "islands"]).cells().unwrap().into_owned();
    let mut eroded = world("size = 65", &["noise", "erode"]);
    assert!(flow(&mut eroded) != flow_of_the_heights(&mut eroded), "erosion keeps its own streams");
    eroded.set_cells(&cells).unwrap();
    assert!(flow(&mut eroded) == flow_of_the_heights(&mut eroded));

    for step in ["random", "reset", "cells", "noise", "smooth", "rivers", "road"] {
        let mut replaced = world("size = 65", &["noise", "erode", step]);
        assert!(flow(&mut replaced) == flow_of_the_heights(&mut replaced), "{step}");
    }
}

#[test]
fn terraces_and_erosion_warn_only_if_they_saturate() {
    let terrace = "terrace step=12000 flatness=1";
    for (name, backend) in [("cpu", Backend::Cpu), ("gpu", Backend::Gpu(Gpu::new().unwrap()))] {
        for (steps, saturates) in [
            (["random min=32000 max=32767", terrace], true),
            (["random min=-32768 max=-32000", terrace], true),
            (["random min=-29000 max=29000", terrace], false),
            (["random min=32767.99 max=32767.999", "erode"], true),
            (["random min=32000 max=32100", "erode"], false),
        ] {
            let warnings = World::run(&recipe("size = 65", &steps), &backend).unwrap().warnings().unwrap();
            let warnings = Vec::from_iter(warnings.iter().map(ToString::to_string));
            let warns = warnings.iter().any(|warning| warning.contains("saturated"));
            assert_eq!(warns, saturates, "{name}, {steps:?}");
        }
    }
}

#[test]
fn a_prj_is_read_by_its_keywords_and_not_by_its_names() {
    let folder = Folder::new();
    folder.write("a.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2\n3 4\n");
    for (text, metres) in [
        (r#"LOCAL_CS["Local",LOCAL_DATUM["Local",0],UNIT["metre",1]]"#, 10.0),
        (r#"PROJCS["Calvert County",GEOGCS["NAD83",UNIT["degree",0.01745]],UNIT["foot",0.3048]]"#, 3.048),
    ] {
        folder.write("a.prj", text);
        let cell_size = folder.json("run --backend cpu a.asc")["cell_size"].as_f64().unwrap();
        assert!((cell_size - metres).abs() < 1e-3, "{cell_size} for {text}");
    }
}

#[test]
fn a_cell_size_that_is_given_with_a_size_replaces_the_extent() {
    let values = serde_json::json!({ "size": 129, "cell_size": 2 });
    let changed = recipe("size = [65, 33]\nextent = 1000", &[]).with_values(&values).unwrap();
    assert_eq!(World::run(&changed, &Backend::Cpu).unwrap().cell_size(), 2.0);
}

#[test]
fn water_that_was_cleared_stays_so_when_the_ground_changes() {
    let is_dry =
        |steps: &[&str]| field(&mut world("size = 65", steps), "water").iter().all(|depth| *depth == 0.0);
    assert!(!is_dry(&["noise", "lakes", "noise"]));
    assert!(is_dry(&["noise", "lakes", "reset field=water", "noise"]));
}

#[test]
fn a_folder_may_be_named_like_a_mesh() {
    let folder = Folder::new();
    folder.run("run --backend cpu --size 8 --step fault --step material -o materials=a.glb");
    assert!(folder.path("a.glb").is_dir());
}

#[test]
fn numbers_too_large_for_a_file_are_refused() {
    let folder = Folder::new();
    let marker = r#"{"name":"m","x":4294967295,"y":0,"w":4294967295,"h":1}"#;
    let prefab = format!(r#"{{"name":"p","x":0,"y":0,"w":2,"h":2,"markers":[{marker}]}}"#);
    let floor = r######""tiles":["#####","#...#","#####"],"start":[1,1],"exit":[3,1]"######;
    folder.write("a.json", format!(r#"{{{floor},"prefabs":[{prefab}]}}"#));
    folder.refuses("run --backend cpu a.json -o a.tmj", &["marker"]);

    folder.run("run --backend cpu --size 64 --step cells -o a.png");
    folder.write("a.tsj", r#"{"type":"tileset","name":"a","image":"a.png","tilewidth":16,"tileheight":16}"#);
    folder.refuses(
        "run dungeon -o a.tmj --tileset a.tsj --tile-ids wall=0,floor=2147483648",
        &["no tile 2147483648"],
    );

    let mut options = Options::default();
    options.resolution = Some([u32::MAX; 2]);
    let refused = save(&mut world("", &["level"]), Layer::Level, folder.path("b.png"), &options);
    assert!(refused.unwrap_err().to_string().contains("resolution"));
}
