//! A dungeon's tiles as the user asks for them: generated, a sheet, or a tileset of Tiled's.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::{Error, Files, Result, files, refuse, unknown};
use crate::import::tiled::{self, CORNERS, Flips, Picture, WallSet, WallTile};

/// The longest side that a cell of the map's grid may have, in pixels.
const MAX_CELL_SIDE: u32 = 4096;

// Indices into `Tileset::NAMES`, and into each list of ids in that order.
const SOLID: usize = 0;
pub(super) const FLOOR: usize = 2;
const DOOR: usize = 4;

/// A user's own tiles, in place of the generated ones.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tileset {
    /// A PNG of square tiles, or a Tiled tileset (`.tsx` or `.tsj`), which says all the rest. `None` generates one.
    pub image: Option<PathBuf>,
    /// A tile's side in pixels.
    pub tile_size: u32,
    /// The ids, from 0 as Tiled shows them, of [`Tileset::NAMES`].
    pub ids: [u32; 6],
    /// Pixels around a PNG's tiles.
    pub margin: u32,
    /// Pixels between them.
    pub spacing: u32,
    /// Those of `ids` that were named, where some may be left to a Tiled tileset.
    pub(crate) named: [Option<u32>; 6],
}

/// A user's tileset, read and checked.
pub(crate) struct Sheet {
    /// The tileset, with paths from its own folder.
    pub tileset: tiled::Tileset,
    /// The width and height of a cell of the map's grid, in pixels.
    pub cell_size: [u32; 2],
    pub ids: [u32; 6],
    pub walls: Option<WallSet>,
    /// Whether the rock far from any floor has a tile of its own, and not the Wang set's.
    pub names_solid: bool,
    /// Whether doors have a tile, or were knowingly given none.
    pub names_door: bool,
    pub warning: Option<String>,
}

/// A tile that is not named looks like the nearest that is: a wall like solid rock, and a door or hall like floor.
fn completed([solid, wall, floor, hall, door, side_door]: [Option<u32>; 6]) -> Option<[u32; 6]> {
    let (solid, floor) = solid.or(wall).zip(floor)?;
    let door = door.or(hall).unwrap_or(floor);
    Some([solid, wall.unwrap_or(solid), floor, hall.unwrap_or(floor), door, side_door.unwrap_or(door)])
}

/// Whether tiles fill a `length` of a sheet, with nothing left after the last but a margin or a gap. All are in pixels.
fn is_filled(length: u32, side: u32, margin: u32, spacing: u32) -> bool {
    let left = (length + spacing).saturating_sub(margin) % (side + spacing);
    [0, margin, spacing].contains(&left)
}

impl Tileset {
    /// Rock, rock beside floor, a room, a hall, a door in a north or south wall, and one in a west or east wall.
    pub const NAMES: [&str; 6] = ["solid", "wall", "floor", "hall", "door", "side_door"];

    pub(crate) fn is_tileds(&self) -> bool {
        self.image
            .as_ref()
            .is_some_and(|path| ["tsx", "tsj", "json", "xml"].contains(&&*files::extension(path)))
    }

