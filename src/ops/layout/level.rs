//! An asteroid level, built to a budget or loaded.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use crate::asteroids::budget::{Blast, Budget, DEEPEST, Deposit, Stock};
use crate::asteroids::catalogue::{Catalogue, find};
use crate::asteroids::colliders::{BOX2D_VERTICES, LIMIT_KEY};
use crate::asteroids::formation::Layout;
use crate::asteroids::{Level, LevelBuilder, MAX_THINGS, review};
use crate::ops::playback::{Playback, Subject};
use crate::ops::prelude::*;
use crate::params::{Param, Rows, Values};

params! {
    /// Builds an asteroid level that holds exactly what its lists ask for. With none, it is a scrap job.
    pub struct BuildLevel {
        /// from west to east
        width: u32 = 2400, in 100..=100_000;
        /// from north to south
        height: u32 = 1600, in 100..=100_000;
        /// 0 is condensed, and 1 scattered
        spread: f64 = 0.5, in 0.0..=1.0;
        /// how the asteroids lie
        layout: Layout = Layout::Clusters;
        /// narrow ways through a belt, a ring or a channel, which the ship can pass; fewer by default if the stock is small
        chokes: Stated<u32> = 2, in 0..=100;
        /// the most that a collider may have, from 3, and none is a sliver; 0 gives exact pieces of any size
        collider_vertices: u32 = BOX2D_VERTICES, in 0..=4096;
        /// of the disc that must reach everything
        ship_radius: f64 = 14.0, in 1.0..=200.0;
        /// of each depth inside an asteroid
        layer_thickness: f64 = 12.0, in 2.0..=500.0;
        /// the stock; once it is given, the other lists default to empty
        asteroids: Option<Rows<Asteroids>>;
        /// mining that was done before
        destruction: Option<Rows<Destruction>>;
        /// things in open space
        entities: Option<Rows<Entities>>;
        /// things inside asteroids
        resources: Option<Rows<Resources>>;
        /// a TOML file of more sizes, types, shapes, presets and rules
        catalogue: Option<PathBuf>;
        /// a level's JSON, to load in place of building one
        file: Option<PathBuf>;
    }
}

params! {
    /// An entry of `asteroids`.
    pub struct Asteroids {
        /// large, medium, small, tiny or one from the catalogue
        size: Option<Arc<str>>;
        /// purple, red, white or one from the catalogue
        r#type: Option<Arc<str>>;
        /// how many, exactly
        count: u32 = 1, in 0..=10_000;
    }
}

choice! {
    #[non_exhaustive]
    pub enum BlastKind { Charge = "charge", Bullets = "bullets" }
}

params! {
    /// An entry of `destruction`.
    pub struct Destruction {
        /// one large crater, or a fan of small ones
        kind: Option<BlastKind>;
        /// how many charges or fans
        count: u32 = 1, in 0..=1000;
        /// chance that each happens
        chance: f64 = 1.0, in 0.0..=1.0;
        /// chance that a crater leaves debris
        debris_chance: f64 = 0.5, in 0.0..=1.0;
    }
}

params! {
    /// An entry of `entities`.
    pub struct Entities {
        /// SCRAP_PROCESSOR, SCRAP, CONTAINER_EMPTY, CONTAINER_LOOT_1 to _3 or one from the catalogue
        rule: Option<Arc<str>>;
        /// how many, exactly
        count: u32 = 1, in 0..=10_000;
    }
}

params! {
    /// An entry of `resources`.
    pub struct Resources {
        /// blue, green, red or one from the catalogue
        r#type: Option<Arc<str>>;
        /// how many, exactly
        count: u32 = 1, in 0..=10_000;
        /// the shallowest and deepest layer; any if left out
        depth: Option<Vec<u32>>, in 1..=DEEPEST;
        /// how likely each depth of the range is
        weights: Option<Vec<f64>>, in 0.0..=1e9;
        /// how many lie together in a vein
        cluster: u32 = 1, in 1..=100;
        /// the asteroid types that may hold it, in place of the catalogue's
        hosts: Option<Vec<Arc<str>>>;
    }
}

