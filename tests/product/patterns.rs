//! Life files, and the steps that follow them.

use std::path::Path;

use terrakiln::{Backend, World};

use crate::support::{Folder, layers, recipe, samples, stderr, world};

fn rows(folder: &Folder, arguments: &str) -> Vec<String> {
    folder.run(&format!("run --backend cpu {arguments} -o out.cells"));
    folder.text("out.cells").lines().filter(|line| !line.starts_with('!')).map(String::from).collect()
}

fn bgolly(arguments: &[&str], file: &Path) -> String {
    let output = std::process::Command::new("bgolly")
        .args(arguments)
        .arg(file)
        .output()
        .expect("scripts/test installs bgolly");
    String::from_utf8_lossy(&output.stdout).into()
}

#[test]
fn every_sample_gives_its_expected_result() {
    let folder = Folder::new();
    for (path, expected) in samples("life") {
        let arguments = format!("--step 'pattern file=\"{}\"' --crop", path.display());
        match path.file_stem().unwrap().to_str().unwrap() {
            "stray-character" => folder.refuses(&format!("run {arguments}"), &["line 2, column 2", "`?`"]),
            "many-states" => {
                assert_eq!(
                    folder.json(&format!("run {arguments} -o out.rle"))["cells"]["rule"],
                    expected["rule"]
                );
                assert_eq!(folder.text("out.rle").lines().last(), expected["runs"].as_str());
            }
            "notes-only" => folder.refuses(&format!("run {arguments}"), &["no pattern was found"]),
            "too-wide" => folder.refuses(&format!("run {arguments}"), &["900000x1", "65536"]),
            _ => {
                assert_eq!(
                    serde_json::json!(rows(&folder, &arguments)),
                    expected["cells"],
                    "{}",
                    path.display()
                );
                assert!(
                    folder
                        .text("out.cells")
                        .contains(&format!("!Rule: {}\n", expected["rule"].as_str().unwrap()))
                );
            }
        }
    }
}

#[test]
fn a_pattern_as_people_save_it_equals_the_clean_one() {
    let folder = Folder::new();
    let run = |bytes: &[u8]| {
        folder.write("é b.txt", bytes);
        layers(&folder.json("run --backend cpu 'é b.txt'"))
    };
    let clean = run(b"x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    let utf16 = Vec::from_iter("\u{feff}.O.\r\n..O\r\nOOO\r\n".encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [
        &b"#C caf\xe9\rX = 9, Y = 1, RULE = life\rbo$2bo$\r3o"[..],
        b"\n\n  x=3,y=3\n .A$2.A$3A ! \n",
        b"bx$2by$3z!",
        b"!Name\n.*  \n..*\n***\n\n\n",
        b"#Life 1.05\n#N\n#P -1 -1\n.*\n..*\n***",
        b"1 0\n2 1\n0 2\n1\t2\n2 2\n",
        &utf16,
    ] {
        assert_eq!(run(bytes), clean, "{}", String::from_utf8_lossy(bytes));
    }
}

#[test]
fn what_we_do_not_run_is_refused_by_name() {
    let folder = Folder::new();
    for (rule, name) in [
        ("JvN29", "JvN algorithm"),
        ("B2/S37H", "from 0 to 6"),
        ("B2-x/S12", "`2x`"),
        ("B3/S23:K40*,20*", "one pair"),
        ("B3/S23:K40*,20+1", "along its twisted edges"),
        ("B3/S23:K40+1,20", "along its twisted edges"),
        ("B3/S23:T30,70000", "65536"),
    ] {
        folder.write("a.rle", format!("x = 1, y = 1, rule = {rule}\no!"));
        folder.refuses("run a.rle", &[name, "a.rle"]);
    }
    for (text, name) in [
        ("x=1,y=1,rule=B3/S23\nB!", "two states"),
        ("x=1,y=1,rule=/2/3\nC!", "state 3"),
        ("AB!", "name a rule"),
    ] {
        folder.write("a.rle", text);
        folder.refuses("run a.rle", &[name, "a.rle"]);
    }
    folder.refuses("run --step 'life rule=/02/3 edges=none'", &["empty space comes alive"]);
    folder.refuses("run --size 30 --step 'life rule=B3/S23:S40'", &["40x40", "30x30"]);
    folder.refuses("run --step 'pattern rle=bo$2bo$3'", &["column 9", "cut short"]);
    folder.refuses("run --size 8 --step 'pattern rle=12o! edges=dead'", &["12x1", "8x8", "at least"]);
    folder.refuses("run --size 8 --step 'pattern rle=3o! x=6 edges=wrap'", &["at least 9x8"]);
    for run in ["life edges=wrap", "islands"] {
        folder.refuses(&format!("run --size 8 --step 'pattern rle=12o!' --step '{run}'"), &["12x1", "8x8"]);
    }
    folder.refuses("run --size 8 --step 'cells states=3' -o a.rle", &["states that B3/S23 lacks"]);
}

