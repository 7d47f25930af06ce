//! Joining adjacent tiles into one ground.
//!
//! Each tile is laid where its georeference says, on the pixel grid of the first. Nothing is resampled, so the tiles must
//! have one coordinate system, one pixel size and one grid. The ground is the rectangle around them all.
//!
//! Tiles may overlap, as SRTM's do by a row. Where they disagree the higher value is taken, which depends on no order.
//! Points that no tile covers are voids. Each tile's voids are found before the tiles are joined, since each may have its
//! own no-data value. Voids are filled, and heights scaled, only afterwards, so neither leaves a seam.

use glam::{DMat2, DVec2, I64Vec2};

use super::Georeference;
use super::input::checked_size;
use super::samples::Samples;
use super::tiles::ElevationTile;
use crate::base::{Result, SharedSort, Size, refuse, zeroed};

/// The fraction of a pixel by which rounded coordinates may put a tile off the grid.
const GRID_TOLERANCE: f64 = 0.1;
/// The fraction by which rounding may make two tiles' pixel sizes, or their height units, differ.
const SCALE_TOLERANCE: f64 = 1e-4;
/// Tiles are not neighbours if the rectangle around them has more than this many times their points.
const MAX_SPARSENESS: usize = 4;
/// The most points that all tiles may hold together, which is twice those of the largest ground. Every tile is kept until
/// they are joined, so this bounds the memory that overlapping tiles take.
const MAX_POINTS: usize = 2 * (Size::MAX_HEIGHTS_SIDE as usize).pow(2);
/// The farthest from the first tile that another's corner is put, in pixels. A tile so far away is refused for the
/// ground's size, and this keeps the sum that finds that size from overflowing.
const MAX_CORNER: f64 = 1e12;
/// The command that joins tiles which must be resampled to fit.
const WARP_ADVICE: &str = "join them with `gdalwarp -r bilinear TILES… joined.tif`";

/// A tile, and the column and row of its north-west point on the first tile's grid.
struct PlacedTile {
    tile: ElevationTile,
    corner: I64Vec2,
}

impl PlacedTile {
    /// The column and row just past the tile's south-east point.
    fn end(&self) -> I64Vec2 {
        self.corner + self.tile.samples.size.sides().as_i64vec2()
    }

    /// Whether `other` lies wholly within this tile.
    fn covers(&self, other: &Self) -> bool {
        self.corner.cmple(other.corner).all() && self.end().cmpge(other.end()).all()
    }
}

/// The tiles that have been read so far.
#[derive(Default)]
pub struct Mosaic {
    tiles: Vec<PlacedTile>,
}

/// A tile's georeference, or the error that says why it has none that it can be joined by.
fn georeference_of(tile: &ElevationTile) -> Result<&Georeference> {
    let Samples { georeference, description, full_scale, has_unused_place, .. } = &tile.samples;
    // A PNG, an EXR or a RAW file of ours records its cell size, and not where it lies.
    if let (Some(place), None) = (georeference, description) {
        return Ok(place);
    }
    if *has_unused_place {
        let problem =
            "its whole numbers were taken as codes, which cannot be joined while their heights are unknown";
        refuse!("{}: {problem}: give low and high, or numbers=heights", tile.name);
    }
    let remedy = match full_scale {
        Some(_) => {
            "a picture or a RAW file needs a world file or a .hdr, and low and high or numbers=heights"
        }
        None => "each needs a georeference, or a name such as N46E007.hgt",
    };
    refuse!("{}: nothing says where it lies, so it cannot be joined to other tiles: {remedy}", tile.name)
}

/// Refuses two tiles that are known to be in different coordinate systems.
fn check_systems(one: &ElevationTile, other: &ElevationTile) -> Result<()> {
    if !georeference_of(one)?.has_system_of(georeference_of(other)?) {
        refuse!("{} and {} are in different coordinate systems: {WARP_ADVICE}", one.name, other.name);
    }
    Ok(())
}

/// The warning for two tiles whose coordinate systems have different names, and so may differ.
fn differing_systems_warning(one: &ElevationTile, other: &ElevationTile) -> Option<String> {
    let keys = &one.samples.georeference.as_ref()?.keys;
    let other_keys = &other.samples.georeference.as_ref()?.keys;
    let [name, other_name] = keys.differing_names(other_keys)?;
    Some(format!(
        "{} is in `{name:.80}` and {} in `{other_name:.80}`, which were taken as one coordinate system: if not, {WARP_ADVICE}",
        one.name, other.name
    ))
}

