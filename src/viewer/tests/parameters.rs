//! Tests of the parameters' panel: its words, and the ways between a plain value and a knob.

use egui::Role;
use egui_kittest::kittest::{NodeT, Queryable};

use super::Rig;
use crate::asteroids::Level;
use crate::asteroids::edit::Selection;
use crate::ops::{OPS, State};
use crate::params::{Kind, Param, Value, Values};
use crate::recipe::Step;
use crate::viewer::tools::level::{edit, editable};

impl Rig {
    /// A tall rig whose recipe is some variables and then these steps, on a small grid.
    pub(super) fn with_variables(variables: &str, steps: &[&str]) -> Self {
        let mut rig = Self::tall(&format!("size = 33\n[variables]\n{variables}"));
        for step in steps {
            rig.state().append(step.parse().unwrap()).unwrap();
        }
        rig.settle();
        rig
    }

    /// The text in the box for the number with this caption.
    fn number_shown(&self, caption: &str) -> String {
        self.harness.get_by_role_and_label(Role::SpinButton, caption).value().unwrap()
    }

    /// Clicks the dial of every plain parameter that is on show and has a value. Returns their number.
    fn make_every_knob(&mut self) -> usize {
        let before = self.settle();
        for count in 0.. {
            let mut dials = self.harness.query_all_by_label_contains("Make ");
            let is_usable = |dial: &egui_kittest::Node| {
                let node = dial.accesskit_node();
                !node.is_disabled() && node.label().is_some_and(|label| label.ends_with(" a knob"))
            };
            let Some(dial) = dials.find(is_usable) else { return count };
            dial.click_accesskit();
            drop(dials);
            let known = self.state().recipe().variables().len();
            self.until(|state| state.is_current());
            let text = self.state().recipe().to_string();
            assert_eq!(self.state().recipe().variables().len(), known + 1, "{}\n{text}", self.message());
            assert_eq!(super::digests(self.state().world_mut()), before, "{text}");
        }
        unreachable!("the numbers do not end")
    }
}

