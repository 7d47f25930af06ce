//! GIFs: a level or a dungeon being built, and an automaton running.

use std::collections::VecDeque;
use std::path::Path;

use bytemuck::TransparentWrapper;

use super::gif::{FRAME_TIME, Pixels, palette_of, record};
use super::{Bitmap, Options, layout};
use crate::art::{Canvas, SpriteCache, tiles};
use crate::automata::Rule;
use crate::automata::rule::colours::between;
use crate::base::{Cells, Result, refuse};
use crate::compute::Backend;
use crate::ops::playback::Playback;
use crate::ops::{CELLS, Layer};
use crate::recipe::{Recipe, Step};
use crate::world::World;

const ROOM: [u32; 2] = [960, 720];
/// A level that would take longer to show is sped up.
const MOST_SECONDS: f32 = 30.0;
const CUT: [u8; 3] = [70, 225, 255];

/// The last step that changed a layer, if there is anything to watch it do.
pub(crate) fn animated_step<'a>(recipe: &'a Recipe, layer: Layer, path: &Path) -> Result<&'a Step> {
    let last = recipe.enabled_steps().rfind(|step| step.changes(layer));
    let shown = "cells running, or a level or dungeon being built, and not a cave, a loaded dungeon or a loaded level";
    let refusal = || refuse!("cannot write {}: a GIF shows {shown}", path.display());
    last.filter(|step| layer == Layer::Cells || step.plays_back()).map_or_else(refusal, Ok)
}

pub async fn write_animation(
    recipe: &Recipe,
    backend: &Backend,
    layer: Layer,
    path: &Path,
    options: &Options,
) -> Result<()> {
    options.resolution.map_or(Ok(()), super::check_resolution)?;
    if layer == Layer::Cells {
        return generations(recipe, backend, path, options).await;
    }
    let room = options.resolution.unwrap_or(ROOM);
    let step = animated_step(recipe, layer, path)?;
    let floor =
        step.floor_numbers().map_or(Ok(1), |floors| super::chosen_floor(floors, options.floor, path, ""))?;
    let start = || step.playback(recipe.seed, backend).map(|playback| playback.of_floor(floor));
    let mut finished = start()?;
    let mut playback = start()?;
    let seconds = finished.skip_to_the_end().await?;
    let frame_seconds = (seconds / MOST_SECONDS).max(1.0) * f32::from(FRAME_TIME) / 100.0;
    let frames = (seconds / frame_seconds).ceil() as u32;
    let mut done = 0;
    let mut canvas = finished.level().map(|level| Canvas::new(level, room));
    let mut cache = SpriteCache::new(backend)?;
    let mut draw = async |playback: &Playback| -> Result<Bitmap> {
        if let Some((level, canvas)) = playback.level().zip(canvas.as_mut()) {
            let sprites = cache.sprites(level, &playback.flashes, canvas.pitch()).await?;
            return Ok((canvas.size(), canvas.draw(&sprites)));
        }
        let map = playback.dungeon().expect("it is not a level");
        let side = layout::tile_side(map, room);
        let (size, rows) = tiles::rows(map, side);
        let mut pixels: Pixels = bytemuck::cast_slice(&Vec::from_iter(rows.flatten())).to_vec();
        for cut in map.cuts.iter().filter(|_| !playback.finished) {
            for y in cut.y * side..(cut.y + cut.h) * side + u32::from(cut.h == 0) {
                pixels[(y * size[0] + cut.x * side) as usize..][..(cut.w * side).max(1) as usize].fill(CUT);
            }
        }
        Ok((size, pixels))
    };
    let (size, mut colours) = draw(&finished).await?;
    // The colours of a flash, which the finished level lacks.
    let white = |heat: u8| heat.saturating_sub(200);
    colours.extend((0..=255).map(|heat| [heat, heat / 3 * 2 + white(heat), heat / 4 + 3 * white(heat)]));
    colours.push(CUT);
    let next = async || {
        if playback.finished {
            return Ok(None);
        }
        options.monitor.report(done.min(frames), frames)?;
        options.monitor.yield_now().await?;
        done += 1;
        playback.advance(frame_seconds).await?;
        Ok(Some(draw(&playback).await?.1))
    };
    record(path, options, size, palette_of(colours), layer == Layer::Level, next).await
}

/// How much of a block of cells is alive is told in this many steps.
const SHADES: usize = 16;

fn shade(dead: [u8; 3], alive: [u8; 3], steps: usize) -> [u8; 3] {
    between(dead, alive, (steps as f32 / SHADES as f32).sqrt())
}

