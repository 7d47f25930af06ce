//! Kernel parameters, which the CPU twins read as they are and shaders read as uniforms.

/// Declares the host's side of a WGSL uniform struct of the same name, whose layout a test compares with it.
macro_rules! uniform {
    ($visibility:vis struct $name:ident { $($field:ident: $kind:ty),* $(,)? }) => {
        #[derive(Clone, Copy, Default, encase::ShaderType)]
        $visibility struct $name { $(pub $field: $kind),* }

        #[cfg(test)]
        impl $name {
            pub(crate) fn layout() -> $crate::uniform::Layout {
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
