//! A recipe's formulas: working them out, and keeping them through the edits that the viewer makes.

use glam::DVec2;
use serde_json::json;

use super::{Recipe, Step};
use crate::ops::height::{area::Area, brush::Brush, smooth::Smooth};
use crate::params::{Address, Expression, Params, Places};

const RECIPE: &str = r#"
sea_level = "wide / 10"
[variables]
# Where people live.
town = [0.25, 0.5] # pinned
wide = { value = 8, min = 1 }
port = "town + [wide / 16, 0]"

[[step]]
op = "area"
points = [[0.1, 0.1], "town", ["port.x", 0.9]]
radius = "wide"

[[step]]
op = "brush"
strokes = [{ tool = "raise", points = "town", radius = "2 * wide" }, { tool = "lower", points = ["port"] }]
"#;

fn recipe() -> Recipe {
    RECIPE.parse().unwrap()
}

/// The points of the recipe's area as they are saved, after an edit of the places that they come to.
fn points_after(edit: impl FnOnce(&mut Vec<DVec2>)) -> serde_json::Value {
    let step = &recipe().steps[0];
    let area = step.get::<Area>().unwrap();
    let mut places = area.points.0.to_vec();
    edit(&mut places);
    let edited = step.with(area.changes(|area| area.points = Places(places.into()))).unwrap();
    assert_eq!(edited.values()["radius"], "wide");
    edited.values()["points"].clone()
}

#[test]
fn editing_a_list_keeps_the_formulas_of_the_other_entries() {
    let corner = DVec2::ZERO;
    assert_eq!(points_after(|all| all[0] = corner), json!([[0, 0], "town", ["port.x", 0.9]]));
    assert_eq!(points_after(|all| all[1] = corner), json!([[0.1, 0.1], [0, 0], ["port.x", 0.9]]));
    assert_eq!(
        points_after(|all| all.insert(1, corner)),
        json!([[0.1, 0.1], [0, 0], "town", ["port.x", 0.9]])
    );
    assert_eq!(points_after(|all| all.push(corner)), json!([[0.1, 0.1], "town", ["port.x", 0.9], [0, 0]]));
    assert_eq!(points_after(|all| _ = all.remove(1)), json!([[0.1, 0.1], ["port.x", 0.9]]));

    let step = &recipe().steps[1];
    let longer =
        step.get::<Brush>().unwrap().changes(|brush| brush.strokes.0.push(brush.strokes.0[1].clone()));
    let strokes = step.with(longer).unwrap().values()["strokes"].clone();
    assert_eq!([&strokes[0]["points"], &strokes[1]["points"]], [&json!(["town"]), &json!(["port"])]);
    assert_eq!([&strokes[0]["radius"], &strokes[2]["points"]], [&json!("2 * wide"), &json!([[0.75, 0.5]])]);
}

#[test]
fn editing_a_list_keeps_a_formula_that_comes_to_its_keys_default() {
    let text = "variables = { middle = [0.5, 0.5], force = 1 }\n\
                step = [{ op = 'brush', strokes = [{ points = ['middle'], strength = 'force', radius = 3 }] }]";
    let step = &text.parse::<Recipe>().unwrap().steps[0];
    let wider = step.get::<Brush>().unwrap().changes(|brush| brush.strokes.0[0].radius = Some(4.0));
    assert_eq!(
        step.with(wider).unwrap().values()["strokes"],
        json!([{ "points": ["middle"], "strength": "force", "radius": 4 }])
    );
}

#[test]
fn one_entry_can_be_linked_to_a_site() {
    let mut recipe = recipe();
    let address = Address::of("points").entry(0);
    let port = Expression::Formula("port".parse().unwrap());
    recipe.steps[0] = recipe.steps[0].with_expression(&address, &port).unwrap();
    recipe.bind().unwrap();
    assert_eq!(recipe.steps[0].values()["points"], json!(["port", "town", ["port.x", 0.9]]));
    assert_eq!(recipe.steps[0].get::<Area>().unwrap().points.0[0], DVec2::new(0.75, 0.5));
}

#[test]
fn a_template_from_a_part_has_values_in_place_of_its_formulas() {
    let mut recipe = recipe();
    let part = r#"step = [{ op = "smooth", passes = "n + 1", label = "Soft" }]
        variables.n = 1"#;
    recipe
        .push(Step::from_values("use", &json!({ "recipe": part, "with": { "n": "wide" } })).unwrap())
        .unwrap();
    assert_eq!(recipe.steps[0].as_template().unwrap().values()["radius"], "wide");
    let template = recipe.steps[2].leaves()[0].as_template().unwrap();
    assert_eq!(json!(template.values()), json!({ "passes": 9, "variant": 0 }));
    assert!(!template.is_in_part());
}

