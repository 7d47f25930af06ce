//! The one error type, which says what kind of thing went wrong and where.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use serde::Serialize;

/// Why a request was not carried out. It displays as a message for the end user.
///
/// ```
/// use terrakiln::{Cause, Recipe};
///
/// let error = "[[step]]\nop = 'smooth'\npasses = -1".parse::<Recipe>().unwrap_err();
/// let problem = error.problem().unwrap();
/// assert_eq!(problem.cause(), Cause::BadValue);
/// assert_eq!((problem.step(), problem.parameter(), problem.line()), (Some(1), Some("passes"), Some(3)));
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input was bad, or asked for what cannot be done.
    #[error("{0}")]
    Input(Problem),
    /// The machine failed: no adapter, no display, a lost device, no memory left, a full disk.
    #[error("{0}")]
    System(Problem),
    /// [`Monitor::cancel`](crate::Monitor::cancel) was called.
    #[error("interrupted")]
    Cancelled,
}

/// A result whose error is terrakiln's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of thing that went wrong, for a program that treats them differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// A recipe or a step is not well-formed text.
    Syntax,
    /// The name of an op, a parameter, a field, a variable or a choice is not known.
    UnknownName,
    /// A value is of the wrong type, is out of range, or cannot go with the others.
    BadValue,
    /// A file to be read is missing or damaged, or is not of its format.
    BadFile,
    /// A step reads what no step before it makes.
    StepOrder,
    /// The rooms, bodies or route that were asked for do not fit the space that was given.
    DoesNotFit,
    /// The request is past one of the manual's limits, or needs more memory than is free.
    OverLimit,
    /// An output cannot be written, or would replace a file that it must not.
    Output,
    /// There is no GPU, or it failed.
    Gpu,
    /// A GPU's driver refused to compile a shader. The GPU can still run others.
    Shader,
    /// The machine failed in some other way.
    Machine,
}

/// An error's message, its cause and, where they are known, the step, parameter and file that it is about.
/// It displays as the message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem(Box<Details>);

/// The contents of a [`Problem`]. They are boxed so that a `Result` stays small.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Details {
    cause: Cause,
    message: String,
    step: Option<usize>,
    parameter: Option<String>,
    file: Option<PathBuf>,
    line: Option<usize>,
    column: Option<usize>,
}

impl Problem {
    /// A problem that is about no particular step or file.
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            cause,
            message,
            step: None,
            parameter: None,
            file: None,
            line: None,
            column: None,
        }))
    }

    /// The kind of thing that went wrong.
    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    /// The whole message for the end user, which also names the step and the file.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The number of the recipe's step that is at fault, counted from 1.
    pub fn step(&self) -> Option<usize> {
        self.0.step
    }

    /// The name of the step's parameter, or of the recipe's top-level key, that is at fault.
    pub fn parameter(&self) -> Option<&str> {
        self.0.parameter.as_deref()
    }

    /// The file that is at fault.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line of the recipe's text that is at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The character of a formula that is at fault, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.column
    }
}

impl Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

impl Error {
    /// The error's cause and place. A cancellation has none.
    pub fn problem(&self) -> Option<&Problem> {
        match self {
            Self::Input(problem) | Self::System(problem) => Some(problem),
            Self::Cancelled => None,
        }
    }

    /// Whether the error has this cause.
    pub(crate) fn is_because(&self, cause: Cause) -> bool {
        self.problem().is_some_and(|problem| problem.cause() == cause)
    }

