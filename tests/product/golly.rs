//! Every cell against `bgolly`'s: on Golly's own patterns and rules, and on each notation and surface.
#![cfg(target_os = "linux")]

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Folder, dice, stderr};

const RULES: &str = "/usr/share/golly/Rules";

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().expect("scripts/test installs golly").map(|entry| entry.unwrap().path());
    let mut files =
        Vec::from_iter(entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }));
    files.sort();
    files
}

fn runs(folder: &Folder, name: &str) -> String {
    folder.text(name).lines().filter(|line| !line.starts_with(['#', 'x'])).collect()
}

/// The cells that Golly gives a pattern at a generation. Both programs crop, and write runs in the one shortest way.
fn by_golly(folder: &Folder, file: &Path, rule: &str, generation: u64) -> String {
    let is_macrocell = file.to_string_lossy().trim_end_matches(".gz").ends_with(".mc");
    let algorithm = match rule.matches('/').count() {
        _ if rule.contains(',') => "Larger than Life",
        _ if rule.starts_with("MAP") || (rule.starts_with('W') && rule[1..].parse::<u8>().is_ok()) => {
            "QuickLife"
        }
        0 => "RuleLoader",
        1 => "QuickLife",
        _ => "Generations",
    };
    let algorithm = if is_macrocell && algorithm == "QuickLife" { "HashLife" } else { algorithm };
    let _ = std::fs::remove_file(folder.path("golly.rle"));
    let rules = if folder.path(&format!("{rule}.rule")).exists() { "." } else { RULES };
    folder.tool(&format!(
        "bgolly -q -q -a '{algorithm}' -s {rules}/ -m {generation} -o golly.rle '{}'",
        file.display()
    ));
    runs(folder, "golly.rle")
}

fn by_us(folder: &Folder, arguments: &str) -> (Value, String) {
    let report = folder.json(&format!("run {arguments} --crop -o ours.rle"));
    (report["cells"].clone(), runs(folder, "ours.rle"))
}

#[test]
fn every_pattern_of_the_collection_runs_as_in_golly_or_is_refused_by_name() {
    let mut files = files_under(Path::new("/usr/share/golly/Patterns"));
    files.retain(|file| !["lua", "zip", "py"].iter().any(|other| file.extension().unwrap() == *other));
    assert_eq!(files.len(), 341);
    // Each of these two has 10⁸ cells, and takes minutes. The second is past the limit.
    let is_thorough = std::env::var_os("TERRAKILN_SEEDS").is_some();
    files.retain(|file| {
        is_thorough
            || !["metapixel-parity64.mc.gz", "metapixel-p216-gun.mc.gz"]
                .iter()
                .any(|name| file.ends_with(name))
    });
    let refusal = |folder: &mut Folder, (index, file): (usize, &PathBuf)| {
        let bytes = std::fs::read(file).unwrap();
        let is_large = file.extension().unwrap() == "gz" || bytes.len() > 100_000;
        let backend = if !is_large && (index % 16 == 0 || file.to_string_lossy().contains("Bounded")) {
            "gpu"
        } else {
            "cpu"
        };
        let life = format!("--step 'life steps={}'", if is_large { 3 } else { 41 });
        let run = format!("run '{}' {life} --backend {backend} --json", file.display());
        let output = folder.command(&format!("{run} --crop -o ours.rle")).output().unwrap();
        let Ok(report) = serde_json::from_slice::<Value>(&output.stdout) else {
            return Some(stderr(&output));
        };
        let cells = &report["cells"];
        let theirs =
            by_golly(folder, file, cells["rule"].as_str().unwrap(), cells["generation"].as_u64().unwrap());
        assert!(runs(folder, "ours.rle") == theirs, "{run}");
        None
    };
    let refusals: Vec<_> = files.par_iter().enumerate().map_init(Folder::new, refusal).flatten().collect();
    let naming = |cause: &str| refusals.iter().filter(|message| message.contains(cause)).count();
    let too_large = usize::from(is_thorough);
    assert_eq!(
        [naming("Golly's JvN algorithm"), naming("limit of 4194304 tiles"), refusals.len()],
        [18, too_large, 18 + too_large],
        "{refusals:#?}"
    );
}

/// Writes a soup, and checks that it goes on alike in both. Golly then takes our result on, as we do.
fn check_soup(folder: &Folder, rule: &str, cells: &str, more: &str, steps: u64) {
    let size = if rule.contains(":T0,") {
        "--size 41x33"
    } else if rule.contains(":P37,0") {
        "--size 37x30"
    } else if rule.contains(':') {
        ""
    } else {
        "--size 40x35"
    };
    let plane = if rule.contains(':') { "" } else { "edges=none" };
    let life = format!("--step 'life rule={rule} {plane} {more}");
    let start = format!("{size} --step 'cells {cells}' {life}");
    folder.run(&format!("run --backend cpu {start} steps=0' -o start.rle"));
    let (report, ours) = by_us(folder, &format!("--backend cpu {start} steps={steps}'"));
    let name = report["rule"].as_str().unwrap();
    assert_eq!(ours, by_golly(folder, &folder.path("start.rle"), name, steps), "{rule}");
    if rule.contains(':') {
        let crop = if rule.contains(",0") || rule.contains(":T0") { "--crop" } else { "" };
        folder.run(&format!("run --backend gpu {start} steps={}' {crop} -o half.rle", steps / 2));
        assert_eq!(
            ours,
            by_golly(folder, &folder.path("half.rle"), name, steps),
            "{rule}, continued by Golly"
        );
        let rest = format!("--backend cpu half.rle --step 'life steps={} {more}'", steps - steps / 2);
        assert_eq!(ours, by_us(folder, &rest).1, "{rule}, continued by us");
    }
}

