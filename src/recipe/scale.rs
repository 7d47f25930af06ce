//! How many points a recipe's grid has, and how far apart they are.

use super::{Recipe, Step};
use crate::base::{Result, Size, refuse};
use crate::import::heightmap::Georeference;
use crate::ops::HEIGHT;
use crate::params::{Kind, LENGTHS, Param};

/// The least and the greatest cell size, which is the length between neighbouring points.
pub const CELL_SIZES: [f64; 2] = [0.0001, 32_767.0];
/// The least and the greatest extent, which is the length of the grid's longer side.
pub const EXTENTS: [f64; 2] = [CELL_SIZES[0], *LENGTHS.end()];
pub(super) const CELL_SIZE: Param =
    Param::bare("cell_size", Kind::Real { min: CELL_SIZES[0], max: CELL_SIZES[1] });
pub(super) const EXTENT: Param = Param::bare("extent", Kind::Real { min: EXTENTS[0], max: EXTENTS[1] });

/// The two ways in which a recipe can give its scale. Each follows from the other and the size.
#[derive(Clone, Copy, Debug)]
pub(super) enum Scale {
    CellSize(f64),
    Extent(f64),
}

impl Recipe {
    /// The steps in the order in which their files may set the grid. Those on the heights come first, so a file that is
    /// loaded into a named field, such as a mask, sets it only if no terrain does.
    fn sizing_steps(&self) -> impl Iterator<Item = &Step> {
        let on_heights = |wanted| self.enabled_steps().filter(move |step| (&*step.field == HEIGHT) == wanted);
        on_heights(true).chain(on_heights(false))
    }

    /// Where on the Earth the first imported file lies, of those that say.
    fn georeference(&self) -> Option<Georeference> {
        self.sizing_steps().find_map(Step::georeference)
    }

    /// The recipe's size, or else the one that its first pattern or heightmap asks for.
    pub(crate) fn grid_size(&self) -> Result<Size> {
        if let Some(size) = self.size {
            return Ok(size);
        }
        let asked_by = |step: &Step| match step.georeference() {
            // An elevation model's pixels may be oblong on the ground, so its grid is resized to make them square.
            Some(ground) if self.stated_cell_size().is_none() => Some(Ok(ground.square_size())),
            _ => step.grid_size(),
        };
        let asked = self.sizing_steps().find_map(asked_by).unwrap_or(Ok(Size::default()))?;
        match self.cell_settings().grid {
            Some(suffix) => Ok(suffix.size(asked)),
            None => Ok(asked),
        }
    }

    /// The distance between neighbouring points, in the unit of the heights. It follows from the extent, if that is
    /// set. With neither it is that of the first georeferenced import, in metres, which reads the file; or else 1.
    pub fn cell_size(&self) -> f64 {
        let of_a_file = || {
            let distance = self.georeference()?.cell_size(self.grid_size().ok()?);
            distance.is_finite().then(|| distance.clamp(CELL_SIZES[0], CELL_SIZES[1]))
        };
        match self.scale {
            Some(Scale::CellSize(distance)) => distance,
            Some(Scale::Extent(length)) => {
                length / self.grid_size().unwrap_or_default().spans().max_element()
            }
            None => of_a_file().unwrap_or(1.0),
        }
    }

    /// The cell size, if the recipe gives that and not an extent.
    pub(super) fn stated_cell_size(&self) -> Option<f64> {
        if let Some(Scale::CellSize(distance)) = self.scale { Some(distance) } else { None }
    }

    /// Whether the recipe gives a cell size or an extent, so that no file sets the scale.
    pub(crate) fn states_cell_size(&self) -> bool {
        self.scale.is_some()
    }

    /// Sets [`Recipe::cell_size`], which must be positive, in place of any extent.
    pub fn set_cell_size(&mut self, distance: f64) -> Result<()> {
        CELL_SIZE.read(&distance.into())?;
        self.scale = Some(Scale::CellSize(distance));
        Ok(())
    }

    /// The length of the longer side, if the recipe sets that. Its size then changes only the detail.
    pub fn extent(&self) -> Option<f64> {
        if let Some(Scale::Extent(length)) = self.scale { Some(length) } else { None }
    }

    /// Sets [`Recipe::extent`], which must be positive, in place of any cell size.
    pub fn set_extent(&mut self, length: f64) -> Result<()> {
        EXTENT.read(&length.into())?;
        self.scale = Some(Scale::Extent(length));
        Ok(())
    }

    /// Refuses an extent that would make the cell size too small or too large.
    pub(crate) fn check_scale(&self) -> Result<()> {
        let [least, most] = CELL_SIZES;
        if let Some(extent) = self.extent()
            && !(least..=most).contains(&self.cell_size())
        {
            let size = self.grid_size()?;
            let problem = format!("extent = {extent} at size {size} makes cells of {}", self.cell_size());
            refuse!(about "extent": "{problem}, and cell_size must be from {least} to {most}");
        }
        Ok(())
    }

    /// Changes the size so that the longer side has `side` points, and covers the same ground in more or less detail.
    pub(crate) fn set_detail(&mut self, side: u32) -> Result<()> {
        let size = self.grid_size()?;
        Size::new(side.into(), side.into())?;
        // An elevation model's ground is the same at any size.
        if self.extent().is_none() && (self.states_cell_size() || self.georeference().is_none()) {
            self.set_extent(self.cell_size() * size.spans().max_element())?;
        }
        self.size = Some(size.scaled(side));
        Ok(())
    }
}
