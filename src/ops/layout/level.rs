//! The op `level`, which builds a level of asteroids for a 2D game, or loads a finished one.
//!
//! The step's four lists say exactly what the level must hold. Their names are looked up in a [`Catalogue`], which
//! gives a [`Budget`], and the generator in [`crate::asteroids`] builds from that. A step with no asteroids of its
//! own takes its lists from the bundled recipe `scrap-job`.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use crate::asteroids::budget::{Blast, Budget, Deposit, MAX_DEPTH, Stock};
use crate::asteroids::catalogue::{Catalogue, find};
use crate::asteroids::colliders::{BOX2D_VERTICES, VERTEX_LIMIT_KEY};
use crate::asteroids::layout::Layout;
use crate::asteroids::{Level, LevelBuilder, MAX_THINGS, review};
use crate::base::{Cause, Error};
use crate::ops::playback::{Playback, Subject};
use crate::ops::prelude::*;
use crate::params::{Param, Reader, Rows, Values};

params! {
    /// Builds an asteroid level that holds exactly what its lists ask for. With no lists, it takes those of the
    /// scrap-job recipe.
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
        /// the asteroids to place; once this is given, the other lists default to empty
        asteroids: Option<Rows<Asteroids>>, as "Asteroids";
        /// craters from mining that was done before the level starts
        destruction: Option<Rows<Destruction>>, as "Craters";
        /// things to place in open space
        entities: Option<Rows<Entities>>, as "Entities";
        /// things to place inside asteroids
        resources: Option<Rows<Resources>>, as "Resources";
        /// a TOML file of more sizes, types, shapes, presets and rules
        catalogue: Option<PathBuf>, as "Catalogue";
        /// a level's JSON file, to load in place of building one
        file: Option<PathBuf>, as "Load from";
    }
}

params! {
    /// An entry of `asteroids`.
    pub struct Asteroids {
        /// the asteroids' size: large, medium, small, tiny or one from the catalogue
        size: Option<Arc<str>>, as "Size";
        /// the asteroids' type: purple, red, white or one from the catalogue
        r#type: Option<Arc<str>>, as "Type";
        /// the exact number to place
        count: u32 = 1, in 0..=10_000, as "Count" in Number;
    }
}

choice! {
    /// What made the craters of an entry of `destruction`.
    #[non_exhaustive]
    pub enum BlastKind { Charge = "charge", Bullets = "bullets" }
}

params! {
    /// An entry of `destruction`.
    pub struct Destruction {
        /// charge makes one large crater, and bullets a fan of small ones
        kind: Option<BlastKind>, as "Made by", else "choose one";
        /// the number of charges or fans
        count: u32 = 1, in 0..=1000, as "Count" in Number;
        /// the chance that each charge or fan happens
        chance: f64 = 1.0, in 0.0..=1.0, as "Chance" in Fraction;
        /// the chance that a crater leaves debris
        debris_chance: f64 = 0.5, in 0.0..=1.0, as "Debris chance" in Fraction;
    }
}

params! {
    /// An entry of `entities`.
    pub struct Entities {
        /// what to place: SCRAP_PROCESSOR, SCRAP, CONTAINER_EMPTY, CONTAINER_LOOT_1 to _3 or a rule from the catalogue
        rule: Option<Arc<str>>, as "What";
        /// the exact number to place
        count: u32 = 1, in 0..=10_000, as "Count" in Number;
    }
}

