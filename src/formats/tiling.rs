//! Cutting a grid into tiles that each get a file, and naming those files.
//!
//! The tiles of `ground.png` are `ground_x0_y0.png`, `ground_x1_y0.png` and so on, counted from the north-west. A grid
//! that is not cut is one tile, which keeps the name `ground.png`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Notes, Options};
use crate::base::{Files, Result, Size, refuse};

/// How a grid is cut. The first list has the grid's columns in each column of tiles, and the second has the grid's rows
/// in each row of tiles.
pub struct Tiling(pub [Vec<Range<usize>>; 2]);

/// A rectangle of the grid that gets a file of its own.
pub struct FileTile {
    /// The tile's column and row among the tiles, from the north-west.
    index: [usize; 2],
    /// The grid's columns and rows that the tile holds.
    pub area: [Range<usize>; 2],
    /// Whether this is the only tile.
    is_whole: bool,
}

impl FileTile {
    /// The tile's width and height, in points.
    pub fn size(&self) -> [u32; 2] {
        self.area.clone().map(|range| range.len() as u32)
    }

    /// The column and row of the tile's north-west point in the grid.
    pub fn corner(&self) -> glam::DVec2 {
        self.area.clone().map(|range| range.start as f64).into()
    }

    /// The tile's part of each of its rows, from the north, in a grid of this size.
    pub fn rows<'a, T>(
        &self,
        grid: &'a [T],
        size: Size,
    ) -> impl DoubleEndedIterator<Item = &'a [T]> + use<'a, T> {
        let [columns, rows] = self.area.clone();
        rows.map(move |y| &grid[y * size.width as usize..][columns.clone()])
    }

    /// The tile's file, where `whole` would be the file of the whole grid.
    pub fn path(&self, whole: &Path) -> PathBuf {
        if self.is_whole { whole.into() } else { numbered(whole, self.index) }
    }

    /// The tile's entry in a manifest.
    pub fn facts(&self, whole: &Path) -> Value {
        let [column, row] = self.area.clone().map(|range| range.start);
        let [width, height] = self.size();
        let name = self.path(whole).file_name().unwrap_or_default().to_string_lossy().into_owned();
        json!({ "name": name, "column": column, "row": row, "width": width, "height": height })
    }
}

/// The file of the tile in column `x` and row `y`.
fn numbered(whole: &Path, [x, y]: [usize; 2]) -> PathBuf {
    let stem = whole.file_stem().unwrap_or_default().display();
    let extension = whole.extension().unwrap_or_default().display();
    whole.with_file_name(format!("{stem}_x{x}_y{y}.{extension}"))
}

/// Refuses counts of tiles that a grid of this size cannot be cut into.
pub(crate) fn check_tiles(size: Size, options: &Options) -> Result<()> {
    let [across, down] = options.tiles;
    if across.min(down) == 0 || across > size.width / 2 || down > size.height / 2 {
        refuse!("{across}x{down} tiles do not fit a grid of {size}: each must be at least 2 points each way");
    }
    Ok(())
}

impl Tiling {
    /// Cuts a grid into so many tiles across and down, as evenly as it can. If `shared`, neighbours both hold the row
    /// or column between them.
    pub fn new(size: Size, counts: [u32; 2], shared: bool) -> Self {
        let shared = usize::from(shared);
        Self([0, 1].map(|axis| {
            let cut = |tile: usize| tile * (size.sides()[axis] as usize - shared) / counts[axis] as usize;
            (0..counts[axis] as usize).map(|tile| cut(tile)..cut(tile + 1) + shared).collect()
        }))
    }

    /// These cuts for a grid in which each point has become a square of `factor` points a side.
    pub fn magnified(self, factor: usize) -> Self {
        Self(self.0.map(|cuts| cuts.into_iter().map(|cut| cut.start * factor..cut.end * factor).collect()))
    }

    /// These cuts, with the last column and row of tiles shortened or lengthened to cover a grid of this size.
    pub fn ending_at(&self, size: Size) -> Self {
        let mut tiling = Self(self.0.clone());
        for (cuts, side) in tiling.0.iter_mut().zip(size.sides().to_array()) {
            if let Some(last) = cuts.last_mut() {
                last.end = side as usize;
            }
        }
        tiling
    }

    /// How many tiles there are, across and down.
    pub fn counts(&self) -> [u32; 2] {
        self.0.each_ref().map(|cuts| cuts.len() as u32)
    }

    /// The size of the grid that the tiles cover together.
    pub fn size(&self) -> Size {
        let [width, height] = self.0.each_ref().map(|cuts| cuts.last().map_or(0, |cut| cut.end as u32));
        Size { width, height }
    }

    /// Whether there is only one tile.
    pub fn is_whole(&self) -> bool {
        self.0.iter().all(|cuts| cuts.len() == 1)
    }

    /// The tiles, row by row from the north-west.
    pub fn tiles(&self) -> impl Iterator<Item = FileTile> {
        let [columns, rows] = &self.0;
        (0..rows.len()).flat_map(move |y| {
            (0..columns.len()).map(move |x| FileTile {
                index: [x, y],
                area: [columns[x].clone(), rows[y].clone()],
                is_whole: self.is_whole(),
            })
        })
    }

    /// Each tile's file, where `whole` would be the file of the whole grid.
    pub fn paths(&self, whole: &Path) -> Vec<PathBuf> {
        self.tiles().map(|tile| tile.path(whole)).collect()
    }

    /// Tells the user how the grid was cut, and warns of a tile that is left from an earlier, finer cut. Call it after
    /// the files are committed, since that clears the earlier tiles which the user has not changed.
    pub fn notes(&self, whole: &Path, files: &Files) -> Notes {
        if self.is_whole() {
            return Vec::new();
        }
        let [across, down] = self.0.each_ref().map(Vec::len);
        let sizes = if self.0.iter().all(|cuts| cuts.iter().all(|cut| cut.len() == cuts[0].len())) {
            format!("of {}x{}", self.0[0][0].len(), self.0[1][0].len())
        } else {
            "of unequal sizes".into()
        };
        let first = numbered(whole, [0, 0]);
        let mut notes = vec![format!("  as {across}x{down} tiles {sizes}, from {}", first.display())];
        let beyond_the_last = [numbered(whole, [across, 0]), numbered(whole, [0, down])];
        if let Some(path) = beyond_the_last.iter().find(|path| files.storage.resolve(path).is_some()) {
            notes.push(format!(
                "  warning: {} is not one of them, and was left since it is not as terrakiln wrote it",
                path.display()
            ));
        }
        notes
    }
}
