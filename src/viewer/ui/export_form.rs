//! The export dialog's choices: what is written, in which format, and for terrain its size, tiles and range.

use std::path::{Path, PathBuf};

use egui::{DragValue, Ui};

use crate::base::{Fixed, Size, files};
use crate::compute::measure::Extremes;
use crate::export::Subject;
use crate::formats::has_codes;
use crate::ops::{HEIGHT, Layer};
use crate::viewer::state::State;
use crate::viewer::state::exports::{Choices, ExportRequest};
use crate::viewer::state::focus::all_fields;
use crate::viewer::state::shown::can_resize;
use crate::viewer::widgets::{choice, row};

/// The sides that have a button each. They are one more than a power of two, as game engines want.
const PRESET_SIDES: [u32; 6] = [257, 513, 1025, 2049, 4097, 8193];
/// The most tiles across, or down, that the form offers.
const MAX_TILES: u32 = 64;

/// All that the export dialog asks for, apart from the file's name.
#[derive(Clone)]
pub struct ExportForm {
    subject: Subject,
    /// The field to write in place of the heights.
    field: Option<String>,
    choices: Choices,
    /// Whether the range has just been switched on, and is to start as that of the heights.
    wants_range: bool,
}

/// A form, and the file's name that goes with it.
#[derive(Clone)]
pub struct NamedExport {
    pub form: ExportForm,
    pub name: String,
}

/// The subject that is the heights, or a field in their place.
fn heights() -> Subject {
    Subject::Content(Layer::Height.into())
}

/// Whether the recipe makes what a subject needs.
fn can_export(subject: Subject, state: &State) -> bool {
    let is_made = |layer| state.recipe().enabled_steps().any(|step| step.changes(layer));
    let has_named_fields = subject == heights() && all_fields(state.recipe()).len() > 1;
    subject != Subject::Sheet && (subject.layer().is_none_or(is_made) || has_named_fields)
}

impl ExportForm {
    /// What the dialog opens with: the `last` export again if that was of what is now on screen, and otherwise the
    /// layer on screen.
    pub fn next(state: &State, last: Option<&NamedExport>) -> NamedExport {
        let layer = state.shown().layer();
        if let Some(last) = last
            && last.form.field.as_ref().is_none_or(|field| all_fields(state.recipe()).contains(field))
            && last.form.subject.layer().is_none_or(|exported| Some(exported) == layer)
        {
            return last.clone();
        }
        let subject = layer.map_or(Subject::View, |layer| Subject::Content(layer.into()));
        let form = Self { subject, field: None, choices: state.exports().choices(), wants_range: false };
        NamedExport { name: form.suggested_name(state), form }
    }

    /// The request to export what the form says to `path`.
    pub fn request(&self, path: PathBuf) -> ExportRequest {
        ExportRequest { subject: self.subject, field: self.field.clone(), path, choices: self.choices }
    }

    /// A file's name that suits the subject, in its first format.
    fn suggested_name(&self, state: &State) -> String {
        self.suggested_name_with(self.subject.extensions().first().unwrap_or(&""), state)
    }

    /// A file's name that suits the subject and has this extension. Where each of a dungeon's floors needs a file of
    /// its own, it has a place for the floor's number.
    fn suggested_name_with(&self, extension: &str, state: &State) -> String {
        let mut path =
            Path::new(self.field.as_deref().unwrap_or(self.subject.name())).with_extension(extension);
        let has_floors = self.subject.layer() == Some(Layer::Dungeon) && state.world().floors().len() > 1;
        if has_floors && !self.subject.holds_every_floor(&path) {
            path = Path::new("floor-{floor}").with_extension(extension);
        }
        path.to_string_lossy().into()
    }

