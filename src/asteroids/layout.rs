//! The formations in which a level's asteroids can lie. `clusters` builds the first, and `walls` the others.

use crate::base::choice;

/// The key of a level's JSON that names its layout, unless that is clusters.
pub const LAYOUT_KEY: &str = "layout";
/// The key of a level's JSON that lists its choke points.
pub const CHOKES_KEY: &str = "chokes";

choice! {
    /// How the asteroids of a level lie.
    #[non_exhaustive]
    pub enum Layout {
        /// In groups, each of smaller asteroids around a larger one.
        Clusters = "clusters",
        /// In one wall from border to border.
        Belt = "belt",
        /// In one closed wall around the middle of the field.
        Ring = "ring",
        /// In two walls, with an open way between them.
        Channel = "channel",
    }
}
