//! Tests of pinning and re-rolling an asteroid level, and of stepping through a campaign.

use super::terrain::Drawn;
use super::*;
use crate::asteroids::Level;
use crate::ops::layout::level::BuildLevel;

const SMALL_LEVEL: &str = "level width=900 height=700 asteroids=[{size='small',type='red',count=5}] \
    entities=[{rule='SCRAP',count=2,contents=[{item='gold',count=7}],properties={hp=50}}] resources=[{type='red',count=3}]";
const CAMPAIGN: &str = r#"
    size = 48
    variables = { level = { value = 1, min = 1, max = 3 } }
    [[step]]
    op = "level"
    width = 900
    height = 700
    variant = "level"
    asteroids = [{ size = "small", type = "red", count = "4 + 2 * level" }]"#;

impl Rig {
    fn level(&mut self) -> Arc<Level> {
        editable(self.state()).unwrap()
    }

    fn pin_count(&mut self) -> usize {
        let (editor, state) = self.editor();
        editor.pinned(state).len()
    }

    /// Selects a thing, and presses the button that pins or unpins it.
    fn press_pin(&mut self, thing: Selection, button: &str) -> [String; 3] {
        self.editor().0.selected = Some(thing);
        self.harness.run_steps(2);
        self.click(button)
    }

    /// Clicks an entry of the menu of pins.
    fn pins_menu(&mut self, entry: &str) -> [String; 3] {
        let title = format!("Pins: {}", self.pin_count());
        self.click(&title);
        self.click(entry)
    }

    /// Closes the viewer, and restores its unsaved work in another.
    fn restarted(self) -> Self {
        self.harness.into_state().state.close().kept_at.unwrap().unwrap();
        let mut next = Self::on(Recipe::default(), self.folder);
        next.click("Restore");
        next
    }
}

fn counts(level: &Level) -> [usize; 3] {
    [level.asteroids.len(), level.entities.len(), level.resources.len()]
}

/// The indices of the asteroids of one level that another has too, with the same place and outline.
fn kept(before: &Level, after: &Level) -> Vec<usize> {
    let is_kept = |index: &usize| {
        let body = &before.asteroids[*index];
        after.asteroids.iter().any(|other| other.position == body.position && other.outline == body.outline)
    };
    (0..before.asteroids.len()).filter(is_kept).collect()
}

#[test]
fn a_pin_changes_nothing_until_the_rest_is_rerolled_around_it() {
    let mut rig = Rig::new(&[SMALL_LEVEL]);
    let (built, before) = (rig.settle(), rig.level());
    assert_eq!(rig.press_pin(Selection::Asteroid(2), "Pin"), built);
    assert_eq!(rig.press_pin(Selection::Entity(1), "Pin"), built);

    let mut seen = vec![built.clone()];
    for _ in 0..3 {
        let rerolled = rig.click("Re-roll the rest");
        assert!(!seen.contains(&rerolled), "{}", rig.message());
        seen.push(rerolled);
        let after = rig.level();
        assert_eq!((kept(&before, &after), counts(&after), rig.pin_count()), (vec![2], [5, 2, 3], 2));
        assert!(
            after.entities.contains(&before.entities[1]) && !after.entities.contains(&before.entities[0])
        );
        assert_eq!(rig.ops(), "level");
    }
    assert_eq!([(); 3].map(|()| rig.press("ctrl+z"))[2], built);
    assert_eq!(rig.pin_count(), 2);
    rig.press("ctrl+z");
    assert_eq!(rig.pin_count(), 1);
}

#[test]
fn pins_are_saved_and_can_be_removed() {
    let mut rig = Rig::new(&[SMALL_LEVEL]);
    let before = rig.level();
    rig.pins_menu("Pin everything");
    rig.press_pin(Selection::Asteroid(0), "Unpin");
    let path = rig.folder.path().join("a.toml");
    rig.state().save_as(&path).unwrap();
    rig.state().open(&path).unwrap();
    rig.settle();
    rig.press("shift+k");
    assert_eq!(kept(&before, &rig.level()), [1, 2, 3, 4], "{}", rig.message());

    rig.pins_menu("Remove all pins");
    rig.press("shift+k");
    assert!(kept(&before, &rig.level()).is_empty() && rig.pin_count() == 0);
}

