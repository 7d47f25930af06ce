//! Editing a step. Every edit changes the step's table and reads it again, so a step is valid however it was made.

use std::path::Path;
use std::sync::Arc;

use toml_edit::{InlineTable, Item, Table, Value as Toml};

use super::{Step, write_typed};
use crate::base::{Result, refuse};
use crate::formula::{Quantity, Scope};
use crate::ops::parts::r#use::Use;
use crate::ops::{Source, TargetField};
use crate::params::{
    Address, Changes, Derived, Expression, Kind, Param, Params, Stated, Value, follow, replace, restore,
    write,
};

impl Step {
    /// The step that `table` gives in a scope, in this one's place. It keeps what this one has read from its files, unless
    /// a value that matters to that has changed.
    pub(in crate::recipe) fn read_again(&self, table: Table, scope: Option<Arc<Scope>>) -> Result<Self> {
        let step = Self::from_table_in(table, scope)?;
        let mut own = self.declaration.params.iter().chain(TargetField::table());
        let reloads = own.any(|param| {
            self.values.given(param) != step.values.given(param) && !self.keeps_file_after_change(param)
        });
        Ok(Self {
            source: if reloads { self.source.unloaded() } else { self.source.clone() },
            is_variant_automatic: self.is_variant_automatic,
            enclosure: self.enclosure.clone(),
            ..step
        })
    }

    /// Whether what the step read from its file still holds once `param` has changed.
    fn keeps_file_after_change(&self, param: &Param) -> bool {
        self.operation.capabilities().keeps_file.is_some_and(|op| op.keeps_file_after_change(param))
    }

    /// A value for one of the step's parameters as TOML, with each formula of the present value whose result it still has.
    pub(in crate::recipe) fn written(&self, param: &Param, value: &Value) -> Toml {
        let mut derived =
            self.derived.iter().filter(|derived| derived.address.parameter() == param.name).peekable();
        match (derived.peek(), self.values.given(param)) {
            (Some(_), Some(old)) => restore(param.kind, old, value, derived),
            _ => param.kind.to_toml(value),
        }
    }

    /// This step with some values changed, if they are allowed. A formula stays unless its own value is changed.
    pub(crate) fn with(&self, changes: Changes) -> Result<Self> {
        let mut table = Table::clone(&self.table);
        for (param, value) in changes {
            match value {
                Value::Unset => drop(table.remove(param.name)),
                value => write(&mut table, param.name, self.written(param, &value)),
            }
        }
        self.read_again(table, self.scope.clone())
    }

    /// The formula that gives the value at an address, if one does.
    pub(crate) fn expression_at(&self, address: &Address) -> Option<&Expression> {
        self.derived.iter().find(|derived| derived.address == *address).map(|derived| &derived.expression)
    }

    /// This step with a formula, or a plain value in place of one, at an address. It is pending until its recipe is bound.
    pub(crate) fn with_expression(&self, address: &Address, expression: &Expression) -> Result<Self> {
        self.with_toml(address, expression.to_toml())
    }

    /// This step with a value at an address, as a recipe would write it. It is pending until its recipe is bound.
    pub(crate) fn with_toml(&self, address: &Address, value: Toml) -> Result<Self> {
        self.with_each_toml(vec![(address, value)])
    }

    /// This step with each of its formulas rewritten in a way that keeps its value. It is pending until its recipe is
    /// bound.
    pub(in crate::recipe) fn with_each_expression(
        &self,
        change: &dyn Fn(&Expression) -> Result<Expression>,
    ) -> Result<Self> {
        let mut changed = Vec::new();
        for Derived { address, expression } in self.derived.iter() {
            let expression = match change(expression)? {
                // A formula may give any number for a flag or a whole number, but a plain value may not be one.
                number @ Expression::Plain(Quantity::Number(_)) => {
                    self.flag_or_whole_at(address).unwrap_or(number)
                }
                other => other,
            };
            changed.push((address, expression.to_toml()));
        }
        self.with_each_toml(changed)
    }

    /// What the value at an address has come to, if that is a flag or a whole number.
    fn flag_or_whole_at(&self, address: &Address) -> Option<Expression> {
        let (param, value) = self.values.iter().find(|(param, _)| param.name == address.parameter())?;
        let mut written = param.kind.to_toml(value);
        match follow(&mut written, address.inner())? {
            Toml::Boolean(flag) => Some(Expression::Flag(*flag.value())),
            Toml::Integer(whole) => Some(Expression::Plain((*whole.value() as f64).into())),
            _ => None,
        }
    }

