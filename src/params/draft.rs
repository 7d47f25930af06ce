//! Parameters that a program sets one by one, each by a method with its name and its type.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml_edit::{Array, InlineTable, Value as Toml};

use super::item::typed_value;
use super::points::pair_to_toml;
use super::{
    Arguments, Colour, FieldName, Knots, MaskSource, Paths, Place, Places, Properties, Rows, Stated, colour,
    properties,
};
use crate::automata::RuleName;
use crate::base::Choice;
use crate::formula::PointFormula;

/// A step, or an entry in one of its lists, whose values have yet to be checked. What is not set keeps its default.
#[derive(Clone, Debug)]
#[must_use]
pub struct Draft<P> {
    /// The values set so far, as they would be written in a recipe.
    pub(crate) table: InlineTable,
    parameters: PhantomData<P>,
}

impl<P> Draft<P> {
    pub(crate) fn new() -> Self {
        Self { table: InlineTable::new(), parameters: PhantomData }
    }

    /// Sets a parameter to a formula of the recipe's variables, such as `peak * 0.9`.
    pub fn formula(mut self, parameter: &str, formula: &str) -> Self {
        self.table.insert(parameter, formula.into());
        self
    }

    /// Sets the parameter `name`, whose declared type is `T`.
    pub(crate) fn set<T: Argument>(mut self, name: &str, value: T::Plain<'_>) -> Self {
        self.table.insert(name, T::to_toml(value));
        self
    }
}

/// The method of a [`Draft`] that sets one parameter.
macro_rules! setter {
    // Every op's draft has the method `field` already, from `recipe/steps.rs`.
    ($(#[$help:meta])* field: $kind:ty) => {};
    ($(#[$help:meta])* $name:ident: $kind:ty) => {
        $(#[$help])*
        pub fn $name(self, value: <$kind as $crate::params::Argument>::Plain<'_>) -> Self {
            self.set::<$kind>(stringify!($name).trim_start_matches("r#"), value)
        }
    };
}
pub(crate) use setter;

/// A parameter's declared type, which names the plainer type in which a program gives its value.
pub trait Argument {
    /// The type that the parameter's method takes, such as `&str` for a field's name.
    type Plain<'a>: Copy;

    fn to_toml(plain: Self::Plain<'_>) -> Toml;
}

/// Implements [`Argument`] for each line of the form `Declared: Plain = |value| toml;`.
macro_rules! arguments {
    ($($({ $($generic:tt)* })? $type:ty: $plain:ty = |$value:ident| $toml:expr;)*) => {$(
        impl$(<$($generic)*>)? Argument for $type {
            type Plain<'a> = $plain;

            fn to_toml($value: Self::Plain<'_>) -> Toml { $toml.into() }
        }
    )*};
}

arguments! {
    u32: u32 = |number| i64::from(number);
    i32: i32 = |number| i64::from(number);
    f64: f64 = |number| super::item::real_to_toml(number);
    bool: bool = |flag| flag;
    RuleName: &'a str = |text| text;
    Arc<str>: &'a str = |text| text;
    FieldName: &'a str = |text| text;
    MaskSource: &'a str = |text| text;
    PointFormula: &'a str = |text| text;
    Arguments: &'a [(&'a str, &'a str)] = |pairs| InlineTable::from_iter(pairs.iter().map(|(name, value)| (*name, typed_value(value))));
    Properties: &'a serde_json::Value = |table| properties::to_toml(table).unwrap_or(InlineTable::new().into());
    PathBuf: &'a Path = |path| &*path.to_string_lossy();
    Paths: &'a Path = |path| &*path.to_string_lossy();
    Colour: [u8; 3] = |bytes| colour::to_toml(Colour(bytes));
    Place: [f64; 2] = |pair| pair_to_toml(pair.into());
    Knots: &'a [[f64; 2]] = |pairs| Vec::<Place>::to_toml(pairs);
    { const MAX: usize } Places<MAX>: &'a [[f64; 2]] = |pairs| Vec::<Place>::to_toml(pairs);
    { T: Choice } T: T = |choice| choice.name();
    { T: Argument } Option<T>: T::Plain<'a> = |value| T::to_toml(value);
    { T: Argument } Stated<T>: T::Plain<'a> = |value| T::to_toml(value);
    { T: Argument + 'static } Vec<T>: &'a [T::Plain<'a>] = |all| Array::from_iter(all.iter().copied().map(T::to_toml));
    { P: 'static } Rows<P>: &'a [Draft<P>] = |rows| Array::from_iter(rows.iter().map(|row| row.table.clone()));
}
