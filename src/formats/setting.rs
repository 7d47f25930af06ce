//! Settings: the declarations by which an option can be given by its name.
//!
//! A Rust program sets a field of [`Options`](super::Options), or of a view, directly. The command line and the
//! bindings have only a name and some text or JSON. They turn that into a [`Value`], and the [`Setting`] of that name
//! stores it in its field. A setting also has all that they show of the option: its help, its limits and its purpose.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::base::{Result, refuse};

/// The longest side of a picture, in pixels. It is the largest texture that wgpu's default limits allow.
const MAX_PICTURE_SIDE: u32 = 8192;

/// The declaration of one option, whose value is kept in a `T`.
pub struct Setting<T> {
    /// Python's keyword. The command line's flag is the same, with hyphens for underscores.
    pub name: &'static str,
    /// The field that holds the option's value.
    pub field: fn(&mut T) -> &mut dyn Stored,
    pub kind: Kind,
    /// What stands for the value in the command line's help, such as `N` or `FILE`.
    pub placeholder: &'static str,
    /// What the option does. The default is added to this, unless it has a `[default: …]` of its own. Another option is
    /// named as in ``the option `tiles` ``, which the command line turns into its flag.
    pub help: &'static str,
    /// What the option is for. It completes the warning "… is ignored: it is only for".
    pub only_for: &'static str,
    /// Whether the other options leave this one any effect, on an output that reads it.
    pub has_effect: fn(&T) -> bool,
    /// The names of the options that the command line refuses together with this one.
    pub conflicts_with: &'static [&'static str],
}

/// A struct whose fields can be set by name.
pub trait Settable: Clone + Default + 'static {
    /// The struct's settings, in the order in which they are shown and stored.
    const SETTINGS: &'static [Setting<Self>];

    /// Refuses the first field whose value is beyond its setting's limits.
    fn check_limits(&self) -> Result<()> {
        for setting in Self::SETTINGS {
            let checked = setting.kind.check(setting.name, &setting.value_in(self));
            checked.map_err(|error| error.about_parameter(setting.name))?;
        }
        Ok(())
    }
}

impl<T: Settable> Setting<T> {
    /// A switch with no help. Declarations start from this, and replace the fields that differ.
    pub const fn new(name: &'static str, field: fn(&mut T) -> &mut dyn Stored) -> Self {
        Self {
            name,
            field,
            kind: Kind::Switch,
            placeholder: "N",
            help: "",
            only_for: "",
            has_effect: |_| true,
            conflicts_with: &[],
        }
    }

    fn value_in(&self, holder: &T) -> Value {
        (self.field)(&mut holder.clone()).get()
    }

    /// The option's value when it is not given.
    pub fn default_value(&self) -> Value {
        self.value_in(&T::default())
    }
}

/// The values that an option takes.
pub enum Kind {
    /// On or off. The flag of a switch that is on by default is its name after `no-`.
    Switch,
    /// A whole number within these limits.
    Whole(RangeInclusive<u32>),
    /// A number within these limits.
    Number(RangeInclusive<f32>),
    /// A length, which the writer that reads it checks.
    Length,
    /// A number for each of `parts`. `hint` is what the command line says to a list that is not one.
    Numbers { parts: &'static [Part], hint: &'static str },
    /// Two numbers, the lower first.
    Interval,
    /// Counts of tiles across and down, or one count for both.
    Tiles,
    /// A picture's width and height, in pixels.
    Resolution,
    /// One of these words, each of which comes with its help.
    Choice(&'static [(&'static str, &'static str)]),
    /// A file to be read.
    Path,
    /// The ids of a tileset's tiles, by their names.
    TileIds,
}

/// One of the numbers of a [`Kind::Numbers`].
pub struct Part {
    /// What an error calls the number.
    pub name: &'static str,
    pub limits: RangeInclusive<f32>,
}

impl Kind {
    /// The kind of a whole number that has no limits of its own.
    pub const ANY_WHOLE: Self = Self::Whole(0..=u32::MAX);

