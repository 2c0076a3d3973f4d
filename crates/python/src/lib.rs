//! `noexec._native`: converts values between CPython and the library. The text never reaches CPython's compiler.

#![forbid(unsafe_code)]
#![expect(clippy::too_many_arguments, reason = "each keyword of a Python function is an argument")]

mod errors;
mod functions;
mod host;
mod interrupt;
mod jail;
mod keywords;
mod notebook;
mod program;
mod reply;
mod rows;
mod session;
mod settings;
mod tool;
mod value;
#[cfg(target_os = "linux")]
mod worker;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::functions::{
        check, compile, describe, evaluate, grammar, literal_eval, main, parse_calls, run,
    };
    #[pymodule_export]
    use crate::interrupt::Cancel;
    #[pymodule_export]
    use crate::jail::{Jailer, conversation_path, expire_workspaces, probe_jail};
    #[pymodule_export]
    use crate::program::Program;
    #[pymodule_export]
    use crate::session::{Cells, Turnstile, setup};
    #[pymodule_export]
    use crate::tool::Tool;
    #[cfg(target_os = "linux")]
    #[pymodule_export]
    use crate::worker::{Workers, decode_reply, encode_cell, encode_opening, encode_request, serve};

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python's convention")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
