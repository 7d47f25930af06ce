//! One step of a recipe: an op and its checked values.
//!
//! A step keeps the TOML table that it was read from, so that saving keeps the user's comments. `edit.rs` has the ways
//! to change one, `binding.rs` works out its formulas, and `part.rs` finds the steps that a `use` step stands for.

pub(super) mod binding;
mod capabilities;
mod edit;
mod enclosure;
pub(super) mod part;

use std::any::Any;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use toml_edit::{InlineTable, Item, Table};

use self::enclosure::Enclosure;
use self::part::Part;
use crate::asteroids::Level;
use crate::base::{Error, Key, Result, Warning, WarningKind, refuse};
use crate::formula::Scope;
use crate::ops::mask::Mask;
use crate::ops::{
    AnyOp, CellSettings, Common, Declaration, Effects, Layer, OPS, Op, Setup, Source, StepTitle, TargetField,
};
use crate::params::{
    Changes, Derived, Expression, FieldName, Param, Params, Reader, Value, Values, toml_to_json, typed_value,
    write,
};

/// An op with valid parameters. Parse one from the command line's form:
///
/// ```
/// let step: terrakiln::Step = "life steps=100 rule=B36/S23".parse()?;
/// assert_eq!(step.op(), "life");
/// # Ok::<(), terrakiln::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Step {
    /// The op's name, help and parameters.
    pub(crate) declaration: &'static Declaration,
    /// The op's struct, which holds the values of its own parameters.
    pub(crate) operation: Arc<dyn AnyOp>,
    /// The field that a step on heights changes: `height`, unless the step names another.
    pub(crate) field: FieldName,
    pub(crate) mask: Mask,
    /// The parameters that every step has.
    pub(crate) common: Common,
    /// Whether the recipe chose the step's variant, because the user gave none.
    pub(in crate::recipe) is_variant_automatic: bool,
    /// The values of all the parameters that were given.
    pub(crate) values: Arc<Values>,
    /// Where the step's files are read from, and what has been read.
    pub(crate) source: Source,
    /// The step as it is saved, with the user's comments.
    pub(in crate::recipe) table: Arc<Table>,
    /// The values that are formulas, or have some in them.
    pub(crate) derived: Arc<[Derived]>,
    /// The variables that the step's formulas were worked out from, if it has been bound.
    pub(in crate::recipe) scope: Option<Arc<Scope>>,
    /// Whether some values are only stand-ins, since their formulas' variables are not known yet.
    pub(in crate::recipe) is_pending: bool,
    /// The parts that the step lies in.
    pub(in crate::recipe) enclosure: Arc<Enclosure>,
    /// For a `use` step, its part once that has been looked for.
    pub(in crate::recipe) part: Arc<OnceLock<Result<Part>>>,
}

