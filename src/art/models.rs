//! Low-polygon models of trees, bushes, cacti, rocks and houses. Each is 1 tall, stands at the origin, and has x east,
//! y up and z south.
//!
//! Most shapes are made by joining horizontal *rings* of points, as on a lathe. The points are moved a little at
//! random, but the randomness depends only on the kind of model, so a model is always the same.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use crate::base::{Choice, Key, Rng};
use crate::terrain::objects::{Model, Species};

/// The colour of trunks, in linear light.
const BARK: Vec3 = vec3(0.085, 0.055, 0.035);
/// The colour of a house's walls, in linear light.
const PLASTER: Vec3 = vec3(0.72, 0.66, 0.55);
/// The height of a trunk's lower end. It is under the ground, so that the trunk meets a slope all round.
const ROOT: f32 = -0.12;

/// A corner of a triangle. Three in a row make a triangle, which runs anticlockwise as seen from outside.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// Red, green and blue, in linear light.
    pub colour: [f32; 3],
}

/// How many triangles a model has.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Some tens of triangles, for a model that is seen close to.
    Full,
    /// The shape of `Far`, with a trunk that reaches the ground.
    Simple,
    /// A handful of triangles, for a model that covers a few pixels.
    Far,
}

/// An sRGB colour in linear light, with channels from 0 to 1.
pub fn linear(colour: [u8; 3]) -> Vec3 {
    colour.map(|byte| libm::powf(f32::from(byte) / 255.0, 2.2)).into()
}

/// The level unit vector at an angle from the east towards the south, which is given in turns.
fn around(turns: f32) -> Vec3 {
    let (sine, cosine) = libm::sincosf(TAU * turns);
    vec3(cosine, 0.0, sine)
}

/// The triangles of a model that are made of one material.
pub struct Part {
    pub name: String,
    /// The material's colour, in linear light. The vertices' own colours are a little lighter or darker.
    pub colour: Vec3,
    pub vertices: Vec<Vertex>,
}

/// A model that is being built.
struct Builder {
    /// The corners of the triangles that hold up the rest, which are a trunk or walls.
    support: Vec<Vertex>,
    /// The colour of the support, in linear light.
    support_colour: Vec3,
    /// The corners of all the other triangles.
    vertices: Vec<Vertex>,
    rng: Rng,
    /// The colour of the triangles that are added next, in linear light.
    colour: Vec3,
    /// How far normals lean from their faces' own towards those of a round shape, from 0 to 1.
    roundness: f32,
}

impl Builder {
    /// A random number from -1 to 1.
    fn jitter(&mut self) -> f32 {
        2.0 * self.rng.fraction() as f32 - 1.0
    }

    /// Adds a triangle, unless it has no area. `centre` is the middle of the round shape that it is part of.
    fn triangle(&mut self, corners: [Vec3; 3], centre: Vec3) {
        let Some(face) = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize() else {
            return;
        };
        let colour = (self.colour * (1.0 + 0.18 * self.jitter())).min(Vec3::ONE).into();
        let normal = |corner: Vec3| {
            face.lerp((corner - centre).normalize_or(face), self.roundness).normalize_or(face).into()
        };
        self.vertices.extend(corners.map(|corner| Vertex {
            position: corner.into(),
            normal: normal(corner),
            colour,
        }));
    }

    /// Joins rings of `sides` points, from the bottom up. Each ring is a centre and a radius. `ragged` moves each
    /// point by up to that fraction of the radius.
    fn rings(&mut self, rings: &[(Vec3, f32)], sides: usize, ragged: f32) {
        let turn = self.jitter();
        let centre = rings[0].0.lerp(rings[rings.len() - 1].0, 0.3);
        let mut ring = |&(middle, radius): &(Vec3, f32)| {
            Vec::from_iter((0..sides).map(|side| {
                let out = around(turn + side as f32 / sides as f32) * (1.0 + ragged * self.jitter());
                middle + (out + Vec3::Y * 0.6 * ragged * self.jitter()) * radius
            }))
        };
        let rings = Vec::from_iter(rings.iter().map(&mut ring));
        for [lower, upper] in rings.array_windows() {
            for (side, next) in (0..sides).map(|side| (side, (side + 1) % sides)) {
                self.triangle([lower[side], upper[next], lower[next]], centre);
                self.triangle([lower[side], upper[side], upper[next]], centre);
            }
        }
    }

