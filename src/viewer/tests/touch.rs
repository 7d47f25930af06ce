//! Tests of fingers on the scene.

use egui::{PointerButton, TouchPhase, Vec2, vec2};

use super::*;
use crate::render::Camera;

impl Rig {
    /// Queues for the next frame what egui-winit sends for a touch. Finger 0 is the first down, and is the pointer too.
    pub(super) fn touch(&mut self, finger: u64, phase: TouchPhase, pos: Pos2) {
        let device_id = egui::TouchDeviceId(0);
        let events = &mut self.harness.input_mut().events;
        events.push(Event::Touch { device_id, id: egui::TouchId(finger), phase, pos, force: None });
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        match (finger, phase) {
            (0, TouchPhase::Start) => events.extend([Event::PointerMoved(pos), button(true)]),
            (0, TouchPhase::Move) => events.push(Event::PointerMoved(pos)),
            (0, TouchPhase::End) => events.extend([button(false), Event::PointerGone]),
            (0, TouchPhase::Cancel) => events.push(Event::PointerGone),
            _ => {}
        }
    }

    /// Puts the fingers down one after another, moves them together to other points, and lifts them in turn.
    fn gesture(&mut self, from: &[Pos2], to: &[Pos2]) {
        for (finger, point) in (0..).zip(from) {
            self.touch(finger, TouchPhase::Start, *point);
            self.harness.step();
        }
        for quarter in 1..=4u8 {
            for (finger, (from, to)) in (0..).zip(from.iter().zip(to)) {
                self.touch(finger, TouchPhase::Move, from.lerp(*to, f32::from(quarter) / 4.0));
            }
            self.harness.step();
        }
        for (finger, point) in to.iter().enumerate().rev() {
            self.touch(finger as u64, TouchPhase::End, *point);
            self.harness.step();
        }
    }
}

const MIDDLE: Pos2 = Pos2::new(760.0, 320.0);

/// Two fingers on either side of `middle`.
fn pair(middle: Pos2, half_gap: Vec2) -> [Pos2; 2] {
    [middle - half_gap, middle + half_gap]
}

#[test]
fn a_pinch_zooms_and_two_fingers_pan_every_view_and_leave_nothing_behind() {
    let plane = "pattern edges=none rle=bo$2bo$3o!";
    for (step, keys) in [
        ("noise", &[][..]),
        ("noise", &["b"]),
        ("noise", &["t", "b"]),
        ("noise", &["t", "x"]),
        ("cells", &["d"]),
        (plane, &["d"]),
        ("dungeon", &[]),
        ("level asteroids=[]", &[]),
    ] {
        let mut rig = Rig::new(&[step]);
        for key in keys {
            rig.press(key);
        }
        let start = *rig.state().view();
        let close = pair(MIDDLE, vec2(40.0, 0.0));
        rig.gesture(&close, &pair(MIDDLE, vec2(80.0, 0.0)));
        let zoomed = *rig.state().view();
        assert!((zoomed.camera.zoom / start.camera.zoom - 2.0).abs() < 0.01, "{step} {keys:?}: {zoomed:?}");

        rig.gesture(&close, &close.map(|point| point + vec2(100.0, 0.0)));
        let panned = *rig.state().view();
        let has_gone_west = panned.camera.offset[0] < zoomed.camera.offset[0] - 0.02
            || panned.centre[0] < zoomed.centre[0] - 1.0;
        assert!(has_gone_west && (panned.camera.yaw - start.camera.yaw).abs() < 0.01, "{step} {keys:?}");
        rig.settle();
        assert!(!rig.state().document().can_undo() && !rig.state().document().can_redo(), "{step} {keys:?}");
    }
}

#[test]
fn a_twist_turns_the_ground_and_three_fingers_orbit() {
    let mut rig = Rig::new(&["noise"]);
    rig.press("b");
    rig.gesture(&pair(MIDDLE, vec2(60.0, 0.0)), &pair(MIDDLE, vec2(60.0, 60.0)));
    assert!((rig.state().view().camera.yaw - (Camera::HOME.yaw - 45.0)).abs() < 0.1);
    let three = [-50.0, 0.0, 50.0].map(|across| MIDDLE + vec2(across, 0.0));
    rig.gesture(&three, &three.map(|point| point + vec2(0.0, 50.0)));
    assert!(rig.state().view().camera.pitch > Camera::HOME.pitch + 10.0);
}

#[test]
fn one_finger_draws_but_a_quick_tap_of_two_or_a_cancelled_touch_does_not() {
    let mut rig = Rig::new(&["cells density=0"]);
    rig.press("d");
    for phase in [TouchPhase::Start, TouchPhase::End] {
        for (finger, point) in (0..).zip(pair(MIDDLE, vec2(40.0, 0.0))) {
            rig.touch(finger, phase, point);
        }
        rig.harness.step();
    }
    for phase in [TouchPhase::Start, TouchPhase::Cancel] {
        rig.touch(0, phase, MIDDLE);
        rig.harness.step();
    }
    rig.settle();
    assert_eq!(rig.ops(), "cells");
    rig.gesture(&[MIDDLE], &[MIDDLE + vec2(100.0, 0.0)]);
    rig.settle();
    assert!(rig.state().world_mut().population().unwrap() > 5);
}
