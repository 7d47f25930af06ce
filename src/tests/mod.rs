//! Tests that need the crate's private parts and span all its layers. A new op needs no edit in any of them.

mod coverage;
mod erosion;
mod kernel_inputs;
mod random_recipes;
mod support;
mod translations;
pub mod twins;
mod variations;
