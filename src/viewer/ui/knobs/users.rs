//! Finding what a knob affects.

use crate::recipe::{Recipe, Step};
use crate::viewer::state::variables::with_followers;
use crate::viewer::state::wording;

/// What reads a variable, itself or through other variables.
pub struct Users {
    /// The index of each step, and what a list calls it.
    pub steps: Vec<(usize, String)>,
    /// The names of the other variables.
    variables: Vec<String>,
    /// Whether one of the map's settings does, such as its sea level.
    has_setting: bool,
}

impl Users {
    pub fn of(recipe: &Recipe, name: &str) -> Self {
        let names = with_followers(recipe, name);
        let is_user = |(_, step): &(usize, &Step)| names.iter().any(|name| step.reads_name(name));
        let titled =
            |(index, step): (usize, &Step)| (index, format!("step {} ({})", index + 1, wording::title(step)));
        Self {
            steps: recipe.steps().iter().enumerate().filter(is_user).map(titled).collect(),
            variables: names[1..].iter().map(|name| name.to_string()).collect(),
            has_setting: recipe
                .setting_formulas()
                .any(|formula| names.iter().any(|name| formula.reads(name))),
        }
    }

    /// A sentence that lists them all.
    pub fn sentence(&self) -> String {
        let mut all = Vec::from_iter(self.steps.iter().map(|(_, title)| title.clone()));
        all.extend(self.variables.iter().map(|name| format!("the knob {name}")));
        all.extend(self.has_setting.then(|| "the map's settings".into()));
        if all.is_empty() { "Nothing uses it yet.".into() } else { format!("Used by {}.", all.join(", ")) }
    }
}
