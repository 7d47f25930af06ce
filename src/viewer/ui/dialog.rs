//! Asking for a file's name. The field works everywhere, and Browse opens the desktop's own dialog.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::Key;

use super::State;
use super::export::Export;
use crate::base::{Result, files, refuse};
use crate::ops::Declaration;
use crate::params::{Kind, Paths, Typed};
use crate::recipe::Step;

#[derive(Clone, Default)]
pub enum Purpose {
    #[default]
    Open,
    /// Adds a step that reads the file.
    Add(&'static Declaration),
    Save,
    Export(Export),
}

#[derive(Default)]
pub struct Dialog {
    purpose: Purpose,
    name: String,
    /// Whether the name is still the one offered, which typing should replace.
    offered: bool,
    problem: String,
    is_done: bool,
    /// A file that the user has been told will be replaced.
    warned_of: Option<PathBuf>,
    browsing: Option<Receiver<Option<PathBuf>>>,
}

/// Adds a step that reads a file, or several if its op takes a list.
pub fn add_step(state: &mut State, op: &Declaration, paths: Vec<PathBuf>) -> Result<()> {
    let paths = Paths(paths);
    let mut given = op.example.clone();
    for (param, value) in given.iter_mut().filter(|(param, _)| param.kind.is_path()) {
        if paths.0.len() > 1 && !matches!(param.kind, Kind::Files) {
            refuse!("{} reads one file, and {} were given", op.name, paths.0.len());
        }
        *value = paths.to_value();
    }
    state.insert(state.steps_shown(), Step::new(op, given)?)
}

impl Dialog {
    pub fn new(purpose: Purpose, name: &str) -> Self {
        Self { purpose, name: name.into(), offered: true, ..Self::default() }
    }

    /// What it exported and the name that was typed, if it did.
    pub fn exported(self) -> Option<(Export, String)> {
        if let (Purpose::Export(export), true) = (self.purpose, self.is_done) {
            Some((export, self.name))
        } else {
            None
        }
    }

    pub fn export(&mut self) -> Option<&mut Export> {
        if let Purpose::Export(export) = &mut self.purpose { Some(export) } else { None }
    }

    #[cfg(not(target_family = "wasm"))]
    fn browse(&mut self, context: &egui::Context) {
        let (sender, receiver) = channel();
        let context = context.clone();
        let chooser = rfd::AsyncFileDialog::new().set_file_name(&self.name);
        let chosen: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match self.purpose {
            Purpose::Open | Purpose::Add(_) => Box::pin(chooser.pick_file()),
            Purpose::Save | Purpose::Export(_) => Box::pin(chooser.save_file()),
        };
        std::thread::spawn(move || {
            let _ = sender.send(pollster::block_on(chosen).map(PathBuf::from));
            context.request_repaint();
        });
        self.browsing = Some(receiver);
    }

    fn finish(&mut self, state: &mut State) -> Result<()> {
        let mut path = crate::export::from_home(self.name.trim().trim_matches('"').as_ref());
        if matches!(self.purpose, Purpose::Save) && files::extension(&path) != "toml" {
            let stem = if path.as_os_str().is_empty() { "recipe".into() } else { path };
            path = stem.with_added_extension("toml");
        }
        let writes = matches!(self.purpose, Purpose::Save | Purpose::Export(_));
        if writes && path.exists() && self.warned_of.replace(path.clone()).as_ref() != Some(&path) {
            refuse!("{} exists. Confirm again to replace it.", path.display());
        }
        match self.purpose.clone() {
            Purpose::Open => state.open(&path),
            Purpose::Add(op) => add_step(state, op, vec![path]),
            Purpose::Save => state.save_as(&path),
            Purpose::Export(Export { subject, field, choices, .. }) => {
                state.start_export(subject, field, path, choices)
            }
        }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, context: &egui::Context, state: &mut State) -> bool {
        let path_or_drop = "a path, or drop a file on the window";
        let (title, verb, hint) = match self.purpose {
            Purpose::Open => ("Open a recipe, a Life pattern, a heightmap or a level", "Open", path_or_drop),
            Purpose::Add(op) => (op.help, "Add", "a path"),
            Purpose::Save => ("Save the recipe", "Save", "recipe.toml"),
            Purpose::Export(_) => ("Export", "Write", "a path"),
        };
        let mut confirmed = context.input(|input| input.key_pressed(Key::Enter));
        let mut cancelled = context.input(|input| input.key_pressed(Key::Escape));
        match self.browsing.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => {}
            // The desktop's dialog has already asked about replacing.
            Some(Ok(Some(path))) => {
                self.name = path.to_string_lossy().into();
                self.warned_of = Some(path);
                self.browsing = None;
                confirmed = true;
            }
            Some(_) => {
                self.problem = "Nothing was chosen, or this desktop has no file picker: type a path.".into();
                self.browsing = None;
            }
        }
        egui::Modal::new(egui::Id::unique("dialog")).show(context, |ui| {
            ui.set_width(460.0);
            ui.strong(title);
            if let Purpose::Export(export) = &mut self.purpose {
                self.offered |= export.show(ui, state, &mut self.name);
            }
            let field = egui::Id::unique("file name");
            if std::mem::take(&mut self.offered) {
                let mut editor = egui::text_edit::TextEditState::default();
                let ends = [0, self.name.chars().count()].map(egui::text::CCursor::new);
                editor.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
                editor.store(ui, field);
            }
            ui.memory_mut(|memory| memory.focused().is_none().then(|| memory.request_focus(field)));
            let name = egui::TextEdit::singleline(&mut self.name).id(field);
            ui.add(name.hint_text(hint).desired_width(f32::INFINITY));
            if !self.problem.is_empty() {
                ui.colored_label(super::ACCENT, &self.problem);
            } else if state.storing.page.is_some() {
                ui.weak("as a download; several files come as a zip");
            } else {
                ui.weak(format!("in {}", std::env::current_dir().unwrap_or_default().display()));
            }
            ui.horizontal(|ui| {
                confirmed |= ui.button(verb).clicked();
                #[cfg(not(target_family = "wasm"))]
                if ui.add_enabled(self.browsing.is_none(), egui::Button::new("Browse…")).clicked() {
                    self.browse(context);
                }
                cancelled |= ui.button("Cancel").clicked();
            });
        });
        self.is_done = !cancelled
            && confirmed
            && self.finish(state).map_err(|error| self.problem = error.to_string()).is_ok();
        !cancelled && !self.is_done
    }
}
