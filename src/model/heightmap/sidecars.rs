//! The files beside a heightmap that say where it lies.

use std::path::{Path, PathBuf};

use glam::{DAffine2, DVec2};

use super::{GeoKeys, Input, Samples};
use crate::base::{Files, Result, files};

/// What GDAL keeps beside a file, and trusts over the file itself.
pub fn overriding(files: &Files, path: &Path) -> impl Iterator<Item = PathBuf> {
    let names = ["aux.xml", "msk", "ovr"].map(|extension| path.with_added_extension(extension));
    names.into_iter().filter(|path| files.0.resolve(path).is_some())
}

/// The text of the first such element.
fn element<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = xml.split_once(&format!("<{name}"))?.1.split_once('>')?;
    Some(rest.split_once('<')?.0.trim()).filter(|text| !text.is_empty())
}

fn six_numbers<'a>(
    words: impl Iterator<Item = &'a str>,
    name: &str,
    warnings: &mut Vec<String>,
) -> Option<[f64; 6]> {
    let numbers: Option<Vec<f64>> = words.map(|word| super::esri::number(word.trim())).collect();
    let six = numbers.and_then(|all| all.try_into().ok());
    warnings.extend(six.is_none().then(|| format!("its {name} is not six numbers, and was ignored")));
    six
}

impl Input<'_> {
    /// A file that describes this one, if it is there. Its name has this extension in place of the file's own.
    fn sidecar(&self, extension: &str) -> Result<Option<Vec<u8>>> {
        let names =
            [extension.to_owned(), extension.to_uppercase()].map(|name| self.path.with_extension(name));
        let found = names.iter().find(|path| self.files.0.resolve(path).is_some());
        found.map(|path| self.files.read(path, files::MAX_BYTES)).transpose()
    }

    /// The same, with the extension after the file's own.
    pub(super) fn appended_sidecar(&self, extension: &str) -> Result<Option<Vec<u8>>> {
        self.sidecar(&format!("{}.{extension}", self.path.extension().unwrap_or_default().display()))
    }

    /// A world file gives the steps, and the middle of the first pixel.
    fn world_file(&self, warnings: &mut Vec<String>) -> Result<Option<DAffine2>> {
        let own = files::extension(self.path);
        let short = String::from_iter(own.chars().take(1).chain(own.chars().last()));
        let names = [short + "w", own + "w", "wld".into()];
        let found = names.iter().find_map(|name| self.sidecar(name).transpose()).transpose()?;
        let Some(bytes) = found else { return Ok(None) };
        let numbers = six_numbers(files::text(&bytes).split_whitespace(), "world file", warnings);
        Ok(numbers.map(|numbers| {
            DAffine2::from_cols_array(&numbers) * DAffine2::from_translation(DVec2::splat(-0.5))
        }))
    }

    /// Puts it on the ground, by what it says itself and what the files beside it do.
    pub(super) fn locate(&self, samples: &mut Samples) -> Result<()> {
        let aux = self.appended_sidecar("aux.xml")?.unwrap_or_default();
        let aux = files::text(&aux);
        let corrected = element(&aux, "GeoTransform").filter(|_| !samples.has_coordinates);
        let corrected =
            corrected.and_then(|text| six_numbers(text.split(','), "GeoTransform", &mut samples.warnings));
        let corrected = corrected.map(|[x, a, b, y, c, d]| DAffine2::from_cols_array(&[a, c, b, d, x, y]));
        let transform = match corrected.or(samples.transform) {
            None => self.world_file(&mut samples.warnings)?,
            stated => stated,
        };
        let Some(transform) = transform else { return Ok(()) };
        if let Some(top) = samples.full_scale.filter(|_| !self.settings.given.contains(&true)) {
            let problem = "a file beside it gives its place, which is not used while its heights are unknown";
            samples
                .warnings
                .push(format!("{problem}: give low and high, as 0 and {top} if its numbers are heights"));
            return Ok(());
        }
        let mut keys = element(&aux, "SRS").map_or_else(|| samples.keys.clone(), GeoKeys::of_wkt);
        if keys.directory.is_empty()
            && let Some(bytes) = self.sidecar("prj")?
        {
            keys = GeoKeys::of_wkt(&files::text(&bytes));
            let unread =
                "its .prj is not well-known text, so its units were not read: check cell_size and unit";
            samples.warnings.extend(keys.directory.is_empty().then(|| unread.into()));
        }
        samples.locate(transform, keys);
        Ok(())
    }
}
