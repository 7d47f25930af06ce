//! A map as Tiled shows it.
//!
//! Hidden layers and objects are left out, and each layer has the offsets of the groups around it added to its own.
//! An object takes what it does not say from its template, and then its class, size and properties from its tile. Every
//! path is made relative to the map, whichever file held it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{DVec2, UVec2};

use super::document;
use super::gid::{Flips, without_flips};
use super::map::{Layer, Map};
use super::object::{Object, Point, rectangle};
use super::paths::rebased;
use super::project::Project;
use super::properties::{self, Property};
use super::template::Template;
use super::tileset::Tileset;

use crate::base::{Files, Result, refuse, unit_vector};

/// The most cells that a map's shown layers may have in all. A few compressed bytes can claim billions.
const MAX_CELLS: u64 = 1 << 28;
/// The most templates that may stand behind one object. Tiled itself saves only one.
const MAX_TEMPLATE_DEPTH: usize = 16;

/// The visible tiles and objects of a map.
pub struct Scene {
    /// The width and height of a cell of the grid, in pixels.
    pub cell_size: DVec2,
    /// The map's tilesets, by the gid of each one's tile 0.
    pub tilesets: Tilesets,
    /// The layers that have a tile, from the lowest, each with its offset in pixels.
    pub tile_layers: Vec<(Layer, DVec2)>,
    /// The objects, from the lowest layer up. Labels of text are left out.
    pub objects: Vec<ShownObject>,
}

/// A visible object, with all that it inherits, at its place on the map.
pub struct ShownObject {
    /// The number by which properties refer to the object.
    pub id: u32,
    pub name: String,
    /// The object's class, or else its template's, or else its tile's.
    pub class: Option<String>,
    /// Whether the object shows a tile, and is not a bare shape.
    pub has_tile: bool,
    /// The top-left and the bottom-right corner of the box around what is drawn, in the map's pixels.
    pub bounds: [DVec2; 2],
    /// The corners of the object's polygon, if it is one, in the map's pixels.
    pub polygon: Vec<DVec2>,
    /// The points of the object's polyline, if it is one, in the map's pixels.
    pub polyline: Vec<DVec2>,
    /// The properties of the object's tile, which its own override.
    pub tile_properties: Vec<Property>,
    /// The properties of the object's template, and then its own.
    pub properties: Vec<Property>,
}

/// The tilesets of a map or a template, by the gid of each one's tile 0.
type Tilesets = BTreeMap<u32, Rc<Tileset>>;

/// The tile that an object shows.
#[derive(Clone)]
struct ShownTile {
    tileset: Rc<Tileset>,
    id: u32,
    flips: Flips,
}

impl ShownTile {
    /// The tile that a gid refers to, or `None` for gid 0. A gid that is in no tileset gets a blank tileset, so
    /// that its object still has a place.
    fn of(gid: u32, tilesets: &Tilesets) -> Option<Self> {
        let number = without_flips(gid);
        if number == 0 {
            return None;
        }
        let (tileset, id) = match tilesets.range(..=number).next_back() {
            Some((first_gid, tileset)) => (tileset.clone(), number - first_gid),
            None => (Rc::default(), 0),
        };
        Some(Self { tileset, id, flips: Flips::of_gid(gid) })
    }

    /// The corners of the tile's picture, from the object's `x` and `y` and before it is rotated.
    fn outline(&self, object: &Object) -> Vec<DVec2> {
        let own_size = UVec2::from(self.tileset.tile_size(self.id)).as_dvec2();
        let stated_size = DVec2::new(object.width, object.height);
        let size = DVec2::select(stated_size.cmpeq(DVec2::ZERO), own_size, stated_size);
        let mut scale = size / own_size.max(DVec2::ONE);
        if self.tileset.fillmode.as_deref() == Some("preserve-aspect-fit") {
            scale = DVec2::splat(scale.min_element());
        }
        // The offset grows with the picture, and is not flipped with it.
        let top_left = self.tileset.tile_offset() * scale - self.tileset.anchor() * size;
        if self.flips.diagonal {
            // The picture lies on its side, with its bottom-left corner where it was.
            return rectangle(top_left + DVec2::new(0.0, size.y - size.x), DVec2::new(size.y, size.x));
        }
        rectangle(top_left, size)
    }
}

/// An object that has taken all that it inherits from its template.
struct ResolvedObject {
    object: Object,
    tile: Option<ShownTile>,
}

