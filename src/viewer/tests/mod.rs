//! Tests of the interface, which drive it by its keys and controls with no window.

mod cancelling;
mod cells;
mod flows;
mod formulas;
mod glyphs;
mod graph;
mod kept;
mod keys;
mod knobs;
mod layout;
mod levels;
mod links;
mod listed_keys;
mod parameters;
mod parts;
mod playing;
mod relief;
mod reruns;
mod shapes;
mod sites;
mod step_list;
mod terrain;
mod tiles;
mod touch;
mod variations;

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::DVec2;

use super::state::State;
use super::state::document::{Document, Work};
use super::state::exports::ExportRequest;
use super::state::recovery::Recovery;
use super::state::shortcut::{Key, Shortcut};
use super::state::start::Start;
use super::tools::cells::put_pattern;
use super::tools::level::{LevelEditor, edit, editable};
use super::ui::{Viewer, menus::PATTERNS};
use crate::asteroids::edit::{Addition, Selection};
use crate::asteroids::review::flaws;
use crate::ops::{HEIGHT, OPS, cells::pattern::Mode};
use crate::{Backend, Recipe, World};

/// A viewer on the CPU backend in egui's test harness, with a folder for its files.
struct Rig {
    harness: Harness<'static, Viewer>,
    folder: tempfile::TempDir,
}

/// The digests of a world's heights, cells and level.
fn digests(world: &mut World) -> [String; 3] {
    let level = world.level().map(|level| level.digest()).unwrap_or_default();
    [world.heights().unwrap().digest(), world.cells().unwrap().digest(), level]
}

/// Reads a shortcut such as `g`, `Home` or `ctrl+shift+s`.
fn shortcut(text: &str) -> Shortcut {
    let key = Key::from_name(text.trim_start_matches("ctrl+").trim_start_matches("shift+")).unwrap();
    Shortcut::new(key, text.contains("ctrl+"), text.contains("shift+"))
}

impl Rig {
    /// A rig whose recipe is these steps on a small grid.
    fn new(steps: &[&str]) -> Self {
        let mut recipe: Recipe = "size = 48".parse().unwrap();
        for step in steps {
            recipe.push(step.parse().unwrap()).unwrap();
        }
        Self::on(recipe, tempfile::tempdir().unwrap())
    }

    fn on(recipe: Recipe, folder: tempfile::TempDir) -> Self {
        let start = Start { recipe, window_size: [1280, 720], on_cpu: true, ..Start::default() };
        let recovery = Recovery::new(Some(folder.path().join("state")));
        let mut state = State::new(start, &Backend::Cpu, recovery, None).unwrap();
        state.set_drag_patience(Duration::ZERO);
        let frame = |ui: &mut egui::Ui, viewer: &mut Viewer| {
            pollster::block_on(viewer.prepare());
            viewer.show(ui);
            pollster::block_on(viewer.tick(0.02, &[]));
        };
        let builder = Harness::builder().with_accessibility_check(false).with_size([1280.0, 720.0]);
        let mut rig = Self { harness: builder.build_ui_state(frame, Viewer::new(state, false)), folder };
        rig.settle();
        rig
    }

    fn state(&mut self) -> &mut State {
        &mut self.harness.state_mut().state
    }

    /// The level editor from among the tools, and the state that it works on.
    fn editor(&mut self) -> (&mut LevelEditor, &State) {
        let Viewer { tools, state, .. } = self.harness.state_mut();
        (tools.iter_mut().find_map(|tool| (&mut **tool as &mut dyn Any).downcast_mut()).unwrap(), state)
    }

