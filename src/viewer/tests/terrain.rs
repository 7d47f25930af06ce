//! Tests of working on the terrain with the mouse, and of the panel's list of steps and the export dialog.

use egui::{Event, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;
use glam::DVec2;

use super::Rig;
use crate::asteroids::edit::Selection;
use crate::ops::height::{area::Area, brush::Brush, gradient::Gradient, road::Road};
use crate::ops::{HEIGHT, Op};
use crate::render::{Overlay, Picture, Renderer};
use crate::viewer::state::viewport::LastFrame;
use crate::viewer::tools::level::edit;
use crate::viewer::tools::projection::GroundProjection;
use crate::viewer::ui::gallery::PICTURES;
use crate::{Gpu, Recipe};

/// A rig whose frames are drawn when asked, so that the pointer meets the ground through the real camera.
pub(super) struct Drawn {
    rig: Rig,
    renderer: Renderer,
}

impl std::ops::Deref for Drawn {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

impl std::ops::DerefMut for Drawn {
    fn deref_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}

impl Drawn {
    pub(super) fn new(side: u32, steps: &[&str]) -> Self {
        Self::with_head(&format!("size = {side}\nextent = 1000"), steps)
    }

    /// A rig whose recipe is the TOML of `head`, and then these steps.
    pub(super) fn with_head(head: &str, steps: &[&str]) -> Self {
        let mut recipe: Recipe = head.parse().unwrap();
        for step in steps {
            recipe.push(step.parse().unwrap()).unwrap();
        }
        let rig = Rig::on(recipe, tempfile::tempdir().unwrap());
        Self { rig, renderer: Renderer::new(&Gpu::new().unwrap()).unwrap() }
    }

    /// The part of the window that shows the scene.
    pub(super) fn area(&self) -> egui::Rect {
        self.harness.ctx.read_response(egui::Id::unique("scene")).unwrap().rect
    }

    /// Draws the scene at an eighth of its size, which has the same camera, and tells the state of that camera.
    pub(super) fn draw(&mut self) -> Picture {
        self.until(|state| state.has_caught_up());
        let size = (self.area().size() / 8.0).round();
        let state = &mut self.rig.harness.state_mut().state;
        let pixels = [size.x as u32, size.y as u32];
        let guides = state.shown().guides();
        let picture =
            pollster::block_on(self.renderer.picture_async(state.world(), state.view(), pixels, &guides))
                .unwrap();
        let frame = LastFrame {
            clip_from_world: self.renderer.clip_from_world,
            is_flat: state.view().flat,
            ..*state.viewport().last_frame()
        };
        state.viewport_mut().set_last_frame(frame);
        picture
    }

    /// The point of the screen at which a place on the ground is drawn.
    pub(super) fn point(&mut self, place: [f64; 2]) -> Pos2 {
        self.draw();
        let (area, painter) = (self.area(), self.harness.ctx.debug_painter());
        GroundProjection::new(self.state(), area, painter).unwrap().point(place.into()).unwrap()
    }

    /// Drags through places on the ground, and leaves the button down. Returns the last point.
    pub(super) fn drag(&mut self, places: &[[f64; 2]]) -> Pos2 {
        let points = Vec::from_iter(places.iter().map(|place| self.point(*place)));
        self.hold(&points)
    }

    /// Drags through places on the ground, and lets the button go.
    pub(super) fn stroke(&mut self, places: &[[f64; 2]]) {
        let end = self.drag(places);
        self.let_go(end);
    }

    /// A field's value at the point of the grid that is nearest to a place.
    pub(super) fn read(&mut self, name: &str, [x, y]: [f64; 2]) -> f64 {
        let field = self.state().world_mut().field(name).unwrap();
        let [x, y] = (DVec2::new(x, y) * field.size().spans()).round().as_uvec2().into();
        field.get(x, y)
    }

    /// The op of the last step of this type.
    pub(super) fn last<O: Op + Clone>(&mut self) -> O {
        self.state().recipe().steps().iter().rev().find_map(|step| step.get::<O>()).unwrap().clone()
    }
}

impl Rig {
    pub(super) fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.hover_at(pos);
        self.harness.step();
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Default::default() });
        self.harness.step();
    }

    /// Drags through points of the screen, and leaves the button down. Returns the last point.
    pub(super) fn hold(&mut self, points: &[Pos2]) -> Pos2 {
        self.button(points[0], PointerButton::Primary, true);
        for point in &points[1..] {
            self.harness.hover_at(*point);
            self.harness.run_steps(2);
        }
        self.until(|state| state.has_caught_up() || state.messages().current().is_some());
        points[points.len() - 1]
    }

    pub(super) fn let_go(&mut self, point: Pos2) {
        self.button(point, PointerButton::Primary, false);
        self.until(|state| state.has_caught_up());
    }

    pub(super) fn shows(&self, label: &str) -> bool {
        self.harness.query_all_by_label_contains(label).next().is_some()
    }

    /// Where the control is whose label contains this text.
    pub(super) fn row(&self, text: &str) -> egui::Rect {
        self.harness.get_by_label_contains(text).rect()
    }

    pub(super) fn choose(&mut self, text: &str) {
        self.harness.get_by_label_contains(text).click();
        self.until(|state| state.has_caught_up());
    }
}

