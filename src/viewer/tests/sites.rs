//! Tests of sites: their pins, and the places that are linked to them.

use egui::{Modifiers, TouchPhase, vec2};

use super::terrain::{Drawn, assert_at};
use super::*;
use crate::formula::Quantity;
use crate::ops::height::{area::Area, gradient::Gradient, road::Road};

/// A small flat view with these variables and steps.
fn with_variables(variables: &str, steps: &[&str]) -> Drawn {
    let mut drawn = Drawn::with_head(&format!("size = 33\nextent = 1000\n[variables]\n{variables}"), steps);
    drawn.press("t");
    drawn
}

impl Drawn {
    fn site(&mut self, name: &str) -> DVec2 {
        self.state().recipe().value_of(name).unwrap().place().unwrap().into()
    }

    /// Whether the recipe's text holds this, ignoring spaces.
    fn has_text(&mut self, text: &str) -> bool {
        self.state().recipe().to_string().replace(' ', "").contains(&text.replace(' ', ""))
    }

    /// Drags a pin by its head, from one place to another.
    fn drag_pin(&mut self, from: [f64; 2], to: [f64; 2]) {
        let [from, to] = [from, to].map(|place| self.point(place) - vec2(0.0, 19.0));
        let end = self.hold(&[from, from.lerp(to, 0.5), to]);
        self.let_go(end);
    }

    /// Drags from one place to another with Ctrl down.
    pub(super) fn stroke_with_ctrl(&mut self, from: [f64; 2], to: [f64; 2]) {
        self.harness.event(Event::ModifiersChanged(Modifiers::COMMAND));
        self.stroke(&[from, to]);
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
    }
}

#[test]
fn a_pin_is_dragged_as_one_edit_in_the_flat_view_and_in_3d_and_all_that_uses_it_follows() {
    let variables = "town = [0.3, 0.6] # the market\nport = 'town + [0.2, 0]'";
    let mut drawn =
        with_variables(variables, &["area points=town value=2", "area points=port value=3", "clamp"]);
    for _ in ["flat", "3D"] {
        let before = drawn.settle();
        drawn.drag_pin([0.3, 0.6], [0.5, 0.25]);
        assert_at(&[drawn.site("town"), drawn.site("port")], &[[0.5, 0.25], [0.7, 0.25]]);
        assert_eq!([drawn.read(HEIGHT, [0.5, 0.25]), drawn.read(HEIGHT, [0.7, 0.25])], [2.0, 3.0]);
        assert!(drawn.has_text("# the market"));
        assert_eq!(drawn.press("ctrl+z"), before);
        drawn.drag_pin([0.5, 0.6], [0.8, 0.8]);
        assert!(drawn.message().contains("port follows town") && !drawn.state().document().can_undo());
        drawn.press("t");
    }
}

#[test]
fn a_pin_has_a_preview_is_put_back_by_esc_and_can_be_taken_by_a_finger() {
    let head = "size = 257\nextent = 1000\n[variables]\ntown = [0.3, 0.6]";
    let mut drawn = Drawn::with_head(head, &["area points=town value=2", "clamp"]);
    let before = drawn.press("t");
    let end = drawn.drag(&[[0.3, 0.6], [0.5, 0.5]]);
    assert_eq!(drawn.state().world().size().width, 129);
    assert!(drawn.cancel_at(end) == before && !drawn.state().document().can_undo());

    let beside = |drawn: &mut Drawn, place| drawn.point(place) + vec2(18.0, 0.0);
    let [from, to] = [[0.3, 0.6], [0.6, 0.4]].map(|place| beside(&mut drawn, place));
    for (phase, point) in [(TouchPhase::Start, from), (TouchPhase::Move, to), (TouchPhase::End, to)] {
        drawn.touch(0, phase, point);
        drawn.harness.step();
    }
    assert_at(&[drawn.site("town")], &[[0.6, 0.4]]);
}

