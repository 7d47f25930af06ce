//! The menu from which a step is added. It lists the ops in groups, each with what it does, and typing narrows it.

use egui::{Button, FontId, Key, RichText, TextFormat, Ui};

use super::focus;
use super::style::Pointer;
use crate::ops::{Declaration, OPS};
use crate::params::Kind;
use crate::viewer::widgets::{ACCENT, TEXT};

/// The width of a column of ops, in points.
const COLUMN_WIDTH: f32 = 290.0;
const MAX_COLUMNS: usize = 3;
/// The width and height of the window that are left for the menu's margins and its search box, in points.
const SURROUND: egui::Vec2 = egui::vec2(60.0, 110.0);

/// The menu, while it is open.
#[derive(Default)]
pub struct OpMenu {
    search: String,
}

/// How a frame leaves the menu.
pub enum Outcome {
    Open,
    Closed,
    Chosen(&'static Declaration),
}

/// How an op matches a search. An earlier kind is a better match.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    WholeName,
    StartOfName,
    /// Every word is somewhere in the op's name, group, help or choices.
    Description,
}

impl Match {
    /// How an op matches a search in lower case, or `None` if it does not.
    fn of(op: &Declaration, search: &str) -> Option<Self> {
        if op.name == search {
            return Some(Self::WholeName);
        }
        if op.name.starts_with(search) {
            return Some(Self::StartOfName);
        }
        let mut description = format!("{} {} {}", op.name, op.group, op.help);
        for param in op.params {
            if let Kind::Choice(names) = param.kind {
                description += &format!(" {}", names.join(" "));
            }
        }
        let description = description.to_lowercase();
        search.split_whitespace().all(|word| description.contains(word)).then_some(Self::Description)
    }
}

/// A button with an op's name and the first sentence of its help. Returns whether it was clicked.
fn op_button(ui: &mut Ui, op: &Declaration, is_highlighted: bool) -> bool {
    let help = op.help.replace('`', "");
    let mut text = egui::text::LayoutJob::default();
    text.append(op.name, 0.0, TextFormat::simple(FontId::proportional(14.0), TEXT));
    let sentence = help.split(". ").next().unwrap_or_default().trim_end_matches('.');
    text.append(
        sentence,
        8.0,
        TextFormat::simple(FontId::proportional(12.0), ui.visuals().weak_text_color()),
    );
    let full_width = egui::Layout::top_down_justified(egui::Align::Min);
    let response =
        ui.with_layout(full_width, |ui| ui.add(Button::selectable(is_highlighted, text).wrap())).inner;
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, op.name));
    response.on_hover_text(help).clicked()
}

/// Deals the groups of `ops` into columns of about equal length. Returns the op that was clicked.
fn list_ops(
    columns: &mut [Ui],
    ops: &[&'static Declaration],
    best: Option<&Declaration>,
) -> Option<&'static Declaration> {
    let mut clicked = None;
    let mut listed = 0;
    for group in ops.chunk_by(|a, b| a.group == b.group) {
        let middle_of_group = listed + group.len() / 2;
        let ui = &mut columns[middle_of_group * columns.len() / ops.len()];
        ui.add_space(8.0);
        ui.label(RichText::new(group[0].group).color(ACCENT));
        for op in group {
            if op_button(ui, op, best.is_some_and(|best| best.name == op.name)) {
                clicked = Some(*op);
            }
        }
        listed += group.len();
    }
    clicked
}

impl OpMenu {
    /// Shows the menu. An op is chosen by a click, or by Enter for the best match.
    pub fn show(&mut self, context: &egui::Context, pointer: Pointer) -> Outcome {
        let room = context.content_rect().size() - SURROUND;
        let column_count = ((room.x / COLUMN_WIDTH) as usize).clamp(1, MAX_COLUMNS);
        let is_entered = context.text_edit_focused() && context.input(|input| input.key_pressed(Key::Enter));
        let id = egui::Id::unique("ops");
        // The menu's top stays where it is as the list shrinks.
        let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 30.0]);
        let modal = egui::Modal::new(id).area(area).show(context, |ui| {
            ui.set_width((column_count as f32 * COLUMN_WIDTH).min(room.x).max(1.0));
            self.search_box(ui, pointer);
            let search = self.search.trim().to_lowercase();
            let matches = Vec::from_iter(OPS.iter().filter(|op| Match::of(op, &search).is_some()));
            let best = if search.is_empty() {
                None
            } else {
                matches.iter().copied().min_by_key(|op| Match::of(op, &search))
            };
            if matches.is_empty() {
                ui.weak("No step is about that");
            }
            let scrolling = egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y);
            let list = scrolling.show(ui, |ui| {
                focus::revealing(ui, |ui| {
                    ui.columns(column_count, |columns| list_ops(columns, &matches, best))
                })
            });
            if is_entered { list.inner.or(best) } else { list.inner }
        });
        match modal.inner {
            Some(op) => Outcome::Chosen(op),
            None if modal.should_close() => Outcome::Closed,
            None => Outcome::Open,
        }
    }

    /// Shows the search box. It has the keyboard unless that is on an op, or would bring up keys on the screen.
    fn search_box(&mut self, ui: &mut Ui, pointer: Pointer) {
        let id = egui::Id::unique("search");
        let is_text = |event: &egui::Event| matches!(event, egui::Event::Text(text) if text != " ");
        let is_typed = ui.input(|input| input.events.iter().any(is_text));
        let is_unclaimed = !ui.egui_wants_keyboard_input() && !ui.input(|input| input.key_pressed(Key::Tab));
        if is_typed || (is_unclaimed && pointer == Pointer::Mouse) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let editor = egui::TextEdit::singleline(&mut self.search).id(id).desired_width(f32::INFINITY);
        ui.add(editor.hint_text("Add a step: type to search, and press Enter"));
    }
}
