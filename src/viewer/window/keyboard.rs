//! Turning winit's key events into shortcuts, on any keyboard layout, and knowing which keys are down.

use std::collections::HashMap;

use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{Key as Logical, KeyCode, ModifiersState, PhysicalKey};

use crate::viewer::state::shortcut::{Key, Shortcut};

/// Layouts put these symbols anywhere, and some behind Shift, AltGr or a Mac's Option, so they are known by what the key
/// types.
const SYMBOLS: [&str; 9] = [".", ",", "+", "-", "=", "/", "\\", "[", "]"];
/// The keys that work the control which has the focus, and are then no shortcuts.
const CONTROL_KEYS: [Key; 11] = [
    Key::Space,
    Key::Enter,
    Key::Escape,
    Key::ArrowUp,
    Key::ArrowDown,
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::Delete,
    Key::Backspace,
    Key::F2,
    Key::F10,
];

/// What has the keyboard.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    /// The scene, for which every key but Tab is a shortcut.
    Scene,
    /// A button, a slider or a menu, which takes the [`CONTROL_KEYS`].
    Control,
    /// A text box or a dialog, which leaves only the shortcuts that save and quit.
    Text,
}

/// A key that has gone down.
struct Press {
    /// What the key types with the modifiers that are down.
    typed: Logical,
    /// What the key types with no modifier. A browser does not tell.
    cap: Option<Logical>,
    place: PhysicalKey,
}

impl Press {
    fn of(event: &KeyEvent) -> Self {
        let cap = cfg_select! {
            target_family = "wasm" => { None }
            _ => { Some(winit::platform::modifier_supplement::KeyEventExtModifierSupplement::key_without_modifiers(event)) }
        };
        Self { typed: event.logical_key.clone(), cap, place: event.physical_key }
    }

    /// The key's name, if it types one of [`SYMBOLS`].
    fn symbol(&self) -> Option<Key> {
        Key::from_name(self.typed.to_text().filter(|text| SYMBOLS.contains(text))?)
    }

    /// The key as its cap reads, or `None` if the viewer has no name for it. On a layout with no Latin letters, a key is
    /// known by what a US keyboard has in its place.
    fn name_on_cap(&self) -> Option<Key> {
        // winit's names for keys are the web's, such as `KeyA` and `ArrowUp`, and egui reads those.
        match (self.cap.as_ref().unwrap_or(&self.typed), self.place) {
            (Logical::Character(text), PhysicalKey::Code(code)) if !text.is_ascii() => match code {
                KeyCode::Period => Some(Key::Period),
                KeyCode::Comma => Some(Key::Comma),
                _ => Key::from_name(format!("{code:?}").strip_prefix("Key")?),
            },
            (Logical::Character(text), _) => Key::from_name(text),
            (Logical::Named(named), _) => Key::from_name(&format!("{named:?}")),
            _ => None,
        }
    }

