//! The few facts that we take from well-known text (WKT), the standard way to write a coordinate system as text.
//!
//! WKT is nested entries of the form `KEYWORD["name", …]`, as in
//! `PROJCS["WGS 84 / UTM zone 32N",GEOGCS[…],UNIT["metre",1],AUTHORITY["EPSG","32632"]]`. A vertical system, which
//! is that of the heights, may follow the horizontal one. The text is searched and not parsed, since programs write
//! several versions and dialects of it.

/// The keywords that start a vertical system.
const VERTICAL_KEYWORDS: [&str; 4] = ["VERT_CS[", "VERTCS[", "VERTCRS[", "VERTICALCRS["];

/// The index at which the vertical system starts, or the text's length if it has none.
fn vertical_start(wkt: &str) -> usize {
    VERTICAL_KEYWORDS.iter().find_map(|keyword| wkt.find(keyword)).unwrap_or(wkt.len())
}

/// The part of the text that describes the horizontal system.
pub fn horizontal_part(wkt: &str) -> &str {
    &wkt[..vertical_start(wkt)]
}

/// The part of the text that describes the vertical system. It is empty if there is none.
pub fn vertical_part(wkt: &str) -> &str {
    &wkt[vertical_start(wkt)..]
}

/// The system's name, which is the first text in quotes.
pub fn name(wkt: &str) -> Option<&str> {
    wkt.split('"').nth(1)
}

/// The EPSG code that ends a projected or geographic system's text, as in `AUTHORITY["EPSG","32632"]]` or
/// `ID["EPSG",32632]]`. A code that more brackets follow is that of a part, such as the unit. The text may end in
/// GeoTIFF's `|`.
pub fn epsg_code(wkt: &str) -> Option<u16> {
    if !wkt.starts_with("PROJC") && !wkt.starts_with("GEOGC") {
        return None;
    }
    let system = wkt.split('|').next()?;
    let unclosed = system.strip_suffix(']')?.trim_end().strip_suffix(']')?;
    let (_, last_entry) = unclosed.rsplit_once('[')?;
    last_entry.strip_prefix(r#""EPSG","#)?.trim_matches([' ', '"']).parse().ok()
}

/// The size of the last unit in the text, which is the metres in it if it is a length.
pub fn last_unit(wkt: &str) -> Option<f64> {
    let (_, unit) = wkt.rsplit_once("UNIT[")?;
    unit.split([',', ']']).nth(1)?.trim().parse().ok()
}

/// The planet's radius at its equator, in metres.
pub fn radius(wkt: &str) -> Option<f64> {
    let (_, spheroid) = wkt.split_once("SPHEROID[")?;
    spheroid.split(',').nth(1)?.trim().parse().ok()
}
