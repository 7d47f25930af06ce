//! Working out where a heightmap lies, from what the file says and what its sidecars say.
//!
//! A place has two parts: a *transform* from pixels to coordinates, and the *coordinate system* that those are
//! in. Each is taken from the first source in its column that gives it:
//!
//! | transform | coordinate system |
//! |---|---|
//! | `<GeoTransform>` in the `.aux.xml` | `<SRS>` in the `.aux.xml` |
//! | the file itself | the file itself |
//! | the world file | the `.prj` |
//!
//! A *world file* is six lines of text: the step in x and y for one pixel along a row, the step for one pixel
//! down a column, and the coordinates of the middle of the first pixel. GDAL's `<GeoTransform>` is the same
//! numbers in another order, and gives that pixel's outer corner. A `.prj` is well-known text or Arc/Info's
//! keywords.
//!
//! A file of ours records its own scale, so its sidecars are ignored.

use std::path::Path;

use glam::{DAffine2, DVec2};

use super::input::Input;
use super::keywords::Keywords;
use super::samples::Samples;
use super::system::System;
use super::{GeoKeys, Georeference, decimal, sidecars};
use crate::base::{Result, files};

/// The elements of an `.aux.xml` that change a file's place or its heights.
const CORRECTING_ELEMENTS: [&str; 6] = ["GeoTransform", "SRS", "Scale", "Offset", "NoDataValue", "UnitType"];

/// The text of the first XML element that has this name, unless it is empty.
fn element<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = xml.split_once(&format!("<{name}"))?.1.split_once('>')?;
    Some(rest.split_once('<')?.0.trim()).filter(|text| !text.is_empty())
}

/// Parses the six numbers of a transform. If the words are anything else, it adds a warning that calls them `name`.
fn six_numbers<'a>(
    words: impl Iterator<Item = &'a str>,
    name: &str,
    warnings: &mut Vec<String>,
) -> Option<[f64; 6]> {
    let numbers: Option<Vec<f64>> = words.map(|word| decimal::parse(word.trim())).collect();
    let six = numbers.and_then(|all| all.try_into().ok());
    if six.is_none() {
        warnings.push(format!("its {name} is not six numbers, and was ignored"));
    }
    six
}

/// The transform that the text of an `.aux.xml` gives, if it gives one.
fn aux_transform(aux: &str, warnings: &mut Vec<String>) -> Option<DAffine2> {
    let words = element(aux, "GeoTransform")?.split(',');
    let [x, x_per_column, x_per_row, y, y_per_column, y_per_row] =
        six_numbers(words, "GeoTransform", warnings)?;
    Some(DAffine2::from_cols_array(&[x_per_column, y_per_column, x_per_row, y_per_row, x, y]))
}

/// Whether the sidecar at `path` would change a file's place or its heights. `aux` is the text of its `.aux.xml`.
fn is_correction(path: &Path, aux: &str) -> bool {
    match &*files::extension(path) {
        // GDAL writes an `.aux.xml` of statistics beside any file that it shows.
        "xml" => CORRECTING_ELEMENTS.iter().any(|name| element(aux, name).is_some()),
        // Overviews are smaller copies, for display.
        "ovr" => false,
        _ => true,
    }
}

