//! WGSL sources, and the uniforms that the host fills for them.

use encase::ShaderType;
use encase::internal::WriteInto;

/// A WGSL module, joined from files under `wgsl/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shader {
    pub name: &'static str,
    pub source: &'static str,
}

/// Embeds the named file, after the files that it uses.
macro_rules! shader {
    ($name:literal $(, $uses:literal)*) => {
        $crate::gpu::Shader {
            name: $name,
            source: concat!(
                $(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl/", $uses, ".wgsl")),)*
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl/", $name, ".wgsl")),
            ),
        }
    };
}
pub(crate) use shader;

/// A uniform as the shader reads it.
pub(crate) fn uniform_bytes(value: &(impl ShaderType + WriteInto)) -> Vec<u8> {
    let mut buffer = encase::UniformBuffer::new(Vec::new());
    buffer.write(value).expect("a Vec grows to fit");
    buffer.into_inner()
}
