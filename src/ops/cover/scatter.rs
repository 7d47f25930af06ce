//! Blue noise. The ground is cut into squares as wide as the spacing, and each holds at most one object.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use crate::compute::probe::{Reading, probe};
use crate::ops::prelude::*;
use crate::params::Colour;
use crate::terrain::objects::{Model, Object, Species, Stand};

params! {
    /// Spreads objects evenly and at random, as densely as its mask. They stand on the finished ground, and never in
    /// water, under the sea level or on a road.
    pub struct Scatter {
        /// what the objects are called in files
        name: Arc<str> = Arc::<str>::from("tree");
        /// the least distance between two; 1% of the longer side if left out
        spacing: Option<f64>, in 0.0001..=1e9;
        /// the least and the greatest; if left out, 0.8 and 1.2
        scale: Option<Vec<f64>>, in 0.001..=1000.0;
        /// what stands for them in pictures and meshes; if left out, what the name suggests
        model: Option<Model>;
        /// that model's height at a scale of 1; if left out, it goes by the spacing
        size: Option<f64>, in 0.0001..=32_767.0;
        /// with no size, the model is no larger than its kind is in life, in metres
        life_size: bool = true;
        /// of that model
        colour: Option<Colour>;
    }
}

const USUAL_SPACING: f64 = 0.01;
/// In metres. At this spacing each model has the height that its kind has in life, such as 24 m for a pine.
const LIFE_SIZE_SPACING: f64 = 10.0;
const USUAL_SCALES: [f64; 2] = [0.8, 1.2];
const LONGEST_NAME: usize = 64;
/// With no mask, a little over half of them get an object.
const MOST_SQUARES: f64 = (1 << 23) as f64;
/// In each, every empty square draws a place.
const ROUNDS: u32 = 8;
/// A square's side, and the square of the least distance. That is a little more, to outlast rounding in a file.
const SIDE: i32 = 1024;
const LEAST_SQUARE: i32 = (SIDE + 2) * (SIDE + 2);
const TAKEN: u32 = 1 << 20;

impl Scatter {
    fn spacing(&self, extent: f64) -> f64 {
        self.spacing.unwrap_or(USUAL_SPACING * extent)
    }

    fn scales(&self) -> [f64; 2] {
        self.scale.as_ref().map_or(USUAL_SCALES, |scales| [scales[0], scales[scales.len() - 1]])
    }

    fn species(&self, extent: f64) -> Species {
        let model = self.model.unwrap_or(Model::for_name(&self.name));
        let (height, colour) = model.usual();
        // Sparse objects are not giants.
        let mut spacing = self.spacing(extent).min(USUAL_SPACING * extent);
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

    fn squares(&self, lengths: DVec2) -> Result<Size> {
        let spacing = self.spacing(lengths.max_element());
        let counts = (lengths / spacing).ceil().max(DVec2::splat(2.0));
        if counts.element_product() > MOST_SQUARES || counts.max_element() > Size::MAX_SIDE.into() {
            let least =
                (lengths.element_product() / MOST_SQUARES).sqrt().max(lengths.max_element() / 65_000.0);
            refuse!(
                "spacing = {spacing} is too close for this ground: it must be over about {:.4}",
                1.01 * least
            );
        }
        Size::new(counts.x as i64, counts.y as i64)
    }
}

impl Op for Scatter {
    fn effects(&self) -> Effects<'_> {
        Effects { parts: vec![Part::Objects], takes_mask: true, is_random: true, ..Effects::default() }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), ..Capabilities::default() }
    }

    fn check(&self) -> Result<()> {
        // A spreadsheet would take some other starts for a formula.
        if !self.name.starts_with(char::is_alphanumeric)
            || self.name.contains(char::is_control)
            || self.name.len() > LONGEST_NAME
        {
            refuse!(
                "`{}` cannot name objects: start with a letter or a digit, on one line of up to {LONGEST_NAME} bytes",
                self.name
            );
        } else if self.scale.as_ref().is_some_and(|scales| !(1..=2).contains(&scales.len())) {
            refuse!("scale must be one number, or the least and the greatest, as in [0.8, 1.2]");
        }
        check_order(["the least scale", "the greatest"], self.scales())
    }

    fn prepare(&self, _: &Setup, planned: &Planned) -> Result<()> {
        let Planned { size, cell_size, .. } = *planned;
        size.check_holds_heights().and(self.squares(size.spans() * cell_size)).map(drop)
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let cell_size = cx.state.cell_size();
        let lengths = cx.state.lengths();
        let counts = self.squares(lengths)?;
        let key = cx.step.key;
        let mut squares = cx.executor.zeros("scatter", counts, Format::WORD)?;
        for round in 0..ROUNDS {
            let next = cx.executor.make(&Throw { key, round }, &[&squares], counts).await?;
            cx.executor.recycle(std::mem::replace(&mut squares, next));
        }

        let spacing = self.spacing(lengths.max_element());
        let [least, most] = self.scales();
        let mut objects = Vec::new();
        // The weight that each needs.
        let mut needs = Vec::new();
        for (index, word) in (0..).zip(&squares.read().await?.words).filter(|(_, word)| **word != 0) {
            let square = IVec2::new((index % counts.width) as i32, (index / counts.width) as i32);
            let at = ((square * SIDE + offset(*word)).as_dvec2() / f64::from(SIDE) * spacing).as_vec2();
            let draw = |number: u32| key.hash(square.x as u32, square.y as u32, ROUNDS + number) >> 16;
            if at.as_dvec2().cmple(lengths).all() {
                let scale = (least + (most - least) * (f64::from(draw(0)) + 0.5) / 65_536.0) as f32;
                objects.push(Object {
                    position: [at.x, at.y, 0.0],
                    yaw: TAU * draw(1) as f32 / 65_536.0,
                    scale,
                });
                needs.push(draw(2) as i32);
            }
        }
        if let Some(weights) = cx.weights {
            let found =
                probe(cx.executor, weights, &positions(&objects, cell_size), Reading::Between).await?;
            let mut is_kept = found.into_iter().zip(needs).map(|(weight, need)| weight > need);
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
            scatter.size = Some(species.size);
            scatter.colour = Some(Colour(species.colour));
        })
    }
}

/// In cells.
pub fn positions(objects: &[Object], cell_size: f64) -> Vec<DVec2> {
    objects.iter().map(|object| object.at().truncate().as_dvec2() / cell_size).collect()
}

#[inline(always)]
fn offset(word: u32) -> IVec2 {
    IVec2::new(word as i32, (word >> 10) as i32) & (SIDE - 1)
}

uniform! { struct Throw { key: Key, round: u32 } }

impl Kernel for Throw {
    const SHADER: Shader = shader!("ops/scatter");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 24 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        let draw = |at: IVec2| self.key.hash(at.x as u32, at.y as u32, self.round);
        job.points(|at, _| {
            if source.at(at) != 0 {
                return source.at(at) as u32;
            }
            let drawn = draw(at);
            let is_in_the_way = |way: i32| {
                let step = IVec2::new(way % 3, way / 3) - 1;
                let there = at + step;
                if way == 4 || there != there.clamp(IVec2::ZERO, source.last()) {
                    return false;
                }
                let held = source.at(there) as u32;
                let other = if held != 0 { held } else { draw(there) };
                (held != 0 || other >= drawn)
                    && (step * SIDE + offset(other) - offset(drawn)).length_squared() < LEAST_SQUARE
            };
            if (0..9).any(is_in_the_way) { 0 } else { (drawn % TAKEN) | TAKEN }
        })
    }
}
