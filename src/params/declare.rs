//! The macro by which an op declares its parameters, and the ranges and checks that many declarations share.

use std::ops::RangeInclusive;

use crate::base::{Error, Result};

/// The range of heights: any value that [`Fixed`](crate::base::Fixed) holds.
pub const HEIGHTS: RangeInclusive<f64> = -32_768.0..=32_767.999_99;
/// The range of horizontal lengths, in the unit of the heights.
pub const LENGTHS: RangeInclusive<f64> = 0.0..=1e9;

/// Declares a struct of parameters. It implements [`Params`](super::Params) and `Default` for the struct, and gives
/// its [`Draft`](super::Draft) a method that sets each field.
///
/// ```text
/// params! {
///     /// Turns slopes into steps.
///     pub struct Terrace {
///         /// the height from one tread to the next
///         step: f64 = 8.0, in 0.001..=16_384.0, as "Step height" in Height;
///     }
/// }
/// ```
///
/// The doc comments are the help that users read. A field's type is any that is [`Typed`](super::Typed). A number must
/// have a range, and a field with no default must be an `Option`. The struct may be followed by `+ { name: Type }`,
/// for fields that are not parameters and that start at their type's default.
///
/// After `as` comes the caption that the viewer shows, and for a number its [`Unit`](super::Unit). If leaving a parameter
/// out means something that no one value says, a few words for the viewer follow, as in `, else "no limit"`.
macro_rules! params {
    ($(#[doc = $about:literal])+ pub struct $name:ident {
        $($(#[doc = $help:literal])+ $field:ident: $kind:ty $(= $default:expr)? $(, in $range:expr)?
            $(, as $caption:literal $(in $unit:expr)? $(, else $left_out:literal)?)?;)*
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
                        caption: concat!($($caption)?),
                        unit: None$($(.or({ use $crate::params::Unit::*; Some($unit) }))?)?,
                        left_out: None$($(.or(Some($left_out)))?)?,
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

/// The two ends of a parameter's range, for [`params!`].
pub fn bounds<T: Into<f64> + Copy>(range: RangeInclusive<T>) -> [f64; 2] {
    [(*range.start()).into(), (*range.end()).into()]
}

/// Refuses a lower bound that is above its upper bound. The first argument has the two parameters' names.
pub fn check_order([low, high]: [&str; 2], bounds: [impl Into<Option<f64>>; 2]) -> Result<()> {
    if let [Some(lower), Some(upper)] = bounds.map(Into::into)
        && lower > upper
    {
        let message = format!("{low} = {lower} is above {high} = {upper}: {low} must be at most {high}");
        return Err(Error::input(message).about_parameter(low));
    }
    Ok(())
}
