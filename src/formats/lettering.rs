//! Short labels on pictures, in a font of five by seven dots. Letters are drawn as capitals.

use super::Bitmap;

/// The dots across a character.
const GLYPH_WIDTH: u32 = 5;
/// The side of a dot, in pixels.
const DOT_SIDE: u32 = 2;
/// The distance from one character to the next, in pixels, which leaves a dot between them.
pub const ADVANCE: u32 = (GLYPH_WIDTH + 1) * DOT_SIDE;

/// A character's seven rows. A row has a bit for each dot, with the leftmost highest.
type Glyph = [u8; 7];

/// The glyph for any character that has none of its own, which is an empty box.
const MISSING: Glyph = [31, 17, 17, 17, 17, 17, 31];
const GLYPHS: [(char, Glyph); 45] = [
    ('0', [14, 17, 17, 17, 17, 17, 14]),
    ('1', [4, 12, 4, 4, 4, 4, 14]),
    ('2', [14, 17, 1, 2, 4, 8, 31]),
    ('3', [30, 1, 1, 14, 1, 1, 30]),
    ('4', [2, 6, 10, 18, 31, 2, 2]),
    ('5', [31, 16, 30, 1, 1, 17, 14]),
    ('6', [6, 8, 16, 30, 17, 17, 14]),
    ('7', [31, 1, 2, 4, 8, 8, 8]),
    ('8', [14, 17, 17, 14, 17, 17, 14]),
    ('9', [14, 17, 17, 15, 1, 2, 12]),
    ('A', [4, 10, 17, 17, 31, 17, 17]),
    ('B', [30, 17, 17, 30, 17, 17, 30]),
    ('C', [15, 16, 16, 16, 16, 16, 15]),
    ('D', [30, 17, 17, 17, 17, 17, 30]),
    ('E', [31, 16, 16, 30, 16, 16, 31]),
    ('F', [31, 16, 16, 30, 16, 16, 16]),
    ('G', [15, 16, 16, 19, 17, 17, 15]),
    ('H', [17, 17, 17, 31, 17, 17, 17]),
    ('I', [14, 4, 4, 4, 4, 4, 14]),
    ('J', [1, 1, 1, 1, 1, 17, 14]),
    ('K', [17, 18, 20, 24, 20, 18, 17]),
    ('L', [16, 16, 16, 16, 16, 16, 31]),
    ('M', [17, 27, 21, 21, 17, 17, 17]),
    ('N', [17, 25, 21, 19, 17, 17, 17]),
    ('O', [14, 17, 17, 17, 17, 17, 14]),
    ('P', [30, 17, 17, 30, 16, 16, 16]),
    ('Q', [14, 17, 17, 17, 21, 18, 13]),
    ('R', [30, 17, 17, 30, 20, 18, 17]),
    ('S', [15, 16, 16, 14, 1, 1, 30]),
    ('T', [31, 4, 4, 4, 4, 4, 4]),
    ('U', [17, 17, 17, 17, 17, 17, 14]),
    ('V', [17, 17, 17, 17, 17, 10, 4]),
    ('W', [17, 17, 17, 21, 21, 27, 17]),
    ('X', [17, 17, 10, 4, 10, 17, 17]),
    ('Y', [17, 17, 10, 4, 4, 4, 4]),
    ('Z', [31, 1, 2, 4, 8, 16, 31]),
    (' ', [0; 7]),
    ('=', [0, 0, 31, 0, 31, 0, 0]),
    ('-', [0, 0, 0, 31, 0, 0, 0]),
    ('_', [0, 0, 0, 0, 0, 0, 31]),
    ('.', [0, 0, 0, 0, 0, 12, 12]),
    (',', [0, 0, 0, 0, 12, 4, 8]),
    ('/', [1, 1, 2, 4, 8, 16, 16]),
    ('[', [14, 8, 8, 8, 8, 8, 14]),
    (']', [14, 2, 2, 2, 2, 2, 14]),
];

/// Draws a line of text with its top-left corner at a pixel. The picture must have room for it.
pub fn draw(picture: &mut Bitmap, text: &str, [left, top]: [u32; 2], colour: [u8; 3]) {
    for (index, character) in (0..).zip(text.chars()) {
        let known = GLYPHS.iter().find(|(known, _)| *known == character.to_ascii_uppercase());
        let rows = known.map_or(MISSING, |(_, glyph)| *glyph);
        for y in 0..rows.len() as u32 * DOT_SIDE {
            for x in 0..GLYPH_WIDTH * DOT_SIDE {
                let bit = GLYPH_WIDTH - 1 - x / DOT_SIDE;
                if rows[(y / DOT_SIDE) as usize] >> bit & 1 == 1 {
                    picture.pixels[((top + y) * picture.size[0] + left + index * ADVANCE + x) as usize] =
                        colour;
                }
            }
        }
    }
}
