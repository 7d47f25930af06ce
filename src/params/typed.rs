//! The Rust types that a parameter may have, and how each is turned to and from a checked [`Value`].

use std::path::PathBuf;
use std::sync::Arc;

use super::{
    Changes, Colour, FieldName, Kind, Knots, MaskSource, Param, Place, Places, Properties, Value, Values,
};
use crate::automata::RuleName;
use crate::base::Choice;
use crate::formula::{PointFormula, Quantity};

/// A struct that [`params!`](super::params) has declared.
pub trait Params: Clone + Default {
    /// The struct's doc comment, which is the op's help.
    const HELP: &str;

    /// The declaration of each field, in order.
    fn table() -> &'static [Param];

    /// The struct with these values, and with its defaults for the rest.
    fn read(values: &Values) -> Self;

    /// The value of each field, in order.
    fn values(&self) -> Vec<Value>;

    /// The changes that turn `earlier` into this.
    fn changes_from(&self, earlier: &Self) -> Changes {
        let pairs = Self::table().iter().zip(self.values()).zip(earlier.values());
        pairs.filter(|((_, new), old)| new != old).map(|(change, _)| change).collect()
    }

    /// The parameters that differ once `edit` has been applied to a copy of this.
    fn changes(&self, edit: impl FnOnce(&mut Self)) -> Changes {
        let mut changed = self.clone();
        edit(&mut changed);
        changed.changes_from(self)
    }
}

/// A type that a parameter may have.
pub trait Typed: Sized {
    /// The kind of parameter that has this type. `range` is the declared one, which a number must have.
    fn kind(range: Option<[f64; 2]>) -> Kind;

    fn to_value(&self) -> Value;

    /// The typed form of a value, which must be of this type's kind.
    fn from_value(value: &Value) -> Self;

    /// The value that `values` give to `param`, or else its default.
    fn read(values: &Values, param: &Param) -> Self {
        Self::from_value(values.get(param))
    }
}

/// Implements [`Typed`] for each line of the form `impl for Type = kind, Variant(to, from);`. `kind` makes the
/// [`Kind`] from the declared range, and `to` and `from` convert the contents of that variant of [`Value`].
/// Generic parameters go in braces, as in `impl<{ T: Choice }>`, so that the macro can match them.
macro_rules! typed {
    ($(impl$(<{ $($generic:tt)* }>)? for $type:ty = $kind:expr, $variant:ident($to:expr, $from:expr);)*) => {$(
        impl$(<$($generic)*>)? Typed for $type {
            fn kind(range: Option<[f64; 2]>) -> Kind { ($kind as fn(Option<[f64; 2]>) -> Kind)(range) }

            fn to_value(&self) -> Value { Value::$variant(($to as fn(&Self) -> _)(self)) }

            fn from_value(value: &Value) -> Self {
                let Value::$variant(value) = value else { unreachable!("{value:?} is of another kind") };
                convert(value, $from)
            }
        }
    )*};
}

// The kind of a list's entries is leaked to make it `'static`. That happens once for each declared parameter.
typed! {
    impl for u32 = whole, Whole(|n| (*n).into(), |n| *n as u32);
    impl for i32 = whole, Whole(|n| (*n).into(), |n| *n as i32);
    impl for i64 = whole, Whole(|n| *n, |n| *n);
    impl for f64 = real, Real(|n| *n, |n| *n);
    impl for bool = |_| Kind::Flag, Flag(|flag| *flag, |flag| *flag);
    impl for RuleName = |_| Kind::Rule, Rule(Self::clone, Self::clone);
    impl for Arc<str> = |_| Kind::Text, Text(Arc::clone, Arc::clone);
    impl for PathBuf = |_| Kind::File, Text(|path| path.to_string_lossy().into(), |text| Self::from(&**text));
    impl for FieldName = |_| Kind::Field, Text(|name| name.0.clone(), |name| Self(name.clone()));
    impl for PointFormula = |_| Kind::Formula, Formula(Self::clone, Self::clone);
    impl for Arguments = |_| Kind::Arguments, Arguments(|all| all.0.clone(), |all| Self(all.clone()));
    impl for Properties = |_| Kind::Properties, Properties(|table| table.0.clone(), |table| Self(table.clone()));
    impl for Place = |_| Kind::Place, Points(|place| [place.0].into(), |pairs| Self(pairs[0]));
    impl<{ const MAX: usize }> for Places<MAX> = |_| Kind::Places { most: MAX },
        Points(|places| places.0.clone(), |pairs| Self(pairs.clone()));
    impl for Colour = |_| Kind::Colour, Colour(|colour| *colour, |colour| *colour);
    impl for Knots = |_| Kind::Curve, Points(|knots| knots.0.clone(), |pairs| Self(pairs.clone()));
    impl<{ T: Choice }> for T = |_| Kind::Choice(T::NAMES), Choice(|choice| choice.index(), |index| T::ALL[*index]);
    impl<{ T: Typed }> for Vec<T> = |range| Kind::Many(Box::leak(T::kind(range).into())),
        Many(|all| all.iter().map(T::to_value).collect(), |all| all.iter().map(T::from_value).collect());
    impl<{ T: Params }> for Rows<T> = |_| Kind::Rows(T::table()), Rows(
        |rows| rows.0.iter().map(|row| Values(row.changes_from(&T::default()))).collect(),
        |rows| Self(rows.iter().map(T::read).collect()));
}

