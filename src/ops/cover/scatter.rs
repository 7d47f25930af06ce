//! The op `scatter`, which spreads trees, rocks and the like at random, but never closer than a spacing. Such a
//! spread is called blue noise, or Poisson-disc sampling. The kernel here is the twin of `wgsl/ops/scatter.wgsl`.
//!
//! # Method
//!
//! The ground is cut into *squares* as wide as the spacing, and each holds at most one object. In each of a few
//! rounds, every empty square draws a random place within itself. It keeps the place unless that is too near an
//! object in one of the eight squares around, or too near a neighbour's new place with a draw at least as high. So
//! all squares can be decided at once.
//!
//! A square is one word. It is 0 while it is empty. Then it is [`TAKEN`], plus its object's offsets south and east
//! in ten bits each.
//!
//! A mask only thins out the objects afterwards, so changing the mask moves none of them.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use crate::base::{Cause, Error, Grid};
use crate::compute::probe::{Reading, probe};
use crate::ops::prelude::*;
use crate::params::Colour;
use crate::terrain::objects::{Model, Object, Species, Stand};

params! {
    /// Spreads objects evenly and at random, as densely as its mask. They stand on the finished ground, and never in
    /// water, under the sea level or on a road.
    pub struct Scatter {
        /// what the objects are called in output files
        name: Arc<str> = Arc::<str>::from("tree"), as "Name";
        /// the least distance between two objects, as a length; 1% of the longer side if left out
        spacing: Option<f64>, in 0.0001..=1e9, as "Spacing" in Length;
        /// the range of the objects' random scale factors, as [least, greatest], or one factor for all; [0.8, 1.2] if
        /// left out
        scale: Option<Vec<f64>>, in 0.001..=1000.0, as "Scale factors" in Number;
        /// the 3D model that shows the objects in pictures and meshes; chosen by the name if left out
        model: Option<Model>, as "Model";
        /// the model's height, as a length, at a scale of 1; in proportion to the spacing if left out
        size: Option<f64>, in 0.0001..=32_767.0, as "Model height" in Length;
        /// if size is left out, keeps the model no taller than the real thing, taking lengths as metres
        life_size: bool = true, as "Life size";
        /// the model's colour; its own if left out
        colour: Option<Colour>, as "Colour";
    }
}

/// The spacing if the step gives none, as a fraction of the grid's longer side.
const DEFAULT_SPACING: f64 = 0.01;
/// The spacing, in metres, at which each model has the height that its kind has in life, such as 24 m for a pine.
const LIFE_SIZE_SPACING: f64 = 10.0;
/// The least and the greatest scale factor, if the step gives none.
const DEFAULT_SCALES: [f64; 2] = [0.8, 1.2];
/// The most bytes in the objects' name.
const MAX_NAME_LENGTH: usize = 64;
/// The most squares in one step. With no mask, a little over half of them get an object.
const MAX_SQUARES: f64 = (1 << 23) as f64;
/// The number of rounds, in each of which every empty square draws a place.
const ROUNDS: u32 = 8;
/// The side of a square, in the units of an object's offset within it.
const SIDE: i32 = wgsl_constant!("ops/scatter", SIDE) as i32;
/// The least distance between two objects, in the units of [`SIDE`]. It is a little over one side, so that the spacing
/// still holds once positions have been rounded in a file.
const MIN_DISTANCE: i32 = wgsl_constant!("ops/scatter", MIN_DISTANCE) as i32;
const MIN_DISTANCE_SQUARED: i32 = MIN_DISTANCE * MIN_DISTANCE;
/// The bit that marks a square as holding an object. It is the first above the two offsets.
const TAKEN: u32 = wgsl_constant!("ops/scatter", TAKEN) as u32;

/// The objects before the mask has thinned them out.
#[derive(Default)]
struct Candidates {
    objects: Vec<Object>,
    /// For each object, the raw weight that the mask must exceed there for the object to stay.
    thresholds: Vec<i32>,
}

