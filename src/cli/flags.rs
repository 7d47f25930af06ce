//! The flags of outputs and views, which are made from the declarations of their [`Setting`]s.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};

use crate::base::{Result, refuse};
use crate::export::Given;
use crate::formats::setting::{Kind, Settable, Setting, Value};
use crate::platform::console::with_flags;

/// What may stand between a width and a height.
const TIMES: &[char] = &['x', 'X', '×'];

impl<T: Settable> Args for Given<T> {
    fn augment_args(command: Command) -> Command {
        command.args(T::SETTINGS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Settable> FromArgMatches for Given<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for setting in T::SETTINGS {
            if let Kind::Switch = setting.kind {
                if matches.get_flag(setting.name) {
                    given.push((setting, Value::Switch(!is_on_by_default(setting))));
                }
            } else if let Some(value) = matches.get_one::<Value>(setting.name) {
                given.push((setting, value.clone()));
            }
        }
        Ok(Self(given))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

fn is_on_by_default<T: Settable>(setting: &Setting<T>) -> bool {
    setting.default_value() == Value::Switch(true)
}

/// A setting's flag with no leading hyphens, such as `mesh-error` or `no-shared-edges`.
pub fn flag_name<T: Settable>(setting: &Setting<T>) -> String {
    let prefix = if is_on_by_default(setting) { "no-" } else { "" };
    format!("{prefix}{}", setting.name.replace('_', "-"))
}

fn flag<T: Settable>(setting: &'static Setting<T>) -> Arg {
    // clap takes only names that last as long as the program.
    let long: &'static str = flag_name(setting).leak();
    let flag = Arg::new(setting.name)
        .long(long)
        .help(with_flags(&help(setting)))
        .conflicts_with_all(setting.conflicts_with);
    let parser: ValueParser = match &setting.kind {
        Kind::Switch => return flag.action(ArgAction::SetTrue),
        Kind::Whole(limits) => {
            let limits = i64::from(*limits.start())..=i64::from(*limits.end());
            value_parser!(u32).range(limits).map(|number| Value::Number(number.into())).into()
        }
        Kind::Choice(choices) => {
            let words = choices.iter().map(|(word, help)| PossibleValue::new(word).help(help));
            PossibleValuesParser::new(words).map(|word| Value::Text(word.to_lowercase())).into()
        }
        Kind::Path => clap::builder::PathBufValueParser::new().map(Value::Path).into(),
        kind => (move |text: &str| parse(kind, text)).into(),
    };
    let may_be_negative =
        matches!(setting.kind, Kind::Number(_) | Kind::Length | Kind::Numbers { .. } | Kind::Interval);
    flag.value_name(setting.placeholder)
        .value_parser(parser)
        .allow_hyphen_values(may_be_negative)
        .ignore_case(matches!(setting.kind, Kind::Choice(_)))
}

/// A setting's help, with its default if it has one that the help does not give.
fn help<T: Settable>(setting: &Setting<T>) -> String {
    match setting.default_value() {
        Value::Unset | Value::Switch(_) | Value::Table(_) => setting.help.to_owned(),
        _ if setting.help.contains("[default:") => setting.help.to_owned(),
        default => format!("{} [default: {default}]", setting.help),
    }
}

/// Reads a value of one of the kinds for which clap has no parser of its own. The error says what to type.
fn parse(kind: &Kind, text: &str) -> Result<Value> {
    let is_allowed = |value: &Value| kind.check("", value).is_ok();
    match kind {
        Kind::Number(limits) => match text.trim().parse().map(Value::Number) {
            Ok(value) if is_allowed(&value) => Ok(value),
            _ => refuse!("it must be a number from {} to {}", limits.start(), limits.end()),
        },
        Kind::Length => match text.parse() {
            Ok(length) => Ok(Value::Number(length)),
            Err(error) => refuse!("{error}"),
        },
        Kind::Numbers { parts, hint } => match list::<f64>(text, &[','], parts.len()) {
            Some(value) if is_allowed(&value) => Ok(value),
            _ => refuse!("{hint}"),
        },
        Kind::Interval => match list::<f64>(text, &[','], 2) {
            Some(value) if is_allowed(&value) => Ok(value),
            _ => refuse!("give two numbers, the lower first, as in -10,250"),
        },
        Kind::Tiles => {
            if let Ok(count) = text.parse::<u32>() {
                return Ok(Value::List(vec![Value::Number(count.into()); 2]));
            }
            let Some(counts) = list::<u32>(text, TIMES, 2) else {
                refuse!("give the tiles across and down, as in 4x2")
            };
            Ok(counts)
        }
        Kind::Resolution => {
            let Some(size) = list::<u32>(text, TIMES, 2) else {
                refuse!("give a width and a height, as in 1920x1080")
            };
            kind.check("", &size)?;
            Ok(size)
        }
        Kind::TileIds => {
            let Some(ids) = text.split(',').map(named_id).collect() else {
                refuse!("write each as in floor=12")
            };
            Ok(Value::Table(ids))
        }
        Kind::Switch | Kind::Whole(_) | Kind::Choice(_) | Kind::Path => unreachable!("clap reads these"),
    }
}

/// Reads exactly `count` numbers of type `N`, with one of the separators between each two.
fn list<N: std::str::FromStr + Into<f64>>(text: &str, separators: &[char], count: usize) -> Option<Value> {
    let mut numbers = Vec::new();
    for part in text.split(separators) {
        let number: N = part.trim().parse().ok()?;
        numbers.push(Value::Number(number.into()));
    }
    if numbers.len() == count { Some(Value::List(numbers)) } else { None }
}

/// Reads `NAME=ID`.
fn named_id(text: &str) -> Option<(String, Value)> {
    let (name, id) = text.split_once('=')?;
    let id: u32 = id.trim().parse().ok()?;
    Some((name.trim().to_owned(), Value::Number(id.into())))
}
