//! The op `road`, which finds a route through some places, and cuts and fills the ground to carry it.
//!
//! [`crate::terrain::road`] lays the road out on the host, on a coarse copy of the ground. The result is a line of
//! *stations*, which are points with heights. The kernel in [`bed`] then shapes the ground to that line. It makes a
//! *bed* that is level from side to side, and *banks* that slope from the bed's edges to the ground. It is run a
//! second time to mark the road in the field `road`, whose value is called the road's weight.

mod bed;

use glam::{DVec2, DVec3};

use crate::base::Grid;
use crate::compute::measure::Extremes;
use crate::compute::probe::{Reading, probe};
use crate::compute::{Field, Resample};
use crate::ops::ROAD;
use crate::ops::prelude::*;
use crate::terrain::line;
use crate::terrain::road::{MIN_HALF_WIDTH, RoadDesign, SURVEY_SIDE, Surroundings, Waters, lay_out};
use crate::terrain::slope::rise;
use crate::terrain::survey::Survey;
use bed::Bed;

params! {
    /// Finds a way through the places that keeps a grade, and cuts and fills a bed for it. It goes round lakes, rivers
    /// and the sea, or bridges them. Its weight is left in the field `road`.
    pub struct Road {
        /// the places that the road goes through; it meets the ground at each, and all must be on the grid
        points: Places<100> = Places::<100>::new(&[[0.2, 0.5], [0.8, 0.5]]), as "Route";
        /// the width of the road's bed, as a length
        width: f64 = 8.0, in 0.001..=32_767.0, as "Width" in Length;
        /// the steepest that the road climbs, in degrees
        grade: f64 = 10.0, in 0.1..=60.0, as "Steepest climb" in Degrees;
        /// the slope of the road's cuts and fills, in degrees
        bank: f64 = 40.0, in 10.0..=85.0, as "Bank slope" in Degrees;
        /// the lowest height for the road: it goes round ground that is lower, or crosses on a causeway
        base: Option<f64>, in HEIGHTS, as "Lowest height" in Length, else "no limit";
    }
}

/// The distance in cells for which the bed stays level beyond the road, so that the road's edge has the road's slope.
const VERGE: f64 = 1.0;
/// Banks reach this many times as far as the deepest cut needs on level ground, and at least this many road widths.
const BANK_REACH: f64 = 3.0;
/// Banks reach no further than this fraction of the grid's longer side, or the road's width if that is more.
const MAX_BANK_FRACTION: f64 = 0.05;
/// A road draws a warning if it misses the ground at a place, or an earlier road, by more than this many road widths.
const NOTABLE_MISS: f64 = 0.15;
/// The least height of a road above the sea, in road widths.
const ABOVE_SEA: f64 = 0.02;
/// A masked road keeps its line only where the mask has at least this weight.
const MIN_BUILT_WEIGHT: f64 = 0.5;
/// The largest side, in points, of the copy of the grid on which earlier roads are looked for.
const JUNCTION_SIDE: u32 = 2049;
/// A position counts as on an earlier road if the field `road` is above this there.
const JUNCTION_WEIGHT: f64 = 0.9;

