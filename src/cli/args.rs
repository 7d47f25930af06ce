//! The command line's grammar, and the recipe and view that it describes.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::base::{Files, Monitor, Result, Size, files, refuse};
use crate::export::Exporter;
use crate::formats::{MeshObjects, Options, Tileset, check_resolution};
use crate::ops::Layer;
use crate::recipe::{MAX_BYTES, Recipe, parse_seed};
use crate::render::{Camera, Textures, View};

const EXAMPLES: &str = "\
Examples:
  terrakiln                                   open the viewer
  terrakiln islands                           open it on a built-in example
  terrakiln run peaks -o height.tif -o view=peaks.png
  terrakiln run alpine -o unreal=alps
  terrakiln run village --size 2049 --set 2.scale=6 -o field:road=road.png
  terrakiln run crypt -o 'floor-{floor}.tmx'
  terrakiln run scrap-job -o level.json -o building.gif
  terrakiln run --size 4096 --step cells --step 'life steps=1000' --json
  terrakiln run --step dungeon --seeds 1..20 -o 'map-{seed}.json'";

const STANDARD_INPUT: &str = "-";

const OUTPUTS: &str = "\
Writes a file; may be repeated. Without LAYER=, the layer that changed last and has the format.
  height   .tif .exr (true heights), .png .r16 .raw (16 bits), .glb
  field:NAME   a named field, in any of those formats
  colour, normal, slope, splat, flow   .png
  materials   a folder, with each one's weights
  lines    .json, of rivers and roads
  objects  .json .csv
  unreal, unity, godot   a folder, ready to import
  cells    .rle .cells .png .gif
  dungeon  .json .tmx .tmj .png .gif; {floor} in the name gives a file for each floor
  level    .json .tmx .tmj .png .gif
  sprites  a folder, with a picture of each asteroid
  atlas    .png and its .json, with every sprite of a level
  view     .png, as the viewer would show it
  sheet    .png, with a labelled picture of each seed
  recipe   .toml";

/// Procedural terrain, automata, dungeons and asteroid levels, with the same bytes on every GPU and on the CPU.
#[derive(Parser)]
#[command(name = "terrakiln", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub view: Work,
}

