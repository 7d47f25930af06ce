//! Elevation models as GDAL writes them, and ours as GDAL reads them.
//!
//! GDAL is the oracle. Most tests write a grid of known heights as text, have `gdal_translate` convert it, and check
//! that importing the result gives the grid back. This file has what they share, and the test of the stored samples.

mod georeference;
mod pictures;
mod resampling;
mod text;
mod tiff;
mod voids;

use serde_json::Value;

use crate::support::{Folder, assert_near, flattened, heights, importing, samples, stderr};

/// A height for each column and row: whole numbers from 0 to 250, with no symmetry that could hide a flip.
fn rough(x: usize, y: usize) -> f64 {
    ((x * x + 7 * y + x * y / 3) % 251) as f64
}

/// The values that `at` gives for each column and row, in rows from the north.
fn grid([width, height]: [usize; 2], at: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    Vec::from_iter((0..width * height).map(|index| at(index % width, index / width)))
}

/// A new folder that holds the Esri ASCII grid `a.asc`, and that file's heights. `height_at` gives the height of each
/// column and row, or -9999 for a void. The points are 30 m apart.
fn folder_with_grid(size: [usize; 2], height_at: impl Fn(usize, usize) -> f64) -> (Folder, Vec<f64>) {
    let [width, height] = size;
    let values = grid(size, height_at);
    let numbers = Vec::from_iter(values.iter().map(|value| format!("{value:.3}"))).join(" ");
    let header = format!("ncols {width}\nnrows {height}\nxllcorner 5e5\nyllcorner 5e6\ncellsize 30\n");
    let folder = Folder::new();
    folder.write("a.asc", format!("{header}NODATA_value -9999\n{numbers}\n"));
    (folder, values)
}

/// Runs `gdal_translate` in a folder.
fn translate(folder: &Folder, arguments: &str) {
    folder.tool(&format!("gdal_translate -q {arguments}"));
}

/// What the command reports of the ground that a run made.
struct Outcome {
    size: [u64; 2],
    cell_size: f64,
    /// The height of the highest point.
    highest: f64,
    /// All that the command wrote to its standard error, including any warnings.
    messages: String,
}

/// Runs `terrakiln run` with these arguments in a folder. It must succeed.
fn run_on_cpu(folder: &Folder, arguments: &str) -> Outcome {
    let output = folder.run(&format!("run --backend cpu --json {arguments}"));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    Outcome {
        size: serde_json::from_value(report["size"].clone()).unwrap(),
        cell_size: report["cell_size"].as_f64().unwrap(),
        highest: report["height"]["max"].as_f64().unwrap(),
        messages: stderr(&output),
    }
}

#[test]
fn every_sample_gives_its_expected_ground() {
    for (path, expected) in samples("elevation") {
        let name = path.to_string_lossy();
        let mut world = importing("", &path, expected["with"].as_str().unwrap_or(""));
        if expected["range"].is_array() {
            assert_eq!(world.height_range().unwrap()[..], flattened(&expected["range"]), "{name}");
        } else {
            let within = expected["within"].as_f64().unwrap_or(0.001);
            assert_near(&heights(&mut world), &flattened(&expected["heights"]), within, &name);
        }
        if let Some(cell_size) = expected["cell_size"].as_f64() {
            assert_near(&[world.cell_size()], &[cell_size], cell_size / 100.0, &name);
        }
    }
}
