//! Cells that share their variables, as in a notebook.

mod globals;

use std::fmt;
use std::sync::Arc;

use crate::error::{Diagnostic, Error, locate};
use crate::fault::Result as Faulty;
use crate::heap::{Heap, Id, Linked, Scope};
use crate::host::{Functions, HostFunction};
use crate::lang::unit::Unit;
use crate::limits::Limit;
use crate::meter::{Cancel, Meter};
use crate::options::{Options, Reading};
use crate::outcome::Outcome;
use crate::registry::REGISTRY;
use crate::span::Cell;
use crate::value::{Inputs, Value};
use crate::{compile, front, vm};
use globals::Globals;

/// Runs one source after another, and keeps their variables, functions, classes and imports.
///
/// A cell's answer is its final expression. A refused cell changes nothing, and one that fails or is stopped keeps
/// what it had done. `memory` is for the whole session, and the other limits for each cell.
///
/// ```
/// use noexec::{Options, Profile, Session};
///
/// let mut session = Session::new(&Options::new().profile(Profile::Script))?;
/// session.evaluate("def area(r):\n    return 3 * r * r")?;
/// assert!(session.evaluate("r = 2\narea(None)").is_err());
/// assert_eq!(session.evaluate("area(r)")?.to_string(), "12");
/// # Ok::<(), noexec::Error>(())
/// ```
pub struct Session {
    options: Options,
    heap: Box<Heap>,
    scope: Scope,
    globals: Globals,
    /// The number of the latest cell.
    cells: u32,
    /// The most that the cells can hold, while the session is full.
    emergency_limit: Option<u64>,
}

/// A cell that is about to run.
struct Ready {
    linked: Faulty<Id<Linked>>,
    warnings: Vec<Diagnostic>,
}

impl Session {
    /// A session whose only variables are the [constants](Options::constants). Options that no source could run under are a `request` error.
    pub fn new(options: &Options) -> Result<Session, Error> {
        if options.reading != Reading::Code {
            return Err(Error::request("a session runs code, not a literal or calls"));
        }
        crate::check("", options)?;
        let mut session = Session::empty(options.clone());
        session.bind_constants().map(|()| session)
    }

    fn empty(options: Options) -> Session {
        let heap = Box::new(Heap::new(Meter::new(options.limits, None), &REGISTRY, options.settings(None)));
        let scope = heap.whole_scope();
        Session { options, heap, scope, globals: Globals::default(), cells: 0, emergency_limit: None }
    }

    fn bind_constants(&mut self) -> Result<(), Error> {
        let Some(constants) = self.options.constants.clone() else { return Ok(()) };
        self.heap.begin_cell(None, None);
        let bound = self.globals.bind(&mut self.heap, &constants.0);
        let ended = bound.map(|()| None).map_err(|fault| vm::report_inputs(&mut self.heap, fault));
        self.conclude("", ended, Vec::new()).result.map(drop)
    }

    /// Runs a cell. Each of `inputs` becomes a variable of the session.
    pub fn run(&mut self, source: &str, inputs: &Inputs) -> Outcome {
        self.run_cell(source, inputs, None)
    }

    /// Like [`Session::run`], but `cancel` can stop it.
    pub fn run_until(&mut self, source: &str, inputs: &Inputs, cancel: &Cancel) -> Outcome {
        self.run_cell(source, inputs, Some(cancel.clone()))
    }

    /// Like [`Program::run_async`](crate::Program::run_async). Dropping the future stops the cell.
    pub async fn run_async(&mut self, source: &str, inputs: &Inputs, cancel: &Cancel) -> Outcome {
        match self.prepare(source, inputs, Some(cancel.clone())) {
            Ok(Ready { linked, warnings }) => {
                let ended = vm::run_async(&mut self.heap, &mut self.scope, linked, &Inputs::new()).await;
                self.conclude(source, ended, warnings)
            }
            Err(refusal) => Outcome::from(refusal).in_cell(self.cells),
        }
    }

    /// The value of a cell's final expression, or `None` if it has none.
    pub fn evaluate(&mut self, source: &str) -> Result<Value, Error> {
        let answer = self.run(source, &Inputs::new()).printable().result?;
        Ok(answer.unwrap_or_else(|| ().into()))
    }

    /// Gates a cell as [`Session::run`] would now, and gives its warnings. It runs nothing and changes nothing.
    pub fn check(&self, source: &str, inputs: &Inputs) -> Result<Vec<Diagnostic>, Error> {
        let admitted = front::admit_cell(source, &self.options, &self.globals.before(&self.heap, inputs))?;
        Ok(locate(source, admitted.warnings))
    }

