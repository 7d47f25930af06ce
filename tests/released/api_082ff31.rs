//! Every public item of the first release, as a program outside the crate uses it.
//! It is edited only to take an upgrade step that `CHANGELOG.md` gives.
#![allow(warnings, clippy::all)]

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use serde::{Serialize, de::DeserializeOwned};
use terrakiln::formats::{self, Content, Options, Tileset};
use terrakiln::level::{self, Asteroid, Builder, Damage, Debris, Entity, Event, Resource};
use terrakiln::{
    Backend, Cells, Climate, Dungeon, Error, Gpu, Heights, Layer, Level, Lock, Monitor, Recipe, Rect, Result,
    Size, Step, Tile, World,
};

macro_rules! implement {
    ($bounds:tt for $($kind:ty),*) => {{
        implement!(@check $bounds);
        $(check::<$kind>();)*
    }};
    (@check [$($bounds:tt)*]) => { fn check<T: $($bounds)*>() {} };
}

const _: fn() = || {
    implement!([Send + Unpin + 'static] for Builder);
    implement!([Send + Sync + Unpin + 'static] for World);
    implement!([Clone + Send + Sync + Unpin] for Backend, Gpu);
    implement!([Clone + Debug + Send + Sync + Unpin] for Step);
    implement!([Clone + Debug + Default + Send + Sync + Unpin] for Recipe, Monitor, Options, Tileset);
    implement!([Copy + Debug + Eq + Send + Sync] for Size, Climate, Layer, Rect, Tile, Lock, Content);
    implement!([Copy + Debug + PartialEq + Send + Sync] for Event);
    implement!([Clone + Debug + Eq + Send + Sync] for Heights, Cells, Dungeon);
    implement!([UnwindSafe + RefUnwindSafe] for Heights, Cells, Dungeon, Level, Size, Error, Tileset);
    implement!([Default] for Size, Climate, Dungeon);
    implement!([Display] for Size, Recipe);
    implement!([FromStr<Err = Error>] for Size, Recipe, Step);
    implement!([std::error::Error + Send + Sync + 'static] for Error);
    implement!([Serialize] for Rect, Lock);
    implement!([bytemuck::NoUninit] for Tile);
    implement!([From<Layer>] for Content);
    implement!([Iterator<Item = Result<Event>>] for Builder);
    implement!(
        [Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync]
        for Level, level::Level, Asteroid, Damage, Debris, Entity, Resource
    );
};

fn recipe(head: &str, steps: &[&str]) -> Result<Recipe> {
    let mut recipe: Recipe = head.parse()?;
    for step in steps {
        recipe.push(step.parse()?)?;
    }
    Ok(recipe)
}

fn run(steps: &[&str]) -> Result<World, Error> {
    World::run(&recipe("size = [131, 70]\nseed = 1", steps)?, &Backend::Cpu)
}

#[test]
fn sizes_and_errors() -> Result<()> {
    const SIDES: [u32; 2] = [Size::MAX_SIDE, Size::MAX_HEIGHTS_SIDE];
    assert!(SIDES[0] >= 65_536 && SIDES[1] >= 16_385);
    let size: Size = Size::new(40i64, 30i64)?;
    assert_eq!([size.width(), size.height()], [40u32, 30]);
    assert_eq!("40x30".parse::<Size>()?, size);
    assert_eq!(Size::default().to_string(), "256x256");
    assert!(matches!(Size::new(1, 1), Err(Error::Input(message)) if message.contains("1x1")));
    let errors = [Error::Input(String::from("a")), Error::System(String::from("b")), Error::Cancelled];
    assert_eq!(errors.map(|error| error.to_string()), ["a", "b", "interrupted"]);
    Ok(())
}

#[test]
fn recipes() -> Result<()> {
    let mut recipe = Recipe::default();
    assert_eq!((recipe.size, recipe.seed, recipe.climate), (None::<Size>, 0u64, Climate::Temperate));
    assert_eq!((recipe.cell_size(), recipe.sea_level()), (1f64, None::<f64>));
    recipe.size = Some(Size::new(9, 8)?);
    recipe.seed = u64::MAX;
    recipe.climate = Climate::Alpine;
    recipe.set_cell_size(2.5)?;
    recipe.set_sea_level(Some(-3.0))?;
    assert!(recipe.set_cell_size(0.0).is_err() && recipe.set_sea_level(Some(1e9)).is_err());
    recipe.push(Step::from_str("Fault count=3")?)?;

    let folder = tempfile::tempdir().unwrap();
    let () = formats::save_recipe(&recipe, folder.path().join("a.toml"))?;
    let opened = Recipe::open(folder.path().join("a.toml"))?;
    assert_eq!(opened.to_string(), recipe.to_string());
    assert_eq!((opened.seed, opened.cell_size(), opened.sea_level()), (u64::MAX, 2.5, Some(-3.0)));
    let steps: &[Step] = opened.steps();
    let op: &'static str = steps[0].op();
    assert_eq!((steps.len(), op), (1, "fault"));

    let examples: Vec<(&'static str, &'static str)> = Recipe::examples().collect();
    let names = "alpine archipelago canyon peaks downs islands mixed life dungeon cave scrap-job busy-field";
    for name in names.split(' ') {
        let (_, text) = examples.iter().find(|example| example.0 == name).unwrap();
        assert!(!text.parse::<Recipe>()?.steps().is_empty());
    }
    assert_eq!("climate = 'desert'".parse::<Recipe>()?.climate, Climate::Desert);
    Ok(())
}

#[test]
fn worlds_on_each_backend() -> Result<()> {
    let gpu: Gpu = Gpu::new()?;
    let (name, _): (String, bool) = (gpu.name(), gpu.is_software());
    assert!(!name.is_empty() && matches!(Backend::auto(), Backend::Gpu(_)));
    for backend in [Backend::Cpu, Backend::Gpu(gpu)] {
        let recipe = recipe("size = [131, 70]\nseed = 1", &["random", "smooth"])?;
        let monitor = Monitor::default();
        let mut world = World::start(&recipe, &backend, &monitor)?;
        let () = world.apply(&recipe.steps()[0])?;
        let _: Duration = world.apply_timed(&recipe.steps()[1])?;
        assert_eq!((world.size(), world.seed()), (Size::new(131, 70)?, 1u64));
        let [low, high]: [f64; 2] = world.height_range()?;
        let heights: Cow<'_, Heights> = world.heights()?;
        let raw: &[i32] = heights.raw();
        assert_eq!((heights.size().width(), raw.len(), Heights::ONE), (131, 131 * 70, 65_536i32));
        assert_eq!(heights.get(3u32, 2u32), f64::from(raw[2 * 131 + 3]) / 65_536.0);
        assert!(0.0 <= low && low < heights.get(3, 2) && heights.get(3, 2) < high && high <= 9.0);
        assert_eq!(heights.into_owned().digest(), "8aaeaa4adbf447c21504309dd52401d3");
        assert_eq!(world.warnings()?, Vec::<String>::new());
        assert!(world.dungeon().is_none() && world.level().is_none());

        let mut blinker: Cells = Cells::dead(world.size())?;
        (4..7).for_each(|x: u32| blinker.set(x, 5, true));
        let () = world.set_cells(&blinker)?;
        world.apply(&"life steps=3".parse()?)?;
        assert_eq!((world.population()?, world.generation()), (3u64, 3u64));
        let cells: Cow<'_, Cells> = world.cells()?;
        assert!(cells.get(5, 4) && !cells.get(4, 5) && cells.size() == blinker.size());
        assert_ne!(cells.digest(), blinker.digest());

        assert!((0f32..=1.0).contains(&monitor.fraction()));
        monitor.clone().cancel();
        let endless: Step = "life steps=1000000000".parse()?;
        let outcome = std::thread::spawn(move || world.apply(&endless)).join().unwrap();
        assert!(matches!(outcome, Err(Error::Cancelled)));
    }
    Ok(())
}

#[test]
fn dungeons() -> Result<()> {
    let world = run(&["dungeon loops=3 locks=2 hall_width=2 keys=any"])?;
    let map: &Dungeon = world.dungeon().unwrap();
    assert_eq!(map.digest(), "1c30f0d31c7dc1df82912c38059e9127");
    let Dungeon { width, height, tiles, leaves, rooms, doors, links, start, exit, locks, .. } = map.clone();
    let _: ([u32; 2], Vec<Tile>, Vec<Rect>) = ([width, height], tiles, leaves);
    let (rooms, doors, links): (Vec<Rect>, Vec<[u32; 2]>, Vec<[u32; 2]>) = (rooms, doors, links);
    let at = |[x, y]: [u32; 2]| -> Tile { map.tile(i64::from(x), i64::from(y)) };
    let Rect { x, y, w, h } = rooms[0];
    assert_eq!(Rect { x, y, w, h }, rooms[0]);
    assert_eq!([at([x, y]), at([x + w - 1, y + h - 1]), at(start), at(exit)], [Tile::Room; 4]);
    let Lock { door, key, .. } = Vec::<Lock>::remove(&mut { locks }, 0);
    assert_eq!(
        [at(door), at(doors[0]), at(key), at([0, 0])],
        [Tile::Door, Tile::Door, Tile::Room, Tile::Solid]
    );
    assert_eq!(links.len(), rooms.len() + 2);
    assert_eq!([Tile::Solid, Tile::Room, Tile::Hall, Tile::Door].map(|tile| tile as u8), *b"#.,+");
    Ok(())
}

#[test]
fn levels() -> Result<()> {
    let mut builder = Builder::new(&"level collider_vertices=0".parse()?, 1u64, &Backend::Cpu)?;
    let events: Vec<Event> = builder.by_ref().collect::<Result<_>>()?;
    let level: &Level = builder.level();
    assert_eq!(level.digest(), "e04b03716034a3bb9fab33738ed15693");
    assert_eq!(run(&["level collider_vertices=0"])?.level(), Some(level));
    assert!(matches!(Builder::new(&"fault".parse()?, 1, &Backend::Cpu), Err(Error::Input(_))));
    let last_attempt = events.rsplit(|event| *event == Event::Restarted).next().unwrap();
    let count = |kind: Event| last_attempt.iter().filter(|event| **event == kind).count();
    assert_eq!(
        [Event::Spawn, Event::Debris, Event::Entity, Event::Resource].map(count),
        [1, level.debris.len(), level.entities.len(), level.resources.len()]
    );
    assert!(count(Event::Asteroid) == 49 && count(Event::Moved) > 0);
    let crater = |event: &Event| match *event {
        Event::Crater { from, at, radius } => Some::<([f64; 2], [f64; 2], f64)>((from, at, radius)),
        _ => None,
    };
    assert!(events.iter().find_map(crater).unwrap().2 > 0.0);

    let Level { width, height, ship_radius, layer_thickness, spawn, .. } = *level;
    let _: ([u32; 2], [f64; 2], [f64; 2]) = ([width, height], [ship_radius, layer_thickness], spawn);
    let Asteroid { id, parent, size, kind, cluster, preset, position, rotation, outline, colliders, .. } =
        level.asteroids[0].clone();
    let _: ([u32; 2], Option<u32>, [String; 2], Option<String>) =
        ([id, cluster], parent, [size, kind], preset);
    let _: (f64, Vec<[f64; 2]>, Vec<Vec<[f64; 2]>>) = (rotation, outline, colliders);
    assert_eq!(level.asteroid(id).unwrap().to_world([0f64, 0.0]), position);
    let Damage { kind, asteroid, offset, radius, .. } = level.damage[0].clone();
    let _: (String, u32, [f64; 2], f64) = (kind, asteroid, offset, radius);
    let Debris { kind, position, radius, .. } = level.debris[0].clone();
    let _: (String, [f64; 2], f64) = (kind, position, radius);
    let Entity { rule, position, radius, .. } = level.entities[0].clone();
    let _: (String, [f64; 2], f64) = (rule, position, radius);
    let Resource { kind, asteroid, offset, radius, depth, .. } = level.resources[0].clone();
    let _: (String, u32, [f64; 2], f64, u32) = (kind, asteroid, offset, radius, depth);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.json"), serde_json::to_string(level).unwrap()).unwrap();
    assert_eq!(Level::open(folder.path().join("a.json"))?, *level);
    Ok(())
}

#[test]
fn files() -> Result<()> {
    let mut options = Options::default();
    let Options { range, crop, resolution, frames, tiles, shared_edges, mesh, .. } = options;
    assert_eq!((range, crop, resolution), (None::<[f64; 2]>, false, None::<[u32; 2]>));
    assert_eq!((frames, tiles, shared_edges, mesh), (200u32, [1u32; 2], true, None::<u32>));
    let Tileset { image, tile_size, ids, .. } = Tileset::default();
    assert_eq!((image, tile_size, ids), (None::<PathBuf>, 16u32, [0u32, 1, 2, 3, 4, 5]));
    assert_eq!(Tileset::NAMES, ["solid", "wall", "floor", "hall", "door", "side_door"]);
    options.resolution = Some([96, 64]);
    options.tileset = Tileset::default();
    options.monitor = Monitor::default();

    let level = "level width=600 height=400 asteroids=[{size='small',type='red'}]";
    let recipe =
        recipe("size = 33", &["noise", "cells heights=keep", "life heights=keep", "dungeon", level])?;
    let mut world = World::run(&recipe, &Backend::Cpu)?;
    let folder = tempfile::tempdir().unwrap();
    let start = |name: &str| std::fs::read(folder.path().join(name)).unwrap()[..4].to_vec();
    let outputs: [(Content, &str, &str, &[u8]); 12] = [
        (Content::Layer(Layer::Height), "a.glb", "", b"glTF"),
        (Layer::Cells.into(), "a.rle", "", b"#C G"),
        (Layer::Dungeon.into(), "a.tmx", "", b"<?xm"),
        (Layer::Level.into(), "a.json", "", b"{\n  "),
        (Content::Sprites, "sprites", "/asteroid_0.png", b"\x89PNG"),
        (Content::Normal, "normal.png", "", b"\x89PNG"),
        (Content::Slope, "slope.png", "", b"\x89PNG"),
        (Content::Splat, "splat.png", "", b"\x89PNG"),
        (Content::Flow, "flow.png", "", b"\x89PNG"),
        (Content::Unreal, "unreal", "/height.png", b"\x89PNG"),
        (Content::Unity, "unity", "/import.json", b"{\n  "),
        (Content::Godot, "godot", "/height.exr", b"\x76\x2f\x31\x01"),
    ];
    for (content, name, inside, magic) in outputs {
        let _: Vec<String> = formats::save(&mut world, content, folder.path().join(name), &options)?;
        assert_eq!(start(&format!("{name}{inside}")), magic, "{name}");
    }
    assert!(matches!(formats::save(&mut world, Layer::Height, "a.doc", &options), Err(Error::Input(_))));
    for layer in [Layer::Cells, Layer::Level] {
        let name = format!("{layer:?}.gif");
        let () = formats::save_film(&recipe, &Backend::Cpu, layer, folder.path().join(&name), &options)?;
        assert_eq!(start(&name), b"GIF8");
    }
    Ok(())
}

#[cfg(feature = "render")]
#[test]
fn pictures() -> Result<()> {
    use terrakiln::render::{Camera, Picture, Renderer, Textures, View};
    implement!([Copy + Debug + Default + PartialEq + Send + Sync] for Camera, View);
    implement!([Clone + Debug + Eq + Send + Sync] for Picture);
    implement!([Clone + Send + Sync] for Textures);
    implement!([Send] for Renderer);

    let mut view = View::default();
    let View { camera, flat, edges, partition, exaggeration, .. } = view;
    assert_eq!(([flat, edges, partition], exaggeration), ([false; 3], 1f32));
    let Camera { yaw, pitch, zoom, offset, .. } = camera;
    assert_eq!((zoom, offset), (1f32, [0f32; 3]));
    view.camera.orbit(10f32, 5f32);
    view.camera.turn(10f32, 5f32);
    view.camera.travel([0f32, 0.0, 0.01]);
    view.camera.slide([0.01f32, 0.0]);
    assert_eq!(view.camera.magnify(2f32), 2f32);
    assert_eq!((view.camera.yaw, view.camera.pitch), (yaw + 20.0, pitch + 10.0));
    assert_ne!(view.camera.offset, offset);

    let mut world = run(&["noise height=9"])?;
    let mut renderer = Renderer::new(&Gpu::new()?)?;
    let picture: Picture = renderer.picture(&mut world, &view, [48u32, 32])?;
    let pixels: &Vec<[u8; 3]> = &picture.pixels;
    assert_eq!((picture.size, pixels.len()), ([48u32, 32], 48 * 32));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let () = picture.save(&path)?;
    let paths: [&Path; 3] = [&path; 3];
    let () = renderer.use_textures(&Textures::open(paths)?)?;
    assert_ne!(renderer.picture(&mut world, &view, [48, 32])?, picture);
    Ok(())
}

#[cfg(feature = "cli")]
#[test]
fn the_command_as_a_function() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let words =
        ["terrakiln", "run", "--backend=cpu", "--size=9", "--step=fault", "-o", path.to_str().unwrap()];
    let status: std::process::ExitCode = terrakiln::cli::main(words.map(std::ffi::OsString::from));
    assert!(status == std::process::ExitCode::SUCCESS && path.is_file());
}
