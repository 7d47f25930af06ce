//! Runs wasm-bindgen, in the version that the lock file gives the module too. Takes the module and a folder.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [module, folder] = &arguments[..] else { return Err("give a .wasm file and a folder".into()) };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindgen
        .remove_name_section(true)
        .input_path(module)
        .out_name("terrakiln")
        .typescript(true)
        .web(true)?
        .generate(folder)?)
}
