//! Fields that colour the ground, as textures: the road, and what the viewer lays over it.

use wgpu::{TextureFormat, TextureView};

use super::relief;
use super::resources::{PipelineSpec, Resources, mipmapped, size_of_view};
use super::scene::Ground;
use crate::base::Result;
use crate::compute::{Field, Shader, shader};

const SHADER: Shader = shader!("render/field", "common/frame", "common/ground");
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

/// One field's texture, remade when that changes.
#[derive(Default)]
pub struct FieldPass {
    pub texture: Option<TextureView>,
    /// The field's version, and the range that it was scaled from.
    made_from: Option<(Option<u64>, Option<[f32; 2]>)>,
}

impl FieldPass {
    /// With a `range`, which must be the frame's, that becomes 0 to 1.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        resources: &Resources,
        field: Option<&Ground>,
        range: Option<[f32; 2]>,
    ) -> Result<()> {
        let Some(field) = field else {
            *self = Self::default();
            return Ok(());
        };
        if self.made_from.replace((field.version, range)) == Some((field.version, range)) {
            return Ok(());
        }
        let texels = relief::texels(field.size, false);
        let spec = PipelineSpec::filling(SHADER, "field", TextureFormat::R16Float);
        self.texture.take_if(|old| size_of_view(old) != texels);
        let texture =
            self.texture.get_or_insert_with(|| mipmapped(&resources.gpu, "field", texels, spec.format));
        let spec = spec.switch("SCALED", range.is_some());
        relief::summarise(encoder, resources, spec, field, relief::block(field.size, false), texture)
    }
}