    /// Runs frames until a condition holds, with two more on each side for the layout to settle.
    fn until(&mut self, holds: impl Fn(&State) -> bool) {
        let start = Instant::now();
        self.harness.run_steps(2);
        while !holds(self.state()) {
            assert!(start.elapsed() < Duration::from_secs(100), "still waiting: {:?}", self.message());
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    /// Waits for the screen to catch up, checks that it shows what the saved recipe gives, and returns its digests.
    fn settle(&mut self) -> [String; 3] {
        self.until(|state| state.is_current() && !state.exports().is_running());
        let path = self.folder.path().join("copy.toml");
        crate::formats::save_recipe(self.state().recipe(), &path).unwrap();
        let shown = digests(self.state().world_mut());
        assert_eq!(shown, digests(&mut World::run(&Recipe::open(path).unwrap(), &Backend::Cpu).unwrap()));
        shown
    }

    /// Clicks the last control with this label, and settles.
    fn click(&mut self, label: &str) -> [String; 3] {
        self.harness.get_all_by_label(label).last().unwrap().click();
        self.settle()
    }

    /// Presses a shortcut, and runs no frame.
    fn press_only(&mut self, key: &str) {
        pollster::block_on(self.harness.state_mut().press(shortcut(key)));
    }

    /// Presses a shortcut, and settles.
    fn press(&mut self, key: &str) -> [String; 3] {
        self.press_only(key);
        self.settle()
    }

    /// Replaces the text of the box that has the focus, presses Enter, and settles.
    fn enter(&mut self, text: &str) -> [String; 3] {
        self.harness.run_steps(2);
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.harness.event(Event::Text(text.into()));
        self.harness.key_press(egui::Key::Enter);
        self.settle()
    }

    /// The ops of the recipe's steps, with spaces between them.
    fn ops(&mut self) -> String {
        Vec::from_iter(self.state().recipe().steps().iter().map(|step| step.op())).join(" ")
    }

    fn message(&mut self) -> String {
        self.state().messages().current().map(|message| message.text.clone()).unwrap_or_default()
    }
}

#[test]
fn the_panel_edits_the_recipe_and_undo_and_redo_restore_each_digest() {
    let mut rig = Rig::new(&["random", "fault count=77"]);
    let mut seen = vec![rig.settle()];
    rig.harness.get_by(|node| node.numeric_value() == Some(77.0)).focus();
    seen.push(rig.enter("5"));
    rig.click("Add a step");
    seen.extend([rig.click("smooth"), rig.step_menu(3, "Move earlier")]);
    seen.extend([rig.click("Re-roll"), rig.step_menu(3, "Remove")]);
    assert_eq!(rig.ops(), "random smooth");
    seen.push(rig.click("Run step 2"));
    rig.harness.get_all_by_value("48x48").next().unwrap().focus();
    seen.push(rig.enter("20x30"));

    assert!(seen.windows(2).all(|pair| pair[0] != pair[1]));
    for digests in seen.iter().rev().skip(1) {
        assert_eq!(rig.click("Undo"), *digests);
    }
    for digests in &seen[1..] {
        assert_eq!(rig.click("Redo"), *digests);
    }
}

#[test]
fn every_op_can_be_added_and_shows_each_parameter_that_applies() {
    let mut rig = Rig::new(&[]);
    // The menu of ops must not need scrolling.
    rig.harness.set_size(egui::vec2(1280.0, 1200.0));
    rig.settle();
    for op in OPS.iter().filter(|op| !op.needs_file()) {
        rig.click("Add a step");
        rig.click(if op.name == "use" { "hills" } else { op.name });
        assert!(rig.ops().ends_with(op.name), "{}: {}", op.name, rig.message());
        let step = rig.state().recipe().steps().last().unwrap().clone();
        let idle = step.operation.ignores().unwrap_or_default().0;
        for param in op.params {
            // A part's knobs have rows of their own, in place of their table.
            let caption = if param.name == "with" && op.name == "use" { "Rise" } else { param.caption };
            let is_label = |label: String| {
                label == format!("Menu of {caption}") || label.starts_with(&format!("{caption} ("))
            };
            let shown =
                rig.harness.query_all_by(|node| node.label().or(node.value()).is_some_and(is_label)).count();
            let applies = !idle.contains(&param.name) && step.why_excluded(param).is_none();
            assert_eq!(shown > 0, applies, "{}", param.name);
        }
    }
}

#[test]
fn an_edit_runs_again_only_from_the_step_that_changed() {
    let mut rig = Rig::new(&["dungeon", "fault", "smooth"]);
    let before = rig.state().world().state.clone();
    rig.step_menu(3, "Move earlier");
    let after = rig.state().world().state.clone();
    assert!(Arc::ptr_eq(&before.maps().floors()[0], &after.maps().floors()[0]));
    assert_ne!(before.fields()[HEIGHT].version(), after.fields()[HEIGHT].version());
}

#[test]
fn a_failure_or_a_cancel_is_a_message_and_the_work_stays() {
    let mut rig = Rig::new(&["cells", "fault"]);
    let before = rig.settle();
    rig.state().append("level width=100".parse().unwrap()).unwrap();
    assert_eq!(rig.settle(), before);
    assert!(rig.message().contains("do not fit"));
    rig.state().append("life steps=1000000000 rule=B1356/S0247".parse().unwrap()).unwrap();
    rig.until(|state| state.tasks().any(|task| task.started.elapsed() > Duration::from_millis(400)));
    assert_eq!(rig.click("Cancel"), before);
    assert_eq!(rig.ops(), "cells fault");
    assert_eq!(rig.message(), "Cancelled");
}

#[test]
fn life_plays_steps_and_steps_back_as_one_recorded_run() {
    let mut rig = Rig::new(&["cells", "life rule=HighLife"]);
    for _ in 0..5 {
        rig.click("+");
    }
    rig.press_only("p");
    rig.until(|state| state.world().generation() > 300);
    let paused = rig.click("Pause");
    assert_eq!(rig.ops(), "cells life life");
    assert_eq!(rig.state().shown().automaton().rule.to_string(), "B36/S23");
    let generation = rig.state().world().generation();
    rig.click("Back");
    assert_eq!(rig.state().world().generation(), generation - 1);
    assert_eq!(rig.click("Step"), paused);
    assert_eq!(rig.ops(), "cells life life");
}

#[test]
fn drawing_erasing_and_pasting_are_recorded() {
    let mut rig = Rig::new(&[]);
    rig.press("d");
    let mut populations = Vec::new();
    for (button, end) in [(egui::PointerButton::Primary, 900.0), (egui::PointerButton::Secondary, 700.0)] {
        for (pos, pressed) in [(Pos2::new(600.0, 300.0), true), (Pos2::new(end, 300.0), false)] {
            rig.harness.hover_at(pos);
            rig.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Default::default() });
        }
        rig.settle();
        populations.push(rig.state().world_mut().population().unwrap());
    }
    rig.harness.hover_at(Pos2::new(800.0, 500.0));
    rig.harness.event(Event::Paste("x = 3, y = 3\r\nbo$2bo$3o!".into()));
    let pasted = rig.settle();
    assert!(populations[0] > 12 && (5..populations[0] - 3).contains(&populations[1]), "{populations:?}");
    assert_eq!(rig.ops(), "pattern pattern pattern");
    assert_eq!(rig.state().world_mut().population().unwrap(), populations[1] + 5);
    rig.harness.event(Event::Paste("bo$?".into()));
    assert!(rig.settle() == pasted && rig.message().contains("column 4"));
}

