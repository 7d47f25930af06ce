//! Grows islands with a cellular automaton, prints them as text, and saves their heightmap if a file is named.
//!
//! `cargo run --example islands -- islands.png`

use terrakiln::{Backend, Layer, Recipe, Size, World, formats, steps};

/// The characters for heights from 0, which is the sea floor, to 1, which is the middle of an island.
const SHADES: [char; 4] = [' ', '.', 'o', '#'];

fn main() -> terrakiln::Result<()> {
    let mut recipe = Recipe::default();
    recipe.size = Some(Size::new(78, 24)?);
    recipe.seed = 7;
    recipe.push(steps::cells().density(0.5).build()?)?;
    recipe.push(steps::islands().steps(6).build()?)?;
    recipe.push(steps::smooth().passes(2).build()?)?;
    let mut world = World::run(&recipe, &Backend::auto())?;

    let heights = world.heights()?;
    for y in 0..heights.size().height() {
        let mut row = String::new();
        for x in 0..heights.size().width() {
            let shade = (heights.get(x, y) * SHADES.len() as f64) as usize;
            row.push(SHADES[shade.min(SHADES.len() - 1)]);
        }
        println!("{row}");
    }

    if let Some(path) = std::env::args_os().nth(1) {
        formats::save(&mut world, Layer::Height, path, &formats::Options::default())?;
    }
    Ok(())
}
