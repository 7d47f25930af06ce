//! The real WGSL and the CPU twins, against each other and against plain loops.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use pollster::block_on;

use super::*;
use crate::base::files::{Files, NewFile, Storage};
use crate::base::{Choice, Error, Fixed, Key};
use crate::compute::Resample;
use crate::compute::gpu::{Gpu, Tuning, device};
use crate::formats::maps::{Map, MapKind};
use crate::formats::{self, Options};
use crate::model::automata::{Edges, Rule};
use crate::model::level::Event;
use crate::ops::height::fault::{Fault, FaultLine};
use crate::ops::{HEIGHT, Layer};

fn limited(lower: impl FnOnce(&mut wgpu::Limits)) -> Gpu {
    block_on(Gpu::open(&device::instance(), None, lower)).unwrap()
}

/// The CPU, the adapter as it is, and the adapter with a hardware GPU's tuning and limits so low that small
/// grids run in many bands. With no adapter this fails.
fn backends() -> [(&'static str, Backend); 3] {
    let mut banded = limited(|limits| {
        limits.max_storage_buffer_binding_size = 8 << 10;
        limits.max_compute_workgroups_per_dimension = 8;
    });
    banded.tuning = Tuning::for_device(wgpu::DeviceType::DiscreteGpu);
    banded.tuning.life.strip_rows = 7;
    [("cpu", Backend::Cpu), ("gpu", Backend::Gpu(Gpu::new().unwrap())), ("banded", Backend::Gpu(banded))]
}

fn world(backend: &Backend, [width, height]: [i64; 2], steps: &[&str]) -> World {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.seed) = (Some(Size::new(width, height).unwrap()), 11);
    steps.iter().for_each(|step| recipe.push(step.parse().unwrap()).unwrap());
    World::run(&recipe, backend).unwrap()
}

fn apply(world: &mut World, step: &str) {
    world.apply(&step.parse().unwrap()).unwrap();
}

fn points(size: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..size.height).flat_map(move |y| (0..size.width).map(move |x| (x, y)))
}

fn plain_life(cells: &Cells, next: impl Fn(bool, u32) -> bool, edges: Edges) -> Cells {
    let (width, height) = (cells.size().width as i32, cells.size().height as i32);
    let alive = |x: i32, y: i32| match edges {
        Edges::Wrap => cells.get(x.rem_euclid(width) as u32, y.rem_euclid(height) as u32),
        _ if x < 0 || y < 0 || x >= width || y >= height => edges == Edges::Alive,
        _ => cells.get(x as u32, y as u32),
    };
    let mut result = Cells::dead(cells.size()).unwrap();
    for (x, y) in points(cells.size()) {
        let around = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        let count = around.iter().filter(|(dx, dy)| alive(x as i32 + dx, y as i32 + dy)).count();
        result.set(x, y, next(cells.get(x, y), count as u32));
    }
    result
}

/// Checks `step steps=N` from a soup, for each N in turn, on every backend.
fn check_automaton(
    backends: &[(&str, Backend)],
    size: [i64; 2],
    step: &str,
    counts: &[u32],
    next: impl Fn(bool, u32) -> bool,
) {
    let edges = Edges::ALL.iter().copied().find(|edges| step.ends_with(edges.name())).unwrap_or(Edges::Wrap);
    let mut worlds: Vec<_> =
        backends.iter().map(|(name, b)| (name, world(b, size, &["cells density=0.4"]))).collect();
    let mut expected = worlds[0].1.cells().unwrap().into_owned();
    for count in counts {
        expected = (0..*count).fold(expected, |cells, _| plain_life(&cells, &next, edges));
        let population = points(expected.size()).filter(|&(x, y)| expected.get(x, y)).count() as u64;
        for (name, world) in &mut worlds {
            apply(world, &format!("{step} steps={count}"));
            assert!(*world.cells().unwrap() == expected, "{name}, {size:?}, {step} steps={count}");
            assert_eq!(world.population().unwrap(), population, "{name}, {size:?}");
        }
    }
}

