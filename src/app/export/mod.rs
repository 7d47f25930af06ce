//! Writing anything that the command line or the viewer can be asked for.

mod target;

use std::path::Path;

#[cfg(feature = "viewer")]
pub use target::from_home;
pub use target::{SEED, Subject, Target, check_writable};

use crate::base::Result;
use crate::base::files::extension;
use crate::compute::{Backend, Gpu};
use crate::formats::{self, Content, Options};
use crate::recipe::Recipe;
use crate::render::{Renderer, Textures, View};
use crate::world::World;

pub const USUAL_RESOLUTION: [u32; 2] = [1280, 720];

/// Keeps its renderer from one picture to the next.
pub struct Exporter {
    pub options: Options,
    pub textures: Option<Textures>,
    renderer: Option<Renderer>,
}

impl Exporter {
    pub fn new(options: Options, textures: Option<Textures>) -> Self {
        Self { options, textures, renderer: None }
    }

    pub async fn renderer(&mut self, backend: &Backend) -> Result<&mut Renderer> {
        if self.renderer.is_none() {
            let gpu = if let Backend::Gpu(gpu) = backend { Ok(gpu.clone()) } else { Gpu::best().await };
            let mut renderer = Renderer::new(&gpu.map_err(|error| error.at("a view needs an adapter"))?)?;
            self.textures.iter().try_for_each(|textures| renderer.use_textures(textures))?;
            self.renderer = Some(renderer);
        }
        Ok(self.renderer.as_mut().expect("just made"))
    }

    /// Gives what the user should be told. A sheet of one seed is its view.
    pub async fn write(
        &mut self,
        subject: Subject,
        path: &Path,
        recipe: &Recipe,
        world: &mut World,
        view: &View,
    ) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        match subject {
            Subject::Content(Content::Layer(layer)) if extension(path) == "gif" => {
                formats::write_animation(recipe, world.backend(), layer, path, &self.options).await?;
            }
            Subject::Content(content) => notes = formats::write(world, content, path, &self.options).await?,
            Subject::Recipe => drop(formats::write_recipe(&self.options.files, recipe, path, &[])?),
            Subject::View | Subject::Sheet => {
                let size = self.options.resolution.unwrap_or(USUAL_RESOLUTION);
                let picture = self.renderer(world.backend()).await?.picture_async(world, view, size).await?;
                formats::save_rgb(path, size, &picture.pixels, &self.options)?;
            }
        }
        notes.insert(0, format!("wrote {} to {}", subject.name(), path.display()));
        Ok(notes)
    }
}
