//! `terrakiln ops`, which describes the steps: as text, as JSON, or as the manual's page of steps.

use crate::base::Result;
use crate::ops::mask::Mask;
use crate::ops::{Common, Declaration, OPS, TargetField};
use crate::params::{Kind, Param, Params};

/// The start of the manual's page.
const PAGE_HEAD: &str = "\
# Steps

This page is the output of `terrakiln ops --markdown`. [Recipes](recipes.md) says how steps combine.
";
/// The start of the table of one op's parameters.
const TABLE_HEAD: &str = "\n\n| parameter | default | allowed | meaning |\n|---|---|---|---|";

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// One op to describe
    op: Option<String>,
    /// Prints the manual's reference page
    #[arg(long)]
    markdown: bool,
    /// Prints them as JSON
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
}

/// One op, or one group of parameters that many ops take.
struct Section<'a> {
    name: &'a str,
    help: &'a str,
    params: &'a [Param],
}

/// The text that the command prints.
pub fn describe(arguments: &Arguments) -> Result<String> {
    let ops = match &arguments.op {
        Some(name) => std::slice::from_ref(Declaration::named(name)?),
        None => &OPS[..],
    };
    if arguments.json {
        return Ok(serde_json::json!({ "ops": ops }).to_string());
    }
    let height_params = [TargetField::table(), Mask::table()].concat();
    let height_help = format!("{} {}", TargetField::HELP, Mask::HELP);
    let mut sections =
        Vec::from_iter(ops.iter().map(|op| Section { name: op.name, help: op.help, params: op.params }));
    if ops.iter().any(|op| op.takes_mask) {
        sections.push(Section { name: "every step on heights", help: &height_help, params: &height_params });
    }
    sections.push(Section { name: "every step", help: Common::HELP, params: Common::table() });

    if arguments.markdown {
        let tables = Vec::from_iter(sections.iter().map(Section::to_markdown));
        return Ok(format!("{PAGE_HEAD}\n{}", tables.join("\n\n")));
    }
    Ok(Vec::from_iter(sections.iter().map(Section::to_text)).join("\n\n"))
}

/// Each parameter's name and declaration. A list of tables is followed by the keys of its entries, as `LIST[].KEY`.
fn flattened(params: &[Param]) -> Vec<(String, &Param)> {
    let mut all = Vec::new();
    for param in params {
        all.push((param.name.to_owned(), param));
        if let Kind::Rows(keys) = param.kind {
            for (name, key) in flattened(keys) {
                all.push((format!("{}[].{name}", param.name), key));
            }
        }
    }
    all
}

impl Section<'_> {
    fn to_text(&self) -> String {
        let mut text = format!("{}: {}", self.name, self.help);
        for (name, param) in flattened(self.params) {
            let setting = format!("{name}={}", param.display(&param.default));
            text += &format!("\n    {setting:<19} {} ({})", param.help, param.kind.allowed());
        }
        text
    }

    fn to_markdown(&self) -> String {
        let mut text = format!("## {}\n\n{}", self.name, self.help);
        if !self.params.is_empty() {
            text += TABLE_HEAD;
        }
        for (name, param) in flattened(self.params) {
            let default = param.display(&param.default);
            text += &format!("\n| `{name}` | {default} | {} | {} |", param.kind.allowed(), param.help);
        }
        text
    }
}
