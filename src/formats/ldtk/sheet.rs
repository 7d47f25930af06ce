//! A project's one tileset. LDtk knows only a sheet of square tiles, which it can flip but not turn.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::parts::with_defaults;
use crate::art::tiles::{COLUMNS, Dressing};
use crate::base::files::extension;
use crate::base::{Files, Result, refuse};
use crate::formats::palette::{Palette, generated_sheet_path};
use crate::formats::{Notes, Tileset};
use crate::import::tiled::{self, Flips, without_flips};

/// The tileset's uid.
pub const SHEET_UID: usize = 1;
/// The longest side of a cell that the editor accepts, in pixels.
const MAX_SIDE: u32 = 1024;
/// The extensions of the pictures that both the editor and Tiled read.
const PICTURE_EXTENSIONS: [&str; 6] = ["png", "gif", "jpg", "jpeg", "ase", "aseprite"];

/// The picture of the tiles, and how it is cut. Its lengths are in pixels.
pub struct Sheet {
    /// The picture's path from the project's folder.
    pub path: String,
    /// The side of a tile, and of a cell of every layer.
    pub side: u32,
    size: [u32; 2],
    margin: u32,
    spacing: u32,
    /// The whole tiles in a row, by which gids count.
    columns: u32,
}

/// One tile of a tiles layer. The fields have LDtk's names.
#[derive(Serialize)]
pub struct GridTile {
    /// The tile's top-left corner in the layer, in pixels.
    px: [u32; 2],
    /// The tile's top-left corner in the sheet, in pixels.
    src: [u32; 2],
    /// Bit 0 swaps the tile's west and east, and bit 1 its north and south.
    f: u8,
    /// The tile's id, as LDtk counts.
    t: u32,
    /// The index of the tile's cell in the layer, by which the editor places it.
    d: [usize; 1],
    /// The opacity, from 0 to 1.
    a: u8,
}

impl Sheet {
    /// The sheet of a palette, for the project at `project`. It refuses a tileset of the user's that LDtk cannot use.
    pub fn new(palette: &Palette, wanted: &Tileset, project: &Path) -> Result<Self> {
        if let Some((own, file)) = palette.user_tileset.as_ref().zip(wanted.image.as_ref()) {
            let sheet = Self::of_user_tileset(&own.tileset, file, project);
            return sheet.map_err(|error| error.at(format_args!("cannot write {}", project.display())));
        }
        Ok(Self {
            path: generated_sheet_path(project).file_name().unwrap_or_default().to_string_lossy().into(),
            side: palette.tile_size[0],
            size: palette.generated_sheet_size(),
            margin: 0,
            spacing: 0,
            columns: COLUMNS,
        })
    }

    /// `file` is the path from which the tileset was read.
    fn of_user_tileset(tileset: &tiled::Tileset, file: &Path, project: &Path) -> Result<Self> {
        let tiled::Tileset { tilewidth: side, tileheight, margin, spacing, columns, .. } = *tileset;
        let name = file.display();
        let Some(image) = &tileset.picture.image else {
            refuse!(Output: "{name} is a collection of images, and LDtk needs all the tiles on one sheet");
        };
        if side != tileheight || side > MAX_SIDE {
            refuse!(Output: "{name} has tiles of {side}x{tileheight} pixels, and LDtk needs squares of up to {MAX_SIDE}");
        }
        let picture = file.with_file_name("").join(image);
        if !PICTURE_EXTENSIONS.contains(&&*extension(&picture)) {
            refuse!(Output: "LDtk cannot read {}: save it as a PNG", picture.display());
        }
        let Some(size) = tileset.picture.size().filter(|_| columns > 0) else {
            refuse!(Output: "{name} does not say how large {image} is: save the tileset again in Tiled");
        };
        let path = Files::default().relative(&picture, &project.with_file_name(""));
        let path = path.unwrap_or_else(|| picture.to_string_lossy().into());
        let sheet = Self { path, side, size, margin, spacing, columns };
        if sheet.grid_size()[0] < columns {
            refuse!(Output: "LDtk needs the margin of {name} on both sides of {image}, which is too narrow for that");
        }
        Ok(sheet)
    }

    /// The columns and rows of the sheet as LDtk counts them. Unlike Tiled, it counts a part of a tile as one.
    fn grid_size(&self) -> [u32; 2] {
        let margins = self.margin.saturating_mul(2);
        self.size
            .map(|length| length.saturating_sub(margins).div_ceil(self.side.saturating_add(self.spacing)))
    }

    /// The column and row of a tile in the sheet.
    fn place(&self, gid: u32) -> [u32; 2] {
        let id = without_flips(gid) - 1;
        [id % self.columns, id / self.columns]
    }

    /// The top-left corner of a tile in the sheet.
    fn corner(&self, gid: u32) -> [u32; 2] {
        let pitch = self.side.saturating_add(self.spacing);
        self.place(gid).map(|tiles| tiles.saturating_mul(pitch).saturating_add(self.margin))
    }

    pub fn definition(&self) -> Value {
        let [columns, rows] = self.grid_size();
        let definition = json!({
            "identifier": "Tiles", "uid": SHEET_UID, "relPath": self.path, "__cWid": columns, "__cHei": rows,
            "pxWid": self.size[0], "pxHei": self.size[1], "tileGridSize": self.side, "spacing": self.spacing,
            "padding": self.margin,
        });
        with_defaults("tileset", definition)
    }

    /// The part of the sheet that an entity shows.
    pub fn rectangle(&self, gid: u32) -> Value {
        let [x, y] = self.corner(gid);
        json!({ "tilesetUid": SHEET_UID, "x": x, "y": y, "w": self.side, "h": self.side })
    }

    /// A tile at a column and row of a floor.
    pub fn tile(&self, gid: u32, floor: &Dressing, at: [u32; 2]) -> GridTile {
        let [column, row] = self.place(gid);
        let Flips { horizontal, vertical, .. } = Flips::of_gid(gid);
        GridTile {
            px: at.map(|tiles| tiles * self.side),
            src: self.corner(gid),
            f: u8::from(horizontal) | u8::from(vertical) << 1,
            t: row.saturating_mul(self.grid_size()[0]).saturating_add(column),
            d: [floor.map.index(at)],
            a: 1,
        }
    }
}

/// Keeps a palette from turning tiles. Gives warnings of what LDtk will not draw as Tiled does, on these floors.
pub fn adapt(palette: &mut Palette, floors: &[Dressing]) -> Notes {
    let mut notes = Notes::new();
    let missing_before = palette.missing_wall_count(floors);
    palette.drop_turned_tiles();
    if palette.missing_wall_count(floors) > missing_before {
        notes.push(
            "  warning: LDtk can flip a tile but not turn it: add turned copies to the Wang set".into(),
        );
    }
    let colour = palette.user_tileset.as_ref().and_then(|own| own.tileset.other.get("transparentcolor"));
    if let Some(Value::String(colour)) = colour {
        notes.push(format!(
            "  warning: LDtk has no transparent colour, so it shows {colour}: erase that in the sheet"
        ));
    }
    notes
}
