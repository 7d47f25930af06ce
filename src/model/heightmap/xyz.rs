//! A grid's points as text, one a line and in any order. Those that are left out are voids.

use glam::{DAffine2, DVec2};

use super::esri::number;
use super::{Input, Samples, checked_size};
use crate::base::{Result, files, refuse, zeroed};

/// The names that a header may give x, y and z.
const NAMES: [&[&str]; 3] = [
    &["x", "lon", "long", "lng", "longitude", "east", "easting"],
    &["y", "lat", "latitude", "north", "northing"],
    &["z", "height", "elevation", "elev", "alt", "altitude"],
];
/// The share of a step by which rounding may have moved a point.
const SLACK: f64 = 0.2;
/// Points that fill less of their grid than one in so many are scattered, and on it by chance.
const SPARSEST: usize = 20;
const SCATTERED: &str = "its points are not on a regular grid: make one of them with `gdal_grid`";

/// Where semicolons, tabs or spaces part the fields, a comma is a decimal one.
fn fields(line: &str) -> Vec<&str> {
    let is_spaced = line.split_whitespace().nth(2).is_some() && !line.contains(", ") && !line.contains(" ,");
    let separator = [';', '\t'].into_iter().find(|mark| line.contains(*mark));
    let parts = match separator.or((!is_spaced && line.contains(',')).then_some(',')) {
        Some(mark) => Vec::from_iter(line.split(mark)),
        None => Vec::from_iter(line.split_whitespace()),
    };
    parts.into_iter().map(|field| field.trim().trim_matches('"')).collect()
}

/// The columns of x, y and z and the number of all columns, if a header names those three.
fn columns(header: &str) -> Option<[usize; 4]> {
    let first_word = |field: &str| {
        field.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).map(str::to_lowercase)
    };
    let parts = if header.contains(',') { header.split(',').collect() } else { fields(header) };
    let words = Vec::from_iter(parts.into_iter().map(|field| first_word(field).unwrap_or_default()));
    let [x, y, z] = NAMES.map(|names| words.iter().position(|word| names.contains(&word.as_str())));
    let (x, y) = x.zip(y)?;
    Some([x, y, z.or((0..3).find(|other| words.len() == 3 && ![x, y].contains(other)))?, words.len()])
}

fn points(text: &str) -> Result<Vec<(DVec2, f32)>> {
    let is_data = |line: &&str| line.contains(char::is_alphanumeric) && !line.starts_with('#');
    let mut lines = text.split(['\n', '\r']).map(|line| line.trim_matches(' ')).filter(is_data).peekable();
    let mut named = None;
    while let Some(header) =
        lines.next_if(|line| fields(line).into_iter().all(|field| number(field).is_none()))
    {
        named = columns(header);
    }
    let [x, y, z, count] = named.unwrap_or([0, 1, 2, 3]);
    let mut decimal_mark = None;
    let point = |line| {
        let fields = fields(line);
        let at = || files::position(text, line);
        if fields.iter().skip(count).any(|field| !field.is_empty()) {
            let cause = named.map_or("no header names x, y and z", |_| "no field may hold a separator");
            refuse!("{}: it has more than {count} fields, and {cause}", at());
        }
        let mut marks =
            [x, y, z].into_iter().filter_map(|column| fields.get(column)?.matches(['.', ',']).next());
        if marks.any(|mark| *decimal_mark.get_or_insert(mark) != mark) {
            refuse!("{}: its numbers have both `.` and `,`: save it with no thousands separator", at());
        }
        let value = |column: usize| number(fields.get(column)?);
        let height = value(z).or(fields.get(z).filter(|field| field.is_empty()).map(|_| f64::NAN));
        match (value(x), value(y), height) {
            (Some(x), Some(y), Some(z)) if (x + y).is_finite() => Ok((DVec2::new(x, y), z as f32)),
            _ => refuse!("{}: `{line:.60}` is not three numbers: x, y and z", at()),
        }
    };
    lines.map(point).collect()
}

/// Whether the last whole line of its start is three numbers, as no pattern's is.
pub fn has_points(bytes: &[u8]) -> bool {
    let start = files::text(&bytes[..bytes.len().min(1024)]);
    let line = start.trim().rsplit(['\n', '\r']).filter(|line| !line.is_empty()).nth(1).map(fields);
    line.is_some_and(|fields| fields.len() == 3 && fields.into_iter().all(|field| number(field).is_some()))
}

/// The least of some coordinates, the step between them, and the number of places from there to the greatest.
fn axis(coordinates: impl Iterator<Item = f64>) -> (f64, f64, i64) {
    let mut sorted = Vec::from_iter(coordinates);
    sorted.sort_by(f64::total_cmp);
    let (Some(least), Some(most)) = (sorted.first(), sorted.last()) else { return (0.0, 0.0, 0) };
    // No grid that we take has so fine a step, so it is the noise of rounding.
    let noise = (most - least) * 1e-6;
    let mut gaps = Vec::from_iter(sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > noise));
    gaps.sort_by(f64::total_cmp);
    let usual = gaps.get(gaps.len().saturating_sub(1) / 2).copied().unwrap_or(1.0);
    let steps: f64 = gaps.iter().map(|gap| (gap / usual).round()).sum();
    (*least, (most - least) / steps, (steps as i64).saturating_add(1))
}

pub fn read(bytes: Vec<u8>, _: &Input) -> Result<Samples> {
    let points = points(&files::text(&bytes))?;
    if points.is_empty() {
        refuse!("no points were found in it: each line should hold x, y and z");
    }
    let [(west, across, width), (south, down, height)] =
        [0, 1].map(|index| axis(points.iter().map(|(place, _)| place[index])));
    if width.saturating_mul(height) as usize / SPARSEST > points.len() {
        refuse!("{SCATTERED}");
    }
    let size = checked_size(width, height)?;
    let first = DVec2::new(west, south);
    let step = DVec2::new(across, down);
    let mut values = zeroed::<f32>(size.area())?;
    values.fill(f32::NAN);
    for (place, height) in points {
        let at = (place - first) / step;
        if (at - at.round()).abs().max_element() > SLACK {
            refuse!("{SCATTERED}");
        }
        let value = &mut values[at.y.round() as usize * size.width as usize + at.x.round() as usize];
        if value.is_finite() && *value != height {
            refuse!("it gives ({}, {}) two heights, {value} and {height}", place.x, place.y);
        }
        *value = height;
    }
    let transform = Some(DAffine2::from_translation(first - step / 2.0) * DAffine2::from_scale(step));
    Ok(Samples { transform, has_coordinates: true, ..Samples::new(size, values, None) })
}
