//! What the ground is made of. `art::land` turns the materials into colours and weights.

use std::sync::Arc;

use crate::compute::cpu::WHOLE;
use crate::compute::{Executor, Field};
use crate::ops::prelude::*;
use crate::params::Colour;

params! {
    /// Paints a material over the earlier ones, as strongly as its mask. The first covers everything, and replaces the
    /// climate.
    pub struct Material {
        /// steps with one name share its weight map
        name: Arc<str> = Arc::<str>::from("grass");
        /// if left out, that of grass, earth, sand, snow or road if the name holds that word, and otherwise rock's grey
        colour: Option<Colour>;
        /// how much the colour varies from place to place
        mottle: f64 = 0.0, in 0.0..=1.0;
        /// how much it varies with the height, as beds of rock do
        bands: f64 = 0.0, in 0.0..=1.0;
    }
}

const MOST_STEPS: usize = 33;
const LONGEST_NAME: usize = 64;
/// In sRGB. The last is for any other name.
const USUAL_COLOURS: [(&str, [u8; 3]); 6] = [
    ("grass", [88, 110, 54]),
    ("earth", [122, 112, 78]),
    ("sand", [200, 184, 144]),
    ("snow", [236, 240, 246]),
    ("road", [184, 168, 140]),
    ("rock", [134, 128, 120]),
];

impl Material {
    pub fn rgb(&self) -> [u8; 3] {
        let usual =
            USUAL_COLOURS.iter().find(|(word, _)| self.name.contains(word)).unwrap_or(&USUAL_COLOURS[5]);
        self.colour.map_or(usual.1, |colour| colour.0)
    }
}

impl Op for Material {
    fn effects(&self) -> Effects<'_> {
        Effects { parts: vec![Part::Paint], takes_mask: true, scratch_words: 1, ..Effects::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), ..Capabilities::default() }
    }

    fn check(&self) -> Result<()> {
        let is_allowed =
            |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-".contains(&byte);
        if !(1..=LONGEST_NAME).contains(&self.name.len()) || !self.name.bytes().all(is_allowed) {
            let allowed = format!("use up to {LONGEST_NAME} lower-case letters, digits, _ and -");
            refuse!("`{}` cannot name a material, which names a file: {allowed}", self.name);
        }
        Ok(())
    }

    fn prepare(&self, _: &Setup, planned: &Planned) -> Result<()> {
        if planned.earlier_steps >= MOST_STEPS {
            refuse!("a recipe may paint at most {MOST_STEPS} materials");
        }
        Ok(())
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        if cx.state.terrain().paint().materials.is_empty() && cx.weights.is_some() {
            cx.warn(
                Warning::new(
                    WarningKind::Ignored,
                    "the first material covers everything, so its mask is ignored: paint another before it",
                )
                .about_parameter("mask"),
            );
        }
        let size = cx.state.size();
        cx.state.terrain_mut().paint_mut().add(cx.executor, self.clone(), cx.weights, size).await
    }
}

impl EditorHints for Material {
    fn suggested_values(&self, _: &State) -> Changes {
        self.changes(|material| material.colour = Some(Colour(material.rgb())))
    }
}

/// Materials, each over those before it.
#[derive(Clone, Default)]
pub struct Paint {
    pub materials: Vec<Material>,
    /// How far each but the first hides what is under it: a byte each, and four to a field. There is always one.
    pub opacities: Vec<Field>,
}

impl Paint {
    /// With no weights it covers everything.
    pub async fn add(
        &mut self,
        executor: &mut Executor,
        material: Material,
        weights: Option<&Field>,
        size: Size,
    ) -> Result<()> {
        let byte = self.materials.len().saturating_sub(1);
        if byte / 4 == self.opacities.len() {
            size.check_holds_heights()?;
            self.opacities.push(executor.zeros("opacities", size, Format::WORD)?);
        }
        if !self.materials.is_empty() {
            let kernel = Opacity { shift: 8 * (byte as u32 % 4), is_whole: weights.is_none() };
            executor.run(&kernel, weights.as_slice(), &mut self.opacities[byte / 4]).await?;
        }
        self.materials.push(material);
        Ok(())
    }
}

uniform! { struct Opacity { shift: u32, is_whole: bool } }

impl Kernel for Opacity {
    const SHADER: Shader = shader!("ops/material");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [weights, ..] = job.inputs;
        job.points(|at, others: u32| {
            let weight = if self.is_whole { WHOLE } else { weights.at(at).clamp(0, WHOLE as i32) as u32 };
            others | ((weight * 255 + WHOLE / 2) >> 16) << self.shift
        })
    }
}
