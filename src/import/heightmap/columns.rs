//! Telling from the headings of a table of points which columns hold east, north and height.

/// A direction that a column of numbers may measure.
#[derive(Clone, Copy, PartialEq)]
enum Axis {
    East,
    North,
    Up,
}

/// Words that name the axes, and that are about equally sure to.
struct Vocabulary {
    east: &'static [&'static str],
    north: &'static [&'static str],
    up: &'static [&'static str],
    /// Whether the words may also mean something else, as `n` may be a point's number.
    is_doubtful: bool,
}

/// The words for the axes, from the surest to the least sure. So a column that is headed `X (north)` or `x_north`
/// is the north one, as it is to many surveyors.
const VOCABULARIES: [Vocabulary; 3] = [
    Vocabulary {
        east: &["east", "easting", "eastings", "lon", "long", "lng", "longitude", "ost", "rechtswert"],
        north: &["north", "northing", "northings", "lat", "latitude", "nord", "hochwert"],
        up: &["height", "elevation", "elev", "alt", "altitude", "level", "höhe", "hoehe"],
        is_doubtful: false,
    },
    Vocabulary { east: &["x"], north: &["y"], up: &["z"], is_doubtful: false },
    Vocabulary { east: &["e"], north: &["n"], up: &["h", "el", "rl"], is_doubtful: true },
];
/// Words that are often joined to an axis's name, as in `xcoord` and `utmn`.
const AFFIXES: [&str; 6] = ["coordinate", "coord", "position", "pos", "point", "utm"];

impl Vocabulary {
    /// The axis that a word in lower case names.
    fn axis_of(&self, word: &str) -> Option<Axis> {
        if self.east.contains(&word) {
            Some(Axis::East)
        } else if self.north.contains(&word) {
            Some(Axis::North)
        } else if self.up.contains(&word) {
            Some(Axis::Up)
        } else {
            None
        }
    }
}

/// What a column's heading says that the column measures.
struct Meaning {
    axis: Axis,
    /// Whether the heading may also mean something else.
    is_doubtful: bool,
}

/// The axis that a heading names, by the surest of its words.
fn meaning_of(heading: &str) -> Option<Meaning> {
    let mut spaced = heading.to_lowercase();
    for affix in AFFIXES {
        spaced = spaced.replace(affix, " ");
    }
    let words = Vec::from_iter(spaced.split(|letter: char| !letter.is_alphabetic()));
    VOCABULARIES.iter().find_map(|vocabulary| {
        let axis = words.iter().find_map(|word| vocabulary.axis_of(word))?;
        Some(Meaning { axis, is_doubtful: vocabulary.is_doubtful })
    })
}

/// Which columns of a table hold what, counted from 0.
#[derive(Clone, Copy)]
pub struct Columns {
    /// The column of the eastward coordinate.
    pub x: usize,
    /// The column of the northward coordinate.
    pub y: usize,
    /// The column of the height.
    pub z: usize,
    /// The number of all the table's columns.
    pub count: usize,
}

impl Columns {
    /// The columns of a table that has no header.
    pub const UNNAMED: Self = Self { x: 0, y: 1, z: 2, count: 3 };

    /// The columns that a header's headings name. `None` if they do not tell the three axes apart.
    pub fn named_by(headings: &[String]) -> Option<Self> {
        let meanings = Vec::from_iter(headings.iter().map(|heading| meaning_of(heading)));
        let first_column = |axis: Axis, is_doubtful: bool| {
            meanings.iter().position(|meaning| {
                meaning
                    .as_ref()
                    .is_some_and(|meaning| meaning.axis == axis && meaning.is_doubtful == is_doubtful)
            })
        };
        // A doubtful heading counts only if no sure one names its axis.
        let column = |axis| first_column(axis, false).or(first_column(axis, true));
        let x = column(Axis::East)?;
        let y = column(Axis::North)?;
        let count = headings.len();
        if let Some(z) = column(Axis::Up) {
            return Some(Self { x, y, z, count });
        }
        // If there is only one other column, it is the height, whatever its name.
        let others = (0..count).filter(|column| ![x, y].contains(column) && !headings[*column].is_empty());
        match Vec::from_iter(others)[..] {
            [z] => Some(Self { x, y, z, count }),
            _ => None,
        }
    }
}
