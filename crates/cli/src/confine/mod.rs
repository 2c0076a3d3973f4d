//! The second wall: the process gives up everything but its standard streams. There is no weaker fallback.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
pub mod linux;

use std::fs::File;

/// What a confined process keeps, besides reading standard input and writing the other two streams.
pub struct Needs<'a> {
    /// One more open file to read.
    pub input: Option<&'a File>,
    pub threads: bool,
    /// In bytes.
    pub address_space: u64,
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
pub use linux::confine;

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
pub fn confine(needs: &Needs<'_>) -> Result<u64, String> {
    use std::env::consts::{ARCH, OS};

    let Needs { input: _input, threads: _threads, address_space: _address_space } = needs;
    Err(format!("Landlock and seccomp need Linux on x86_64 or aarch64, and this is {OS} on {ARCH}"))
}
