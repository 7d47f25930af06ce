//! One step: an op and its checked values.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;
use toml_edit::{Item, Table};

use crate::asteroids::Level;
use crate::base::{Error, Key, Result, Warning, WarningKind, refuse};
use crate::ops::mask::Mask;
use crate::ops::{
    AnyOp, CellSettings, Common, Declaration, Effects, Layer, OPS, Op, Setup, Source, StepTitle, Target,
};
use crate::params::{Changes, FieldName, Param, Params, Stated, Value, Values, write};

/// An op with valid parameters. Parse one from the command line's form:
///
/// ```
/// let step: terrakiln::Step = "life steps=100 rule=B36/S23".parse()?;
/// assert_eq!(step.op(), "life");
/// # Ok::<(), terrakiln::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Step {
    pub(crate) declaration: &'static Declaration,
    pub(crate) operation: Arc<dyn AnyOp>,
    pub(crate) field: FieldName,
    pub(crate) mask: Mask,
    pub(crate) common: Common,
    /// Whether its variant was counted for it, and not given.
    pub(super) is_counted: bool,
    /// All its parameters, as they were given.
    pub(crate) values: Arc<Values>,
    pub(crate) source: Source,
    /// The step as it is saved, with the user's comments.
    pub(super) table: Arc<Table>,
}

