//! `noexec-bindgen MODULE.wasm DIRECTORY` writes `engine.js`, `engine.d.ts` and `engine_bg.wasm`.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, directory] = arguments.as_slice() else {
        return Err("usage: noexec-bindgen MODULE.wasm DIRECTORY".into());
    };
    Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .reset_state_function(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(directory)?;
    Ok(())
}
