//! XYZ and CSV: a grid's points as text, one on each line and in any order.
//!
//! A line holds a point's east and north coordinates and its height, parted by spaces, tabs, commas or
//! semicolons. Titles, `#` comments and a header may come first. With no header the columns are x, y and z, and
//! with one [`Columns`] tells them by name.
//!
//! The file does not state its grid, so that is worked out from the gaps between the coordinates. Points that
//! are left out are voids, and points that lie on no regular grid are refused.

use glam::{DAffine2, DVec2};

use super::columns::Columns;
use super::decimal;
use super::input::{Input, checked_size};
use super::samples::Samples;
use crate::base::{Result, files, refuse, zeroed};

/// The fraction of a step by which rounding may have moved a point off the grid.
const GRID_TOLERANCE: f64 = 0.2;
/// A grid with more than this many places for each point is no grid: the points are scattered, and fit it by chance.
const MAX_SPARSENESS: usize = 20;
/// Coordinates that differ by less than this fraction of the whole extent differ only by rounding, since no grid
/// that we take has so fine a step.
const ROUNDING_NOISE: f64 = 1e-6;
/// The bytes at the start of a file that are searched for a point.
const PROBED_BYTES: usize = 1024;
/// The message for points that lie on no grid.
const SCATTERED: &str = "its points are not on a regular grid: make one of them with `gdal_grid`";

/// The numbers on one line of the file.
struct Point {
    /// The east and the north coordinate.
    place: DVec2,
    /// The height, or NaN if its field is empty.
    height: f32,
}

/// Splits a line into its fields, with no quotes around them. Where semicolons, tabs or spaces part the fields, a
/// comma is a decimal comma.
fn fields(line: &str) -> Vec<&str> {
    let is_spaced = line.split_whitespace().nth(2).is_some() && !line.contains(", ") && !line.contains(" ,");
    let parts = if line.contains(';') {
        Vec::from_iter(line.split(';'))
    } else if line.contains('\t') {
        Vec::from_iter(line.split('\t'))
    } else if !is_spaced && line.contains(',') {
        Vec::from_iter(line.split(','))
    } else {
        Vec::from_iter(line.split_whitespace())
    };
    parts.into_iter().map(|field| field.trim().trim_matches('"')).collect()
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#')
}

/// The headings in a line of a header. A unit in brackets stays with the heading before it.
fn headings(line: &str) -> Vec<String> {
    // Within brackets, all but letters become underscores, so that nothing there parts the headings.
    let mut depth = 0u32;
    let mut joined = String::new();
    for letter in line.trim_start_matches(['#', '/']).chars() {
        match letter {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        joined.push(if depth > 0 && !letter.is_alphabetic() { '_' } else { letter });
    }
    let line = joined.replace(" _", "_");
    let is_comma_separated = line.contains(',') && !line.contains([';', '\t']);
    let parts = if is_comma_separated { line.split(',').collect() } else { fields(&line) };
    parts.into_iter().map(|heading| heading.trim().trim_matches('"').to_owned()).collect()
}

/// The columns, if one of the lines `above` the first point names them. The other lines may be titles, comments
/// or units. A line that looks like a header and does not name the axes is refused.
fn named_columns(text: &str, above: &[&str], first_point: &str) -> Result<Option<Columns>> {
    let filled = fields(first_point).into_iter().filter(|field| !field.is_empty()).count();
    let mut unclear_header = None;
    for line in above.iter().rev() {
        let headings = headings(line);
        let is_as_wide = headings.iter().filter(|heading| !heading.is_empty()).count() == filled;
        match Columns::named_by(&headings) {
            Some(columns) if is_as_wide || !is_comment(line) => return Ok(Some(columns)),
            None if is_as_wide && !is_comment(line) => unclear_header = unclear_header.or(Some(line)),
            _ => {}
        }
    }
    let Some(line) = unclear_header else { return Ok(None) };
    let at = files::position(text, line);
    let remedy = "name them x, y and z, or E, N and Z; if the line is a title, start it with #";
    refuse!("{at}: the header `{line:.80}` does not say which columns are east, north and height: {remedy}")
}

/// Parses all the points in the file's text.
fn points(text: &str) -> Result<Vec<Point>> {
    let lines = text.split(['\n', '\r']).map(|line| line.trim_matches(' '));
    let mut lines = lines.filter(|line| line.contains(char::is_alphanumeric)).peekable();
    let has_no_number = |line: &str| fields(line).into_iter().all(|field| decimal::parse(field).is_none());
    let mut above = Vec::new();
    while let Some(line) = lines.next_if(|line| is_comment(line) || has_no_number(line)) {
        above.push(line);
    }
    let Some(first_point) = lines.peek() else { return Ok(Vec::new()) };
    let mut parser =
        PointParser { text, named_columns: named_columns(text, &above, first_point)?, decimal_mark: None };
    lines.filter(|line| !is_comment(line)).map(|line| parser.parse(line)).collect()
}

/// Parses the lines of one file as points.
struct PointParser<'a> {
    /// The whole file, in which an error gives its line's position.
    text: &'a str,
    /// The columns, if a header names them.
    named_columns: Option<Columns>,
    /// The first `.` or `,` that was seen in a number. A file that has both uses one to part its thousands.
    decimal_mark: Option<&'a str>,
}

