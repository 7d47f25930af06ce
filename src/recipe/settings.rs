//! A recipe's top-level keys, such as `size` and `sea_level`, and the formulas that those may be.
//!
//! A key that is a formula follows its variables until something else sets it, as a program may by assigning the seed.

use toml_edit::{Array, Item, Value as Toml};

use super::scale::{CELL_SIZE, EXTENT, Scale};
use super::step::table_of;
use super::variable::{Resolver, read_variables};
use super::{Climate, Recipe};
use crate::base::{Choice, Error, Result, Size, choice, refuse, unknown};
use crate::formula::{Quantity, Scope, round_down};
use crate::params::names::read_name;
use crate::params::{
    Expression, HEIGHTS, Kind, Param, Typed, number, quantity_to_toml, quoting, real_to_toml, shown, write,
};

/// A seed that is written as a float must be under this, since above 2^53 a float no longer names one integer.
const MAX_EXACT_FLOAT: f64 = 9e15;

choice! {
    /// A top-level key of a recipe.
    pub(super) enum RecipeKey {
        Version = "version",
        Size = "size",
        Seed = "seed",
        CellSize = "cell_size",
        Extent = "extent",
        SeaLevel = "sea_level",
        Climate = "climate",
        Exports = "exports",
        Variables = "variables",
        Step = "step",
    }
}

impl RecipeKey {
    /// The keys that hold one of the recipe's own values, which a program may set.
    const SETTINGS: &[Self] = &[
        Self::Size,
        Self::Seed,
        Self::CellSize,
        Self::Extent,
        Self::SeaLevel,
        Self::Climate,
        Self::Exports,
        Self::Variables,
    ];

    /// Whether the key's value is a number, and so may be a formula.
    fn takes_formula(self) -> bool {
        matches!(self, Self::Size | Self::Seed | Self::CellSize | Self::Extent | Self::SeaLevel)
    }

    /// The key of this name, which must be one of `allowed`.
    pub(super) fn named(name: &str, allowed: &[Self]) -> Result<Self> {
        let Some(key) = allowed.iter().find(|key| key.name() == name) else {
            let names = Vec::from_iter(allowed.iter().map(|key| key.name()));
            refuse!(UnknownName: "{}", unknown("key", name, &names));
        };
        Ok(*key)
    }
}

pub(super) const SEA_LEVEL: Param =
    Param::bare("sea_level", Kind::Real { min: *HEIGHTS.start(), max: *HEIGHTS.end() });
const CLIMATE: Param = Param::bare("climate", Kind::Choice(Climate::NAMES));

/// A top-level key whose value is a formula.
#[derive(Clone, Debug)]
pub(super) struct SettingFormula {
    key: RecipeKey,
    expression: Expression,
    /// The key's value, as TOML, when the formula last set it; or `None` until the formula has been worked out.
    result: Option<String>,
}

impl Recipe {
    /// A copy of the recipe with the top-level keys of any map or struct: `size`, `seed`, `cell_size`, `extent`,
    /// `sea_level`, `climate`, `exports` and `variables`, whose entries are set or added. With an extent, one number for
    /// `size` is the longer side, and the shape stays.
    pub fn with_values(&self, values: &impl serde::Serialize) -> Result<Self> {
        let mut values = table_of(values)?;
        let mut recipe = self.clone();
        if let Some(variables) = values.remove(RecipeKey::Variables.name()) {
            let Some(variables) = variables.as_inline_table() else {
                refuse!(about "variables": "variables must be a table of names and values");
            };
            recipe.write_variables_unbound(variables.iter().map(|(name, value)| (name, value.clone())))?;
        }
        check_one_scale(&values)?;
        for (name, item) in &values {
            let key = RecipeKey::named(name, RecipeKey::SETTINGS)?;
            recipe.read_key(key, item).map_err(|error| error.about_parameter(name))?;
        }
        recipe.follow_setting_formulas()?;
        if recipe.extent().is_some()
            && let Some(side) = values.get("size").and_then(number)
        {
            recipe.size = self.size;
            recipe.set_detail(side as u32)?;
        }
        recipe.bind()?;
        Ok(recipe)
    }

    /// Reads the value of one top-level key, or keeps its formula for [`Recipe::bind`]. The version and the steps are left to
    /// the caller.
    pub(super) fn read_key(&mut self, key: RecipeKey, item: &Item) -> Result<()> {
        self.setting_formulas.retain(|formula| formula.key != key);
        let Err(error) = self.read_plain_key(key, item) else { return Ok(()) };
        match Expression::read(item) {
            Ok(expression) if key.takes_formula() && !expression.formulas().is_empty() => {
                self.setting_formulas.push(SettingFormula { key, expression, result: None });
                Ok(())
            }
            _ => Err(error),
        }
    }

