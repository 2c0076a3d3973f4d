//! Mappings of names to values: `inputs` and `constants`.

use noexec::{Inputs, Limits, Value};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyString};

use super::Intake;
use crate::errors;
use crate::keywords::Given;

pub type Named = Vec<(String, Value)>;

/// `what` is the keyword that held the mapping.
pub fn read_named(what: &'static str, given: Given<'_, '_>, limits: &Limits) -> PyResult<Named> {
    let mut named = Named::new();
    let Some(given) = given else { return Ok(named) };
    let mut intake = Intake::new(what, limits);
    each_item(what, given, |name, object| {
        named.push((name.into(), intake.named(name, &object, Intake::value)?));
        Ok(())
    })?;
    Ok(named)
}

pub fn to_inputs(named: Named) -> Inputs {
    named.into_iter().fold(Inputs::new(), |inputs, (name, value)| inputs.with(name, value))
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
