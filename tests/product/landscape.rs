//! A checker for finished landscapes, which `step_order.rs` uses.
//!
//! It reads a world's heights, water, lines and objects, and checks the rules that must hold whatever the
//! order of the steps: water is held by its banks, lakes are level, rivers fall, roads are dry and keep their
//! grade, and objects stand on dry ground. Positions are lengths east and south of the north-west corner.

use serde_json::Value;
use terrakiln::formats::{Content, Options, save};
use terrakiln::{Backend, Recipe, World};

use crate::support::{Folder, field, flattened, heights};

/// A point on a river or a road: its distances east and south, the height of its surface, and its width.
pub type Station = [f64; 4];

/// A river or a road.
pub struct Line {
    pub is_road: bool,
    pub stations: Vec<Station>,
    /// The indices of the first and the last station of each bridge.
    pub bridges: Vec<[usize; 2]>,
}

/// All that the checks read of a finished world.
pub struct Landscape {
    /// The recipe's text, for a failure's message.
    text: String,
    /// The number of points along each side of the grid.
    side: usize,
    /// The distance between neighbouring points.
    cell: f64,
    /// The sea level, which is minus infinity if there is no sea.
    sea: f64,
    pub ground: Vec<f64>,
    /// The depth of lakes and rivers at each point.
    pub water: Vec<f64>,
    pub lines: Vec<Line>,
    /// Each object's distances east and south, and its height.
    pub objects: Vec<[f64; 3]>,
}

