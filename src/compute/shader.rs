//! WGSL sources, and the few directives that join them into modules.
//!
//! WGSL has no way to include one file in another, so a line that starts with `#` is read here before the
//! text reaches the compiler:
//!
//! | line | becomes |
//! |---|---|
//! | `#import common/hash` | the text of `wgsl/common/hash.wgsl`, unless the module already has it |
//! | `#input 0 ground` | the kernel's first input field as the buffer `ground`, and `ground_at(point)`, which reads it; it needs `common/field` |
//! | `#generated` | the code that the host wrote for this pipeline, in place of the rest of the file |
//! | `#if subgroups`, `#else`, `#end` | the lines before `#else` if the pipeline may use subgroup operations, and otherwise those after it |
//!
//! A pipeline's constants are also set here, by writing each as the default of its `override` declaration. None is given
//! to the driver, because WebKit refuses a pipeline that is given a constant which its entry point does not use.
//!
//! A constant that a shader and Rust both need is written once, in the shader. Rust reads it from there at
//! compile time, with [`wgsl_constant`].

use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

/// The files that a shader may import.
static COMMON: Dir = include_dir!("$CARGO_MANIFEST_DIR/wgsl/common");

/// One file under `wgsl/`, embedded in the program. Two shaders are equal if they have the same name.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    /// The file's path under `wgsl/`, with no extension, such as `ops/terrace`.
    pub name: &'static str,
    /// The file's text as it is written, with its directives.
    pub text: &'static str,
}

/// What tells apart the modules that are made from one shader. The default is the shader as it is written, with no
/// subgroup operations.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The names and values of the shader's `override` constants. A `bool` is true unless its value is 0.
    pub constants: Vec<(&'static str, u32)>,
    /// Code that takes the place of all that follows the `#generated` directive.
    pub generated: Option<Arc<str>>,
    /// Whether the module may use subgroup operations, which only some adapters have.
    pub subgroups: bool,
}

/// Embeds the file `wgsl/NAME.wgsl` as a [`Shader`].
macro_rules! shader {
    ($name:literal) => {
        $crate::compute::Shader {
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl/", $name, ".wgsl")),
        }
    };
}

/// The value, as an `i64`, of a whole-number constant that a file under `wgsl/` declares. For example,
/// `const WHOLE: u32 = wgsl_constant!("common/field", WHOLE) as u32;`.
macro_rules! wgsl_constant {
    ($file:literal, $name:ident) => {
        const { $crate::compute::shader!($file).constant(stringify!($name)) }
    };
}
pub(crate) use {shader, wgsl_constant};

/// A line of a shader that starts with `#`. The module's documentation says what each becomes.
enum Directive<'a> {
    Import { file: &'a str },
    Input { index: &'a str, name: &'a str },
    Generated,
    IfSubgroups,
    Else,
    End,
}

impl<'a> Directive<'a> {
    /// The directive on a line, or `None` for a line of WGSL.
    fn parse(line: &'a str) -> Option<Self> {
        let words = Vec::from_iter(line.strip_prefix('#')?.split_whitespace());
        match words[..] {
            ["import", file] => Some(Self::Import { file }),
            ["input", index, name] => Some(Self::Input { index, name }),
            ["generated"] => Some(Self::Generated),
            ["if", "subgroups"] => Some(Self::IfSubgroups),
            ["else"] => Some(Self::Else),
            ["end"] => Some(Self::End),
            _ => panic!("a shader has the unknown directive `{line}`"),
        }
    }
}

impl Shader {
    /// The whole WGSL module, with every directive carried out and the variant's constants set. With no
    /// generated code, the lines after `#generated` stay as they are written.
    pub fn source(&self, variant: &Variant) -> String {
        let mut source = String::new();
        expand(self.text, variant, &mut Vec::new(), &mut source);
        for &(name, value) in &variant.constants {
            let is_declared = set_override(&mut source, name, value);
            assert!(is_declared, "the shader {} declares no `override {name}`", self.name);
        }
        source
    }