/// Asserts that places are those expected, to within the precision of a pointer.
pub(super) fn assert_at(actual: &[DVec2], expected: &[[f64; 2]]) {
    let is_near = |(a, b): (&DVec2, &[f64; 2])| a.distance((*b).into()) < 0.005;
    assert!(actual.len() == expected.len() && actual.iter().zip(expected).all(is_near), "{actual:?}");
}

#[test]
fn strokes_land_under_the_pointer_in_3d_and_flat_and_make_one_step_that_undoes_one_at_a_time() {
    let mut drawn = Drawn::new(129, &["gradient high=200"]);
    drawn.press("b");
    let before = drawn.read(HEIGHT, [0.3, 0.6]);
    let end = drawn.drag(&[[0.2, 0.6], [0.4, 0.6]]);
    assert!(
        drawn.read(HEIGHT, [0.3, 0.6]) > before + 14.0 && drawn.ops() == "gradient",
        "it is seen as it is drawn"
    );
    drawn.let_go(end);
    let first = drawn.settle();
    for key in ["t", "2", "]"] {
        drawn.press(key);
    }
    drawn.stroke(&[[0.8, 0.3]]);
    drawn.settle();
    assert_eq!(drawn.ops(), "gradient brush");
    let strokes = drawn.last::<Brush>().strokes.0;
    assert_at(&strokes[0].points.0, &[[0.2, 0.6], [0.4, 0.6]]);
    assert_at(&strokes[1].points.0, &[[0.8, 0.3]]);
    assert!(strokes[1].radius == Some(62.5) && drawn.read(HEIGHT, [0.8, 0.3]) < 127.0);
    assert_eq!(drawn.press("ctrl+z"), first);
}

#[test]
fn painting_a_mask_updates_the_step_that_uses_it() {
    let mut drawn = Drawn::new(65, &["combine value=50", "smooth"]);
    drawn.choose("1  combine");
    drawn.harness.get_by_label("Paint").click();
    drawn.until(|state| state.has_caught_up() && state.focus().pen().is_some());
    assert_eq!(drawn.read(HEIGHT, [0.5, 0.5]), 0.0);
    let end = drawn.drag(&[[0.4, 0.5], [0.6, 0.5]]);
    assert_eq!([drawn.read(HEIGHT, [0.5, 0.5]), drawn.read(HEIGHT, [0.5, 0.8])], [50.0, 0.0]);
    drawn.let_go(end);
    drawn.stroke(&[[0.5, 0.8]]);
    assert!(matches!(drawn.state().shown().overlay(), Some(("mask1", Overlay::Tint(_)))));
    drawn.press("End");
    assert_eq!((drawn.ops(), drawn.read(HEIGHT, [0.5, 0.8])), ("brush combine smooth".into(), 50.0));

    drawn.press("Escape");
    drawn.choose("1  brush");
    drawn.harness.get_all_by_value("mask1").next().unwrap().focus();
    drawn.enter("hills");
    assert_eq!(drawn.state().recipe().steps()[1].mask.name(), "hills", "a new name reaches its users");
}

