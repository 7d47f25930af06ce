//! Cells from a pattern.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{BVec2, I64Vec2};

use super::life::{found_folder, is_worth_tiles, on_grid, rule_folders};
use crate::automata::tile_map::SIDE;
use crate::automata::{Area, Automaton, Board, Edges, Pattern, Rule, TileMap, Topology};
use crate::base::runs;
use crate::ops::height::reset::Zero;
use crate::ops::prelude::*;
use crate::params::{Kind, Param};

choice! {
    #[non_exhaustive]
    pub enum Mode { Replace = "replace", Add = "add", Erase = "erase" }
}

params! {
    /// Puts a pattern on the cells. With no size given, it sets the grid's.
    pub struct PutPattern {
        /// RLE, plaintext, Life 1.05 or 1.06, MCell or macrocell, gzipped or not
        file: Option<PathBuf>;
        /// the pattern itself, in place of a file
        rle: Option<Arc<str>>;
        /// what becomes of the cells that are there
        mode: Mode = Mode::Replace;
        /// the column of its top-left cell; centred if left out
        x: Option<i32>, in -2_000_000_000..=2_000_000_000;
        /// the row of its top-left cell; centred if left out
        y: Option<i32>, in -2_000_000_000..=2_000_000_000;
        /// what lies beyond the grid, in place of what the pattern says; none is an unbounded plane
        edges: Option<Edges>;
        /// the edges of a pattern that replaces the cells, if neither it nor this step gives any
        default_edges: Edges = Edges::None;
        /// a folder of .rule files, for a rule that is not beside the pattern
        rules: Option<PathBuf>;
        /// mirror sets heights to 1 on live cells and 0 elsewhere
        heights: Follow = Follow::Mirror;
    }
}

/// Words that are moved to a backend at a time, so that no second copy of a large grid is made.
const WORDS_PER_TRANSFER: u64 = 1 << 20;

impl PutPattern {
    pub fn load(&self, source: &Source) -> Result<Arc<Pattern>> {
        let parse =
            || Pattern::parse(self.rle.as_deref().unwrap_or_default()).map_err(|error| error.at("rle"));
        self.file.as_ref().map_or_else(|| source.load(parse), |file| source.open(file, Pattern::open))
    }

    /// The surface that this step or its pattern states, or that the pattern's width leaves no choice of.
    fn stated_topology(&self, pattern: &Pattern) -> Option<Topology> {
        let own = pattern.header.grid.map(|grid| grid.topology);
        self.edges.map(Into::into).or(own).or(pattern.needs_plane().then(|| Edges::None.into()))
    }

    /// The surface that this step puts the cells on, or `None` if they stay on the one that they have.
    fn topology(&self, pattern: &Pattern) -> Option<Topology> {
        // A dense pattern that is wider than any grid is more likely a mistyped count, so it must ask for the plane.
        let default = if pattern.exceeds_any_grid() { Edges::Dead } else { self.default_edges };
        self.stated_topology(pattern).or((self.mode == Mode::Replace).then(|| default.into()))
    }

    fn name(&self, source: &Source) -> PathBuf {
        self.file.as_ref().map_or("rle".into(), |file| source.folder.join(file))
    }

    fn rule<'a>(&self, step: &Setup, pattern: &'a Pattern) -> Result<Option<&'a Rule>> {
        let rule = pattern.rule(&step.source.files, || rule_folders(step, self));
        rule.map_err(|error| error.at(self.name(step.source).display()))
    }

    fn place(&self, pattern: &Pattern, size: Size, ends: BVec2) -> Result<I64Vec2> {
        pattern.place([self.x, self.y], size, self.topology(pattern).map_or(ends, |own| own.ends & ends))
    }

    /// What the cells will have been through, with it on them.
    fn history_after(&self, mut history: History, pattern: &Pattern, rule: Option<&Rule>) -> History {
        let topology = self.topology(pattern);
        if self.mode == Mode::Replace {
            history = History {
                generation: pattern.header.generation,
                is_plane_assumed: self.stated_topology(pattern).is_none()
                    && self.default_edges == Edges::None,
                ..History::default()
            };
        }
        let History { latest, defaults, original, .. } = &mut history;
        if self.mode == Mode::Replace || (self.mode == Mode::Add && rule.is_some()) {
            for automaton in [&mut *defaults, original] {
                automaton.rule = rule.unwrap_or(&automaton.rule).clone();
                automaton.topology = topology.unwrap_or(automaton.topology);
            }
            *latest = defaults.clone();
        } else if let Some(topology) =
            topology.filter(|topology| self.edges.is_some() || *topology == Edges::None.into())
        {
            for automaton in [latest, defaults, original] {
                automaton.topology = topology;
            }
        }
        history
    }

    async fn put_on_grid(&self, cx: &mut Context<'_>, pattern: &Pattern, start: I64Vec2) -> Result<()> {
        if self.mode == Mode::Replace {
            cx.state.automata_mut().discard_board();
            if cx.state.fields().contains(CELLS) {
                cx.update(CELLS, &Zero).await?;
            }
        }
        cx.state.store_cells(cx.executor).await?;
        let pitch = cx.state.size().words_per_row();
        let binding = cx.executor.backend.gpu().map(|gpu| gpu.limits.max_storage_buffer_binding_size / 4);
        let words = binding.unwrap_or(u64::MAX).min(WORDS_PER_TRANSFER);
        for (done, count) in runs(pattern.extent.y as u32, (words as u32 / pitch as u32).max(1)) {
            let rows = pattern.live.rows_at(done..done + count, start.x as u32, pitch);
            cx.update(CELLS, &Overlay { top: start.y as u32 + done, erase: self.mode == Mode::Erase, rows })
                .await?;
        }
        Ok(())
    }

    async fn put_in_tiles(&self, cx: &mut Context<'_>, pattern: &Pattern, start: I64Vec2) -> Result<()> {
        let cells = if self.mode == Mode::Replace { TileMap::new(2) } else { cx.state.read_tiles().await? };
        let states =
            cells.states.max(pattern.live.states).max(cx.state.automata().history().latest.rule.states);
        let mut cells = cells.with_states(states).0;
        cells.put(&pattern.live, start, self.mode == Mode::Erase);
        cx.state.set_board(Board::new(cx.executor, &cells).await?);
        Ok(())
    }
}