/// The column and row of a tile's north-west point on the grid of the `first`, if the two fit together.
fn corner_of(tile: &ElevationTile, first: &ElevationTile) -> Result<I64Vec2> {
    let grid = georeference_of(first)?;
    let place = georeference_of(tile)?;
    let both = format!("{} and {}", first.name, tile.name);
    if first.samples.full_scale != tile.samples.full_scale {
        refuse!(
            "{both} do not both hold heights, or codes of one depth: if they hold heights, give numbers=heights"
        );
    }
    let [first_unit, unit] = [first, tile].map(|tile| tile.samples.unit.unwrap_or(1.0));
    if (unit / first_unit - 1.0).abs() > SCALE_TOLERANCE {
        refuse!(
            "{both} have heights in different units, of {first_unit:.4} m and {unit:.4} m: convert one of them"
        );
    }
    let to_grid = grid.pixels_of(place);
    let step_tolerance =
        SCALE_TOLERANCE.min(GRID_TOLERANCE / f64::from(tile.samples.size.sides().max_element()));
    if !to_grid.matrix2.abs_diff_eq(DMat2::IDENTITY, step_tolerance) {
        let [one, other] = [grid, place].map(Georeference::pixel_size);
        refuse!("{both} have pixels of different sizes or directions, {one} and {other}: {WARP_ADVICE}");
    }
    let corner = to_grid.translation.round();
    let misfit = (to_grid.translation - corner).abs().max_element();
    if misfit > GRID_TOLERANCE {
        refuse!("{both} are not on one grid, but {misfit:.2} of a pixel off it: {WARP_ADVICE}");
    }
    Ok(corner.clamp(DVec2::splat(-MAX_CORNER), DVec2::splat(MAX_CORNER)).as_i64vec2())
}

impl Mosaic {
    /// Adds a tile, or refuses one that does not fit with the others.
    pub fn add(&mut self, tile: ElevationTile) -> Result<()> {
        // A tile that states no system fits any other, so the first cannot stand for them all.
        for old in &self.tiles {
            check_systems(&old.tile, &tile)?;
        }
        let corner = match self.tiles.first() {
            Some(first) => corner_of(&tile, &first.tile)?,
            None => I64Vec2::ZERO,
        };
        let new = PlacedTile { tile, corner };
        if let Some(old) = self.tiles.iter().find(|old| old.covers(&new) || new.covers(old)) {
            refuse!(
                "{} and {} cover the same ground, and tiles must lie side by side",
                old.tile.name,
                new.tile.name
            );
        }
        self.tiles.push(new);
        self.bounds()?;
        if self.points() > MAX_POINTS {
            let name = self.name();
            refuse!(
                OverLimit: "{name} hold more than {MAX_POINTS} points, twice the largest ground: give tiles that overlap less"
            );
        }
        Ok(())
    }

    /// The number of points in all tiles together. Where tiles overlap, each one's points count.
    fn points(&self) -> usize {
        self.tiles.iter().map(|placed| placed.tile.samples.size.area()).fold(0, usize::saturating_add)
    }

    /// Makes voids of each tile's own no-data value, where it does not declare one.
    fn find_undeclared_voids(&mut self) {
        let lowest =
            self.tiles.iter().filter_map(|placed| placed.tile.samples.lowest_height()).reduce(f32::min);
        for placed in &mut self.tiles {
            placed.tile.samples.find_undeclared_voids(lowest);
        }
    }

    /// What messages call the ground.
    fn name(&self) -> String {
        match &self.tiles[..] {
            [] => String::new(),
            [only] => only.tile.name.clone(),
            [one, other] => format!("{} and {}", one.tile.name, other.tile.name),
            [one, others @ ..] => format!("{} and {} other tiles", one.tile.name, others.len()),
        }
    }

    /// The north-west corner and the size of the rectangle around the tiles.
    fn bounds(&self) -> Result<(I64Vec2, Size)> {
        let start = self.tiles.iter().map(|placed| placed.corner).fold(I64Vec2::MAX, I64Vec2::min);
        let sides = self.tiles.iter().map(PlacedTile::end).fold(I64Vec2::MIN, I64Vec2::max) - start;
        let size = checked_size(sides.x, sides.y)
            .map_err(|error| error.at(format_args!("the ground of {}", self.name())))?;
        Ok((start, size))
    }

