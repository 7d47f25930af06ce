//! The slips that a designer makes in a level's recipe or its JSON, and rounding error in a campaign's ramps.

use serde_json::{Value, json};

use crate::level_checker::list;
use crate::support::{Folder, stderr};

const RUN: &str = "run a.toml --backend cpu";

/// A folder whose `a.toml` is a small level with these lines in its step, and these variables.
fn with_recipe(variables: &str, lines: &str) -> Folder {
    let folder = Folder::new();
    let step = format!("[[step]]\nop = 'level'\nwidth = 900\nheight = 700\n{lines}");
    folder.write("a.toml", format!("size = 16\n[variables]\n{variables}\n{step}"));
    folder
}

/// What is printed when a level's JSON is loaded after an edit. The level must come out as it went in.
fn printed_after(edit: fn(&mut Value)) -> String {
    let lists = "asteroids = [{ size = 'medium', type = 'red', at = [300, 300] }]\n\
        entities = [{ rule = 'SCRAP', at = [600, 300] }]";
    let folder = with_recipe("", lists);
    folder.run(&format!("{RUN} -o a.json"));
    let mut level = folder.read_json("a.json");
    edit(&mut level);
    folder.write("a.json", level.to_string());
    let printed = stderr(&folder.run("run a.json --backend cpu -o b.json"));
    assert_eq!(folder.read_json("b.json")["asteroids"], level["asteroids"]);
    printed
}

/// Multiplies the x and the y of each point in the first asteroid's outline.
fn scale_outline(level: &mut Value, factors: [f64; 2]) {
    for point in level["asteroids"][0]["outline"].as_array_mut().unwrap() {
        *point = json!([0, 1].map(|axis| point[axis].as_f64().unwrap() * factors[axis]));
    }
}

#[test]
fn an_outline_that_no_longer_fits_its_colliders_draws_a_warning() {
    assert!(!printed_after(|_| {}).contains("warning"));
    let edits: [fn(&mut Value); 3] = [
        |level| scale_outline(level, [0.5, 0.5]),
        |level| scale_outline(level, [1.25, 1.25]),
        |level| scale_outline(level, [2.0, 0.5]),
    ];
    for printed in edits.map(printed_after) {
        assert!(printed.contains("delete the `colliders` of asteroid"), "{printed}");
    }
}

#[test]
fn a_warning_of_an_overlap_names_both_things_once() {
    let printed = printed_after(|level| level["entities"][0]["position"] = json!([310, 300]));
    assert_eq!(printed.matches("the SCRAP at [310, 300] overlaps asteroid").count(), 1, "{printed}");
}

#[test]
fn rounding_error_costs_no_count_and_breaks_no_range() {
    let folder = with_recipe(
        "level = 14\nease = { value = '0.7 - level * 0.05', min = 0 }",
        "spread = '0.7 - level * 0.05'\nasteroids = [{ size = 'tiny', type = 'red', count = '1.4 * 45' }]\n\
        entities = [{ rule = 'SCRAP', count = '3 - 0.000001' }]",
    );
    folder.run(&format!("{RUN} -o a.json"));
    let level = folder.read_json("a.json");
    assert_eq!(["asteroids", "entities"].map(|key| list(&level, key).len()), [63, 2]);
    folder.refuses(&format!("{RUN} --var level=15"), &["it comes to -0.05, and"]);
}

#[test]
fn a_slip_gets_the_advice_that_mends_it() {
    for (lines, advice) in [
        (r#"layout = "pick(level, 'belt', 'ring')""#, r#"layout = "{pick(level, 'belt', 'ring')}""#),
        ("layout = '{pick(level, belt, ring)}'", "put it in quotes, as in 'belt'"),
        ("layout = '{pick(levl, 1, 2)}'", "did you mean `level`"),
        ("entities = [{ rule = 'SCRAP', hp = 8 }]", "goes in `properties"),
        ("asteroids = [{ size = 'tiny', type = 'red', position = [300, 300] }]", "`at = [x, y]`"),
        ("entities = [{ rule = 'SCRAP', cuont = 8 }]", "did you mean `count`"),
    ] {
        with_recipe("level = 1", lines).refuses(RUN, &[advice]);
    }
}

#[test]
fn a_property_whose_name_pytmx_reserves_draws_a_warning() {
    for (property, file, is_warned) in
        [("name", "a.tmx", true), ("title", "a.tmx", false), ("name", "a.tmj", false)]
    {
        let lines = format!(
            "asteroids = [{{ size = 'tiny', type = 'red', properties = {{ {property} = 'Home' }} }}]"
        );
        let printed = stderr(&with_recipe("", &lines).run(&format!("{RUN} -o {file}")));
        assert_eq!(printed.contains("PyTMX reserves the property name"), is_warned, "{printed}");
    }
}
