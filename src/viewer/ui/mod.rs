//! The whole interface: its layout, and the way from keys and events to the tools. Tests drive it with no window.

mod cards;
mod controls;
mod curve;
mod dialog;
mod export;
pub mod gallery;
mod legend;
pub mod menus;
mod op_menu;
mod panel;
mod parameters;
mod steps;

use std::path::PathBuf;

use egui::{Color32, Rect, Ui};

use super::state::State;
use super::state::document::Document;
use super::state::page::Request;
use super::tools::lens::Lens;
use super::tools::{self, AnyTool, SceneArea};
use super::widgets::{ACCENT, key_caption};
use crate::base::Result;
use crate::export::Subject;
use crate::ops::Declaration;
use crate::recipe::Step;
use dialog::{Dialog, Purpose};
use export::Export;
use gallery::Gallery;
use op_menu::{OpMenu, Outcome};

const TEXT: Color32 = Color32::from_gray(222);
const PANEL_WIDTH: f32 = 292.0;
const SHORTEST_WITH_HELP: f32 = 400.0;
const HELP: [(&str, &str); 5] = [
    ("/", "add a step"),
    ("Ctrl+Z Y", "undo, redo"),
    if cfg!(target_family = "wasm") {
        ("Ctrl+O S E", "open, save, export")
    } else {
        ("Ctrl+S Q", "save, quit")
    },
    ("Tab", "panel"),
    ("H", "hide these"),
];

pub struct Viewer {
    pub state: State,
    pub tools: Vec<Box<dyn AnyTool>>,
    pub dialog: Option<Dialog>,
    /// The op, if any, for which a page's file picker is open.
    picking_for: Option<&'static Declaration>,
    /// The screenshots that a page has downloaded.
    screenshots: u32,
    op_menu: Option<OpMenu>,
    /// Shown until the user does anything.
    gallery: Option<Gallery>,
    wants_gallery: bool,
    /// The last export, which the next starts from.
    exported: Option<(Export, String)>,
    /// Whether to draw with the effects that a software driver is slow at.
    pub fine: bool,
    pub quitting: bool,
    panel: bool,
    help: bool,
    /// A recent mean, while frames follow one another.
    pub frame_seconds: Option<f32>,
}

pub fn style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.interaction.selectable_labels = false;
        style.visuals.panel_fill = Color32::from_rgb(22, 26, 35);
        style.visuals.window_fill = Color32::from_rgb(28, 33, 44);
        style.visuals.selection.bg_fill = Color32::from_rgb(52, 86, 130);
        style.visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        style.visuals.widgets.inactive.fg_stroke.color = TEXT;
        style.visuals.widgets.inactive.bg_fill = Color32::from_rgb(52, 59, 75);
        style.visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(46, 53, 68);
    });
}

impl Viewer {
    pub fn new(state: State, fine: bool) -> Self {
        let tools = tools::all();
        Self {
            wants_gallery: state.recipe().steps().is_empty(),
            state,
            tools,
            dialog: None,
            picking_for: None,
            screenshots: 0,
            op_menu: None,
            gallery: None,
            exported: None,
            fine,
            quitting: false,
            panel: true,
            help: true,
            frame_seconds: None,
        }
    }

    /// Whether something has the keyboard and covers the rest.
    pub fn is_modal(&self) -> bool {
        self.dialog.is_some() || self.op_menu.is_some()
    }

    /// Asks for a file for a step to read, or else to open.
    fn choose_file(&mut self, op: Option<&'static Declaration>) {
        self.picking_for = op;
        match &self.state.storing.page {
            Some(page) => (page.ask)(Request::Choose),
            None => self.dialog = Some(Dialog::new(op.map_or(Purpose::Open, Purpose::Add), "")),
        }
    }

