//! The source keeps to its layers.
//!
//! Each folder of `src` is a layer, and may use only itself and the layers before it in [`LAYERS`]. These
//! tests read the source as text, split it into tokens, and look at every path that it names. They report
//! these faults:
//!
//! - a file that is in no layer, or that names a later layer, or one generator naming another;
//! - library code that needs a disk, a thread or a blocking call, which a browser lacks;
//! - a GPU object with no label;
//! - files or folders side by side that import one another in a circle.
//!
//! Test code is left out, since it may use any layer. The last four tests check this checker on small
//! examples.

use std::collections::BTreeSet;
use std::path::Path;

/// The folders of `src`. Each may name itself and those before it.
const LAYERS: &[&str] = &[
    "base",
    "compute",
    "formula",
    "import",
    "terrain",
    "automata",
    "dungeon",
    "asteroids",
    "params",
    "ops",
    "recipe",
    "world",
    "art",
    "formats",
    "render",
    "platform",
    "self_test",
    "export",
    "bench",
    "tuning",
    "viewer",
    "cli",
    "web",
];
/// The layers that generate content. They may not name one another, whatever their order.
const GENERATORS: &[&str] = &["terrain", "automata", "dungeon", "asteroids"];
/// The layers that make up the programs, which may block their caller and assume a disk.
const PROGRAMS: &[&str] = &["platform", "export", "bench", "tuning", "viewer", "cli", "web", "main"];
/// The parts of `src/viewer`. Each may name itself and those before it.
const VIEWER: &[&str] = &["state", "widgets", "tools", "ui", "window"];
/// The starts of the paths that do not work in a browser. A `*` is a glob import, which could bring one of
/// them in.
const BLOCKING: &[&[&str]] = &[
    &["std", "fs"],
    &["std", "thread"],
    &["std", "*"],
    &["time", "Instant"],
    &["time", "*"],
    &["pollster"],
    &["block_on"],
];

/// Splits Rust source into words, `::` and single marks. Comments, strings and character literals are dropped.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        if let Some(length) = comment_or_literal_length(text) {
            text = &text[length..];
            continue;
        }
        let length = if text.starts_with("::") { 2 } else { word_length(text).max(first.len_utf8()) };
        if !first.is_whitespace() {
            tokens.push(&text[..length]);
        }
        text = &text[length..];
    }
    tokens
}

/// The length in bytes of the name or number that `text` starts with, which is 0 if there is none.
fn word_length(text: &str) -> usize {
    text.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(text.len())
}

/// The length in bytes of the comment, string or character literal that `text` starts with, if it starts with one.
fn comment_or_literal_length(text: &str) -> Option<usize> {
    // The length up to and including the first `end` that is at or after the byte `from`.
    let through =
        |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
    let (word, after_word) = text.split_at(word_length(text));
    let hashes = after_word.len() - after_word.trim_start_matches('#').len();
    let is_raw_string = ["r", "br"].contains(&word) && after_word[hashes..].starts_with('"');

    if text.starts_with("//") {
        Some(through(2, "\n"))
    } else if text.starts_with("/*") {
        Some(through(2, "*/"))
    } else if text.starts_with("'\\") {
        Some(through(3, "'"))
    } else if text.starts_with('\'') && text.chars().nth(2) == Some('\'') {
        // With no closing quote there, it would be a lifetime.
        Some(through(1, "'"))
    } else if text.starts_with('"') {
        Some(string_length(text))
    } else if is_raw_string {
        Some(through(word.len() + hashes + 1, &format!("\"{}", "#".repeat(hashes))))
    } else {
        None
    }
}

