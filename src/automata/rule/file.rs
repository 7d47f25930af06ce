//! Finding and reading Golly's `.rule` files.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Definition, Family, Rule, colours, table, tree};
use crate::base::files::{lines, syntax_error};
use crate::base::{Error, Files, IS_PAGE, Result, refuse};

const MOST_BYTES: u64 = 64 << 20;
pub const USAGE: &str = "write one as in B3/S23, B2-a/S12, B2/S34H, 345/2/4 or R5,C0,M1,S34..58,B34..45,NM, or name \
    a .rule file or one of Life, HighLife, Seeds, Day & Night, Maze, Brian's Brain, Star Wars, Bugs, WireWorld, \
    LifeHistory and Langton's ant";

/// By their letters and digits, in lower case. Each is a notation or a file's text.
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
/// Golly runs these with code of its own, and has no file for them.
const VON_NEUMANNS: [&str; 3] = ["jvn29", "nobili32", "hutton32"];

fn squeezed(name: &str) -> String {
    name.trim_end_matches(".rule").to_lowercase().replace(|mark: char| !mark.is_alphanumeric(), "")
}

fn built_in(name: &str) -> Option<&'static str> {
    let name = Some(name).filter(|name| !name.contains(['/', '\\'])).map(squeezed)?;
    BUILT_IN.iter().find(|(own, _)| *own == name).map(|(_, text)| *text)
}

/// A pattern names its rule, and must not be able to name a file in some other folder.
pub fn is_name(name: &str) -> bool {
    let is_plain = name.chars().all(|mark| mark.is_alphanumeric() || "-_.+".contains(mark));
    (is_plain && name.starts_with(char::is_alphanumeric) && name.len() < 200) || built_in(name).is_some()
}

pub fn find(name: &str, files: &Files, folders: &[PathBuf]) -> Result<Rule> {
    let file = format!("{name}.rule");
    // Files come from systems that ignore case.
    let is_alike = |path: &PathBuf| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(&file));
    let within = |folder: &PathBuf| {
        let exact = Some(folder.join(&file)).filter(|path| files.0.resolve(path).is_some());
        Some((folder.clone(), exact.or_else(|| files.0.list(folder).into_iter().filter(is_alike).min())?))
    };
    if let Some((folder, path)) = folders.iter().find_map(within) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        let read = read(&files.read_text(&path, MOST_BYTES)?).map_err(|error| error.in_file(&path))?;
        return Ok(Rule(Arc::new(Definition { name, folder: Some(folder), ..read })));
    }
    if let Some(text) = built_in(name) {
        let notation = Some(text).filter(|text| !text.starts_with('@')).and_then(Rule::from_notation);
        return notation.unwrap_or_else(|| read(text).map(|read| Rule(read.into())));
    }
    if VON_NEUMANNS.contains(&&*squeezed(name)) {
        refuse!("`{name}` is built into Golly's JvN algorithm, which terrakiln does not have");
    }
    let shown = |folder: &PathBuf| match folder.to_string_lossy() {
        path if path.is_empty() => "the current folder".into(),
        path if files.0.resolve(folder).is_none() => format!("{path} (no such folder)"),
        path => path.into_owned(),
    };
    let places = Vec::from_iter(folders.iter().map(shown)).join(" or ");
    let missing = match IS_PAGE {
        true => format!("{file} has not been given: drop it on the page, with its pattern if it has one"),
        false => format!("there is no {file} in {places}: give its folder as rules=DIR"),
    };
    match Rule::from_notation(name) {
        Some(Err(error)) if name.contains(|mark: char| mark.is_ascii_digit()) => {
            refuse!("{error}, and {missing}")
        }
        _ => refuse!("`{name}` is not a known rule, and {missing}. Otherwise {USAGE}"),
    }
}

/// A section's heading, and its lines without comments and blanks. Each is a slice of the file.
pub struct Section<'a> {
    text: &'a str,
    pub heading: &'a str,
    pub lines: Vec<&'a str>,
}

impl Section<'_> {
    /// `part` is a slice of the file.
    pub fn error(&self, part: &str, problem: impl std::fmt::Display) -> Error {
        syntax_error(self.text, part, problem)
    }
}

fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    for line in lines(text).map(|line| line.split('#').next().unwrap_or_default().trim_end()) {
        match sections.last_mut() {
            _ if line.starts_with('@') => sections.push(Section { text, heading: line, lines: Vec::new() }),
            Some(Section { lines, .. }) if !line.is_empty() => lines.push(line),
            _ => {}
        }
    }
    sections
}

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
                let [from, to] = [colour(&numbers)?, colour(&numbers[3..])?];
                let share = |state: u32| (state - 1) as f32 / (states - 2).max(1) as f32;
                colours
                    .extend((1..states).map(|state| (state as u8, colours::between(from, to, share(state)))));
            }
            [state, _, _, _, ..] if state < states => colours.push((state as u8, colour(&numbers[1..])?)),
            // Rules that share colours list states that some lack, and a line of words is a note.
            [_, _, _, _, ..] | [] => {}
            _ => return Err(section.error(line, "a colour is a state and three numbers, as in 1 255 128 0")),
        }
    }
    Ok(colours)
}

fn read(text: &str) -> Result<Definition> {
    let sections = sections(text);
    let is = |section: &Section, heading: &str| {
        section.heading.split_whitespace().next().is_some_and(|own| own.eq_ignore_ascii_case(heading))
    };
    let (tree, is_hexagonal) =
        match sections.iter().find(|section| is(section, "@TABLE") || is(section, "@TREE")) {
            Some(section) if is(section, "@TABLE") => table::read(section)?,
            Some(section) => (tree::read(section)?, false),
            None => refuse!("it has no @TABLE or @TREE, so it does not say what its cells do"),
        };
    let colours = sections.iter().find(|section| is(section, "@COLORS"));
    // A tree has no way to say that it is hexagonal but by its icons.
    let has_hexagons =
        sections.iter().any(|section| is(section, "@ICONS") && section.lines.contains(&"hexagons"));
    Ok(Definition {
        name: sections[0].heading.split_whitespace().nth(1).unwrap_or_default().into(),
        states: tree.states,
        colours: colours.map_or(Ok(Vec::new()), |section| read_colours(section, tree.states))?,
        family: Family::Tree(tree),
        is_hexagonal: is_hexagonal || has_hexagons,
        folder: None,
    })
}