    #[cfg(target_family = "wasm")]
    pub fn take_picked(&mut self, files: &super::state::page::Bundle) {
        self.state.attempt(|state| match self.picking_for {
            Some(op) => state.take_for_step(files).and_then(|paths| dialog::add_step(state, op, paths)),
            None => state.receive(files),
        });
    }

    fn add_step(&mut self, op: &'static Declaration) -> Result<()> {
        self.state.focus.pen = None;
        if op.needs_file() {
            self.choose_file(Some(op));
            return Ok(());
        }
        self.state.insert(self.state.steps_shown(), Step::new(op, op.example.clone())?)
    }

    /// Gives a key to the commands and then to the tools. Shift is ignored where none of them asks for it.
    pub async fn press(&mut self, key: &str) {
        let mut outcome = self.offer(key).await;
        if let Ok(false) = outcome {
            outcome = self.offer(&key.replace("shift+", "")).await;
        }
        self.state.attempt(|_| outcome.map(drop));
        self.announce();
    }

    async fn offer(&mut self, key: &str) -> Result<bool> {
        let state = &mut self.state;
        let path = state.document.now.path.clone();
        let conflicted = state.document.conflicted;
        match key {
            "ctrl+s" if !conflicted && let Some(path) = &path => state.save_as(path)?,
            "ctrl+s" | "ctrl+shift+s" => {
                self.dialog = Some(Dialog::new(Purpose::Save, &path.unwrap_or_default().to_string_lossy()))
            }
            "ctrl+o" => self.choose_file(None),
            "ctrl+e" => {
                let (export, name) = Export::next(state, self.exported.clone());
                self.dialog = Some(Dialog::new(Purpose::Export(export), &name));
            }
            "F12" => {
                self.screenshots += u32::from(state.storing.page.is_some());
                let mut names = (self.screenshots.max(1)..)
                    .map(|number| PathBuf::from(format!("terrakiln-{number}.png")));
                let path = names.find(|name| !name.exists()).expect("endless");
                state.start_export(Subject::View, None, path, state.storing.choices)?;
            }
            // The stroke would land on the earlier state, and what was undone could not be redone.
            "ctrl+z" | "ctrl+y" | "ctrl+shift+z" if state.is_in_stroke() => {}
            "ctrl+z" => _ = state.revert(Document::undo),
            "ctrl+y" | "ctrl+shift+z" => _ = state.revert(Document::redo),
            "ctrl+q" => self.quitting = state.storing.page.is_none(),
            "Escape" => {
                self.wants_gallery = false;
                state.cancel();
            }
            "/" => self.op_menu = Some(OpMenu::default()),
            "End" => state.focus.shows_all ^= true,
            "Tab" => self.panel ^= true,
            "h" | "F1" => self.help ^= true,
            _ => {
                for tool in &mut self.tools {
                    if tool.start_press(state, key).await? {
                        return Ok(true);
                    }
                }
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn announce(&mut self) {
        for event in std::mem::take(&mut self.state.events) {
            self.tools.iter_mut().for_each(|tool| tool.notice(&self.state, event));
        }
    }

    /// Moves on all that goes by itself.
    pub async fn tick(&mut self, seconds: f32, held: &[&str]) {
        for key in std::mem::take(&mut self.state.presses) {
            self.press(&key).await;
        }
        if let Some(export) = self.dialog.as_mut().and_then(Dialog::export) {
            export.measure(&self.state).await;
        }
        self.state.attempt(State::watch_files);
        self.state.follow();
        self.announce();
        for tool in &mut self.tools {
            self.state.attempt_async(async |state| tool.start_tick(state, seconds, held).await).await;
        }
    }

    /// Reads from the GPU what the next layout needs.
    pub async fn prepare(&mut self) {
        self.state.attempt_async(State::refresh_copies).await;
    }

    /// Whether another frame would differ, though the user does nothing.
    pub fn is_moving(&self) -> bool {
        self.state.has_news() || self.tools.iter().any(|tool| tool.is_moving(&self.state))
    }

    /// Lays everything out, and gives the part of the window that is left for the scene.
    pub fn show(&mut self, ui: &mut Ui) -> Rect {
        if self.panel && ui.available_width() > 1.5 * PANEL_WIDTH {
            let side = egui::Panel::left("recipe").exact_size(PANEL_WIDTH).resizable(false);
            side.show(ui, |ui| panel::show(ui, self));
        }
        if self.help && ui.available_height() > SHORTEST_WITH_HELP {
            egui::Panel::bottom("keys").resizable(false).show(ui, |ui| self.list_keys(ui));
        }
        let Self { state, tools, .. } = self;
        let bars = Vec::from_iter(tools.iter_mut().filter(|tool| self.panel && tool.has_bar(state)));
        if !bars.is_empty() {
            egui::Panel::bottom("tools").resizable(false).show(ui, |ui| {
                ui.add_space(3.0);
                ui.horizontal_wrapped(|ui| {
                    bars.into_iter().for_each(|tool| state.attempt(|state| tool.bar(ui, state)))
                });
                ui.add_space(1.0);
            });
        }
        let rect = ui.available_rect_before_wrap();
        let paste = |event: &egui::Event| {
            if let egui::Event::Paste(text) = event { Some(text.clone()) } else { None }
        };
        let pasted = ui.input(|input| input.events.iter().find_map(paste));
        let mut area = SceneArea {
            lens: Lens::new(state, rect, ui.painter_at(rect)),
            response: ui.interact(rect, egui::Id::unique("scene"), egui::Sense::CLICK | egui::Sense::DRAG),
            painter: ui.painter_at(rect),
            pixels_per_point: ui.pixels_per_point(),
            clip_from_world: state.shown.clip_from_world,
            framing: state
                .framing([rect.width(), rect.height()].map(|side| (side * ui.pixels_per_point()) as u32)),
            pasted: pasted
                .filter(|_| !ui.text_edit_focused() && self.dialog.is_none() && self.op_menu.is_none()),
            taken: false,
        };
        tools.iter_mut().for_each(|tool| state.attempt(|state| tool.point(state, &mut area)));
        area.finish();

        self.wants_gallery &= state.edits == 0 && state.focus.pen.is_none();
        self.gallery = self.wants_gallery.then(|| self.gallery.take().unwrap_or_else(|| Gallery::new(ui)));
        self.wants_gallery = self.gallery.as_ref().is_some_and(|gallery| gallery.show(ui, rect, state));
        cards::show(ui, &area, self);
        self.show_modal(ui);
        if !ui.input(|input| input.pointer.any_down()) {
            self.state.document.end_gesture();
            self.state.focus.is_previewing = false;
        }
        rect
    }

    fn show_modal(&mut self, context: &egui::Context) {
        if let Some(closed) = self.dialog.take_if(|dialog| !dialog.show(context, &mut self.state)) {
            self.exported = closed.exported().or(self.exported.take());
        }
        let outcome = self.op_menu.as_mut().map_or(Outcome::Open, |menu| menu.show(context));
        self.op_menu.take_if(|_| !matches!(outcome, Outcome::Open));
        if let Outcome::Chosen(op) = outcome {
            let added = self.add_step(op);
            self.state.attempt(|_| added);
        }
    }

    fn list_keys(&self, ui: &mut Ui) {
        let mut text = egui::text::LayoutJob::default();
        for (keys, meaning) in self.tools.iter().flat_map(|tool| tool.help()).chain(&HELP) {
            // Lines break only between entries.
            for (words, colour, gap) in [(&*key_caption(keys), ACCENT, "\u{a0}"), (*meaning, TEXT, "     ")] {
                let format = egui::TextFormat::simple(egui::FontId::proportional(12.0), colour);
                text.append(&(words.replace(' ', "\u{a0}") + gap), 0.0, format);
            }
        }
        ui.add_space(2.0);
        ui.label(text);
    }
}
