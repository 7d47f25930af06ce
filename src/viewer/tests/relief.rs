//! Tests of the controls for contours, the hillshade and the sun.

use egui::vec2;

use super::terrain::Drawn;
use super::*;
use crate::render::View;

#[test]
fn contours_and_the_hillshade_change_only_the_picture() {
    let mut drawn = Drawn::new(33, &["gradient high=100"]);
    drawn.press("t");
    let plain = drawn.draw();
    for (label, key) in [("Contours", "shift+c"), ("Hillshade", "shift+h")] {
        drawn.click(label);
        assert!(drawn.draw() != plain, "{label}");
        drawn.press(key);
        assert!(drawn.draw() == plain, "{key}");
    }
    assert!(!drawn.state().document().can_undo());
}

#[test]
fn the_sun_is_dragged_on_its_dial_as_the_camera_sees_it() {
    let mut rig = Rig::new(&["noise"]);
    rig.state().view_mut().camera.yaw = 30.0;
    rig.click("Sun");
    let middle = rig.row("the sun in the sky").center();
    let end = rig.hold(&[middle, middle + vec2(28.0, 0.0)]);
    rig.let_go(end);
    assert_eq!(rig.state().view().sun, [120.0, 45.0]);
    rig.click("Reset");
    assert_eq!(rig.state().view().sun, View::DEFAULT_SUN);
}

#[test]
fn the_key_for_contours_does_not_seed_cells_where_there_is_no_terrain() {
    let mut rig = Rig::new(&["cells", "life"]);
    rig.press("shift+c");
    assert_eq!(rig.ops(), "cells life");
    assert!(rig.message().contains("only on terrain"));
}