    /// Forgets all that the cells have done, and frees their memory.
    pub fn reset(&mut self) {
        *self = Session::empty(self.options.clone());
        // They fitted the first time.
        _ = self.bind_constants();
    }

    /// Replaces the host's functions. The program's own functions call the new ones too.
    pub fn set_functions(&mut self, functions: impl IntoIterator<Item = HostFunction>) -> Result<(), Error> {
        let mut options = self.options.clone();
        options.functions = Functions::default();
        self.set_options(functions.into_iter().fold(options, Options::function))?;
        self.heap.settings.functions = self.options.functions.clone();
        self.globals.forget_predefined(&mut self.heap);
        Ok(())
    }

    /// Sets the clock, as [`Options::now`] does.
    pub fn set_now(&mut self, time: &str) -> Result<(), Error> {
        self.set_options(self.options.clone().now(time))?;
        self.heap.settings.now = self.options.settings(None).now;
        Ok(())
    }

    fn set_options(&mut self, options: Options) -> Result<(), Error> {
        crate::check("", &options).map(|_| self.options = options)
    }

    fn run_cell(&mut self, source: &str, inputs: &Inputs, cancel: Option<Cancel>) -> Outcome {
        match self.prepare(source, inputs, cancel) {
            Ok(Ready { linked, warnings }) => {
                let ended = vm::run(&mut self.heap, &mut self.scope, linked, &Inputs::new());
                self.conclude(source, ended, warnings)
            }
            Err(refusal) => Outcome::from(refusal).in_cell(self.cells),
        }
    }

    fn prepare(&mut self, source: &str, inputs: &Inputs, cancel: Option<Cancel>) -> Result<Ready, Error> {
        self.cells = self.cells.saturating_add(1);
        let cancel = self.options.start_clock(cancel);
        let admitted = front::admit_cell(source, &self.options, &self.globals.before(&self.heap, inputs))?;
        self.tidy();
        self.heap.begin_cell(cancel, inputs.stdin.clone());
        let mut unit = compile::compile(admitted.tree, Some(&mut self.globals.numbering()));
        unit.cell = Some(Arc::new(Cell { number: self.cells, source: source.into() }));
        let linked = self.link(unit, admitted.legacy, inputs);
        Ok(Ready { linked, warnings: locate(source, admitted.warnings) })
    }

    fn link(&mut self, unit: Unit, legacy: front::Legacy, inputs: &Inputs) -> Faulty<Id<Linked>> {
        let heap = &mut *self.heap;
        // However full the session is, a short cell can start: it may be the `del` that makes room.
        if let Some(most) = self.emergency_limit {
            heap.meter.ration(most + heap.meter.emergency_bytes());
        }
        let linked = self.globals.link(heap, unit, legacy)?;
        if let Some(most) = self.emergency_limit {
            // Half of what is left, so that a cell that takes all it can leaves some for the next.
            heap.meter.ration(heap.meter.held() + most.saturating_sub(heap.meter.held()) / 2);
            self.scope = heap.whole_scope();
        }
        self.globals.bind(heap, inputs).map(|()| linked)
    }

    /// Frees what earlier cells left, at no cost in fuel: the memory limit bounds the work.
    ///
    /// A cell that ran out of memory leaves the session full. The next ones then get a little more than the limit.
    fn tidy(&mut self) {
        let heap = &mut *self.heap;
        if heap.safe_point(&self.scope) || heap.meter.is_nearly_full() {
            heap.meter.suspend_limits();
            // With no limit it cannot fail.
            _ = heap.collect(&mut self.scope, &|_| {}, 0);
            heap.meter.refill(None);
            self.scope = heap.whole_scope();
        }
        let meter = &heap.meter;
        let fresh = meter.held().max(meter.limit(Limit::Memory)).saturating_add(meter.emergency_bytes());
        self.emergency_limit = meter.is_nearly_full().then_some(self.emergency_limit.unwrap_or(fresh));
    }

    fn conclude(&mut self, source: &str, mut ended: vm::Ended, warnings: Vec<Diagnostic>) -> Outcome {
        if let Err(failure) = &mut ended {
            if let Some((_, known)) = &mut failure.missing {
                known.extend(self.globals.bound_names(&self.heap).map(Box::from));
            }
            if let Some(first) = failure.findings.first_mut()
                && first.code == Limit::Memory.name()
            {
                first.hint =
                    Some("build smaller values, and `del` large variables that are no longer needed".into());
            }
        }
        Outcome::of_run(&mut self.heap, ended, source, &self.options, &Inputs::new(), warnings)
            .in_cell(self.cells)
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("options", &self.options)
            .field("cells", &self.cells)
            .finish_non_exhaustive()
    }
}
