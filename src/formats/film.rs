//! GIFs: a level or a dungeon being built, and an automaton running.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use super::file::write_whole;
use super::{Options, dungeon};
use crate::art::{Canvas, Studio, tiles};
use crate::error::refuse;
use crate::recipe::Op;
use crate::world::Playback;
use crate::{Backend, Cells, Layer, Recipe, Result, Step, World};

/// In hundredths of a second.
const FRAME_TIME: u16 = 5;
const LAST_FRAME_TIME: u16 = 250;
const ROOM: [u32; 2] = [960, 720];
const CLEAR: u8 = 255;
/// A level that would take longer to show is sped up.
const MOST_SECONDS: f32 = 30.0;

type Pixels = Vec<[u8; 3]>;

/// Frames that hold only what changed, in one palette.
struct Reel<W: Write> {
    encoder: gif::Encoder<W>,
    width: usize,
    palette: Vec<[u8; 3]>,
    nearest: HashMap<[u8; 3], u8>,
    shown: Vec<u8>,
}

impl<W: Write> Reel<W> {
    fn new(out: W, [width, height]: [u32; 2], palette: Vec<[u8; 3]>) -> io::Result<Self> {
        let mut table = palette.clone();
        table.resize(256, [0; 3]);
        let mut encoder = gif::Encoder::new(out, width as u16, height as u16, table.as_flattened())
            .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self {
            encoder,
            width: width as usize,
            palette,
            nearest: HashMap::new(),
            shown: vec![CLEAR; (width * height) as usize],
        })
    }

    fn add(&mut self, pixels: &[[u8; 3]], delay: u16) -> io::Result<()> {
        let mut last = None;
        let changed = |(pixel, shown): (&[u8; 3], &mut u8)| {
            let distance = |index: &u8| {
                (0..3)
                    .map(|channel| {
                        u32::from(self.palette[usize::from(*index)][channel].abs_diff(pixel[channel])).pow(2)
                    })
                    .sum::<u32>()
            };
            let known = last.filter(|(colour, _)| colour == pixel).map(|(_, index)| index);
            let index = known.unwrap_or_else(|| {
                *self
                    .nearest
                    .entry(*pixel)
                    .or_insert_with(|| (0..self.palette.len() as u8).min_by_key(distance).unwrap_or(0))
            });
            last = Some((*pixel, index));
            if std::mem::replace(shown, index) == index { CLEAR } else { index }
        };
        let buffer = Vec::from_iter(pixels.iter().zip(&mut self.shown).map(changed));
        let (width, height) = (self.width as u16, (buffer.len() / self.width) as u16);
        let frame = gif::Frame {
            width,
            height,
            delay,
            transparent: Some(CLEAR),
            buffer: buffer.into(),
            ..Default::default()
        };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }
}

/// Writes frames until `next` has no more, and holds the last.
fn record(
    path: &Path,
    options: &Options,
    size: [u32; 2],
    palette: Pixels,
    mut next: impl FnMut() -> Result<Option<Pixels>>,
) -> Result<()> {
    write_whole(path, &options.monitor, |out| {
        let (mut reel, mut frame) = (Reel::new(out, size, palette)?, next().map_err(io::Error::other)?);
        while let Some(pixels) = frame {
            frame = next().map_err(io::Error::other)?;
            reel.add(&pixels, if frame.is_some() { FRAME_TIME } else { LAST_FRAME_TIME })?;
        }
        reel.encoder.into_inner().map(drop).map_err(io::Error::other)
    })
}

/// Splits the colours, widest box first, so that small bright things keep theirs.
fn palette_of(mut colours: Pixels) -> Pixels {
    colours.sort_unstable();
    colours.dedup();
    let widest = |colours: &Pixels| {
        let span = |channel: usize| {
            colours
                .iter()
                .map(|colour| colour[channel])
                .fold((255, 0), |(low, high), value| (value.min(low), value.max(high)))
        };
        // The eye sees steps in the dark more.
        (0..3)
            .map(|channel| (span(channel), channel))
            .map(|((low, high), channel)| {
                (1000 * u32::from(high - low) / (40 + u32::from(high)), channel, low.midpoint(high))
            })
            .max()
    };
    let mut boxes = std::collections::BinaryHeap::from([(widest(&colours), colours)]);
    while boxes.len() < usize::from(CLEAR)
        && let Some(&(Some((1.., channel, middle)), _)) = boxes.peek()
    {
        let halves: (Pixels, Pixels) = boxes
            .pop()
            .into_iter()
            .flat_map(|(_, colours)| colours)
            .partition(|colour| colour[channel] <= middle);
        boxes.extend([halves.0, halves.1].map(|half| (widest(&half), half)));
    }
    let mean = |colours: Pixels| {
        [0, 1, 2].map(|channel| {
            (colours.iter().map(|colour| usize::from(colour[channel])).sum::<usize>() / colours.len()) as u8
        })
    };
    boxes.into_iter().map(|(_, colours)| mean(colours)).collect()
}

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
