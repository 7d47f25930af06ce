//! Options that are given by name, as the command line and the bindings give them.

use serde_json::{Map, Value as Json, json};

use super::view_options::PITCH;
use crate::base::{Result, refuse};
use crate::formats::Options;
use crate::formats::setting::{Kind, Settable, Setting, Value};
use crate::ops::Layer;
use crate::render::{Camera, View};
use crate::world::World;

/// Those settings of a `T` that the user gave, each with its value, in the order of their declarations.
pub struct Given<T: Settable>(pub Vec<(&'static Setting<T>, Value)>);

impl<T: Settable> Given<T> {
    /// Stores the values in `holder`, and gives it back.
    pub fn applied_to(&self, mut holder: T) -> Result<T> {
        for (setting, value) in &self.0 {
            (setting.field)(&mut holder).set(value).map_err(|error| error.about_parameter(setting.name))?;
        }
        Ok(holder)
    }

    /// Takes the keys of a JSON object that are settings of a `T`, and leaves any others.
    fn from_json(object: &Map<String, Json>) -> Self {
        let mut given = Vec::new();
        for setting in T::SETTINGS {
            let value = match (object.get(setting.name), &setting.kind) {
                (None, _) => continue,
                (Some(count @ Json::Number(_)), Kind::Tiles) => Value::List(vec![value_of(count); 2]),
                (Some(json), _) => value_of(json),
            };
            given.push((setting, value));
        }
        Self(given)
    }
}

impl Given<View> {
    /// The view with these values, of a world in which this layer changed last.
    pub fn view_of(&self, latest_layer: Option<Layer>) -> Result<View> {
        let mut view = self.applied_to(View { camera: Camera::home_for(latest_layer), ..View::default() })?;
        let has_pitch = self.0.iter().any(|(setting, _)| setting.name == PITCH.name);
        // Someone who stands on the ground looks at the horizon.
        if view.camera.stand.is_some() && !has_pitch {
            view.camera.pitch = 0.0;
        }
        Ok(view)
    }
}

fn value_of(json: &Json) -> Value {
    match json {
        Json::Null => Value::Unset,
        Json::Bool(is_on) => Value::Switch(*is_on),
        Json::Number(number) => Value::Number(number.as_f64().unwrap_or(f64::NAN)),
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(items) => Value::List(items.iter().map(value_of).collect()),
        Json::Object(entries) => {
            Value::Table(entries.iter().map(|(name, json)| (name.clone(), value_of(json))).collect())
        }
    }
}

/// The options and the view that [`export`](crate::export()) takes, for a program that knows them by their names, as a
/// binding to another language does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExportSettings {
    /// The choices that the formats offer.
    pub options: Options,
    /// The point of view of a picture.
    pub view: View,
}

impl ExportSettings {
    /// Reads a JSON object such as `{"tiles": [2, 2], "yaw": 80}`. What it leaves out takes its default, and the
    /// default view frames the world's latest layer.
    pub fn from_json(object: &Map<String, Json>, world: &World) -> Result<Self> {
        let option_names = Options::SETTINGS.iter().map(|setting| setting.name);
        let names = Vec::from_iter(option_names.chain(View::SETTINGS.iter().map(|setting| setting.name)));
        if let Some(name) = object.keys().find(|name| !names.contains(&name.as_str())) {
            refuse!(UnknownName: "unknown option `{name}` (allowed: {})", names.join(", "));
        }
        let read = || -> Result<Self> {
            let options = Given::from_json(object).applied_to(Options::default())?;
            let view = Given::from_json(object).view_of(world.latest_layer())?;
            Ok(Self { options, view })
        };
        read().map_err(|error| {
            let Some(name) = error.problem().and_then(|problem| problem.parameter()) else { return error };
            let place = format!("{name} = {} is not allowed", object[name]);
            error.at(place)
        })
    }

    /// A JSON list that describes each key which [`ExportSettings::from_json`] takes. An entry has its `name`, its `type`,
    /// its `help`, whether it is `optional`, which is to say that its default is null, and the `choices` of a choice.
    pub fn declarations() -> Json {
        let options = Options::SETTINGS.iter().map(declaration);
        options.chain(View::SETTINGS.iter().map(declaration)).collect()
    }
}

fn declaration<T: Settable>(setting: &Setting<T>) -> Json {
    let type_name = match setting.kind {
        Kind::Switch => "boolean",
        Kind::Whole(_) => "integer",
        Kind::Number(_) | Kind::Length => "number",
        Kind::Numbers { .. } | Kind::Interval => "numbers",
        Kind::Tiles => "tiles",
        Kind::Resolution => "integers",
        Kind::Choice(_) => "choice",
        Kind::Path => "path",
        Kind::TileIds => "ids",
    };
    let default = setting.default_value();
    // The help of a switch that is on by default is that of the flag that turns it off.
    let prefix = if default == Value::Switch(true) { "When off: " } else { "" };
    let help = format!("{prefix}{}", setting.help);
    let mut entry =
        json!({ "name": setting.name, "type": type_name, "help": help, "optional": default == Value::Unset });
    if let Kind::Choice(choices) = setting.kind {
        entry["choices"] = choices.iter().map(|(word, _)| *word).collect();
    }
    entry
}
