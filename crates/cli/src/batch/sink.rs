//! Puts the jobs' output back in the order of the input, in bounded memory.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Stdout, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Output that a job holds while it is not its turn. With more than this, it waits and then streams.
const SLOT_BYTES: usize = 64 << 10;
/// Finished slots that may wait behind a slow one.
const MAX_PARKED: usize = 128;

pub struct Sink {
    state: Mutex<State>,
    advanced: Condvar,
}

struct State {
    out: BufWriter<Stdout>,
    /// The ticket whose output comes next.
    turn: u64,
    parked: BTreeMap<u64, Vec<u8>>,
    failure: Option<io::Error>,
}

impl Sink {
    pub fn new() -> Self {
        let out = BufWriter::with_capacity(SLOT_BYTES, io::stdout());
        let state = State { out, turn: 0, parked: BTreeMap::new(), failure: None };
        Sink { state: Mutex::new(state), advanced: Condvar::new() }
    }

    /// The place for one ticket's output. Tickets count from 0, and each must be finished.
    pub fn slot(&self, ticket: u64) -> Slot<'_> {
        Slot { sink: self, ticket, held: Vec::new() }
    }

    /// Sends on what is in order, and says whether the output still works.
    pub fn flush(&self) -> bool {
        self.attempt(self.lock(), |state| state.out.flush()).is_ok()
    }

    /// The error that ended the output early.
    pub fn take_failure(&self) -> Option<io::Error> {
        self.lock().failure.take()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_until(&self, ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.advanced.wait_while(self.lock(), |state| state.failure.is_none() && !ready(state));
        waited.unwrap_or_else(PoisonError::into_inner)
    }

    /// After one step fails, every later one does, and no job is left waiting.
    fn attempt(
        &self,
        mut state: MutexGuard<'_, State>,
        step: impl FnOnce(&mut State) -> io::Result<()>,
    ) -> io::Result<()> {
        if state.failure.is_none() {
            state.failure = step(&mut state).err();
        }
        let Some(failure) = &state.failure else { return Ok(()) };
        self.advanced.notify_all();
        Err(failure.kind().into())
    }
}

pub struct Slot<'a> {
    sink: &'a Sink,
    ticket: u64,
    held: Vec<u8>,
}

impl Slot<'_> {
    /// Passes on what is held if it is this slot's turn, and never waits for that.
    pub fn offer(&mut self) -> io::Result<()> {
        let state = self.sink.lock();
        if state.turn == self.ticket { self.pass_on(state, &[]) } else { Ok(()) }
    }

    pub fn finish(self) -> io::Result<()> {
        let state =
            self.sink.wait_until(|state| state.turn == self.ticket || state.parked.len() < MAX_PARKED);
        self.sink.attempt(state, |state| {
            state.parked.insert(self.ticket, self.held);
            while let Some(output) = state.parked.remove(&state.turn) {
                state.out.write_all(&output)?;
                state.turn += 1;
            }
            self.sink.advanced.notify_all();
            state.out.flush()
        })
    }

    fn pass_on(&mut self, state: MutexGuard<'_, State>, more: &[u8]) -> io::Result<()> {
        self.sink.attempt(state, |state| {
            state.out.write_all(&self.held).and_then(|()| state.out.write_all(more))
        })?;
        self.held.clear();
        Ok(())
    }

    #[cold]
    fn stream(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.pass_on(self.sink.wait_until(|state| state.turn == self.ticket), bytes)
    }
}

impl Write for Slot<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.held.len() + bytes.len() > SLOT_BYTES {
            return self.stream(bytes);
        }
        self.held.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.offer()
    }
}
