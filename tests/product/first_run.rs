//! A user's first run on an adapter: the check of its shaders, what is done if they are wrong, and what is kept.

use std::process::Output;

use serde_json::Value;

use crate::faults::FailingDriver;
use crate::support::{Folder, layers, stderr};

/// The report of a run with `--json`, which must have succeeded.
fn report(output: &Output) -> Value {
    assert!(output.status.success(), "{}", stderr(output));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_driver_that_miscompiles_is_replaced_by_the_cpu_and_the_user_is_told_each_time() {
    let (driver, folder) = (FailingDriver::build(), Folder::new());
    let line = "run --size 50 --step noise --step terrace --json";
    let expected = layers(&folder.json("run --size 50 --step noise --step terrace --backend cpu"));
    for _ in 0..2 {
        let output = driver.command(&folder, &format!("{line} --backend gpu"), "shifts").output().unwrap();
        assert_eq!(
            (layers(&report(&output)), &report(&output)["backend"]),
            (expected.clone(), &"cpu".into())
        );
        let said = stderr(&output);
        assert!(
            said.contains("warning: llvmpipe") && said.contains("fails the check of `noise`, so the CPU"),
            "{said}"
        );
    }
}

#[test]
fn a_card_that_gets_barriers_wrong_is_given_plain_shapes() {
    let (driver, folder) = (FailingDriver::build(), Folder::new());
    let line = "run --size 100 --step cells --step 'life steps=20'";
    let expected = layers(&folder.json(&format!("{line} --backend cpu")));
    for (fault, is_warned) in [("card", false), ("barriers", true)] {
        let output = driver.command(&folder, &format!("{line} --json"), fault).output().unwrap();
        assert_eq!(
            (layers(&report(&output)), &report(&output)["backend"]),
            (expected.clone(), &"gpu".into())
        );
        let said = stderr(&output);
        assert_eq!(said.contains("fails the check of `life`, so plainer"), is_warned, "{said}");
    }
}

#[test]
fn verdicts_and_compiled_shaders_are_kept_and_damaged_ones_are_made_again() {
    let (driver, folder) = (FailingDriver::build(), Folder::new());
    let run = || driver.command(&folder, "run --size 33 --step fault --json", "card").output().unwrap();
    let expected = layers(&report(&run()));
    let files = driver.cached("card");
    let contents = || Vec::from_iter(files.iter().map(|path| std::fs::read(path).unwrap()));
    let first_contents = contents();
    let is_verdict =
        |path: &&std::path::PathBuf| path.file_name().unwrap().to_str().unwrap().starts_with("verdict");
    // One verdict is on `fault`, and one on maps and measurements. The other file is the driver's pipeline cache.
    assert_eq!((files.iter().filter(is_verdict).count(), files.len()), (2, 3), "{files:?}");

    // A verdict that is changed is believed, which shows that the probe is not run again.
    let verdict = files.iter().find(is_verdict).unwrap();
    std::fs::write(verdict, "differs\n").unwrap();
    assert!(stderr(&run()).contains("fails the check"));

    for path in &files {
        std::fs::write(path, "something else, long enough to be taken for a checksum and more").unwrap();
    }
    let output = run();
    assert_eq!((layers(&report(&output)), stderr(&output)), (expected, String::new()));
    assert!(contents() == first_contents);
}

#[test]
fn the_recorded_digests_hold_with_a_cards_shapes() {
    let (driver, folder) = (FailingDriver::build(), Folder::new());
    let output = driver.command(&folder, "check", "card").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    assert_eq!(stderr(&output), "", "the driver was not taken for a card");
}

#[test]
fn an_adapter_can_be_chosen_by_part_of_its_name() {
    let folder = Folder::new();
    let name = terrakiln::Gpu::new().unwrap().name();
    let run = |options: &str, wanted: &str| {
        let line = format!("run --size 9 --step random --json {options}");
        folder.command(&line).env("WGPU_ADAPTER_NAME", wanted).output().unwrap()
    };
    assert_eq!(report(&run("--backend gpu", &format!(" {} ", name[1..6].to_uppercase())))["adapter"], name);
    let output = folder.command("check").env("WGPU_BACKEND", "vulcan").output().unwrap();
    assert!(stderr(&output).contains("WGPU_BACKEND set to `vulcan`"), "{}", stderr(&output));
    for options in ["", "--backend gpu"] {
        let output = run(options, "Voodoo");
        let said = stderr(&output);
        assert!(
            output.status.code() == Some(2) && said.contains("`Voodoo`") && said.contains(&name),
            "{said}"
        );
    }
}
