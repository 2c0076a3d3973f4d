//! The commands and their flags.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, CommandFactory, Parser, value_parser};
use noexec::{Error, Limit, Limits, Options, Profile};

const EXIT_CODES: &str = "Exit codes: 0 success, 1 runtime error, 2 usage or unreadable input, 3 syntax error or rejected, 4 limit";
const MAX_JOBS: i64 = 1024;

/// Evaluate untrusted Python text without Python
#[derive(Parser)]
#[command(name = "noexec", bin_name = "noexec", version, after_help = EXIT_CODES)]
pub enum Command {
    /// Run code and print its result
    #[command(after_help = EXIT_CODES)]
    Eval(Eval),
    /// Gate files without running them
    #[command(after_help = EXIT_CODES)]
    Check(Check),
    /// Answer JSON Lines requests, one response a line; the flags are defaults that a request can override
    Batch(Batch),
    /// Serve the Model Context Protocol on standard input and output; the model cannot change the flags
    #[cfg(feature = "mcp")]
    Mcp(Mcp),
    /// Print a short text that tells a model what it may write
    Describe(ProfileFlag),
    /// Print the GBNF grammar of `strict` or `calc`, for constrained decoding
    Grammar(ProfileFlag),
}

#[derive(Args)]
pub struct Eval {
    /// The code; without it or --file, standard input is read
    #[arg(allow_hyphen_values = true)]
    pub code: Option<String>,
    /// Read the code from a file
    #[arg(short, long, conflicts_with = "code")]
    pub file: Option<PathBuf>,
    /// Set an input to a Python literal: n=6, or "name='Ada'"
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub input: Vec<(String, String)>,
    /// Read inputs from a JSON object; --input overrides them
    #[arg(long, value_name = "FILE")]
    pub inputs: Option<PathBuf>,
    /// Read the text for input() and sys.stdin from a file; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "stdin")]
    pub stdin_file: Option<PathBuf>,
    /// Print the response of the batch protocol
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Check {
    /// The files; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    pub files: Vec<PathBuf>,
    /// Print one JSON object for each file
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Batch {
    /// The requests; - is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// Requests run at one time; responses keep their order
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=MAX_JOBS))]
    pub jobs: u16,
    /// First give up files, the network and new processes, or fail (Linux)
    #[arg(long)]
    pub confine: bool,
    /// Refuse a request that asks for a wider profile, another module, a higher limit or a longer timeout
    #[arg(long)]
    pub fixed: bool,
    #[command(flatten)]
    pub settings: Settings,
}

#[cfg(feature = "mcp")]
#[derive(Args)]
pub struct Mcp {
    /// Characters shown of a call's output; the middle of a longer one is cut
    #[arg(long, value_name = "N", default_value_t = crate::tool::DEFAULT_MAX_CHARS, value_parser = max_chars)]
    pub max_chars: usize,
    /// Calls run at one time
    #[arg(short, long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=MAX_JOBS))]
    pub jobs: u16,
    /// First give up files, the network and new processes, or fail (Linux)
    #[arg(long)]
    pub confine: bool,
    #[command(flatten)]
    pub settings: Settings,
}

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
    markdown: bool,
    /// The only modules that `full` may use, such as re,json [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    modules: Option<Vec<String>>,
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
    limits: LimitFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
struct LimitFlags {
    /// Source text; sizes may end in KiB, MiB or GiB
    #[arg(long, value_name = "BYTES", value_parser = size, default_value_t = default(Limit::Source))]
    source: u64,
    /// Work; one unit is one simple instruction
    #[arg(long, value_name = "UNITS", value_parser = count, default_value_t = default(Limit::Fuel))]
    fuel: u64,
    /// Values held
    #[arg(long, value_name = "BYTES", value_parser = size, default_value_t = default(Limit::Memory))]
    memory: u64,
    /// The result as text, plus what was printed
    #[arg(long, value_name = "BYTES", value_parser = size, default_value_t = default(Limit::Output))]
    output: u64,
    /// Decimal digits when an int becomes text, or text an int
    #[arg(long, value_name = "N", value_parser = count, default_value_t = default(Limit::IntDigits))]
    int_digits: u64,
    /// Nested calls
    #[arg(long, value_name = "N", value_parser = count, default_value_t = default(Limit::CallDepth))]
    call_depth: u64,
    /// Wall-clock time of a run [default: none]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<f64>,
}

impl Settings {
    pub fn limits(&self) -> Limits {
        Limits::default()
            .with(Limit::Source, self.limits.source)
            .with(Limit::Fuel, self.limits.fuel)
            .with(Limit::Memory, self.limits.memory)
            .with(Limit::Output, self.limits.output)
            .with(Limit::IntDigits, self.limits.int_digits)
            .with(Limit::CallDepth, self.limits.call_depth)
    }

