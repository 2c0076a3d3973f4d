//! A session, with the texts that its diagnostics point into.

use std::collections::VecDeque;

use noexec::{Cancel, Diagnostic, Error, Session, View};

use crate::args::Repl;
use crate::render::{self, Origin};
use crate::world::World;
use crate::{Status, output, variables};

/// Older cells are forgotten, and a diagnostic in one has no excerpt.
const KEPT_BYTES: usize = 16 << 20;
/// What a cell counts for, beyond its text.
const CELL_BYTES: usize = 128;

pub struct Notebook {
    session: Session,
    world: World,
    /// The latest cells, oldest first.
    kept: VecDeque<Kept>,
    kept_bytes: usize,
    /// Cells that were typed or piped.
    count: u32,
}

struct Kept {
    text: String,
    /// Where it starts in piped text.
    line: Option<usize>,
}

impl Notebook {
    pub fn new(args: &Repl) -> Result<Notebook, Error> {
        let world = World::new(&args.settings);
        let inputs = variables::read(&args.inputs, &args.settings.limits())?;
        let session = Session::new(&world.options().constants(inputs))?;
        Ok(Notebook { session, world, kept: VecDeque::new(), kept_bytes: 0, count: 0 })
    }

    /// Runs a cell, and shows what it printed, then its value as Python's own prompt would, or else its error.
    pub fn run(&mut self, text: String, line: Option<usize>, cancel: &Cancel) -> Result<Status, Error> {
        if text.trim().is_empty() {
            return Ok(Status::Success);
        }
        self.world.wind_clock(&mut self.session)?;
        let outcome = self.session.run_until(&text, &noexec::Inputs::new(), cancel).printable();
        self.keep(Kept { text, line });

        render::report_warnings_in(&|warning| self.origin(warning), outcome.warnings());
        output::print_text(outcome.stdout())?;
        // The line editor would draw its prompt over an unfinished line.
        if line.is_none() && !outcome.stdout().is_empty() && !outcome.stdout().ends_with('\n') {
            output::print_line("")?;
        }
        output::print_stderr(outcome.stderr());
        if line.is_none() && !outcome.stderr().is_empty() && !outcome.stderr().ends_with('\n') {
            output::print_stderr("\n");
        }
        match outcome.result() {
            Ok(Some(value)) if !matches!(value.view(), View::None) => output::print_line(&value.repr())?,
            Ok(_) => {}
            Err(error) => render::report_error_in(&|place| self.origin(place), error),
        }
        Ok(outcome.result().map_or_else(Status::of, |_| Status::Success))
    }

    fn keep(&mut self, cell: Kept) {
        while self.kept_bytes > KEPT_BYTES
            && let Some(oldest) = self.kept.pop_front()
        {
            self.kept_bytes -= CELL_BYTES + oldest.text.len();
        }
        self.kept_bytes += CELL_BYTES + cell.text.len();
        self.kept.push_back(cell);
        self.count = self.count.saturating_add(1);
    }

    fn origin(&self, diagnostic: &Diagnostic) -> Origin<'_> {
        let number = diagnostic.cell().unwrap_or(self.count);
        let cell = self.kept.iter().nth_back(self.count.saturating_sub(number) as usize);
        let text = cell.map(|cell| cell.text.as_str());
        match cell.and_then(|cell| cell.line) {
            Some(first_line) => Origin { name: "<stdin>".into(), text, first_line },
            None => Origin { name: format!("<cell {number}>").into(), text, first_line: 1 },
        }
    }
}