/// The length in bytes of the string literal that `text` starts with, including its quotes.
fn string_length(text: &str) -> usize {
    let mut at = 1;
    while text.as_bytes()[at] != b'"' {
        at += if text.as_bytes()[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

/// The number of tokens in the item, statement or field that `tokens` starts with.
fn item_length(tokens: &[&str]) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        match (*token, depth) {
            (")" | "]" | "}", 0) => return index,
            (";" | ",", 0) | ("}", 1) => return index + 1,
            ("(" | "[" | "{", _) => depth += 1,
            (")" | "]" | "}", _) => depth -= 1,
            _ => {}
        }
    }
    tokens.len()
}

/// The paths that the tokens start with: `a::{b, c}` is `a::b` and `a::c`.
fn paths<'a>(tokens: &[&'a str]) -> Vec<Vec<&'a str>> {
    match tokens {
        ["{", rest @ ..] => {
            let mut rest = rest;
            let mut all = Vec::new();
            while let length @ 1.. = item_length(rest) {
                all.extend(paths(&rest[..length]));
                rest = &rest[length..];
            }
            all
        }
        [",", ..] | [] => Vec::new(),
        [name, "::", rest @ ..] => paths(rest).iter().map(|tail| [&[*name], &tail[..]].concat()).collect(),
        [name, ..] => vec![vec![name]],
    }
}

/// The path from the crate's root for a `path` that is written in `module`, if it starts with `crate`,
/// `super` or `self`.
fn resolve<'a>(module: &[&'a str], path: &[&'a str]) -> Option<Vec<&'a str>> {
    match path {
        ["crate", rest @ ..] => Some(rest.to_vec()),
        ["super", rest @ ..] => resolve(&module[..module.len() - 1], &[&["self"], rest].concat()),
        ["self", "super", ..] => resolve(module, &path[1..]),
        ["self", rest @ ..] => Some([module, rest].concat()),
        _ => None,
    }
}

/// Whether the module `from` breaks the `order` of the parts of `parent` by naming the path `to`.
///
/// It does if `to` is in a later part. It also does if `to` is in `parent` and in none of its parts, since a
/// name that `parent` itself exports could come from any of them.
fn goes_up(parent: &[&str], order: &[&str], from: &[&str], to: &[&str]) -> bool {
    let rank = |path: &[&str]| order.iter().position(|part| path.get(parent.len()) == Some(part));
    let inside = from.starts_with(parent) && to.starts_with(parent);
    inside && rank(from).is_some_and(|own| rank(to).is_none_or(|other| other > own))
}

/// A module, and a path that it names, both from the crate's root.
type Import = [Vec<String>; 2];

fn import(module: &[&str], path: &[&str]) -> Import {
    [module, path].map(|names| names.iter().map(ToString::to_string).collect())
}

/// Whether a module is test code, which may use any layer.
fn is_test(module: &[&str]) -> bool {
    module.iter().any(|name| *name == "tests" || name.ends_with("_tests"))
}

/// Whether a `file`, named by its path under `src`, is in a place that the layers allow.
fn is_in_a_layer(file: &str, module: &[&str]) -> bool {
    if let ["viewer", part, ..] = module {
        return VIEWER.contains(part) || is_test(module);
    }
    let is_crate_root = ["lib.rs", "main.rs"].contains(&file);
    is_crate_root || module[0] == "tests" || (file.contains('/') && LAYERS.contains(&module[0]))
}

/// Why `module` may not name `target`, which is a path from the crate's root. There is no reason if it may.
fn layering_faults(module: &[&str], target: &[&str]) -> Vec<&'static str> {
    let mut reasons = Vec::new();
    let own_layer = module[0];
    let target_layer = target.first().copied().unwrap_or_default();
    if own_layer != target_layer && GENERATORS.contains(&own_layer) && GENERATORS.contains(&target_layer) {
        reasons.push("is another generator");
    }
    if goes_up(&[], LAYERS, module, target) || goes_up(&["viewer"], VIEWER, module, target) {
        reasons.push("is in no earlier layer");
    }
    reasons
}

