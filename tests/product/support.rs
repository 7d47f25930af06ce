//! What the product tests share.
//!
//! A test meets the product in one of two ways. It runs the built `terrakiln` command in a temporary
//! [`Folder`] and reads the files that appear there, or it builds a [`World`] through the library with
//! [`world`]. In the helpers for the library, `head` is the TOML of a recipe's top-level keys, such as `"size
//! = 65"`, and each step is written as on the command line, such as `"noise octaves=3"`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output};
use std::time::{Duration, Instant};

use serde_json::Value;
use terrakiln::{Backend, Recipe, World};

/// The raw value of a height of 1. It is written out here so that the tests do not depend on the library's.
const RAW_ONE: f64 = 65536.0;
/// How long [`eventually`] waits before it fails. It is long because a busy machine may starve a process.
const PATIENCE: Duration = Duration::from_secs(120);
/// The pause between two looks at the condition that [`eventually`] waits for.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A temporary folder in which commands run. It is deleted when it is dropped. Its methods take names relative to
/// it, and panic on any failure.
pub struct Folder(tempfile::TempDir);

/// A decoded PNG. Two are equal if they show the same picture, however each was compressed.
#[derive(PartialEq)]
pub struct Picture {
    size: [u32; 2],
    colour_type: png::ColorType,
    bit_depth: png::BitDepth,
    samples: Vec<u8>,
}

/// Splits a command line at spaces outside single quotes.
pub fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in line.split('\'').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    words
}

/// What a process wrote to its standard error.
pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

/// The recipe with the top-level keys in `head` and these steps.
pub fn recipe(head: &str, steps: &[&str]) -> Recipe {
    let mut recipe: Recipe = head.parse().unwrap();
    for step in steps {
        recipe.push(step.parse().unwrap()).unwrap();
    }
    recipe
}

/// Runs the [`recipe`] of `head` and `steps` on the CPU.
pub fn world(head: &str, steps: &[&str]) -> World {
    World::run(&recipe(head, steps), &Backend::Cpu).unwrap()
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The sorted names of the files and folders in this folder, including hidden ones.
    pub fn names(&self) -> Vec<String> {
        self.names_in("")
    }

    /// The sorted names of the files and folders in the subfolder `inner`.
    pub fn names_in(&self, inner: &str) -> Vec<String> {
        let entries = self.path(inner).read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The `terrakiln` command with the arguments in `line`, ready to run in this folder. It sees no display,
    /// and keeps its state, such as tunings, in the subfolder `state`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_terrakiln"));
        command.args(words(line)).current_dir(&self.0).env("XDG_STATE_HOME", self.path("state"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Runs `terrakiln` with the arguments in `line`. It must succeed.
    pub fn run(&self, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", stderr(&output));
        output
    }

    /// Runs another program, such as GDAL, in this folder and returns its standard output. It must succeed.
    pub fn tool(&self, line: &str) -> String {
        let words = words(line);
        let output = Command::new(words[0]).args(&words[1..]).current_dir(&self.0).output();
        let output = output.unwrap_or_else(|error| panic!("scripts/test installs {}: {error}", words[0]));
        assert!(output.status.success(), "{line}: {}", stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs `terrakiln` with the arguments in `line` and `--json`, and returns the report that it prints.
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_slice(&self.run(&format!("{line} --json")).stdout).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// Runs `terrakiln` with arguments that are bad input. It must end with status 2, have each of `mentions`
    /// in its message, print nothing else and leave no new file.
    pub fn refuses(&self, line: &str, mentions: &[&str]) {
        let before = self.names();
        let output = self.command(line).output().unwrap();
        let message = stderr(&output);
        assert_eq!(output.status.code(), Some(2), "{line}: {message}");
        assert!(
            mentions.iter().all(|word| message.contains(word)),
            "{line}: {message} should name {mentions:?}"
        );
        assert_eq!((self.names(), output.stdout), (before, Vec::new()), "{line}");
    }

    /// A PNG's description and its decoded samples, with any palette expanded. A sample is one byte, or two
    /// with the high byte first.
    pub fn png(&self, name: &str) -> (png::OutputInfo, Vec<u8>) {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(self.read(name)));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut samples = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut samples).unwrap();
        (info, samples)
    }

    /// A decoded PNG, to compare with another.
    pub fn picture(&self, name: &str) -> Picture {
        let (info, samples) = self.png(name);
        Picture {
            size: [info.width, info.height],
            colour_type: info.color_type,
            bit_depth: info.bit_depth,
            samples,
        }
    }

    /// The red, green, blue and alpha bytes of each frame of a GIF.
    pub fn gif_frames(&self, name: &str) -> Vec<Vec<u8>> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(std::io::Cursor::new(self.read(name))).unwrap();
        let mut frames = Vec::new();
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            frames.push(frame.buffer.to_vec());
        }
        frames
    }

    /// The name of each channel of an EXR, with the rows of its values.
    pub fn exr_channels(&self, name: &str) -> BTreeMap<String, Vec<Vec<f32>>> {
        let layer = exr::prelude::read_first_flat_layer_from_file(self.path(name)).unwrap().layer_data;
        let mut channels = BTreeMap::new();
        for channel in &layer.channel_data.list {
            let values = Vec::from_iter(channel.sample_data.values_as_f32());
            let rows = values.chunks(layer.size.width()).map(Vec::from).collect();
            channels.insert(channel.name.to_string(), rows);
        }
        channels
    }
}

/// The parts of a `--json` report that depend only on the recipe. The times and the adapter are left out.
pub fn layers(report: &Value) -> Value {
    ["seed", "size", "height", "cells", "dungeon", "level"].iter().map(|key| report[key].clone()).collect()
}

/// The seeds that a sweep tries. There are `quick` of them, unless `TERRAKILN_SEEDS` gives another count.
pub fn seeds(quick: u64) -> std::ops::Range<u64> {
    match std::env::var("TERRAKILN_SEEDS") {
        Ok(count) => 0..count.parse().unwrap(),
        Err(_) => 0..quick,
    }
}

/// A repeatable source of random numbers. Each call `roll(low, high)` gives one from `low` to `high`, both
/// included.
pub fn dice(seed: u64) -> impl FnMut(u32, u32) -> u32 {
    use rand::{Rng, SeedableRng};
    let mut generator = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
    move |low, high| low + generator.next_u32() % (high - low + 1)
}

/// The path of each sample in `tests/samples/{kind}`, with its entry in that folder's `expected.json`. The
/// entry named `_` is a comment.
pub fn samples(kind: &str) -> Vec<(PathBuf, Value)> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(kind);
    let expected: serde_json::Map<_, _> =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    expected
        .into_iter()
        .filter(|(name, _)| name != "_")
        .map(|(name, expected)| (folder.join(name), expected))
        .collect()
}

