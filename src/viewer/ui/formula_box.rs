//! The box in which a formula is typed, for a parameter, a mask or a knob.
//!
//! What is typed is a *draft*, which is tried on a copy of the recipe at each key. A sound draft is entered by Enter, or by
//! leaving the box. A faulty one is underlined where it goes wrong, and stays in the box until it is mended or discarded.
//! Drafts are kept in egui's memory, so one outlasts a visit to another step.

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditOutput;
use egui::{Align2, Color32, Id, Key, Label, RichText, TextEdit, TextStyle, Ui, vec2};

use super::completion::{self, Vocabulary};
use crate::base::{Error, Problem, Result};
use crate::params::Expression;
use crate::recipe::Recipe;
use crate::viewer::state::State;
use crate::viewer::state::wording::capitalised;
use crate::viewer::widgets::{ALARM, focus_text};
use crate::world::Plan;

/// The colour of a formula's text, and of the button of a parameter that follows one.
pub const FORMULA: Color32 = Color32::from_rgb(140, 200, 255);
/// What starts the parts of an error's message that list what is allowed. The box leaves them out, since it offers names.
const LONG_ENDINGS: [&str; 2] = [" (allowed:", "; it must be"];

/// Why a draft cannot be entered.
#[derive(Clone)]
struct Fault {
    /// The character at fault, from 1, if the fault is in the draft itself.
    column: Option<usize>,
    reason: String,
}

/// What has been typed in a box, and has not been entered.
#[derive(Clone, Default)]
struct Draft {
    text: String,
    /// Whether the user has typed any of the text. If not, leaving the box drops the draft.
    is_typed: bool,
    /// Whether the box is to take the keyboard as soon as it has been shown.
    wants_focus: bool,
    /// The revision of the recipe on which the text was tried, and what was wrong with it.
    verdict: Option<(u64, Option<Fault>)>,
}

/// An expression as the text of a formula, or `None` if it has no formula in it.
pub fn text_of(expression: &Expression) -> Option<String> {
    match expression {
        Expression::Formula(formula) | Expression::InBraces(formula) | Expression::InTable(formula) => {
            Some(formula.text().into())
        }
        Expression::List(_) => Some(expression.to_toml().to_string().replace('"', "")),
        Expression::Plain(_) | Expression::Flag(_) => None,
    }
}

/// Whether the box with this id has a draft.
pub fn is_open(ui: &Ui, id: Id) -> bool {
    ui.data(|data| data.get_temp::<Draft>(id).is_some())
}

/// Opens a box on the start of a formula that was typed elsewhere. A leading `=`, as in a spreadsheet, is dropped.
pub fn carry_on(ui: &Ui, id: Id, typed: &str) {
    open(ui, id, typed.trim_start_matches(['=', ' ']), true);
}

/// Opens a box on some text, which is selected so that typing replaces it.
pub fn offer(ui: &Ui, id: Id, text: &str) {
    open(ui, id, text, false);
}

fn open(ui: &Ui, id: Id, text: &str, is_typed: bool) {
    let mut editor = TextEdit::load_state(ui, id).unwrap_or_default();
    editor.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(text.chars().count()))));
    editor.store(ui, id);
    ui.data_mut(|data| {
        data.insert_temp(id, Draft { text: text.into(), is_typed, wants_focus: true, verdict: None });
    });
}

/// A formula's box, and what it needs to know of the recipe.
pub struct FormulaBox<'a> {
    pub id: Id,
    /// The caption of what the formula gives.
    pub caption: &'a str,
    /// The formula that the recipe has here. With none, the box is shown only while it has a draft.
    pub current: Option<&'a str>,
    pub state: &'a State,
    pub vocabulary: Vocabulary<'a>,
    /// The number of the formula's step, from 1, and its parameter's name, as a [`Problem`] has them.
    pub place: (Option<usize>, &'a str),
    /// Puts a formula in its place in a recipe.
    pub write: &'a dyn Fn(&mut Recipe, &str) -> Result<()>,
}