    /// The key that the viewer takes this for. With Alt down, that is only ever a symbol which the key does not type
    /// alone, since a Mac reports Option as Alt. Any other key with Alt is left to the desktop.
    fn key(&self, has_alt: bool) -> Option<Key> {
        if has_alt {
            self.symbol().filter(|_| self.cap.as_ref() != Some(&self.typed))
        } else {
            self.symbol().or_else(|| self.name_on_cap())
        }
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
    /// Follows an event, and returns the shortcut that it presses, unless the `holder` takes that key.
    pub fn handle(&mut self, event: &WindowEvent, holder: Holder) -> Option<Shortcut> {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // A key may come up while another window has the focus, and then there is no event for it.
            WindowEvent::Focused(false) => *self = Self::default(),
            WindowEvent::KeyboardInput { event, .. } if !event.state.is_pressed() => {
                self.held.remove(&event.physical_key);
            }
            // Synthetic presses are of keys that were already down when the window got the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
                return self.press(&Press::of(event), holder);
            }
            _ => {}
        }
        None
    }

    fn press(&mut self, press: &Press, holder: Holder) -> Option<Shortcut> {
        let key = press.key(self.modifiers.alt_key())?;
        let shortcut = Shortcut::new(key, self.has_ctrl(), self.modifiers.shift_key());
        if holder == Holder::Text {
            return matches!(shortcut, Shortcut::SAVE | Shortcut::CtrlShift(Key::S) | Shortcut::QUIT)
                .then_some(shortcut);
        }
        if key == Key::Tab || (holder == Holder::Control && CONTROL_KEYS.contains(&key)) {
            return None;
        }
        if !self.has_ctrl() {
            self.held.insert(press.place, key);
        }
        Some(shortcut)
    }

    /// Whether Ctrl or Cmd is down. Ctrl with Alt does not count, since on Windows those two are AltGr.
    pub fn has_ctrl(&self) -> bool {
        (self.modifiers.control_key() && !self.modifiers.alt_key()) || self.modifiers.super_key()
    }

    /// The keys that are down, apart from those that were pressed with Ctrl or that a control took.
    pub fn held(&self) -> Vec<Key> {
        self.held.values().copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use winit::event::WindowEvent;
    use winit::keyboard::{Key as Logical, KeyCode, ModifiersState};

    use super::{Holder, Key, Keyboard, Press, Shortcut};

    const ALT: ModifiersState = ModifiersState::ALT;
    const CTRL: ModifiersState = ModifiersState::CONTROL;
    const SHIFT: ModifiersState = ModifiersState::SHIFT;

    /// The shortcut of a key that types `typed` with these modifiers, and `cap` with none.
    fn shortcut(
        modifiers: ModifiersState,
        cap: Option<&str>,
        typed: &str,
        place: KeyCode,
    ) -> Option<Shortcut> {
        let mut keyboard = Keyboard::default();
        keyboard.handle(&WindowEvent::ModifiersChanged(modifiers.into()), Holder::Scene);
        let character = |text: &str| Logical::Character(text.into());
        keyboard.press(
            &Press { typed: character(typed), cap: cap.map(character), place: place.into() },
            Holder::Scene,
        )
    }

    #[test]
    fn a_symbol_counts_however_the_layout_types_it() {
        let plain = Shortcut::Plain(Key::OpenBracket);
        for (way, modifiers, cap, place, expected) in [
            ("Option on a German Mac", ALT, "5", KeyCode::Digit5, plain),
            (
                "Option and Shift on a French Mac",
                ALT | SHIFT,
                "(",
                KeyCode::Digit5,
                Shortcut::Shift(Key::OpenBracket),
            ),
            ("AltGr on a German PC", ModifiersState::empty(), "8", KeyCode::Digit8, plain),
            ("Ctrl and Alt on a German PC", CTRL | ALT, "8", KeyCode::Digit8, plain),
            ("AltGr and a letter on a Czech PC", ModifiersState::empty(), "f", KeyCode::KeyF, plain),
        ] {
            assert_eq!(shortcut(modifiers, Some(cap), "[", place), Some(expected), "{way}");
            assert_eq!(shortcut(modifiers, None, "[", place), Some(expected), "{way}, in a browser");
        }
    }

    #[test]
    fn other_keys_with_alt_are_left_to_the_desktop() {
        for (way, modifiers, cap, typed, place) in [
            ("Alt and a letter", ALT, Some("f"), "f", KeyCode::KeyF),
            ("Option and a letter", ALT, Some("s"), "ß", KeyCode::KeyS),
            ("Option and a letter, in a browser", ALT, None, "ß", KeyCode::KeyS),
            ("Ctrl, Alt and a letter", CTRL | ALT, Some("s"), "s", KeyCode::KeyS),
            ("Alt and a symbol that needs no Alt", ALT, Some("["), "[", KeyCode::BracketLeft),
        ] {
            assert_eq!(shortcut(modifiers, cap, typed, place), None, "{way}");
        }
        assert_eq!(shortcut(CTRL, Some("s"), "s", KeyCode::KeyS), Some(Shortcut::SAVE));
    }
}
