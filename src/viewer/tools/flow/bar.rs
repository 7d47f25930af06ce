//! The flow's controls in the bar under the scene. They do all that the mouse does on the graph, so the keyboard can too.

use egui::{Button, Id, ScrollArea, TextEdit, TextWrapMode, Ui};

use super::chart::Item;
use super::selection::{Selection, Subject};
use crate::base::Result;
use crate::dungeon::flow::{Flow, Gate, ready};
use crate::viewer::state::State;
use crate::viewer::state::shortcut::Key;
use crate::viewer::widgets::{focus_text, key_button};

/// The least flow, for a designer who would rather build one from nothing.
const BARE_FLOW: &str = "start - exit\n";
/// The width of the box for a name, in points.
const NAME_WIDTH: f32 = 110.0;
/// The most that a menu is high before it scrolls, in points.
const MAX_MENU_HEIGHT: f32 = 320.0;
/// The most characters of a room's name that a link's title shows.
const MAX_TITLE_NAME: usize = 16;

/// A button with a menu of entries, each with whether it is switched on. Returns the index of one that is clicked.
fn menu(ui: &mut Ui, title: &str, entries: &[(String, bool)]) -> Option<usize> {
    let mut chosen = None;
    let list = |ui: &mut Ui| {
        for (index, (text, is_on)) in entries.iter().enumerate() {
            let entry = ui.add(Button::selectable(*is_on, text).wrap_mode(TextWrapMode::Extend));
            if entry.has_focus() && !ui.clip_rect().contains_rect(entry.rect) {
                entry.scroll_to_me(None);
            }
            if entry.clicked() {
                chosen = Some(index);
                ui.close();
            }
        }
    };
    ui.add_enabled_ui(!entries.is_empty(), |ui| {
        ui.menu_button(title, |ui| ScrollArea::vertical().max_height(MAX_MENU_HEIGHT).show(ui, list))
    });
    chosen
}

/// A menu of those of a flow's rooms that pass a test. Returns the name of one that is clicked.
fn room_menu<'a>(
    ui: &mut Ui,
    title: &str,
    flow: &'a Flow,
    is_listed: &dyn Fn(usize) -> bool,
) -> Option<&'a str> {
    let rooms = Vec::from_iter((0..flow.rooms.len()).filter(|room| is_listed(*room)));
    let entries = Vec::from_iter(rooms.iter().map(|room| (flow.rooms[*room].name.clone(), false)));
    Some(&flow.rooms[rooms[menu(ui, title, &entries)?]].name)
}

/// The menu that gives a flow to the dungeon step at `index`, which has none.
pub fn offer_flows(ui: &mut Ui, state: &mut State, index: usize) -> Result<()> {
    let names = ready::names();
    let titles = names.iter().chain(&["only a start and an exit"]);
    match menu(ui, "Start a flow", &Vec::from_iter(titles.map(|title| (title.to_string(), false)))) {
        Some(chosen) => state.set_flow(index, Some(names.get(chosen).unwrap_or(&BARE_FLOW))),
        None => Ok(()),
    }
}

/// The list of all that can be selected in a flow, and the controls of what is.
pub fn show(ui: &mut Ui, state: &mut State, flow: &Flow, selection: &mut Selection) -> Result<()> {
    let mut all = Subject::all(flow);
    let entry = |subject: &Subject| (subject.title(), selection.subject.as_ref() == Some(subject));
    if let Some(chosen) = menu(ui, "Select", &Vec::from_iter(all.iter().map(entry))) {
        selection.subject = Some(all.swap_remove(chosen));
    }
    match selection.subject.as_ref().and_then(|subject| subject.item(flow)) {
        Some(Item::Room(room)) => room_controls(ui, state, flow, room, selection),
        Some(Item::Key { room, key }) => key_controls(ui, state, flow, room, key, selection),
        Some(Item::Link(link)) => link_controls(ui, state, flow, link, selection),
        Some(Item::Unnamed(_)) => {
            let named = name_box(ui, state, "Room's name", "", selection);
            ui.weak("Name this room to make it part of the flow");
            named
        }
        None => {
            ui.weak("Click a room, a link or a key. Drag from a room to link it, or to add one.");
            Ok(())
        }
    }
}

