//! Copies plain data out of Python objects. Only exact types pass, since a subclass may behave in ways that
//! its copy would not. `noexec._plain` lists the few others that stand for their plain equivalents.

use std::collections::HashSet;

use noexec::{BigInt, Container, Limit, Limits, Value, ValueBuilder, View};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{
    PyBool, PyBytes, PyComplex, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple,
};

use super::standard::Standard;
use super::{MAX_DEPTH, Part};
use crate::errors;
use crate::interrupt::Pauses;

/// The least that an item takes in a run. Counting it stops a small graph that expands to a huge tree.
const ITEM_BYTES: u64 = 16;
/// The least that a container adds to that.
const CONTAINER_BYTES: u64 = 24;
/// One name among the inputs, with the empty buffers of its value.
const INPUT_BYTES: u64 = 384;
/// On top of the memory limit, so that for small inputs the verdict is the run's own.
const ALLOWANCE: u64 = 1 << 20;
/// Steps of a path that an error shows.
const PATH_STEPS: usize = 8;
const KEY_CHARS: usize = 40;

/// Why an object was not copied.
pub enum Unfit {
    /// The way to the item and what is wrong with it, to follow the object's name: `[3] is of type object`.
    NotData(String),
    TooLarge,
    /// By a signal handler, or by the object itself.
    Raised(PyErr),
}

impl From<PyErr> for Unfit {
    fn from(raised: PyErr) -> Self {
        Unfit::Raised(raised)
    }
}

/// Says whether the object was a float or a small int.
#[inline(always)]
pub fn replace_with_number(place: &mut Value, object: &Bound<'_, PyAny>) -> bool {
    if let Ok(float) = object.cast_exact::<PyFloat>() {
        *place = float.value().into();
    } else if object.is_exact_instance_of::<PyInt>()
        && let Ok(small) = object.extract::<i64>()
    {
        *place = small.into();
    } else {
        return false;
    }
    true
}

/// Copies objects that share one memory limit.
pub struct Intake {
    /// What the objects are, in the plural.
    what: &'static str,
    bytes: u64,
    limit: u64,
    pauses: Pauses,
}

impl Intake {
    #[inline]
    pub fn new(what: &'static str, limits: &Limits) -> Self {
        Intake { what, bytes: 0, limit: limits.get(Limit::Memory), pauses: Pauses::default() }
    }

    /// Has `copy` take the value of one name. An error names it as Python would: `inputs['rows'][3]`.
    #[inline]
    pub fn named<'py, T>(
        &mut self,
        name: &str,
        object: &Bound<'py, PyAny>,
        copy: impl FnOnce(&mut Self, &Bound<'py, PyAny>) -> Result<T, Unfit>,
    ) -> PyResult<T> {
        let py = object.py();
        self.count(py, INPUT_BYTES + name.len() as u64)
            .and_then(|()| copy(self, object))
            .map_err(|unfit| self.raise(py, name, unfit))
    }

    #[inline]
    pub fn value(&mut self, object: &Bound<'_, PyAny>) -> Result<Value, Unfit> {
        let mut number = Value::from(false);
        if replace_with_number(&mut number, object) { Ok(number) } else { self.build(object) }
    }

    pub fn parts(&mut self, object: &Bound<'_, PyAny>, emit: impl FnMut(Part<'_>)) -> Result<(), Unfit> {
        Walk { intake: self, open: Vec::new(), enclosing: HashSet::new(), emit }.visit_all(object)
    }

    fn build(&mut self, object: &Bound<'_, PyAny>) -> Result<Value, Unfit> {
        let mut builder = ValueBuilder::new();
        self.parts(object, |part| part.add_to(&mut builder))?;
        builder.finish().map_err(|error| Unfit::NotData(format!(" cannot be copied: {}", error.message())))
    }

    #[inline]
    fn count(&mut self, py: Python<'_>, bytes: u64) -> Result<(), Unfit> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.limit.saturating_add(ALLOWANCE) {
            return Err(Unfit::TooLarge);
        }
        Ok(self.pauses.step(py)?)
    }

    #[cold]
    fn raise(&self, py: Python<'_>, name: &str, unfit: Unfit) -> PyErr {
        match unfit {
            Unfit::NotData(why) => errors::request(py, format!("{}{}{why}", self.what, subscript(name))),
            Unfit::TooLarge => errors::make(py, "too_large", (self.what, self.limit)),
            Unfit::Raised(raised) => raised,
        }
    }
}

/// One pass over one object.
struct Walk<'a, 'py, Emit> {
    intake: &'a mut Intake,
    open: Vec<Open<'py>>,
    /// The addresses of the open containers.
    enclosing: HashSet<usize>,
    emit: Emit,
}

/// A container's items are taken at once, as another thread might change it during the walk.
struct Open<'py> {
    container: Bound<'py, PyAny>,
    kind: Container,
    items: Vec<Bound<'py, PyAny>>,
    taken: usize,
}

impl<'py, Emit: FnMut(Part<'_>)> Walk<'_, 'py, Emit> {
    fn visit_all(mut self, root: &Bound<'py, PyAny>) -> Result<(), Unfit> {
        self.visit(root)?;
        while let Some(open) = self.open.last_mut() {
            if let Some(item) = open.items.get(open.taken).cloned() {
                open.taken += 1;
                self.visit(&item)?;
            } else {
                self.enclosing.remove(&open.container.as_ptr().addr());
                self.open.pop();
                (self.emit)(Part::Close);
            }
        }
        Ok(())
    }

