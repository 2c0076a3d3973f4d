//! The keywords that every way of running code takes, and how each is read.

use std::sync::Arc;

use noexec::{Limit, Limits, Profile};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};

use crate::errors;
use crate::host::{Functions, read_functions};
use crate::settings::Settings;
use crate::value::{each_item, read_named};

/// A keyword as it was passed.
pub type Given<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

pub struct Keywords<'a, 'py> {
    pub py: Python<'py>,
    pub profile: &'a str,
    pub entry: Option<&'a str>,
    pub limits: Given<'a, 'py>,
    pub markdown: bool,
    pub timeout: Given<'a, 'py>,
    pub stdin: Given<'a, 'py>,
    pub now: Given<'a, 'py>,
    pub seed: Given<'a, 'py>,
    pub modules: Given<'a, 'py>,
    pub names: Given<'a, 'py>,
    pub fields: bool,
    pub constants: Given<'a, 'py>,
    pub functions: Given<'a, 'py>,
}

/// Defines a Python function that takes some positional arguments, the [`Keywords`], and then keywords of its own,
/// which default to `None`. Each is a real parameter, so `help` shows it and no dict is built for a call.
macro_rules! with_keywords {
    (
        $(#[doc = $doc:tt])*
        pub fn $name:ident<$py:lifetime>(
            $($first:ident: $first_type:ty),*; $keywords:ident; $($own:ident: $own_type:ty),*
        ) -> $result:ty $body:block
    ) => {
        $(#[doc = $doc])*
        #[pyfunction]
        #[pyo3(signature = (
            $($first,)* *, profile="strict", entry=None, limits=None, markdown=false, $($own=None,)* timeout=None,
            stdin=None, now=None, seed=None, modules=None, names=None, fields=false, constants=None, functions=None
        ))]
        pub fn $name<$py>(
            py: Python<$py>,
            $($first: $first_type,)*
            profile: &str,
            entry: Option<&str>,
            limits: $crate::keywords::Given<'_, $py>,
            markdown: bool,
            $($own: $own_type,)*
            timeout: $crate::keywords::Given<'_, $py>,
            stdin: $crate::keywords::Given<'_, $py>,
            now: $crate::keywords::Given<'_, $py>,
            seed: $crate::keywords::Given<'_, $py>,
            modules: $crate::keywords::Given<'_, $py>,
            names: $crate::keywords::Given<'_, $py>,
            fields: bool,
            constants: $crate::keywords::Given<'_, $py>,
            functions: $crate::keywords::Given<'_, $py>,
        ) -> $result {
            let $keywords = $crate::keywords::Keywords {
                py, profile, entry, limits, markdown, timeout, stdin, now, seed, modules, names, fields, constants,
                functions,
            };
            $body
        }
    };
}
pub(crate) use with_keywords;

impl Keywords<'_, '_> {
    pub fn read(&self) -> PyResult<(Settings, Option<Functions>)> {
        let profile = read_profile(self.py, self.profile)?;
        let limits = read_limits(self.limits)?;
        let (function_names, functions) = self.functions.map(read_functions).transpose()?.unzip();
        let settings = Settings {
            profile,
            entry: self.entry.map(String::from),
            limits,
            markdown: self.markdown,
            timeout: self.timeout.map(read_timeout),
            stdin: read_stdin(self.stdin)?,
            now: self.now.map(read_now).transpose()?,
            seed: self.seed.map(read_seed).transpose()?,
            modules: read_names("`modules`", self.modules)?,
            names: read_names("`names`", self.names)?,
            fields: self.fields,
            constants: read_named("constants", self.constants, &limits)?,
            functions: function_names.unwrap_or_default(),
        };
        Ok((settings, functions))
    }
}

pub fn read_code<'a>(code: &'a Bound<'_, PyString>) -> PyResult<&'a str> {
    code.to_str().map_err(|cause| errors::make(code.py(), "lone_surrogate", (cause,)))
}

pub fn read_profile(py: Python<'_>, name: &str) -> PyResult<Profile> {
    name.parse().map_err(|error| errors::raise(py, &error))
}

pub fn read_limits(given: Given<'_, '_>) -> PyResult<Limits> {
    let mut limits = Limits::default();
    let Some(given) = given else { return Ok(limits) };
    let py = given.py();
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

pub fn read_stdin(given: Given<'_, '_>) -> PyResult<Option<Arc<str>>> {
    given.map(|given| text("`stdin`", given).map(Arc::from)).transpose()
}

pub fn read_now(given: &Bound<'_, PyAny>) -> PyResult<String> {
    if given.is_instance_of::<PyString>() {
        text("`now`", given).map(String::from)
    } else if given.is_instance(&given.py().import("datetime")?.getattr("datetime")?)? {
        given.call_method0("isoformat")?.extract()
    } else {
        Err(refuse("`now`", "a str or a datetime", given))
    }
}

/// What is not a number reads as zero, which the library refuses.
fn read_timeout(given: &Bound<'_, PyAny>) -> f64 {
    if given.is_instance_of::<PyBool>() { 0.0 } else { given.extract().unwrap_or(0.0) }
}

fn read_seed(given: &Bound<'_, PyAny>) -> PyResult<i64> {
    let seed = given.extract().ok().filter(|_| !given.is_instance_of::<PyBool>());
    seed.ok_or_else(|| {
        errors::request(given.py(), "`seed` must be an int that fits 64 bits with a sign".into())
    })
}

fn read_names(what: &str, given: Given<'_, '_>) -> PyResult<Option<Vec<String>>> {
    let Some(given) = given else { return Ok(None) };
    let names = given.try_iter().ok().filter(|_| !given.is_instance_of::<PyString>() && given.len().is_ok());
    let names = names.ok_or_else(|| refuse(what, "a collection of names", given))?;
    let each = format!("each of {what}");
    names.map(|name| text(&each, &name?).map(String::from)).collect::<PyResult<_>>().map(Some)
}

/// Takes `1e6` too, as a batch request does.
fn whole_number(value: &Bound<'_, PyAny>) -> Option<u64> {
    if value.is_instance_of::<PyBool>() {
        return None;
    }
    let is_whole = |float: &f64| float.fract() == 0.0 && (0.0..u64::MAX as f64).contains(float);
    value.extract().ok().or_else(|| value.extract().ok().filter(is_whole).map(|float| float as u64))
}

fn text<'a>(what: &str, given: &'a Bound<'_, PyAny>) -> PyResult<&'a str> {
    let text = given.cast::<PyString>().map_err(|_| refuse(what, "a str", given))?;
    text.to_str().map_err(|_| errors::request(given.py(), format!("{what} holds a lone surrogate")))
}

pub fn refuse(what: &str, wanted: &str, given: &Bound<'_, PyAny>) -> PyErr {
    errors::request(given.py(), format!("{what} must be {wanted}, not {}", errors::type_name(given)))
}