impl FormulaBox<'_> {
    /// Shows the box. Returns a formula that has been entered, and which the recipe accepts.
    pub fn show(&self, ui: &mut Ui) -> Option<String> {
        let kept = ui.data_mut(|data| data.remove_temp::<Draft>(self.id));
        let mut draft = kept.or_else(|| Some(Draft { text: self.current?.into(), ..Draft::default() }))?;
        // A click anywhere else takes the focus away until its frame ends, even if it is the click that opened the box.
        let is_opening = draft.wants_focus && !ui.input(|input| input.pointer.any_click());
        draft.wants_focus &= !is_opening;
        let output = self.show_editor(ui, &mut draft);
        let response = &output.response.response;
        // The focus is taken only now, or the box would be given the key that opened it a second time.
        if is_opening && draft.is_typed {
            response.request_focus();
        } else if is_opening {
            focus_text(ui, response.id, &draft.text);
        }
        let is_in_use = response.has_focus() || draft.wants_focus;

        let [has_enter, has_escape] =
            [Key::Enter, Key::Escape].map(|key| ui.input(|input| input.key_pressed(key)));
        // Enter on a menu's entry opens the box, and must not also enter what it offers.
        let is_entered = response.has_focus() && has_enter && (draft.is_typed || !is_opening);
        let is_changed = self.current != Some(&draft.text);
        if !is_in_use && (!draft.is_typed || (response.lost_focus() && has_escape)) {
            return None;
        }
        let fault = if is_changed { self.fault(&mut draft) } else { None };
        if fault.is_none() && (is_entered || (response.lost_focus() && !is_in_use)) {
            response.surrender_focus();
            return is_changed.then_some(draft.text);
        }
        if let Some(column) = fault.as_ref().and_then(|fault| fault.column) {
            underline(ui, &output, &draft.text, column);
        }
        if let Some(fault) = &fault {
            ui.add(Label::new(RichText::new(&fault.reason).small().color(ALARM)).wrap());
        }
        if is_in_use || (is_changed && !is_discarded(ui)) {
            ui.data_mut(|data| {
                data.insert_temp(self.id, draft);
            });
        }
        None
    }

    /// Shows the text, in as many lines as it needs, with the list of names that would complete it.
    fn show_editor(&self, ui: &mut Ui, draft: &mut Draft) -> TextEditOutput {
        let (before, is_typed) = (draft.text.clone(), draft.is_typed);
        let editor = TextEdit::multiline(&mut draft.text)
            .font(TextStyle::Monospace)
            .text_color(FORMULA)
            .prefix("=")
            .return_key(None)
            .desired_rows(1)
            .align(Align2::LEFT_CENTER)
            .desired_width(ui.available_width());
        // The indent shows that the box belongs to the row above it.
        let vocabulary = is_typed.then_some(&self.vocabulary);
        let output = ui.indent(self.id, |ui| completion::show(ui, self.id, editor, vocabulary)).inner;
        output.text_edit.response.response.clone().accessible_name(format!("Formula of {}", self.caption));
        draft.wants_focus |= output.accepted.is_some() && ui.input(|input| input.pointer.any_click());
        if draft.text != before {
            draft.is_typed = true;
            draft.verdict = None;
        }
        output.text_edit
    }

    /// What is wrong with a draft. It is tried again only if it or the recipe has changed.
    fn fault(&self, draft: &mut Draft) -> Option<Fault> {
        let revision = self.state.document().revision();
        draft.verdict.take_if(|(tried_on, _)| *tried_on != revision);
        let judge = || (revision, self.try_out(&draft.text).err().map(|error| self.fault_of(&error)));
        draft.verdict.get_or_insert_with(judge).1.clone()
    }

    fn try_out(&self, text: &str) -> Result<()> {
        let mut recipe = self.state.recipe().clone();
        (self.write)(&mut recipe, text)?;
        recipe.bind()?;
        Plan::check_order(&recipe)
    }

    /// An error as a short line. One that the draft causes in another formula keeps the words that say where that is.
    fn fault_of(&self, error: &Error) -> Fault {
        let (step, parameter) = self.place;
        let is_here = |problem: &&Problem| {
            problem.step().is_none_or(|number| Some(number) == step)
                && problem.parameter().is_none_or(|name| name == parameter)
        };
        let column = error.problem().filter(is_here).and_then(Problem::column);
        let message = error.to_string();
        let start = column.and_then(|column| message.find(&format!("column {column}: "))).unwrap_or(0);
        let rest = &message[start..];
        let end = LONG_ENDINGS.iter().filter_map(|ending| rest.find(ending)).min().unwrap_or(rest.len());
        Fault { column, reason: capitalised(&rest[..end]) }
    }
}

/// Says that a draft is not in the recipe. Returns whether the user has asked to drop it.
fn is_discarded(ui: &mut Ui) -> bool {
    let line = |ui: &mut Ui| {
        ui.label(RichText::new("This formula is not in use.").small().weak());
        ui.button("Discard").clicked()
    };
    ui.horizontal(line).inner
}

/// Underlines the word or the symbol at a column of a box's text, or the space after the text.
fn underline(ui: &Ui, output: &TextEditOutput, text: &str, column: usize) {
    let first = column - 1;
    let length = text.chars().skip(first).take_while(|character| completion::is_in_name(*character)).count();
    let width = ui.fonts_mut(|fonts| fonts.glyph_width(&TextStyle::Monospace.resolve(ui.style()), ' '));
    for index in first..first + length.max(1) {
        let cursor = CCursor { prefer_next_row: true, ..CCursor::new(index) };
        let start = output.galley_pos + output.galley.pos_from_cursor(cursor).left_bottom().to_vec2();
        ui.painter().line_segment([start, start + vec2(width, 0.0)], (2.0, ALARM));
    }
}
