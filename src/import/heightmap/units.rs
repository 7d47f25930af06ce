//! Units of length, by their names and by their EPSG codes. Each is given as the metres in one of it.
//!
//! EPSG is the public registry that numbers coordinate systems and their units.

/// The international foot, in metres.
pub const FOOT: f64 = 0.3048;
/// The US survey foot, in metres.
pub const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;
/// The names that GDAL gives to units of height, each with its metres.
pub const UNIT_NAMES: [(&str, f64); 6] = [
    ("metre", 1.0),
    ("foot", FOOT),
    ("US survey foot", US_SURVEY_FOOT),
    ("dm", 0.1),
    ("cm", 0.01),
    ("mm", 0.001),
];

/// EPSG's units of length. Each line is a unit's code, its metres, and the codes of the systems that use it.
const EPSG_UNITS: &str = include_str!("../../../assets/geo/units.txt");

/// The metres in a unit of length, by any of its usual names.
pub fn metres_in(name: &str) -> Option<f64> {
    let name = name.to_lowercase();
    if ["foot", "feet", "ft"].iter().any(|word| name.contains(word)) {
        return Some(if name.contains("us") { US_SURVEY_FOOT } else { FOOT });
    }
    match name.trim_end_matches('s') {
        "m" | "metre" | "meter" => Some(1.0),
        "dm" | "decimetre" | "decimeter" => Some(0.1),
        "cm" | "centimetre" | "centimeter" => Some(0.01),
        "mm" | "millimetre" | "millimeter" => Some(0.001),
        _ => None,
    }
}

/// The metres in the unit that has this EPSG code.
pub fn metres_in_epsg_unit(code: u16) -> Option<f64> {
    let line = epsg_lines().find(|line| line[0] == f64::from(code))?;
    Some(line[1])
}

/// The metres in the unit of the coordinate system that has this EPSG code. Systems in metres are not listed, and
/// give `None`.
pub fn metres_in_unit_of_epsg_system(code: u16) -> Option<f64> {
    let line = epsg_lines().find(|line| line[2..].contains(&f64::from(code)))?;
    Some(line[1])
}

/// The numbers on each line of [`EPSG_UNITS`].
fn epsg_lines() -> impl Iterator<Item = Vec<f64>> {
    let lines = EPSG_UNITS.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split(' ').filter_map(|number| number.parse().ok()).collect())
}
