//! The export dialog's choices: what is written, in which format, and for terrain its size, tiles and range.

use std::path::PathBuf;

use egui::{DragValue, Ui};

use super::State;
use crate::base::{Fixed, Size, files};
use crate::compute::measure::Extremes;
use crate::export::Subject;
use crate::formats::has_codes;
use crate::ops::{HEIGHT, Layer};
use crate::viewer::state::export::Choices;
use crate::viewer::widgets::{choice, row};

const USUAL_SIDES: [u32; 6] = [257, 513, 1025, 2049, 4097, 8193];
const MOST_TILES: u32 = 64;

#[derive(Clone)]
pub struct Export {
    pub subject: Subject,
    pub field: Option<String>,
    pub choices: Choices,
    /// Whether the range has just been switched on, and is to start as that of the heights.
    wants_range: bool,
}

fn usual_name(subject: Subject, field: Option<&str>, state: &State) -> String {
    let has_floors = subject.layer() == Some(Layer::Dungeon) && state.world().floors().len() > 1;
    let name = PathBuf::from(if has_floors { "floor-{floor}" } else { field.unwrap_or(subject.name()) });
    name.with_extension(subject.extensions().first().unwrap_or(&"")).to_string_lossy().into()
}

fn exists(subject: Subject, state: &State) -> bool {
    let is_made = |layer| state.recipe().enabled_steps().any(|step| step.changes(layer));
    let has_fields =
        subject == Subject::Content(Layer::Height.into()) && state.fields_before(usize::MAX).len() > 1;
    subject != Subject::Sheet && (subject.layer().is_none_or(is_made) || has_fields)
}

impl Export {
    /// The last again with its file's name, if that was of what is now on screen.
    pub fn next(state: &State, last: Option<(Self, String)>) -> (Self, String) {
        let choices = state.storing.choices;
        let is_alike = |(last, _): &(Self, String)| {
            let has_field =
                last.field.as_ref().is_none_or(|field| state.fields_before(usize::MAX).contains(field));
            has_field && last.subject.layer().is_none_or(|layer| Some(layer) == state.subject())
        };
        last.filter(is_alike).unwrap_or_else(|| {
            let subject = state.subject().map_or(Subject::View, |layer| Subject::Content(layer.into()));
            (Self { subject, field: None, choices, wants_range: false }, usual_name(subject, None, state))
        })
    }

    /// Says whether it offered a new `name`.
    pub fn show(&mut self, ui: &mut Ui, state: &State, name: &mut String) -> bool {
        let before = (self.subject, self.field.clone());
        ui.horizontal_wrapped(|ui| {
            for subject in Subject::all().filter(|subject| exists(*subject, state)) {
                ui.selectable_value(&mut self.subject, subject, subject.name());
            }
        });
        let fields = state.fields_before(usize::MAX);
        if self.subject != Subject::Content(Layer::Height.into()) {
            self.field = None;
        } else if fields.len() > 1 {
            let names = Vec::from_iter(fields.iter().map(String::as_str));
            let current = names.iter().position(|name| *name == self.field.as_deref().unwrap_or(HEIGHT));
            let chosen =
                row(ui, "field", "written as the heights would be", |ui| choice(ui, &names, current));
            self.field = chosen.map_or(self.field.take(), |index| (index > 0).then(|| names[index].into()));
        }
        let is_new = before != (self.subject, self.field.clone());
        if is_new {
            *name = usual_name(self.subject, self.field.as_deref(), state);
        }
        let path = PathBuf::from(&*name);
        row(ui, "format", "", |ui| {
            for extension in self.subject.extensions() {
                if ui
                    .selectable_label(files::extension(&path) == extension, format!(".{extension}"))
                    .clicked()
                {
                    *name = path.with_extension(extension).to_string_lossy().into();
                }
            }
            if self.subject.extensions().is_empty() {
                ui.weak("a folder");
            }
        });
        if let (Subject::Content(content), Some(Layer::Height)) = (self.subject, self.subject.layer()) {
            self.terrain(ui, state, has_codes(content, &path));
        }
        is_new
    }

    pub async fn measure(&mut self, state: &State) {
        if std::mem::take(&mut self.wants_range) {
            let extremes = state.world().fork(&Default::default()).measure(&Extremes, HEIGHT).await;
            let [low, high] = extremes.map_or([0.0; 2], |extremes| extremes.map(Fixed::to_f64));
            self.choices.range = Some([low.floor(), high.ceil().max(low.floor() + 1.0)]);
        }
    }

    fn terrain(&mut self, ui: &mut Ui, state: &State, has_range: bool) {
        let Choices { side, tiles, range } = &mut self.choices;
        let own = state.recipe().grid_size().unwrap_or_default();
        if state.can_export_resized() {
            row(ui, "size", "points on the longer side; the recipe runs again on the same ground", |ui| {
                let mut wanted = side.unwrap_or(own.sides().max_element());
                ui.add(DragValue::new(&mut wanted).range(2..=Size::MAX_HEIGHTS_SIDE));
                USUAL_SIDES
                    .into_iter()
                    .for_each(|usual| drop(ui.selectable_value(&mut wanted, usual, usual.to_string())));
                *side = Some(wanted).filter(|wanted| *wanted != own.sides().max_element());
            });
        }
        row(ui, "tiles", "across and down", |ui| {
            tiles
                .iter_mut()
                .for_each(|count| drop(ui.add(DragValue::new(count).range(1..=MOST_TILES).speed(0.05))));
        });
        if has_range {
            row(ui, "range", "the heights of the lowest and the highest of 16 bits", |ui| {
                if ui.checkbox(&mut range.is_some(), "").changed() {
                    self.wants_range = range.take().is_none();
                }
                range.iter_mut().flatten().for_each(|end| drop(ui.add(DragValue::new(end))));
                range.is_none().then(|| ui.weak("from the lowest to the highest"));
            });
        }
    }
}
