//! The arguments that name a recipe and change it, and the recipe that they give.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::sweep::{Assignment, Sweep, VariableArg};
use crate::base::{Files, Result, Size, files, refuse};
use crate::params::typed_value;
use crate::recipe::{MAX_BYTES, Recipe, parse_seed};

/// The file name that stands for standard input.
const STANDARD_INPUT: &str = "-";

#[derive(clap::Args)]
pub struct RecipeArgs {
    /// A recipe, a pattern, a heightmap, a dungeon or a level; - for a recipe on standard input; or an example: valley,
    /// volcano, fjord, delta, mesa, village, alpine, archipelago, canyon, peaks, downs, islands, mixed, life, crypt,
    /// dungeon, cave, scrap-job, busy-field or campaign
    #[arg(value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// More heightmaps, which are joined to the first as the tiles of one ground
    #[arg(value_name = "TILE")]
    more_tiles: Vec<PathBuf>,
    /// The grid's size, in place of the recipe's. With an extent, N is the longer side and the shape stays
    #[arg(long, value_name = "N|WxH", allow_hyphen_values = true, value_parser = SizeArg::parse)]
    pub size: Option<SizeArg>,
    /// The seed, in place of the recipe's
    #[arg(long, value_name = "N", value_parser = parse_seed, allow_hyphen_values = true)]
    seed: Option<u64>,
    /// Appends a step; may be repeated. `terrakiln ops` lists them
    #[arg(long = "step", value_name = "'OP key=value …'")]
    pub steps: Vec<String>,
    /// Changes a parameter of step N, counted from 1; may be repeated. With no value it takes its default
    #[arg(long = "set", value_name = "N.KEY=VALUE")]
    changes: Vec<String>,
    /// Sets a variable; may be repeated. A..B runs each whole number and A,B,C each value, filling {NAME} in the outputs'
    /// names
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = VariableArg::parse)]
    pub variables: Vec<VariableArg>,
    /// The length of the longer side, in the unit of the heights. --size then changes only the detail
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true, conflicts_with = "cell_size")]
    extent: Option<f64>,
    /// The distance between neighbouring points, in the unit of the heights
    #[arg(long, value_name = "DISTANCE", allow_hyphen_values = true)]
    cell_size: Option<f64>,
    /// The height up to which water is drawn
    #[arg(long, value_name = "HEIGHT", allow_hyphen_values = true)]
    sea_level: Option<f64>,
}

/// The value of `--size`.
#[derive(Clone, Copy)]
pub struct SizeArg {
    size: Size,
    /// Whether it was typed as `N` and not as `WxH`, so that it can be the longer side of a grid that keeps its shape.
    is_one_number: bool,
}

impl SizeArg {
    fn parse(text: &str) -> Result<Self> {
        Ok(Self { size: text.parse()?, is_one_number: text.trim().parse::<u32>().is_ok() })
    }
}

/// The recipe that the arguments give.
pub struct Opened {
    pub recipe: Recipe,
    /// Whether it was read from a recipe's file. It may instead be an example, or load a file of another kind.
    pub is_recipe_file: bool,
}