/// The rules' colours, and their shades if a pixel `blends` several cells.
fn colours_of(rules: &[Rule], blends: bool) -> Pixels {
    let is_plain = rules.iter().all(Rule::is_plain);
    let shades = |rule: &Rule| {
        let palette = rule.palette();
        let steps = (0..=SHADES).step_by(if blends || is_plain { 1 } else { SHADES });
        Vec::from_iter((1..rule.states as usize).flat_map(|state| {
            let [dead, alive] = [palette[0], palette[state]];
            steps.clone().map(move |steps| shade(dead, alive, steps))
        }))
    };
    if is_plain { shades(&rules[0]) } else { palette_of(rules.iter().flat_map(shades).collect()) }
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

async fn generations(recipe: &Recipe, backend: &Backend, path: &Path, options: &Options) -> Result<()> {
    let steps = Vec::from_iter(recipe.enabled_steps().filter(|step| step.changes(Layer::Cells)));
    let last_other = steps.iter().rposition(|step| step.generations().is_none());
    let (before, run) = steps.split_at(last_other.map_or(0, |last| last + 1));
    let mut world = World::start(recipe, backend, &options.monitor)?;
    for step in before {
        world.apply_async(step).await?;
    }
    // A step that settles tells how long it is only by running.
    let mut ahead = world.fork(&options.monitor);
    let mut lengths = Vec::new();
    for (index, step) in run.iter().enumerate() {
        let settles = |step: &&Step| step.generations().is_some_and(|length| length.settles);
        if run[index..].iter().any(settles) {
            let start = ahead.generation();
            ahead.apply_async(step).await?;
            lengths.push((ahead.generation() - start) as u32);
        } else {
            lengths.extend(step.generations().map(|length| length.count));
        }
    }
    let mut rules = Vec::new();
    for step in run {
        ahead.apply_async(&step.running_for(0)?).await?;
        rules.push(ahead.state.automata().history().latest.rule.clone());
    }
    drop(ahead);
    // The first frame has the colours of the rule that is about to run.
    rules.insert(0, rules.first().unwrap_or(&world.state.automata().history().latest.rule).clone());
    rules.dedup();
    let total: u64 = lengths.iter().copied().map(u64::from).sum();
    let stride = total.div_ceil(options.frames.max(1).into()).clamp(1, 1 << 29) as u32;
    let frames = 1 + total.div_ceil(stride.into()) as u32;
    let mut remaining = Remaining(run.iter().copied().zip(lengths).collect());
    let mut done = 0;
    let mut shown = None;

    let grid = [world.size().width, world.size().height];
    let room = options.resolution.unwrap_or(ROOM);
    let zoom = (room[0] / grid[0]).min(room[1] / grid[1]).clamp(1, 16);
    let block = grid[0].div_ceil(room[0]).max(grid[1].div_ceil(room[1]));
    let size = grid.map(|side| side.div_ceil(block) * zoom);
    let colour = |cells: &Cells, palette: &[[u8; 3]], x: u32, y: u32| {
        // At most 4 by 4 cells of a block stand for it.
        let samples =
            |start: u32, end: u32| (start..end.min(start + block)).step_by(block.div_ceil(4) as usize);
        let states = samples(y, grid[1]).flat_map(|y| samples(x, grid[0]).map(move |x| cells.state(x, y)));
        let add = |(live, count, first): (usize, usize, u8), state| {
            (live + usize::from(state != 0), count + 1, if first == 0 { state } else { first })
        };
        let (live, count, first) = states.fold((0, 0, 0), add);
        shade(palette[0], palette[usize::from(first)], (SHADES * live).div_ceil(count))
    };
    let next = async || {
        if done > 0 && remaining.generations() == 0 {
            return Ok(None);
        }
        options.monitor.report(done, frames)?;
        if done > 0 {
            options.monitor.within(done..done + 1, frames, remaining.advance(&mut world, stride)).await?;
        }
        let mut grid = world.read(CELLS).await?.into_owned();
        // An oscillator whose period divides the stride would seem to stand still. One more generation shows its next
        // phase.
        if stride > 1 && shown.as_ref() == Some(&grid) {
            remaining.advance(&mut world, 1).await?;
            grid = world.read(CELLS).await?.into_owned();
        }
        let palette =
            if done == 0 { &rules[0] } else { &world.state.automata().history().latest.rule }.palette();
        done += 1;
        let cells = Cells::wrap_ref(shown.insert(grid));
        let pixel = |at| colour(cells, &palette, at % size[0] / zoom * block, at / size[0] / zoom * block);
        Ok(Some((0..size[0] * size[1]).map(pixel).collect()))
    };
    record(path, options, size, colours_of(&rules, block > 1), false, next).await
}
