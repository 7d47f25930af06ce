//! Warnings: what the user should know about a run that succeeded.

use std::fmt::{self, Display};

use serde::Serialize;

/// The kind of thing that a [`Warning`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WarningKind {
    /// A parameter or an input was given, and the other values leave it with no effect.
    Ignored,
    /// A step, or a part of one, changed nothing.
    NoEffect,
    /// What was asked for could not be done exactly, so the nearest thing was done.
    Adjusted,
    /// A file left something in doubt, such as its unit, or was read in a way that may surprise.
    File,
    /// Some heights passed the range of fixed point, and were held to it.
    Saturated,
    /// A dungeon or a level that was loaded from a file has flaws, such as a room that cannot be reached, or a flow has
    /// what looks like a slip.
    Flawed,
    /// The GPU's driver gave wrong values in a test, so the work was done in another way.
    Driver,
}

/// Something that the user should know about a world. It displays as a message for the end user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Warning {
    kind: WarningKind,
    message: String,
    step: Option<usize>,
    parameter: Option<&'static str>,
}

impl Warning {
    /// A warning that is about no particular step.
    pub(crate) fn new(kind: WarningKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), step: None, parameter: None }
    }

    /// The warning with `place` and a colon put before its message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// The warning with the place `new` before its message, if [`Warning::at`] put `old` there.
    pub(crate) fn moved(self, old: impl Display, new: impl Display) -> Self {
        match self.message.strip_prefix(&format!("{old}: ")) {
            Some(message) => Self { message: format!("{new}: {message}"), ..self },
            None => self,
        }
    }

    /// The warning as one about a parameter. The message is not changed.
    pub(crate) fn about_parameter(self, name: &'static str) -> Self {
        Self { parameter: Some(name), ..self }
    }

    /// The warning as one about the recipe's step with this number, from 1. The message is not changed.
    pub(crate) fn about_step(self, number: Option<usize>) -> Self {
        Self { step: number, ..self }
    }

    /// The kind of thing that the warning reports.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The whole message for the end user.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The number of the recipe's step that caused the warning, counted from 1. A step that was run by
    /// [`World::apply`](crate::World::apply) has no number.
    pub fn step(&self) -> Option<usize> {
        self.step
    }

    /// The name of the step's parameter that the warning is about, if it is about one.
    pub fn parameter(&self) -> Option<&str> {
        self.parameter
    }
}

impl Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}