impl Step {
    /// The op's name, in lower case.
    pub fn op(&self) -> &'static str {
        self.declaration.name
    }

    /// What the viewer calls the step, if it has been given a label.
    pub fn label(&self) -> Option<&str> {
        self.common.label.as_deref()
    }

    /// The parameters that were given, in the form that [`Step::from_values`] takes. A formula is its text.
    pub fn values(&self) -> serde_json::Map<String, serde_json::Value> {
        self.values
            .iter()
            .filter_map(|(param, value)| Some((param.name.into(), toml_to_json(self.written(param, value))?)))
            .collect()
    }

    /// An op with the parameters of any map or struct, as a script or an editor holds them.
    pub fn from_values(op: &str, values: &impl Serialize) -> Result<Self> {
        let mut table = Table::from_iter([("op", Declaration::named(op)?.name)]);
        for (key, value) in table_of(values)? {
            if table.insert(&key, value).is_some() {
                refuse!(Syntax: "`{key}` is given twice");
            }
        }
        Self::from_table(table)
    }

    /// Reads and checks a step from its table. Any formulas that read variables are left pending.
    pub(in crate::recipe) fn from_table(table: Table) -> Result<Self> {
        Self::from_table_in(table, None)
    }

    /// Reads and checks a step from its table, and works out its formulas in a scope if one is given.
    pub(in crate::recipe) fn from_table_in(table: Table, scope: Option<Arc<Scope>>) -> Result<Self> {
        let Some(name) = table.get("op").and_then(Item::as_str) else {
            refuse!(about "op": "a step needs the name of an op, as in op = \"fault\"");
        };
        let declaration = Declaration::named(name).map_err(|error| error.about_parameter("op"))?;
        let items = table.iter().filter(|(key, _)| *key != "op");
        let mut reader = Reader::new(scope.as_deref());
        let values = Values::read(declaration.name, declaration.all_params(), items, &mut reader)?;
        let Reader { derived, is_pending, .. } = reader;
        let step = Self {
            declaration,
            operation: (declaration.read)(&values),
            field: TargetField::read(&values).field,
            mask: Mask::read(&values),
            common: Common::read(&values),
            is_variant_automatic: false,
            values: values.into(),
            source: Source::default(),
            table: table.into(),
            derived: derived.into(),
            scope,
            is_pending,
            enclosure: Arc::default(),
            part: Arc::default(),
        };
        if !is_pending {
            step.check()?;
        }
        Ok(step)
    }

    /// Refuses values that are each allowed, but not together.
    fn check(&self) -> Result<()> {
        self.mask.check(&self.values)?;
        let effects = self.operation.effects().on_field(&self.field);
        if effects.writes.iter().filter(|(name, _)| *name == &*self.field).count() > 1 {
            let (field, op) = (&*self.field, self.op());
            refuse!(about "field": "field = {field} is not allowed: {op} leaves a field of that name itself");
        }
        for param in self.declaration.params {
            if self.values.given(param).is_some()
                && let Some(reason) = self.why_excluded(param)
            {
                return Err(Error::input(reason).about_parameter(param.name));
            }
        }
        self.operation.check()
    }

    /// Why `param` cannot go with the step's other values, if it cannot.
    pub(crate) fn why_excluded(&self, param: &Param) -> Option<String> {
        self.operation.capabilities().excludes_params?.why_excluded(param)
    }

    /// A warning for each parameter that was given and has no effect. A step that makes a choice by a formula needs the
    /// parameters of every choice, so its op's own draw none.
    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let chooses =
            self.derived.iter().any(|derived| matches!(derived.expression, Expression::InBraces(_)));
        let ignored_by_op = self.operation.ignores().filter(|_| !chooses);
        let mut warnings = Vec::new();
        for (names, reason) in ignored_by_op.into_iter().chain(self.mask.ignores()) {
            for (param, _) in self.values.iter().filter(|(param, _)| names.contains(&param.name)) {
                let message = format!("{}: {} is ignored, since {reason}", self.op(), param.name);
                warnings.push(Warning::new(WarningKind::Ignored, message).about_parameter(param.name));
            }
        }
        warnings
    }

    /// A step of an op, with the `given` values and otherwise its defaults.
    pub(crate) fn new(declaration: &Declaration, given: Changes) -> Result<Self> {
        let mut table = Table::from_iter([("op", declaration.name)]);
        for (param, value) in given {
            match value {
                Value::Unset => drop(table.remove(param.name)),
                value => write(&mut table, param.name, param.kind.to_toml(&value)),
            }
        }
        Self::from_table(table)
    }

    /// The step that has the values of an op's struct.
    pub(crate) fn of<O: Op + Params>(op: O) -> Result<Self> {
        let declaration = OPS.iter().find(|listed| listed.kind == op.type_id()).expect("every op is listed");
        Self::new(declaration, op.changes_from(&O::default()))
    }

    /// The step's op, if that is of the type `O`.
    pub(crate) fn get<O: Op>(&self) -> Option<&O> {
        (&*self.operation as &dyn Any).downcast_ref()
    }

    /// The asteroid level that this step holds, if that was edited by hand in the viewer.
    pub(crate) fn edited_level(&self) -> Option<Arc<Level>> {
        self.source.loaded::<Level>().filter(|level| level.edited)
    }

    /// How a message names this step when it is at `index`, from 0, in its recipe.
    pub(crate) fn title(&self, index: usize) -> StepTitle {
        StepTitle { op: self.op(), number: Some(index + 1), is_in_part: false }
    }

    /// How a message names this step when it is run outside any recipe.
    pub(crate) fn title_alone(&self) -> StepTitle {
        StepTitle { op: self.op(), number: None, is_in_part: false }
    }

    /// Says that an error is about this step, which is at `index`, from 0, in its recipe.
    pub(crate) fn blame(&self, index: usize, error: Error) -> Error {
        blame(error, self.title(index))
    }

    pub(crate) fn enabled(&self) -> bool {
        self.common.enabled.value
    }

    /// What the step reads and writes: its op's effects, on its field and under its masks. For a `use` step it is what
    /// its part's steps read and write outside the part.
    pub(crate) fn effects(&self) -> Effects<'_> {
        let mut effects = match self.part() {
            Ok(Some(part)) => part.effects(),
            Ok(None) | Err(_) => self.operation.effects().on_field(&self.field),
        };
        for mask in self.part_masks() {
            effects = effects.masked([mask]);
        }
        if self.mask.is_given() { effects.masked(self.mask.fields()) } else { effects }
    }

    pub(crate) fn changes(&self, layer: Layer) -> bool {
        self.effects().layers().any(|changed| changed == layer)
    }

    /// What the op needs from a recipe with this seed. The caller adds the recipe's cell settings if they matter.
    pub(crate) fn setup(&self, seed: u64) -> Setup<'_> {
        Setup {
            seed,
            key: self.enclosure.key(Key::new(seed, self.op(), self.common.variant.value)),
            source: &self.source,
            cell_settings: CellSettings::NONE,
        }
    }

    /// The files that the step reads, and those that its part's steps do.
    pub(crate) fn inputs(&self) -> std::vec::IntoIter<PathBuf> {
        let mut inputs =
            Vec::from_iter(self.values.paths().into_iter().map(|path| self.source.folder.join(path)));
        if let Ok(Some(part)) = self.part() {
            inputs.extend(part.steps.iter().flat_map(Self::inputs));
        }
        inputs.into_iter()
    }

    /// Whether two steps do the same to any world. Files count as the same only if they were read together.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        let same_files = self.values.paths().is_empty() || self.source.was_read_with(&other.source);
        let same_values =
            Arc::ptr_eq(&self.values, &other.values) || self.values.agree_but_for("label", &other.values);
        let same_formulas = !(self.is_pending || other.is_pending) || self.derived == other.derived;
        let same_parts = || match (self.part(), other.part()) {
            (Ok(Some(own)), Ok(Some(others))) => own.same_as(others),
            (own, others) => own.is_ok() == others.is_ok(),
        };
        self.op() == other.op()
            && same_values
            && same_files
            && same_formulas
            && self.enclosure == other.enclosure
            && same_parts()
    }
}

