//! How much of Python the gate admits.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// Whether this build has any profile but `strict`. If not, nothing can make an object, a call or a loop, and saying so
/// at a few gateways lets the linker drop all that lies behind them.
pub(crate) const HAS_PROGRAMS: bool = cfg!(feature = "script");

/// A subset of Python. Each profile contains the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Profile {
    /// Literals and arithmetic: `result = <expr>`, with no name, call, attribute or import.
    #[default]
    Strict,
    /// Adds inputs, variables, comprehensions and pure builtins, with no mutation.
    Calc,
    /// Adds functions, loops, exceptions, mutation and a captured `print`.
    Script,
    /// Adds classes, generators, `with`, `match` and the pure part of the standard library.
    Full,
}

impl Profile {
    /// Every profile, narrowest first.
    pub const ALL: &[Profile] = &[Profile::Strict, Profile::Calc, Profile::Script, Profile::Full];

    /// The name that requests and flags use.
    pub fn name(self) -> &'static str {
        match self {
            Profile::Strict => "strict",
            Profile::Calc => "calc",
            Profile::Script => "script",
            Profile::Full => "full",
        }
    }
}

impl Profile {
    /// A profile that has passed `Options::check`, in a form from which the optimiser learns what the build lacks.
    #[inline(always)]
    pub(crate) fn checked(self) -> Profile {
        if HAS_PROGRAMS { self } else { Profile::Strict }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Profile {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Profile::ALL.iter().find(|profile| profile.name() == name);
        found.copied().ok_or_else(|| {
            Error::request(format!(
                "unknown profile {name:?}; the profiles are strict, calc, script and full"
            ))
        })
    }
}