impl Input<'_> {
    /// The transform that the file's world file gives, if it has one.
    fn world_file(&self, warnings: &mut Vec<String>) -> Result<Option<DAffine2>> {
        let [short, long] = sidecars::world_extensions(self.path);
        for extension in [short.as_str(), long.as_str(), "wld"] {
            if let Some(bytes) = self.sidecar(extension)? {
                let numbers = six_numbers(files::text(&bytes).split_whitespace(), "world file", warnings);
                let corner_to_middle = DAffine2::from_translation(DVec2::splat(-0.5));
                return Ok(numbers.map(|numbers| DAffine2::from_cols_array(&numbers) * corner_to_middle));
            }
        }
        Ok(None)
    }

    /// The system that a `.prj` gives, as well-known text or as Arc/Info's keywords.
    fn projection_file(&self, warnings: &mut Vec<String>) -> Result<Option<System>> {
        let Some(bytes) = self.sidecar("prj")? else { return Ok(None) };
        let text = files::text(&bytes);
        let keys = GeoKeys::of_wkt(&text);
        if !keys.is_empty() {
            return Ok(Some(keys.into()));
        }
        let problem = match System::of_arc_info(&Keywords::of_esri(&text)) {
            Ok(Some(system)) => return Ok(Some(system)),
            Ok(None) => "its .prj is not well-known text or Arc/Info's keywords".into(),
            Err(error) => format!("in its .prj, {error}"),
        };
        warnings.push(format!("{problem}, so its units were not read: check cell_size and unit"));
        Ok(None)
    }

    /// Whether a world file or an `.aux.xml` gives the file a place.
    pub(super) fn has_world_place(&self) -> bool {
        let aux = self.appended_sidecar("aux.xml").ok().flatten().unwrap_or_default();
        element(&files::text(&aux), "GeoTransform").is_some()
            || matches!(self.world_file(&mut Vec::new()), Ok(Some(_)))
    }

    /// Sets the georeference of a file of ours by what it says itself. Any sidecar was made for some other
    /// file, so one that would have changed something gets a warning.
    fn locate_ours(&self, samples: &mut Samples) {
        if let Some(description) = &samples.description {
            samples.georeference = Some(Georeference::local(samples.size, description.spacing()));
        } else if let Some(transform) = samples.transform {
            samples.locate(transform, samples.keys.clone());
        }

        let aux = self.appended_sidecar("aux.xml").ok().flatten().unwrap_or_default();
        let aux = files::text(&aux);
        for path in sidecars::of_file(self.files, self.path) {
            if is_correction(&path, &aux) {
                let sidecar = path.display();
                samples
                    .warnings
                    .push(format!("terrakiln wrote it with its own scale, so {sidecar} was ignored"));
            }
        }
    }

    /// Sets the georeference of the samples, by what the file and its sidecars say. They get none if nothing
    /// gives a transform.
    pub(super) fn locate(&self, samples: &mut Samples) -> Result<()> {
        let size = samples.size;
        if let Some(old) =
            samples.description.take_if(|old| [old.width, old.height] != [size.width, size.height])
        {
            let problem = format!("it was {}x{} when terrakiln wrote it", old.width, old.height);
            samples.warnings.push(format!("{problem}, so its cell size is not known: give cell_size"));
        }
        if samples.is_ours() {
            self.locate_ours(samples);
            return Ok(());
        }
        let aux = self.appended_sidecar("aux.xml")?.unwrap_or_default();
        let aux = files::text(&aux);
        let corrected =
            if samples.has_coordinates { None } else { aux_transform(&aux, &mut samples.warnings) };
        let mut transform = corrected.or(samples.transform);
        if transform.is_none() {
            transform = self.world_file(&mut samples.warnings)?;
        }
        let Some(mut transform) = transform else { return Ok(()) };
        if samples.full_scale.is_some() && samples.recorded_range.is_none() && !self.settings.gives_range() {
            let problem = "a file beside it gives its place, which is not used while its heights are unknown";
            samples.warnings.push(format!("{problem}: give low and high, or numbers=heights"));
            samples.has_unused_place = true;
            return Ok(());
        }
        let mut keys = match element(&aux, "SRS") {
            Some(wkt) => GeoKeys::of_wkt(wkt),
            None => samples.keys.clone(),
        };
        if (samples.keys.is_empty() || keys.is_empty())
            && let Some(system) = self.projection_file(&mut samples.warnings)?
        {
            // An `.aux.xml` comes first for the system, but has no place for Arc/Info's `Zunits`.
            samples.unit = samples.unit.or(system.height_unit);
            if keys.is_empty() {
                transform = system.convert(transform);
                keys = system.keys;
            }
        }
        samples.locate(transform, keys);
        Ok(())
    }
}
