//! Makes an island map with the library, prints it and saves its heights.
//!
//! `cargo run --example islands -- islands.png`

use terrakiln::{Backend, Layer, Recipe, Size, World, formats, steps};

fn main() -> terrakiln::Result<()> {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.seed) = (Some(Size::new(78, 24)?), 7);
    recipe.push(steps::cells().density(0.5).build()?)?;
    recipe.push(steps::islands().steps(6).build()?)?;
    recipe.push(steps::smooth().passes(2).build()?)?;
    let mut world = World::run(&recipe, &Backend::auto())?;

    let heights = world.heights()?;
    for y in 0..heights.size().height() {
        let shade = |x| [' ', '.', 'o', '#'][(heights.get(x, y) * 3.99) as usize];
        println!("{}", String::from_iter((0..heights.size().width()).map(shade)));
    }
    match std::env::args_os().nth(1) {
        Some(path) => formats::save(&mut world, Layer::Height, path, &formats::Options::default()).map(drop),
        None => Ok(()),
    }
}
