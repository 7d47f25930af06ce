//! Lays materials over one another, like coats of paint, which gives both the ground's colour and each material's
//! weight.
//!
//! The first material covers everything. Each later one has an opacity at each point, and one field holds the
//! opacities of four materials as its bytes. A material's *look* is a word of its red, green and blue, and four
//! bits each for its *mottle*, which is patchy noise, and its *bands*, which are level stripes like beds of rock. A
//! material's weight is found by laying the same coats with it white and the rest black.

use std::sync::Arc;

use glam::{IVec3, IVec4, UVec2, UVec4};

use super::ground_noise::{NOISE_KEY, noise_step};
use super::{Land, climate};
use crate::base::{Fixed, Key, Packing, Result};
use crate::compute::cpu::{self, Lattice};
use crate::compute::{Executor, Field, Footprint, Kernel, Shader, shader, uniform, vectorised};
use crate::ops::paint::{Material, OPACITIES_PER_FIELD, Paint, Stack};

/// The patches across the grid's longer side, in each of the noise's octaves.
const PATCHES: [u32; 3] = [17, 71, 290];
/// The thickness of a band, as a fraction of the grid's longer side.
const BAND: f64 = 0.0016;

/// The materials that one pass of the kernel lays.
struct Group {
    opacities: Field,
    /// The material of each byte of `opacities`. A byte that has none is skipped.
    materials: [Option<Material>; OPACITIES_PER_FIELD],
}

impl Group {
    /// A group for each field of a stack, from the bottom up.
    fn all_of(stack: &Stack) -> impl Iterator<Item = Self> {
        stack.opacities.iter().zip(stack.materials.chunks(OPACITIES_PER_FIELD)).map(
            |(opacities, materials)| Self {
                opacities: opacities.clone(),
                materials: std::array::from_fn(|byte| materials.get(byte).cloned()),
            },
        )
    }
}

/// A land's materials, in the order in which they are laid.
pub struct Coats {
    /// The material that covers everything.
    base: Material,
    /// The other materials, from the bottom up. There is at least one group.
    groups: Vec<Group>,
    /// The materials that steps painted, which are also in `base` or `groups`.
    painted: Vec<Material>,
    heights: Field,
    /// The thickness of a band, in raw heights.
    band: u32,
}

impl Coats {
    /// Puts the climate's materials and the painted ones in order.
    pub(super) async fn new(paint: Paint, land: &mut Land) -> Result<Self> {
        let mut groups = Vec::from_iter(Group::all_of(&paint.under));
        let base = if let Some(base) = &paint.base {
            base.clone()
        } else {
            let automatic = climate::materials_of(land.climate);
            let [mut slope, rock, beach, snow] = [1, 2, 3, 4].map(|index| Some(automatic[index].clone()));
            let opacities = climate::opacities(land).await?;
            if !groups.is_empty() {
                // Slopes are soil, which the lower stack covers, so they need a pass before it.
                let materials = [slope.take(), None, None, None];
                groups.insert(0, Group { opacities: opacities.clone(), materials });
            }
            groups.push(Group { opacities, materials: [slope, rock, beach, snow] });
            automatic[0].clone()
        };
        groups.extend(Group::all_of(&paint.over));
        if groups.is_empty() {
            // The base material is laid by the first pass, so there must be one.
            let opacities = land.executor.zeros("opacities", land.heights.size, Packing::WORD)?;
            groups.push(Group { opacities, materials: Default::default() });
        }
        Ok(Self {
            base,
            groups,
            painted: paint.materials().cloned().collect(),
            heights: land.heights.clone(),
            band: Fixed::new(BAND * land.extent()).0.max(1) as u32,
        })
    }

    /// Every material, from the bottom up.
    fn materials(&self) -> impl Iterator<Item = &Material> {
        [&self.base].into_iter().chain(self.groups.iter().flat_map(|group| group.materials.iter().flatten()))
    }

    /// The materials' names, each once, from the bottom up.
    pub fn names(&self) -> Vec<Arc<str>> {
        self.distinct_materials().into_iter().map(|material| material.name.clone()).collect()
    }

    /// A material for each of [`Coats::names`]: the lowest that a step painted with that name, or else the climate's.
    pub fn distinct_materials(&self) -> Vec<&Material> {
        let mut distinct = Vec::<&Material>::new();
        for material in self.materials() {
            let is_namesake = |other: &&Material| other.name == material.name;
            if !distinct.iter().any(is_namesake) {
                distinct.push(self.painted.iter().find(is_namesake).unwrap_or(material));
            }
        }
        distinct
    }

    /// The ground's colour, as red, green and blue bytes in sRGB.
    pub async fn colour(&self, executor: &mut Executor) -> Result<Field> {
        self.colour_without(executor, &[]).await
    }

    /// The ground's colour, with the named materials black.
    pub async fn colour_without(&self, executor: &mut Executor, names: &[&str]) -> Result<Field> {
        self.lay(executor, |material| {
            let [red, green, blue] = material.rgb();
            let [mottle, bands] =
                [material.mottle, material.bands].map(|amount| (15.0 * amount).round() as u8);
            if names.contains(&&*material.name) { [0; 4] } else { [red, green, blue, bands << 4 | mottle] }
        })
        .await
    }

    /// The weights of three materials, as red, green and blue.
    pub async fn three_weights(&self, executor: &mut Executor, names: [&str; 3]) -> Result<Field> {
        self.lay(executor, |material| {
            let [red, green, blue] = names.map(|name| if name == &*material.name { 255 } else { 0 });
            [red, green, blue, 0]
        })
        .await
    }

