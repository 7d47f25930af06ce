//! What every row of the parameters' panel needs to know, and the requests that the rows gather.

use egui::{Id, RichText, Ui};
use toml_edit::Value as Toml;

use super::edit::{Change, Editor};
use crate::base::{Error, Result};
use crate::ops::mask::Mask;
use crate::ops::{CELLS, HEIGHT};
use crate::params::names::SLOPE;
use crate::params::{Address, Expression, MaskSource, Params, Stated, Unit, Value};
use crate::recipe::Step;
use crate::viewer::state::State;
use crate::viewer::state::document::Gesture;
use crate::viewer::state::focus::fields_before;
use crate::viewer::state::variables::numbered_name;
use crate::viewer::state::wording::capitalised;
use crate::viewer::tools::brush;
use crate::viewer::ui::completion::Vocabulary;
use crate::viewer::ui::formula_box::{self, FormulaBox};
use crate::viewer::ui::row::{Row, menu_entry};

/// Something that the user has asked for.
#[derive(Clone)]
pub enum Request {
    /// Changes the value at an address.
    Change(Address, Change),
    /// Gives a plain value to the variable of this name.
    TurnKnob(String, Expression),
    /// Adds a variable, and puts the formula `link` that reads it at an address.
    MakeKnob {
        name: String,
        variable: Toml,
        address: Address,
        link: Expression,
    },
    PaintMask,
    /// Gives a dungeon this flow, or none.
    SetFlow(Option<String>),
    /// Says why what was typed is no value.
    Report(Error),
}

impl Request {
    pub fn carry_out(self, state: &mut State, editor: &Editor) -> Result<()> {
        match self {
            Self::Change(address, change) => {
                let gesture = Gesture::Parameter { step: editor.index };
                state.drag(gesture, |recipe| editor.change(recipe, &address, &change))
            }
            Self::TurnKnob(name, value) => state
                .drag(Gesture::Knob, |recipe| recipe.write_variables_unbound([(&*name, value.to_toml())])),
            Self::MakeKnob { name, variable, address, link } => state.edit(None, |recipe| {
                recipe.write_variables([(&*name, variable)])?;
                editor.change(recipe, &address, &Change::Write(link))
            }),
            Self::PaintMask => {
                let mask = mask_to_paint(state, editor.index)?;
                state.focus_mut().drop_pen();
                state.focus_mut().toggle_pen(brush::KEY, &mask);
                Ok(())
            }
            Self::SetFlow(flow) => state.set_flow(editor.index, flow.as_deref()),
            Self::Report(error) => Err(error),
        }
    }
}

/// The name of the field that masks the step at `index`. If it has none that can be painted, it is given a new, empty
/// one, which a `brush` step just before it makes.
fn mask_to_paint(state: &mut State, index: usize) -> Result<String> {
    let step = &state.recipe().steps()[index];
    if let Some(name) = step.mask.field().filter(|name| ![HEIGHT, CELLS].contains(name)) {
        return Ok(name.into());
    }
    let name = numbered_name(state.recipe(), "mask");
    let empty: Step = format!("brush field={name} variant=0").parse()?;
    let mask = Stated::new(MaskSource::Name(name.as_str().into()));
    let masked = step.with(Mask { mask, ..Default::default() }.changes_from(&step.mask))?;
    state.edit(None, |recipe| {
        recipe.steps.splice(index..=index, [empty, masked]);
        Ok(())
    })?;
    state.focus_mut().select(Some(index + 1));
    Ok(name)
}

/// What a row says of itself.
#[derive(Clone)]
pub struct Heading<'a> {
    pub address: Address,
    pub caption: String,
    pub help: &'a str,
    /// The value's key in a recipe.
    pub key: &'a str,
    /// The entries at the end of the row's menu, such as the way back to the default.
    pub commands: Vec<(&'static str, Request)>,
}

impl Heading<'_> {
    /// Shows what the value means, and its key.
    pub fn show_help(&self, ui: &mut Ui) {
        if !self.help.is_empty() {
            ui.label(capitalised(&self.help.replace('`', "")));
        }
        ui.weak(format!("In a recipe: {}", self.key));
    }

    /// Adds the command that goes back to the default.
    pub fn offer_default(&mut self) {
        let reset = Request::Change(self.address.clone(), Change::Set(Value::Unset));
        self.commands.push(("Use the default", reset));
    }
}