impl Op for PutPattern {
    fn effects(&self) -> Effects<'_> {
        Effects::on_cells(Change::Update, self.heights)
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities {
            editor_hints: Some(self),
            sets_up_cells: Some(self),
            sizes_grid: Some(self),
            keeps_file: Some(self),
            ..Capabilities::default()
        }
    }

    fn check(&self) -> Result<()> {
        if self.file.is_some() == self.rle.is_some() {
            refuse!("give either file or rle, and not both");
        }
        Ok(())
    }

    fn prepare(&self, step: &Setup, planned: &Planned) -> Result<()> {
        let size = planned.size;
        let pattern = self.load(step.source)?;
        self.rule(step, &pattern)?;
        self.place(&pattern, size, step.cell_settings.ends).map(drop)
    }

    fn example() -> Self {
        let glider = include_str!("../../../assets/patterns/glider.rle");
        Self { rle: Some(glider.into()), mode: Mode::Add, ..Self::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let pattern = self.load(cx.step.source)?;
        let name = self.name(cx.step.source);
        let size = cx.state.size();
        let history = self.history_after(
            cx.state.automata().history().clone(),
            &pattern,
            self.rule(&cx.step, &pattern)?,
        );
        let Automaton { rule, topology } = &history.latest;
        if pattern.live.states > rule.states && self.mode != Mode::Erase && !cx.step.cell_settings.names_rule
        {
            let problem = format!("it has a cell in state {}, which {rule} lacks", pattern.live.states - 1);
            refuse!("{}: {problem}: name a rule with more than two states", name.display());
        }
        let ends = cx.step.cell_settings.ends & topology.ends;
        let start = self.place(&pattern, size, ends)?;
        let tiles = pattern.live.stored_words() / SIDE;
        let suits_grid = match self.mode {
            Mode::Replace => {
                ends.all()
                    && on_grid(&history.latest).is_some()
                    && !is_worth_tiles(tiles, tiles, size, &cx.executor.backend)
            }
            _ => cx.state.automata().board().is_none(),
        };
        *cx.state.automata_mut().history_mut() = history;
        if let Some(warning) = &pattern.warning {
            let parameter = if self.file.is_some() { "file" } else { "rle" };
            cx.warn_untitled(
                Warning::new(WarningKind::File, warning).at(name.display()).about_parameter(parameter),
            );
        }
        if suits_grid
            && pattern.live.states == 2
            && Area::from(size).contains(Area::new(start, pattern.extent))
        {
            self.put_on_grid(cx, &pattern, start).await
        } else {
            self.put_in_tiles(cx, &pattern, start).await
        }
    }
}

impl EditorHints for PutPattern {
    fn is_best_seen_flat(&self) -> bool {
        true
    }
}

impl SetsUpCells for PutPattern {
    fn add_cell_settings(&self, source: &Source, settings: &mut CellSettings) {
        let topology = self.load(source).ok().and_then(|pattern| self.topology(&pattern));
        settings.ends &= topology.map_or(settings.ends, |topology| topology.ends);
        settings
            .pattern_folders
            .extend(self.file.iter().map(|file| source.folder.join(file).with_file_name("")));
        settings.rule_folders.extend(self.rules.iter().map(|folder| source.folder.join(folder)));
    }

    fn params_to_save(&self, source: &Source) -> Changes {
        let pattern = source.loaded::<Pattern>();
        let rule = pattern.as_deref().and_then(Pattern::found_rule);
        self.changes(|own| own.rules = found_folder(&self.rules, rule, source))
    }
}

impl SizesGrid for PutPattern {
    fn grid_size(&self, source: &Source) -> Result<Size> {
        self.load(source).map(|pattern| pattern.grid(self.edges == Some(Edges::None)))
    }
}

impl KeepsFile for PutPattern {
    fn keeps_file_after_change(&self, changed: &Param) -> bool {
        !matches!(changed.kind, Kind::File | Kind::Text)
    }
}

uniform! {
    /// Adds whole rows of cells from row `top` on, or erases them.
    struct Overlay { top: u32, erase: bool } + { rows: Vec<u32> }
}

impl Kernel for Overlay {
    const SHADER: Shader = shader!("ops/pattern");
    const IN_PLACE: bool = true;
    const STRIPS: Strips = Strips::of(1);

    fn list(&self) -> &[u32] {
        &self.rows
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let start = self.top as usize * job.result.size.words_per_row();
        for (cells, word) in job.result.words[start..].iter_mut().zip(&self.rows) {
            *cells = if self.erase { *cells & !word } else { *cells | word };
        }
        Ok(())
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        let rows = self.top..self.top + self.rows.len() as u32 / job.result.pitch;
        job.bands_of(rows)
    }
}
