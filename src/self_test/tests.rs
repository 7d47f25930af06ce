use std::collections::BTreeSet;
use std::path::Path;

use pollster::block_on;

use super::probes;
use crate::base::{Cause, Error, Monitor};
use crate::compute::gpu::PipelineKey;
use crate::compute::{Gpu, Shader};

/// Each shader in these folders of `wgsl/`, and each of their own entry points as `shader:entry`.
fn shaders_and_entry_points(folders: &[&str]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for folder in folders {
        for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("wgsl").join(folder).read_dir().unwrap() {
            let path = file.unwrap().path();
            let shader = format!("{folder}/{}", path.file_stem().unwrap().display());
            for after in std::fs::read_to_string(&path).unwrap().split("\n@compute").skip(1) {
                let entry = after.split_once("fn ").unwrap().1.split_once('(').unwrap().0;
                names.insert(format!("{shader}:{entry}"));
            }
            names.insert(shader);
        }
    }
    names
}

#[test]
fn the_probes_agree_in_both_kinds_of_shape_and_reach_every_kernel() {
    let gpu = Gpu::new().unwrap();
    gpu.start_trace();
    for shaped in [gpu.with_plain_shapes(), gpu.shaped_as_card()] {
        for probe in probes::all() {
            assert!(block_on(probe.agrees_on(&shaped, &Monitor::default())).unwrap(), "{probe}");
        }
    }
    let mut unreached = shaders_and_entry_points(&["ops", "kernels", "automata"]);
    for used in gpu.take_trace().pipelines {
        unreached.remove(used.key.shader.name);
        unreached.remove(&format!("{}:{}", used.key.shader.name, used.key.entry));
    }
    assert!(unreached.is_empty(), "no probe runs {unreached:?}");
}

#[test]
fn a_shader_that_does_not_compile_is_an_error_of_its_own_and_leaves_the_device_working() {
    let gpu = Gpu::new().unwrap();
    let key = PipelineKey::new(Shader { name: "broken", text: "fn points(" }, "points");
    let Err(Error::System(problem)) = block_on(gpu.pipeline(&key)) else { panic!("it compiled") };
    assert_eq!(problem.cause(), Cause::Shader);
    assert!(block_on(probes::Probe::Op("random").agrees_on(&gpu, &Monitor::default())).unwrap());
}