    /// Joins rings that lie straight above `foot`. Each ring is a height and a radius.
    fn upright(&mut self, foot: Vec3, rings: &[[f32; 2]], sides: usize, ragged: f32) {
        self.rings(
            &Vec::from_iter(rings.iter().map(|[height, radius]| (foot + Vec3::Y * *height, *radius))),
            sides,
            ragged,
        );
    }

    /// Adds a rough ball of leaves, which reaches `height` above its centre.
    fn lump(&mut self, centre: Vec3, radius: f32, height: f32) {
        let rings =
            [[-0.8, 0.0], [-0.3, 1.0], [0.5, 0.8], [1.0, 0.0]].map(|[up, out]| [up * height, out * radius]);
        self.upright(centre, &rings, 5, 0.22);
    }

    /// Joins rings into the model's support, which has a colour of its own.
    fn support(&mut self, rings: &[(Vec3, f32)], sides: usize) {
        let colour = std::mem::replace(&mut self.colour, self.support_colour);
        let first = self.vertices.len();
        self.rings(rings, sides, 0.0);
        self.support.extend(self.vertices.drain(first..));
        self.colour = colour;
    }

    /// Joins rings into a three-sided trunk.
    fn trunk(&mut self, rings: &[(Vec3, f32)]) {
        self.support(rings, 3);
    }

    /// Adds a house's four walls and its hipped roof.
    fn house(&mut self) {
        let eaves = 0.5;
        // Both shapes must start from the same draw, or they would be turned differently.
        let rng = self.rng.clone();
        self.support(&[(Vec3::Y * 4.0 * ROOT, 0.7), (Vec3::Y * eaves, 0.7)], 4);
        self.rng = rng;
        self.upright(Vec3::ZERO, &[[eaves, 0.82], [1.0, 0.0]], 4, 0.0);
    }

    /// Adds a palm's leaning trunk and its fronds.
    fn palm(&mut self, detail: Detail) {
        let top = vec3(0.12, 0.88, 0.0);
        let trunk = [(Vec3::Y * ROOT, 0.03), (vec3(0.02, 0.45, 0.0), 0.02), (top, 0.015)];
        self.trunk(&trunk[usize::from(detail == Detail::Far)..]);
        let count = if detail == Detail::Full { 11 } else { 4 };
        for frond in 0..count {
            let out = around(frond as f32 / count as f32 + 0.03 * self.jitter());
            let lift = 0.06 * self.jitter();
            let middle = top + 0.2 * out + Vec3::Y * (0.06 + lift);
            let side = out.cross(Vec3::Y) * 0.55 / count as f32;
            let tip = top + 0.42 * out + Vec3::Y * (2.0 * lift - 0.1);
            self.triangle([top, middle + side, middle - side], Vec3::ZERO);
            self.triangle([middle + side, tip, middle - side], Vec3::ZERO);
        }
    }
}

/// The triangles of a species' model.
pub fn mesh(species: &Species, detail: Detail) -> Vec<Vertex> {
    let model = build(species, detail);
    [model.support, model.vertices].concat()
}

/// The triangles of a species' model by their material: the body, and then the trunk or the walls if it has any.
pub fn parts(species: &Species, detail: Detail) -> Vec<Part> {
    let model = build(species, detail);
    let body = Part { name: species.name.to_string(), colour: model.colour, vertices: model.vertices };
    let suffix = if species.model == Model::House { "walls" } else { "bark" };
    let name = format!("{}_{suffix}", species.name);
    let support = Part { name, colour: model.support_colour, vertices: model.support };
    [body, support].into_iter().filter(|part| !part.vertices.is_empty()).collect()
}

