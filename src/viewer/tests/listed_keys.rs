//! Tests of which keys are listed, and of the keys that depend on what is on screen.

use super::*;
use crate::ops::layout::level::BuildLevel;

impl Rig {
    /// The captions of the keys that the tools list.
    fn listed_keys(&self) -> Vec<&'static str> {
        let Viewer { tools, state, .. } = self.harness.state();
        tools.iter().flat_map(|tool| tool.help(state)).map(|(keys, _)| keys).collect()
    }
}

#[test]
fn the_keys_listed_are_those_that_apply() {
    let dungeon = "dungeon floors=2";
    for (steps, key, listed, unlisted) in [
        (&[][..], "F5", &["N", "L", "M", "K", "B"][..], &["G", "[ ]"][..]),
        (&["noise"], "F5", &["S", "B", "R", "J", "PgUp PgDn"], &["G", "K", "M", "[ ]"]),
        (&["noise"], "t", &["B", "T"], &["PgUp PgDn"]),
        (&["noise"], "b", &["[ ]", "1 2 3 4"], &["N", "X", "Enter"]),
        (&["noise"], "w", &["Enter", "Backspace"], &["N", "[ ]"]),
        (&["cells"], "F5", &["G", "D", "Q"], &["B", "X", "K"]),
        (&[dungeon], "F5", &["M", "O", "[ ]", "P"], &["B", "G", "K", "N"]),
        (&["level asteroids=[]"], "F5", &["K", "P"], &["T", "B", "M", "J"]),
    ] {
        let mut rig = Rig::new(steps);
        rig.press(key);
        let keys = rig.listed_keys();
        assert!(listed.iter().all(|key| keys.contains(key)), "{steps:?} {key}: {keys:?}");
        assert!(!unlisted.iter().any(|key| keys.contains(key)), "{steps:?} {key}: {keys:?}");
    }
}

#[test]
fn k_and_m_make_another_with_the_settings_in_use() {
    let mut rig = Rig::new(&["level width=900 height=700 asteroids=[{size='small',type='red',count=3}]"]);
    let first = rig.settle();
    edit(rig.state(), None, |level| level.remove(Selection::Asteroid(0))).unwrap();
    rig.settle();
    assert_ne!(rig.press("k"), first);
    let op = rig.state().recipe().steps()[2].get::<BuildLevel>().unwrap().clone();
    assert_eq!((op.width, rig.state().world().level().unwrap().asteroids.len()), (900, 3));

    let mut rig = Rig::new(&["cave floors=2"]);
    let tiles = |rig: &mut Rig| rig.state().world().dungeon().unwrap().tiles.clone();
    let first = tiles(&mut rig);
    rig.press("m");
    assert_eq!((rig.ops(), rig.state().world().floors().len()), ("cave cave".into(), 2));
    assert!(tiles(&mut rig) != first);
}

#[test]
fn a_camera_key_dismisses_the_gallery() {
    for key in ["ArrowLeft", "z", "Home", "t"] {
        let mut rig = Rig::new(&[]);
        rig.press("F5");
        assert!(rig.shows("Start from"));
        rig.press(key);
        assert!(!rig.shows("Start from"), "{key}");
    }
}

#[test]
fn the_scene_keeps_its_size_as_a_tool_with_fewer_keys_is_picked_up() {
    let mut rig = Rig::new(&["noise"]);
    let area = |rig: &Rig| rig.harness.ctx.read_response(egui::Id::unique("scene")).unwrap().rect;
    let before = area(&rig);
    rig.press("y");
    assert_eq!(area(&rig), before);
}
