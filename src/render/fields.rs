//! Fields that colour the ground, as textures: its colour and its water, and what the viewer lays over it.

use wgpu::{TextureFormat, TextureView};

use super::relief;
use super::resources::{PipelineSpec, Resources, mipmapped, size_of_view};
use super::scene::Ground;
use crate::base::Result;
use crate::compute::{Field, Shader, shader};

const SHADER: Shader = shader!("render/field");
/// In sRGB, from a field's lowest value to its highest. They grow lighter all the way.
pub const FALSE_COLOURS: [[u8; 3]; 4] = [[58, 24, 110], [36, 118, 170], [72, 196, 126], [250, 232, 72]];

/// A field, and how it is shown on the ground.
#[derive(Clone, Copy)]
pub enum Overlay<F> {
    /// As strongly as its value, from 0 to 1.
    Tint(F),
    FalseColour(F),
}

impl<F> Overlay<F> {
    pub fn field(&self) -> &F {
        let (Self::Tint(field) | Self::FalseColour(field)) = self;
        field
    }

    pub fn with<G>(&self, field: G) -> Overlay<G> {
        if matches!(self, Self::Tint(_)) { Overlay::Tint(field) } else { Overlay::FalseColour(field) }
    }
}

impl<'a> Overlay<&'a Field> {
    /// The field, if its colours span its own range.
    pub fn measured(self) -> Option<&'a Field> {
        if let Self::FalseColour(field) = self { Some(field) } else { None }
    }
}

/// What a field's words are.
#[derive(Clone, Copy, PartialEq)]
pub enum Texel {
    /// A number. With a range, which must be the frame's, that becomes 0 to 1.
    Value(Option<[f32; 2]>),
    /// Three bytes, in sRGB or as they are.
    Colour,
    Shares,
    /// A depth, at the frame's scale of heights.
    Depth(f32),
}

/// One field's texture, remade when that changes.
#[derive(Default)]
pub struct FieldPass {
    pub texture: Option<TextureView>,
    /// The field's version, and how it was read.
    made_from: Option<(Option<u64>, Texel)>,
}

impl FieldPass {
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        resources: &Resources,
        field: Option<&Ground>,
        texel: Texel,
    ) -> Result<()> {
        let Some(field) = field else {
            *self = Self::default();
            return Ok(());
        };
        if self.made_from.replace((field.version, texel)) == Some((field.version, texel)) {
            return Ok(());
        }
        let texels = relief::texels(field.size, false);
        let (entry, format) = match texel {
            Texel::Value(_) => ("field", TextureFormat::R16Float),
            Texel::Colour => ("colours", TextureFormat::Rgba8UnormSrgb),
            Texel::Shares => ("bytes", TextureFormat::Rgba8Unorm),
            Texel::Depth(_) => ("depths", TextureFormat::Rgba16Float),
        };
        let spec = PipelineSpec::filling(SHADER, entry, format);
        self.texture.take_if(|old| size_of_view(old) != texels);
        let texture =
            self.texture.get_or_insert_with(|| mipmapped(&resources.gpu, "field", texels, spec.format));
        let spec = spec.switch("SCALED", matches!(texel, Texel::Value(Some(_))));
        relief::summarise(encoder, resources, spec, field, relief::block(field.size, false), texture)
    }
}