    /// Refuses a value that is beyond this kind's limits. `name` is the option's.
    pub fn check(&self, name: &str, value: &Value) -> Result<()> {
        match (self, &value.numbers()[..]) {
            (Self::Whole(limits), &[number]) => check_within(name, number as u32, limits),
            (Self::Number(limits), &[number]) => check_within(name, number as f32, limits),
            (Self::Numbers { parts, .. }, numbers) => {
                for (part, number) in parts.iter().zip(numbers) {
                    check_within(part.name, *number as f32, &part.limits)?;
                }
                Ok(())
            }
            (Self::Interval, &[low, high]) if !(low < high && (high - low).is_finite()) => {
                refuse!("{name} = [{low}, {high}] is not allowed: give two numbers, the lower first")
            }
            (Self::Resolution, &[width, height]) => check_resolution([width as u32, height as u32]),
            _ => Ok(()),
        }
    }
}

fn check_within<N: PartialOrd + Display>(name: &str, number: N, limits: &RangeInclusive<N>) -> Result<()> {
    if !limits.contains(&number) {
        refuse!("{name} = {number} is not allowed: it must be from {} to {}", limits.start(), limits.end());
    }
    Ok(())
}

/// Refuses a picture's size, in pixels, if a side is 0 or too long.
pub fn check_resolution([width, height]: [u32; 2]) -> Result<()> {
    if [width, height].iter().any(|side| !(1..=MAX_PICTURE_SIDE).contains(side)) {
        refuse!(
            "resolution {width}x{height} is out of range: each side must be from 1 to {MAX_PICTURE_SIDE}"
        );
    }
    Ok(())
}

/// An option's value, whatever the type of its field. Unlike JSON, it can hold a NaN and a path that is not Unicode.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The value of a field that is `None`.
    Unset,
    Switch(bool),
    Number(f64),
    Text(String),
    Path(PathBuf),
    List(Vec<Value>),
    /// Values by their names.
    Table(Vec<(String, Value)>),
}

impl Value {
    /// The value's one number, or the numbers of its list.
    fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Number(number) => vec![*number],
            Self::List(items) => items.iter().flat_map(Self::numbers).collect(),
            _ => Vec::new(),
        }
    }
}

/// A value displays as it is typed on the command line.
impl Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::Unset => String::new(),
            Self::Switch(is_on) => is_on.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
            Self::Path(path) => path.display().to_string(),
            Self::List(items) => Vec::from_iter(items.iter().map(Self::to_string)).join(","),
            Self::Table(entries) => {
                Vec::from_iter(entries.iter().map(|(name, value)| format!("{name}={value}"))).join(",")
            }
        };
        formatter.write_str(&text)
    }
}

/// The type of a field that holds an option.
pub trait Stored {
    fn get(&self) -> Value;

    /// Stores a value, or refuses one of another type.
    fn set(&mut self, value: &Value) -> Result<()>;
}

impl Stored for bool {
    fn get(&self) -> Value {
        Value::Switch(*self)
    }

    fn set(&mut self, value: &Value) -> Result<()> {
        let Value::Switch(is_on) = value else { refuse!("it must be true or false") };
        *self = *is_on;
        Ok(())
    }
}

impl Stored for f64 {
    fn get(&self) -> Value {
        Value::Number(*self)
    }

    fn set(&mut self, value: &Value) -> Result<()> {
        let Value::Number(number) = value else { refuse!("it must be a number") };
        *self = *number;
        Ok(())
    }
}

impl Stored for f32 {
    fn get(&self) -> Value {
        Value::Number(f64::from(*self))
    }

    fn set(&mut self, value: &Value) -> Result<()> {
        let Value::Number(number) = value else { refuse!("it must be a number") };
        *self = *number as f32;
        Ok(())
    }
}

impl Stored for u32 {
    fn get(&self) -> Value {
        Value::Number(f64::from(*self))
    }

    fn set(&mut self, value: &Value) -> Result<()> {
        match *value {
            Value::Number(number) if f64::from(number as u32) == number => *self = number as u32,
            _ => refuse!("it must be a whole number from 0 to {}", u32::MAX),
        }
        Ok(())
    }
}

impl Stored for PathBuf {
    fn get(&self) -> Value {
        Value::Path(self.clone())
    }

    fn set(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::Path(path) => self.clone_from(path),
            Value::Text(text) => *self = text.into(),
            _ => refuse!("it must be a path"),
        }
        Ok(())
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    fn get(&self) -> Value {
        Value::List(self.iter().map(T::get).collect())
    }

    fn set(&mut self, value: &Value) -> Result<()> {
        let items = match value {
            Value::List(items) if items.len() == N => items,
            _ => refuse!("it must be a list of {N} numbers"),
        };
        for (field, item) in self.iter_mut().zip(items) {
            field.set(item)?;
        }
        Ok(())
    }
}

impl<T: Stored + Default> Stored for Option<T> {
    fn get(&self) -> Value {
        self.as_ref().map_or(Value::Unset, T::get)
    }

    fn set(&mut self, value: &Value) -> Result<()> {
        if *value == Value::Unset {
            *self = None;
            return Ok(());
        }
        self.insert(T::default()).set(value)
    }
}
