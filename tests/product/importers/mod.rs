//! Models of each game engine's terrain importer, as arithmetic on our files and the numbers in
//! `import.json`.
//!
//! The engines cannot run in a test, so the file for each one builds the ground as its importer does. This
//! file checks that ground against the world that was exported, and that the objects and lines stand on it.
//! Here "ours" is a value in the world's own axes and unit, and "theirs" is the same value as it is written
//! for the engine. A *code* is one of the 65,536 values of a 16-bit heightmap.

mod terrain3d;
mod unity;
mod unreal;

use glam::{DVec2, DVec3};
use serde_json::Value;

use crate::support::{Folder, flattened, imported, step_options};

/// The distance between the exported world's points, in the unit of its heights.
const CELL_SIZE: f64 = 10.0;
/// The steps of the exported world. Its ground is rough, so that a wrong diagonal or a shift of half a cell
/// moves an object by far more than the tolerance.
const STEPS: [&str; 6] =
    ["random min=0 max=6", "noise height=160", "lakes", "rivers", "road", "scatter name=pine spacing=25"];

/// One heightmap in an engine's world, in the engine's unit. Its axes are the engine's two horizontal ones.
struct Patch {
    /// The position of the first point.
    corner: DVec2,
    /// The distance from one point to the next along each axis.
    step: DVec2,
    /// The heights, in rows along the first axis. A hole is NaN.
    rows: Vec<Vec<f64>>,
}

impl Patch {
    /// The height on the triangle under a place, if there is one. In its own axes, each engine splits a cell along the
    /// diagonal that starts at the cell's first point.
    fn height_at(&self, place: DVec2) -> Option<f64> {
        // Positions are written as 32-bit floats, so one on the border may be this many cells beyond it.
        const SLACK: f64 = 1e-3;
        let position = (place - self.corner) / self.step;
        let nudges = [[0.0, 0.0], [-SLACK, -SLACK], [-SLACK, SLACK], [SLACK, -SLACK], [SLACK, SLACK]];
        nudges.into_iter().find_map(|nudge| {
            let cell = (position + DVec2::from(nudge)).floor();
            let point = |x: f64, y: f64| {
                let [x, y] = [cell.x + x, cell.y + y].map(|index| usize::try_from(index as i64).ok());
                self.rows.get(y?)?.get(x?).copied().filter(|height| !height.is_nan())
            };
            let DVec2 { x, y } = position - cell;
            let third = if x > y { point(1.0, 0.0)? } else { point(0.0, 1.0)? };
            Some((1.0 - x.max(y)) * point(0.0, 0.0)? + (x - y).abs() * third + x.min(y) * point(1.0, 1.0)?)
        })
    }
}

/// The ground that an importer builds.
struct Landscape {
    /// The whole heightmap, or each of its tiles.
    patches: Vec<Patch>,
    /// The horizontal positions of the north-west and south-east corners.
    corners: [DVec2; 2],
    /// Reorders one of the engine's positions so that its height comes last.
    height_last: fn(DVec3) -> DVec3,
    /// How many of the engine's units make one of our heights.
    unit: f64,
    /// How far from the ground an object may be, in our heights.
    tolerance: f64,
}

impl Landscape {
    /// The ground's height at a horizontal position, in our heights.
    fn height_at(&self, place: DVec2) -> f64 {
        let height = self.patches.iter().find_map(|patch| patch.height_at(place));
        height.unwrap_or_else(|| panic!("there is no ground at {place}")) / self.unit
    }

    /// Where one of the engine's positions is: its fractions of the way east and south across the ground, and
    /// its height above the ground in our heights.
    fn locate(&self, position: &Value) -> (DVec2, f64) {
        let position = (self.height_last)(DVec3::from_slice(&flattened(position)));
        let [north_west, south_east] = self.corners;
        let fractions = (position.truncate() - north_west) / (south_east - north_west);
        (fractions, position.z / self.unit - self.height_at(position.truncate()))
    }
}

/// A world that has been exported to the folder `e`, with its own heights and lists beside that.
struct Exported {
    folder: Folder,
    /// The engine's `import.json`.
    facts: Value,
    /// The world's columns and rows of points.
    size: [usize; 2],
    /// The options of the export, for a failure's message.
    arguments: String,
}

impl Exported {
    /// Exports a world of this size for an `engine`, with further `arguments` to the command.
    fn new(engine: &str, size @ [width, height]: [usize; 2], arguments: &str) -> Self {
        let folder = Folder::new();
        let run = format!(
            "run --backend cpu --size {width}x{height} --cell-size {CELL_SIZE} {}",
            step_options(&STEPS)
        );
        folder.run(&format!("{run} -o height.tif -o objects=objects.json -o lines=lines.json"));
        folder.run(&format!("{run} -o {engine}=e {arguments}"));
        let facts = folder.read_json("e/import.json");
        Self { folder, facts, size, arguments: format!("{width}x{height} {arguments}") }
    }

    /// A number in the engine's `import.json`.
    fn number(&self, key: &str) -> f64 {
        self.facts[key].as_f64().unwrap_or_else(|| panic!("import.json has no {key}"))
    }

