//! What ends a run from outside: a cancellation, or a timeout on the host's clock.

use core::time::Duration;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::Finding;
use crate::fault::{Cause, Result};

/// The host's time since any fixed moment.
#[derive(Clone, Copy, Debug, Eq)]
pub(crate) struct Clock(pub fn() -> Duration);

impl PartialEq for Clock {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::fn_addr_eq(self.0, other.0)
    }
}

/// Stops runs from outside. Clones share one state, so keep one and send one to another thread.
#[derive(Clone, Default)]
pub struct Cancel {
    shared: Arc<CancelState>,
    /// Set only on the copy that one run holds.
    deadline: Option<(Clock, Duration)>,
}

#[derive(Default)]
struct CancelState {
    cancelled: AtomicBool,
    condition: Option<Box<dyn Fn() -> bool + Send + Sync>>,
}

impl Cancel {
    /// A handle that is not yet cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// A handle that also stops a run when `condition` returns true, such as at a deadline.
    ///
    /// The running thread asks every few milliseconds of work, so a short run never asks.
    pub fn when(condition: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let state = CancelState { cancelled: AtomicBool::new(false), condition: Some(Box::new(condition)) };
        Cancel { shared: Arc::new(state), deadline: None }
    }

    /// Ends every run that uses this handle, now or later, with a `limit` error of code `cancelled`.
    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`Cancel::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.shared.cancelled.load(Ordering::Relaxed)
    }

    /// Also stops a run `timeout` from now, unless the clock was started before.
    pub(crate) fn within(mut self, timeout: Duration, clock: Clock) -> Self {
        self.deadline.get_or_insert_with(|| (clock, clock.0().saturating_add(timeout)));
        self
    }

    pub(super) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|(clock, deadline)| deadline.saturating_sub(clock.0()))
    }

    pub(super) fn heed(&self) -> Result<()> {
        if self.is_cancelled() || self.shared.condition.as_ref().is_some_and(|condition| condition()) {
            return Err(Cause::Cancelled.into());
        }
        match self.deadline {
            Some((clock, deadline)) if clock.0() >= deadline => {
                Err(Cause::Exceeded(Finding::timed_out()).into())
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cancel").field("cancelled", &self.is_cancelled()).finish_non_exhaustive()
    }
}
