//! Animated GIFs, in one palette.

use std::collections::BinaryHeap;
use std::io::{self, Write};
use std::path::Path;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Options, lzw};
use crate::base::{Result, Transaction, unwritten};
use crate::compute::vectorised;

/// In hundredths of a second.
pub const FRAME_TIME: u16 = 5;
const LAST_FRAME_TIME: u16 = 250;
const CLEAR: u8 = 255;
/// Pixels that are compared with the frame before at once.
const RUN: usize = 128;

/// The order in which a square's pixels take the next colour of a mix.
const BAYER: [[usize; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
/// Only colours as dark as the sky are dithered: the rest are textured, and would just take more bytes.
const DITHERED: u8 = 72;

pub type Pixels = Vec<[u8; 3]>;

/// The first of those that are equally near.
#[inline(always)]
fn nearest(palette: &Pixels, to: IVec3) -> u8 {
    let mut least = 1 << 30;
    for (index, [red, green, blue]) in palette.iter().enumerate() {
        let [x, y, z] = [i32::from(*red) - to.x, i32::from(*green) - to.y, i32::from(*blue) - to.z];
        least = least.min((x * x + y * y + z * z) << 8 | index as i32);
    }
    least as u8
}

/// Sixteen colours of the palette whose mean is near this one, from the darkest. Each makes up for those before it.
fn mix_for(colour: [u8; 3], palette: &Pixels, dithers: bool) -> [u8; 16] {
    let vector = |colour: [u8; 3]| IVec3::from(colour.map(i32::from));
    let entry = |index: u8| vector(palette[usize::from(index)]);
    let nearest = |to: IVec3| vectorised!(_ => nearest(palette, to));
    if !dithers || colour.iter().any(|channel| *channel > DITHERED) {
        return [nearest(vector(colour)); 16];
    }
    let mut owed = IVec3::ZERO;
    let mut mix = [0; 16].map(|_| {
        let index = nearest(vector(colour) + owed);
        owed = (owed + vector(colour) - entry(index)).clamp(IVec3::splat(-12), IVec3::splat(12));
        index
    });
    mix.sort_by_key(|index| entry(*index).element_sum());
    mix
}

/// Writes frames until `next` has no more, and holds the last. Each has only the pixels that changed.
pub async fn record(
    path: &Path,
    options: &Options,
    size: [u32; 2],
    palette: Pixels,
    dithers: bool,
    mut next: impl AsyncFnMut() -> Result<Option<Pixels>>,
) -> Result<()> {
    let unwritten = unwritten(path, &options.monitor);
    let failed = |error| unwritten(io::Error::other(error));
    let [width, height] = size.map(|side| side as u16);
    let mut table = palette.clone();
    table.resize(256, [0; 3]);
    let mut transaction = Transaction::new(&options.files, &options.monitor);
    let out = transaction.create(path)?;
    let mut encoder = gif::Encoder::new(out, width, height, table.as_flattened()).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    let mut shown = vec![CLEAR; (size[0] * size[1]) as usize];
    let mut earlier = Pixels::new();
    let mut mixes = FxHashMap::default();
    let mut coming = next().await?;
    while let Some(pixels) = coming {
        coming = next().await?;
        let delay = if coming.is_some() { FRAME_TIME } else { LAST_FRAME_TIME };
        let mut buffer = vec![CLEAR; pixels.len()];
        for start in (0..pixels.len()).step_by(RUN) {
            let run = start..pixels.len().min(start + RUN);
            if earlier.get(run.clone()).map(<[_]>::as_flattened) == Some(pixels[run.clone()].as_flattened()) {
                continue;
            }
            for at in run.filter(|at| earlier.get(*at) != Some(&pixels[*at])) {
                let mix = mixes.entry(pixels[at]).or_insert_with(|| mix_for(pixels[at], &palette, dithers));
                let index = mix[BAYER[at / size[0] as usize % 4][at % size[0] as usize % 4]];
                if std::mem::replace(&mut shown[at], index) != index {
                    buffer[at] = index;
                }
            }
        }
        earlier = pixels;
        let buffer = lzw::encode(&buffer, CLEAR).into();
        let frame =
            gif::Frame { width, height, delay, transparent: Some(CLEAR), buffer, ..Default::default() };
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(failed)?;
    }
    encoder.into_inner().map_err(failed)?.flush().map_err(&unwritten)?;
    transaction.commit(path)
}

/// Splits the colours, widest box first, so that small bright things keep theirs.
pub fn palette_of(mut colours: Pixels) -> Pixels {
    colours.sort_unstable();
    colours.dedup();
    let widest = |colours: &Pixels| {
        let span = |channel: usize| {
            let values = colours.iter().map(|colour| colour[channel]);
            let (low, high) = values.fold((255, 0), |(low, high), value| (value.min(low), value.max(high)));
            // The eye sees steps in the dark more.
            (1000 * u32::from(high - low) / (40 + u32::from(high)), channel, low.midpoint(high))
        };
        (0..3).map(span).max()
    };
    let mut boxes = BinaryHeap::from([(widest(&colours), colours)]);
    while boxes.len() < usize::from(CLEAR)
        && let Some(&(Some((1.., channel, middle)), _)) = boxes.peek()
    {
        let colours = boxes.pop().into_iter().flat_map(|(_, colours)| colours);
        let halves: (Pixels, Pixels) = colours.partition(|colour| colour[channel] <= middle);
        boxes.extend([halves.0, halves.1].map(|half| (widest(&half), half)));
    }
    let mean = |colours: Pixels| {
        let total = |channel: usize| colours.iter().map(|colour| usize::from(colour[channel])).sum::<usize>();
        [0, 1, 2].map(|channel| (total(channel) / colours.len()) as u8)
    };
    boxes.into_iter().map(|(_, colours)| mean(colours)).collect()
}
