//! The tiles of a dungeon's Tiled map or LDtk project, as the user asks for them: generated, a PNG sheet, or a tileset
//! of Tiled's.
//!
//! A map needs the ids of six kinds of tile, which [`Tileset::NAMES`] lists. The user can give them by name. A tileset of
//! Tiled's can also give them by its tiles' classes, or by a Wang set, which says how wall tiles join.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::{Error, Files, Result, files, refuse, unknown};
use crate::import::tiled::{self, CORNERS, Flips, Picture, WallSet, WallTile};

/// The longest side that a cell of the map's grid may have, in pixels.
const MAX_CELL_SIDE: u32 = 4096;
/// The longest side of a generated tile or of a PNG's tile, and a PNG's widest margin or spacing, in pixels.
const MAX_TILE_SIDE: u32 = 256;
/// The highest id that may be asked for in a generated sheet, which must grow to hold it.
const MAX_GENERATED_ID: u32 = 4095;
/// The widest margin or spacing, in pixels, that is tried when a sheet does not divide into its tiles.
const MAX_GUESSED_GAP: u32 = 4;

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
    /// Pixels between a PNG's tiles.
    pub spacing: u32,
    /// The ids that the user gave by name. A tileset of Tiled's supplies the others.
    pub(crate) named_ids: [Option<u32>; 6],
}

/// A user's tileset, read and checked.
pub(crate) struct UserTileset {
    /// The tileset, with paths from its own folder.
    pub tileset: tiled::Tileset,
    /// The width and height of a cell of the map's grid, in pixels.
    pub cell_size: [u32; 2],
    /// The id of each of [`Tileset::NAMES`].
    pub ids: [u32; 6],
    /// The Wang set of the walls, if the tileset has one.
    pub walls: Option<WallSet>,
    /// Whether the rock far from any floor has a tile of its own, and not the Wang set's.
    pub names_solid: bool,
    /// Whether doors have a tile, or were knowingly given none.
    pub names_door: bool,
    /// Something doubtful about the file, which did not stop it from being read.
    pub warning: Option<String>,
}