    /// The tiles' warnings. One that they all have is given once, and any other names its tile.
    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for PlacedTile { tile, .. } in &self.tiles {
            for warning in &tile.samples.warnings {
                if !self.tiles.iter().all(|other| other.tile.samples.warnings.contains(warning)) {
                    warnings.push(format!("in {}, {warning}", tile.name));
                } else if !warnings.contains(warning) {
                    warnings.push(warning.clone());
                }
            }
        }
        let doubt = |one: &PlacedTile| {
            self.tiles.iter().find_map(|other| differing_systems_warning(&one.tile, &other.tile))
        };
        if let Some(warning) = self.tiles.iter().find_map(doubt) {
            warnings.push(warning);
        }
        warnings
    }

    /// Copies the tiles' values into one grid of `size`, whose north-west point is at `start` on the first
    /// tile's grid.
    fn lay(&self, start: I64Vec2, size: Size) -> Result<Samples> {
        let mut values = zeroed::<f32>(size.area())?;
        values.fill(f32::NAN);
        let mut is_covered = zeroed::<bool>(size.area())?;
        let mut widest_disagreement = 0f32;
        for PlacedTile { tile, corner } in &self.tiles {
            let [west, north] = (corner - start).to_array().map(|index| index as usize);
            let rows = tile.samples.values.chunks_exact(tile.samples.size.width as usize);
            for (y, row) in (north..).zip(rows) {
                let first = y * size.width as usize + west;
                is_covered[first..first + row.len()].fill(true);
                for (old, new) in values[first..].iter_mut().zip(row) {
                    // `max` passes over a NaN, so a void gives way to a value and disagrees with none.
                    widest_disagreement = widest_disagreement.max((*old - new).abs());
                    *old = old.max(*new);
                }
            }
        }
        let mut warnings = self.warnings();
        if widest_disagreement > 0.0 {
            warnings.push(format!(
                "the tiles differ by up to {widest_disagreement} where they overlap, and the higher value was taken"
            ));
        }
        let uncovered = is_covered.iter().filter(|is_covered| !**is_covered).count();
        if uncovered > 0 {
            warnings.push(format!(
                "no tile covers {uncovered} of the {size} points, which are voids: is a tile missing?"
            ));
        }
        Ok(Samples { warnings, ..Samples::new(size, values, None) })
    }

    /// The ground that the tiles make. There must be at least one.
    pub fn join(mut self) -> Result<ElevationTile> {
        if self.tiles.len() == 1 {
            let mut only = self.tiles.remove(0).tile;
            only.samples.find_undeclared_voids(None);
            return Ok(only);
        }
        self.tiles.order_by_key(|placed| (placed.corner.y, placed.corner.x));
        let name = self.name();
        let (start, size) = self.bounds()?;
        let area = self.points();
        if area < size.area() / MAX_SPARSENESS {
            refuse!("{name} are not neighbours: they cover only {area} of the {size} points around them");
        }
        self.find_undeclared_voids();
        // The coordinates are those of the most northerly tile that states its system, whatever order the tiles came in.
        let states_system = |placed: &&PlacedTile| {
            placed.tile.samples.georeference.as_ref().is_some_and(|place| !place.keys.is_empty())
        };
        let PlacedTile { tile: reference, corner } =
            self.tiles.iter().find(states_system).unwrap_or(&self.tiles[0]);
        let Samples { full_scale, unit, mut recorded_cell_size, .. } = reference.samples;
        if self.tiles.iter().any(|placed| placed.tile.samples.recorded_cell_size != recorded_cell_size) {
            recorded_cell_size = None;
        }
        let mut place = georeference_of(reference)?.reframed((start - corner).as_dvec2(), size);
        place.recorded_cell_size = recorded_cell_size;
        let georeference = Some(place);
        let samples =
            Samples { full_scale, unit, recorded_cell_size, georeference, ..self.lay(start, size)? };
        Ok(ElevationTile { name, samples })
    }
}

#[cfg(test)]
mod tests {
    use glam::DAffine2;

    use super::*;
    use crate::import::heightmap::GeoKeys;

    /// A huge tile so many pixels to the east. It has no values, which only joining reads.
    fn huge_tile(east: f64) -> ElevationTile {
        let size = Size { width: 16_000, height: 16_000 };
        let transform = DAffine2::from_cols_array(&[1.0, 0.0, 0.0, -1.0, east, 0.0]);
        let georeference = Some(Georeference::new(size, transform, GeoKeys::local()));
        ElevationTile {
            name: format!("{east}.tif"),
            samples: Samples { size, georeference, ..Samples::default() },
        }
    }

    #[test]
    fn overlapping_tiles_are_refused_once_they_hold_twice_the_largest_ground() {
        let mut mosaic = Mosaic::default();
        mosaic.add(huge_tile(0.0)).unwrap();
        mosaic.add(huge_tile(1.0)).unwrap();
        let message = mosaic.add(huge_tile(2.0)).unwrap_err().to_string();
        assert!(message.contains("twice the largest ground"), "{message}");
    }
}
