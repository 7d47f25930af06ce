//! The kernels that can be tuned, and the shapes that each may take.

use crate::base::Size;
use crate::bench::cases::{Case, step};
use crate::compute::gpu::{Shape, Tuning};
use crate::compute::{Gpu, Kernel, Shader};
use crate::ops::cells::life::Advance;
use crate::ops::height::{erode::Passes, noise::Fractal, smooth::Means};

/// WebGPU allows no more than the last.
const WORKGROUPS: &[u32] = &[8, 16, 32, 64, 128, 256];

pub struct Tunable {
    /// What it is timed on, and named by. The side is for a software driver.
    pub case: Case,
    /// A side that keeps a card busy.
    hardware_side: u32,
    pub shader: Shader,
    pub shape: fn(&Tuning) -> Shape,
    choose: fn(&mut Tuning, Shape),
    fused: &'static [u32],
    strip_rows: &'static [u32],
}

const fn of<K: Kernel>(case: Case, hardware_side: u32, [fused, strip_rows]: [&'static [u32]; 2]) -> Tunable {
    let (shape, choose) = (Tuning::shape::<K>, Tuning::choose::<K>);
    Tunable { case, hardware_side, shader: K::SHADER, shape, choose, fused, strip_rows }
}

pub static TUNABLE: [Tunable; 4] = [
    of::<Advance>(
        step("life", 4096, &["cells density=0.5"], "life steps=48"),
        32_768,
        [&[1, 2, 4, 6, 8, 12, 16], &[16, 32, 64, 128, 256, 512]],
    ),
    of::<Means>(
        step("smooth", 2048, &["random"], "smooth passes=12"),
        8192,
        [&[1, 2, 3, 4], &[8, 16, 32, 64, 128, 256]],
    ),
    of::<Passes>(
        step("erode", 513, &["reset", "noise"], "erode"),
        2049,
        [&[1, 2, 4, 6], &[1, 2, 4, 8, 16, 32]],
    ),
    of::<Fractal>(step("noise", 1024, &["reset"], "noise"), 4096, [&[1], &[1, 2, 4, 8]]),
];

/// One number of a shape.
type Part = fn(&mut Shape) -> &mut u32;

impl Tunable {
    pub fn named(name: &str) -> Option<&'static Self> {
        TUNABLE.iter().find(|kernel| kernel.case.name.eq_ignore_ascii_case(name))
    }

    pub fn size(&self, gpu: &Gpu) -> Size {
        Size::square(if gpu.is_software() { self.case.side } else { self.hardware_side })
    }

    /// Each number of its shape, and the values that it may have.
    pub fn choices(&self) -> [(Part, &'static [u32]); 3] {
        [
            (|shape| &mut shape.fused, self.fused),
            (|shape| &mut shape.strip_rows, self.strip_rows),
            (|shape| &mut shape.workgroup, WORKGROUPS),
        ]
    }

    pub fn allows(&self, mut shape: Shape) -> bool {
        self.choices().iter().all(|(part, values)| values.contains(part(&mut shape)))
    }

    /// The same adapter, on which it has this shape.
    pub fn shaped(&self, gpu: &Gpu, shape: Shape) -> Gpu {
        let mut gpu = gpu.clone();
        (self.choose)(&mut gpu.tuning, shape);
        gpu
    }
}
