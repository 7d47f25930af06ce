//! What the command says about parameters and options that do nothing, and about the progress of long work.
//!
//! A parameter that draws a warning must really leave every digest as it was. Progress is read from a
//! pseudo-terminal.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::support::{Folder, Running, layers, stderr};

#[test]
fn a_parameter_that_changes_nothing_draws_a_warning() {
    let folder = Folder::new();
    let run = |step: &str| {
        let output = folder
            .run(&format!("run --backend cpu --json --size 40 --step cells --step noise --step '{step}'"));
        (layers(&serde_json::from_slice(&output.stdout).unwrap()), stderr(&output))
    };
    for (step, ignored) in [
        ("smooth mask=none", "mask_low=30"),
        ("smooth mask=none", "mask_invert=true"),
        ("smooth mask=cells", "mask_high=3"),
        ("noise octaves=1", "gain=0.9"),
        ("fault count=1", "final=9"),
        ("erode strength=0", "talus=5"),
        ("erode strength=0", "softness=1"),
        ("cave pockets=remove", "hall_width=9"),
        ("cave pockets=remove", "min_pocket=900"),
        ("cave steps=0", "death_limit=8"),
    ] {
        let [(plain, silence), (with, warning)] = [step, &format!("{step} {ignored}")].map(run);
        assert!(plain == with && !silence.contains("warning"), "{step} {ignored}: {silence}");
        let name = ignored.split('=').next().unwrap();
        assert!(warning.contains(name) && warning.contains("ignored"), "{step} {ignored}: {warning}");
    }
}

#[test]
fn an_option_that_no_output_uses_draws_a_warning() {
    let folder = Folder::new();
    let messages =
        |arguments: String| {
            stderr(&folder.run(&format!(
                "run --size 33 --step dungeon --step cells --step life --step noise {arguments}"
            )))
        };
    for (option, output_that_uses_it) in [
        ("--range 0,99", "a.r16"),
        ("--crop", "a.rle"),
        ("--frames 2", "cells=a.gif"),
        ("--mesh 9", "a.glb"),
        ("--tiles 2x2", "a.tif"),
        ("--engine-size 65", "unity=a"),
        ("--yaw 3", "view=a.png --resolution 32x32"),
    ] {
        let warning = format!("{} is ignored", option.split(' ').next().unwrap());
        assert!(messages(format!("{option} -o a.json")).contains(&warning), "{option}");
        assert!(!messages(format!("{option} -o {output_that_uses_it}")).contains("ignored"), "{option}");
    }
}

/// Starts a long run on a terminal, and returns the text after the progress bar with this `label`, which is a
/// percentage and the time left, for its first three or more different percentages.
fn progress(arguments: &str, label: &str) -> Vec<String> {
    let folder = Folder::new();
    let line = format!("stty cols 120; exec \"$TERRAKILN\" run --backend cpu {arguments}");
    let mut script = Command::new("script");
    script.args(["-qc", &line, "/dev/null"]).current_dir(folder.path(""));
    script.envs([("TERRAKILN", env!("CARGO_BIN_EXE_terrakiln")), ("TERM", "xterm"), ("SHELL", "sh")]);
    let mut terminal = Running::start(script.stdin(Stdio::piped()).stdout(Stdio::piped()));
    let mut shown = String::new();
    let mut figures = Vec::<String>::new();
    let mut block = [0; 4096];
    while figures.len() < 3 {
        let length = terminal.child().stdout.as_mut().unwrap().read(&mut block).unwrap();
        shown += &String::from_utf8_lossy(&block[..length]);
        assert!(length > 0 && shown.len() < 300_000, "{shown:.999}");
        let bars = shown.split(label).skip(1).filter_map(|bar| Some(bar.split_once(" left")?.0));
        figures = bars.map(|bar| bar.rsplit(['█', '░']).next().unwrap().trim().into()).collect();
        figures.dedup_by(|next, last| next.split('%').next() == last.split('%').next());
    }
    figures
}

#[test]
fn progress_moves_through_a_billion_generations_and_while_a_gif_is_written() {
    for figures in progress("--size 2048 --step cells --step 'life steps=1000000000'", "life") {
        assert!(!figures.starts_with("0%") && !figures.contains("second"), "{figures}");
    }
    let figures =
        progress("--size 1024 --step cells --step 'life steps=2000' --frames 1000 -o a.gif", "a.gif");
    let percents = figures.iter().map(|figures| figures.split('%').next().unwrap().parse::<f64>().unwrap());
    assert!(percents.is_sorted(), "{figures:?}");
}