#[test]
fn each_of_hensels_letters_and_each_notation_runs_as_in_golly() {
    let folder = Folder::new();
    let letters = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
    for (count, letters) in (1..).zip(letters) {
        for letter in letters.chars() {
            check_soup(&folder, &format!("B{count}{letter}/S{count}-{letter}"), "density=0.5", "", 1);
        }
    }
    for rule in [
        "B2/S34H",
        "B13/S012V",
        "W30",
        "12-a/2ik3/7",
        "23/2/5H",
        "MAPARYXfhZofugWaH7oaIDogA",
        "MAPHmZ4qQ",
        "B03/S23",
        "B0124-k/S1c25",
        "B0123478/S01234678",
        "R3,C4,M0,S5..12,B6..9,NC",
        "R6,C0,M1,S20..38,B20..28,NN",
    ] {
        check_soup(&folder, rule, "density=0.4", "", 7);
    }
}

/// The rule is not its own mirror image, so a seam that is turned the wrong way shows.
#[test]
fn every_surface_is_joined_as_in_golly() {
    let folder = Folder::new();
    let mut roll = dice(5);
    let rule = String::from_iter(
        ['M', 'A', 'P', 'F']
            .into_iter()
            .chain((0..84).map(|_| (b'A' + roll(0, 25) as u8) as char))
            .chain(['A']),
    );
    for suffix in [
        "P37,40",
        "T64,32",
        "T5,3",
        "T70+9,33",
        "T37,45-4",
        "T0,33",
        "P37,0",
        "K40*,33",
        "K33,70*",
        "K40*+1,33",
        "K7,66*+1",
        "C67,35",
        "S65",
    ] {
        check_soup(&folder, &format!("{rule}:{suffix}"), "density=0.4", "", 30);
    }
    check_soup(&folder, "345/2/4:T100+3,99", "density=0.1", "", 100);
    check_soup(&folder, "R5,C0,M1,S34..58,B34..45,NM:T200,141", "density=0.5", "", 30);
}

#[test]
fn every_rule_file_and_every_built_in_rule_runs_a_soup_as_in_golly() {
    let files = Path::new(RULES).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let stated = files.filter_map(|file| {
        let text = String::from_utf8_lossy(&std::fs::read(&file).ok()?).into_owned();
        let states = text
            .lines()
            .find_map(|line| line.strip_prefix("n_states:").or(line.strip_prefix("num_states=")))?;
        Some((file.file_stem()?.to_str()?.to_owned(), states.trim().to_owned(), format!("rules={RULES}")))
    });
    let built_in =
        [("WireWorld", 4), ("LifeHistory", 7), ("Langtons-Ant", 10), ("BriansBrain", 3), ("StarWars", 4)];
    let rules = Vec::from_iter(
        stated.chain(built_in.map(|(name, states)| (name.into(), states.to_string(), String::new()))),
    );
    assert!(rules.len() > 50);
    rules.par_iter().for_each_init(Folder::new, |folder, (name, states, more)| {
        check_soup(folder, name, &format!("density=0.6 states={states}"), more, 9);
    });
}

#[test]
fn every_symmetry_of_a_table_runs_as_in_golly() {
    let folder = Folder::new();
    let mut roll = dice(9);
    for (name, neighbours, symmetries) in [
        ("vonNeumann", 4, "rotate4 rotate4reflect reflect_horizontal permute"),
        ("Moore", 8, "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute"),
        ("hexagonal", 6, "rotate2 rotate3 rotate6 rotate6reflect permute"),
        ("oneDimensional", 2, "none reflect permute"),
    ] {
        for symmetry in symmetries.split(' ') {
            let mut text =
                format!("@RULE Drawn\n@TABLE\nn_states:3\nneighborhood:{name}\nsymmetries:{symmetry}\n");
            text += "var b={2,1}\nvar a={0,1}\n";
            text.extend((0..neighbours).map(|index| format!("var any{index}={{0,1,2}}\n")));
            for _ in 0..6 {
                let term = |index| match roll(0, neighbours + 2) {
                    0 => "a".into(),
                    1 | 2 => roll(0, 2).to_string(),
                    _ => format!("any{index}"),
                };
                let terms = Vec::from_iter((1..neighbours).map(term)).join(",");
                text += &format!("{},b,{terms},{}\n", roll(0, 2), ["0", "1", "b"][roll(0, 2) as usize]);
            }
            folder.write("Drawn.rule", text);
            check_soup(&folder, "Drawn", "density=0.6 states=3", "", 3);
        }
    }
}

#[test]
fn gollys_macrocell_and_rle_of_many_states_load_as_ours_do() {
    let folder = Folder::new();
    let ours = folder.json(
        "run --backend cpu --size 50 --step 'cells states=256' --step 'life steps=3 rule=2/23/256' -o a.rle",
    );
    for name in ["b.mc", "b.rle"] {
        folder.tool(&format!("bgolly -q -q -a Generations -m 3 -o {name} a.rle"));
        assert_eq!(
            folder.json(&format!("run --backend cpu {name}"))["cells"]["digest"],
            ours["cells"]["digest"],
            "{name}"
        );
    }
}
