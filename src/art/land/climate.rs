//! The automatic materials, which a recipe's climate chooses.
//!
//! Level ground, slopes and rock follow the splat map. Sand lies along the coast. An alpine climate also has bare
//! rock above a tree line and snow above a snow line. The *relief* is the rise from the lowest ground to the
//! highest.

use glam::{DVec2, IVec2};

use super::Land;
use super::ground_noise::{NOISE_KEY, noise_step};
use crate::art::maps::{Map, MapKind};
use crate::base::{Fixed, Result};
use crate::compute::cpu::{self, Lattice, WHOLE, part_of, ramp};
use crate::compute::{Field, Footprint, Kernel, Shader, shader, uniform};
use crate::ops::paint::Material;
use crate::params::Colour;
use crate::recipe::Climate;

/// A beach climbs at most this fraction of the grid's longer side.
const BEACH_IN_EXTENT: f64 = 0.0012;
/// A beach climbs at most this fraction of the rise from the sea to the highest ground.
const BEACH_IN_RELIEF: f64 = 0.02;
/// In an alpine climate, the fractions of the relief between which the ground turns bare.
const TREE_LINE: [f64; 2] = [0.25, 0.55];
/// In an alpine climate, the fractions of the relief between which the ground turns white.
const SNOW_LINE: [f64; 2] = [0.55, 0.6];
/// How far noise and steepness move the tree line and the snow line, as a fraction of the relief.
const RAGGEDNESS: f64 = 0.1;
/// The patches of that noise across the grid's longer side.
const NOISE_PATCHES: u32 = 40;

/// A climate's five materials, from the bottom layer up: level ground, slopes, rock, beaches and snow.
pub fn materials_of(climate: Climate) -> Vec<Material> {
    let material = |(name, colour, mottle, bands): (&str, Option<[u8; 3]>, f64, f64)| Material {
        name: name.into(),
        colour: colour.map(Colour),
        mottle,
        bands,
        ..Material::default()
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

/// The opacities on this land of the climate's slopes, rock, beaches and snow, as the bytes of each word.
pub async fn opacities(land: &mut Land) -> Result<Field> {
    let [low, high] = land.extremes.map(Fixed::to_f64);
    let heights = |ends: [f64; 2]| IVec2::from(ends.map(|end| Fixed::new(end).0));
    let line = |fractions: [f64; 2]| match land.climate {
        Climate::Alpine if high > low => heights(fractions.map(|fraction| low + fraction * (high - low))),
        _ => IVec2::MAX,
    };
    let beach = if let Some(sea) = land.sea() {
        let rise = (BEACH_IN_EXTENT * land.extent()).min(BEACH_IN_RELIEF * (high - sea));
        heights([sea + 0.3 * rise, sea + rise])
    } else {
        IVec2::MIN
    };
    let size = land.heights.size;
    let kernel = Zones {
        beach,
        tree_line: line(TREE_LINE),
        snow_line: line(SNOW_LINE),
        noise_key: NOISE_KEY,
        noise_step: noise_step(size, NOISE_PATCHES),
        raggedness: Fixed::new(RAGGEDNESS * (high - low)).0 as u32,
    };
    let splat = Map::new(MapKind::Splat, DVec2::splat(land.cell_size));
    let splat = land.executor.make(&splat, &[&land.heights], size).await?;
    land.executor.make(&kernel, &[&land.heights, &splat], size).await
}

uniform! {
    /// The kernel that gives the opacities of slope, rock, sand and snow as four bytes, from the heights and their
    /// splat map. `kernels/climate.wgsl` describes the parameters.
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
                let lowering = (noise.at(position(x)).x + 128) as u32 * 128 + (255 - grass) * 64;
                let effective_height = height.saturating_sub_unsigned(
                    part_of(self.raggedness, lowering) + part_of(self.raggedness, rock * 256),
                );
                let above = |height: i32, line: IVec2| ramp(height, line.x, line.y);
                let sand = if height >= self.beach.y { 0 } else { WHOLE - above(height, self.beach) };
                let bare = part_of(255, above(effective_height, self.tree_line));
                // Snow slides off cliffs.
                let snow = part_of(
                    255u32.saturating_sub(2 * rock.saturating_sub(100)),
                    above(effective_height, self.snow_line),
                );
                *opacities =
                    [255 - grass, rock.max(bare), part_of(255 - rock, sand), snow].map(|byte| byte as u8);
            }
        })
    }
}
