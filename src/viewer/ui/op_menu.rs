//! The menu from which a step is added. It lists the built-in parts and the ops in groups, each with what it does, and
//! typing narrows it.

use std::any::TypeId;

use egui::{Button, FontId, Key, RichText, TextFormat, Ui};

use super::focus;
use super::style::Pointer;
use crate::base::Choice;
use crate::ops::parts::r#use::{BuiltInPart, Use};
use crate::ops::{Declaration, OPS};
use crate::params::Kind;
use crate::viewer::state::wording::first_sentence;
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
    Chosen(Addition),
}

/// A step that the menu offers.
#[derive(Clone, Copy)]
pub enum Addition {
    /// A step of this op, with the values of its example.
    Op(&'static Declaration),
    /// A step of this op, which reads a file that the user has yet to choose.
    WithFile(&'static Declaration),
    Part(BuiltInPart),
}

/// One button of the menu.
struct Entry {
    name: &'static str,
    help: &'static str,
    /// The op of the step that it adds, which gives its group.
    op: &'static Declaration,
    addition: Addition,
}

/// The menu's entries in their groups. The parts come first, and stand for the op `use`.
fn entries() -> Vec<Entry> {
    let (uses, others): (Vec<_>, Vec<_>) = OPS.iter().partition(|op| op.kind == TypeId::of::<Use>());
    let mut entries = Vec::new();
    for op in uses {
        for &part in BuiltInPart::ALL {
            entries.push(Entry {
                name: part.name(),
                help: part.description(),
                op,
                addition: Addition::Part(part),
            });
        }
        let help = "Runs the steps of another recipe, with its knobs.";
        entries.push(Entry { name: "a part from a file", help, op, addition: Addition::WithFile(op) });
    }
    for op in others {
        let addition = if op.needs_file() { Addition::WithFile(op) } else { Addition::Op(op) };
        entries.push(Entry { name: op.name, help: op.help, op, addition });
    }
    entries
}

/// How an entry matches a search. An earlier kind is a better match.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    WholeName,
    StartOfName,
    /// Every word is somewhere in the entry's name, group, help or choices.
    Description,
}

impl Match {
    /// How an entry matches a search in lower case, or `None` if it does not.
    fn of(entry: &Entry, search: &str) -> Option<Self> {
        let Entry { name, help, op, .. } = entry;
        if *name == search {
            return Some(Self::WholeName);
        }
        if name.starts_with(search) {
            return Some(Self::StartOfName);
        }
        let mut description = format!("{name} {} {} {help}", op.name, op.group);
        // The choices of `use` are the parts, each of which has an entry of its own.
        for param in op.params.iter().filter(|_| *name == op.name) {
            if let Kind::Choice(names) = param.kind {
                description += &format!(" {}", names.join(" "));
            }
        }
        let description = description.to_lowercase();
        search.split_whitespace().all(|word| description.contains(word)).then_some(Self::Description)
    }
}

/// A button with an entry's name and the first sentence of its help. Returns whether it was clicked.
fn entry_button(ui: &mut Ui, entry: &Entry, is_highlighted: bool) -> bool {
    let mut text = egui::text::LayoutJob::default();
    text.append(entry.name, 0.0, TextFormat::simple(FontId::proportional(14.0), TEXT));
    text.append(
        &first_sentence(entry.help),
        8.0,
        TextFormat::simple(FontId::proportional(12.0), ui.visuals().weak_text_color()),
    );
    let full_width = egui::Layout::top_down_justified(egui::Align::Min);
    let response =
        ui.with_layout(full_width, |ui| ui.add(Button::selectable(is_highlighted, text).wrap())).inner;
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, entry.name));
    response.on_hover_text(entry.help.replace('`', "")).clicked()
}

/// Deals the groups of `entries` into columns of about equal length. Returns the one that was clicked.
fn list_entries<'a>(columns: &mut [Ui], entries: &'a [Entry], best: Option<&Entry>) -> Option<&'a Entry> {
    let mut clicked = None;
    let mut listed = 0;
    for group in entries.chunk_by(|a, b| a.op.group == b.op.group) {
        let middle_of_group = listed + group.len() / 2;
        let ui = &mut columns[middle_of_group * columns.len() / entries.len()];
        ui.add_space(8.0);
        ui.label(RichText::new(group[0].op.group).color(ACCENT));
        for entry in group {
            if entry_button(ui, entry, best.is_some_and(|best| best.name == entry.name)) {
                clicked = Some(entry);
            }
        }
        listed += group.len();
    }
    clicked
}

impl OpMenu {
    /// Shows the menu. An entry is chosen by a click, or by Enter for the best match.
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
            let mut matches = entries();
            matches.retain(|entry| Match::of(entry, &search).is_some());
            // Of two that match as well, an op comes before a part.
            let rank = |entry: &&Entry| (Match::of(entry, &search), entry.name != entry.op.name);
            let best = matches.iter().min_by_key(rank).filter(|_| !search.is_empty());
            if matches.is_empty() {
                ui.weak("No step is about that");
            }
            let scrolling = egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y);
            let list = scrolling.show(ui, |ui| {
                focus::revealing(ui, |ui| {
                    ui.columns(column_count, |columns| list_entries(columns, &matches, best))
                })
            });
            list.inner.or(best.filter(|_| is_entered)).map(|entry| entry.addition)
        });
        match modal.inner {
            Some(addition) => Outcome::Chosen(addition),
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
