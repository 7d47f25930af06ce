//! Playing Life, and drawing on its cells. All of it is recorded in the recipe.

use std::collections::{BTreeSet, VecDeque};

use glam::{IVec2, Vec2};

use super::keys::Action;
use super::workbench::Workbench;
use crate::error::refuse;
use crate::kernels::Automaton;
use crate::pattern::Pattern;
use crate::recipe::{Op, Value};
use crate::{Layer, Result, Step};

pub const TOP_SPEED: u32 = 1024;
const GRAPH_POINTS: usize = 300;
const MOST_GENERATIONS: u32 = 1_000_000_000;

macro_rules! patterns {
    ($($name:literal),*) => { [$(include_str!(concat!("../../assets/patterns/", $name, ".rle"))),*] };
}

/// Each starts with a line of `#N` and its name.
pub const PATTERNS: [&str; 7] =
    patterns!["glider", "spaceship", "pulsar", "gun", "r-pentomino", "acorn", "replicator"];

pub struct Life {
    pub playing: bool,
    /// Whether the last step is a run that is still being added to.
    pub recording: bool,
    /// Generations a frame.
    pub speed: u32,
    /// As many as the machine has shown that it can do without freezing the window.
    pace: u32,
    /// What the user chose for the next run.
    pub chosen: Option<Automaton>,
    /// Whether the mouse draws, and does not move the view.
    pub drawing: bool,
    /// The rows and columns of the stroke being drawn, and whether it erases.
    pub stroke: (BTreeSet<[i32; 2]>, bool),
    pub pen: Option<Vec2>,
    /// Generations and their populations.
    pub graph: VecDeque<(u64, u64)>,
}

impl Default for Life {
    fn default() -> Self {
        let (stroke, graph) = Default::default();
        Self {
            playing: false,
            recording: false,
            speed: 1,
            pace: 1,
            chosen: None,
            drawing: false,
            stroke,
            pen: None,
            graph,
        }
    }
}

impl Life {
    pub fn count(&mut self, generation: u64, population: u64) {
        if population == 0 && self.graph.iter().all(|(_, population)| *population == 0) {
            return self.graph.clear();
        }
        self.graph.retain(|(earlier, _)| *earlier < generation);
        self.graph.push_back((generation, population));
        self.graph.drain(..self.graph.len().saturating_sub(GRAPH_POINTS));
    }
}

impl Workbench {
    /// A step with the settings of the latest of its op, unless a pattern has since brought its own.
    fn continuing(&self, name: &str, generations: u32) -> Result<Step> {
        let since = self
            .recipe()
            .enabled_steps()
            .rev()
            .take_while(|step| !step.is(Op::Pattern) || step.values.choice("mode") != "replace");
        let latest = since.into_iter().find(|step| step.op() == name);
        Ok(latest.cloned().map_or_else(|| name.parse(), Ok)?.running_for(generations))
    }

    pub fn next_life(&self, generations: u32) -> Result<Step> {
        let mut step = self.continuing("life", generations)?;
        let usual = self.runner.world.lineage.automaton(&step);
        if let Some(Automaton { rule, edges }) = self.life.chosen {
            let changes = [
                (rule != usual.rule, "rule", Value::Rule(rule)),
                (edges != usual.edges, "edges", Value::Choice(edges as usize)),
            ];
            changes
                .into_iter()
                .filter(|(differs, ..)| *differs)
                .for_each(|(_, name, value)| step.set(name, value));
        }
        Ok(step)
    }

    fn check_alive(&mut self) -> Result<()> {
        let sown =
            self.recipe().enabled_steps().rfind(|step| step.declaration.layers.contains(&Layer::Cells));
        if sown.is_none_or(|step| step.is(Op::Reset))
            || (self.is_current() && self.runner.world.population()? == 0)
        {
            (self.life.recording, self.life.playing) = (false, false);
            refuse!("No cell is alive: press L to sow cells for Life, C for islands, or D to draw");
        }
        Ok(())
    }

    fn start_run(&mut self) -> Result<()> {
        self.check_alive()?;
        self.life.pace = ((1 << 30) / self.runner.world.size().area())
            .clamp(1, TOP_SPEED as usize)
            .next_power_of_two() as u32;
        self.append(self.next_life(self.life.speed)?).map(|()| self.life.recording = true)
    }

    /// Makes the last step, if it is a run of this kind, longer or shorter by one.
    fn nudge(&mut self, like: Option<&Step>, by: i32) -> Option<Result<()>> {
        let last = self
            .recipe()
            .steps()
            .last()
            .filter(|last| last.enabled() && (last.is(Op::Life) || last.is(Op::Islands)))?;
        let alike = like.is_none_or(|like| like.running_for(0).same_as(&last.running_for(0)))
            && !last.values.has("settle");
        let count = last
            .values
            .whole("steps")
            .checked_add_signed(by)
            .filter(|count| alike && *count <= MOST_GENERATIONS)?;
        Some(self.edit(None, |recipe| {
            let mut last = recipe.steps.pop().expect("just seen");
            last.set_whole("steps", count);
            recipe.steps.extend((count > 0).then_some(last));
            Ok(())
        }))
    }

