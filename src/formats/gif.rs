//! Writes animated GIFs whose frames all share one palette.
//!
//! A frame holds only the pixels that differ from the frame before. The rest are transparent, which compresses to
//! almost nothing. Dark colours can be dithered in a fixed pattern, so that a still area is the same in every frame.

use std::collections::BinaryHeap;
use std::io::{self, Write};
use std::path::Path;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Options, lzw};
use crate::base::{Result, SharedSort, Transaction, write_error};
use crate::compute::vectorised;

/// How long a frame is shown, in hundredths of a second.
pub const FRAME_TIME: u16 = 5;
/// How long the last frame is shown before the animation repeats, in hundredths of a second.
const LAST_FRAME_TIME: u16 = 250;
/// The palette index that leaves a pixel as it was in the frame before. All lower indices are colours.
const TRANSPARENT: u8 = 255;
/// How many pixels are compared with the frame before at once, to skip unchanged areas quickly.
const COMPARED_AT_ONCE: usize = 128;

/// The Bayer matrix of ordered dithering: which of a [`Mix`]'s entries each pixel of a 4×4 square takes.
const BAYER: [[usize; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
/// A colour is dithered only if no channel is above this, which takes in the dark sky. Brighter things are textured,
/// so dithering them would only take more bytes.
const MAX_DITHERED_CHANNEL: u8 = 72;
/// The most error in a channel that one entry of a [`Mix`] makes up for. It keeps far-off colours out of the mix.
const MAX_CARRIED_ERROR: i32 = 12;

/// Colours as red, green and blue: the pixels of a frame in rows from the top left, or a palette.
pub type Colours = Vec<[u8; 3]>;

/// The palette indices that stand for one colour in a 4×4 square, from the darkest.
type Mix = [u8; 16];

/// The index of the palette's nearest colour. Of those that are equally near, it is the first.
#[inline(always)]
fn nearest(palette: &Colours, to: IVec3) -> u8 {
    // The squared distance is in the high bits and the index in the low byte, so one minimum finds both.
    let mut least = 1 << 30;
    for (index, [red, green, blue]) in palette.iter().enumerate() {
        let [x, y, z] = [i32::from(*red) - to.x, i32::from(*green) - to.y, i32::from(*blue) - to.z];
        least = least.min((x * x + y * y + z * z) << 8 | index as i32);
    }
    least as u8
}

/// Sixteen colours of the palette whose mean is near `colour`. Each makes up for the error of those chosen before it.
fn mix_for(colour: [u8; 3], palette: &Colours, dithers: bool) -> Mix {
    let vector = |colour: [u8; 3]| IVec3::from(colour.map(i32::from));
    let entry = |index: u8| vector(palette[usize::from(index)]);
    let nearest = |to: IVec3| vectorised!(_ => nearest(palette, to));
    if !dithers || colour.iter().any(|channel| *channel > MAX_DITHERED_CHANNEL) {
        return [nearest(vector(colour)); 16];
    }
    let limit = IVec3::splat(MAX_CARRIED_ERROR);
    let mut error = IVec3::ZERO;
    let mut mix = [0; 16];
    for index in &mut mix {
        *index = nearest(vector(colour) + error);
        error = (error + vector(colour) - entry(*index)).clamp(-limit, limit);
    }
    mix.order_by_key(|index| entry(*index).element_sum());
    mix
}

/// Turns each frame's colours into palette indices, and leaves out what the frame before already shows.
struct Quantiser {
    /// The width of a frame, in pixels.
    width: usize,
    palette: Colours,
    dithers: bool,
    /// The mix for each colour that has been met.
    mixes: FxHashMap<[u8; 3], Mix>,
    /// The colours of the frame before. It is empty before the first.
    previous: Colours,
    /// The palette index that a viewer shows at each pixel after the frames so far.
    shown: Vec<u8>,
}

impl Quantiser {
    /// The palette indices of the next frame, with [`TRANSPARENT`] wherever the index has not changed.
    fn changes(&mut self, pixels: Colours) -> Vec<u8> {
        let Self { width, palette, dithers, mixes, previous, shown } = self;
        let mut indices = vec![TRANSPARENT; pixels.len()];
        for start in (0..pixels.len()).step_by(COMPARED_AT_ONCE) {
            let run = start..pixels.len().min(start + COMPARED_AT_ONCE);
            if previous.get(run.clone()).map(<[_]>::as_flattened) == Some(pixels[run.clone()].as_flattened())
            {
                continue;
            }
            for at in run.filter(|at| previous.get(*at) != Some(&pixels[*at])) {
                let mix = mixes.entry(pixels[at]).or_insert_with(|| mix_for(pixels[at], palette, *dithers));
                let index = mix[BAYER[at / *width % 4][at % *width % 4]];
                if shown[at] != index {
                    shown[at] = index;
                    indices[at] = index;
                }
            }
        }
        *previous = pixels;
        indices
    }
}

/// Writes an animation that repeats, with the frames that `next_frame` gives until it has no more. The palette has at
/// most 255 colours.
pub async fn record(
    path: &Path,
    options: &Options,
    size: [u32; 2],
    palette: Colours,
    dithers: bool,
    mut next_frame: impl AsyncFnMut() -> Result<Option<Colours>>,
) -> Result<()> {
    let write_error = write_error(path, &options.monitor);
    let failed = |error| write_error(io::Error::other(error));
    let [width, height] = size.map(|side| side as u16);
    let mut full_palette = palette.clone();
    full_palette.resize(256, [0; 3]);

    let mut transaction = Transaction::new(&options.files, &options.monitor);
    let out = transaction.create(path)?;
    let mut encoder = gif::Encoder::new(out, width, height, full_palette.as_flattened()).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    let mut quantiser = Quantiser {
        width: size[0] as usize,
        palette,
        dithers,
        mixes: FxHashMap::default(),
        previous: Colours::new(),
        shown: vec![TRANSPARENT; (size[0] * size[1]) as usize],
    };
    let mut upcoming = next_frame().await?;
    while let Some(pixels) = upcoming {
        upcoming = next_frame().await?;
        let delay = if upcoming.is_some() { FRAME_TIME } else { LAST_FRAME_TIME };
        let buffer = lzw::encode(&quantiser.changes(pixels), TRANSPARENT).into();
        let frame =
            gif::Frame { width, height, delay, transparent: Some(TRANSPARENT), buffer, ..Default::default() };
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(failed)?;
    }
    encoder.into_inner().map_err(failed)?.flush().map_err(&write_error)?;
    transaction.commit(path)
}

/// Some colours that will share a palette entry, unless they are split. Boxes sort by their `spread` first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ColourBox {
    /// How far apart the colours look in the channel where they differ most. It is 0 if they are all the same.
    spread: u32,
    /// The channel that has this spread.
    channel: usize,
    /// The value halfway between that channel's lowest and highest.
    middle: u8,
    colours: Colours,
}

impl ColourBox {
    fn new(colours: Colours) -> Self {
        let measure = |channel: usize| {
            let values = colours.iter().map(|colour| colour[channel]);
            let (low, high) = values.fold((255, 0), |(low, high), value| (value.min(low), value.max(high)));
            // The range is divided by the brightness, since the eye sees steps in the dark more.
            let spread = 1000 * u32::from(high - low) / (40 + u32::from(high));
            (spread, channel, low.midpoint(high))
        };
        let (spread, channel, middle) = measure(0).max(measure(1)).max(measure(2));
        Self { spread, channel, middle, colours }
    }

    fn mean(&self) -> [u8; 3] {
        let total =
            |channel: usize| self.colours.iter().map(|colour| usize::from(colour[channel])).sum::<usize>();
        [0, 1, 2].map(|channel| (total(channel) / self.colours.len()) as u8)
    }
}

/// A palette of at most 255 colours for these pixels. The box of colours with the widest spread is halved, again and
/// again. How often a colour occurs does not count, so small bright things keep their own colours.
pub fn palette_of(mut colours: Colours) -> Colours {
    colours.sort_unstable();
    colours.dedup();
    let mut boxes = BinaryHeap::from([ColourBox::new(colours)]);
    while boxes.len() < usize::from(TRANSPARENT)
        && boxes.peek().is_some_and(|widest| widest.spread > 0)
        && let Some(ColourBox { channel, middle, colours, .. }) = boxes.pop()
    {
        let (darker, brighter) = colours.into_iter().partition(|colour| colour[channel] <= middle);
        boxes.extend([darker, brighter].map(ColourBox::new));
    }
    boxes.iter().map(ColourBox::mean).collect()
}
