//! The kernels that can be tuned, and the shapes that each may take.

use crate::base::Size;
use crate::bench::cases::{Case, step};
use crate::compute::gpu::{Shape, Sharing, Tuning};
use crate::compute::{Gpu, Kernel};
use crate::ops::cells::life::Advance;
use crate::ops::height::{erode::ErosionPasses, noise::Fractal, smooth::SmoothPasses};
use crate::ops::water::hydraulic::WashPasses;

/// The sizes of workgroup that are tried. WebGPU promises none larger than 256.
const WORKGROUPS: &[u32] = &[8, 16, 32, 64, 128, 256];

/// A kernel whose shape `terrakiln tune` can choose.
pub struct Tunable {
    /// The case on which the kernel is timed, and whose name it goes by. The case's side suits a software driver.
    pub case: Case,
    /// The side of a grid that is large enough to keep a hardware GPU busy.
    pub hardware_side: u32,
    /// Reads the kernel's shape from a tuning.
    pub shape: fn(&Tuning) -> Shape,
    /// Sets the kernel's shape in a tuning.
    choose: fn(&mut Tuning, Shape),
    /// The shapes that the kernel may take. Others could give wrong bytes.
    pub families: &'static [Family],
}

/// The shapes of one kernel that have the same [`Shape::sharing`]. Any of the values may go with any of the others.
pub struct Family {
    /// The shape from which a search of the family starts. Its sharing is the family's.
    pub start: Shape,
    workgroups: &'static [u32],
    strip_rows: &'static [u32],
    fused: &'static [u32],
}

/// Picks out one of a shape's three numbers.
type ShapeField = fn(&mut Shape) -> &mut u32;

impl Family {
    /// Each number of a shape, with the values that it may have, in the order in which they are searched.
    pub fn choices(&self) -> [(ShapeField, &'static [u32]); 3] {
        [
            (|shape| &mut shape.fused, self.fused),
            (|shape| &mut shape.strip_rows, self.strip_rows),
            (|shape| &mut shape.workgroup, self.workgroups),
        ]
    }

    fn contains(&self, mut shape: Shape) -> bool {
        shape.sharing == self.start.sharing
            && self.choices().iter().all(|(field, values)| values.contains(field(&mut shape)))
    }
}

/// The entry of [`TUNABLE`] for the kernel `K`.
const fn tunable<K: Kernel>(case: Case, hardware_side: u32, families: &'static [Family]) -> Tunable {
    Tunable { case, hardware_side, shape: Tuning::shape::<K>, choose: Tuning::choose::<K>, families }
}

/// The shapes in which Life runs in patches.
const fn life_patches(sharing: Sharing) -> Family {
    Family {
        start: Shape { sharing, ..Advance::STRIPS.hardware },
        workgroups: &[64, 128, 256],
        strip_rows: &[4, 8, 12, 16],
        fused: &[4, 8, 12, 14, 16],
    }
}

/// Every kernel that can be tuned.
pub static TUNABLE: [Tunable; 5] = [
    tunable::<Advance>(
        step("life", 4096, &["cells density=0.5"], "life steps=48"),
        32_768,
        &[
            Family {
                start: Advance::STRIPS.software,
                workgroups: WORKGROUPS,
                fused: &[1, 2, 4, 6, 8, 12, 16],
                strip_rows: &[16, 32, 64, 128, 256, 512],
            },
            life_patches(Sharing::Memory),
            life_patches(Sharing::Subgroups),
        ],
    ),
    tunable::<SmoothPasses>(
        // Every choice of `fused` divides the passes, so that no shape ends on a short dispatch.
        step("smooth", 2048, &["random"], "smooth passes=24"),
        8192,
        &[
            Family {
                start: SmoothPasses::STRIPS.software,
                workgroups: WORKGROUPS,
                fused: &[1, 2, 3, 4],
                strip_rows: &[8, 16, 32, 64, 128, 256],
            },
            // A smaller workgroup's tile would have no rows left after eight passes.
            Family {
                start: SmoothPasses::STRIPS.hardware,
                workgroups: &[128, 256],
                fused: &[3, 4, 6, 8],
                strip_rows: &[SmoothPasses::STRIPS.hardware.strip_rows],
            },
        ],
    ),
    tunable::<ErosionPasses>(
        step("erode", 513, &["reset", "noise"], "erode"),
        2049,
        &[
            Family {
                start: ErosionPasses::STRIPS.software,
                workgroups: WORKGROUPS,
                strip_rows: &[1, 2, 4, 8, 16, 32],
                fused: &[1],
            },
            Family {
                start: ErosionPasses::STRIPS.hardware,
                workgroups: &[64, 128, 256],
                strip_rows: &[8, 12, 16],
                fused: &[2, 4, 6, 8, 12],
            },
        ],
    ),
    tunable::<WashPasses>(
        step("hydraulic", 129, &["reset", "noise"], "hydraulic"),
        2049,
        &[
            Family {
                start: WashPasses::STRIPS.software,
                workgroups: WORKGROUPS,
                strip_rows: &[1],
                fused: &[1],
            },
            Family {
                start: WashPasses::STRIPS.hardware,
                workgroups: &[64, 128, 256],
                strip_rows: &[8, 12, 16],
                fused: &[2, 3, 4, 6, 8],
            },
        ],
    ),
    tunable::<Fractal>(
        step("noise", 1024, &["reset"], "noise"),
        4096,
        &[Family {
            start: Fractal::STRIPS.software,
            workgroups: WORKGROUPS,
            fused: &[1],
            strip_rows: &[1, 2, 4, 8],
        }],
    ),
];

impl Tunable {
    /// The kernel with this name, in upper or lower case.
    pub fn named(name: &str) -> Option<&'static Self> {
        TUNABLE.iter().find(|kernel| kernel.case.name.eq_ignore_ascii_case(name))
    }

    /// The size of the grid on which the kernel is timed on this adapter.
    pub fn size(&self, gpu: &Gpu) -> Size {
        Size::square(if gpu.is_software() { self.case.side } else { self.hardware_side })
    }

    /// The family that has this shape, or `None` if the kernel may not take it.
    pub fn family_of(&self, shape: Shape) -> Option<&'static Family> {
        self.families.iter().find(|family| family.contains(shape))
    }

    /// A clone of `gpu`, on the same device, in which this kernel has this shape.
    pub fn with_shape(&self, gpu: &Gpu, shape: Shape) -> Gpu {
        let mut gpu = gpu.clone();
        (self.choose)(&mut gpu.tuning, shape);
        gpu
    }
}
