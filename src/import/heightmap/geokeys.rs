//! A coordinate system, as GeoTIFF states one. It is carried from file to file, and only its units are understood.

use std::f64::consts::PI;

const MODEL: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const ANGULAR_UNIT: u16 = 2054;
const SEMI_MAJOR_AXIS: u16 = 2057;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const METRE: u16 = 9001;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;
const MERCATORS: [u16; 3] = [3395, 3785, 3857];
const VERSION: [u16; 3] = [1, 1, 0];
/// GDAL and ArcGIS read a system's well-known text from a citation that starts so.
const WKT_MARK: &str = "ESRI PE String = ";
/// The name of the system for ground that lies nowhere on the Earth. GeoTIFF ends a text with `|`.
const LOCAL_NAME: &str = "terrakiln local|";

#[derive(Clone, Default)]
pub struct GeoKeys {
    /// The header, and then each key: its id, the tag that holds its value, a count, and the value or its index.
    pub directory: Vec<[u16; 4]>,
    pub doubles: Vec<f64>,
    pub text: String,
}

/// What a system's coordinates count.
#[derive(Clone, Copy)]
pub enum Coordinates {
    /// So many radians.
    Angles(f64),
    /// So many metres.
    Lengths(f64),
    /// Metres at the equator, and less away from it.
    Mercator,
}

/// The metres in the first unit whose code, or list of systems, is the one `wanted`.
fn metres(wanted: impl Fn(f64, &[f64]) -> bool) -> Option<f64> {
    include_str!("../../../assets/geo/units.txt").lines().filter(|line| !line.starts_with('#')).find_map(
        |line| {
            let numbers = Vec::from_iter(line.split(' ').filter_map(|number| number.parse().ok()));
            wanted(numbers[0], &numbers[2..]).then(|| numbers[1])
        },
    )
}

/// Its horizontal part and its vertical one.
fn parts(wkt: &str) -> (&str, &str) {
    let start = ["VERT_CS[", "VERTCS[", "VERTCRS[", "VERTICALCRS["].iter().find_map(|key| wkt.find(key));
    wkt.split_at(start.unwrap_or(wkt.len()))
}

fn coordinates_of_wkt(wkt: &str) -> Coordinates {
    let wkt = wkt.to_uppercase();
    if !["PROJC", "LOCAL_CS", "ENGCRS"].iter().any(|kind| wkt.contains(kind)) {
        return Coordinates::Angles(PI / 180.0);
    }
    let (horizontal, _) = parts(&wkt);
    if ["MERCATOR_AUXILIARY_SPHERE", "PSEUDO-MERCATOR"].iter().any(|name| horizontal.contains(name)) {
        return Coordinates::Mercator;
    }
    Coordinates::Lengths(last_unit(horizontal).unwrap_or(1.0))
}

