//! Makes native Python objects.

use noexec::{Container, Value, View};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRecursionError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::frozenset::PyFrozenSetBuilder;
use pyo3::types::{PyBytes, PyComplex, PyDict, PyList, PyRange, PySet, PyTuple};

use super::{MAX_DEPTH, Part, parts, standard};
use crate::errors;
use crate::interrupt::Pauses;

#[inline]
pub fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value.view() {
        View::Float(float) => float.into_bound_py_any(py),
        View::Int(int) => int.into_bound_py_any(py),
        view => assemble(py, view),
    }
}

fn assemble<'py>(py: Python<'py>, view: View<'_>) -> PyResult<Bound<'py, PyAny>> {
    let mut assembler = Assembler::new(py);
    parts(view).try_for_each(|part| assembler.add(part))?;
    assembler.finish()
}

/// Builds one object from its parts. They may come from a worker, so any sequence of them is safe to add.
pub struct Assembler<'py> {
    py: Python<'py>,
    open: Vec<Open<'py>>,
    done: Option<Bound<'py, PyAny>>,
    pauses: Pauses,
}

/// A container that is being filled. A list or a dict exists from the start, so that a cycle can point to it.
enum Open<'py> {
    List(Bound<'py, PyList>),
    Dict { dict: Bound<'py, PyDict>, key: Option<Bound<'py, PyAny>> },
    Tuple(Vec<Bound<'py, PyAny>>),
    Set(Bound<'py, PySet>),
    FrozenSet(PyFrozenSetBuilder<'py>),
}

impl<'py> Assembler<'py> {
    pub fn new(py: Python<'py>) -> Self {
        Assembler { py, open: Vec::new(), done: None, pauses: Pauses::default() }
    }

    pub fn add(&mut self, part: Part<'_>) -> PyResult<()> {
        self.pauses.step(self.py)?;
        let added = match part {
            Part::Leaf(view) => self.leaf(view).and_then(|leaf| self.place(leaf)),
            Part::Opaque("ellipsis") => self.place(self.py.Ellipsis().into_bound(self.py)),
            Part::Opaque(type_name) => Err(self.not_data(&format!("an object of type {type_name}"))),
            Part::Open(kind) => self.open(kind),
            Part::Close => self.close().and_then(|container| self.place(container)),
        };
        // CPython compares keys that collide by recursion, under the host's recursion limit.
        added.map_err(|raised| match raised.is_instance_of::<PyRecursionError>(self.py) {
            true => errors::make(self.py, "keys_too_deep", ()),
            false => raised,
        })
    }

    pub fn finish(self) -> PyResult<Bound<'py, PyAny>> {
        self.done.filter(|_| self.open.is_empty()).ok_or_else(malformed)
    }

    fn leaf(&self, view: View<'_>) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        match view {
            View::None => Ok(py.None().into_bound(py)),
            View::Bool(value) => value.into_bound_py_any(py),
            View::Int(value) => value.into_bound_py_any(py),
            View::BigInt(value) => value.into_bound_py_any(py),
            View::Float(value) => value.into_bound_py_any(py),
            View::Complex(re, im) => Ok(PyComplex::from_doubles(py, re, im).into_any()),
            View::Str(value) => value.into_bound_py_any(py),
            View::Bytes(value) => Ok(PyBytes::new(py, value).into_any()),
            View::Range(start, stop, step) => py.get_type::<PyRange>().call1((start, stop, step)),
            View::Cycle(_, up) => self.enclosing(up),
            other => standard::make(py, &other)?
                .ok_or_else(|| self.not_data(&format!("an object of type {}", other.type_name()))),
        }
    }

    fn enclosing(&self, up: usize) -> PyResult<Bound<'py, PyAny>> {
        match self.open.len().checked_sub(up).and_then(|index| self.open.get(index)).ok_or_else(malformed)? {
            Open::List(list) => Ok(list.clone().into_any()),
            Open::Dict { dict, .. } => Ok(dict.clone().into_any()),
            Open::Tuple(_) => Err(self.not_data("a tuple that contains itself")),
            Open::Set(_) | Open::FrozenSet(_) => Err(malformed()),
        }
    }

    fn open(&mut self, kind: Container) -> PyResult<()> {
        if self.open.len() == MAX_DEPTH {
            return Err(malformed());
        }
        self.open.push(match kind {
            Container::List => Open::List(PyList::empty(self.py)),
            Container::Dict => Open::Dict { dict: PyDict::new(self.py), key: None },
            Container::Tuple => Open::Tuple(Vec::new()),
            Container::Set => Open::Set(PySet::empty(self.py)?),
            Container::FrozenSet => Open::FrozenSet(PyFrozenSetBuilder::new(self.py)?),
            _ => return Err(malformed()),
        });
        Ok(())
    }

    fn close(&mut self) -> PyResult<Bound<'py, PyAny>> {
        Ok(match self.open.pop() {
            Some(Open::List(list)) => list.into_any(),
            Some(Open::Dict { dict, key: None }) => dict.into_any(),
            Some(Open::Tuple(items)) => PyTuple::new(self.py, items)?.into_any(),
            Some(Open::Set(set)) => set.into_any(),
            Some(Open::FrozenSet(set)) => set.finalize().into_any(),
            _ => return Err(malformed()),
        })
    }

    fn place(&mut self, item: Bound<'py, PyAny>) -> PyResult<()> {
        match self.open.last_mut() {
            Some(Open::List(list)) => list.append(item)?,
            Some(Open::Dict { dict, key }) => match key.take() {
                Some(key) => dict.set_item(key, item)?,
                None => *key = Some(item),
            },
            Some(Open::Tuple(items)) => items.push(item),
            Some(Open::Set(set)) => set.add(item)?,
            Some(Open::FrozenSet(set)) => set.add(item)?,
            None if self.done.is_some() => return Err(malformed()),
            None => self.done = Some(item),
        }
        Ok(())
    }

    fn not_data(&self, what: &str) -> PyErr {
        errors::make(self.py, "not_data", (what,))
    }
}

fn malformed() -> PyErr {
    PyValueError::new_err("the parts do not make one value")
}