/// The box for the selection's name. What is typed is entered by Enter, or by leaving the box in any way but Escape.
fn name_box(
    ui: &mut Ui,
    state: &mut State,
    caption: &str,
    name: &str,
    selection: &mut Selection,
) -> Result<()> {
    let id = Id::unique("name in the flow");
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| name.into());
    if std::mem::take(&mut selection.wants_keyboard) {
        typed = name.into();
        focus_text(ui, id, name);
    }
    let label = ui.label(caption);
    let editor =
        ui.add(TextEdit::singleline(&mut typed).id(id).desired_width(NAME_WIDTH)).labelled_by(label.id);
    // egui leaves a box the keyboard through a drag elsewhere, which may select something else.
    let is_left =
        editor.has_focus() && !editor.contains_pointer() && ui.input(|input| input.pointer.any_pressed());
    if is_left {
        editor.surrender_focus();
    } else if editor.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_entered = (is_left || editor.lost_focus()) && !ui.input(|input| input.key_pressed(Key::Escape));
    if is_entered && typed.trim() != name { selection.name(state, &typed) } else { Ok(()) }
}

fn room_controls(
    ui: &mut Ui,
    state: &mut State,
    flow: &Flow,
    room: usize,
    selection: &mut Selection,
) -> Result<()> {
    let name = &flow.rooms[room].name;
    let named = name_box(ui, state, "Room's name", name, selection);
    key_button(ui, state, Button::new("Add a room"), Key::Plus);
    let links = Vec::from_iter(flow.links.iter().filter(|link| link.rooms.contains(&room)));
    let is_unlinked = |other: usize| !links.iter().any(|link| link.rooms.contains(&other));
    let linked = room_menu(ui, "Link to", flow, &is_unlinked);
    let adds_key = ui.button("Add a key").clicked();
    key_button(ui, state, Button::new("Delete"), Key::Delete);
    match linked {
        Some(other) => selection.link(state, [name, other]),
        None if adds_key => selection.edit(state, &|edit| edit.add_key(name).map(Subject::Key)),
        None => named,
    }
}

fn key_controls(
    ui: &mut Ui,
    state: &mut State,
    flow: &Flow,
    room: usize,
    key: usize,
    selection: &mut Selection,
) -> Result<()> {
    let name = &flow.rooms[room].keys[key];
    let named = name_box(ui, state, "Key's name", name, selection);
    let moved = room_menu(ui, "Move to", flow, &|other| other != room);
    key_button(ui, state, Button::new("Delete"), Key::Delete);
    moved.map_or(named, |other| selection.move_key(state, name, other))
}

fn link_controls(
    ui: &mut Ui,
    state: &mut State,
    flow: &Flow,
    link: usize,
    selection: &mut Selection,
) -> Result<()> {
    let (rooms, gate) = (flow.names_of_link(link), &flow.links[link].gate);
    ui.label(format!("{:.MAX_TITLE_NAME$} to {:.MAX_TITLE_NAME$}", rooms[0], rooms[1]));
    let secret = ui.add(Button::new("Secret").selected(gate.is_secret));
    if std::mem::take(&mut selection.wants_keyboard) {
        secret.request_focus();
    }
    let toggles_one_way = ui.add(Button::new("One-way").selected(gate.is_one_way)).clicked();
    let turns = ui.add_enabled(gate.is_one_way, Button::new("Turn round")).clicked();
    let keys = Vec::from_iter(flow.rooms.iter().flat_map(|room| &room.keys));
    let mut locks = vec![("with a new key".to_owned(), false)];
    locks.extend(keys.iter().map(|key| (format!("with {key}"), gate.keys.contains(key))));
    let lock = menu(ui, "Lock", &locks);
    key_button(ui, state, Button::new("Add a room"), Key::Plus);
    key_button(ui, state, Button::new("Delete"), Key::Delete);

    let mut change_gate =
        |change: &dyn Fn(&mut Gate)| state.edit_flow(&mut |edit| edit.change_gate(rooms, change));
    match lock.map(|entry| entry.checked_sub(1).map(|index| keys[index])) {
        Some(None) => lock_with_new_key(state, rooms),
        Some(Some(key)) if gate.keys.contains(key) => {
            change_gate(&|gate| gate.keys.retain(|other| other != key))
        }
        Some(Some(key)) => change_gate(&|gate| gate.keys.push(key.clone())),
        None if secret.clicked() => change_gate(&|gate| gate.is_secret ^= true),
        None if toggles_one_way && gate.is_one_way => change_gate(&|gate| gate.is_one_way = false),
        None if toggles_one_way => state.edit_flow(&mut |edit| edit.make_one_way(rooms)),
        None if turns => state.edit_flow(&mut |edit| edit.point([rooms[1], rooms[0]])),
        None => Ok(()),
    }
}

/// Locks a link with a new key, and says where that key was put.
fn lock_with_new_key(state: &mut State, rooms: [&str; 2]) -> Result<()> {
    let mut remark = String::new();
    state.edit_flow(&mut |edit| {
        let [key, room] = edit.lock(rooms)?;
        remark = format!("The key `{key}` is in `{room}`. Drag it to another room to move it");
        Ok(())
    })?;
    state.say(remark);
    Ok(())
}
