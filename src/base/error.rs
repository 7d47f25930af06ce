//! The one error type.

use std::fmt::Display;

/// Why a request was not carried out. Each message is written for the end user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Bad input, or a request that cannot be met.
    #[error("{0}")]
    Input(String),
    /// The machine failed: no adapter, no display, a lost device, no memory left, a full disk.
    #[error("{0}")]
    System(String),
    /// [`Monitor::cancel`](super::Monitor::cancel) was called.
    #[error("interrupted")]
    Cancelled,
}

/// A result whose error is terrakiln's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Says where the error arose, keeping its kind.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{place}: {message}")),
            Self::System(message) => Self::System(format!("{place}: {message}")),
            Self::Cancelled => Self::Cancelled,
        }
    }
}

/// Returns an [`Error::Input`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::base::Error::Input(format!($($message)*)))
    };
}
pub(crate) use refuse;

/// The message for a name that is none of `known`: the nearest, then all of them.
pub fn unknown(what: &str, name: &str, known: &[&str]) -> String {
    let typed = name.to_lowercase();
    let likeness = |known: &str| strsim::jaro_winkler(&typed, &known.to_lowercase());
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = nearest.map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default();
    format!("unknown {what} `{name}`{hint} (allowed: {})", known.join(", "))
}
