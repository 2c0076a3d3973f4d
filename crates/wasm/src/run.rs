//! Runs that JavaScript drives a step at a time, and sessions.

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use noexec::{Cancel, Error, Inputs, Limits, Outcome, Session};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::host::{self, Host};
use crate::reader::Reader;
use crate::{answer, read_request, refused, response};

/// A run that waits whenever a host function returns a promise.
#[wasm_bindgen]
pub struct Run {
    future: Pin<Box<dyn Future<Output = Outcome>>>,
    is_cell: bool,
}

impl Run {
    pub(crate) fn new(future: impl Future<Output = Outcome> + 'static) -> Run {
        Run { future: Box::pin(future), is_cell: false }
    }
}

#[wasm_bindgen]
impl Run {
    /// Goes on to the next wait, or to the end. There it gives the answer's tape if `native`, and else the response.
    pub fn step(&mut self, host: Host, native: bool) -> Result<Option<String>, String> {
        match host::with(host, || self.future.as_mut().poll(&mut Context::from_waker(Waker::noop()))) {
            Poll::Pending => Ok(None),
            Poll::Ready(outcome) if !native => Ok(Some(response(outcome))),
            Poll::Ready(outcome) if self.is_cell && matches!(outcome.result(), Ok(None)) => {
                Ok(Some("N".into()))
            }
            Poll::Ready(outcome) => answer(outcome).map(Some),
        }
    }
}

fn no_sessions() -> String {
    refused(Error::request("this build has only `strict`, which has no variables to keep"))
}

/// A session. A cell takes it, and puts it back at its end.
#[wasm_bindgen]
pub struct Notebook {
    session: Rc<Cell<Option<Session>>>,
    limits: Limits,
}

#[wasm_bindgen]
impl Notebook {
    #[wasm_bindgen(constructor)]
    pub fn new(
        request: &str,
        functions: Option<String>,
        constants: Option<String>,
    ) -> Result<Notebook, String> {
        if !cfg!(feature = "full") {
            return Err(no_sessions());
        }
        let request = read_request(request, functions, constants)?;
        let session = Session::new(request.options()).map_err(refused)?;
        Ok(Notebook { session: Rc::new(Some(session).into()), limits: *request.limits() })
    }

    pub fn start(
        &self,
        code: String,
        stdin: Option<String>,
        now: Option<String>,
        inputs: String,
        reader: Option<Reader>,
    ) -> Result<Run, String> {
        if !cfg!(feature = "full") {
            return Err(no_sessions());
        }
        let inputs = reader.unwrap_or_default().finish(inputs, &self.limits).map_err(refused)?;
        let (inputs, place) = (stdin.into_iter().fold(inputs, Inputs::with_stdin), Rc::clone(&self.session));
        let cell = async move {
            let Some(mut session) = place.take() else {
                return Error::request("the session is busy").into();
            };
            let outcome = match now.map_or(Ok(()), |now| session.set_now(&now)) {
                Ok(()) => session.run_async(&code, &inputs, &Cancel::new()).await,
                Err(error) => error.into(),
            };
            place.set(Some(session));
            outcome
        };
        Ok(Run { is_cell: true, ..Run::new(cell) })
    }
}
