//! Running the command in a folder of its own.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use terrakiln::{Backend, Recipe, World};

pub struct Folder(tempfile::TempDir);

/// Splits a command line at spaces outside single quotes.
pub fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    parts
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

pub fn recipe(head: &str, steps: &[&str]) -> Recipe {
    let mut recipe: Recipe = head.parse().unwrap();
    steps.iter().for_each(|step| recipe.push(step.parse().unwrap()).unwrap());
    recipe
}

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

    pub fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_terrakiln"));
        command.args(words(line)).current_dir(&self.0).env("XDG_STATE_HOME", self.path("state"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Runs a command that must succeed.
    pub fn run(&self, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", stderr(&output));
        output
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_slice(&self.run(&format!("{line} --json")).stdout).unwrap()
    }

    /// Runs a command that must end with status 2, name each of `mentions` and write nothing.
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

    /// A PNG's description and samples, a byte or two each.
    pub fn png(&self, name: &str) -> (png::OutputInfo, Vec<u8>) {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(self.read(name)));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut samples = vec![0; reader.output_buffer_size().unwrap()];
        (reader.next_frame(&mut samples).unwrap(), samples)
    }
}

/// What a report says of the layers, without the times and the adapter.
pub fn layers(report: &Value) -> Value {
    ["seed", "size", "height", "cells", "dungeon", "level"].iter().map(|key| report[key].clone()).collect()
}

/// How many seeds a sweep takes: `TERRAKILN_SEEDS`, or the quick share that CI runs.
pub fn seeds(quick: u64) -> std::ops::Range<u64> {
    0..std::env::var("TERRAKILN_SEEDS").map_or(quick, |count| count.parse().unwrap())
}

/// Repeatable numbers from `low` to `high`.
pub fn dice(seed: u64) -> impl FnMut(u32, u32) -> u32 {
    use rand::{Rng, SeedableRng};
    let mut generator = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
    move |low, high| low + generator.next_u32() % (high - low + 1)
}

/// A folder's samples, each with its path and what it should give.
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

pub fn heights(world: &mut World) -> Vec<f64> {
    world.heights().unwrap().raw().iter().map(|raw| f64::from(*raw) / 65536.0).collect()
}
