//! Making and unpacking parts must leave the world as it was, which these tests check by its digests.

use std::ops::Range;

use crate::base::Choice;
use crate::recipe::steps::BuiltInPart;
use crate::{Backend, Recipe, World};

/// Steps with comments, variables of each kind, repeated ops, and fields that cross from one to another.
const RECIPE: &str = r##"
size = 24
extent = 900
[variables]
peak = { value = 150, min = 20, max = 400, unit = "m", help = "the height of the tops" }
half = "peak / 2"
town = [0.3, 0.6]
style = { value = "ridged", choices = ["ridged", "dunes"] }
rough = true
tint = "#58683a"

# The land.
[[step]]
op = "noise"
kind = "{style}"
height = "peak" # the most

[[step]]
op = "area"
field = "pad"
points = ["town"]
radius = "extent / 5"
value = 1

[[step]]
op = "noise"
height = "half"
mask = "pad"
enabled = "rough"

[[step]]
op = "derive"
field = "steep"
enabled = false

[[step]]
op = "material"
name = "moss"
colour = "tint"
mask = "pad"

[[step]]
op = "noise"
"##;

fn digests(recipe: &Recipe) -> Vec<String> {
    pollster::block_on(World::run(recipe, &Backend::Cpu).unwrap().digests()).unwrap()
}

/// The digests of a recipe, which must also be those of its saved text.
fn saved_digests(recipe: &Recipe) -> Vec<String> {
    let saved = digests(&recipe.to_string().parse().unwrap());
    assert_eq!(saved, digests(recipe), "{recipe}");
    saved
}

fn grouped(recipe: &Recipe, range: Range<usize>) -> Recipe {
    let mut grouped = recipe.clone();
    grouped.make_part(range.clone(), "A part").unwrap();
    grouped.bind().unwrap();
    assert_eq!(grouped.steps.len(), recipe.steps.len() + 1 - range.len());
    grouped
}

/// A recipe with one of its parts unpacked, and the reasons why its world may differ.
fn unpacked(recipe: &Recipe, index: usize) -> (Recipe, String) {
    let mut unpacked = recipe.clone();
    let differences = unpacked.unpack_part(index).unwrap().differences;
    (unpacked, differences.join("; "))
}

fn ranges(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).flat_map(move |start| (start + 1..=count).map(move |end| start..end))
}

#[test]
fn any_range_of_steps_becomes_a_part_and_comes_back_with_the_same_world() {
    let recipe: Recipe = RECIPE.parse().unwrap();
    let expected = digests(&recipe);
    for range in ranges(recipe.steps.len()) {
        let part = grouped(&recipe, range.clone());
        assert_eq!(saved_digests(&part), expected, "{part}");
        let (again, differences) = unpacked(&part, range.start);
        assert_eq!((again.to_string(), differences), (recipe.to_string(), String::new()));
    }
}

#[test]
fn a_part_follows_the_recipes_variables_and_declares_them_with_their_ranges() {
    let mut recipe: Recipe = RECIPE.parse().unwrap();
    let mut part = grouped(&recipe, 0..3);
    let text = part.to_string();
    assert!(text.contains("recipe = '''\n") && text.contains("# The land.") && text.contains("# the most"));
    let definition = part.steps[0].part().unwrap().unwrap().definition.clone();
    assert_eq!(definition.variable("peak"), recipe.variable("peak"));
    assert!(definition.variable("tint").is_none());
    for recipe in [&mut recipe, &mut part] {
        recipe
            .set_variables(&serde_json::json!({ "peak": 300, "town": [0.7, 0.2], "style": "dunes" }))
            .unwrap();
    }
    assert_eq!(digests(&part), digests(&recipe));
}

#[test]
fn parts_nest_and_a_new_step_repeats_none_of_theirs() {
    let recipe: Recipe = RECIPE.parse().unwrap();
    let nested = grouped(&grouped(&grouped(&recipe, 2..6), 1..3), 0..2);
    assert_eq!(saved_digests(&nested), digests(&recipe));
    assert_eq!(nested.unused_variant("noise"), 3);
}

#[test]
fn the_examples_keep_their_worlds_when_their_steps_are_made_parts() {
    for (name, text) in Recipe::examples() {
        let mut recipe: Recipe = text.parse().unwrap();
        // An asteroid level is slow to build at any size of grid, and is left to the next test.
        if recipe.enabled_steps().any(|step| step.op() == "level") {
            continue;
        }
        recipe.set_detail(33).unwrap();
        recipe.bind().unwrap();
        let count = recipe.steps.len();
        // Thirds put a border on each side of the middle steps, and the whole then nests those parts.
        let mut parts = recipe.clone();
        for range in [2 * count / 3..count, count / 3..2 * count / 3, 0..count / 3] {
            if !range.is_empty() {
                parts = grouped(&parts, range);
            }
        }
        let parts = grouped(&parts, 0..parts.steps.len());
        assert_eq!(digests(&parts.to_string().parse().unwrap()), digests(&recipe), "{name}");
    }
}

#[test]
fn every_range_of_every_example_keeps_its_steps_values_and_random_numbers() {
    let runs = |recipe: &Recipe| {
        let run = |step: &crate::Step| (step.op(), step.values.clone(), format!("{:?}", step.setup(1).key));
        Vec::from_iter(recipe.enabled_steps().map(run))
    };
    for (name, text) in Recipe::examples() {
        let recipe: Recipe = text.parse().unwrap();
        for range in ranges(recipe.steps.len()) {
            let part = grouped(&recipe, range.clone());
            crate::world::Plan::check_order(&part).unwrap();
            assert!(runs(&part) == runs(&recipe), "{name} {range:?}");
        }
    }
}

