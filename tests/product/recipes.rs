//! Reading, saving and editing recipes.

use terrakiln::{Backend, Recipe, World};

use crate::support::{Folder, layers, recipe, world};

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
        "version = 1",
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
    let [whole, cut] = [saved.clone(), [parts[0], parts[3], parts[4]].join("[[step]]")]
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