#[derive(Subcommand)]
pub enum Command {
    /// Opens the viewer, which writes its -o files on quitting
    View(Work),
    /// Runs a recipe with no window
    #[command(after_help = EXAMPLES)]
    Run(Batch),
    /// Times each kernel on the GPU and on the CPU
    Bench(super::bench::Arguments),
    /// Runs every op on this adapter, and compares its bytes with the recorded ones
    Check(super::check::Arguments),
    /// Finds this adapter's fastest kernel shapes, and keeps them for later runs; no byte changes
    Tune(super::tune::Arguments),
    /// Lists the steps, with their parameters, defaults and ranges
    Ops {
        /// One op to describe
        op: Option<String>,
        /// Prints the manual's reference page
        #[arg(long)]
        markdown: bool,
        /// Prints them as JSON
        #[arg(long, conflicts_with = "markdown")]
        json: bool,
    },
    /// Lists the adapters, their limits and the largest grids that they hold
    Info,
    /// Prints a script that completes commands and options in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Batch {
    /// Runs each seed from A to B, both included, and fills {seed} in the outputs' names
    #[arg(long, value_name = "A..B", value_parser = seeds, conflicts_with = "seed", allow_hyphen_values = true)]
    pub seeds: Option<RangeInclusive<u64>>,
    #[command(flatten)]
    pub work: Work,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum BackendChoice {
    Auto,
    Gpu,
    Cpu,
}

#[derive(Args)]
pub struct Work {
    /// A recipe, a pattern, a heightmap, a dungeon or a level; - for a recipe on standard input; or an example: valley,
    /// volcano, fjord, delta, mesa, village, alpine, archipelago, canyon, peaks, downs, islands, mixed, life, crypt, dungeon,
    /// cave, scrap-job or busy-field
    #[arg(value_name = "FILE")]
    pub recipe: Option<PathBuf>,
    /// More heightmaps, which are joined to the first as the tiles of one ground
    #[arg(value_name = "TILE")]
    more_tiles: Vec<PathBuf>,
    /// The grid's size, in place of the recipe's. With an extent, N is the longer side and the shape stays
    #[arg(long, value_name = "N|WxH", allow_hyphen_values = true, value_parser = size)]
    pub size: Option<(Size, bool)>,
    /// The seed, in place of the recipe's
    #[arg(long, value_name = "N", value_parser = parse_seed, allow_hyphen_values = true)]
    seed: Option<u64>,
    /// Appends a step; may be repeated. `terrakiln ops` lists them
    #[arg(long = "step", value_name = "'OP key=value …'")]
    pub steps: Vec<String>,
    /// Changes a parameter of step N, counted from 1; may be repeated. With no value it takes its default
    #[arg(long = "set", value_name = "N.KEY=VALUE")]
    settings: Vec<String>,
    /// The length of the longer side, in the unit of the heights. --size then changes only the detail
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true, conflicts_with = "cell_size")]
    extent: Option<f64>,
    /// The distance between neighbouring points, in the unit of the heights
    #[arg(long, value_name = "DISTANCE", allow_hyphen_values = true)]
    cell_size: Option<f64>,
    /// Where the kernels run; auto takes a hardware GPU or else the CPU, but in the viewer any adapter
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    pub backend: BackendChoice,

    #[arg(short, long = "output", value_name = "[LAYER=]FILE", help = OUTPUTS, help_heading = "Outputs")]
    pub outputs: Vec<PathBuf>,
    /// Prints a line of JSON for each seed, with digests and times
    #[arg(long, help_heading = "Outputs")]
    pub json: bool,
    /// The heights of codes 0 and 65535 in 16-bit files [default: the lowest and highest]
    #[arg(long, value_name = "LOW,HIGH", value_parser = range, allow_hyphen_values = true, help_heading = "Outputs")]
    pub range: Option<[f64; 2]>,
    /// Writes just the rectangle that holds the live cells; a flat view of the plane frames them
    #[arg(long, help_heading = "Outputs")]
    pub crop: bool,
    /// Cuts heightmaps, maps, meshes and engines' files into tiles, named NAME_x0_y0
    #[arg(long, value_name = "N|ACROSSxDOWN", value_parser = tiles, default_value = "1", help_heading = "Outputs")]
    tiles: [u32; 2],
    /// Gives each row and column to one tile, where neighbours would share their edge
    #[arg(long, help_heading = "Outputs")]
    no_shared_edges: bool,
    /// Compresses an .exr or godot's heights less, and sooner; the heights are the same
    #[arg(long, help_heading = "Outputs")]
    fast_exr: bool,
    /// Limits a .glb's ground to as many vertices as a grid with this longer side [default: 513, or 4097 with --mesh-error]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=4097), help_heading = "Outputs")]
    mesh: Option<u32>,
    /// How far above or below the heights a .glb's ground may be; 0 keeps every point [default: up to a fiftieth of a cell]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true, help_heading = "Outputs")]
    mesh_error: Option<f64>,
    /// How a .glb holds scattered objects
    #[arg(
        long,
        value_name = "FORM",
        value_enum,
        ignore_case = true,
        default_value = "auto",
        help_heading = "Outputs"
    )]
    mesh_objects: MeshObjects,
    /// The longer side of an engine's heightmap, or of each tile [default: one near the grid's that suits the engine]
    #[arg(long, value_name = "N", help_heading = "Outputs")]
    engine_size: Option<u32>,
    /// The most frames in a GIF of cells, after the first
    #[arg(long, value_name = "N", default_value_t = Options::default().frames, help_heading = "Outputs",
        value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// Your own tiles for a dungeon's Tiled map, in place of generated ones: a sheet, or a tileset of Tiled's
    #[arg(long, value_name = "PNG|TSX", help_heading = "Outputs")]
    tileset: Option<PathBuf>,
    /// A tile's side in pixels
    #[arg(long, value_name = "N", default_value_t = Tileset::default().tile_size, help_heading = "Outputs")]
    tile_size: u32,
    /// Pixels around a sheet's tiles
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Outputs")]
    tile_margin: u32,
    /// Pixels between a sheet's tiles
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Outputs")]
    tile_spacing: u32,
    /// The tileset's ids, from 0, for solid, wall, floor, hall, door and side_door
    #[arg(long, value_name = "NAME=ID,…", value_parser = tile_ids, help_heading = "Outputs")]
    tile_ids: Option<[Option<u32>; 6]>,

    #[command(flatten)]
    pub look: Look,
}

