//! Tests of the sheet of variations.

use egui::{Role, vec2};

use super::*;
use crate::viewer::state::variations::{Variations, knobs};

impl Rig {
    /// Runs frames until every variation has been tried. Returns the captions of those that have pictures.
    fn pictured_variations(&mut self) -> Vec<String> {
        let start = Instant::now();
        loop {
            self.harness.run_steps(2);
            let list = self.harness.state().variations.as_ref().expect("the sheet is open").variations();
            if list.iter().all(|variation| variation.outcome.is_some()) {
                let pictured = list.iter().filter(|variation| matches!(variation.outcome, Some(Ok(_))));
                return pictured.map(|variation| variation.caption.clone()).collect();
            }
            assert!(start.elapsed() < Duration::from_secs(100), "still waiting");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn has_sheet(&self) -> bool {
        self.harness.state().variations.is_some()
    }
}

#[test]
fn a_seed_is_picked_as_one_edit_for_each_kind_of_world() {
    for step in ["noise", "cells", "dungeon width=24 height=24", "level width=900 height=600 asteroids=[]"] {
        let mut rig = Rig::new(&[step]);
        rig.press("shift+v");
        assert_eq!(rig.pictured_variations().len(), 12, "{step}");
        rig.click("Seed 5");
        assert!(rig.state().recipe().seed == 5 && !rig.has_sheet(), "{step}");
        rig.press("ctrl+z");
        assert!(rig.state().recipe().seed == 0 && !rig.state().document().can_undo(), "{step}");
    }
}

#[test]
fn the_sheet_works_from_the_keyboard_and_fits_a_phone() {
    let mut rig = Rig::new(&["random"]);
    rig.harness.set_size(vec2(320.0, 560.0));
    let before = rig.press("shift+v");
    rig.harness.key_press(Key::Escape);
    assert!(rig.settle() == before && !rig.has_sheet());

    rig.press("shift+v");
    let window = rig.harness.ctx.content_rect();
    for label in ["Seed 0 (now)", "Seed 1", "More seeds", "Close"] {
        assert!(window.contains_rect(rig.harness.get_by_label(label).rect()), "{label}");
    }
    rig.click("More seeds");
    assert_eq!(rig.pictured_variations().last().unwrap(), "Seed 23");
    for key in [Key::ArrowRight, Key::Enter] {
        rig.harness.key_press(key);
        rig.settle();
    }
    assert_eq!(rig.state().recipe().seed, 13);
}

#[test]
fn a_knob_is_varied_and_a_value_that_fails_says_why() {
    let recipe = "size = 24\nvariables = { passes = { value = 2, min = -1, max = 3, step = 1 } }\n\
                  step = [{ op = 'random' }, { op = 'smooth', passes = 'passes' }]";
    let mut rig = Rig::on(recipe.parse().unwrap(), tempfile::tempdir().unwrap());
    rig.press("shift+v");
    rig.harness.get_by_role_and_label(Role::ComboBox, "Variations of").click();
    rig.settle();
    rig.harness.get_all_by_role_and_label(Role::Button, "passes").last().unwrap().click();
    assert!(rig.pictured_variations().ends_with(&["passes 1", "passes 2", "passes 3"].map(String::from)));
    rig.harness.get_by_label_contains("passes -1: step 2 (smooth)");
    rig.click("passes 3");
    assert!(rig.state().recipe().to_string().contains("{ value = 3, min = -1"));
}

#[test]
fn each_kind_of_knob_has_its_own_values() {
    let recipe: Recipe = r#"[variables]
        peak = { value = 1500, min = 200, max = 4000, unit = "m" }
        wear = 0.2
        odd = { value = 3, min = 1, max = 9, step = 2 }
        snowy = true
        style = { value = "a", choices = ["a", "b"] }
        half = "peak / 2"
        town = [0.3, 0.6]"#
        .parse()
        .unwrap();
    assert_eq!(knobs(&recipe), ["peak", "wear", "odd", "snowy", "style"]);
    for (knob, count, first_two, last) in [
        ("peak", 12, ["200 m", "500 m"], "4000 m"),
        ("wear", 12, ["0.1", "0.13"], "0.4"),
        ("odd", 5, ["1", "3"], "9"),
        ("snowy", 2, ["off", "on"], "on"),
        ("style", 2, ["a", "b"], "b"),
    ] {
        let variations = Variations::new(&recipe, Some(knob));
        let values =
            Vec::from_iter(variations.list().iter().map(|variation| &variation.caption[knob.len() + 1..]));
        assert_eq!((values.len(), &values[..2], values[count - 1]), (count, &first_two[..], last));
    }
}