/// The horizontal length of a segment.
fn run([a, b]: [Station; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The station that is this `fraction` of the way along a segment.
fn between([a, b]: [Station; 2], fraction: f64) -> Station {
    std::array::from_fn(|part| a[part] + fraction * (b[part] - a[part]))
}

/// The fraction of the way along each of two segments at which they cross, if they do.
fn crossing([a, b]: [Station; 2], [c, d]: [Station; 2]) -> Option<[f64; 2]> {
    let turn = |p: Station, q: Station, r: Station, s: Station| {
        (q[0] - p[0]) * (s[1] - r[1]) - (q[1] - p[1]) * (s[0] - r[0])
    };
    let fractions = [turn(a, c, c, d), turn(a, c, a, b)].map(|part| part / turn(a, b, c, d));
    fractions.iter().all(|fraction| (0.0..=1.0).contains(fraction)).then_some(fractions)
}

impl Line {
    /// The two ends of each straight piece of the line.
    pub fn segments(&self) -> impl Iterator<Item = [Station; 2]> + Clone {
        self.stations.array_windows::<2>().copied()
    }

    /// Whether the segment with this index is part of a bridge.
    fn is_bridge(&self, segment: usize) -> bool {
        self.bridges.iter().any(|[first, last]| (*first..*last).contains(&segment))
    }

    /// The difference in height at each place where the line crosses itself.
    pub fn steps_at_crossings(&self) -> Vec<f64> {
        let mut steps = Vec::new();
        for (index, first) in self.segments().enumerate() {
            for second in self.segments().skip(index + 2) {
                if let Some([a, b]) = crossing(first, second) {
                    steps.push((between(first, a)[2] - between(second, b)[2]).abs());
                }
            }
        }
        steps
    }
}

impl Landscape {
    /// Runs a recipe whose grid is square.
    pub fn of(recipe: &Recipe) -> Result<Self, terrakiln::Error> {
        let mut world = World::run(recipe, &Backend::Cpu)?;
        let folder = Folder::new();
        let mut list = |content, key: &str| {
            save(&mut world, content, folder.path(&format!("{key}.json")), &Options::default()).unwrap();
            folder.read_json(&format!("{key}.json"))[key].as_array().unwrap().clone()
        };
        let line = |line: &Value| Line {
            is_road: line["kind"] == "road",
            stations: flattened(&line["points"]).as_chunks().0.to_vec(),
            bridges: if line["kind"] == "road" {
                serde_json::from_value(line["bridges"].clone()).unwrap()
            } else {
                vec![]
            },
        };
        let lines = list(Content::Lines, "lines").iter().map(line).collect();
        let position = |object: &Value| flattened(&object["position"]).try_into().unwrap();
        let objects = list(Content::Objects, "objects").iter().map(position).collect();
        let ground = heights(&mut world);
        let has_water = world.field_names().any(|name| name == "water");
        Ok(Self {
            text: recipe.to_string(),
            side: ground.len().isqrt(),
            cell: world.cell_size(),
            sea: recipe.sea_level().unwrap_or(f64::NEG_INFINITY),
            water: if has_water { field(&mut world, "water") } else { vec![0.0; ground.len()] },
            ground,
            lines,
            objects,
        })
    }

    pub fn roads(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.is_road)
    }

    pub fn rivers(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| !line.is_road)
    }

    /// The index of the grid's point that is nearest to a position.
    fn nearest(&self, [x, y]: [f64; 2]) -> usize {
        (y / self.cell).round() as usize * self.side + (x / self.cell).round() as usize
    }

    /// A point and those of its eight neighbours that are on the grid.
    fn around(&self, point: usize) -> impl Iterator<Item = usize> {
        let near = |at: usize| at.saturating_sub(1)..self.side.min(at + 2);
        near(point / self.side).flat_map(move |y| near(point % self.side).map(move |x| y * self.side + x))
    }

    /// The height of the ground at a position, by bilinear interpolation.
    fn ground_at(&self, position: [f64; 2]) -> f64 {
        let [x, y] = position.map(|length| length / self.cell);
        let [west, north] = [x, y].map(|at| (at as usize).min(self.side - 2));
        let [upper, lower] = [north, north + 1].map(|row| {
            let [a, b] = [west, west + 1].map(|column| self.ground[row * self.side + column]);
            a + (b - a) * (x - west as f64)
        });
        upper + (lower - upper) * (y - north as f64)
    }

    /// The surface of the lake, the river or the sea at a point, if it is under one.
    fn surface(&self, point: usize) -> Option<f64> {
        let top = self.ground[point] + self.water[point];
        (self.water[point] > 0.0 || top <= self.sea).then_some(top.max(self.sea))
    }

    /// Checks every rule. `grade` is that of the roads, in degrees.
    pub fn check(&self, grade: f64) {
        self.check_water_is_held();
        self.check_lakes_are_level();
        self.check_rivers_fall_in_their_beds();
        self.check_roads(grade);
        self.check_objects();
    }

    /// Checks that no lake or river stands higher than a dry point beside it.
    pub fn check_water_is_held(&self) {
        for point in (0..self.water.len()).filter(|point| self.water[*point] > 0.0) {
            for bank in self.around(point).filter(|bank| self.surface(*bank).is_none()) {
                let above = self.ground[point] + self.water[point] - self.ground[bank];
                assert!(above <= 0.0, "water stands {above} above the dry point {bank} of\n{}", self.text);
            }
        }
    }

    /// Checks that neighbouring points of water have one surface, unless either is near a river.
    fn check_lakes_are_level(&self) {
        let mut in_river = vec![false; self.water.len()];
        for ends in self.rivers().flat_map(Line::segments) {
            let reach = 0.5 * ends[1][3] + 0.5 * run(ends) + 1.5 * self.cell;
            let [x, y, ..] = between(ends, 0.5);
            let near = |at: f64| {
                ((at - reach) / self.cell) as usize..self.side.min(((at + reach) / self.cell) as usize + 1)
            };
            for row in near(y) {
                in_river[row * self.side..][near(x)].fill(true);
            }
        }
        let is_lake = |point: &usize| self.water[*point] > 0.0 && !in_river[*point];
        for point in (0..self.water.len()).filter(is_lake) {
            for other in self.around(point).filter(is_lake) {
                assert_eq!(
                    self.surface(point),
                    self.surface(other),
                    "a lake tilts at {point} of\n{}",
                    self.text
                );
            }
        }
    }

    /// Checks that no river's line climbs, and that each station is in water at about the line's height.
    fn check_rivers_fall_in_their_beds(&self) {
        for river in self.rivers() {
            assert!(river.segments().all(|[a, b]| b[2] <= a[2]), "a river climbs in\n{}", self.text);
            for &[x, y, level, width] in &river.stations {
                let point = self.nearest([x, y]);
                assert!(self.surface(point).is_some(), "a river is dry at {x}, {y} of\n{}", self.text);
                // A river falls between one point and the next, so its line lies among the levels around it.
                let near = self.around(point).flat_map(|beside| self.around(beside));
                let levels = Vec::from_iter(near.filter_map(|other| self.surface(other)));
                // On the sill at a lake's outlet, it may be lower by part of the river's depth.
                let slack = 0.05 * width.max(self.cell);
                assert!(
                    levels.iter().any(|other| *other <= level + slack)
                        && levels.iter().any(|other| *other >= level - slack),
                    "a river's line is at {level}, and its water at {levels:?}, at {x}, {y} of\n{}",
                    self.text
                );
            }
        }
    }

    /// Checks that each road keeps its `grade`, in degrees, lies on dry ground or above the water on a
    /// bridge, and crosses itself only at one height.
    pub fn check_roads(&self, grade: f64) {
        let steepest = grade.to_radians().tan();
        for road in self.roads() {
            for (index, ends) in road.segments().enumerate() {
                let rise = (ends[1][2] - ends[0][2]).abs();
                assert!(
                    rise <= steepest * run(ends) + 1e-3,
                    "a road is too steep at {ends:?} of\n{}",
                    self.text
                );
                for [x, y, level, _] in [0.0, 0.25, 0.5, 0.75, 1.0].map(|fraction| between(ends, fraction)) {
                    let surface = self.surface(self.nearest([x, y]));
                    if road.is_bridge(index) {
                        assert!(
                            surface.is_none_or(|water| water < level),
                            "a bridge is awash at {x}, {y} of\n{}",
                            self.text
                        );
                        continue;
                    }
                    assert!(surface.is_none(), "a road is under water at {x}, {y} of\n{}", self.text);
                    // The grid cannot show a bend of less than a cell, across which the road climbs this much.
                    let off = (level - self.ground_at([x, y])).abs();
                    assert!(
                        off <= steepest * self.cell,
                        "a road is {off} off the ground at {x}, {y} of\n{}",
                        self.text
                    );
                }
            }
            let steps = road.steps_at_crossings();
            assert!(
                steps.iter().all(|step| *step < 0.05),
                "a road crosses itself with steps of {steps:?} in\n{}",
                self.text
            );
        }
    }

    /// Checks that each object stands on the ground, out of the water.
    fn check_objects(&self) {
        for &[x, y, z] in &self.objects {
            let off = (z - self.ground_at([x, y])).abs();
            assert!(off < 0.01, "an object is {off} off the ground at {x}, {y} of\n{}", self.text);
            assert!(
                z > self.sea && self.water[self.nearest([x, y])] == 0.0,
                "an object is wet at {x}, {y} of\n{}",
                self.text
            );
        }
    }
}
