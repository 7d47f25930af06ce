//! A coordinate system, in the form that GeoTIFF gives one.
//!
//! GeoTIFF states a system as *keys*, in a directory that one TIFF tag holds. The directory is entries of four
//! 16-bit numbers. The first entry is a header: three numbers of a version, and the number of keys. Each other
//! entry is a key: its id, the tag that holds its value, the value's length, and its index in that tag. If the
//! tag is 0, the fourth number is the value itself. Two more tags hold the values that are floats and text.
//!
//! Most values are codes from EPSG, the public registry of coordinate systems and units. A system that has no
//! code may be given as well-known text (see [`wkt`]) in a citation key.
//!
//! We carry the keys unchanged from an imported file to an exported one, and understand little more than their
//! units.

use std::f64::consts::PI;

use super::{units, wkt};

/// The key for whether the system is [`PROJECTED`] or [`GEOGRAPHIC`].
const MODEL: u16 = 1024;
/// The key for whether coordinates refer to a pixel's corner ([`PIXEL_IS_AREA`]) or its middle ([`PIXEL_IS_POINT`]).
const RASTER_TYPE: u16 = 1025;
/// The key for the system's name, as text.
const CITATION: u16 = 1026;
/// The key for the EPSG code of a system of longitude and latitude.
const GEOGRAPHIC_SYSTEM: u16 = 2048;
/// The key for the EPSG code of the unit of longitude and latitude.
const ANGULAR_UNIT: u16 = 2054;
/// The key for the planet's radius at its equator, as a float.
const SEMI_MAJOR_AXIS: u16 = 2057;
/// The key for the EPSG code of a map projection.
const PROJECTED_SYSTEM: u16 = 3072;
/// The key for a projection's name, as text.
const PROJECTED_CITATION: u16 = 3073;
/// The key for the EPSG code of the unit of a projection's coordinates.
const LINEAR_UNIT: u16 = 3076;
/// The key for the metres in a linear unit that has no code, as a float.
const LINEAR_UNIT_SIZE: u16 = 3077;
/// The key for the EPSG code of the system of the heights. It has the lowest id of the keys about heights.
const VERTICAL_SYSTEM: u16 = 4096;
/// The key for the EPSG code of the unit of the heights.
const VERTICAL_UNIT: u16 = 4099;

/// The [`MODEL`] whose coordinates are lengths on a flat map.
const PROJECTED: u16 = 1;
/// The [`MODEL`] whose coordinates are longitude and latitude.
const GEOGRAPHIC: u16 = 2;
/// The [`RASTER_TYPE`] whose coordinates refer to a pixel's outer corner.
const PIXEL_IS_AREA: u16 = 1;
/// The [`RASTER_TYPE`] whose coordinates refer to a pixel's middle.
const PIXEL_IS_POINT: u16 = 2;
/// The value of any key whose subject has no code, and is described by other keys.
const USER_DEFINED: u16 = 32767;

/// The EPSG code of the metre.
const METRE: u16 = 9001;
/// The EPSG code of the radian.
const RADIAN: u16 = 9101;
/// The EPSG code of the second of arc.
const ARC_SECOND: u16 = 9104;
/// The EPSG code of the grad, of which a right angle has 100.
const GRAD: u16 = 9105;
/// The EPSG code of WGS 84's longitude and latitude.
const WGS84: u16 = 4326;
/// The EPSG codes of World Mercator, and of Web Mercator under its old code and its new one.
const MERCATORS: [u16; 3] = [3395, 3785, 3857];

/// The version that starts the header of a directory that we make.
const VERSION: [u16; 3] = [1, 1, 0];
/// GDAL and ArcGIS read a system's well-known text from a citation that starts so.
const WKT_PREFIX: &str = "ESRI PE String = ";
/// The name of the system for ground that lies nowhere on the Earth. GeoTIFF ends a text with `|`.
const LOCAL_NAME: &str = "terrakiln local|";

/// A coordinate system as GeoTIFF's keys. The default has no keys, and stands for an unknown system.
#[derive(Clone, Default)]
pub struct GeoKeys {
    /// The header, and then each key: its id, the tag that holds its value, a count, and the value or its index.
    pub directory: Vec<[u16; 4]>,
    /// The values of the keys that are floats.
    pub doubles: Vec<f64>,
    /// The values of the keys that are text, each ended by `|`.
    pub text: String,
}

/// What a system's coordinates measure.
#[derive(Clone, Copy)]
pub enum Coordinates {
    /// Longitude and latitude, in a unit of this many radians.
    Angles(f64),
    /// Lengths on a flat map, in a unit of this many metres.
    Lengths(f64),
    /// Lengths on a Mercator map, whose unit is a metre at the equator and less away from it.
    Mercator,
}

