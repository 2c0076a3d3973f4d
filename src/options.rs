//! What a host chooses before compiling.

mod now;

use core::time::Duration;
use std::collections::BTreeSet;
use std::sync::Arc;

use crate::error::Error;
use crate::host::{Functions, HostFunction};
use crate::limits::{Limit, Limits};
use crate::meter::{Cancel, Clock};
use crate::profile::{HAS_PROGRAMS, Profile};
use crate::value::Inputs;
pub(crate) use now::Now;

/// What a source is taken for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reading {
    /// A program, which the profile judges.
    #[default]
    Code,
    /// One value, as `ast.literal_eval` reads it. Nothing is computed, whatever the profile.
    Literal,
    /// Calls with literal arguments, which become a list of dicts with `name`, `args` and `kwargs`. Nothing is called.
    Calls,
}

/// Two are equal only if one is a clone of the other.
#[derive(Clone, Debug)]
pub(crate) struct Constants(pub Arc<Inputs>);

impl PartialEq for Constants {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Constants {}

/// How to read and run a source. The default is `strict`, with the default limits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub(crate) profile: Profile,
    pub(crate) entry: Option<String>,
    pub(crate) limits: Limits,
    pub(crate) markdown: bool,
    pub(crate) modules: Option<Vec<String>>,
    pub(crate) functions: Functions,
    pub(crate) names: Option<Arc<BTreeSet<String>>>,
    pub(crate) fields: bool,
    pub(crate) constants: Option<Constants>,
    pub(crate) reading: Reading,
    pub(crate) json: bool,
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

    /// In `full`, lets the program use only these modules. In `calc` and `script`, adds any of `decimal`, `datetime`,
    /// `fractions`, `statistics`, `re` and `json`, which then need no import. Any other is a `request` error.
    #[must_use]
    pub fn modules(mut self, modules: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.modules = Some(modules.into_iter().map(Into::into).collect());
        self
    }

    /// Declares the inputs. The gate then refuses any other name that nothing defines, and a declared name
    /// shadows a builtin.
    #[must_use]
    pub fn names(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut set = BTreeSet::new();
        // `collect` would bring in a sort.
        set.extend(names.into_iter().map(Into::into));
        self.names = Some(Arc::new(set));
        self
    }

    /// Lets `order.total` read `order['total']`. A key wins over a method, unless it is being called.
    #[must_use]
    pub fn fields(mut self, fields: bool) -> Self {
        self.fields = fields;
        self
    }

    /// Values that every run of a [`Program`](crate::Program) has, without a copy for each. They count as declared
    /// [names](Options::names), win over inputs, and take their share of the memory limit. No run sees another's changes.
    /// They need the Cargo feature `script`.
    #[must_use]
    pub fn constants(mut self, constants: Inputs) -> Self {
        self.constants = Some(Constants(Arc::new(constants)));
        self
    }

    /// Takes the source for data in place of code.
    #[must_use]
    pub fn reading(mut self, reading: Reading) -> Self {
        self.reading = reading;
        self
    }

    /// When [reading](Options::reading) data, also takes JSON's `true`, `false`, `null`, `\/` and surrogate pairs.
    #[must_use]
    pub fn json(mut self, json: bool) -> Self {
        self.json = json;
        self
    }

    /// Lets the program call a function of the host's, from `calc` up. It replaces one of the same name.
    #[must_use]
    pub fn function(mut self, function: HostFunction) -> Self {
        self.functions.insert(function);
        self
    }

    /// Takes the fenced Python, or data, out of a longer Markdown reply.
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

    pub(crate) fn is_constant(&self, name: &str) -> bool {
        self.constants.as_ref().is_some_and(|constants| constants.0.get(name).is_some())
    }

    /// The inputs and the constants that the host has announced.
    pub(crate) fn declared(&self) -> impl Iterator<Item = &str> {
        let names = self.names.iter().flat_map(|names| names.iter().map(String::as_str));
        names.chain(self.constants.iter().flat_map(|constants| constants.0.names()))
    }

    /// The modules that the host has added to `calc` or `script`.
    pub(crate) fn added_modules(&self) -> impl Iterator<Item = &str> {
        let modules = self.modules.iter().flatten().filter(|_| self.profile < Profile::Full);
        modules.map(String::as_str).filter(|&name| name != "math")
    }

    pub(crate) fn offers_module(&self, name: &str) -> bool {
        self.modules
            .as_ref()
            .map_or(self.profile == Profile::Full, |modules| modules.iter().any(|module| module == name))
    }

    /// `stdin` is the run's own, if it has one.
    pub(crate) fn settings(&self, stdin: Option<&Arc<str>>) -> Settings {
        Settings {
            profile: self.profile,
            stdin: stdin.or(self.stdin.as_ref()).cloned(),
            now: self.now.as_deref().and_then(Now::parse),
            seed: self.seed,
            is_shown: self.is_shown(),
            has_modules: self.added_modules().next().is_some(),
            stdin_changes: 0,
            functions: self.functions.clone(),
        }
    }

    /// Refuses options that no source could run under.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let is_built = match self.profile {
            Profile::Strict => true,
            Profile::Calc | Profile::Script => HAS_PROGRAMS,
            Profile::Full => cfg!(feature = "full"),
        };
        if !is_built {
            return Err(Error::request(format!(
                "this build of noexec leaves out the {} profile",
                self.profile
            )));
        }
        if self.constants.is_some() && !HAS_PROGRAMS {
            return Err(Error::request("this build of noexec leaves out constants"));
        }
        if self.now.as_deref().is_some_and(|time| Now::parse(time).is_none()) {
            return Err(Error::request(
                "`now` must be an ISO 8601 time with an offset, such as 2025-03-01T09:30:00+01:00",
            ));
        }
        if self.reading == Reading::Code && self.json {
            return Err(Error::request("`json` is for reading a literal or calls, not code"));
        }
        if self.reading != Reading::Code && self.entry.is_some() {
            return Err(Error::request("`entry` is for code, not for a literal or calls"));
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
