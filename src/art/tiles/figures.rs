//! The figures that stand on tiles: those of `assets/tiles/figures.txt`, and a lettered token for any other name.

use std::sync::LazyLock;

use super::{Pixels, TILE_SIDE, pixels};
use crate::art::drawing::{Colour, scaled};

/// The colour of the line that is drawn around every figure.
const OUTLINE: Colour = [30, 24, 38];
/// The colour that each letter stands for in `figures.txt`.
const COLOURS: [(u8, Colour); 19] = [
    (b'k', OUTLINE),
    (b'w', [238, 234, 222]),
    (b'l', [176, 180, 196]),
    (b'g', [124, 126, 146]),
    (b'd', [76, 76, 98]),
    (b'r', [212, 60, 58]),
    (b'm', [134, 34, 52]),
    (b'o', [240, 138, 44]),
    (b'y', [255, 214, 84]),
    (b'b', [150, 92, 50]),
    (b'n', [94, 56, 40]),
    (b't', [208, 156, 98]),
    (b'e', [108, 192, 78]),
    (b'f', [52, 122, 66]),
    (b'c', [136, 216, 238]),
    (b'u', [66, 112, 204]),
    (b'p', [142, 86, 186]),
    (b'v', [84, 52, 122]),
    (b's', [238, 152, 152]),
];

/// The shapes of A to Z and of a question mark. Each has five rows of three pixels, with an octal digit for each
/// row.
const LETTERS: [u16; 27] = [
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152, 0o55655,
    0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222, 0o55557, 0o55552,
    0o55775, 0o55255, 0o55222, 0o71247, 0o61202,
];
/// The number of different tokens.
pub const TOKENS: u8 = LETTERS.len() as u8;

/// One picture of `figures.txt`.
pub struct Figure {
    /// The words that call for this figure. The first is its class in Tiled.
    pub names: Vec<&'static str>,
    /// A letter for each pixel. Rows that are shorter than a tile are mirrored.
    rows: Vec<&'static [u8]>,
}

/// The index of the key in [`FIGURES`].
pub const KEY: u8 = 0;
/// The index of the lock in [`FIGURES`].
pub const LOCK: u8 = 1;
/// The index of the wall's torch in [`FIGURES`].
pub const SCONCE: u8 = 2;

/// All the figures, in the order of the file.
pub static FIGURES: LazyLock<Vec<Figure>> = LazyLock::new(|| {
    let figure = |text: &'static str| {
        let mut lines = text.lines();
        let names = lines.next().unwrap_or_default().split_whitespace().collect();
        Figure { names, rows: lines.map(str::as_bytes).collect() }
    };
    include_str!("../../../assets/tiles/figures.txt").split("\n=").skip(1).map(figure).collect()
});

/// The index of the figure that the last known word of a thing's name calls for. A plural counts as its singular.
pub fn figure_for(name: &str) -> Option<u8> {
    let name = name.to_lowercase();
    let figure = |word: &str| {
        let is_named = |name: &&str| name.trim_end_matches('s') == word.trim_end_matches('s');
        FIGURES.iter().position(|figure| figure.names.iter().any(is_named))
    };
    name.rsplit(|letter: char| !letter.is_alphabetic()).find_map(figure).map(|index| index as u8)
}

/// The token for a thing's name: that of its first letter from A to Z, or else the question mark.
pub fn letter_for(name: &str) -> u8 {
    name.to_lowercase().bytes().find(u8::is_ascii_lowercase).map_or(TOKENS - 1, |letter| letter - b'a')
}

/// A tile of the shape whose pixels `colour` gives, with an outline around it.
pub fn outlined(colour: impl Fn(i32, i32) -> Option<Colour>) -> Pixels {
    pixels(|x, y| {
        let is_edge =
            [(-1, 0), (1, 0), (0, -1), (0, 1)].iter().any(|(dx, dy)| colour(x + dx, y + dy).is_some());
        colour(x, y).or(is_edge.then_some(OUTLINE))
    })
}

/// The colour that a letter of a picture stands for. `*` stands for `tint`, and `+` for a darker shade of that.
pub fn colour_of(letter: u8, tint: Colour) -> Option<Colour> {
    match letter {
        b'*' => Some(tint),
        b'+' => Some(scaled(tint, 0.62)),
        _ => COLOURS.iter().find(|(own, _)| *own == letter).map(|(_, colour)| *colour),
    }
}

/// The tile of a figure, with `tint` as the colour of any parts that have none of their own.
pub fn figure(index: u8, tint: Colour) -> Pixels {
    let rows = &FIGURES[usize::from(index)].rows;
    outlined(|x, y| {
        let row = rows.get(usize::try_from(y + 1 + rows.len() as i32 - TILE_SIDE).ok()?)?;
        let x = if row.len() < TILE_SIDE as usize { x.min(TILE_SIDE - 1 - x) } else { x };
        colour_of(*row.get(usize::try_from(x).ok()?)?, tint)
    })
}

/// The tile of a coloured disc with a letter on it.
pub fn token(letter: u8) -> Pixels {
    let tint = [[196, 64, 62], [62, 110, 196], [52, 132, 76], [134, 80, 178], [190, 106, 34]]
        [usize::from(letter) % 5];
    outlined(|x, y| {
        let [dx, dy] = [x - 7, y - 9];
        let is_ink = dx.abs() <= 1
            && dy.abs() <= 2
            && LETTERS[usize::from(letter)] >> (3 * (2 - dy) + 1 - dx) & 1 == 1;
        match dx * dx + dy * dy {
            _ if is_ink => Some([250, 246, 232]),
            ..18 => Some(tint),
            18..30 => Some(scaled(tint, if dx + dy < 0 { 1.3 } else { 0.68 })),
            _ => None,
        }
    })
}
