//! The commands and their flags.

mod jail;
mod settings;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, CommandFactory, Parser, value_parser};

pub use jail::{Jail, JailFlags};
pub use settings::{LimitFlags, ProfileFlag, Settings};
use values::name_and_value;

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
    /// Read one Python literal, as `ast.literal_eval` does, and print it; nothing is computed
    #[command(after_help = EXIT_CODES)]
    Literal(Data),
    /// Read calls with literal arguments, and print their names and arguments; nothing is called
    #[command(after_help = EXIT_CODES)]
    Calls(Data),
    /// Run one cell after another, typed or piped, and keep their variables
    #[command(mut_arg("entry", |flag| flag.hide(true)), mut_arg("markdown", |flag| flag.hide(true)))]
    Repl(Repl),
    /// Answer JSON Lines requests, one response a line; the flags are defaults that a request can override
    Batch(Batch),
    /// Serve the Model Context Protocol on standard input and output; the model cannot change the flags
    #[cfg(feature = "mcp")]
    #[command(mut_group("JailFlags", |flags| flags.requires("jail")))]
    Mcp(Mcp),
    /// Run a real program in bubblewrap, with a workspace, caps, and no network but an allow-list (Linux)
    #[command(after_help = "The exit code is the command's own, 4 if it reached a cap, or 2 if nothing ran")]
    Jail(Jail),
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
    #[command(flatten)]
    pub inputs: InputFlags,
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
pub struct Data {
    /// The text; without it or --file, it is read from standard input
    #[arg(allow_negative_numbers = true)]
    pub text: Option<String>,
    /// Read the text from a file
    #[arg(short, long, conflicts_with = "text")]
    pub file: Option<PathBuf>,
    /// Also take JSON's true, false and null
    #[arg(long)]
    pub accept_json: bool,
    /// Take the fenced data out of a longer Markdown reply
    #[arg(long)]
    pub markdown: bool,
    /// Print the response of the batch protocol
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub limits: LimitFlags,
}

#[derive(Args)]
pub struct InputFlags {
    /// Set an input to a Python literal: n=6, or "name='Ada'"
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub literals: Vec<(String, String)>,
    /// Read inputs from a JSON object; --input overrides them
    #[arg(id = "inputs", long, value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// In JSON, read and write {"$decimal": "1.10"}, {"$date": "2027-03-01"} and the like
    #[arg(long)]
    pub tagged: bool,
}

#[derive(Args)]
pub struct Repl {
    #[command(flatten)]
    pub inputs: InputFlags,
    /// Where typed cells are kept; '' keeps none [default: ~/.noexec_history]
    #[arg(long, value_name = "FILE")]
    pub history: Option<OsString>,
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
    #[arg(long, value_name = "N", default_value_t = crate::tool::DEFAULT_MAX_CHARS, value_parser = values::max_chars)]
    pub max_chars: usize,
    /// Keep variables from call to call, and add the tool `reset`; calls then run one at a time, in order
    #[arg(long, conflicts_with = "jobs")]
    pub stateful: bool,
    /// Calls run at one time
    #[arg(short, long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=MAX_JOBS))]
    pub jobs: u16,
    /// First give up files, the network and new processes, or fail (Linux)
    #[arg(long)]
    pub confine: bool,
    /// Add tools for a real Python, a shell and files, in a jail; --timeout, --memory and --output then cap it too
    #[arg(long, conflicts_with = "confine")]
    pub jail: bool,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten, next_help_heading = "Jail")]
    pub jail_flags: JailFlags,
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
