//! A film of an automaton running.
//!
//! It shows the recipe's last *run*: the steps that advance generations, after the last step that changes the cells in
//! any other way. A small grid is magnified. On a large grid each pixel stands for a square *block* of cells, and is
//! shaded by how much of the block is alive.

use std::collections::VecDeque;
use std::path::Path;

use bytemuck::TransparentWrapper;

use crate::automata::Rule;
use crate::automata::rule::colours::blend;
use crate::base::{Cells, Monitor, Result};
use crate::compute::Backend;
use crate::formats::Options;
use crate::formats::gif::{palette_of, record};
use crate::ops::{CELLS, Layer};
use crate::recipe::{Recipe, Step};
use crate::world::World;

/// The number of shades between a dead block and one that is all alive.
const SHADES: usize = 16;
/// The longest side of a magnified cell, in pixels.
const MAX_ZOOM: u32 = 16;
/// The most cells along a block's side that are looked at to shade it.
const MAX_SAMPLES: u32 = 4;
/// The most generations from one frame to the next.
const MAX_STRIDE: u64 = 1 << 29;

/// Writes the film of a recipe's last run, to fit in `max_size` pixels.
pub async fn write(
    recipe: &Recipe,
    backend: &Backend,
    path: &Path,
    max_size: [u32; 2],
    options: &Options,
) -> Result<()> {
    let steps = Vec::from_iter(recipe.enabled_steps().filter(|step| step.changes(Layer::Cells)));
    let last_other = steps.iter().rposition(|step| step.generations().is_none());
    let (before, run) = steps.split_at(last_other.map_or(0, |last| last + 1));
    let mut world = World::start(recipe, backend, &options.monitor)?;
    for step in before {
        world.apply_async(step).await?;
    }
    let (mut remaining, rules) = look_ahead(&mut world, run, &options.monitor).await?;
    let total = remaining.generations();
    let stride = total.div_ceil(options.frames.max(1).into()).clamp(1, MAX_STRIDE) as u32;
    let frame_count = 1 + total.div_ceil(stride.into()) as u32;
    let scale = Scale::new([world.size().width, world.size().height], max_size);

    let mut frames_done = 0;
    let mut shown = None;
    let next_frame = async || {
        let is_first = frames_done == 0;
        if !is_first && remaining.generations() == 0 {
            return Ok(None);
        }
        options.monitor.report(frames_done, frame_count)?;
        if !is_first {
            let advance = remaining.advance(&mut world, stride);
            options.monitor.within(frames_done..frames_done + 1, frame_count, advance).await?;
        }
        let mut grid = world.read(CELLS).await?.into_owned();
        // An oscillator whose period divides the stride would seem to stand still. One more generation shows its next
        // phase.
        if stride > 1 && shown.as_ref() == Some(&grid) {
            remaining.advance(&mut world, 1).await?;
            grid = world.read(CELLS).await?.into_owned();
        }
        let rule = if is_first { &rules[0] } else { latest_rule(&world) };
        frames_done += 1;
        Ok(Some(scale.draw(Cells::wrap_ref(shown.insert(grid)), &rule.palette())))
    };
    record(path, options, scale.picture_size(), colours_of(&rules, scale.block > 1), false, next_frame).await
}

fn latest_rule(world: &World) -> &Rule {
    &world.state.automata().history().latest.rule
}

/// Finds how long each step of a run is, and the rules that the film will show. The first rule is that of the first
/// frame: the one that is about to run. The world is left as it is.
async fn look_ahead<'a>(
    world: &mut World,
    run: &[&'a Step],
    monitor: &Monitor,
) -> Result<(Remaining<'a>, Vec<Rule>)> {
    let mut ahead = world.fork(monitor);
    let mut remaining = Remaining(VecDeque::new());
    for (index, step) in run.iter().enumerate() {
        // A step that runs until the cells settle tells how long it is only by running, after those before it.
        let settles = |step: &&Step| step.generations().is_some_and(|length| length.settles);
        if run[index..].iter().any(settles) {
            let start = ahead.generation();
            ahead.apply_async(step).await?;
            remaining.0.push_back((step, (ahead.generation() - start) as u32));
        } else if let Some(length) = step.generations() {
            remaining.0.push_back((step, length.count));
        }
    }
    let mut rules = Vec::new();
    for step in run {
        ahead.apply_async(&step.running_for(0)?).await?;
        rules.push(latest_rule(&ahead).clone());
    }
    if rules.is_empty() {
        rules.push(latest_rule(world).clone());
    }
    rules.dedup();
    Ok((remaining, rules))
}

