//! The arguments that `run` and `view` share: a recipe, where it runs, its outputs and its view.

use std::path::PathBuf;

use super::backend::BackendChoice;
use super::recipe_args::RecipeArgs;
use crate::base::{Monitor, Result, refuse};
use crate::export::{Exporter, Given, Subject};
use crate::formats::Options;
use crate::render::{Textures, View};

#[derive(clap::Args)]
pub struct Work {
    #[command(flatten)]
    pub recipe: RecipeArgs,
    /// Where the kernels run; auto takes a hardware GPU or else the CPU, but in the viewer any adapter
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    pub backend: BackendChoice,

    #[arg(short, long = "output", value_name = "[LAYER=]FILE", help = output_help(), help_heading = "Outputs")]
    pub outputs: Vec<PathBuf>,
    /// Prints a line of JSON for each run, with digests and times
    #[arg(long, help_heading = "Outputs")]
    pub json: bool,
    #[command(flatten, next_help_heading = "Outputs")]
    pub options: Given<Options>,

    #[command(flatten, next_help_heading = "View")]
    pub view: Given<View>,
    /// Your own three PNGs for the ground
    #[arg(long, value_name = "GRASS,SLOPE,ROCK", value_delimiter = ',', help_heading = "View")]
    pub textures: Vec<PathBuf>,
}

/// The help of `-o`, with a line for each format.
fn output_help() -> String {
    let mut help = String::from(
        "Writes a file or a folder; may be repeated. Without LAYER=, it is the layer that changed last and has the \
         format. field:NAME= writes a named field in any format of height. {floor} in the name gives a file for each \
         floor of a dungeon, and {NAME} is a variable's value. LAYER=- prints a layer that is text.",
    );
    for subject in Subject::all() {
        let mut name = subject.name();
        for (extensions, holds) in subject.formats() {
            let form =
                if extensions.is_empty() { "a folder".into() } else { format!(".{}", extensions.join(" .")) };
            help += &format!("\n  {name:<10} {form:<11} {holds}");
            // A subject is named only on its first line.
            name = "";
        }
    }
    help
}

impl Work {
    /// The exporter with these options. It reads the tileset and the textures now, so that a bad one is refused before
    /// the work.
    pub fn exporter(&self, monitor: &Monitor) -> Result<Exporter> {
        let mut options = self.options.applied_to(Options::default())?;
        options.tileset.open(&options.files)?;
        options.monitor = monitor.clone();
        options.kept = self.inputs(&options);
        let textures = match &self.textures[..] {
            [] => None,
            [grass, slope, rock] => Some(Textures::open([grass, slope, rock])?),
            _ => refuse!("--textures takes three files: grass, slope and rock"),
        };
        Ok(Exporter { options, textures, renderer: None, overlay: None })
    }

    /// The files that the arguments name to be read. Those that the steps read are not among them.
    pub fn inputs(&self, options: &Options) -> Vec<PathBuf> {
        let mut inputs = self.recipe.inputs();
        inputs.extend(options.tileset.image.clone());
        inputs.extend_from_slice(&self.textures);
        inputs
    }
}
