//! The benchmark's table, JSON and chart. It must have a case for every op, and it fails by itself if a
//! case's CPU and GPU paths disagree. No speed is asserted.

use crate::support::Folder;

#[test]
fn every_usual_case_agrees_across_its_paths_and_is_reported() {
    let folder = Folder::new();
    let table = String::from_utf8(folder.run("bench --size 70x45 -o a.json -o a.svg").stdout).unwrap();
    let results = folder.read_json("a.json");
    assert_eq!(table.contains("SOFTWARE DRIVER"), results["software"] == true);
    assert!(table.contains(results["adapter"].as_str().unwrap()) && table.contains("GPU/CPU"));
    let cases = results["cases"].as_array().unwrap();
    for op in folder.json("ops")["ops"].as_array().unwrap() {
        let is_case_of_op = |case: &serde_json::Value| {
            case["name"].as_str().unwrap().split('-').next() == op["name"].as_str()
        };
        assert!(cases.iter().any(is_case_of_op), "{} has no case", op["name"]);
    }
    for name in ["life", "smooth", "fault-10", "random"] {
        let case = cases.iter().find(|case| case["name"] == name).unwrap();
        for path in ["gpu", "cpu", "plain_gpu", "plain_cpu"] {
            assert!(case["paths"][path]["rate"].as_f64().unwrap() > 0.0, "{name}, {path}");
        }
        assert!(table.contains(name) && folder.text("a.svg").contains(&format!(">{name}<")));
    }
}
