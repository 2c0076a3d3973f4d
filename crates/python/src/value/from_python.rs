//! Copies plain data out of Python objects. Only the exact builtin types pass, since a subclass may
//! behave in ways that its copy would not.

use std::collections::HashSet;

use noexec::{BigInt, Container, Inputs, Limit, Limits, ValueBuilder, View};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyBytes, PyComplex, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple,
};

use super::{MAX_DEPTH, Part};
use crate::errors;
use crate::interrupt::Pauses;
use crate::source::each_item;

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
const PLAIN_DATA: &str = "None, bool, int, float, complex, str, bytes, list, tuple, set, frozenset and dict";

pub fn read_inputs(given: Option<&Bound<'_, PyAny>>, limits: &Limits) -> PyResult<Inputs> {
    let mut inputs = Inputs::new();
    let Some(given) = given else { return Ok(inputs) };
    walk_inputs(given, limits, |name, walk| {
        let mut builder = ValueBuilder::new();
        walk.each_part(|part| part.add_to(&mut builder))?;
        inputs.insert(name, builder.finish().map_err(|error| errors::raise(given.py(), &error))?);
        Ok(())
    })?;
    Ok(inputs)
}

/// Visits each input with its name.
pub fn walk_inputs<'py>(
    given: &Bound<'py, PyAny>,
    limits: &Limits,
    mut visit: impl FnMut(&str, Walk<'_, 'py>) -> PyResult<()>,
) -> PyResult<()> {
    let (limit, mut bytes) = (limits.get(Limit::Memory), 0);
    let mut pauses = Pauses::default();
    each_item("inputs", given, |name, root| {
        let mut walk = Walk { name, root, open: Vec::new(), bytes: &mut bytes, limit, pauses: &mut pauses };
        walk.count(INPUT_BYTES + name.len() as u64)?;
        visit(name, walk)
    })
}

/// One pass over one input.
pub struct Walk<'a, 'py> {
    name: &'a str,
    root: Bound<'py, PyAny>,
    open: Vec<Open<'py>>,
    /// The size of all inputs so far.
    bytes: &'a mut u64,
    limit: u64,
    pauses: &'a mut Pauses,
}

/// A container's items are taken at once, as another thread might change it during the walk.
struct Open<'py> {
    kind: Container,
    items: Vec<Bound<'py, PyAny>>,
    taken: usize,
}

impl<'py> Walk<'_, 'py> {
    pub fn each_part(mut self, mut emit: impl FnMut(Part<'_>)) -> PyResult<()> {
        let root = self.root.clone();
        if self.scalar(&root, &mut emit)? {
            return Ok(());
        }
        self.enter(&root, &mut emit)?;
        let mut enclosing = Ancestors::default();
        enclosing.push(&root);
        while let Some(open) = self.open.last_mut() {
            let Some(item) = open.items.get(open.taken).cloned() else {
                self.open.pop();
                enclosing.pop();
                emit(Part::Close);
                continue;
            };
            open.taken += 1;
            if !self.scalar(&item, &mut emit)? {
                if !enclosing.push(&item) {
                    return Err(self.refuse("is a container that contains itself"));
                }
                self.enter(&item, &mut emit)?;
            }
        }
        Ok(())
    }

    /// Emits the object if it is a scalar, and says whether it was.
    fn scalar(&mut self, object: &Bound<'py, PyAny>, emit: &mut impl FnMut(Part<'_>)) -> PyResult<bool> {
        let big: BigInt;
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
        } else if let Ok(bytes) = object.cast_exact::<PyBytes>() {
            (View::Bytes(bytes.as_bytes()), bytes.as_bytes().len() as u64)
        } else if let Ok(complex) = object.cast_exact::<PyComplex>() {
            (View::Complex(complex.real(), complex.imag()), 0)
        } else {
            return Ok(false);
        };
        self.count(bytes)?;
        emit(Part::Leaf(view));
        Ok(true)
    }

    fn enter(&mut self, object: &Bound<'py, PyAny>, emit: &mut impl FnMut(Part<'_>)) -> PyResult<()> {
        let Some(kind) = container_kind(object) else {
            let found = errors::type_name(object);
            return Err(self.refuse(&format!("is of type {found}; inputs hold only {PLAIN_DATA}")));
        };
        if self.open.len() == MAX_DEPTH {
            return Err(self.refuse(&format!("is nested more than {MAX_DEPTH} deep")));
        }
        let width = if kind == Container::Dict { 2 } else { 1 };
        self.count(CONTAINER_BYTES + object.len()? as u64 * width * ITEM_BYTES)?;
        let items = match object.cast_exact::<PyDict>() {
            Ok(dict) => dict.iter().flat_map(<[_; 2]>::from).collect(),
            Err(_) => object.try_iter()?.collect::<PyResult<_>>()?,
        };
        self.open.push(Open { kind, items, taken: 0 });
        emit(Part::Open(kind));
        Ok(())
    }

    fn count(&mut self, bytes: u64) -> PyResult<()> {
        *self.bytes = self.bytes.saturating_add(bytes);
        if *self.bytes > self.limit.saturating_add(ALLOWANCE) {
            return Err(errors::make(self.root.py(), "inputs_too_large", (self.limit,)));
        }
        self.pauses.step(self.root.py())
    }

    /// An error about the current item, which it names as Python would: `inputs['rows'][3]`.
    fn refuse(&self, problem: &str) -> PyErr {
        let steps: String = self.open.iter().take(PATH_STEPS).map(Open::step).collect();
        let more = if self.open.len() > PATH_STEPS { "…" } else { "" };
        errors::request(self.root.py(), format!("inputs{}{steps}{more} {problem}", subscript(self.name)))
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
    format!("[{}]", noexec::Value::from(key.chars().take(KEY_CHARS).collect::<String>()).repr())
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

/// The addresses of the open containers.
#[derive(Default)]
struct Ancestors {
    in_order: Vec<usize>,
    all: HashSet<usize>,
}

impl Ancestors {
    /// False if the container is open already.
    fn push(&mut self, container: &Bound<'_, PyAny>) -> bool {
        let address = container.as_ptr().addr();
        self.in_order.push(address);
        self.all.insert(address)
    }

    fn pop(&mut self) {
        if let Some(address) = self.in_order.pop() {
            self.all.remove(&address);
        }
    }
}
