//! A kernel's parameters, as one struct that its twin reads directly and its shader reads from a uniform buffer.
//!
//! [`uniform!`] declares the Rust struct, and the `encase` crate lays its fields out by WGSL's rules. The shader
//! declares a struct of the same name, and a test checks that the names, types and offsets of their fields agree.

use encase::ShaderType;
use encase::internal::WriteInto;
use glam::{IVec2, IVec3, IVec4, Mat3, Mat4, UVec2, UVec4, Vec2, Vec3, Vec4};

use crate::base::{Choice, Fixed, Key};

/// A value that can be sent to a shader in a uniform buffer.
pub trait Uniform {
    /// The bytes that the shader reads. They are empty for a kernel whose shader has no parameters.
    fn bytes(&self) -> Vec<u8> {
        Vec::new()
    }
}

/// Declares the Rust side of the WGSL struct of the same name, with public fields, and implements [`Uniform`] for it.
///
/// In `uniform! { struct Blur { radius: u32 } + { weights: Vec<u32> } }`, the shader gets `radius`. The fields after
/// the `+` stay on the host, and so does all of a unit or tuple struct.
macro_rules! uniform {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident $(($($kind:ty),*))?;) => {
        $(#[$meta])*
        $visibility struct $name $(($(pub $kind),*))?;
        impl $crate::compute::Uniform for $name {}
    };
    ($(#[$meta:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $kind:ty),* $(,)?
    } $(+ { $($(#[$host_meta:meta])* $host:ident: $host_kind:ty),* $(,)? })?) => {
        $(#[$meta])*
        $visibility struct $name {
            $($(#[$field_meta])* pub $field: $kind,)*
            $($($(#[$host_meta])* pub $host: $host_kind,)*)?
        }

        impl $crate::compute::Uniform for $name {
            fn bytes(&self) -> Vec<u8> {
                use $crate::compute::ToWgsl;
                #[derive(encase::ShaderType)]
                struct Wgsl { $($field: <$kind as ToWgsl>::Wgsl),* }
                #[cfg(test)]
                $crate::compute::LAYOUTS.with_borrow_mut(|layouts| layouts.insert($crate::compute::Layout {
                    name: stringify!($name),
                    size: <Wgsl as encase::ShaderType>::min_size().get(),
                    fields: [$((stringify!($field), std::any::type_name::<<$kind as ToWgsl>::Wgsl>())),*]
                        .into_iter()
                        .zip((0..).map(|index| <Wgsl as encase::ShaderType>::METADATA.offset(index)))
                        .collect(),
                }));
                $crate::compute::encode(&Wgsl { $($field: self.$field.to_wgsl()),* })
            }
        }
    };
}
pub(crate) use uniform;

/// A value's bytes, laid out as WGSL lays out a uniform.
pub fn encode(value: &(impl ShaderType + WriteInto)) -> Vec<u8> {
    let mut buffer = encase::UniformBuffer::new(Vec::new());
    buffer.write(value).expect("a Vec grows to fit");
    buffer.into_inner()
}

/// A type that a uniform's field may have.
pub trait ToWgsl: Copy {
    /// The type that the shader sees.
    type Wgsl;

    fn to_wgsl(self) -> Self::Wgsl;
}

/// Implements [`ToWgsl`], either for a list of types that WGSL has as they are, or for one type with a conversion.
macro_rules! to_wgsl {
    ($($kind:ty),*) => { $(to_wgsl!($kind => $kind, |same| same);)* };
    ($kind:ty => $wgsl:ty, $convert:expr) => {
        impl ToWgsl for $kind {
            type Wgsl = $wgsl;
            fn to_wgsl(self) -> $wgsl { ($convert as fn(Self) -> $wgsl)(self) }
        }
    };
}
to_wgsl!(u32, i32, f32, UVec2, UVec4, IVec2, IVec3, IVec4, Vec2, Vec3, Vec4, Mat3, Mat4);
to_wgsl!(bool => u32, u32::from);
to_wgsl!(Fixed => i32, |fixed| fixed.0);
to_wgsl!(Key => UVec2, |key| UVec2::new(key.0, key.1));

/// A shader sees a choice as the index of its variant, from 0.
impl<T: Choice> ToWgsl for T {
    type Wgsl = u32;
    fn to_wgsl(self) -> u32 {
        self.index() as u32
    }
}

/// How a uniform's struct is laid out, for comparison with the shader's.
#[cfg(test)]
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layout {
    pub name: &'static str,
    /// The struct's size in bytes.
    pub size: u64,
    /// Each field's name and type, and its offset in bytes.
    pub fields: Vec<((&'static str, &'static str), u64)>,
}

#[cfg(test)]
thread_local! {
    /// The uniforms that this test has sent to shaders, so that it needs no list of them.
    pub static LAYOUTS: std::cell::RefCell<std::collections::BTreeSet<Layout>> = Default::default();
}
