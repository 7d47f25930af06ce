//! Tests of the graph of a dungeon's flow: what is drawn, and editing it by the mouse, the keys and the panel.

use egui::{Modifiers, PointerButton, Rect, Role, Shape, vec2};
use glam::{Mat4, Vec4};

use super::*;
use crate::dungeon::flow::{Flow, ready};
use crate::viewer::state::flows::flow_of;
use crate::viewer::state::viewport::LastFrame;

/// A flow with a room, a key and a gate of every kind.
const WINGS: &str = "\
# Two wings.
start - shop - hub
hub - west[key=red], hub - east[key=blue]
hub -[lock=red,blue]- boss -> exit
hub -[secret]- vault
";
/// The accessible name of the panel's box for the text.
const TEXT_BOX: &str = "Text of Flow";

impl Rig {
    /// A rig whose one step is a dungeon with a flow, and with `more` lines of TOML.
    fn with_flow(flow: &str, more: &str) -> Self {
        Self::tall(&format!("size = 8\n[[step]]\nop = 'dungeon'\nflow = '''\n{flow}'''\n{more}"))
    }

    fn flow(&mut self) -> String {
        flow_of(&self.state().recipe().steps()[0]).unwrap_or_default().into()
    }

    fn map_area(&self) -> Rect {
        self.harness.ctx.read_response(egui::Id::unique("scene")).unwrap().rect
    }

    /// Looks straight down on the map, which fills the scene at a `zoom` of 1.
    fn look_at_map(&mut self, zoom: f32) {
        self.until(State::has_caught_up);
        let map = self.state().world().dungeon().unwrap();
        let [across, down] = [map.width, map.height].map(|side| 2.0 * zoom / side as f32);
        let corner = Vec4::new(-zoom, zoom, 0.5, 1.0);
        let clip_from_world = Mat4::from_cols(across * Vec4::X, 0.01 * Vec4::Z, -down * Vec4::Y, corner);
        self.state().viewport_mut().set_last_frame(LastFrame { clip_from_world, ..LastFrame::default() });
        self.harness.run_steps(2);
    }

    /// The point at which a place of the map is drawn, in tiles, at a zoom of 1.
    fn map_point(&mut self, place: [f32; 2]) -> Pos2 {
        self.look_at_map(1.0);
        let area = self.map_area();
        let map = self.state().world().dungeon().unwrap();
        area.lerp_inside([place[0] / map.width as f32, place[1] / map.height as f32])
    }

    /// The middle of each room of the map that has this name, or has none.
    fn room_points(&mut self, name: Option<&str>) -> Vec<Pos2> {
        self.until(State::has_caught_up);
        let map = self.state().world().dungeon().unwrap().clone();
        let rooms = map.rooms.iter().enumerate().filter(|(index, _)| map.room_name(*index) == name);
        let middle =
            |area: &crate::Rect| [2 * area.x + area.w, 2 * area.y + area.h].map(|twice| twice as f32 / 2.0);
        rooms.map(|(_, area)| self.map_point(middle(area))).collect()
    }

    fn room_point(&mut self, name: &str) -> Pos2 {
        self.room_points(Some(name))[0]
    }

    /// Each piece of text that is painted on the scene, and where it is.
    fn texts_on_map(&self) -> Vec<(String, Rect)> {
        let on_scene =
            self.harness.output().shapes.iter().filter(|clipped| clipped.clip_rect == self.map_area());
        let text = |shape: &Shape| match shape {
            Shape::Text(text) => {
                Some((text.galley.text().into(), text.galley.rect.translate(text.pos.to_vec2())))
            }
            _ => None,
        };
        on_scene.filter_map(|clipped| text(&clipped.shape)).collect()
    }

    /// The middle of the first piece of text on the scene that reads so.
    fn text_point(&mut self, wanted: &str) -> Pos2 {
        self.look_at_map(1.0);
        self.texts_on_map().iter().find(|(text, _)| text == wanted).unwrap().1.center()
    }

