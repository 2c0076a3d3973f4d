//! The flags that several commands share.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use noexec::{Limit, Limits, Options, Profile};

use super::values::{count, seconds, size};

#[derive(Args)]
pub struct ProfileFlag {
    /// How much of Python is admitted
    #[arg(long, default_value_t, value_parser = profile_parser())]
    pub profile: Profile,
}

/// The flags that make up [`Options`].
#[derive(Args)]
pub struct Settings {
    #[command(flatten)]
    pub language: ProfileFlag,
    /// The answer: a variable, or a call such as 'solve()' [default: result, else the final expression]
    #[arg(long)]
    pub entry: Option<String>,
    /// Take the fenced Python out of a longer Markdown reply
    #[arg(long)]
    pub markdown: bool,
    /// The only modules that `full` may use, or those to add to `calc` or `script`, such as decimal,datetime
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    modules: Option<Vec<String>>,
    /// The inputs that will exist, such as price,quantity; any other free name is refused
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    names: Option<Vec<String>>,
    /// Let order.total read order['total']
    #[arg(long)]
    fields: bool,
    /// The text that input() and sys.stdin read
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    stdin: Option<String>,
    /// What the clock says, such as 2025-03-09T14:30:00+01:00 [default: the real time; in batch, no clock]
    #[arg(long, value_name = "TIME")]
    pub now: Option<String>,
    /// The seed of `random`, until the program sets one [default: a fresh one; in batch, 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<i64>,
    #[command(flatten)]
    pub limits: LimitFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// Source text; sizes may end in KiB, MiB or GiB
    #[arg(long, value_name = "BYTES", value_parser = size, default_value_t = default(Limit::Source))]
    source: u64,
    /// Work; one unit is one simple instruction
    #[arg(long, value_name = "UNITS", value_parser = count, default_value_t = default(Limit::Fuel))]
    fuel: u64,
    #[arg(long, value_name = "BYTES", value_parser = size, help = help("Values held", Limit::Memory))]
    pub memory: Option<u64>,
    #[arg(long, value_name = "BYTES", value_parser = size, help = help("The result as text, plus what was printed", Limit::Output))]
    pub output: Option<u64>,
    /// Decimal digits when an int becomes text, or text an int
    #[arg(long, value_name = "N", value_parser = count, default_value_t = default(Limit::IntDigits))]
    int_digits: u64,
    /// Nested calls
    #[arg(long, value_name = "N", value_parser = count, default_value_t = default(Limit::CallDepth))]
    call_depth: u64,
    /// Calls of a host's functions; the command itself has none
    #[arg(long, value_name = "N", value_parser = count, default_value_t = default(Limit::HostCalls))]
    host_calls: u64,
    /// Wall-clock time of a run [default: none]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<f64>,
}

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        Limits::default()
            .with(Limit::Source, self.source)
            .with(Limit::Fuel, self.fuel)
            .with(Limit::Memory, self.memory.unwrap_or(default(Limit::Memory)))
            .with(Limit::Output, self.output.unwrap_or(default(Limit::Output)))
            .with(Limit::IntDigits, self.int_digits)
            .with(Limit::CallDepth, self.call_depth)
            .with(Limit::HostCalls, self.host_calls)
    }

    pub fn options(&self) -> Options {
        self.timeout
            .into_iter()
            .fold(Options::new().limits(self.limits()).clock(crate::clock), Options::timeout)
    }
}

impl Settings {
    pub fn limits(&self) -> Limits {
        self.limits.limits()
    }

    pub fn options(&self) -> Options {
        let options = self.limits.options().profile(self.language.profile).markdown(self.markdown);
        let options = self.modules().into_iter().fold(options.fields(self.fields), Options::modules);
        let options = self.names.as_deref().map(listed).into_iter().fold(options, Options::names);
        let options = self.stdin.as_deref().into_iter().fold(options, Options::stdin);
        let options = self.now.iter().fold(options, Options::now);
        let options = self.seed.into_iter().fold(options, Options::seed);
        self.entry.iter().fold(options, Options::entry)
    }

    pub fn modules(&self) -> Option<Vec<&str>> {
        self.modules.as_deref().map(listed)
    }

    /// A server checks its flags once, so that a bad one does not fail every request instead.
    #[cfg(feature = "mcp")]
    pub fn check(&self) -> Result<(), noexec::Error> {
        match noexec::check("", &self.options()) {
            Err(error) if error.kind() == noexec::ErrorKind::Request => Err(error),
            _ => Ok(()),
        }
    }
}

/// An empty flag lists none.
fn listed(names: &[String]) -> Vec<&str> {
    names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).collect()
}

fn profile_parser() -> impl TypedValueParser<Value = Profile> {
    PossibleValuesParser::new(Profile::ALL.iter().map(|profile| profile.name())).try_map(|name| name.parse())
}

/// For a flag that the jail shares, which has another default.
fn help(text: &str, limit: Limit) -> String {
    format!("{text} [default: {}]", default(limit))
}

fn default(limit: Limit) -> u64 {
    Limits::default().get(limit)
}
