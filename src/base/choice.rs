//! Enums whose variants have names that users type.

pub trait Choice: Copy + 'static {
    const ALL: &[Self];
    const NAMES: &[&str];

    fn index(self) -> usize;

    fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }
}

/// Declares a [`Choice`], with each variant as `Name = "name"`.
macro_rules! choice {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident {
        $($(#[$note:meta])* $variant:ident = $word:literal),* $(,)?
    }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "the parameter's help says what its choices mean")]
        $(#[$meta])*
        $visibility enum $name { $($(#[$note])* $variant),* }

        impl $crate::base::Choice for $name {
            const ALL: &[Self] = &[$(Self::$variant),*];
            const NAMES: &[&str] = &[$($word),*];

            fn index(self) -> usize { self as usize }
        }
    };
}
pub(crate) use choice;