    /// Shows the form, which may change the file's `name`. Returns whether it suggested a whole new one.
    pub fn show(&mut self, ui: &mut Ui, state: &State, name: &mut String) -> bool {
        let old_subject = self.subject;
        let old_field = self.field.clone();
        ui.horizontal_wrapped(|ui| {
            for subject in Subject::all().filter(|subject| can_export(*subject, state)) {
                ui.selectable_value(&mut self.subject, subject, subject.name());
            }
        });
        if self.subject == heights() {
            self.field_row(ui, state);
        } else {
            self.field = None;
        }
        let is_name_new = self.subject != old_subject || self.field != old_field;
        if is_name_new {
            *name = self.suggested_name(state);
        }
        let path = PathBuf::from(&*name);
        row(ui, "Format", "", |ui| {
            for extension in self.subject.extensions() {
                let is_current = files::extension(&path) == extension;
                if ui.selectable_label(is_current, format!(".{extension}")).clicked() {
                    let is_suggested = *name == self.suggested_name_with(&files::extension(&path), state);
                    *name = if is_suggested {
                        self.suggested_name_with(extension, state)
                    } else {
                        path.with_extension(extension).to_string_lossy().into()
                    };
                }
            }
            if self.subject.extensions().is_empty() {
                ui.weak("a folder");
            }
        });
        if let (Subject::Content(content), Some(Layer::Height)) = (self.subject, self.subject.layer()) {
            if can_resize(state.recipe()) {
                self.size_row(ui, state);
            }
            self.tiles_row(ui);
            if has_codes(content, &path) {
                self.range_row(ui);
            }
        }
        is_name_new
    }

    /// Shows the list of fields, if there are any besides the heights.
    fn field_row(&mut self, ui: &mut Ui, state: &State) {
        let fields = all_fields(state.recipe());
        if fields.len() == 1 {
            return;
        }
        let names = Vec::from_iter(fields.iter().map(String::as_str));
        let current = names.iter().position(|name| *name == self.field.as_deref().unwrap_or(HEIGHT));
        if let Some(index) =
            row(ui, "Field", "Written as the heights would be", |ui| choice(ui, &names, current))
        {
            self.field = (names[index] != HEIGHT).then(|| names[index].into());
        }
    }

    fn size_row(&mut self, ui: &mut Ui, state: &State) {
        let own_side = state.recipe().grid_size().unwrap_or_default().sides().max_element();
        let mut side = self.choices.side.unwrap_or(own_side);
        row(ui, "Size", "Points on the longer side. The recipe runs again on the same ground", |ui| {
            ui.add(DragValue::new(&mut side).range(2..=Size::MAX_HEIGHTS_SIDE));
            for usual in PRESET_SIDES {
                ui.selectable_value(&mut side, usual, usual.to_string());
            }
        });
        self.choices.side = (side != own_side).then_some(side);
    }

    fn tiles_row(&mut self, ui: &mut Ui) {
        row(ui, "Tiles", "Across and down", |ui| {
            for count in &mut self.choices.tiles {
                ui.add(DragValue::new(count).range(1..=MAX_TILES).speed(0.05));
            }
        });
    }

    fn range_row(&mut self, ui: &mut Ui) {
        row(ui, "Range", "The heights of the lowest and the highest of 16 bits", |ui| {
            let mut is_on = self.choices.range.is_some();
            if ui.checkbox(&mut is_on, "").changed() {
                self.wants_range = is_on;
                self.choices.range = None;
            }
            if let Some([low, high]) = &mut self.choices.range {
                ui.add(DragValue::new(low));
                ui.add(DragValue::new(high));
            } else {
                ui.weak("from the lowest to the highest");
            }
        });
    }

    /// If the range has just been switched on, sets it to the whole numbers around the heights on screen. This is not
    /// done in the layout, which cannot wait for the GPU.
    pub async fn measure_range(&mut self, state: &State) {
        if std::mem::take(&mut self.wants_range) {
            let extremes = state.world().fork(&Default::default()).measure(&Extremes, HEIGHT).await;
            let [low, high] = extremes.map_or([0.0; 2], |extremes| extremes.map(Fixed::to_f64));
            self.choices.range = Some([low.floor(), high.ceil().max(low.floor() + 1.0)]);
        }
    }
}
