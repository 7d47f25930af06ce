//! Mangled and oversized input gives a result or a refusal, and never a panic. A full disk loses nothing.
//!
//! The first tests are a simple fuzzer: they make a few random edits to valid files and recipes, and load
//! each through the library. The last ones run the command under a shell's limits on memory and on the size
//! of a file.

use std::io::Write;

use rayon::prelude::*;
use terrakiln::{Backend, Error, Recipe, World};

use crate::rule_files::{DRIFT, FALL};
use crate::support::{Folder, dice, samples, seeds};

/// Bits of text that are likely to trip a parser when they are put into valid input.
const FRAGMENTS: [&str; 26] = [
    "-",
    "0",
    "9",
    "999999999999999999999",
    "1e308",
    "-1",
    "nan",
    "\"",
    "'",
    "[",
    "]",
    "{",
    "}",
    "=",
    "$",
    "!",
    "#",
    "\n",
    " ",
    ":",
    "/",
    ",",
    "é",
    "\u{feff}",
    "\0",
    "null",
];

/// A copy of `clean` with one to three random edits. Each deletes, overwrites or inserts a few bytes.
fn mangle(clean: &[u8], seed: u64) -> Vec<u8> {
    let mut roll = dice(seed);
    let mut bytes = clean.to_vec();
    for _ in 0..roll(1, 3) {
        let start = roll(0, bytes.len() as u32) as usize;
        let end = bytes.len().min(start + (roll(0, 1) * roll(0, 6)) as usize);
        let replacement = match roll(0, 3) {
            0 => Vec::new(),
            1 => vec![roll(0, 255) as u8; end - start],
            _ => FRAGMENTS[roll(0, 25) as usize].into(),
        };
        bytes.splice(start..end, replacement);
    }
    bytes
}

/// For each seed, mangles one of the `clean` inputs and runs the `recipe` that is made of it. None may panic,
/// some must load and some must be refused. `quick` is the usual count of seeds.
fn survive(
    clean: &[Vec<u8>],
    quick: u64,
    recipe: impl Fn(Vec<u8>, &Folder) -> terrakiln::Result<Recipe> + Sync,
) {
    let outcomes = seeds(quick).into_par_iter().map_init(Folder::new, |folder, seed| {
        let bytes = mangle(&clean[seed as usize % clean.len()], seed);
        let run = || recipe(bytes.clone(), folder).and_then(|recipe| World::run(&recipe, &Backend::Cpu));
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)) {
            Ok(Ok(_)) => true,
            Ok(Err(Error::Input(_))) => false,
            _ => panic!("seed {seed}: {:.300}", String::from_utf8_lossy(&bytes)),
        }
    });
    let was_loaded: Vec<bool> = outcomes.collect();
    assert!(was_loaded.contains(&true) && was_loaded.contains(&false));
}

/// A maker of recipes for [`survive`], which writes the bytes to the file `name` and reads it in one step.
/// `step` is the op and the parameter that takes the path, such as `import file`.
fn loading(step: &str, name: &'static str) -> impl Fn(Vec<u8>, &Folder) -> terrakiln::Result<Recipe> {
    move |bytes, folder| {
        folder.write(name, bytes);
        let mut recipe: Recipe = "size = 40".parse()?;
        recipe.push(format!("{step}='{}'", folder.path(name).display()).parse()?)?;
        Ok(recipe)
    }
}

/// The bytes of each sample in `tests/samples/{kind}`.
fn files(kind: &str) -> Vec<Vec<u8>> {
    samples(kind).into_iter().map(|(path, _)| std::fs::read(path).unwrap()).collect()
}

#[test]
fn patterns() {
    let bounded = b"#CXRLE Pos=-3,0 Gen=7\nx = 2, y = 1, rule = B3/S23:T40,40\n2o!".to_vec();
    survive(&[files("life"), vec![bounded]].concat(), 6000, loading("pattern file", "a.rle"));
}