    /// Takes ids by their [`Tileset::NAMES`]. A tile that is not named looks like the nearest that is.
    pub fn with_ids<'a>(self, ids: impl IntoIterator<Item = (&'a str, u32)>) -> Result<Self> {
        self.naming(Self::by_name(ids)?)
    }

    pub(crate) fn by_name<'a>(ids: impl IntoIterator<Item = (&'a str, u32)>) -> Result<[Option<u32>; 6]> {
        let mut named = [None; 6];
        for (name, id) in ids {
            let index = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
            named[index.ok_or_else(|| Error::input(unknown("tile", name, &Self::NAMES)))?] = Some(id);
        }
        Ok(named)
    }

    pub(crate) fn naming(self, named: [Option<u32>; 6]) -> Result<Self> {
        match completed(named) {
            None if !self.is_tileds() => {
                refuse!("the option `tile_ids` must name at least solid or wall, and floor")
            }
            ids => Ok(Self { ids: ids.unwrap_or(self.ids), named, ..self }),
        }
    }

    /// `None` if it is to be generated.
    pub(crate) fn open(&self, files: &Files) -> Result<Option<Sheet>> {
        if !(1..=256).contains(&self.tile_size)
            || self.ids.iter().any(|id| *id > 4095) && self.image.is_none()
        {
            refuse!("a tile's size must be from 1 to 256, and a generated tileset's ids at most 4095");
        } else if self.margin.max(self.spacing) > 256 {
            refuse!("a sheet's margin and spacing may be at most 256");
        }
        let read = if self.is_tileds() { Self::of_tiled } else { Self::of_image };
        self.image.as_ref().map(|path| read(self, files, path)).transpose()
    }

    fn of_image(&self, files: &Files, path: &Path) -> Result<Sheet> {
        let Self { tile_size: side, margin, spacing, ids, .. } = *self;
        let mut decoder = png::Decoder::new(io::Cursor::new(files.read(path, files::MAX_BYTES)?));
        let name = path.display();
        let header = decoder
            .read_header_info()
            .map_err(|error| Error::input(format!("{name} is not a PNG: {error}")))?;
        let sides @ [width, height] = [header.width, header.height];
        let image = Some(path.file_name().unwrap_or_default().to_string_lossy().into());
        let picture = Picture { image, imagewidth: Some(width), imageheight: Some(height) };
        let tileset = tiled::Tileset::of_sheet("tiles", picture, side, margin, spacing);
        let count = tileset.tilecount;
        if let Some(last) = ids.into_iter().max().filter(|last| u64::from(*last) >= count) {
            refuse!(
                "{name} holds {count} tiles of {side} pixels, with ids from 0, and so has no tile {last}"
            );
        }
        let divides = sides.iter().all(|length| is_filled(*length, side, margin, spacing));
        let warning = (!divides).then(|| {
            let is_exact = |[margin, spacing]: &[u32; 2]| {
                sides
                    .iter()
                    .all(|length| (length + spacing + 2 * (side + spacing - margin)) % (side + spacing) == 0)
            };
            let guess = (0..5)
                .flat_map(|spacing| (0..=4.min(side)).map(move |margin| [margin, spacing]))
                .find(is_exact);
            let guess = guess
                .map(|[margin, spacing]| format!("; a margin of {margin} and a spacing of {spacing} would"));
            let cut = format!("tiles of {side} pixels with a margin of {margin} and a spacing of {spacing}");
            format!(
                "{name} is {width}x{height}, which does not divide into {cut}{}",
                guess.unwrap_or_default()
            )
        });
        Ok(Sheet {
            tileset,
            cell_size: [side; 2],
            ids,
            walls: None,
            names_solid: true,
            names_door: true,
            warning,
        })
    }

    fn of_tiled(&self, files: &Files, path: &Path) -> Result<Sheet> {
        let tileset = tiled::Tileset::read(files, path)?;
        let name = path.display();
        if tileset.is_collection() && tileset.tiles.is_empty() {
            refuse!("{name} is not a tileset: it has no image and no tiles");
        }
        let mut warning = None;
        for picture in tileset.pictures() {
            let Some(image) = &picture.image else { continue };
            if !files.exists(&path.with_file_name("").join(image)) {
                refuse!("{name} needs the image {image}, which is not there");
            } else if picture.size().is_none() {
                warning = Some(format!(
                    "{name} gives no size for {image}, which cannot be measured: save the tileset again in Tiled"
                ));
            }
        }

        let is_given = self.named == [None; 6] && self.ids != Self::default().ids;
        let named = if is_given { self.ids.map(Some) } else { self.named };
        let mut ids: [_; 6] =
            std::array::from_fn(|kind| named[kind].or(tileset.tile_of_class(Self::NAMES[kind])));
        let names_solid = ids[SOLID].is_some();
        let names_door = ids[DOOR].is_some();
        let [solid, wall, floor, ..] = &mut ids;
        let mut walls = WallSet::of(&tileset, wall.or(*solid), *floor).map_err(|error| error.at(&name))?;
        if let Some(set) = &mut walls {
            set.add_transformed(&tileset);
            if let Some(wall) = wall {
                add_pillar(set, *wall);
            }
            let drawn = || set.tiles.iter().filter(|tile| tile.flips == Flips::default());
            let with = |walls: u8| Some(drawn().find(|tile| tile.walls == walls)?.id);
            let most_walled = drawn().max_by_key(|tile| tile.walls.count_ones()).map(|tile| tile.id);
            // With no wall at any edge, a tile may as well be a pillar, unless it has a colour of floor.
            let is_floor = |id: &u32| set.counted == CORNERS || has_colour(&tileset, *id);
            *solid = solid.or(with(set.counted));
            *wall = wall.or(with(set.counted)).or(most_walled);
            *floor = floor.or(with(0).filter(is_floor));
        }
        let Some(ids) = completed(ids) else {
            let lacking = if ids[FLOOR].is_none() { "floor" } else { "wall" };
            refuse!(
                "{name} does not say which tile is {lacking}: give one the class `{lacking}` in Tiled, or give its id, as in the option `tile_ids` {lacking}=12"
            );
        };

        // A collection's own tile size is that of its largest picture, so the floor's gives the grid.
        let cell_size @ [width, height] = tileset.tile_size(ids[FLOOR]);
        if !cell_size.iter().all(|side| (1..=MAX_CELL_SIDE).contains(side)) {
            refuse!(
                "{name} has tiles of {width}x{height} pixels, and each side must be from 1 to {MAX_CELL_SIDE}"
            );
        }
        let wall_ids = walls.iter().flat_map(|set| &set.tiles).map(|tile| tile.id);
        if let Some(id) = ids.into_iter().chain(wall_ids).find(|id| !tileset.has_tile(*id)) {
            refuse!("{name} has no tile {id}");
        }
        Ok(Sheet { tileset, cell_size, ids, walls, names_solid, names_door, warning })
    }
}

/// Makes the `wall` tile an edge or mixed set's lone pillar, if it has none. A pillar has no colour at all, and Tiled
/// cannot list such a tile.
fn add_pillar(set: &mut WallSet, wall: u32) {
    if set.counted != CORNERS && set.tiles.iter().all(|tile| tile.walls != 0 && tile.id != wall) {
        set.tiles.push(WallTile { id: wall, flips: Flips::default(), walls: 0, probability: 1.0 });
    }
}

/// Whether a Wang set has coloured a tile, where it might have left it blank.
fn has_colour(tileset: &tiled::Tileset, id: u32) -> bool {
    let mut listed = tileset.wangsets.iter().flat_map(|set| &set.wangtiles);
    listed.any(|tile| tile.tileid == id && tile.wangid.iter().any(|colour| *colour != 0))
}

impl Default for Tileset {
    fn default() -> Self {
        Self { image: None, tile_size: 16, ids: [0, 1, 2, 3, 4, 5], margin: 0, spacing: 0, named: [None; 6] }
    }
}
