//! Tests of the box in which formulas are typed.

use egui::{Event, Key, Role, Shape};
use egui_kittest::kittest::Queryable;

use super::Rig;
use crate::viewer::widgets::ALARM;

const VARIABLES: &str = "peak = 40\npeak_count = 3\nhalf = 'peak / 2'";

impl Rig {
    /// The text in the formula box of what has this caption.
    fn formula_shown(&self, caption: &str) -> String {
        self.harness.get_by_label(&format!("Formula of {caption}")).value().unwrap()
    }

    fn type_more(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.harness.run_steps(3);
    }

    fn press_in_box(&mut self, key: Key) {
        self.harness.key_press(key);
        self.settle();
    }

    /// The left end of each stroke that underlines a character.
    fn underlined(&self) -> Vec<f32> {
        let start = |clipped: &egui::epaint::ClippedShape| match clipped.shape {
            Shape::LineSegment { points, stroke } if stroke.color == ALARM => Some(points[0].x),
            _ => None,
        };
        self.harness.output().shapes.iter().filter_map(start).collect()
    }
}

#[test]
fn a_name_typed_in_a_numbers_box_starts_a_formula_that_is_completed_by_key_and_by_click() {
    let mut rig = Rig::with_variables(VARIABLES, &["noise"]);
    rig.type_in(Role::SpinButton, "Height", "p");
    rig.type_more("e");
    assert_eq!(rig.formula_shown("Height"), "pe");
    rig.press_in_box(Key::ArrowDown);
    rig.press_in_box(Key::Tab);
    rig.type_more(" * ");
    assert_eq!(rig.formula_shown("Height"), "peak_count * ");
    rig.harness.get_by_label("smoothstep(from, to, x)");
    assert!(!rig.shows("height a field"));
    rig.click("half 20");
    rig.type_more(" + 0");
    rig.press_in_box(Key::Enter);
    rig.assert_saves(r#"height = "peak_count * half + 0""#);
    assert_eq!(rig.harness.get_by_role_and_label(Role::SpinButton, "Height").value().unwrap(), "60 m");
}

#[test]
fn a_fault_is_underlined_and_its_text_is_kept_until_it_is_mended() {
    let mut rig = Rig::with_variables(VARIABLES, &["fault", "noise height=peak"]);
    let revision = rig.state().document().revision();
    rig.type_in(Role::MultilineTextInput, "Formula of Height", "peek + 1");
    assert!(rig.shows("Column 1: unknown variable `peek`; did you mean `peak`?") && !rig.shows("allowed"));
    let [first, second, _, _] = rig.underlined()[..] else { panic!("{:?}", rig.underlined()) };
    rig.fill_in(Role::MultilineTextInput, "Formula of Height", "peak / 0");
    assert!(rig.shows("Column 6: this is a division by zero"));
    let [slash] = rig.underlined()[..] else { panic!("{:?}", rig.underlined()) };
    assert_eq!(((slash - first) / (second - first)).round(), 5.0);

    rig.press_in_box(Key::Tab);
    for index in [0, 1] {
        rig.state().focus_mut().select(Some(index));
        rig.settle();
    }
    assert_eq!(
        (rig.formula_shown("Height"), rig.state().document().revision()),
        ("peak / 0".into(), revision)
    );
    rig.harness.get_by_label("Formula of Height").focus();
    rig.harness.run_steps(2);
    rig.type_more(".5");
    assert!(rig.underlined().is_empty());
    rig.press_in_box(Key::Enter);
    rig.assert_saves(r#"height = "peak / 0.5""#);
}

#[test]
fn a_draft_is_dropped_by_escape_or_by_its_button() {
    let mut rig = Rig::with_variables(VARIABLES, &["noise height=peak"]);
    rig.type_in(Role::MultilineTextInput, "Formula of Height", "-peak");
    assert!(rig.shows("it comes to -40, and must be a number from 0"));
    rig.press_in_box(Key::Escape);
    assert_eq!(rig.formula_shown("Height"), "peak");
    rig.type_in(Role::MultilineTextInput, "Formula of Height", "-peak");
    rig.press_in_box(Key::Tab);
    rig.click("Discard");
    assert_eq!(rig.formula_shown("Height"), "peak");
}

#[test]
fn a_knobs_formula_is_refused_for_a_cycle_or_for_what_it_would_do_to_a_step() {
    let mut rig = Rig::with_variables(VARIABLES, &["noise height=half"]);
    rig.fill_in(Role::SpinButton, "Peak", "=half * 2");
    assert!(rig.shows("variables form a cycle"));
    rig.press_in_box(Key::Escape);
    rig.fill_in(Role::MultilineTextInput, "Formula of Half", "0 - peak");
    assert!(rig.shows("Step 1 (noise): height") && rig.underlined().is_empty());
    rig.fill_in(Role::MultilineTextInput, "Formula of Half", "peak / 4");
    assert_eq!(rig.value_of("half"), 10.into());
}

#[test]
fn a_formula_for_each_point_is_offered_only_the_fields_before_its_step() {
    let mut rig = Rig::with_variables("", &["gradient field=north", "formula", "noise field=noisy"]);
    rig.state().focus_mut().select(Some(1));
    let before = rig.settle();
    rig.type_in(Role::MultilineTextInput, "Formula of Value", "2 * n");
    assert!(rig.shows("north a field") && !rig.shows("noisy a field"));
    rig.type_more("oisy");
    assert!(rig.shows("Column 5: ") && rig.underlined().len() == 5);
    assert_ne!(rig.fill_in(Role::MultilineTextInput, "Formula of Value", "2 * north"), before);
}
