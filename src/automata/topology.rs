//! What lies beyond a grid, and Golly's suffixes that say so.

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

/// How edges meet. An axis is that along which the shifted or twisted edges run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Join {
    Dead,
    Alive,
    Torus { shift: I64Vec2 },
    Klein { axis: usize, is_shifted: bool },
    CrossSurface,
    Sphere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    join: Join,
    /// The axes along which the grid is all that there is.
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
    /// `None` if only a suffix can say it.
    pub fn edges(self) -> Option<Edges> {
        Edges::ALL.iter().copied().find(|edges| Self::from(*edges) == self)
    }

    pub fn is_unbounded(self) -> bool {
        !self.ends.all()
    }

    pub fn is_joined(self) -> bool {
        !matches!(self.join, Join::Dead | Join::Alive)
    }

    /// Whether a rule meets its own mirror image across a seam, so that generations must be taken singly.
    pub fn is_twisted(self) -> bool {
        matches!(self.join, Join::Klein { .. } | Join::CrossSurface | Join::Sphere)
    }

    pub fn has_live_edges(self) -> bool {
        self.join == Join::Alive
    }

    /// The cells that exist.
    pub fn area(self, size: Size) -> Area {
        // Past the plane's limit, so that a pattern that gets there is refused and not cut.
        let endless = Area::PLANE.high * 2;
        Area {
            low: I64Vec2::select(self.ends, I64Vec2::ZERO, -endless),
            high: I64Vec2::select(self.ends, size.sides().as_i64vec2(), endless),
        }
    }

    pub fn check_fits(self, size: Size) -> Result<()> {
        if self.join == Join::Sphere && size.width != size.height {
            refuse!("a sphere needs a square grid, and this is {size}");
        }
        Ok(())
    }

    /// On a joined grid: the cell that `cell` stands for, and how far east and south its neighbours follow suit.
    /// If it is twisted, `cell` is at most one beyond the grid.
    pub fn source(self, cell: I64Vec2, size: Size) -> (I64Vec2, I64Vec2) {
        let area = self.area(size);
        let sides = area.extent();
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

    /// How a file says it. `None` for the unbounded plane.
    pub fn suffix(self, size: Size) -> Option<Suffix> {
        self.ends
            .any()
            .then(|| Suffix { topology: self, sides: UVec2::select(self.ends, size.sides(), UVec2::ZERO) })
    }
}

/// What follows the colon in a rule, as in `T30+5,20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suffix {
    pub topology: Topology,
    /// 0 where there is no end.
    pub sides: UVec2,
}

impl Suffix {
    /// Its own sides, and those of `otherwise` where it has no end.
    pub fn size(self, otherwise: Size) -> Size {
        let UVec2 { x: width, y: height } = UVec2::select(self.topology.ends, self.sides, otherwise.sides());
        Size { width, height }
    }
}

/// A length, whether its edges are twisted, and their shift.
fn side(text: &str) -> Option<(i64, bool, i64)> {
    let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let digits = length.trim_end_matches('*');
    let shift = if shift.is_empty() { 0 } else { shift.parse::<i32>().ok()? };
    Some((digits.parse().ok()?, digits != length, shift.into()))
}

impl FromStr for Suffix {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let spelling = text.to_uppercase().replace([' ', '\t'], "");
        let (letter, sides) = spelling.split_at(spelling.ceil_char_boundary(1));
        let (across, down) = sides.split_once(',').unwrap_or((sides, ""));
        let across = side(across);
        let down = if down.is_empty() { across.map(|(length, ..)| (length, false, 0)) } else { side(down) };
        let bad = |problem: &str| Error::input(format!("`:{text}` is not a grid: {problem}"));
        let unknown =
            || bad("write one as in :P30,20, :T30,20, :T30+5,20, :T0,20, :K30*,20, :C30,20 or :S30");
        let [across, down] = [across.ok_or_else(unknown)?, down.ok_or_else(unknown)?];
        let sides = I64Vec2::new(across.0, down.0);
        let shift = I64Vec2::new(across.2, down.2);
        let ends = sides.cmpne(I64Vec2::ZERO);
        let finite = I64Vec2::select(ends, sides, I64Vec2::splat(2));
        Size::new(finite.x, finite.y)?;
        let is_shifted = shift.cmpne(I64Vec2::ZERO);
        let join = match letter {
            "P" | "T" | "C" | "S" if across.1 || down.1 => return Err(bad("only a Klein bottle takes a *")),
            "K" if across.1 && down.1 => return Err(bad("a Klein bottle has one pair of twisted edges")),
            "P" | "C" | "S" if is_shifted.any() => {
                return Err(bad("only a torus or a Klein bottle is shifted"));
            }
            "T" | "K" if is_shifted.all() => return Err(bad("only one pair of edges can be shifted")),
            "T" if is_shifted.any() && !ends.all() => return Err(bad("a tube cannot be shifted")),
            "K" | "C" | "S" if !ends.all() => return Err(bad("only a plane or a tube may be endless")),
            "S" if sides.x != sides.y => return Err(bad("a sphere's sides are equal")),
            "T" if ends.any() => Join::Torus { shift: shift % finite },
            "P" | "T" => Join::Dead,
            "K" if is_shifted.test(usize::from(across.1)) => {
                return Err(bad("a Klein bottle is shifted only along its twisted edges"));
            }
            "K" => {
                // As in Golly, any shift is of one cell, and an odd side has none.
                let axis = usize::from(!across.1);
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
                (0..2)
                    .filter(|axis| shift[*axis] != 0)
                    .for_each(|axis| sides[axis] += &format!("{:+}", shift[axis]));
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
