//! WGSL sources.

/// A WGSL module, joined from files under `wgsl/`. Its name stands for it.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    pub name: &'static str,
    pub source: &'static str,
}

/// Embeds the named file, after the files that it uses.
macro_rules! shader {
    ($name:literal $(, $uses:literal)*) => {
        $crate::compute::Shader {
            name: $name,
            source: concat!(
                $(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl/", $uses, ".wgsl")),)*
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl/", $name, ".wgsl")),
            ),
        }
    };
}

/// Embeds a kernel's file, after the files that every kernel may use.
macro_rules! kernel_shader {
    ($name:literal $(, $uses:literal)*) => {
        $crate::compute::shader!($name, "common/band", "common/hash", "common/field" $(, $uses)*)
    };
}

/// The same, for a file that has the `new_value` of a point.
macro_rules! point_shader {
    ($name:literal $(, $uses:literal)*) => {
        $crate::compute::kernel_shader!($name, "common/points" $(, $uses)*)
    };
}
pub(crate) use {kernel_shader, point_shader, shader};

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Shader {}

impl std::hash::Hash for Shader {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
