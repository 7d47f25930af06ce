//! Rivers. Their lines are traced on the host, and a kernel cuts and fills their beds.

mod basins;
mod channel;

use glam::UVec2;

use crate::base::Grid;
use crate::compute::probe::{Reading, probe};
use crate::compute::{Executor, Field};
use crate::ops::prelude::*;
use crate::terrain::river::{Design, Land, Network, SURVEY_SIDE, trace};

params! {
    /// Traces rivers from their sources, through the lakes, to the sea or the border. It cuts their beds, adds their
    /// depth to the field `water`, and keeps their lines. A deep basin on the way becomes a lake.
    pub struct Rivers {
        /// the share of the ground that a river drains where it starts; less gives more of them
        catchment: f64 = 0.01, in 0.0002..=1.0;
        /// of the largest, up to 3% of the longer side and 0.5% if left out; others go by the root of what they drain
        width: Option<f64>, in 0.001..=32_767.0;
        /// as a share of the width
        depth: f64 = 0.12, in 0.01..=1.0;
        /// how far they wind, where their valleys have room
        meander: f64 = 0.6, in 0.0..=1.0;
        /// the most by which the largest reach the sea, where the ground is low enough for a delta
        mouths: u32 = 1, in 1..=32;
        /// a sea level, the recipe's if left out: they end there, and cut nothing at or under it
        base: Option<f64>, in HEIGHTS;
    }
}

/// The largest river's width if none is given, and the most that it may be, as shares of the longer side.
const USUAL_WIDTH: f64 = 0.005;
const MOST_WIDTH: f64 = 0.03;

impl Op for Rivers {
    fn effects(&self) -> Effects<'_> {
        let writes = vec![(WATER, Change::Update), (HEIGHT, Change::Update)];
        Effects {
            writes,
            parts: vec![Part::Lines],
            lays: Some(Feature::Rivers),
            scratch_words: 3,
            is_random: true,
            reads_sea_level: self.base.is_none(),
            ..Effects::default()
        }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), ..Capabilities::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let extent = cx.state.extent();
        let wanted = self.width.unwrap_or(USUAL_WIDTH * extent);
        let width = wanted.min(MOST_WIDTH * extent);
        if width < wanted {
            cx.warn(
                Warning::new(
                    WarningKind::Adjusted,
                    format_args!("width was held to {width}, which is 3% of the longer side"),
                )
                .about_parameter("width"),
            );
        }
        let base = self.base.or(cx.sea_level);
        let Self { catchment, depth, meander, mouths, .. } = *self;
        let design = Design {
            catchment,
            width,
            depth,
            meander,
            mouths,
            base: base.unwrap_or(*HEIGHTS.start() - 1.0),
            key: cx.step.key,
        };
        let base = base.map_or(Fixed::MIN, Fixed::new);

        let lengths = cx.state.lengths();
        let ground = survey(cx.executor, &cx.state.fields()[HEIGHT]).await?;
        let mut water = survey(cx.executor, &cx.state.fields()[WATER]).await?;
        let land = Land::new(&ground, &water, lengths);
        let network = Network::of(&land, &design, &cx.executor.monitor)?;
        if basins::fill(cx, &network, &land, &design, base).await? {
            water = survey(cx.executor, &cx.state.fields()[WATER]).await?;
        }
        let lines = trace(&network, &Land::new(&ground, &water, lengths), &design, &cx.executor.monitor)?;
        if lines.is_empty() {
            cx.warn(
                Warning::new(
                    WarningKind::NoEffect,
                    "no stream drains enough to be a river: try a smaller catchment",
                )
                .about_parameter("catchment"),
            );
        }
        channel::carve(cx, &lines, depth, base).await?;
        cx.state.terrain_mut().add_lines(lines);
        Ok(())
    }
}

impl EditorHints for Rivers {
    fn suggested_values(&self, state: &State) -> Changes {
        self.changes(|rivers| rivers.width = Some(USUAL_WIDTH * state.extent()))
    }
}

/// The grid's point that is nearest to the survey's point of this index.
fn grid_point(index: usize, survey: Size, grid: Size) -> UVec2 {
    let at = UVec2::new(index as u32 % survey.width, index as u32 / survey.width);
    (at.as_dvec2() * grid.spans() / survey.spans()).round().as_uvec2()
}

/// A field on the host, at the size on which rivers are traced. Each point is one of the field's own, since a blend of
/// wet and dry points would give a lake a false level.
async fn survey(executor: &mut Executor, field: &Field) -> Result<Grid> {
    if field.size.sides().max_element() <= SURVEY_SIDE {
        return Ok(field.read().await?.into_owned());
    }
    let size = field.size.scaled(SURVEY_SIDE);
    let points = Vec::from_iter((0..size.area()).map(|index| grid_point(index, size, field.size).as_dvec2()));
    let values = probe(executor, field, &points, Reading::Between).await?;
    Ok(Grid { size, format: Format::WORD, words: bytemuck::cast_vec(values) })
}
