//! Warnings about options that were given, and that no output of the run reads.

use std::path::Path;

use super::flags::flag_name;
use super::work::Work;
use crate::export::{Given, Subject};
use crate::formats::Options;
use crate::formats::setting::{Settable, Setting};
use crate::render::View;

/// A warning for each option that is ignored. `options` and `view` are those that the arguments give.
pub fn warnings(work: &Work, options: &Options, view: &View, outputs: &[(Subject, &Path)]) -> Vec<String> {
    let read = Vec::from_iter(outputs.iter().flat_map(|(subject, path)| subject.options(path, view)));
    let mut warnings =
        ignored(&work.options, options, |setting| read.iter().any(|each| each.name == setting.name));

    let draws = outputs.iter().any(|(subject, _)| subject.is_drawn());
    warnings.extend(ignored(&work.view, view, |_| draws));
    if !draws && !work.textures.is_empty() {
        warnings.push(warning("textures", "a view or a sheet"));
    }
    warnings
}

/// A warning for each of the `given` settings that no output reads, or that the other `values` leave with no effect.
/// A setting that was given its default draws none, since the run is then as the user asked.
fn ignored<T: Settable>(given: &Given<T>, values: &T, is_read: impl Fn(&Setting<T>) -> bool) -> Vec<String> {
    let mut warnings = Vec::new();
    for (setting, value) in &given.0 {
        let is_used = is_read(setting) && (setting.has_effect)(values);
        if !is_used && *value != setting.default_value() {
            warnings.push(warning(&flag_name(setting), setting.only_for));
        }
    }
    warnings
}

fn warning(flag: &str, only_for: &str) -> String {
    format!("--{flag} is ignored: it is only for {only_for}")
}