    fn click_map(&mut self, point: Pos2) {
        // Two clicks in quick succession would be a double click.
        self.harness.run_steps(4);
        self.harness.hover_at(point);
        for pressed in [true, false] {
            let button = PointerButton::Primary;
            self.harness.event(Event::PointerButton {
                pos: point,
                button,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
    }

    fn drag_on_map(&mut self, from: Pos2, to: Pos2) {
        self.hold(&[from, from.lerp(to, 0.5), to]);
        self.let_go(to);
    }

    fn select_in_flow(&mut self, title: &str) {
        self.click("Select");
        self.harness.get_by_label(title).click_accesskit();
        self.settle();
    }

    /// Whether the pointer's card has these words, once the pointer has rested at a point.
    fn has_card_at(&mut self, point: Pos2, words: &str) -> bool {
        self.harness.hover_at(point);
        self.harness.run_steps(12);
        self.shows(words)
    }

    fn typed_flow(&self) -> String {
        self.harness.get_by_role_and_label(Role::MultilineTextInput, TEXT_BOX).value().unwrap()
    }
}

#[test]
fn the_graph_names_each_room_key_and_lock_on_every_floor_until_it_is_hidden() {
    let mut rig = Rig::with_flow(WINGS, "floors = 2");
    let mut shop_places = Vec::new();
    for key in ["F5", "]"] {
        rig.press(key);
        shop_places.push(rig.text_point("shop"));
        let mut texts = Vec::from_iter(rig.texts_on_map().into_iter().map(|(text, _)| text));
        texts.sort();
        assert_eq!(texts.join(" "), "blue blue boss east exit hub red red secret shop start vault west");
    }
    assert!(shop_places[0].distance(rig.room_point("shop")) < 1.0 && shop_places[0] != shop_places[1]);
    rig.press("shift+o");
    assert_eq!(rig.texts_on_map(), []);
    rig.click("Flow");
    assert_eq!(rig.texts_on_map().len(), 13);
}

#[test]
fn no_names_overlap_in_a_large_flow_at_any_zoom() {
    let lines = Vec::from_iter((1..150).map(|room| format!("chamber {} - chamber {room}", (room - 1) / 2)));
    let mut rig = Rig::with_flow("start - exit", "extra_rooms = 0");
    rig.state().set_flow(0, Some(&lines.join("\n"))).unwrap();
    let counts = [0.1, 1.0, 4.0, 4096.0].map(|zoom| {
        rig.look_at_map(zoom);
        let texts = rig.texts_on_map();
        for (index, (text, rect)) in texts.iter().enumerate() {
            assert!(!texts[..index].iter().any(|(_, other)| other.intersects(*rect)), "{text} at {zoom}");
        }
        assert!(rig.harness.output().shapes.len() < 10_000, "at {zoom}");
        texts.len()
    });
    assert!(counts[0] < 15 && counts[1] > 30 && counts[2] > 0, "{counts:?}");
}

#[test]
fn the_card_names_rooms_keys_and_each_kind_of_door() {
    let mut rig = Rig::with_flow(WINGS, "");
    let [west, secret] = ["west", "secret"].map(|text| rig.text_point(text));
    assert!(rig.has_card_at(west, "room west, with key red"));
    assert!(rig.has_card_at(secret, "link from hub to vault, secret"));
    rig.press("shift+o");
    let map = rig.state().world().dungeon().unwrap().clone();
    for (tile, words) in [
        (map.keys[0].at, &*format!("key {}, at", map.keys[0].name)),
        (map.locks[0].door, "door that needs keys"),
        (map.secret_doors[0], "secret door, at"),
        (map.one_way_doors[0].door, "one-way door, at"),
    ] {
        let point = rig.map_point(tile.map(|side| side as f32 + 0.5));
        assert!(rig.has_card_at(point, words), "{words}");
    }
}

#[test]
fn drags_add_a_room_link_two_and_move_a_key_and_each_is_one_undo() {
    let mut rig = Rig::with_flow(WINGS, "");
    let mut seen = vec![rig.flow()];
    let [shop, rock] = [rig.room_point("shop"), rig.map_point([0.5, 0.5])];
    rig.drag_on_map(shop, rock);
    seen.push(rig.flow());
    rig.enter("store");
    seen.push(rig.flow());
    let [store, start] = ["store", "start"].map(|name| rig.room_point(name));
    rig.drag_on_map(store, start);
    seen.push(rig.flow());
    let [key, store] = [rig.text_point("red"), rig.room_point("store")];
    rig.drag_on_map(key, store);
    assert_eq!(rig.flow(), WINGS.replace("[key=red]", "") + "shop - store[key=red]\nstore - start\n");
    for earlier in seen.iter().rev() {
        rig.press("ctrl+z");
        assert_eq!(rig.flow(), *earlier);
    }

    let [shop, rock] = [rig.room_point("shop"), rig.map_point([0.5, 0.5])];
    rig.hold(&[shop, rock]);
    rig.cancel_at(rock);
    assert_eq!(rig.flow(), WINGS);
}

#[test]
fn an_unnamed_room_that_is_named_joins_the_flow_on_its_own_side_of_a_lock() {
    const LOCKED: &str = "start[key=red] -[lock=red]- exit";
    let mut rig = Rig::with_flow(LOCKED, "extra_rooms = 6");
    let map = rig.state().world().dungeon().unwrap().clone();
    // The tiles that can be reached with no key.
    let mut open = vec![map.index(map.start)];
    let mut searched = 0;
    while let Some(&index) = open.get(searched) {
        searched += 1;
        for other in map.neighbours(index) {
            if map.tiles[other] != crate::Tile::Solid
                && other != map.index(map.locks[0].door)
                && !open.contains(&other)
            {
                open.push(other);
            }
        }
    }
    let unnamed = (0..map.rooms.len()).filter(|room| map.room_name(*room).is_none());
    assert_eq!(unnamed.clone().count(), 6);
    for (room, point) in unnamed.zip(rig.room_points(None)) {
        rig.click_map(point);
        rig.enter("den");
        let is_open = map.rooms[room].positions().any(|at| open.contains(&map.index(at)));
        let flow = Flow::parse(&rig.flow()).unwrap();
        let link = flow.link_between(["den", if is_open { "start" } else { "exit" }]);
        assert!(
            link.is_some_and(|link| flow.links[link].gate.keys.is_empty()),
            "room {room}: {} {}",
            rig.flow(),
            rig.message()
        );
        rig.press("ctrl+z");
        assert_eq!(rig.flow(), LOCKED);
    }
}

#[test]
fn the_bar_changes_a_links_gate_and_says_why_it_cannot() {
    let mut rig = Rig::with_flow(WINGS, "");
    let secret = rig.text_point("secret");
    rig.click_map(secret);
    for (buttons, link) in [
        (&["Lock", "with blue"][..], "hub -[secret, lock=blue]- vault"),
        (&["Secret"], "hub -[lock=blue]- vault"),
        (&["Lock", "with a new key"], "hub -[lock=blue,green]- vault"),
        (&["Lock", "with blue"], "hub -[lock=green]- vault"),
    ] {
        for button in buttons {
            rig.click(button);
        }
        assert!(rig.flow().contains(link), "{}{}", rig.flow(), rig.message());
    }
    let before = rig.flow();
    rig.click("Delete");
    assert!(rig.flow() == before && rig.message().starts_with("Not done") && rig.message().contains("vault"));

    rig.select_in_flow("room west");
    rig.click("Link to");
    rig.click("east");
    for (button, link) in
        [("One-way", "west -> east"), ("Turn round", "west <- east"), ("One-way", "west - east")]
    {
        rig.click(button);
        assert_eq!(rig.flow(), format!("{before}{link}\n"));
    }
    rig.click("Delete");
    assert_eq!(rig.flow(), before);
}

#[test]
fn the_keys_alone_select_add_rename_and_remove_and_things_follow_their_room() {
    let mut rig = Rig::with_flow("start - shop - exit", "things = [{ name = 'clerk', room = 'shop' }]");
    rig.press(".");
    rig.press(".");
    rig.press("Enter");
    rig.enter("old-market");
    assert_eq!(rig.flow(), "start - \"old-market\" - exit");
    rig.assert_saves("room = \"old-market\"");
    rig.press("Delete");
    assert_eq!(rig.flow(), "start - exit");
    rig.assert_saves("room = \"start\"");
    rig.press(",");
    rig.press("+");
    rig.enter("hall");
    assert_eq!(rig.flow(), "start - hall - exit");

    for key in [",", ",", "Enter"] {
        rig.press(key);
    }
    for key in [Key::Tab, Key::Space] {
        rig.harness.key_press(key);
        rig.settle();
    }
    assert_eq!(rig.flow(), "start - hall -> exit");
}

#[test]
fn a_flow_is_started_in_place_of_locks_and_a_ready_one_is_written_out_when_edited() {
    let mut rig = Rig::new(&["dungeon locks=1"]);
    rig.click("Start a flow");
    rig.click("wings");
    assert_eq!(rig.state().recipe().steps()[0].values().get("locks"), None);
    assert_eq!(rig.flow(), "wings");
    rig.select_in_flow("room shop");
    rig.click("Add a key");
    assert_eq!(rig.flow(), ready::text_of("wings").unwrap().replace("- shop", "- shop[key=green]"));
}

#[test]
fn a_flow_that_outgrows_its_map_enlarges_it_in_the_same_edit_unless_a_knob_sets_it() {
    let size = |rig: &mut Rig| rig.state().world().dungeon().map(|map| [map.width, map.height]).unwrap();
    let mut rig = Rig::with_flow("start - exit", "width = 24\nheight = 16");
    rig.pick("Flow", "hub");
    assert!(rig.flow() == "hub" && size(&mut rig) != [24, 16] && rig.message().contains("has grown"));

    rig.fill_in(Role::SpinButton, "Width", "6");
    assert!(
        size(&mut rig)[0] > 6 && rig.message().contains("needs a map of"),
        "a size that is typed is not changed"
    );
    rig.press("ctrl+z");
    assert_eq!((rig.flow(), size(&mut rig)), ("start - exit".into(), [24, 16]));

    let mut rig = Rig::with_flow("start - exit", "width = 'side'\nheight = 'side'\n[variables]\nside = 20");
    rig.pick("Flow", "hub");
    assert!(rig.flow() == "start - exit" && rig.message().contains("needs a map of"));
}

#[test]
fn the_panel_keeps_text_that_is_half_typed_or_fails_to_run() {
    let prefab = "prefabs = [{ name = 'cell', map = \"#+#\\n#.#\\n###\" }]";
    let mut rig = Rig::with_flow("start - exit", prefab);
    let elsewhere = rig.map_area().min + vec2(2.0, 2.0);
    for (text, reason) in [("start - exit\nstart -[lock=", "line 2"), ("start - cell - exit", "cell")] {
        rig.type_in(Role::MultilineTextInput, TEXT_BOX, text);
        rig.click_map(elsewhere);
        assert_eq!((rig.flow(), rig.typed_flow()), ("start - exit".into(), text.into()));
        let is_said =
            rig.message().contains(reason) || rig.shows(&crate::viewer::state::wording::capitalised(reason));
        assert!(is_said && rig.shows("not in use"), "{text}");
    }
    rig.click("Discard");
    assert_eq!(rig.typed_flow(), "start - exit");

    rig.fill_in(Role::MultilineTextInput, TEXT_BOX, "start - exit - cell");
    assert_eq!(rig.flow(), "start - exit - cell\n");
    rig.harness.event(Event::Text("start - den".into()));
    rig.click_map(elsewhere);
    assert_eq!(rig.flow(), "start - exit - cell\nstart - den");
    rig.press("ctrl+z");
    assert_eq!(rig.typed_flow(), "start - exit - cell\n");
}

#[test]
fn a_flow_in_a_part_is_shown_and_not_edited() {
    let mut rig = Rig::with_flow(WINGS, "");
    rig.state().make_part(0..1).unwrap();
    let shop = rig.text_point("shop");
    let before = rig.state().recipe().to_string();
    rig.click_map(shop);
    rig.press("Delete");
    assert!(rig.shows("Unpack the part") && rig.state().recipe().to_string() == before);
}