    fn read_plain_key(&mut self, key: RecipeKey, item: &Item) -> Result<()> {
        let real = |param: Param| param.read(item).map(|_| number(item));
        match key {
            RecipeKey::Size => self.size = Some(read_size(item)?),
            RecipeKey::Seed => self.seed = read_seed(item)?,
            RecipeKey::CellSize => self.scale = real(CELL_SIZE)?.map(Scale::CellSize),
            RecipeKey::Extent => self.scale = real(EXTENT)?.map(Scale::Extent),
            RecipeKey::SeaLevel => self.sea_level = real(SEA_LEVEL)?,
            RecipeKey::Climate => self.climate = Climate::from_value(&CLIMATE.read(item)?),
            RecipeKey::Exports => self.exports = read_exports(item)?,
            RecipeKey::Variables => self.variables = read_variables(item)?,
            RecipeKey::Version | RecipeKey::Step => {}
        }
        Ok(())
    }
}

/// Refuses top-level keys that have both an extent and a cell size.
pub(super) fn check_one_scale(keys: &toml_edit::Table) -> Result<()> {
    let mut given =
        keys.iter().map(|(name, _)| name).filter(|name| [EXTENT.name, CELL_SIZE.name].contains(name));
    match given.nth(1) {
        Some(second) => {
            Err(Error::input("give either extent or cell_size, and not both: each sets the other")
                .about_parameter(second))
        }
        None => Ok(()),
    }
}

/// Keys that are formulas.
impl Recipe {
    /// Whether a key's formula is still what sets it.
    fn follows(&self, formula: &SettingFormula) -> bool {
        formula.result.is_none() || formula.result == self.setting(formula.key).map(|value| value.to_string())
    }

    /// The formulas that set top-level keys.
    pub(crate) fn setting_formulas(&self) -> impl Iterator<Item = &Expression> {
        self.setting_formulas
            .iter()
            .filter(|formula| self.follows(formula))
            .map(|formula| &formula.expression)
    }

    /// The formula that sets the top-level key of this name, if one does.
    pub(crate) fn formula_of_setting(&self, name: &str) -> Option<&Expression> {
        let formula = self.setting_formulas.iter().find(|formula| formula.key.name() == name)?;
        self.follows(formula).then_some(&formula.expression)
    }

    /// Makes the top-level key of this name keep its present value, and follow no formula.
    pub(crate) fn unlink_setting(&mut self, name: &str) {
        self.setting_formulas.retain(|formula| formula.key.name() != name);
    }

    /// Rewrites each formula that sets a top-level key. A key that is left with no formula keeps the value that it has.
    pub(super) fn change_setting_formulas(
        &mut self,
        change: &dyn Fn(&Expression) -> Result<Expression>,
    ) -> Result<()> {
        for formula in &mut self.setting_formulas {
            formula.expression = change(&formula.expression)?;
        }
        self.setting_formulas.retain(|formula| !formula.expression.formulas().is_empty());
        Ok(())
    }

    /// Sets each top-level key that follows a formula. Such a formula cannot read the extent or the sea level.
    pub(crate) fn follow_setting_formulas(&mut self) -> Result<()> {
        for formula in std::mem::take(&mut self.setting_formulas) {
            if self.follows(&formula) {
                let SettingFormula { key, expression, .. } = formula;
                self.apply_setting_formula(key, &expression).map_err(|error| {
                    quoting(key.name(), &expression.to_toml().into(), error).about_parameter(key.name())
                })?;
                let result = self.setting(key).map(|value| value.to_string());
                self.setting_formulas.push(SettingFormula { key, expression, result });
            }
        }
        Ok(())
    }

    /// The sea level that a part's recipe gives at its top. If that is a formula, it reads the variables of `scope`.
    pub(super) fn own_sea_level_in(&self, scope: &Scope) -> Result<Option<f64>> {
        let formula = self.setting_formulas.iter().find(|formula| formula.key == RecipeKey::SeaLevel);
        let Some(SettingFormula { expression, .. }) = formula else { return Ok(self.sea_level) };
        let checked = expression.evaluate(scope).and_then(|level| {
            SEA_LEVEL.kind.check_result(SEA_LEVEL.name, &level)?;
            Ok(level.number())
        });
        checked.map_err(|error| quoting(SEA_LEVEL.name, &expression.to_toml().into(), error))
    }

