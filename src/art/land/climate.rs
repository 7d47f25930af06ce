//! The materials of a recipe that paints none.

use glam::{DVec2, IVec2};

use super::Land;
use super::coat::{NOISE_KEY, noise_step};
use crate::art::maps::{Map, MapKind};
use crate::base::{Fixed, Result};
use crate::compute::cpu::{self, Lattice, WHOLE, part_of, ramp};
use crate::compute::{Footprint, Kernel, Shader, shader, uniform};
use crate::ops::cover::material::{Material, Paint};
use crate::params::Colour;
use crate::recipe::Climate;

/// A beach climbs this share of the longer side, and no more than this share of the land's relief.
const BEACH: [f64; 2] = [0.0012, 0.02];
/// In an alpine climate, the shares of the relief over which the ground turns bare, and over which it turns white.
const TREE_LINE: [f64; 2] = [0.25, 0.55];
const SNOW_LINE: [f64; 2] = [0.55, 0.6];
/// Noise moves both lines by this share of the relief.
const RAGGEDNESS: f64 = 0.1;

/// From the bottom up: what covers level ground, what lies on slopes, rock, beaches and snow.
pub fn materials_of(climate: Climate) -> Vec<Material> {
    let material = |(name, colour, mottle, bands): (&str, Option<[u8; 3]>, f64, f64)| Material {
        name: name.into(),
        colour: colour.map(Colour),
        mottle,
        bands,
    };
    let ground = match climate {
        Climate::Temperate => {
            [("grass", None, 0.6, 0.0), ("slope", Some([118, 116, 78]), 0.6, 0.0), ("rock", None, 0.4, 0.3)]
        }
        Climate::Alpine => [
            ("grass", Some([80, 108, 52]), 0.6, 0.0),
            ("slope", Some([96, 104, 70]), 0.6, 0.0),
            ("rock", Some([112, 110, 110]), 0.4, 0.3),
        ],
        Climate::Desert => [
            ("sand", Some([194, 156, 112]), 0.3, 0.0),
            ("slope", Some([170, 108, 68]), 0.3, 0.7),
            ("rock", Some([156, 88, 56]), 0.3, 1.0),
        ],
    };
    ground.into_iter().chain([("sand", None, 0.15, 0.0), ("snow", None, 0.0, 0.0)]).map(material).collect()
}

pub async fn paint(land: &mut Land) -> Result<Paint> {
    let [low, high] = land.extremes.map(Fixed::to_f64);
    let heights = |ends: [f64; 2]| IVec2::from(ends.map(|end| Fixed::new(end).0));
    let line = |shares: [f64; 2]| match land.climate {
        Climate::Alpine if high > low => heights(shares.map(|share| low + share * (high - low))),
        _ => IVec2::MAX,
    };
    let beach = land.sea().map_or(IVec2::MIN, |sea| {
        let rise = (BEACH[0] * land.extent()).min(BEACH[1] * (high - sea));
        heights([sea + 0.3 * rise, sea + rise])
    });
    let size = land.heights.size;
    let kernel = Zones {
        beach,
        tree_line: line(TREE_LINE),
        snow_line: line(SNOW_LINE),
        noise_key: NOISE_KEY,
        noise_step: noise_step(size, 40),
        raggedness: Fixed::new(RAGGEDNESS * (high - low)).0 as u32,
    };
    let splat = Map::new(MapKind::Splat, DVec2::splat(land.cell_size));
    let splat = land.executor.make(&splat, &[&land.heights], size).await?;
    let opacities = vec![land.executor.make(&kernel, &[&land.heights, &splat], size).await?];
    Ok(Paint { materials: materials_of(land.climate), opacities })
}

uniform! {
    struct Zones {
        beach: IVec2, tree_line: IVec2, snow_line: IVec2, noise_key: crate::base::Key, noise_step: u32, raggedness: u32,
    }
}

impl Kernel for Zones {
    const SHADER: Shader = shader!("kernels/climate");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: 12 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [heights, splat, ..] = job.inputs;
        let position = |at: i32| (at as u32 * self.noise_step) >> 8;
        job.rows(|y, row: &mut [[u8; 4]]| {
            let noise = Lattice::row(self.noise_key, position(y), position(row.len() as i32));
            for (x, (opacities, (&height, weights))) in
                (0..).zip(row.iter_mut().zip(heights.row(y).iter().zip(splat.row(y))))
            {
                let [grass, _, rock, _] = weights.to_le_bytes().map(u32::from);
                let lowered = (noise.at(position(x)).x + 128) as u32 * 128 + (255 - grass) * 64;
                let lifted = height.saturating_sub_unsigned(
                    part_of(self.raggedness, lowered) + part_of(self.raggedness, rock * 256),
                );
                let above = |height: i32, line: IVec2| ramp(height, line.x, line.y);
                let sand = if height >= self.beach.y { 0 } else { WHOLE - above(height, self.beach) };
                let bare = part_of(255, above(lifted, self.tree_line));
                let snow = part_of(
                    255u32.saturating_sub(2 * rock.saturating_sub(100)),
                    above(lifted, self.snow_line),
                );
                *opacities =
                    [255 - grass, rock.max(bare), part_of(255 - rock, sand), snow].map(|byte| byte as u8);
            }
        })
    }
}
