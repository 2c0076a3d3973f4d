//! The `noexec` command, run as its users run it.

mod batch;
mod check;
mod data;
mod diagnostics;
mod docs;
mod eval;
mod full;
#[cfg(feature = "mcp")]
mod mcp;
mod repl;
mod support;
#[cfg(target_os = "linux")]
mod terminal;
mod timeout;