#[test]
fn patterns_of_many_states() {
    let clean = [
        "#CXRLE Pos=-3,0\nx = 9, y = 2, rule = 2/23/256:K40*+1,40\n2A.pAyO$3xB!",
        "x = 3, y = 1, rule = R2,C3,M1,S1..4,B2..3,NC:T40,40\nA.B!",
        "[M2]\n#R WireWorld:T0,40\n1 0 3 2 1\n2 1 0 0 1\n3 2 2 0 2\n4 0 3 3 0\n",
        "#MCell 4.00\n#GAME Generations\n#RULE 345/2/60\n#BOARD 40x40\n#WRAP 1\n#L 2A.aB$bC\n",
    ];
    survive(&clean.map(Vec::from), 4000, |bytes, folder| {
        let mut recipe = loading("pattern file", "a.rle")(bytes, folder)?;
        recipe.push("life steps=2".parse()?)?;
        Ok(recipe)
    });
}

#[test]
fn rule_files() {
    let clean = [
        DRIFT,
        FALL,
        include_str!("../../assets/rules/WireWorld.rule"),
        include_str!("../../assets/rules/Langtons-Ant.rule"),
    ];
    survive(&clean.map(Vec::from), 4000, |bytes, folder| {
        folder.write("A.rule", bytes);
        let mut recipe: Recipe = "size = 9\n[[step]]\nop = 'cells'\nstates = 5".parse()?;
        recipe.push(format!("life rule=A rules='{}'", folder.path("").display()).parse()?)?;
        Ok(recipe)
    });
}

#[test]
fn heightmaps() {
    for name in ["a.raw", "a.tif"] {
        survive(&files("height"), 1500, loading("import file", name));
    }
}

#[test]
fn elevation_models() {
    for name in ["a.tga", "a.xyz"] {
        survive(&files("elevation"), 4000, loading("import file", name));
    }
}

#[test]
fn levels_and_catalogues() {
    let folder = Folder::new();
    let small = "level width=400 height=400 asteroids=[{size=\"small\",type=\"red\"}] \
                 resources=[{type=\"red\"}] entities=[{rule=\"SCRAP\"}]";
    folder.run(&format!("run --backend cpu --step '{small} destruction=[{{kind=\"bullets\"}}]' -o a.json"));
    survive(
        &[folder.read("a.json"), folder.text("a.json").replace("colliders", "other").into()],
        3000,
        loading("level file", "a.json"),
    );
    survive(
        &[include_bytes!("../../assets/levels/catalogue.toml").into()],
        500,
        loading(&format!("{small} catalogue"), "a.toml"),
    );
}

#[test]
fn flows() {
    let clean = [
        include_str!("../../assets/flows/cycle.txt"),
        "a[key=x,y] -[secret, lock=x]-> \"b, c\" <- a2 – a; a2 -[lock=y]- exit - \"b, c\" # note",
    ];
    survive(&clean.map(Vec::from), 2000, |bytes, _| {
        let step = serde_json::json!({ "flow": String::from_utf8_lossy(&bytes), "width": 48, "height": 36 });
        let mut recipe = Recipe::default();
        recipe.push(terrakiln::Step::from_values("dungeon", &step)?)?;
        Ok(recipe)
    });
}

