//! The ways in which two values make one. Twin of `wgsl/common/mode.wgsl`.

use crate::base::choice;
use crate::compute::cpu::Status;
use crate::ops::Change;

choice! {
    #[non_exhaustive]
    pub enum Mode {
        Add = "add",
        Subtract = "subtract",
        Multiply = "multiply",
        Min = "min",
        Max = "max",
        Replace = "replace",
    }
}

impl Mode {
    /// What becomes of a field that is combined so at every point.
    pub fn change(self) -> Change {
        if self == Self::Replace { Change::Replace } else { Change::Update }
    }

    /// The result, held to the range of fixed point, and whether it had to be.
    #[inline(always)]
    pub fn saturating(self, old: i32, new: i32) -> (i32, bool) {
        let (wrapped, held) = match self {
            Self::Add => (old.wrapping_add(new), old.saturating_add(new)),
            Self::Subtract => (old.wrapping_sub(new), old.saturating_sub(new)),
            Self::Multiply => {
                let exact = (i64::from(old) * i64::from(new)) >> 16;
                let held = exact.clamp(i32::MIN.into(), i32::MAX.into());
                return (held as i32, held != exact);
            }
            Self::Min => return (old.min(new), false),
            Self::Max => return (old.max(new), false),
            Self::Replace => return (new, false),
        };
        (held, held != wrapped)
    }

    #[inline(always)]
    pub(crate) fn apply(self, old: i32, new: i32, status: &Status) -> i32 {
        let (value, saturated) = self.saturating(old, new);
        status.note_saturation(saturated);
        value
    }
}