fn by_digits(rule: &str) -> impl Fn(bool, u32) -> bool {
    let (birth, survival) = rule.split_once('/').unwrap();
    move |alive, count| (if alive { survival } else { birth }).contains(&count.to_string())
}

#[test]
fn life_equals_a_plain_loop_on_awkward_sizes() {
    let backends = backends();
    let sizes =
        [[2, 2], [3, 41], [33, 3], [64, 17], [95, 40], [97, 33], [130, 67], [192, 9], [301, 275], [4700, 11]];
    for size in sizes {
        for edges in Edges::NAMES {
            let all = if size[0] < 1000 { &backends[..] } else { &backends[..2] };
            check_automaton(all, size, &format!("life edges={edges}"), &[1, 33, 32], by_digits("B3/S23"));
        }
    }
}

/// A rule that never settles, so that a wrong halo cell always shows.
#[test]
fn a_torus_may_be_narrower_than_the_halo() {
    let backends = backends();
    for width in (2..=36).chain([63, 65, 80, 96, 111, 112, 113, 127]) {
        let size = [width, 2 + width % 19];
        check_automaton(&backends, size, "life rule=B1356/S0247", &[17], by_digits("B1356/S0247"));
    }
}

#[test]
fn every_count_of_every_rule_is_honoured() {
    let backends = backends();
    let rules = [("B0248/S1357", "dead"), ("B01/S8", "alive"), ("B3678/S34678", "wrap"), ("B2/S", "dead")];
    for (rule, edges) in rules {
        let step = format!("life rule={rule} edges={edges}");
        check_automaton(&backends, [70, 45], &step, &[1, 2], by_digits(rule));
    }
    for rule in ["B36/S23", "B3/S12345", "B5678/S45678"] {
        check_automaton(&backends[..1], [70, 45], &format!("life rule={rule}"), &[1, 2], by_digits(rule));
    }
    let mut rng = Key::new(0, "rules", 0).rng();
    for _ in 0..200 {
        let rule = Rule { birth: rng.below(512) as u16, survival: rng.below(512) as u16 }.to_string();
        check_automaton(&backends[..1], [70, 45], &format!("life rule={rule}"), &[3], by_digits(&rule));
    }
}

#[test]
fn islands_follow_both_limits() {
    let backends = backends();
    for (death, birth, edges) in [(4, 4, "dead"), (3, 5, "alive"), (5, 2, "wrap")] {
        let step = format!("islands death_limit={death} birth_limit={birth} edges={edges}");
        let next = |alive, count| if alive { count >= death } else { count > birth };
        check_automaton(&backends, [67, 39], &step, &[1, 2], next);
    }
}

fn pattern(size: Size, [left, top]: [u32; 2], rows: &[&str]) -> Cells {
    let mut cells = Cells::dead(size).unwrap();
    for (y, row) in (top..).zip(rows) {
        (left..).zip(row.chars()).for_each(|(x, at)| cells.set(x % size.width, y % size.height, at == 'O'));
    }
    cells
}

#[test]
fn a_glider_crosses_words_workgroups_bands_and_the_torus() {
    let glider = [".O.", "..O", "OOO"];
    for (name, backend) in backends() {
        let mut world = world(&backend, [1700, 301], &[]);
        world.set_cells(&pattern(world.size(), [0, 0], &glider)).unwrap();
        for lap in 1..=4 {
            apply(&mut world, "life steps=1728");
            let expected = pattern(world.size(), [432 * lap; 2], &glider);
            assert!(*world.cells().unwrap() == expected, "{name}, lap {lap}");
        }
    }
}