#[test]
fn an_area_a_gradient_and_a_road_are_drawn_and_their_handles_dragged() {
    let mut drawn = Drawn::new(65, &["noise height=20"]);
    drawn.press("x");
    drawn.stroke(&[[0.5, 0.5], [0.6, 0.5]]);
    assert!((drawn.last::<Area>().radius.unwrap() - 100.0).abs() < 2.0);
    drawn.stroke(&[[0.6, 0.5], [0.5, 0.7]]);
    assert!((drawn.last::<Area>().radius.unwrap() - 200.0).abs() < 4.0);

    drawn.press("x");
    let corners = [[0.2, 0.2], [0.8, 0.2], [0.5, 0.8], [0.2, 0.2]];
    for corner in corners {
        drawn.stroke(&[corner]);
    }
    assert_at(&drawn.last::<Area>().points.0, &corners[..3]);
    drawn.stroke(&[[0.5, 0.2], [0.5, 0.15], [0.5, 0.1]]);
    let gone = drawn.point([0.8, 0.2]);
    for pressed in [true, false] {
        drawn.button(gone, PointerButton::Secondary, pressed);
    }
    assert_at(&drawn.last::<Area>().points.0, &[[0.2, 0.2], [0.5, 0.1], [0.5, 0.8]]);

    drawn.press("u");
    drawn.stroke(&[[0.5, 0.9], [0.5, 0.3]]);
    let before = drawn.settle();
    drawn.stroke(&[[0.5, 0.3], [0.4, 0.3], [0.3, 0.2]]);
    let Gradient { from, to, .. } = drawn.last();
    assert_at(&[from.0, to.0], &[[0.5, 0.9], [0.3, 0.2]]);
    assert_eq!(drawn.press("ctrl+z"), before, "a drag is one edit");

    drawn.press("w");
    let places = [[0.1, 0.8], [0.5, 0.5], [0.9, 0.7]];
    for place in places {
        drawn.stroke(&[place]);
    }
    drawn.press("Enter");
    assert_at(&drawn.last::<Road>().points.0, &places);
    assert_eq!(drawn.ops(), "noise area area gradient road");
}

#[test]
fn a_coarser_grid_follows_a_drag_and_the_full_one_comes_on_release() {
    let mut drawn = Drawn::new(513, &["noise", "area value=300"]);
    drawn.press("t");
    let end = drawn.drag(&[[0.5, 0.5], [0.4, 0.4], [0.3, 0.3]]);
    assert_eq!((drawn.state().world().size().width, drawn.read(HEIGHT, [0.3, 0.3])), (257, 300.0));
    let coarse = drawn.point([0.9, 0.9]);
    drawn.let_go(end);
    drawn.settle();
    assert_eq!(drawn.state().world().size().width, 513);
    assert!(drawn.point([0.9, 0.9]).distance(coarse) < 0.5);

    drawn.choose("1  noise");
    let slider = drawn.harness.get_by_role_and_label(egui::Role::SpinButton, "Octaves").rect();
    let end = drawn.hold(&[slider.center(), slider.left_center()]);
    assert_eq!(drawn.state().world().size().width, 257);
    drawn.let_go(end);
    assert_eq!(drawn.state().world().size().width, 513);
}

