//! What a host chooses before compiling.

use crate::limits::{Limit, Limits};
use crate::profile::Profile;

/// How to read and run a source. The default is `strict`, with the default limits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub(crate) profile: Profile,
    pub(crate) entry: Option<String>,
    pub(crate) limits: Limits,
    pub(crate) markdown: bool,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses how much of Python is admitted.
    #[must_use]
    pub fn profile(mut self, profile: Profile) -> Self {
        self.profile = profile;
        self
    }

    /// Names the answer: a variable (`"ans"`) or a call with no arguments (`"solve()"`).
    ///
    /// With no entry, the answer is `result` if it was assigned, else the value of a final expression
    /// statement. Any other text here is a `request` error when compiling.
    #[must_use]
    pub fn entry(mut self, entry: impl Into<String>) -> Self {
        self.entry = Some(entry.into());
        self
    }

    /// Replaces every limit.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Changes one limit.
    #[must_use]
    pub fn limit(mut self, limit: Limit, value: u64) -> Self {
        self.limits = self.limits.with(limit, value);
        self
    }

    /// Takes the fenced Python out of a longer Markdown reply.
    #[must_use]
    pub fn markdown(mut self, markdown: bool) -> Self {
        self.markdown = markdown;
        self
    }
}
