//! Writing one output of any [`Subject`].

use std::path::Path;

use super::Subject;
use crate::automata::Automaton;
use crate::base::{Result, refuse};
use crate::compute::{Backend, Field, Gpu};
use crate::formats::{self, Forecast, Options};
use crate::ops::Layer;
use crate::recipe::Recipe;
use crate::render::{CellFraming, Guides, Overlay, Renderer, Textures, View};
use crate::world::World;

/// The width and height of a view or of the window, in pixels, if no resolution is given.
pub const DEFAULT_RESOLUTION: [u32; 2] = [1280, 720];

/// Writes outputs, and keeps its renderer from one picture to the next.
pub struct Exporter {
    pub options: Options,
    /// The user's own textures for the ground.
    pub textures: Option<Textures>,
    /// The renderer, once a picture has needed one.
    pub renderer: Option<Renderer>,
    /// What the viewer lays over the ground, for its screenshots.
    pub overlay: Option<Overlay<Field>>,
}

impl Exporter {
    /// The renderer, which is made on first use. A world on the CPU is drawn on the best adapter that there is.
    pub async fn renderer(&mut self, backend: &Backend) -> Result<&mut Renderer> {
        if self.renderer.is_none() {
            let gpu = match backend {
                Backend::Gpu(gpu) => gpu.clone(),
                _ => {
                    let gpu = Gpu::best().await.map_err(|error| error.at("a view needs an adapter"))?;
                    crate::platform::cache::keep_compiled_shaders(&gpu);
                    gpu
                }
            };
            let mut renderer = Renderer::new(&gpu)?;
            if let Some(textures) = &self.textures {
                renderer.use_textures(textures)?;
            }
            self.renderer = Some(renderer);
        }
        Ok(self.renderer.as_mut().expect("it was just made"))
    }

    /// Writes an output of the world that `recipe` made, and gives the lines that tell the user of it. A sheet of one
    /// seed is written as that seed's view.
    pub async fn write(
        &mut self,
        subject: Subject,
        path: &Path,
        recipe: &Recipe,
        world: &mut World,
        view: &View,
    ) -> Result<Vec<String>> {
        if world.has_inputs && (subject == Subject::Recipe || subject.is_film(path)) {
            refuse!(
                Output: "cannot write {}: it is made from the recipe alone, which lacks the given fields and cells",
                path.display()
            );
        }
        let name = match &self.options.field {
            Some(field) => format!("field:{field}"),
            None => subject.name().to_owned(),
        };
        let mut notes = vec![format!("wrote {name} to {}", path.display())];
        match subject {
            Subject::Content(content) if subject.is_film(path) => {
                formats::write_animation(recipe, world.backend(), content.layer(), path, &self.options)
                    .await?;
            }
            Subject::Content(content) => {
                notes.extend(formats::write(world, content, path, &self.options).await?);
                // A later output must not clear these files as left over from an earlier run.
                let format = content.format_at(path).expect("it was just written in that format");
                let paths = (format.paths)(path, &Forecast::of(world), &self.options)?;
                self.options.kept.extend(paths.all().cloned());
            }
            Subject::Recipe => {
                formats::write_recipe(&self.options.files, recipe, path, &[])?;
            }
            Subject::View | Subject::Sheet => self.write_view(path, world, *view).await?,
        }
        Ok(notes)
    }

    async fn write_view(&mut self, path: &Path, world: &mut World, mut view: View) -> Result<()> {
        let size = self.options.resolution.unwrap_or(DEFAULT_RESOLUTION);
        if let Some(floor) = self.options.floor {
            view.floor = floor;
        }
        // On the unbounded plane, cropping moves a flat view to frame the live cells.
        let Automaton { rule, topology } = &world.state.automata().history().latest;
        if self.options.crop
            && view.flat
            && topology.is_unbounded()
            && let Some(board) = world.state.automata().board()
        {
            view =
                CellFraming::new(&view, world.size(), size, rule.is_hexagonal).framed(&view, board.bounds());
        }
        let overlay = self.overlay.clone();
        let mut guides = Guides::default();
        if let Some(overlay) = &overlay {
            guides.overlay = Some(overlay.with_field(overlay.field()));
            guides.subject = Some(Layer::Height);
        }
        let renderer = self.renderer(world.backend()).await?;
        let picture = renderer.picture_async(world, &view, size, &guides).await?;
        formats::save_rgb(path, size, &picture.pixels, &self.options)
    }
}