/// The panel of one step, as it is being shown.
pub struct Form<'a> {
    pub id: Id,
    pub state: &'a State,
    pub step: &'a Step,
    pub editor: &'a Editor,
    /// The names of the fields that the step can read.
    pub fields: Vec<String>,
    pub requests: Vec<Request>,
}

impl<'a> Form<'a> {
    pub fn new(state: &'a State, step: &'a Step, editor: &'a Editor) -> Self {
        let id = Id::unique("parameters").with((editor.index, step.op()));
        Self {
            id,
            state,
            step,
            editor,
            fields: fields_before(state.recipe(), editor.index),
            requests: Vec::new(),
        }
    }

    /// Asks for a change to the value at an address.
    pub fn ask(&mut self, address: Address, change: Change) {
        self.requests.push(Request::Change(address, change));
    }

    /// The id of the row for the value at an address.
    pub fn id_of(&self, address: &Address) -> Id {
        self.id.with(address)
    }

    /// The id of the formula box for the value at an address. It changes with the formula there, so that a draft does not
    /// outlive what it was a draft of.
    pub fn formula_id(&self, address: &Address) -> Id {
        self.id_of(address).with(self.step.expression_at(address).and_then(formula_box::text_of))
    }

    /// Takes a row of `ui`, with room for two buttons, and shows its caption with its help on hover.
    pub fn row(&self, ui: &mut Ui, heading: &Heading) -> Row {
        let row = Row::new(ui, self.id_of(&heading.address), RichText::new(&heading.caption), 2);
        row.caption.clone().on_hover_ui(|ui| heading.show_help(ui));
        row
    }

    /// Shows the end of a row's menu: its commands, and its help for those who cannot hover.
    pub fn show_commands(&mut self, ui: &mut Ui, heading: &Heading) {
        for (title, request) in &heading.commands {
            if menu_entry(ui, title) {
                self.requests.push(request.clone());
            }
        }
        if ui.min_rect().height() > 0.0 {
            ui.separator();
        }
        // A menu's own layout would stretch each line of the help to its width.
        ui.vertical(|ui| heading.show_help(ui));
    }

    /// Shows the menu of a row whose value cannot be a knob, in the same column as the others' menus.
    pub fn show_plain_menu(&mut self, row: &mut Row, heading: &Heading) {
        row.buttons.add_space(row.buttons.spacing().interact_size.y);
        row.menu(&heading.caption, &mut |ui| self.show_commands(ui, heading));
    }

    /// Shows the box for a row's formula, if it has one or one is being typed. `read` parses what is typed.
    pub fn show_formula(
        &mut self,
        ui: &mut Ui,
        heading: &Heading,
        current: Option<&str>,
        is_for_each_point: bool,
        read: fn(&str) -> Result<Expression>,
    ) {
        let address = &heading.address;
        let fields = is_for_each_point.then_some(&self.fields[..]);
        let entered = FormulaBox {
            id: self.formula_id(address),
            caption: &heading.caption,
            current,
            state: self.state,
            vocabulary: Vocabulary { recipe: self.state.recipe(), own_name: None, fields },
            place: (Some(self.editor.index + 1), address.parameter()),
            write: &|recipe, text| self.editor.change(recipe, address, &Change::Write(read(text)?)),
        }
        .show(ui);
        if let Some(Ok(expression)) = entered.as_deref().map(read) {
            self.ask(address.clone(), Change::Write(expression));
        }
    }

    /// What is written after a number in a unit. Of the fields, only the heights and the slope have a known unit.
    pub fn symbol(&self, unit: Unit) -> &'static str {
        let key = match unit {
            Unit::Height => "field",
            Unit::ValueOf(key) => key,
            _ => return unit.symbol(),
        };
        let naming = self.step.declaration.all_params().find(|param| param.name == key);
        match naming.map_or(Some(HEIGHT), |param| self.step.values.get(param).text()) {
            Some(HEIGHT) => Unit::Height.symbol(),
            Some(SLOPE) => Unit::Degrees.symbol(),
            Some(CELLS) => Unit::Cells.symbol(),
            _ => "",
        }
    }
}
