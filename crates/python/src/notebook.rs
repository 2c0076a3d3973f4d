//! A library session with the options that Python can change between cells, in this process or in a worker.

use noexec::{Cancel, Error, Inputs, Outcome, Session};

use crate::settings::{Body, Settings, host_functions};

pub struct Notebook {
    session: Session,
    functions: Vec<String>,
    body: Body,
}

pub struct Cell<'a> {
    pub code: &'a str,
    pub inputs: Inputs,
    pub now: Option<String>,
    pub functions: Vec<String>,
}

impl Notebook {
    pub fn new(settings: &Settings, body: Body) -> Result<Notebook, Error> {
        let session = Session::new(&settings.options(body))?;
        Ok(Notebook { session, functions: settings.functions.clone(), body })
    }

    pub fn run(&mut self, cell: Cell<'_>, cancel: &Cancel) -> Outcome {
        match self.prepare(cell.now, cell.functions) {
            Ok(()) => self.session.run_until(cell.code, &cell.inputs, cancel),
            Err(error) => error.into(),
        }
    }

    fn prepare(&mut self, now: Option<String>, functions: Vec<String>) -> Result<(), Error> {
        if functions != self.functions {
            self.session.set_functions(host_functions(&functions, self.body))?;
            self.functions = functions;
        }
        now.map_or(Ok(()), |now| self.session.set_now(&now))
    }
}