impl Coordinates {
    /// What the coordinates of a system in well-known text measure. Longitude and latitude are taken as degrees.
    fn of_wkt(text: &str) -> Self {
        let text = text.to_uppercase();
        if !["PROJC", "LOCAL_CS", "ENGCRS"].iter().any(|kind| text.contains(kind)) {
            return Self::Angles(PI / 180.0);
        }
        let horizontal = wkt::horizontal_part(&text);
        if ["MERCATOR_AUXILIARY_SPHERE", "PSEUDO-MERCATOR"].iter().any(|name| horizontal.contains(name)) {
            return Self::Mercator;
        }
        Self::Lengths(wkt::last_unit(horizontal).unwrap_or(1.0))
    }
}

impl GeoKeys {
    /// The TIFF tag for a pixel's size along x, y and z.
    pub const PIXEL_SCALE: u16 = 33550;
    /// The TIFF tag for tie points, each of which is a place in the raster and its coordinates.
    pub const TIE_POINTS: u16 = 33922;
    /// The TIFF tag for a 4 by 4 matrix from pixels to coordinates, which a rotated grid needs.
    pub const TRANSFORM: u16 = 34264;
    /// The TIFF tag that holds [`GeoKeys::directory`].
    pub const DIRECTORY: u16 = 34735;
    /// The TIFF tag that holds [`GeoKeys::doubles`].
    pub const DOUBLES: u16 = 34736;
    /// The TIFF tag that holds [`GeoKeys::text`].
    pub const TEXT: u16 = 34737;

    /// A system with these keys, to which the directory's header is added.
    fn of(keys: &[[u16; 4]], text: String) -> Self {
        let header = [VERSION[0], VERSION[1], VERSION[2], keys.len() as u16];
        Self { directory: [&[header], keys].concat(), doubles: Vec::new(), text }
    }

    /// Longitude and latitude, as GPS gives them.
    pub fn wgs84() -> Self {
        Self::geographic(WGS84)
    }

    /// The system of longitude and latitude that has this EPSG code.
    pub fn geographic(code: u16) -> Self {
        Self::of(&[[MODEL, 0, 1, GEOGRAPHIC], [GEOGRAPHIC_SYSTEM, 0, 1, code]], String::new())
    }

    /// The projection that has this EPSG code.
    pub fn projected(code: u16) -> Self {
        Self::of(&[[MODEL, 0, 1, PROJECTED], [PROJECTED_SYSTEM, 0, 1, code]], String::new())
    }

    /// Metres on a plane that lies nowhere on the Earth.
    pub fn local() -> Self {
        let name = [CITATION, Self::TEXT, LOCAL_NAME.len() as u16, 0];
        Self::of(&[[RASTER_TYPE, 0, 1, PIXEL_IS_AREA], name, [LINEAR_UNIT, 0, 1, METRE]], LOCAL_NAME.into())
    }

    /// Whether this is the system that [`GeoKeys::local`] gives.
    pub fn is_local(&self) -> bool {
        self.text.starts_with(LOCAL_NAME)
    }

    /// Whether there are no keys, so that the system is unknown.
    pub fn is_empty(&self) -> bool {
        self.directory.is_empty()
    }

    /// The system that some well-known text gives. It is empty if the text is something else.
    pub fn of_wkt(wkt: &str) -> Self {
        let text =
            format!("{WKT_PREFIX}{}|", wkt.trim().replace(|c: char| !c.is_ascii() || c.is_control(), " "));
        match u16::try_from(text.len()) {
            Ok(length) if wkt.contains('[') => {
                Self::of(&[[MODEL, 0, 1, USER_DEFINED], [PROJECTED_CITATION, Self::TEXT, length, 0]], text)
            }
            _ => Self::default(),
        }
    }

    /// The last number of the key that has this id: its value, or its value's index in another tag.
    fn get(&self, id: u16) -> Option<u16> {
        let [.., value] = self.directory.iter().skip(1).find(|[own_id, ..]| *own_id == id)?;
        Some(*value)
    }

    /// The value of a key that is a float.
    fn double(&self, id: u16) -> Option<f64> {
        self.doubles.get(usize::from(self.get(id)?)).copied()
    }

    /// The metres in the unit that one key names, or else in the unit of the system that another names.
    fn unit(&self, unit_key: u16, system_key: u16) -> Option<f64> {
        let stated = self.get(unit_key).and_then(units::metres_in_epsg_unit);
        stated.or_else(|| units::metres_in_unit_of_epsg_system(self.get(system_key)?))
    }