    /// A digest of every file under `wgsl/`, by which what was saved for other shaders is known to be stale. A browser
    /// saves nothing, and is spared a second copy of the files.
    pub fn digest_of_all() -> &'static str {
        static DIGEST: LazyLock<String> = LazyLock::new(|| {
            #[cfg(not(target_family = "wasm"))]
            static ALL: Dir = include_dir!("$CARGO_MANIFEST_DIR/wgsl");
            #[cfg(target_family = "wasm")]
            static ALL: Dir = Dir::new("", &[]);
            let files = ALL.dirs().flat_map(Dir::files);
            crate::base::digest(&Vec::from_iter(files.map(include_dir::File::contents)))
        });
        &DIGEST
    }

    /// The value of the line `const NAME = VALUE;`, which may also give a type. The line must be in this file, after
    /// its first line and not indented, and the value must be a decimal or hexadecimal literal.
    /// Use [`wgsl_constant`], so that a missing constant is an error at compile time.
    pub const fn constant(&self, name: &str) -> i64 {
        let mut rest = self.text.as_bytes();
        while let [byte, after @ ..] = rest {
            rest = after;
            if *byte == b'\n'
                && let Some(declared) = after_prefix(rest, "const ")
                && let Some(after_name @ [b' ' | b':', ..]) = after_prefix(declared, name)
            {
                return assigned_number(after_name);
            }
        }
        panic!("the shader declares no constant of this name")
    }
}

/// Appends a file's text to `source`, carrying out its directives. `imported` lists the files that `source` has.
fn expand(text: &'static str, variant: &Variant, imported: &mut Vec<&'static str>, source: &mut String) {
    let mut is_left_out = false;
    for line in text.lines() {
        match Directive::parse(line) {
            Some(Directive::IfSubgroups) => is_left_out = !variant.subgroups,
            Some(Directive::Else) => is_left_out = !is_left_out,
            Some(Directive::End) => is_left_out = false,
            _ if is_left_out => {}
            None => source.push_str(line),
            Some(Directive::Import { file }) => {
                if !imported.contains(&file) {
                    imported.push(file);
                    expand(common_file(file), variant, imported, source);
                }
            }
            Some(Directive::Input { index, name }) => source.push_str(&format!(
                "@group(0) @binding(FIRST_INPUT + {index}) var<storage, read> {name}: array<i32>;\n\
                 fn {name}_at(point: vec2<i32>) -> i32 {{\n\
                     return {name}[input_index({index}u, input_place({index}u, point))];\n\
                 }}"
            )),
            Some(Directive::Generated) => {
                if let Some(code) = &variant.generated {
                    source.push_str(code);
                    return;
                }
            }
        }
        source.push('\n');
    }
}

/// Rewrites the declaration `override NAME: TYPE = DEFAULT;` to have this value, and returns whether there is one.
fn set_override(source: &mut String, name: &str, value: u32) -> bool {
    let head = format!("\noverride {name}: ");
    let Some(start) = source.find(&head).map(|at| at + head.len()) else { return false };
    let Some((declared, _)) = source[start..].split_once(';') else { return false };
    let Some((kind, _)) = declared.split_once(" = ") else { return false };
    let end = start + declared.len();
    let declaration =
        if kind == "bool" { format!("bool = {}", value != 0) } else { format!("{kind} = {value}") };
    source.replace_range(start..end, &declaration);
    true
}

/// The text of the file that `#import common/NAME` names.
fn common_file(import: &str) -> &'static str {
    let file = import.strip_prefix("common/").and_then(|name| COMMON.get_file(format!("{name}.wgsl")));
    let text = file.and_then(include_dir::File::contents_utf8);
    text.unwrap_or_else(|| panic!("a shader imports `{import}`, which is no file of wgsl/common"))
}

