//! Refusing, before any work, outputs that would replace an input, one another or a file of the user's.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::{Subject, Target, check_writable};
use crate::base::{Result, refuse};
use crate::formats::{self, Forecast, Options, names::check_filled, sprites::is_sprite};

/// The digits in the largest seed.
const SEED_DIGITS: usize = 20;

pub struct Outlook<'a> {
    pub outputs: Vec<(Subject, Target)>,
    pub inputs: Vec<PathBuf>,
    pub forecast: Forecast,
    pub options: &'a Options,
}

impl Outlook<'_> {
    /// In looking for clashes, the first seed stands for all those whose number is in no file's name. Only the first
    /// seed's files are compared with those that exist.
    pub fn check(&self, seeds: &RangeInclusive<u64>) -> Result<()> {
        let names = self
            .inputs
            .iter()
            .map(|input| self.key(input))
            .chain(self.outputs.iter().map(|(_, target)| target.path.clone()));
        let numbers = |name: PathBuf| {
            let name = name.to_string_lossy();
            let parts =
                (0..name.len()).flat_map(|start| (1..=SEED_DIGITS).map(move |length| start..start + length));
            Vec::from_iter(parts.filter_map(|part| name.get(part)?.parse().ok()))
        };
        let suspects = names.flat_map(numbers).filter(|seed| seeds.contains(seed));
        BTreeSet::from_iter(suspects.chain([*seeds.start()]))
            .into_iter()
            .try_for_each(|seed| self.check_seed(seed))?;
        for (subject, target) in &self.outputs {
            target.check_replaceable(*subject, *seeds.start(), &self.forecast, self.options)?;
        }
        Ok(())
    }

    /// The same for all that name one file.
    fn key(&self, path: &Path) -> PathBuf {
        let identity = self.options.files.identity(path);
        if cfg!(any(windows, target_os = "macos")) {
            identity.to_string_lossy().to_lowercase().into()
        } else {
            identity
        }
    }

    fn check_seed(&self, seed: u64) -> Result<()> {
        let mut all = Vec::new();
        for (subject, target) in &self.outputs {
            check_filled(&self.options.files, &target.named_for(seed))?;
            let written = target.written(*subject, seed, &self.forecast, self.options)?;
            all.extend(written.into_iter().map(|file| (self.key(&file.path), file, target)));
        }
        let mut first = HashMap::new();
        for (index, (key, ..)) in all.iter().enumerate() {
            first.entry(key.as_path()).or_insert(index);
        }
        let as_sprite = |key: &Path| {
            let index = *first.get(&*key.with_file_name(formats::sprites::name(0)))?;
            (is_sprite(key) && all[index].1.is_common).then_some(index)
        };
        for (index, (key, file, target)) in all.iter().enumerate() {
            let same = [first.get(&**key).copied(), as_sprite(key)].into_iter().flatten();
            let differs = |other: &usize| *other != index && !(file.is_common && all[*other].1.is_common);
            if let Some(other) =
                same.filter(differs).chain(key.parent().and_then(|folder| first.get(folder).copied())).next()
            {
                let name = file.path.display();
                let [one, another] = [all[other].2, target].map(|target| {
                    let named = if let [subject] = target.candidates[..] {
                        format!("{}=", subject.name())
                    } else {
                        String::new()
                    };
                    format!("{named}{}", target.path.display())
                });
                refuse!(
                    "{name} would be written by two outputs, {one} and {another}: give each its own name or folder"
                );
            }
            if file.path != target.named_for(seed) && self.options.files.0.resolve(&file.path).is_some() {
                check_writable(&self.options.files, &file.path)?;
            }
        }
        for input in &self.inputs {
            let key = self.key(input);
            let writer = first.get(&*key).copied().or(as_sprite(&key)).map(|index| &all[index]);
            if let Some((.., target)) = writer.filter(|(_, file, target)| file.path != target.path) {
                let [input, output] = [input, &target.path].map(|path| path.display());
                refuse!("the output {output} would replace {input}, which is an input: write it elsewhere");
            }
        }
        Ok(())
    }
}
