//! Writes the JavaScript that loads the WebAssembly module. Its arguments are the `.wasm` file and a folder for the output.
//!
//! wasm-bindgen's tool must be of the same version as the library in the module. Building it here, under the same lock
//! file, makes sure of that.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [module, folder] = &arguments[..] else { return Err("give a .wasm file and a folder".into()) };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("terrakiln").remove_name_section(true).typescript(true).web(true)?;
    bindgen.generate(folder)?;
    Ok(())
}
