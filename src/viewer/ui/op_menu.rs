//! The menu of ops: in groups, each with what it does, and narrowed by typing.

use egui::{Button, FontId, Key, RichText, TextFormat, Ui};

use super::{ACCENT, TEXT};
use crate::ops::{Declaration, OPS};
use crate::params::Kind;

const COLUMN_WIDTH: f32 = 290.0;

#[derive(Default)]
pub struct OpMenu {
    search: String,
}

pub enum Outcome {
    Open,
    Closed,
    Chosen(&'static Declaration),
}

/// How well an op answers what was typed, the best lowest. `None` if it does not.
fn rank(op: &Declaration, search: &str) -> Option<u32> {
    let choices =
        op.params.iter().flat_map(|param| if let Kind::Choice(names) = param.kind { names } else { &[] });
    let about = choices
        .fold(format!("{} {} {}", op.name, op.group, op.help), |about, name| about + " " + name)
        .to_lowercase();
    let tests = [
        op.name == search,
        op.name.starts_with(search),
        search.split_whitespace().all(|word| about.contains(word)),
    ];
    (0..).zip(tests).find_map(|(rank, holds)| holds.then_some(rank))
}

fn entry(ui: &mut Ui, op: &Declaration, is_best: bool) -> bool {
    let help = op.help.replace('`', "");
    let mut text = egui::text::LayoutJob::default();
    text.append(op.name, 0.0, TextFormat::simple(FontId::proportional(14.0), TEXT));
    let sentence = help.split(". ").next().unwrap_or_default().trim_end_matches('.');
    text.append(sentence, 8.0, TextFormat::simple(FontId::proportional(12.0), egui::Color32::from_gray(165)));
    let filling = egui::Layout::top_down_justified(egui::Align::Min);
    let response = ui.with_layout(filling, |ui| ui.add(Button::selectable(is_best, text).wrap())).inner;
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, op.name));
    response.on_hover_text(help).clicked()
}

impl OpMenu {
    pub fn show(&mut self, context: &egui::Context) -> Outcome {
        let room = context.content_rect().size() - egui::vec2(60.0, 110.0);
        let count = ((room.x / COLUMN_WIDTH) as usize).clamp(1, 3);
        let entered = context.input(|input| input.key_pressed(Key::Enter));
        let id = egui::Id::unique("ops");
        // Its top stays where it is as the list shrinks.
        let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 30.0]);
        let modal = egui::Modal::new(id).area(area).show(context, |ui| {
            ui.set_width(count as f32 * COLUMN_WIDTH);
            let field = egui::Id::unique("search");
            ui.memory_mut(|memory| memory.focused().ne(&Some(field)).then(|| memory.request_focus(field)));
            let search = egui::TextEdit::singleline(&mut self.search).id(field).desired_width(f32::INFINITY);
            ui.add(search.hint_text("Add a step: type to search, and press Enter"));
            let search = self.search.trim().to_lowercase();
            let found = Vec::from_iter(OPS.iter().filter(|op| rank(op, &search).is_some()));
            let best =
                found.iter().copied().min_by_key(|op| rank(op, &search)).filter(|_| !search.is_empty());
            let mut chosen = best.filter(|_| entered);
            if found.is_empty() {
                ui.weak("No step is about that");
            }
            let list = |columns: &mut [Ui]| {
                let mut listed = 0;
                for group in found.chunk_by(|a, b| a.group == b.group) {
                    let ui = &mut columns[(listed + group.len() / 2) * count / found.len()];
                    ui.add_space(8.0);
                    ui.label(RichText::new(group[0].group).color(ACCENT));
                    let clicked = group
                        .iter()
                        .filter(|op| entry(ui, op, best.is_some_and(|best| best.name == op.name)));
                    chosen = clicked.last().copied().or(chosen);
                    listed += group.len();
                }
            };
            egui::ScrollArea::vertical()
                .max_height(room.y)
                .min_scrolled_height(room.y)
                .show(ui, |ui| ui.columns(count, list));
            chosen
        });
        match modal.inner {
            Some(op) => Outcome::Chosen(op),
            None if modal.should_close() => Outcome::Closed,
            None => Outcome::Open,
        }
    }
}
