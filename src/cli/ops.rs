//! `terrakiln ops`, and the manual's page of steps.

use crate::Result;
use crate::recipe::{COMMON, Declaration, OPS, Param};

const PAGE_HEAD: &str = "\
# Steps

This page is the output of `terrakiln ops --markdown`. [Recipes](recipes.md) says how steps combine.
";

pub fn describe(op: Option<&str>, markdown: bool) -> Result<String> {
    let ops = op.map_or(Ok(OPS), |name| Declaration::named(name).map(std::slice::from_ref))?;
    let sections = ops.iter().map(|op| (op.name, op.help, op.params));
    let sections = sections.chain([("every step", "These go with any op.", &COMMON[..])]);
    let sections: Vec<_> = sections.map(if markdown { table } else { list }).collect();
    let head = if markdown { [PAGE_HEAD, "\n"].concat() } else { String::new() };
    Ok(head + &sections.join("\n\n"))
}

fn default(param: &Param) -> String {
    param.to_toml(param.default).to_string().replace('"', "")
}

fn list((name, help, params): (&str, &str, &[Param])) -> String {
    let line = |param: &Param| {
        format!(
            "\n    {:<19} {} ({})",
            format!("{}={}", param.name, default(param)),
            param.help,
            param.allowed()
        )
    };
    format!("{name}: {help}{}", String::from_iter(params.iter().map(line)))
}

fn table((name, help, params): (&str, &str, &[Param])) -> String {
    let head = if params.is_empty() {
        ""
    } else {
        "\n\n| parameter | default | allowed | meaning |\n|---|---|---|---|"
    };
    let row = |param: &Param| {
        format!("\n| `{}` | {} | {} | {} |", param.name, default(param), param.allowed(), param.help)
    };
    format!("## {name}\n\n{help}{head}{}", String::from_iter(params.iter().map(row)))
}
