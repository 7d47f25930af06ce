//! The whole interface: its layout, and the way from keys and events to the tools.
//!
//! The window has panels at its sides, a list of keys and the tools' bar at the bottom, and the scene in what is left.
//! On each frame the window calls [`Viewer::prepare`], [`Viewer::show`] and [`Viewer::tick`], in that order, and then
//! draws the scene. Tests make the same calls with no window.

mod card;
mod completion;
mod controls;
mod curve;
mod dialog;
mod export_form;
pub mod focus;
mod formula_box;
pub mod gallery;
pub mod graph;
mod icons;
mod kept;
mod keys;
mod knobs;
mod layout;
mod legend;
pub mod menus;
mod op_menu;
mod overlays;
mod panel;
mod parameters;
mod row;
mod settings;
mod steady;
mod steps;
pub mod style;
mod tabs;
mod variations;

use std::path::PathBuf;

use egui::{Rect, Ui};

use super::state::exports::ExportRequest;
use super::state::page::Request;
use super::state::shortcut::Shortcut::{Ctrl, CtrlShift, Plain, Shift};
use super::state::shortcut::{Key, Shortcut};
use super::state::{State, wording};
use super::tools::scene::SceneArea;
use super::tools::{self, AnyTool};
use crate::base::Result;
use crate::export::Subject;
use crate::ops::Declaration;
use crate::ops::parts::r#use::Use;
use crate::recipe::Step;
use dialog::{Dialog, Purpose};
use export_form::{ExportForm, NamedExport};
use focus::KeyboardFocus;
use gallery::Gallery;
use graph::Graph;
use layout::Layout;
use op_menu::{Addition, OpMenu, Outcome};
use steps::{Action, StepList};
use style::Pointer;
use tabs::Tab;
use variations::Sheet;

/// The state, the tools that act on it, and the menus and dialogs that are open.
pub struct Viewer {
    pub state: State,
    pub tools: Vec<Box<dyn AnyTool>>,
    pub dialog: Option<Dialog>,
    /// The op, if any, for which a page's file picker is open.
    picking_for: Option<&'static Declaration>,
    /// How many screenshots a page has downloaded.
    screenshot_count: u32,
    op_menu: Option<OpMenu>,
    /// The sheet of variations, while it is open.
    pub variations: Option<Sheet>,
    pub steps: StepList,
    /// The graph of the steps, while it is shown.
    graph: Option<Graph>,
    /// The gallery of examples, which is open from a start with no recipe until the user does anything.
    gallery: Option<Gallery>,
    /// The tab whose sheet is open, in a layout that has tabs.
    tab: Option<Tab>,
    keyboard_focus: KeyboardFocus,
    /// What the screen is worked with. A phone's layout is sized for a finger whatever this is.
    pub pointer: Pointer,
    /// What egui's style is sized for, from the first frame on.
    styled_for: Option<Pointer>,
    /// The last export, which the next starts from.
    last_export: Option<NamedExport>,
    /// Whether to draw with anti-aliasing and the other effects that a software driver is slow at.
    pub has_all_effects: bool,
    pub is_quitting: bool,
    shows_panel: bool,
    shows_help: bool,
    /// The recent mean time of a frame in seconds, or `None` unless frames are following one another.
    pub frame_seconds: Option<f32>,
}

/// Keys, commands and the passing of time.
impl Viewer {
    pub fn new(state: State, has_all_effects: bool) -> Self {
        Self {
            gallery: state.recipe().steps().is_empty().then(|| Gallery::new(&state)),
            state,
            tools: tools::all(),
            dialog: None,
            picking_for: None,
            screenshot_count: 0,
            op_menu: None,
            variations: None,
            steps: StepList::default(),
            graph: None,
            tab: Some(Tab::Knobs),
            keyboard_focus: KeyboardFocus::default(),
            pointer: Pointer::Mouse,
            styled_for: None,
            last_export: None,
            has_all_effects,
            is_quitting: false,
            shows_panel: true,
            shows_help: true,
            frame_seconds: None,
        }
    }

