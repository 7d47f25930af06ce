//! Every op, which is a kind of step such as `noise`, `life` or `dungeon`.
//!
//! Each op is a module in one of the folders here, listed in `ops!` at the end of this file, and its shader has the same
//! name in `wgsl/ops`. The files beside this one are what ops have in common: start with `op.rs`.
//! `docs/architecture.md` shows how to add one.

mod capabilities;
mod context;
mod declaration;
mod effects;
pub mod mask;
pub mod mode;
mod op;
pub mod paint;
pub mod playback;
mod source;
mod standing_water;
mod state;

pub use crate::params::names::{CELLS, HEIGHT, ROAD, WATER};
pub use capabilities::{Capabilities, EditorHints, Generations, NoHints, SetsUpCells};
pub use context::{CellSettings, Context, Setup, StepTitle};
pub use declaration::{Common, Declaration, TargetField};
pub use effects::{Change, Component, Effects, Feature, Follow, Layer, format_of};
pub use op::{AnyOp, Ignored, Op, Planned};
pub use source::Source;
pub use state::{Automata, Fields, History, State};

/// The names that most ops use, for an op's file to import all at once.
mod prelude {
    pub(super) use super::capabilities::*;
    pub(super) use super::{CELLS, Change, Component, Effects, Feature, Follow, HEIGHT, WATER};
    pub(super) use super::{CellSettings, Context, History, Ignored, Op, Planned, Setup, Source, State};
    pub(super) use crate::base::{Fixed, Key, Packing, Result, Size, Warning, WarningKind, choice, refuse};
    pub(super) use crate::compute::{Backend, cpu, gpu, vectorised};
    pub(super) use crate::compute::{Footprint, Kernel, Shader, Strips, shader, uniform, wgsl_constant};
    pub(super) use crate::params::{
        Changes, FieldName, HEIGHTS, LENGTHS, Params, Place, Places, Stated, check_order, params,
    };
}

/// The name of the op whose module is written like this. A module that is named by a keyword of Rust starts with `r#`.
fn op_name(module: &'static str) -> &'static str {
    module.trim_start_matches("r#")
}

/// Declares each op's module, lists it under its menu heading, and gives it a test of its shaders. The module's name is
/// the op's, and is hashed into its randomness.
macro_rules! ops {
    ($($folder:ident { $($group:literal { $($name:ident::$op:ident,)* })* })*) => {
        $(#[allow(clippy::module_inception, reason = "`cells` is an op")] pub mod $folder { $($(pub mod $name;)*)* })*

        /// A function for each op, which starts a step.
        pub mod drafts {
            use crate::params::Draft;
            $($($(
                #[doc = concat!("Starts a step of the op `", stringify!($name), "`.")]
                pub fn $name() -> Draft<super::$folder::$name::$op> {
                    Draft::new().set::<std::sync::Arc<str>>("op", super::op_name(stringify!($name)))
                }
            )*)*)*
        }

        /// A test for each op, so that one op's failure hides no other's.
        #[cfg(feature = "cli")]
        #[cfg(test)]
        mod shader_equals_twin {
            $($($(
                #[test]
                fn $name() {
                    crate::tests::twins::check_op(super::op_name(stringify!($name)));
                }
            )*)*)*
        }

        /// The declaration of every op, in the order of the menus.
        pub static OPS: std::sync::LazyLock<Vec<Declaration>> = std::sync::LazyLock::new(|| {
            vec![$($($(Declaration::of::<$folder::$name::$op>(op_name(stringify!($name)), $group),)*)*)*]
        });
    };
}

ops! {
    height {
        "Make ground" {
            noise::Noise,
            fault::Fault,
            random::Random,
            import::Import,
            reset::Reset,
        }
        "Place" {
            area::Area,
            gradient::Gradient,
            brush::Brush,
            stamp::Stamp,
            road::Road,
        }
        "Weather" {
            erode::Erode,
            thermal::Thermal,
            smooth::Smooth,
        }
        "Reshape" {
            remap::Remap,
            curve::Curve,
            clamp::Clamp,
            terrace::Terrace,
            falloff::Falloff,
            warp::Warp,
            seamless::Seamless,
        }
        "Fields and masks" {
            formula::Formula,
            combine::Combine,
            derive::Derive,
        }
    }
    water {
        "Water" {
            hydraulic::Hydraulic,
            lakes::Lakes,
            rivers::Rivers,
        }
    }
    cover {
        "Materials and objects" {
            material::Material,
            scatter::Scatter,
        }
    }
    cells {
        "Cells" {
            cells::SeedCells,
            islands::Islands,
            life::Life,
            pattern::PutPattern,
        }
    }
    layout {
        "Maps and levels" {
            dungeon::BuildDungeon,
            cave::Cave,
            level::BuildLevel,
        }
    }
    parts {
        "Parts" {
            r#use::Use,
        }
    }
}