    pub fn act_on_cells(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Islands => {
                self.check_alive().and_then(|()| self.append(self.continuing("islands", 1)?))?
            }
            Action::Life => self.start_run()?,
            Action::Play if self.life.playing => self.life.playing = false,
            Action::Play => self.start_run().map(|()| self.life.playing = true)?,
            Action::Forward => {
                self.check_alive()?;
                let step = self.next_life(1)?;
                self.life.playing = false;
                self.nudge(Some(&step), 1).unwrap_or_else(|| self.append(step))?;
            }
            Action::Back => {
                self.life.playing = false;
                self.nudge(None, -1).unwrap_or_else(|| {
                    refuse!("The last step is not a run of generations, so there is none to go back to")
                })?;
            }
            Action::Faster => self.life.speed = TOP_SPEED.min(2 * self.life.speed),
            Action::Slower => self.life.speed = self.life.speed.div_ceil(2),
            _ => {
                self.life.drawing ^= true;
                if self.life.drawing && !self.view.flat {
                    self.act(Action::Flat)?;
                }
            }
        }
        Ok(())
    }

    /// Runs a frame's generations on the world that is on screen, with no copy and no other thread.
    pub fn run_life(&mut self, seconds: f32, holding: bool) -> Result<()> {
        if !(holding && self.life.recording || self.life.playing)
            || !self.is_current()
            || self.life.pen.is_some()
        {
            return Ok(());
        }
        let so_far = self
            .recipe()
            .steps()
            .last()
            .filter(|_| self.life.recording)
            .map(|last| last.values.whole("steps"));
        let Some(so_far) = so_far.filter(|so_far| *so_far < MOST_GENERATIONS - TOP_SPEED) else {
            return self.start_run();
        };
        self.life.pace = if seconds > 0.5 {
            self.life.pace.div_ceil(2)
        } else {
            TOP_SPEED.min(self.life.pace << u32::from(seconds < 0.2))
        };
        let (count, known) = (self.life.speed.min(self.life.pace), self.runner.world.warnings.len());
        self.runner.world.apply(&self.next_life(count)?)?;
        for recipe in [&mut self.document.now.recipe, &mut self.runner.shown] {
            recipe.steps.last_mut().expect("it is being recorded").set_whole("steps", so_far + count);
        }
        self.document.now.unsaved = true;
        self.runner
            .world
            .warnings
            .get(known)
            .cloned()
            .into_iter()
            .for_each(|warning| self.say(format!("Warning: {warning}")));
        Ok(())
    }

    /// Puts a pattern's text on the cells: around a place and among those that are there, or else in their stead.
    pub fn put_pattern(&mut self, text: &str, mode: &str, centre: Option<Vec2>) -> Result<()> {
        let mut step = format!("pattern rle=o mode={mode}")
            .parse::<Step>()?
            .with([("rle", Value::Text(text.into()))])?;
        let (pattern, size) = (Pattern::of(&step)?, self.runner.world.size());
        if let Some(centre) = centre {
            let room = (IVec2::new(size.width as i32, size.height as i32).as_i64vec2() - pattern.extent())
                .max(glam::I64Vec2::ZERO);
            let corner = (centre.round().as_i64vec2() - pattern.extent() / 2)
                .clamp(glam::I64Vec2::ZERO, room)
                - pattern.inset();
            step = step.with([("x", Value::Whole(corner.x)), ("y", Value::Whole(corner.y))])?;
        }
        pattern.place(&step, size)?;
        self.life.chosen = self.life.chosen.filter(|_| pattern.rule().is_none());
        self.append(step)
    }

    /// Adds the line from the pen's last place to this one.
    pub fn stroke_to(&mut self, place: Vec2, erase: bool) {
        let (from, size) = (self.life.pen.replace(place).unwrap_or(place), self.runner.world.size());
        let count = (place - from).abs().max_element().ceil().clamp(1.0, 1e5);
        let cells = (0..=count as u32).map(|step| from.lerp(place, step as f32 / count).round().as_ivec2());
        let inside = |cell: &IVec2| (cell.x as u32) < size.width && (cell.y as u32) < size.height;
        self.life.stroke.0.extend(cells.filter(inside).map(|cell| [cell.y, cell.x]));
        self.life.stroke.1 = erase;
    }

    pub fn end_stroke(&mut self) -> Result<()> {
        let ((cells, erase), _) = (std::mem::take(&mut self.life.stroke), self.life.pen.take());
        let Some(([top, _], left)) = cells.first().copied().zip(cells.iter().map(|[_, x]| *x).min()) else {
            return Ok(());
        };
        let (mut rle, mut at) = (String::new(), [top, left]);
        let run = |count: i32, tag: &str| {
            if count > 1 { format!("{count}{tag}") } else { tag.repeat(count as usize) }
        };
        for row in Vec::from_iter(cells).chunk_by(|a, b| *b == [a[0], a[1] + 1]) {
            let [y, x] = row[0];
            rle += &[
                run(y - at[0], "$"),
                run(x - if y > at[0] { left } else { at[1] }, "b"),
                run(row.len() as i32, "o"),
            ]
            .concat();
            at = [y, x + row.len() as i32];
        }
        self.append(
            format!("pattern mode={} x={left} y={top} rle='{rle}!'", if erase { "erase" } else { "add" })
                .parse()?,
        )
    }
}
