//! The op `level`, which builds a level of asteroids for a 2D game, or loads a finished one.
//!
//! The step's four lists say exactly what the level must hold. Their names are looked up in a [`Catalogue`], which
//! gives a [`Budget`], and the generator in [`crate::asteroids`] builds from that. A step with no asteroids of its
//! own takes its lists from the bundled recipe `scrap-job`. A step with a file and any list builds around what the file
//! holds, and one with only a file loads it.

pub mod entries;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use self::entries::{
    Asteroids, BlastKind, Contents, Destruction, Entities, EntityOrders, PLACES, Resources, place, rows,
};
use crate::asteroids::budget::Budget;
use crate::asteroids::catalogue::Catalogue;
use crate::asteroids::colliders::{BOX2D_VERTICES, VERTEX_LIMIT_KEY};
use crate::asteroids::fixtures::Fixtures;
use crate::asteroids::layout::Layout;
use crate::asteroids::lists::{Blast, Lists};
use crate::asteroids::pins::Pins;
use crate::asteroids::{Level, LevelBuilder, MAX_THINGS, review};
use crate::base::{Cause, Error};
use crate::ops::playback::{Playback, Subject};
use crate::ops::prelude::*;
use crate::params::{Param, Reader, Rows, Values};

params! {
    /// Builds an asteroid level that holds exactly what its lists ask for. With no lists and no file, it takes
    /// those of the scrap-job recipe.
    pub struct BuildLevel {
        /// the level's width from west to east, in level units
        width: u32 = 2400, in 100..=100_000, as "Width" in LevelUnits;
        /// the level's height from north to south, in level units
        height: u32 = 1600, in 100..=100_000, as "Height" in LevelUnits;
        /// how far apart the asteroids lie, from 0 (packed together) to 1 (scattered)
        spread: f64 = 0.5, in 0.0..=1.0, as "Spread" in Fraction;
        /// the formation in which the asteroids lie
        layout: Layout = Layout::Clusters, as "Formation";
        /// the number of narrow gaps for the ship through a belt, a ring or a channel; fewer by default if there are
        /// few asteroids
        chokes: Stated<u32> = 2, in 0..=100, as "Narrow gaps" in Number, else "automatic";
        /// the most vertices in a collider, from 3, with no slivers; 0 gives exact pieces with any number
        collider_vertices: u32 = BOX2D_VERTICES, in 0..=4096, as "Collider sides" in Number;
        /// the radius of the ship, in level units, which must be able to reach everything
        ship_radius: f64 = 14.0, in 1.0..=200.0, as "Ship radius" in LevelUnits;
        /// the thickness of each layer of depth inside an asteroid, in level units
        layer_thickness: f64 = 12.0, in 2.0..=500.0, as "Layer thickness" in LevelUnits;
        /// where the ship starts, as [x, y] in level units; near the border if left out
        spawn: Option<Vec<f64>>, in PLACES, as "Ship's start" in LevelUnits, else "near the border";
        /// the asteroids to place; once this or file is given, the other lists default to empty
        asteroids: Option<Rows<Asteroids>>, as "Asteroids";
        /// craters from mining that was done before the level starts
        destruction: Option<Rows<Destruction>>, as "Craters";
        /// things to place in open space
        entities: Option<Rows<Entities>>, as "Entities";
        /// things to place inside asteroids
        resources: Option<Rows<Resources>>, as "Resources";
        /// whether the built-in loot containers hold the catalogue's standard items, where they are given no contents
        loot: bool = false, as "Standard loot";
        /// things of an earlier level that stay as they are and count towards the lists, as the JSON that the viewer's pins
        /// write
        pinned: Option<Arc<str>>, as "Pinned";
        /// a TOML file of more sizes, types, shapes, presets and rules
        catalogue: Option<PathBuf>, as "Catalogue";
        /// a level's JSON file, to load as it is; with any list, that list is added around what the file holds
        file: Option<PathBuf>, as "Load from";
    }
}

/// A step with the lists of the bundled recipe `scrap-job`, which are the defaults.
static SCRAP_JOB: LazyLock<BuildLevel> = LazyLock::new(|| {
    let recipe = toml_edit::Document::parse(include_str!("../../../assets/recipes/scrap-job.toml"))
        .expect("the bundled recipe is valid");
    let items = recipe["step"][0].as_table().into_iter().flatten().filter(|(_, item)| item.is_array());
    BuildLevel::read(
        &Values::read("level", BuildLevel::table().iter(), items, &mut Reader::plain())
            .expect("the bundled recipe is valid"),
    )
});

