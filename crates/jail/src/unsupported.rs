//! Systems with no back end.

use std::fmt;
use std::path::Path;

use crate::{Error, Jail, Job, Report};

pub enum Backend {}

impl Backend {
    pub fn find(_workspace: &Path) -> Result<Backend, Error> {
        Err(Error::Unavailable(format!(
            "the jail needs Linux with bubblewrap, and this is {}; use a Linux virtual machine or WSL 2",
            std::env::consts::OS
        )))
    }

    pub fn try_out(&self, _: &Jail) -> Result<(), Error> {
        match *self {}
    }

    pub fn run(&self, _: &Jail, _: Job<'_>, _: &dyn Fn() -> bool) -> Result<Report, Error> {
        match *self {}
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

/// No jailed program has written to a workspace here.
pub mod tree {
    pub use std::fs::remove_dir_all as remove;

    pub fn size(_: &std::path::Path, _: &dyn Fn() -> bool) -> u64 {
        0
    }
}
