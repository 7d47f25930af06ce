//! Prints the seconds that the Rust library takes for the calls that `benches/python.py` makes through Python.
//!
//! The arguments are a recipe's text and a number of calls.

use std::time::Instant;

use terrakiln::{Backend, Layer, Recipe, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [text, calls] = &arguments[..] else { return Err("give a recipe's text and a number".into()) };
    let recipe: Recipe = text.parse()?;
    let call = || {
        let mut world = World::run(&recipe, &Backend::Cpu)?;
        if world.latest_layer() == Some(Layer::Height) {
            std::hint::black_box(world.heights()?.values()?);
        }
        Ok::<_, terrakiln::Error>(())
    };
    // The first call starts the threads, and is not timed.
    call()?;
    let start = Instant::now();
    for _ in 0..calls.parse::<u32>()? {
        call()?;
    }
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
