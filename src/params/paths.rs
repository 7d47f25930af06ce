//! A parameter that names one file or several.

use std::path::PathBuf;

use super::{Kind, Typed, Value};

/// A list of at least one path. One alone is written as `"a.tif"`, and several as `["a.tif", "b.tif"]`.
#[derive(Clone, Debug)]
pub struct Paths(pub Vec<PathBuf>);

impl Typed for Paths {
    fn kind(_: Option<[f64; 2]>) -> Kind {
        Kind::Files
    }

    fn to_value(&self) -> Value {
        match &self.0[..] {
            [] => Value::Unset,
            [only] => only.to_value(),
            _ => self.0.to_value(),
        }
    }

    fn from_value(value: &Value) -> Self {
        Self(value.entries().iter().map(PathBuf::from_value).collect())
    }
}