fn build(species: &Species, detail: Detail) -> Builder {
    let mut model = Builder {
        support: Vec::new(),
        support_colour: if species.model == Model::House { PLASTER } else { BARK },
        vertices: Vec::new(),
        rng: Key::new(0, species.model.name(), 0).rng(),
        colour: linear(species.colour),
        roundness: if species.model.is_plant() { 0.55 } else { 0.0 },
    };
    let foot = Vec3::ZERO;
    match (species.model, detail) {
        (_, Detail::Far) => {}
        (Model::Pine, _) => model.trunk(&[(Vec3::Y * ROOT, 0.028), (Vec3::Y * 0.5, 0.0)]),
        (Model::Tree, Detail::Simple) => model.trunk(&[(Vec3::Y * ROOT, 0.06), (Vec3::Y * 0.9, 0.0)]),
        (Model::Tree, Detail::Full) => model.trunk(&[(Vec3::Y * ROOT, 0.045), (Vec3::Y * 0.6, 0.02)]),
        _ => {}
    }
    match (species.model, detail) {
        (Model::House, _) => model.house(),
        (Model::Palm, _) => model.palm(detail),
        (Model::Pine, Detail::Simple | Detail::Far) => {
            model.upright(foot, &[[0.05, 0.23], [1.0, 0.0]], 4, 0.1)
        }
        (Model::Pine, Detail::Full) => {
            for tier in (0..6u8).map(f32::from) {
                let bottom = 0.12 + 0.135 * tier;
                model.upright(foot, &[[bottom, 0.21 - 0.03 * tier], [(bottom + 0.3).min(1.0), 0.0]], 7, 0.28);
            }
        }
        (Model::Tree, Detail::Simple | Detail::Far) => {
            model.upright(foot, &[[0.1, 0.0], [0.55, 0.47], [1.0, 0.0]], 5, 0.15)
        }
        (Model::Tree, Detail::Full) => {
            model.lump(Vec3::Y * 0.76, 0.26, 0.24);
            for limb in (0..5u8).map(f32::from) {
                let centre = 0.22 * around(limb / 5.0) + Vec3::Y * (0.53 + 0.1 * model.jitter());
                model.lump(centre, 0.21, 0.19);
            }
        }
        (Model::Bush | Model::Rock, Detail::Simple | Detail::Far) => {
            model.upright(foot, &[[-0.1, 0.9], [0.9, 0.0]], 4, 0.2)
        }
        (Model::Bush, Detail::Full) => {
            for (turn, height) in [(0.0, 0.65), (0.35, 0.5), (0.7, 0.42)] {
                model.lump(0.4 * around(turn) + Vec3::Y * 0.35, 0.55, height);
            }
        }
        (Model::Rock, Detail::Full) => {
            model.upright(foot, &[[-0.4, 0.7], [0.25, 0.9], [0.8, 0.55], [1.0, 0.0]], 6, 0.3)
        }
        (Model::Cactus, Detail::Simple | Detail::Far) => {
            model.upright(foot, &[[ROOT, 0.1], [1.0, 0.06]], 3, 0.0)
        }
        (Model::Cactus, Detail::Full) => {
            model.upright(foot, &[[ROOT, 0.07], [0.94, 0.07], [1.0, 0.0]], 5, 0.0);
            for (side, height) in [(0.2, 0.3), (-0.18, 0.45)] {
                let arm = [(0.0, 0.0, 0.05), (side, 0.1, 0.05), (side, 0.36, 0.05), (side, 0.4, 0.0)];
                model.rings(&arm.map(|(out, up, radius)| (vec3(out, height + up, 0.0), radius)), 4, 0.0);
            }
        }
    }
    model
}
