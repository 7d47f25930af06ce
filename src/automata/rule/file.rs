//! Finding a rule by its name, and reading Golly's `.rule` files.
//!
//! A file is a list of sections. `@RULE` names it, `@TABLE` or `@TREE` says what its cells do, and `@COLORS`
//! gives their colours. Of `@ICONS`, only the word `hexagons` is read. Other sections are ignored.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::section::{Section, sections};
use super::{Definition, Family, Rule, colours, table, tree};
use crate::base::{Files, IS_BROWSER, Result, refuse};

/// The size of the largest rule file that is read.
const MAX_FILE_BYTES: u64 = 64 << 20;
/// The end of a message about a rule that was not understood, which says how to write one.
pub const USAGE: &str = "write one as in B3/S23, B2-a/S12, B2/S34H, 345/2/4 or R5,C0,M1,S34..58,B34..45,NM, or name \
    a .rule file or one of Life, HighLife, Seeds, Day & Night, Maze, Brian's Brain, Star Wars, Bugs, WireWorld, \
    LifeHistory and Langton's ant";

/// The rules that need no file, by their [`simplified`] names. Each is a notation, or a rule file's text.
const BUILT_IN: [(&str, &str); 13] = [
    ("coral", "B3/S45678"),
    ("justfriends", "B2-a/S12"),
    ("hexagonallife", "B2/S34H"),
    ("diamonds", "B13/S012V"),
    ("spirals", "2/234/5"),
    ("fireworks", "2/13/21"),
    ("majority", "R4,C0,M1,S41..81,B41..81,NM"),
    ("briansbrain", "/2/3"),
    ("starwars", "345/2/4"),
    ("bugs", "R5,C0,M1,S34..58,B34..45,NM"),
    ("wireworld", include_str!("../../../assets/rules/WireWorld.rule")),
    ("lifehistory", include_str!("../../../assets/rules/LifeHistory.rule")),
    ("langtonsant", include_str!("../../../assets/rules/Langtons-Ant.rule")),
];
/// Von Neumann's automaton and its variants. Golly runs these with code of its own, and has no files for them.
const JVN_RULES: [&str; 3] = ["jvn29", "nobili32", "hutton32"];

/// A name's letters and digits in lower case, so that `Langton's ant` matches `Langtons-Ant.rule`.
fn simplified(name: &str) -> String {
    name.trim_end_matches(".rule").to_lowercase().replace(|mark: char| !mark.is_alphanumeric(), "")
}

/// The notation or the file's text of the built-in rule with this name.
fn built_in(name: &str) -> Option<&'static str> {
    if name.contains(['/', '\\']) {
        return None;
    }
    let name = simplified(name);
    BUILT_IN.iter().find(|(own, _)| *own == name).map(|(_, text)| *text)
}

/// Whether this can be the name of a rule to look for. A path cannot: a pattern names its rule, and must not
/// be able to name a file in some other folder.
pub fn is_name(name: &str) -> bool {
    let is_plain = name.chars().all(|mark| mark.is_alphanumeric() || "-_.+".contains(mark));
    (is_plain && name.starts_with(char::is_alphanumeric) && name.len() < 200) || built_in(name).is_some()
}