/// Says that an error is about the step with this title. A failure of the machine is no step's, and is left alone.
pub fn blame(error: Error, title: StepTitle) -> Error {
    match (&error, title.number) {
        (Error::Input(_), Some(number)) => error.at(title).about_step(number),
        (Error::Input(_), None) => error.at(title),
        _ => error,
    }
}

impl FromStr for Step {
    type Err = Error;

    /// Reads `OP key=value …`. Values are TOML, and a plain word needs no quotes.
    fn from_str(text: &str) -> Result<Self> {
        let (op, mut rest) = split_word(text.trim());
        let mut table = Table::new();
        table["op"] = Declaration::named(op)?.name.into();
        let mut keys = vec!["op"];
        while !rest.is_empty() {
            let pair = rest.split_once('=').map(|(key, tail)| (key.trim(), tail.trim_start()));
            let Some((key, tail)) = pair.filter(|(key, _)| !key.contains(char::is_whitespace)) else {
                refuse!(Syntax: "`{}` has no value: write each parameter as key=value", split_word(rest).0);
            };
            let (value, tail) = split_word(tail);
            if keys.contains(&key) {
                refuse!(Syntax: "`{key}` is given twice");
            }
            keys.push(key);
            write_typed(&mut table, key, value);
            rest = tail;
        }
        Self::from_table(table)
    }
}

/// The entries of a program's map or struct, as a TOML table.
pub(in crate::recipe) fn table_of(values: &impl Serialize) -> Result<Table> {
    match toml_edit::ser::to_document(values) {
        Ok(document) => Ok(document.into_table()),
        Err(error) => refuse!("these values cannot be put in a recipe: {error}"),
    }
}

/// Sets a key of a step's table to a value as the command line has it. A key such as `with.peak` sets one entry of a table.
pub(in crate::recipe) fn write_typed(table: &mut Table, key: &str, text: &str) {
    if let Some((outer, inner)) = key.split_once('.')
        && let Some(nested) =
            table.entry(outer).or_insert(toml_edit::value(InlineTable::new())).as_table_like_mut()
    {
        nested.insert(inner, typed_value(text).into());
    } else {
        write(table, key, typed_value(text));
    }
}

/// Splits text into its first word and the rest, at the first space outside quotes and brackets.
fn split_word(text: &str) -> (&str, &str) {
    let mut depth = 0i32;
    let mut quote = None;
    let mut escaped = false;
    for (index, character) in text.char_indices() {
        match (quote, character) {
            _ if std::mem::take(&mut escaped) => {}
            (Some('"'), '\\') => escaped = true,
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') if index == 0 || depth > 0 => quote = Some(character),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            (None, _) if character.is_whitespace() && depth <= 0 => {
                return (&text[..index], text[index..].trim_start());
            }
            _ => {}
        }
    }
    (text, "")
}
