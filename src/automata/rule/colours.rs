//! The colours of a rule's states.

use glam::Vec3;

use super::{Family, MOST_STATES, Rule};

const DEAD: [u8; 3] = [22, 28, 42];
const ALIVE: [u8; 3] = [205, 255, 220];
/// A live cell of a Generations rule, and then a dying one from its first state to its last.
const BURNING: [u8; 3] = [255, 246, 205];
const EMBERS: [[u8; 3]; 4] = [[255, 170, 60], [226, 72, 92], [128, 52, 150], [52, 56, 128]];
/// For states that nothing else tells apart. They repeat, darker each time.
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

pub fn between(from: [u8; 3], to: [u8; 3], share: f32) -> [u8; 3] {
    let [from, to] = [from, to].map(|colour| Vec3::from(colour.map(f32::from)));
    from.lerp(to, share).to_array().map(|channel| channel as u8)
}

impl Rule {
    /// Whether it has just the two usual colours.
    pub fn is_plain(&self) -> bool {
        self.states == 2 && self.colours.is_empty()
    }

    /// In sRGB, for every state that a cell could have.
    pub fn palette(&self) -> Vec<[u8; 3]> {
        let decays = !matches!(self.family, Family::Tree(_));
        let usual = |state: u32| match state {
            0 => DEAD,
            1 if self.states == 2 => ALIVE,
            1 if decays => BURNING,
            _ if decays && state < self.states => {
                let along = match self.states {
                    3 => 1.0,
                    4 => 0.3 + 1.7 * (state - 2) as f32,
                    states => 3.0 * (state - 2) as f32 / (states - 3) as f32,
                };
                let index = (along as usize).min(2);
                between(EMBERS[index], EMBERS[index + 1], along - index as f32)
            }
            _ => between(DISTINCT[(state as usize - 1) % 10], DEAD, ((state - 1) / 10 % 4) as f32 * 0.17),
        };
        let mut palette = Vec::from_iter((0..MOST_STATES).map(usual));
        self.colours.iter().for_each(|(state, colour)| palette[usize::from(*state)] = *colour);
        palette
    }
}
