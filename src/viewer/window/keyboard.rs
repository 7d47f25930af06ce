//! Turning winit's key events into shortcuts, on any keyboard layout, and knowing which keys are down.

use std::collections::HashMap;

use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{Key as Logical, KeyCode, ModifiersState, PhysicalKey};

use crate::viewer::state::shortcut::{Key, Shortcut};

/// Layouts put these symbols anywhere, and some behind Shift or AltGr, so they are known by what the key types.
const SYMBOLS: [&str; 8] = [".", ",", "+", "-", "=", "/", "[", "]"];

/// The key of an event as its cap reads, or `None` if the viewer has no name for it. On a layout with no Latin letters,
/// a key is known by what a US keyboard has in its place.
fn key_of(event: &KeyEvent) -> Option<Key> {
    if let Some(symbol) = event.logical_key.to_text().filter(|text| SYMBOLS.contains(text)) {
        return Key::from_name(symbol);
    }
    let cap = cfg_select! {
        target_family = "wasm" => { event.logical_key.clone() }
        _ => { winit::platform::modifier_supplement::KeyEventExtModifierSupplement::key_without_modifiers(event) }
    };
    // winit's names for keys are the web's, such as `KeyA` and `ArrowUp`, and egui reads those.
    match (cap, event.physical_key) {
        (Logical::Character(text), PhysicalKey::Code(code)) if !text.is_ascii() => match code {
            KeyCode::Period => Some(Key::Period),
            KeyCode::Comma => Some(Key::Comma),
            _ => Key::from_name(format!("{code:?}").strip_prefix("Key")?),
        },
        (Logical::Character(text), _) => Key::from_name(&text),
        (Logical::Named(named), _) => Key::from_name(&format!("{named:?}")),
        _ => None,
    }
}

/// The modifiers and the keys that are down.
#[derive(Default)]
pub struct Keyboard {
    modifiers: ModifiersState,
    /// The keys that went down with no Ctrl. They are found by their place, since the modifiers or the layout may
    /// change before they come up.
    held: HashMap<PhysicalKey, Key>,
}

impl Keyboard {
    /// Follows an event, and returns the shortcut that it presses. While the user `is_typing` in a text box, only
    /// saving and quitting count.
    pub fn handle(&mut self, event: &WindowEvent, is_typing: bool) -> Option<Shortcut> {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // A key may come up while another window has the focus, and then there is no event for it.
            WindowEvent::Focused(false) => *self = Self::default(),
            WindowEvent::KeyboardInput { event, .. } if !event.state.is_pressed() => {
                self.held.remove(&event.physical_key);
            }
            // Synthetic presses are of keys that were already down when the window got the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                return self.press(event, is_typing);
            }
            _ => {}
        }
        None
    }

    fn press(&mut self, event: &KeyEvent, is_typing: bool) -> Option<Shortcut> {
        if event.repeat || self.modifiers.alt_key() {
            return None;
        }
        let key = key_of(event)?;
        let shortcut = Shortcut::new(key, self.has_ctrl(), self.modifiers.shift_key());
        if is_typing {
            return matches!(shortcut, Shortcut::SAVE | Shortcut::QUIT).then_some(shortcut);
        }
        if !self.has_ctrl() {
            self.held.insert(event.physical_key, key);
        }
        Some(shortcut)
    }

    /// Whether Ctrl or Cmd is down.
    pub fn has_ctrl(&self) -> bool {
        self.modifiers.control_key() || self.modifiers.super_key()
    }

    /// The keys that are down, apart from those that were pressed with Ctrl or while typing.
    pub fn held(&self) -> Vec<Key> {
        self.held.values().copied().collect()
    }
}
