//! The op `rivers`, which traces rivers over the ground, and cuts and fills their beds.
//!
//! 1. The heights and the water are copied to the host as a *survey*: a grid of at most [`SURVEY_SIDE`] points a side.
//! 2. [`crate::terrain::river`] works out on the survey where water drains, which is sequential work.
//! 3. [`basins`] turns into lakes the dry basins that a river cannot cut its way out of.
//! 4. The rivers' centre lines are traced, and the kernel in [`channel`] lays them into the whole grid.

mod basins;
mod channel;

use glam::UVec2;

use crate::base::Grid;
use crate::compute::probe::{Reading, probe};
use crate::compute::{Executor, Field};
use crate::ops::prelude::*;
use crate::terrain::river::{Network, RiverDesign, SURVEY_SIDE, SurveyedLand, trace};

params! {
    /// Traces rivers from their sources, through the lakes, to the sea or the border. It cuts their beds, adds their
    /// depth to the field `water`, and keeps their lines. A deep basin on the way becomes a lake.
    pub struct Rivers {
        /// the fraction of the ground that must drain to a place for a river to start there; less gives more rivers
        catchment: f64 = 0.01, in 0.0002..=1.0, as "Catchment" in Fraction;
        /// the largest river's width, as a length: 0.5% of the longer side if left out, and at most 3%; other rivers'
        /// widths go by the square root of the area that they drain
        width: Option<f64>, in 0.001..=32_767.0, as "Width" in Length;
        /// a river's depth, as a fraction of its width
        depth: f64 = 0.12, in 0.01..=1.0, as "Depth by width" in Fraction;
        /// how much rivers wind, where their valleys have room
        meander: f64 = 0.6, in 0.0..=1.0, as "Meander" in Fraction;
        /// the most mouths that a large river may have, where the ground is low enough for a delta
        mouths: u32 = 1, in 1..=32, as "Delta mouths" in Number;
        /// the height of the sea, the recipe's if left out; rivers end there, and cut nothing at or under it
        base: Option<f64>, in HEIGHTS, as "Base level" in Length, else "the sea's";
    }
}

/// The largest river's width if the step gives none, as a fraction of the grid's longer side.
const DEFAULT_WIDTH: f64 = 0.005;
/// The greatest width that a river may have, as a fraction of the grid's longer side.
const MAX_WIDTH: f64 = 0.03;

impl Op for Rivers {
    fn effects(&self) -> Effects<'_> {
        let writes = vec![(WATER, Change::Update), (HEIGHT, Change::Update)];
        Effects {
            writes,
            components: vec![Component::Lines],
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

    fn work(&self, points: f64) -> f64 {
        200.0 * points
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let extent = cx.state.extent();
        let wanted = self.width.unwrap_or(DEFAULT_WIDTH * extent);
        let width = wanted.min(MAX_WIDTH * extent);
        if width < wanted {
            let message = format!("width was held to {width}, which is 3% of the longer side");
            cx.warn(Warning::new(WarningKind::Adjusted, message).about_parameter("width"));
        }
        let base = self.base.or(cx.sea_level);
        let Self { catchment, depth, meander, mouths, .. } = *self;
        let design = RiverDesign {
            catchment,
            width,
            depth,
            meander,
            mouths,
            // With no sea, the level is put under every possible height.
            base: base.unwrap_or(*HEIGHTS.start() - 1.0),
            key: cx.step.key,
        };
        let base = base.map_or(Fixed::MIN, Fixed::new);

        let lengths = cx.state.lengths();
        let ground = survey(cx.executor, &cx.state.fields()[HEIGHT]).await?;
        let mut water = survey(cx.executor, &cx.state.fields()[WATER]).await?;
        let land = SurveyedLand::new(&ground, &water, lengths);
        let network = Network::of(&land, &design, &cx.executor.monitor)?;
        if basins::fill(cx, &network, &land, &design, base).await? {
            water = survey(cx.executor, &cx.state.fields()[WATER]).await?;
        }
        let lines =
            trace(&network, &SurveyedLand::new(&ground, &water, lengths), &design, &cx.executor.monitor)?;
        if lines.is_empty() {
            let message = "no stream drains enough to be a river: try a smaller catchment";
            cx.warn(Warning::new(WarningKind::NoEffect, message).about_parameter("catchment"));
        }
        channel::carve(cx, &lines, depth, base).await?;
        cx.state.terrain_mut().add_lines(lines);
        Ok(())
    }
}

impl EditorHints for Rivers {
    fn suggested_values(&self, state: &State) -> Changes {
        self.changes(|rivers| rivers.width = Some(DEFAULT_WIDTH * state.extent()))
    }
}

/// The point of the grid that is nearest to the survey's point with this index.
fn grid_point(index: usize, survey: Size, grid: Size) -> UVec2 {
    let at = UVec2::new(index as u32 % survey.width, index as u32 / survey.width);
    (at.as_dvec2() * grid.spans() / survey.spans()).round().as_uvec2()
}

/// Copies a field to the host, at the size on which rivers are traced. Each value is that of one of the field's own
/// points, since a blend of wet and dry points would give a lake a false level.
async fn survey(executor: &mut Executor, field: &Field) -> Result<Grid> {
    if field.size.sides().max_element() <= SURVEY_SIDE {
        return Ok(field.read().await?.into_owned());
    }
    let size = field.size.scaled(SURVEY_SIDE);
    let points = Vec::from_iter((0..size.area()).map(|index| grid_point(index, size, field.size).as_dvec2()));
    let values = probe(executor, field, &points, Reading::Bilinear).await?;
    Ok(Grid { size, format: Packing::WORD, words: bytemuck::cast_vec(values) })
}
