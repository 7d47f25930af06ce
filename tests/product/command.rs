//! The commands `run`, `ops` and `info`, run as a user runs them and judged by their status, messages and
//! reports.
//!
//! The first test holds every op and example to its digests in `assets/digests.json`. A digest is a hash of
//! all the values of a layer or a field.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::{Map, Value, json};
use terrakiln::Recipe;

use crate::support::{Folder, layers, stderr};

/// The keys of a `--json` report that hold one digest each. Named fields have theirs under `fields`.
const LAYERS: [&str; 6] = ["height", "cells", "dungeon", "level", "lines", "objects"];

/// What came of repeating one recorded run on one backend.
#[derive(Default)]
struct Rerun {
    /// The ops of the steps that ran.
    ops: Vec<String>,
    /// A line for each way in which the run differs from its record.
    differences: Vec<String>,
}

/// Runs `terrakiln run` with `arguments` on a backend, and compares its digests with the `recorded` ones.
fn rerun(arguments: &str, backend: &str, recorded: &Value) -> Rerun {
    let case = format!("`run {arguments}` on the {backend}");
    let folder = Folder::new();
    let mut command = folder.command(&format!("run {arguments} --backend {backend} --json"));
    // The recorded runs name their files from the root of the repository.
    let output = command.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();

    let mut rerun = Rerun::default();
    let Ok(report) = serde_json::from_slice::<Value>(&output.stdout) else {
        rerun.differences.push(format!("{case} failed: {}", stderr(&output)));
        return rerun;
    };
    for step in report["steps"].as_array().unwrap() {
        rerun.ops.push(step["op"].as_str().unwrap().into());
    }

    let mut compare = |what: &str, actual: &Value, expected: &Value| {
        if actual != expected {
            rerun.differences.push(format!("{case}: {what} is {actual}, and should be {expected}"));
        }
    };
    compare("backend", &report["backend"], &backend.into());
    for layer in LAYERS {
        compare(layer, &report[layer]["digest"], &recorded[layer]);
    }
    let mut fields = Map::new();
    for (name, field) in report["fields"].as_object().into_iter().flatten() {
        fields.insert(name.clone(), field["digest"].clone());
    }
    compare("fields", &fields.into(), recorded.get("fields").unwrap_or(&json!({})));
    rerun
}