/// Calls a conversion. Passing it here lets the compiler infer the type of a closure that a macro was given.
fn convert<From, To>(value: From, conversion: impl FnOnce(From) -> To) -> To {
    conversion(value)
}

fn whole(range: Option<[f64; 2]>) -> Kind {
    let [min, max] = range.expect("a number has a range").map(|bound| bound as i64);
    Kind::Whole { min, max }
}

fn real(range: Option<[f64; 2]>) -> Kind {
    let [min, max] = range.expect("a number has a range");
    Kind::Real { min, max }
}

/// A parameter that is a list of tables, such as a brush's strokes. `T` declares the keys of one table.
#[derive(Clone, Debug, Default)]
pub struct Rows<T>(pub Vec<T>);

/// A parameter that gives values to some of a part's variables, by name.
#[derive(Clone, Debug, Default)]
pub struct Arguments(pub Vec<(Arc<str>, Quantity)>);

impl Typed for MaskSource {
    fn kind(_: Option<[f64; 2]>) -> Kind {
        Kind::Mask
    }

    fn to_value(&self) -> Value {
        match self {
            Self::Name(name) => name.to_value(),
            Self::Formula(formula) => formula.to_value(),
        }
    }

    fn from_value(value: &Value) -> Self {
        match value {
            Value::Formula(formula) => Self::Formula(formula.clone()),
            name => Self::Name(Typed::from_value(name)),
        }
    }
}

/// A parameter that may be left out, and has no default.
impl<T: Typed> Typed for Option<T> {
    fn kind(range: Option<[f64; 2]>) -> Kind {
        T::kind(range)
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Unset, T::to_value)
    }

    fn from_value(value: &Value) -> Self {
        (*value != Value::Unset).then(|| T::from_value(value))
    }
}

/// A parameter that has a default, where giving that default is not the same as leaving it out.
#[derive(Clone, Copy, Debug)]
pub struct Stated<T> {
    /// The value that was given, or else the default.
    pub value: T,
    /// Whether the step gave the value.
    pub is_stated: bool,
}

impl<T> Stated<T> {
    /// A value that was given.
    pub fn new(value: T) -> Self {
        Self { value, is_stated: true }
    }

    /// The value if it was given, and otherwise `unstated` in place of the declared default.
    pub fn or(self, unstated: T) -> T {
        if self.is_stated { self.value } else { unstated }
    }
}

/// Only `read` can make a `Stated` that was left out, since only it has the default. `from_value` needs a value.
impl<T: Typed> Typed for Stated<T> {
    fn kind(range: Option<[f64; 2]>) -> Kind {
        T::kind(range)
    }

    fn to_value(&self) -> Value {
        if self.is_stated { self.value.to_value() } else { Value::Unset }
    }

    fn from_value(value: &Value) -> Self {
        Self::new(T::from_value(value))
    }

    fn read(values: &Values, param: &Param) -> Self {
        Self { value: T::read(values, param), is_stated: values.given(param).is_some() }
    }
}
