//! `--var`, which runs a recipe with other values, and `-o LAYER=-`, which prints the result.

use serde_json::{Value, json};

use crate::support::{Folder, layers, stderr};

const CAMPAIGN: &str = r#"
[variables]
level = { value = 1, min = 1, max = 20 }
town = [0.25, 0.5]
[[step]]
op = "level"
variant = "level"
asteroids = [{ size = "tiny", type = "red", count = "4 + 2 * level" }]
"#;
const RUN: &str = "run campaign.toml --backend cpu";

fn campaign() -> Folder {
    let folder = Folder::new();
    folder.write("campaign.toml", CAMPAIGN);
    folder
}

fn json_lines(bytes: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(bytes).into_iter().map(Result::unwrap).collect()
}

#[test]
fn each_value_is_a_run_that_fills_its_name() {
    let folder = campaign();
    let output = folder.run(&format!("{RUN} --var level=2..3,7 -o {{level}}/level.json --json"));
    let reports = json_lines(&output.stdout);
    assert_eq!(reports.len(), 3);
    for (level, report) in [2, 3, 7].into_iter().zip(reports) {
        let name = format!("{level}/level.json");
        assert_eq!(folder.read_json(&name)["asteroids"].as_array().unwrap().len(), 4 + 2 * level);
        assert_eq!(report["variables"], json!({ "level": level, "town": [0.25, 0.5] }));
        assert_eq!(
            layers(&report),
            layers(&folder.json(&format!("{RUN} --var level={level} -o alone.json")))
        );
        assert_eq!(folder.read(&name), folder.read("alone.json"));
    }
}

#[test]
fn several_variables_and_seeds_give_every_combination() {
    let folder = campaign();
    folder.run(&format!("{RUN} --var level=1,2 --var town=[0,1],[0.5,0.5] --seeds 8..9 -o out/{{level}}-{{town}}/{{seed}}.toml"));
    assert_eq!(folder.names_in("out"), ["1-0.5_0.5", "1-0_1", "2-0.5_0.5", "2-0_1"]);
    assert_eq!(folder.names_in("out/2-0_1"), ["8.toml", "9.toml"]);
    let saved = folder.text("out/2-0_1/9.toml");
    for line in ["seed = 9", "level = { value = 2, min = 1, max = 20 }", "town = [0,1]", "\"4 + 2 * level\""]
    {
        assert!(saved.contains(line), "{saved}");
    }
}

#[test]
fn a_variable_for_the_steps_of_the_command_needs_no_recipe() {
    let folder = Folder::new();
    let output = folder.run("run --backend cpu --size 4 --var x=-1..1 --step 'combine value=2*x' --json");
    let heights =
        Vec::from_iter(json_lines(&output.stdout).iter().map(|report| report["height"]["max"].clone()));
    assert_eq!(heights, [-2.0, 0.0, 2.0]);
}

#[test]
fn a_word_in_a_name_cannot_lead_to_another_folder() {
    let folder = Folder::new();
    folder.write("a.toml", "[variables]\nrule = { value = '../B3/S23', choices = ['../B3/S23', 'B36/S23'] }");
    folder.run("run a.toml --backend cpu -o {rule}.toml");
    folder.run("run a.toml --backend cpu --var rule=B36/S23 --step 'life rule={rule}' -o {rule}.rle");
    assert!(folder.path("B3_S23.toml").exists() && folder.text("B36_S23.rle").contains("rule = B36/S23"));
}

#[test]
fn a_sheet_has_a_labelled_picture_for_each_run_with_its_name() {
    let folder = campaign();
    folder.run(&format!("{RUN} --var level=1..4 -o sheet=all.png"));
    folder.run(&format!("{RUN} --var level=1..2 --seeds 0..3 -o sheet=level-{{level}}.png"));
    folder.run(&format!("{RUN} --seeds 0..3 -o sheet=seeds.png"));
    let [all, first, second, seeds] =
        ["all", "level-1", "level-2", "seeds"].map(|name| folder.png(&format!("{name}.png")));
    for (info, _) in [&all, &first, &second] {
        assert_eq!((info.width, info.height), (seeds.0.width, seeds.0.height));
    }
    // These two have the same pictures, so they differ only in their labels.
    let differing = first.1.iter().zip(&seeds.1).filter(|(a, b)| a != b).count();
    assert!((1..first.1.len() / 20).contains(&differing), "{differing}");
    assert!(first.1 != second.1);
}

#[test]
fn bad_values_and_names_are_refused_before_any_run() {
    let folder = campaign();
    for (arguments, mentions) in [
        ("--var levl=2", &["--var", "did you mean `level`"][..]),
        ("--var level", &["peak=900"]),
        ("--var level=", &["missing"]),
        ("--var level=3..1", &["at most the last"]),
        ("--var level=0.5..2", &["whole numbers"]),
        ("--var level=19..21 -o {level}.json", &["level=21", "from 1 to 20"]),
        ("--var level=1..2 -o a.json", &["a.json needs {level}"]),
        ("--var level=1..2 -o {level}{lvl}.json", &["nothing fills {lvl}"]),
        ("--var level=1 --var level=2", &["twice"]),
        ("--var town=0.3,0.6", &["town is a place, such as [0.25, 0.5]"]),
        ("--var level=1..2000000000", &["at most 10000"]),
        ("--var level=1..20 --seeds 1..21 -o sheet=a.png", &["at most 400"]),
        ("-o level=- --json", &["only one thing"]),
        ("-o height=-", &["text", "level"]),
        ("-o -", &["-o level=-"]),
        ("-o dungeon=-", &["no step that makes a dungeon"]),
    ] {
        folder.refuses(&format!("{RUN} {arguments}"), mentions);
    }
    folder.refuses("view campaign.toml --var level=1..2", &["terrakiln run"]);
}

#[test]
fn a_run_that_would_replace_an_earlier_one_fails_alone() {
    let folder = campaign();
    let output = folder
        .command(&format!("{RUN} --var level=1,11 --seeds 1..11 -o {{level}}{{seed}}.toml"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("level=11 seed 1: cannot write 111.toml"), "{}", stderr(&output));
    assert!(folder.text("111.toml").contains("seed = 11") && folder.path("1111.toml").exists());
}

#[test]
fn a_text_format_is_printed_as_its_file_would_be_written() {
    let folder = campaign();
    let steps = "--size 17 --step cells --step noise --step scatter --step dungeon --step 'road points=[[0,0],[1,1]]'";
    for (layer, extension) in [
        ("level", "json"),
        ("dungeon", "json"),
        ("sites", "json"),
        ("lines", "json"),
        ("objects", "json"),
        ("cells", "rle"),
        ("recipe", "toml"),
    ] {
        let printed = folder.run(&format!("{RUN} {steps} -o {layer}=- -o {layer}=a.{extension}")).stdout;
        assert_eq!(
            String::from_utf8(printed).unwrap().trim_end(),
            folder.text(&format!("a.{extension}")).trim_end()
        );
    }
    assert_eq!(folder.names(), ["a.json", "a.rle", "a.toml", "campaign.toml"]);
    assert_eq!(json_lines(&folder.run(&format!("{RUN} --var level=1..3 -o level=-")).stdout).len(), 3);
}