/// The steps of a run that are still to come, each with the generations that it has left.
struct Remaining<'a>(VecDeque<(&'a Step, u32)>);

impl Remaining<'_> {
    fn generations(&self) -> u64 {
        self.0.iter().map(|(_, left)| u64::from(*left)).sum()
    }

    /// Runs `count` generations, or all that are left, going on from one step to the next.
    async fn advance(&mut self, world: &mut World, mut count: u32) -> Result<()> {
        while count > 0
            && let Some((step, left)) = self.0.pop_front()
        {
            // A step of no generations still runs, since later steps take its rule and edges.
            let taken = left.min(count);
            world.apply_async(&step.running_for(taken)?).await?;
            count -= taken;
            if taken < left {
                self.0.push_front((step, left - taken));
            }
        }
        Ok(())
    }
}

/// How a grid's cells become a frame's pixels.
struct Scale {
    /// The grid's width and height, in cells.
    grid: [u32; 2],
    /// The side of a block, in cells.
    block: u32,
    /// The side of a block, in pixels.
    zoom: u32,
}

impl Scale {
    fn new(grid: [u32; 2], max_size: [u32; 2]) -> Self {
        let zoom = (max_size[0] / grid[0]).min(max_size[1] / grid[1]).clamp(1, MAX_ZOOM);
        let block = grid[0].div_ceil(max_size[0]).max(grid[1].div_ceil(max_size[1]));
        Self { grid, block, zoom }
    }

    fn picture_size(&self) -> [u32; 2] {
        self.grid.map(|side| side.div_ceil(self.block) * self.zoom)
    }

    /// A frame's pixels. `palette` has the colour of each state.
    fn draw(&self, cells: &Cells, palette: &[[u8; 3]]) -> Vec<[u8; 3]> {
        let Self { block, zoom, .. } = *self;
        let [width, height] = self.picture_size();
        let pixel =
            |at| self.block_colour(cells, palette, at % width / zoom * block, at / width / zoom * block);
        (0..width * height).map(pixel).collect()
    }

    /// The colour of the block with this north-west cell: a shade of the colour of its first live cell.
    #[inline]
    fn block_colour(&self, cells: &Cells, palette: &[[u8; 3]], left: u32, top: u32) -> [u8; 3] {
        let step = self.block.div_ceil(MAX_SAMPLES) as usize;
        let samples = |start: u32, end: u32| (start..end.min(start + self.block)).step_by(step);
        let mut count = 0usize;
        let mut live = 0;
        let mut first_live_state = 0;
        for y in samples(top, self.grid[1]) {
            for x in samples(left, self.grid[0]) {
                let state = cells.state(x, y);
                count += 1;
                live += usize::from(state != 0);
                if first_live_state == 0 {
                    first_live_state = state;
                }
            }
        }
        shade(palette[0], palette[usize::from(first_live_state)], (SHADES * live).div_ceil(count))
    }
}

/// The colour of a block of which `level` parts in [`SHADES`] are alive. The square root keeps a sparse block visible.
fn shade(dead: [u8; 3], alive: [u8; 3], level: usize) -> [u8; 3] {
    blend(dead, alive, (level as f32 / SHADES as f32).sqrt())
}

/// The GIF's palette: the rules' colours, and their shades if a pixel `blends` several cells.
fn colours_of(rules: &[Rule], blends: bool) -> Vec<[u8; 3]> {
    let is_plain = rules.iter().all(Rule::is_plain);
    let level_step = if blends || is_plain { 1 } else { SHADES };
    let shades = |rule: &Rule| {
        let palette = rule.palette();
        let mut shades = Vec::new();
        for state in 1..rule.states as usize {
            for level in (0..=SHADES).step_by(level_step) {
                shades.push(shade(palette[0], palette[state], level));
            }
        }
        shades
    };
    if is_plain { shades(&rules[0]) } else { palette_of(rules.iter().flat_map(shades).collect()) }
}
