//! `terrakiln bench`.

use std::io::Write;
use std::path::PathBuf;

use super::{note, print};
use crate::base::files::extension;
use crate::base::{Files, Monitor, Result, Size, refuse, unknown};
use crate::bench::cases::{CASES, Case};
use crate::bench::{Results, measure, svg};
use crate::export::check_writable;
use crate::tuning::{open_gpu, search::sweep};
use crate::world::Plan;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Cases to run, each by its name or a part before a hyphen [default: all but the largest,
    /// and a few of Life's rules and edges]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// The grid's size, in place of each case's own
    #[arg(long, value_name = "N|WxH", allow_hyphen_values = true)]
    size: Option<Size>,
    /// Prints JSON in place of the table
    #[arg(long)]
    json: bool,
    /// Also writes the results as .json, or a chart as .svg; may be repeated
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Tries each workgroup size, strip length and number of fused steps on a kernel, and keeps nothing
    #[arg(long, conflicts_with_all = ["json", "outputs"])]
    sweep: bool,
}

impl Arguments {
    fn cases(&self) -> Result<Vec<(&'static Case, Size)>> {
        let exact = |name: &str| CASES.iter().any(|case| case.name.eq_ignore_ascii_case(name));
        let names = |case: &Case, name: &str| {
            let group = format!("{}-", name.to_lowercase());
            case.name.eq_ignore_ascii_case(name) || (!exact(name) && case.name.starts_with(&group))
        };
        if let Some(name) = self.cases.iter().find(|name| !CASES.iter().any(|case| names(case, name))) {
            refuse!(UnknownName: "{}", unknown("case", name, &Vec::from_iter(CASES.iter().map(|case| case.name))));
        }
        let wanted = |case: &&Case| match &self.cases[..] {
            [] if self.sweep => ["life", "smooth"].contains(&case.name),
            [] => case.usual,
            given => given.iter().any(|name| names(case, name)),
        };
        let sized = |case: &'static Case| (case, self.size.unwrap_or(Size::square(case.side)));
        Ok(CASES.iter().filter(wanted).map(sized).collect())
    }
}

pub fn bench(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let cases = arguments.cases()?;
    for path in &arguments.outputs {
        if !["json", "svg"].contains(&extension(path).as_str()) {
            refuse!("cannot write {}: its extension must be json or svg", path.display());
        }
        check_writable(&Files::default(), path)?;
    }
    for (case, size) in &cases {
        Plan::of(&case.recipe(*size)?).map_err(|error| error.at(case.name))?;
    }
    if arguments.sweep {
        let gpu = open_gpu()?;
        return cases
            .into_iter()
            .try_for_each(|(case, size)| pollster::block_on(sweep(case, size, &gpu, monitor)));
    }
    let gpu =
        open_gpu().inspect_err(|error| note(format_args!("note: timing only the CPU, since {error}"))).ok();
    let mut results = Results::new(gpu.as_ref());
    let show = |line: String| if arguments.json { Ok(()) } else { print(line) };
    show(results.heading())?;
    for group in cases.chunk_by(|(a, _), (b, _)| a.against.unwrap_or(a.name) == b.against.unwrap_or(b.name)) {
        for row in pollster::block_on(measure(group, gpu.as_ref(), monitor))? {
            show(row.to_string())?;
            results.cases.push(row);
        }
    }
    for path in &arguments.outputs {
        let text = if extension(path) == "svg" { svg(&results) } else { results.json() };
        Files::default().write(path, monitor, |out| writeln!(out, "{text}"))?;
    }
    if arguments.json { print(results.json()) } else { Ok(()) }
}
