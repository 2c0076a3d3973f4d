//! `noexec repl`: cells from a terminal or a pipe, run in one session.

mod cell;
mod notebook;
mod terminal;

use std::io::{self, IsTerminal};
use std::path::Path;

use noexec::{Cancel, Error, Limit};

use self::cell::Cell;
use self::notebook::Notebook;
use crate::args::Repl;
use crate::input::{self, Input, Lines};
use crate::{Status, output};

pub fn run(args: &Repl) -> Result<Status, Error> {
    if args.settings.entry.is_some() || args.settings.markdown {
        return Err(Error::request(
            "`repl` takes no --entry or --markdown: it shows each cell's final expression",
        ));
    }
    if args.inputs.file.as_deref().is_some_and(input::is_stdin) {
        return Err(Error::request("the code and the inputs cannot both come from standard input"));
    }
    let mut notebook = Notebook::new(args)?;
    if io::stdin().is_terminal() {
        terminal::converse(&mut notebook, args).map(|()| Status::Success)
    } else {
        read_pipe(&mut notebook, args.settings.limits().get(Limit::Source))
    }
}

/// Runs each top-level statement as a cell, and gives the status of the first that failed.
///
/// Unlike at a terminal, a blank line does not end a block, because files have them inside functions.
fn read_pipe(notebook: &mut Notebook, most_bytes: u64) -> Result<Status, Error> {
    let unreadable = |error| input::unreadable(Path::new("-"), &error);
    let mut lines = Lines::new(Input::Stdin).map_err(unreadable)?;
    let cancel = Cancel::when(output::reader_is_gone);
    let (mut cell, mut first_line, mut status) = (Cell::default(), 1, Status::Success);
    let mut run = |cell: &mut Cell| -> Result<(), Error> {
        let text = cell.take();
        let line = first_line;
        first_line += text.matches('\n').count();
        let ended = notebook.run(text, Some(line), &cancel)?;
        status = if status == Status::Success { ended } else { status };
        Ok(())
    };
    while let Some(line) = lines.wait_for_any().map_err(unreadable)? {
        let line = line?;
        if cell.ends_before(&line) {
            run(&mut cell)?;
        }
        if cell.is_left_by(&line) || output::reader_is_gone() {
            break;
        }
        cell.push(&line);
        // The rest of a cell that is too long would be misread as statements of its own.
        if cell.len() as u64 > most_bytes {
            break;
        }
        if cell.is_simple_statement() {
            run(&mut cell)?;
        }
    }
    run(&mut cell)?;
    Ok(status)
}