#[test]
fn what_is_turned_by_hand_survives_a_restart_a_deletion_and_a_reroll() {
    let mut rig = Rig::new(&[SMALL_LEVEL]);
    // Going back from the spawn passes the three resources, and comes to the last asteroid.
    for key in [".", ",", ",", ",", ",", "r"] {
        rig.press(key);
    }
    let turned = rig.level().asteroids[4].clone();
    edit(rig.state(), None, |level| level.remove(Selection::Asteroid(0))).unwrap();
    rig.settle();
    let mut rig = rig.restarted();
    rig.press("shift+k");
    let level = rig.level();
    assert!(
        level
            .asteroids
            .iter()
            .any(|body| (body.position, body.rotation) == (turned.position, turned.rotation))
    );
    assert_eq!((counts(&level), rig.pin_count()), ([5, 2, 3], 1));
}

#[test]
fn more_can_be_generated_around_a_level_that_was_opened_from_a_file() {
    let mut rig = Rig::new(&[SMALL_LEVEL]);
    let (before, path) = (rig.level(), rig.folder.path().join("mine.json"));
    std::fs::write(&path, serde_json::to_vec(&*before).unwrap()).unwrap();
    rig.state().open(&path).unwrap();
    rig.settle();
    rig.pins_menu("Generate around it");
    assert_eq!((counts(&rig.level()), rig.ops()), ([5, 2, 3], "level".into()), "{}", rig.message());
    assert!(rig.state().recipe().steps()[0].get::<BuildLevel>().unwrap().is_built());

    let more = "1.asteroids=[{size='small',type='red',count=9}]";
    rig.state().edit(None, |recipe| recipe.set([more])).unwrap();
    rig.settle();
    let after = rig.level();
    assert_eq!((kept(&before, &after).len(), counts(&after)), (5, [9, 2, 3]));
}

#[test]
fn rerolling_a_file_keeps_its_contents_properties_and_the_users_own_names_and_keys() {
    let mut rig = Rig::new(&[SMALL_LEVEL]);
    let (mut file, path) = (serde_json::json!(*rig.level()), rig.folder.path().join("mine.json"));
    file["entities"][0]["rule"] = "TURRET".into();
    file["resources"][0]["type"] = "blue".into();
    file["styles"] = serde_json::json!({ "entity:TURRET": { "colour": [1, 2, 3] } });
    file["music"] = "slow".into();
    std::fs::write(&path, file.to_string()).unwrap();
    rig.state().open(&path).unwrap();
    rig.settle();
    let before = rig.level();
    rig.press("shift+k");
    let after = rig.level();
    assert_eq!((kept(&before, &after).len(), counts(&after)), (0, [5, 2, 3]), "{}", rig.message());
    assert_eq!((&after.entities[0], &after.styles), (&before.entities[0], &before.styles));
    assert_eq!(after.extra["music"], "slow");
    assert_ne!(after.entities[1].position, before.entities[1].position);
    assert_eq!(after.entities[1].extra, before.entities[1].extra);
}

/// A viewer whose one step adds three asteroids around a file, and the level in that file.
fn around_a_file() -> (Rig, Arc<Level>) {
    let mut rig = Rig::new(&[SMALL_LEVEL]);
    let (file, path) = (rig.level(), rig.folder.path().join("a.toml"));
    std::fs::write(path.with_file_name("a.json"), serde_json::to_vec(&*file).unwrap()).unwrap();
    let recipe = "step = [{ op = 'level', file = 'a.json', asteroids = [{ size = 'tiny', type = 'red', count = 3 }] }]";
    std::fs::write(&path, recipe).unwrap();
    rig.state().open(&path).unwrap();
    rig.settle();
    (rig, file)
}

#[test]
fn another_level_is_built_around_the_same_file() {
    let (mut rig, file) = around_a_file();
    rig.press("k");
    rig.press("Escape");
    let level = rig.level();
    assert_eq!((kept(&file, &level).len(), counts(&level), rig.ops()), (5, [8, 2, 3], "level level".into()));
}

