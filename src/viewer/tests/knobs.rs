//! Tests of the recipe's knobs.

use egui::{Event, Key, Role, vec2};
use egui_kittest::kittest::Queryable;

use super::Rig;
use crate::Recipe;
use crate::formula::Quantity;

const RECIPE: &str = r##"
size = 33
[variables]
peak = { value = 100, min = 20, max = 400, step = 10, unit = "m", help = "the top" }
half = "peak / 2"
lift = 3.123456789 # exact
tiled = false
style = { value = "plain", choices = ["plain", "ridged"] }
town = [0.3, 0.6]
tint = "#58683a"

[[step]]
op = "noise"
label = "The range"
height = "peak"
tile = "tiled"
kind = "{style}"

[[step]]
op = "area"
points = ["town"]
value = "half + lift"

[[step]]
op = "material"
colour = "tint"
"##;

impl Rig {
    /// A rig on a recipe's text, in a window so tall that no panel scrolls.
    pub(super) fn tall(text: &str) -> Self {
        let mut rig = Self::on(text.parse::<Recipe>().unwrap(), tempfile::tempdir().unwrap());
        rig.harness.set_size(vec2(1280.0, 1600.0));
        rig.settle();
        rig
    }

    /// Gives the keyboard to the first control with this role and name, and types over its text.
    pub(super) fn type_in(&mut self, role: Role, name: &str, text: &str) {
        self.harness.get_all_by_role_and_label(role, name).next().unwrap().focus();
        self.harness.run_steps(2);
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
        self.harness.key_press(Key::Delete);
        self.harness.event(Event::Text(text.into()));
        self.harness.run_steps(2);
    }

    /// As [`Rig::type_in`], and then presses Enter and settles.
    pub(super) fn fill_in(&mut self, role: Role, name: &str, text: &str) -> [String; 3] {
        self.type_in(role, name, text);
        self.harness.key_press(Key::Enter);
        self.settle()
    }

    /// Opens the drop-down list with this name, clicks one of its entries, and settles.
    pub(super) fn pick(&mut self, name: &str, entry: &str) -> [String; 3] {
        self.harness.get_by_role_and_label(Role::ComboBox, name).click();
        self.settle();
        self.click(entry)
    }

    /// Drags the middle of the control with this role and name to the right, in several moves, and settles.
    pub(super) fn drag_right(&mut self, role: Role, name: &str) -> [String; 3] {
        let start = self.harness.get_by_role_and_label(role, name).rect().center();
        let end = self.hold(&[0.0, 10.0, 20.0, 30.0].map(|across| start + vec2(across, 0.0)));
        assert!(self.state().focus().is_previewing());
        self.let_go(end);
        self.settle()
    }

    pub(super) fn value_of(&mut self, name: &str) -> Quantity {
        self.state().recipe().value_of(name).unwrap_or_else(|| panic!("there is no `{name}`")).clone()
    }

    /// Asserts that the recipe has this text when it is saved.
    #[track_caller]
    pub(super) fn assert_saves(&mut self, expected: &str) {
        let text = self.state().recipe().to_string();
        assert!(text.contains(expected), "no `{expected}` in:\n{text}\n{}", self.message());
    }
}

#[test]
fn a_sliders_drag_moves_by_its_step_and_is_one_undo() {
    let mut rig = Rig::tall(RECIPE);
    let before = rig.settle();
    assert_ne!(rig.drag_right(Role::Slider, "Peak"), before);
    let peak = rig.value_of("peak").number().unwrap();
    assert!(peak > 210.0 && peak % 10.0 == 0.0, "{peak}");
    assert_eq!(rig.value_of("half"), (peak / 2.0).into());
    assert_eq!(rig.press("ctrl+z"), before);
    assert!(!rig.state().document().can_undo());
}

#[test]
fn each_sort_of_knob_has_its_control() {
    let mut rig = Rig::tall(RECIPE);
    let mut seen = vec![rig.settle()];
    seen.push(rig.fill_in(Role::SpinButton, "Peak", "9000 m"));
    seen.push(rig.fill_in(Role::SpinButton, "Lift", "-7"));
    seen.push(rig.fill_in(Role::SpinButton, "Town, y", "0.25"));
    rig.harness.get_by_role_and_label(Role::CheckBox, "Tiled").click();
    seen.extend([rig.settle(), rig.pick("Style", "ridged")]);
    assert!(seen.windows(2).all(|pair| pair[0] != pair[1]));
    rig.click("Tint");
    rig.fill_in(Role::TextInput, "The colour as #rrggbb", "ff8001");
    for line in
        ["value = 400,", "lift = -7 # exact", "town = [0.3, 0.25]", "tiled = true", "tint = [255, 128, 1]"]
    {
        rig.assert_saves(line);
    }
}