/// The rule with this name: from the first of the folders that has its file, or else one that is built in.
pub fn find(name: &str, files: &Files, folders: &[PathBuf]) -> Result<Rule> {
    let file = format!("{name}.rule");
    for folder in folders {
        if let Some(path) = path_in(folder, &file, files) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
            let text = files.read_text(&path, MAX_FILE_BYTES)?;
            let definition = read(&text).map_err(|error| error.in_file(&path))?;
            return Ok(Rule(Arc::new(Definition { name, folder: Some(folder.clone()), ..definition })));
        }
    }
    if let Some(text) = built_in(name) {
        if !text.starts_with('@')
            && let Some(rule) = Rule::from_notation(text)
        {
            return rule;
        }
        return Ok(Rule(Arc::new(read(text)?)));
    }
    if JVN_RULES.contains(&&*simplified(name)) {
        refuse!("`{name}` is built into Golly's JvN algorithm, which terrakiln does not have");
    }
    let shown = |folder: &PathBuf| match folder.to_string_lossy() {
        path if path.is_empty() => "the current folder".into(),
        path if files.storage.resolve(folder).is_none() => format!("{path} (no such folder)"),
        path => path.into_owned(),
    };
    let places = Vec::from_iter(folders.iter().map(shown)).join(" or ");
    let missing = if IS_BROWSER {
        format!("{file} has not been given: drop it on the page, with its pattern if it has one")
    } else {
        format!("there is no {file} in {places}: give its folder as rules=DIR")
    };
    match Rule::from_notation(name) {
        // A name with a digit in it may be a notation that was mistyped.
        Some(Err(error)) if name.contains(|mark: char| mark.is_ascii_digit()) => {
            refuse!("{error}, and {missing}")
        }
        _ => refuse!(UnknownName: "`{name}` is not a known rule, and {missing}. Otherwise {USAGE}"),
    }
}

/// The path of a file in a folder. If none has exactly this name, case is ignored, since rule files come from
/// systems that ignore it.
fn path_in(folder: &Path, file: &str, files: &Files) -> Option<PathBuf> {
    let exact = folder.join(file);
    if files.storage.resolve(&exact).is_some() {
        return Some(exact);
    }
    let is_alike = |path: &PathBuf| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(file));
    files.storage.list(folder).into_iter().filter(is_alike).min()
}

/// Reads `@COLORS` as states and their colours. A line is a state and its red, green and blue, or else two
/// colours between which the live states make a gradient.
fn read_colours(section: &Section, states: u32) -> Result<Vec<(u8, [u8; 3])>> {
    let mut colours = Vec::new();
    for line in &section.lines {
        let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let numbers = Vec::from_iter(words.map_while(|word| word.parse::<u32>().ok()));
        let colour = |numbers: &[u32]| match [0, 1, 2].map(|channel| u8::try_from(numbers[channel])) {
            [Ok(red), Ok(green), Ok(blue)] => Ok([red, green, blue]),
            _ => Err(section.error(line, "a colour's three numbers are from 0 to 255")),
        };
        match numbers[..] {
            [_, _, _, _, _, _, ..] => {
                let from = colour(&numbers)?;
                let to = colour(&numbers[3..])?;
                for state in 1..states {
                    let fraction = (state - 1) as f32 / (states - 2).max(1) as f32;
                    colours.push((state as u8, colours::blend(from, to, fraction)));
                }
            }
            [state, _, _, _, ..] if state < states => colours.push((state as u8, colour(&numbers[1..])?)),
            // Rules that share colours list states that some lack, and a line of words is a note.
            [_, _, _, _, ..] | [] => {}
            _ => return Err(section.error(line, "a colour is a state and three numbers, as in 1 255 128 0")),
        }
    }
    Ok(colours)
}

/// Reads the text of a rule file.
fn read(text: &str) -> Result<Definition> {
    let sections = sections(text);
    let Some(behaviour) = sections.iter().find(|section| section.is("@TABLE") || section.is("@TREE")) else {
        refuse!("it has no @TABLE or @TREE, so it does not say what its cells do");
    };
    let table::Table { tree, is_hexagonal } = if behaviour.is("@TABLE") {
        table::read(behaviour)?
    } else {
        table::Table { tree: tree::read(behaviour)?, is_hexagonal: false }
    };
    let colours = match sections.iter().find(|section| section.is("@COLORS")) {
        Some(section) => read_colours(section, tree.states)?,
        None => Vec::new(),
    };
    // A tree has no way to say that it is hexagonal but by its icons.
    let has_hexagons =
        sections.iter().any(|section| section.is("@ICONS") && section.lines.contains(&"hexagons"));
    Ok(Definition {
        name: sections[0].heading.split_whitespace().nth(1).unwrap_or_default().into(),
        states: tree.states,
        colours,
        family: Family::Tree(tree),
        is_hexagonal: is_hexagonal || has_hexagons,
        folder: None,
    })
}