/// A change that alters one of these digests alters the result of recipes that people have saved.
#[test]
fn every_example_and_op_gives_its_recorded_digests_on_both_backends() {
    let recorded: Map<String, Value> =
        serde_json::from_str(include_str!("../../assets/digests.json")).unwrap();
    let mut runs = Vec::new();
    for arguments in recorded.keys() {
        runs.extend([(arguments, "gpu"), (arguments, "cpu")]);
    }
    // Each of these threads only waits for a process, so they have their own pool and hold up no other test.
    let pool = rayon::ThreadPoolBuilder::new().build().unwrap();
    let reruns: Vec<Rerun> = pool.install(|| {
        let runs = runs.par_iter().with_max_len(1);
        runs.map(|&(arguments, backend)| rerun(arguments, backend, &recorded[arguments])).collect()
    });

    let mut failures = Vec::new();
    let mut ops_run = BTreeSet::new();
    for rerun in reruns {
        failures.extend(rerun.differences);
        ops_run.extend(rerun.ops);
    }
    for (name, _) in Recipe::examples() {
        if !recorded.contains_key(name) {
            failures.push(format!("the example `{name}` has no digest: run scripts/regenerate"));
        }
    }
    for op in terrakiln::steps::all() {
        if !ops_run.contains(op.name) {
            failures.push(format!("the op `{}` has no digest: run scripts/regenerate", op.name));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn json_holds_only_the_layers_that_the_recipe_made() {
    let folder = Folder::new();
    let layers_reported = |steps: &str| {
        let report =
            folder.json(&format!("run --backend cpu --size 40x30 --seed 18446744073709551615 {steps}"));
        assert_eq!((&report["seed"], &report["size"]), (&json!("18446744073709551615"), &json!([40, 30])));
        assert_eq!(report["steps"].as_array().unwrap().len(), steps.matches("--step").count());
        ["height", "cells", "dungeon"]
            .into_iter()
            .filter(|key| report[key]["digest"].is_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(layers_reported("--step fault"), ["height"]);
    assert_eq!(layers_reported("--step fault --step cells --step life"), ["cells"]);
    assert_eq!(layers_reported("--step cells --step smooth"), ["height", "cells"]);
    assert_eq!(layers_reported("--step random --step 'cells heights=keep'"), ["height", "cells"]);
    assert_eq!(layers_reported("--step dungeon"), ["dungeon"]);
    assert_eq!(
        folder.json("run --step cells --step 'life steps=7' --step islands")["cells"]["generation"],
        8
    );
}

#[test]
fn each_seed_of_a_range_equals_a_run_of_its_own() {
    let folder = Folder::new();
    let output = folder.run("run --step dungeon --step fault --seeds 3..5 -o {seed}/map.json --json");
    let lines = String::from_utf8(output.stdout).unwrap();
    assert_eq!(lines.lines().count(), 3);
    for (seed, line) in (3..).zip(lines.lines()) {
        let alone = folder.json(&format!("run --step dungeon --step fault --seed {seed} -o alone.json"));
        assert_eq!(layers(&serde_json::from_str::<Value>(line).unwrap()), layers(&alone));
        assert_eq!(folder.read(&format!("{seed}/map.json")), folder.read("alone.json"));
    }
    assert_ne!(folder.read("3/map.json"), folder.read("4/map.json"));
}

#[test]
fn a_seed_that_fails_is_reported_and_the_rest_still_run() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("2.json")).unwrap();
    let output =
        folder.command("run --backend cpu --step dungeon --seeds 1..3 -o {seed}.json").output().unwrap();
    assert!(!output.status.success() && stderr(&output).contains("seed 2"));
    assert!(folder.path("1.json").is_file() && folder.path("3.json").is_file());
}

#[test]
fn saturation_warns() {
    let warns =
        |steps: &str| stderr(&Folder::new().run(&format!("run --backend gpu {steps}"))).contains("saturated");
    assert!(warns("--step 'fault count=9 initial=30000 final=30000'"));
    assert!(!warns("--step fault"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_auto_takes_the_cpu_and_gpu_names_the_remedy() {
    let folder = Folder::new();
    let run = |line: &str| {
        let drivers = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, "none.json"));
        folder.command(line).envs(drivers).output().unwrap()
    };
    let auto = run("run life --json");
    assert!(stderr(&auto).contains("running on the CPU"), "{}", stderr(&auto));
    assert_eq!(
        layers(&serde_json::from_slice(&auto.stdout).unwrap()),
        layers(&folder.json("run life --backend gpu"))
    );
    for line in ["run life --backend gpu", "run life -o view=a.png"] {
        let output = run(line);
        assert_eq!(output.status.code(), Some(1), "{line}");
        assert!(stderr(&output).contains("mesa-vulkan-drivers"), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_viewer_names_the_remedy() {
    let output = Folder::new().command("").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(stderr(&output).contains("no display") && stderr(&output).contains("-o view="));
}

#[test]
#[cfg(unix)]
fn ctrl_c_stops_a_long_run_and_keeps_earlier_files() {
    use std::io::{BufRead, BufReader};
    let folder = Folder::new();
    folder.write("a.rle", "earlier");
    // The message about the first output shows that the run has begun. The second is slow to write.
    let mut command = folder.command("run --size 16384 --step cells -o a.toml -o a.rle --backend cpu");
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(messages.next().unwrap().unwrap().contains("a.toml"));
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(messages.next().unwrap().unwrap().contains("interrupted"));
    assert_eq!(folder.names(), ["a.rle", "a.toml"]);
    assert_eq!(folder.text("a.rle"), "earlier");
}

#[test]
fn a_closed_pipe_is_an_error_and_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Folder::new().command("ops").stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", stderr(&output));
}

#[test]
fn ops_lists_defaults_and_ranges_and_the_manual_has_the_same() {
    let folder = Folder::new();
    let printed = |line| String::from_utf8(folder.run(line).stdout).unwrap();
    let islands = printed("ops ISLANDS");
    assert!(islands.contains("death_limit=4") && islands.contains("from 0 to 9"), "{islands}");
    assert!(!islands.contains("fault:"), "only the op that was named is listed");
    assert!(
        printed("ops --markdown") == include_str!("../../docs/steps.md"),
        "docs/steps.md is out of date: run scripts/regenerate"
    );
}

#[test]
fn info_names_the_adapter_that_runs_use() {
    let folder = Folder::new();
    let info = String::from_utf8(folder.run("info").stdout).unwrap();
    let report = folder.json("run --backend gpu");
    assert!(info.contains(report["adapter"].as_str().unwrap()), "{info}");
    assert!(info.contains("largest grids"), "{info}");
}