/// Asserts that each parameter of a table has all its words. `suggested` has the values in force of some that are optional.
fn assert_has_words(owner: &str, params: &[&'static Param], suggested: &Values) {
    for param in params {
        let name = format!("{} of {owner}", param.name);
        let Param { caption, .. } = param;
        assert!(
            caption.starts_with(char::is_uppercase) && !caption.contains('_'),
            "{name} needs `as \"Caption\"`"
        );
        assert_eq!(
            params.iter().filter(|other| other.caption == *caption).count(),
            1,
            "{name} shares its caption"
        );
        let each = if let Kind::Many(each) = param.kind { *each } else { param.kind };
        let is_number = matches!(each, Kind::Whole { .. } | Kind::Real { .. });
        assert_eq!(param.unit.is_some(), is_number, "{name} must have a unit if and only if it is a number");
        let needs_value = each.takes_variable() || matches!(each, Kind::Field);
        let is_blank = *suggested.get(param) == Value::Unset && param.left_out.is_none();
        assert!(!(needs_value && is_blank), "{name} needs a default, a suggested value or `else \"words\"`");
        if let Kind::Rows(keys) = param.kind {
            assert_has_words(&name, &Vec::from_iter(keys), &Values::default());
        }
    }
}

#[test]
fn every_parameter_has_a_caption_a_unit_and_something_to_show_while_it_is_left_out() {
    let mut rig = Rig::new(&["noise"]);
    let world: &State = &rig.state().world().state;
    for op in OPS.iter() {
        let step = Step::new(op, op.example.clone()).unwrap();
        let suggested = Values(step.editor_hints().suggested_values(world));
        assert_has_words(op.name, &Vec::from_iter(op.all_params()), &suggested);
    }
}

#[test]
fn one_click_makes_a_knob_of_any_parameter_and_leaves_the_world_alone() {
    let steps = [
        "noise kind=warped mask=slope mask_high=60",
        "area points=[[0.2,0.2],[0.7,0.3],[0.5,0.8]]",
        "gradient mode=add",
        "curve",
        "warp",
        "scatter spacing=4",
        "islands settle=true",
        "life rule=HighLife",
        "use name=hills",
    ];
    let mut rig = Rig::with_variables("", &["fault", "cells heights=keep"]);
    for step in steps {
        rig.state().append(step.parse().unwrap()).unwrap();
        assert!(rig.make_every_knob() >= 2, "{step}");
        rig.settle();
        rig.state()
            .edit(None, |recipe| {
                recipe.steps.pop();
                recipe.edit_variables(|variables| variables.clear())
            })
            .unwrap();
    }
}

#[test]
fn a_new_knob_has_a_free_name_a_range_a_unit_and_help() {
    let steps = ["noise field=range_height", "noise label='The range' height=900"];
    let mut rig = Rig::with_variables("", &steps);
    rig.click("Make Height a knob");
    rig.assert_saves(
        r#"range_height_2 = { value = 900, min = 0, max = 2000, unit = "m", help = "the largest height that the noise adds" }"#,
    );
    rig.assert_saves(r#"height = "range_height_2""#);

    rig.state().append("area label=Village points=[0.2,0.7]".parse().unwrap()).unwrap();
    rig.settle();
    rig.click("Make Outline a knob");
    assert_eq!(Vec::from_iter(rig.state().recipe().sites()), [("village", [0.2, 0.7])]);
}

#[test]
fn a_count_in_a_levels_default_list_becomes_a_knob() {
    let mut rig = Rig::with_variables("", &["level"]);
    let before = rig.settle();
    rig.choose("Asteroids (");
    rig.harness.get_all_by_label_contains(" × large").next().unwrap().click();
    rig.settle();
    assert_eq!(rig.click("Make Count a knob"), before);
    let name = rig.state().recipe().variables()[0].name.clone();
    assert!(name.starts_with("large_") && name.ends_with("count"), "{name}");
    rig.assert_saves(&format!("count = \"{name}\""));
}

#[test]
fn a_parameter_follows_a_knob_turns_it_and_is_made_plain_again() {
    let mut rig =
        Rig::with_variables("top = { value = 50, min = 0, max = 200 }\ntown = [0.2, 0.3]", &["noise"]);
    rig.click("Menu of Height");
    assert!(!rig.shows("Follow town"));
    rig.click("Follow top (50)");
    assert_eq!(rig.number_shown("Height"), "50 m");
    let turned = rig.drag_right(Role::SpinButton, "Height");
    let top = rig.value_of("top").number().unwrap();
    assert!(top > 60.0, "{top}");
    rig.assert_saves(r#"height = "top""#);
    assert_eq!(rig.click("Make Height plain"), turned);
    rig.assert_saves(&format!("height = {top}"));

    rig.state().append("area points=[[0.5,0.5],[0.8,0.8]]".parse().unwrap()).unwrap();
    rig.settle();
    rig.click("Menu of Point 2");
    rig.click("Follow town ([0.2, 0.3])");
    rig.click("Menu of Outline");
    rig.click("Add a point");
    rig.assert_saves(r#"points = [[0.5, 0.5], "town", [0.25, 0.35]]"#);
}

#[test]
fn an_optional_parameter_shows_what_is_in_force_is_typed_at_once_and_goes_back() {
    let mut rig = Rig::with_variables("", &["noise", "area"]);
    let before = rig.settle();
    assert_eq!([rig.number_shown("Radius"), rig.number_shown("Level")], ["1.6 m", "automatic"]);
    assert_ne!(rig.fill_in(Role::SpinButton, "Level", "0"), before);
    rig.assert_saves("value = 0");
    assert_eq!(rig.fill_in(Role::SpinButton, "Level", ""), before);
    assert_ne!(rig.drag_right(Role::SpinButton, "Radius"), before);
    rig.click("Menu of Radius");
    assert_eq!(rig.click("Use the default"), before);
}

#[test]
fn a_fraction_is_a_percentage_and_a_named_field_has_no_metres() {
    let mut rig = Rig::with_variables("", &["noise field=wet"]);
    assert_eq!([rig.number_shown("Roughness"), rig.number_shown("Height")], ["47%", "96"]);
    rig.fill_in(Role::SpinButton, "Roughness", "57%");
    rig.fill_in(Role::TextInput, "Label", "Damp ground");
    rig.assert_saves("gain = 0.57\nlabel = \"Damp ground\"");
}

#[test]
fn a_mask_is_chosen_bounded_made_a_formula_and_taken_away() {
    let mut rig = Rig::with_variables("", &["noise", "combine value=9"]);
    let unmasked = rig.settle();
    rig.pick("Only where", "slope");
    assert_eq!(
        ["From", "To", "Soft edge"].map(|caption| rig.number_shown(caption)),
        ["20°", "no limit", "4°"]
    );
    rig.fill_in(Role::SpinButton, "To", "50");
    rig.assert_saves("mask_high = 50");
    rig.pick("Only where", "(a formula)");
    assert_ne!(rig.enter("u > 0.5"), unmasked);
    assert_eq!(rig.state().recipe().steps()[1].mask.name(), "u > 0.5");
    assert_eq!(rig.number_shown("From"), "no limit");
    assert_eq!(rig.pick("Only where", "(everywhere)"), unmasked);
}

#[test]
fn a_parts_knobs_are_its_parameters_and_another_part_keeps_only_those_that_it_has() {
    let part = "# A mound.\n[variables]\nrise = { value = 5, min = 0, max = 20, unit = 'm' }\nwide = 2\n\
        [[step]]\nop = 'area'\nvalue = 'rise'\nradius = 'wide'";
    let mut rig = Rig::with_variables("top = 8", &[&format!("use recipe={part:?} with.rise=top")]);
    assert!(rig.shows("A mound.") && rig.number_shown("Rise") == "8 m");
    let before = rig.settle();
    assert_ne!(rig.fill_in(Role::SpinButton, "Wide", "6"), before);
    rig.pick("Built-in part", "hills");
    let values = rig.state().recipe().steps()[0].values();
    assert_eq!((&values["with"], values.get("recipe")), (&serde_json::json!({ "rise": "top" }), None));
}

#[test]
fn a_curve_and_a_list_of_numbers_are_edited_without_the_pointer() {
    let mut rig = Rig::with_variables("", &["noise", "curve"]);
    for control in ["Each point", "Menu of Curve", "Add a point"] {
        rig.click(control);
    }
    rig.fill_in(Role::SpinButton, "Point 3, y", "0.9");
    rig.assert_saves("points = [[0, 0], [0.5, 0.25], [0.75, 0.9], [1, 1]]");

    rig.state().append("scatter spacing=4".parse().unwrap()).unwrap();
    rig.settle();
    rig.fill_in(Role::SpinButton, "Scale factors 2", "3");
    rig.click("Make Scale factors 1 a knob");
    rig.assert_saves(r#"scale = ["tree_scale_factors", 3]"#);
    rig.click("Menu of Scale factors 2");
    rig.click("Remove this entry");
    rig.assert_saves(r#"scale = ["tree_scale_factors"]"#);
}

#[test]
fn a_fields_new_name_follows_into_formulas() {
    let steps = ["gradient field=north", "formula value='height + 9 * north'", "smooth mask='north > 0.5'"];
    let mut rig = Rig::with_variables("", &steps);
    rig.state().focus_mut().select(Some(0));
    rig.settle();
    let before = rig.fill_in(Role::TextInput, "Works on", "up");
    rig.assert_saves("height + 9 * up");
    rig.assert_saves("up > 0.5");
    assert_eq!(rig.press("ctrl+z"), before);
}

#[test]
fn an_entity_is_given_a_place_contents_and_properties_which_an_edit_by_hand_keeps() {
    let step = "level width=400 height=300 asteroids=[] entities=[{rule='SCRAP'}]";
    let mut rig = Rig::with_variables("level = 3", &[step]);
    rig.choose("Entities (");
    rig.choose("1 × SCRAP");
    rig.fill_in(Role::TextInput, "At", "100, 120.5");
    rig.fill_in(Role::TextInput, "New property", "hp = { formula = '10 * level' }");
    rig.fill_in(Role::TextInput, "New property", "name = Old Tom");
    rig.fill_in(Role::TextInput, "New property", "spare = 1");
    rig.fill_in(Role::TextInput, "Property 3", "");
    rig.choose("Contents (");
    rig.harness.get_all_by_label("Add entry").next().unwrap().click();
    rig.settle();
    rig.assert_saves(r#"properties = { hp = { formula = "10 * level" }, name = "Old Tom" }"#);
    // A new entry is a copy of the last, but for its place.
    rig.harness.get_all_by_label("Add entry").last().unwrap().click();
    rig.settle();

    let before = editable(rig.state()).unwrap();
    assert_eq!((before.entities.len(), before.entities[0].position), (2, [100.0, 120.5]));
    let moving = |level: &mut Level| {
        level.move_to(Selection::Entity(0), [200.0, 200.0].into());
        Ok(())
    };
    edit(rig.state(), None, moving).unwrap();
    rig.settle();
    let after = editable(rig.state()).unwrap();
    let entity = &after.entities[0];
    assert_eq!((entity.position, entity.contents().next().unwrap().0), ([200.0, 200.0], "gold"));
    assert_eq!(serde_json::json!(entity.properties()), serde_json::json!({ "hp": 30, "name": "Old Tom" }));
}