impl ResolvedObject {
    /// Works out where the object is drawn, on a layer whose offset is `offset` pixels. `None` if the object is
    /// hidden or is a label of text.
    fn shown(self, offset: DVec2) -> Result<Option<ShownObject>> {
        let Self { object, tile } = self;
        if object.visible == Some(false) || object.shape.text.is_some() {
            return Ok(None);
        }
        let outline = match &tile {
            Some(tile) => tile.outline(&object),
            None => object.outline(),
        };
        let rotation = unit_vector(object.rotation.unwrap_or(0.0).to_radians());
        let mut low = DVec2::INFINITY;
        let mut high = DVec2::NEG_INFINITY;
        let in_map = |point| DVec2::new(object.x, object.y) + rotation.rotate(point) + offset;
        for corner in outline.into_iter().map(in_map) {
            if !corner.is_finite() {
                refuse!("the place, size or rotation of its object {} is not a finite number", object.id);
            }
            low = low.min(corner);
            high = high.max(corner);
        }
        let shown_points = |points: &[Point]| match tile {
            Some(_) => Vec::new(),
            None => points.iter().map(|point| in_map(DVec2::new(point.x, point.y))).collect(),
        };
        let entry = tile.as_ref().and_then(|tile| tile.tileset.tile(tile.id));
        Ok(Some(ShownObject {
            id: object.id,
            class: object.class().or_else(|| entry?.class()).map(String::from),
            has_tile: tile.is_some(),
            bounds: [low, high],
            polygon: shown_points(&object.shape.polygon),
            polyline: shown_points(&object.shape.polyline),
            tile_properties: entry.map(|tile| tile.properties.clone()).unwrap_or_default(),
            name: object.name,
            properties: object.properties,
        }))
    }
}

/// Loads the files that a map names, each once. The paths that it takes and gives are relative to the map.
struct Loader<'a> {
    files: &'a Files,
    /// The map's folder.
    folder: &'a Path,
    project: Project<'a>,
    /// The tilesets' files that have been loaded, by their paths.
    tilesets: HashMap<String, Rc<Tileset>>,
    /// The templates that have been loaded, by their paths.
    templates: HashMap<String, Rc<ResolvedObject>>,
    /// The templates that are being loaded, each of which names the next.
    open_templates: Vec<PathBuf>,
}

impl Loader<'_> {
    /// Loads the tilesets that a map or a template lists.
    fn tilesets(&mut self, entries: impl IntoIterator<Item = Tileset>) -> Result<Tilesets> {
        let mut tilesets = Tilesets::new();
        for mut entry in entries {
            let first_gid = without_flips(entry.firstgid.unwrap_or(1));
            if let Some(source) = &entry.source {
                tilesets.insert(first_gid, self.tileset_file(source)?);
            } else {
                entry.complete(self.files, self.folder);
                tilesets.insert(first_gid, Rc::new(entry));
            }
        }
        Ok(tilesets)
    }

    /// Loads the tileset whose file is at `source`, unless it is loaded already.
    fn tileset_file(&mut self, source: &str) -> Result<Rc<Tileset>> {
        if !self.tilesets.contains_key(source) {
            let mut tileset = Tileset::read(self.files, &self.folder.join(source))?;
            tileset.relink(&|path| Ok(rebased(path, source)))?;
            self.tilesets.insert(source.into(), Rc::new(tileset));
        }
        Ok(self.tilesets[source].clone())
    }

    /// Loads the template whose file is at `source`, unless it is loaded already.
    fn template(&mut self, source: &str) -> Result<Rc<ResolvedObject>> {
        if let Some(template) = self.templates.get(source) {
            return Ok(template.clone());
        }
        let file = self.folder.join(source);
        let identity = self.files.identity(&file);
        if self.open_templates.contains(&identity) {
            refuse!("template {source} is an instance of itself");
        } else if self.open_templates.len() == MAX_TEMPLATE_DEPTH {
            refuse!(OverLimit: "templates may be instances of one another only {MAX_TEMPLATE_DEPTH} deep");
        }
        let Template { mut tileset, mut object } = document::read(self.files, &file)?;
        let from_map = |path: &str| Ok(rebased(path, source));
        self.project.add_types(&mut object.properties);
        properties::relink(&mut object.properties, &from_map)?;
        object.template = object.template.map(|path| rebased(&path, source));
        if let Some(entry) = &mut tileset {
            entry.source = entry.source.as_ref().map(|path| rebased(path, source));
            entry.relink(&from_map)?;
        }
        let tilesets = self.tilesets(tileset).map_err(|error| error.at(format_args!("template {source}")))?;

        self.open_templates.push(identity);
        let template = Rc::new(self.resolve(object, &tilesets)?);
        self.open_templates.pop();
        self.templates.insert(source.into(), template.clone());
        Ok(template)
    }

    /// Finds an object's tile in `tilesets`, and gives the object all that it inherits from its template.
    fn resolve(&mut self, mut object: Object, tilesets: &Tilesets) -> Result<ResolvedObject> {
        let mut tile = ShownTile::of(object.gid.unwrap_or(0), tilesets);
        self.project.add_types(&mut object.properties);
        if let Some(source) = object.template.take()
            && !source.is_empty()
        {
            let template = self.template(&source)?;
            object.inherit(&template.object);
            if tile.is_none() {
                tile.clone_from(&template.tile);
            }
        }
        Ok(ResolvedObject { object, tile })
    }
}

