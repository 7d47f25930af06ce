//! Tests that need the crate's private parts and span all its layers.

mod random_recipes;
mod shaders;
