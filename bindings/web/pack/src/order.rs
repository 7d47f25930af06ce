//! Puts a module's functions in the order of their names, so that it compresses better.
//!
//! gzip finds a repeat only within 32 kB. The copies of one generic function are nearly the same, and so are functions
//! from one module, but wasm-bindgen writes them in order of size, far apart. Sorting them by name saves about a tenth
//! of the download, and changes no instruction but the numbers of the functions that are called.

use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser, Payload,
    TypeRef,
};

/// A new order for the functions that a module defines. Those that it imports come first, and keep their numbers.
struct Order {
    /// For each place among the defined functions, the place that its function had before.
    old_places: Vec<usize>,
    /// For each function's old number, its new one.
    new_numbers: Vec<u32>,
}

/// The part of a function's name that it is sorted by. That leaves out the hash which tells the copies of a generic
/// function apart. For a trait's method it leaves out the type too, since that method is much alike for all types.
fn sorting_name(name: &str) -> &str {
    let path = name.rsplit_once("::h").map_or(name, |(path, _)| path);
    path.rsplit_once(" as ").map_or(path, |(_, method)| method)
}

impl Order {
    fn by_name(module: &[u8]) -> wasmparser::Result<Self> {
        let mut imported = 0;
        // The name and the length in bytes of each function that the module defines.
        let mut functions = Vec::new();
        for payload in Parser::new(0).parse_all(module) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::CodeSectionEntry(body) => functions.push(("", body.range().len())),
                Payload::CustomSection(section) => {
                    let KnownCustom::Name(names) = section.as_known() else { continue };
                    for names in names {
                        let Name::Function(names) = names? else { continue };
                        for naming in names {
                            let naming = naming?;
                            if let Some(place) = (naming.index as usize).checked_sub(imported) {
                                functions[place].0 = sorting_name(naming.name);
                            }
                        }
                    }
                }
                _ => {}
            }
        }
        let mut old_places = Vec::from_iter(0..functions.len());
        old_places.sort_by_key(|place| functions[*place]);
        let mut new_numbers = Vec::from_iter(0..(imported + functions.len()) as u32);
        for (new_place, old_place) in old_places.iter().enumerate() {
            new_numbers[imported + old_place] = (imported + new_place) as u32;
        }
        Ok(Self { old_places, new_numbers })
    }
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, old_number: u32) -> Result<u32, Error> {
        Ok(self.new_numbers[old_number as usize])
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        types: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types = types.into_iter().collect::<Result<Vec<_>, _>>()?;
        for place in &self.old_places {
            out.function(types[*place]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, bodies: CodeSectionReader) -> Result<(), Error> {
        let bodies = bodies.into_iter().collect::<Result<Vec<_>, _>>()?;
        for place in self.old_places.clone() {
            self.parse_function_body(out, bodies[place].clone())?;
        }
        Ok(())
    }

    /// Leaves out the names, and all else that a browser does not need.
    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader) -> Result<(), Error> {
        Ok(())
    }
}

/// The module with its functions in the order of their names, and without those names.
pub fn sorted_by_name(module: &[u8]) -> Result<Vec<u8>, Error> {
    let mut sorted = Module::new();
    Order::by_name(module)?.parse_core_module(&mut sorted, Parser::new(0), module)?;
    Ok(sorted.finish())
}
