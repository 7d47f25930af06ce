//! Working out the formulas in a step's values as those are read, and recording where each one stands.

use std::borrow::Cow;

use toml_edit::{Item, Value as Toml};

use super::address::{Address, Derived, Segment};
use super::expression::Expression;
use super::item::{number, shown};
use super::names::{HEIGHT, MASK_WORDS, is_field_name};
use super::param::Value;
use crate::base::{Error, Result};
use crate::formula::{Formula, PointFormula, Quantity, Scope, is_name};

/// The most characters of a value that a message quotes.
pub(super) const MAX_SHOWN: usize = 200;

/// The state of reading one step's values.
pub struct Reader<'a> {
    /// The variables, or `None` if the step is in no recipe yet.
    scope: Option<&'a Scope>,
    /// Whether text may be a formula.
    takes_formulas: bool,
    /// The address of the value that is being read.
    address: Address,
    /// The values so far that are formulas, or have some in them.
    pub derived: Vec<Derived>,
    /// Whether a formula has needed variables that are not known, so that its value is only a stand-in.
    pub is_pending: bool,
}

/// Says that an error is in this value of the parameter `name`.
pub fn quoting(name: &str, item: &Item, error: Error) -> Error {
    error.at(format_args!("{name} = {:.MAX_SHOWN$}", shown(item)))
}

impl<'a> Reader<'a> {
    /// A reader that works out formulas from these variables, if they are known.
    pub fn new(scope: Option<&'a Scope>) -> Self {
        Self {
            scope,
            takes_formulas: true,
            address: Address::default(),
            derived: Vec::new(),
            is_pending: false,
        }
    }

    /// A reader of values that must be plain.
    pub fn plain() -> Self {
        Self { takes_formulas: false, ..Self::new(None) }
    }

    pub(super) fn takes_formulas(&self) -> bool {
        self.takes_formulas
    }

    /// Reads a value that lies one level further in.
    pub(super) fn inside<T>(&mut self, segment: Segment, read: impl FnOnce(&mut Self) -> T) -> T {
        self.address.0.push(segment);
        let value = read(self);
        self.address.0.pop();
        value
    }

    /// Records that the value which is being read is this expression.
    pub(super) fn record(&mut self, expression: Expression) {
        self.derived.push(Derived { address: self.address.clone(), expression });
    }

    /// The value of an expression, or `None` if it needs variables and those are not known.
    pub(super) fn evaluate(&mut self, expression: &Expression) -> Result<Option<Quantity>> {
        match self.scope {
            Some(scope) => expression.evaluate(scope).map(Some),
            None if expression.names().next().is_none() => expression.evaluate(&Scope::default()).map(Some),
            None => {
                self.is_pending = true;
                Ok(None)
            }
        }
    }

    /// Reads a formula for each point.
    pub(super) fn point_formula(&mut self, item: &Item) -> Result<Value> {
        let text = item.as_str().map_or_else(|| Cow::Owned(shown(item)), Cow::Borrowed);
        let formula: Formula = text.parse()?;
        let value = match self.scope {
            Some(scope) => PointFormula::new(&formula, scope)?,
            None if formula.names().next().is_none() => PointFormula::new(&formula, &Scope::default())?,
            None => {
                self.is_pending = true;
                PointFormula::pending(&formula)
            }
        };
        self.record(Expression::Formula(formula));
        Ok(Value::Formula(value))
    }

    /// Whether a mask is a formula, and not one of [`MASK_WORDS`] or a field's name. A word that could be either, such as
    /// `u` or `1`, is a field only if an earlier step has made one of that name.
    pub(super) fn is_mask_formula(&self, word: &str) -> bool {
        let no_variables = Scope::default();
        let scope = self.scope.unwrap_or(&no_variables);
        if MASK_WORDS.contains(&&*word.to_lowercase()) {
            false
        } else if scope.declares(word) {
            true
        } else if scope.has_meaning_for(word) {
            !scope.has_ambiguous_field(word)
        } else {
            // A name with capitals can be no field's, but until the variables are known it may be one of theirs.
            let is_misspelt_field =
                is_name(word) && (self.scope.is_some() || word.eq_ignore_ascii_case(HEIGHT));
            !is_field_name(word) && !is_misspelt_field
        }
    }

    /// Reads the table that gives a part's variables their values.
    pub(super) fn arguments(&mut self, name: &str, item: &Item) -> Result<Option<Value>> {
        let Some(table) = item.as_table_like() else { return Ok(None) };
        let mut arguments = Vec::new();
        for (key, entry) in table.iter() {
            let value = self.inside(Segment::Key(key.to_owned().into()), |reader| reader.argument(entry));
            arguments
                .push((key.into(), value.map_err(|error| quoting(&format!("{name}.{key}"), entry, error))?));
        }
        Ok(Some(Value::Arguments(arguments)))
    }

    /// Reads the value for one of a part's variables. Text that cannot be a formula here is kept as a word, since it may
    /// be one of that variable's choices. The part refuses it if not.
    fn argument(&mut self, item: &Item) -> Result<Quantity> {
        let expression = match (Expression::read(item), item.as_value()) {
            (Ok(expression), _) => expression,
            (Err(_), Some(Toml::String(text))) if number(item).is_none() => {
                return Ok(Quantity::Word(text.value().clone()));
            }
            (Err(error), _) => return Err(error),
        };
        let value = match (expression.lone_name(), self.scope) {
            (Some(word), Some(scope)) if scope.get(word).is_none() => Quantity::Word(word.into()),
            _ => self.evaluate(&expression)?.unwrap_or(0.into()),
        };
        if !matches!(expression, Expression::Plain(_)) {
            self.record(expression);
        }
        Ok(value)
    }
}