impl Scatter {
    /// The least distance between two objects, on a grid whose longer side has the length `extent`.
    fn spacing(&self, extent: f64) -> f64 {
        self.spacing.unwrap_or(DEFAULT_SPACING * extent)
    }

    /// The least and the greatest scale factor.
    fn scales(&self) -> [f64; 2] {
        match &self.scale {
            Some(scales) => [scales[0], scales[scales.len() - 1]],
            None => DEFAULT_SCALES,
        }
    }

    /// What the objects look like, on a grid whose longer side has the length `extent`.
    fn species(&self, extent: f64) -> Species {
        let model = self.model.unwrap_or(Model::for_name(&self.name));
        let (height, colour) = model.usual();
        // The default size follows the spacing only so far, or sparse objects would be giants.
        let mut spacing = self.spacing(extent).min(DEFAULT_SPACING * extent);
        if self.life_size {
            spacing = spacing.min(LIFE_SIZE_SPACING);
        }
        let size = self.size.unwrap_or(height * spacing);
        Species {
            name: self.name.clone(),
            model,
            size,
            colour: self.colour.map_or(colour, |colour| colour.0),
        }
    }

    /// The number of squares across and down, on ground whose sides have these lengths.
    fn squares(&self, lengths: DVec2) -> Result<Size> {
        let spacing = self.spacing(lengths.max_element());
        let counts = (lengths / spacing).ceil().max(DVec2::splat(2.0));
        if counts.element_product() > MAX_SQUARES || counts.max_element() > Size::MAX_SIDE.into() {
            let least =
                (lengths.element_product() / MAX_SQUARES).sqrt().max(lengths.max_element() / 65_000.0);
            let message = format!(
                "spacing = {spacing} is too close for this ground: it must be over about {:.4}",
                1.01 * least
            );
            return Err(Error::input(message).because(Cause::OverLimit).about_parameter("spacing"));
        }
        Size::new(counts.x as i64, counts.y as i64)
    }

    /// The objects in the finished squares, except those that lie beyond ground whose sides have these lengths.
    fn candidates(&self, squares: &Grid, key: Key, lengths: DVec2) -> Candidates {
        let spacing = self.spacing(lengths.max_element());
        let [min_scale, max_scale] = self.scales();
        let width = squares.size.width;
        let mut candidates = Candidates::default();
        for (index, word) in (0..).zip(&squares.words).filter(|(_, word)| **word != 0) {
            let square = IVec2::new((index % width) as i32, (index / width) as i32);
            let at = ((square * SIDE + offset(*word)).as_dvec2() / f64::from(SIDE) * spacing).as_vec2();
            // Each draw is 16 random bits. Their numbers follow those of the rounds.
            let draw = |number: u32| key.hash(square.x as u32, square.y as u32, ROUNDS + number) >> 16;
            if at.as_dvec2().cmple(lengths).all() {
                let scale =
                    (min_scale + (max_scale - min_scale) * (f64::from(draw(0)) + 0.5) / 65_536.0) as f32;
                let yaw = TAU * draw(1) as f32 / 65_536.0;
                candidates.objects.push(Object { position: [at.x, at.y, 0.0], yaw, scale });
                candidates.thresholds.push(draw(2) as i32);
            }
        }
        candidates
    }
}