#[test]
fn steps_rules_and_recipes() {
    let steps = [
        "life rule=B36/S23 edges=dead",
        "life rule=23/3",
        "life rule=B2-ac3i/S12/C4:T9+2,9",
        "life rule=MAPHmZ4qQ==/3:S9",
        "life rule=R2,C0,M1,S1..4,B2..3,NN edges=none",
        "pattern rle='bo$2bo!' x=1",
        "noise kind=ridged warp=1 mask=slope mask_low=3",
        "terrace step=2",
        "remap low=-9 high=9",
        "area points=[[0.1,0.1],[0.9,0.2],[0.5,1.9]] radius=1e3 soft=0.1 field=a",
        "brush strokes=[{tool='smooth',points=[[0.1,0.1],[1,-1]],radius=2e1},{tool='flatten',radius=1e-3}]",
        "gradient from=[0.5,0.5] to=[0.501,0.5] low=-3e4 high=3e4 mode=multiply",
        "road points=[[0,0],[1,1],[0.5,0.5]] width=1e-1 grade=1 base=1",
        "curve points=[[0,1],[0.1,0],[1,1]] low=1 high=1",
        "warp by=height distance=1e6",
        "seamless margin=0.01",
    ];
    survive(&steps.map(Vec::from), 6000, |bytes, _| {
        let mut recipe: Recipe = "size = 9".parse()?;
        recipe.push(String::from_utf8_lossy(&bytes).parse()?)?;
        Ok(recipe)
    });
    // The mangled examples are read, saved and read again, but an empty recipe is run in their place.
    survive(&Vec::from_iter(Recipe::examples().map(|(_, text)| text.into())), 3000, |bytes, _| {
        let recipe: Recipe = String::from_utf8_lossy(&bytes).parse()?;
        assert_eq!(recipe.to_string().parse::<Recipe>().unwrap().steps().len(), recipe.steps().len());
        Ok(Recipe::default())
    });
}

/// Runs the command in a shell, after the shell commands in `limits`. Returns its exit status and its
/// messages.
#[cfg(target_os = "linux")]
fn limited(folder: &Folder, limits: &str, arguments: &str) -> (Option<i32>, String) {
    let script = format!("{limits}; exec \"$0\" run --backend cpu {arguments}");
    let output = std::process::Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_terrakiln")])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    (output.status.code(), crate::support::stderr(&output))
}

#[test]
#[cfg(target_os = "linux")]
fn input_past_the_limits_is_refused_in_4_gib() {
    let folder = Folder::new();
    folder.write("long.rle", "1000000000000000000o!");
    // Each node of this macrocell file is four of the one before, so the last is 2^61 cells wide.
    let nodes = String::from_iter((4..62).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)));
    folder.write("deep.mc", format!("[M2]\n*$\n{nodes}"));
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    member.write_all(&vec![b' '; 8 << 20]).unwrap();
    folder.write("endless.gz", member.finish().unwrap().repeat(700));
    let mut vast = Vec::new();
    // This PNG has a header and no pixels.
    let _ = png::Encoder::new(&mut vast, 1_000_000, 1_000_000).write_header();
    folder.write("vast.png", vast);
    for (arguments, mention) in [
        ("long.rle", "65536"),
        ("deep.mc", "65536"),
        ("endless.gz", "2 GiB"),
        ("vast.png", "16385"),
        ("--size 99999999999 --step cells", "65536"),
        ("--step 'dungeon width=5000'", "4096"),
        (
            "--step 'level asteroids=[{size=\"tiny\",type=\"red\",count=6000},{size=\"tiny\",type=\"red\",count=6000}]'",
            "10000",
        ),
    ] {
        let (code, message) = limited(&folder, "ulimit -v 4194304", arguments);
        assert!(code == Some(2) && message.contains(mention), "{arguments}: {message}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_largest_map_is_written_without_being_held() {
    let folder = Folder::new();
    // Each thread's stack counts towards the limit.
    let limits = "export RAYON_NUM_THREADS=2; ulimit -d 290000";
    let (code, message) =
        limited(&folder, limits, "--step 'dungeon width=4096 height=4096' -o a.tmx -o a.tmj");
    assert_eq!(code, Some(0), "{message}");
    assert!(["a.tmx", "a.tmj"].iter().all(|name| folder.path(name).metadata().unwrap().len() > 100_000_000));
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_that_fails_part_way_leaves_the_earlier_file_whole() {
    let folder = Folder::new();
    for name in ["a.tif", "a.png", "a.exr", "a.glb"] {
        folder.write(name, "earlier");
        let (code, message) =
            limited(&folder, "trap '' XFSZ; ulimit -f 8", &format!("--step random -o {name}"));
        assert!(code == Some(1) && message.contains(&format!("cannot write {name}")), "{message}");
        assert!(folder.text(name) == "earlier" && !folder.names().iter().any(|name| name.starts_with('.')));
    }
}
