//! Reading, saving and editing recipes. Two recipes count as the same if they give the same digests.

use terrakiln::{Backend, Recipe, World};

use crate::support::{Folder, field, heights, heights_of, layers, min_max, recipe, world};

/// A recipe as a person would type it, with comments on their own lines and after values.
const TYPED: &str = "\
# Hills for level one
size = [40, 30]  # small
seed = 5

# The large shapes
[[step]]
op = \"fault\"
count = 20  # more is rougher

[[step]]
op = \"smooth\"
";

#[test]
fn a_saved_recipe_keeps_its_comments_and_replays() {
    let folder = Folder::new();
    folder.write("a.toml", TYPED);
    let first =
        folder.json("run a.toml --seed 9 --step fault --step 'life rule=highlife heights=keep' -o b.toml");
    assert_eq!(layers(&folder.json("run b.toml -o c.toml")), layers(&first));
    let saved = folder.text("b.toml");
    for kept in [
        "# Hills for level one",
        "# small",
        "# The large shapes",
        "# more is rougher",
        "version = 2",
        "variant = 1",
    ] {
        assert!(saved.contains(kept), "{kept} in {saved}");
    }
    assert_eq!(folder.text("c.toml"), saved);
}

#[test]
fn a_recipe_as_people_save_it_equals_the_clean_one() {
    let folder = Folder::new();
    let run = |bytes: Vec<u8>| {
        folder.write("my récipe.toml", bytes);
        layers(&folder.json("run --backend cpu 'my récipe.toml'"))
    };
    let clean = run(TYPED.into());
    let marked = format!("\u{feff}{TYPED}");
    assert_eq!(run(marked.encode_utf16().flat_map(u16::to_le_bytes).collect()), clean);
    assert_eq!(run([b"# caf\xe9\n", TYPED.as_bytes()].concat()), clean);
    for (from, to) in
        [("\n", "\r\n"), ("# Hills", "\u{feff}#"), ("fault", "Fault"), ("20", "20.0"), ("= 5", "= \"5\"")]
    {
        assert_eq!(run(TYPED.replace(from, to).into()), clean, "{to:?}");
    }
}

#[test]
fn the_largest_seed_survives_saving() {
    let recipe: Recipe = format!("seed = {}", u64::MAX).parse().unwrap();
    assert_eq!(recipe.to_string().parse::<Recipe>().unwrap().seed, u64::MAX);
}

#[test]
fn deleting_a_saved_step_rerolls_no_other() {
    let saved = recipe("size = 50", &["random", "fault", "random", "fault"]).to_string();
    let parts: Vec<_> = saved.split("[[step]]").collect();
    let without_first_two = [parts[0], parts[3], parts[4]].join("[[step]]");
    // The second `random` replaces all that the first two steps made.
    let [whole, cut] = [saved.clone(), without_first_two]
        .map(|text| World::run(&text.parse().unwrap(), &Backend::Cpu).unwrap().heights().unwrap().digest());
    assert_eq!(whole, cut);
    assert_ne!(whole, world("size = 50", &["random", "fault"]).heights().unwrap().digest());
}

#[test]
fn a_disabled_step_does_nothing() {
    let [with, without] = [&["random", "smooth enabled=false"][..], &["random"]]
        .map(|steps| world("", steps).heights().unwrap().digest());
    assert_eq!(with, without);
}

#[test]
fn version_1_has_its_own_defaults_written_out_and_no_version_has_the_newest() {
    let steps = "size = 33\nextent = 6000\nsea_level = 30\nstep = [{ op = 'noise', field = 'a' }, { op = 'noise' }, \
                 { op = 'area', field = 'b' }, { op = 'Erode' }, { op = 'scatter', name = 'pine' }]";
    let [old, new]: [Recipe; 2] =
        [format!("version = 1\n{steps}"), steps.into()].map(|text| text.parse().unwrap());
    let saved = old.to_string();
    for line in ["version = 2", "blank_value = 0", "base = -32768", "life_size = false"] {
        assert!(saved.contains(line), "{line} in {saved}");
        assert!(line == "version = 2" || !new.to_string().contains(line), "{line}");
    }
    assert_eq!(saved.parse::<Recipe>().unwrap().to_string(), saved);

    let [mut old, mut new] = [old, new].map(|recipe| World::run(&recipe, &Backend::Cpu).unwrap());
    let noise = heights_of("size = 33\nextent = 6000", &["noise"]);
    assert!(field(&mut old, "a") == noise && field(&mut new, "a") != noise);
    assert_eq!([min_max(&field(&mut old, "b")), min_max(&field(&mut new, "b"))], [[0.0, 0.0], [0.0, 1.0]]);
    assert!(heights(&mut old) == heights_of("size = 33\nextent = 6000", &["noise", "erode"]));
    assert!(heights(&mut new) == heights_of("size = 33\nextent = 6000", &["noise", "erode base=30"]));
    assert!(heights(&mut new) != heights(&mut old));
}
