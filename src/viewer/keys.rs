//! What each key does, and which are down.

use std::collections::HashMap;

use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::render::Camera;

/// Something that the user asks for once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Appends a step, given as on the command line.
    Step(&'static str),
    Islands,
    Life,
    Play,
    Forward,
    Back,
    Draw,
    Rotate(f32),
    Delete,
    Undo,
    Redo,
    Cancel,
    Partition,
    Panel,
    Open,
    SaveAs,
    Export,
    Screenshot,
    Faster,
    Slower,
    Edges,
    Flat,
    Home,
    Help,
    Save,
    Quit,
}

/// Something that goes on while its key is down.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Hold {
    Life,
    Ahead(f32),
    Turn(f32),
    Rise(f32),
    Tilt(f32),
}

/// The on-screen list.
pub const HELP: [(&str, &str); 23] = [
    ("Space", "random"),
    ("F", "fault"),
    ("S", "smooth"),
    ("N", "noise"),
    ("I", "reset"),
    ("M", "dungeon"),
    ("K", "asteroids"),
    ("C", "sow islands"),
    ("V", "grow them"),
    ("L", "sow Life"),
    ("G", "hold to run it"),
    ("P", "play"),
    ("D", "draw"),
    ("T", "flat view"),
    ("E", "edges"),
    ("Arrows", "move, turn"),
    ("A Z", "rise, sink"),
    ("PgUp PgDn", "look"),
    ("Mouse", "orbit, pan, zoom"),
    ("Ctrl+Z Y", "undo, redo"),
    ("Ctrl+S Q", "save, quit"),
    ("Tab", "panel"),
    ("H", "hide these"),
];

/// Pictures' heights and degrees, a second.
const TRAVEL_SPEED: f32 = 0.7;
const TURN_SPEED: f32 = 50.0;

fn action(key: Key<&str>, chord: bool, shift: bool) -> Option<Action> {
    Some(match (chord, key) {
        (true, Key::Character("s")) => {
            if shift {
                Action::SaveAs
            } else {
                Action::Save
            }
        }
        (true, Key::Character("z")) => {
            if shift {
                Action::Redo
            } else {
                Action::Undo
            }
        }
        (true, Key::Character("y")) => Action::Redo,
        (true, Key::Character("o")) => Action::Open,
        (true, Key::Character("e")) => Action::Export,
        (true, Key::Character("q")) => Action::Quit,
        (true, _) => return None,
        (_, Key::Named(NamedKey::Space)) => Action::Step("random"),
        (_, Key::Character("f")) => Action::Step("fault"),
        (_, Key::Character("s")) => Action::Step("smooth"),
        (_, Key::Character("i")) => Action::Step("reset"),
        (_, Key::Character("m")) => Action::Step("dungeon"),
        (_, Key::Character("c")) => Action::Step("cells density=0.45"),
        (_, Key::Character("l")) => Action::Step("cells density=0.5"),
        (_, Key::Character("k")) => Action::Step("level"),
        (_, Key::Character("n")) => Action::Step("noise"),
        (_, Key::Character("p")) => Action::Play,
        (_, Key::Character(".")) => Action::Forward,
        (_, Key::Character(",")) => Action::Back,
        (_, Key::Character("d")) => Action::Draw,
        (_, Key::Character("o")) => Action::Partition,
        (_, Key::Character("r")) => Action::Rotate(if shift { -15.0 } else { 15.0 }),
        (_, Key::Named(NamedKey::Delete | NamedKey::Backspace)) => Action::Delete,
        (_, Key::Named(NamedKey::Escape)) => Action::Cancel,
        (_, Key::Named(NamedKey::Tab)) => Action::Panel,
        (_, Key::Named(NamedKey::F12)) => Action::Screenshot,
        (_, Key::Character("v")) => Action::Islands,
        (_, Key::Character("g")) => Action::Life,
        (_, Key::Character("+" | "=")) => Action::Faster,
        (_, Key::Character("-")) => Action::Slower,
        (_, Key::Character("e")) => Action::Edges,
        (_, Key::Character("t")) => Action::Flat,
        (_, Key::Named(NamedKey::Home)) => Action::Home,
        (_, Key::Character("h") | Key::Named(NamedKey::F1)) => Action::Help,
        _ => return None,
    })
}

