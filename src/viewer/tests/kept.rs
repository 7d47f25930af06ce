//! Tests of what counts as unsaved work, and of how it is offered again.

use std::cell::RefCell;
use std::rc::Rc;

use super::*;
use crate::viewer::state::page::{Page, Request};

#[test]
fn playing_a_pattern_leaves_nothing_to_keep_until_it_is_edited() {
    let mut rig = Rig::new(&["pattern rle=bo$2bo$3o!"]);
    rig.press_only("p");
    rig.until(|state| state.world().generation() > 5);
    for key in ["p", ".", ".", ","] {
        rig.press(key);
        assert!(!rig.state().document().is_unsaved(), "{key}");
    }
    assert!(rig.ops() == "pattern life" && !rig.folder.path().join("state").exists());
    rig.press("l");
    rig.press(".");
    assert!(rig.state().document().is_unsaved());
}

#[test]
fn each_piece_of_kept_work_is_offered_with_its_name_and_its_picture() {
    let (_, life) = Recipe::examples().find(|(name, _)| *name == "life").unwrap();
    let mut example: Recipe = life.parse().unwrap();
    example.size = Some("40x40".parse().unwrap());
    let mut folder = tempfile::tempdir().unwrap();
    let mut worlds = Vec::new();
    for recipe in [example, "size = 40\nstep = [{ op = 'noise' }]".parse().unwrap()] {
        let mut rig = Rig::on(recipe, folder);
        worlds.push(rig.press("f"));
        rig.harness.into_state().state.close().kept_at.unwrap().unwrap();
        folder = rig.folder;
    }

    let mut rig = Rig::on(Recipe::default(), folder);
    assert!(
        rig.shows("A picture of life") && rig.shows("A picture of Noise, Faults") && rig.shows("Just now")
    );
    let [older, newer] = [0, 1].map(|index| rig.state().store().offers()[index].picture().unwrap());
    assert_ne!(older, newer);
    assert_eq!(rig.click("Restore"), worlds[0]);
    let left = Recovery::new(Some(rig.folder.path().join("state"))).waiting();
    assert_eq!(Vec::from_iter(left.iter().map(|offer| &offer.name)), ["Noise, Faults"]);
}

#[test]
fn a_page_is_given_the_name_and_the_picture_of_the_work_that_it_keeps() {
    let latest = Rc::new(RefCell::new(None));
    let received = latest.clone();
    let page = Page::new(Rc::new(move |request| {
        if let Request::Keep(_, _, description) = request {
            received.replace(description.picture.map(|picture| (description.name, picture)));
        }
    }));
    let start =
        Start { recipe: "size = 40".parse().unwrap(), path: Some("mine.toml".into()), ..Start::default() };
    let mut state = State::new(start, &Backend::Cpu, Recovery::new(None), Some(page)).unwrap();
    state.add("noise".parse().unwrap()).unwrap();
    let began = Instant::now();
    while latest.borrow().is_none() {
        assert!(began.elapsed() < Duration::from_secs(100), "no picture came");
        state.follow();
        state.watch_files().unwrap();
        std::thread::sleep(Duration::from_millis(20));
    }
    let (name, picture) = latest.take().unwrap();
    assert!(name == "mine.toml" && picture.starts_with(b"\x89PNG"));
}
