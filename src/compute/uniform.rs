//! Structs that twins read as they are, and shaders as uniforms.

use encase::ShaderType;
use encase::internal::WriteInto;
use glam::{IVec2, IVec3, IVec4, Mat3, Mat4, UVec2, UVec4, Vec2, Vec3, Vec4};

use crate::base::{Choice, Fixed, Key};

pub trait Uniform {
    /// As a shader reads it. Empty if no shader does.
    fn bytes(&self) -> Vec<u8> {
        Vec::new()
    }
}

/// Declares the host's side of the WGSL struct of the same name. Fields after a `+` are the host's alone,
/// and so is all of a unit or tuple struct.
macro_rules! uniform {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident $(($($kind:ty),*))?;) => {
        $(#[$meta])*
        $visibility struct $name $(($(pub $kind),*))?;
        impl $crate::compute::Uniform for $name {}
    };
    ($(#[$meta:meta])* $visibility:vis struct $name:ident {
        $($field:ident: $kind:ty),* $(,)?
    } $(+ { $($host:ident: $host_kind:ty),* $(,)? })?) => {
        $(#[$meta])*
        $visibility struct $name { $(pub $field: $kind,)* $($(pub $host: $host_kind,)*)? }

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

pub fn encode(value: &(impl ShaderType + WriteInto)) -> Vec<u8> {
    let mut buffer = encase::UniformBuffer::new(Vec::new());
    buffer.write(value).expect("a Vec grows to fit");
    buffer.into_inner()
}

/// A type that a uniform's field may have.
pub trait ToWgsl: Copy {
    type Wgsl;
    fn to_wgsl(self) -> Self::Wgsl;
}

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

impl<T: Choice> ToWgsl for T {
    type Wgsl = u32;
    fn to_wgsl(self) -> u32 {
        self.index() as u32
    }
}

/// A struct's name and size, and each field's name, type and offset.
#[cfg(test)]
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layout {
    pub name: &'static str,
    pub size: u64,
    pub fields: Vec<((&'static str, &'static str), u64)>,
}

#[cfg(test)]
thread_local! {
    /// The uniforms that this test has sent to shaders, so that it needs no list of them.
    pub static LAYOUTS: std::cell::RefCell<std::collections::BTreeSet<Layout>> = Default::default();
}
