//! The dialog that asks for a file's name, to open, save or export. Its text box works everywhere, and its Browse
//! button opens the desktop's own file picker.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError};

use egui::text::{CCursor, CCursorRange};
use egui::{Key, Ui};

use super::export_form::{ExportForm, NamedExport};
use super::{focus, style};
use crate::base::{Result, files, refuse};
use crate::ops::Declaration;
use crate::params::{Kind, Paths, Typed};
use crate::recipe::{Recipe, Step};
use crate::viewer::state::State;
use crate::viewer::widgets::ACCENT;

/// The width of the dialog where the window has room for it, in points.
const MAX_WIDTH: f32 = 480.0;
/// The width and height of the window that are left for the dialog's margins, title, text box and buttons, in points.
const SURROUND: egui::Vec2 = egui::vec2(36.0, 190.0);

/// What is to be done with the file.
pub enum Purpose {
    Open,
    /// Add a step of this op that reads the file.
    Add(&'static Declaration),
    Save,
    /// Save this part. It is a copy, since the recipe may be read again from the disk while the dialog is open.
    SavePart(Box<Recipe>),
    Export(ExportForm),
}

impl Purpose {
    fn writes_file(&self) -> bool {
        matches!(self, Self::Save | Self::SavePart(_) | Self::Export(_))
    }

    fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a recipe, a Life pattern, a heightmap or a level",
            Self::Add(op) => op.help,
            Self::Save => "Save the recipe",
            Self::SavePart(_) => "Save the part, for other recipes to use",
            Self::Export(_) => "Export",
        }
    }

    /// The caption of the button that confirms.
    fn verb(&self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Add(_) => "Add",
            Self::Save | Self::SavePart(_) => "Save",
            Self::Export(_) => "Write",
        }
    }

    /// What the text box shows while it is empty.
    fn hint(&self) -> &'static str {
        match self {
            Self::Open => "a path, or drop a file on the window",
            Self::Add(_) | Self::Export(_) => "a path",
            Self::Save | Self::SavePart(_) => "recipe.toml",
        }
    }
}

/// How a frame leaves the dialog.
pub enum Outcome {
    Open,
    Cancelled,
    /// The dialog's purpose has been carried out.
    Done,
}

/// A dialog that is open.
pub struct Dialog {
    purpose: Purpose,
    /// The text in the box.
    name: String,
    /// Whether the name has just been suggested, and is to be selected so that typing replaces it.
    is_name_suggested: bool,
    /// Why the last confirmation failed.
    problem: Option<String>,
    /// A file that the user has been told will be replaced.
    warned_of: Option<PathBuf>,
    /// While the desktop's picker is open, where its answer will come.
    picker: Option<Receiver<Option<PathBuf>>>,
}

/// Adds a step that reads a file, or several if its op takes a list.
pub fn add_step(state: &mut State, op: &Declaration, paths: Vec<PathBuf>) -> Result<()> {
    let param = op.params.iter().find(|param| param.kind.is_path()).expect("the op reads a file");
    if paths.len() > 1 && !matches!(param.kind, Kind::Files) {
        refuse!("{} reads one file, and {} were given", op.name, paths.len());
    }
    // An example with no file has something else in its place.
    let mut given = if op.needs_file() { op.example.clone() } else { Vec::new() };
    given.push((param, Paths(paths).to_value()));
    state.add(Step::new(op, given)?)
}

impl Dialog {
    /// A dialog whose box starts with `name`.
    pub fn new(purpose: Purpose, name: &str) -> Self {
        Self {
            purpose,
            name: name.into(),
            is_name_suggested: true,
            problem: None,
            warned_of: None,
            picker: None,
        }
    }

    /// The export that the dialog describes, if that is its purpose.
    pub fn into_export(self) -> Option<NamedExport> {
        let Purpose::Export(form) = self.purpose else { return None };
        Some(NamedExport { form, name: self.name })
    }

    pub fn export_form(&mut self) -> Option<&mut ExportForm> {
        let Purpose::Export(form) = &mut self.purpose else { return None };
        Some(form)
    }

