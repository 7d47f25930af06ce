//! A road. Its way and its heights are laid out on the host, and a kernel cuts and fills the ground to them.

mod bed;

use glam::{DVec2, DVec3};

use crate::compute::measure::Extremes;
use crate::compute::probe::{Reading, probe};
use crate::compute::{Field, Resample};
use crate::ops::ROAD;
use crate::ops::prelude::*;
use crate::terrain::line;
use crate::terrain::road::{Design, LEAST_HALF_WIDTH, SURVEY_SIDE, Surroundings, Waters, lay_out};
use crate::terrain::slope::rise;
use crate::terrain::survey::Survey;
use bed::Bed;

params! {
    /// Finds a way through the places that keeps a grade, and cuts and fills a bed for it. It goes round lakes, rivers
    /// and the sea, or bridges them. Its weight is left in the field `road`.
    pub struct Road {
        /// it meets the ground at each, and all must be on the grid
        points: Places<100> = Places::<100>::new(&[[0.2, 0.5], [0.8, 0.5]]);
        /// of its bed
        width: f64 = 8.0, in 0.001..=32_767.0;
        /// the steepest that it climbs, in degrees
        grade: f64 = 10.0, in 0.1..=60.0;
        /// the slope of its cuts and fills, in degrees
        bank: f64 = 40.0, in 10.0..=85.0;
        /// the lowest that it may lie: it goes round ground that is lower, or crosses on a causeway
        base: Option<f64>, in HEIGHTS;
    }
}

/// In cells. The bed is level this far beyond the road, so that its edge has the road's slope.
const VERGE: f64 = 1.0;
/// Banks reach this many times as far as the deepest cut needs on level ground, and at least this many widths.
const BANK_REACH: f64 = 3.0;
/// But no further than this share of the grid, unless the road is that wide.
const FURTHEST_BANKS: f64 = 0.05;
/// In widths. A road that misses the ground at a place by more draws a warning.
const NOTABLE_MISS: f64 = 0.15;
/// In widths. A road lies at least this far above the sea.
const ABOVE_SEA: f64 = 0.02;
/// A masked road has a line where its mask has at least this weight.
const LEAST_BUILT_WEIGHT: f64 = 0.5;
/// An earlier road is looked for on a grid of at most this side, wherever its weight is above this.
const JUNCTION_SIDE: u32 = 2049;
const JUNCTION_WEIGHT: f64 = 0.9;

