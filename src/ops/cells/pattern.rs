//! The op `pattern`, which puts a pattern on the cells, from a file or from text in the recipe.
//!
//! A pattern may bring a rule, edges and a generation with it, which later `life` steps take as their defaults. Its
//! cells go into the field `cells` if they have two states, fit the grid and would run faster there. Otherwise they
//! go into tiles. The kernel here is the twin of `wgsl/ops/pattern.wgsl`.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{BVec2, I64Vec2};

use super::life::{Activity, for_life_kernel, rule_folders, rules_param_to_save};
use crate::automata::tile_map::TILE_SIDE;
use crate::automata::{Area, Automaton, Board, Edges, Pattern, Rule, TileMap, Topology};
use crate::base::{Error, batches};
use crate::ops::height::reset::Zero;
use crate::ops::prelude::*;
use crate::params::{Kind, Param};

choice! {
    /// What a pattern does to the cells that are there already.
    #[non_exhaustive]
    pub enum Mode { Replace = "replace", Add = "add", Erase = "erase" }
}

params! {
    /// Puts a pattern on the cells. If the recipe gives no size, the pattern sets the grid's.
    pub struct PutPattern {
        /// a pattern file: RLE, plaintext, Life 1.05 or 1.06, MCell or macrocell, gzipped or not
        file: Option<PathBuf>, as "File";
        /// the pattern's own text, in place of a file
        rle: Option<Arc<str>>, as "Pattern text";
        /// replace clears the cells first, add keeps them, and erase kills those under the pattern's live cells
        mode: Mode = Mode::Replace, as "Placing";
        /// the column of the pattern's top-left cell; centred if left out
        x: Option<i32>, in -2_000_000_000..=2_000_000_000, as "Left column" in Cells, else "centred";
        /// the row of the pattern's top-left cell; centred if left out
        y: Option<i32>, in -2_000_000_000..=2_000_000_000, as "Top row" in Cells, else "centred";
        /// what lies beyond the grid, in place of what the pattern says; none is an unbounded plane
        edges: Option<Edges>, as "Edges", else "the pattern's";
        /// what lies beyond the grid, if mode is replace and neither the pattern nor edges says
        default_edges: Edges = Edges::None, as "Usual edges";
        /// a folder in which to look for a .rule file that is not beside the pattern
        rules: Option<PathBuf>, as "Rules folder";
        /// what happens to the heights: mirror sets them to 1 on live cells and 0 elsewhere, and keep leaves them
        heights: Follow = Follow::Mirror, as "Heights";
    }
}

/// The most words of a pattern that are sent to a backend at once, so that no second copy of a large grid is made.
const WORDS_PER_TRANSFER: u64 = 1 << 20;

impl PutPattern {
    /// The step's pattern. It is read only once.
    pub fn load(&self, source: &Source) -> Result<Arc<Pattern>> {
        let pattern = match &self.file {
            Some(file) => source.open(file, Pattern::open),
            None => {
                let text = self.rle.as_deref().unwrap_or_default();
                source.load(|| Pattern::parse(text).map_err(|error| error.at("rle")))
            }
        };
        pattern.map_err(|error| error.about_parameter(self.pattern_parameter()))
    }

