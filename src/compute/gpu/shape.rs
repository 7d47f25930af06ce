//! How a kernel's work is divided among a shader's invocations. This changes speed, and never a result.
//!
//! Each invocation walks one strip of the grid from north to south. A strip is one point or a few words wide.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::compute::Shader;

/// The sizes that can be tuned for one kernel on one adapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// The number of invocations in a workgroup.
    pub workgroup: u32,
    /// The number of rows that one invocation walks. A kernel whose invocations share values says what it takes this
    /// for, since its workgroups cover squares of the grid.
    pub strip_rows: u32,
    /// The most steps, such as generations or smoothing passes, that one dispatch takes.
    pub fused: u32,
    /// How the invocations of a workgroup pass values to one another.
    #[serde(default)]
    pub sharing: Sharing,
}

/// How the invocations of a workgroup pass values to one another. A kernel may have an entry point for each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sharing {
    /// Each invocation works alone. This asks the least of a driver, and suits a software one.
    #[default]
    Nothing,
    /// Through workgroup memory, between barriers.
    Memory,
    /// By subgroup operations where those can serve, and otherwise through workgroup memory. An adapter that has no
    /// subgroup operations is given [`Sharing::Memory`] instead.
    Subgroups,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "workgroup {}, strip rows {}, fused {}", self.workgroup, self.strip_rows, self.fused)?;
        match self.sharing {
            Sharing::Nothing => Ok(()),
            Sharing::Memory => write!(f, ", sharing workgroup memory"),
            Sharing::Subgroups => write!(f, ", sharing by subgroups"),
        }
    }
}

/// The width of a kernel's strips, and its built-in shape on each kind of backend.
pub struct Strips {
    /// The number of words of each row that one invocation takes, or `None` if it takes one point.
    pub words: Option<u32>,
    /// The shape on a software driver. That has few lanes, spills registers cheaply and reaches memory slowly, so
    /// it wants long strips and many fused steps.
    pub software: Shape,
    /// The shape on a hardware GPU, which wants many invocations with few registers each.
    pub hardware: Shape,
    /// The most steps that the CPU twin takes in one run.
    pub twin_fused: u32,
}

impl Strips {
    /// One invocation for each point.
    pub const POINTS: Self = Self {
        words: None,
        software: Shape { workgroup: 64, strip_rows: 1, fused: 1, sharing: Sharing::Nothing },
        hardware: Shape { workgroup: 256, strip_rows: 1, fused: 1, sharing: Sharing::Nothing },
        twin_fused: 1,
    };

    /// Strips that are `words` wide, for a kernel that is about as cheap as a copy.
    pub const fn of(words: u32) -> Self {
        Self {
            words: Some(words),
            software: Shape { strip_rows: 4, ..Self::POINTS.software },
            ..Self::POINTS
        }
    }

    /// The number of strips that lie side by side across rows of `width` points and `pitch` words.
    pub fn columns(&self, width: u32, pitch: u32) -> u32 {
        match self.words {
            Some(words) => pitch.div_ceil(words),
            // Where many points are packed in a word, an invocation takes the whole word.
            None => width.min(pitch),
        }
    }
}

/// What tells a kernel from the others: its shader and its entry point.
pub type KernelName = (Shader, &'static str);

/// What an adapter's tuning needs to know of a kernel. Every [`Kernel`](crate::compute::Kernel) implements this.
pub trait Shaped {
    const NAME: KernelName;
    /// The shapes that are used unless another has been chosen.
    const BUILT_IN: Strips;
}
