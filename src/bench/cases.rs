//! What the benchmark times.

use crate::{Recipe, Result, Size};

pub struct Case {
    pub name: &'static str,
    pub side: u32,
    /// Steps that make the state that the work starts from.
    pub setup: &'static [&'static str],
    pub work: Work,
    /// Whether it runs when no case is named.
    pub usual: bool,
}

#[derive(Clone, Copy)]
pub enum Work {
    Step(&'static str),
    /// A step whose cost does not depend on the grid, and how many times to run it in a sample.
    Layout(&'static str, u32),
    Copy,
    Mirror,
    Measure,
    Frame {
        flat: bool,
        life: bool,
        pixels: [u32; 2],
    },
}

const SOUP: &[&str] = &["cells density=0.5"];
const ROUGH: &[&str] = &["random"];
const HILLS: &[&str] = &["random max=1", "fault count=200", "smooth passes=2"];

const fn case(name: &'static str, side: u32, setup: &'static [&'static str], work: Work) -> Case {
    Case { name, side, setup, work, usual: true }
}

const fn step(name: &'static str, side: u32, setup: &'static [&'static str], step: &'static str) -> Case {
    case(name, side, setup, Work::Step(step))
}

const fn frame(
    name: &'static str,
    side: u32,
    setup: &'static [&'static str],
    flat: bool,
    life: bool,
) -> Case {
    case(name, side, setup, Work::Frame { flat, life, pixels: [1280, 720] })
}

impl Case {
    const fn on_request(self) -> Self {
        Self { usual: false, ..self }
    }

    pub fn recipe(&self, size: Size) -> Result<Recipe> {
        let mut recipe = Recipe::default();
        recipe.size = Some(size);
        self.setup.iter().try_for_each(|step| recipe.push(step.parse()?))?;
        Ok(recipe)
    }
}

pub const CASES: &[Case] = &[
    case("copy", 4096, ROUGH, Work::Copy),
    step("reset", 4096, ROUGH, "reset"),
    step("random", 4096, ROUGH, "random variant=1"),
    step("fault-10", 2048, ROUGH, "fault count=10"),
    step("fault-1000", 2048, ROUGH, "fault count=1000"),
    step("smooth", 4096, ROUGH, "smooth passes=16"),
    case("range", 4096, ROUGH, Work::Measure),
    step("cells", 4096, SOUP, "cells"),
    case("mirror", 4096, SOUP, Work::Mirror),
    case("population", 4096, SOUP, Work::Measure),
    step("life", 4096, SOUP, "life steps=1000"),
    step("life-dead", 4096, SOUP, "life steps=1000 edges=dead"),
    step("life-alive", 4096, SOUP, "life steps=1000 edges=alive"),
    step("life-ragged", 4095, SOUP, "life steps=1000"),
    step("highlife", 4096, SOUP, "life steps=1000 rule=HighLife"),
    step("day-and-night", 4096, SOUP, "life steps=1000 rule=B3678/S34678"),
    step("islands", 4096, SOUP, "islands steps=1000"),
    case("dungeon", 256, &[], Work::Layout("dungeon", 200)),
    frame("frame-idle", 1024, SOUP, false, false),
    frame("frame-life", 1024, SOUP, false, true),
    frame("frame-flat-idle", 1024, SOUP, true, false),
    frame("frame-flat-life", 1024, SOUP, true, true),
    frame("frame-256", 256, HILLS, false, false),
    frame("frame-4096", 4096, HILLS, false, false),
    // The first of each pair is 64 MiB, and the second as near to ten times that as the limits allow.
    step("scale-smooth-1x", 4096, ROUGH, "smooth passes=8").on_request(),
    step("scale-smooth-10x", 12_953, ROUGH, "smooth passes=8").on_request(),
    step("scale-fault-1x", 4096, ROUGH, "fault count=100").on_request(),
    step("scale-fault-10x", 12_953, ROUGH, "fault count=100").on_request(),
    step("scale-life-1x", 23_168, SOUP, "life steps=16").on_request(),
    step("scale-life-8x", 65_536, SOUP, "life steps=16").on_request(),
    step("card-life", 65_536, SOUP, "life steps=256").on_request(),
    step("card-smooth", 16_384, ROUGH, "smooth passes=16").on_request(),
    case("card-copy", 16_384, ROUGH, Work::Copy).on_request(),
    case("card-frame", 16_384, SOUP, Work::Frame { flat: true, life: true, pixels: [1920, 1080] })
        .on_request(),
];
