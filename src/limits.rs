//! The adjustable budgets of a run, and the fixed bounds on nesting.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// Open brackets in source text, as in CPython.
pub(crate) const MAX_BRACKETS: usize = 200;
/// Levels of a syntax tree.
pub(crate) const MAX_TREE_DEPTH: usize = 1000;
/// Levels of a result or an input. Hosts walk these with recursive code.
pub(crate) const MAX_VALUE_DEPTH: usize = 1000;

/// One adjustable budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// Bytes of source text.
    Source,
    /// Units of work. One unit is one simple instruction.
    Fuel,
    /// Bytes of values held, by fixed logical sizes.
    Memory,
    /// Bytes of the result as text, plus what was printed.
    Output,
    /// Decimal digits in a conversion between int and text. Going over raises `ValueError`.
    IntDigits,
    /// Nested calls. Going over raises `RecursionError`.
    CallDepth,
    /// Calls of the host's functions.
    HostCalls,
}

impl Limit {
    /// Every limit.
    pub const ALL: &[Limit] = &[
        Limit::Source,
        Limit::Fuel,
        Limit::Memory,
        Limit::Output,
        Limit::IntDigits,
        Limit::CallDepth,
        Limit::HostCalls,
    ];

    /// The key in a request's `limits`, which is also the code of the limit's diagnostic.
    pub fn name(self) -> &'static str {
        match self {
            Limit::Source => "source",
            Limit::Fuel => "fuel",
            Limit::Memory => "memory",
            Limit::Output => "output",
            Limit::IntDigits => "int_digits",
            Limit::CallDepth => "call_depth",
            Limit::HostCalls => "host_calls",
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Limit {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Limit::ALL.iter().find(|limit| limit.name() == name).copied().ok_or_else(|| {
            let known: Vec<_> = Limit::ALL.iter().map(|limit| limit.name()).collect();
            Error::request(format!("unknown limit {name:?}; the limits are {}", known.join(", ")))
        })
    }
}

/// A value for every [`Limit`]. All are on by default, and zero never means "unlimited".
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Limits([u64; Limit::ALL.len()]);

impl Limits {
    /// The value of one limit.
    pub fn get(&self, limit: Limit) -> u64 {
        self.0[limit as usize]
    }

    /// These limits with one of them changed.
    #[must_use]
    pub fn with(mut self, limit: Limit, value: u64) -> Self {
        self.0[limit as usize] = value;
        self
    }
}

impl Default for Limits {
    fn default() -> Self {
        Limits([0; Limit::ALL.len()])
            .with(Limit::Source, 1 << 20)
            .with(Limit::Fuel, 100_000_000)
            .with(Limit::Memory, 64 << 20)
            .with(Limit::Output, 8 << 20)
            .with(Limit::IntDigits, 4300)
            .with(Limit::CallDepth, 1000)
            .with(Limit::HostCalls, 1000)
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(Limit::ALL.iter().map(|&limit| (limit.name(), self.get(limit)))).finish()
    }
}