    pub fn options(&self) -> Options {
        let options =
            Options::new().profile(self.language.profile).limits(self.limits()).markdown(self.markdown);
        let options = self.limits.timeout.into_iter().fold(options.clock(crate::clock), Options::timeout);
        let options = self.modules().into_iter().fold(options, Options::modules);
        let options = self.stdin.as_deref().into_iter().fold(options, Options::stdin);
        let options = self.now.iter().fold(options, Options::now);
        let options = self.seed.into_iter().fold(options, Options::seed);
        self.entry.iter().fold(options, Options::entry)
    }

    /// `--modules ''` names none.
    pub fn modules(&self) -> Option<Vec<&str>> {
        let names = self.modules.as_ref()?.iter().map(|name| name.trim());
        Some(names.filter(|name| !name.is_empty()).collect())
    }

    /// A server checks its flags once, so that a bad one does not fail every request instead.
    pub fn check(&self) -> Result<(), Error> {
        match noexec::check("", &self.options()) {
            Err(error) if error.kind() == noexec::ErrorKind::Request => Err(error),
            _ => Ok(()),
        }
    }
}

pub fn parse(args: &[OsString]) -> Result<Command, clap::Error> {
    match Command::try_parse_from(args) {
        Ok(Command::Eval(eval)) if eval.code.as_deref().is_some_and(is_long_flag) => {
            misspelt_flag(args).map_or(Ok(Command::Eval(eval)), Err)
        }
        Err(error) => Err(misspelt_flag(args).unwrap_or_else(|| advise_quotes(args, error))),
        parsed => parsed,
    }
}

/// Code may start with a hyphen, so clap takes a misspelt flag for code. This asks again without that leave.
fn misspelt_flag(args: &[OsString]) -> Option<clap::Error> {
    let no_hyphens = |eval: clap::Command| eval.mut_arg("code", |code| code.allow_hyphen_values(false));
    let error = Command::command().mut_subcommand("eval", no_hyphens).try_get_matches_from(args).err()?;
    let culprit = error.get(ContextKind::InvalidArg)?.to_string();
    (error.kind() == ErrorKind::UnknownArgument && is_long_flag(&culprit)).then_some(error)
}

/// The shell splits unquoted code into several arguments.
fn advise_quotes(args: &[OsString], mut error: clap::Error) -> clap::Error {
    if error.kind() == ErrorKind::UnknownArgument && args.get(1).is_some_and(|command| command == "eval") {
        let tip = "the code is one argument, so put it in quotes: noexec eval '1 + 1'";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn is_long_flag(arg: &str) -> bool {
    let name = arg.strip_prefix("--").and_then(|rest| rest.split('=').next()).unwrap_or_default();
    name.len() > 1 && name.chars().all(|c| c.is_ascii_lowercase() || c == '-' || c == '_')
}

fn profile_parser() -> impl TypedValueParser<Value = Profile> {
    PossibleValuesParser::new(Profile::ALL.iter().map(|profile| profile.name())).try_map(|name| name.parse())
}

fn default(limit: Limit) -> u64 {
    Limits::default().get(limit)
}

/// Takes `1_000_000` and `1e6` too.
fn count(text: &str) -> Result<u64, String> {
    let text = text.replace('_', "");
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let whole = || digits.parse::<u64>().ok()?.checked_mul(10_u64.checked_pow(exponent.parse().ok()?)?);
    whole().ok_or_else(|| format!("expected a whole number from 0 to {}", u64::MAX))
}

#[cfg(feature = "mcp")]
fn max_chars(text: &str) -> Result<usize, String> {
    let (given, least) = (usize::try_from(count(text)?).unwrap_or(usize::MAX), crate::tool::LEAST_MAX_CHARS);
    if given < least { Err(format!("expected at least {least}")) } else { Ok(given) }
}

fn size(text: &str) -> Result<u64, &'static str> {
    let units = [("KiB", 1 << 10), ("MiB", 1 << 20), ("GiB", 1 << 30)];
    let scaled = units.into_iter().find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)));
    let (number, unit) = scaled.unwrap_or((text, 1));
    let bytes = count(number.trim_end()).ok().and_then(|number| number.checked_mul(unit));
    bytes.ok_or("expected a whole number of bytes, or a size such as 64MiB")
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&seconds| seconds > 0.0)
        .ok_or("expected a number of seconds above 0, such as 0.5")
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let name = name.trim();
    let is_stray = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_';
    if name.is_empty() || name.starts_with(|c: char| c.is_ascii_digit()) || name.contains(is_stray) {
        return Err("NAME must be a Python name");
    }
    Ok((name.to_owned(), value.trim().to_owned()))
}