#[test]
fn the_built_in_patterns_are_what_they_are_named() {
    let expected = [(4, 5), (4, 9), (3, 48), (30, 41), (8, 18), (1, 8), (12, 24), (30, 136), (5, 4)];
    for (text, (generations, population)) in PATTERNS.into_iter().zip(expected) {
        let mut rig = Rig::new(&[]);
        put_pattern(rig.state(), text, Mode::Replace, None).unwrap();
        rig.state().append(format!("life steps={generations}").parse().unwrap()).unwrap();
        rig.settle();
        assert_eq!(rig.state().world_mut().population().unwrap(), population, "{text}");
    }
}

#[test]
fn a_level_is_shown_being_built_then_edited_marked_and_kept_for_the_next_start() {
    let mut rig = Rig::new(&[]);
    rig.press("k");
    rig.click("Pause");
    let shown = |rig: &mut Rig| rig.state().viewport().playback().unwrap().level().unwrap().asteroids.len();
    let before = shown(&mut rig);
    rig.click("Step");
    assert_eq!(shown(&mut rig), before + 1);
    let built = rig.click("Skip to the end");

    let level = editable(rig.state()).unwrap();
    let (host, gem) =
        (level.resources[0].asteroid as usize, level.solid(Selection::Resource(0)).unwrap().centre);
    let onto = DVec2::from(level.entities[0].position);
    let scrap = Addition::Entity("SCRAP".into());
    edit(rig.state(), None, |level| {
        level.add(&scrap, DVec2::ZERO).map(|_| level.move_to(Selection::Asteroid(host), onto))
    })
    .unwrap();
    rig.settle();
    let moved = editable(rig.state()).unwrap().solid(Selection::Resource(0)).unwrap().centre;
    assert!(moved.distance(gem + onto - DVec2::from(level.asteroids[host].position)) < 1e-6);
    let (editor, state) = rig.editor();
    let flaws = Vec::from_iter(editor.flaws(state).iter().map(|flaw| flaw.what));
    assert!(flaws.contains(&"overlap") && flaws.contains(&"out of bounds"), "{flaws:?}");
    editor.selected = Some(Selection::Asteroid(host));
    assert_ne!(rig.settle(), rig.click("Turn right"));
    let edited = rig.click("Delete");
    assert!(editable(rig.state()).unwrap().resources.len() < level.resources.len());
    assert!(edited != built && rig.ops() == "level level");

    rig.harness.into_state().state.close().kept_at.unwrap().unwrap();
    let mut next = Rig::on(Recipe::default(), rig.folder);
    assert_eq!(next.click("Restore"), edited);
    assert!(Recovery::new(Some(next.folder.path().join("state"))).waiting().is_empty());
}

