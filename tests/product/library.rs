//! The library as a game uses it: typed steps, the game's own data and GPU device, and outputs in memory.
//!
//! Each way in is compared with another that must give the same result, such as the command, a recipe's text,
//! the disk or the CPU. `problems` covers typed errors and warnings.

mod problems;

use std::path::Path;
use std::sync::{Arc, Mutex};

use serde_json::json;
use terrakiln::formats::{self, Content, Memory, Options};
use terrakiln::steps::{self, Edges, Kind, Mode, NoiseKind, Shape, Site, Tool};
use terrakiln::{Backend, Cells, Gpu, Heights, Inputs, Layer, Monitor, Recipe, Size, Step, World, wgpu};

use crate::support::{Folder, layers, recipe, world};

fn size(width: i64, height: i64) -> Size {
    Size::new(width, height).unwrap()
}

/// A GPU device that a game opened for itself, and then lent to terrakiln.
struct GamesDevice {
    /// What [`Gpu::from_device`] made of the device.
    gpu: terrakiln::Result<Gpu>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The number of errors that have reached the game's own handler.
    errors: Arc<Mutex<u32>>,
}

impl GamesDevice {
    fn open(limits: wgpu::Limits) -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let wanted = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).unwrap();
        let errors = Arc::new(Mutex::new(0));
        let counted = errors.clone();
        device.on_uncaptured_error(Arc::new(move |_| *counted.lock().unwrap() += 1));
        Self { gpu: Gpu::from_device(&adapter, &device, &queue), device, queue, errors }
    }
}

#[test]
fn the_list_of_ops_is_the_commands() {
    let printed: serde_json::Value = serde_json::from_slice(&Folder::new().run("ops --json").stdout).unwrap();
    assert_eq!(printed["ops"], json!(steps::all()));
    let noise = steps::Declaration::named("noise").unwrap();
    let kind = noise.params.iter().find(|param| param.name == "kind").unwrap();
    assert!(matches!(kind.kind, Kind::Choice(names) if names.contains(&"ridged")));
    assert_eq!(kind.default_value(), Some(json!("plain")));
}

#[test]
fn typed_steps_equal_typed_text() {
    let stroke = steps::stroke().tool(Tool::Lower).points(&[[0.1, 0.2], [0.5, 0.9]]).radius(4.0);
    let den = steps::prefab().name("den \"1\"").map("###\n#.+\n###").r#where(Site::Exit).floors(&[-1]);
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/check/grey16.png");
    let stamp = format!("stamp file={:?} at=[0.25,0.5]", file);
    let pairs = [
        (
            steps::noise().kind(NoiseKind::Ridged).octaves(3).height(20.5).tile(true).build(),
            "noise kind=ridged octaves=3 height=20.5 tile=true",
        ),
        (steps::gradient().from([0.0, 1.0]).field("ramp").build(), "gradient from=[0,1] field=ramp"),
        (
            steps::combine().with("ramp").mode(Mode::Max).mask("slope").mask_low(3.0).build(),
            "combine with=ramp mode=max mask=slope mask_low=3",
        ),
        (
            steps::brush().strokes(&[stroke]).build(),
            "brush strokes=[{tool='lower',points=[[0.1,0.2],[0.5,0.9]],radius=4}]",
        ),
        (steps::stamp().file(&file).at([0.25, 0.5]).build(), &stamp),
        (steps::material().colour([1, 0, 1]).build(), "material colour='#010001'"),
        (steps::cells().variant(4).build(), "cells variant=4"),
        (
            steps::life().rule("B36/S23").edges(Edges::Dead).steps(3).build(),
            "life rule=B36/S23 edges=dead steps=3",
        ),
        (
            steps::dungeon().shapes(&[Shape::Round]).prefabs(&[den]).build(),
            r####"dungeon shapes=['round'] prefabs=[{name='den "1"',map="###\n#.+\n###",where='exit',floors=[-1]}]"####,
        ),
        (
            Step::from_values("Smooth", &json!({ "passes": 2, "mask_invert": true, "mask": "ramp" })),
            "smooth passes=2 mask_invert=true mask=ramp",
        ),
    ];
    let mut typed: Recipe = "size = 40".parse().unwrap();
    let mut written = typed.clone();
    for (step, text) in pairs {
        typed.push(step.unwrap()).unwrap();
        written.push(text.parse().unwrap()).unwrap();
    }
    let table = |recipe: &Recipe| toml_edit::de::from_str::<serde_json::Value>(&recipe.to_string()).unwrap();
    assert_eq!(table(&typed), table(&written));
    for step in typed.steps() {
        assert_eq!(Step::from_values(step.op(), &step.values()).unwrap().values(), step.values());
    }
    assert_eq!(json!(typed.steps()[1].values()), json!({ "from": [0, 1], "field": "ramp", "variant": 0 }));
    assert!(steps::noise().octaves(999).build().unwrap_err().to_string().contains("octaves = 999"));
    assert!(steps::dungeon().mask("slope").build().unwrap_err().to_string().contains("mask"));
}