#[derive(Args)]
#[command(next_help_heading = "View")]
pub struct Look {
    /// Looks straight down on the layer that changed last
    #[arg(long)]
    flat: bool,
    /// Draws only edges
    #[arg(long)]
    edges: bool,
    /// Draws a dungeon's partition over it
    #[arg(long)]
    partition: bool,
    /// The one floor of a dungeon that is shown or written, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub floor: Option<u32>,
    /// How many times as tall the ground is drawn
    #[arg(long, value_name = "TIMES", allow_hyphen_values = true, default_value_t = 1.0, value_parser = within(View::EXAGGERATIONS))]
    exaggeration: f32,
    /// The size in pixels of the view or the window [default: 1280x720], and the most of a GIF or a level's picture
    #[arg(long, value_name = "WxH", value_parser = resolution)]
    pub resolution: Option<[u32; 2]>,
    /// Your own three PNGs for the ground
    #[arg(long, value_name = "GRASS,SLOPE,ROCK", value_delimiter = ',')]
    pub textures: Vec<PathBuf>,
    /// The height up to which water is drawn
    #[arg(long, value_name = "HEIGHT", allow_hyphen_values = true)]
    sea_level: Option<f64>,
    /// Degrees clockwise from looking north [default: 30, or 10 for a dungeon]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = within(Camera::BEARINGS))]
    yaw: Option<f32>,
    /// Degrees below the horizon [default: 31, 54 for a dungeon, or 0 with --stand]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = within(Camera::PITCHES))]
    pitch: Option<f32>,
    /// 1 shows everything, and 2 is twice as near
    #[arg(long, allow_hyphen_values = true, default_value_t = 1.0, value_parser = within(Camera::ZOOMS))]
    zoom: f32,
    /// Moves the point looked at, in radii of the scene
    #[arg(long, value_name = "EAST,UP,SOUTH", allow_hyphen_values = true, default_value = "0,0,0", value_parser = offset)]
    offset: [f32; 3],
    /// Looks from a place on the ground, with the eye this high; --yaw, --pitch and --zoom still aim it
    #[arg(long, value_name = "X,Y,HEIGHT", value_parser = stand, conflicts_with_all = ["offset", "flat"])]
    stand: Option<[f32; 3]>,
    /// Where the sun is, in degrees clockwise from north and above the horizon
    #[arg(long, value_name = "BEARING,HEIGHT", allow_hyphen_values = true, default_value = "293,30", value_parser = sun)]
    sun: [f32; 2],
}

impl Look {
    pub fn view(&self, subject: Option<Layer>) -> View {
        let home = Camera::home_for(subject);
        let Self { flat, edges, partition, exaggeration, yaw, pitch, zoom, offset, stand, sun, .. } = *self;
        let pitch = pitch.unwrap_or(if stand.is_some() { 0.0 } else { home.pitch });
        let camera = Camera { yaw: yaw.unwrap_or(home.yaw), pitch, zoom, offset, stand };
        View {
            camera,
            flat,
            edges,
            partition,
            exaggeration,
            sun,
            floor: self.floor.unwrap_or(1),
            ..View::default()
        }
    }
}

