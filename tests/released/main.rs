//! The recipes that each release saved still give their values.

mod examples;
mod recipes;