/// The bytes that follow `prefix`, if `bytes` starts with it. The standard library's method is not `const`.
const fn after_prefix<'a>(mut bytes: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let mut prefix = prefix.as_bytes();
    loop {
        match (prefix, bytes) {
            ([], _) => return Some(bytes),
            ([wanted, prefix_rest @ ..], [found, bytes_rest @ ..]) if *wanted == *found => {
                prefix = prefix_rest;
                bytes = bytes_rest;
            }
            _ => return None,
        }
    }
}

/// The number in the rest of a declaration, such as `: u32 = 0xffu;`.
const fn assigned_number(declaration: &[u8]) -> i64 {
    let mut start = 0;
    while declaration[start] != b'=' {
        start += 1;
    }
    let value = declaration.split_at(start + "= ".len()).1;
    let (value, radix) = match after_prefix(value, "0x") {
        Some(digits) => (digits, 16),
        None => (value, 10),
    };
    // The digits end at the semicolon, or at the letter that gives the literal's type.
    let mut length = 0;
    while !matches!(value[length], b';' | b'u' | b'i') {
        length += 1;
    }
    if let Ok(digits) = str::from_utf8(value.split_at(length).0)
        && let Ok(number) = i64::from_str_radix(digits, radix)
        && matches!(value.split_at(length).1, [b';', ..] | [_, b';', ..])
    {
        return number;
    }
    panic!("a constant that Rust reads must be a whole-number literal")
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Shader {}

impl std::hash::Hash for Shader {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::{Shader, Variant};

    fn shader(text: &'static str) -> Shader {
        Shader { name: "test", text }
    }

    #[test]
    fn a_file_that_is_imported_twice_appears_once() {
        let source = shader("#import common/band\n#import common/field\n").source(&Variant::default());
        assert_eq!(source.matches("struct Band {").count(), 1);
    }

    #[test]
    fn generated_code_replaces_the_rest_of_the_file() {
        let shader = shader("kept\n#generated\nstand-in\n");
        let generated = Variant { generated: Some("written".into()), ..Variant::default() };
        assert_eq!(shader.source(&generated), "kept\nwritten");
        assert_eq!(shader.source(&Variant::default()), "kept\n\nstand-in\n");
    }

    #[test]
    fn subgroups_choose_between_two_runs_of_lines() {
        let shader = shader("a\n#if subgroups\nb\n#else\nc\n#end\nd\n");
        let letters =
            |subgroups| shader.source(&Variant { subgroups, ..Variant::default() }).replace('\n', "");
        assert_eq!([letters(true), letters(false)], ["abd", "acd"]);
    }

    #[test]
    fn constants_are_written_into_their_declarations() {
        let shader = shader("//\noverride AB: u32 = 1u;\noverride A: u32 = AB;\noverride B: bool = false;\n");
        let source = shader.source(&Variant { constants: vec![("A", 7), ("B", 1)], ..Variant::default() });
        assert_eq!(source, "//\noverride AB: u32 = 1u;\noverride A: u32 = 7;\noverride B: bool = true;\n");
    }

    #[test]
    #[should_panic(expected = "declares no `override A`")]
    fn a_constant_that_the_shader_lacks_is_refused() {
        shader("//\noverride AB: u32 = 1u;\n")
            .source(&Variant { constants: vec![("A", 7)], ..Variant::default() });
    }

    #[test]
    fn a_constant_is_read_in_each_form() {
        let shader =
            shader("//\nconst AB = 1;\nconst A = -12;\nconst B: u32 = 0xffu;\nconst C = 7u; // Seven.\n");
        assert_eq!(["A", "B", "C"].map(|name| shader.constant(name)), [-12, 255, 7]);
    }

    #[test]
    #[should_panic(expected = "whole-number literal")]
    fn a_constant_that_is_a_formula_is_refused() {
        shader("//\nconst A = 1u << 4u;\n").constant("A");
    }
}