#[test]
fn a_walled_in_entity_is_marked() {
    let recipe = "[[step]]\nop = 'level'\nasteroids = []".parse().unwrap();
    let mut level = World::run(&recipe, &Backend::Cpu).unwrap().level().unwrap().clone();
    let (centre, station) = (DVec2::new(1200.0, 800.0), Addition::Entity("SCRAP_PROCESSOR".into()));
    level.add(&station, centre).unwrap();
    for index in 0..8 {
        assert_eq!(flaws(&level), []);
        let angle = f64::from(index) * std::f64::consts::FRAC_PI_4;
        level.add(&station, centre + DVec2::from_angle(angle) * 130.0).unwrap();
    }
    let marks = Vec::from_iter(flaws(&level).iter().map(|flaw| (flaw.centre, flaw.what)));
    assert_eq!(marks, [(centre, "no route")]);
}

#[test]
fn dialogs_save_export_and_open_and_a_changed_file_is_read_again() {
    let mut rig = Rig::new(&["cells"]);
    let [recipe, cells] = ["a.toml", "a.rle"].map(|name| rig.folder.path().join(name));
    let before = rig.press("ctrl+e");
    rig.enter(cells.to_str().unwrap());
    rig.press("ctrl+s");
    rig.enter(recipe.to_str().unwrap());
    std::fs::write(&recipe, "[[step]]\nop = 'fault'").unwrap();
    std::fs::File::options().write(true).open(&recipe).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    rig.until(|state| state.recipe().steps()[0].op() == "fault");

    rig.press("ctrl+o");
    assert_eq!((rig.enter(cells.to_str().unwrap()), rig.state().document().path()), (before, None));
    rig.press("ctrl+s");
    rig.enter(recipe.to_str().unwrap());
    assert!(rig.harness.state().dialog.is_some(), "it asks before replacing");
    assert!(std::fs::read_to_string(&recipe).unwrap().contains("fault"));
}

#[test]
fn a_shortcut_is_shown_as_the_manual_writes_it() {
    for (text, caption) in
        [("ctrl+shift+s", "Ctrl+Shift+S"), ("1", "1"), ("Escape", "Escape"), ("F12", "F12")]
    {
        assert_eq!(shortcut(text).to_string(), caption);
    }
    for symbol in [".", ",", "+", "-", "/", "[", "]"] {
        assert_eq!(shortcut(symbol).to_string(), symbol);
    }
}

