//! The manual's examples work, and its links lead somewhere. Both are read from the Markdown itself.
//!
//! A page's *first example* is its first `sh` block that has a `terrakiln` command, with the TOML files shown before
//! that block. A `toml` block is such a file if its first line is a comment that names it, as in `# alps.toml`.
//! The Rust programs in `docs/library.md` are not run here, since they are doctests.

use std::path::{Path, PathBuf};

use terrakiln::Recipe;

use crate::support::{Folder, stderr};

/// The pages whose first example is not a `terrakiln` command.
const PAGES_WITHOUT_COMMANDS: [&str; 5] = ["extending.md", "library.md", "python.md", "steps.md", "web.md"];

/// The README, or a Markdown file in `docs`.
struct Page {
    path: PathBuf,
    /// The lines that are outside code blocks.
    prose: Vec<String>,
    blocks: Vec<CodeBlock>,
}

/// A fenced block of code.
struct CodeBlock {
    /// The word after the opening fence, such as `sh`.
    language: String,
    text: String,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut page = Self { path, prose: Vec::new(), blocks: Vec::new() };
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let Some(language) = line.trim_start().strip_prefix("```") else {
                page.prose.push(line.into());
                continue;
            };
            let code: Vec<&str> = lines.by_ref().take_while(|line| line.trim() != "```").collect();
            page.blocks.push(CodeBlock { language: language.into(), text: code.join("\n") });
        }
        page
    }

    fn name(&self) -> &str {
        self.path.file_name().unwrap().to_str().unwrap()
    }

    /// The target of each link and picture, such as `recipes.md#versions`.
    fn link_targets(&self) -> Vec<&str> {
        let after_brackets = self.prose.iter().flat_map(|line| line.split("](").skip(1));
        after_brackets.map(|rest| rest.split(')').next().unwrap()).collect()
    }

    /// The anchor that GitHub gives each heading: its text in lower case, with hyphens for spaces and no punctuation.
    fn anchors(&self) -> Vec<String> {
        let mut anchors = Vec::new();
        for heading in self.prose.iter().filter(|line| line.starts_with('#')) {
            let mut anchor = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            anchor.retain(|character| character.is_alphanumeric() || "-_".contains(character));
            anchors.push(anchor);
        }
        anchors
    }
}

impl CodeBlock {
    /// The name of the TOML file that the block shows, if its first line gives one.
    fn file_name(&self) -> Option<&str> {
        let name = self.text.lines().next()?.strip_prefix("# ")?;
        (self.language == "toml" && name.ends_with(".toml")).then_some(name)
    }

    /// The arguments of each `terrakiln` command in a shell block, without its comment.
    fn commands(&self) -> Vec<String> {
        let mut commands = Vec::new();
        if self.language != "sh" {
            return commands;
        }
        for line in self.text.replace("\\\n", " ").lines() {
            let command = line.split(" #").next().unwrap();
            if let Some(arguments) = command.strip_prefix("terrakiln ") {
                commands.push(arguments.trim().to_owned());
            }
        }
        commands
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<Page> {
    let mut pages = vec![Page::read(repository().join("README.md"))];
    for entry in repository().join("docs").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(Page::read(path));
        }
    }
    pages
}

/// Runs a page's first example in an empty folder. Every command must succeed without a warning.
fn run_first_example(page: &Page) {
    let folder = Folder::new();
    for block in &page.blocks {
        if let Some(name) = block.file_name() {
            folder.write(name, &block.text);
        }
        let commands = block.commands();
        if commands.is_empty() {
            continue;
        }
        for command in commands {
            // A command that names only a file opens the viewer. With no window here, that file is run instead.
            let opens_viewer = !command.contains(' ');
            let command = if opens_viewer { format!("run {command} --json") } else { command };
            let messages = stderr(&folder.run(&command));
            assert!(!messages.contains("warning"), "{}: {command}: {messages}", page.name());
        }
        return;
    }
    panic!("{} has no example with a terrakiln command", page.name());
}

