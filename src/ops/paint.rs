//! The materials that are painted on the ground, and how strongly each shows at each point.
//!
//! The op `material` adds to the [`Paint`], the world's state keeps it, and `art::land` turns it into colours and
//! weight maps. The kernel here is the twin of `wgsl/ops/material.wgsl`.

use std::sync::Arc;

use crate::base::{Packing, Result, Size};
use crate::compute::cpu::{self, WHOLE};
use crate::compute::{Executor, Field, Kernel, Shader, shader, uniform};
use crate::params::{Colour, params};

params! {
    /// Paints a material over the earlier ones, as strongly as its mask. The first covers everything, and replaces the
    /// climate.
    pub struct Material {
        /// the material's name; steps with the same name share one weight map
        name: Arc<str> = Arc::<str>::from("grass");
        /// the material's colour; if left out, that of grass, earth, sand, snow or road if the name holds that word,
        /// and otherwise the grey of rock
        colour: Option<Colour>;
        /// how much the colour varies from place to place
        mottle: f64 = 0.0, in 0.0..=1.0;
        /// how much the colour varies with the height, as beds of rock do
        bands: f64 = 0.0, in 0.0..=1.0;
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
const OPACITIES_PER_FIELD: usize = 4;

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

/// Layers of materials on the ground.
#[derive(Clone, Default)]
pub struct Paint {
    /// The materials, from the bottom layer up.
    pub materials: Vec<Material>,
    /// How far each material but the first hides those under it, from 0 to 255. Each has a byte of a field's words,
    /// from the lowest byte up. There is at least one field as soon as there is a material.
    pub opacities: Vec<Field>,
}

impl Paint {
    /// Paints a material over the others, as strongly as `weights`, which run from 0 to 1. With no weights it covers
    /// everything, as the first material always does.
    pub async fn add(
        &mut self,
        executor: &mut Executor,
        material: Material,
        weights: Option<&Field>,
        size: Size,
    ) -> Result<()> {
        let index = self.materials.len().saturating_sub(1);
        let field = index / OPACITIES_PER_FIELD;
        if field == self.opacities.len() {
            size.check_holds_heights()?;
            self.opacities.push(executor.zeros("opacities", size, Packing::WORD)?);
        }
        if !self.materials.is_empty() {
            let byte = (index % OPACITIES_PER_FIELD) as u32;
            let kernel = Opacity { shift: 8 * byte, is_opaque: weights.is_none() };
            executor.run(&kernel, weights.as_slice(), &mut self.opacities[field]).await?;
        }
        self.materials.push(material);
        Ok(())
    }
}

uniform! {
    /// The kernel that writes one material's opacity into its byte of each word. Its input is the weights.
    struct Opacity {
        /// The position of the byte's lowest bit.
        shift: u32,
        /// Whether the material covers everything, in which case the kernel has no input.
        is_opaque: bool,
    }
}

impl Kernel for Opacity {
    const SHADER: Shader = shader!("ops/material");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [weights, ..] = job.inputs;
        job.points(|at, others: u32| {
            let weight = if self.is_opaque { WHOLE } else { weights.at(at).clamp(0, WHOLE as i32) as u32 };
            others | ((weight * 255 + WHOLE / 2) >> 16) << self.shift
        })
    }
}
