//! How things look. The renderer and the file writers both take their pictures and models from here, so they agree.
//!
//! | subject | modules |
//! |---|---|
//! | terrain | [`land`] for its colour and water, [`maps`] for normal and splat maps, [`models`] and [`bridges`] for what stands on it |
//! | dungeons | [`tiles`], the built-in tileset |
//! | asteroid levels | [`SpriteCache`] turns a level into sprites, which the renderer draws on the GPU and [`Canvas`] on the CPU |
//! | any of them, small | `sketch`, for the viewer's thumbnails and variations |

pub mod bridges;
mod canvas;
mod drawing;
mod icons;
mod image;
pub mod land;
pub mod maps;
pub mod models;
mod rock;
#[cfg(any(feature = "viewer", all(feature = "web", target_family = "wasm")))]
pub mod sketch;
mod sprites;
mod surface;
pub mod tiles;

pub use canvas::Canvas;
pub use icons::Icon;
pub use image::{Image, Sprite};
pub use rock::Rock;
pub use sprites::SpriteCache;