impl Op for Road {
    fn effects(&self) -> Effects<'_> {
        let writes = vec![(ROAD, Change::Update), (HEIGHT, Change::Update)];
        Effects {
            writes,
            reads_if_present: vec![WATER],
            parts: vec![Part::Lines],
            lays: Some(Feature::Road),
            takes_mask: true,
            reads_sea_level: true,
            scratch_words: 2,
            ..Effects::default()
        }
    }

    fn check(&self) -> Result<()> {
        let places = &self.points.0;
        if let Some(index) =
            places.iter().position(|place| place.min_element() < 0.0 || place.max_element() > 1.0)
        {
            refuse!(
                "place {}, {}, is off the grid: a road's places must be from 0 to 1",
                index + 1,
                places[index]
            );
        } else if places.iter().all(|place| *place == places[0]) {
            refuse!("a road needs two places or more, as in points=[[0.2, 0.5], [0.8, 0.5]]");
        }
        Ok(())
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let size = cx.state.size();
        let cell_size = cx.state.cell_size();
        let is_on_heights = cx.field == HEIGHT;
        // A causeway above the sea takes the place of a bridge over it.
        let sea = cx.sea_level.filter(|level| is_on_heights && self.base.is_none_or(|base| base <= *level));
        let water = cx.state.fields().get(WATER).filter(|_| is_on_heights).cloned();
        let base = sea.map(|level| level + ABOVE_SEA * self.width).or(self.base);
        let design = Design {
            width: self.width,
            grade: rise(self.grade, 1.0),
            bank: rise(self.bank, 1.0),
            base: base.unwrap_or(f64::NEG_INFINITY),
            // A later step must not fail because of a road that it knows nothing about.
            may_miss_places: cx.is_laid_again,
        };
        let sea = sea.map(Fixed::new);
        let (line, deepest) = self.design_line(cx, design, water.as_ref(), sea).await?;

        let widest_banks = (FURTHEST_BANKS * cx.state.extent()).max(self.width);
        let banks = (BANK_REACH * (deepest / design.bank).max(self.width)).min(widest_banks);
        let half = (0.5 * self.width / cell_size).max(LEAST_HALF_WIDTH);
        let bed = half + VERGE;
        let water = water.map_or_else(|| cx.executor.zeros(WATER, size, Format::WORD), Ok)?;
        let uncut = cx.before();
        let earlier = cx.state.fields()[ROAD].clone();
        let bank = Some(Fixed::new(design.bank * cell_size));
        let ground = Bed::new(&line, cx.state, [bed, bed + banks / cell_size], bank, sea);
        cx.run(&ground, &[&uncut, &water, &earlier]).await?;
        drop(earlier);
        let weight = Bed::new(&line, cx.state, [half, half + LEAST_HALF_WIDTH], None, sea);
        cx.executor.run(&weight, &[&uncut, &water, &water], &mut cx.state.fields_mut()[ROAD]).await?;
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
    let weights = probe(cx.executor, weights, &positions, Reading::Between).await?;
    let grounds = probe(cx.executor, uncut, &positions, Reading::Between).await?;
    for (index, station) in line.stations.iter_mut().enumerate() {
        if !line.bridges.iter().any(|[first, last]| (*first..=*last).contains(&index)) {
            let [ground, weight] = [grounds[index], weights[index]].map(|raw| Fixed(raw).to_f64());
            station.position.z -= (1.0 - weight) * (station.position.z - ground);
        }
    }
    let is_built = |weight: &i32| Fixed(*weight).to_f64() >= LEAST_BUILT_WEIGHT;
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

impl Road {
    /// Lays the road out on the host. Returns its line, and the depth of its deepest cut or fill.
    async fn design_line(
        &self,
        cx: &mut Context<'_>,
        design: Design,
        water: Option<&Field>,
        sea: Option<Fixed>,
    ) -> Result<(line::Line, f64)> {
        let size = cx.state.size();
        let cell_size = cx.state.cell_size();
        let lengths = cx.state.lengths();
        let ground = cx.before();
        let coarse = cx.executor.make_aside(&Resample, &[&ground], size.scaled(SURVEY_SIDE)).await?;
        let coarse = coarse.read().await?;

        let earlier = cx.state.fields()[ROAD].clone();
        let mut fine = Vec::new();
        if cx.executor.reduce(&Extremes, &[&earlier]).await?[1].0 > 0 {
            let size = size.scaled(size.sides().max_element().min(JUNCTION_SIDE));
            for field in [&earlier, &ground] {
                fine.push(
                    cx.executor.make_aside(&Resample, &[field], size).await?.read().await?.into_owned(),
                );
            }
        }
        let on_earlier = |position: DVec2| {
            let [weight, height] =
                [fine.first()?, fine.get(1)?].map(|heights| Survey { heights, lengths }.height(position));
            (weight > JUNCTION_WEIGHT).then_some(height)
        };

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
            on_earlier: &on_earlier,
        };
        let places = Vec::from_iter(self.points.0.iter().map(|place| *place * lengths));
        let stations = lay_out(&surroundings, &places, design, &cx.executor.monitor).await?;

        let is_notable = |miss: &f64| *miss > NOTABLE_MISS * self.width;
        for (number, place) in (1..).zip(&places) {
            let station = stations.iter().find(|station| station.truncate() == *place);
            let miss = station.map(|station| (station.z - surroundings.best_height(*place, design)).abs());
            if let Some(miss) = miss.filter(is_notable) {
                cx.warn(Warning::new(
                    WarningKind::Adjusted,
                    format_args!("to keep its grade it is cut or filled by {miss:.1} at place {number}"),
                ));
            }
        }
        let step = |station: &DVec3| Some((on_earlier(station.truncate())? - station.z).abs());
        if let Some(step) = stations.iter().filter_map(step).reduce(f64::max).filter(is_notable) {
            cx.warn(Warning::new(
                WarningKind::Adjusted,
                format_args!(
                    "it meets an earlier road with a step of {step:.1}: add a place where they meet"
                ),
            ));
        }

        let depth = |station: &DVec3| (station.z - surroundings.survey.height(station.truncate())).abs();
        let line = line::Line {
            course: line::Course::Road,
            stations: stations
                .iter()
                .map(|&position| line::Station { position, width: self.width })
                .collect(),
            bridges: surroundings.bridges(&stations, design),
        };
        Ok((line, stations.iter().map(depth).fold(0.0, f64::max)))
    }
}
