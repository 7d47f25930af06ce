//! Tests of rectangles, and of dragging whole shapes and strokes.

use super::terrain::{Drawn, assert_at};
use crate::ops::HEIGHT;
use crate::ops::height::{area::Area, brush::Brush, gradient::Gradient, road::Road, stamp::Stamp};
use crate::recipe::Step;

#[test]
fn a_rectangle_is_drawn_and_stays_one_unless_a_corner_is_dragged_with_ctrl() {
    let mut drawn = Drawn::new(33, &["noise height=2"]);
    drawn.press("t");
    drawn.click("Rectangle");
    drawn.stroke(&[[0.2, 0.3], [0.6, 0.5]]);
    assert_at(&drawn.last::<Area>().points.0, &[[0.2, 0.3], [0.6, 0.3], [0.6, 0.5], [0.2, 0.5]]);
    drawn.stroke(&[[0.6, 0.5], [0.7, 0.7]]);
    assert_at(&drawn.last::<Area>().points.0, &[[0.2, 0.3], [0.7, 0.3], [0.7, 0.7], [0.2, 0.7]]);
    drawn.stroke_with_ctrl([0.7, 0.3], [0.9, 0.1]);
    assert_at(&drawn.last::<Area>().points.0, &[[0.2, 0.3], [0.9, 0.1], [0.7, 0.7], [0.2, 0.7]]);
}

#[test]
fn a_whole_shape_is_dragged_by_its_line_or_its_inside_as_one_edit() {
    let mut drawn = Drawn::new(33, &["area points=[[0.2,0.2],[0.5,0.2],[0.2,0.5]] value=1"]);
    for _ in ["3D", "flat"] {
        let before = drawn.settle();
        drawn.stroke(&[[0.29, 0.29], [0.4, 0.4], [0.59, 0.49]]);
        assert_at(&drawn.last::<Area>().points.0, &[[0.5, 0.4], [0.8, 0.4], [0.5, 0.7]]);
        assert_eq!(drawn.press("ctrl+z"), before);
        drawn.press("t");
    }
    drawn.press("t");

    drawn.state().append("gradient from=[0.2,0.2] to=[0.2,0.6]".parse().unwrap()).unwrap();
    drawn.stroke(&[[0.2, 0.3], [0.5, 0.4]]);
    let Gradient { from, to, .. } = drawn.last();
    assert_at(&[from.0, to.0], &[[0.5, 0.3], [0.5, 0.7]]);

    drawn.state().append("road".parse().unwrap()).unwrap();
    drawn.stroke(&[[0.35, 0.5], [0.75, 0.7]]);
    assert_at(&drawn.last::<Road>().points.0, &[[0.4, 0.7], [1.0, 0.7]]);

    let file = drawn.folder.path().join("hill.pgm");
    std::fs::write(&file, b"P5 2 2 255 \x00\x10\x20\x30").unwrap();
    drawn.state().append(Step::of(Stamp { file: Some(file), ..Stamp::default() }).unwrap()).unwrap();
    drawn.stroke(&[[0.4, 0.4], [0.3, 0.5]]);
    assert_at(&[drawn.last::<Stamp>().at.0], &[[0.4, 0.6]]);
}

#[test]
fn a_shape_that_fills_the_scene_leaves_its_inside_to_the_camera() {
    let mut drawn = Drawn::new(33, &["area radius=600 value=1"]);
    drawn.press("t");
    drawn.stroke(&[[0.3, 0.3], [0.4, 0.4]]);
    assert!(!drawn.state().document().can_undo() && drawn.state().view().camera.offset != [0.0; 3]);
}

#[test]
fn each_stroke_of_a_brush_is_dragged_by_itself() {
    let strokes = "brush strokes=[{points=[[0.2,0.2],[0.6,0.2]],radius=70},{points=[0.5,0.7],tool='lower'}]";
    let mut drawn = Drawn::new(33, &[strokes]);
    drawn.press("t");
    drawn.stroke(&[[0.3, 0.2], [0.4, 0.4]]);
    drawn.stroke(&[[0.5, 0.7], [0.8, 0.8]]);
    drawn.settle();
    let strokes = drawn.last::<Brush>().strokes.0;
    assert_at(&strokes[0].points.0, &[[0.3, 0.4], [0.7, 0.4]]);
    assert_at(&strokes[1].points.0, &[[0.8, 0.8]]);
    assert_eq!(strokes[0].radius, Some(70.0));
}

#[test]
fn a_whole_shape_leaves_its_linked_places_on_their_sites_unless_it_has_no_others() {
    let head = "size = 33\nextent = 1000\n[variables]\ntown = [0.2, 0.2]";
    let mut drawn = Drawn::with_head(head, &["road points=['town',[0.6,0.2]]"]);
    drawn.press("t");
    drawn.stroke(&[[0.5, 0.2], [0.5, 0.5]]);
    assert_at(&drawn.last::<Road>().points.0, &[[0.2, 0.2], [0.6, 0.5]]);
    drawn.state().append("area points=town radius=150".parse().unwrap()).unwrap();
    drawn.stroke(&[[0.2, 0.3], [0.3, 0.7]]);
    assert_at(&drawn.last::<Road>().points.0, &[[0.3, 0.6], [0.6, 0.5]]);
}

#[test]
fn a_stroke_does_not_join_a_brush_step_that_a_formula_masks() {
    let mut drawn = Drawn::new(33, &["gradient high=1", "brush mask=u<0.3"]);
    drawn.press("t");
    drawn.press("b");
    drawn.stroke(&[[0.7, 0.5]]);
    drawn.settle();
    assert_eq!(drawn.ops(), "gradient brush brush");
    assert!(drawn.read(HEIGHT, [0.7, 0.5]) > 2.0);
}
