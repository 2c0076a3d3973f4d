//! One request, as the parent sees it: the worker's calls of host functions, and then its reply.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use noexec::Limit;
use pyo3::prelude::*;

use super::calls::{CALL, STOP, answer_call, write_reply};
use super::failure::Failure;
use super::messages::Request;
use super::process::{Inbox, Poll, Worker};

/// How long a session's worker gets to stop by itself, which keeps its variables.
const GRACE: Duration = Duration::from_secs(2);

pub struct Conversation<'a> {
    pub worker: &'a Worker,
    pub request: &'a Request,
    pub poll: Poll<'a>,
    /// Set if the request failed, and the worker is still fit for another.
    pub has_stopped: bool,
}

impl Conversation<'_> {
    /// The time that host functions take is not the worker's, so it does not count toward `timeout`.
    ///
    /// Functions are called outside `detach`, since one may switch to another greenlet.
    pub fn hold(&mut self, py: Python<'_>, timeout: Duration) -> Result<Vec<u8>, Failure> {
        let (worker, poll) = (self.worker, self.poll);
        let mut deadline = Instant::now().checked_add(timeout);
        let mut inbox = Inbox::new(self.request.longest_reply());
        let mut outgoing = Cow::Borrowed(&self.request.bytes[..]);
        for calls in 0.. {
            let exchanged = py.detach(|| {
                worker.send(&outgoing, deadline, poll).map(|()| worker.receive(&mut inbox, deadline, poll))
            });
            // Its calls have had their effects, so the request must not be sent again.
            let placed = |failure: Failure| if calls > 0 { failure.midway() } else { failure };
            let message = match exchanged.map_err(placed)? {
                Ok(_) if !inbox.is_empty() => break,
                Ok(message) if message.first() != Some(&CALL) => return Ok(message),
                Ok(_) if calls >= self.request.limits.get(Limit::HostCalls) => break,
                Ok(message) => message,
                Err(failure) => return py.detach(|| self.stop(&mut inbox, placed(failure))),
            };
            let started = Instant::now();
            let answer = answer_call(py, &message, self.request);
            deadline = deadline.and_then(|deadline| deadline.checked_add(started.elapsed()));
            match answer.and_then(|reply| poll().map(|()| reply)) {
                Ok(reply) => outgoing = write_reply(&reply).into(),
                Err(failure) => return py.detach(|| self.stop(&mut inbox, failure)),
            }
        }
        Err(Failure::Malformed)
    }

    /// Asks a session's worker to end its cell. Any other worker is simply killed.
    fn stop(&mut self, inbox: &mut Inbox, failure: Failure) -> Result<Vec<u8>, Failure> {
        if !self.request.is_cell
            || !matches!(failure, Failure::Cancelled | Failure::TimedOut | Failure::Raised(_))
        {
            return Err(failure);
        }
        let (deadline, poll): (_, Poll<'_>) = (Some(Instant::now() + GRACE), &|| Ok(()));
        let mut last = || {
            self.worker.send(STOP, deadline, poll)?;
            // A call that crossed the request to stop takes that for its answer.
            let first = self.worker.receive(inbox, deadline, poll)?;
            if first.first() == Some(&CALL) { self.worker.receive(inbox, deadline, poll) } else { Ok(first) }
        };
        match (last().ok().filter(|_| inbox.is_empty()), failure) {
            (Some(reply), Failure::Cancelled) => Ok(reply),
            (reply, failure) => {
                self.has_stopped = reply.is_some_and(|reply| reply.first() != Some(&CALL));
                Err(failure)
            }
        }
    }
}
