//! Golly's `.rule` files: where they are looked for, how bad ones are refused, and pictures in their colours.
//!
//! The rules here only move cells one step, so the direction of the move shows which file was found.

use crate::support::{Folder, layers};

/// A rule of three states, written as a table, in which a cell takes the state of the one to its west.
pub const DRIFT: &str = "@RULE Drift\n\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
    var a={0,1,2}\nvar b={a}\nvar c={a}\na,b,c,b\n\n@COLORS\n0 10 20 30\n1 255 0 0 red\n2 0 0 255\n";
/// A rule of two states, written as a tree, in which a cell takes the state of the one to its north.
pub const FALL: &str = "@RULE Fall\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n\
    1 0 0\n2 0 0\n3 1 1\n4 2 2\n1 1 1\n2 4 4\n3 5 5\n4 6 6\n5 3 7\n";
/// Two live cells of different states under [`DRIFT`], on a torus of 4 by 2.
const PATTERN: &str = "x = 3, y = 1, rule = Drift:T4,2\nA.B!";

#[test]
fn a_rule_is_found_beside_its_pattern_and_then_in_a_folder_and_a_saved_recipe_finds_it_again() {
    let folder = Folder::new();
    for name in ["near", "far", "saved"] {
        std::fs::create_dir(folder.path(name)).unwrap();
    }
    folder.write("near/a.rle", PATTERN);
    folder.refuses("run near/a.rle", &["Drift.rule", "near", "rules=DIR"]);
    // Runs and saves a recipe, which must record the folder in which the rule was found. Returns the cells as
    // RLE.
    let saved = |arguments: &str, found: &str| {
        let report = folder.json(&format!("run --backend cpu {arguments} -o saved/a.toml -o b.rle"));
        assert!(
            folder.text("saved/a.toml").contains(&format!("rules = \"{found}\"")),
            "{}",
            folder.text("saved/a.toml")
        );
        assert_eq!(layers(&folder.json("run --backend cpu saved/a.toml")), layers(&report));
        folder.text("b.rle").lines().last().unwrap().to_owned()
    };
    folder.write("far/Drift.rule", DRIFT);
    assert_eq!(saved("near/a.rle --set 1.rules=far --step life", "../far"), "$B.A!");
    assert_eq!(saved("near/a.rle --step 'life rules=far'", "../far"), "$B.A!");
    folder.write("near/drift.rule", DRIFT.replace("a,b,c,b", "a,b,c,c"));
    assert_eq!(saved("near/a.rle --step life", "../near"), "$A.B!");
    assert_eq!(saved("near/a.rle --step 'life rules=far'", "../near"), "$A.B!");
    folder.write("Fall.rule", FALL);
    assert_eq!(saved("--size 3 --step 'pattern rle=o!' --step 'life rule=Fall.rule'", ".."), "2$bo!");
}

#[test]
fn a_bad_rule_file_gets_its_line_and_the_cause() {
    let folder = Folder::new();
    for (clean, right, wrong, mentions) in [
        (DRIFT, "n_states:3", "n_states:300", ["line 4", "from 2 to 256"]),
        (DRIFT, "n_states:3\n", "", ["line 3", "n_states"]),
        (DRIFT, "oneDimensional", "Margolus", ["line 5", "Margolus"]),
        (DRIFT, "none", "rotate4", ["line 6", "reflect"]),
        (DRIFT, "{0,1,2}", "{0,1,3}", ["line 7, column 12", "no state 3"]),
        (DRIFT, "a,b,c,b", "a,b,d,b", ["line 10, column 5", "`d`"]),
        (DRIFT, "a,b,c,b", "a,b,c,0,b", ["line 10", "this has 5"]),
        (DRIFT, "a,b,c,b", "a,b,0,c", ["line 10", "not among the inputs"]),
        (DRIFT, "0 0 255", "0 0 256", ["line 15", "0 to 255"]),
        (DRIFT, "@TABLE", "@TABEL", ["A.rule", "no @TABLE or @TREE"]),
        (FALL, "=9", "=10", ["line 5", "the nodes that follow"]),
        (FALL, "=9", "=99999999999", ["line 5", "2097152"]),
        (FALL, "3 5 5", "3 5 8", ["line 12, column 5", "earlier node"]),
        (FALL, "1 1 1", "1 1 2", ["line 10", "not a state"]),
        (FALL, "5 3 7", "4 2 6", ["line 14", "root"]),
    ] {
        folder.write("A.rule", clean.replace(right, wrong));
        folder.refuses("run --step 'life rule=A'", &mentions);
    }
}