    /// Each entry of our `objects` or `lines`, with the same entry as it is written for the engine.
    fn pairs(&self, list: &str) -> Vec<(Value, Value)> {
        let [ours, theirs] = [".", "e"].map(|inner| {
            self.folder.read_json(&format!("{inner}/{list}.json"))[list].as_array().unwrap().clone()
        });
        assert!(!ours.is_empty() && ours.len() == theirs.len(), "{}: {list}", self.arguments);
        ours.into_iter().zip(theirs).collect()
    }

    /// The distances from the world's west edge to its east, and from its north edge to its south.
    fn extent(&self) -> DVec2 {
        DVec2::from(self.size.map(|side| (side - 1) as f64 * CELL_SIZE))
    }

    /// Checks that the landscape has the world's extent and corners, and that objects and lines are in their places on it.
    fn assert_lands_on(&self, landscape: &Landscape) {
        self.assert_corners(landscape);
        let case = &self.arguments;
        for (ours, theirs) in self.pairs("objects") {
            let clearance = self.clearance(landscape, &ours["position"], &theirs["position"]);
            assert!(
                clearance.abs() <= landscape.tolerance,
                "{case}: {theirs} is {clearance} above the ground"
            );
        }
        let lines = self.pairs("lines");
        assert!(["river", "road"].iter().all(|kind| lines.iter().any(|(ours, _)| ours["kind"] == *kind)));
        for (ours, theirs) in lines {
            self.assert_line(landscape, &ours, &theirs);
        }
    }

    /// Checks that two positions are the same place, and returns how far the engine's is above its ground.
    fn clearance(&self, landscape: &Landscape, ours: &Value, theirs: &Value) -> f64 {
        let (fractions, clearance) = landscape.locate(theirs);
        let expected = DVec2::from_slice(&flattened(ours)) / self.extent();
        assert!(fractions.abs_diff_eq(expected, 1e-5), "{}: {ours} became {theirs}", self.arguments);
        clearance
    }

    /// Checks that a river is nowhere under the ground, or that a road is on the ground except where it is a bridge.
    fn assert_line(&self, landscape: &Landscape, ours: &Value, theirs: &Value) {
        let case = &self.arguments;
        // These are the indices of the first and the last point of each bridge.
        let bridge_ends = theirs.get("bridges").map(flattened).unwrap_or_default();
        let points = theirs["points"].as_array().unwrap();
        for (index, point) in points.iter().enumerate() {
            let clearance = self.clearance(landscape, &ours["points"][index], point);
            let is_end_of_line = index == 0 || index == points.len() - 1;
            let is_end_of_bridge = bridge_ends.contains(&(index as f64));
            let is_on_bridge =
                bridge_ends.chunks(2).any(|ends| ends[0] < index as f64 && (index as f64) < ends[1]);
            let message = format!("{case}: a {} is {clearance} above the ground at {point}", theirs["kind"]);
            if theirs["kind"] == "river" {
                assert!(clearance >= -landscape.tolerance, "{message}");
            } else if is_end_of_bridge && is_end_of_line {
                // A road that ends on a bridge keeps the height of its deck.
                let height = (landscape.height_last)(DVec3::from_slice(&flattened(point))).z / landscape.unit;
                let deck = flattened(&ours["points"][index])[2];
                assert!((height - deck).abs() < 0.01, "{case}: a deck at {deck} ends at {height}");
            } else if !is_on_bridge {
                assert!(clearance.abs() <= landscape.tolerance, "{message}");
            }
        }
    }

    /// Checks the landscape's extent and the heights of its four corners. Resampling keeps the corners, so
    /// they are known points of any export.
    fn assert_corners(&self, landscape: &Landscape) {
        let case = &self.arguments;
        let [north_west, south_east] = landscape.corners;
        let extent = (south_east - north_west).abs() / landscape.unit;
        assert!(extent.abs_diff_eq(self.extent(), 0.01 * self.extent().x), "{case}: it is {extent} across");

        let heights = imported(&self.folder.path("height.tif"), "");
        let [width, height] = self.size;
        for [east, south] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            let expected = heights[south * (height - 1) * width + east * (width - 1)];
            let expected = expected.clamp(self.number("min"), self.number("max"));
            let place = north_west + (south_east - north_west) * DVec2::new(east as f64, south as f64);
            let actual = landscape.height_at(place);
            // A point is within half of a 16-bit code of its height, before the engine rounds it further.
            let half_a_code = (self.number("max") - self.number("min")) / 131_070.0;
            assert!(
                (actual - expected).abs() <= half_a_code + landscape.tolerance,
                "{case}: {actual} at {place}"
            );
        }
    }
}

#[test]
fn a_bridge_that_ends_over_water_stays_above_it() {
    let folder = Folder::new();
    let steps = step_options(&[
        "combine value=50",
        "area value=10 radius=120 soft=20",
        "lakes",
        "road points=[[0.05,0.5],[0.5,0.5]]",
    ]);
    folder.run(&format!("run --backend cpu --size 65 --cell-size 10 -o godot=e{steps}"));
    let road = &folder.read_json("e/lines.json")["lines"][0];
    let points = road["points"].as_array().unwrap();
    assert_eq!(road["bridges"][0][1], points.len() - 1);
    // The lake is at 50, and the last third of the road is well out over it.
    assert!(points[2 * points.len() / 3..].iter().all(|point| point[1].as_f64().unwrap() > 50.0), "{road}");
}
