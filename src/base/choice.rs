//! Enums whose variants have names that users type, such as the `inward` of `fill=inward`.

/// An enum with a name for each variant. Declare one with the `choice!` macro.
pub trait Choice: Copy + 'static {
    /// Every variant, in the order in which they are declared.
    const ALL: &[Self];
    /// The name of each variant, in the order of [`Choice::ALL`].
    const NAMES: &[&str];

    /// The variant's position in [`Choice::ALL`].
    fn index(self) -> usize;

    /// The name that users type for the variant.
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
