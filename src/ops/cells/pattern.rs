//! Cells from a Life pattern.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::runs;
use crate::model::automata::{Automaton, Edges, Pattern};
use crate::ops::height::reset::Zero;
use crate::ops::prelude::*;
use crate::params::{Kind, Param};

choice! {
    pub enum Mode { Replace = "replace", Add = "add", Erase = "erase" }
}

params! {
    /// Puts a Life pattern on the cells. With no size given, it sets the grid's.
    pub struct PutPattern {
        /// RLE, plaintext, Life 1.05 or 1.06, MCell or macrocell, gzipped or not
        file: Option<PathBuf>;
        /// the pattern itself, in place of a file
        rle: Option<Arc<str>>;
        /// what becomes of the cells that are there
        mode: Mode = Mode::Replace;
        /// the column of its top-left cell; centred if left out
        x: Option<i32>, in -65_535..=65_535;
        /// the row of its top-left cell; centred if left out
        y: Option<i32>, in -65_535..=65_535;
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
}

impl Op for PutPattern {
    fn effects(&self) -> Effects<'_> {
        Effects { best_flat: true, ..Effects::on_cells(Change::Update, self.heights) }
    }

    fn check(&self) -> Result<()> {
        if self.file.is_some() == self.rle.is_some() {
            refuse!("give either file or rle, and not both");
        }
        Ok(())
    }

    fn prepare(&self, step: &Setup, size: Size) -> Result<()> {
        self.load(step.source)?.place([self.x, self.y], size).map(drop)
    }

    fn size(&self, source: &Source) -> Option<Result<Size>> {
        Some(self.load(source).map(|pattern| pattern.grid()))
    }

    fn keeps_loaded(&self, changed: &Param) -> bool {
        !matches!(changed.kind, Kind::File | Kind::Text)
    }

    fn example() -> Self {
        let glider = include_str!("../../../assets/patterns/glider.rle");
        Self { rle: Some(glider.into()), mode: Mode::Add, ..Self::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let pattern = self.load(cx.step.source)?;
        let [left, top] = pattern.place([self.x, self.y], cx.state.size)?;
        let name = self.file.as_ref().map_or("rle".into(), |file| cx.step.source.folder.join(file));
        cx.state
            .warnings
            .extend(pattern.warning.iter().map(|warning| format!("{}: {warning}", name.display())));
        if self.mode == Mode::Replace {
            cx.update(CELLS, &Zero).await?;
            cx.state.history = History {
                generation: pattern.header.generation,
                defaults: Automaton { edges: Edges::Dead, ..Automaton::default() },
                safe_generations: pattern.edges().is_none().then_some(0),
                ..History::default()
            };
        }
        let History { latest, defaults, safe_generations, .. } = &mut cx.state.history;
        if self.mode == Mode::Replace || (self.mode == Mode::Add && pattern.header.rule.is_some()) {
            defaults.rule = pattern.header.rule.unwrap_or(defaults.rule);
            defaults.edges = pattern.edges().unwrap_or(defaults.edges);
            *latest = *defaults;
        }
        *safe_generations = safe_generations.map(|_| 0);

        let pitch = cx.state.size.words_per_row();
        let binding = cx.executor.backend.gpu().map(|gpu| gpu.limits.max_storage_buffer_binding_size / 4);
        let words = binding.unwrap_or(u64::MAX).min(WORDS_PER_TRANSFER);
        for (done, count) in runs(pattern.extent().y as u32, (words as u32 / pitch as u32).max(1)) {
            let rows = pattern.rows_at(done..done + count, left, pitch);
            cx.update(CELLS, &Overlay { top: top + done, erase: self.mode == Mode::Erase, rows }).await?;
        }
        Ok(())
    }
}

uniform! {
    /// Adds whole rows of cells from row `top` on, or erases them.
    struct Overlay { top: u32, erase: bool } + { rows: Vec<u32> }
}

impl Kernel for Overlay {
    const SHADER: Shader = point_shader!("ops/pattern");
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
