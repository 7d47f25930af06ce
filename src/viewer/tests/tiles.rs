//! Tests of opening several heightmaps as the tiles of one ground.

use egui_kittest::kittest::Queryable;

use super::Rig;

#[test]
fn tiles_that_are_opened_together_are_one_step_whose_panel_has_a_box_for_each() {
    let mut rig = Rig::new(&[]);
    let [west, east, projection] =
        ["west.asc", "east.asc", "west.prj"].map(|name| rig.folder.path().join(name));
    let tile =
        |west: u32| format!("ncols 2\nnrows 2\nxllcorner {west}\nyllcorner 0\ncellsize 1\n{west} 1 2 3");
    std::fs::write(&west, tile(0)).unwrap();
    std::fs::write(&east, tile(2)).unwrap();
    std::fs::write(&projection, "Projection UTM").unwrap();
    rig.state().open_together(&[west.clone(), projection, east.clone()]).unwrap();
    let joined = rig.settle();
    assert_eq!((rig.ops(), rig.state().world().size().width()), ("import".into(), 4));

    let [west, east] = [&west, &east].map(|path| path.to_str().unwrap());
    let focus_box = |rig: &mut Rig, text: &str| {
        let holds_text = |node: &egui_kittest::kittest::AccessKitNode| {
            node.label().is_some_and(|label| label == "Heightmap")
                && node.role() == egui::Role::TextInput
                && node.value().unwrap_or_default() == text
        };
        rig.harness.get_all_by(holds_text).next().unwrap().focus();
        rig.harness.run_steps(2);
    };
    focus_box(&mut rig, east);
    rig.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
    rig.harness.key_press(egui::Key::Delete);
    rig.harness.key_press(egui::Key::Enter);
    assert_ne!(rig.settle(), joined);
    assert_eq!(rig.state().recipe().steps()[0].values()["file"], west);

    focus_box(&mut rig, "");
    assert_eq!(rig.enter(east), joined);
}