impl Op for Road {
    fn effects(&self) -> Effects<'_> {
        let writes = vec![(ROAD, Change::Update), (HEIGHT, Change::Update)];
        Effects {
            writes,
            reads_if_present: vec![WATER],
            components: vec![Component::Lines],
            lays: Some(Feature::Road),
            takes_mask: true,
            reads_sea_level: true,
            scratch_words: 2,
            ..Effects::default()
        }
    }

    fn check(&self) -> Result<()> {
        let places = &self.points.0;
        for (number, place) in (1..).zip(places.iter()) {
            if place.min_element() < 0.0 || place.max_element() > 1.0 {
                refuse!(about "points":
                    "place {number}, {place}, is off the grid: a road's places must be from 0 to 1");
            }
        }
        if places.iter().all(|place| *place == places[0]) {
            refuse!(about "points": "a road needs two places or more, as in points=[[0.2, 0.5], [0.8, 0.5]]");
        }
        Ok(())
    }

    fn work(&self, points: f64) -> f64 {
        // The search for each leg takes about as long on any grid.
        50.0 * points + 5e7 * self.points.0.len() as f64
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let size = cx.state.size();
        let cell_size = cx.state.cell_size();
        let is_on_heights = cx.field == HEIGHT;
        let mut sea = None;
        let mut water = None;
        if is_on_heights {
            // A causeway above the sea takes the place of a bridge over it.
            sea = cx.sea_level.filter(|level| self.base.is_none_or(|base| base <= *level));
            water = cx.state.fields().get(WATER).cloned();
        }
        let base = sea.map(|level| level + ABOVE_SEA * self.width).or(self.base);
        let design = RoadDesign {
            width: self.width,
            grade: rise(self.grade, 1.0),
            bank: rise(self.bank, 1.0),
            base: base.unwrap_or(f64::NEG_INFINITY),
            // A later step must not fail because of a road that it knows nothing about.
            may_miss_places: cx.is_laid_again,
        };
        let sea = sea.map(Fixed::new);
        let (line, deepest) = self.design_line(cx, design, water.as_ref(), sea).await?;

        let widest_banks = (MAX_BANK_FRACTION * cx.state.extent()).max(self.width);
        let bank_width = (BANK_REACH * (deepest / design.bank).max(self.width)).min(widest_banks);
        // These two are in cells, from the road's centre line.
        let road_edge = (0.5 * self.width / cell_size).max(MIN_HALF_WIDTH);
        let bed_edge = road_edge + VERGE;
        let water = match water {
            Some(water) => water,
            None => cx.executor.zeros(WATER, size, Packing::WORD)?,
        };
        let uncut = cx.before();

        let earlier_roads = cx.state.fields()[ROAD].clone();
        let bank = Some(Fixed::new(design.bank * cell_size));
        let shape_ground =
            Bed::new(&line, cx.state, [bed_edge, bed_edge + bank_width / cell_size], bank, sea);
        cx.run(&shape_ground, &[&uncut, &water, &earlier_roads]).await?;
        // With no other handle on it, the field `road` can be changed without being copied.
        drop(earlier_roads);

        // Marking does not use the third input, so the water stands in for it.
        let mark_road = Bed::new(&line, cx.state, [road_edge, road_edge + MIN_HALF_WIDTH], None, sea);
        cx.executor.run(&mark_road, &[&uncut, &water, &water], &mut cx.state.fields_mut()[ROAD]).await?;
        if is_on_heights {
            let parts = within_mask(cx, line, &uncut).await?;
            cx.state.terrain_mut().add_lines(parts);
        }
        Ok(())
    }
}

/// The parts of a road's line that its mask lets be built, at the heights that the mask leaves. `uncut` is the ground
/// without the road.
async fn within_mask(cx: &mut Context<'_>, mut line: line::Line, uncut: &Field) -> Result<Vec<line::Line>> {
    let Some(weights) = cx.weights else { return Ok(vec![line]) };
    let positions = Vec::from_iter(line.stations.iter().map(|station| station.at() / cx.state.cell_size()));
    let weights = probe(cx.executor, weights, &positions, Reading::Bilinear).await?;
    let grounds = probe(cx.executor, uncut, &positions, Reading::Bilinear).await?;
    for (index, station) in line.stations.iter_mut().enumerate() {
        if !line.bridges.iter().any(|[first, last]| (*first..=*last).contains(&index)) {
            let ground = Fixed(grounds[index]).to_f64();
            let weight = Fixed(weights[index]).to_f64();
            station.position.z -= (1.0 - weight) * (station.position.z - ground);
        }
    }
    let is_built = |weight: &i32| Fixed(*weight).to_f64() >= MIN_BUILT_WEIGHT;
    let mut parts = Vec::new();
    let mut first = 0;
    for run in weights.chunk_by(|a, b| is_built(a) == is_built(b)) {
        if is_built(&run[0]) && run.len() > 1 {
            parts.push(line.part(first, first + run.len() - 1));
        }
        first += run.len();
    }
    Ok(parts)
}

/// Copies, on the host, of the weight of the roads that are built already and of the ground that they lie on.
struct EarlierRoads {
    weights: Grid,
    heights: Grid,
}

