//! The tutorial's island, in which one change of a site or a knob carries everything with it.
//!
//! The tests read the exported heights, road, objects and weight maps.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::support::{Folder, flattened, imported, min_max, stderr};

/// The points along a side of the grid, which is coarse so that the tests are quick.
const SIDE: usize = 129;
/// The length of the map's side, in metres.
const EXTENT: f64 = 4000.0;

/// What one run of the example exported.
struct Island {
    heights: Vec<f64>,
    /// The weight of snow at each point, from 0 to 255.
    snow: Vec<u8>,
    /// The weight of wheat at each point, from 0 to 255.
    wheat: Vec<u8>,
    road: Vec<DVec3>,
    houses: Vec<DVec3>,
    trees: Vec<DVec3>,
}

impl Island {
    /// Runs the example with more options. It must give no warning.
    fn with(options: &str) -> Self {
        let folder = Folder::new();
        let outputs = "-o height=a.tif -o lines=lines.json -o objects=objects.json -o materials=weights";
        let output = folder.run(&format!("run village --backend cpu --size {SIDE} {options} {outputs}"));
        assert!(!stderr(&output).contains("warning"), "{}", stderr(&output));
        let position = |numbers| DVec3::from_slice(&flattened(numbers));
        let objects = folder.read_json("objects.json");
        let (houses, trees): (Vec<_>, Vec<_>) =
            objects["objects"].as_array().unwrap().iter().partition(|object| object["name"] == "house");
        let [houses, trees] = [houses, trees]
            .map(|all| Vec::from_iter(all.into_iter().map(|object| position(&object["position"]))));
        let lines = folder.read_json("lines.json");
        let road = lines["lines"].as_array().unwrap().iter().find(|line| line["kind"] == "road").unwrap();
        Self {
            heights: imported(&folder.path("a.tif"), ""),
            snow: folder.png("weights/weight_snow.png").1,
            wheat: folder.png("weights/weight_wheat.png").1,
            road: road["points"].as_array().unwrap().iter().map(position).collect(),
            houses,
            trees,
        }
    }

    /// The heights of the points that a weight map covers by more than half.
    fn heights_under(&self, weights: &[u8]) -> Vec<f64> {
        self.heights
            .iter()
            .zip(weights)
            .filter(|(_, weight)| **weight > 127)
            .map(|(height, _)| *height)
            .collect()
    }

    /// The heights of the summit, the lowest snow and the highest tree.
    fn lines(&self) -> [f64; 3] {
        let trees = Vec::from_iter(self.trees.iter().map(|tree| tree.z));
        [min_max(&self.heights)[1], min_max(&self.heights_under(&self.snow))[0], min_max(&trees)[1]]
    }

    /// Checks that the level ground, the clearing, the plots, the fields and the road's end are all at this place.
    fn check_village_is_at(&self, place: [f64; 2]) {
        let village = DVec2::from(place) * EXTENT;
        let distance = |at: &DVec3| at.xy().distance(village);
        assert!(distance(self.road.last().unwrap()) < 20.0, "the road misses the village");
        assert!(self.road[0].z > 0.0 && self.road[0].z < 8.0, "the road does not start at the shore");

        assert!(self.houses.len() > 20, "{} houses", self.houses.len());
        assert!(self.houses.iter().all(|house| distance(house) < 250.0 && house.z > 0.0));
        let inner = Vec::from_iter(self.houses.iter().filter(|at| distance(at) < 100.0).map(|at| at.z));
        let [low, high] = min_max(&inner);
        assert!(high - low < 6.0, "the village is not level: {low} to {high}");

        assert!(self.trees.iter().all(|tree| distance(tree) > 270.0), "a tree stands in the clearing");
        assert!(self.trees.iter().filter(|tree| distance(tree) < 600.0).count() > 100);

        let point =
            |at: usize| DVec2::new((at % SIDE) as f64, (at / SIDE) as f64) * EXTENT / (SIDE - 1) as f64;
        let wheat = Vec::from_iter((0..SIDE * SIDE).filter(|at| self.wheat[*at] > 127).map(point));
        assert!(wheat.len() > 30 && wheat.iter().all(|at| at.distance(village) < 450.0));
    }
}

#[test]
fn the_clearing_the_plots_and_the_road_follow_the_village() {
    Island::with("").check_village_is_at([0.45, 0.62]);
    for place in [[0.62, 0.6], [0.36, 0.66]] {
        Island::with(&format!("--var 'village={place:?}'")).check_village_is_at(place);
    }
}

#[test]
fn the_snow_and_the_trees_follow_the_mountains_down() {
    let [whole, halved] = ["", "--var mountains=400"].map(Island::with);
    halved.check_village_is_at([0.45, 0.62]);
    // The hills stay as they are, so everything falls by less than half.
    for (before, after) in whole.lines().into_iter().zip(halved.lines()) {
        assert!((0.45..0.75).contains(&(after / before)), "{:?} and {:?}", whole.lines(), halved.lines());
    }
    let [snow_before, snow_after] = [&whole, &halved].map(|island| island.heights_under(&island.snow).len());
    assert!(snow_before > 100 && 2 * snow_after > snow_before, "{snow_before} and {snow_after}");
    assert!(2 * halved.trees.len() > whole.trees.len());
}