    /// Shows the dialog, and carries out its purpose if the user confirms. If that fails, it stays open and says why.
    pub fn show(&mut self, context: &egui::Context, state: &mut State) -> Outcome {
        // Enter on a button, such as Cancel, works that button and nothing else.
        let is_on_button = context.egui_wants_keyboard_input() && !context.text_edit_focused();
        let mut is_confirmed = !is_on_button && context.input(|input| input.key_pressed(Key::Enter));
        let mut is_cancelled = context.input(|input| input.key_pressed(Key::Escape));
        is_confirmed |= self.poll_picker();
        egui::Modal::new(egui::Id::unique("dialog")).show(context, |ui| {
            let room = context.content_rect().size() - SURROUND;
            ui.set_width(room.x.clamp(1.0, MAX_WIDTH));
            style::heading(ui, self.purpose.title());
            if let Purpose::Export(form) = &mut self.purpose {
                let scrolling = egui::ScrollArea::both().max_height(room.y).min_scrolled_height(room.y);
                let content = |ui: &mut Ui| {
                    ui.set_max_width(room.x.clamp(1.0, MAX_WIDTH));
                    focus::revealing(ui, |ui| form.show(ui, state, &mut self.name))
                };
                self.is_name_suggested |= scrolling.show(ui, content).inner;
            }
            self.name_box(ui);
            if let Some(problem) = &self.problem {
                ui.colored_label(ACCENT, problem);
            } else if state.page().is_some() {
                ui.weak("as a download; several files come as a zip");
            } else {
                ui.weak(format!("in {}", std::env::current_dir().unwrap_or_default().display()));
            }
            ui.horizontal(|ui| {
                is_confirmed |= ui.button(self.purpose.verb()).clicked();
                #[cfg(not(target_family = "wasm"))]
                if ui.add_enabled(self.picker.is_none(), egui::Button::new("Browse…")).clicked() {
                    self.open_picker(context);
                }
                is_cancelled |= ui.button("Cancel").clicked();
            });
        });
        if is_cancelled {
            return Outcome::Cancelled;
        }
        if is_confirmed {
            match self.carry_out(state) {
                Ok(()) => return Outcome::Done,
                Err(error) => self.problem = Some(error.to_string()),
            }
        }
        Outcome::Open
    }

    /// Shows the text box, which has the keyboard whenever no other control does.
    fn name_box(&mut self, ui: &mut Ui) {
        let id = egui::Id::unique("file name");
        if std::mem::take(&mut self.is_name_suggested) {
            let whole_name = CCursorRange::two(CCursor::new(0), CCursor::new(self.name.chars().count()));
            let mut editor = egui::text_edit::TextEditState::default();
            editor.cursor.set_char_range(Some(whole_name));
            editor.store(ui, id);
        }
        // No control has the focus while Tab is handing it on.
        if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|input| input.key_pressed(Key::Tab)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let editor = egui::TextEdit::singleline(&mut self.name).id(id);
        ui.add(editor.hint_text(self.purpose.hint()).desired_width(f32::INFINITY));
    }

    /// Opens the desktop's file picker, and waits for it on another thread.
    #[cfg(not(target_family = "wasm"))]
    fn open_picker(&mut self, context: &egui::Context) {
        let (sender, receiver) = std::sync::mpsc::channel();
        let context = context.clone();
        let picker = rfd::AsyncFileDialog::new().set_file_name(&self.name);
        let chosen: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = if self.purpose.writes_file() {
            Box::pin(picker.save_file())
        } else {
            Box::pin(picker.pick_file())
        };
        std::thread::spawn(move || {
            let _ = sender.send(pollster::block_on(chosen).map(PathBuf::from));
            context.request_repaint();
        });
        self.picker = Some(receiver);
    }

    /// Takes the answer of the desktop's picker, if it has come. Returns whether a file was chosen.
    fn poll_picker(&mut self) -> bool {
        let chosen = match self.picker.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => return false,
            Some(answer) => answer.ok().flatten(),
        };
        self.picker = None;
        let Some(path) = chosen else {
            self.problem =
                Some("Nothing was chosen, or this desktop has no file picker: type a path.".into());
            return false;
        };
        self.name = path.to_string_lossy().into();
        // The picker has already asked about replacing the file.
        self.warned_of = Some(path);
        true
    }

    /// The path that was typed, with no quotes and with `~` expanded. A recipe's is made to end in `.toml`.
    fn path(&self) -> PathBuf {
        let path = crate::export::from_home(self.name.trim().trim_matches('"').as_ref());
        if !matches!(self.purpose, Purpose::Save | Purpose::SavePart(_)) || files::extension(&path) == "toml"
        {
            path
        } else if path.as_os_str().is_empty() {
            "recipe.toml".into()
        } else {
            path.with_added_extension("toml")
        }
    }

    fn carry_out(&mut self, state: &mut State) -> Result<()> {
        let path = self.path();
        if self.purpose.writes_file() && path.exists() && self.warned_of.as_ref() != Some(&path) {
            self.warned_of = Some(path.clone());
            refuse!(Output: "{} exists. Confirm again to replace it.", path.display());
        }
        match &self.purpose {
            Purpose::Open => state.open(&path),
            Purpose::Add(op) => add_step(state, op, vec![path]),
            // A download will be put beside the recipe that it came from, so its paths must start from there.
            Purpose::Save if state.page().is_some() => {
                let own = state.document().path().unwrap_or("".as_ref());
                state.save_as(&own.with_file_name(path.file_name().unwrap_or_default()))
            }
            Purpose::Save => state.save_as(&path),
            Purpose::SavePart(part) => state.save_part(part, &path),
            Purpose::Export(form) => state.start_export(form.request(path)),
        }
    }
}
