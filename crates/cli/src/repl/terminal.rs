//! The prompt: line editing, history and Ctrl-C.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use noexec::{Cancel, Error, Profile};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{Behavior, CompletionType, Config, Context, Editor, Helper};

use super::cell::Cell;
use super::notebook::Notebook;
use crate::args::Repl;
use crate::{output, render};

const HISTORY_CELLS: usize = 1000;

pub fn converse(notebook: &mut Notebook, args: &Repl) -> Result<(), Error> {
    let mut prompt = Prompt::new(history_file(args)).map_err(failure)?;
    let interrupted = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&interrupted)).map_err(failure)?;
    let flag = Arc::clone(&interrupted);
    let cancel = Cancel::when(move || flag.load(Ordering::Relaxed));
    output::print_stderr(&greeting(args.settings.language.profile));
    while let Some(text) = prompt.read_cell().map_err(failure)? {
        prompt.remember(&text);
        notebook.run(text, None, &cancel)?;
        interrupted.store(false, Ordering::Relaxed);
    }
    Ok(())
}

fn greeting(profile: Profile) -> String {
    let reach = match profile {
        Profile::Strict => {
            ": literals and operators only. For variables and more, start it with --profile full"
        }
        _ => "",
    };
    format!(
        "noexec {}, profile {profile}{reach}.\nCtrl-C stops a cell; Ctrl-D leaves.\n",
        env!("CARGO_PKG_VERSION")
    )
}

fn history_file(args: &Repl) -> Option<PathBuf> {
    match &args.history {
        Some(given) => (!given.is_empty()).then(|| given.into()),
        None => std::env::home_dir().map(|home| home.join(".noexec_history")),
    }
}

fn failure(error: impl std::fmt::Display) -> Error {
    Error::request(format!("cannot use the terminal: {error}"))
}

struct Prompt {
    editor: Editor<Indenter, FileHistory>,
    /// `None` too once it has failed, so that it is reported once.
    history: Option<PathBuf>,
}

impl Prompt {
    fn new(history: Option<PathBuf>) -> rustyline::Result<Prompt> {
        // With `| tee`, the editing still happens on the terminal.
        let streams = if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
        let config = Config::builder().behavior(streams).completion_type(CompletionType::List);
        let mut editor = Editor::with_config(config.max_history_size(HISTORY_CELLS)?.build())?;
        editor.set_helper(Some(Indenter));
        let mut prompt = Prompt { editor, history };
        prompt.with_history(|editor, file| if file.exists() { editor.load_history(file) } else { Ok(()) });
        Ok(prompt)
    }

    /// The next cell, or `None` to leave. A paste, or a cell from the history, arrives as several lines at once.
    fn read_cell(&mut self) -> rustyline::Result<Option<String>> {
        let mut cell = Cell::default();
        loop {
            let lines = match self.editor.readline(if cell.is_empty() { ">>> " } else { "... " }) {
                Ok(lines) if cell.is_left_by(&lines) => return Ok(None),
                Ok(lines) => lines,
                Err(ReadlineError::Interrupted) => return Ok(Some(String::new())),
                Err(ReadlineError::Eof) => return Ok((!cell.is_empty()).then(|| cell.take())),
                // A stray byte must not cost the session.
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    render::report_failure(&Error::request("the terminal sent text that is not UTF-8"));
                    return Ok(Some(String::new()));
                }
                Err(error) => return Err(error),
            };
            lines.split('\n').for_each(|line| cell.push(line));
            let is_blank = lines.rsplit('\n').next().is_some_and(|last| last.trim().is_empty());
            if cell.is_simple_statement() || (is_blank && !cell.is_mid_statement()) {
                return Ok(Some(cell.take()));
            }
        }
    }

    /// A block is one entry. It is saved before it runs, in case the terminal is closed meanwhile.
    fn remember(&mut self, cell: &str) {
        if self.editor.add_history_entry(cell.trim_end()).is_ok_and(|is_new| is_new) {
            self.with_history(|editor, file| editor.append_history(file));
        }
    }

    fn with_history(
        &mut self,
        action: impl FnOnce(&mut Editor<Indenter, FileHistory>, &PathBuf) -> rustyline::Result<()>,
    ) {
        if let Some(file) = &self.history
            && let Err(error) = action(&mut self.editor, file)
        {
            render::report_help(&format!("the history is not kept in {}: {error}", file.display()));
            self.history = None;
        }
    }
}

/// Makes Tab indent.
struct Indenter;

impl Completer for Indenter {
    type Candidate = &'static str;

    fn complete(&self, _: &str, at: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<&'static str>)> {
        Ok((at, vec!["    "]))
    }
}

impl Hinter for Indenter {
    type Hint = String;
}

impl Highlighter for Indenter {}
impl Validator for Indenter {}
impl Helper for Indenter {}
