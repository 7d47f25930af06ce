//! The recipes of `assets/recipes`, built in.

use super::Recipe;

macro_rules! examples {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../assets/recipes/", $name, ".toml")))),*]
    };
}

impl Recipe {
    /// The name and TOML text of each example recipe.
    pub fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
        examples![
            "alpine",
            "archipelago",
            "canyon",
            "peaks",
            "downs",
            "islands",
            "mixed",
            "life",
            "dungeon",
            "cave",
            "scrap-job",
            "busy-field"
        ]
        .into_iter()
    }
}