impl<'a> PointParser<'a> {
    fn parse(&mut self, line: &'a str) -> Result<Point> {
        let Columns { x, y, z, count } = self.named_columns.unwrap_or(Columns::UNNAMED);
        let fields = fields(line);
        let position = || files::position(self.text, line);
        if fields.iter().skip(count).any(|field| !field.is_empty()) {
            let cause = match self.named_columns {
                Some(_) => "no field may hold a separator",
                None => "no header names x, y and z",
            };
            refuse!("{}: it has more than {count} fields, and {cause}", position());
        }
        for column in [x, y, z] {
            if let Some(field) = fields.get(column)
                && let Some(mark) = field.matches(['.', ',']).next()
                && *self.decimal_mark.get_or_insert(mark) != mark
            {
                refuse!(
                    "{}: its numbers have both `.` and `,`: save it with no thousands separator",
                    position()
                );
            }
        }
        let value = |column: usize| decimal::parse(fields.get(column)?);
        let height = if fields.get(z) == Some(&"") { Some(f64::NAN) } else { value(z) };
        match (value(x), value(y), height) {
            (Some(x), Some(y), Some(z)) if (x + y).is_finite() => {
                Ok(Point { place: DVec2::new(x, y), height: z as f32 })
            }
            _ => refuse!("{}: `{line:.60}` is not three numbers: x, y and z", position()),
        }
    }
}

/// Whether a file looks like a list of points: the last whole line near its start is three numbers, as no Life
/// pattern's is.
pub fn has_points(bytes: &[u8]) -> bool {
    let start = files::text(&bytes[..bytes.len().min(PROBED_BYTES)]);
    // The very last line may have been cut short.
    let Some(line) = start.trim().rsplit(['\n', '\r']).filter(|line| !line.is_empty()).nth(1) else {
        return false;
    };
    let fields = fields(line);
    fields.len() == 3 && fields.into_iter().all(|field| decimal::parse(field).is_some())
}

/// Evenly spaced places along one direction of the grid.
#[derive(Default)]
struct GridAxis {
    /// The lowest coordinate.
    first: f64,
    /// The distance from one place to the next.
    step: f64,
    /// The number of places from the lowest coordinate to the highest.
    count: i64,
}

impl GridAxis {
    /// The axis that some coordinates lie on. The median gap between them is taken as one step, and every other
    /// gap as a whole number of steps.
    fn fitting(coordinates: impl Iterator<Item = f64>) -> Self {
        let mut sorted = Vec::from_iter(coordinates);
        sorted.sort_by(f64::total_cmp);
        let (Some(lowest), Some(highest)) = (sorted.first(), sorted.last()) else { return Self::default() };
        let noise = (highest - lowest) * ROUNDING_NOISE;
        let mut gaps =
            Vec::from_iter(sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > noise));
        gaps.sort_by(f64::total_cmp);
        let median_gap = gaps.get(gaps.len().saturating_sub(1) / 2).copied().unwrap_or(1.0);
        let steps: f64 = gaps.iter().map(|gap| (gap / median_gap).round()).sum();
        Self { first: *lowest, step: (highest - lowest) / steps, count: (steps as i64).saturating_add(1) }
    }
}

/// Reads a list of points, whose numbers are true heights. The result has its south row first, as its transform
/// says.
pub(super) fn read(bytes: Vec<u8>, _: &Input) -> Result<Samples> {
    let points = points(&files::text(&bytes))?;
    if points.is_empty() {
        refuse!("no points were found in it: each line should hold x, y and z");
    }
    let east = GridAxis::fitting(points.iter().map(|point| point.place.x));
    let north = GridAxis::fitting(points.iter().map(|point| point.place.y));
    if east.count.saturating_mul(north.count) as usize / MAX_SPARSENESS > points.len() {
        refuse!("{SCATTERED}");
    }
    let size = checked_size(east.count, north.count)?;
    let first = DVec2::new(east.first, north.first);
    let step = DVec2::new(east.step, north.step);
    let mut values = zeroed::<f32>(size.area())?;
    values.fill(f32::NAN);
    for Point { place, height } in points {
        let at = (place - first) / step;
        if (at - at.round()).abs().max_element() > GRID_TOLERANCE {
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
