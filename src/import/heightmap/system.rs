//! Coordinate systems that are given by keywords and not as well-known text, as Arc/Info and ENVI give them.
//!
//! Their units are always kept. Longitude and latitude, and UTM on the common datums, also get their EPSG code, so that an
//! exported GeoTIFF lies in the right place. Any other projection becomes a local system that has its name.
//!
//! A *datum* is the model of the Earth's shape that coordinates refer to. UTM divides the Earth into 60
//! numbered zones, each with a projection of its own for the north and for the south.

use glam::{DAffine2, DVec2};

use super::GeoKeys;
use super::keywords::Keywords;
use super::units::{US_SURVEY_FOOT, metres_in};
use crate::base::{Result, refuse};

/// The metres that UTM adds to northings south of the equator.
const SOUTHERN_SHIFT: f64 = 10_000_000.0;

/// A datum whose systems have EPSG codes.
struct Datum {
    /// The datum's names in Arc/Info and in ENVI, in lower case and with only their letters and digits.
    names: [&'static str; 2],
    /// The EPSG code of longitude and latitude on the datum.
    geographic: u16,
    /// A northern UTM zone's EPSG code is this plus the zone's number.
    utm_north: u16,
    /// A southern UTM zone's EPSG code is this plus the zone's number, if the datum has southern zones.
    utm_south: Option<u16>,
    /// The last UTM zone whose code is its number plus `utm_north` or `utm_south`.
    last_zone: u16,
}

/// The datums that we know by name: WGS 84, NAD 83 and NAD 27.
const DATUMS: [Datum; 3] = [
    Datum {
        names: ["wgs84", "wgs1984"],
        geographic: 4326,
        utm_north: 32600,
        utm_south: Some(32700),
        last_zone: 60,
    },
    Datum {
        names: ["nad83", "northamerica1983"],
        geographic: 4269,
        utm_north: 26900,
        utm_south: None,
        last_zone: 23,
    },
    Datum {
        names: ["nad27", "northamerica1927"],
        geographic: 4267,
        utm_north: 26700,
        utm_south: None,
        last_zone: 22,
    },
];

/// The datum that has this name, however it is spelt.
fn datum(name: &str) -> Option<&'static Datum> {
    let name = name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    DATUMS.iter().find(|datum| datum.names.contains(&&*name))
}

/// The EPSG code of a UTM zone, whose number is negative in the south.
fn utm_code(zone: i16, datum: &Datum) -> Option<u16> {
    let base = if zone < 0 { datum.utm_south? } else { datum.utm_north };
    (1..=datum.last_zone).contains(&zone.unsigned_abs()).then(|| base + zone.unsigned_abs())
}

/// A coordinate system, and what its keywords say of the numbers in a file.
pub struct System {
    /// The system as GeoTIFF's keys. They are empty if the keywords give only the unit of the heights.
    pub keys: GeoKeys,
    /// How many of the file's coordinates make one unit of `keys`: 3600 for seconds of arc, and 1 for any length.
    pub subdivision: f64,
    /// The metres in one unit of the heights, if that is stated.
    pub height_unit: Option<f64>,
}

impl From<GeoKeys> for System {
    fn from(keys: GeoKeys) -> Self {
        Self { keys, subdivision: 1.0, height_unit: None }
    }
}

impl System {
    /// A system of longitude and latitude. `unit` names their unit, in lower case. An unknown datum is taken as
    /// WGS 84.
    pub fn geographic(datum_name: &str, unit: &str) -> Result<Self> {
        let subdivision = match unit {
            "dd" | "degrees" => 1.0,
            "dm" | "minutes" => 60.0,
            "ds" | "seconds" => 3600.0,
            "radians" => 1f64.to_radians(),
            _ => refuse!("`{unit:.40}` is not a unit of angle"),
        };
        let keys = match datum(datum_name) {
            Some(datum) => GeoKeys::geographic(datum.geographic),
            None => GeoKeys::wgs84(),
        };
        Ok(Self { keys, subdivision, height_unit: None })
    }

