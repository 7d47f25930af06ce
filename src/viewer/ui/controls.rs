//! A control for each sort of value that a variable can hold. A knob, a step's parameter and a part's knob all use these.
//!
//! A control fills the width that it is given, and returns something only in the frame in which the user changes it.

use egui::Ui;

use crate::base::Error;
use crate::formula::Quantity;
use crate::params::{Colour, Expression, PLACES};
use crate::recipe::Variable;
use crate::viewer::widgets::number::{NumberBox, NumberInput, Scale, brief};
use crate::viewer::widgets::{self, colour};

/// The opacity of a control that only shows what a formula comes to. egui's own is too faint to read.
const FIXED_OPACITY: f32 = 0.75;

/// What a value is, which decides its control.
#[derive(Clone, Debug, PartialEq)]
pub enum Sort {
    Number(Scale),
    Flag,
    Choice(Vec<String>),
    /// An automaton's rule.
    Rule,
    Colour,
    Place,
    /// A list of places. Its control only counts them, and each has a row of its own.
    Places,
    /// The points of a curve. Its control only counts them, and the curve is drawn under its row.
    Curve,
}

impl Sort {
    /// The sort of a variable that has this value.
    pub fn of(variable: &Variable, value: &Quantity) -> Self {
        match value {
            Quantity::Number(_) if variable.is_flag() => Self::Flag,
            Quantity::Number(_) => Self::Number(Scale {
                step: variable.step,
                unit: variable.unit.clone().unwrap_or_default(),
                ..Scale::between(
                    variable.min.unwrap_or(f64::NEG_INFINITY),
                    variable.max.unwrap_or(f64::INFINITY),
                )
            }),
            Quantity::Place(_) => Self::Place,
            Quantity::Places(_) => Self::Places,
            Quantity::Colour(_) => Self::Colour,
            Quantity::Word(_) => Self::Choice(variable.choices.clone()),
        }
    }

    /// Whether a variable, which has this value, can stand for a value of this sort.
    pub fn can_be(&self, variable: &Variable, value: &Quantity) -> bool {
        match (self, value) {
            (Self::Number(scale), Quantity::Number(number)) => {
                !variable.is_flag() && (scale.min..=scale.max).contains(number)
            }
            (Self::Flag, _) => variable.is_flag(),
            (Self::Choice(names), Quantity::Word(word)) => names.contains(word),
            (Self::Rule, Quantity::Word(_))
            | (Self::Colour, Quantity::Colour(_))
            | (Self::Place | Self::Places, Quantity::Place(_))
            | (Self::Places | Self::Curve, Quantity::Places(_)) => true,
            _ => false,
        }
    }

    /// A value of this sort as a recipe has it, with no formula.
    pub fn plain(&self, value: Quantity) -> Expression {
        match self {
            Self::Flag => Expression::Flag(value != 0.into()),
            _ => Expression::Plain(value),
        }
    }
}

/// What the user has done with a control.
pub enum Input {
    Value(Quantity),
    /// A number's box was emptied.
    Emptied,
    /// The start of a formula was typed in a number's box.
    Formula(String),
    /// What was typed is no value, for this reason.
    Refused(Error),
}

/// A value, and how it is to be shown.
pub struct Control<'a> {
    /// What a screen reader calls the control.
    pub name: &'a str,
    pub sort: &'a Sort,
    pub value: &'a Quantity,
    /// Words to show in place of the value, which is then only where a drag starts.
    pub words: Option<&'a str>,
    /// Whether a number is shown with a bar inside its box, if its range is narrow.
    pub has_bar: bool,
}

