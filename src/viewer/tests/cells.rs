//! Tests of the tools for cells: drawing states, selections, the list of rules and the plane.

use egui::PointerButton;
use glam::I64Vec2;

use super::*;
use crate::automata::{Area, Edges};
use crate::viewer::tools::cells::runs_of;

impl Rig {
    /// The bounds of the live cells, and those cells as RLE.
    fn live(&mut self) -> (Area, String) {
        let cells = pollster::block_on(self.state().world().state.read_tiles()).unwrap();
        (cells.bounds(), runs_of(&cells, cells.bounds().or_zero().low).trim().into())
    }

    /// Drags with the left button from one point of the screen to another, and settles.
    fn drag_between(&mut self, from: [f32; 2], to: [f32; 2]) {
        for (pos, pressed) in [(Pos2::from(from), true), (to.into(), false)] {
            self.harness.hover_at(pos);
            self.harness.event(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Default::default(),
            });
        }
        self.settle();
    }
}

#[test]
fn a_rule_is_picked_from_the_list_and_any_of_its_states_is_drawn() {
    let mut rig = Rig::new(&["cells density=0"]);
    for title in ["Life", "Star Wars"] {
        rig.harness.get_all_by_value(title).last().unwrap().click();
        rig.settle();
        rig.click(if title == "Life" { "Star Wars" } else { "WireWorld" });
    }
    assert_eq!((rig.ops(), rig.state().view().flat), ("cells life".into(), true));
    rig.press("d");
    rig.click("State 3");
    rig.drag_between([700.0, 300.0], [760.0, 300.0]);
    rig.press("]");
    rig.drag_between([700.0, 300.0], [700.0, 300.0]);
    let (area, runs) = rig.live();
    let wire = area.extent().x;
    assert_eq!((runs, rig.ops()), (format!("A{}C!", wire - 1), "cells life pattern".into()));
    rig.press(".");
    assert_eq!(rig.live().1, format!("BA{}C!", wire - 2));
}

#[test]
fn a_selection_is_turned_flipped_moved_copied_cut_and_pasted() {
    let mut rig = Rig::new(&[r#"pattern rle="x=3,y=2,rule=/2/3\nA2B$A!""#]);
    let start = rig.live();
    rig.press("q");
    rig.drag_between([600.0, 150.0], [950.0, 500.0]);
    for (key, runs) in [("r", "2A$.B$.B!"), ("y", "2A$B$B!"), ("shift+y", "B$B$2A!"), ("shift+r", "2.A$2BA!")]
    {
        rig.press(key);
        assert_eq!(rig.live().1, runs, "{key}");
    }
    for _ in 0..4 {
        rig.press("ctrl+z");
    }
    assert_eq!(rig.live(), start);

    rig.drag_between([600.0, 150.0], [950.0, 500.0]);
    rig.drag_between([800.0, 300.0], [900.0, 300.0]);
    let (moved, runs) = rig.live();
    assert!(moved.low.x > start.0.low.x + 4 && moved.low.y == start.0.low.y && runs == start.1, "{moved:?}");

    rig.press_only("ctrl+x");
    rig.harness.step();
    let copied = |command: &egui::OutputCommand| {
        if let egui::OutputCommand::CopyText(text) = command { Some(text.clone()) } else { None }
    };
    let text = rig.harness.output().platform_output.commands.iter().find_map(copied).unwrap();
    rig.settle();
    assert!(text.contains("rule = /2/3") && rig.live().0.is_empty(), "{text}");
    rig.harness.hover_at([800.0, 300.0].into());
    rig.harness.event(Event::Paste(text));
    rig.settle();
    assert_eq!(rig.live().1, start.1);

    // A second copy that is laid on the first and moved off again leaves it whole, and stays one step.
    let steps = rig.state().recipe().steps().len();
    rig.harness.event(Event::Paste("5A$5A$5A$5A$5A!".into()));
    rig.settle();
    let covered = rig.state().world_mut().population().unwrap();
    rig.drag_between([800.0, 300.0], [800.0, 450.0]);
    assert_eq!([covered, rig.state().world_mut().population().unwrap()], [25, 29]);
    assert_eq!(rig.state().recipe().steps().len(), steps + 1);
}

#[test]
fn hexagons_turn_by_a_sixth_and_then_run_as_they_would_have() {
    let mut rig =
        Rig::new(&[r#"pattern edges=none rle="x=7,y=6,rule=B245/S3H\nobo$4bo$2bo$bo2bobo$3bo$5bo!""#]);
    rig.state().set_flat(true);
    let start = rig.live();
    rig.press("ctrl+a");
    for _ in 0..6 {
        rig.press("r");
    }
    assert_eq!(rig.live(), start);
    rig.press(".");
    let next = rig.live().1;
    rig.press("ctrl+z");
    for key in ["r", "y", ".", "shift+y", "r", "r"] {
        rig.press("ctrl+a");
        rig.press(key);
    }
    assert_eq!(rig.live().1, next);
}

#[test]
fn an_unbounded_file_opens_on_the_plane_which_the_camera_follows_and_roams() {
    let mut rig = Rig::new(&[]);
    let path = rig.folder.path().join("a.rle");
    std::fs::write(&path, "bo$2bo$3o!").unwrap();
    rig.state().open(&path).unwrap();
    rig.state().append("life steps=40000".parse().unwrap()).unwrap();
    rig.settle();
    assert_eq!(rig.state().shown().automaton().topology, Edges::None.into());
    let in_sight = |rig: &mut Rig| rig.state().shown().framing([1280, 720]).visible().contains(rig.live().0);
    rig.press("Home");
    assert!(in_sight(&mut rig));
    rig.state().append("life steps=4000".parse().unwrap()).unwrap();
    rig.settle();
    assert!(!in_sight(&mut rig));
    rig.click("Follow");
    assert!(in_sight(&mut rig));

    // Far beyond where an f32 counts cells, a stroke lands where it is drawn.
    rig.click("Follow");
    rig.state().view_mut().centre = [1.5e9, -1.5e9];
    rig.drag_between([900.0, 300.0], [700.0, 300.0]);
    assert!(rig.state().view().centre[0] > 1.5e9 + 5.0);
    rig.press("d");
    rig.drag_between([700.0, 300.0], [700.0, 300.0]);
    let area = rig.live().0;
    assert!(
        (I64Vec2::new(area.high.x, area.low.y) - I64Vec2::new(1_500_000_000, -1_500_000_000))
            .abs()
            .max_element()
            < 300
    );
}

#[test]
fn a_straight_stroke_has_no_holes_at_any_zoom() {
    let mut rig = Rig::new(&["cells density=0"]);
    rig.press("d");
    let area = rig.harness.ctx.read_response(egui::Id::unique("scene")).unwrap().rect;
    for zoom in [0.3, 0.45, 0.6, 0.75, 0.9, 1.0] {
        rig.state().view_mut().camera.zoom = zoom;
        let framing = rig.state().shown().framing([area.width() as u32, area.height() as u32]);
        // The ends lie exactly on the edges of cells, where a sample can round either way.
        let point = |column: f64| {
            let pixel = framing.pixel(DVec2::new(column, 20.0)).as_vec2();
            [area.min.x + pixel.x, area.min.y + pixel.y]
        };
        rig.drag_between(point(2.0), point(45.0));
        assert_eq!(rig.live().1, "44o!", "{zoom}");
        rig.press("ctrl+z");
    }
}
