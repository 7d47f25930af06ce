//! What lies beyond a grid's edges, and the suffix by which a rule says so in Golly's notation.
//!
//! An edge is either a *wall* of dead or live cells, or is *joined* to another edge along a *seam*. A join is
//! *twisted* if it mirrors what crosses it. An axis with no edges is *endless*.
//!
//! | suffix | surface |
//! |---|---|
//! | `:P30,20` | a plane of 30 by 20 cells, within dead walls |
//! | `:T30,20` | a torus: opposite edges are joined |
//! | `:T30+5,20` | a torus whose north and south edges are joined with a shift of 5 cells |
//! | `:T0,20` | a tube: a side of 0 is endless |
//! | `:K30*,20` | a Klein bottle: the edges that are 30 long are joined with a twist |
//! | `:C30,20` | a cross-surface: both pairs of edges are joined with a twist |
//! | `:S30` | a sphere: the north edge is joined to the west, and the south to the east |

use std::fmt;
use std::str::FromStr;

use glam::{BVec2, I64Vec2, UVec2, Vec2Swizzles};

use super::Area;
use crate::base::{Choice, Error, Result, Size, choice, refuse};

choice! {
    /// What lies beyond the grid.
    #[non_exhaustive]
    pub enum Edges { Dead = "dead", Alive = "alive", Wrap = "wrap", None = "none" }
}

/// What a grid's edges meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Join {
    /// A wall of dead cells.
    Dead,
    /// A wall of cells in state 1.
    Alive,
    /// Opposite edges meet. Crossing the north or south edge moves a cell along it by `shift.x`, and crossing
    /// the east or west edge by `shift.y`.
    Torus { shift: I64Vec2 },
    /// Opposite edges meet, and those that run along `axis` (0 for x) are twisted. They may also be shifted,
    /// by one cell.
    Klein { axis: usize, is_shifted: bool },
    /// Opposite edges meet, and both pairs are twisted.
    CrossSurface,
    /// The north edge meets the west, and the south edge meets the east.
    Sphere,
}

/// The surface that an automaton runs on, apart from its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    join: Join,
    /// For each axis, whether the surface ends with the grid. If it does not, the grid is only a window on it.
    pub ends: BVec2,
}

const TORUS: Join = Join::Torus { shift: I64Vec2::ZERO };

impl From<Edges> for Topology {
    fn from(edges: Edges) -> Self {
        let join = match edges {
            Edges::Dead | Edges::None => Join::Dead,
            Edges::Alive => Join::Alive,
            Edges::Wrap => TORUS,
        };
        Self { join, ends: BVec2::splat(edges != Edges::None) }
    }
}

impl Topology {
    /// The choice of `edges` that gives this surface, or `None` if only a suffix can.
    pub fn edges(self) -> Option<Edges> {
        Edges::ALL.iter().copied().find(|edges| Self::from(*edges) == self)
    }

    /// Whether the surface is endless along either axis.
    pub fn is_unbounded(self) -> bool {
        !self.ends.all()
    }

    /// Whether the edges are joined to one another, and are not walls.
    pub fn is_joined(self) -> bool {
        !matches!(self.join, Join::Dead | Join::Alive)
    }

    /// Whether a pattern meets its own mirror image across a seam. A rule need not be symmetric, so such a
    /// surface must be stepped one generation at a time.
    pub fn is_twisted(self) -> bool {
        matches!(self.join, Join::Klein { .. } | Join::CrossSurface | Join::Sphere)
    }

    pub fn has_live_edges(self) -> bool {
        self.join == Join::Alive
    }

    /// The cells that exist, with a grid of this size.
    pub fn area(self, size: Size) -> Area {
        // Past the plane's limit, so that a pattern that gets there is refused and not cut.
        let endless = Area::PLANE.high * 2;
        Area {
            low: I64Vec2::select(self.ends, I64Vec2::ZERO, -endless),
            high: I64Vec2::select(self.ends, size.sides().as_i64vec2(), endless),
        }
    }

    /// Refuses a size that this surface cannot have.
    pub fn check_fits(self, size: Size) -> Result<()> {
        if self.join == Join::Sphere && size.width != size.height {
            refuse!("a sphere needs a square grid, and this is {size}");
        }
        Ok(())
    }

    /// On a joined surface: the grid's cell that `cell` is the same as, and the extent of a block that starts
    /// at `cell` and is an unmirrored copy of the block that starts there. On a twisted surface, `cell` may
    /// be at most one cell beyond the grid.
    pub fn source(self, cell: I64Vec2, size: Size) -> (I64Vec2, I64Vec2) {
        let area = self.area(size);
        let sides = area.extent();
        // How many times the cell has gone round the grid, along each axis.
        let laps = (cell - area.low).div_euclid(sides);
        let wrapped = |cell: I64Vec2| area.low + (cell - area.low).rem_euclid(sides);
        let is_beyond = laps.cmpne(I64Vec2::ZERO);
        let mirrored = sides - 1 - cell;
        let twisted = match self.join {
            Join::Torus { shift } => {
                let source = wrapped(cell + shift * laps.yx());
                return (source, area.high - source);
            }
            _ if !is_beyond.any() => return (cell, area.high - cell),
            Join::Klein { axis, is_shifted } if is_beyond.test(1 - axis) => {
                let mut source = cell;
                source[axis] = mirrored[axis] - i64::from(is_shifted);
                source
            }
            Join::CrossSurface | Join::Sphere if is_beyond.all() => cell.clamp(area.low, area.high - 1),
            Join::CrossSurface => I64Vec2::select(is_beyond, cell, mirrored),
            Join::Sphere => cell.clamp(area.low, area.high - 1).yx(),
            _ => cell,
        };
        (wrapped(twisted), I64Vec2::ONE)
    }

