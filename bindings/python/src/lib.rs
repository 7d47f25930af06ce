//! The native half of the Python package. Its other half hands values over as JSON, and arrays as they lie.

mod output;
mod work;

use std::collections::BTreeMap;
use std::path::PathBuf;

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use parking_lot::Mutex;
use pyo3::prelude::*;
use serde_json::{Value, json};
use terrakiln::formats::{self, Memory, Options};
use terrakiln::{Cause, Cells, Error, Heights, Inputs, Layer, Monitor, Problem, Size, Step};
use work::{guarded, interruptible};

/// By their paths.
type Files = BTreeMap<PathBuf, Vec<u8>>;

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> terrakiln::Result<T> {
    serde_json::from_str(text).map_err(|error| Error::Input(Problem::new(Cause::Syntax, error.to_string())))
}

fn size_of(shape: &[usize]) -> terrakiln::Result<Size> {
    Size::new(shape[1] as i64, shape[0] as i64)
}

fn array<T: numpy::Element>(py: Python, (size, values): (Size, Vec<T>)) -> PyResult<Bound<PyArray2<T>>> {
    PyArray1::from_vec(py, values).reshape([size.height() as usize, size.width() as usize])
}

#[pyclass(frozen)]
struct Recipe(terrakiln::Recipe);

#[pymethods]
impl Recipe {
    #[new]
    fn new(text: &str, folder: PathBuf) -> PyResult<Self> {
        guarded(|| terrakiln::Recipe::parse_in(text, &folder).map(Self))
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| guarded(|| terrakiln::Recipe::loading(path).map(Self)))
    }

    fn with_values(&self, values: &str) -> PyResult<Self> {
        guarded(|| self.0.with_values(&from_json::<Value>(values)?).map(Self))
    }

    fn with_step(&self, op: &str, values: &str) -> PyResult<Self> {
        guarded(|| {
            let mut recipe = self.0.clone();
            recipe.push(Step::from_values(op, &from_json::<Value>(values)?)?).map(|()| Self(recipe))
        })
    }

    fn with_step_values(&self, number: i64, values: &str) -> PyResult<Self> {
        guarded(|| {
            let mut recipe = self.0.clone();
            let number = number.try_into().unwrap_or(0);
            recipe.set_values(number, &from_json::<Value>(values)?).map(|()| Self(recipe))
        })
    }

    fn text(&self, folder: PathBuf) -> PyResult<String> {
        guarded(|| Ok(self.0.moved_to(&folder).to_string()))
    }

    /// The same for two that differ only in their comments, or in the order of their keys.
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

    #[getter]
    fn ops(&self) -> Vec<&'static str> {
        self.0.steps().iter().map(Step::op).collect()
    }

    /// Also gives its warnings.
    fn run(
        &self,
        py: Python,
        backend: &str,
        fields: BTreeMap<String, PyReadonlyArray2<f64>>,
        cells: Option<PyReadonlyArray2<u8>>,
    ) -> PyResult<(World, Vec<String>)> {
        let fields = fields.iter().map(|(name, array)| Ok((name, array.shape(), array.as_slice()?)));
        let fields = fields.collect::<PyResult<Vec<_>>>()?;
        let cells =
            cells.as_ref().map(|array| array.as_slice().map(|states| (array.shape(), states))).transpose()?;
        interruptible(py, |monitor| {
            let mut inputs = Inputs::default();
            for (name, shape, values) in fields {
                let field = size_of(shape).and_then(|size| Heights::from_values(size, values));
                let named = |error| {
                    if let Error::Input(why) = error { Error::input(format!("{name}: {why}")) } else { error }
                };
                inputs.fields.insert(name.clone(), field.map_err(named)?);
            }
            inputs.cells =
                cells.map(|(shape, states)| Cells::from_states(size_of(shape)?, states)).transpose()?;
            let mut world = terrakiln::World::run_from(&self.0, &inputs, &work::backend(backend)?, monitor)?;
            let warnings = world.warnings()?.iter().map(ToString::to_string).collect();
            Ok((World(Mutex::new(world)), warnings))
        })
    }
}

