//! One step of a recipe: an op and its checked values.
//!
//! A step keeps the TOML table that it was read from, so that saving keeps the user's comments. Every edit changes that
//! table and reads it again, so a step is valid however it was made.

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
    AnyOp, CellSettings, Common, Declaration, Effects, Layer, OPS, Op, Setup, Source, StepTitle, TargetField,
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
    pub(super) is_variant_automatic: bool,
    /// The values of all the parameters that were given.
    pub(crate) values: Arc<Values>,
    /// Where the step's files are read from, and what has been read.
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

    /// Reads and checks a step from its table in a recipe.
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
            field: TargetField::read(&values).field,
            mask: Mask::read(&values),
            common: Common::read(&values),
            is_variant_automatic: false,
            values: values.into(),
            source: Source::default(),
            table: table.into(),
        };
        step.check()?;
        Ok(step)
    }

    /// Refuses values that are each allowed, but not together.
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

    /// The step that `table` gives once `changes` are written into it.
    fn from_changes(mut table: Table, changes: Changes) -> Result<Self> {
        for (param, value) in changes {
            match value {
                Value::Unset => {
                    table.remove(param.name);
                }
                value => write(&mut table, param.name, param.kind.to_toml(&value)),
            }
        }
        Self::from_table(table)
    }

    /// A step of an op, with the `given` values and otherwise its defaults.
    pub(crate) fn new(declaration: &Declaration, given: Changes) -> Result<Self> {
        Self::from_changes(Table::from_iter([("op", declaration.name)]), given)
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

    /// This step with some values changed, if they are allowed.
    pub(crate) fn with(&self, changes: Changes) -> Result<Self> {
        let own = || self.declaration.params.iter().chain(TargetField::table());
        let is_own = |param: &Param| own().any(|own| own.name == param.name);
        let reloads = changes.iter().any(|(param, _)| is_own(param) && !self.keeps_file_after_change(param));
        let source = if reloads { self.source.unloaded() } else { self.source.clone() };
        Ok(Self {
            source,
            is_variant_automatic: self.is_variant_automatic,
            ..Self::from_changes(Table::clone(&self.table), changes)?
        })
    }

    /// This step with some keys set to values as the command line has them. An empty value removes its key.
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
                    table.remove(key);
                }
                _ => write(&mut table, key, typed_value(value)),
            }
        }
        let is_variant_automatic = match settings.iter().rfind(|(key, _)| *key == "variant") {
            Some((_, variant)) => variant.is_empty(),
            None => self.is_variant_automatic,
        };
        Ok(Self { source: step.source.unloaded(), is_variant_automatic, ..Self::from_table(table)? })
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

    /// This step, switched on or off. One that is on does not say so when it is saved.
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

    /// What the step reads and writes: its op's effects, on its field and under its mask.
    pub(crate) fn effects(&self) -> Effects<'_> {
        let effects = self.operation.effects().on_field(&self.field);
        match self.mask.field() {
            Some(source) => effects.masked(source),
            None => effects,
        }
    }

    pub(crate) fn changes(&self, layer: Layer) -> bool {
        self.effects().layers().any(|changed| changed == layer)
    }

    /// What the op needs from a recipe with this seed. The caller adds the recipe's cell settings if they matter.
    pub(crate) fn setup(&self, seed: u64) -> Setup<'_> {
        Setup {
            seed,
            key: Key::new(seed, self.op(), self.common.variant.value),
            source: &self.source,
            cell_settings: CellSettings::NONE,
        }
    }

    /// The files that the step reads.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        self.values.paths().into_iter().map(|path| self.source.folder.join(path))
    }

    /// Rewrites the step's relative paths to name the same files from another folder.
    pub(super) fn move_to(&mut self, folder: &Path) {
        let mut source = self.source.clone();
        let moved = |path: &Path| {
            if path.is_relative() { source.files.relative(&source.folder.join(path), folder) } else { None }
        };
        let moved = self.with(self.values.moved_paths(&moved)).expect("only its paths differ");
        source.folder = folder.into();
        *self = Self { source, is_variant_automatic: self.is_variant_automatic, ..moved };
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

/// The entries of a program's map or struct, as a TOML table.
pub(super) fn table_of(values: &impl Serialize) -> Result<Table> {
    match toml_edit::ser::to_document(values) {
        Ok(document) => Ok(document.into_table()),
        Err(error) => refuse!("these values cannot be put in a recipe: {error}"),
    }
}

/// A value typed on the command line: TOML if it parses as that, and otherwise text that needs no quotes.
fn typed_value(text: &str) -> toml_edit::Value {
    text.parse().unwrap_or_else(|_| text.into())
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