    fn visit(&mut self, object: &Bound<'py, PyAny>) -> Result<(), Unfit> {
        static EQUIVALENT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        if self.visit_exact(object, object)? {
            return Ok(());
        }
        let equivalent = EQUIVALENT.import(object.py(), "noexec._plain", "equivalent")?;
        let (plain, problem): (Bound<'py, PyAny>, Option<String>) =
            equivalent.call1((object, self.intake.what))?.extract()?;
        match problem {
            None if self.visit_exact(&plain, object)? => Ok(()),
            None => Err(self.refuse(&format!("is of type {}", errors::type_name(object)))),
            Some(problem) => Err(self.refuse(&problem)),
        }
    }

    /// False if the object is of no type that passes. It is `original`, or stands for it.
    fn visit_exact(
        &mut self,
        object: &Bound<'py, PyAny>,
        original: &Bound<'py, PyAny>,
    ) -> Result<bool, Unfit> {
        let (big, standard): (BigInt, Standard);
        let (view, bytes) = if let Ok(float) = object.cast_exact::<PyFloat>() {
            (View::Float(float.value()), 0)
        } else if object.is_exact_instance_of::<PyInt>() {
            if let Ok(small) = object.extract() {
                (View::Int(small), 0)
            } else {
                big = object.extract()?;
                (View::BigInt(&big), big.bits() / 8)
            }
        } else if let Ok(text) = object.cast_exact::<PyString>() {
            let text = text.to_str().map_err(|_| self.refuse("holds a lone surrogate"))?;
            (View::Str(text), text.len() as u64)
        } else if let Ok(flag) = object.cast_exact::<PyBool>() {
            (View::Bool(flag.is_true()), 0)
        } else if object.is_none() {
            (View::None, 0)
        } else if let Some(kind) = container_kind(object) {
            return self.enter(kind, object, original).map(|()| true);
        } else if let Ok(bytes) = object.cast_exact::<PyBytes>() {
            (View::Bytes(bytes.as_bytes()), bytes.as_bytes().len() as u64)
        } else if let Ok(complex) = object.cast_exact::<PyComplex>() {
            (View::Complex(complex.real(), complex.imag()), 0)
        } else if let Some(found) = Standard::read(object)? {
            standard = found;
            (standard.view(), standard.bytes())
        } else {
            return Ok(false);
        };
        self.intake.count(object.py(), bytes)?;
        (self.emit)(Part::Leaf(view));
        Ok(true)
    }

    fn enter(
        &mut self,
        kind: Container,
        object: &Bound<'py, PyAny>,
        original: &Bound<'py, PyAny>,
    ) -> Result<(), Unfit> {
        if !self.enclosing.insert(original.as_ptr().addr()) {
            return Err(self.refuse("is a container that contains itself"));
        }
        if self.open.len() == MAX_DEPTH {
            return Err(self.refuse(&format!("is nested more than {MAX_DEPTH} deep")));
        }
        let width = if kind == Container::Dict { 2 } else { 1 };
        self.intake.count(object.py(), CONTAINER_BYTES + object.len()? as u64 * width * ITEM_BYTES)?;
        let items = match object.cast_exact::<PyDict>() {
            Ok(dict) => dict.iter().flat_map(<[_; 2]>::from).collect(),
            Err(_) => object.try_iter()?.collect::<PyResult<_>>()?,
        };
        self.open.push(Open { container: original.clone(), kind, items, taken: 0 });
        (self.emit)(Part::Open(kind));
        Ok(())
    }

    /// An error about the current item.
    fn refuse(&self, problem: &str) -> Unfit {
        let steps: String = self.open.iter().take(PATH_STEPS).map(Open::step).collect();
        let more = if self.open.len() > PATH_STEPS { "…" } else { "" };
        Unfit::NotData(format!("{steps}{more} {problem}"))
    }
}

impl Open<'_> {
    /// How to get from this container to the item that was taken last.
    fn step(&self) -> String {
        let index = self.taken.saturating_sub(1);
        match self.kind {
            Container::List | Container::Tuple => format!("[{index}]"),
            Container::Dict if index % 2 == 1 => {
                let key = &self.items[index - 1];
                let number = || key.extract::<i64>().map_or("[…]".into(), |number| format!("[{number}]"));
                key.extract().map_or_else(|_| number(), subscript)
            }
            Container::Dict => "[a key]".into(),
            _ => "[a member]".into(),
        }
    }
}

fn subscript(key: &str) -> String {
    format!("[{}]", Value::from(key.chars().take(KEY_CHARS).collect::<String>()).repr())
}

fn container_kind(object: &Bound<'_, PyAny>) -> Option<Container> {
    let kinds = [
        (object.is_exact_instance_of::<PyList>(), Container::List),
        (object.is_exact_instance_of::<PyDict>(), Container::Dict),
        (object.is_exact_instance_of::<PyTuple>(), Container::Tuple),
        (object.is_exact_instance_of::<PySet>(), Container::Set),
        (object.is_exact_instance_of::<PyFrozenSet>(), Container::FrozenSet),
    ];
    kinds.into_iter().find_map(|(matches, kind)| matches.then_some(kind))
}