impl Work {
    pub fn exporter(&self, monitor: &Monitor) -> Result<Exporter> {
        let tileset = Tileset {
            image: self.tileset.clone(),
            tile_size: self.tile_size,
            margin: self.tile_margin,
            spacing: self.tile_spacing,
            ..Tileset::default()
        };
        let tileset = self.tile_ids.into_iter().try_fold(tileset, Tileset::naming)?;
        let files = Files::default();
        tileset.open(&files)?;
        let Self { range, crop, frames, tiles, mesh, mesh_error, mesh_objects, engine_size, .. } = *self;
        let textures = match &self.look.textures[..] {
            [] => None,
            [grass, slope, rock] => Some(Textures::open([grass, slope, rock])?),
            _ => refuse!("--textures takes three files: grass, slope and rock"),
        };
        let shared_edges = !self.no_shared_edges;
        let resolution = self.look.resolution;
        let monitor = monitor.clone();
        let options = Options {
            range,
            field: None,
            crop,
            frames,
            tiles,
            mesh,
            mesh_error,
            mesh_objects,
            engine_size,
            extended_rle: true,
            shared_edges,
            fast_exr: self.fast_exr,
            resolution,
            tileset,
            floor: None,
            monitor,
            files,
            kept: self.inputs().collect(),
        };
        Ok(Exporter { options, textures, renderer: None, overlay: None })
    }

    /// The files that it names to be read, but for those of its steps.
    pub fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        let recipe = self.recipe.iter().filter(|path| self.example().is_none() && *path != STANDARD_INPUT);
        recipe.chain(&self.more_tiles).chain(&self.tileset).chain(&self.look.textures).cloned()
    }

    /// The example's text, if the recipe names one and no file.
    fn example(&self) -> Option<&'static str> {
        let path = self.recipe.as_ref().filter(|path| !path.is_file())?;
        Recipe::examples().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name)).map(|(_, text)| text)
    }

    /// Refuses a word after the first file that cannot be another tile.
    fn check_tiles(&self) -> Result<()> {
        let starts_with_recipe =
            self.example().is_some() || self.recipe.as_ref().is_some_and(|path| path == STANDARD_INPUT);
        for tile in &self.more_tiles {
            let word = tile.display();
            if !tile.exists() && word.to_string().contains('=') {
                refuse!("unexpected argument `{word}`: put a step and its parameters in one pair of quotes");
            }
            if starts_with_recipe {
                refuse!("unexpected argument `{word}`: only heightmaps can be given several at once");
            }
        }
        Ok(())
    }

    /// The named recipe with the options applied, and whether its file is a recipe too.
    pub fn recipe(&self) -> Result<(Recipe, bool)> {
        self.check_tiles()?;
        let (mut recipe, is_recipe) = match (self.example(), &self.recipe) {
            (Some(text), _) => (text.parse()?, false),
            (_, Some(path)) if path == STANDARD_INPUT => {
                (piped_recipe().map_err(|error| error.at("standard input"))?, false)
            }
            (_, Some(word)) if word.extension().is_none() && !word.exists() => {
                let names = Vec::from_iter(Recipe::examples().map(|(name, _)| name)).join(", ");
                let word = word.display();
                let commands = <Arguments as clap::CommandFactory>::command();
                let commands =
                    Vec::from_iter(commands.get_subcommands().map(clap::Command::get_name)).join(", ");
                refuse!("`{word}` is not a file, a command ({commands}) or an example ({names})")
            }
            (_, Some(path)) => {
                let paths = [std::slice::from_ref(path), &self.more_tiles].concat();
                Recipe::for_files(&Files::default(), &paths)?
            }
            _ => (Recipe::default(), false),
        };
        recipe.seed = self.seed.unwrap_or(recipe.seed);
        self.cell_size.map_or(Ok(()), |distance| recipe.set_cell_size(distance))?;
        self.extent.map_or(Ok(()), |length| recipe.set_extent(length))?;
        recipe.set_sea_level(self.look.sea_level.or(recipe.sea_level()))?;
        for text in &self.steps {
            let pushed = text.parse().and_then(|step| recipe.push(step));
            pushed.map_err(|error| error.at(format_args!("--step '{text}'")))?;
        }
        recipe.set(self.settings.iter().map(String::as_str)).map_err(|error| error.at("--set"))?;
        match self.size {
            Some((size, true)) if recipe.extent().is_some() => recipe.set_detail(size.width)?,
            size => recipe.size = size.map(|(size, _)| size).or(recipe.size),
        }
        Ok((recipe, is_recipe))
    }
}

