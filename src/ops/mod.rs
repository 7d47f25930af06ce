//! Every op. Each is one file here, and its kernels are one file of the same name in `wgsl/ops`.

mod context;
mod effects;
pub mod mask;
mod op;
mod source;

pub use context::{Context, History, Setup, State};
pub use effects::{CELLS, Change, Effects, FLOW, Follow, HEIGHT, Layer, format_of};
pub use op::{AnyOp, Common, Declaration, Generations, Ignored, Op};
pub use source::Source;

/// What most ops use.
mod prelude {
    pub(super) use super::{CELLS, Change, Effects, FLOW, Follow, HEIGHT, Layer};
    pub(super) use super::{Context, Generations, History, Ignored, Op, Setup, Source, State};
    pub(super) use crate::base::{Fixed, Format, Key, Result, Size, choice, refuse};
    pub(super) use crate::compute::{Backend, cpu, gpu, vectorised};
    pub(super) use crate::compute::{
        Footprint, Kernel, Shader, Strips, kernel_shader, point_shader, uniform,
    };
    pub(super) use crate::params::{Changes, HEIGHTS, Params, Stated, check_order, params};
}

/// Declares each op's module, and lists it. The module's name is the op's, and is hashed into its randomness.
macro_rules! ops {
    ($($folder:ident { $($name:ident::$op:ident,)* })*) => {
        $(#[allow(clippy::module_inception, reason = "`cells` is an op")] pub mod $folder { $(pub mod $name;)* })*

        pub static OPS: std::sync::LazyLock<Vec<Declaration>> = std::sync::LazyLock::new(|| {
            vec![$($(Declaration::of::<$folder::$name::$op>(stringify!($name)),)*)*]
        });
    };
}

ops! {
    height {
        reset::Reset,
        random::Random,
        fault::Fault,
        smooth::Smooth,
        noise::Noise,
        erode::Erode,
        thermal::Thermal,
        remap::Remap,
        clamp::Clamp,
        terrace::Terrace,
        falloff::Falloff,
        import::Import,
    }
    cells {
        cells::SeedCells,
        islands::Islands,
        life::Life,
        pattern::PutPattern,
    }
    layout {
        dungeon::BuildDungeon,
        cave::Cave,
        level::BuildLevel,
    }
}