#[test]
fn edits_of_a_files_own_things_survive_a_reroll() {
    let (mut rig, file) = around_a_file();
    rig.press_pin(Selection::Asteroid(6), "Pin");
    rig.press("shift+k");
    assert_eq!(rig.ops(), "level", "{}", rig.message());

    edit(rig.state(), None, |level| level.remove(Selection::Entity(0))).unwrap();
    rig.settle();
    rig.editor().0.selected = Some(Selection::Asteroid(0));
    rig.press("r");
    let edited = rig.level();
    rig.press("shift+k");
    let level = rig.level();
    assert_eq!((counts(&level), &level.entities[..]), ([8, 1, 3], &file.entities[1..]), "{}", rig.message());
    assert_eq!(kept(&edited, &level), [0, 1, 2, 3, 4, 5]);
    assert_eq!(level.asteroids[0].rotation, edited.asteroids[0].rotation);
}

#[test]
fn the_pointer_shows_what_a_thing_holds() {
    let mut drawn = Drawn::new(33, &[SMALL_LEVEL]);
    drawn.draw();
    let [x, y] = drawn.level().entities[0].position.map(|part| part as f32);
    let clip = drawn.state().viewport().last_frame().clip_from_world.project_point3([x, 0.0, y].into());
    let point = drawn.area().center() + egui::vec2(clip.x, -clip.y) * drawn.area().size() / 2.0;
    drawn.harness.hover_at(point);
    drawn.harness.run_steps(8);
    assert!(drawn.shows("holds 7 gold") && drawn.shows("hp = 50"));
}

#[test]
fn brackets_and_buttons_step_through_a_campaign_within_its_range() {
    let mut rig = Rig::on(CAMPAIGN.parse().unwrap(), tempfile::tempdir().unwrap());
    let asteroids = ["[", "]", "]", "]", "["].map(|key| {
        rig.press(key);
        rig.level().asteroids.len()
    });
    assert_eq!(asteroids, [6, 8, 10, 10, 8]);
    assert!(rig.shows("level 2") && !rig.state().document().is_unsaved());
    let second = rig.settle();
    assert_ne!(rig.click("Next"), second);
    assert_eq!(rig.click("Previous"), second);
}

#[test]
fn work_on_one_level_of_a_campaign_leaves_the_others_alone() {
    let mut rig = Rig::on(CAMPAIGN.parse().unwrap(), tempfile::tempdir().unwrap());
    let generated = [rig.settle(), rig.press("]"), rig.press("]")];
    edit(rig.state(), None, |level| level.remove(Selection::Asteroid(0))).unwrap();
    let edited = rig.settle();
    assert_eq!(rig.press("["), generated[1]);
    rig.press_pin(Selection::Asteroid(1), "Pin");
    let before = rig.level();
    rig.press("shift+k");
    let rerolled = rig.press("shift+k");
    assert_eq!((kept(&before, &rig.level()), rig.ops()), (vec![1], "level level level".into()));
    assert_eq!(rig.label_of(2).unwrap(), "Level 2, by hand");

    let mut rig = rig.restarted();
    assert_eq!([rig.press("["), rig.press("]"), rig.press("]")], [generated[0].clone(), rerolled, edited]);
    rig.press("k");
    assert_eq!([rig.press("Escape"), rig.press("["), rig.press("[")][2], generated[0]);
}

#[test]
fn a_campaigns_rerolls_take_random_numbers_that_no_level_has_even_after_reopening() {
    let mut rig = Rig::on(CAMPAIGN.parse().unwrap(), tempfile::tempdir().unwrap());
    let mut used = vec![1, 2, 3];
    for keys in [&["shift+k", "shift+k", "shift+k", "]"][..], &["shift+k", "]", "k"]] {
        rig.settle();
        for key in keys {
            rig.press(key);
            if key.ends_with('k') {
                let step = rig.state().recipe().enabled_steps().next_back().unwrap();
                let variant = step.common.variant.value;
                assert!(!used.contains(&variant), "{key} took {variant} after {used:?}");
                used.push(variant);
            }
        }
        rig = rig.restarted();
    }
}

#[test]
fn the_file_of_a_campaigns_edited_level_is_named_for_that_level() {
    let mut rig = Rig::on(CAMPAIGN.parse().unwrap(), tempfile::tempdir().unwrap());
    for _ in 0..2 {
        rig.press("]");
        edit(rig.state(), None, |level| level.remove(Selection::Asteroid(0))).unwrap();
        rig.settle();
    }
    let path = rig.folder.path().join("a.toml");
    rig.state().save_as(&path).unwrap();
    let levels =
        ["a.level2.json", "a.level3.json"].map(|name| Level::open(path.with_file_name(name)).unwrap());
    assert_eq!(levels.map(|level| level.asteroids.len()), [7, 9]);
}
