//! Every op: as a function that starts a step, and as a list for a program to read.
//!
//! ```
//! use terrakiln::steps::{self, NoiseKind, Tool};
//!
//! let mut recipe = terrakiln::Recipe::default();
//! recipe.push(steps::noise().kind(NoiseKind::Ridged).height(300.0).build()?)?;
//! let stroke = steps::stroke().tool(Tool::Raise).points(&[[0.2, 0.5], [0.8, 0.5]]).radius(12.0);
//! recipe.push(steps::brush().strokes(&[stroke]).build()?)?;
//! recipe.push(steps::smooth().passes(4).mask("slope").mask_low(30.0).build()?)?;
//!
//! let smooth = steps::all().iter().find(|op| op.name == "smooth").unwrap();
//! assert!(smooth.all_params().any(|param| param.name == "passes"));
//! # Ok::<(), terrakiln::Error>(())
//! ```

use super::Step;
pub use crate::asteroids::layout::Layout;
pub use crate::automata::Edges;
use crate::base::Result;
pub use crate::dungeon::floors::{Site, Spot};
pub use crate::dungeon::{Keys, Shape, cave::Pockets};
pub use crate::import::heightmap::{Bits, ByteOrder, Encoding, Fill, Numbers, Unit};
pub use crate::ops::cells::pattern::Mode as PatternMode;
pub use crate::ops::drafts::*;
use crate::ops::height::brush::Stroke;
pub use crate::ops::height::{
    brush::Tool, derive::MeasureKind, falloff::Outline, import::Filter, noise::NoiseKind,
};
use crate::ops::layout::dungeon::contents::{Objects, Prefabs, Things};
pub use crate::ops::layout::level::entries::BlastKind;
use crate::ops::layout::level::entries::{Asteroids, Contents, Destruction, Entities, Resources};
pub use crate::ops::paint::Stacking;
pub use crate::ops::parts::r#use::BuiltInPart;
pub use crate::ops::{Declaration, Follow, mode::Mode};
use crate::ops::{OPS, Op};
pub use crate::params::{Draft, Kind, Param};
use crate::params::{FieldName, MaskSource, setter};
pub use crate::terrain::objects::Model;

/// Every op, with its parameters.
pub fn all() -> &'static [Declaration] {
    &OPS
}

/// Declares a function that starts an entry for each kind of list of tables.
macro_rules! entries {
    ($($(#[$help:meta])* $name:ident: $kind:ty;)*) => {$(
        $(#[$help])*
        pub fn $name() -> Draft<$kind> { Draft::new() }
    )*};
}

entries! {
    /// An entry of a brush's `strokes`.
    stroke: Stroke;
    /// An entry of a dungeon's or a cave's `prefabs`.
    prefab: Prefabs;
    /// An entry of a prefab's `objects`.
    object: Objects;
    /// An entry of a dungeon's or a cave's `things`.
    thing: Things;
    /// An entry of a level's `asteroids`.
    asteroids: Asteroids;
    /// An entry of a level's `destruction`.
    destruction: Destruction;
    /// An entry of a level's `entities`.
    entities: Entities;
    /// An entry of an entity's `contents`.
    contents: Contents;
    /// An entry of a level's `resources`.
    resources: Resources;
}

/// The parameters that ops share. Only a step on heights takes a field; it, `material` and `scatter` take a mask.
impl<O: Op> Draft<O> {
    /// The field that the step changes, in place of `height`.
    pub fn field(self, name: &str) -> Self {
        self.set::<FieldName>("field", name)
    }

    setter! {
        /// Limits the step by a field, `slope`, `cells` or a formula.
        mask: MaskSource
    }
    setter! {
        /// The least value of the mask at which the step works.
        mask_low: f64
    }
    setter! {
        /// The greatest value of the mask at which the step works.
        mask_high: f64
    }
    setter! {
        /// The width of the mask's edge.
        mask_soft: f64
    }
    setter! {
        /// Makes the step work outside the mask, and not inside it.
        mask_invert: bool
    }
    setter! {
        /// `false` skips the step.
        enabled: bool
    }
    setter! {
        /// Gives this step other random numbers, and changes no other step.
        variant: u32
    }
    setter! {
        /// What the viewer calls the step.
        label: std::sync::Arc<str>
    }

    /// Checks the values against their ranges and one another.
    pub fn build(self) -> Result<Step> {
        Step::from_table(self.table.into_table())
    }
}