    /// A field whose red less its green is the weight of the name at `index` in [`Coats::names`]. Red is the weight
    /// of all names up to that one, and green is the red of the name before. So the weights add up to 255, however
    /// they are rounded.
    pub async fn weight(&self, executor: &mut Executor, index: usize) -> Result<Field> {
        let names = self.names();
        self.lay(executor, |material| {
            let [red, green] =
                [index + 1, index].map(|count| if names[..count].contains(&material.name) { 255 } else { 0 });
            [red, green, 0, 0]
        })
        .await
    }

    /// Lays all the materials, each with the bytes that `look` gives it.
    async fn lay(&self, executor: &mut Executor, look: impl Fn(&Material) -> [u8; 4]) -> Result<Field> {
        let size = self.heights.size;
        let word = |material: &Material| u32::from_le_bytes(look(material));
        let band_shift = self.band.ilog2().saturating_sub(7);
        let kernel = |group: &Group, is_first: bool| Coat {
            looks: group.materials.each_ref().map(|material| material.as_ref().map_or(0, word)).into(),
            noise_steps: UVec4::from([0, 1, 2, 2].map(|octave| noise_step(size, PATCHES[octave]))),
            noise_key: NOISE_KEY,
            bands: UVec2::new(band_shift, (1 << 16) / (self.band >> band_shift)),
            first: word(&self.base),
            is_first,
            varies: self.materials().any(|material| word(material) >> 24 != 0),
            laid_bytes: u32::from_le_bytes(
                group.materials.each_ref().map(|material| if material.is_some() { 255 } else { 0 }),
            ),
        };
        let lowest = &self.groups[0];
        let mut colour =
            executor.make(&kernel(lowest, true), &[&lowest.opacities, &self.heights], size).await?;
        for group in &self.groups[1..] {
            executor.run(&kernel(group, false), &[&group.opacities, &self.heights], &mut colour).await?;
        }
        Ok(colour)
    }
}

uniform! {
    /// The kernel that lays four materials over a colour. `kernels/coat.wgsl` describes the parameters.
    struct Coat {
        looks: UVec4, noise_steps: UVec4, noise_key: Key, bands: UVec2, first: u32, is_first: bool, varies: bool,
        laid_bytes: u32,
    }
}

impl Kernel for Coat {
    const SHADER: Shader = shader!("kernels/coat");
    const IN_PLACE: bool = true;

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: 32 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [opacities, heights, ..] = job.inputs;
        let beds = Lattice::row(self.noise_key, 0, 0xffff);
        job.rows(
            |y, row| vectorised!(_ => coat(self, &beds, [opacities.row(y), heights.row(y)], y as u32, row)),
        )
    }
}

/// The three low bytes of a word.
#[inline(always)]
fn rgb(word: u32) -> IVec3 {
    IVec3::new(word as i32, (word >> 8) as i32, (word >> 16) as i32) & 255
}

/// A material's colour at a point. `light` and `warmth` are the noises of its mottle there, and `bed` is that of
/// its bands.
#[inline(always)]
fn varied(look: u32, [light, warmth, bed]: [i32; 3]) -> IVec3 {
    let [mottle, bands] = [look >> 24 & 15, look >> 28].map(|amount| amount as i32);
    let change = mottle * (light * IVec3::new(8, 7, 6) + warmth * IVec3::new(3, 1, -1))
        + bands * bed * IVec3::new(6, 8, 9);
    ((rgb(look) * (65_536 + change)) >> 16i32).clamp(IVec3::ZERO, IVec3::splat(255))
}

/// Lays the four materials over row `y`. `beds` is the noise of the bands, which runs along the height.
#[inline(always)]
fn coat(params: &Coat, beds: &Lattice, [opacities, heights]: [&[i32]; 2], y: u32, row: &mut [u32]) {
    let position = |at: u32, octave: usize| (at * params.noise_steps[octave]) >> 8;
    let lattices = [0, 1, 2].map(|octave| {
        Lattice::row(params.noise_key, position(y, octave), position(row.len() as u32, octave))
    });
    for (x, word) in row.iter_mut().enumerate() {
        let mut noise = IVec4::ZERO;
        let mut bed = 0;
        if params.varies {
            let [broad, middle, fine] =
                [0, 1, 2].map(|octave| lattices[octave].at(position(x as u32, octave)));
            noise = broad + middle + fine;
            let height = ((heights[x] >> params.bands.x) as u32).wrapping_mul(params.bands.y) >> 8;
            let height = height.wrapping_add_signed(2 * broad.w + (middle.w >> 1));
            bed = beds.at(height & 0xffff).x + beds.at(height >> 2 & 0xffff).y;
        }
        let mut colour =
            if params.is_first { varied(params.first, [noise.w, noise.z, bed]) } else { rgb(*word) };
        let laid = (opacities[x] as u32 & params.laid_bytes).to_le_bytes().map(i32::from);
        for (byte, opacity) in laid.into_iter().enumerate().filter(|pair| pair.1 > 0) {
            let over = varied(params.looks[byte], [noise[byte], noise[(byte + 1) % 4], bed]);
            colour = (colour * (255 - opacity) + over * opacity + 127) / 255;
        }
        *word = colour.dot(IVec3::new(1, 256, 65_536)) as u32;
    }
}
