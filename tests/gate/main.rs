//! The front end through `check`: verdicts, diagnostics and bounds. Values are tested by the case files.

mod bounds;
mod diagnostics;
mod hints;
mod markdown;
mod modules;
mod nesting;
mod positions;
mod sums;

use noexec::{Diagnostic, Error, Options, Profile};

fn check(code: &str, profile: Profile) -> Result<Vec<Diagnostic>, Error> {
    noexec::check(code, &Options::new().profile(profile))
}
