//! Telling from a table's header which columns hold x, y and z.

/// The words that name east, north and up, from the surest to the least sure. A column that is headed `X (north)` or
/// `x_north` is the north one, as it is to many surveyors.
const WORDS: [[&[&str]; 3]; 3] = [
    [
        &["east", "easting", "eastings", "lon", "long", "lng", "longitude", "ost", "rechtswert"],
        &["north", "northing", "northings", "lat", "latitude", "nord", "hochwert"],
        &["height", "elevation", "elev", "alt", "altitude", "level", "höhe", "hoehe"],
    ],
    [&["x"], &["y"], &["z"]],
    [&["e"], &["n"], &["h", "el", "rl"]],
];
/// The row of [`WORDS`] whose words may mean something else, as `n` may be a point's number.
const DOUBTFUL: usize = 2;
/// Words that are often joined to an axis's name, as in `xcoord` and `utmn`.
const AFFIXES: [&str; 6] = ["coordinate", "coord", "position", "pos", "point", "utm"];

/// The axis that a column's heading names, and the row of [`WORDS`] that says so.
fn axis_of(heading: &str) -> Option<(usize, usize)> {
    let lower = heading.to_lowercase();
    let spaced = AFFIXES.iter().fold(lower, |text, affix| text.replace(affix, " "));
    let words = Vec::from_iter(spaced.split(|letter: char| !letter.is_alphabetic()));
    WORDS.iter().enumerate().find_map(|(row, axes)| {
        let axis = words.iter().find_map(|word| axes.iter().position(|names| names.contains(word)))?;
        Some((axis, row))
    })
}

/// The columns of x, y and z, if the headings tell them apart.
pub fn columns(headings: &[String]) -> Option<[usize; 3]> {
    let named = Vec::from_iter(headings.iter().map(|heading| axis_of(heading)));
    let [x, y, z] = [0, 1, 2].map(|wanted| {
        let columns = named.iter().enumerate().filter_map(|(column, named)| {
            let (axis, row) = (*named)?;
            (axis == wanted).then_some((row == DOUBTFUL, column))
        });
        columns.min().map(|(_, column)| column)
    });
    let (x, y) = (x?, y?);
    // Whatever its name, the only other column is the height.
    let others =
        (0..headings.len()).filter(|column| ![x, y].contains(column) && !headings[*column].is_empty());
    match (z, &Vec::from_iter(others)[..]) {
        (Some(z), _) | (None, &[z]) => Some([x, y, z]),
        (None, _) => None,
    }
}
