//! The figures that stand on tiles: those of `assets/tiles/figures.txt`, and a lettered token for any other name.

use std::sync::LazyLock;

use super::{Pixels, SIDE, pixels};
use crate::art::drawing::{Colour, scaled};

const OUTLINE: Colour = [30, 24, 38];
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

/// A to Z and a question mark, as five rows of three pixels: an octal digit a row.
const LETTERS: [u16; 27] = [
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152, 0o55655,
    0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222, 0o55557, 0o55552,
    0o55775, 0o55255, 0o55222, 0o71247, 0o61202,
];
pub const TOKENS: u8 = LETTERS.len() as u8;

pub struct Figure {
    pub names: Vec<&'static str>,
    rows: Vec<&'static [u8]>,
}

pub const KEY: u8 = 0;
pub const LOCK: u8 = 1;
pub const SCONCE: u8 = 2;

pub static FIGURES: LazyLock<Vec<Figure>> = LazyLock::new(|| {
    let figure = |text: &'static str| {
        let mut lines = text.lines();
        let names = lines.next().unwrap_or_default().split_whitespace().collect();
        Figure { names, rows: lines.map(str::as_bytes).collect() }
    };
    include_str!("../../../assets/tiles/figures.txt").split("\n=").skip(1).map(figure).collect()
});

/// The figure that the last known word of a name calls for, or else the token of its first letter.
pub fn for_name(name: &str) -> Result<u8, u8> {
    let name = name.to_lowercase();
    let figure = |word: &str| {
        let is_named = |name: &&str| name.trim_end_matches('s') == word.trim_end_matches('s');
        FIGURES.iter().position(|figure| figure.names.iter().any(is_named))
    };
    let letter = name.bytes().find(u8::is_ascii_lowercase).map_or(TOKENS - 1, |letter| letter - b'a');
    name.rsplit(|c: char| !c.is_alphabetic()).find_map(figure).map(|index| index as u8).ok_or(letter)
}

fn outlined(colour: impl Fn(i32, i32) -> Option<Colour>) -> Pixels {
    pixels(|x, y| {
        let is_edge =
            [(-1, 0), (1, 0), (0, -1), (0, 1)].iter().any(|(dx, dy)| colour(x + dx, y + dy).is_some());
        colour(x, y).or(is_edge.then_some(OUTLINE))
    })
}

/// `*` and `+` are the tint, and its shade.
pub fn figure(index: u8, tint: Colour) -> Pixels {
    let rows = &FIGURES[usize::from(index)].rows;
    outlined(|x, y| {
        let row = rows.get(usize::try_from(y + 1 + rows.len() as i32 - SIDE).ok()?)?;
        let x = if row.len() < SIDE as usize { x.min(SIDE - 1 - x) } else { x };
        match *row.get(usize::try_from(x).ok()?)? {
            b'*' => Some(tint),
            b'+' => Some(scaled(tint, 0.62)),
            letter => COLOURS.iter().find(|(own, _)| *own == letter).map(|(_, colour)| *colour),
        }
    })
}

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
