//! Life files, and the steps that follow them.

use std::path::{Path, PathBuf};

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
                folder.refuses(&format!("run {arguments}"), &["345/2/4", "more than two states"])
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
        ("B2/S/C3", "Generations"),
        ("B2/S34H", "hexagonal"),
        ("B2-a/S12", "non-totalistic"),
        ("B3/S23:K40*,20", "Klein bottle"),
        ("B3/S23:T30+7,20", "shifted torus"),
        ("B3/S23:T0,68", "tube"),
    ] {
        folder.write("a.rle", format!("x = 1, y = 1, rule = {rule}\no!"));
        folder.refuses("run a.rle", &[name, "line 1"]);
    }
    folder.refuses("run --step 'pattern rle=bo$2bo$3'", &["column 9", "cut short"]);
    folder.refuses("run --size 8 --step 'pattern rle=12o!'", &["12x1", "8x8", "at least"]);
    folder.refuses("run --size 8 --step 'pattern rle=3o! x=6'", &["at least 9x8"]);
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
fn an_unbounded_pattern_warns_when_it_reaches_the_border() {
    let folder = Folder::new();
    for backend in ["cpu", "gpu"] {
        let messages = |steps| {
            stderr(&folder.run(&format!("run --backend {backend} --size 45x70 --step 'pattern rle=bo$2bo$3o!' --step 'life steps={steps}'")))
        };
        assert!(
            !messages(82).contains("border")
                && messages(400).contains("border of the 45x70 grid at generation 83"),
            "{}",
            messages(400)
        );
    }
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

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().expect("scripts/test installs golly").map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
#[cfg(target_os = "linux")]
fn gollys_patterns_load_with_gollys_population_or_are_refused_for_their_rule_or_size() {
    let (folder, mut loaded) = (Folder::new(), 0);
    let files = ["Life", "Life-Like"]
        .into_iter()
        .flat_map(|name| files_under(&Path::new("/usr/share/golly/Patterns").join(name)));
    for file in
        files.filter(|file| !["lua", "zip", "py"].iter().any(|other| file.extension().unwrap() == *other))
    {
        let output = folder.command("run --backend cpu --json").arg(&file).output().unwrap();
        if let Ok(report) = serde_json::from_slice::<serde_json::Value>(&output.stdout) {
            let theirs = bgolly(&["-m", "0"], &file);
            let population = theirs.lines().last().unwrap().rsplit(' ').next().unwrap().replace(',', "");
            assert_eq!(report["cells"]["population"].to_string(), population, "{}", file.display());
            loaded += 1;
        } else {
            let reasons = [
                "`LifeHistory` is a rule with more than two states",
                "`:T0,68` is an endless strip",
                "can be at most 65536",
            ];
            assert!(reasons.iter().any(|reason| stderr(&output).contains(reason)), "{}", stderr(&output));
        }
    }
    assert!(loaded > 150, "{loaded}");
}
