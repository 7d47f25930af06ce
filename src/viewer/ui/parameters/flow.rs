//! The rows for a dungeon's flow: a list of the ready flows, and a box for the flow's text.
//!
//! What is typed is a *draft*, which is checked at each key. A sound draft is entered by Enter, or by leaving the box. A
//! draft stays until a dungeon has been built from it or the user discards it, so one that is half typed, or whose run
//! fails, is not lost. Drafts are kept in egui's memory, so one outlasts a visit to another step.

use egui::{Key, Label, RichText, ScrollArea, TextEdit, TextStyle, Ui};

use super::form::{Form, Heading, Request};
use crate::dungeon::flow::{edit, ready};
use crate::viewer::state::flows::flow_of;
use crate::viewer::state::wording::capitalised;
use crate::viewer::widgets::{ALARM, choice_of_width};

/// What the list of ready flows shows for a dungeon with no flow.
const NO_FLOW: &str = "none";
/// What it shows for a flow that is written out.
const OWN_FLOW: &str = "written below";
/// The fewest lines that the box has room for.
const MIN_LINES: usize = 2;
/// The height at which the box begins to scroll, in points, so that a fault and the other parameters stay in sight.
const MAX_BOX_HEIGHT: f32 = 240.0;

/// Text that was typed in the box, and from which no dungeon has been built.
#[derive(Clone, Default)]
struct Draft {
    text: String,
    /// Why the text is no flow, if it is not.
    fault: Option<String>,
}

impl Draft {
    fn of(text: String) -> Self {
        let fault = if text.trim().is_empty() { None } else { edit::check(&text).err() };
        Self { fault: fault.map(|error| capitalised(&error.to_string())), text }
    }

    /// The `flow` that the draft would give its step. A blank draft takes the flow away.
    fn flow(&self) -> Option<&str> {
        (!self.text.trim().is_empty()).then_some(&self.text)
    }
}

/// Shows the list of ready flows in a row, and the box under it.
pub fn show(ui: &mut Ui, form: &mut Form, heading: &Heading) {
    let flow = flow_of(form.step);
    let names = [&[NO_FLOW], &ready::names()[..]].concat();
    let shown =
        flow.map_or(NO_FLOW, |flow| if names.contains(&flow.trim()) { flow.trim() } else { OWN_FLOW });
    let mut row = form.row(ui, heading);
    let list = |ui: &mut Ui| choice_of_width(ui, &names, shown, ui.available_width());
    if let Some(index) = row.control.name_inputs(&heading.caption, list) {
        form.requests.push(Request::SetFlow((index > 0).then(|| names[index].into())));
    }
    form.show_plain_menu(&mut row, heading);
    show_text(ui, form, heading);
}

fn show_text(ui: &mut Ui, form: &mut Form, heading: &Heading) {
    let id = form.id_of(&heading.address).with("text");
    let flow = flow_of(form.step);
    let current = flow.map_or("", |flow| ready::text_of(flow).unwrap_or(flow));
    let is_in_recipe = |draft: &Draft| draft.flow() == flow || draft.text == current;
    let mut draft = ui.data_mut(|data| data.remove_temp::<Draft>(id));
    draft.take_if(|draft| is_in_recipe(draft) && form.state.has_caught_up());

    let mut text = draft.as_ref().map_or(current, |draft| &draft.text).to_owned();
    let mut editor = TextEdit::multiline(&mut text).id(id).font(TextStyle::Monospace);
    // Before it saves or quits, the window presses Enter to enter what was typed. That must not break a line.
    if form.state.has_queued_press() {
        editor = editor.return_key(None);
    }
    let editor = editor.hint_text("start - shop - exit").desired_rows(MIN_LINES).desired_width(f32::INFINITY);
    let area =
        ScrollArea::vertical().id_salt(id).max_height(MAX_BOX_HEIGHT).min_scrolled_height(MAX_BOX_HEIGHT);
    let response =
        area.show(ui, |ui| ui.add(editor)).inner.accessible_name(format!("Text of {}", heading.caption));
    if response.changed() {
        draft = Some(Draft::of(text));
    }
    let Some(draft) = draft else { return };

    let [has_enter, has_escape] =
        [Key::Enter, Key::Escape].map(|key| ui.input(|input| input.key_pressed(key)));
    let mut is_entered = (response.has_focus() && has_enter) || (response.lost_focus() && !has_escape);
    if let Some(fault) = &draft.fault {
        ui.add(Label::new(RichText::new(fault).small().color(ALARM)).wrap());
    }
    let mut is_discarded = false;
    if !is_in_recipe(&draft) {
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new("This text is not in use.").small().weak());
            is_entered |= ui.add_enabled(draft.fault.is_none(), egui::Button::new("Use it")).clicked();
            is_discarded = ui.button("Discard").clicked();
        });
    }
    if is_discarded {
        return;
    }
    if is_entered && draft.fault.is_none() && !is_in_recipe(&draft) {
        form.requests.push(Request::SetFlow(draft.flow().map(String::from)));
    }
    ui.data_mut(|data| data.insert_temp(id, draft));
}
