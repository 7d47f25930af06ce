//! The ways in which an op can combine a new value with a field's old one, such as by adding. Values are in fixed
//! point. This gives the same values as `wgsl/common/mode.wgsl`.

use crate::base::choice;
use crate::compute::cpu::Status;
use crate::compute::wgsl_constant;
use crate::ops::Change;

choice! {
    /// How a new value is combined with a field's old one.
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

// Shaders know a mode by its index.
const _: () = {
    assert!(Mode::Add as i64 == wgsl_constant!("common/mode", ADD));
    assert!(Mode::Subtract as i64 == wgsl_constant!("common/mode", SUBTRACT));
    assert!(Mode::Multiply as i64 == wgsl_constant!("common/mode", MULTIPLY));
    assert!(Mode::Min as i64 == wgsl_constant!("common/mode", MIN));
    assert!(Mode::Max as i64 == wgsl_constant!("common/mode", MAX));
};

impl Mode {
    /// What a step does to a field if it combines every point in this mode.
    pub fn change(self) -> Change {
        if self == Self::Replace { Change::Replace } else { Change::Update }
    }

    /// Combines two values. It returns the result, clamped to the range of fixed point, and whether it had to be
    /// clamped.
    #[inline(always)]
    pub fn saturating(self, old: i32, new: i32) -> (i32, bool) {
        let (wrapped, clamped) = match self {
            Self::Add => (old.wrapping_add(new), old.saturating_add(new)),
            Self::Subtract => (old.wrapping_sub(new), old.saturating_sub(new)),
            Self::Multiply => {
                let exact = (i64::from(old) * i64::from(new)) >> 16;
                let clamped = exact.clamp(i32::MIN.into(), i32::MAX.into());
                return (clamped as i32, clamped != exact);
            }
            Self::Min => return (old.min(new), false),
            Self::Max => return (old.max(new), false),
            Self::Replace => return (new, false),
        };
        (clamped, clamped != wrapped)
    }

    /// Combines two values, and records in `status` if the result had to be clamped to the range of fixed point.
    #[inline(always)]
    pub(crate) fn apply(self, old: i32, new: i32, status: &Status) -> i32 {
        let (value, saturated) = self.saturating(old, new);
        status.note_saturation(saturated);
        value
    }
}