#[test]
fn the_r_pentomino_has_116_cells_at_generation_1103() {
    for (name, backend) in backends() {
        let mut world = world(&backend, [701, 650], &[]);
        world.set_cells(&pattern(world.size(), [350, 325], &[".OO", "OO.", ".O."])).unwrap();
        apply(&mut world, "life steps=1103 edges=dead");
        assert_eq!((world.population().unwrap(), world.generation()), (116, 1103), "{name}");
    }
}

const HEIGHT_SIZES: [[i64; 2]; 7] = [[2, 2], [3, 9], [7, 2], [8, 70], [33, 130], [131, 67], [261, 113]];

fn check_heights(world: &mut World, expected: &[i32], what: &str) {
    assert!(world.heights().unwrap().raw() == expected, "{what}, {}", world.size());
    let range = [expected.iter().min(), expected.iter().max()].map(|raw| f64::from(*raw.unwrap()) / 65536.0);
    assert_eq!(world.height_range().unwrap(), range, "{what}, {}", world.size());
}

fn plain_smooth(heights: &[i32], size: Size) -> Vec<i32> {
    let at = |x: i64, y: i64| {
        let inside = x >= 0 && y >= 0 && x < size.width.into() && y < size.height.into();
        inside.then(|| f64::from(heights[(y * i64::from(size.width) + x) as usize]))
    };
    let mean = |(x, y): (u32, u32)| {
        let around = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)];
        let found: Vec<_> =
            around.iter().filter_map(|(dx, dy)| at(i64::from(x) + dx, i64::from(y) + dy)).collect();
        (found.iter().sum::<f64>() / found.len() as f64 + 0.5).floor() as i32
    };
    points(size).map(mean).collect()
}

#[test]
fn smoothing_is_the_exact_rounded_mean() {
    let starts =
        ["random min=-9", "random min=-32768 max=32767.9999", "random min=32767.999 max=32767.99999"];
    for (name, backend) in backends() {
        let wide = (name != "banded").then_some([730, 21]);
        for (size, start) in
            HEIGHT_SIZES.into_iter().chain(wide).flat_map(|size| starts.map(|start| (size, start)))
        {
            let mut world = world(&backend, size, &[start]);
            let mut expected = world.heights().unwrap().raw().to_vec();
            for passes in [1, 2, 3, 8, 19] {
                expected = (0..passes).fold(expected, |heights, _| plain_smooth(&heights, world.size()));
                apply(&mut world, &format!("smooth passes={passes}"));
                check_heights(&mut world, &expected, &format!("{name}, {start}, {passes} passes"));
            }
        }
    }
}

