//! Results that are easy to get silently wrong: stale flow and saturation.

use terrakiln::formats::{Content, Options, save};
use terrakiln::{Backend, Gpu, Layer, World};

use crate::support::{Folder, recipe, world};

fn flow(world: &mut World) -> Vec<u8> {
    let folder = Folder::new();
    save(world, Content::Flow, folder.path("flow.png"), &Options::default()).unwrap();
    folder.read("flow.png")
}

/// The flow of a world that has the same heights, and was never eroded.
fn flow_of_the_heights(original: &mut World) -> Vec<u8> {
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

    for step in ["random", "reset", "cells"] {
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
            let warns = warnings.iter().any(|warning| warning.contains("saturated"));
            assert_eq!(warns, saturates, "{name}, {steps:?}");
        }
    }
}
