//! Named fields, a recipe's `extent`, and the command line's ways of giving and changing a recipe.
//!
//! A *field* is a grid of numbers like the heights, with a name of its own. The *extent* is the length of the
//! grid's longer side. Most tests reach one result in two ways and compare them, such as a step on a named
//! field with the same step on the heights, or `--set` with an edit of the file.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};
use terrakiln::Recipe;

use crate::support::{
    Folder, assert_near, example_text, field, heights, heights_of, layers, recipe, stderr, world,
};

#[test]
fn every_step_on_heights_does_the_same_on_a_named_field_and_leaves_the_heights() {
    let stamp = concat!("stamp height=9 file='", env!("CARGO_MANIFEST_DIR"), "/assets/check/grey16.png'");
    let import = stamp.replace("stamp height", "import high");
    let steps = "noise,fault,random,erode,thermal,smooth,smooth radius=3,remap,curve,clamp high=40,terrace,falloff,warp,\
                 seamless,area,gradient,combine value=2,brush strokes=[{}],road grade=60,reset";
    for step in steps.split(',').chain([stamp, &import]) {
        let expected = heights_of("size = [41, 33]", &["noise", step]);
        // On the heights a second `noise` gets variant 1, so the named field is given the same.
        let variant = u32::from(step == "noise");
        let mut named = world(
            "size = [41, 33]",
            &[
                "fault count=3 variant=9",
                "noise field=a variant=0",
                &format!("{step} field=a variant={variant}"),
            ],
        );
        assert_eq!(field(&mut named, "a"), expected, "{step}");
        assert_eq!(
            heights(&mut named),
            heights_of("size = [41, 33]", &["fault count=3 variant=9"]),
            "{step}"
        );
    }
}

#[test]
fn a_new_mask_rerolls_no_mountain() {
    let folder = Folder::new();
    let height = |steps: &str| folder.json(&format!("run --backend cpu --size 33 {steps}"))["height"].clone();
    assert_eq!(height("--step 'noise field=m' --step noise"), height("--step noise"));
    folder.write("a.toml", "[[step]]\nop = 'noise'\nfield = 'm'\n[[step]]\nop = 'noise'");
    assert_eq!(height("a.toml"), height("--step noise"));
}

#[test]
fn a_field_cut_to_0_to_1_is_a_weight_and_with_a_bound_it_masks_as_the_heights_do() {
    let ramp = "gradient field=m from=[0,0] to=[1,0] low=-0.5 high=1.5";
    let row = |more: &str| {
        heights_of("size = [9, 2]", &[ramp, &format!("combine value=8 mask=m {more}")])[..9].to_vec()
    };
    assert_near(&row(""), &[0.0, 0.0, 0.0, 2.0, 4.0, 6.0, 8.0, 8.0, 8.0], 1e-3, "weights");
    assert_near(&row("mask_invert=true"), &[8.0, 8.0, 8.0, 6.0, 4.0, 2.0, 0.0, 0.0, 0.0], 1e-3, "inverted");
    assert_near(&row("mask_low=0.375"), &[0.0, 0.0, 0.0, 0.0, 8.0, 8.0, 8.0, 8.0, 8.0], 1e-3, "a bound");
    let [named, own] = ["copy", "HEIGHT"].map(|mask| {
        heights_of(
            "size = 33",
            &["noise", "combine field=copy with=height", &format!("clamp high=0 mask={mask} mask_low=48")],
        )
    });
    assert_eq!(named, own);
}

#[test]
fn combine_is_exact_in_every_mode_and_blends_two_terrains_under_a_mask() {
    let start = ["random min=-150 max=150", "random field=b min=-150 max=150 variant=1"];
    let mut both = world("size = [37, 9]", &start);
    let (a, b) = (heights(&mut both), field(&mut both, "b"));
    // A product is rounded down to a 65,536th, as in fixed point.
    let multiply = |a: f64, b: f64| (a * b * 65536.0).floor() / 65536.0;
    let add: fn(f64, f64) -> f64 = |a, b| a + b;
    let modes = [
        ("add", add),
        ("subtract", |a, b| a - b),
        ("multiply", multiply),
        ("min", f64::min),
        ("max", f64::max),
        ("replace", |_, b| b),
    ];
    for (mode, truth) in modes {
        let with = |other: &str| {
            heights_of("size = [37, 9]", &[start[0], start[1], &format!("combine {other} mode={mode}")])
        };
        assert_eq!(with("with=b"), Vec::from_iter(a.iter().zip(&b).map(|(a, b)| truth(*a, *b))), "{mode}");
        assert_eq!(with("value=-2.5"), Vec::from_iter(a.iter().map(|a| truth(*a, -2.5))), "{mode}");
        assert_eq!(with("with=height"), Vec::from_iter(a.iter().map(|a| truth(*a, *a))), "{mode}");
    }
    let blended = heights_of(
        "size = [37, 9]",
        &[start[0], start[1], "combine field=m value=0.25", "combine with=b mode=replace mask=m"],
    );
    assert_near(&blended, &Vec::from_iter(a.iter().zip(&b).map(|(a, b)| 0.75 * a + 0.25 * b)), 1e-4, "blend");
    let mut saturated = world("size = 5", &["combine value=300", "combine value=-300 mode=multiply"]);
    assert_eq!(heights(&mut saturated), [-32768.0; 25]);
    assert!(saturated.warnings().unwrap()[0].message().contains("saturated"));
}