impl EarlierRoads {
    /// Reads the copies, or returns `None` if there is no road yet.
    async fn read(cx: &mut Context<'_>, ground: &Field) -> Result<Option<Self>> {
        let roads = cx.state.fields()[ROAD].clone();
        let [_, top_weight] = cx.executor.reduce(&Extremes, &[&roads]).await?;
        if top_weight.0 <= 0 {
            return Ok(None);
        }
        let size = cx.state.size();
        let size = size.scaled(size.sides().max_element().min(JUNCTION_SIDE));
        let weights = cx.executor.make_small(&Resample, &[&roads], size).await?.read().await?.into_owned();
        let heights = cx.executor.make_small(&Resample, &[ground], size).await?.read().await?.into_owned();
        Ok(Some(Self { weights, heights }))
    }

    /// The height of the road at a position, if there is one there. `lengths` are those of the grid's sides.
    fn height_at(&self, position: DVec2, lengths: DVec2) -> Option<f64> {
        let weight = Survey { heights: &self.weights, lengths }.height(position);
        let height = Survey { heights: &self.heights, lengths }.height(position);
        (weight > JUNCTION_WEIGHT).then_some(height)
    }
}

impl Road {
    /// Lays the road out on the host. Returns its line, and the depth of its deepest cut or fill.
    async fn design_line(
        &self,
        cx: &mut Context<'_>,
        design: RoadDesign,
        water: Option<&Field>,
        sea: Option<Fixed>,
    ) -> Result<(line::Line, f64)> {
        let size = cx.state.size();
        let cell_size = cx.state.cell_size();
        let lengths = cx.state.lengths();
        let ground = cx.before();
        let coarse = cx.executor.make_small(&Resample, &[&ground], size.scaled(SURVEY_SIDE)).await?;
        let coarse = coarse.read().await?;

        let earlier_roads = EarlierRoads::read(cx, &ground).await?;
        let earlier_road_height = |position: DVec2| earlier_roads.as_ref()?.height_at(position, lengths);

        let heights = if water.is_some() || sea.is_some() { Some(ground.read().await?) } else { None };
        let depths = if let Some(water) = water { Some(water.read().await?) } else { None };
        let surroundings = Surroundings {
            survey: Survey { heights: &coarse, lengths },
            waters: heights.as_deref().map(|heights| Waters {
                heights,
                depths: depths.as_deref(),
                sea,
                cell_size,
            }),
            earlier_road_height: &earlier_road_height,
        };
        let places = Vec::from_iter(self.points.0.iter().map(|place| *place * lengths));
        let stations = lay_out(&surroundings, &places, design, &cx.executor.monitor).await?;

        self.warn_of_misses(cx, &surroundings, &places, &stations, design);

        let depth = |station: &DVec3| (station.z - surroundings.survey.height(station.truncate())).abs();
        let line = line::Line {
            kind: line::LineKind::Road,
            stations: stations
                .iter()
                .map(|&position| line::Station { position, width: self.width })
                .collect(),
            bridges: surroundings.bridges(&stations, design),
        };
        Ok((line, stations.iter().map(depth).fold(0.0, f64::max)))
    }

    /// Warns of each place at which the road lies well above or below the ground, and of the largest step at which it
    /// meets an earlier road.
    fn warn_of_misses(
        &self,
        cx: &mut Context<'_>,
        surroundings: &Surroundings,
        places: &[DVec2],
        stations: &[DVec3],
        design: RoadDesign,
    ) {
        let notable = NOTABLE_MISS * self.width;
        for (number, place) in (1..).zip(places) {
            let Some(station) = stations.iter().find(|station| station.truncate() == *place) else {
                continue;
            };
            let miss = (station.z - surroundings.best_height(*place, design)).abs();
            if miss > notable {
                let message = format!("to keep its grade it is cut or filled by {miss:.1} at place {number}");
                cx.warn(Warning::new(WarningKind::Adjusted, message).about_parameter("points"));
            }
        }
        let step_at = |station: &DVec3| {
            Some(((surroundings.earlier_road_height)(station.truncate())? - station.z).abs())
        };
        let step = stations.iter().filter_map(step_at).fold(0.0, f64::max);
        if step > notable {
            let message =
                format!("it meets an earlier road with a step of {step:.1}: add a place where they meet");
            cx.warn(Warning::new(WarningKind::Adjusted, message).about_parameter("points"));
        }
    }
}