fn piped_recipe() -> Result<Recipe> {
    let mut bytes = Vec::new();
    match std::io::stdin().take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(count) if count > MAX_BYTES => refuse!("a recipe may be at most {} MiB", MAX_BYTES >> 20),
        Ok(_) => files::text(&bytes).parse(),
        Err(error) => refuse!("{error}"),
    }
}

/// And whether it was one number.
fn size(text: &str) -> Result<(Size, bool)> {
    Ok((text.parse()?, text.trim().parse::<u32>().is_ok()))
}

fn seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").ok_or("give the first and last seed, as in 1..20")?;
    let seed = |text| parse_seed(text).map_err(|error| error.to_string());
    let range = seed(first)?..=seed(last.trim_start_matches('='))?;
    if range.is_empty() { Err("the first seed must be at most the last".into()) } else { Ok(range) }
}

fn numbers<T: std::str::FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let parts: Option<Vec<T>> = text.split(separators).map(|part| part.trim().parse().ok()).collect();
    parts?.try_into().ok()
}

fn range(text: &str) -> Result<[f64; 2], &'static str> {
    let valid = |[low, high]: &[f64; 2]| (high - low).is_finite() && low < high;
    numbers(text, &[',']).filter(valid).ok_or("give two numbers, the lower first, as in -10,250")
}

fn resolution(text: &str) -> Result<[u32; 2]> {
    let Some(size) = numbers(text, &['x', 'X', '×']) else {
        refuse!("give a width and a height, as in 1920x1080")
    };
    check_resolution(size).map(|()| size)
}

fn tiles(text: &str) -> Result<[u32; 2], &'static str> {
    numbers(text, &['x', 'X', '×'])
        .or(text.parse().ok().map(|count| [count; 2]))
        .ok_or("give the tiles across and down, as in 4x2")
}

fn offset(text: &str) -> Result<[f32; 3], &'static str> {
    let near = |offset: &[f32; 3]| offset.iter().all(|part| Camera::OFFSETS.contains(part));
    numbers(text, &[',']).filter(near).ok_or("give three numbers from -100 to 100, as in 0.2,0,-0.1")
}

fn stand(text: &str) -> Result<[f32; 3], &'static str> {
    let is_over_grid = |[x, y, height]: &[f32; 3]| {
        [x, y].iter().all(|part| (0.0..=1.0).contains(*part)) && Camera::EYE_HEIGHTS.contains(height)
    };
    numbers(text, &[','])
        .filter(is_over_grid)
        .ok_or("give a place from 0 to 1 and a height above 0, as in 0.5,0.8,2")
}

fn sun(text: &str) -> Result<[f32; 2], &'static str> {
    let is_up = |[bearing, height]: &[f32; 2]| {
        Camera::BEARINGS.contains(bearing) && View::SUN_HEIGHTS.contains(height)
    };
    numbers(text, &[','])
        .filter(is_up)
        .ok_or("give a bearing and a height from 1 to 89, in degrees, as in 240,20")
}

fn tile_ids(text: &str) -> Result<[Option<u32>; 6]> {
    let pairs = text.split(',').map(|pair| {
        let (name, id) = pair.split_once('=')?;
        Some((name.trim(), id.trim().parse().ok()?))
    });
    let Some(pairs) = pairs.collect::<Option<Vec<_>>>() else { refuse!("write each as in floor=12") };
    Tileset::by_name(pairs)
}

fn within(allowed: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| allowed.contains(number));
        number.ok_or_else(|| format!("it must be a number from {} to {}", allowed.start(), allowed.end()))
    }
}
