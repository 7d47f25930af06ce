//! Naming keys, and knowing which are down.

use std::collections::HashMap;

use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};

/// Layouts put these anywhere, and some behind Shift or AltGr, so they go by what is typed.
const SYMBOLS: [&str; 8] = [".", ",", "+", "-", "=", "/", "[", "]"];

/// The key as its cap reads. On a layout with no Latin letters, a key is taken by its place.
fn name(event: &KeyEvent) -> String {
    let cap = cfg_select! {
        target_family = "wasm" => { event.logical_key.clone() }
        _ => { winit::platform::modifier_supplement::KeyEventExtModifierSupplement::key_without_modifiers(event) }
    };
    match (cap, event.physical_key) {
        _ if let Some(symbol) = event.logical_key.to_text().filter(|text| SYMBOLS.contains(text)) => {
            symbol.into()
        }
        (Key::Character(text), PhysicalKey::Code(code)) if !text.is_ascii() => match code {
            KeyCode::Period => ".".into(),
            KeyCode::Comma => ",".into(),
            _ => format!("{code:?}").trim_start_matches("Key").to_lowercase(),
        },
        (Key::Character(text), _) => text.to_lowercase(),
        (Key::Named(key), _) => format!("{key:?}"),
        _ => String::new(),
    }
}

#[derive(Default)]
pub struct Keys {
    modifiers: ModifiersState,
    held: HashMap<PhysicalKey, String>,
}

impl Keys {
    /// Gives the key that was pressed. While `typing`, only releases, saving and quitting count.
    pub fn handle(&mut self, event: &WindowEvent, typing: bool) -> Option<String> {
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
                let plain = !self.in_chord() && !typing;
                self.held.extend(plain.then(|| (event.physical_key, name(event))));
                let ctrl = if self.in_chord() { "ctrl+" } else { "" };
                let shift = if self.modifiers.shift_key() { "shift+" } else { "" };
                let key = format!("{ctrl}{shift}{}", name(event));
                return (!typing || ["ctrl+s", "ctrl+q"].contains(&key.as_str())).then_some(key);
            }
            _ => {}
        }
        None
    }

    pub fn in_chord(&self) -> bool {
        self.modifiers.control_key() || self.modifiers.super_key()
    }

    pub fn held(&self) -> Vec<&str> {
        self.held.values().map(String::as_str).collect()
    }
}