/// The faults of a `file`, named by its path under `src`. The paths that it names are added to `imports`.
fn faults(file: &str, text: &str, imports: &mut Vec<Import>) -> Vec<String> {
    let mut module = Vec::from_iter(file.trim_end_matches(".rs").split('/').filter(|part| *part != "mod"));
    let mut faults = Vec::new();
    if !is_in_a_layer(file, &module) {
        faults.push("is in no layer".to_owned());
    }
    if is_test(&module) {
        return faults;
    }
    let may_block =
        PROGRAMS.contains(&module[0]) || file.starts_with("base/disk/") || file.ends_with("/blocking.rs");

    let tokens = tokens(text);
    // For each open brace, whether it began a module.
    let mut braces = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let (before, rest) = tokens.split_at(at);
        match (before, rest) {
            (_, ["#", "[", "cfg", "(", "test", ")", "]", item @ ..]) => at += 6 + item_length(item),
            ([.., "mod", name], ["{", ..]) => {
                module.push(name);
                braces.push(true);
            }
            (_, ["{", ..]) => braces.push(false),
            (_, ["}", ..]) => {
                let ends_module = braces.pop().unwrap();
                if ends_module {
                    module.pop();
                }
            }
            (_, ["label", ":", "None", ..]) => faults.push("leaves a GPU object with no label".into()),
            // A visibility, such as `pub(crate)`, names nothing.
            ([.., "pub", "("], _) => {}
            _ => {
                let previous = before.last().copied();
                for path in paths(rest) {
                    let written = path.join("::");
                    // After `::`, this is only the tail of a path that has been seen whole.
                    let target = if previous == Some("::") { None } else { resolve(&module, &path) };
                    if let Some(target) = target {
                        imports.push(import(&module, &target));
                        for reason in layering_faults(&module, &target) {
                            faults.push(format!("names {written}, which {reason}"));
                        }
                    } else if previous == Some("use") {
                        // A `use` that starts with a child's name may be a re-export, which `defining_path` follows.
                        imports.push(import(&module, &[&module[..], &path].concat()));
                    }
                    if !may_block && BLOCKING.iter().any(|banned| path.starts_with(banned)) {
                        faults.push(format!("names {written}, which a browser lacks"));
                    }
                }
            }
        }
        at += 1;
    }
    assert!(braces.is_empty(), "{file} was misread");
    faults
}

/// Follows `use` declarations until `path` names the file that defines the item. For example, `compute::Field`
/// becomes `compute::field::Field`.
fn defining_path(path: &[String], imports: &[Import], is_module: &impl Fn(&str) -> bool) -> Vec<String> {
    let depth = (1..=path.len()).take_while(|&length| is_module(&path[..length].join("/"))).count();
    let Some(item) = path.get(depth) else { return path.to_vec() };
    let module = &path[..depth];
    let reexport = imports.iter().find(|[from, to]| {
        from == module && to.len() > depth + 1 && to.starts_with(module) && to.last() == Some(item)
    });
    match reexport {
        Some([_, to]) if is_module(&to[..=depth].join("/")) => defining_path(to, imports, is_module),
        _ => path.to_vec(),
    }
}

/// The imports, between files or folders that lie side by side, which lead back to where they start.
fn circles(imports: &[Import], is_module: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let mut edges = BTreeSet::new();
    for [from, to] in BTreeSet::from_iter(imports) {
        let to = defining_path(to, imports, &is_module);
        let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) else { continue };
        let ends = [from, &to].map(|path| path[..=fork].join("/"));
        if ends.iter().all(|end| is_module(end)) {
            edges.insert(ends);
        }
    }
    let on_circle = edges.iter().filter(|[from, to]| leads_to(&edges, to, from));
    on_circle.map(|[from, to]| format!("{from} imports {to}")).collect()
}

/// Whether a chain of `edges` leads from `start` to `goal`.
fn leads_to(edges: &BTreeSet<[String; 2]>, start: &str, goal: &str) -> bool {
    let mut reached = BTreeSet::from([start]);
    let mut frontier = vec![start];
    while let Some(module) = frontier.pop() {
        for [from, to] in edges {
            if from == module && reached.insert(to) {
                frontier.push(to);
            }
        }
    }
    reached.contains(goal)
}

/// The faults of every file at or under `path`, where `root` is `src`. The paths that they name are added to
/// `imports`.
fn faults_under(root: &Path, path: &Path, imports: &mut Vec<Import>) -> Vec<String> {
    if path.is_dir() {
        return path
            .read_dir()
            .unwrap()
            .flat_map(|entry| faults_under(root, &entry.unwrap().path(), imports))
            .collect();
    }
    let file = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
    let text = std::fs::read_to_string(path).unwrap();
    faults(&file, &text, imports).iter().map(|fault| format!("src/{file} {fault}")).collect()
}

#[test]
fn the_source_keeps_to_its_layers() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut imports = Vec::new();
    let faults = faults_under(&root, &root, &mut imports);
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    let is_module = |path: &str| root.join(path).is_dir() || root.join(format!("{path}.rs")).is_file();
    let circles = Vec::from_iter(circles(&imports, is_module));
    assert!(circles.is_empty(), "these imports form circles:\n{}", circles.join("\n"));
}

