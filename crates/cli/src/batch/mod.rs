//! `noexec batch`. Each job takes the lines that have arrived, answers them, and hands the answers to the sink.

mod sink;

use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use noexec::{Cancel, Error, Options, Outcome, Request, Response};

use self::sink::Sink;
use crate::args::Batch;
use crate::budget::Budget;
use crate::input::{self, Input, Line, Lines};
use crate::output;

/// Quick requests are taken in chunks, to spare locks and writes. Slow ones go singly, to spread over the jobs.
const CHUNK_TIME: Duration = Duration::from_millis(2);
const MAX_CHUNK_LINES: usize = 128;

pub fn run(args: &Batch) -> Result<(), Error> {
    let input = Input::open(&args.file)?;
    let to_terminal = io::stdout().is_terminal();
    // On a terminal, the responses themselves show progress, and a bar would tear them.
    let progress = input.size().filter(|_| io::stderr().is_terminal() && !to_terminal).map(progress_bar);
    let budget =
        args.confine.then(|| Budget::confine(&input, &args.settings.limits(), args.jobs, args.jobs > 1));
    let budget = budget.transpose()?;
    let lines = Lines::new(input).map_err(|error| input::unreadable(&args.file, &error))?;
    let sink = Arc::new(Sink::new());
    let shared = Shared {
        queue: Mutex::new(Queue { lines, next_ticket: 0 }),
        cancel: flush_or_stop(Arc::clone(&sink)),
        defaults: args.settings.options(),
        fixed: args.fixed,
        sink,
        budget,
        progress,
        to_terminal,
    };
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, || shared.work());
        // A job that cannot start costs speed alone: the others take its share.
        let others: Vec<_> = (1..args.jobs).map(spawn).filter_map(Result::ok).collect();
        let own = shared.work();
        others.into_iter().filter_map(|job| job.join().ok()).fold(own, Result::and)
    })
    .map_err(|error| input::unreadable(&args.file, &error))?;
    output::settle(shared.sink.take_failure().map_or(Ok(()), Err))
}

fn progress_bar(bytes: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed} (about {eta} left)");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(bytes).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}

/// A long run does not hold back the answers before it, and ends once nobody is left to read its own.
fn flush_or_stop(sink: Arc<Sink>) -> Cancel {
    Cancel::when(move || !sink.flush() || output::reader_is_gone())
}

struct Queue {
    lines: Lines,
    next_ticket: u64,
}

struct Chunk {
    ticket: u64,
    lines: Vec<Line>,
    input_bytes: u64,
}

impl Queue {
    fn take(&mut self, most: usize) -> io::Result<Option<Chunk>> {
        let start = self.lines.position();
        let Some(first) = self.lines.wait()? else { return Ok(None) };
        let mut lines = vec![first];
        while lines.len() < most
            && let Some(line) = self.lines.arrived()?
        {
            lines.push(line);
        }
        self.next_ticket += 1;
        Ok(Some(Chunk { ticket: self.next_ticket - 1, lines, input_bytes: self.lines.position() - start }))
    }
}

struct Shared {
    queue: Mutex<Queue>,
    sink: Arc<Sink>,
    cancel: Cancel,
    defaults: Options,
    /// Whether the defaults are ceilings too.
    fixed: bool,
    budget: Option<Budget>,
    progress: Option<ProgressBar>,
    to_terminal: bool,
}

impl Shared {
    /// Answers requests until either stream ends. The error is the input's; the sink keeps its own.
    fn work(&self) -> io::Result<()> {
        let mut most = 1;
        while let Some(chunk) = self.next_chunk(most)? {
            let started = Instant::now();
            if self.answer_chunk(chunk).is_err() {
                break;
            }
            most =
                if started.elapsed() < CHUNK_TIME { MAX_CHUNK_LINES.min(most * 2) } else { most.div_ceil(4) };
        }
        Ok(())
    }

    fn next_chunk(&self, most: usize) -> io::Result<Option<Chunk>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner).take(most)
    }

    fn answer_chunk(&self, chunk: Chunk) -> io::Result<()> {
        let mut slot = self.sink.slot(chunk.ticket);
        for line in chunk.lines {
            output::write_json_line(&mut slot, &self.answer(line), self.to_terminal)?;
            slot.offer()?;
        }
        self.progress.iter().for_each(|bar| bar.inc(chunk.input_bytes));
        slot.finish()
    }

    fn admit(&self, request: &Request, line_bytes: usize) -> Result<(), Error> {
        if self.fixed {
            request.stays_within(&self.defaults)?;
        }
        self.budget.as_ref().map_or(Ok(()), |budget| budget.admit(request.limits(), line_bytes))
    }

    fn answer(&self, line: Line) -> Response {
        let (request, line_bytes) = match line {
            Ok(json) => (Request::from_json_with_defaults(&json, &self.defaults), json.len()),
            Err(error) => return Outcome::from(error).into(),
        };
        let request = match request {
            Ok(request) => request,
            Err(refusal) => return refusal,
        };
        if let Err(error) = self.admit(&request, line_bytes) {
            return request.refuse(error);
        }
        // Were a bug to panic, the other jobs would wait for this answer for ever.
        catch_unwind(AssertUnwindSafe(|| request.run_until(&self.cancel))).unwrap_or_else(|_| {
            request.refuse(Error::request("internal error: noexec panicked on this request"))
        })
    }
}
