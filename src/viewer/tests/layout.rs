//! Tests of the window's layouts, the gallery, and the way that Tab takes through them.

use egui::{Modifiers, Rect, Role, vec2};

use super::*;
use crate::viewer::ui::gallery::GROUPS;

/// The sizes of a phone's screen, upright and on its side, in points.
const PHONES: [egui::Vec2; 2] = [vec2(360.0, 640.0), vec2(740.0, 320.0)];

impl Rig {
    fn sized(steps: &[&str], size: egui::Vec2) -> Self {
        let mut rig = Self::new(steps);
        rig.harness.set_size(size);
        rig.settle();
        rig
    }

    /// Presses Tab. Returns where the control that then has the focus is, or `None` if the scene has the keyboard.
    fn tab(&mut self, modifiers: Modifiers) -> Option<Rect> {
        self.harness.key_press_modifiers(modifiers, Key::Tab);
        self.harness.run_steps(4);
        let focused = self.harness.ctx.memory(|memory| memory.focused())?;
        Some(self.harness.ctx.read_response(focused).unwrap().rect)
    }

    /// Presses Tab until the control with this label has the focus, and returns where it is.
    fn tab_to(&mut self, label: &str) -> Rect {
        loop {
            let rect = self.tab(Modifiers::NONE).unwrap_or_else(|| panic!("Tab does not reach {label}"));
            if self.harness.query_all_by_label(label).any(|node| node.is_focused()) {
                return rect;
            }
        }
    }

    fn scene_rect(&self) -> Rect {
        self.harness.ctx.read_response(egui::Id::unique("scene")).unwrap().rect
    }
}

#[test]
fn the_gallery_has_every_example_once_and_the_core_first() {
    let mut listed =
        Vec::from_iter(GROUPS.iter().flat_map(|group| group.examples()).map(|example| example.name));
    assert_eq!(listed[..5], ["peaks", "islands", "life", "dungeon", "scrap-job"]);
    let mut all = Vec::from_iter(Recipe::examples().map(|(name, _)| name));
    listed.sort_unstable();
    all.sort_unstable();
    assert_eq!(listed, all);
}

#[test]
fn tab_brings_every_example_wholly_into_sight_at_any_size() {
    for size in [vec2(1280.0, 720.0), vec2(800.0, 560.0), PHONES[0], PHONES[1]] {
        let mut rig = Rig::sized(&[], size);
        for example in GROUPS.iter().flat_map(|group| group.examples()) {
            let card = rig.tab_to(example.name);
            assert!(rig.scene_rect().contains_rect(card), "{} is at {card} in {size}", example.name);
        }
    }
}

#[test]
fn tab_goes_through_the_controls_and_back_to_the_scene_in_both_directions() {
    let mut rig = Rig::new(&["fault"]);
    let [forwards, mut backwards] =
        [Modifiers::NONE, Modifiers::SHIFT].map(|held| Vec::from_iter((0..200).map_while(|_| rig.tab(held))));
    assert!((10..200).contains(&forwards.len()), "{}", forwards.len());
    backwards.reverse();
    assert_eq!(forwards.len(), backwards.len());
    assert_eq!(forwards[0], backwards[0]);
}

#[test]
fn tab_returns_to_the_control_that_was_left() {
    let mut rig = Rig::new(&["fault"]);
    let seed = rig.state().recipe().seed;
    let button = rig.tab_to("Re-roll");
    rig.harness.key_press(Key::Escape);
    assert_eq!(rig.tab(Modifiers::NONE), Some(button));
    rig.harness.key_press(Key::Space);
    rig.settle();
    assert_eq!(rig.state().recipe().seed, seed + 1);
}

#[test]
fn enter_on_a_dialogs_cancel_button_cancels() {
    let mut rig = Rig::new(&["fault"]);
    let path = rig.folder.path().join("a.toml");
    rig.press("ctrl+s");
    rig.harness.event(Event::Text(path.to_string_lossy().into()));
    rig.tab_to("Cancel");
    rig.harness.key_press(Key::Enter);
    rig.settle();
    assert!(rig.harness.state().dialog.is_none() && !path.exists());
}

#[test]
fn a_phone_has_the_menu_the_settings_and_the_steps_in_tabs_for_a_finger() {
    for size in PHONES {
        let mut rig = Rig::sized(&["fault"], size);
        let window = Rect::from_min_size(Pos2::ZERO, size);
        let with_sheet = rig.scene_rect();
        for (tab, control) in [("Menu", "Gallery of examples"), ("Steps", "Add a step"), ("Knobs", "Re-roll")]
        {
            rig.harness.get_by_role_and_label(Role::Tab, tab).click();
            rig.settle();
            let rect = rig.harness.get_by_label(control).rect();
            assert!(window.contains_rect(rect) && rect.height() >= 36.0, "{control} is at {rect} in {size}");
        }
        let before = rig.settle();
        assert_ne!(rig.click("Re-roll"), before);
        assert_eq!(rig.click("Undo"), before);
        rig.harness.get_by_role_and_label(Role::Tab, "Knobs").click();
        rig.settle();
        assert!(rig.scene_rect().area() > 1.5 * with_sheet.area(), "the open tab closes its sheet");
    }
}

#[test]
fn a_sea_level_is_typed_where_there_was_no_sea() {
    let mut rig = Rig::new(&["fault"]);
    assert_eq!(rig.state().recipe().sea_level(), None);
    rig.harness
        .get_by(|node| node.value().is_some_and(|text| text == "No sea") && node.role() == Role::SpinButton)
        .focus();
    rig.enter("0");
    assert_eq!(rig.state().recipe().sea_level(), Some(0.0));
    rig.harness.get_all_by_label("Remove").next().unwrap().click();
    rig.settle();
    assert_eq!(rig.state().recipe().sea_level(), None);
}

#[test]
fn a_number_that_is_being_typed_is_entered_by_a_tap_on_another_tab() {
    let mut rig = Rig::with_variables("peak = 100", &["noise height=peak"]);
    rig.harness.set_size(PHONES[0]);
    rig.settle();
    rig.type_in(Role::SpinButton, "Peak", "250");
    rig.click("Steps");
    assert_eq!(rig.state().recipe().value_of("peak"), Some(&250.into()));
}