/// The EPSG code that ends a projected or geographic system's text, as in `AUTHORITY["EPSG","32632"]]` or
/// `ID["EPSG",32632]]`. A code that more brackets follow is that of a part, such as the unit.
fn code_of_wkt(wkt: &str) -> Option<u16> {
    if !wkt.starts_with("PROJC") && !wkt.starts_with("GEOGC") {
        return None;
    }
    let (_, last_entry) =
        wkt.split('|').next()?.strip_suffix(']')?.trim_end().strip_suffix(']')?.rsplit_once('[')?;
    last_entry.strip_prefix(r#""EPSG","#)?.trim_matches([' ', '"']).parse().ok()
}

fn last_unit(wkt: &str) -> Option<f64> {
    wkt.rsplit_once("UNIT[")?.1.split([',', ']']).nth(1)?.trim().parse().ok()
}

impl GeoKeys {
    pub const PIXEL_SCALE: u16 = 33550;
    pub const TIE_POINTS: u16 = 33922;
    pub const TRANSFORM: u16 = 34264;
    pub const DIRECTORY: u16 = 34735;
    pub const DOUBLES: u16 = 34736;
    pub const TEXT: u16 = 34737;

    fn of(keys: &[[u16; 4]], text: String) -> Self {
        let header = [VERSION[0], VERSION[1], VERSION[2], keys.len() as u16];
        Self { directory: [&[header], keys].concat(), doubles: Vec::new(), text }
    }

    /// Longitude and latitude, as GPS gives them.
    pub fn wgs84() -> Self {
        Self::geographic(4326)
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

    pub fn is_local(&self) -> bool {
        self.text.starts_with(LOCAL_NAME)
    }

    /// No system, if the text is not well-known text.
    pub fn of_wkt(wkt: &str) -> Self {
        let text =
            format!("{WKT_MARK}{}|", wkt.trim().replace(|c: char| !c.is_ascii() || c.is_control(), " "));
        match u16::try_from(text.len()) {
            Ok(length) if wkt.contains('[') => {
                Self::of(&[[MODEL, 0, 1, USER_DEFINED], [PROJECTED_CITATION, Self::TEXT, length, 0]], text)
            }
            _ => Self::default(),
        }
    }

    fn get(&self, id: u16) -> Option<u16> {
        self.directory.iter().skip(1).find(|key| key[0] == id).map(|key| key[3])
    }

    fn double(&self, id: u16) -> Option<f64> {
        self.doubles.get(usize::from(self.get(id)?)).copied()
    }

    fn unit(&self, unit_key: u16, system_key: u16) -> Option<f64> {
        let stated = self.get(unit_key).and_then(|unit| metres(|code, _| code == f64::from(unit)));
        stated
            .or_else(|| self.get(system_key).and_then(|system| metres(|_, all| all.contains(&system.into()))))
    }

    fn wkt(&self) -> Option<&str> {
        Some(self.text.split_once(WKT_MARK)?.1)
    }

    /// The EPSG code of the horizontal system, if a key or the well-known text gives one.
    fn code(&self) -> Option<u16> {
        let in_key = self.get(PROJECTED_SYSTEM).or(self.get(GEOGRAPHIC_SYSTEM));
        in_key.filter(|code| *code != USER_DEFINED).or_else(|| code_of_wkt(self.wkt()?))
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
        let name = |keys: &'a Self| keys.wkt()?.split('"').nth(1);
        let (one, other) = (name(self)?, name(other)?);
        (!one.eq_ignore_ascii_case(other)).then_some([one, other])
    }

    /// `None` if there is no system.
    pub fn coordinates(&self) -> Option<Coordinates> {
        let system = self.get(PROJECTED_SYSTEM);
        let geographic_alone = self.get(GEOGRAPHIC_SYSTEM).filter(|_| system.is_none()).map(|_| GEOGRAPHIC);
        Some(match (self.get(MODEL).or(geographic_alone), self.wkt()) {
            (Some(GEOGRAPHIC), _) => Coordinates::Angles(match self.get(ANGULAR_UNIT) {
                Some(9101) => 1.0,
                Some(9104) => PI / 180.0 / 3600.0,
                Some(9105) => PI / 200.0,
                _ => PI / 180.0,
            }),
            (_, Some(wkt)) => coordinates_of_wkt(wkt),
            _ if system.is_some_and(|system| MERCATORS.contains(&system)) => Coordinates::Mercator,
            (model, _) => {
                let unit = self.double(LINEAR_UNIT_SIZE).or(self.unit(LINEAR_UNIT, PROJECTED_SYSTEM));
                Coordinates::Lengths(unit.or(model.or(system).map(|_| 1.0))?)
            }
        })
    }

    /// In metres, if it is stated. Another planet's is.
    pub fn radius(&self) -> Option<f64> {
        let in_wkt = || self.wkt()?.split_once("SPHEROID[")?.1.split(',').nth(1)?.trim().parse().ok();
        self.double(SEMI_MAJOR_AXIS).or_else(in_wkt)
    }

    pub fn has_vertical_system(&self) -> bool {
        self.get(VERTICAL_SYSTEM).is_some()
    }

    /// In metres, if it is stated.
    pub fn height_unit(&self) -> Option<f64> {
        let in_wkt = || last_unit(parts(self.wkt()?).1);
        let coded = self.get(VERTICAL_SYSTEM).filter(|system| *system != USER_DEFINED);
        self.unit(VERTICAL_UNIT, VERTICAL_SYSTEM).or_else(in_wkt).or(coded.map(|_| 1.0))
    }

    /// For heights that are no longer in its unit.
    pub fn drop_vertical_system(&mut self) {
        self.directory.retain(|key| key[0] < VERTICAL_SYSTEM);
        let count = self.directory.len().saturating_sub(1) as u16;
        self.directory.first_mut().into_iter().for_each(|header| header[3] = count);
    }

    /// How far into a pixel its tie point lies.
    pub fn tie_offset(&self) -> f64 {
        if self.get(RASTER_TYPE) == Some(PIXEL_IS_POINT) { 0.5 } else { 0.0 }
    }
}