#[test]
fn fields_are_reported_and_written_though_they_are_let_go_early() {
    let folder = Folder::new();
    let steps = [
        "noise field=a",
        "combine field=b with=a",
        "gradient field=a",
        "derive field=flow kind=flow from=b",
        "combine with=a",
        "erode",
    ];
    let line =
        format!("run --backend cpu --size 33 {}", steps.map(|step| format!("--step '{step}'")).join(" "));
    let report =
        folder.json(&format!("{line} -o field:b=b.tif -o field:a=a.png -o FIELD:height=h.r16 -o same.r16"));
    let mut kept = world("size = 33", &steps);
    assert_eq!(Vec::from_iter(kept.field_names()), ["a", "b", "flow"]);
    assert_eq!(Vec::from_iter(report["fields"].as_object().unwrap().keys()), ["a", "b", "flow"]);
    for name in ["a", "b", "flow"] {
        assert_eq!(report["fields"][name]["digest"], kept.field(name).unwrap().digest(), "{name}");
    }
    assert_eq!(folder.json(&line)["fields"], report["fields"]);
    assert_eq!((&report["fields"]["a"]["min"], &report["fields"]["a"]["max"]), (&json!(0.0), &json!(1.0)));
    assert_near(&crate::support::imported(&folder.path("b.tif"), ""), &field(&mut kept, "b"), 1e-4, "b.tif");
    let (_, samples) = folder.png("a.png");
    assert_eq!([&samples[..2], &samples[samples.len() - 2..]], [[255, 255], [0, 0]]);
    folder.run("run --backend cpu --size 2 --step 'combine field=m value=0.75' -o field:m=m.r16");
    assert_eq!(folder.read("m.r16"), [49_151u16.to_le_bytes(); 4].concat(), "a mask is not stretched");
    assert_eq!(folder.read("h.r16"), folder.read("same.r16"));
}

#[test]
fn a_picture_becomes_a_mask_whether_it_is_on_black_or_on_nothing() {
    let folder = Folder::new();
    let pictures = [
        (png::ColorType::Grayscale, &[0, 51, 255, 255][..]),
        (png::ColorType::GrayscaleAlpha, &[255, 0, 255, 51, 255, 255, 255, 255]),
    ];
    for (kind, samples) in pictures {
        let mut encoder = png::Encoder::new(std::fs::File::create(folder.path("m.png")).unwrap(), 2, 2);
        encoder.set_color(kind);
        encoder.write_header().unwrap().write_image_data(samples).unwrap();
        let import = format!("import field=m file='{}'", folder.path("m.png").display());
        let mut masked = world("", &[&import, "combine value=10 mask=m"]);
        assert_near(&heights(&mut masked), &[0.0, 2.0, 10.0, 10.0], 1e-3, "the mask");
        assert_eq!(masked.warnings().unwrap(), []);
    }
    let terrain = concat!("import file='", env!("CARGO_MANIFEST_DIR"), "/assets/check/utm.tif'");
    let mask = format!("import field=m file='{}'", folder.path("m.png").display());
    let [alone, masked] = [&[terrain][..], &[&mask, terrain]].map(|steps| world("", steps));
    assert_eq!(
        (masked.size(), masked.cell_size()),
        (alone.size(), alone.cell_size()),
        "the terrain sets the grid"
    );
}

