// What kernels report to the host. All zeros is the empty state of every field.
struct Status {
    population_low: atomic<u32>,
    population_high: atomic<u32>,
    // The distance of the lowest height below the highest possible, and the reverse.
    deepest: atomic<u32>,
    tallest: atomic<u32>,
    // The complement of the fewest cells between a live one and the border.
    nearness: atomic<u32>,
    differs: atomic<u32>,
    saturated: atomic<u32>,
}

@group(0) @binding(5) var<storage, read_write> status: Status;