impl Control<'_> {
    pub fn show(&self, ui: &mut Ui) -> Option<Input> {
        ui.name_inputs(self.name, |ui| self.show_unnamed(ui))
    }

    fn show_unnamed(&self, ui: &mut Ui) -> Option<Input> {
        let width = ui.available_width();
        let value = match (self.sort, self.value) {
            (Sort::Number(scale), Quantity::Number(number)) => return self.number(ui, scale, *number),
            (Sort::Flag, value) => {
                let mut is_on = *value != 0.into();
                let switch = egui::Checkbox::new(&mut is_on, self.words.unwrap_or_default());
                let response = ui.add(switch.indeterminate(self.words.is_some())).accessible_name(self.name);
                response.changed().then(|| f64::from(is_on).into())?
            }
            (Sort::Choice(names), Quantity::Word(word)) => {
                let names = Vec::from_iter(names.iter().map(String::as_str));
                let index = widgets::choice_of_width(ui, &names, self.words.unwrap_or(word), width)?;
                Quantity::Word(names[index].into())
            }
            (Sort::Rule, Quantity::Word(rule)) => match widgets::rule(ui, rule, true)? {
                Ok(rule) => Quantity::Word(rule.to_string()),
                Err(error) => return Some(Input::Refused(error)),
            },
            (Sort::Colour, Quantity::Colour(parts)) => {
                let current = Colour::of_parts(*parts).unwrap_or(Colour([0; 3]));
                colour::colour(ui, self.name, current, width)?.into()
            }
            (_, Quantity::Place(place)) => return self.place(ui, *place),
            (_, value) => {
                ui.weak(summary(value));
                return None;
            }
        };
        Some(Input::Value(value))
    }

    fn number(&self, ui: &mut Ui, scale: &Scale, value: f64) -> Option<Input> {
        let has_bar = self.has_bar && scale.is_narrow();
        let number_box = NumberBox { scale, value, words: self.words, width: ui.available_width(), has_bar };
        Some(match number_box_named(ui, &number_box, self.name)? {
            NumberInput::Number(number) => Input::Value(number.into()),
            NumberInput::Emptied => Input::Emptied,
            NumberInput::Text(text) => Input::Formula(text),
        })
    }

    /// Shows two boxes, for a place's x and y.
    fn place(&self, ui: &mut Ui, place: [f64; 2]) -> Option<Input> {
        let scale = &Scale::between(*PLACES.start(), *PLACES.end());
        let width = 0.5 * (ui.available_width() - ui.spacing().item_spacing.x);
        let mut input = None;
        for (axis, letter) in ["x", "y"].into_iter().enumerate() {
            let number_box = NumberBox { scale, value: place[axis], words: None, width, has_bar: false };
            match number_box_named(ui, &number_box, &format!("{}, {letter}", self.name)) {
                Some(NumberInput::Number(number)) => {
                    let mut moved = place;
                    moved[axis] = number;
                    input = Some(Input::Value(moved.into()));
                }
                Some(NumberInput::Text(text)) => input = Some(Input::Formula(text)),
                Some(NumberInput::Emptied) | None => {}
            }
        }
        input
    }
}

/// Shows a number's box under a name for screen readers. egui would otherwise name it by its unit.
fn number_box_named(ui: &mut Ui, number_box: &NumberBox, name: &str) -> Option<NumberInput> {
    // The boxes of a place are narrow, and need all their room for digits.
    ui.spacing_mut().button_padding.x = 2.0;
    let id = ui.next_auto_id();
    let input = number_box.show(ui);
    ui.accesskit_node_builder(id, |node| node.set_label(name));
    input
}

/// Makes the controls in `ui` only show their value.
pub fn fix(ui: &mut Ui) {
    ui.visuals_mut().disabled_alpha = FIXED_OPACITY;
    ui.disable();
}

/// Dims the text of the controls in `ui`, to show that their value was not given.
pub fn dim(ui: &mut Ui) {
    let visuals = ui.visuals_mut();
    visuals.widgets.inactive.fg_stroke.color = visuals.weak_text_color();
    visuals.selection.bg_fill = visuals.widgets.hovered.bg_fill;
}

/// A value in a few characters.
pub fn summary(value: &Quantity) -> String {
    match value {
        Quantity::Number(number) => brief(*number),
        Quantity::Place([x, y]) => format!("[{}, {}]", brief(*x), brief(*y)),
        Quantity::Places(places) if places.len() == 1 => "1 point".into(),
        Quantity::Places(places) => format!("{} points", places.len()),
        Quantity::Colour(parts) => Colour::of_parts(*parts).map_or_else(|| value.to_string(), colour::hex),
        Quantity::Word(word) => word.clone(),
    }
}