#[test]
fn an_extent_gives_the_same_landscape_at_any_size() {
    let text = example_text("village");
    let [coarse, fine] = [257, 1025].map(|side| {
        let mut recipe: Recipe = text.parse().unwrap();
        recipe.size = Some(side.to_string().parse().unwrap());
        assert_eq!(recipe.cell_size(), 4000.0 / f64::from(side - 1));
        heights(&mut terrakiln::World::run(&recipe, &terrakiln::Backend::Cpu).unwrap())
    });
    let relief = fine.iter().copied().fold(f64::MIN, f64::max);
    // Every fourth point of the fine grid is a point of the coarse one.
    let differences = (0..257 * 257).map(|at| (coarse[at] - fine[at / 257 * 4 * 1025 + at % 257 * 4]).abs());
    let mean_difference = differences.sum::<f64>() / (257.0 * 257.0);
    assert!(mean_difference < 0.01 * relief, "{mean_difference} of {relief}");

    for step in [
        "warp",
        "seamless",
        "smooth radius=100",
        "curve low=0 high=96",
        "area radius=70",
        "brush strokes=[{tool='smooth',radius=250}]",
    ] {
        let [coarse, fine] = [129, 513]
            .map(|side| heights_of(&format!("size = {side}\nextent = 1000"), &["noise octaves=4", step]));
        let shared = Vec::from_iter((0..129 * 129).map(|at| fine[at / 129 * 4 * 513 + at % 129 * 4]));
        assert_near(&coarse, &shared, 0.5, step);
    }
}

#[test]
fn an_extent_is_saved_keeps_the_shape_and_gives_way_to_the_command_line() {
    let folder = Folder::new();
    folder.write("a.toml", "size = [65, 33]\nextent = 640 # metres\n[[step]]\nop = 'noise'");
    let grid = |more: &str| {
        let report = folder.json(&format!("run a.toml --backend cpu {more}"));
        json!([report["size"], report["cell_size"]])
    };
    assert_eq!(grid("--size 129 -o b.toml"), json!([[129, 65], 5.0]));
    let saved = folder.text("b.toml");
    assert!(saved.contains("extent = 640 # metres") && !saved.contains("cell_size"), "{saved}");
    assert_eq!(grid("--size 33x129"), json!([[33, 129], 5.0]));
    assert_eq!(grid("--cell-size 2 -o c.toml"), json!([[65, 33], 2.0]));
    assert_eq!(folder.json("run c.toml --backend cpu --extent 64")["cell_size"], 1.0);
    folder.refuses("run a.toml --extent 5 --cell-size 2", &["--extent", "--cell-size"]);
    folder.refuses("run a.toml --extent 1e8", &["extent", "cell_size", "32767"]);
    folder.write("a.toml", "cell_size = 2\nextent = 640");
    folder.refuses("run a.toml", &["line 2", "extent", "cell_size", "both"]);
}

#[test]
fn set_does_what_editing_the_file_would() {
    let folder = Folder::new();
    let file = |first: &str, second: &str| {
        format!("size = 33\n[[step]]\nop = 'noise'\n{first}\n[[step]]\nop = 'noise'\n{second}")
    };
    let outcome = |line: &str| {
        let report = folder.json(&format!("run --backend cpu {line}"));
        [layers(&report), report["fields"].clone()]
    };
    folder.write("a.toml", file("scale = 5 # broad", ""));
    for (settings, first, second) in [
        ("--set 2.kind=ridged --set 1.scale=2", "scale = 2", "kind = 'ridged'"),
        ("--set 1.scale=", "", ""),
        ("--set 2.mask=height --set 2.mask_low=40", "scale = 5", "mask = 'height'\nmask_low = 40"),
        ("--set 1.field=m", "scale = 5\nfield = 'm'", ""),
        ("--set 2.variant=0 --set 1.enabled=false", "enabled = false", "variant = 0"),
    ] {
        folder.write("b.toml", file(first, second));
        assert_eq!(outcome(&format!("a.toml {settings}")), outcome("b.toml"), "{settings}");
    }
    folder.run(
        "run a.toml --backend cpu --step area --set '3.points=[[0, 0], [1, 1]]' --set 1.scale=7 -o c.toml",
    );
    for line in ["scale = 7 # broad", "points = [[0, 0], [1, 1]]"] {
        assert!(folder.text("c.toml").contains(line), "{line}");
    }
    for (setting, mentions) in [
        ("0.scale=2", &["no step 0", "from 1"][..]),
        ("3.scale=2", &["no step 3", "are 2"]),
        ("scale=2", &["scale=2", "2.strength"]),
        ("2.scael=2", &["step 2 (noise)", "`scale`"]),
        ("2.scael=", &["step 2 (noise)", "`scale`"]),
        ("1.scale=0", &["step 1 (noise)", "1 to 128"]),
    ] {
        folder.refuses(&format!("run a.toml --set {setting}"), mentions);
    }
}

#[test]
fn a_recipe_comes_from_standard_input_however_it_is_encoded() {
    let folder = Folder::new();
    let piped = |bytes: &[u8]| {
        let mut command = folder.command("run - --backend cpu --json");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(bytes).unwrap();
        child.wait_with_output().unwrap()
    };
    let text = "\u{feff}size = 20\r\n[[step]]\r\nop = 'noise'";
    for bytes in [text.into(), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))] {
        let report: Value = serde_json::from_slice(&piped(&bytes).stdout).unwrap();
        assert_eq!(layers(&report), layers(&folder.json("run --backend cpu --size 20 --step noise")));
    }
    let refused = piped(b"\nsise = 3");
    assert!(refused.status.code() == Some(2) && stderr(&refused).contains("standard input: line 2"));
}

