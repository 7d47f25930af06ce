//! Global tile ids. A gid's low 28 bits number a tile among all of a map's tilesets, from 1, and its top bits say how
//! that tile is flipped. A gid of 0 is no tile.

/// The greatest id that a tile can have, which is also the mask of a gid's low bits.
pub const MAX_TILE_ID: u32 = 0x0fff_ffff;

/// The bit of a gid that swaps the tile's west and east.
const HORIZONTAL: u32 = 1 << 31;
/// The bit of a gid that swaps the tile's north and south.
const VERTICAL: u32 = 1 << 30;
/// The bit of a gid that swaps the tile's x and y. It is the lowest of the three flip bits.
const DIAGONAL: u32 = 1 << 29;

/// A gid's low bits, which say only which tile it is.
pub fn without_flips(gid: u32) -> u32 {
    gid & MAX_TILE_ID
}

/// One of the eight ways in which a square tile can lie. Tiled applies the diagonal flip first.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Flips {
    /// Whether west and east are swapped.
    pub horizontal: bool,
    /// Whether north and south are swapped.
    pub vertical: bool,
    /// Whether x and y are swapped.
    pub diagonal: bool,
}

impl Flips {
    /// All eight ways, starting with the tile as it was drawn.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|index| Self::of_gid(index * DIAGONAL))
    }

    /// The flips that a gid's top bits give.
    pub fn of_gid(gid: u32) -> Self {
        Self {
            horizontal: gid & HORIZONTAL != 0,
            vertical: gid & VERTICAL != 0,
            diagonal: gid & DIAGONAL != 0,
        }
    }

    /// The bits that a gid has for these flips.
    pub fn gid_bits(self) -> u32 {
        u32::from(self.horizontal) * HORIZONTAL
            + u32::from(self.vertical) * VERTICAL
            + u32::from(self.diagonal) * DIAGONAL
    }

    /// Whether the tile is only turned. An odd number of flips leaves a mirror image.
    pub fn is_rotation(self) -> bool {
        !(self.horizontal ^ self.vertical ^ self.diagonal)
    }

    /// Moves a set of a tile's edges and corners to where these flips put them. `places` has a bit for each,
    /// clockwise from the north edge in its lowest bit.
    pub fn apply(self, mut places: u8) -> u8 {
        // Reversing the bits takes place n to 7 - n, and the rotation then brings the mirror's axis back to itself.
        if self.diagonal {
            places = places.reverse_bits().rotate_right(1);
        }
        if self.horizontal {
            places = places.reverse_bits().rotate_left(1);
        }
        if self.vertical {
            places = places.reverse_bits().rotate_right(3);
        }
        places
    }
}