params! {
    /// An entry of `resources`.
    pub struct Resources {
        /// the resource's type: blue, green, red or one from the catalogue
        r#type: Option<Arc<str>>, as "Type";
        /// the exact number to place
        count: u32 = 1, in 0..=10_000, as "Count" in Number;
        /// the layers that may hold the resource, as [shallowest, deepest], from 1 at the surface; any if left out
        depth: Option<Vec<u32>>, in 1..=MAX_DEPTH, as "Layers" in Number, else "any";
        /// the relative chance of each layer in depth, from the shallowest
        weights: Option<Vec<f64>>, in 0.0..=1e9, as "Layer weights" in Number, else "equal";
        /// the number that lie together in a vein
        cluster: u32 = 1, in 1..=100, as "Vein size" in Number;
        /// the asteroid types that may hold the resource, in place of the catalogue's
        hosts: Option<Vec<Arc<str>>>, as "Found in", else "its usual types";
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

/// The entries of a list, which has none if it is left out.
fn rows<T>(list: &Option<Rows<T>>) -> std::slice::Iter<'_, T> {
    list.as_ref().map_or(&[][..], |rows| &rows.0).iter()
}

/// The text of a name in an entry. [`Op::check`] has refused any entry that lacks one.
fn name_or_empty(name: &Option<Arc<str>>) -> &str {
    name.as_deref().unwrap_or_default()
}

impl BuildLevel {
    /// This op, with the lists of `scrap-job` in place of those that it lacks. An op with asteroids of its own is
    /// unchanged.
    pub fn with_default_lists(&self) -> Self {
        let defaults = if self.asteroids.is_some() { self } else { &*SCRAP_JOB };
        Self {
            asteroids: defaults.asteroids.clone(),
            destruction: self.destruction.as_ref().or(defaults.destruction.as_ref()).cloned(),
            entities: self.entities.as_ref().or(defaults.entities.as_ref()).cloned(),
            resources: self.resources.as_ref().or(defaults.resources.as_ref()).cloned(),
            ..self.clone()
        }
    }

    /// What the generator is to build. It looks up the lists' names in the catalogue, and refuses what is plainly
    /// impossible.
    fn budget(&self, step: &Setup) -> Result<Budget> {
        let catalogue = match &self.catalogue {
            Some(file) => {
                step.source.open(file, Catalogue::open).map_err(|error| error.about_parameter("catalogue"))?
            }
            None => step.source.load(|| Ok(Catalogue::built_in().clone()))?,
        };
        let lists = self.with_default_lists();
        lists.check_totals()?;

        let mut entities = Vec::new();
        for row in rows(&lists.entities) {
            let rule = find("entity rule", name_or_empty(&row.rule), &catalogue.entities)
                .map_err(|error| error.about_parameter("entities"))?;
            entities.extend(std::iter::repeat_n(rule, row.count as usize));
        }
        let mut asteroids = Vec::new();
        for row in rows(&lists.asteroids) {
            asteroids.push(row.stock(&catalogue).map_err(|error| error.about_parameter("asteroids"))?);
        }
        let mut resources = Vec::new();
        for row in rows(&lists.resources) {
            resources.push(row.deposit(&catalogue).map_err(|error| error.about_parameter("resources"))?);
        }
        let mut blasts = Vec::new();
        for &Destruction { kind, count, chance, debris_chance } in rows(&lists.destruction) {
            let blast = Blast { is_charge: kind == Some(BlastKind::Charge), chance, debris_chance };
            blasts.extend(std::iter::repeat_n(blast, count as usize));
        }
        let budget = Budget {
            empty_level: self.empty_level(step.seed),
            spread: self.spread,
            layout: self.layout,
            chokes: lists.choke_count(),
            asteroids,
            blasts,
            entities,
            resources,
            catalogue,
        };
        budget.checked()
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

    /// The number of chokes to make. Unless the step gives it, there is at most one for every two asteroids.
    fn choke_count(&self) -> u32 {
        if self.layout == Layout::Clusters {
            return 0;
        }
        let asteroids: u32 = rows(&self.asteroids).map(|row| row.count).sum();
        self.chokes.or(self.chokes.value.min(asteroids / 2))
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

impl Asteroids {
    /// Looks up the entry's size and type in the catalogue.
    fn stock(&self, catalogue: &Catalogue) -> Result<Stock> {
        let size = find("size", name_or_empty(&self.size), &catalogue.sizes)?;
        let kind = find("type", name_or_empty(&self.r#type), &catalogue.types)?;
        Ok(Stock { radius: catalogue.sizes[&size].radius, size, kind, count: self.count })
    }
}

impl Resources {
    /// Checks the entry, and looks up its names in the catalogue.
    fn deposit(&self, catalogue: &Catalogue) -> Result<Deposit> {
        let kind = find("resource type", name_or_empty(&self.r#type), &catalogue.resources)?;
        let mineral = &catalogue.resources[&kind];
        let weights = self.weights.clone().unwrap_or_default();
        let [first, last] = match *self.depth.as_deref().unwrap_or_default() {
            [] => [1, if weights.is_empty() { MAX_DEPTH } else { weights.len() as u32 }],
            [only] => [only; 2],
            [first, last] if first <= last => [first, last],
            ref other => {
                refuse!("{kind}: depth = {other:?} is not allowed: it must be [shallowest, deepest]")
            }
        };
        let count = (first..=last).count();
        if self.weights.is_some() && (weights.len() != count || weights.iter().all(|weight| *weight == 0.0)) {
            let each = format!("one for each depth from {first} to {last}");
            refuse!("{kind}: weights must be {count} numbers, not all 0: {each}");
        }
        let hosts = match &self.hosts {
            Some(names) => {
                names.iter().map(|name| find("type", name, &catalogue.types)).collect::<Result<_>>()?
            }
            None => mineral.hosts.clone(),
        };
        if hosts.is_empty() {
            refuse!("{kind}: hosts must name at least one asteroid type");
        }
        let Self { count, cluster: vein_length, .. } = *self;
        Ok(Deposit { radius: mineral.radius, kind, count, vein_length, depths: first..=last, weights, hosts })
    }
}

impl Op for BuildLevel {
    fn effects(&self) -> Effects<'_> {
        let is_built = self.file.is_none();
        Effects { components: vec![Component::Level], is_random: is_built, ..Effects::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities {
            excludes_params: Some(self),
            editor_hints: Some(self),
            plays_back: if self.file.is_none() { Some(self) } else { None },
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
        if let Some(file) = &self.file {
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
        if let Some(file) = &self.file {
            let level = cx.step.source.open(file, Level::read)?;
            // A level that is being edited in the viewer draws no warning, since the viewer shows its flaws itself.
            if !level.edited
                && let Some(flaws) = review::summary(&level)
            {
                cx.warn_untitled(Warning::new(WarningKind::Flawed, flaws).about_parameter("file"));
            }
            cx.state.maps_mut().set_level(level);
            return Ok(());
        }
        let mut builder = self.builder(&cx.step, &cx.executor.backend)?;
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
        if self.file.is_none() || param.name == "file" {
            return None;
        }
        Some(format!("file loads a finished level, so {} cannot go with it", param.name))
    }
}

impl EditorHints for BuildLevel {
    fn values_in_force(&self, _: &State) -> Changes {
        self.with_default_lists().changes_from(self)
    }
}

impl PlaysBack for BuildLevel {
    fn playback(&self, step: &Setup, backend: &Backend) -> Result<Playback> {
        Ok(Playback::new(Subject::Level(self.builder(step, backend)?.into())))
    }
}