/// A world's heights, in rows from the north.
pub fn heights(world: &mut World) -> Vec<f64> {
    world.heights().unwrap().raw().iter().map(|raw| f64::from(*raw) / RAW_ONE).collect()
}

/// The values of a world's named field, in rows from the north.
pub fn field(world: &mut World, name: &str) -> Vec<f64> {
    world.field(name).unwrap().raw().iter().map(|raw| f64::from(*raw) / RAW_ONE).collect()
}

/// The heights that the [`recipe`] of `head` and `steps` makes on the CPU.
pub fn heights_of(head: &str, steps: &[&str]) -> Vec<f64> {
    heights(&mut world(head, steps))
}

/// Each value of a grid that is `width` points wide, after its column and row.
pub fn with_points(values: &[f64], width: usize) -> impl Iterator<Item = ([f64; 2], f64)> {
    values.iter().enumerate().map(move |(at, value)| ([(at % width) as f64, (at / width) as f64], *value))
}

/// The world of a recipe whose one step imports the file at `path`, with the further `parameters`.
pub fn importing(head: &str, path: &Path, parameters: &str) -> World {
    world(head, &[&format!("import file='{}' {parameters}", path.display())])
}

/// The heights that `import` reads from the file at `path`, with the further `parameters`.
pub fn imported(path: &Path, parameters: &str) -> Vec<f64> {
    heights(&mut importing("", path, parameters))
}

/// The numbers in a JSON value, in order. It is one number, or lists of them nested to any depth.
pub fn flattened(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(list) => list.iter().flat_map(flattened).collect(),
        _ => vec![value.as_f64().unwrap()],
    }
}

/// Checks that two lists have the same length and differ nowhere by more than `within`. `case` names the check in a
/// failure's message.
#[track_caller]
pub fn assert_near(actual: &[f64], expected: &[f64], within: f64, case: &str) {
    assert_eq!(actual.len(), expected.len(), "{case}: the number of values");
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        let is_near = (actual - expected).abs() <= within;
        assert!(is_near, "{case}: value {index} is {actual}, and should be within {within} of {expected}");
    }
}

/// Writes `ramp.r32`, a square heightmap that rises by `east` from each column to the next and by `south` from each
/// row to the next.
pub fn ramp(folder: &Folder, side: u32, [east, south]: [f32; 2]) {
    let mut bytes = Vec::new();
    for y in 0..side {
        for x in 0..side {
            let height = x as f32 * east + y as f32 * south;
            bytes.extend(height.to_le_bytes());
        }
    }
    folder.write("ramp.r32", bytes);
}

/// A child process that is killed when this is dropped, so that it cannot outlive a test that fails. Taking
/// the child out of the option leaves it running.
pub struct Running(pub Option<Child>);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let child = command.spawn();
        Self(Some(child.unwrap_or_else(|error| panic!("scripts/test installs {command:?}: {error}"))))
    }

    pub fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    /// Sends the process a signal, named as `kill` names it, such as `INT`.
    pub fn signal(&mut self, name: &str) {
        let kill = format!("kill -{name} {}", self.child().id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            // The process may have ended already.
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

/// Waits until `holds` returns true. `what` names the condition in the failure's message if it never does.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "still waiting for {what}");
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// The lowest and the highest of some values.
pub fn min_max(values: &[f64]) -> [f64; 2] {
    [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap())
}

/// Steps as `--step` options of `terrakiln run`. Each starts with a space.
pub fn step_options(steps: &[&str]) -> String {
    steps.iter().map(|step| format!(" --step '{step}'")).collect()
}

/// The TOML of a built-in example.
pub fn example_text(name: &str) -> &'static str {
    Recipe::examples().find(|example| example.0 == name).unwrap().1
}

/// The first step of a recipe's text, with each knob's value in place of its name.
pub fn first_step_of(text: &str) -> Value {
    let recipe: Value = toml_edit::de::from_str(text).unwrap();
    let mut step = recipe["step"][0].to_string();
    for (name, knob) in recipe["variables"].as_object().unwrap() {
        step = step.replace(&format!(r#":"{name}""#), &format!(":{}", knob["value"]));
    }
    serde_json::from_str(&step).unwrap()
}