    /// A map projection whose coordinates are in a unit of this many `metres`. A southern UTM `zone` is
    /// negative.
    pub fn projected(name: &str, zone: Option<i16>, datum_name: &str, metres: f64) -> Self {
        if name.eq_ignore_ascii_case("utm")
            && metres == 1.0
            && let (Some(zone), Some(datum)) = (zone, datum(datum_name))
            && let Some(code) = utm_code(zone, datum)
        {
            return GeoKeys::projected(code).into();
        }
        let zone = zone.map(|zone| zone.to_string()).unwrap_or_default();
        let title = format!("{name:.40} {zone} {datum_name:.40}").replace(['"', '[', ']'], "");
        GeoKeys::of_wkt(&format!(r#"LOCAL_CS["{}",UNIT["unit",{metres}]]"#, title.trim())).into()
    }

    /// The system that Arc/Info's keywords give, or `None` if they give no projection and no unit.
    pub fn of_arc_info(keywords: &Keywords) -> Result<Option<Self>> {
        let projection = keywords.word("projection");
        let unit = keywords.word("units");
        let height_unit = keywords.word("zunits");
        if projection.is_none() && unit.is_none() && height_unit.is_none() {
            return Ok(None);
        }
        let height_unit = match height_unit.as_deref() {
            None | Some("no") => None,
            Some(word) => Some(length_unit(word)?),
        };
        if projection.is_none() && unit.is_none() {
            // The unit of the heights says nothing of the coordinates, which another file may still describe.
            return Ok(Some(Self { height_unit, ..GeoKeys::default().into() }));
        }
        let projection = projection.unwrap_or_default();
        let datum = keywords.text("datum").unwrap_or_default();
        let unit = unit.as_deref();
        let system = if projection == "geographic" || matches!(unit, Some("dd" | "ds")) {
            Self::geographic(datum, unit.unwrap_or("dd"))?
        } else {
            Self::of_arc_info_projection(keywords, &projection, datum, unit.unwrap_or("m"))?
        };
        Ok(Some(Self { height_unit, ..system }))
    }

    /// The projection of this `name`, with the zone and the shift that Arc/Info's keywords give it.
    fn of_arc_info_projection(keywords: &Keywords, name: &str, datum: &str, unit: &str) -> Result<Self> {
        // Arc/Info's foot on the map is the US survey foot.
        let metres = if unit == "feet" { US_SURVEY_FOOT } else { length_unit(unit)? };
        let zone = keywords.number("zone")?.or(keywords.number("fipszone")?).map(|zone| zone as i16);
        let x_shift = keywords.number("xshift")?.unwrap_or(0.0);
        let y_shift = keywords.number("yshift")?.unwrap_or(0.0);
        Ok(match [x_shift, y_shift] {
            [0.0, 0.0] => Self::projected(name, zone, datum, metres),
            [0.0, SOUTHERN_SHIFT] => Self::projected(name, zone.map(i16::saturating_neg), datum, metres),
            _ => Self::projected(&format!("shifted {name}"), zone, datum, metres),
        })
    }

    /// Rescales a transform that gives the file's own coordinates, so that it gives them in the unit of
    /// [`System::keys`].
    pub fn convert(&self, transform: DAffine2) -> DAffine2 {
        DAffine2::from_scale(DVec2::splat(self.subdivision.recip())) * transform
    }
}

/// The metres in a unit that Arc/Info gives by its name, or as the number of them in a metre.
fn length_unit(word: &str) -> Result<f64> {
    let in_a_metre = word.parse::<f64>().ok().filter(|count| count.is_normal() && *count > 0.0);
    let Some(metres) = in_a_metre.map(f64::recip).or(metres_in(word)) else {
        refuse!("`{word:.40}` is not a unit of length");
    };
    Ok(metres)
}
