//! The native half of the Python package, which Python knows as `terrakiln._native`.
//!
//! Users call only the other half, in `terrakiln/`, which has the documentation and the types. It hands values to this
//! half as JSON, and arrays as views of numpy's own memory. `_native.pyi` lists what is here.

mod recipe;
mod work;
mod world;

use pyo3::prelude::*;
use serde_json::json;
use terrakiln::{Cause, Error, ExportSettings, Problem};

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> terrakiln::Result<T> {
    serde_json::from_str(text).map_err(|error| Error::Input(Problem::new(Cause::Syntax, error.to_string())))
}

/// The JSON that declares every op and its parameters.
#[pyfunction]
fn ops() -> String {
    json!(terrakiln::steps::all()).to_string()
}

/// The JSON that declares every keyword of `World.save`.
#[pyfunction]
fn options() -> String {
    ExportSettings::declarations().to_string()
}

/// The name and the TOML of each built-in recipe.
#[pyfunction]
fn examples() -> Vec<(&'static str, &'static str)> {
    terrakiln::Recipe::examples().collect()
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{examples, ops, options, recipe::Recipe, work::panic_for_tests, world::World};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &pyo3::Bound<pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        // A panic becomes an exception with its message, so it need not be printed too. Each native module has its own
        // copy of Rust's runtime, so this silences no other.
        std::panic::set_hook(Box::new(|_| {}));
        Ok(())
    }
}
