//! The benchmark's table, JSON, chart and report. It must have a case for every op, and it fails by itself if a
//! case's CPU and GPU paths disagree. No speed is asserted.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::faults::FailingDriver;
use crate::support::{Folder, Running, eventually, stderr};

/// The entries of a JSON list.
fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The row of the case with this name.
fn case<'a>(results: &'a Value, name: &str) -> &'a Value {
    list(&results["cases"]).iter().find(|case| case["name"] == name).unwrap()
}

/// The names of the pieces of work in a report's `failures` or `left_out`.
fn pieces(remarks: &Value) -> Vec<&str> {
    list(remarks).iter().map(|remark| remark["work"].as_str().unwrap()).collect()
}

/// The length of each of a chart's bars, without the four in its legend.
fn bar_lengths(svg: &str) -> Vec<f64> {
    let bars = svg.lines().filter(|line| line.starts_with("<rect x=")).skip(4);
    bars.map(|bar| bar.split("width='").nth(1).unwrap().split('\'').next().unwrap().parse().unwrap())
        .collect()
}

#[test]
fn every_usual_case_agrees_across_its_paths_and_is_reported() {
    let folder = Folder::new();
    let table = String::from_utf8(folder.run("bench --size 70x45 -o a.json -o a.svg").stdout).unwrap();
    let results = folder.read_json("a.json");
    assert_eq!(table.contains("SOFTWARE DRIVER"), results["software"] == true);
    assert!(table.contains(results["adapter"].as_str().unwrap()) && table.contains("GPU/CPU"));
    let cases = list(&results["cases"]);
    for op in list(&folder.json("ops")["ops"]) {
        let is_case_of_op =
            |case: &Value| case["name"].as_str().unwrap().split('-').next() == op["name"].as_str();
        assert!(cases.iter().any(is_case_of_op), "{} has no case", op["name"]);
    }
    for name in ["life", "smooth", "fault-10", "random"] {
        for path in ["gpu", "cpu", "plain_gpu", "plain_cpu"] {
            assert!(case(&results, name)["paths"][path]["rate"].as_f64().unwrap() > 0.0, "{name}, {path}");
        }
    }

    let chart = folder.text("a.svg");
    let mut paths = 0;
    for case in cases {
        let name = case["name"].as_str().unwrap();
        assert!(table.contains(name) && chart.contains(&format!(">{name}<")), "{name}");
        assert_eq!(case["share_of_copy"].is_f64(), case["unit"] == "cell updates", "{name}");
        paths += case["paths"].as_object().unwrap().len();
    }
    let lengths = bar_lengths(&chart);
    assert!(lengths.len() == paths && lengths.iter().all(|length| *length > 1.0), "{lengths:?}");
    for words in [">70x45<", "% of copy<", "ms ±", "\"plain\" is"] {
        assert!(chart.contains(words), "{words}");
    }
}

#[test]
fn a_rate_counts_only_work_that_is_done() {
    let results =
        Folder::new().json("bench islands fault-1000 smooth non-totalistic erode brush life-plane --size 96");
    let copy_bandwidth = results["copy_bandwidth"]["bytes_per_second"].as_f64().unwrap();
    for (name, passes, bytes_per_update) in [
        ("islands", 48.0, 0.25),
        ("fault-1000", 1.0, 8.0),
        ("smooth", 16.0, 8.0),
        ("non-totalistic", 100.0, 0.25),
    ] {
        let row = case(&results, name);
        let [seconds, rate] = ["seconds", "rate"].map(|key| row["paths"]["gpu"][key].as_f64().unwrap());
        assert_eq!((rate * seconds).round(), 96.0 * 96.0 * passes, "{name}");
        let bandwidth = row["share_of_copy"].as_f64().unwrap() * copy_bandwidth;
        assert!((bandwidth / rate - bytes_per_update).abs() < 1e-9, "{name}");
    }
    for name in ["erode", "brush", "life-plane"] {
        let row = case(&results, name);
        assert_eq!([&row["unit"], &row["paths"]["cpu"]["amount"]], [&json!("runs"), &json!(1.0)], "{name}");
    }
}