fn hold(key: Key<&str>) -> Option<Hold> {
    Some(match key {
        Key::Character("g") => Hold::Life,
        Key::Named(NamedKey::ArrowUp) => Hold::Ahead(1.0),
        Key::Named(NamedKey::ArrowDown) => Hold::Ahead(-1.0),
        Key::Named(NamedKey::ArrowRight) => Hold::Turn(1.0),
        Key::Named(NamedKey::ArrowLeft) => Hold::Turn(-1.0),
        Key::Character("a") => Hold::Rise(1.0),
        Key::Character("z") => Hold::Rise(-1.0),
        Key::Named(NamedKey::PageUp) => Hold::Tilt(-1.0),
        Key::Named(NamedKey::PageDown) => Hold::Tilt(1.0),
        _ => return None,
    })
}

/// The key as its cap reads. On a layout with no Latin letters, a letter key is taken by its place.
fn label(event: &KeyEvent) -> Key {
    match (event.key_without_modifiers(), event.physical_key) {
        (Key::Character(text), PhysicalKey::Code(code)) if !text.is_ascii() => {
            Key::Character(format!("{code:?}").trim_start_matches("Key").to_lowercase().into())
        }
        (Key::Character(text), _) => Key::Character(text.to_lowercase().into()),
        (key, _) => key,
    }
}

#[derive(Default)]
pub struct Keys {
    modifiers: ModifiersState,
    held: HashMap<PhysicalKey, Hold>,
}

impl Keys {
    /// While `typing`, only releases, saving and quitting count.
    pub fn handle(&mut self, event: &WindowEvent, typing: bool) -> Option<Action> {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(false) => *self = Self::default(),
            WindowEvent::KeyboardInput { event, .. } if !event.state.is_pressed() => {
                self.held.remove(&event.physical_key);
            }
            // Synthetic presses are of keys that were down when the window got the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if !event.repeat && !self.modifiers.alt_key() =>
            {
                let (key, chord) = (label(event), self.in_chord());
                self.held.extend(
                    hold(key.as_ref()).filter(|_| !chord && !typing).map(|hold| (event.physical_key, hold)),
                );
                return action(key.as_ref(), chord, self.modifiers.shift_key())
                    .filter(|action| !typing || [Action::Save, Action::Quit].contains(action));
            }
            _ => {}
        }
        None
    }

    pub fn in_chord(&self) -> bool {
        self.modifiers.control_key() || self.modifiers.super_key()
    }

    pub fn holds_life(&self) -> bool {
        self.held.values().any(|hold| *hold == Hold::Life)
    }

    /// Moves the camera for `seconds` of the keys that are down.
    pub fn steer(&self, camera: &mut Camera, flat: bool, seconds: f32) {
        let (distance, angle) = (TRAVEL_SPEED * seconds, TURN_SPEED * seconds);
        for hold in self.held.values() {
            match (*hold, flat) {
                (Hold::Ahead(way), false) => camera.travel([0.0, 0.0, way * distance]),
                (Hold::Rise(way), false) => camera.travel([0.0, way * distance, 0.0]),
                (Hold::Turn(way), false) => camera.turn(way * angle, 0.0),
                (Hold::Tilt(way), false) => camera.turn(0.0, 0.6 * way * angle),
                (Hold::Ahead(way), true) => camera.slide([0.0, -way * distance]),
                (Hold::Turn(way), true) => camera.slide([way * distance, 0.0]),
                (Hold::Rise(way), true) => drop(camera.magnify((-2.0 * way * distance).exp())),
                (Hold::Tilt(_), true) | (Hold::Life, _) => {}
            }
        }
    }
}