#[test]
fn a_pattern_is_centred_placed_added_and_erased() {
    let folder = Folder::new();
    assert_eq!(rows(&folder, "--size 8x2 --step 'pattern rle=3o!'"), ["........", "...OOO.."]);
    let steps = "--size 40x2 --step 'pattern rle=b35o! x=2 y=0' --step 'pattern rle=2o$o! mode=erase x=31 y=0' --step 'pattern rle=o mode=add x=39 y=1'";
    assert_eq!(
        rows(&folder, steps),
        [format!("...{}..OOOOO..", "O".repeat(28)), format!("{}O", ".".repeat(39))]
    );
    assert_eq!(
        layers(&folder.json(&format!("run {steps} --backend gpu"))),
        layers(&folder.json(&format!("run {steps} --backend cpu")))
    );
    assert_eq!(folder.json("run --step 'pattern rle=bo$2bo$3o!'")["size"], serde_json::json!([259, 259]));
    folder.write("a.rle", "#CXRLE Pos=-3,0 Gen=7\nx = 2, y = 1, rule = B3/S23:P6,2\n2o!");
    assert_eq!(
        (rows(&folder, "a.rle"), &folder.json("run a.rle")["cells"]["generation"]),
        (vec!["......".into(), "OO....".into()], &7.into())
    );
}

#[test]
fn what_we_write_loads_back_with_its_rule_and_edges_and_so_does_gollys_macrocell() {
    let folder = Folder::new();
    let run =
        |arguments: &str| folder.json(&format!("run --backend cpu {arguments}"))["cells"]["digest"].clone();
    for edges in ["wrap", "dead"] {
        let life = format!("--size 45x38 --step 'cells density=0.3' --step 'life rule=B36/S23 edges={edges}");
        let start = run(&format!("{life} steps=9' -o a.rle -o a.cells"));
        assert_eq!(run("--size 45x38 a.cells"), start);
        assert_eq!(folder.json("run --backend cpu a.rle")["cells"]["generation"], 9);
        assert_eq!(run("a.rle --step 'life steps=20'"), run(&format!("{life} steps=29'")));
        bgolly(
            &["-a", "HashLife", "-m", "0", "-o", folder.path("a.mc").to_str().unwrap()],
            &folder.path("a.rle"),
        );
        assert_eq!(run("a.mc"), start);
    }
}

#[test]
fn a_pattern_with_no_bounds_runs_on_the_plane_and_is_saved_whole_with_no_border() {
    let folder = Folder::new();
    folder.write("acorn.rle", include_str!("../../assets/patterns/acorn.rle"));
    for backend in ["cpu", "gpu"] {
        let run =
            format!("run acorn.rle --backend {backend} --step 'life steps=5000' --step 'life steps=206'");
        assert_eq!(folder.json(&format!("{run} -o a.rle"))["cells"]["population"], 633);
        assert!(folder.text("a.rle").contains("rule = B3/S23\n"));
        assert_eq!(folder.json("run a.rle")["cells"]["population"], 633);
    }
    assert_eq!(bgolly(&["-m", "5206"], &folder.path("a.rle")).lines().last(), Some("5,206: 633"));

    // One glider is still on the grid, and one has left it.
    let gliders = "--step 'pattern rle=bo$2bo$3o! x=0 y=0' --step 'pattern rle=bo$2bo$3o! x=9 y=0 mode=add'";
    folder.run(&format!("run --size 12 {gliders} --step 'life steps=20' -o a.cells -o a.png"));
    assert_eq!(folder.json("run a.cells")["cells"]["population"], 10);
    assert_eq!(folder.png("a.png").1.iter().filter(|grey| **grey == 255).count(), 10);

    folder.run("run acorn.rle -o a.rle");
    assert!(folder.text("a.rle").contains("rule = B3/S23\n"));
}

