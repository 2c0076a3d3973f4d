//! A process confined by the command's own code cannot reach what this test sets up; an unconfined one can.
//!
//! This file is also the process under test: it runs itself with a role as its first argument.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "../src/confine/mod.rs"]
mod confine;

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "confine/linux.rs"]
mod linux;

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn main() {
    linux::main();
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
fn main() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_noexec"));
    let refusal = command.args(["batch", "--confine"]).output().unwrap();
    assert_eq!(refusal.status.code(), Some(2));
}