impl RecipeArgs {
    /// The files that the arguments name to be read. Those that the steps read are not among them.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = Vec::new();
        if !self.is_example_or_piped() {
            inputs.extend(self.file.clone());
        }
        inputs.extend_from_slice(&self.more_tiles);
        inputs
    }

    /// Opens the named recipe, and makes the changes that the other arguments ask for. No variable may have several values.
    pub fn open(&self) -> Result<Opened> {
        let [assignment] = &Sweep::new(&self.variables, None)?.assignments()[..] else {
            refuse!("--var can have several values only in `terrakiln run`");
        };
        let opened = self.open_unchanged()?;
        Ok(Opened { recipe: self.changed(&opened.recipe, assignment)?, ..opened })
    }

    /// The example's text, if the first argument names one. A file of the same name comes first.
    fn example(&self) -> Option<&'static str> {
        let word = self.file.as_ref()?;
        if word.is_file() {
            return None;
        }
        let (_, text) = Recipe::examples().find(|(name, _)| word.as_os_str().eq_ignore_ascii_case(name))?;
        Some(text)
    }

    fn is_example_or_piped(&self) -> bool {
        self.example().is_some() || self.file.as_deref() == Some(Path::new(STANDARD_INPUT))
    }

    /// Refuses a word after the first file that cannot be another tile.
    fn check_more_tiles(&self) -> Result<()> {
        for tile in &self.more_tiles {
            let word = tile.display();
            if !tile.exists() && word.to_string().contains('=') {
                refuse!("unexpected argument `{word}`: put a step and its parameters in one pair of quotes");
            }
            if self.is_example_or_piped() {
                refuse!("unexpected argument `{word}`: only heightmaps can be given several at once");
            }
        }
        Ok(())
    }

    /// Opens the named recipe as it is.
    pub fn open_unchanged(&self) -> Result<Opened> {
        self.check_more_tiles()?;
        let Some(path) = &self.file else {
            return Ok(Opened { recipe: Recipe::default(), is_recipe_file: false });
        };
        if let Some(text) = self.example() {
            return Ok(Opened { recipe: text.parse()?, is_recipe_file: false });
        }
        if path == STANDARD_INPUT {
            let recipe = piped_recipe().map_err(|error| error.at("standard input"))?;
            return Ok(Opened { recipe, is_recipe_file: false });
        }
        if path.extension().is_none() && !path.exists() {
            let examples = Vec::from_iter(Recipe::examples().map(|(name, _)| name)).join(", ");
            let commands = super::command_names();
            refuse!(UnknownName: "`{}` is not a file, a command ({commands}) or an example ({examples})", path.display());
        }
        let (recipe, is_recipe_file) = Recipe::for_files(&Files::default(), &self.inputs())?;
        Ok(Opened { recipe, is_recipe_file })
    }

    /// A recipe with these values for its variables, and with the changes that the other arguments ask for.
    pub fn changed(&self, original: &Recipe, assignment: &Assignment) -> Result<Recipe> {
        let mut recipe = original.clone();
        set_variables(&mut recipe, assignment).map_err(|error| error.at("--var"))?;
        self.change(&mut recipe)?;
        if let Some((name, _)) =
            assignment.iter().find(|(name, _)| !recipe.reads_name(name) && original.variable(name).is_none())
        {
            original.check_declares(name).map_err(|error| error.at("--var"))?;
        }
        Ok(recipe)
    }

    fn change(&self, recipe: &mut Recipe) -> Result<()> {
        if let Some(seed) = self.seed {
            recipe.seed = seed;
        }
        if let Some(distance) = self.cell_size {
            recipe.set_cell_size(distance)?;
        }
        if let Some(length) = self.extent {
            recipe.set_extent(length)?;
        }
        if self.sea_level.is_some() {
            recipe.set_sea_level(self.sea_level)?;
        }
        for text in &self.steps {
            let pushed = text.parse().and_then(|step| recipe.push(step));
            pushed.map_err(|error| error.at(format_args!("--step '{text}'")))?;
        }
        if !self.changes.is_empty() {
            recipe.set(self.changes.iter().map(String::as_str)).map_err(|error| error.at("--set"))?;
        }
        if let Some(SizeArg { size, is_one_number }) = self.size {
            if is_one_number && recipe.extent().is_some() {
                recipe.set_detail(size.width)?;
            } else {
                recipe.size = Some(size);
            }
        }
        recipe.bind()
    }
}

/// Gives variables their values as they were typed, and adds any that the recipe lacks, for the steps of `--step`.
fn set_variables(recipe: &mut Recipe, assignment: &Assignment) -> Result<()> {
    for (name, text) in assignment {
        let has_choices = recipe.variable(name).is_some_and(|variable| !variable.choices.is_empty());
        recipe.write_variables_unbound([(
            *name,
            if has_choices { (*text).into() } else { typed_value(text) },
        )])?;
    }
    recipe.follow_setting_formulas()?;
    if !assignment.is_empty() {
        check_sorts(recipe, assignment)?;
    }
    Ok(())
}

/// Refuses a value of another sort than its variable had when the recipe was last bound. That is likely a slip:
/// `town=0.3,0.6` is two numbers, and not a place.
fn check_sorts(recipe: &Recipe, assignment: &Assignment) -> Result<()> {
    let scope = recipe.current_scope()?;
    for (name, text) in assignment {
        if let (Some(old), Some(new)) = (recipe.value_of(name), scope.get(name))
            && old.sort() != new.sort()
        {
            refuse!(
                "{name} is {}, such as {:.80}, and {text} is {}",
                old.sort(),
                old.to_string(),
                new.sort()
            );
        }
    }
    Ok(())
}

/// Reads a recipe from standard input.
fn piped_recipe() -> Result<Recipe> {
    let mut bytes = Vec::new();
    match std::io::stdin().take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(count) if count > MAX_BYTES => {
            refuse!(OverLimit: "a recipe may be at most {} MiB", MAX_BYTES >> 20)
        }
        Ok(_) => files::text(&bytes).parse(),
        Err(error) => refuse!(BadFile: "{error}"),
    }
}
