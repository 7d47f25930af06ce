//! True heights as a GeoTIFF. Heights that came from somewhere on the Earth keep that place, and others get a local
//! coordinate system in metres.

use std::io::{Seek, Write};

use glam::DVec2;
use tiff::TiffResult;
use tiff::encoder::{DirectoryEncoder, TiffEncoder, TiffKindStandard, colortype::Gray32Float};
use tiff::tags::Tag;

use super::tiling::FileTile;
use crate::base::{Fixed, Grid, Size};
use crate::import::heightmap::{GDAL_METADATA, GeoKeys, Georeference, RecordedScale, UNIT_NAMES};

/// Writes one tile of `grid` as 32-bit floats. `place` is where the whole grid lies on the Earth, if it does.
pub fn write(
    grid: &Grid,
    tile: &FileTile,
    place: Option<&Georeference>,
    cell_size: f64,
    out: impl Write + Seek,
) -> TiffResult<()> {
    let [width, height] = tile.size();
    let mut encoder = TiffEncoder::new(out)?;
    let mut image = encoder.new_image::<Gray32Float>(width, height)?;
    image.rows_per_strip(1)?;
    let local = Georeference::local(grid.size, DVec2::splat(cell_size));
    let place = place.unwrap_or(&local);
    write_location(image.encoder(), place, grid.size, tile.corner())?;
    let scale = RecordedScale {
        cell_size,
        spacing: place.spacing_of_part(grid.size, tile.corner(), Size { width, height }),
        height_unit: place.height_unit.unwrap_or(1.0),
    };
    image.encoder().write_tag(Tag::from_u16_exhaustive(GDAL_METADATA), &*metadata(place, &scale))?;
    for row in tile.rows(grid.signed(), grid.size) {
        image.write_strip(&Vec::from_iter(row.iter().map(|raw| Fixed(*raw).to_f64() as f32)))?;
    }
    image.finish()
}

/// Writes the tags that say where a tile lies, and in which coordinate system. `size` is the whole grid's, and `corner`
/// is the tile's north-west point in it.
fn write_location(
    tags: &mut DirectoryEncoder<impl Write + Seek, TiffKindStandard>,
    place: &Georeference,
    size: Size,
    corner: DVec2,
) -> TiffResult<()> {
    let tag = Tag::from_u16_exhaustive;
    // A pixel is at (a·column + b·row + x, c·column + d·row + y). A grid that is not turned has the simpler tags.
    let [a, c, b, d, x, y] = place.tag_transform(size, corner).to_cols_array();
    if b == 0.0 && c == 0.0 {
        tags.write_tag(tag(GeoKeys::PIXEL_SCALE), &[a, -d, 0.0][..])?;
        tags.write_tag(tag(GeoKeys::TIE_POINTS), &[0.0, 0.0, 0.0, x, y, 0.0][..])?;
    } else {
        let rows = [[a, b, 0.0, x], [c, d, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        tags.write_tag(tag(GeoKeys::TRANSFORM), rows.as_flattened())?;
    }
    let mut keys = place.keys.clone();
    if keys.height_unit() != place.height_unit {
        keys.drop_vertical_system();
    }
    if !keys.directory.is_empty() {
        tags.write_tag(tag(GeoKeys::DIRECTORY), keys.directory.as_flattened())?;
    }
    if !keys.doubles.is_empty() {
        tags.write_tag(tag(GeoKeys::DOUBLES), &keys.doubles[..])?;
    }
    if !keys.text.is_empty() {
        // The tag holds only ASCII, and keys point into it by byte.
        let text = keys.text.replace(char::REPLACEMENT_CHARACTER, "?");
        let ascii = text.bytes().map(|byte| if matches!(byte, 1..128) { char::from(byte) } else { '?' });
        tags.write_tag(tag(GeoKeys::TEXT), &*String::from_iter(ascii))?;
    }
    Ok(())
}

/// The XML in which GDAL keeps what GeoTIFF has no tag for.
fn metadata(place: &Georeference, scale: &RecordedScale) -> String {
    let mut items = format!("<Item name=\"{}\" sample=\"0\">{scale}</Item>", RecordedScale::ITEM);
    if let Some((name, _)) = UNIT_NAMES.iter().find(|(_, metres)| Some(*metres) == place.height_unit) {
        items += &format!("<Item name=\"UNITTYPE\" sample=\"0\" role=\"unittype\">{name}</Item>");
    }
    format!("<GDALMetadata>{items}</GDALMetadata>")
}