/// Fills in the ids that are not known, or gives `None` if there is no floor or no rock. A kind with no tile looks like
/// the nearest that has one: a wall like solid rock, and a door or hall like floor.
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

    /// Whether the user gave a tileset of Tiled's.
    pub(crate) fn is_tiled_file(&self) -> bool {
        self.image
            .as_ref()
            .is_some_and(|path| ["tsx", "tsj", "json", "xml"].contains(&&*files::extension(path)))
    }

    /// Whether the user gave a picture, which must be cut into tiles.
    pub(crate) fn is_png(&self) -> bool {
        self.image.is_some() && !self.is_tiled_file()
    }

    /// Takes ids by their [`Tileset::NAMES`]. A tile that is not named looks like the nearest that is.
    pub fn with_ids<'a>(self, ids: impl IntoIterator<Item = (&'a str, u32)>) -> Result<Self> {
        let mut named_ids = [None; 6];
        for (name, id) in ids {
            let Some(index) = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)) else {
                refuse!(UnknownName: "{}", unknown("tile", name, &Self::NAMES));
            };
            named_ids[index] = Some(id);
        }
        match completed(named_ids) {
            Some(ids) => Ok(Self { ids, named_ids, ..self }),
            None if self.is_tiled_file() => Ok(Self { named_ids, ..self }),
            None => refuse!("the option `tile_ids` must name at least solid or wall, and floor"),
        }
    }

    /// Checks the options, and reads the user's file. It gives `None` if there is none, and the tiles are generated.
    pub(crate) fn open(&self, files: &Files) -> Result<Option<UserTileset>> {
        let has_high_id = self.image.is_none() && self.ids.iter().any(|id| *id > MAX_GENERATED_ID);
        if !(1..=MAX_TILE_SIDE).contains(&self.tile_size) || has_high_id {
            refuse!(
                "a tile's size must be from 1 to {MAX_TILE_SIDE}, and a generated tileset's ids at most {MAX_GENERATED_ID}"
            );
        }
        if self.margin.max(self.spacing) > MAX_TILE_SIDE {
            refuse!("a sheet's margin and spacing may be at most {MAX_TILE_SIDE}");
        }
        let Some(path) = &self.image else { return Ok(None) };
        let tileset =
            if self.is_tiled_file() { self.read_tiled(files, path)? } else { self.read_png(files, path)? };
        Ok(Some(tileset))
    }

    fn read_png(&self, files: &Files, path: &Path) -> Result<UserTileset> {
        let Self { tile_size: side, margin, spacing, ids, .. } = *self;
        let mut decoder = png::Decoder::new(io::Cursor::new(files.read(path, files::MAX_INPUT_BYTES)?));
        let name = path.display();
        let header = decoder
            .read_header_info()
            .map_err(|error| Error::input(format!("{name} is not a PNG: {error}")).about_file(path))?;
        let [width, height] = [header.width, header.height];
        let image = Some(path.file_name().unwrap_or_default().to_string_lossy().into());
        let picture = Picture { image, imagewidth: Some(width), imageheight: Some(height) };
        let tileset = tiled::Tileset::of_sheet("tiles", picture, side, margin, spacing);
        let count = tileset.tilecount;
        if let Some(last) = ids.into_iter().max().filter(|last| u64::from(*last) >= count) {
            refuse!(
                "{name} holds {count} tiles of {side} pixels, with ids from 0, and so has no tile {last}"
            );
        }
        let warning = self.uneven_sheet_warning(path, [width, height]);
        Ok(UserTileset {
            tileset,
            cell_size: [side; 2],
            ids,
            walls: None,
            names_solid: true,
            names_door: true,
            warning,
        })
    }

    /// The warning for a PNG of this size, in pixels, that does not divide into whole tiles. It suggests a margin and a
    /// spacing with which it would.
    fn uneven_sheet_warning(&self, path: &Path, size: [u32; 2]) -> Option<String> {
        let Self { tile_size: side, margin, spacing, .. } = *self;
        if size.iter().all(|length| is_filled(*length, side, margin, spacing)) {
            return None;
        }
        let [width, height] = size;
        let warning = format!(
            "{} is {width}x{height}, which does not divide into tiles of {side} pixels with a margin of {margin} and \
             a spacing of {spacing}",
            path.display()
        );
        for spacing in 0..=MAX_GUESSED_GAP {
            for margin in 0..=MAX_GUESSED_GAP.min(side) {
                let pitch = side + spacing;
                // Two pitches are added so that taking away both margins cannot go below 0.
                if size.iter().all(|length| (length + spacing + 2 * (pitch - margin)) % pitch == 0) {
                    return Some(format!("{warning}; a margin of {margin} and a spacing of {spacing} would"));
                }
            }
        }
        Some(warning)
    }

    fn read_tiled(&self, files: &Files, path: &Path) -> Result<UserTileset> {
        let tileset = tiled::Tileset::read(files, path)?;
        let name = path.display();
        let warning = check_pictures(&tileset, files, path).map_err(|error| error.about_file(path))?;

        // A program may have set `ids` itself, with no names.
        let is_given = self.named_ids == [None; 6] && self.ids != Self::default().ids;
        let named = if is_given { self.ids.map(Some) } else { self.named_ids };
        let mut ids: [_; 6] =
            std::array::from_fn(|kind| named[kind].or(tileset.tile_of_class(Self::NAMES[kind])));
        let names_solid = ids[SOLID].is_some();
        let names_door = ids[DOOR].is_some();
        let [solid, wall, floor, ..] = ids;
        let mut walls = WallSet::of(&tileset, wall.or(solid), floor).map_err(|error| error.at(&name))?;
        if let Some(set) = &mut walls {
            set.add_transformed(&tileset);
            if let Some(wall) = wall {
                add_pillar(set, wall);
            }
            take_ids_from_walls(&mut ids, set, &tileset);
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
        Ok(UserTileset { tileset, cell_size, ids, walls, names_solid, names_door, warning })
    }
}

/// Refuses a tileset that has no pictures, or whose pictures are missing. Gives a warning if one has no known size.
/// `path` is the tileset's file.
fn check_pictures(tileset: &tiled::Tileset, files: &Files, path: &Path) -> Result<Option<String>> {
    let name = path.display();
    if tileset.is_collection() && tileset.tiles.is_empty() {
        refuse!("{name} is not a tileset: it has no image and no tiles");
    }
    let mut warning = None;
    for picture in tileset.pictures() {
        let Some(image) = &picture.image else { continue };
        if !files.exists(&path.with_file_name("").join(image)) {
            refuse!("{name} needs the image {image}, which is not there");
        }
        if picture.size().is_none() {
            warning = Some(format!(
                "{name} gives no size for {image}, which cannot be measured: save the tileset again in Tiled"
            ));
        }
    }
    Ok(warning)
}

/// Takes the ids of solid rock, wall and floor from a Wang set, where they are not known already.
fn take_ids_from_walls(ids: &mut [Option<u32>; 6], set: &WallSet, tileset: &tiled::Tileset) {
    let unflipped = || set.tiles.iter().filter(|tile| tile.flips == Flips::default());
    let with_walls = |walls: u8| Some(unflipped().find(|tile| tile.walls == walls)?.id);
    let all_walled = with_walls(set.counted);
    let most_walled = unflipped().max_by_key(|tile| tile.walls.count_ones()).map(|tile| tile.id);
    // With no wall at any edge, a tile may as well be a pillar, unless it has a colour of floor.
    let is_floor = |id: &u32| set.counted == CORNERS || has_colour(tileset, *id);
    let [solid, wall, floor, ..] = ids;
    *solid = solid.or(all_walled);
    *wall = wall.or(all_walled).or(most_walled);
    *floor = floor.or(with_walls(0).filter(is_floor));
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
        Self {
            image: None,
            tile_size: 16,
            ids: [0, 1, 2, 3, 4, 5],
            margin: 0,
            spacing: 0,
            named_ids: [None; 6],
        }
    }
}
