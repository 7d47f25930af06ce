//! Turns the fields that colour the ground into textures: its colour, its water, and what the viewer lays over it.
//! A texture can be filtered and has mipmaps, which a field's buffer does not.

use wgpu::{TextureFormat, TextureView};

use super::gpu_field::GpuField;
use super::relief;
use super::resources::{PipelineSpec, Resources, mipmapped, texture_size};
use crate::base::Result;
use crate::compute::{Shader, shader};

const SHADER: Shader = shader!("render/field");

/// What a field's words mean, which decides the texels that they become.
#[derive(Clone, Copy, PartialEq)]
pub enum Texel {
    /// A fixed-point number. If a range is given, which must be the frame's `overlay_range`, it is scaled to 0 to 1.
    Value(Option<[f32; 2]>),
    /// Red, green and blue bytes, in sRGB.
    Colour,
    /// Three bytes that are weights, and are used as they are.
    Weights,
    /// A depth of water. The number must be the frame's `height_scale`.
    Depth(f32),
}

/// One field's texture, which is made again when the field changes.
#[derive(Default)]
pub struct FieldPass {
    pub texture: Option<TextureView>,
    /// The field's version, and how it was read.
    made_from: Option<(Option<u64>, Texel)>,
}

impl FieldPass {
    /// Brings the texture up to date. With no field, there is no texture.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        resources: &Resources,
        field: Option<&GpuField>,
        texel: Texel,
    ) -> Result<()> {
        let Some(field) = field else {
            *self = Self::default();
            return Ok(());
        };
        let sources = Some((field.version, texel));
        if self.made_from == sources {
            return Ok(());
        }
        self.made_from = sources;
        let texels = relief::base_size(field.size, false);
        let (entry, format) = match texel {
            Texel::Value(_) => ("field", TextureFormat::R16Float),
            Texel::Colour => ("colours", TextureFormat::Rgba8UnormSrgb),
            Texel::Weights => ("bytes", TextureFormat::Rgba8Unorm),
            Texel::Depth(_) => ("depths", TextureFormat::Rgba16Float),
        };
        let spec = PipelineSpec::filling(SHADER, entry, format);
        self.texture.take_if(|old| texture_size(old) != texels);
        let texture =
            self.texture.get_or_insert_with(|| mipmapped(&resources.gpu, "field", texels, spec.format));
        let spec = spec.switch("SCALED", matches!(texel, Texel::Value(Some(_))));
        relief::summarise(encoder, resources, spec, field, relief::block_side(field.size, false), texture)
    }
}
