//! The row for a *slot*: a value of a step that may be plain, or may follow a knob or a formula.
//!
//! | the slot is | its control | its dial |
//! |---|---|---|
//! | plain | changes the step | makes a knob of it |
//! | just a knob's name | turns that knob | makes it plain |
//! | any other formula | only shows what that comes to | makes it plain |

use egui::{ScrollArea, Ui};
use glam::DVec2;

use super::edit::Change;
use super::form::{Form, Heading, Request};
use super::new_knob;
use crate::base::Result;
use crate::formula::Quantity;
use crate::params::Expression;
use crate::recipe::Variable;
use crate::viewer::state::variables::free_name;
use crate::viewer::ui::controls::{self, Control, Input, Sort};
use crate::viewer::ui::curve;
use crate::viewer::ui::formula_box::{self, FORMULA};
use crate::viewer::ui::icons::Icon;
use crate::viewer::ui::row::menu_entry;
use crate::viewer::widgets::number::Scale;

/// A round knob with its pointer.
const DIAL: Icon = Icon(&[
    &[[0, -6], [4, -4], [6, 0], [4, 4], [0, 6], [-4, 4], [-6, 0], [-4, -4], [0, -6]],
    &[[0, 0], [3, -3]],
]);
/// The most knobs that a menu lists without scrolling.
const MAX_LISTED_KNOBS: f32 = 7.0;

/// A value of a step that a variable can stand for.
pub struct Slot<'a> {
    pub heading: Heading<'a>,
    pub sort: Sort,
    /// The value in force, or with `words` only the value from which a drag starts.
    pub value: Quantity,
    /// What the slot means while it is left out, if no one value says that.
    pub words: Option<&'a str>,
    pub is_given: bool,
    /// Whether a formula here is written in braces.
    pub needs_braces: bool,
    /// The phrases from which a knob for the slot is named.
    pub phrases: Vec<String>,
}

fn read_formula(text: &str) -> Result<Expression> {
    Expression::read(&toml_edit::value(text))
}

fn read_in_braces(text: &str) -> Result<Expression> {
    Ok(Expression::InBraces(text.trim_start_matches('{').trim_end_matches('}').parse()?))
}