    fn apply_setting_formula(&mut self, key: RecipeKey, expression: &Expression) -> Result<()> {
        let mut resolver = Resolver::new(&self.variables, Scope::default());
        for (name, _) in expression.names() {
            resolver.resolve(name)?;
        }
        let value = match (key, expression.evaluate(&resolver.scope)?) {
            (RecipeKey::Size | RecipeKey::Seed, Quantity::Number(number)) => round_down(number).into(),
            (RecipeKey::Size, Quantity::Place(sides)) => sides.map(round_down).into(),
            (_, value) => value,
        };
        self.read_plain_key(key, &quantity_to_toml(&value).into()).map_err(|error| error.at_column(1))
    }

    /// The value of a top-level key that a program may set, or `None` if it is not set.
    fn setting(&self, key: RecipeKey) -> Option<Toml> {
        match key {
            RecipeKey::Size => {
                self.size.map(|size| Array::from_iter(size.sides().as_i64vec2().to_array()).into())
            }
            RecipeKey::Seed => {
                Some(i64::try_from(self.seed).map_or_else(|_| self.seed.to_string().into(), Toml::from))
            }
            RecipeKey::CellSize => self.stated_cell_size().map(real_to_toml),
            RecipeKey::Extent => self.extent().map(real_to_toml),
            RecipeKey::SeaLevel => self.sea_level.map(real_to_toml),
            RecipeKey::Climate => {
                let is_stated = self.climate != Climate::default() || self.preamble.contains_key(key.name());
                is_stated.then(|| self.climate.name().into())
            }
            RecipeKey::Exports if !self.exports.is_empty() => {
                Some(Array::from_iter(self.exports.iter().map(|name| &**name)).into())
            }
            RecipeKey::Exports | RecipeKey::Version | RecipeKey::Variables | RecipeKey::Step => None,
        }
    }

    /// Writes the top-level keys that are neither the version, the variables nor the steps.
    pub(super) fn write_settings(&self, document: &mut toml_edit::Table) {
        for &key in RecipeKey::SETTINGS.iter().filter(|key| **key != RecipeKey::Variables) {
            let formula =
                self.setting_formulas.iter().find(|formula| formula.key == key && self.follows(formula));
            match formula.map(|formula| formula.expression.to_toml()).or_else(|| self.setting(key)) {
                Some(value) => write(document, key.name(), value),
                None => drop(document.remove(key.name())),
            }
        }
    }
}

/// Reads the names of the fields that a part shares with the recipe that uses it.
fn read_exports(item: &Item) -> Result<Vec<std::sync::Arc<str>>> {
    let entries =
        item.as_array().map_or_else(|| Vec::from_iter(item.as_value()), |list| list.iter().collect());
    match entries.into_iter().map(Toml::as_str).collect::<Option<Vec<_>>>() {
        Some(names) if item.is_value() => names.iter().map(|name| read_name(name.trim(), &[])).collect(),
        _ => refuse!("exports = {} is not allowed: it must be a list of fields' names", shown(item)),
    }
}

/// Reads a size, given as one number, as `[width, height]` or as text such as `"64x48"`.
fn read_size(item: &Item) -> Result<Size> {
    let side = |item: &Item| number(item).filter(|n| n.fract() == 0.0).map(|n| n as i64);
    let sides: Vec<_> = match (item.as_array(), item.as_str()) {
        (Some(array), _) => array.iter().map(|value| side(&value.clone().into())).collect(),
        (_, Some(text)) => return text.parse(),
        _ => vec![side(item); 2],
    };
    match sides[..] {
        [Some(width), Some(height)] => Size::new(width, height),
        _ => refuse!("size = {} is not allowed: it must be a whole number or [width, height]", shown(item)),
    }
}

/// Reads a seed, given as a number or, since TOML's integers end at 2^63, as text.
fn read_seed(item: &Item) -> Result<u64> {
    let exact = |n: &f64| n.fract() == 0.0 && (0.0..MAX_EXACT_FLOAT).contains(n);
    let seed = match item.as_value() {
        Some(Toml::Integer(n)) => u64::try_from(*n.value()).ok(),
        Some(Toml::String(text)) => text.value().trim().parse().ok(),
        _ => item.as_float().filter(exact).map(|n| n as u64),
    };
    match seed {
        Some(seed) => Ok(seed),
        None => {
            refuse!("seed = {} is not allowed: it must be a whole number from 0 to {}", shown(item), u64::MAX)
        }
    }
}

/// Reads a seed from the command line or a link.
pub fn parse_seed(text: &str) -> Result<u64> {
    match text.trim().parse() {
        Ok(seed) => Ok(seed),
        Err(_) => refuse!("`{text}` is not a seed, which is a whole number from 0 to {}", u64::MAX),
    }
}
