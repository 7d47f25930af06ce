//! The op `material`, which paints what the ground is made of.
//!
//! The op's parameters are the [`Material`] itself. That is declared in [`crate::ops::paint`], because the world's
//! state keeps it after the step has run.

pub use crate::ops::paint::Material;
use crate::ops::prelude::*;
use crate::params::Colour;

/// The most `material` steps in a recipe, which is room for twenty cover parts. Each takes a byte at every point.
const MAX_MATERIALS: usize = 128;
/// The most bytes in a material's name.
const MAX_NAME_LENGTH: usize = 64;

impl Op for Material {
    fn effects(&self) -> Effects<'_> {
        Effects {
            components: vec![Component::Paint],
            takes_mask: true,
            scratch_words: 1,
            ..Effects::default()
        }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), ..Capabilities::default() }
    }

    fn check(&self) -> Result<()> {
        let is_allowed =
            |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-".contains(&byte);
        if !(1..=MAX_NAME_LENGTH).contains(&self.name.len()) || !self.name.bytes().all(is_allowed) {
            let allowed = format!("use up to {MAX_NAME_LENGTH} lower-case letters, digits, _ and -");
            refuse!(about "name": "`{}` cannot name a material, which names a file: {allowed}", self.name);
        }
        Ok(())
    }

    fn prepare(&self, _: &Setup, planned: &Planned) -> Result<()> {
        if planned.earlier_steps >= MAX_MATERIALS {
            refuse!(OverLimit: "a recipe may paint at most {MAX_MATERIALS} materials");
        }
        Ok(())
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        if cx.state.terrain().paint().takes_as_base(self) && cx.weights.is_some() {
            let message =
                "with stacking = replace the first material covers everything, so its mask is ignored";
            cx.warn(Warning::new(WarningKind::Ignored, message).about_parameter("mask"));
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
