//! The `noexec` command.

fn main() -> std::process::ExitCode {
    noexec_cli::main(std::env::args_os()).into()
}