#[test]
fn a_drag_that_ends_where_a_road_cannot_go_is_taken_back() {
    let mut drawn = Drawn::new(65, &["area points=[0.5, 0.2] value=3000 radius=60", "road grade=2"]);
    let before = drawn.press("t");
    let end = drawn.drag(&[[0.8, 0.5], [0.6, 0.3], [0.5, 0.2]]);
    assert!(drawn.message().contains("step 2 (road): it cannot keep its grade"));
    drawn.button(end, PointerButton::Primary, false);
    assert_eq!(drawn.settle(), before);
}

#[test]
fn choosing_a_step_shows_the_world_there_with_its_mask_and_any_field_can_be_shown() {
    let mut drawn =
        Drawn::new(33, &["gradient field=north", "combine value=8 mask=north", "combine value=100"]);
    drawn.press("t");
    let ends = |picture: Picture| {
        let [width, height] = picture.size.map(|side| side as usize);
        [height / 6, 5 * height / 6].map(|y| picture.pixels[y * width + width / 2].map(i32::from))
    };
    let is_red = |[red, green, _]: [i32; 3]| red > green + 15;
    assert_eq!(ends(drawn.draw()).map(is_red), [false, false]);
    drawn.choose("2  combine");
    assert_eq!((drawn.read(HEIGHT, [0.5, 0.0]), ends(drawn.draw()).map(is_red)), (8.0, [true, false]));
    drawn.choose("1  gradient");
    let [high, low] = ends(drawn.draw());
    assert!(high[1] > high[2] + 60 && low[2] > low[1] + 30, "yellow to indigo: {high:?} {low:?}");

    drawn.press_only("/");
    drawn.harness.run_steps(3);
    drawn.harness.event(Event::Text("slopes that are too".into()));
    drawn.harness.run_steps(2);
    assert!(drawn.shows("Weather") && !drawn.shows("Reshape"));
    drawn.harness.key_press(egui::Key::Enter);
    drawn.until(|state| state.has_caught_up());
    assert_eq!((drawn.ops(), drawn.state().steps_shown()), ("gradient thermal combine combine".into(), 2));

    drawn.press("End");
    drawn.state().focus_mut().set_false_colour(Some("north".into()));
    let point = drawn.point([0.25, 0.5]);
    drawn.harness.hover_at(point);
    drawn.harness.run_steps(3);
    for label in ["250 east, 500 south", "104", "0.5°", "0.500", "north", "scale 200"] {
        assert!(drawn.shows(label), "{label}");
    }
}

#[test]
fn steps_drag_into_order_unless_one_would_read_what_is_not_yet_written() {
    let mut rig = Rig::new(&["random field=m", "noise", "fault mask=m", "smooth"]);
    let drag = |rig: &mut Rig, from: &str, to: &str| {
        let end = rig.hold(&[rig.row(from).center(), rig.row(to).center(), rig.row(to).center_top()]);
        rig.let_go(end);
        rig.settle();
        rig.ops()
    };
    assert_eq!(drag(&mut rig, "4  smooth", "2  noise"), "random smooth noise fault");
    assert_eq!(drag(&mut rig, "1  random", "4  fault"), "smooth noise random fault");
    assert_eq!(drag(&mut rig, "4  fault", "1  smooth"), "smooth noise random fault");
    assert!(rig.message().contains("step 1 (fault)") && rig.message().contains("`m`"));
}

#[test]
fn the_first_screen_offers_every_example_and_a_key_works_at_once() {
    assert!(PICTURES.iter().map(|(name, _)| *name).eq(Recipe::examples().map(|(name, _)| name)));
    let mut rig = Rig::new(&[]);
    rig.click("scrap-job");
    assert!(rig.ops() == "level" && !rig.shows("Start from"));
    let mut rig = Rig::new(&[]);
    assert!(rig.shows("Start from"));
    rig.press("f");
    assert!(rig.ops() == "fault" && !rig.shows("Start from"));
}