    fn with_each_toml(&self, all: Vec<(&Address, Toml)>) -> Result<Self> {
        let mut rewritten = Table::new();
        for (address, new) in all {
            let name = address.parameter();
            let Some(param) = self.declaration.all_params().find(|param| param.name == name) else {
                refuse!(UnknownName: "{} has no parameter `{name}`", self.op());
            };
            let whole = rewritten.entry(name).or_insert_with(|| self.written_in_full(param).into());
            let Some(value) = whole.as_value_mut().and_then(|whole| follow(whole, address.inner())) else {
                refuse!("{name} has no such entry");
            };
            replace(value, new);
        }
        let mut table = Table::clone(&self.table);
        for (name, item) in rewritten {
            write(&mut table, &name, item.into_value().expect("only values were put in"));
        }
        self.read_again(table, None)
    }

    /// A parameter's value as TOML in which every entry has its own place, even if one formula gives the whole list.
    fn written_in_full(&self, param: &'static Param) -> Toml {
        match self.values.get(param) {
            Value::Unset if matches!(param.kind, Kind::Arguments) => InlineTable::new().into(),
            Value::Unset => 0.into(),
            value if self.expression_at(&Address::of(param.name)).is_some() => param.kind.to_toml(value),
            value => self.written(param, value),
        }
    }

    /// This step with some keys set to values as the command line has them. An empty value removes its key. It is pending
    /// until its recipe is bound.
    pub(in crate::recipe) fn with_typed(&self, settings: &[(&str, &str)]) -> Result<Self> {
        let mut step = self.clone();
        // A path that is typed starts from the current folder.
        let is_set = |param: &Param| settings.iter().any(|(key, _)| *key == param.name);
        if self.declaration.params.iter().any(|param| param.kind.takes_path() && is_set(param)) {
            step.move_to(Path::new(""));
        }
        let mut table = Table::clone(&step.table);
        for (key, value) in settings {
            match (*value, key.split_once('.')) {
                ("", None) if self.declaration.all_params().any(|param| param.name == *key) => {
                    drop(table.remove(key))
                }
                ("", Some((outer, inner)))
                    if let Some(nested) = table.get_mut(outer).and_then(Item::as_table_like_mut) =>
                {
                    nested.remove(inner);
                }
                _ => write_typed(&mut table, key, value),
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
        let mut step = Self { part: Arc::default(), ..self.clone() };
        step.common.variant = Stated::new(variant);
        for (param, value) in step.common.changes_from(&self.common) {
            write(Arc::make_mut(&mut step.table), param.name, param.kind.to_toml(&value));
            Arc::make_mut(&mut step.values).set(param, value);
            step.derived =
                self.derived.iter().filter(|old| old.address.parameter() != param.name).cloned().collect();
        }
        step
    }

    /// This step, switched on or off. One that is on does not say so when it is saved.
    pub(crate) fn with_enabled(&self, value: bool) -> Self {
        let enabled = Stated { value, is_stated: !value };
        self.with(self.common.changes(|common| common.enabled = enabled)).expect("either is allowed")
    }

    /// This step with another label. An empty one removes it.
    pub(crate) fn with_label(&self, label: &str) -> Self {
        let label = (!label.is_empty()).then(|| label.into());
        self.with(self.common.changes(|common| common.label = label)).expect("any text is allowed")
    }

    /// A new step with this one's settings, and without its label and its comments. If this one is in a part, whose
    /// variables the new step cannot read, each formula that is worked out once gives way to its value.
    pub(crate) fn as_template(&self) -> Result<Self> {
        let mut table = Table::from_iter(self.table.iter().map(|(key, item)| (key, item.clone())));
        table.remove("label");
        if self.is_in_part() {
            for (param, value) in self.values.iter() {
                if let Some(item) = table.get_mut(param.name) {
                    *item = param.kind.to_toml(value).into();
                }
            }
        }
        table.fmt();
        Ok(Self { enclosure: Arc::default(), ..self.read_again(table, self.scope.clone())? })
    }

    /// Makes the step read its files from another source, and find its part's steps again.
    pub(crate) fn set_source(&mut self, source: Source) {
        self.source = source;
        self.part = Arc::default();
    }

    /// Rewrites the step's relative paths to name the same files from another folder.
    pub(in crate::recipe) fn move_to(&mut self, folder: &Path) {
        let mut source = self.source.clone();
        let moved = |path: &Path| {
            if path.is_relative() { source.files.relative(&source.folder.join(path), folder) } else { None }
        };
        let mut changes = self.values.moved_paths(&moved);
        // A part that is held as text has paths of its own.
        if let Some(op @ Use { recipe: Some(_), .. }) = self.get::<Use>()
            && self.inputs().next().is_some()
            && let Ok(definition) = self.definition(op)
        {
            changes.extend(op.changes(|op| op.recipe = Some(definition.moved_to(folder).to_string().into())));
        }
        *self = self.with(changes).expect("only its paths differ");
        source.folder = folder.into();
        self.set_source(source);
    }
}