/// The parameters that a level's file has values for itself.
const GIVEN_BY_FILE: [&str; 6] =
    ["width", "height", "collider_vertices", "ship_radius", "layer_thickness", "spawn"];
/// The parameters that are lists of what to add.
const LISTS: [&str; 4] = ["asteroids", "destruction", "entities", "resources"];

/// What a step that builds has read from its files.
struct Inputs {
    catalogue: Arc<Catalogue>,
    /// The level to build around.
    file: Option<Arc<Level>>,
}

/// Warns of the flaws in a level that was read from a file.
fn warn_of_flaws(level: &Level, cx: &mut Context) {
    if let Some(flaws) = review::summary(level) {
        cx.warn_untitled(Warning::new(WarningKind::Flawed, flaws).about_parameter("file"));
    }
}

impl BuildLevel {
    /// Whether the step builds a level, and does not only load one.
    pub fn is_built(&self) -> bool {
        self.file.is_none()
            || self.asteroids.is_some()
            || self.destruction.is_some()
            || self.entities.is_some()
            || self.resources.is_some()
    }

    /// This op, with the lists of `scrap-job` in place of those that it lacks. An op with a file, or with asteroids
    /// of its own, is unchanged.
    pub fn with_default_lists(&self) -> Self {
        let defaults = if self.asteroids.is_some() || self.file.is_some() { self } else { &*SCRAP_JOB };
        Self {
            asteroids: defaults.asteroids.clone(),
            destruction: self.destruction.as_ref().or(defaults.destruction.as_ref()).cloned(),
            entities: self.entities.as_ref().or(defaults.entities.as_ref()).cloned(),
            resources: self.resources.as_ref().or(defaults.resources.as_ref()).cloned(),
            ..self.clone()
        }
    }

    /// The step's pins. There are none if it has no `pinned`.
    pub fn pins(&self) -> Result<Pins> {
        let pins = self.pinned.as_deref().map_or_else(|| Ok(Pins::default()), Pins::parse);
        pins.map_err(|error| error.at("pinned").about_parameter("pinned"))
    }

    /// The level in the file that a step builds around, once the step with this source has read it.
    #[cfg(any(feature = "viewer", feature = "web"))]
    pub fn level_built_around(source: &Source) -> Option<Arc<Level>> {
        source.loaded::<Inputs>()?.file.clone()
    }

    /// Reads the files of a step that builds, or gives what was read before.
    fn inputs(&self, source: &Source) -> Result<Arc<Inputs>> {
        let Source { files, folder, .. } = source;
        source.load(|| {
            let catalogue = match &self.catalogue {
                Some(path) => Catalogue::open(files, &folder.join(path))
                    .map_err(|error| error.about_parameter("catalogue"))?,
                None => Catalogue::built_in().clone(),
            };
            let file = self.file.as_ref().map(|path| Level::read(files, &folder.join(path)).map(Arc::new));
            let file = file.transpose().map_err(|error| error.about_parameter("file"))?;
            Ok(Inputs { catalogue: catalogue.into(), file })
        })
    }

    /// What the generator is to build. It refuses what is plainly impossible.
    fn budget(&self, step: &Setup) -> Result<Budget> {
        let Inputs { catalogue, file } = &*self.inputs(step.source)?;
        let mut lists = self.with_default_lists().lists(catalogue, step.key)?;
        let fixtures = match file {
            Some(file) => Fixtures::of_file(file.clone()),
            None => Fixtures::in_empty(self.empty_level(step.seed), place("spawn", &self.spawn)?),
        };
        let fixtures = fixtures.with(self.pins()?, &mut lists, catalogue, step.key)?;
        let Self { spread, layout, .. } = *self;
        let chokes = self.choke_count(lists.asteroid_count(), &fixtures);
        Budget { catalogue: catalogue.clone(), fixtures, spread, layout, chokes, lists }.checked()
    }

