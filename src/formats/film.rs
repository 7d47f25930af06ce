//! GIFs: a level or a dungeon being built, and an automaton running.

use std::path::Path;

use super::gif::{FRAME_TIME, Pixels, palette_of, record};
use super::{Options, dungeon};
use crate::art::{Canvas, Studio, tiles};
use crate::error::refuse;
use crate::recipe::Op;
use crate::world::Playback;
use crate::{Backend, Cells, Layer, Recipe, Result, Step, World};

const ROOM: [u32; 2] = [960, 720];
/// A level that would take longer to show is sped up.
const MOST_SECONDS: f32 = 30.0;

/// The last step that changed a layer, if there is anything to watch it do.
pub(crate) fn filmed_step<'a>(recipe: &'a Recipe, layer: Layer, path: &Path) -> Result<&'a Step> {
    match recipe.enabled_steps().rfind(|step| step.declaration.layers.contains(&layer)) {
        Some(step) if layer == Layer::Cells || Playback::is_possible(step) => Ok(step),
        _ => refuse!(
            "cannot write {}: a GIF shows cells running, or a level or dungeon being built, and not a cave or a loaded level",
            path.display()
        ),
    }
}

/// Writes a GIF of how a recipe makes a layer: its last level or dungeon being built, or its last run of generations.
pub fn save_film(
    recipe: &Recipe,
    backend: &Backend,
    layer: Layer,
    path: impl AsRef<Path>,
    options: &Options,
) -> Result<()> {
    let (path, room) = (path.as_ref(), options.resolution.unwrap_or(ROOM));
    if layer == Layer::Cells {
        return generations(recipe, backend, path, room, options);
    }
    let step = filmed_step(recipe, layer, path)?;
    let start =
        || Playback::of(step, recipe.seed, backend).map(|playback| playback.expect("it can be played back"));
    let (mut finished, mut playback) = (start()?, start()?);
    let speed = (finished.skip_to_the_end()? / MOST_SECONDS).max(1.0);
    let (mut canvas, mut studio) =
        (finished.level().map(|level| Canvas::new(level, room)), Studio::new(backend));
    let mut draw = |playback: &Playback| -> Result<([u32; 2], Pixels)> {
        if let Some((level, canvas)) = playback.level().zip(canvas.as_mut()) {
            return Ok((
                canvas.size(),
                canvas.draw(&studio.sprites(level, &playback.flashes, canvas.pitch())?),
            ));
        }
        let map = playback.dungeon().expect("it is not a level");
        let side = dungeon::tile_side(map, room);
        let (size, rows) = tiles::rows(map, side);
        let mut pixels: Pixels = bytemuck::cast_slice(&Vec::from_iter(rows.flatten())).to_vec();
        for cut in map.cuts.iter().filter(|_| !playback.finished) {
            let rows = cut.y * side..(cut.y + cut.h) * side + u32::from(cut.h == 0);
            rows.for_each(|y| {
                pixels[(y * size[0] + cut.x * side) as usize..][..(cut.w * side).max(1) as usize].fill(CUT)
            });
        }
        Ok((size, pixels))
    };
    let (size, mut colours) = draw(&finished)?;
    colours.extend(
        (0..=255)
            .map(|heat: u8| {
                [heat, heat / 3 * 2 + heat.saturating_sub(200), heat / 4 + 3 * heat.saturating_sub(200)]
            })
            .chain([CUT]),
    );
    record(path, options, size, palette_of(colours), || {
        let over = playback.finished;
        playback.advance(speed * f32::from(FRAME_TIME) / 100.0)?;
        (!over).then(|| draw(&playback).map(|(_, pixels)| pixels)).transpose()
    })
}

const CUT: [u8; 3] = [70, 225, 255];

/// From dead to alive, as the flat view has them.
fn shades() -> Pixels {
    let (dead, alive) = (glam::Vec3::new(22.0, 28.0, 42.0), glam::Vec3::new(205.0, 255.0, 220.0));
    (0..=16)
        .map(|shade| dead.lerp(alive, (shade as f32 / 16.0).sqrt()).to_array().map(|channel| channel as u8))
        .collect()
}

fn generations(
    recipe: &Recipe,
    backend: &Backend,
    path: &Path,
    room: [u32; 2],
    options: &Options,
) -> Result<()> {
    let steps =
        Vec::from_iter(recipe.enabled_steps().filter(|step| step.declaration.layers.contains(&Layer::Cells)));
    let (before, run) = steps.split_at(
        steps.iter().rposition(|step| !step.is(Op::Life) && !step.is(Op::Islands)).map_or(0, |last| last + 1),
    );
    let mut world = World::start(recipe, backend, &options.monitor)?;
    before.iter().try_for_each(|step| world.apply(step))?;
    // A step that settles tells how long it is only by running.
    let (mut ahead, mut lengths) = (world.duplicate(&options.monitor)?, Vec::new());
    for step in run {
        let start = ahead.generation();
        lengths.push(ahead.apply(step).map(|()| (ahead.generation() - start) as u32)?);
    }
    let stride = lengths
        .iter()
        .map(|length| u64::from(*length))
        .sum::<u64>()
        .div_ceil(options.frames.max(1).into())
        .clamp(1, 1 << 29) as u32;
    let parts = run.iter().zip(lengths).flat_map(|(step, length)| {
        crate::kernels::runs(length, stride).map(|(_, count)| step.running_for(count))
    });
    let mut parts = std::iter::once(None::<Step>).chain(parts.map(Some));

    let (grid, shades) = ([world.size().width, world.size().height], shades());
    let zoom = (room[0] / grid[0]).min(room[1] / grid[1]).clamp(1, 16);
    let block = grid[0].div_ceil(room[0]).max(grid[1].div_ceil(room[1]));
    let size = grid.map(|side| side.div_ceil(block) * zoom);
    let shade = |cells: &Cells, x: u32, y: u32| {
        // At most 4 by 4 cells of a block stand for it.
        let samples =
            |start: u32, end: u32| (start..end.min(start + block)).step_by(block.div_ceil(4) as usize);
        let alive =
            samples(y, grid[1]).flat_map(|y| samples(x, grid[0]).map(move |x| usize::from(cells.get(x, y))));
        let (live, count) = alive.fold((0, 0), |(live, count), alive| (live + alive, count + 1));
        shades[(16 * live).div_ceil(count)]
    };
    record(path, options, size, shades.clone(), || {
        let Some(part) = parts.next() else { return Ok(None) };
        part.map_or(Ok(()), |step| world.apply(&step))?;
        let cells = world.cells()?;
        Ok(Some(
            (0..size[0] * size[1])
                .map(|at| shade(&cells, at % size[0] / zoom * block, at / size[0] / zoom * block))
                .collect(),
        ))
    })
}