#[test]
fn a_circle_of_folders_within_a_layer_is_found() {
    let mut imports = Vec::new();
    faults("ops/height/a.rs", "use crate::ops::cells::b::B;", &mut imports);
    faults("ops/cells/b.rs", "use super::super::layout::c;", &mut imports);
    assert_eq!(circles(&imports, |_| true).len(), 0);
    faults("ops/layout/c.rs", "use crate::{base::Size, ops::height};", &mut imports);
    assert_eq!(circles(&imports, |_| true).len(), 3);
}

#[test]
fn a_circle_of_files_is_found_through_their_folders_re_exports() {
    let mut imports = Vec::new();
    let is_module = |path: &str| ["cli", "cli/args", "cli/run"].contains(&path);
    faults("cli/mod.rs", "pub use args::Arguments; pub use run::run;", &mut imports);
    faults("cli/run.rs", "use super::Arguments;", &mut imports);
    assert_eq!(circles(&imports, is_module).len(), 0);
    faults("cli/args.rs", "use super::run::Options;", &mut imports);
    assert_eq!(circles(&imports, is_module).len(), 2);
}

#[test]
fn each_kind_of_fault_is_found() {
    for (file, text, fault) in [
        ("loose.rs", "", "in no layer"),
        ("base.rs", "", "in no layer"),
        ("extra/mod.rs", "", "in no layer"),
        ("viewer/extra.rs", "", "in no layer"),
        ("ops/a.rs", "use crate::world::World;", "crate::world::World"),
        ("ops/a.rs", "use crate::{base::{Key, Size}, recipe};", "crate::recipe"),
        ("ops/a.rs", "use crate::Size;", "crate::Size"),
        ("dungeon/a.rs", "use crate::terrain::line::Line;", "another generator"),
        ("ops/mod.rs", "use super::*;", "super::*"),
        ("ops/a/b.rs", "use super::super::super::art;", "super::art"),
        ("ops/a.rs", "mod inner {} use super::super::art;", "super::art"),
        ("base/a.rs", "macro_rules! m { () => { $crate::ops::f() } }", "crate::ops::f"),
        ("base/a.rs", "#[cfg(test)] mod tests {} fn f() { g('\"', crate::ops::X) }", "crate::ops::X"),
        ("viewer/state/a.rs", "use crate::viewer::ui::Viewer;", "viewer::ui"),
        ("viewer/widgets.rs", "use super::tools::Tool;", "super::tools"),
        ("viewer/ui/mod.rs", "use super::Closed;", "super::Closed"),
        ("base/files.rs", "use std::{fs, io};", "std::fs"),
        ("world/a.rs", "fn f() { std::thread::spawn(g); }", "std::thread"),
        ("world/a.rs", "use std::time::{Duration, Instant};", "time::Instant"),
        ("world/a.rs", "fn f() { g().block_on() }", "block_on"),
        ("world/a.rs", "use pollster::FutureExt;", "pollster"),
        ("cli/a.rs", "fn f() { Descriptor { label: None } }", "no label"),
    ] {
        let found = faults(file, text, &mut Vec::new());
        assert!(found.len() == 1 && found[0].contains(fault), "{file}: {text}: {found:?}");
    }
}

#[test]
fn what_is_allowed_is_no_fault() {
    for (file, text) in [
        ("ops/a.rs", "use crate::{base::Size, ops::Op}; use super::super::terrain; pub(crate) fn f() {}"),
        ("ops/mod.rs", "mod inner { use super::*; }"),
        ("ops/a.rs", "// crate::cli\nconst A: [&str; 2] = [\"\\\" std::fs\", r#\"\" crate::cli\"#];"),
        ("ops/a.rs", "#[cfg(test)] mod tests { use crate::World; use std::fs; }"),
        ("world/a.rs", "use std::time::Duration; use web_time::Instant;"),
        ("world/blocking.rs", "use pollster::block_on;"),
    ] {
        assert_eq!(faults(file, text, &mut Vec::new()), [""; 0], "{file}: {text}");
    }
}