#[test]
fn a_crossover_times_each_size_up_to_the_one_that_is_given() {
    let folder = Folder::new();
    let table = String::from_utf8(folder.run("bench noise --crossover --size 130 -o a.json -o a.svg").stdout)
        .unwrap();
    let results = folder.read_json("a.json");
    let rows = list(&results["crossovers"][0]["rows"]);
    assert_eq!(Value::from_iter(rows.iter().map(|row| row["size"][0].clone())), json!([64, 128, 130]));
    let chart = folder.text("a.svg");
    assert_eq!((chart.matches("<circle").count(), bar_lengths(&chart).len()), (3, 6));
    let verdict = table.lines().find(|line| line.starts_with("noise: ")).unwrap();
    assert!(chart.contains(verdict), "{verdict}");
    folder.refuses("bench dungeon --crossover", &["dungeon has no crossover"]);
    folder.refuses("bench frame-idle --crossover", &["only a GPU draws"]);
}

#[test]
fn a_report_holds_the_checks_the_shapes_and_the_figures_and_changes_no_tuning() {
    let folder = Folder::new();
    folder.refuses("bench --report missing/a.json", &["missing"]);
    folder.refuses("bench --time-limit 5", &["--report"]);
    folder.run("bench noise --size 40 --report a.json");
    let report = folder.read_json("a.json");
    assert_eq!([&report["stopped_in"], &report["failures"]], [&Value::Null, &json!([])]);
    assert_eq!(report["terrakiln"], env!("CARGO_PKG_VERSION"));
    assert_eq!(report["machine"]["os"], std::env::consts::OS);
    let adapter = &report["adapter"];
    assert!(adapter["driver"].is_string() && adapter["subgroup_sizes"][0].is_u64(), "{adapter}");
    assert!(adapter["limits"]["max_buffer_size"].is_u64(), "{adapter}");
    let checks = list(&report["checks"]);
    assert!(!checks.is_empty() && checks.iter().all(|check| check["agrees"] == true));
    let search = &report["tuning"][0];
    assert!(list(&search["tried"]).len() > 3);
    assert!(list(&search["tried"]).iter().any(|attempt| attempt["shape"] == search["best"]));
    assert!(case(&report["benchmark"], "noise")["share_of_copy"].is_f64());
    assert_eq!(report["benchmark"]["crossovers"][0]["name"], "noise");

    assert!(!folder.text("a.json").contains(folder.path("").to_str().unwrap()));
    assert!(String::from_utf8(folder.run("info").stdout).unwrap().contains("built-in shapes"));
}

#[test]
fn a_report_with_no_time_lists_all_that_it_left_out() {
    let folder = Folder::new();
    folder.run("bench --report a.json --time-limit 0");
    let report = folder.read_json("a.json");
    assert_eq!([&report["checks"], &report["benchmark"]["cases"]], [&json!([]); 2]);
    let left_out = pieces(&report["left_out"]);
    for work in
        ["check ", "tune life", "measure life at 1024", "measure level", "find the crossover of erode"]
    {
        assert!(left_out.iter().any(|piece| piece.starts_with(work)), "{work}: {left_out:?}");
    }
}

#[test]
fn a_report_is_written_when_the_driver_miscompiles_or_is_lost_or_missing() {
    let driver = FailingDriver::build();
    let folder = Folder::new();
    let line = "bench terrace --size 40 --report a.json";
    for (fault, cause) in [("shifts", "is recorded"), ("lost", "lost")] {
        let output = driver.command(&folder, line, fault).env("FAULT_AFTER", "20").output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{}", stderr(&output));
        let report = folder.read_json("a.json");
        assert!(report["stopped_in"].is_null() && report["adapter"].is_object());
        assert!(list(&report["checks"]).iter().any(|check| check["agrees"] == false), "{fault}");
        assert!(report["failures"][0]["why"].as_str().unwrap().contains(cause), "{}", report["failures"]);
    }

    let output = folder.command(line).env("VK_ICD_FILENAMES", "none").env_remove("VK_DRIVER_FILES").output();
    assert!(output.unwrap().status.success());
    let report = folder.read_json("a.json");
    assert_eq!(pieces(&report["left_out"]), ["all work on a GPU"]);
    assert!(report["adapter"].is_null() && case(&report["benchmark"], "terrace")["paths"]["cpu"].is_object());
}

#[test]
fn a_report_that_is_interrupted_or_killed_says_where() {
    for signal in ["INT", "KILL"] {
        let folder = Folder::new();
        let mut command = folder.command("bench --report a.json");
        let mut running = Running::start(command.stdout(Stdio::null()).stderr(Stdio::null()));
        eventually("the report's first version", || folder.path("a.json").exists());
        running.signal(signal);
        assert!(!running.child().wait().unwrap().success());
        let report = folder.read_json("a.json");
        assert!(report["stopped_in"].as_str().unwrap().starts_with("check "), "{signal}");
    }
}