static SCRAP_JOB: LazyLock<BuildLevel> = LazyLock::new(|| {
    let recipe =
        toml_edit::Document::parse(include_str!("../../../assets/recipes/scrap-job.toml")).expect("tested");
    let items = recipe["step"][0].as_table().into_iter().flatten().filter(|(key, _)| *key != "op");
    BuildLevel::read(&Values::read("level", BuildLevel::table().iter(), items).expect("tested"))
});

fn rows<T>(list: &Option<Rows<T>>) -> std::slice::Iter<'_, T> {
    list.as_ref().map_or(&[][..], |rows| &rows.0).iter()
}

fn text(name: &Option<Arc<str>>) -> &str {
    name.as_deref().unwrap_or_default()
}

impl BuildLevel {
    /// With the scrap job's lists for those that it lacks, unless it has asteroids of its own.
    pub fn with_lists(&self) -> Self {
        let usual = if self.asteroids.is_some() { self } else { &*SCRAP_JOB };
        Self {
            asteroids: usual.asteroids.clone(),
            destruction: self.destruction.as_ref().or(usual.destruction.as_ref()).cloned(),
            entities: self.entities.as_ref().or(usual.entities.as_ref()).cloned(),
            resources: self.resources.as_ref().or(usual.resources.as_ref()).cloned(),
            ..self.clone()
        }
    }

