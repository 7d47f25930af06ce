//! The commands `check` and `tune`, and the choice of a backend.
//!
//! `check` must pass on a sound driver, and fail on one that is made to miscompile shaders. A tuning, which
//! is a saved choice of workgroup shapes for one adapter, must change no result whatever its file holds.

use serde_json::{Value, json};

use crate::faults::FailingDriver;
use crate::support::{Folder, layers, stderr};

/// What a process wrote to its standard output.
fn stdout(output: &std::process::Output) -> String {
    String::from_utf8_lossy(&output.stdout).into()
}

#[test]
fn check_runs_every_op() {
    let folder = Folder::new();
    let ops = folder.json("ops")["ops"].as_array().unwrap().len();
    for backend in ["gpu", "cpu"] {
        let said = stdout(&folder.run(&format!("check --backend {backend}")));
        assert!(said.contains(&format!("runs of {ops} ops give their recorded bytes")), "{said}");
    }
    folder.refuses("check nosie", &["noise"]);
    let no_adapter =
        folder.command("check").env("VK_ICD_FILENAMES", "none").env_remove("VK_DRIVER_FILES").output();
    assert_eq!(no_adapter.unwrap().status.code(), Some(1));
}

#[test]
fn check_fails_on_a_driver_that_miscompiles_and_says_which_runs_differ() {
    let (driver, folder) = (FailingDriver::build(), Folder::new());
    let output = driver.command(&folder, "check terrace reset", "shifts").output().unwrap();
    let said = stdout(&output);
    assert_eq!(output.status.code(), Some(1), "{said}");
    assert!(said.contains("agrees   random, reset") && said.contains("DIFFERS  noise, terrace"), "{said}");
    assert!(stderr(&output).contains("every run of noise, terrace"), "{}", stderr(&output));

    let output = driver.command(&folder, "tune noise --size 40", "shifts").output().unwrap();
    assert!(output.status.code() == Some(1) && stderr(&output).contains("wrong bytes"));
    assert_eq!(folder.names_in("state/terrakiln"), [""; 0]);
}

#[test]
fn a_tuning_is_kept_and_changes_no_byte_and_a_damaged_or_stale_one_is_ignored() {
    let folder = Folder::new();
    let line = "run --backend gpu --size 67x35 --step noise --step 'smooth passes=5'";
    let untuned = layers(&folder.json(line));
    folder.refuses("tune lief", &["life"]);
    folder.run("tune noise --size 40");
    let file = format!("state/terrakiln/{}", folder.names_in("state/terrakiln")[0]);
    let mut saved = folder.read_json(&file);
    saved["shapes"]["noise"] = json!({ "workgroup": 16, "strip_rows": 2, "fused": 1 });
    saved["shapes"]["smooth"] = json!({ "workgroup": 8, "strip_rows": 16, "fused": 3 });
    let text = serde_json::to_string_pretty(&saved).unwrap();
    folder.write(&file, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert!(stdout(&folder.run("info")).contains("smooth: workgroup 8, strip rows 16, fused 3"));
    let swept = stdout(&folder.run("bench --sweep noise --size 40"));
    assert!(swept.contains("in use: Shape { workgroup: 16, strip_rows: 2,"), "{swept}");

    // The saved tuning's text, with the value at one JSON pointer replaced.
    let with = |pointer: &str, value: Value| {
        let mut changed = saved.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        changed.to_string()
    };
    for (text, cause) in [
        (text.clone(), None),
        (text[..text.len() / 2].into(), Some("damaged")),
        (String::new(), Some("damaged")),
        // With five passes at once the shader would give wrong heights.
        (with("/shapes/smooth/fused", 5.into()), Some("damaged")),
        (with("/shapes/smooth/workgroup", 0.into()), Some("damaged")),
        (with("/driver", "Mesa 1.0".into()), Some("Mesa 1.0")),
        (with("/kernels", "0".into()), Some("another version")),
    ] {
        folder.write(&file, &text);
        let output = folder.run(&format!("{line} --json"));
        assert_eq!(layers(&serde_json::from_slice(&output.stdout).unwrap()), untuned, "{text}");
        let notes = stderr(&output);
        assert_eq!(notes.contains("note: ignoring"), cause.is_some(), "{notes}");
        assert!(notes.contains(cause.unwrap_or_default()) && folder.text(&file) == text, "{notes}");
    }
    folder.run("tune --forget");
    assert!(stdout(&folder.run("info")).contains("built-in shapes"));
}

#[test]
fn auto_takes_a_hardware_gpu_or_else_the_cpu_and_pictures_work_either_way() {
    let folder = Folder::new();
    let expected = if terrakiln::Gpu::new().unwrap().is_software() { "cpu" } else { "gpu" };
    let line = "run --size 33 --step noise --resolution 64x48";
    let auto = folder.json(&format!("{line} -o view=auto.png"));
    let gpu = folder.json(&format!("{line} -o view=gpu.png --backend gpu"));
    assert_eq!([&auto["backend"], &gpu["backend"]], [expected, "gpu"]);
    assert!(folder.png("auto.png").1 == folder.png("gpu.png").1);

    let info = stdout(&folder.run("info"));
    let default = info.lines().find(|line| line.contains("used by default")).unwrap();
    assert!(default.starts_with(auto["adapter"].as_str().unwrap()), "{info}");
}
