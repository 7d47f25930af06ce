//! A kernel with as many inputs as one may have: four fields of different sizes, and a list.

use pollster::block_on;

use super::support::{SIZE, backends};
use crate::base::{Grid, Monitor, Packing, Result, Size};
use crate::compute::{Executor, Kernel, Shader, Uniform, cpu};

/// The shader of [`Mix`].
macro_rules! mix {
    ($sign:literal) => {
        Shader {
            name: $sign,
            text: concat!(
                "#import common/field\n#import common/points\n",
                "#input 0 first\n#input 1 next\n#input 2 middle\n#input 3 last\n",
                "@group(0) @binding(LIST) var<storage, read> list: array<i32>;
                fn new_value(at: vec2<u32>, unused: i32) -> i32 {
                    let values = vec4(first[input_index(0u, at)], next[input_index(1u, at)],
                        middle[input_index(2u, at)], last[input_index(3u, at)]);
                    return dot(values, vec4(list[0], list[1], list[2], list[3])) * ",
                $sign,
                "; }"
            ),
        }
    };
}

/// Weighs four fields by a list. Each sign has a shader of its own, with the same entry point.
struct Mix<const SIGN: i32>([u32; 4]);

impl<const SIGN: i32> Uniform for Mix<SIGN> {}

impl<const SIGN: i32> Kernel for Mix<SIGN> {
    const SHADER: Shader = if SIGN > 0 { mix!("1") } else { mix!("-1") };

    fn list(&self) -> &[u32] {
        &self.0
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let inputs = job.inputs;
        job.points(|at, _| -> i32 { (0..4).map(|n| SIGN * inputs[n].at(at) * self.0[n] as i32).sum() })
    }
}

#[test]
fn a_kernel_may_read_four_fields_and_a_list_and_share_its_entry_name() {
    let [cpu, whole, banded] = backends().map(|backend| {
        let mut executor = Executor::new(&backend, &Monitor::default()).unwrap();
        let inputs = [1, 2, 3, 4].map(|index| {
            // Each has a pitch of its own.
            let size = Size { width: SIZE.width + 8 * index, ..SIZE };
            let words = (0..size.area() as u32).map(|at| at * at % (1000 + index)).collect();
            block_on(executor.upload("input", &Grid { size, format: Packing::WORD, words })).unwrap()
        });
        let plus = block_on(executor.make(&Mix::<1>([2, 3, 5, 7]), &inputs.each_ref(), SIZE));
        let minus = block_on(executor.make(&Mix::<-1>([2, 3, 5, 7]), &inputs.each_ref(), SIZE));
        [plus, minus].map(|field| block_on(field.unwrap().read()).unwrap().digest())
    });
    assert_eq!([&whole, &banded], [&cpu; 2]);
}
