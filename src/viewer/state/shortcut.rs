//! A key press, as commands and tools are given it.

use std::fmt::{self, Display};

pub use egui::Key;

/// A key, and the modifiers that were down with it. Cmd counts as Ctrl.
/// It displays as the menus show it, such as `Ctrl+Shift+S`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    Plain(Key),
    Shift(Key),
    Ctrl(Key),
    CtrlShift(Key),
}

impl Shortcut {
    pub const SAVE: Self = Self::Ctrl(Key::S);
    pub const QUIT: Self = Self::Ctrl(Key::Q);

    pub fn new(key: Key, has_ctrl: bool, has_shift: bool) -> Self {
        match (has_ctrl, has_shift) {
            (false, false) => Self::Plain(key),
            (false, true) => Self::Shift(key),
            (true, false) => Self::Ctrl(key),
            (true, true) => Self::CtrlShift(key),
        }
    }

    pub fn without_shift(self) -> Self {
        match self {
            Self::Plain(key) | Self::Shift(key) => Self::Plain(key),
            Self::Ctrl(key) | Self::CtrlShift(key) => Self::Ctrl(key),
        }
    }
}

impl From<Key> for Shortcut {
    fn from(key: Key) -> Self {
        Self::Plain(key)
    }
}

impl Display for Shortcut {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (modifiers, key) = match self {
            Self::Plain(key) => ("", key),
            Self::Shift(key) => ("Shift+", key),
            Self::Ctrl(key) => ("Ctrl+", key),
            Self::CtrlShift(key) => ("Ctrl+Shift+", key),
        };
        let cap = match key {
            Key::Period => ".",
            Key::Comma => ",",
            Key::Plus => "+",
            Key::Minus => "-",
            Key::Slash => "/",
            Key::Backslash => "\\",
            Key::OpenBracket => "[",
            Key::CloseBracket => "]",
            _ => key.name(),
        };
        write!(formatter, "{modifiers}{cap}")
    }
}