    /// The system's well-known text, if a citation holds it. Any later text values follow it.
    fn wkt(&self) -> Option<&str> {
        Some(self.text.split_once(WKT_PREFIX)?.1)
    }

    /// The EPSG code of the horizontal system, if a key or the well-known text gives one.
    fn code(&self) -> Option<u16> {
        let in_key = self.get(PROJECTED_SYSTEM).or(self.get(GEOGRAPHIC_SYSTEM));
        in_key.filter(|code| *code != USER_DEFINED).or_else(|| wkt::epsg_code(self.wkt()?))
    }

    /// Whether two systems have different EPSG codes. Names prove nothing, since programs spell one system in many ways.
    pub fn is_known_to_differ_from(&self, other: &Self) -> bool {
        self.code().zip(other.code()).is_some_and(|(one, other)| one != other)
    }

    /// The names of two systems in well-known text, if they differ and no codes settle whether the systems do.
    pub fn differing_names<'a>(&'a self, other: &'a Self) -> Option<[&'a str; 2]> {
        if self.code().is_some() && other.code().is_some() {
            return None;
        }
        let name = |keys: &'a Self| wkt::name(keys.wkt()?);
        let (one, other) = (name(self)?, name(other)?);
        (!one.eq_ignore_ascii_case(other)).then_some([one, other])
    }

    /// What the system's coordinates measure. `None` if the keys do not say.
    pub fn coordinates(&self) -> Option<Coordinates> {
        let projection = self.get(PROJECTED_SYSTEM);
        let model = self.get(MODEL);
        let is_geographic = match model {
            Some(model) => model == GEOGRAPHIC,
            None => self.get(GEOGRAPHIC_SYSTEM).is_some() && projection.is_none(),
        };
        if is_geographic {
            return Some(Coordinates::Angles(self.radians_in_angular_unit()));
        }
        if let Some(text) = self.wkt() {
            return Some(Coordinates::of_wkt(text));
        }
        if projection.is_some_and(|code| MERCATORS.contains(&code)) {
            return Some(Coordinates::Mercator);
        }
        match self.double(LINEAR_UNIT_SIZE).or(self.unit(LINEAR_UNIT, PROJECTED_SYSTEM)) {
            Some(metres) => Some(Coordinates::Lengths(metres)),
            None if model.is_some() || projection.is_some() => Some(Coordinates::Lengths(1.0)),
            None => None,
        }
    }

    /// The radians in the unit of longitude and latitude, which is the degree unless a key names another.
    fn radians_in_angular_unit(&self) -> f64 {
        match self.get(ANGULAR_UNIT) {
            Some(RADIAN) => 1.0,
            Some(ARC_SECOND) => PI / 180.0 / 3600.0,
            Some(GRAD) => PI / 200.0,
            _ => PI / 180.0,
        }
    }

    /// The planet's radius at its equator in metres, if it is stated, as it is for a planet other than the Earth.
    pub fn radius(&self) -> Option<f64> {
        self.double(SEMI_MAJOR_AXIS).or_else(|| wkt::radius(self.wkt()?))
    }

    /// Whether a key names the system of the heights.
    pub fn has_vertical_system(&self) -> bool {
        self.get(VERTICAL_SYSTEM).is_some()
    }

    /// The metres in one unit of the heights, if the keys say.
    pub fn height_unit(&self) -> Option<f64> {
        if let Some(metres) = self.unit(VERTICAL_UNIT, VERTICAL_SYSTEM) {
            return Some(metres);
        }
        if let Some(text) = self.wkt()
            && let Some(metres) = wkt::last_unit(wkt::vertical_part(text))
        {
            return Some(metres);
        }
        // A system that has a code, and is not listed under any other unit, is in metres.
        let has_code = self.get(VERTICAL_SYSTEM).is_some_and(|code| code != USER_DEFINED);
        has_code.then_some(1.0)
    }

    /// Removes the keys about heights, for a file whose heights are no longer in the unit that those state.
    pub fn drop_vertical_system(&mut self) {
        self.directory.retain(|[id, ..]| *id < VERTICAL_SYSTEM);
        if let Some(([.., key_count], keys)) = self.directory.split_first_mut() {
            *key_count = keys.len() as u16;
        }
    }

    /// How far into a pixel the point lies that the file's coordinates refer to: 0 for its corner, or 0.5 for
    /// its middle.
    pub fn tie_offset(&self) -> f64 {
        if self.get(RASTER_TYPE) == Some(PIXEL_IS_POINT) { 0.5 } else { 0.0 }
    }
}
