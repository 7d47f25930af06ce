//! Joining adjacent tiles into one ground.
//!
//! Each tile is laid where its georeference says, on the pixel grid of the first. Nothing is resampled, so the tiles must
//! have one coordinate system, one pixel size and one grid. The ground is the rectangle around them all.
//!
//! Tiles may overlap, as SRTM's do by a row. Where they disagree the higher value is taken, which depends on no order.
//! Points that no tile covers are voids. Each tile's voids are found before the tiles are joined, since each may have its
//! own mark for them. Voids are filled, and heights scaled, only afterwards, so neither leaves a seam.

use glam::{DMat2, DVec2, I64Vec2};

use super::tiles::Tile;
use super::{Georeference, Samples, checked_size};
use crate::base::{Result, Size, refuse, zeroed};

/// The share of a pixel by which rounded coordinates may put a tile off the grid.
const SLACK: f64 = 0.1;
/// The share by which the rounded pixel sizes of two small tiles may differ.
const STEP_SLACK: f64 = 1e-4;
/// Tiles that cover less of their rectangle than one part in so many are not neighbours.
const SPARSEST: usize = 4;
/// The most points that all tiles may hold together, which is twice those of the largest ground. Every tile is kept until
/// they are joined, so this bounds the memory that overlapping tiles take.
const MOST_POINTS: usize = 2 * (Size::MAX_HEIGHTS_SIDE as usize).pow(2);
/// The command that joins tiles which must be resampled to fit.
const WARP: &str = "join them with `gdalwarp -r bilinear TILES… joined.tif`";

/// A tile, and the column and row of its north-west point on the first tile's grid.
struct Placed {
    tile: Tile,
    corner: I64Vec2,
}

impl Placed {
    /// The column and row just past its south-east point.
    fn end(&self) -> I64Vec2 {
        self.corner + self.tile.samples.size.sides().as_i64vec2()
    }

    fn covers(&self, other: &Self) -> bool {
        self.corner.cmple(other.corner).all() && self.end().cmpge(other.end()).all()
    }
}

/// The tiles that have been read so far.
#[derive(Default)]
pub struct Mosaic(Vec<Placed>);

