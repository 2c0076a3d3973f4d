//! The options of a call, as data that a pickle can hold and a worker can be sent.

use std::sync::Arc;

use noexec::{HostCall, HostFunction, HostReply, Limit, Limits, Options, Profile};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::value::{Named, to_inputs, to_python};

/// Gating a source of this many bytes takes well under a millisecond.
const SHORT_SOURCE: usize = 2048;

/// What calls the host's function of a name.
pub type Body = fn(&str, HostCall) -> HostReply;

#[derive(Clone, Default)]
pub struct Settings {
    pub profile: Profile,
    pub entry: Option<String>,
    pub limits: Limits,
    pub markdown: bool,
    pub timeout: Option<f64>,
    pub stdin: Option<Arc<str>>,
    pub now: Option<String>,
    pub seed: Option<i64>,
    pub modules: Option<Vec<String>>,
    pub names: Option<Vec<String>>,
    pub fields: bool,
    pub constants: Named,
    pub functions: Vec<String>,
}

impl Settings {
    pub fn options(&self, body: Body) -> Options {
        let options = Options::new().profile(self.profile).limits(self.limits).markdown(self.markdown);
        let mut options = options.fields(self.fields).clock(noexec_cli::clock);
        // Most calls set few of these, and moving `Options` through a fold for each would show in their time.
        macro_rules! apply {
            ($($field:ident),*) => {$(
                if let Some(given) = &self.$field {
                    options = options.$field(given.to_owned());
                }
            )*};
        }
        apply!(entry, timeout, stdin, now, seed, modules, names);
        if !self.constants.is_empty() {
            options = options.constants(to_inputs(self.constants.clone()));
        }
        host_functions(&self.functions, body).fold(options, Options::function)
    }

    /// The keywords that `compile` would need to make the same program again.
    pub fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (keywords, limits, constants) = (PyDict::new(py), PyDict::new(py), PyDict::new(py));
        for &limit in Limit::ALL {
            limits.set_item(limit.name(), self.limits.get(limit))?;
        }
        for (name, value) in &self.constants {
            constants.set_item(name, to_python(py, value)?)?;
        }
        keywords.set_item("profile", self.profile.name())?;
        keywords.set_item("entry", &self.entry)?;
        keywords.set_item("limits", limits)?;
        keywords.set_item("markdown", self.markdown)?;
        keywords.set_item("timeout", self.timeout)?;
        keywords.set_item("stdin", self.stdin.as_deref())?;
        keywords.set_item("now", &self.now)?;
        keywords.set_item("seed", self.seed)?;
        keywords.set_item("modules", &self.modules)?;
        keywords.set_item("names", &self.names)?;
        keywords.set_item("fields", self.fields)?;
        keywords.set_item("constants", constants)?;
        Ok(keywords)
    }
}

pub fn host_functions(names: &[String], body: Body) -> impl Iterator<Item = HostFunction> {
    names.iter().cloned().map(move |name| HostFunction::new(&name.clone(), move |call| body(&name, call)))
}

/// Does work that is linear in the source, letting other threads run if the source is long.
pub fn gate<T: Send>(py: Python<'_>, code: &str, work: impl FnOnce() -> T + Send) -> T {
    if code.len() <= SHORT_SOURCE { work() } else { py.detach(work) }
}
