//! `run`, `ops` and `info`.

use serde_json::{Value, json};
use terrakiln::Recipe;

use crate::support::{Folder, layers, stderr};

/// A change that alters one of these alters the result of recipes that people have saved.
#[test]
fn every_example_and_op_gives_its_recorded_digests_on_both_backends() {
    let folder = Folder::new();
    let recorded: serde_json::Map<_, _> =
        serde_json::from_str(include_str!("../../assets/digests.json")).unwrap();
    let mut ops = Vec::new();
    for (arguments, digests) in &recorded {
        for backend in ["gpu", "cpu"] {
            let mut command = folder.command(&format!("run {arguments} --backend {backend} --json"));
            let output = command.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
            let report: Value =
                serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", stderr(&output)));
            assert_eq!(report["backend"], backend);
            for layer in ["height", "cells", "dungeon", "level", "lines", "objects"] {
                assert_eq!(report[layer]["digest"], digests[layer], "{arguments} on the {backend}: {layer}");
            }
            let fields = report["fields"].as_object().into_iter().flatten();
            let fields: serde_json::Map<_, _> =
                fields.map(|(name, field)| (name.clone(), field["digest"].clone())).collect();
            assert_eq!(
                fields,
                digests["fields"].as_object().cloned().unwrap_or_default(),
                "{arguments} on the {backend}"
            );
            ops.extend(report["steps"].as_array().unwrap().iter().map(|step| step["op"].clone()));
        }
    }
    assert!(Recipe::examples().all(|(name, _)| recorded.contains_key(name)));
    let declared = include_str!("../../docs/steps.md").lines().filter_map(|line| line.strip_prefix("## "));
    declared
        .filter(|op| !op.starts_with("every step"))
        .for_each(|op| assert!(ops.contains(&op.into()), "{op} has no digest"));
}

#[test]
fn json_holds_only_the_layers_that_the_recipe_made() {
    let folder = Folder::new();
    let keys = |steps: &str| {
        let report =
            folder.json(&format!("run --backend cpu --size 40x30 --seed 18446744073709551615 {steps}"));
        assert_eq!((&report["seed"], &report["size"]), (&json!("18446744073709551615"), &json!([40, 30])));
        assert_eq!(report["steps"].as_array().unwrap().len(), steps.matches("--step").count());
        ["height", "cells", "dungeon"]
            .into_iter()
            .filter(|key| report[key]["digest"].is_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(keys("--step fault"), ["height"]);
    assert_eq!(keys("--step fault --step cells --step life"), ["cells"]);
    assert_eq!(keys("--step cells --step smooth"), ["height", "cells"]);
    assert_eq!(keys("--step random --step 'cells heights=keep'"), ["height", "cells"]);
    assert_eq!(keys("--step dungeon"), ["dungeon"]);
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
    // The first output is slow, and the second is written only after it.
    let mut command = folder.command("run --size 16384 --step cells -o a.toml -o a.rle --backend cpu");
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(messages.next().unwrap().unwrap().contains("a.toml"));
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(messages.next().unwrap().unwrap().contains("interrupted"));
    assert_eq!(
        (folder.names(), folder.text("a.rle")),
        (vec!["a.rle".into(), "a.toml".into()], "earlier".into())
    );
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
    assert!(
        islands.contains("death_limit=4") && islands.contains("from 0 to 9") && !islands.contains("fault:")
    );
    assert!(
        printed("ops --markdown") == include_str!("../../docs/steps.md"),
        "run `terrakiln ops --markdown > docs/steps.md`"
    );
}

#[test]
fn info_names_the_adapter_that_runs_use() {
    let folder = Folder::new();
    let info = String::from_utf8(folder.run("info").stdout).unwrap();
    assert!(
        info.contains(folder.json("run --backend gpu")["adapter"].as_str().unwrap())
            && info.contains("largest grids")
    );
}
