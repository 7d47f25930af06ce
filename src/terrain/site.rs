//! Sites: the places that a recipe names, such as where a town stands.

use glam::DVec2;
use serde::Serialize;

/// A variable that is a place, as a point on the ground.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// The variable's name.
    pub name: String,
    /// The lengths east and south of the north-west point, and the ground's height there. A site beyond the grid has the
    /// height of the nearest point on it.
    pub position: [f64; 3],
}

impl Site {
    /// The lengths east and south of the north-west point.
    pub(crate) fn at(&self) -> DVec2 {
        DVec2::from_slice(&self.position)
    }
}
