//! Writes `engine_bg.wasm` and the JavaScript that loads it. The arguments are the compiled module and a folder.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("give a .wasm file and a folder".into()) };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("engine").typescript(false).remove_name_section(true).web(true)?;
    Ok(bindgen.generate(folder)?)
}