    /// The name of the parameter that gives the pattern.
    fn pattern_parameter(&self) -> &'static str {
        if self.file.is_some() { "file" } else { "rle" }
    }

    /// The edges that this step gives, or else that its pattern does. A pattern that no grid can hold implies the
    /// plane.
    fn stated_topology(&self, pattern: &Pattern) -> Option<Topology> {
        if let Some(edges) = self.edges {
            Some(edges.into())
        } else if let Some(grid) = pattern.header.grid {
            Some(grid.topology)
        } else if pattern.needs_plane() {
            Some(Edges::None.into())
        } else {
            None
        }
    }

    /// The edges that the cells have after this step, or `None` if they keep those that they have.
    fn topology(&self, pattern: &Pattern) -> Option<Topology> {
        // A dense pattern that is wider than any grid is more likely a mistyped count, so it must ask for the plane.
        let default = if pattern.exceeds_any_grid() { Edges::Dead } else { self.default_edges };
        match self.stated_topology(pattern) {
            None if self.mode == Mode::Replace => Some(default.into()),
            stated => stated,
        }
    }

    /// What messages call the pattern: its file's path, or `rle`.
    fn name(&self, source: &Source) -> PathBuf {
        self.file.as_ref().map_or("rle".into(), |file| source.folder.join(file))
    }

    /// The rule that the pattern names, if it names one.
    fn rule<'a>(&self, step: &Setup, pattern: &'a Pattern) -> Result<Option<&'a Rule>> {
        let rule = pattern.rule(&step.source.files, || rule_folders(step, self));
        rule.map_err(|error| {
            error.at(self.name(step.source).display()).about_parameter(self.pattern_parameter())
        })
    }

    /// The cell of the grid at which the pattern's top-left cell goes. It is refused if the pattern would cross an
    /// edge, along an axis on which both this step's edges and `ends` say that the cells end.
    fn place(&self, pattern: &Pattern, size: Size, ends: BVec2) -> Result<I64Vec2> {
        let own_ends = self.topology(pattern).map_or(BVec2::TRUE, |topology| topology.ends);
        pattern.place([self.x, self.y], size, own_ends & ends)
    }

    /// The cells' history once the pattern, whose rule is `rule`, has been put on them.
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
        } else if let Some(topology) = topology
            && (self.edges.is_some() || topology == Edges::None.into())
        {
            // A pattern that brings no rule changes the edges only to those that the step gives, or to the plane.
            for automaton in [latest, defaults, original] {
                automaton.topology = topology;
            }
        }
        history
    }

    /// Puts the pattern in the field `cells`, with its top-left cell at `start`.
    async fn put_on_grid(&self, cx: &mut Context<'_>, pattern: &Pattern, start: I64Vec2) -> Result<()> {
        if self.mode == Mode::Replace {
            cx.state.automata_mut().discard_board();
            if cx.state.fields().contains(CELLS) {
                cx.update(CELLS, &Zero).await?;
            }
        }
        cx.state.store_cells(cx.executor).await?;
        let pitch = cx.state.size().words_per_row();
        let words = match cx.executor.backend.gpu() {
            Some(gpu) => WORDS_PER_TRANSFER.min(gpu.limits.max_storage_buffer_binding_size / 4),
            None => WORDS_PER_TRANSFER,
        };
        for (done, count) in batches(pattern.extent.y as u32, (words as u32 / pitch as u32).max(1)) {
            let rows = pattern.live.dense_rows(done..done + count, start.x as u32, pitch);
            let overlay = Overlay { top: start.y as u32 + done, erase: self.mode == Mode::Erase, rows };
            cx.update(CELLS, &overlay).await?;
        }
        Ok(())
    }

    /// Puts the pattern on a board of tiles, with its top-left cell at `start`.
    async fn put_in_tiles(&self, cx: &mut Context<'_>, pattern: &Pattern, start: I64Vec2) -> Result<()> {
        let cells = if self.mode == Mode::Replace { TileMap::new(2) } else { cx.state.read_tiles().await? };
        let states =
            cells.states.max(pattern.live.states).max(cx.state.automata().history().latest.rule.states);
        let mut cells = cells.with_states(states).0;
        cells.paste(&pattern.live, start, self.mode == Mode::Erase);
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
            refuse!(about "file": "give either file or rle, and not both");
        }
        Ok(())
    }

    fn prepare(&self, step: &Setup, planned: &Planned) -> Result<()> {
        let size = planned.size;
        let pattern = self.load(step.source)?;
        self.rule(step, &pattern)?;
        self.place(&pattern, size, step.cell_settings.ends)?;
        Ok(())
    }

    fn example() -> Self {
        let glider = include_str!("../../../assets/patterns/glider.rle");
        Self { rle: Some(glider.into()), mode: Mode::Add, ..Self::default() }
    }

    fn work(&self, points: f64) -> f64 {
        // Reading a pattern cannot be paused, and so counts for more than the time that it takes.
        points + 500.0 * self.rle.as_deref().map_or(0, Pattern::most_words) as f64
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let pattern = self.load(cx.step.source)?;
        let name = self.name(cx.step.source);
        let size = cx.state.size();
        let own_rule = self.rule(&cx.step, &pattern)?;
        let history = self.history_after(cx.state.automata().history().clone(), &pattern, own_rule);
        let Automaton { rule, topology } = &history.latest;
        // If any step names a rule, that rule may have the states that this one lacks.
        if pattern.live.states > rule.states && self.mode != Mode::Erase && !cx.step.cell_settings.names_rule
        {
            let problem = format!("it has a cell in state {}, which {rule} lacks", pattern.live.states - 1);
            let message = format!("{}: {problem}: name a rule with more than two states", name.display());
            return Err(Error::input(message).about_parameter(self.pattern_parameter()));
        }
        let ends = cx.step.cell_settings.ends & topology.ends;
        let start = self.place(&pattern, size, ends)?;
        let tiles = pattern.live.stored_words() / TILE_SIDE;
        // Until the pattern has run, all of it is taken to be changing.
        let activity = Activity { changing: tiles, occupied: tiles };
        let suits_grid = match self.mode {
            Mode::Replace => {
                ends.all()
                    && for_life_kernel(&history.latest).is_some()
                    && !activity.is_worth_tiles(size, &cx.executor.backend)
            }
            Mode::Add | Mode::Erase => cx.state.automata().board().is_none(),
        };
        *cx.state.automata_mut().history_mut() = history;
        if let Some(warning) = &pattern.warning {
            let warning = Warning::new(WarningKind::File, warning).at(name.display());
            cx.warn_untitled(warning.about_parameter(self.pattern_parameter()));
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
        // A pattern that cannot be read is reported when the step is prepared.
        if let Ok(pattern) = self.load(source)
            && let Some(topology) = self.topology(&pattern)
        {
            settings.ends &= topology.ends;
        }
        if let Some(file) = &self.file {
            settings.pattern_folders.push(source.folder.join(file).with_file_name(""));
        }
        if let Some(folder) = &self.rules {
            settings.rule_folders.push(source.folder.join(folder));
        }
    }

    fn params_to_save(&self, source: &Source) -> Changes {
        let pattern = source.loaded::<Pattern>();
        let rule = pattern.as_deref().and_then(Pattern::resolved_rule);
        self.changes(|own| own.rules = rules_param_to_save(self.rules.as_deref(), rule, source))
    }
}

impl SizesGrid for PutPattern {
    fn grid_size(&self, source: &Source) -> Result<Size> {
        let is_window = self.edges == Some(Edges::None);
        Ok(self.load(source)?.grid(is_window))
    }
}

impl KeepsFile for PutPattern {
    fn keeps_file_after_change(&self, changed: &Param) -> bool {
        !matches!(changed.kind, Kind::File | Kind::Text)
    }
}

uniform! {
    /// The kernel that adds some rows of a pattern to the cells, or erases them.
    struct Overlay {
        /// The row of the grid on which the first of `rows` goes.
        top: u32,
        /// Whether to kill the cells under the pattern's live ones, and not to bring them to life.
        erase: bool,
    } + {
        /// The pattern's rows, with 32 cells to a word. Each is as wide as the grid.
        rows: Vec<u32>,
    }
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
