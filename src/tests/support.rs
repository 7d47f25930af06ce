//! Running one op on a small random world, on each backend, for the tests beside this file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pollster::block_on;

use crate::base::{Result, Size};
use crate::compute::{Backend, Gpu};
use crate::ops::{Declaration, Layer, OPS};
use crate::params::{Changes, Value};
use crate::recipe::{Recipe, Step};
use crate::world::{World, tests::banded_gpu};

/// The size of the grid. Its rows end part of the way through a word of cells and a quad of heights, and it is wide
/// enough for a kernel that works from coarse to fine.
pub const SIZE: Size = Size { width: 133, height: 37 };
/// The size of the grid for ops on cells. At a bit for each point, it takes this many rows to need several bands.
const CELLS_SIZE: Size = Size { height: 651, ..SIZE };
/// The step that makes heights gentle enough for masks to vary.
pub const GENTLE_GROUND: &str = "random max=40";
/// The step that makes cliffs from one end of the range of heights to the other.
pub const EXTREME_GROUND: &str = "random min=-32768 max=32767.99";
/// The step that makes gentle heights at the top of their range.
pub const HIGH_GROUND: &str = "random min=32728 max=32767.99";
/// The step that makes a named field, `other`, which is there from the start, and passes both ends of a mask's range.
const OTHER: &str = "random field=other min=-0.5 max=1.5 variant=7";
/// Rules to try: one for Life's kernel, and one for each kernel on tiles that needs no file.
pub const RULES: [&str; 4] =
    ["B1356/S0247", "12-a/2ik3/5", "R3,C3,M1,S9..24,B14..20,NM", "R4,C0,M0,S9..20,B14..20,NN"];
/// Formulas to try, which between them have every operation and every name that a point has.
pub const FORMULAS: [&str; 4] = [
    "if(slope < 50 and height <= 20 or not other > 0, min(u, v), max(cells, other))",
    "lerp(height * other, sqrt(height), v - u) / other * 900",
    "smoothstep(other, 30, height) + clamp(-other, (u >= v) - 1, abs(height))",
    "pow(round(other * 3), floor(height) / 8) * (cells == 0) + (other != height)",
];
/// The largest binding of the GPU that runs in many bands, in bytes.
const BANDED_BINDING_BYTES: u64 = 12 << 10;

/// The world on which an op is tried.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    /// The step that makes the world's heights.
    pub ground: &'static str,
    /// The world's size, if that is not [`SIZE`] or [`CELLS_SIZE`].
    pub size: Option<Size>,
}

/// Gentle heights on the usual grid.
pub const DEFAULT_START: Start = Start { ground: GENTLE_GROUND, size: None };

/// The CPU, a GPU that runs a kernel in one band of rows, and a GPU whose limits force many bands.
pub fn backends() -> [Backend; 3] {
    [Backend::Cpu, Backend::Gpu(Gpu::new().unwrap()), Backend::Gpu(banded_gpu(BANDED_BINDING_BYTES))]
}

/// The files that are two levels below a folder of the repository.
pub fn files_in_folders_of(folder: &str) -> BTreeSet<PathBuf> {
    let list = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    list(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).flat_map(list).collect()
}

/// Runs an op on random cells and heights. Cells then go through each automaton, which reads their history.
pub fn run(
    Start { ground, size }: Start,
    op: &Declaration,
    given: &Changes,
    backend: &Backend,
) -> Result<World> {
    let step = Step::new(op, given.clone())?;
    let on_cells = step.changes(Layer::Cells);
    let examples = OPS.iter().map(|op| Step::new(op, op.example.clone()).unwrap());
    let automata = examples.filter(|next| on_cells && next.generations().is_some());
    let mut recipe: Recipe = "seed = 11\ncell_size = 16".parse()?;
    recipe.size = size.or(Some(if on_cells { CELLS_SIZE } else { SIZE }));
    for step in ["cells".parse()?, ground.parse()?, OTHER.parse()?, step].into_iter().chain(automata) {
        recipe.push(step)?;
    }
    World::run(&recipe, backend)
}

/// The warnings of a world and a digest of everything in it, by which two runs are compared.
pub fn outcome(mut world: World) -> Result<Vec<String>> {
    let mut parts = Vec::from_iter(world.warnings()?.iter().map(ToString::to_string));
    parts.extend(block_on(world.digests())?);
    Ok(parts)
}

/// An op's example. If that names a file, the first sample that the op accepts takes its place.
pub fn example(op: &Declaration) -> Changes {
    let with_file = |path: PathBuf| {
        let mut given = op.example.clone();
        for (_, value) in given.iter_mut().filter(|(param, _)| param.kind.is_path()) {
            *value = Value::Text(path.to_str().unwrap().into());
        }
        given
    };
    let mut tries = files_in_folders_of("tests/samples").into_iter().map(with_file);
    tries.find(|given| run(DEFAULT_START, op, given, &Backend::Cpu).is_ok()).expect(op.name)
}
