//! The materials that are painted on the ground, and how strongly each shows at each point.
//!
//! The op `material` adds to the [`Paint`], the world's state keeps it, and `art::land` turns it into colours and
//! weight maps. Each material lies either under or over the *automatic* rock, beaches and snow, which the climate
//! puts on the finished ground. The kernel here is the twin of `wgsl/ops/material.wgsl`.

use std::sync::Arc;

use crate::base::{Packing, Result, Size, choice};
use crate::compute::cpu::{self, WHOLE};
use crate::compute::{Executor, Field, Kernel, Shader, shader, uniform};
use crate::params::{Colour, params};

choice! {
    /// Where a painted material lies among the climate's rock, beaches and snow.
    #[non_exhaustive]
    pub enum Stacking { Auto = "auto", Under = "under", Over = "over", Replace = "replace" }
}

params! {
    /// Paints a material over the earlier ones, as strongly as its mask. With no mask it leaves the climate's rock and
    /// beaches.
    pub struct Material {
        /// the material's name; steps with the same name share one weight map
        name: Arc<str> = Arc::<str>::from("grass"), as "Name";
        /// the material's colour; if left out, that of grass, earth, sand, snow or road if the name holds that word,
        /// and otherwise the grey of rock
        colour: Option<Colour>, as "Colour";
        /// how much the colour varies from place to place
        mottle: f64 = 0.0, in 0.0..=1.0, as "Mottling" in Fraction;
        /// how much the colour varies with the height, as beds of rock do
        bands: f64 = 0.0, in 0.0..=1.0, as "Banding" in Fraction;
        /// whether the material goes under or over the climate's rock, beaches and snow; auto is over with a mask and
        /// under without; replace is over, but the first material then ignores its mask and removes the climate's
        stacking: Stacking = Stacking::Auto, as "Stacking";
    }
}

/// The default colour, in sRGB, of a material whose name holds each word. The first word that matches is taken.
const DEFAULT_COLOURS: [(&str, [u8; 3]); 5] = [
    ("grass", [88, 110, 54]),
    ("earth", [122, 112, 78]),
    ("sand", [200, 184, 144]),
    ("snow", [236, 240, 246]),
    ("road", [184, 168, 140]),
];
/// The default colour, in sRGB, of a material with any other name.
const ROCK_GREY: [u8; 3] = [134, 128, 120];
/// The number of materials whose opacities share a field: one in each byte of a word.
pub const OPACITIES_PER_FIELD: usize = 4;

impl Material {
    /// The material's colour in sRGB: the one that it was given, or else the default for its name.
    pub fn rgb(&self) -> [u8; 3] {
        if let Some(colour) = self.colour {
            return colour.0;
        }
        match DEFAULT_COLOURS.iter().find(|(word, _)| self.name.contains(word)) {
            Some((_, colour)) => *colour,
            None => ROCK_GREY,
        }
    }
}

/// Materials that lie on one another.
#[derive(Clone, Default)]
pub struct Stack {
    /// The materials, from the bottom up.
    pub materials: Vec<Material>,
    /// How far each material hides those under it, from 0 to 255. Each has a byte of a field's words, from the lowest
    /// byte up.
    pub opacities: Vec<Field>,
}

impl Stack {
    /// Lays a material on top, as strongly as `weights`, which run from 0 to 1. With no weights it covers everything.
    pub async fn push(
        &mut self,
        executor: &mut Executor,
        material: Material,
        weights: Option<&Field>,
        size: Size,
    ) -> Result<()> {
        let field = self.materials.len() / OPACITIES_PER_FIELD;
        if field == self.opacities.len() {
            size.check_holds_heights()?;
            self.opacities.push(executor.zeros("opacities", size, Packing::WORD)?);
        }
        let byte = (self.materials.len() % OPACITIES_PER_FIELD) as u32;
        let kernel = Opacity { shift: 8 * byte, is_opaque: weights.is_none(), erases: false };
        executor.run(&kernel, weights.as_slice(), &mut self.opacities[field]).await?;
        self.materials.push(material);
        Ok(())
    }

    /// Rubs out every material, as strongly as `weights`, or wholly if there are none.
    async fn erase(&mut self, executor: &mut Executor, weights: Option<&Field>) -> Result<()> {
        let kernel = Opacity { shift: 0, is_opaque: weights.is_none(), erases: true };
        for opacities in &mut self.opacities {
            executor.run(&kernel, weights.as_slice(), opacities).await?;
        }
        Ok(())
    }
}

/// The materials that steps have painted on the ground.
#[derive(Clone, Default)]
pub struct Paint {
    /// The material that covers everything in place of all the climate's, if one does.
    pub base: Option<Material>,
    /// The materials under the automatic rock, beaches and snow.
    pub under: Stack,
    /// The materials over the automatic rock, beaches and snow.
    pub over: Stack,
}

impl Paint {
    /// Every painted material, from the bottom up.
    pub fn materials(&self) -> impl Iterator<Item = &Material> {
        self.base.iter().chain(&self.under.materials).chain(&self.over.materials)
    }

    /// The fields that hold the materials' opacities.
    pub fn opacities(&self) -> impl Iterator<Item = &Field> {
        self.under.opacities.iter().chain(&self.over.opacities)
    }

    /// Whether painting this material now would make it the base, which covers everything whatever its weights.
    pub fn takes_as_base(&self, material: &Material) -> bool {
        material.stacking == Stacking::Replace && self.materials().next().is_none()
    }

    /// Paints a material so that it hides the earlier ones as strongly as `weights`, which run from 0 to 1. With no
    /// weights it hides them everywhere.
    pub async fn add(
        &mut self,
        executor: &mut Executor,
        material: Material,
        weights: Option<&Field>,
        size: Size,
    ) -> Result<()> {
        if self.takes_as_base(&material) {
            size.check_holds_heights()?;
            self.base = Some(material);
            return Ok(());
        }
        let goes_under = match material.stacking {
            Stacking::Auto => weights.is_none(),
            Stacking::Under => true,
            Stacking::Over | Stacking::Replace => false,
        };
        if goes_under {
            // The upper stack was painted earlier, and so must not show where this material does.
            self.over.erase(executor, weights).await?;
            self.under.push(executor, material, weights, size).await
        } else {
            self.over.push(executor, material, weights, size).await
        }
    }
}

uniform! {
    /// The kernel that writes one material's opacity into its byte of each word. Its input is the weights.
    struct Opacity {
        /// The position of the byte's lowest bit.
        shift: u32,
        /// Whether the material covers everything, in which case the kernel has no input.
        is_opaque: bool,
        /// Whether the kernel instead fades all four bytes by the material's opacity.
        erases: bool,
    }
}

impl Kernel for Opacity {
    const SHADER: Shader = shader!("ops/material");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [weights, ..] = job.inputs;
        job.points(|at, others: u32| {
            let weight = if self.is_opaque { WHOLE } else { weights.at(at).clamp(0, WHOLE as i32) as u32 };
            let opacity = (weight * 255 + WHOLE / 2) >> 16;
            if self.erases {
                let faded = |byte: u8| ((u32::from(byte) * (255 - opacity) + 127) / 255) as u8;
                u32::from_le_bytes(others.to_le_bytes().map(faded))
            } else {
                others | opacity << self.shift
            }
        })
    }
}