#[test]
fn a_slider_is_long_enough_for_a_finger_on_a_phone() {
    let mut rig = Rig::tall(RECIPE);
    rig.harness.set_size(vec2(360.0, 780.0));
    rig.settle();
    let slider = rig.harness.get_by_role_and_label(Role::Slider, "Peak").rect();
    assert!(slider.width() > 300.0 && slider.right() < 360.0, "{slider}");
}

#[test]
fn a_typed_number_is_dropped_by_escape_and_entered_in_the_very_frame_of_enter() {
    let mut rig = Rig::tall(RECIPE);
    for (key, expected) in [(Key::Escape, 100), (Key::Enter, 250)] {
        rig.type_in(Role::SpinButton, "Peak", "250");
        let modifiers = egui::Modifiers::NONE;
        rig.harness.event(Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers });
        rig.harness.step();
        assert_eq!(rig.value_of("peak"), expected.into());
        rig.settle();
        assert_eq!(rig.value_of("peak"), expected.into());
    }
}

#[test]
fn visiting_a_box_does_not_round_its_number() {
    let mut rig = Rig::tall(RECIPE);
    rig.harness.get_by_role_and_label(Role::SpinButton, "Lift").focus();
    rig.harness.run_steps(2);
    rig.harness.key_press(Key::Enter);
    rig.settle();
    assert!(!rig.state().document().can_undo());
}

#[test]
fn a_knobs_menu_renames_it_describes_it_and_removes_it() {
    let mut rig = Rig::tall(RECIPE);
    let before = rig.click("Menu of Lift");
    rig.fill_in(Role::TextInput, "Name", "height");
    assert!(rig.message().contains("`height` is taken"));
    for (caption, text) in
        [("Name", "town lift"), ("Least", "1"), ("Greatest", "8"), ("Unit", "m"), ("Help", "up")]
    {
        assert_eq!(rig.fill_in(Role::TextInput, caption, text), before);
    }
    rig.assert_saves(
        r#"town_lift = { value = 3.123456789, min = 1, max = 8, unit = "m", help = "up" } # exact"#,
    );
    rig.assert_saves("half + town_lift");
    rig.fill_in(Role::TextInput, "Greatest", "2");
    assert_eq!(rig.value_of("town_lift"), 2.into());
    let lowered = rig.settle();
    assert_eq!(rig.click("Remove, and keep its value in the steps"), lowered);
    rig.assert_saves("half + 2");
}

#[test]
fn a_knobs_menu_leads_to_the_steps_that_use_it_through_other_knobs_too() {
    let mut rig = Rig::tall(RECIPE);
    rig.click("Menu of Peak");
    assert!(rig.shows("Used by step 1 (The range)") && !rig.shows("Used by step 3"));
    rig.click("Used by step 2 (Area)");
    assert_eq!(rig.state().focus().selected(), Some(1));
}

#[test]
fn knobs_are_added_under_new_names_and_many_leave_room_for_the_steps() {
    let mut rig = Rig::new(&["fault"]);
    for title in ["A slider", "A slider", "A number", "A switch", "A choice", "A colour", "A site"] {
        rig.harness.get_by_label("Add a knob").click_accesskit();
        rig.settle();
        rig.click(title);
    }
    let names = Vec::from_iter(rig.state().recipe().variables().iter().map(|knob| knob.name.clone()));
    assert_eq!(names, ["amount", "amount_2", "number", "switch", "choice", "colour", "site"]);
    let add_many =
        |recipe: &mut Recipe| (0..60).try_for_each(|count| recipe.add_variable(&format!("k{count}"), 1));
    rig.state().edit(None, add_many).unwrap();
    rig.settle();
    assert!(rig.harness.get_by_label("Add a step").rect().bottom() < 480.0);
}

#[test]
fn stepping_life_leaves_a_run_linked_to_its_knob() {
    let mut rig = Rig::with_variables("age = 5", &["cells", "life steps=age"]);
    rig.press(",");
    assert!(rig.message().contains("a formula gives its length"), "{}", rig.message());
    rig.press(".");
    assert_eq!(rig.state().world().generation(), 6);
    assert!(rig.state().recipe().steps()[1].reads_name("age"));
}

#[test]
fn a_setting_that_follows_a_knob_shows_its_formula_until_it_is_unlinked() {
    let mut rig =
        Rig::tall("size = 17\nsea_level = 'tide / 2'\nstep = [{ op = 'noise' }]\n[variables]\ntide = 6");
    rig.click("Map");
    rig.harness.get_by_label("= tide / 2");
    rig.click("Unlink");
    assert!(rig.harness.query_by_label("= tide / 2").is_none());
    assert!(rig.state().recipe().to_string().contains("sea_level = 3\n"));
}
