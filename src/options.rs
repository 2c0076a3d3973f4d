//! What a host chooses before compiling.

mod now;

use core::time::Duration;
use std::sync::Arc;

use crate::error::Error;
use crate::host::{Functions, HostFunction};
use crate::limits::{Limit, Limits};
use crate::meter::{Cancel, Clock};
use crate::profile::Profile;
pub(crate) use now::Now;

/// How to read and run a source. The default is `strict`, with the default limits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub(crate) profile: Profile,
    pub(crate) entry: Option<String>,
    pub(crate) limits: Limits,
    pub(crate) markdown: bool,
    pub(crate) modules: Option<Vec<String>>,
    pub(crate) functions: Functions,
    /// Zero stands for any number that is not above zero.
    pub(crate) timeout: Option<Duration>,
    clock: Option<Clock>,
    stdin: Option<Arc<str>>,
    /// As the host wrote it.
    now: Option<String>,
    seed: i64,
}

/// What a run is told of the world. Nothing else reaches it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub profile: Profile,
    /// The text that `input()` and `sys.stdin` read.
    pub stdin: Option<Arc<str>>,
    /// How many times a session has replaced `stdin`.
    pub stdin_changes: u32,
    pub now: Option<Now>,
    /// Of `random`, until the program seeds it.
    pub seed: i64,
    /// Whether the entry is `<shown>`.
    pub is_shown: bool,
    /// Whether the host added modules to `calc` or `script`. Their sources need natives that the gate keeps from a program.
    pub has_modules: bool,
    pub functions: Functions,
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
    /// statement. `"<shown>"` is the rule for an agent's tool: the final expression, and `result` only if that
    /// is missing or `None` and the program printed nothing. Any other text is a `request` error when
    /// compiling.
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

    /// In `full`, lets the program use only these modules. An unknown one is a `request` error when compiling.
    #[must_use]
    pub fn modules(mut self, modules: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.modules = Some(modules.into_iter().map(Into::into).collect());
        self
    }

    /// Lets the program call a function of the host's, from `calc` up. It replaces one of the same name.
    #[must_use]
    pub fn function(mut self, function: HostFunction) -> Self {
        self.functions.insert(function);
        self
    }

    /// Takes the fenced Python out of a longer Markdown reply.
    #[must_use]
    pub fn markdown(mut self, markdown: bool) -> Self {
        self.markdown = markdown;
        self
    }

    /// Ends each run that lasts this many seconds, with a `limit` error of code `timeout`.
    ///
    /// Without a [clock](Options::clock), or if `seconds` is not above zero, compiling gives a `request` error.
    #[must_use]
    pub fn timeout(mut self, seconds: f64) -> Self {
        let above_zero = || Duration::try_from_secs_f64(seconds.max(1e-9)).unwrap_or(Duration::MAX);
        self.timeout = Some(if seconds > 0.0 { above_zero() } else { Duration::ZERO });
        self
    }

    /// Lends the library a clock, which it reads only for a timeout. `now` gives the time since any fixed moment.
    #[must_use]
    pub fn clock(mut self, now: fn() -> Duration) -> Self {
        self.clock = Some(Clock(now));
        self
    }

    /// The text that `input()` and `sys.stdin` read, in `full`. Without it they find an empty file.
    ///
    /// [`Inputs::with_stdin`](crate::Inputs::with_stdin) replaces it for one run.
    #[must_use]
    pub fn stdin(mut self, text: impl Into<Arc<str>>) -> Self {
        self.stdin = Some(text.into());
        self
    }

    /// What the program's clock shows, in `full`: an ISO 8601 time with an offset, which is its local zone's.
    ///
    /// Without it, reading the date is refused. Any other text is a `request` error when compiling.
    #[must_use]
    pub fn now(mut self, time: impl Into<String>) -> Self {
        self.now = Some(time.into());
        self
    }

    /// Seeds `random`, until the program does. The default is 0.
    #[must_use]
    pub fn seed(mut self, seed: i64) -> Self {
        self.seed = seed;
        self
    }

    pub(crate) fn is_shown(&self) -> bool {
        self.entry.as_deref() == Some("<shown>")
    }

    /// `stdin` is the run's own, if it has one.
    pub(crate) fn settings(&self, stdin: Option<&Arc<str>>) -> Settings {
        Settings {
            profile: self.profile,
            stdin: stdin.or(self.stdin.as_ref()).cloned(),
            now: self.now.as_deref().and_then(Now::parse),
            seed: self.seed,
            is_shown: self.is_shown(),
            has_modules: self.modules.as_ref().is_some_and(|modules| !modules.is_empty()),
            stdin_changes: 0,
            functions: self.functions.clone(),
        }
    }

    /// Refuses options that no source could run under.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let is_built = match self.profile {
            Profile::Strict => true,
            Profile::Calc | Profile::Script => cfg!(feature = "script"),
            Profile::Full => cfg!(feature = "full"),
        };
        if !is_built {
            return Err(Error::request(format!(
                "this build of noexec leaves out the {} profile",
                self.profile
            )));
        }
        if self.now.as_deref().is_some_and(|time| Now::parse(time).is_none()) {
            return Err(Error::request(
                "`now` must be an ISO 8601 time with an offset, such as 2025-03-01T09:30:00+01:00",
            ));
        }
        self.check_timeout()
    }

    fn check_timeout(&self) -> Result<(), Error> {
        match (self.timeout, self.clock) {
            (Some(Duration::ZERO), _) => Err(Error::request("`timeout` must be a number of seconds above 0")),
            (Some(_), None) => Err(Error::request("`timeout` needs a clock, and this host has set none")),
            _ => Ok(()),
        }
    }

    /// What stops a run that starts now.
    pub(crate) fn start_clock(&self, cancel: Option<Cancel>) -> Option<Cancel> {
        let Some((timeout, clock)) = self.timeout.zip(self.clock) else { return cancel };
        Some(cancel.unwrap_or_default().within(timeout, clock))
    }
}
