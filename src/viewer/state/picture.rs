//! What thumbnails and variations share: a small picture, and the coarser grid that it may be made on.

use std::cell::OnceCell;
use std::sync::Arc;

use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use super::shown::can_resize;
use crate::art::Image;
use crate::recipe::Recipe;

/// A picture that was made in the background. It becomes a texture when it is first shown.
pub struct Picture {
    image: Arc<ColorImage>,
    texture: OnceCell<TextureHandle>,
}

impl From<Image> for Picture {
    fn from(Image { size, pixels }: Image) -> Self {
        let image = ColorImage::from_rgba_unmultiplied(size.map(|side| side as usize), pixels.as_flattened());
        Self { image: image.into(), texture: OnceCell::new() }
    }
}

impl Picture {
    pub fn texture(&self, context: &Context) -> &TextureHandle {
        self.texture
            .get_or_init(|| context.load_texture("picture", self.image.clone(), TextureOptions::LINEAR))
    }
}

/// A recipe that makes the same ground with at most `side` points on its longer side, or `None` if it has cells.
pub(super) fn coarsened(recipe: &Recipe, side: u32) -> Option<Recipe> {
    let mut coarse = can_resize(recipe).then(|| recipe.clone())?;
    if recipe.grid_size().ok()?.sides().max_element() > side {
        coarse.set_detail(side).ok()?;
    }
    Some(coarse)
}
