//! Animated GIFs, in one palette.

use std::collections::{BinaryHeap, HashMap};
use std::io::{self, Write};

/// In hundredths of a second.
pub const FRAME_TIME: u16 = 5;
pub const LAST_FRAME_TIME: u16 = 250;
const CLEAR: u8 = 255;

pub type Pixels = Vec<[u8; 3]>;

/// Frames that hold only what changed, in one palette.
pub struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    width: usize,
    palette: Vec<[u8; 3]>,
    nearest: HashMap<[u8; 3], u8>,
    shown: Vec<u8>,
}

impl<W: Write> GifWriter<W> {
    pub fn new(out: W, [width, height]: [u32; 2], palette: Vec<[u8; 3]>) -> io::Result<Self> {
        let mut table = palette.clone();
        table.resize(256, [0; 3]);
        let mut encoder = gif::Encoder::new(out, width as u16, height as u16, table.as_flattened())
            .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        let shown = vec![CLEAR; (width * height) as usize];
        Ok(Self { encoder, width: width as usize, palette, nearest: HashMap::new(), shown })
    }

    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }

    pub fn add(&mut self, pixels: &[[u8; 3]], delay: u16) -> io::Result<()> {
        let mut last = None;
        let changed = |(pixel, shown): (&[u8; 3], &mut u8)| {
            let distance = |index: &u8| {
                let colour = self.palette[usize::from(*index)];
                (0..3).map(|channel| u32::from(colour[channel].abs_diff(pixel[channel])).pow(2)).sum::<u32>()
            };
            let known = last.filter(|(colour, _)| colour == pixel).map(|(_, index)| index);
            let search = || (0..self.palette.len() as u8).min_by_key(distance).unwrap_or(0);
            let index = known.unwrap_or_else(|| *self.nearest.entry(*pixel).or_insert_with(search));
            last = Some((*pixel, index));
            if std::mem::replace(shown, index) == index { CLEAR } else { index }
        };
        let buffer = pixels.iter().zip(&mut self.shown).map(changed).collect();
        let width = self.width as u16;
        let height = (pixels.len() / self.width) as u16;
        let frame =
            gif::Frame { width, height, delay, transparent: Some(CLEAR), buffer, ..Default::default() };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }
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