    /// Checks the step's lists, and looks up their names in the catalogue. `key` is the step's.
    fn lists(&self, catalogue: &Catalogue, key: Key) -> Result<Lists> {
        self.check_totals()?;
        let in_entry = |list: &'static str, index: usize| {
            move |error: Error| error.at(format_args!("entry {} of {list}", index + 1)).about_parameter(list)
        };
        let key = key.named("contents");
        let mut entities = EntityOrders { catalogue, has_loot: self.loot, key, orders: Vec::new() };
        for (index, row) in rows(&self.entities).enumerate() {
            entities.add(index, row).map_err(in_entry("entities", index))?;
        }
        let mut lists = Lists { entities: entities.orders, ..Lists::default() };
        for (index, row) in rows(&self.asteroids).enumerate() {
            lists.asteroids.push(row.stock(index, catalogue).map_err(in_entry("asteroids", index))?);
        }
        for (index, row) in rows(&self.resources).enumerate() {
            lists.resources.push(row.deposit(catalogue).map_err(in_entry("resources", index))?);
        }
        for &Destruction { kind, count, chance, debris_chance } in rows(&self.destruction) {
            let blast = Blast { is_charge: kind == Some(BlastKind::Charge), chance, debris_chance };
            lists.blasts.extend(std::iter::repeat_n(blast, count as usize));
        }
        Ok(lists)
    }

    /// Refuses a list whose counts add up to more than a level can hold.
    fn check_totals(&self) -> Result<()> {
        let totals: [(&str, usize); 4] = [
            ("asteroids", rows(&self.asteroids).map(|row| row.count as usize).sum()),
            ("destruction", rows(&self.destruction).map(|row| row.count as usize).sum()),
            ("entities", rows(&self.entities).map(|row| row.count as usize).sum()),
            ("resources", rows(&self.resources).map(|row| row.count as usize).sum()),
        ];
        for (list, count) in totals {
            if count > MAX_THINGS {
                let message = format!("{count} {list} are too many: a level holds at most {MAX_THINGS}");
                return Err(Error::input(message).because(Cause::OverLimit).about_parameter(list));
            }
        }
        Ok(())
    }

    /// The number of chokes to make. There is at most one for every two of the `asteroids` that are free to be their posts,
    /// unless the step gives the number and has pinned no body.
    fn choke_count(&self, asteroids: u32, fixtures: &Fixtures) -> u32 {
        if self.layout == Layout::Clusters {
            return 0;
        }
        let possible = self.chokes.value.min(asteroids / 2);
        if fixtures.has_pinned_bodies() { possible } else { self.chokes.or(possible) }
    }

    /// Warns of the flaws in the step's file, and of each count that its pins keep from being met.
    fn warn_of_fixtures(&self, budget: &Budget, cx: &mut Context) {
        let Budget { fixtures, chokes, .. } = budget;
        if let Some(file) = &fixtures.file {
            warn_of_flaws(file, cx);
        }
        let mut warn =
            |message: String| cx.warn(Warning::new(WarningKind::Adjusted, message).about_parameter("pinned"));
        if let [first, ..] = &fixtures.unlisted[..] {
            let count = fixtures.unlisted.len();
            warn(format!(
                "the lists do not ask for {count} of the pinned things, such as a {first}: they are kept too"
            ));
        }
        if self.layout != Layout::Clusters && self.chokes.or(0) > *chokes {
            warn(format!(
                "the asteroids that are not pinned are enough for only {chokes} of the choke points"
            ));
        }
    }

    /// A level with this op's dimensions, and nothing in it.
    fn empty_level(&self, seed: u64) -> Level {
        let Self { width, height, ship_radius, layer_thickness, .. } = *self;
        let mut extra = serde_json::Map::new();
        if self.collider_vertices > 0 {
            extra.insert(VERTEX_LIMIT_KEY.into(), self.collider_vertices.into());
        }
        Level { width, height, ship_radius, layer_thickness, extra, ..Level::for_seed(seed) }
    }

    /// A builder of the level, which has not yet placed anything.
    pub fn builder(&self, step: &Setup, backend: &Backend) -> Result<LevelBuilder> {
        LevelBuilder::new(self.budget(step)?, step.key, backend)
    }
}

impl Op for BuildLevel {
    fn effects(&self) -> Effects<'_> {
        Effects { components: vec![Component::Level], is_random: self.is_built(), ..Effects::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities {
            excludes_params: Some(self),
            editor_hints: Some(self),
            plays_back: if self.is_built() { Some(self) } else { None },
            ..Capabilities::default()
        }
    }