#[test]
fn undo_holds_a_bounded_memory() {
    let mut recipe = Recipe::default();
    for _ in 0..2000 {
        recipe.steps.push("smooth".parse().unwrap());
    }
    let mut document = Document::new(recipe.clone(), None);
    for _ in 0..200 {
        document.edit(None, recipe.clone());
    }
    assert!((50..150).contains(&std::iter::from_fn(|| document.undo().then_some(())).count()));
}

#[test]
fn saving_a_level_loses_no_file_and_no_earlier_state() {
    let mut rig = Rig::new(&["level"]);
    let path = rig.folder.path().join("a.toml");
    let mut states = Vec::new();
    for _ in 0..2 {
        for _ in 0..2 {
            edit(rig.state(), None, |level| level.remove(Selection::Entity(0))).unwrap();
            states.push(rig.settle());
            rig.state().save_as(&path).unwrap();
        }
        rig.state().open(&path).unwrap();
        rig.settle();
    }
    let names = ["a.level.json", "a.level-2.json", "a.level-3.json"];
    assert_eq!(names.map(|name| path.with_file_name(name).exists()), [true, true, false]);
    assert_eq!([(); 3].map(|()| rig.press("ctrl+z"))[2], states[1]);

    std::fs::write(&path, "seed = = 1").unwrap();
    std::fs::File::options().write(true).open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    rig.until(|state| state.document().is_conflicted());
    rig.press("ctrl+s");
    assert!(rig.harness.state().dialog.is_some() && std::fs::read_to_string(&path).unwrap() == "seed = = 1");
}

#[test]
fn brackets_go_between_floors_and_an_export_has_them_all_or_the_one_on_screen() {
    let mut rig = Rig::new(&["dungeon floors=3"]);
    let floors = ["]", "]", "]", "["].map(|key| {
        rig.press(key);
        rig.state().shown().floor()
    });
    assert_eq!(floors, [2, 3, 3, 2]);
    let folder = tempfile::tempdir().unwrap();
    for name in ["{floor}.json", "shown.json"] {
        let state = rig.state();
        let subject = crate::export::Subject::Content(crate::ops::Layer::Dungeon.into());
        let choices = state.exports().choices();
        state
            .start_export(ExportRequest { subject, field: None, path: folder.path().join(name), choices })
            .unwrap();
        rig.until(|state| !state.exports().is_running());
    }
    let [first, second, _, shown] = ["1", "2", "3", "shown"]
        .map(|stem| std::fs::read(folder.path().join(format!("{stem}.json"))).unwrap());
    assert!(shown == second && shown != first);
}

#[test]
fn the_export_dialog_writes_every_floor_to_one_ldtk_project() {
    let mut rig = Rig::new(&["dungeon width=24 height=24 floors=3"]);
    rig.press_only("ctrl+e");
    rig.harness.run_steps(3);
    rig.harness.get_by_label(".ldtk").click();
    rig.harness.run_steps(3);
    assert!(rig.harness.query_all_by_value("dungeon.ldtk").next().is_some(), "the name has no {{floor}}");
    let path = rig.folder.path().join("a.ldtk");
    rig.enter(path.to_str().unwrap());
    rig.until(|state| !state.exports().is_running());
    assert_eq!(ldtk2::Ldtk::from_path(path).unwrap().levels.len(), 3);
}

#[test]
fn restored_work_stays_though_it_fails() {
    let mut rig = Rig::new(&["fault"]);
    let recipe = "step = [{ op = 'noise' }, { op = 'level', width = 100 }]".parse().unwrap();
    rig.state().load(Work { recipe, path: None, unsaved: true }).unwrap();
    rig.until(State::fails);
    assert!(rig.ops() == "noise level" && rig.state().document().is_unsaved());
}

#[test]
fn a_warning_is_given_once_and_goes_when_it_is_mended() {
    let mut rig = Rig::new(&["noise", "rivers catchment=1"]);
    for (step, warnings) in [("smooth", 1), ("smooth", 1), ("rivers", 0)] {
        rig.state().append(step.parse().unwrap()).unwrap();
        rig.settle();
        assert_eq!(rig.state().world().state.warnings().len(), warnings, "{step}");
    }
}