#[test]
fn an_export_takes_a_size_tiles_and_a_range_and_the_next_start_remembers_them() {
    let mut rig = Rig::new(&["noise", "clamp high=60"]);
    rig.harness.get_by_label_contains("1  noise").click();
    rig.until(|state| state.has_caught_up());
    let path = rig.folder.path().join("a.r16");
    rig.press_only("ctrl+e");
    for label in [".r16", "257"] {
        rig.harness.run_steps(3);
        rig.harness.get_by_label(label).click();
    }
    rig.harness.run_steps(3);
    rig.harness.get_all_by_role(egui::Role::CheckBox).last().unwrap().click();
    let tiles =
        rig.harness.get_all_by(|node| node.numeric_value() == Some(1.0)).last().unwrap().rect().center();
    let end = rig.hold(&[tiles, tiles + egui::vec2(10.0, 0.0), tiles + egui::vec2(22.0, 0.0)]);
    rig.let_go(end);
    rig.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
    rig.harness.event(Event::Text(path.to_str().unwrap().into()));
    rig.harness.key_press(egui::Key::Enter);
    rig.until(|state| !state.exports().is_running());

    let facts: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path.with_added_extension("json")).unwrap()).unwrap();
    let choices = rig.state().exports().choices();
    assert_eq!((choices.side, choices.tiles), (Some(257), [1, 2]));
    assert_eq!(
        serde_json::json!([facts["width"], facts["cell_size"], [facts["min"], facts["max"]]]),
        serde_json::json!([257, 47.0 / 256.0, choices.range])
    );
    let [low, high] = choices.range.unwrap();
    let codes =
        ["a_x0_y0.r16", "a_x0_y1.r16"].map(|name| std::fs::read(path.with_file_name(name)).unwrap()).concat();
    let top = codes.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).max().unwrap();
    assert!((low + f64::from(top) / 65535.0 * (high - low) - 60.0).abs() < 0.01, "it is of the whole recipe");
    assert!(Rig::on(Recipe::default(), rig.folder).state().exports().choices() == choices);
}

#[test]
fn drawing_cells_leaves_a_terrain_alone_and_clicks_in_a_row_are_one_step() {
    let mut drawn = Drawn::new(33, &["noise"]);
    let [before, ..] = drawn.press("d");
    let area = drawn.area();
    let framing = drawn.state().shown().framing([area.width() as u32, area.height() as u32]);
    for cell in [[11.5, 10.5], [12.5, 11.5], [10.5, 12.5], [11.5, 12.5], [12.5, 12.5]] {
        let point = area.min + framing.pixel(cell.into()).as_vec2().to_array().into();
        drawn.hold(&[point]);
        drawn.let_go(point);
    }
    assert_eq!((drawn.ops(), drawn.state().world_mut().population().unwrap()), ("noise pattern".into(), 5));
    assert_eq!(drawn.press(".")[0], before);
    drawn.press("ctrl+z");
    drawn.press("ctrl+z");
    assert_eq!(drawn.state().world_mut().population().unwrap(), 4);
}

#[test]
fn a_dungeon_opens_at_its_own_zoom_and_a_level_shows_only_what_applies() {
    let mut rig = Rig::new(&["cells"]);
    assert!(rig.shows("Population") && rig.shows("Cell size"));
    rig.state().view_mut().camera.zoom = 4.0;
    rig.press("m");
    assert_eq!(rig.state().view().camera.zoom, 1.0);
    rig.state().append("level".parse().unwrap()).unwrap();
    rig.settle();
    assert!(!rig.shows("Population") && !rig.shows("Cell size") && !rig.shows("Brush"));
    edit(rig.state(), None, |level| level.remove(Selection::Entity(0))).unwrap();
    rig.settle();
    rig.click("Re-roll");
    assert!(rig.message().contains("edited by hand") && rig.message().contains("step 4"));
}
