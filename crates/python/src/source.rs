//! The code of a call, and its options.

use noexec::{Error, Limit, Limits, Options, Profile};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyMapping, PyString};

use crate::errors;
use crate::world::{Given, World};

/// Gating a source of this many bytes takes well under a millisecond.
const SHORT_SOURCE: usize = 2048;

pub struct Source<'a> {
    pub code: &'a str,
    pub profile: Profile,
    pub entry: Option<&'a str>,
    pub limits: Limits,
    pub markdown: bool,
    pub world: World,
}

impl<'a> Source<'a> {
    pub fn read(
        code: &'a Bound<'_, PyString>,
        profile: &str,
        entry: Option<&'a str>,
        limits: Option<&Bound<'_, PyAny>>,
        markdown: bool,
        world: [Given<'_, '_>; 4],
    ) -> PyResult<Self> {
        let py = code.py();
        let profile = read_profile(py, profile)?;
        let limits = limits.map_or_else(|| Ok(Limits::default()), read_limits)?;
        let world = World::read(world)?;
        let code = code.to_str().map_err(|cause| errors::make(py, "lone_surrogate", (cause,)))?;
        Ok(Source { code, profile, entry, limits, markdown, world })
    }

    /// A program whose every run ends after `timeout` seconds.
    pub fn compile_within(&self, timeout: Option<f64>) -> Result<noexec::Program, Error> {
        noexec::Program::compile(self.code, &self.options(timeout))
    }

    pub fn options(&self, timeout: Option<f64>) -> Options {
        let options = Options::new().profile(self.profile).limits(self.limits).markdown(self.markdown);
        let options = timeout.into_iter().fold(options.clock(noexec_cli::clock), Options::timeout);
        self.entry.into_iter().fold(self.world.add_to(options), Options::entry)
    }

    /// Does work that is linear in the source, letting other threads run if the source is long.
    pub fn gate<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> T + Send) -> T {
        if self.code.len() <= SHORT_SOURCE { work() } else { py.detach(work) }
    }

    /// The keywords that `compile` would need to make the same program again.
    pub fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let limits = PyDict::new(py);
        for &limit in Limit::ALL {
            limits.set_item(limit.name(), self.limits.get(limit))?;
        }
        let keywords = PyDict::new(py);
        keywords.set_item("profile", self.profile.name())?;
        keywords.set_item("entry", self.entry)?;
        keywords.set_item("limits", limits)?;
        keywords.set_item("markdown", self.markdown)?;
        self.world.add_keywords(&keywords)?;
        Ok(keywords)
    }
}

pub fn read_profile(py: Python<'_>, name: &str) -> PyResult<Profile> {
    name.parse().map_err(|error| errors::raise(py, &error))
}

/// What is not a number reads as zero, which the library refuses.
pub fn read_timeout(given: Option<&Bound<'_, PyAny>>) -> Option<f64> {
    given.map(|given| if given.is_instance_of::<PyBool>() { 0.0 } else { given.extract().unwrap_or(0.0) })
}

/// Visits each item of a mapping with str keys. `what` names the argument in errors.
pub fn each_item<'py>(
    what: &str,
    mapping: &Bound<'py, PyAny>,
    mut visit: impl FnMut(&str, Bound<'py, PyAny>) -> PyResult<()>,
) -> PyResult<()> {
    let refuse = |problem: String| errors::request(mapping.py(), format!("`{what}` must {problem}"));
    // A private copy cannot change while it is read, even if converting an item runs Python code.
    let items = if let Ok(dict) = mapping.cast_exact::<PyDict>() {
        dict.copy()?
    } else if let Ok(mapping) = mapping.cast::<PyMapping>() {
        PyDict::from_sequence(mapping.items()?.as_any())?
    } else {
        return Err(refuse(format!("be a mapping, not {}", errors::type_name(mapping))));
    };
    for (key, value) in items {
        let Ok(name) = key.cast::<PyString>() else {
            return Err(refuse(format!("have str keys, not {}", errors::type_name(&key))));
        };
        visit(name.to_str().map_err(|_| refuse("have no lone surrogate in a key".into()))?, value)?;
    }
    Ok(())
}

fn read_limits(given: &Bound<'_, PyAny>) -> PyResult<Limits> {
    let py = given.py();
    let mut limits = Limits::default();
    each_item("limits", given, |name, value| {
        let limit: Limit = name.parse().map_err(|error| errors::raise(py, &error))?;
        if !value.is_none() {
            let message = || format!("limit `{limit}` must be a whole number from 0 to {}", u64::MAX);
            limits = limits.with(limit, whole_number(&value).ok_or_else(|| errors::request(py, message()))?);
        }
        Ok(())
    })?;
    Ok(limits)
}

/// Takes `1e6` too, as a batch request does.
fn whole_number(value: &Bound<'_, PyAny>) -> Option<u64> {
    if value.is_instance_of::<PyBool>() {
        return None;
    }
    let is_whole = |float: &f64| float.fract() == 0.0 && (0.0..u64::MAX as f64).contains(float);
    value.extract().ok().or_else(|| value.extract().ok().filter(is_whole).map(|float| float as u64))
}