impl Step {
    /// The op's name, in lower case.
    pub fn op(&self) -> &'static str {
        self.declaration.name
    }

    /// The parameters that were given, in the form that [`Step::from_values`] takes.
    pub fn values(&self) -> serde_json::Map<String, serde_json::Value> {
        self.values
            .iter()
            .filter_map(|(param, value)| Some((param.name.into(), param.json(value)?)))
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

    pub(super) fn from_table(table: Table) -> Result<Self> {
        let Some(name) = table.get("op").and_then(Item::as_str) else {
            refuse!(about "op": "a step needs the name of an op, as in op = \"fault\"");
        };
        let declaration = Declaration::named(name).map_err(|error| error.about_parameter("op"))?;
        let items = table.iter().filter(|(key, _)| *key != "op");
        let values = Values::read(declaration.name, declaration.all_params(), items)?;
        let step = Self {
            declaration,
            operation: (declaration.read)(&values),
            field: Target::read(&values).field,
            mask: Mask::read(&values),
            common: Common::read(&values),
            is_counted: false,
            values: values.into(),
            source: Source::default(),
            table: table.into(),
        };
        step.check()?;
        Ok(step)
    }

    fn check(&self) -> Result<()> {
        self.mask.check(&self.values)?;
        if self.effects().writes.iter().filter(|(name, _)| *name == &*self.field).count() > 1 {
            refuse!(
            about "field": "field = {} is not allowed: {} leaves a field of that name itself",
                           &*self.field,
                           self.op()
                       );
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

    /// Whether what the step read from its file still holds once `param` has changed.
    fn keeps_file_after_change(&self, param: &Param) -> bool {
        self.operation.capabilities().keeps_file.is_some_and(|op| op.keeps_file_after_change(param))
    }

    /// A warning for each parameter that was given and has no effect.
    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for (names, reason) in self.operation.ignores().into_iter().chain(self.mask.ignores()) {
            for (param, _) in self.values.iter().filter(|(param, _)| names.contains(&param.name)) {
                let message = format!("{}: {} is ignored, since {reason}", self.op(), param.name);
                warnings.push(Warning::new(WarningKind::Ignored, message).about_parameter(param.name));
            }
        }
        warnings
    }

    fn from_changes(mut table: Table, changes: Changes) -> Result<Self> {
        for (param, value) in changes {
            match value {
                Value::Unset => drop(table.remove(param.name)),
                value => write(&mut table, param.name, param.kind.to_toml(&value)),
            }
        }
        Self::from_table(table)
    }

    pub(crate) fn new(declaration: &Declaration, given: Changes) -> Result<Self> {
        Self::from_changes(Table::from_iter([("op", declaration.name)]), given)
    }

    pub(crate) fn of<O: Op + Params>(op: O) -> Result<Self> {
        let declaration = OPS.iter().find(|listed| listed.kind == op.type_id()).expect("every op is listed");
        Self::new(declaration, op.changes_from(&O::default()))
    }

    /// Its op, if that is of this type.
    pub(crate) fn get<O: Op>(&self) -> Option<&O> {
        (&*self.operation as &dyn Any).downcast_ref()
    }

    /// The level that it holds, if that was edited by hand.
    pub(crate) fn edited_level(&self) -> Option<Arc<Level>> {
        self.source.loaded::<Level>().filter(|level| level.edited)
    }

    /// This step with some values changed, if they are allowed.
    pub(crate) fn with(&self, changes: Changes) -> Result<Self> {
        let own = || self.declaration.params.iter().chain(Target::table());
        let is_own = |param: &Param| own().any(|own| own.name == param.name);
        let reloads = changes.iter().any(|(param, _)| is_own(param) && !self.keeps_file_after_change(param));
        let source = if reloads { self.source.unloaded() } else { self.source.clone() };
        Ok(Self {
            source,
            is_counted: self.is_counted,
            ..Self::from_changes(Table::clone(&self.table), changes)?
        })
    }

    /// The same for keys and values as the command line has them. No value removes the key.
    pub(super) fn with_typed(&self, settings: &[(&str, &str)]) -> Result<Self> {
        let mut step = self.clone();
        // A path that is typed starts from the current folder.
        let is_path = |param: &Param| param.kind.takes_path();
        if self
            .declaration
            .params
            .iter()
            .any(|own| is_path(own) && settings.iter().any(|(key, _)| *key == own.name))
        {
            step.move_to(Path::new(""));
        }
        let mut table = Table::clone(&step.table);
        for (key, value) in settings {
            match *value {
                "" if self.declaration.all_params().any(|param| param.name == *key) => {
                    drop(table.remove(key))
                }
                _ => write(&mut table, key, typed_value(value)),
            }
        }
        let is_counted =
            settings.iter().rfind(|(key, _)| *key == "variant").map(|(_, value)| value.is_empty());
        let is_counted = is_counted.unwrap_or(self.is_counted);
        Ok(Self { source: step.source.unloaded(), is_counted, ..Self::from_table(table)? })
    }

    /// This step with another variant. Nearly every step is given one as it joins a recipe, so its other values, which
    /// may be a million points, are not read again.
    pub(crate) fn with_variant(&self, variant: u32) -> Self {
        let mut step = self.clone();
        step.common.variant = Stated::new(variant);
        for (param, value) in step.common.changes_from(&self.common) {
            write(Arc::make_mut(&mut step.table), param.name, param.kind.to_toml(&value));
            Arc::make_mut(&mut step.values).set(param, value);
        }
        step
    }

    pub(crate) fn with_enabled(&self, value: bool) -> Self {
        let enabled = Stated { value, is_stated: !value };
        self.with(self.common.changes(|common| common.enabled = enabled)).expect("either is allowed")
    }

    pub(crate) fn without_comments(&self) -> Self {
        let mut table = Table::from_iter(self.table.iter().map(|(key, item)| (key, item.clone())));
        table.fmt();
        Self { table: table.into(), ..self.clone() }
    }

    /// How a message names this step when it is at `index`, from 0, in its recipe.
    pub(crate) fn title(&self, index: usize) -> StepTitle {
        StepTitle { op: self.op(), number: Some(index + 1) }
    }

    /// How a message names this step when it is run outside any recipe.
    pub(crate) fn title_alone(&self) -> StepTitle {
        StepTitle { op: self.op(), number: None }
    }

    /// Says that an error is about this step, which is at `index`, from 0, in its recipe.
    pub(crate) fn blame(&self, index: usize, error: Error) -> Error {
        blame(error, self.title(index))
    }

    pub(crate) fn enabled(&self) -> bool {
        self.common.enabled.value
    }

    /// Its op's, on its field and under its mask.
    pub(crate) fn effects(&self) -> Effects<'_> {
        self.mask.field().into_iter().fold(self.operation.effects().on_field(&self.field), Effects::masked)
    }

    pub(crate) fn changes(&self, layer: Layer) -> bool {
        self.effects().layers().any(|changed| changed == layer)
    }

    pub(crate) fn setup(&self, seed: u64) -> Setup<'_> {
        Setup {
            seed,
            key: Key::new(seed, self.op(), self.common.variant.value),
            source: &self.source,
            cell_settings: CellSettings::NONE,
        }
    }

    /// The files that it reads.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        self.values.paths().into_iter().map(|path| self.source.folder.join(path))
    }

    /// Rewrites its relative paths to name the same files from another folder.
    pub(super) fn move_to(&mut self, folder: &Path) {
        let mut source = self.source.clone();
        let moved = |path: &Path| {
            source.files.relative(&source.folder.join(path), folder).filter(|_| path.is_relative())
        };
        let moved = self.with(self.values.moved_paths(&moved)).expect("only its paths differ");
        source.folder = folder.into();
        *self = Self { source, is_counted: self.is_counted, ..moved };
    }

    /// Whether two steps do the same to any world. Files count as the same only if they were read together.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        let same_files = self.values.paths().is_empty() || self.source.was_read_with(&other.source);
        let same_values = Arc::ptr_eq(&self.values, &other.values) || self.values == other.values;
        self.op() == other.op() && same_values && same_files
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
        while !rest.is_empty() {
            let pair = rest.split_once('=').map(|(key, tail)| (key.trim(), tail.trim_start()));
            let Some((key, tail)) = pair.filter(|(key, _)| !key.contains(char::is_whitespace)) else {
                refuse!(Syntax: "`{}` has no value: write each parameter as key=value", split_word(rest).0);
            };
            let (value, tail) = split_word(tail);
            if table.insert(key, typed_value(value).into()).is_some() {
                refuse!(Syntax: "`{key}` is given twice");
            }
            rest = tail;
        }
        Self::from_table(table)
    }
}

pub(super) fn table_of(values: &impl Serialize) -> Result<Table> {
    match toml_edit::ser::to_document(values) {
        Ok(document) => Ok(document.into_table()),
        Err(error) => refuse!("these values cannot be put in a recipe: {error}"),
    }
}

/// TOML, or else a plain word.
fn typed_value(text: &str) -> toml_edit::Value {
    text.parse().unwrap_or_else(|_| text.into())
}

/// Splits at the first space outside quotes and brackets.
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