impl Op for Scatter {
    fn effects(&self) -> Effects<'_> {
        Effects {
            components: vec![Component::Objects],
            takes_mask: true,
            is_random: true,
            ..Effects::default()
        }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), ..Capabilities::default() }
    }

    fn check(&self) -> Result<()> {
        // A spreadsheet would take a name that starts with a sign such as `=` for a formula.
        if !self.name.starts_with(char::is_alphanumeric)
            || self.name.contains(char::is_control)
            || self.name.len() > MAX_NAME_LENGTH
        {
            refuse!(
                about "name":
                "`{}` cannot name objects: start with a letter or a digit, on one line of up to {MAX_NAME_LENGTH} bytes",
                self.name
            );
        }
        if self.scale.as_ref().is_some_and(|scales| !(1..=2).contains(&scales.len())) {
            refuse!(about "scale": "scale must be one number, or the least and the greatest, as in [0.8, 1.2]");
        }
        check_order(["the least scale", "the greatest"], self.scales())
            .map_err(|error| error.about_parameter("scale"))
    }

    fn prepare(&self, _: &Setup, planned: &Planned) -> Result<()> {
        let Planned { size, cell_size, .. } = *planned;
        size.check_holds_heights()?;
        self.squares(size.spans() * cell_size)?;
        Ok(())
    }

    fn work(&self, points: f64) -> f64 {
        // A spacing that is given may ask for any number of objects, up to the limit.
        if self.spacing.is_some() { 50.0 * MAX_SQUARES } else { 100.0 * points }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let cell_size = cx.state.cell_size();
        let lengths = cx.state.lengths();
        let counts = self.squares(lengths)?;
        let key = cx.step.key;
        let mut squares = cx.executor.zeros("scatter", counts, Packing::WORD)?;
        for round in 0..ROUNDS {
            let next = cx.executor.make(&PlaceObjects { key, round }, &[&squares], counts).await?;
            cx.executor.recycle(std::mem::replace(&mut squares, next));
        }

        let Candidates { mut objects, thresholds } = self.candidates(&*squares.read().await?, key, lengths);
        if let Some(mask) = cx.weights {
            let weights =
                probe(cx.executor, mask, &positions(&objects, cell_size), Reading::Bilinear).await?;
            let mut is_kept =
                weights.into_iter().zip(thresholds).map(|(weight, threshold)| weight > threshold);
            objects.retain(|_| is_kept.next() == Some(true));
        }
        cx.state.terrain_mut().add_stand(Stand { species: self.species(lengths.max_element()), objects });
        Ok(())
    }
}

impl EditorHints for Scatter {
    fn suggested_values(&self, state: &State) -> Changes {
        let species = self.species(state.extent());
        self.changes(|scatter| {
            scatter.spacing = Some(self.spacing(state.extent()));
            scatter.scale = Some(self.scales().into());
            scatter.model = Some(species.model);
            scatter.size = Some(species.size);
            scatter.colour = Some(Colour(species.colour));
        })
    }
}

/// The objects' positions on the ground, counted in grid cells.
pub fn positions(objects: &[Object], cell_size: f64) -> Vec<DVec2> {
    objects.iter().map(|object| object.at().truncate().as_dvec2() / cell_size).collect()
}

/// The offset east and south within its square of the place that a square's word, or a random draw, holds.
#[inline(always)]
fn offset(word: u32) -> IVec2 {
    IVec2::new(word as i32, (word >> 10) as i32) & (SIDE - 1)
}

uniform! {
    /// The kernel for one round. Its input is the squares as the round before left them.
    struct PlaceObjects { key: Key, round: u32 }
}

impl Kernel for PlaceObjects {
    const SHADER: Shader = shader!("ops/scatter");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 24 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [squares, ..] = job.inputs;
        let draw = |at: IVec2| self.key.hash(at.x as u32, at.y as u32, self.round);
        job.points(|at, _| {
            if squares.at(at) != 0 {
                return squares.at(at) as u32;
            }
            let drawn = draw(at);
            // The block of 3 by 3 squares is numbered in rows, so number 4 is the square itself.
            let is_in_the_way = |neighbour: i32| {
                let step = IVec2::new(neighbour % 3, neighbour / 3) - 1;
                let there = at + step;
                if neighbour == 4 || there != there.clamp(IVec2::ZERO, squares.last()) {
                    return false;
                }
                let placed = squares.at(there) as u32;
                let other = if placed != 0 { placed } else { draw(there) };
                (placed != 0 || other >= drawn)
                    && (step * SIDE + offset(other) - offset(drawn)).length_squared() < MIN_DISTANCE_SQUARED
            };
            if (0..9).any(is_in_the_way) { 0 } else { (drawn % TAKEN) | TAKEN }
        })
    }
}
