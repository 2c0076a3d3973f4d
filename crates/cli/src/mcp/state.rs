//! What `--stateful` keeps for the connection, and what the model is told when that is not what it expects.

use std::panic::{AssertUnwindSafe, catch_unwind};

use noexec::{Cancel, Diagnostic, Error, Inputs, Limits, Outcome, Session};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::tools::ToolName;
use crate::world::World;

const CANCELLED_CELL: &str = "an earlier call was cancelled after it had started; what it had done is kept";
const CANCELLED_RESET: &str = "an earlier `reset` was cancelled too late; what was defined before it is gone";
const NOTHING_YET: &str =
    "this is the first call since the server started or was reset, so nothing is defined yet";
const LOST: &str = "internal error: noexec panicked on this call, and every variable is lost";

#[derive(Deserialize)]
struct Arguments<'a> {
    code: String,
    #[serde(borrow)]
    inputs: Option<&'a RawValue>,
    stdin: Option<String>,
}

pub struct State {
    session: Session,
    limits: Limits,
    is_fresh: bool,
    /// They stay until a result has carried them to the client.
    pub notes: Vec<&'static str>,
}

impl State {
    pub fn new(world: &World, limits: Limits) -> Result<State, Error> {
        Ok(State { session: Session::new(&world.options())?, limits, is_fresh: true, notes: Vec::new() })
    }

    /// The new session gets a fresh seed.
    pub fn reset(&mut self, world: &World) -> Result<(), Error> {
        State::new(world, self.limits).map(|fresh| *self = fresh)
    }

    pub fn check(&self, arguments: &str) -> Result<Vec<Diagnostic>, Error> {
        self.read(arguments).and_then(|(code, inputs)| self.session.check(&code, &inputs))
    }

    pub fn evaluate(&mut self, arguments: &str, world: &World, cancel: &Cancel) -> Result<Outcome, Error> {
        let (code, inputs) = self.read(arguments)?;
        world.wind_clock(&mut self.session)?;
        let Ok(outcome) = catch_unwind(AssertUnwindSafe(|| self.session.run_until(&code, &inputs, cancel)))
        else {
            return self.reset(world).and(Err(Error::request(LOST)));
        };
        // Some clients start a server anew without a word to the model.
        if std::mem::take(&mut self.is_fresh) && outcome.result().is_err_and(misses_a_name) {
            self.notes.push(NOTHING_YET);
        }
        Ok(outcome)
    }

    /// Ends a call. The protocol sends no result for a cancelled one, so the next result tells what it changed.
    pub fn settle(&mut self, tool: ToolName, is_cancelled: bool) {
        match tool {
            ToolName::Jail(_) => {}
            _ if !is_cancelled => self.notes.clear(),
            ToolName::Evaluate => {
                self.notes.retain(|&note| note == CANCELLED_RESET);
                self.notes.push(CANCELLED_CELL);
            }
            ToolName::Reset => self.notes = vec![CANCELLED_RESET],
            ToolName::Check => {}
        }
    }

    fn read(&self, arguments: &str) -> Result<(String, Inputs), Error> {
        let Arguments { code, inputs, stdin } = super::tools::parse(arguments)?;
        let inputs = inputs.map_or(Ok(Inputs::new()), |json| Inputs::from_json(json.get(), &self.limits))?;
        Ok((code, stdin.into_iter().fold(inputs, Inputs::with_stdin)))
    }
}

fn misses_a_name(error: &Error) -> bool {
    error.exception() == Some("NameError") || error.diagnostics().iter().any(|each| each.code() == "call")
}
