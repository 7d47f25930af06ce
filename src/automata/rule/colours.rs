//! The colours in which a rule's states are drawn. All are in sRGB.

use glam::Vec3;

use super::{Family, MAX_STATES, Rule};

/// State 0, under every rule.
const DEAD: [u8; 3] = [22, 28, 42];
/// State 1, under a rule of two states.
const ALIVE: [u8; 3] = [205, 255, 220];
/// State 1, under a rule whose cells go through dying states.
const BURNING: [u8; 3] = [255, 246, 205];
/// The gradient along which those dying states lie, from the first to the last.
const EMBERS: [[u8; 3]; 4] = [[255, 170, 60], [226, 72, 92], [128, 52, 150], [52, 56, 128]];
/// The states of a rule file that gives no colours. After the last, these repeat in darker shades.
const DISTINCT: [[u8; 3]; 10] = [
    [86, 170, 255],
    [255, 110, 96],
    [120, 226, 130],
    [255, 214, 90],
    [206, 130, 255],
    [240, 240, 235],
    [80, 226, 220],
    [255, 156, 64],
    [255, 140, 196],
    [170, 190, 90],
];
/// The number of shades of [`DISTINCT`], and the fraction of the way to [`DEAD`] by which each is darker.
const SHADES: u32 = 4;
const SHADE_STEP: f32 = 0.17;

/// The colour that lies a fraction of the way from one to another.
pub fn blend(from: [u8; 3], to: [u8; 3], fraction: f32) -> [u8; 3] {
    let [from, to] = [from, to].map(|colour| Vec3::from(colour.map(f32::from)));
    from.lerp(to, fraction).to_array().map(|channel| channel as u8)
}

impl Rule {
    /// Whether the rule has two states, and no colours of its own.
    pub fn is_plain(&self) -> bool {
        self.states == 2 && self.colours.is_empty()
    }

    /// The colour of each of the 256 states that a cell could have.
    pub fn palette(&self) -> Vec<[u8; 3]> {
        let mut palette = Vec::from_iter((0..MAX_STATES).map(|state| self.default_colour(state)));
        for (state, colour) in &self.colours {
            palette[usize::from(*state)] = *colour;
        }
        palette
    }

    /// The colour of a state, unless the rule's file gives another.
    fn default_colour(&self, state: u32) -> [u8; 3] {
        let decays = !matches!(self.family, Family::Tree(_));
        match state {
            0 => DEAD,
            1 if self.states == 2 => ALIVE,
            1 if decays => BURNING,
            _ if decays && state < self.states => {
                // The place along the gradient, from 0 to 3. With only one or two dying states, its ends are
                // not used.
                let along = match self.states {
                    3 => 1.0,
                    4 => 0.3 + 1.7 * (state - 2) as f32,
                    states => 3.0 * (state - 2) as f32 / (states - 3) as f32,
                };
                let index = (along as usize).min(2);
                blend(EMBERS[index], EMBERS[index + 1], along - index as f32)
            }
            _ => {
                let shade = (state - 1) / DISTINCT.len() as u32 % SHADES;
                blend(DISTINCT[(state as usize - 1) % DISTINCT.len()], DEAD, shade as f32 * SHADE_STEP)
            }
        }
    }
}
