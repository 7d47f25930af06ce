//! Tests of parts in the viewer: making, folding, unpacking, saving and adding them, and following their files.

use std::path::Path;

use egui::Modifiers;

use super::*;
use crate::viewer::state::page::{Page, Request};

#[test]
fn selected_steps_become_a_part_that_folds_and_unpacks_with_the_same_world() {
    let mut rig = Rig::new(&["noise", "gradient field=north high=1", "fault mask=north", "noise"]);
    let before = rig.settle();
    rig.choose("2  gradient");
    rig.press("End");
    rig.pick_for(3, "Select up to here");
    rig.pick_for(2, "Make a part");
    assert_eq!(rig.enter("The north"), before);
    assert_eq!((rig.ops(), rig.label_of(1).unwrap()), ("noise use noise".into(), "The north".into()));

    rig.pick_for(3, "Select up to here");
    rig.press("ctrl+g");
    rig.key(Modifiers::NONE, Key::Escape);
    assert_eq!((rig.settle(), rig.ops()), (before.clone(), "noise use".into()));
    assert!(!rig.shows("In the part"));
    rig.click("Unfold step 2");
    for title in ["The north", "Gradient", "Faults", "Noise"] {
        assert!(rig.shows(&format!("In the part: {title}")), "{title}");
    }
    rig.click("Fold step 2");
    assert!(!rig.shows("In the part"));

    rig.pick_for(2, "Unpack");
    rig.choose("2  use");
    assert_eq!(rig.step_menu(2, "Unpack"), before);
    assert_eq!((rig.ops(), rig.message()), ("noise gradient fault noise".into(), String::new()));
}

#[test]
fn a_duplicate_of_a_part_has_random_numbers_of_its_own() {
    let mut rig = Rig::new(&["random"]);
    rig.pick_for(1, "Make a part");
    let before = rig.enter("Grain");
    assert_ne!(rig.press("ctrl+d"), before);
    rig.pick_for(2, "Unpack");
    assert!(rig.message().contains("random numbers"), "{}", rig.message());
}

#[test]
fn a_level_that_was_edited_by_hand_is_not_lost_in_a_part() {
    let mut rig = Rig::new(&["level"]);
    edit(rig.state(), None, |level| level.remove(Selection::Entity(0))).unwrap();
    let edited = rig.settle();
    assert_eq!(rig.step_menu(2, "Make a part"), edited);
    assert!(rig.ops() == "level level" && rig.message().contains("edited by hand"));
}

#[test]
fn the_menu_of_ops_finds_a_built_in_part_by_its_name() {
    let mut rig = Rig::new(&["fault"]);
    rig.press("/");
    rig.enter("hills");
    assert_eq!(rig.state().recipe().steps()[1].values()["name"], "hills");
}

/// Writes a file, and gives it a time of its own, however coarse the file system's clock is.
fn rewrite(path: &Path, text: &str, seconds: u64) {
    std::fs::write(path, text).unwrap();
    let time = std::time::UNIX_EPOCH + Duration::from_secs(seconds);
    std::fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

#[test]
fn a_part_is_saved_added_to_another_recipe_and_read_again_when_its_file_changes() {
    let mut first = Rig::new(&["gradient high=30", "terrace"]);
    first.pick_for(1, "Select up to here");
    first.press("End");
    first.press("ctrl+g");
    let made = first.enter("Stairs");
    let path = first.folder.path().join("stairs.toml");
    first.pick_for(1, "Save as a file…");
    first.enter(path.to_str().unwrap());
    assert_eq!(first.state().document().path(), None);

    let mut rig = Rig::new(&["reset"]);
    rig.press("/");
    rig.click("a part from a file");
    assert_eq!(rig.enter(path.to_str().unwrap()), made);
    rig.press("s");
    let saved = rig.folder.path().join("a.toml");
    rig.state().save_as(&saved).unwrap();

    rewrite(&path, "[[step]]\nop = 'fault'", 1);
    rig.until(|state| state.recipe().enabled_steps().any(|step| step.op() == "fault"));
    let changed = rig.settle();
    assert!(!rig.state().document().is_unsaved());
    // Settling checks that the state which undo returns to shows the file as it is now.
    assert_ne!(rig.press("ctrl+z"), made);
    assert_eq!(rig.press("ctrl+y"), changed);

    rewrite(&path, "[[step]]\nop = 'falt'", 2);
    rig.until(|state| state.messages().current().is_some());
    assert!(rig.message().contains("is not used") && rig.message().contains("falt"), "{}", rig.message());
    assert_eq!(digests(rig.state().world_mut()), changed);
}

#[test]
fn in_a_browser_a_part_is_downloaded() {
    let downloads = std::rc::Rc::new(std::cell::RefCell::new(Vec::new()));
    let received = downloads.clone();
    let page = Page::new(std::rc::Rc::new(move |request| {
        if let Request::Download(_, files) = request {
            received.borrow_mut().extend(files);
        }
    }));
    let start = Start { recipe: "step = [{ op = 'fault' }]".parse().unwrap(), ..Start::default() };
    let mut state = State::new(start, &Backend::Cpu, Recovery::new(None), Some(page)).unwrap();
    state.make_part(0..1).unwrap();
    let part = state.recipe().part_as_recipe(0).unwrap();
    state.save_part(&part, Path::new("faults.toml")).unwrap();
    let (name, bytes) = downloads.take().remove(0);
    let part: Recipe = String::from_utf8(bytes).unwrap().parse().unwrap();
    assert_eq!((name.to_str(), part.steps()[0].op()), (Some("faults.toml"), "fault"));
}

#[test]
fn a_part_is_saved_as_it_was_asked_for_though_the_recipe_is_read_again_meanwhile() {
    let mut rig = Rig::new(&["noise", "fault"]);
    rig.state().make_part(1..2).unwrap();
    let [recipe, part] = ["a.toml", "part.toml"].map(|name| rig.folder.path().join(name));
    rig.state().save_as(&recipe).unwrap();
    rig.settle();
    rig.pick_for(2, "Save as a file…");
    rewrite(&recipe, "size = 8\n[[step]]\nop = 'noise'", 1);
    rig.until(|state| state.recipe().steps().len() == 1);
    rig.enter(part.to_str().unwrap());
    assert_eq!(Recipe::open(part).unwrap().steps()[0].op(), "fault");
}

#[test]
fn removing_a_sea_that_a_part_brings_says_why_it_stays() {
    let text = r#"
        size = 33
        step = [{ op = "use", recipe = "sea_level = 1\nstep = [{ op = 'fault' }]" }]"#;
    let mut rig = Rig::tall(text);
    rig.click("Remove");
    assert!(rig.message().contains("A part brings a sea"), "{}", rig.message());
    assert!(!rig.state().document().can_undo());
}
