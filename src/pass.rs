//! The terrain kernels' inputs. Each pass fills one field, a point at a time, from up to two others.
//! Shares are in 65,536ths, and heights are raw.

use glam::{IVec2, IVec4, UVec2};

use crate::uniform::uniform;

pub const WHOLE: u32 = 1 << 16;

#[derive(Clone, Copy)]
pub(crate) enum Pass {
    /// Adds to the field.
    Noise(Noise),
    /// Changes the field in place.
    Shape(Shaping),
    Resample,
    Thermal(Talus),
    /// Weights from heights, or from cells.
    Mask(Mask),
    Feather(Mask),
    /// Moves the field back towards the source, where the second's weight is not whole.
    Blend,
    /// The coarsest level of erosion, from the heights: each point's water level and its ground.
    Flood(Erosion),
    Drain(Erosion),
    /// From water and ground to a point's height and its stream.
    Wet(Erosion),
    Carve(Erosion),
    /// The next finer level, from the source, with the second's detail.
    Refine(Erosion),
    /// Takes the heights (word 0) or the streams' areas (word 1) from a level.
    Take(Part),
    /// Red, green and blue from heights.
    Map(Mapping),
}

uniform!(
    pub(crate) struct Noise {
        key: UVec2,
        cells: UVec2,
        divisor: UVec2,
        period: UVec2,
        octaves: u32,
        gain: i32,
        first_weight: i32,
        ridged: u32,
        warp: i32,
        height: i32,
    }
);

uniform!(
    pub(crate) struct Shaping {
        numbers: IVec4,
        factor: UVec2,
        kind: u32,
    }
);

impl Shaping {
    /// From `x` and up, to `y` and at most `z`, times the 32.32 `factor`.
    pub const REMAP: u32 = 0;
    /// To `x` and `y`.
    pub const CLAMP: u32 = 1;
    /// Steps of `x`, of which a share `y` is the riser.
    pub const TERRACE: u32 = 2;
    /// To the height `x`, between the shares `y` and `z` of the way out. `w` is 1 for a square.
    pub const FALLOFF: u32 = 3;
}

uniform!(
    pub(crate) struct Talus {
        drops: UVec2,
    }
);

uniform!(
    pub(crate) struct Mask {
        ramps: IVec4,
        kind: u32,
        radius: i32,
        invert: u32,
    }
);

impl Mask {
    pub const HEIGHT: u32 = 0;
    pub const SLOPE: u32 = 1;
    pub const CELLS: u32 = 2;
}

uniform!(
    pub(crate) struct Erosion {
        key: UVec2,
        talus: UVec2,
        level: u32,
        base: i32,
        strength: u32,
        creep: u32,
        grade: u32,
        wander: u32,
    }
);

uniform!(
    pub(crate) struct Part {
        word: u32,
    }
);

uniform!(
    pub(crate) struct Mapping {
        spacing: IVec2,
        kind: u32,
    }
);

impl Mapping {
    pub const NORMAL: u32 = 0;
    pub const SPLAT: u32 = 1;
    pub const SLOPE: u32 = 2;
}