#[pyclass(frozen)]
struct World(Mutex<terrakiln::World>);

impl World {
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut terrakiln::World, &Monitor) -> terrakiln::Result<T> + Send,
    ) -> PyResult<T> {
        // It is locked out here, since a pool's thread that waited for it might be the one that holds it.
        py.detach(|| {
            let world = &mut *self.0.lock();
            work::watched(|monitor| {
                world.set_monitor(monitor);
                work(world, monitor)
            })
        })
    }
}

#[pymethods]
impl World {
    fn facts(&self, py: Python) -> PyResult<String> {
        self.with(py, |world, _| {
            let size = [world.size().width(), world.size().height()];
            let fields = Vec::from_iter(world.field_names());
            Ok(json!({ "size": size, "cell_size": world.cell_size(), "fields": fields }).to_string())
        })
    }

    fn field<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let read = self.with(py, |world, _| {
            let field = world.field(name)?;
            Ok((field.size(), field.values()?))
        });
        array(py, read?)
    }

    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        array(
            py,
            self.with(py, |world, _| world.cells().and_then(|cells| Ok((cells.size(), cells.states()?))))?,
        )
    }

    /// The JSON of each floor, as its file has it.
    fn floors(&self, py: Python, most: usize) -> PyResult<Vec<Vec<u8>>> {
        self.with(py, |world, _| {
            let numbers = Vec::from_iter(world.floors().take(most).map(|floor| floor.number()));
            numbers.into_iter().map(|number| json_of(world, Layer::Dungeon, Some(number))).collect()
        })
    }

    fn level(&self, py: Python) -> PyResult<Option<Vec<u8>>> {
        self.with(py, |world, _| {
            world.level().is_some().then(|| json_of(world, Layer::Level, None)).transpose()
        })
    }

    fn summary(&self, py: Python) -> PyResult<String> {
        self.with(py, |world, _| world.summary().map(|summary| summary.to_string()))
    }

    /// Gives its notes, and the files if they are wanted `in_memory`.
    fn save(
        &self,
        py: Python,
        recipe: &Recipe,
        target: PathBuf,
        choices: &str,
        in_memory: bool,
    ) -> PyResult<(Vec<String>, Files)> {
        self.with(py, |world, monitor| {
            let memory = Memory::default();
            let (mut options, view) = output::read(choices, world)?;
            options.monitor = monitor.clone();
            let options = if in_memory { options.writing_to(&memory) } else { options };
            Ok((terrakiln::export(&recipe.0, world, target, &options, &view)?, memory.take()))
        })
    }

    /// What it can be drawn as with no adapter, and the options that that needs.
    fn flat_picture(&self, py: Python) -> PyResult<(&'static str, Option<u32>)> {
        self.with(py, |world, _| {
            Ok(match world.latest_layer() {
                Some(Layer::Cells) => ("cells", None),
                Some(Layer::Dungeon) => ("dungeon", world.dungeon().map(|floor| floor.number())),
                Some(Layer::Level) => ("level", None),
                _ => ("colour", None),
            })
        })
    }
}

fn json_of(world: &mut terrakiln::World, layer: Layer, floor: Option<u32>) -> terrakiln::Result<Vec<u8>> {
    let memory = Memory::default();
    let mut options = Options::default().writing_to(&memory);
    options.floor = floor;
    formats::save(world, layer, "layer.json", &options)?;
    Ok(memory.take().into_values().next().unwrap_or_default())
}

#[pyfunction]
fn ops() -> String {
    json!(terrakiln::steps::all()).to_string()
}

#[pyfunction]
fn examples() -> Vec<(&'static str, &'static str)> {
    terrakiln::Recipe::examples().collect()
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Recipe, World, examples, ops, work::panic_for_tests};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &pyo3::Bound<pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        // A panic becomes an exception, which has its message. The hook is this module's own.
        std::panic::set_hook(Box::new(|_| {}));
        Ok(())
    }
}