#[test]
fn a_table_that_would_expand_without_bound_is_refused() {
    let folder = Folder::new();
    let all = Vec::from_iter((0..256).map(|state| state.to_string())).join(",");
    let head = "@RULE A\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n";
    let variables = String::from_iter("abcd".chars().map(|name| format!("var {name}={{{all}}}\n")));
    folder.write("A.rule", format!("{head}{variables}0,a,a,b,b,c,c,d,d,1\n"));
    folder.refuses("run --step 'life rule=A'", &["line 10", "1048576"]);
    // This table has few lines, but each tests its own random set of states for every neighbour.
    let mut roll = crate::support::dice(1);
    let mut text = head.replace("permute", "none");
    for line in 0..60 {
        for cell in 0..9 {
            let states = Vec::from_iter((0..256).filter(|_| roll(0, 1) == 0).map(|state| state.to_string()));
            text += &format!("var v{cell}={{{}}}\n", states.join(","));
        }
        text += &format!("v0,v1,v2,v3,v4,v5,v6,v7,v8,{line}\n");
    }
    folder.write("A.rule", text);
    folder.refuses("run --step 'life rule=A'", &["line 2", "past the limit"]);
}

#[test]
fn pictures_have_the_rules_colours() {
    let folder = Folder::new();
    folder.write("Drift.rule", DRIFT);
    folder.write("a.rle", PATTERN);
    let [dead, red, blue] = [[10, 20, 30], [255, 0, 0], [0, 0, 255]];
    folder.run("run a.rle --crop -o a.png");
    assert_eq!(folder.png("a.png").1, [red, dead, blue].as_flattened());
    folder.run(
        "run a.rle --backend gpu --step 'life steps=4' --resolution 4x2 -o a.gif --flat -o view=view.png",
    );
    let row = [dead, red, dead, blue];
    assert_eq!(folder.png("view.png").1[12..], *row.as_flattened());
    let first_frame = &folder.gif_frames("a.gif")[0];
    let second_row = Vec::from_iter(first_frame[16..].chunks(4).map(|pixel| pixel[..3].to_vec()));
    assert_eq!(second_row, row);
    folder.refuses("run a.rle -o a.cells", &["two states", ".rle"]);
}

#[test]
fn a_rule_is_found_last_in_the_nearest_rules_folder_above_its_pattern() {
    let folder = Folder::new();
    for name in ["Patterns/Small", "Rules", "mine"] {
        std::fs::create_dir_all(folder.path(name)).unwrap();
    }
    folder.write("Patterns/Small/a.rle", PATTERN);
    folder.write("Rules/Drift.rule", DRIFT);
    folder.write("Rules/Back.rule", DRIFT.replace("a,b,c,b", "a,b,c,c"));
    folder.write("mine/Drift.rule", DRIFT.replace("a,b,c,b", "a,b,c,a"));
    for (life, runs) in [("life", "$B.A!"), ("life rule=Back", "$A.B!"), ("life rules=mine", "$.A.B!")] {
        folder.run(&format!("run Patterns/Small/a.rle --step '{life}' -o b.rle"));
        assert_eq!(folder.text("b.rle").lines().last(), Some(runs), "{life}");
    }
}