#[test]
fn a_site_is_dropped_named_and_removed() {
    let mut drawn = with_variables("", &["area value=2"]);
    drawn.click("Site");
    drawn.stroke(&[[0.2, 0.8]]);
    drawn.harness.event(Event::Text("old mill".into()));
    drawn.harness.key_press(egui::Key::Enter);
    let before = drawn.settle();
    assert_at(&[drawn.site("old_mill")], &[[0.2, 0.8]]);

    drawn.press("y");
    drawn.stroke(&[[0.505, 0.5]]);
    drawn.enter("town");
    assert!(drawn.site("town") == DVec2::splat(0.5) && drawn.has_text(r#"points = ["town"]"#));
    assert_eq!(drawn.click("Remove site"), before);
    assert!(!drawn.has_text("town"));

    drawn.press("y");
    drawn.press("Enter");
    drawn.enter("old_mill");
    assert!(drawn.message().contains("already") && drawn.has_text("site1"));
}

#[test]
fn a_shape_that_is_drawn_to_a_pin_follows_it() {
    let mut drawn = with_variables("town = [0.3, 0.6]\nport = [0.8, 0.2]", &[]);
    for (key, end) in [("w", [0.9, 0.9]), ("u", [0.8, 0.2]), ("r", [0.6, 0.8]), ("x", [0.35, 0.6])] {
        drawn.press(key);
        drawn.stroke(&[[0.305, 0.6], end]);
        if key == "r" {
            drawn.drag_pin([0.3, 0.6], [0.2, 0.4]);
            assert_at(&drawn.last::<Area>().points.0, &[[0.2, 0.4], [0.6, 0.4], [0.6, 0.8], [0.2, 0.8]]);
            drawn.press("ctrl+z");
        }
    }
    drawn.drag_pin([0.3, 0.6], [0.2, 0.4]);
    assert_at(&drawn.last::<Road>().points.0, &[[0.2, 0.4], [0.9, 0.9]]);
    assert_at(&drawn.last::<Area>().points.0, &[[0.2, 0.4]]);
    let Gradient { from, to, .. } = drawn.last();
    assert_eq!([from.0, to.0], [drawn.site("town"), drawn.site("port")]);
    drawn.settle();
}

#[test]
fn a_handle_is_linked_by_dropping_it_on_a_pin_then_moves_the_site_and_can_be_unlinked() {
    let mut drawn = with_variables("town = [0.3, 0.3]", &["road"]);
    drawn.stroke(&[[0.2, 0.5], [0.3, 0.3], [0.1, 0.1]]);
    assert!(!drawn.has_text(r#""town""#), "passing over a pin leaves no link");
    drawn.stroke(&[[0.1, 0.1], [0.305, 0.3]]);
    assert!(drawn.has_text(r#"points = ["town", [0.8, 0.5]]"#));
    drawn.stroke(&[[0.3, 0.3], [0.4, 0.2]]);
    assert_at(&[drawn.site("town"), drawn.last::<Road>().points.0[0]], &[[0.4, 0.2]; 2]);

    let linked = drawn.settle();
    assert!(drawn.click("Unlink from town") == linked && !drawn.has_text(r#""town""#));
    drawn.press("ctrl+z");
    drawn.stroke_with_ctrl([0.4, 0.2], [0.1, 0.7]);
    assert_at(&[drawn.site("town"), drawn.last::<Road>().points.0[0]], &[[0.4, 0.2], [0.1, 0.7]]);
}

#[test]
fn a_list_of_places_has_handles_whichever_step_is_selected() {
    let variables = "town = [0.5, 0.8]\nfield = [[0.2, 0.2], [0.8, 0.2], 'town']";
    let mut drawn = with_variables(variables, &["area points=field value=2", "clamp"]);
    drawn.stroke(&[[0.2, 0.2], [0.1, 0.3]]);
    drawn.state().focus_mut().select(Some(0));
    drawn.stroke(&[[0.65, 0.5], [0.9, 0.6]]);
    assert_at(&drawn.last::<Area>().points.0, &[[0.1, 0.3], [0.8, 0.2], [0.9, 0.6], [0.5, 0.8]]);
    assert!(drawn.has_text(r#"points = "field""#) && drawn.has_text(r#""town"]"#));
}

#[test]
fn a_part_has_handles_for_the_places_among_its_knobs() {
    let head = r#"size = 33
        variables = { town = [0.8, 0.8] }
        [[step]]
        op = "use"
        recipe = """
        variables = { at = [0.3, 0.3], line = [[0.2, 0.6], [0.4, 0.6]] }
        step = [{ op = "area", points = "at", value = 2 }, { op = "area", points = "line", value = 3 }]
        """"#;
    let mut drawn = Drawn::with_head(head, &[]);
    drawn.press("t");
    drawn.stroke(&[[0.4, 0.6], [0.6, 0.6]]);
    drawn.stroke(&[[0.3, 0.3], [0.8, 0.8]]);
    drawn.drag_pin([0.8, 0.8], [0.75, 0.25]);
    drawn.settle();
    assert_eq!([drawn.read(HEIGHT, [0.55, 0.6]), drawn.read(HEIGHT, [0.75, 0.25])], [3.0, 2.0]);
    let step = drawn.state().recipe().steps()[0].clone();
    assert!(
        matches!(step.part().unwrap().unwrap().scope.get("line"), Some(Quantity::Places(line)) if line.len() == 2)
    );
}

#[test]
fn a_name_that_is_being_typed_is_kept_when_another_pin_is_dragged_by_its_name() {
    let mut drawn = with_variables("town = [0.3, 0.6]", &["clamp"]);
    drawn.press("y");
    drawn.stroke(&[[0.8, 0.8]]);
    drawn.harness.event(Event::Text("mill".into()));
    let [from, to] = [[0.3, 0.6], [0.4, 0.3]].map(|place| drawn.point(place) + vec2(12.0, -42.0));
    drawn.hold(&[from, to]);
    drawn.let_go(to);
    assert_at(&[drawn.site("mill"), drawn.site("town")], &[[0.8, 0.8], [0.4, 0.3]]);
}

#[test]
fn a_second_finger_puts_back_a_pin_that_the_first_had_begun_to_drag() {
    let mut drawn = with_variables("town = [0.3, 0.6]", &["area points=town value=2"]);
    let start = drawn.point([0.3, 0.6]);
    let [first, second] = [30.0, 130.0].map(|across| start + vec2(across, 0.0));
    for (phase, point) in [(TouchPhase::Start, start), (TouchPhase::Move, first)] {
        drawn.touch(0, phase, point);
        drawn.harness.step();
    }
    assert!(drawn.site("town").x > 0.33);
    for (finger, phase, point) in
        [(1, TouchPhase::Start, second), (1, TouchPhase::End, second), (0, TouchPhase::End, first)]
    {
        drawn.touch(finger, phase, point);
        drawn.harness.step();
    }
    assert!(drawn.site("town").x == 0.3 && !drawn.state().document().can_undo());
}

#[test]
fn a_site_cannot_take_a_name_that_masks_need() {
    let mut drawn = with_variables("", &["area value=2"]);
    drawn.press("y");
    drawn.stroke(&[[0.2, 0.8]]);
    drawn.enter("slope");
    assert!(drawn.message().contains("`slope` is taken") && drawn.has_text("site1"), "{}", drawn.message());
}