fn do_the_same(a: &Recipe, b: &Recipe) -> bool {
    a.sea_level() == b.sea_level() && a.steps.iter().zip(&b.steps).all(|(a, b)| Step::same_as(a, b))
}

#[test]
fn renaming_or_removing_a_variable_changes_no_value() {
    for name in ["town", "wide", "port"] {
        let (mut renamed, mut removed) = (recipe(), recipe());
        renamed.rename_variable(name, "other").unwrap();
        removed.remove_variable(name).unwrap();
        for edited in [renamed, removed] {
            let text = edited.to_string();
            assert!(!text.contains(name) && do_the_same(&text.parse().unwrap(), &recipe()), "{text}");
        }
    }
    let mut renamed = recipe();
    renamed.rename_variable("town", "village").unwrap();
    assert!(
        renamed
            .to_string()
            .contains("[variables]\n# Where people live.\nvillage = [0.25, 0.5] # pinned\nwide")
    );
    assert!(renamed.rename_variable("village", "wide").is_err());
}

#[test]
fn a_label_changes_no_result_and_a_variable_only_the_steps_that_read_it() {
    let mut edited = recipe();
    edited.steps[0] = edited.steps[0].with_label("The square");
    assert!(do_the_same(&edited, &recipe()));
    edited.push("use name=hills with.rise=wide".parse().unwrap()).unwrap();
    let before = edited.clone();
    edited.set_variable("town", [0.3, 0.5]).unwrap();
    assert_eq!(
        Vec::from_iter(edited.steps.iter().zip(&before.steps).map(|(a, b)| a.same_as(b))),
        [false, false, true]
    );
}

#[test]
fn a_part_brings_a_sea_level_that_is_a_formula_or_an_inner_parts() {
    let with_part = |keys: &str, part: &str| {
        let reader = "{ op = 'smooth', passes = 'has_sea + sea_level' }";
        format!("variables.tide = 3\nstep = [{reader}, {{ op = 'use', {keys} recipe = {part:?} }}]")
            .parse::<Recipe>()
    };
    let of_formula = "sea_level = '2 * depth'\nvariables.depth = 5";
    let of_inner_part =
        "variables.island = true\nstep = [{ op = 'use', name = 'coast', enabled = 'island' }]";
    for (keys, part, sea_level) in [
        ("", of_formula, Some(10.0)),
        ("with = { depth = 'tide' },", of_formula, Some(6.0)),
        ("", of_inner_part, Some(0.0)),
        ("with = { island = false },", of_inner_part, None),
    ] {
        let recipe = with_part(keys, part).unwrap();
        assert_eq!(recipe.sea_level(), sea_level, "{keys} {part}");
        let passes = recipe.steps[0].get::<Smooth>().unwrap().passes;
        assert_eq!(f64::from(passes), sea_level.map_or(0.0, |level| level + 1.0), "{keys} {part}");
    }
    let circular = with_part("enabled = 'not has_sea',", of_formula).unwrap_err();
    assert!(circular.to_string().contains("depends on itself"), "{circular}");
}

#[test]
fn removing_a_variable_leaves_flags_and_whole_numbers_as_they_came_out() {
    let text = "size = 'n'\nvariables = { n = 9.5, soft = false }\n\
                step = [{ op = 'smooth', passes = 'n', enabled = 'soft' }, { op = 'noise', height = 'n' }]";
    let original: Recipe = text.parse().unwrap();
    let mut edited = original.clone();
    edited.remove_variable("n").unwrap();
    edited.remove_variable("soft").unwrap();
    let saved: Recipe = edited.to_string().parse().unwrap();
    assert!(saved.variables().is_empty() && do_the_same(&saved, &original), "{saved}");
    assert_eq!(saved.size, original.size);
}

#[test]
fn a_site_that_is_too_far_off_for_a_file_is_refused() {
    assert!("variables.town = [-5, 1000]".parse::<Recipe>().is_ok());
    let error = "variables.town = [0.5, 1e300]".parse::<Recipe>().unwrap_err();
    assert_eq!(error.problem().unwrap().parameter(), Some("variables.town"));
}
