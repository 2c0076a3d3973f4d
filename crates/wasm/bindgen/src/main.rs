//! `noexec-bindgen [--names] MODULE.wasm DIRECTORY` writes `engine.js`, `engine.d.ts` and `engine_bg.wasm`.
//! With `--names`, the module keeps the names of its functions.

use std::error::Error;

use walrus::{FunctionKind, Module};
use wasm_bindgen_cli_support::Bindgen;

/// The parser's way to its own lexer. noexec decodes strings itself, and never hands it one.
const NEVER_CALLED: &str = "::string::parse_strings";

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1).peekable();
    let keeps_names = arguments.next_if_eq("--names").is_some();
    let [module, directory] = &arguments.collect::<Vec<_>>()[..] else {
        return Err("usage: noexec-bindgen [--names] MODULE.wasm DIRECTORY".into());
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .reset_state_function(true)
        .remove_name_section(!keeps_names)
        .remove_producers_section(true)
        .generate_output()?;
    cut_unused_lexer(output.wasm_mut());
    Ok(output.emit(directory)?)
}

fn cut_unused_lexer(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        if function.name.as_ref().is_some_and(|name| name.contains(NEVER_CALLED))
            && let FunctionKind::Local(local) = &mut function.kind
        {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
    walrus::passes::gc::run(module);
}