    /// Whether a dialog, the menu of ops or the sheet of variations has the keyboard and covers the rest.
    pub fn is_modal(&self) -> bool {
        self.dialog.is_some() || self.op_menu.is_some() || self.variations.is_some()
    }

    /// Handles a key press. Shift is ignored if nothing takes the key with it.
    pub async fn press(&mut self, shortcut: Shortcut) {
        self.gallery.take_if(|_| tools::camera::is_camera_key(shortcut));
        let mut outcome = self.offer(shortcut).await;
        if let Ok(false) = outcome {
            outcome = self.offer(shortcut.without_shift()).await;
        }
        self.state.report(outcome);
        self.hand_on_events();
    }

    /// Offers a key press to the interface's own commands, and then to each tool. Returns whether any took it.
    async fn offer(&mut self, shortcut: Shortcut) -> Result<bool> {
        if self.run_command(shortcut)? {
            return Ok(true);
        }
        for tool in &mut self.tools {
            if tool.boxed_press(&mut self.state, shortcut).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Carries out the interface's own command for a key press. Returns whether there is one.
    fn run_command(&mut self, shortcut: Shortcut) -> Result<bool> {
        match shortcut {
            Shortcut::SAVE => self.save()?,
            CtrlShift(Key::S) => self.ask_where_to_save(),
            Ctrl(Key::O) => self.choose_file(None),
            Ctrl(Key::E) => {
                let NamedExport { form, name } = ExportForm::next(&self.state, self.last_export.as_ref());
                self.dialog = Some(Dialog::new(Purpose::Export(form), &name));
            }
            Plain(Key::F12) => self.take_screenshot()?,
            // The stroke would land on the earlier state, and what was undone could not be redone.
            Ctrl(Key::Z | Key::Y) | CtrlShift(Key::Z) if self.state.focus().is_in_stroke() => {}
            Ctrl(Key::Z) => {
                self.state.undo();
            }
            Ctrl(Key::Y) | CtrlShift(Key::Z) => self.state.redo(),
            Shortcut::QUIT => self.is_quitting = self.state.page().is_none(),
            Plain(Key::Escape) => {
                self.close_gallery();
                self.state.cancel();
            }
            Plain(Key::Slash) => self.op_menu = Some(OpMenu::default()),
            Shift(Key::V) => self.variations = Some(Sheet::new(&self.state)?),
            steps::DUPLICATE => self.steps.act_on_selection(&mut self.state, Action::Duplicate)?,
            steps::MAKE_PART => self.steps.act_on_selection(&mut self.state, Action::MakePart)?,
            steps::RENAME => self.steps.act_on_selection(&mut self.state, Action::Rename)?,
            graph::KEY => {
                self.close_gallery();
                self.graph = self.graph.is_none().then(|| Graph::new(&self.state));
            }
            Plain(Key::End) => self.state.focus_mut().toggle_shows_all(),
            Plain(Key::Backslash) => self.shows_panel ^= true,
            Plain(Key::H | Key::F1) => self.shows_help ^= true,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Saves to the document's file. It asks first if there is none, or if that would lose another program's changes.
    fn save(&mut self) -> Result<()> {
        let document = self.state.document();
        match document.path().map(PathBuf::from) {
            Some(path) if !document.is_conflicted() => self.state.save_as(&path)?,
            _ => self.ask_where_to_save(),
        }
        Ok(())
    }

    fn ask_where_to_save(&mut self) {
        let path = self.state.document().path().unwrap_or("".as_ref());
        // A download has a name and no folder.
        let name =
            if self.state.page().is_some() { path.file_name().unwrap_or_default() } else { path.as_os_str() };
        self.dialog = Some(Dialog::new(Purpose::Save, &name.to_string_lossy()));
    }

    /// Exports the view as `terrakiln-N.png`, with the first number that is free.
    fn take_screenshot(&mut self) -> Result<()> {
        // A page cannot see which names its downloads have taken, so it counts them.
        if self.state.page().is_some() {
            self.screenshot_count += 1;
        }
        let mut names =
            (self.screenshot_count.max(1)..).map(|number| PathBuf::from(format!("terrakiln-{number}.png")));
        let path = names.find(|name| !name.exists()).expect("the numbers do not end");
        let choices = self.state.exports().choices();
        self.state.start_export(ExportRequest { subject: Subject::View, field: None, path, choices })
    }

    /// Asks for a file for a new step of `op` to read, or with no op for a file to open.
    fn choose_file(&mut self, op: Option<&'static Declaration>) {
        self.picking_for = op;
        match self.state.page() {
            Some(page) => page.ask(Request::Choose),
            None => self.dialog = Some(Dialog::new(op.map_or(Purpose::Open, Purpose::Add), "")),
        }
    }

    /// Takes the files that a page's picker gave, for whatever it was opened for.
    #[cfg(target_family = "wasm")]
    pub fn take_picked(&mut self, files: &super::state::page::Bundle) -> Result<()> {
        use super::state::given;
        let Some(op) = self.picking_for else { return given::receive(&mut self.state, files) };
        let paths = given::take_for_step(&mut self.state, files)?;
        dialog::add_step(&mut self.state, op, paths)
    }

    /// Adds a step after the chosen one, first asking for its file if it needs one.
    fn add_step(&mut self, addition: Addition) -> Result<()> {
        self.state.focus_mut().drop_pen();
        match addition {
            Addition::Op(op) => self.state.add(Step::new(op, op.example.clone())?)?,
            Addition::Part(name) => self.state.add(Step::of(Use { name: Some(name), ..Use::default() })?)?,
            Addition::WithFile(op) => self.choose_file(Some(op)),
        }
        Ok(())
    }

    /// Opens the dialog that saves a part, if the list of steps has asked for that. The name starts as the part's.
    fn ask_where_to_save_part(&mut self) -> Result<()> {
        if let Some(index) = self.steps.part_to_save.take() {
            let title = wording::title(&self.state.recipe().steps()[index]).to_lowercase();
            let words =
                Vec::from_iter(title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
            let purpose = Purpose::SavePart(self.state.recipe().part_as_recipe(index)?.into());
            self.dialog = Some(Dialog::new(purpose, &format!("{}.toml", words.join("-"))));
        }
        Ok(())
    }

    /// Tells every tool of the events since this was last called.
    fn hand_on_events(&mut self) {
        for event in self.state.take_events() {
            for tool in &mut self.tools {
                tool.notice(&self.state, event);
            }
        }
    }

    /// Reads from the GPU what the next layout needs.
    pub async fn prepare(&mut self) {
        let outcome = self.state.refresh_copies().await;
        self.state.report(outcome);
    }

    /// Moves everything on by a frame: the buttons that were clicked, the files, the run and the tools.
    pub async fn tick(&mut self, seconds: f32, held: &[Key]) {
        for shortcut in self.state.take_presses() {
            self.press(shortcut).await;
        }
        if let Some(form) = self.dialog.as_mut().and_then(Dialog::export_form) {
            form.measure_range(&self.state).await;
        }
        self.state.attempt(State::watch_files);
        self.state.follow();
        self.hand_on_events();
        for tool in &mut self.tools {
            let outcome = tool.boxed_tick(&mut self.state, seconds, held).await;
            self.state.report(outcome);
        }
        let is_moving = !held.is_empty() || self.tools.iter().any(|tool| tool.is_moving(&self.state));
        self.state.make_thumbnails(is_moving);
    }

    /// Whether another frame would differ, even if the user does nothing.
    pub fn is_moving(&self) -> bool {
        self.state.needs_frame() || self.tools.iter().any(|tool| tool.is_moving(&self.state))
    }
}

/// The layout.
impl Viewer {
    /// Lays everything out, and returns the part of the window that is left for the scene.
    pub fn show(&mut self, ui: &mut Ui) -> Rect {
        tools::pointer::follow(ui, &mut self.state);
        self.hand_on_events();
        let layout = Layout::of(ui.available_size(), self.pointer);
        let pointer = if layout.has_tabs() { Pointer::Finger } else { self.pointer };
        if self.styled_for.replace(pointer) != Some(pointer) {
            style::apply(ui, pointer);
            ui.set_style(ui.global_style());
        }
        self.gallery.take_if(|gallery| gallery.is_outdated(&self.state));
        self.keyboard_focus.begin(ui, self.state.page());
        if self.shows_panel {
            layout.show(ui, self, pointer);
            let outcome = self.steps.finish(&mut self.state).and_then(|()| self.ask_where_to_save_part());
            self.state.report(outcome);
        }
        if self.shows_help && pointer == Pointer::Mouse {
            egui::Panel::bottom("keys").resizable(false).show(ui, |ui| keys::show(ui, self));
        }
        if self.shows_panel && self.gallery.is_none() {
            layout::show_tool_bar(ui, self, layout);
        }

        let area = ui.available_rect_before_wrap();
        let graph = self.graph.as_ref().filter(|_| self.gallery.is_none());
        let (graph_rect, rect) = graph.map_or((Rect::NOTHING, area), |graph| graph.share(area));
        let mut scene = SceneArea::new(ui, rect, &self.state, self.text_pasted_on_scene(ui));
        for tool in &mut self.tools {
            self.state.attempt(|state| tool.point(state, &mut scene));
        }
        scene.finish();

        self.show_gallery(ui, rect);
        if let Some(graph) = self.graph.as_mut().filter(|_| graph_rect.is_positive()) {
            graph.show(ui, graph_rect, &mut self.state);
        }
        overlays::show(ui, &scene, self, self.gallery.is_some() || graph_rect == rect);
        self.show_dialog(ui);
        self.show_op_menu(ui, pointer);
        self.variations.take_if(|sheet| !sheet.show(ui, &mut self.state));
        self.keyboard_focus.end(ui, rect, self.state.page());
        if !ui.input(|input| input.pointer.any_down()) {
            self.state.end_drag();
        }
        rect
    }

    /// The tab whose sheet is shown. The gallery has the sheet's room while it is open.
    fn open_tab(&self) -> Option<Tab> {
        self.tab.filter(|_| self.gallery.is_none())
    }

    /// Opens the gallery over the scene. On a phone, an example that is picked from it comes with its knobs.
    pub fn open_gallery(&mut self) {
        self.state.focus_mut().drop_pen();
        self.gallery = Some(Gallery::new(&self.state));
        self.tab = Some(Tab::Knobs);
    }

    fn close_gallery(&mut self) {
        self.gallery = None;
    }

    /// Text that was pasted in this frame, unless a text box or a dialog has the keyboard.
    fn text_pasted_on_scene(&self, ui: &Ui) -> Option<String> {
        if ui.text_edit_focused() || self.is_modal() {
            return None;
        }
        let pasted = |event: &egui::Event| match event {
            egui::Event::Paste(text) => Some(text.clone()),
            _ => None,
        };
        ui.input(|input| input.events.iter().find_map(pasted))
    }

    fn show_gallery(&mut self, ui: &mut Ui, area: Rect) {
        self.gallery.take_if(|gallery| !gallery.show(ui, area, &mut self.state));
    }

    fn show_dialog(&mut self, context: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        match dialog.show(context, &mut self.state) {
            dialog::Outcome::Open => self.dialog = Some(dialog),
            dialog::Outcome::Cancelled => {}
            dialog::Outcome::Done => {
                if let Some(export) = dialog.into_export() {
                    self.last_export = Some(export);
                }
            }
        }
    }

    fn show_op_menu(&mut self, context: &egui::Context, pointer: Pointer) {
        let Some(mut menu) = self.op_menu.take() else { return };
        match menu.show(context, pointer) {
            Outcome::Open => self.op_menu = Some(menu),
            Outcome::Closed => {}
            Outcome::Chosen(addition) => {
                let outcome = self.add_step(addition);
                self.state.report(outcome);
            }
        }
    }
}