fn place_of(tile: &Tile) -> Result<&Georeference> {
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
fn check_systems(one: &Tile, other: &Tile) -> Result<()> {
    if !place_of(one)?.has_system_of(place_of(other)?) {
        refuse!("{} and {} are in different coordinate systems: {WARP}", one.name, other.name);
    }
    Ok(())
}

/// The warning for two tiles whose coordinate systems have different names, and so may differ.
fn doubt_of_systems(one: &Tile, other: &Tile) -> Option<String> {
    let [keys, other_keys] =
        [one, other].map(|tile| tile.samples.georeference.as_ref().map(|place| &place.keys));
    let [name, other_name] = keys?.differing_names(other_keys?)?;
    Some(format!(
        "{} is in `{name:.80}` and {} in `{other_name:.80}`, which were taken as one coordinate system: if not, {WARP}",
        one.name, other.name
    ))
}

/// The column and row of a tile's north-west point on the grid of the `first`, if the two fit together.
fn corner_of(tile: &Tile, first: &Tile) -> Result<I64Vec2> {
    let (grid, place) = (place_of(first)?, place_of(tile)?);
    let both = format!("{} and {}", first.name, tile.name);
    if first.samples.full_scale != tile.samples.full_scale {
        refuse!(
            "{both} do not both hold heights, or codes of one depth: if they hold heights, give numbers=heights"
        );
    }
    let [first_unit, unit] = [first, tile].map(|tile| tile.samples.unit.unwrap_or(1.0));
    if (unit / first_unit - 1.0).abs() > STEP_SLACK {
        refuse!(
            "{both} have heights in different units, of {first_unit:.4} m and {unit:.4} m: convert one of them"
        );
    }
    let to_grid = grid.pixels_of(place);
    let step_slack = STEP_SLACK.min(SLACK / f64::from(tile.samples.size.sides().max_element()));
    if !to_grid.matrix2.abs_diff_eq(DMat2::IDENTITY, step_slack) {
        let [one, other] = [grid, place].map(Georeference::pixel_size);
        refuse!("{both} have pixels of different sizes or directions, {one} and {other}: {WARP}");
    }
    let corner = to_grid.translation.round();
    let misfit = (to_grid.translation - corner).abs().max_element();
    if misfit > SLACK {
        refuse!("{both} are not on one grid, but {misfit:.2} of a pixel off it: {WARP}");
    }
    // A corner so far away is refused for the ground's size, and this keeps that sum from overflowing.
    Ok(corner.clamp(DVec2::splat(-1e12), DVec2::splat(1e12)).as_i64vec2())
}

impl Mosaic {
    /// Adds a tile, or refuses one that does not fit with the others.
    pub fn add(&mut self, tile: Tile) -> Result<()> {
        // A tile that states no system fits any other, so the first cannot stand for them all.
        for old in &self.0 {
            check_systems(&old.tile, &tile)?;
        }
        let corner = match self.0.first() {
            Some(first) => corner_of(&tile, &first.tile)?,
            None => I64Vec2::ZERO,
        };
        let new = Placed { tile, corner };
        if let Some(old) = self.0.iter().find(|old| old.covers(&new) || new.covers(old)) {
            refuse!(
                "{} and {} cover the same ground, and tiles must lie side by side",
                old.tile.name,
                new.tile.name
            );
        }
        self.0.push(new);
        self.bounds()?;
        if self.points() > MOST_POINTS {
            let name = self.name();
            refuse!(
                "{name} hold more than {MOST_POINTS} points, twice the largest ground: give tiles that overlap less"
            );
        }
        Ok(())
    }

    /// The number of points in all tiles together. Where tiles overlap, each one's points count.
    fn points(&self) -> usize {
        self.0.iter().map(|placed| placed.tile.samples.size.area()).fold(0, usize::saturating_add)
    }

    /// Makes voids of each tile's own mark for no data, where it does not declare one.
    fn find_undeclared_voids(&mut self) {
        let lowest = self.0.iter().filter_map(|placed| placed.tile.samples.lowest_height()).reduce(f32::min);
        for placed in &mut self.0 {
            placed.tile.samples.find_undeclared_voids(lowest);
        }
    }

    /// What messages call the ground.
    fn name(&self) -> String {
        match &self.0[..] {
            [] => String::new(),
            [only] => only.tile.name.clone(),
            [one, other] => format!("{} and {}", one.tile.name, other.tile.name),
            [one, others @ ..] => format!("{} and {} other tiles", one.tile.name, others.len()),
        }
    }

    /// The north-west corner and the size of the rectangle around the tiles.
    fn bounds(&self) -> Result<(I64Vec2, Size)> {
        let start = self.0.iter().map(|placed| placed.corner).fold(I64Vec2::MAX, I64Vec2::min);
        let sides = self.0.iter().map(Placed::end).fold(I64Vec2::MIN, I64Vec2::max) - start;
        let size = checked_size(sides.x, sides.y);
        Ok((start, size.map_err(|error| error.at(format_args!("the ground of {}", self.name())))?))
    }

    /// The tiles' warnings. One that they all have is given once, and any other names its tile.
    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for Placed { tile, .. } in &self.0 {
            for warning in &tile.samples.warnings {
                if !self.0.iter().all(|other| other.tile.samples.warnings.contains(warning)) {
                    warnings.push(format!("in {}, {warning}", tile.name));
                } else if !warnings.contains(warning) {
                    warnings.push(warning.clone());
                }
            }
        }
        let doubt = |one: &Placed| self.0.iter().find_map(|other| doubt_of_systems(&one.tile, &other.tile));
        warnings.extend(self.0.iter().find_map(doubt));
        warnings
    }

    /// Lays the tiles' values on the rectangle that starts at `start`.
    fn lay(&self, start: I64Vec2, size: Size) -> Result<Samples> {
        let mut values = zeroed::<f32>(size.area())?;
        values.fill(f32::NAN);
        let mut is_covered = zeroed::<bool>(size.area())?;
        let mut widest_disagreement = 0f32;
        for Placed { tile, corner } in &self.0 {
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
    pub fn join(mut self) -> Result<Tile> {
        if self.0.len() == 1 {
            let mut only = self.0.remove(0).tile;
            only.samples.find_undeclared_voids(None);
            return Ok(only);
        }
        self.0.sort_by_key(|placed| (placed.corner.y, placed.corner.x));
        let name = self.name();
        let (start, size) = self.bounds()?;
        let area = self.points();
        if area < size.area() / SPARSEST {
            refuse!("{name} are not neighbours: they cover only {area} of the {size} points around them");
        }
        self.find_undeclared_voids();
        // The coordinates are those of the most northerly tile that states its system, whatever order the tiles came in.
        let states_system = |placed: &&Placed| {
            placed.tile.samples.georeference.as_ref().is_some_and(|place| !place.keys.directory.is_empty())
        };
        let Placed { tile: chief, corner } = self.0.iter().find(states_system).unwrap_or(&self.0[0]);
        let Samples { full_scale, unit, mut recorded_cell_size, .. } = chief.samples;
        if self.0.iter().any(|placed| placed.tile.samples.recorded_cell_size != recorded_cell_size) {
            recorded_cell_size = None;
        }
        let mut place = place_of(chief)?.reframed((start - corner).as_dvec2(), size);
        place.recorded_cell_size = recorded_cell_size;
        let georeference = Some(place);
        let samples =
            Samples { full_scale, unit, recorded_cell_size, georeference, ..self.lay(start, size)? };
        Ok(Tile { name, samples })
    }
}

#[cfg(test)]
mod tests {
    use glam::DAffine2;

    use super::*;
    use crate::import::heightmap::GeoKeys;

    /// A huge tile so many pixels to the east. It has no values, which only joining reads.
    fn huge_tile(east: f64) -> Tile {
        let size = Size { width: 16_000, height: 16_000 };
        let transform = DAffine2::from_cols_array(&[1.0, 0.0, 0.0, -1.0, east, 0.0]);
        let georeference = Some(Georeference::new(size, transform, GeoKeys::local()));
        Tile { name: format!("{east}.tif"), samples: Samples { size, georeference, ..Samples::default() } }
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
