//! The native half of Python's `Recipe`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use serde_json::{Value, json};
use terrakiln::{Cells, Error, Heights, Inputs, Problem, Result, Size, Step, Variable, formats};

use crate::from_json;
use crate::work::{self, guarded, interruptible};
use crate::world::World;

/// A recipe that never changes. Each `with_` method gives a new one, and takes its values as a JSON object.
#[pyclass(frozen)]
pub struct Recipe(terrakiln::Recipe);

#[pymethods]
impl Recipe {
    /// Reads TOML whose relative paths start from `folder`.
    #[new]
    fn new(text: &str, folder: PathBuf) -> PyResult<Self> {
        guarded(|| terrakiln::Recipe::parse_in(text, &folder).map(Self))
    }

    /// Opens a recipe's file, or makes the recipe that loads a file of another kind.
    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| guarded(|| terrakiln::Recipe::loading(path).map(Self)))
    }

    /// The recipe with some of its top-level keys, such as `seed`, changed.
    fn with_values(&self, values: &str) -> PyResult<Self> {
        guarded(|| self.0.with_values(&from_json::<Value>(values)?).map(Self))
    }

    /// The recipe with other values for some of its variables.
    fn with_variables(&self, values: &str) -> PyResult<Self> {
        guarded(|| {
            let mut recipe = self.0.clone();
            recipe.set_variables(&from_json::<Value>(values)?)?;
            Ok(Self(recipe))
        })
    }

    /// The JSON of each variable's value, by name.
    fn variables(&self) -> String {
        let entry = |variable: &Variable| (variable.name.clone(), json!(self.0.value_of(&variable.name)));
        Value::Object(self.0.variables().iter().map(entry).collect()).to_string()
    }

    /// The recipe with one more step.
    fn with_step(&self, op: &str, values: &str) -> PyResult<Self> {
        guarded(|| {
            let mut recipe = self.0.clone();
            recipe.push(Step::from_values(op, &from_json::<Value>(values)?)?)?;
            Ok(Self(recipe))
        })
    }

    /// The recipe with some parameters of one step changed. Steps count from 1.
    fn with_step_values(&self, number: i64, values: &str) -> PyResult<Self> {
        guarded(|| {
            let mut recipe = self.0.clone();
            // There is no step 0, so a negative number is refused as that is.
            let number = number.try_into().unwrap_or(0);
            recipe.set_values(number, &from_json::<Value>(values)?)?;
            Ok(Self(recipe))
        })
    }

    /// The recipe's TOML, with its paths made relative to `folder`.
    fn text(&self, folder: PathBuf) -> PyResult<String> {
        guarded(|| Ok(self.0.moved_to(&folder).to_string()))
    }

    /// The recipe as JSON, which is equal for two recipes that differ only in their comments or the order of their keys.
    fn canonical(&self) -> PyResult<String> {
        guarded(|| {
            let text = self.0.moved_to("".as_ref()).to_string();
            let mut values: Value = toml_edit::de::from_str(&text).expect("a recipe displays as TOML");
            values.sort_all_objects();
            Ok(values.to_string())
        })
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| guarded(|| formats::save_recipe(&self.0, path)))
    }

    #[getter]
    fn seed(&self) -> u64 {
        self.0.seed
    }

    /// The op of each step.
    #[getter]
    fn ops(&self) -> Vec<&'static str> {
        self.0.steps().iter().map(Step::op).collect()
    }

    /// Runs every step, starting from the given arrays. Gives the world, and its warnings as a JSON list.
    fn run(
        &self,
        py: Python,
        backend: &str,
        fields: BTreeMap<String, PyReadonlyArray2<f64>>,
        cells: Option<PyReadonlyArray2<u8>>,
    ) -> PyResult<(World, String)> {
        // An array cannot go to another thread, but a view of its memory can.
        let mut field_views = Vec::new();
        for (name, array) in &fields {
            field_views.push((name, ArrayView::of(array)?));
        }
        let cell_view = cells.as_ref().map(ArrayView::of).transpose()?;
        interruptible(py, |monitor| {
            let mut inputs = Inputs::default();
            for (name, view) in field_views {
                let field = view.size().and_then(|size| Heights::from_values(size, view.values));
                inputs.fields.insert(name.clone(), field.map_err(|error| about_field(name, error))?);
            }
            if let Some(view) = cell_view {
                inputs.cells = Some(Cells::from_states(view.size()?, view.values)?);
            }
            let (backend, about_driver) = work::checked_backend(backend, &self.0, monitor)?;
            let mut world = terrakiln::World::run_from(&self.0, &inputs, &backend, monitor)?;
            let warnings =
                json!(Vec::from_iter(about_driver.into_iter().chain(world.warnings()?))).to_string();
            Ok((World::new(world, self.0.clone()), warnings))
        })
    }
}

/// The memory of a two-dimensional array.
struct ArrayView<'a, T> {
    /// The number of rows, and then of columns.
    shape: &'a [usize],
    values: &'a [T],
}

impl<'a, T: numpy::Element> ArrayView<'a, T> {
    fn of(array: &'a PyReadonlyArray2<T>) -> PyResult<Self> {
        Ok(Self { shape: array.shape(), values: array.as_slice()? })
    }

    fn size(&self) -> Result<Size> {
        Size::new(self.shape[1] as i64, self.shape[0] as i64)
    }
}

/// Puts a field's name before the message of an error in its array.
fn about_field(name: &str, error: Error) -> Error {
    match error {
        Error::Input(problem) => Error::Input(Problem::new(problem.cause(), format!("{name}: {problem}"))),
        other => other,
    }
}