#[test]
fn islands_stop_when_they_settle_or_alternate() {
    for backend in [Backend::Cpu, Backend::Gpu(terrakiln::Gpu::new().unwrap())] {
        let mut settled =
            World::run(&recipe("size = 99", &["cells", "islands settle=true"]), &backend).unwrap();
        let generation = settled.generation();
        let after = |steps: u64| {
            world("size = 99", &["cells", &format!("islands steps={steps}")]).cells().unwrap().digest()
        };
        assert!(
            after(generation) == settled.cells().unwrap().digest()
                && after(generation - 2) == after(generation)
                && after(generation - 4) != after(generation)
        );
        // Every live cell dies and every other with a neighbour is born, for ever.
        let flipping = World::run(
            &recipe("size = 99", &["cells", "islands settle=true death_limit=9 birth_limit=0"]),
            &backend,
        )
        .unwrap();
        assert!(flipping.generation() < 20);
    }
}

#[test]
fn a_file_with_no_pattern_is_refused_and_one_that_is_cut_short_draws_a_warning() {
    let folder = Folder::new();
    for text in [
        "#N Glider\n#C notes\n",
        "!Name: Glider\n",
        "#Life 1.06\n",
        "#MCell 4.20\n#D notes\n",
        "x = 3, y = 3\n",
    ] {
        folder.write("a.rle", text);
        folder.refuses("run a.rle", &["a.rle", "no pattern was found"]);
    }
    for (body, warns) in [("bo$2bo", true), ("bo$2bo$3o", false), ("bo$2bo!", false)] {
        folder.write("a.rle", format!("x = 3, y = 3\n{body}\n"));
        assert_eq!(stderr(&folder.run("run --backend cpu a.rle")).contains("cut short"), warns, "{body}");
    }
    for name in ["a.rle", "a.cells"] {
        folder.run(&format!("run --backend cpu --size 9 --step 'cells density=0' --crop -o {name}"));
        assert_eq!(folder.json(&format!("run --backend cpu {name}"))["cells"]["population"], 0, "{name}");
    }
}

#[test]
fn golly_carries_on_from_our_generation_and_a_rule_that_it_would_lose_draws_a_warning() {
    let folder = Folder::new();
    let life = "run --backend cpu --size 40 --step cells --step 'life steps=25";
    assert!(!stderr(&folder.run(&format!("{life}' -o a.rle -o a.cells"))).contains("warning"));
    let population = folder.json(&format!("{life}' --step 'life steps=5'"))["cells"]["population"].clone();
    assert_eq!(
        bgolly(&["-m", "30"], &folder.path("a.rle")).lines().last().unwrap(),
        format!("30: {population}")
    );
    assert!(
        stderr(&folder.run(&format!("{life} rule=highlife' -o a.cells")))
            .contains("will run Life and not B36/S23")
    );
}

#[test]
fn an_mcell_file_runs_as_it_does_in_golly() {
    let folder = Folder::new();
    let body =
        |name| folder.text(name).lines().filter(|line| !line.starts_with(['#', 'x'])).collect::<String>();
    for head in [
        "#GAME Life\n#RULE 23/36\n#BOARD 21x18\n#WRAP 1",
        "#GAME Life\n#RULE 23/3\n#BOARD 12x11\n#WRAP 0",
        "#GOLLY B3/S23\n#BOARD 13x10\n#WRAP 0",
    ] {
        folder.write(
            "a.mcl",
            format!("#MCell 4.20\n{head}\n#D notes\n#L .AA$AA$\n#L .A$$5.3A\n").replace('\n', "\r\n"),
        );
        folder.run("run --backend cpu a.mcl --step 'life steps=12' --crop -o ours.rle");
        folder.tool("bgolly -q -q -m 12 -o golly.rle a.mcl");
        assert!(body("ours.rle") == body("golly.rle") && body("ours.rle").contains('o'), "{head}");
    }
}