#[test]
fn faults_equal_testing_every_line_at_every_point() {
    let cases =
        [(1, 1.0, 1.0), (150, 2.0, -0.25), (70, 30_000.0, -32_768.0), (3, 9000.0, 9000.0), (4200, 0.5, 0.1)];
    for (name, backend) in backends() {
        for (size, (count, initial, last)) in
            HEIGHT_SIZES.into_iter().flat_map(|size| cases.map(|case| (size, case)))
        {
            if count > 500 && (name == "banded" || size[0] > 40) {
                continue;
            }
            let mut world = world(&backend, size, &["random min=-20000 max=20000"]);
            let lines = Fault { count, initial, r#final: last }.lines(Key::new(11, "fault", 0), world.size());
            let lift = |(x, y): (u32, u32)| -> i64 {
                let raised =
                    |line: &FaultLine| line.origin + line.per_row * y as i32 > line.per_column * x as i32;
                lines.iter().map(|line| i64::from(line.lift) * if raised(line) { 1 } else { -1 }).sum()
            };
            let before = world.heights().unwrap().raw().to_vec();
            let exact: Vec<_> =
                points(world.size()).zip(before).map(|(at, height)| lift(at) + i64::from(height)).collect();
            let expected: Vec<_> =
                exact.iter().map(|h| *h.clamp(&i32::MIN.into(), &i32::MAX.into()) as i32).collect();

            apply(&mut world, &format!("fault count={count} initial={initial} final={last}"));
            check_heights(&mut world, &expected, &format!("{name}, {count} faults"));
            let saturates = exact.iter().any(|h| i32::try_from(*h).is_err());
            assert_eq!(!world.warnings().unwrap().is_empty(), saturates, "{name}");
        }
    }
}

/// The longest rows strain the kernels' float guess at each crossing.
#[test]
fn faults_agree_on_the_longest_sides() {
    let [(_, cpu), (_, gpu), _] = backends();
    for size in [[16_385, 40], [40, 16_385]] {
        let [a, b] = [&cpu, &gpu]
            .map(|backend| world(backend, size, &["fault count=2000"]).heights().unwrap().digest());
        assert_eq!(a, b, "{size:?}");
    }
}

#[test]
fn every_size_shows_the_same_faults() {
    let [small, large] = [100, 1000]
        .map(|side| world(&Backend::Cpu, [side; 2], &["fault count=3"]).heights().unwrap().into_owned());
    let same =
        points(small.size()).filter(|&(x, y)| small.get(x, y) == large.get(10 * x + 5, 10 * y + 5)).count();
    assert!(same > 9300, "{same} of 10000");
}

#[test]
fn random_heights_scale_the_hash_into_the_range() {
    for (name, backend) in backends() {
        for size in HEIGHT_SIZES {
            for (min, max) in [(0.0, 9.0), (-32_768.0, 32_767.999_99), (-2.5, -2.5)] {
                let mut world = world(&backend, size, &[&format!("random min={min} max={max}")]);
                let [low, high] = [min, max].map(|height| i128::from(Fixed::new(height).0));
                let height = |(x, y)| {
                    low + (((high - low + 1) * i128::from(Key::new(11, "random", 0).hash(x, y, 0))) >> 32)
                };
                let expected: Vec<_> = points(world.size()).map(|at| height(at) as i32).collect();
                check_heights(&mut world, &expected, name);
            }
        }
    }
}

#[test]
fn random_heights_are_uniform() {
    let mut counts = [0; 9];
    let mut world = world(&Backend::Cpu, [300, 300], &["random"]);
    world.heights().unwrap().raw().iter().for_each(|raw| counts[(*raw >> 16) as usize % 9] += 1);
    assert!(counts.iter().all(|count| (9600..10_400).contains(count)), "{counts:?}");
}

#[test]
fn a_cell_lives_if_its_number_is_below_the_density() {
    let key = Key::new(11, "cells", 0);
    let number =
        |x: u32, y| (0..24).map(|digit| (!key.hash(x / 32, y, digit) >> (x % 32) & 1) << digit).sum::<u32>();
    for (name, backend) in backends() {
        for density in [0.0, 0.01, 0.45, 0.5, 1.0] {
            let mut world = world(&backend, [331, 301], &[&format!("cells density={density}")]);
            let mut expected = Cells::dead(world.size()).unwrap();
            let limit = (density * f64::from(1 << 24)).round() as u32;
            points(world.size()).for_each(|(x, y)| expected.set(x, y, number(x, y) < limit));
            assert!(*world.cells().unwrap() == expected, "{name}, {density}");
            assert!((world.population().unwrap() as f64 / (331.0 * 301.0) - density).abs() < 0.005, "{name}");
        }
    }
}

#[test]
fn heights_mirror_the_cells_unless_kept() {
    for (name, backend) in backends() {
        let mut world = world(&backend, [75, 41], &["random", "cells", "islands"]);
        let cells = world.cells().unwrap().into_owned();
        let mirrored: Vec<_> = points(world.size()).map(|(x, y)| i32::from(cells.get(x, y)) << 16).collect();
        check_heights(&mut world, &mirrored, name);

        apply(&mut world, "life steps=3 heights=keep");
        apply(&mut world, "cells heights=keep");
        check_heights(&mut world, &mirrored, name);
        apply(&mut world, "smooth");
        check_heights(&mut world, &plain_smooth(&mirrored, cells.size()), name);
    }
}

#[test]
fn reset_clears_both_grids_and_leaves_the_dungeon() {
    for (name, backend) in backends() {
        for last in ["random", "life"] {
            let mut world = world(&backend, [75, 141], &["dungeon", "cells", "life", last]);
            world.heights().unwrap();
            apply(&mut world, "reset");
            check_heights(&mut world, &[0; 75 * 141], name);
            assert!(Cells::dead(world.size()).unwrap() == *world.cells().unwrap(), "{name}");
            assert_eq!((world.generation(), world.dungeon().is_some()), (0, true));
        }
    }
}

#[test]
fn a_cancelled_step_stops() {
    for (name, backend) in backends() {
        let monitor = Monitor::default();
        let mut world = World::start(&Recipe::default(), &backend, &monitor).unwrap();
        monitor.cancel();
        let outcome = world.apply(&"life steps=1000000000".parse().unwrap());
        assert!(matches!(outcome, Err(Error::Cancelled)), "{name}");
    }
}

/// Every kind of map of the heights, resampled.
fn maps(World { executor, state, .. }: &mut World) -> Vec<Grid> {
    let size = Size { width: 50, height: 97 };
    let heights = block_on(executor.make(&Resample, &[&state.fields[HEIGHT]], size)).unwrap();
    let spacing = glam::dvec2(9000.0, 70_000.0) / 32_768.0;
    let map = |kind: &MapKind| block_on(executor.make(&Map::new(*kind, spacing), &[&heights], size)).unwrap();
    MapKind::ALL.iter().map(map).map(|map| block_on(map.read()).unwrap().into_owned()).collect()
}

#[test]
fn terrain_kernels_equal_their_twins_whole_and_in_bands() {
    let banded = limited(|limits| limits.max_storage_buffer_binding_size = 40 << 10);
    let backends = [Backend::Cpu, Backend::Gpu(Gpu::new().unwrap()), Backend::Gpu(banded)];
    let steps = [
        "noise",
        "noise kind=ridged octaves=14 scale=128 gain=1 height=32767",
        "noise kind=warped tile=true scale=1 warp=1",
        "erode",
        "erode base=20 strength=8 talus=1 softness=1 wander=1 grade=60",
        "thermal passes=3 talus=0",
        "terrace step=3",
        "terrace step=16384 flatness=1",
        "falloff",
        "falloff shape=square level=-32768 start=0 end=0",
        "clamp low=-4 high=30",
        "remap low=-32768 high=32767",
        "remap low=1 high=2",
        "smooth mask=height mask_low=3 mask_high=40",
        "fault mask=slope mask_low=20 mask_invert=true",
        "random mask=cells mask_soft=9",
    ];
    for size in [[2, 2], [3, 9], [67, 35], [134, 261]] {
        for start in ["noise variant=9", "random min=-32768 max=32767.99999"] {
            for step in steps {
                let [cpu, gpu, banded] = backends.each_ref().map(|backend| {
                    let mut world = world(backend, size, &[start, "cells heights=keep", step]);
                    (world.heights().unwrap().digest(), world.warnings().unwrap(), maps(&mut world))
                });
                let digests = [&cpu.0, &gpu.0, &banded.0];
                assert!(cpu == gpu && cpu == banded, "{size:?}, {start}, {step}: {digests:?}");
            }
        }
    }
}

#[test]
fn a_lost_device_or_a_grid_too_large_for_it_is_an_error() {
    let small = limited(|limits| limits.max_buffer_size = 1 << 20);
    let refused = world(&Backend::Gpu(small.clone()), [1000, 1000], &[]).apply(&"fault".parse().unwrap());
    assert!(refused.unwrap_err().to_string().contains("--backend cpu"));

    let mut world = world(&Backend::Gpu(small.clone()), [99, 99], &["cells"]);
    small.device.destroy();
    let outcome = world.apply_timed(&"life".parse().unwrap()).and_then(|_| world.population());
    assert!(matches!(outcome, Err(Error::System(message)) if message.contains("GPU")));
}

#[test]
fn a_level_that_the_gpu_cannot_hold_is_not_tried_again() {
    let events = |backend| Vec::from_iter(Builder::new(&"level".parse().unwrap(), 1, &backend).unwrap());
    let [whole, cut] =
        [Backend::Cpu, Backend::Gpu(limited(|limits| limits.max_buffer_size = 4096))].map(events);
    assert!(cut.last().unwrap().as_ref().is_err_and(|error| error.to_string().contains("--backend cpu")));
    assert!(![whole, cut].iter().flatten().any(|event| matches!(event, Ok(Event::Restarted))));
}

#[test]
fn a_fork_shares_its_fields_and_stays_as_it_was() {
    let start = ["random min=32000 max=32767", "cells heights=keep"];
    let steps =
        ["terrace step=12000", "smooth passes=9", "fault mask=cells", "erode", "life steps=40", "reset"];
    let seen = |world: &mut World| {
        (world.heights().unwrap().digest(), world.cells().unwrap().digest(), world.warnings().unwrap())
    };
    let versions = |world: &World| Vec::from_iter(world.state.fields.values().map(Field::version));
    for ((name, backend), step) in backends().iter().flat_map(|backend| steps.map(|step| (backend, step))) {
        let [mut original, mut alone] = [(); 2].map(|()| world(backend, [67, 35], &start));
        let mut fork = original.fork(&Monitor::default());
        assert_eq!(versions(&fork), versions(&original), "{name}");
        let before = seen(&mut alone);
        [&mut original, &mut alone].into_iter().for_each(|world| apply(world, step));
        assert_ne!(versions(&fork), versions(&original), "{name}, {step}");
        assert_eq!((seen(&mut fork), seen(&mut original)), (before, seen(&mut alone)), "{name}, {step}");
    }
}

#[derive(Clone, Debug, Default)]
struct Memory(Arc<Mutex<BTreeMap<PathBuf, Vec<u8>>>>);

struct Draft(Cursor<Vec<u8>>, PathBuf, Memory);

impl Storage for Memory {
    fn read(&self, path: &Path, _: u64) -> io::Result<Option<Vec<u8>>> {
        Ok(Some(self.0.lock().get(path).ok_or(io::ErrorKind::NotFound)?.clone()))
    }
    fn create(&self, path: &Path) -> io::Result<Box<dyn NewFile>> {
        Ok(Box::new(Draft(Cursor::default(), path.into(), self.clone())))
    }
    fn make_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        Some(path.into())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Draft {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

impl NewFile for Draft {
    fn commit(self: Box<Self>) -> io::Result<()> {
        self.2.0.lock().insert(self.1, self.0.into_inner());
        Ok(())
    }
}

#[test]
fn files_are_written_and_read_with_no_disk() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options { files: Files(Arc::new(Memory::default())), ..Options::default() };
    let mut saved = world(&Backend::Cpu, [40, 30], &["cells", "random"]);
    formats::save(&mut saved, Layer::Cells, folder.path().join("a.rle"), &options).unwrap();
    formats::save(&mut saved, Layer::Height, folder.path().join("a.tif"), &options).unwrap();
    let text = b"size = [40, 30]\nstep = [{op = 'pattern', file = 'a.rle'}, {op = 'import', file = 'a.tif'}]";
    let path = folder.path().join("a.toml");
    options.write(&path, |out| out.write_all(text)).unwrap();
    let mut loaded = World::run(&Recipe::read(&options.files, &path).unwrap(), &Backend::Cpu).unwrap();
    assert!(loaded.cells().unwrap() == saved.cells().unwrap());
    assert!(loaded.heights().unwrap() == saved.heights().unwrap());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
