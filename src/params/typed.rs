//! Parameters as the fields of a struct.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Colour, FieldName, Kind, Knots, MaskName, Param, Place, Places, Value, Values};
use crate::automata::RuleName;
use crate::base::{Choice, Result, refuse};

/// Any value that [`Fixed`](crate::base::Fixed) holds.
pub const HEIGHTS: RangeInclusive<f64> = -32_768.0..=32_767.999_99;
/// In the unit of the heights.
pub const LENGTHS: RangeInclusive<f64> = 0.0..=1e9;

/// Parameters, and their new values.
pub type Changes = Vec<(&'static Param, Value)>;

/// A struct that [`params!`] has declared.
pub trait Params: Clone + Default {
    const HELP: &str;

    fn table() -> &'static [Param];
    fn read(values: &Values) -> Self;
    /// In the table's order.
    fn values(&self) -> Vec<Value>;

    /// What must be set to make this of `earlier`.
    fn changes_from(&self, earlier: &Self) -> Changes {
        let pairs = Self::table().iter().zip(self.values()).zip(earlier.values());
        pairs.filter(|((_, new), old)| new != old).map(|(change, _)| change).collect()
    }

    fn changes(&self, change: impl FnOnce(&mut Self)) -> Changes {
        let mut changed = self.clone();
        change(&mut changed);
        changed.changes_from(self)
    }
}

/// Declares a [`Params`], and the methods of its [`Draft`](super::Draft). Each field is `name: Type = default, in range;`, and the comments are the help.
/// A field with no default must be an `Option`. Fields after a `+` are no parameters.
macro_rules! params {
    ($(#[doc = $about:literal])+ pub struct $name:ident {
        $($(#[doc = $help:literal])+ $field:ident: $kind:ty $(= $default:expr)? $(, in $range:expr)?;)*
    } $(+ { $($own:ident: $own_kind:ty),* })?) => {
        $(#[doc = $about])+
        #[derive(Clone, Debug)]
        pub struct $name { $($(#[doc = $help])+ pub $field: $kind,)* $($(pub $own: $own_kind,)*)? }

        impl Default for $name {
            fn default() -> Self { $crate::params::Params::read(&Default::default()) }
        }

        impl $crate::params::Draft<$name> {
            $($crate::params::setter! { $(#[doc = $help])+ $field: $kind })*
        }

        #[allow(unused, reason = "a struct may have no fields")]
        const _: () = {
            use $crate::params::{Param, Params, Typed, Value, Values, bounds};
            impl Params for $name {
                const HELP: &str = concat!($($about),+).trim_ascii();

                fn table() -> &'static [Param] {
                    static TABLE: std::sync::OnceLock<Vec<Param>> = std::sync::OnceLock::new();
                    TABLE.get_or_init(|| vec![$(Param {
                        name: stringify!($field).trim_start_matches("r#"),
                        kind: <$kind>::kind(None$(.or(Some(bounds($range))))?),
                        default: None$(.or(Some($default.to_value())))?.unwrap_or(Value::Unset),
                        help: concat!($($help),+).trim_ascii(),
                    }),*])
                }

                fn read(values: &Values) -> Self {
                    let mut table = Self::table().iter();
                    Self { $($field: Typed::read(values, table.next().expect("one a field")),)* $($($own: Default::default(),)*)? }
                }

                fn values(&self) -> Vec<Value> { vec![$(self.$field.to_value()),*] }
            }
        };
    };
}
pub(crate) use params;

pub fn bounds<T: Into<f64> + Copy>(range: RangeInclusive<T>) -> [f64; 2] {
    [(*range.start()).into(), (*range.end()).into()]
}

/// Refuses two named bounds that are the wrong way round.
pub fn check_order([low, high]: [&str; 2], bounds: [impl Into<Option<f64>>; 2]) -> Result<()> {
    match bounds.map(Into::into) {
        [Some(a), Some(b)] if a > b => {
            refuse!("{low} = {a} is above {high} = {b}: {low} must be at most {high}")
        }
        _ => Ok(()),
    }
}

/// A type that a parameter may have.
pub trait Typed: Sized {
    /// A number must have a range.
    fn kind(range: Option<[f64; 2]>) -> Kind;
    fn to_value(&self) -> Value;
    /// The value has been read against [`Typed::kind`].
    fn from_value(value: &Value) -> Self;

    fn read(values: &Values, param: &Param) -> Self {
        Self::from_value(values.get(param))
    }
}

macro_rules! typed {
    ($(impl$(<{ $($generic:tt)* }>)? for $type:ty = $kind:expr, $variant:ident($to:expr, $from:expr);)*) => {$(
        impl$(<$($generic)*>)? Typed for $type {
            fn kind(range: Option<[f64; 2]>) -> Kind { ($kind as fn(Option<[f64; 2]>) -> Kind)(range) }

            fn to_value(&self) -> Value { Value::$variant(($to as fn(&Self) -> _)(self)) }

            fn from_value(value: &Value) -> Self {
                let Value::$variant(value) = value else { unreachable!("{value:?} is of another kind") };
                Some(value).map($from).expect("some")
            }
        }
    )*};
}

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
    impl for MaskName = |_| Kind::Mask, Text(|name| name.0.clone(), |name| Self(name.clone()));
    impl for Place = |_| Kind::Place, Points(|place| [place.0].into(), |pairs| Self(pairs[0]));
    impl<{ const MOST: usize }> for Places<MOST> = |_| Kind::Places { most: MOST },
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

fn whole(range: Option<[f64; 2]>) -> Kind {
    let [min, max] = range.expect("a number has a range").map(|bound| bound as i64);
    Kind::Whole { min, max }
}

fn real(range: Option<[f64; 2]>) -> Kind {
    let [min, max] = range.expect("a number has a range");
    Kind::Real { min, max }
}

/// A list of tables.
#[derive(Clone, Debug, Default)]
pub struct Rows<T>(pub Vec<T>);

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
    pub value: T,
    pub is_stated: bool,
}

impl<T> Stated<T> {
    pub fn new(value: T) -> Self {
        Self { value, is_stated: true }
    }

    pub fn or(self, unstated: T) -> T {
        if self.is_stated { self.value } else { unstated }
    }
}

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
