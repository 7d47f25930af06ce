//! One step: an op and its checked values.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use toml_edit::{Item, Table};

use super::ops::Declaration;
use super::param::{self, Kind, Value};
use super::values::{KeyError, Values};
use super::{Layer, Op, conflicts};
use crate::error::refuse;
use crate::{Error, Result};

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
    pub(crate) values: Values,
    /// The step as it is saved, with the user's comments.
    pub(super) table: Arc<Table>,
    /// What its paths are relative to.
    pub(super) folder: PathBuf,
    /// What was made of its file or text. Clones share it, so that it is read once.
    loaded: Arc<OnceLock<Arc<dyn Any + Send + Sync>>>,
}

impl Step {
    /// The op's name, in lower case.
    pub fn op(&self) -> &'static str {
        self.declaration.name
    }

    pub(super) fn from_table(table: Table) -> Result<Self, KeyError> {
        let at_op = |error| ("op".to_owned(), error);
        let Some(name) = table.get("op").and_then(Item::as_str) else {
            return Err(at_op(Error::Input("a step needs the name of an op, as in op = \"fault\"".into())));
        };
        let declaration = Declaration::named(name).map_err(at_op)?;
        let items = table.iter().filter(|(key, _)| *key != "op");
        let values = Values::read(declaration.name, declaration.params, declaration.shared(), items)?;
        conflicts::check(declaration.op, &values).map_err(at_op)?;
        Ok(Self { declaration, values, table: table.into(), folder: PathBuf::new(), loaded: Arc::default() })
    }

    pub(crate) fn is(&self, op: Op) -> bool {
        self.declaration.op == op
    }

    /// Sets a value that is known to be allowed.
    pub(crate) fn set(&mut self, name: &str, value: Value) {
        let table = Arc::make_mut(&mut self.table);
        match &value {
            Value::Unset => drop(table.remove(name)),
            value => param::write(table, name, self.values.param(name).kind.to_toml(value)),
        }
        self.values.set(name, value);
    }

    pub(crate) fn set_whole(&mut self, name: &str, value: u32) {
        self.set(name, Value::Whole(value.into()));
    }

    /// This step with some values changed, if they are allowed.
    #[cfg(feature = "cli")]
    pub(crate) fn with(&self, changes: impl IntoIterator<Item = (&'static str, Value)>) -> Result<Self> {
        let (mut step, mut same_source) = (self.clone(), true);
        for (name, value) in changes {
            step.set(name, value);
            same_source &= ["enabled", "variant", "x", "y", "mode"].contains(&name);
        }
        let checked = Self::from_table(Table::clone(&step.table)).map_err(|(_, error)| error)?;
        Ok(Self {
            folder: step.folder,
            loaded: if same_source { step.loaded } else { Arc::default() },
            ..checked
        })
    }

    /// A new step with this automaton's settings and none of its comments, for just so many generations.
    pub(crate) fn running_for(&self, generations: u32) -> Self {
        let mut table = Table::from_iter(self.table.iter().map(|(key, item)| (key, item.clone())));
        table.fmt();
        let mut step = Self { table: table.into(), ..self.clone() };
        if self.values.has("settle") {
            step.set("settle", Value::Unset);
        }
        step.set_whole("steps", generations);
        step
    }

    pub(crate) fn enabled(&self) -> bool {
        self.values.flag("enabled")
    }

    /// Whether the heights follow the cells after this step.
    pub(crate) fn mirrors(&self) -> bool {
        self.declaration.layers == [Layer::Cells] && self.values.choice("heights") == "mirror"
    }

    /// The file that a parameter names.
    pub(crate) fn path(&self, name: &str) -> Option<PathBuf> {
        self.values.text(name).map(|path| self.folder.join(path))
    }

    /// Rewrites its relative paths to name the same files from another folder.
    pub(super) fn move_to(&mut self, folder: &Path) {
        for param in self.values.params().filter(|param| matches!(param.kind, Kind::File)) {
            let relative = self.values.text(param.name).is_some_and(|path| Path::new(path).is_relative());
            let Some(file) = self.path(param.name).filter(|_| relative) else { continue };
            if let Some(moved) = crate::files::relative(&file, folder) {
                self.set(param.name, Value::Text(moved.into()));
            }
        }
        self.folder = folder.into();
    }

    /// What `load` made of this step, the first time that it was asked.
    pub(crate) fn loaded<T: Any + Send + Sync>(&self, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if self.loaded.get().is_none() {
            let _ = self.loaded.set(Arc::new(load()?));
        }
        Ok(self.already_loaded().expect("an op loads one type"))
    }

    pub(crate) fn already_loaded<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.loaded.get()?.clone().downcast().ok()
    }

    /// Whether two steps do the same to any world. Files count as the same only if they were read together.
    #[cfg(feature = "viewer")]
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        let reads_files = self.values.iter().any(|(param, _)| matches!(param.kind, Kind::File));
        self.op() == other.op()
            && self.values == other.values
            && (!reads_files || Arc::ptr_eq(&self.loaded, &other.loaded))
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
                refuse!("`{}` has no value: write each parameter as key=value", split_word(rest).0);
            };
            let (value, tail) = split_word(tail);
            let value = value.parse().unwrap_or_else(|_| toml_edit::Value::from(value));
            if table.insert(key, value.into()).is_some() {
                refuse!("`{key}` is given twice");
            }
            rest = tail;
        }
        Self::from_table(table).map_err(|(_, error)| error)
    }
}

/// Splits at the first space outside quotes and brackets.
fn split_word(text: &str) -> (&str, &str) {
    let (mut depth, mut quote, mut escaped) = (0i32, None, false);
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
