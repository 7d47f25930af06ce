//! Boards of tiles on a GPU, which keeps their index itself. The oracle is the CPU, whose index is other code.

use super::*;
use crate::ops::cells::life::{FrameWork, Lookahead};

/// A rule under which each live cell gives birth all round, so that one cell fills a square as fast as anything can grow.
const EXPLODING: &str = "rule=B12345678/S012345678";
/// A rule file that is too large for a circuit, so that it is looked up.
const LOOKED_UP: &str = concat!("rule=Sums rules=", env!("CARGO_MANIFEST_DIR"), "/assets/check");
/// A small soup, which is laid at the grid's corner so that it crosses both seams.
const CORNER: &str = "pattern rle=2ob3o$o3b2o$b4o$2obobo$3o2bo! x=0 y=0";

/// A GPU with a software driver's shapes, and one with a card's whose dispatches are cut into many parts.
fn gpus() -> [Gpu; 2] {
    let mut software = Gpu::new().unwrap();
    software.tuning.device = wgpu::DeviceType::Cpu;
    [software, banded_gpu(1 << 20)]
}

/// All that a board says of its cells.
fn outcome(world: &World) -> (u64, String, u64, crate::automata::Area) {
    let board = world.state.automata().board().unwrap();
    (world.generation(), block_on(board.read()).unwrap().digest(), board.population(), board.bounds())
}

/// Runs `life` with these parameters after the step `start`. Each GPU must give the CPU's cells, by indirect dispatches
/// of the shader `method`, with at most one wait in 256 generations.
fn check_run(gpus: &[Gpu], size: [i64; 2], start: &str, parameters: &str, generations: u32, method: &str) {
    let setup = [start, &format!("life steps=0 {parameters}")];
    let run = format!("life steps={generations}");
    let mut expected = world(&Backend::Cpu, size, &setup);
    apply(&mut expected, &run);
    assert!(expected.population().unwrap() > 0, "{parameters}");
    for gpu in gpus {
        let mut found = world(&Backend::Gpu(gpu.clone()), size, &setup);
        gpu.start_trace();
        block_on(found.apply_async(&run.parse().unwrap())).unwrap();
        let trace = gpu.take_trace();
        assert_eq!(outcome(&found), outcome(&expected), "{parameters}");
        assert!(trace.waits <= u64::from(generations / 256), "{parameters}: {} waits", trace.waits);
        let used = trace.pipelines.iter().find(|used| used.key.shader.name == method).expect(parameters);
        assert_eq!((used.indirect, used.invocations), (used.dispatches, 0), "{parameters}");
    }
}

#[test]
fn each_method_waits_at_most_once_in_256_generations() {
    let gpus = gpus();
    let acorn = "pattern rle=bo$3bo$2o2b3o! edges=none";
    check_run(&gpus, [9, 9], acorn, "edges=none", 1299, "automata/circuit");
    check_run(&gpus[..1], [9, 9], "pattern rle=o! edges=none", EXPLODING, 1024, "automata/circuit");
    check_run(&gpus, [9, 9], acorn, "rule=B02346/S023 edges=none", 257, "automata/circuit");
    check_run(&gpus, [70, 40], "cells states=23", LOOKED_UP, 256, "automata/lookup");
    for shape in ["M", "N"] {
        let rule = format!("rule=R2,C3,M1,S2..5,B3..4,N{shape} edges=alive");
        check_run(&gpus, [140, 40], CORNER, &rule, 256, "automata/sums");
    }
}

#[test]
fn each_joined_surface_waits_at_most_once_in_256_generations() {
    let gpus = gpus();
    for suffix in ["T128,96", "T100,70", "T100+37,70", "T0,70", "T100,0", "K100*+1,70", "C100,70", "S70"] {
        let size = suffix.parse::<crate::automata::Suffix>().unwrap().size(Size::square(9));
        let size = [size.width, size.height].map(i64::from);
        check_run(&gpus, size, CORNER, &format!("rule=345/2/4:{suffix}"), 256, "automata/circuit");
    }
    check_run(&gpus, [300, 130], CORNER, "rule=R2,C3,M1,S2..5,B3..4,NM edges=wrap", 256, "automata/sums");
}

#[test]
fn a_grid_that_is_awake_all_over_makes_few_lists() {
    let gpus = gpus();
    for edges in ["wrap", "alive"] {
        check_run(&gpus, [100, 70], "cells", &format!("rule=345/2/4 edges={edges}"), 531, "automata/circuit");
    }
    let mut world = world(&Backend::Gpu(gpus[0].clone()), [100, 70], &["cells", "life steps=0 rule=345/2/4"]);
    gpus[0].start_trace();
    apply(&mut world, "life steps=512");
    let trace = gpus[0].take_trace();
    let [lists, rounds] = ["make_list", "circuit"]
        .map(|entry| trace.pipelines.iter().find(|used| used.key.entry == entry).unwrap().dispatches);
    assert!(lists <= 6 && rounds >= 32, "{lists} lists for {rounds} rounds");
}

#[test]
fn a_gpu_stops_at_the_limit_of_the_plane_where_the_cpu_does() {
    let [expected, found] = [Backend::Cpu, Backend::Gpu(Gpu::new().unwrap())].map(|backend| {
        let mut world = world(&backend, [9, 9], &["pattern rle=bo$2bo$3o! x=1999999900 edges=none"]);
        // One generation at a time, since the backends' longer rounds differ in length.
        let error = (0..1000).find_map(|_| world.apply(&"life".parse().unwrap()).err()).unwrap();
        (error.to_string(), outcome(&world))
    });
    assert!(expected.0.contains("limit of the plane"), "{}", expected.0);
    assert_eq!(found, expected);
}

#[test]
fn frames_that_look_ahead_outgrow_their_pools_and_reach_the_limit_with_no_wait() {
    let gpu = gpu_with_limits(|limits| limits.max_storage_buffer_binding_size = 256 << 10);
    let setup = ["pattern rle=o! edges=none", &format!("life steps=0 {EXPLODING}")];
    let mut whole = world(&Backend::Gpu(gpu.clone()), [9, 9], &setup);
    let mut framed = whole.fork(&Monitor::default());
    let expected = whole.apply(&"life steps=1600".parse().unwrap()).unwrap_err().to_string();
    assert!(expected.contains("2048 tiles"), "{expected}");

    let mut lookahead = Lookahead::default();
    gpu.start_trace();
    let error = (0..100).find_map(|frame| {
        // The GPU is sometimes a few frames behind.
        if frame % 3 == 0 {
            block_on(gpu.finish()).unwrap();
        }
        match block_on(lookahead.prepare(&mut framed.executor, &mut framed.state, 320)).unwrap() {
            FrameWork::Generations(count) => {
                block_on(framed.apply_async(&format!("life steps={count}").parse().unwrap())).err()
            }
            FrameWork::Nothing => None,
            FrameWork::MoveCells => panic!("the cells can only be in tiles"),
        }
    });
    assert_eq!(gpu.take_trace().waits, 0);
    assert_eq!(error.unwrap().to_string(), expected);
    assert_eq!(outcome(&framed), outcome(&whole));
}
