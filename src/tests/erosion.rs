//! The passes of `erode` and `hydraulic` give their twins' bytes in every family of shapes, and take few dispatches in
//! a card's.

use super::support::outcome;
use crate::base::Size;
use crate::compute::gpu::{Shape, Sharing};
use crate::compute::{Backend, Gpu};
use crate::recipe::Recipe;
use crate::tuning::kernels::{Family, Tunable};
use crate::world::{World, tests::gpu_with_limits};

/// An op whose passes are tested.
struct Tested {
    /// The name of its kernel that can be tuned.
    name: &'static str,
    /// A step of the op. Its sea covers a part of the ground.
    step: &'static str,
    /// The bytes in one point of a level.
    point_bytes: u32,
}

const ERODE: Tested = Tested { name: "erode", step: "erode base=15", point_bytes: 8 };
const HYDRAULIC: Tested = Tested { name: "hydraulic", step: "hydraulic base=15 strata=3", point_bytes: 16 };

impl Tested {
    fn run(&self, size: Size, backend: &Backend) -> World {
        let mut recipe = Recipe::default();
        recipe.size = Some(size);
        for step in ["noise height=60", self.step] {
            recipe.push(step.parse().unwrap()).unwrap();
        }
        World::run(&recipe, backend).unwrap()
    }

    /// Runs the op on a GPU. Returns the world, and the number of dispatches that took tiles.
    fn run_counting_tiles(&self, size: Size, gpu: &Gpu) -> (World, u64) {
        gpu.start_trace();
        let world = self.run(size, &Backend::Gpu(gpu.clone()));
        let tiles = gpu.take_trace().pipelines.into_iter().filter(|used| used.key.entry == "tiles");
        (world, tiles.map(|used| used.dispatches).sum())
    }

    /// Checks each shape against the twin: in one band, and in bands from a binding of `bound_rows` rows of the grid.
    fn check(&self, size: Size, bound_rows: u32, shapes: &[Shape]) {
        let expected = outcome(self.run(size, &Backend::Cpu)).unwrap();
        let binding = u64::from(bound_rows * size.width * self.point_bytes);
        let gpus =
            [Gpu::new().unwrap(), gpu_with_limits(|limits| limits.max_storage_buffer_binding_size = binding)];
        for &shape in shapes {
            let [whole, in_bands] = gpus.each_ref().map(|gpu| {
                let (world, tiles) = self.run_counting_tiles(size, &self.kernel().with_shape(gpu, shape));
                assert_eq!(outcome(world).unwrap(), expected, "{size}, {shape}");
                tiles
            });
            if shape.sharing == Sharing::Nothing {
                assert_eq!([whole, in_bands], [0, 0], "{size}, {shape}");
            } else {
                assert!(0 < whole && whole < in_bands, "{size}, {shape}: {whole} and {in_bands} dispatches");
            }
        }
    }

    fn kernel(&self) -> &'static Tunable {
        Tunable::named(self.name).unwrap()
    }

    /// Checks the extreme shapes of every family on a small grid, whose sides are no multiple of any tile's.
    fn check_extreme_shapes(&self) {
        let shapes = Vec::from_iter(self.kernel().families.iter().flat_map(extreme_shapes));
        self.check(Size { width: 19, height: 67 }, 56, &shapes);
    }

    /// Checks a card's shape on a grid that has both small levels and a large one, whose tiles differ.
    fn check_large_level(&self) {
        let shape = (self.kernel().shape)(&Gpu::new().unwrap().shaped_as_card().tuning);
        self.check(Size { width: 29, height: 1401 }, 300, &[shape]);
    }
}

/// The shapes of a family in which each number has its first value or its last.
fn extreme_shapes(family: &Family) -> Vec<Shape> {
    let mut shapes = vec![family.start];
    for (field, values) in family.choices() {
        let with_each_end = |mut shape: Shape| {
            [values[0], values[values.len() - 1]].map(|value| {
                *field(&mut shape) = value;
                shape
            })
        };
        shapes = shapes.into_iter().flat_map(with_each_end).collect();
        shapes.dedup();
    }
    shapes
}

#[test]
fn erode_equals_its_twin_in_the_extreme_shapes_of_every_family() {
    ERODE.check_extreme_shapes();
}

#[test]
fn hydraulic_equals_its_twin_in_the_extreme_shapes_of_every_family() {
    HYDRAULIC.check_extreme_shapes();
}

#[test]
fn erode_equals_its_twin_in_the_tiles_of_a_large_level() {
    ERODE.check_large_level();
}

#[test]
fn hydraulic_equals_its_twin_in_the_tiles_of_a_large_level() {
    HYDRAULIC.check_large_level();
}

#[test]
fn a_card_takes_many_passes_in_each_dispatch() {
    let card = Gpu::new().unwrap().shaped_as_card();
    // At this size, `erode` takes 608 passes and `hydraulic` 330.
    for (op, most) in [(ERODE, 81), (HYDRAULIC, 63)] {
        let (_, dispatches) = op.run_counting_tiles(Size::square(256), &card);
        assert!((1..=most).contains(&dispatches), "{}: {dispatches}", op.name);
    }
}
