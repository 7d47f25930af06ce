//! Tests that Esc puts back whatever a drag has changed, and leaves nothing of it to undo or to redo.

use egui::{PointerButton, vec2};

use super::terrain::Drawn;
use super::*;

impl Rig {
    /// Presses Esc with the button down at `point`, and then drags on and lets go.
    pub(super) fn cancel_at(&mut self, point: Pos2) -> [String; 3] {
        self.press_only("Escape");
        let further = point + vec2(25.0, 5.0);
        self.harness.hover_at(further);
        self.harness.run_steps(2);
        self.button(further, PointerButton::Primary, false);
        self.settle()
    }

    /// Whether there is anything to undo, to redo and to save.
    fn history(&mut self) -> [bool; 3] {
        let document = self.state().document();
        [document.can_undo(), document.can_redo(), document.is_unsaved()]
    }
}

#[test]
fn a_cancelled_drag_of_a_handle_leaves_undo_and_redo_as_they_were() {
    let mut drawn = Drawn::new(33, &["area value=50"]);
    let with_fault = drawn.press("f");
    let before = drawn.press("ctrl+z");
    let view = *drawn.state().view();
    let end = drawn.drag(&[[0.5, 0.5], [0.4, 0.4], [0.3, 0.3]]);
    assert_eq!(drawn.read(HEIGHT, [0.3, 0.3]), 50.0);
    assert_eq!(drawn.cancel_at(end), before);
    assert_eq!((drawn.history(), *drawn.state().view()), ([false, true, false], view));
    assert_eq!(drawn.press("ctrl+y"), with_fault);

    drawn.press("ctrl+z");
    drawn.stroke(&[[0.5, 0.5], [0.4, 0.4], [0.3, 0.3]]);
    assert_eq!(drawn.history(), [true, false, true], "the next drag counts, and ends what could be redone");
}

#[test]
fn a_cancelled_stroke_or_shape_leaves_no_step_and_keeps_the_tool() {
    let mut drawn = Drawn::new(33, &["noise"]);
    let before = drawn.press("t");
    for key in ["b", "x", "r", "u", "w", "d"] {
        drawn.press(key);
        let end = drawn.drag(&[[0.2, 0.5], [0.4, 0.6], [0.6, 0.7]]);
        assert_eq!(drawn.cancel_at(end), before, "{key}");
        assert!(drawn.history() == [false; 3] && drawn.state().focus().pen().is_some(), "{key}");
        drawn.press("Escape");
        assert!(drawn.state().focus().pen().is_none(), "{key}");
    }
}

#[test]
fn a_cancelled_drag_of_a_number_puts_it_back() {
    let mut rig = Rig::new(&["fault count=77"]);
    let before = rig.settle();
    let number = rig.harness.get_by(|node| node.numeric_value() == Some(77.0)).rect().center();
    let end = rig.hold(&[number, number + vec2(10.0, 0.0), number + vec2(30.0, 0.0)]);
    assert_ne!(digests(rig.state().world_mut()), before);
    assert_eq!((rig.cancel_at(end), rig.history()), (before, [false; 3]));
}

#[test]
fn a_cancelled_drag_in_a_level_puts_the_body_back() {
    let mut drawn = Drawn::new(33, &["level asteroids=[{size='large',type='red'}]"]);
    let before = drawn.settle();
    drawn.draw();
    let [x, y] = editable(drawn.state()).unwrap().asteroids[0].position.map(|part| part as f32);
    let clip = drawn.state().viewport().last_frame().clip_from_world.project_point3([x, 0.0, y].into());
    let body = drawn.area().center() + vec2(clip.x, -clip.y) * drawn.area().size() / 2.0;
    let end = drawn.hold(&[body, body + vec2(20.0, 0.0), body + vec2(40.0, 0.0)]);
    assert_eq!(drawn.ops(), "level level");
    assert_eq!((drawn.cancel_at(end), drawn.history()), (before, [false; 3]));
}

#[test]
fn a_cancelled_drag_of_a_selection_moves_no_cell_and_keeps_it() {
    let mut rig = Rig::new(&["pattern rle=bo$2bo$3o!"]);
    rig.press("q");
    let before = rig.press("ctrl+a");
    let end = rig.hold(&[Pos2::new(700.0, 300.0), Pos2::new(760.0, 300.0)]);
    assert_eq!((rig.cancel_at(end), rig.history()), (before, [false; 3]));
    rig.press("Delete");
    assert_eq!(rig.state().world_mut().population().unwrap(), 0);
}
