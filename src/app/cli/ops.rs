//! `terrakiln ops`, and the manual's page of steps.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::{Value as Json, json};

use crate::base::Result;
use crate::ops::mask::Mask;
use crate::ops::{Common, Declaration, OPS, Target};
use crate::params::{Kind, PLACES, Param, Params, Value};

const PAGE_HEAD: &str = "\
# Steps

This page is the output of `terrakiln ops --markdown`. [Recipes](recipes.md) says how steps combine.
";
const TABLE_HEAD: &str = "\n\n| parameter | default | allowed | meaning |\n|---|---|---|---|";

fn chosen(op: Option<&str>) -> Result<&'static [Declaration]> {
    op.map_or(Ok(&OPS[..]), |name| Declaration::named(name).map(std::slice::from_ref))
}

pub fn json(op: Option<&str>) -> Result<String> {
    let describe = |op: &Declaration| {
        let parameters = Vec::from_iter(op.all_params().map(param_json));
        json!({ "name": op.name, "group": op.group, "help": op.help, "parameters": parameters })
    };
    Ok(json!({ "ops": Vec::from_iter(chosen(op)?.iter().map(describe)) }).to_string())
}

fn param_json(Param { name, kind, default, help }: &Param) -> Json {
    let default = Some(default).filter(|default| **default != Value::Unset);
    let default =
        default.and_then(|default| Json::deserialize(kind.to_toml(default).into_deserializer()).ok());
    let mut facts = json!({ "name": name, "default": default, "help": help, "allowed": kind.allowed() });
    facts.as_object_mut().expect("an object").append(kind_json(*kind).as_object_mut().expect("an object"));
    facts
}

fn kind_json(kind: Kind) -> Json {
    let [min, max] = [PLACES.start(), PLACES.end()];
    match kind {
        Kind::Whole { min, max } => json!({ "type": "integer", "min": min, "max": max }),
        Kind::Real { min, max } => json!({ "type": "number", "min": min, "max": max }),
        Kind::Choice(names) => json!({ "type": "choice", "choices": names }),
        Kind::Rule => json!({ "type": "rule" }),
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Text => json!({ "type": "text" }),
        Kind::File => json!({ "type": "path" }),
        Kind::Field => json!({ "type": "field" }),
        Kind::Mask => json!({ "type": "mask" }),
        Kind::Place => json!({ "type": "place", "min": min, "max": max }),
        Kind::Places { most } => json!({ "type": "places", "min": min, "max": max, "most": most }),
        Kind::Curve => json!({ "type": "curve" }),
        Kind::Colour => json!({ "type": "colour" }),
        Kind::Many(each) => json!({ "type": "list", "each": kind_json(*each) }),
        Kind::Rows(keys) => {
            json!({ "type": "tables", "parameters": Vec::from_iter(keys.iter().map(param_json)) })
        }
    }
}

pub fn describe(op: Option<&str>, markdown: bool) -> Result<String> {
    let ops = chosen(op)?;
    let on_heights = [Target::table(), Mask::table()].concat();
    let help = format!("{} {}", Target::HELP, Mask::HELP);
    let sections = ops.iter().map(|op| (op.name, op.help, op.params));
    let masked = ops.iter().any(|op| op.takes_mask);
    let sections = sections.chain(masked.then_some(("every step on heights", &*help, &*on_heights)));
    let sections = sections.chain([("every step", Common::HELP, Common::table())]);
    let sections: Vec<_> = sections.map(if markdown { table } else { list }).collect();
    let head = if markdown { [PAGE_HEAD, "\n"].concat() } else { String::new() };
    Ok(head + &sections.join("\n\n"))
}

/// Each parameter's name and declaration, followed by the keys of its entries if it is a list.
fn flattened(params: &[Param]) -> impl Iterator<Item = (String, &Param)> {
    params.iter().flat_map(|param| {
        let keys = if let Kind::Rows(keys) = param.kind { keys } else { &[] };
        let keys =
            Vec::from_iter(flattened(keys).map(|(name, key)| (format!("{}[].{name}", param.name), key)));
        std::iter::once((param.name.into(), param)).chain(keys)
    })
}

fn list((name, help, params): (&str, &str, &[Param])) -> String {
    let line = |(name, param): (String, &Param)| {
        let setting = format!("{name}={}", param.display(&param.default));
        format!("\n    {setting:<19} {} ({})", param.help, param.kind.allowed())
    };
    format!("{name}: {help}{}", String::from_iter(flattened(params).map(line)))
}

fn table((name, help, params): (&str, &str, &[Param])) -> String {
    let head = if params.is_empty() { "" } else { TABLE_HEAD };
    let row = |(name, param): (String, &Param)| {
        let default = param.display(&param.default);
        format!("\n| `{name}` | {default} | {} | {} |", param.kind.allowed(), param.help)
    };
    format!("## {name}\n\n{help}{head}{}", String::from_iter(flattened(params).map(row)))
}