#[test]
fn the_first_example_of_each_page_runs() {
    for page in pages() {
        if !PAGES_WITHOUT_COMMANDS.contains(&page.name()) {
            run_first_example(&page);
        }
    }
}

#[test]
fn every_recipe_in_the_manual_parses() {
    let mut recipes = 0;
    for page in pages() {
        for block in page.blocks.iter().filter(|block| block.language == "toml") {
            let is_cargo_manifest = block.text.contains("[dependencies]");
            if is_cargo_manifest || block.file_name() == Some("catalogue.toml") {
                continue;
            }
            if let Err(error) = block.text.parse::<Recipe>() {
                panic!("{}: {error}\n{}", page.name(), block.text);
            }
            recipes += 1;
        }
    }
    assert!(recipes > 0);
}

#[test]
fn a_level_can_use_the_catalogue_in_the_manual() {
    let page = Page::read(repository().join("docs/levels.md"));
    let catalogue = page.blocks.iter().find(|block| block.file_name() == Some("catalogue.toml")).unwrap();
    let folder = Folder::new();
    folder.write("catalogue.toml", &catalogue.text);
    let recipe = r#"
        [[step]]
        op = "level"
        catalogue = "catalogue.toml"
        asteroids = [{ size = "large", type = "ice" }]
        entities = [{ rule = "TURRET" }]
        resources = [{ type = "gold" }]
    "#;
    folder.write("level.toml", recipe);
    folder.run("run level.toml -o level.json");
    assert_eq!(folder.read_json("level.json")["resources"][0]["type"], "gold");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_that_exist() {
    let mut pages = pages();
    pages.push(Page::read(repository().join("CHANGELOG.md")));
    let mut broken = Vec::new();
    for page in &pages {
        for target in page.link_targets() {
            if target.contains("://") {
                continue;
            }
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let path = page.path.with_file_name(if file.is_empty() { page.name() } else { file });
            let mut exists = path.exists();
            if exists && !anchor.is_empty() {
                exists = Page::read(path).anchors().iter().any(|heading| heading == anchor);
            }
            if !exists {
                broken.push(format!("{}: {target}", page.name()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// What a Rust program may rely on, beyond what the programs in `docs/library.md` show.
mod library {
    use std::fmt::{Debug, Display};
    use std::panic::{RefUnwindSafe, UnwindSafe};
    use std::str::FromStr;

    use serde::Serialize;
    use serde::de::DeserializeOwned;
    use terrakiln::formats::{self, Content, Options, Tileset};
    use terrakiln::level::{Asteroid, Builder, Damage, Debris, Entity, Event, Resource};
    use terrakiln::render::{Camera, Picture, Renderer, Textures, View};
    use terrakiln::{
        Backend, Cells, Climate, Dungeon, Error, Gpu, Heights, Layer, Level, Lock, Monitor, Recipe, Rect,
        Result, Size, Step, Tile, World,
    };

    use crate::support::{Folder, recipe, world};

    /// The top of the recipe whose digests are recorded in these tests.
    const RECIPE_HEAD: &str = "size = [131, 70]\nseed = 1";

    /// Fails to compile unless each of the types has all the bounds in the brackets.
    macro_rules! assert_implements {
        ([$($bounds:tt)*] for $($type:ty),*) => {{
            fn check<T: $($bounds)*>() {}
            $(check::<$type>();)*
        }};
    }

    #[test]
    fn types_can_be_sent_to_threads_compared_and_serialised() {
        assert_implements!([Send + Unpin + Iterator<Item = Result<Event>> + 'static] for Builder);
        assert_implements!([Send + Sync + Unpin + 'static] for World);
        assert_implements!([Send] for Renderer);
        assert_implements!([Clone + Send + Sync + Unpin] for Backend, Gpu, Textures);
        assert_implements!([Clone + Debug + Send + Sync + Unpin] for Step);
        assert_implements!([Clone + Debug + Default + Send + Sync + Unpin] for Recipe, Monitor, Options, Tileset);
        assert_implements!([Copy + Debug + Eq + Send + Sync] for Size, Climate, Layer, Rect, Tile, Lock, Content);
        assert_implements!([Copy + Debug + PartialEq + Send + Sync] for Event, Camera, View);
        assert_implements!([Clone + Debug + Eq + Send + Sync] for Heights, Cells, Dungeon, Picture);
        assert_implements!([UnwindSafe + RefUnwindSafe] for Heights, Cells, Dungeon, Level, Size, Error, Tileset);
        assert_implements!([Default] for Size, Climate, Dungeon, Camera, View);
        assert_implements!([Display] for Size, Recipe);
        assert_implements!([FromStr<Err = Error>] for Size, Recipe, Step);
        assert_implements!([std::error::Error + Send + Sync + 'static] for Error);
        assert_implements!([Serialize] for Rect, Lock);
        assert_implements!([bytemuck::NoUninit] for Tile);
        assert_implements!(
            [Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync]
            for Level, Asteroid, Damage, Debris, Entity, Resource
        );
    }

    #[test]
    fn sizes_are_parsed_printed_and_checked() -> Result<()> {
        assert_eq!("40x30".parse::<Size>()?, Size::new(40, 30)?);
        assert_eq!(Size::default().to_string(), "256x256");
        assert_eq!([Size::MAX_SIDE, Size::MAX_HEIGHTS_SIDE], [65_536, 16_385]);
        assert!(matches!(Size::new(1, 1), Err(Error::Input(problem)) if problem.message().contains("1x1")));
        Ok(())
    }

    #[test]
    fn a_recipes_settings_are_checked_and_saved() -> Result<()> {
        let mut recipe = Recipe::default();
        assert_eq!((recipe.size, recipe.seed, recipe.climate), (None, 0, Climate::Temperate));
        assert_eq!((recipe.cell_size(), recipe.sea_level()), (1.0, None));
        recipe.size = Some(Size::new(9, 8)?);
        recipe.seed = u64::MAX;
        recipe.climate = Climate::Alpine;
        recipe.set_cell_size(2.5)?;
        recipe.set_sea_level(Some(-3.0))?;
        assert!(recipe.set_cell_size(0.0).is_err());
        assert!(recipe.set_sea_level(Some(1e9)).is_err());
        recipe.push("Fault count=3".parse()?)?;

        let folder = Folder::new();
        formats::save_recipe(&recipe, folder.path("a.toml"))?;
        let opened = Recipe::open(folder.path("a.toml"))?;
        assert_eq!(opened.to_string(), recipe.to_string());
        assert_eq!((opened.seed, opened.climate), (u64::MAX, Climate::Alpine));
        assert_eq!((opened.cell_size(), opened.sea_level()), (2.5, Some(-3.0)));
        assert_eq!(opened.steps()[0].op(), "fault");
        Ok(())
    }

    #[test]
    fn a_world_is_built_step_by_step_and_cancelled_on_each_backend() -> Result<()> {
        let gpu = Gpu::new()?;
        assert!(!gpu.name().is_empty());
        assert!(matches!(Backend::auto(), Backend::Gpu(_)));
        for backend in [Backend::Cpu, Backend::Gpu(gpu)] {
            let recipe = recipe(RECIPE_HEAD, &["random", "smooth"]);
            let monitor = Monitor::default();
            let mut world = World::start(&recipe, &backend, &monitor)?;
            world.apply(&recipe.steps()[0])?;
            world.apply_timed(&recipe.steps()[1])?;
            assert_eq!((world.size(), world.seed()), (Size::new(131, 70)?, 1));
            assert!(world.warnings()?.is_empty());
            assert!(world.dungeon().is_none() && world.level().is_none());

            let [lowest, highest] = world.height_range()?;
            let heights = world.heights()?;
            assert_eq!(heights.digest(), "8aaeaa4adbf447c21504309dd52401d3");
            assert_eq!(heights.get(3, 2), f64::from(heights.raw()[2 * 131 + 3]) / f64::from(Heights::ONE));
            assert!(lowest < heights.get(3, 2) && heights.get(3, 2) < highest);

            let mut blinker = Cells::dead(world.size())?;
            for x in 4..7 {
                blinker.set(x, 5, true);
            }
            world.set_cells(&blinker)?;
            world.apply(&"life steps=3".parse()?)?;
            assert_eq!((world.population()?, world.generation()), (3, 3));
            let cells = world.cells()?;
            assert!(cells.get(5, 4) && !cells.get(4, 5));
            assert_ne!(cells.digest(), blinker.digest());

            assert!((0.0..=1.0).contains(&monitor.fraction()));
            monitor.cancel();
            let endless: Step = "life steps=1000000000".parse()?;
            let outcome = std::thread::spawn(move || world.apply(&endless)).join().unwrap();
            assert!(matches!(outcome, Err(Error::Cancelled)));
        }
        assert_eq!(Error::Cancelled.to_string(), "interrupted");
        Ok(())
    }

    #[test]
    fn a_dungeons_lists_agree_with_its_tiles() {
        let world = world(RECIPE_HEAD, &["dungeon loops=3 locks=2 hall_width=2 keys=any"]);
        let dungeon = world.dungeon().unwrap();
        assert_eq!(dungeon.digest(), "1c30f0d31c7dc1df82912c38059e9127");
        let tile_at = |[x, y]: [u32; 2]| dungeon.tile(x.into(), y.into());
        let Rect { x, y, w, h } = dungeon.rooms[0];
        for point in [[x, y], [x + w - 1, y + h - 1], dungeon.start, dungeon.exit, dungeon.locks[0].key] {
            assert_eq!(tile_at(point), Tile::Room);
        }
        assert_eq!(tile_at(dungeon.locks[0].door), Tile::Door);
        assert_eq!(tile_at(dungeon.doors[0]), Tile::Door);
        assert_eq!(tile_at([0, 0]), Tile::Solid);
        // A tree has one link fewer than it has rooms, and each of the three loops adds one.
        assert_eq!(dungeon.links.len(), dungeon.rooms.len() - 1 + 3);
        assert_eq!([Tile::Solid, Tile::Room, Tile::Hall, Tile::Door].map(|tile| tile as u8), *b"#.,+");
    }

    #[test]
    fn a_levels_events_add_up_to_the_level() -> Result<()> {
        let step = "level collider_vertices=0";
        let mut builder = Builder::new(&step.parse()?, 1, &Backend::Cpu)?;
        let events: Vec<Event> = builder.by_ref().collect::<Result<_>>()?;
        let level = builder.level();
        assert_eq!(level.digest(), "e04b03716034a3bb9fab33738ed15693");
        assert_eq!(world(RECIPE_HEAD, &[step]).level(), Some(level));
        assert!(matches!(Builder::new(&"fault".parse()?, 1, &Backend::Cpu), Err(Error::Input(_))));

        let last_attempt = events.rsplit(|event| *event == Event::Restarted).next().unwrap();
        let count = |kind: Event| last_attempt.iter().filter(|event| **event == kind).count();
        assert_eq!(count(Event::Spawn), 1);
        assert_eq!(count(Event::Asteroid), 49);
        assert_eq!(count(Event::Debris), level.debris.len());
        assert_eq!(count(Event::Entity), level.entities.len());
        assert_eq!(count(Event::Resource), level.resources.len());
        assert!(count(Event::Moved) > 0);
        assert!(events.iter().any(|event| matches!(event, Event::Crater { radius, .. } if *radius > 0.0)));

        let first = &level.asteroids[0];
        assert_eq!(level.asteroid(first.id).unwrap().to_world([0.0, 0.0]), first.position);
        let folder = Folder::new();
        folder.write("a.json", serde_json::to_string(level).unwrap());
        assert_eq!(Level::open(folder.path("a.json"))?, *level);
        Ok(())
    }

    #[test]
    fn the_options_have_the_documented_defaults() {
        let options = Options::default();
        assert_eq!((options.range, options.resolution, options.mesh), (None, None, None));
        assert_eq!((options.frames, options.tiles), (200, [1, 1]));
        assert!(options.shared_edges && !options.crop);
        let tileset = Tileset::default();
        assert_eq!((tileset.image, tileset.tile_size, tileset.ids), (None, 16, [0, 1, 2, 3, 4, 5]));
        assert_eq!(Tileset::NAMES, ["solid", "wall", "floor", "hall", "door", "side_door"]);
    }

    #[test]
    fn each_kind_of_output_is_written_in_its_format() -> Result<()> {
        const PNG: &[u8] = b"\x89PNG";
        let level = "level width=600 height=400 asteroids=[{size='small',type='red'}]";
        let recipe =
            recipe("size = 33", &["noise", "cells heights=keep", "life heights=keep", "dungeon", level]);
        let mut world = World::run(&recipe, &Backend::Cpu)?;
        let mut options = Options::default();
        options.resolution = Some([96, 64]);
        let folder = Folder::new();

        // Each output's content, the file to look at, and the bytes with which that file starts.
        let outputs: [(Content, &str, &[u8]); 12] = [
            (Layer::Height.into(), "a.glb", b"glTF"),
            (Layer::Cells.into(), "a.rle", b"#C"),
            (Layer::Dungeon.into(), "a.tmx", b"<?xml"),
            (Layer::Level.into(), "a.json", b"{\n"),
            (Content::Sprites, "sprites/asteroid_0.png", PNG),
            (Content::Normal, "normal.png", PNG),
            (Content::Slope, "slope.png", PNG),
            (Content::Splat, "splat.png", PNG),
            (Content::Flow, "flow.png", PNG),
            (Content::Unreal, "unreal/height.png", PNG),
            (Content::Unity, "unity/import.json", b"{\n"),
            (Content::Godot, "godot/height.exr", b"\x76\x2f\x31\x01"),
        ];
        for (content, file, start) in outputs {
            let file_or_folder = file.split('/').next().unwrap();
            formats::save(&mut world, content, folder.path(file_or_folder), &options)?;
            assert!(folder.read(file).starts_with(start), "{file}");
        }
        let unknown_format = formats::save(&mut world, Layer::Height, folder.path("a.doc"), &options);
        assert!(matches!(unknown_format, Err(Error::Input(_))));

        for (layer, file) in [(Layer::Cells, "cells.gif"), (Layer::Level, "level.gif")] {
            formats::save_film(&recipe, &Backend::Cpu, layer, folder.path(file), &options)?;
            assert!(folder.read(file).starts_with(b"GIF8"), "{file}");
        }
        Ok(())
    }

    #[test]
    fn a_picture_is_drawn_with_a_moved_camera_and_own_textures() -> Result<()> {
        let mut view = View::default();
        assert!(!view.flat && !view.edges && !view.partition);
        assert_eq!((view.exaggeration, view.camera.zoom, view.camera.offset), (1.0, 1.0, [0.0; 3]));
        let before = view.camera;
        view.camera.orbit(10.0, 5.0);
        view.camera.turn(10.0, 5.0);
        view.camera.travel([0.0, 0.0, 0.01]);
        view.camera.slide([0.01, 0.0]);
        assert_eq!(view.camera.magnify(2.0), 2.0);
        assert_eq!((view.camera.yaw, view.camera.pitch), (before.yaw + 20.0, before.pitch + 10.0));
        assert_ne!(view.camera.offset, before.offset);

        let mut world = world(RECIPE_HEAD, &["noise height=9"]);
        let mut renderer = Renderer::new(&Gpu::new()?)?;
        let picture = renderer.picture(&mut world, &view, [48, 32])?;
        assert_eq!((picture.size, picture.pixels.len()), ([48, 32], 48 * 32));

        let folder = Folder::new();
        let path = folder.path("a.png");
        picture.save(&path)?;
        renderer.use_textures(&Textures::open([path.as_path(); 3])?)?;
        assert_ne!(renderer.picture(&mut world, &view, [48, 32])?, picture);
        Ok(())
    }
}