    /// An [`Error::Input`] whose cause is [`Cause::BadValue`].
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::Input(Problem::new(Cause::BadValue, message))
    }

    /// An [`Error::Input`] whose cause is [`Cause::Syntax`].
    pub(crate) fn syntax(message: impl Into<String>) -> Self {
        Self::Input(Problem::new(Cause::Syntax, message))
    }

    /// An [`Error::System`] whose cause is [`Cause::Machine`].
    pub(crate) fn system(message: impl Into<String>) -> Self {
        Self::System(Problem::new(Cause::Machine, message))
    }

    /// The error with its details edited. A cancellation is returned as it is.
    fn edited(mut self, edit: impl FnOnce(&mut Details)) -> Self {
        if let Self::Input(problem) | Self::System(problem) = &mut self {
            edit(&mut problem.0);
        }
        self
    }

    /// The error with another cause.
    pub(crate) fn because(self, cause: Cause) -> Self {
        self.edited(|details| details.cause = cause)
    }

    /// The error with `place` and a colon put before its message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        self.edited(|details| details.message = format!("{place}: {}", details.message))
    }

    /// The error with a semicolon and a remark put after its message.
    pub(crate) fn followed_by(self, remark: impl Display) -> Self {
        self.edited(|details| details.message = format!("{}; {remark}", details.message))
    }

    /// The error as one that arose while a file was read: its message starts with the path, and a bad value
    /// becomes a bad file unless it is a recipe's. Of nested files, the innermost is recorded.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        self.at(path.display()).about_file(path)
    }

    /// As [`Error::in_file`], for a message that names the file already.
    pub(crate) fn about_file(self, path: &Path) -> Self {
        self.edited(|details| {
            details.file.get_or_insert_with(|| path.into());
            if details.cause == Cause::BadValue && details.line.is_none() {
                details.cause = Cause::BadFile;
            }
        })
    }

    /// The error as one about a parameter, which its message names already. Of nested names, such as a list and
    /// a key in one of its entries, the outermost is recorded.
    pub(crate) fn about_parameter(self, name: &str) -> Self {
        self.edited(|details| details.parameter = Some(name.into()))
    }

    /// As [`Error::about_parameter`], unless the error is about a parameter already.
    pub(crate) fn or_about_parameter(self, name: &str) -> Self {
        self.edited(|details| details.parameter = details.parameter.take().or(Some(name.into())))
    }

    /// The error as one about the recipe's step with this number, from 1. The message is not changed. If a
    /// step fails while a later one makes it run again, the step that failed is recorded.
    pub(crate) fn about_step(self, number: usize) -> Self {
        self.edited(|details| details.step = details.step.or(Some(number)))
    }

    /// The error as one on this line of a recipe, from 1, unless it is on a line of a part's file already. The message
    /// is not changed.
    pub(crate) fn about_line(self, line: usize) -> Self {
        self.edited(|details| details.line = details.line.or(Some(line)))
    }

    /// The error as one at this character of a formula, from 1, which its message then starts with.
    pub(crate) fn at_column(self, column: usize) -> Self {
        self.at(format_args!("column {column}")).edited(|details| details.column = Some(column))
    }

    /// The error as one that arose inside a part. The step that it records is then the one that uses the part, and so is
    /// the line, unless the part has a file of its own.
    pub(crate) fn in_part(self) -> Self {
        self.edited(|details| {
            details.step = None;
            details.parameter = None;
            details.line = details.line.filter(|_| details.file.is_some());
        })
    }
}

/// Returns an [`Error::Input`] with a formatted message. Its cause is [`Cause::BadValue`], unless another comes
/// first, as in `refuse!(OverLimit: "at most {MAX_STEPS} steps")`. A bad value can name its parameter, as in
/// `refuse!(about "file": "import needs a file")`.
macro_rules! refuse {
    (about $parameter:literal: $($message:tt)*) => {
        return Err($crate::base::Error::input(format!($($message)*)).about_parameter($parameter))
    };
    ($cause:ident: $($message:tt)*) => {
        return Err($crate::base::Error::input(format!($($message)*)).because($crate::base::Cause::$cause))
    };
    ($($message:tt)*) => {
        return Err($crate::base::Error::input(format!($($message)*)))
    };
}
pub(crate) use refuse;

/// The message for a name that is none of `known`. It suggests the nearest, and then lists them all.
/// `what` is the kind of name, such as "op".
pub fn unknown(what: &str, name: &str, known: &[&str]) -> String {
    unknown_with_advice(what, name, known, None)
}

/// As [`unknown`], but any `advice` takes the place of a suggestion that is too far off to be what was meant.
pub fn unknown_with_advice(what: &str, name: &str, known: &[&str], advice: Option<&str>) -> String {
    /// The least Jaro-Winkler likeness of a name and its misspelling. One wrong letter in four leaves more than this.
    const MIN_LIKENESS: f64 = 0.8;
    let typed = name.to_lowercase();
    let likeness = |known: &str| strsim::jaro_winkler(&typed, &known.to_lowercase());
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = match (nearest, advice) {
        (Some(nearest), _) if advice.is_none() || likeness(nearest) >= MIN_LIKENESS => {
            format!("; did you mean `{nearest}`?")
        }
        (_, Some(advice)) => format!("; {advice}"),
        _ => String::new(),
    };
    format!("unknown {what} `{name}`{hint} (allowed: {})", known.join(", "))
}
