//! Recipes with lists so long that they are parsed a part at a time, to save memory.
//!
//! The oracle is `toml_edit` parsing the whole text at once. A long list must give the same values, be saved
//! as it was typed, and have its mistakes reported at the right entry.

use terrakiln::Recipe;

use crate::support::{Folder, dice};

/// A list of `count` places, typed with a random mix of the spellings, spaces and comments that TOML allows.
fn places(seed: u64, count: usize) -> String {
    let mut roll = dice(seed);
    let mut place = || match roll(0, 9) {
        0 => format!("[ {}e-2 ,+0.{}, ] , # a ] or a ' ends nothing\n", roll(0, 99), roll(0, 99)),
        1 => format!("['0.{}', 1],", roll(0, 99)),
        _ => format!("[0.{}, 0.{}], ", roll(0, 999), roll(0, 999)),
    };
    format!("[{}[0, 0]]", String::from_iter((1..count).map(|_| place())))
}

/// The `strokes` of the first step of the recipe with this text.
fn strokes_of(text: &str) -> serde_json::Value {
    text.parse::<Recipe>().unwrap().steps()[0].values()["strokes"].clone()
}

#[test]
fn a_long_list_gives_the_values_that_toml_has_and_is_saved_as_it_was_typed() {
    let lengths = [6000, 1, 3, 900].into_iter().chain([2; 400]);
    let lists = Vec::from_iter((0..).zip(lengths).map(|(seed, length)| places(seed, length)));
    let inline =
        String::from_iter(lists.iter().map(|list| format!("  {{ radius = 2, points = {list} }},\n")));
    let tables = String::from_iter(
        lists.iter().map(|list| format!("\n[[step.strokes]]\nradius = 2\npoints = {list}\n")),
    );
    let head = "version = 2\nsize = [9, 9]\nseed = 0\n\n[[step]]\nop = 'brush'\nvariant = 0\n";
    for text in [format!("{head}strokes = [\n{inline}]\n"), format!("{head}{tables}")] {
        let whole: serde_json::Value = toml_edit::de::from_str(&text).unwrap();
        let expected = terrakiln::Step::from_values(
            "brush",
            &serde_json::json!({ "strokes": whole["step"][0]["strokes"] }),
        );
        assert!(strokes_of(&text) == expected.unwrap().values()["strokes"]);
        assert!(text.parse::<Recipe>().unwrap().to_string() == text);
    }
}

#[test]
fn a_long_run_of_tables_keeps_its_order_through_other_headers_and_an_edit() {
    let stroke = |index: usize| {
        let header = if index % 700 < 2 { "  [[ step . 'strokes' ]]" } else { "[[step.strokes]]" };
        format!("\n# [[step.strokes]] number {index}\n{header} # é\nradius = {index}\npoints = [\n[0, 1]]\n")
    };
    let step = format!("\n[[step]]\nop = 'brush'\n{}", String::from_iter((1..=2000).map(stroke)));
    for line_end in ["\n", "\r\n"] {
        let mut recipe: Recipe = step.repeat(2).replace('\n', line_end).parse().unwrap();
        recipe.set(["2.enabled=false"]).unwrap();
        let saved = recipe.to_string();
        assert_eq!(saved.matches("# [[step.strokes]] number").count(), 4000);
        for read in [recipe, saved.parse().unwrap()] {
            assert_eq!(read.steps().len(), 2);
            for step in read.steps() {
                let strokes = step.values()["strokes"].as_array().unwrap().clone();
                assert!(strokes.iter().map(|stroke| stroke["radius"].as_u64().unwrap()).eq(1..=2000));
            }
        }
    }
}

#[test]
fn a_slip_in_a_long_run_of_tables_is_refused_with_its_place() {
    let folder = Folder::new();
    let long = "[[step.strokes]]\nradius = 2\n".repeat(3000);
    for (slip, mentions) in [
        ("radius = -1", &["line 3", "entry 3001", "radius = -1"][..]),
        ("radius 2", &["line 3", "entry 3001", "not TOML at `radius 2`"]),
        ("tool = 'raise", &["entry 3001", "not TOML at `tool = 'raise`"]),
        ("radius = 2\nradius = 3", &["entry 3001", "`radius = 3`: duplicate key"]),
        ("radius = 2[[step.strokes]]", &["entry 3001", "`radius = 2[[step.strokes]]`"]),
        ("points = [[0, 0]", &["unclosed array"]),
    ] {
        folder.write("a.toml", format!("[[step]]\nop = 'brush'\n{long}[[step.strokes]]\n{slip}\n{long}"));
        folder.refuses("run a.toml", mentions);
    }
}

#[test]
fn a_header_that_does_not_start_its_line_is_refused_anywhere_in_a_long_run() {
    let padding = "# a comment\n".repeat(6000);
    for glued in 0..4 {
        let line_end = |index: usize| if index == glued { "" } else { "\n" };
        let stroke = |index: usize| format!("[[step.strokes]]\npoints = [[0, 0]]{}", line_end(index));
        let text = format!("{padding}[[step]]\nop = 'brush'\n{}", String::from_iter((0..5).map(stroke)));
        let error = text.parse::<Recipe>().unwrap_err().to_string();
        assert!(error.contains("points = [[0, 0]][[step.strokes]]"), "{glued}: {error}");
    }
}

#[test]
fn a_slip_in_a_long_list_is_refused_with_its_place() {
    let folder = Folder::new();
    let long = format!("{{ points = {} }},", places(0, 5000));
    for (last, mentions) in [
        ("{ points = [[0, 0], [0, 9]] }]", &["line 3", "entry 2", "[0, 9] is far off"][..]),
        ("{ points = [[0, 0] [0, 1]] }]", &["line 3", "not TOML"]),
        ("{ points = [[0, 0], 7] }]", &["line 3", "entry 2", "must be 1 to 10000 places"]),
        (", {}]", &["line 3", "not TOML"]),
        ("{}", &["unclosed array"]),
    ] {
        folder.write("a.toml", format!("[[step]]\nop = 'brush'\nstrokes = [{long}{last}\n"));
        folder.refuses("run a.toml", mentions);
    }
}

/// If it were parsed whole, each of these recipes would take more than a gigabyte, and the process would
/// abort.
#[test]
#[cfg(target_os = "linux")]
fn a_brush_past_its_limit_is_refused_under_a_memory_cap() {
    let folder = Folder::new();
    let stroke = |count: usize| format!("{{points=[{}]}},", "[0,0],".repeat(count));
    let inline = |strokes: String| format!("strokes = [{strokes}]");
    for (strokes, mention) in [
        (inline(stroke(10_000).repeat(100) + &stroke(1)), "1000001 points"),
        (inline(stroke(1_000_001)), "at most 10000"),
        (inline("{},".repeat(2_000_000)), "2000000 entries"),
        ("[[step.strokes]]\npoints=[[0,0],[0,0],[0,0]]\n".repeat(333_334), "1000002 points"),
    ] {
        folder.write("a.toml", format!("[[step]]\nop = 'brush'\n{strokes}"));
        let script = "ulimit -d 300000; exec \"$0\" run --backend cpu a.toml";
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_terrakiln")]).current_dir(folder.path(""));
        let output = shell.output().unwrap();
        let message = crate::support::stderr(&output);
        assert!(output.status.code() == Some(2) && message.contains(mention), "{message:.300}");
    }
}