impl Scene {
    /// Reads the map at `path`, with its tilesets and templates. The map must be orthogonal.
    pub fn read(files: &Files, path: &Path) -> Result<Self> {
        Self::load(files, path).map_err(|error| error.about_file(path))
    }

    /// Does the work of [`Scene::read`]. An error records a file only if that file could not be read or parsed.
    fn load(files: &Files, path: &Path) -> Result<Self> {
        let map: Map = document::read(files, path)?;
        let cell_size = DVec2::new(map.tilewidth, map.tileheight);
        if map.orientation != "orthogonal" {
            refuse!("{} is not an orthogonal map", path.display());
        } else if !cell_size.is_finite() || cell_size.min_element() <= 0.0 {
            refuse!("{} needs a tile width and a tile height above 0", path.display());
        }
        let folder = &path.with_file_name("");
        let mut loader = Loader {
            files,
            folder,
            project: Project::around(files, folder),
            tilesets: HashMap::new(),
            templates: HashMap::new(),
            open_templates: Vec::new(),
        };
        let tilesets = loader.tilesets(map.tilesets)?;
        let mut scene = Self { cell_size, tilesets, tile_layers: Vec::new(), objects: Vec::new() };
        scene.add_layers(map.layers, DVec2::ZERO, &mut loader)?;
        let cells =
            scene.tile_layers.iter().map(|(layer, _)| layer.cell_count()).fold(0, u64::saturating_add);
        if cells > MAX_CELLS {
            refuse!(OverLimit: "the layers of {} are too large: all may have {MAX_CELLS} cells", path.display());
        }
        // This decodes the layers, so it comes after the check of their size.
        scene.tile_layers.retain(|(layer, _)| !layer.is_empty());
        Ok(scene)
    }

    /// Adds the layers of a group whose offset is `group_offset` pixels.
    fn add_layers(&mut self, layers: Vec<Layer>, group_offset: DVec2, loader: &mut Loader) -> Result<()> {
        for mut layer in layers.into_iter().filter(|layer| layer.visible != Some(false)) {
            let offset = group_offset + DVec2::new(layer.offsetx, layer.offsety);
            if !offset.is_finite() {
                refuse!("the offset of layer {:?} is not a finite number", layer.name);
            }
            for object in layer.objects.drain(..).filter(|object| object.visible != Some(false)) {
                let resolved = loader.resolve(object, &self.tilesets)?;
                if let Some(shown) = resolved.shown(offset)? {
                    self.objects.push(shown);
                }
            }
            self.add_layers(std::mem::take(&mut layer.layers), offset, loader)?;
            if layer.cell_count() > 0 {
                self.tile_layers.push((layer, offset));
            }
        }
        Ok(())
    }

    /// How far from its cell a tile is drawn, in pixels. That is 0 for a tile of another size than the cells, whose
    /// offset only says which part of it stands on its cell.
    pub fn displacement(&self, gid: u32) -> DVec2 {
        match ShownTile::of(gid, &self.tilesets) {
            Some(tile) if UVec2::from(tile.tileset.tile_size(tile.id)).as_dvec2() == self.cell_size => {
                tile.tileset.tile_offset()
            }
            _ => DVec2::ZERO,
        }
    }
}
