//! What a world holds about its terrain, besides the heights themselves.

use std::sync::Arc;

use crate::compute::Field;
use crate::import::heightmap::Georeference;
use crate::ops::paint::Paint;
use crate::terrain::line::Line;
use crate::terrain::objects::Stand;

/// The rivers, roads, materials and objects that lie on the heights, and what else is known about the ground.
#[derive(Clone, Default)]
pub struct Terrain {
    lines: Vec<Arc<Line>>,
    paint: Paint,
    stands: Vec<Arc<Stand>>,
    georeference: Option<Georeference>,
    drained_area: Option<Field>,
}

impl Terrain {
    /// The centre lines of the rivers and roads.
    pub fn lines(&self) -> &[Arc<Line>] {
        &self.lines
    }

    pub fn add_lines(&mut self, lines: impl IntoIterator<Item = Line>) {
        self.lines.extend(lines.into_iter().map(Arc::new));
    }

    pub fn set_lines(&mut self, lines: Vec<Arc<Line>>) {
        self.lines = lines;
    }

    /// The materials that `material` steps have painted.
    pub fn paint(&self) -> &Paint {
        &self.paint
    }

    pub fn paint_mut(&mut self) -> &mut Paint {
        &mut self.paint
    }

    /// A *stand*, or group of trees or rocks, for each `scatter` step. The objects have no heights yet: those are read
    /// when they are wanted, so that they rest on the finished ground.
    pub fn stands(&self) -> &[Arc<Stand>] {
        &self.stands
    }

    pub fn add_stand(&mut self, stand: Stand) {
        self.stands.push(Arc::new(stand));
    }

    /// Adds stands that were made earlier, and shares their memory.
    pub fn add_stands(&mut self, stands: &[Arc<Stand>]) {
        self.stands.extend_from_slice(stands);
    }

    /// Removes every material, tree and rock.
    pub fn clear_cover(&mut self) {
        self.stands.clear();
        self.paint = Paint::default();
    }

    /// Where on the Earth the grid lies, if an imported file said.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.georeference.as_ref()
    }

    pub fn set_georeference(&mut self, georeference: Option<Georeference>) {
        self.georeference = georeference;
    }

    /// The number of points that drain through each point, as `erode` left it. It lasts until the heights change.
    pub fn drained_area(&self) -> Option<&Field> {
        self.drained_area.as_ref()
    }

    pub fn set_drained_area(&mut self, drained_area: Option<Field>) {
        self.drained_area = drained_area;
    }

    /// The unnamed fields that take memory here: the paint's opacities and the drained area.
    pub fn stored_fields(&self) -> impl Iterator<Item = &Field> {
        self.paint.opacities().chain(&self.drained_area)
    }
}
