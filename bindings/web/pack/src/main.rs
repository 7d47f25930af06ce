//! Writes the WebAssembly module as the pages load it, and the JavaScript that does so. Its arguments are the `.wasm`
//! file and a folder for the output.
//!
//! wasm-bindgen's tool must be of the same version as the library in the module. Building it here, under the same lock
//! file, makes sure of that.

mod order;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [module, folder] = &arguments[..] else { return Err("give a .wasm file and a folder".into()) };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("terrakiln").typescript(true).web(true)?;
    bindgen.generate(folder)?;
    let module = Path::new(folder).join("terrakiln_bg.wasm");
    std::fs::write(&module, order::sorted_by_name(&std::fs::read(&module)?)?)?;
    Ok(())
}
