//! `terrakiln ops`, and the manual's page of steps.

use crate::base::Result;
use crate::ops::mask::Mask;
use crate::ops::{Common, Declaration, OPS, Target};
use crate::params::{Kind, Param, Params};

const PAGE_HEAD: &str = "\
# Steps

This page is the output of `terrakiln ops --markdown`. [Recipes](recipes.md) says how steps combine.
";
const TABLE_HEAD: &str = "\n\n| parameter | default | allowed | meaning |\n|---|---|---|---|";

fn chosen(op: Option<&str>) -> Result<&'static [Declaration]> {
    op.map_or(Ok(&OPS[..]), |name| Declaration::named(name).map(std::slice::from_ref))
}

pub fn json(op: Option<&str>) -> Result<String> {
    Ok(serde_json::json!({ "ops": chosen(op)? }).to_string())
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
