//! The kernels that can be tuned, and the shapes that each may take.

use crate::base::Size;
use crate::bench::cases::{Case, step};
use crate::compute::gpu::{Shape, Tuning};
use crate::compute::{Gpu, Kernel, Shader};
use crate::ops::cells::life::Advance;
use crate::ops::height::{erode::ErosionPasses, noise::Fractal, smooth::SmoothPasses};

/// The sizes of workgroup that are tried. WebGPU promises none larger than 256.
const WORKGROUPS: &[u32] = &[8, 16, 32, 64, 128, 256];

/// A kernel whose shape `terrakiln tune` can choose.
pub struct Tunable {
    /// The case on which the kernel is timed, and whose name it goes by. The case's side suits a software driver.
    pub case: Case,
    /// The side of a grid that is large enough to keep a hardware GPU busy.
    hardware_side: u32,
    pub shader: Shader,
    /// Reads the kernel's shape from a tuning.
    pub shape: fn(&Tuning) -> Shape,
    /// Sets the kernel's shape in a tuning.
    choose: fn(&mut Tuning, Shape),
    allowed: AllowedShapes,
}

/// The values that a kernel's [`Shape::fused`] and [`Shape::strip_rows`] may have. Others could give wrong bytes.
struct AllowedShapes {
    fused: &'static [u32],
    strip_rows: &'static [u32],
}

/// The entry of [`TUNABLE`] for the kernel `K`.
const fn tunable<K: Kernel>(case: Case, hardware_side: u32, allowed: AllowedShapes) -> Tunable {
    Tunable {
        case,
        hardware_side,
        shader: K::SHADER,
        shape: Tuning::shape::<K>,
        choose: Tuning::choose::<K>,
        allowed,
    }
}

/// Every kernel that can be tuned.
pub static TUNABLE: [Tunable; 4] = [
    tunable::<Advance>(
        step("life", 4096, &["cells density=0.5"], "life steps=48"),
        32_768,
        AllowedShapes { fused: &[1, 2, 4, 6, 8, 12, 16], strip_rows: &[16, 32, 64, 128, 256, 512] },
    ),
    tunable::<SmoothPasses>(
        step("smooth", 2048, &["random"], "smooth passes=12"),
        8192,
        AllowedShapes { fused: &[1, 2, 3, 4], strip_rows: &[8, 16, 32, 64, 128, 256] },
    ),
    tunable::<ErosionPasses>(
        step("erode", 513, &["reset", "noise"], "erode"),
        2049,
        AllowedShapes { fused: &[1, 2, 4, 6], strip_rows: &[1, 2, 4, 8, 16, 32] },
    ),
    tunable::<Fractal>(
        step("noise", 1024, &["reset"], "noise"),
        4096,
        AllowedShapes { fused: &[1], strip_rows: &[1, 2, 4, 8] },
    ),
];

/// Picks out one of a shape's three numbers.
type ShapeField = fn(&mut Shape) -> &mut u32;

impl Tunable {
    /// The kernel with this name, in upper or lower case.
    pub fn named(name: &str) -> Option<&'static Self> {
        TUNABLE.iter().find(|kernel| kernel.case.name.eq_ignore_ascii_case(name))
    }

    /// The size of the grid on which the kernel is timed on this adapter.
    pub fn size(&self, gpu: &Gpu) -> Size {
        Size::square(if gpu.is_software() { self.case.side } else { self.hardware_side })
    }

    /// Each number of the kernel's shape, with the values that it may have, in the order in which they are searched.
    pub fn choices(&self) -> [(ShapeField, &'static [u32]); 3] {
        [
            (|shape| &mut shape.fused, self.allowed.fused),
            (|shape| &mut shape.strip_rows, self.allowed.strip_rows),
            (|shape| &mut shape.workgroup, WORKGROUPS),
        ]
    }

    /// Whether each number of `shape` is one that the kernel may have.
    pub fn allows(&self, mut shape: Shape) -> bool {
        self.choices().iter().all(|(field, values)| values.contains(field(&mut shape)))
    }

    /// A clone of `gpu`, on the same device, in which this kernel has this shape.
    pub fn with_shape(&self, gpu: &Gpu, shape: Shape) -> Gpu {
        let mut gpu = gpu.clone();
        (self.choose)(&mut gpu.tuning, shape);
        gpu
    }
}
