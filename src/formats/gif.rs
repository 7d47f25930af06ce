//! Animated GIFs, in one palette.

use std::collections::{BinaryHeap, HashMap};
use std::io::{self, Write};
use std::path::Path;

use super::Options;
use crate::base::{Result, Transaction, unwritten};

/// In hundredths of a second.
pub const FRAME_TIME: u16 = 5;
const LAST_FRAME_TIME: u16 = 250;
const CLEAR: u8 = 255;

pub type Pixels = Vec<[u8; 3]>;

/// Writes frames until `next` has no more, and holds the last. Each has only the pixels that changed.
pub async fn record(
    path: &Path,
    options: &Options,
    size: [u32; 2],
    palette: Pixels,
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
    let mut nearest = HashMap::new();
    let mut coming = next().await?;
    while let Some(pixels) = coming {
        coming = next().await?;
        let delay = if coming.is_some() { FRAME_TIME } else { LAST_FRAME_TIME };
        let mut last = None;
        let changed = |(pixel, shown): (&[u8; 3], &mut u8)| {
            let distance = |index: &u8| {
                let colour = palette[usize::from(*index)];
                (0..3).map(|channel| u32::from(colour[channel].abs_diff(pixel[channel])).pow(2)).sum::<u32>()
            };
            let known = last.filter(|(colour, _)| colour == pixel).map(|(_, index)| index);
            let search = || (0..palette.len() as u8).min_by_key(distance).unwrap_or(0);
            let index = known.unwrap_or_else(|| *nearest.entry(*pixel).or_insert_with(search));
            last = Some((*pixel, index));
            if std::mem::replace(shown, index) == index { CLEAR } else { index }
        };
        let buffer = pixels.iter().zip(&mut shown).map(changed).collect();
        let frame =
            gif::Frame { width, height, delay, transparent: Some(CLEAR), buffer, ..Default::default() };
        encoder.write_frame(&frame).map_err(failed)?;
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