impl Slot<'_> {
    /// The slot's formula. A part's knob that is given a word has none, although the word could be read as one.
    fn formula<'a>(&self, form: &Form<'a>) -> Option<&'a Expression> {
        let expression = form.step.expression_at(&self.heading.address)?;
        let is_word = matches!(self.value, Quantity::Word(_))
            && expression.lone_name().is_some_and(|name| form.state.recipe().variable(name).is_none());
        (!is_word && !expression.formulas().is_empty()).then_some(expression)
    }

    /// The function that parses a formula for the slot.
    fn reader(&self) -> fn(&str) -> Result<Expression> {
        if self.needs_braces { read_in_braces } else { read_formula }
    }

    /// Shows the row, and under it the slot's formula and its curve. Returns whether the slot has a formula.
    pub fn show(&self, ui: &mut Ui, form: &mut Form) -> bool {
        let heading = &self.heading;
        let formula = self.formula(form);
        let formula_id = form.formula_id(&heading.address);
        let named =
            formula.and_then(Expression::lone_name).and_then(|name| form.state.recipe().variable(name));
        let knob = named.filter(|knob| knob.expression.formulas().is_empty());
        let is_fixed = (formula.is_some() && knob.is_none())
            || (formula.is_none() && formula_box::is_open(ui, formula_id));

        let mut row = form.row(ui, heading);
        if is_fixed {
            controls::fix(&mut row.control);
        } else if !self.is_given {
            controls::dim(&mut row.control);
        }
        let sort = knob.map_or_else(|| self.sort.clone(), |knob| self.sort_within(knob));
        let control = Control {
            name: &heading.caption,
            sort: &sort,
            value: &self.value,
            words: self.words,
            has_bar: true,
        };
        let mut input = control.show(&mut row.control);
        self.show_dial(&mut row.buttons, form, formula.is_some());
        row.menu(&heading.caption, &mut |ui| self.show_menu(ui, form, formula));
        if let (Sort::Curve, Quantity::Places(knots)) = (&self.sort, &self.value) {
            let knots = Vec::from_iter(knots.iter().copied().map(DVec2::from));
            let moved = ui.add_enabled_ui(!is_fixed, |ui| curve::edit(ui, &knots)).inner;
            input = moved
                .map(|knots| Input::Value(Quantity::Places(knots.iter().map(DVec2::to_array).collect())));
        }
        if let Some(input) = input.filter(|_| !is_fixed) {
            self.take(ui, form, input, knob);
        }
        form.show_formula(
            ui,
            heading,
            formula.and_then(formula_box::text_of).as_deref(),
            false,
            self.reader(),
        );
        formula.is_some()
    }

    /// The slot's sort, narrowed to the values that the knob which it follows can have.
    fn sort_within(&self, knob: &Variable) -> Sort {
        match &self.sort {
            Sort::Number(scale) => {
                let min = knob.min.map_or(scale.min, |min| min.clamp(scale.min, scale.max));
                let max = knob.max.map_or(scale.max, |max| max.clamp(min, scale.max));
                Sort::Number(Scale { min, max, step: knob.step.or(scale.step), ..scale.clone() })
            }
            Sort::Choice(_) | Sort::Rule => Sort::Choice(knob.choices.clone()),
            other => other.clone(),
        }
    }

    /// Acts on what the user has done with the control. `knob` is the one that the control turns, if any.
    fn take(&self, ui: &Ui, form: &mut Form, input: Input, knob: Option<&Variable>) {
        let address = self.heading.address.clone();
        match (input, knob) {
            (Input::Value(value), _) if self.is_given && value == self.value => {}
            (Input::Value(value), Some(knob)) => {
                let plain = Sort::of(knob, &value).plain(value);
                form.requests.push(Request::TurnKnob(knob.name.clone(), plain));
            }
            (Input::Value(value), None) => form.ask(address, Change::Write(self.sort.plain(value))),
            // The first command takes the value away, whether that is by going back to a default or by removing an entry.
            (Input::Emptied, _) => {
                form.requests.extend(self.heading.commands.first().map(|(_, first)| first.clone()))
            }
            (Input::Formula(typed), _) => formula_box::carry_on(ui, form.formula_id(&address), &typed),
            (Input::Refused(error), _) => form.requests.push(Request::Report(error)),
        }
    }

    /// Shows the button that makes a knob of a plain slot, and makes any other plain.
    fn show_dial(&self, ui: &mut Ui, form: &mut Form, has_formula: bool) {
        let caption = &self.heading.caption;
        let name =
            if has_formula { format!("Make {caption} plain") } else { format!("Make {caption} a knob") };
        let button = |ui: &mut Ui| {
            let resting = if has_formula { FORMULA } else { ui.visuals().weak_text_color() };
            ui.visuals_mut().widgets.inactive.fg_stroke.color = resting;
            DIAL.button(ui, &name)
        };
        let dial = ui.add_enabled_ui(self.words.is_none(), button).inner;
        if dial.on_hover_text(name).on_disabled_hover_text("Give it a value to make a knob of").clicked() {
            let request = if has_formula { Ok(self.making_plain()) } else { self.making_knob(form) };
            form.requests.push(request.unwrap_or_else(Request::Report));
        }
    }

    fn making_plain(&self) -> Request {
        Request::Change(self.heading.address.clone(), Change::Write(self.sort.plain(self.value.clone())))
    }

    /// The request that gives the slot a new knob, with the value that it has now.
    fn making_knob(&self, form: &Form) -> Result<Request> {
        let address = self.heading.address.clone();
        let value = match &self.value {
            // Those of a list's places that follow sites go on following them.
            Quantity::Places(places) if self.sort == Sort::Places => {
                let entry = |(index, place): (usize, &[f64; 2])| {
                    let formula = form.step.expression_at(&address.clone().entry(index));
                    formula.cloned().unwrap_or(Expression::Plain((*place).into()))
                };
                // A list of one becomes a site, which has a pin.
                match <[_; 1]>::try_from(Vec::from_iter(places.iter().enumerate().map(entry))) {
                    Ok([only]) => only,
                    Err(entries) => Expression::List(entries),
                }
            }
            value => self.sort.plain(value.clone()),
        };
        let phrases = Vec::from_iter(self.phrases.iter().map(String::as_str));
        let name = free_name(form.state.recipe(), &phrases);
        let variable =
            new_knob::describe(&self.sort, &value, self.heading.help, form.state.world().state.extent());
        Ok(Request::MakeKnob { link: self.reader()(&name)?, name, variable, address })
    }

    fn show_menu(&self, ui: &mut Ui, form: &mut Form, formula: Option<&Expression>) {
        let address = &self.heading.address;
        if formula.is_some() {
            if menu_entry(ui, "Keep the value, without the formula") {
                form.requests.push(self.making_plain());
            }
        } else if menu_entry(ui, "Type a formula") {
            let has_text =
                self.words.is_none() && matches!(self.value, Quantity::Number(_) | Quantity::Place(_));
            let text = if has_text { self.value.to_string() } else { String::new() };
            formula_box::offer(ui, form.formula_id(address), &text);
        }
        let recipe = form.state.recipe();
        let row_height = ui.spacing().interact_size.y + ui.spacing().item_spacing.y;
        ScrollArea::vertical().max_height(MAX_LISTED_KNOBS * row_height).show(ui, |ui| {
            for variable in recipe.variables() {
                let name = &*variable.name;
                if formula.and_then(Expression::lone_name) != Some(name)
                    && let Some(value) =
                        recipe.value_of(name).filter(|value| self.sort.can_be(variable, value))
                    && menu_entry(ui, &format!("Follow {name} ({})", controls::summary(value)))
                    && let Ok(link) = self.reader()(name)
                {
                    form.ask(address.clone(), Change::Write(link));
                }
            }
        });
        form.show_commands(ui, &self.heading);
    }
}
