//! The native half of Python's `World`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use parking_lot::Mutex;
use pyo3::prelude::*;
use serde_json::json;
use terrakiln::formats::{self, Memory, Options};
use terrakiln::{ExportSettings, Layer, Monitor, Recipe, Result, Size};

use crate::{from_json, work};

/// The bytes of some files, by their paths.
type Files = BTreeMap<PathBuf, Vec<u8>>;

/// A finished world, which Python's threads take turns to use.
#[pyclass(frozen)]
pub struct World {
    world: Mutex<terrakiln::World>,
    /// The recipe that made the world. A film runs it again.
    recipe: Recipe,
}

impl World {
    pub fn new(world: terrakiln::World, recipe: Recipe) -> Self {
        Self { world: Mutex::new(world), recipe }
    }

    /// Does some work on the world with the GIL released, in such a way that Ctrl+C cancels it.
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut terrakiln::World, &Monitor) -> Result<T> + Send,
    ) -> PyResult<T> {
        // The lock is taken on this thread, since a pool's thread that waited for it might be the one that holds it.
        py.detach(|| {
            let world = &mut *self.world.lock();
            work::watched(|monitor| {
                world.set_monitor(monitor);
                work(world, monitor)
            })
        })
    }
}

#[pymethods]
impl World {
    /// The JSON of the grid's size, its cell size and the names of its fields.
    fn facts(&self, py: Python) -> PyResult<String> {
        self.with(py, |world, _| {
            let size = [world.size().width(), world.size().height()];
            let fields = Vec::from_iter(world.field_names());
            Ok(json!({ "size": size, "cell_size": world.cell_size(), "fields": fields }).to_string())
        })
    }

    /// The name and the position of each site.
    fn sites(&self, py: Python) -> PyResult<Vec<(String, [f64; 3])>> {
        self.with(py, |world, _| {
            Ok(world.sites()?.into_iter().map(|site| (site.name, site.position)).collect())
        })
    }

    fn field<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let (size, values) = self.with(py, |world, _| {
            let field = world.field(name)?;
            Ok((field.size(), field.values()?))
        })?;
        to_array(py, size, values)
    }

    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let (size, states) = self.with(py, |world, _| {
            let cells = world.cells()?;
            Ok((cells.size(), cells.states()?))
        })?;
        to_array(py, size, states)
    }

    /// The JSON of up to `max_count` floors, from the top, as their files would have it.
    fn floors(&self, py: Python, max_count: usize) -> PyResult<Vec<Vec<u8>>> {
        self.with(py, |world, _| {
            let numbers = Vec::from_iter(world.floors().take(max_count).map(|floor| floor.number()));
            numbers.into_iter().map(|number| json_of(world, Layer::Dungeon, Some(number))).collect()
        })
    }

    /// The JSON of the asteroid level, if there is one.
    fn level(&self, py: Python) -> PyResult<Option<Vec<u8>>> {
        self.with(py, |world, _| {
            if world.level().is_none() {
                return Ok(None);
            }
            Ok(Some(json_of(world, Layer::Level, None)?))
        })
    }

    fn summary(&self, py: Python) -> PyResult<String> {
        self.with(py, |world, _| Ok(world.summary()?.to_string()))
    }

    /// Writes an output, with the options in a JSON object. Gives the lines that tell the user of it, and its files if
    /// they are wanted `in_memory` and not on the disk.
    fn save(
        &self,
        py: Python,
        target: PathBuf,
        options: &str,
        in_memory: bool,
    ) -> PyResult<(Vec<String>, Files)> {
        self.with(py, |world, monitor| {
            let ExportSettings { mut options, view, .. } =
                ExportSettings::from_json(&from_json(options)?, world)?;
            options.monitor = monitor.clone();
            let memory = Memory::default();
            if in_memory {
                options = options.writing_to(&memory);
            }
            let notes = terrakiln::export(&self.recipe, world, target, &options, &view)?;
            Ok((notes, memory.take()))
        })
    }

    /// The content that shows the world as a PNG with no adapter, and the floor to show if that is a dungeon.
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

/// Hands a grid's values to numpy as an array `[y, x]`, with no copy.
fn to_array<T: numpy::Element>(py: Python, size: Size, values: Vec<T>) -> PyResult<Bound<PyArray2<T>>> {
    PyArray1::from_vec(py, values).reshape([size.height() as usize, size.width() as usize])
}

/// The bytes of the `.json` file of a level, or of a dungeon's floor.
fn json_of(world: &mut terrakiln::World, layer: Layer, floor: Option<u32>) -> Result<Vec<u8>> {
    let memory = Memory::default();
    let mut options = Options::default().writing_to(&memory);
    options.floor = floor;
    formats::save(world, layer, "layer.json", &options)?;
    Ok(memory.take().into_values().next().unwrap_or_default())
}
