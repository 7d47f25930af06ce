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

/// Declares the host's side of a WGSL uniform struct of the same name, whose layout a test compares with it.
macro_rules! uniform {
    ($visibility:vis struct $name:ident { $($field:ident: $kind:ty),* $(,)? }) => {
        #[derive(Clone, Copy, Default, encase::ShaderType)]
        $visibility struct $name { $(pub $field: $kind),* }

        #[cfg(test)]
        impl $name {
            pub(crate) fn layout() -> $crate::gpu::shader::Layout {
                use encase::ShaderType;
                let fields = [$((stringify!($field), stringify!($kind))),*].into_iter().enumerate();
                let fields = fields.map(|(index, (name, kind))| (name, kind, Self::METADATA.offset(index)));
                (stringify!($name), Self::min_size().get(), fields.collect())
            }
        }
    };
}
pub(crate) use uniform;

/// A struct's name and size, and each field's name, type and offset.
#[cfg(test)]
pub(crate) type Layout = (&'static str, u64, Vec<(&'static str, &'static str, u64)>);

/// A uniform as the shader reads it.
pub(crate) fn uniform_bytes(value: &(impl ShaderType + WriteInto)) -> Vec<u8> {
    let mut buffer = encase::UniformBuffer::new(Vec::new());
    buffer.write(value).expect("a Vec grows to fit");
    buffer.into_inner()
}