    /// The suffix that states this surface at this size. The unbounded plane has none.
    pub fn suffix(self, size: Size) -> Option<Suffix> {
        if !self.ends.any() {
            return None;
        }
        Some(Suffix { topology: self, sides: UVec2::select(self.ends, size.sides(), UVec2::ZERO) })
    }
}

/// A surface and its size, as they follow the colon in a rule such as `B3/S23:T30+5,20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suffix {
    pub topology: Topology,
    /// The width and height in cells, with 0 for an endless axis.
    pub sides: UVec2,
}

impl Suffix {
    /// The size of grid that the suffix asks for. An endless axis takes its side from `otherwise`.
    pub fn size(self, otherwise: Size) -> Size {
        let UVec2 { x: width, y: height } = UVec2::select(self.topology.ends, self.sides, otherwise.sides());
        Size { width, height }
    }
}

/// One side of a suffix, such as `30`, `30+5` or `30*`.
#[derive(Clone, Copy)]
struct Side {
    /// The side's length in cells, or 0 if it is endless.
    length: i64,
    /// Whether the two edges of this length are joined with a twist.
    is_twisted: bool,
    /// The cells by which those edges are shifted against each other.
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let digits = length.trim_end_matches('*');
        let shift = if shift.is_empty() { 0 } else { shift.parse::<i32>().ok()? };
        Some(Self { length: digits.parse().ok()?, is_twisted: digits != length, shift: shift.into() })
    }
}

impl FromStr for Suffix {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let spelling = text.to_uppercase().replace([' ', '\t'], "");
        let (letter, sides) = spelling.split_at(spelling.ceil_char_boundary(1));
        let (across, down) = sides.split_once(',').unwrap_or((sides, ""));
        let bad = |problem: &str| Error::input(format!("`:{text}` is not a grid: {problem}"));
        let unknown =
            || bad("write one as in :P30,20, :T30,20, :T30+5,20, :T0,20, :K30*,20, :C30,20 or :S30");
        let across = Side::parse(across).ok_or_else(unknown)?;
        let down = if down.is_empty() {
            Side { length: across.length, is_twisted: false, shift: 0 }
        } else {
            Side::parse(down).ok_or_else(unknown)?
        };
        let sides = I64Vec2::new(across.length, down.length);
        let shift = I64Vec2::new(across.shift, down.shift);
        let ends = sides.cmpne(I64Vec2::ZERO);
        // Only the sides that end are held to a grid's limits, so an endless one is checked as 2.
        let finite = I64Vec2::select(ends, sides, I64Vec2::splat(2));
        Size::new(finite.x, finite.y)?;
        let is_shifted = shift.cmpne(I64Vec2::ZERO);
        let join = match letter {
            "P" | "T" | "C" | "S" if across.is_twisted || down.is_twisted => {
                return Err(bad("only a Klein bottle takes a *"));
            }
            "K" if across.is_twisted && down.is_twisted => {
                return Err(bad("a Klein bottle has one pair of twisted edges"));
            }
            "P" | "C" | "S" if is_shifted.any() => {
                return Err(bad("only a torus or a Klein bottle is shifted"));
            }
            "T" | "K" if is_shifted.all() => return Err(bad("only one pair of edges can be shifted")),
            "T" if is_shifted.any() && !ends.all() => return Err(bad("a tube cannot be shifted")),
            "K" | "C" | "S" if !ends.all() => return Err(bad("only a plane or a tube may be endless")),
            "S" if sides.x != sides.y => return Err(bad("a sphere's sides are equal")),
            "T" if ends.any() => Join::Torus { shift: shift % finite },
            "P" | "T" => Join::Dead,
            "K" if is_shifted.test(usize::from(across.is_twisted)) => {
                return Err(bad("a Klein bottle is shifted only along its twisted edges"));
            }
            "K" => {
                // As in Golly, any shift is of one cell, and an odd side has none.
                let axis = usize::from(!across.is_twisted);
                Join::Klein { axis, is_shifted: is_shifted.test(axis) && sides[axis] % 2 == 0 }
            }
            "C" => Join::CrossSurface,
            "S" => Join::Sphere,
            _ => return Err(unknown()),
        };
        Ok(Self { topology: Topology { join, ends }, sides: sides.as_uvec2() })
    }
}

impl fmt::Display for Suffix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sides = self.sides.to_array().map(|side| side.to_string());
        let letter = match self.topology.join {
            Join::Dead | Join::Alive => 'P',
            Join::Torus { shift } => {
                for axis in 0..2 {
                    if shift[axis] != 0 {
                        sides[axis] += &format!("{:+}", shift[axis]);
                    }
                }
                'T'
            }
            Join::Klein { axis, is_shifted } => {
                sides[axis] += if is_shifted { "*+1" } else { "*" };
                'K'
            }
            Join::CrossSurface => 'C',
            Join::Sphere => return write!(f, ":S{}", sides[0]),
        };
        write!(f, ":{letter}{}", sides.join(","))
    }
}