#[test]
fn a_run_starts_from_a_games_own_data() {
    let values = Vec::from_iter((0..35 * 4).map(|at| at as f32 / 8.0 - 3.0));
    let states = Vec::from_iter((0..35 * 4).map(|at| (at * 7 % 5) as u8));
    let mut inputs = Inputs::default();
    inputs.fields.insert("wet".into(), Heights::from_values(size(35, 4), &values).unwrap());
    inputs.cells = Some(Cells::from_states(size(35, 4), &states).unwrap());
    assert_eq!(inputs.cells.as_ref().unwrap().state(33, 2), states[2 * 35 + 33]);
    let recipe = recipe("", &["combine with=wet"]);
    for backend in [Backend::Cpu, Backend::Gpu(Gpu::new().unwrap())] {
        let mut world = World::run_from(&recipe, &inputs, &backend, &Monitor::default()).unwrap();
        let sums = values
            .iter()
            .zip(&states)
            .map(|(value, state)| f64::from(*value) + f64::from(u8::from(*state > 0)));
        assert_eq!(world.heights().unwrap().values().unwrap(), Vec::from_iter(sums));
        assert_eq!(world.cells().unwrap().states().unwrap(), states);
        world.set_field("height", &inputs.fields["wet"]).unwrap();
        assert_eq!(*world.heights().unwrap(), inputs.fields["wet"]);
        let other = Heights::from_values(size(2, 2), &[0u8; 4]).unwrap();
        assert!(world.set_field("wet", &other).unwrap_err().to_string().contains("does not fit"));
    }
    assert!(Heights::from_values(size(2, 2), &[0.0; 3]).unwrap_err().to_string().contains("needs 4 values"));
    let infinite = Heights::from_values(size(2, 2), &[0.0, 0.0, f64::INFINITY, 0.0]);
    assert!(infinite.unwrap_err().to_string().contains("x = 0, y = 1"));
    assert!(Cells::from_states(size(2, 2), &[0; 5]).is_err());
}

#[test]
fn it_runs_on_a_games_device_and_leaves_the_heights_there() {
    let GamesDevice { gpu, device, queue, errors } = GamesDevice::open(wgpu::Limits::default());
    let steps = ["noise", "erode"];
    let mut on_device = World::run(&recipe("size = [37, 20]", &steps), &Backend::Gpu(gpu.unwrap())).unwrap();
    let snapshot = on_device.field_buffer("height").unwrap().unwrap();
    // A later step must not change the buffer that the game holds.
    on_device.apply(&"terrace".parse().unwrap()).unwrap();

    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let copy = wgpu::BufferDescriptor {
        label: None,
        size: snapshot.buffer().size(),
        usage,
        mapped_at_creation: false,
    };
    let target = device.create_buffer(&copy);
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(snapshot.buffer(), 0, &target, 0, None);
    queue.submit([encoder.finish()]);
    target.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let bytes = target.get_mapped_range(..).unwrap();
    let rows = bytemuck::cast_slice::<_, i32>(&bytes).chunks(snapshot.pitch() as usize);
    let mut on_cpu = world("size = [37, 20]", &steps);
    assert_eq!(Vec::from_iter(rows.flat_map(|row| &row[..37]).copied()), on_cpu.heights().unwrap().raw());
    assert!(on_cpu.field_buffer("height").unwrap().is_none());

    // The game's handler hears of the game's own mistake and of nothing else, and terrakiln works on after it.
    assert_eq!(*errors.lock().unwrap(), 0);
    let _ = device.create_buffer(&wgpu::BufferDescriptor { size: 1 << 60, ..copy });
    assert_eq!(*errors.lock().unwrap(), 1);
    on_device.heights().unwrap();

    let weak = GamesDevice::open(wgpu::Limits::downlevel_defaults());
    let refusal = weak.gpu.err().unwrap().to_string();
    assert!(refusal.contains("8 storage buffers"), "{refusal}");
}