#[test]
fn a_part_reads_the_files_of_steps_from_different_folders() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("inner");
    std::fs::create_dir(&inner).unwrap();
    std::fs::write(folder.path().join("a.rle"), "3o!").unwrap();
    std::fs::write(inner.join("a.rle"), "bo$2bo$3o!").unwrap();
    let text = "size = 16\nstep = [{ op = 'pattern', file = 'a.rle', mode = 'add' }]";
    let mut recipe = Recipe::parse_in(text, &inner).unwrap();
    recipe.push(Recipe::parse_in(text, folder.path()).unwrap().steps[0].clone()).unwrap();

    let part = grouped(&recipe, 0..2);
    let path = folder.path().join("saved.toml");
    crate::formats::save_recipe(&part, &path).unwrap();
    for same in [Recipe::open(&path).unwrap(), unpacked(&part, 0).0, part] {
        assert_eq!(digests(&same), digests(&recipe));
    }
}

/// A part with a knob and a field whose names the recipe around it has too, and with steps that have masks.
const MASKED: &str = r#"
size = 24
extent = 900
[variables]
lift = 40
wide = 300

[[step]]
op = "gradient"
field = "ramp"
high = 1

[[step]]
op = "noise"

[[step]]
op = "use"
mask = "ramp"
with = { wide = "lift", lift = "wide / 4" }
recipe = '''
[variables]
lift = { value = 10, max = 500 }
wide = 1
twice = "2 * lift + wide"

[[step]]
op = "area"
field = "ramp"
radius = "twice"
soft = 200
value = 1

[[step]]
op = "combine"
value = "lift"

[[step]]
op = "combine"
value = "wide"
mask = "ramp"

[[step]]
op = "material"
name = "scree"
mask = "slope"
mask_low = 10
'''
"#;

#[test]
fn unpacking_keeps_a_parts_mask_knobs_and_fields_apart_from_the_recipes() {
    let mut recipe: Recipe = MASKED.parse().unwrap();
    let (mut plain, differences) = unpacked(&recipe, 2);
    assert!(differences.is_empty() && !plain.to_string().contains("use"), "{differences}");
    assert_eq!(plain.variable("lift_2").unwrap().max, Some(500.0));
    for wide in [300, 120] {
        recipe.set_variable("wide", wide).unwrap();
        plain.set_variable("wide", wide).unwrap();
        let mut without_new_fields = saved_digests(&plain);
        without_new_fields.retain(|digest| !digest.starts_with("region") && !digest.starts_with("ramp_2"));
        assert_eq!(without_new_fields, digests(&recipe), "{plain}");
    }
}

#[test]
fn unpacking_says_when_the_world_changes() {
    let head = "size = 24\n[[step]]\nop = 'hydraulic'\n[[step]]\nop = 'use'\n";
    for (rest, reason) in [
        ("recipe = \"step = [{ op = 'noise' }]\"", "random numbers"),
        ("own_seed = false\nrecipe = \"step = [{ op = 'hydraulic' }]\"", "`flow`"),
    ] {
        let (_, differences) = unpacked(&format!("{head}{rest}").parse().unwrap(), 1);
        assert!(differences.contains(reason), "{differences}");
    }
}

#[test]
fn every_built_in_part_unpacks_to_the_same_ground_if_it_shares_the_seed() {
    for name in BuiltInPart::NAMES {
        let text = format!(
            "size = 33\nextent = 4000\nstep = [{{ op = 'noise', height = 500, variant = 77 }}, \
             {{ op = 'gradient', field = 'north', high = 1 }}, \
             {{ op = 'use', name = '{name}', own_seed = false, mask = 'north' }}]"
        );
        let recipe: Recipe = text.parse().unwrap();
        let (plain, differences) = unpacked(&recipe, 2);
        let has = digests(&plain.to_string().parse().unwrap());
        assert_eq!(
            [plain.sea_level(), grouped(&recipe, 1..3).sea_level()],
            [recipe.sea_level(); 2],
            "{name}"
        );
        assert!(differences.is_empty(), "{name}: {differences}");
        assert!(digests(&recipe).iter().all(|digest| has.contains(digest)), "{name}: {plain}");
    }
}

#[test]
fn a_part_for_a_file_has_its_knobs_as_they_are_set_and_keeps_its_working_fields_to_itself() {
    let mut recipe = grouped(&RECIPE.parse().unwrap(), 0..5);
    recipe.set_variable("peak", 300).unwrap();
    let saved: Recipe = recipe.part_as_recipe(0).unwrap().to_string().parse().unwrap();
    assert_eq!(saved.value_of("half"), Some(&150.into()));
    assert!(saved.variable("rough").unwrap().is_flag());
    assert_eq!(saved.exports, ["steep".into()]);
    recipe.steps.pop();
    assert_eq!(digests(&saved)[0], digests(&recipe)[0]);
}

#[test]
fn a_variable_that_switches_a_part_goes_on_switching_its_steps() {
    let part = "variables.fine = true\n\
                step = [{ op = 'noise' }, { op = 'smooth', enabled = 'fine' }, { op = 'noise', enabled = false }]";
    let text =
        format!("variables.hilly = false\nstep = [{{ op = 'use', enabled = 'hilly', recipe = {part:?} }}]");
    let (mut plain, _) = unpacked(&text.parse().unwrap(), 0);
    for (hilly, fine, expected) in
        [(false, true, [false; 3]), (true, true, [true, true, false]), (true, false, [true, false, false])]
    {
        plain.set_variables(&serde_json::json!({ "hilly": hilly, "fine": fine })).unwrap();
        assert_eq!(Vec::from_iter(plain.steps.iter().map(crate::Step::enabled)), expected, "{plain}");
    }
}