#[test]
fn ops_as_json_lists_what_the_parser_takes() {
    let listed: Value = serde_json::from_slice(&Folder::new().run("ops --json").stdout).unwrap();
    let ops = listed["ops"].as_array().unwrap();
    let documented = include_str!("../../docs/steps.md").lines().filter_map(|line| line.strip_prefix("## "));
    assert_eq!(
        Vec::from_iter(documented.filter(|name| !name.starts_with("every"))),
        Vec::from_iter(ops.iter().map(|op| op["name"].as_str().unwrap())),
        "docs/steps.md is out of date: run scripts/regenerate"
    );

    // A step that states every listed default does the same as one that states none.
    let road = ops.iter().find(|op| op["name"] == "road").unwrap()["parameters"].as_array().unwrap();
    let given = road.iter().filter(|param| !param["default"].is_null());
    let text = String::from_iter(
        given.map(|param| format!(" {}={}", param["name"].as_str().unwrap(), param["default"])),
    );
    assert!(text.contains(" width=8 grade=10 ") && text.contains(r#" field="height" mask="none""#), "{text}");
    assert_eq!(
        heights_of("size = 40", &["noise height=2", &format!("road{text}")]),
        heights_of("size = 40", &["noise height=2", "road"])
    );
    assert_eq!(json!([road[2]["type"], road[2]["min"], road[2]["max"]]), json!(["number", 0.1, 60.0]));
}

#[test]
fn bad_names_are_refused_with_the_step_and_the_cause() {
    let folder = Folder::new();
    for (arguments, mentions) in [
        ("--step 'noise mask=hils'", &["step 2 (noise)", "did you mean `hills`"][..]),
        ("--step 'noise mask=slpoe mask_low=3'", &["step 2 (noise)", "did you mean `slope`"]),
        ("--step 'combine with=heigth'", &["step 2 (combine)", "did you mean `height`"]),
        (
            "--step 'derive from=later' --step 'noise field=later'",
            &["step 2 (derive)", "`later`", "until step 3"],
        ),
        ("--step 'noise field=own mask=own'", &["step 2 (noise)", "`own`"]),
        ("--step 'noise mask=hills' --set 1.enabled=false", &["step 2 (noise)", "`hills`", "switched off"]),
        ("--step 'noise field=Hills'", &["Hills", "lower-case"]),
        ("--step 'noise field=a-b'", &["a-b", "lower-case"]),
        ("--step 'noise field=slope'", &["slope", "taken"]),
        ("--step 'combine with=cells'", &["cells", "taken"]),
        ("--step 'road field=road'", &["field = road"]),
        ("--step combine", &["with", "value"]),
        ("--step 'combine with=hills value=1'", &["not both"]),
        ("--step 'cells field=a'", &["field"]),
        ("-o field:hils=a.png", &["a.png", "did you mean `hills`"]),
        ("-o field:hills=a.rle", &["a.rle", ".tif"]),
        ("-o field:hills", &["field:hills", "names no file"]),
    ] {
        folder
            .refuses(&format!("run --backend cpu --size 9 --step 'noise field=hills' {arguments}"), mentions);
    }
    let many = Vec::from_iter((0..257).map(|number| format!("combine value=1 field=f{number}")));
    let run = |count: usize| {
        terrakiln::World::run(
            &recipe("size = 2", &Vec::from_iter(many[..count].iter().map(String::as_str))),
            &terrakiln::Backend::Cpu,
        )
    };
    assert!(run(256).is_ok());
    let refusal = run(257).err().unwrap().to_string();
    assert!(refusal.contains("step 257 (combine): a recipe may name at most 256"), "{refusal}");
}

/// 250 fields of this size would take a quarter of a terabyte.
#[test]
fn fields_that_are_needed_at_once_count_towards_memory() {
    let folder = Folder::new();
    let steps = |form: fn(u32) -> String| {
        String::from_iter((0..250).map(|number| format!("[[step]]\nop = 'combine'\n{}\n", form(number))))
    };
    let writes = steps(|number| format!("field = 'f{number}'\nvalue = 1"));
    folder
        .write("a.toml", format!("size = 16385\n{writes}{}", steps(|number| format!("with = 'f{number}'"))));
    folder.refuses("run a.toml --backend cpu", &["needs 25", "MiB", "fewer fields"]);
    // Fields that no later step reads are released at once, so this run is refused only for its output.
    folder.write("a.toml", format!("size = 16385\n{writes}"));
    folder.refuses("run a.toml --backend cpu -o nowhere/a.tif", &["nowhere"]);
}