    fn ignores(&self) -> Ignored {
        (self.layout == Layout::Clusters).then_some((&["chokes"], "layout = clusters"))
    }

    fn check(&self) -> Result<()> {
        if (1..3).contains(&self.collider_vertices) {
            let limit = self.collider_vertices;
            refuse!(about "collider_vertices":
                "collider_vertices = {limit} is not allowed: it must be at least 3, or 0 for no limit");
        }
        place("spawn", &self.spawn).map_err(|error| error.about_parameter("spawn"))?;
        let lacking = [
            ("asteroids", "size", rows(&self.asteroids).any(|row| row.size.is_none())),
            ("asteroids", "type", rows(&self.asteroids).any(|row| row.r#type.is_none())),
            ("destruction", "kind", rows(&self.destruction).any(|row| row.kind.is_none())),
            ("entities", "rule", rows(&self.entities).any(|row| row.rule.is_none())),
            ("resources", "type", rows(&self.resources).any(|row| row.r#type.is_none())),
        ];
        for (list, key, is_lacking) in lacking {
            if is_lacking {
                return Err(Error::input(format!("each entry of {list} needs a {key}")).about_parameter(list));
            }
        }
        Ok(())
    }

    fn prepare(&self, step: &Setup, _: &Planned) -> Result<()> {
        if let Some(file) = self.file.as_ref().filter(|_| !self.is_built()) {
            step.source.open(file, Level::read).map_err(|error| error.about_parameter("file"))?;
        } else {
            self.budget(step)?;
        }
        Ok(())
    }

    fn work(&self, _: f64) -> f64 {
        let asteroids: f64 = rows(&self.asteroids).map(|row| f64::from(row.count)).sum();
        let blasts: f64 = rows(&self.destruction).map(|row| f64::from(row.count)).sum();
        let entities: f64 = rows(&self.entities).map(|row| f64::from(row.count)).sum();
        let resources: f64 = rows(&self.resources).map(|row| f64::from(row.count)).sum();
        // Most of an asteroid's time goes on drawing its sprite, and the first term is the search for the ship's routes.
        1e8 + 3e6 * (asteroids + blasts) + 1e6 * (entities + resources)
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        if let Some(file) = self.file.as_ref().filter(|_| !self.is_built()) {
            let level = cx.step.source.open(file, Level::read)?;
            // A level that is being edited in the viewer draws no warning, since the viewer shows its flaws itself.
            if !level.edited {
                warn_of_flaws(&level, cx);
            }
            cx.state.maps_mut().set_level(level);
            return Ok(());
        }
        let budget = self.budget(&cx.step)?;
        self.warn_of_fixtures(&budget, cx);
        let mut builder = LevelBuilder::new(budget, cx.step.key, &cx.executor.backend)?;
        let monitor = &cx.executor.monitor;
        builder.watch_with(monitor);
        loop {
            let [done, total] = builder.progress();
            monitor.report(done, total)?;
            monitor.yield_now().await?;
            // The builder's kernels report too, and must not move the bar.
            if monitor.within(done..done, total, builder.next()).await?.is_none() {
                break;
            }
        }
        cx.state.maps_mut().set_level(builder.level().clone().into());
        Ok(())
    }
}

impl ExcludesParams for BuildLevel {
    fn why_excluded(&self, param: &Param) -> Option<String> {
        let name = param.name;
        // The viewer keeps pins on a finished level, where they change nothing, until the rest is rolled again.
        if self.file.is_none() || ["file", "pinned"].contains(&name) || LISTS.contains(&name) {
            None
        } else if GIVEN_BY_FILE.contains(&name) {
            Some(format!("the level in file has its own {name}, so {name} cannot go with it"))
        } else {
            (!self.is_built())
                .then(|| format!("with no list, file loads a finished level, so {name} cannot go with it"))
        }
    }
}

impl EditorHints for BuildLevel {
    fn values_in_force(&self, _: &State) -> Changes {
        self.with_default_lists().changes_from(self)
    }

    fn suggested_values(&self, _: &State) -> Changes {
        Entities::default().changes(|entry| entry.contents = Some(Rows(vec![Contents::example()])))
    }
}

impl PlaysBack for BuildLevel {
    fn playback(&self, step: &Setup, backend: &Backend) -> Result<Playback> {
        Ok(Playback::new(Subject::Level(self.builder(step, backend)?.into())))
    }
}
