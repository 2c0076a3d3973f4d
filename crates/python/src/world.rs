//! The options that say what a program finds around it: `stdin`, `now`, `seed` and `modules`.

use std::sync::Arc;

use noexec::Options;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};

use crate::errors;

/// A keyword as it was passed.
pub type Given<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

#[derive(Clone, Default)]
pub struct World {
    pub stdin: Option<Arc<str>>,
    pub now: Option<String>,
    pub seed: Option<i64>,
    pub modules: Option<Vec<String>>,
}

impl World {
    pub fn read([stdin, now, seed, modules]: [Given<'_, '_>; 4]) -> PyResult<Self> {
        Ok(World {
            stdin: read_stdin(stdin)?,
            now: now.map(read_now).transpose()?,
            seed: seed.map(read_seed).transpose()?,
            modules: modules.map(read_modules).transpose()?,
        })
    }

    pub fn add_to(&self, options: Options) -> Options {
        let options = self.stdin.iter().cloned().fold(options, Options::stdin);
        let options = self.now.iter().fold(options, Options::now);
        let options = self.seed.into_iter().fold(options, Options::seed);
        self.modules.iter().fold(options, Options::modules)
    }

    pub fn add_keywords(&self, keywords: &Bound<'_, PyDict>) -> PyResult<()> {
        keywords.set_item("stdin", self.stdin.as_deref())?;
        keywords.set_item("now", &self.now)?;
        keywords.set_item("seed", self.seed)?;
        keywords.set_item("modules", &self.modules)
    }
}

fn refuse(what: &str, wanted: &str, given: &Bound<'_, PyAny>) -> PyErr {
    errors::request(given.py(), format!("{what} must be {wanted}, not {}", errors::type_name(given)))
}

fn text<'a>(what: &str, given: &'a Bound<'_, PyAny>) -> PyResult<&'a str> {
    let text = given.cast::<PyString>().map_err(|_| refuse(what, "a str", given))?;
    text.to_str().map_err(|_| errors::request(given.py(), format!("{what} holds a lone surrogate")))
}

pub fn read_stdin(given: Given<'_, '_>) -> PyResult<Option<Arc<str>>> {
    given.map(|given| text("`stdin`", given).map(Arc::from)).transpose()
}

fn read_now(given: &Bound<'_, PyAny>) -> PyResult<String> {
    if given.is_instance_of::<PyString>() {
        text("`now`", given).map(String::from)
    } else if given.is_instance(&given.py().import("datetime")?.getattr("datetime")?)? {
        given.call_method0("isoformat")?.extract()
    } else {
        Err(refuse("`now`", "a str or a datetime", given))
    }
}

fn read_seed(given: &Bound<'_, PyAny>) -> PyResult<i64> {
    let seed = given.extract().ok().filter(|_| !given.is_instance_of::<PyBool>());
    seed.ok_or_else(|| {
        errors::request(given.py(), "`seed` must be an int that fits 64 bits with a sign".into())
    })
}

fn read_modules(given: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    let names = given.try_iter().ok().filter(|_| !given.is_instance_of::<PyString>() && given.len().is_ok());
    let names = names.ok_or_else(|| refuse("`modules`", "a collection of names", given))?;
    names.map(|name| text("each of `modules`", &name?).map(String::from)).collect()
}
