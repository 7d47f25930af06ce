//! A grid's points as text, one a line and in any order. Those that are left out are voids.

use glam::{DAffine2, DVec2};

use super::esri::number;
use super::{Input, Samples, checked_size, header};
use crate::base::{Result, files, refuse, zeroed};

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

/// The headings in a line of a header. A unit in brackets stays with the heading before it.
fn headings(line: &str) -> Vec<String> {
    let mut depth = 0u32;
    let joined = line.trim_start_matches(['#', '/']).chars().map(|letter| {
        match letter {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > 0 && !letter.is_alphabetic() { '_' } else { letter }
    });
    let line = String::from_iter(joined).replace(" _", "_");
    let is_comma_separated = line.contains(',') && !line.contains([';', '\t']);
    let parts = if is_comma_separated { line.split(',').collect() } else { fields(&line) };
    parts.into_iter().map(|heading| heading.trim().trim_matches('"').to_owned()).collect()
}

/// The columns of x, y and z and the number of all columns, if one of the lines `above` the first point names them.
/// The others may be titles, comments or units.
fn named_columns(text: &str, above: &[&str], first_point: &str) -> Result<Option<[usize; 4]>> {
    let filled = fields(first_point).into_iter().filter(|field| !field.is_empty()).count();
    let mut untold = None;
    for line in above.iter().rev() {
        let headings = headings(line);
        let is_as_wide = headings.iter().filter(|heading| !heading.is_empty()).count() == filled;
        let is_comment = line.starts_with('#');
        match header::columns(&headings) {
            Some([x, y, z]) if is_as_wide || !is_comment => return Ok(Some([x, y, z, headings.len()])),
            None if is_as_wide && !is_comment => untold = untold.or(Some(line)),
            _ => {}
        }
    }
    let Some(line) = untold else { return Ok(None) };
    let at = files::position(text, line);
    let remedy = "name them x, y and z, or E, N and Z; if the line is a title, start it with #";
    refuse!("{at}: the header `{line:.80}` does not say which columns are east, north and height: {remedy}")
}

fn points(text: &str) -> Result<Vec<(DVec2, f32)>> {
    let lines = text.split(['\n', '\r']).map(|line| line.trim_matches(' '));
    let mut lines = lines.filter(|line| line.contains(char::is_alphanumeric)).peekable();
    let is_comment = |line: &str| line.starts_with('#');
    let mut above = Vec::new();
    while let Some(line) = lines
        .next_if(|line| is_comment(line) || fields(line).into_iter().all(|field| number(field).is_none()))
    {
        above.push(line);
    }
    let Some(first_point) = lines.peek() else { return Ok(Vec::new()) };
    let named = named_columns(text, &above, first_point)?;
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
    lines.filter(|line| !is_comment(line)).map(point).collect()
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
