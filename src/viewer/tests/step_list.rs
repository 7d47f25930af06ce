//! Tests of the list of steps: its rows, its menu, its keys, and where new steps go.

use egui::{Modifiers, PointerButton, Role};

use super::*;
use crate::viewer::state::wording::{summary, title};

impl Rig {
    /// Picks an entry from the menu of the step with this number, and lets the screen catch up.
    pub(super) fn pick_for(&mut self, number: usize, entry: &str) {
        self.harness.get_by_label(&format!("Menu of step {number}")).click();
        self.harness.run_steps(3);
        self.harness.get_all_by_label(entry).last().unwrap().click();
        self.until(State::has_caught_up);
    }

    /// As [`Rig::pick_for`], for when the whole recipe is shown. Returns its digests.
    pub(super) fn step_menu(&mut self, number: usize, entry: &str) -> [String; 3] {
        self.pick_for(number, entry);
        self.settle()
    }

    /// Gives a key to the control that has the focus.
    pub(super) fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(2);
        self.until(State::has_caught_up);
    }

    pub(super) fn selection(&self) -> std::ops::Range<usize> {
        let viewer = self.harness.state();
        viewer.steps.selection(&viewer.state)
    }

    pub(super) fn label_of(&mut self, index: usize) -> Option<String> {
        self.state().recipe().steps()[index].label().map(String::from)
    }
}

#[test]
fn a_row_has_words_for_its_step() {
    let recipe: Recipe = r#"
        variables = { peak = 90, town = [0.5, 0.5] }
        step = [
            { op = "erode" },
            { op = "area", field = "pad", points = ["town"], radius = "peak / 9", label = "The square" },
            { op = "material", name = "snow", mask = "height", mask_low = "0.6 * peak" },
        ]"#
    .parse()
    .unwrap();
    let words =
        Vec::from_iter(recipe.steps().iter().map(|step| format!("{}: {}", title(step), summary(step))));
    assert!(words[0].starts_with("Stream erosion: Fills the pits"));
    assert_eq!(words[1], "The square: Area · on pad · at town · radius peak / 9");
    assert_eq!(words[2], "Cover with snow: where height > 0.6 * peak");
}

#[test]
fn a_duplicate_has_its_own_variant_and_a_label_changes_no_world() {
    let mut rig = Rig::new(&["noise", "smooth"]);
    let before = rig.settle();
    rig.pick_for(1, "Rename");
    assert_eq!(rig.enter("The hills"), before);
    assert_ne!(rig.step_menu(1, "Duplicate"), before);
    assert_eq!((rig.ops(), rig.selection()), ("noise noise smooth".into(), 1..2));
    assert_eq!([0, 1].map(|index| rig.label_of(index).unwrap()), ["The hills", "The hills copy"]);
    assert_eq!([0, 1].map(|index| rig.state().recipe().steps()[index].common.variant.value), [0, 1]);
    assert_eq!(rig.step_menu(2, "Switch off"), before);

    rig.press("F2");
    rig.harness.event(Event::Text("Never mind".into()));
    rig.key(Modifiers::NONE, Key::Escape);
    assert_eq!(rig.label_of(1).unwrap(), "The hills copy");
}

#[test]
fn a_right_click_opens_the_menu_for_all_the_selected_steps() {
    let mut rig = Rig::new(&["noise", "fault", "terrace", "smooth"]);
    rig.choose("2  fault");
    rig.harness.get_by_label_contains("3  terrace").click_modifiers(Modifiers::SHIFT);
    rig.until(State::has_caught_up);
    assert_eq!(rig.selection(), 1..3);
    for (entry, ops, selection) in [
        ("Move earlier", "fault terrace noise smooth", 0..2),
        ("Duplicate", "fault terrace fault terrace noise smooth", 2..4),
        ("Remove", "fault terrace noise smooth", 1..2),
    ] {
        let point = rig.row(&format!("{}  fault", rig.selection().start + 1)).center();
        rig.button(point, PointerButton::Secondary, true);
        rig.button(point, PointerButton::Secondary, false);
        rig.harness.run_steps(2);
        rig.click(entry);
        assert_eq!((rig.ops(), rig.selection()), (ops.into(), selection));
    }
}

#[test]
fn the_keyboard_selects_moves_renames_and_opens_the_menu() {
    let mut rig = Rig::new(&["noise", "fault", "terrace", "smooth"]);
    rig.harness.get_by_role(Role::ListBox).focus();
    rig.harness.run_steps(3);
    rig.key(Modifiers::NONE, Key::ArrowUp);
    rig.key(Modifiers::SHIFT, Key::ArrowUp);
    assert_eq!((rig.selection(), rig.state().steps_shown()), (1..3, 2));
    rig.key(Modifiers::COMMAND, Key::ArrowDown);
    assert_eq!(rig.ops(), "noise smooth fault terrace");
    rig.key(Modifiers::NONE, Key::Delete);
    assert_eq!(rig.ops(), "noise smooth");

    rig.key(Modifiers::NONE, Key::F2);
    rig.enter("Softer");
    // The menu opens on its first entry, which duplicates.
    for key in [Key::Enter, Key::ArrowDown, Key::ArrowUp, Key::Enter] {
        rig.key(Modifiers::NONE, key);
    }
    assert_eq!(rig.label_of(2).unwrap(), "Softer copy");
    assert!(rig.harness.get_by_role(Role::ListBox).is_focused());
}

#[test]
fn a_long_list_lays_out_only_the_rows_in_sight_and_follows_the_selection() {
    let mut rig = Rig::new(&[]);
    let off: crate::Step = "smooth enabled=false".parse().unwrap();
    let mut recipe = rig.state().recipe().clone();
    recipe.steps = vec![off; 100_000];
    rig.state().load(Work::unnamed(recipe)).unwrap();
    rig.state().focus_mut().choose(70_000);
    rig.harness.run_steps(3);
    assert!(rig.shows("70001  smooth"));
    assert!((3..30).contains(&rig.harness.query_all_by_role(Role::ListBoxOption).count()));
}

#[test]
fn a_new_step_follows_the_chosen_one_while_the_end_result_is_shown() {
    let mut rig = Rig::new(&["noise", "clamp high=60"]);
    rig.choose("1  noise");
    rig.press("End");
    rig.press("f");
    rig.press("/");
    rig.enter("terrace");
    rig.press("s");
    assert_eq!((rig.ops(), rig.selection()), ("noise fault terrace smooth clamp".into(), 3..4));
    let state = rig.state();
    assert_eq!(["height", "new"].map(|field| state.focus().insertion_index(state.recipe(), field)), [4, 4]);
}

#[test]
fn a_number_that_is_being_typed_is_entered_by_a_click_on_another_step() {
    let mut rig = Rig::with_variables("", &["noise", "fault"]);
    rig.type_in(Role::SpinButton, "Lines", "7");
    rig.choose("1  noise");
    assert_eq!(rig.selection(), 0..1);
    assert_eq!(rig.state().recipe().steps()[1].values()["count"], 7);
}

#[test]
fn an_edited_level_keeps_its_label_through_later_edits() {
    let mut rig = Rig::new(&["level"]);
    edit(rig.state(), None, |level| level.remove(Selection::Entity(0))).unwrap();
    rig.state().label_step(1, "Ambush").unwrap();
    edit(rig.state(), None, |level| level.remove(Selection::Entity(0))).unwrap();
    assert_eq!((rig.ops(), rig.label_of(1)), ("level level".into(), Some("Ambush".into())));
}