#[test]
fn outputs_in_memory_equal_those_on_disk() {
    let mut world = world("size = 33", &["noise", "lakes", "cells heights=keep", "dungeon", "level"]);
    let outputs: [(Content, &str); 7] = [
        (Layer::Height.into(), "a.tif"),
        (Layer::Height.into(), "a.exr"),
        (Layer::Height.into(), "a.glb"),
        (Layer::Cells.into(), "a.rle"),
        (Layer::Dungeon.into(), "a.tmx"),
        (Content::Atlas, "atlas.png"),
        (Content::Unreal, "unreal"),
    ];
    let folder = Folder::new();
    let memory = Memory::default();
    let mut write = |options: &Options| {
        for (content, name) in outputs {
            formats::save(&mut world, content, folder.path(name), options).unwrap();
        }
    };
    write(&Options::default().writing_to(&memory));
    assert_eq!(folder.names(), [""; 0]);
    write(&Options::default());
    let files = memory.take();
    assert_eq!(files.len(), folder.names().len() - 1 + folder.names_in("unreal").len());
    for (path, bytes) in &files {
        assert!(std::fs::read(path).unwrap() == *bytes, "{path:?}");
    }
    assert!(memory.take().is_empty());
}

#[test]
fn the_summary_is_what_the_command_prints() {
    let recipe = recipe("size = 20", &["noise", "cells heights=keep", "smooth enabled=false", "dungeon"]);
    let folder = Folder::new();
    folder.write("a.toml", recipe.to_string());
    let mut world = World::run_from(&recipe, &Inputs::default(), &Backend::Cpu, &Monitor::default()).unwrap();
    let summary = world.summary().unwrap();
    assert_eq!(layers(&summary), layers(&folder.json("run a.toml --backend cpu")));
    assert_eq!(summary["steps"][2]["op"], "dungeon");
}

/// Checks that no source file at or under `path` has a command-line flag, such as `--floor`, in its text.
fn assert_names_no_flag(path: &Path) {
    if path.is_dir() {
        for entry in path.read_dir().unwrap() {
            assert_names_no_flag(&entry.unwrap().path());
        }
        return;
    }
    let text = std::fs::read_to_string(path).unwrap();
    for after_dashes in text.split("--").skip(1) {
        let is_flag = after_dashes.starts_with(|next: char| next.is_ascii_lowercase());
        assert!(!is_flag, "{path:?} has --{}", after_dashes.lines().next().unwrap());
    }
}

#[test]
fn only_the_command_speaks_of_flags() {
    let mut floors = world("", &["dungeon floors=2"]);
    let options = Options::default().writing_to(&Memory::default());
    let message = formats::save(&mut floors, Layer::Dungeon, "a.json", &options).unwrap_err().to_string();
    assert!(message.ends_with("choose one with the option `floor`"), "{message}");
    Folder::new().refuses("run --step 'dungeon floors=2' -o a.json", &["choose one with --floor"]);

    /// The folders of `src` that make up the command, or that take its arguments.
    const MAY_NAME_FLAGS: [&str; 6] = ["bench", "cli", "platform", "tests", "tuning", "web"];
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !MAY_NAME_FLAGS.iter().any(|name| path.ends_with(name)) {
            assert_names_no_flag(&path);
        }
    }
}