    /// Looks up its names, and refuses what is plainly impossible.
    fn budget(&self, step: &Setup) -> Result<Budget> {
        let catalogue = match &self.catalogue {
            Some(file) => step.source.open(file, Catalogue::open)?,
            None => step.source.load(|| Ok(Catalogue::built_in().clone()))?,
        };
        let Self { asteroids, destruction, entities, resources, .. } = &self.with_lists();
        let totals: [(&str, usize); 4] = [
            ("asteroids", rows(asteroids).map(|row| row.count as usize).sum()),
            ("destruction", rows(destruction).map(|row| row.count as usize).sum()),
            ("entities", rows(entities).map(|row| row.count as usize).sum()),
            ("resources", rows(resources).map(|row| row.count as usize).sum()),
        ];
        if let Some((what, count)) = totals.into_iter().find(|(_, count)| *count > MAX_THINGS) {
            refuse!("{count} {what} are too many: a level holds at most {MAX_THINGS}");
        }
        let mut rules = Vec::new();
        for row in rows(entities) {
            let rule = find("entity rule", text(&row.rule), &catalogue.entities)?;
            rules.extend(std::iter::repeat_n(rule, row.count as usize));
        }
        let stock = |row: &Asteroids| {
            let size = find("size", text(&row.size), &catalogue.sizes)?;
            let kind = find("type", text(&row.r#type), &catalogue.types)?;
            Ok(Stock { radius: catalogue.sizes[&size].radius, size, kind, count: row.count })
        };
        let blasts = |&Destruction { kind, count, chance, debris_chance }: &Destruction| {
            let blast = Blast { charge: kind == Some(BlastKind::Charge), chance, debris_chance };
            std::iter::repeat_n(blast, count as usize)
        };
        let Self { width, height, ship_radius, layer_thickness, spread, layout, .. } = *self;
        let bodies: u32 = rows(asteroids).map(|row| row.count).sum();
        let chokes =
            if layout == Layout::Clusters { 0 } else { self.chokes.or(self.chokes.value.min(bodies / 2)) };
        let mut extra = serde_json::Map::new();
        if self.collider_vertices > 0 {
            extra.insert(LIMIT_KEY.into(), self.collider_vertices.into());
        }
        let budget = Budget {
            empty: Level { width, height, ship_radius, layer_thickness, extra, ..Level::for_seed(step.seed) },
            spread,
            layout,
            chokes,
            asteroids: rows(asteroids).map(stock).collect::<Result<_>>()?,
            blasts: rows(destruction).flat_map(blasts).collect(),
            entities: rules,
            resources: rows(resources).map(|row| row.deposit(&catalogue)).collect::<Result<_>>()?,
            catalogue,
        };
        budget.checked()
    }

    pub fn builder(&self, step: &Setup, backend: &Backend) -> Result<LevelBuilder> {
        LevelBuilder::new(self.budget(step)?, step.key, backend)
    }
}

impl Resources {
    fn deposit(&self, catalogue: &Catalogue) -> Result<Deposit> {
        let kind = find("resource type", text(&self.r#type), &catalogue.resources)?;
        let mineral = &catalogue.resources[&kind];
        let weights = self.weights.clone().unwrap_or_default();
        let [first, last] = match *self.depth.as_deref().unwrap_or_default() {
            [] => [1, if weights.is_empty() { DEEPEST } else { weights.len() as u32 }],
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
        let host = |name: &Arc<str>| find("type", name, &catalogue.types);
        let named = self.hosts.as_ref().map(|names| names.iter().map(host).collect());
        let hosts = named.unwrap_or(Ok(mineral.hosts.clone()))?;
        if hosts.is_empty() {
            refuse!("{kind}: hosts must name at least one asteroid type");
        }
        let Self { count, cluster: vein, .. } = *self;
        Ok(Deposit { radius: mineral.radius, kind, count, vein, depths: first..=last, weights, hosts })
    }
}

impl Op for BuildLevel {
    fn effects(&self) -> Effects<'_> {
        let is_built = self.file.is_none();
        Effects { parts: vec![Part::Level], is_random: is_built, ..Effects::default() }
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
            let most = self.collider_vertices;
            refuse!("collider_vertices = {most} is not allowed: it must be at least 3, or 0 for no limit");
        }
        let lacking = [
            ("asteroids", "size", rows(&self.asteroids).any(|row| row.size.is_none())),
            ("asteroids", "type", rows(&self.asteroids).any(|row| row.r#type.is_none())),
            ("destruction", "kind", rows(&self.destruction).any(|row| row.kind.is_none())),
            ("entities", "rule", rows(&self.entities).any(|row| row.rule.is_none())),
            ("resources", "type", rows(&self.resources).any(|row| row.r#type.is_none())),
        ];
        let first = lacking.into_iter().find(|(.., lacks)| *lacks);
        first.map_or(Ok(()), |(list, key, _)| refuse!("each entry of {list} needs a {key}"))
    }

    fn prepare(&self, step: &Setup, _: &Planned) -> Result<()> {
        match &self.file {
            Some(file) => step.source.open(file, Level::read).map(drop),
            None => self.budget(step).map(drop),
        }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        if let Some(file) = &self.file {
            let level = cx.step.source.open(file, Level::read)?;
            // The viewer marks what it edits for itself.
            if !level.edited
                && let Some(flaws) = review::summary(&level)
            {
                cx.warn_untitled(Warning::new(WarningKind::Flawed, flaws).about_parameter("file"));
            }
            cx.state.maps_mut().set_level(level);
            return Ok(());
        }
        let mut builder = self.builder(&cx.step, &cx.executor.backend)?;
        while builder.next().await?.is_some() {
            let [done, total] = builder.progress();
            cx.executor.monitor.report(done, total)?;
            cx.executor.monitor.yield_now().await?;
        }
        cx.state.maps_mut().set_level(builder.level().clone().into());
        Ok(())
    }
}

impl ExcludesParams for BuildLevel {
    fn why_excluded(&self, param: &Param) -> Option<String> {
        (self.file.is_some() && param.name != "file")
            .then(|| format!("file loads a finished level, so {} cannot go with it", param.name))
    }
}

impl EditorHints for BuildLevel {
    fn values_in_force(&self, _: &State) -> Changes {
        self.with_lists().changes_from(self)
    }
}

impl PlaysBack for BuildLevel {
    fn playback(&self, step: &Setup, backend: &Backend) -> Result<Playback> {
        Ok(Playback::new(Subject::Level(self.builder(step, backend)?.into())))
    }
}
