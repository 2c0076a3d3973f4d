//! A compiled program's inputs: of each row, only what the program uses is converted.

use std::collections::{HashMap, HashSet};

use noexec::{Inputs, Limits};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyString, PyTuple};

use crate::keywords::refuse;
use crate::value::{Intake, replace_with_number};

/// Keys of a row that are offered as a "did you mean".
const MAX_SUGGESTIONS: usize = 1000;

/// One name that a program uses.
pub struct Column {
    name: String,
    key: Py<PyString>,
    /// The program has no other meaning for it.
    is_required: bool,
}

pub fn columns(py: Python<'_>, program: &noexec::Program) -> Vec<Column> {
    let required: HashSet<_> = program.names().collect();
    let column = |name: &str| Column {
        name: name.into(),
        // Interned names are never freed, and these are a customer's text.
        key: PyString::new(py, name).unbind(),
        is_required: required.contains(name),
    };
    program.uses().map(column).collect()
}

/// Converts one row after another into the same [`Inputs`].
pub struct Reader<'a> {
    columns: &'a [Column],
    /// Empty, or the object to ask a dict for in place of each column's own key.
    adopted: Vec<Py<PyString>>,
    limits: &'a Limits,
    pub inputs: Inputs,
}

impl<'a> Reader<'a> {
    pub fn new(columns: &'a [Column], limits: &'a Limits) -> Self {
        Reader { columns, adopted: Vec::new(), limits, inputs: Inputs::new() }
    }

    /// Rows from one source mostly share their keys, and a dict finds its very own key without comparing text.
    pub fn adopt_keys(&mut self, row: &Bound<'_, PyAny>) {
        let Ok(dict) = row.cast_exact::<PyDict>() else { return };
        let keys: HashMap<_, _> = (dict.iter().take(MAX_SUGGESTIONS))
            .filter_map(|(key, _)| key.cast_into_exact::<PyString>().ok())
            .filter_map(|key| Some((key.to_cow().ok()?.into_owned(), key.unbind())))
            .collect();
        let key_of = |column: &Column| keys.get(&column.name).unwrap_or(&column.key).clone_ref(row.py());
        self.adopted = self.columns.iter().map(key_of).collect();
    }

    pub fn read_mapping(&mut self, row: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = row.py();
        let is_whole = if let Ok(dict) = row.cast_exact::<PyDict>() {
            let adopted = std::mem::take(&mut self.adopted);
            let is_whole =
                self.read(|index, column| dict.get_item(adopted.get(index).unwrap_or(&column.key).bind(py)));
            self.adopted = adopted;
            is_whole?
        } else {
            let mapping = row.cast::<PyMapping>().map_err(|_| refuse("`inputs`", "a mapping", row))?;
            // Asking first keeps a `defaultdict` from making the key up.
            self.read(|_, Column { key, .. }| {
                mapping.contains(key)?.then(|| mapping.get_item(key)).transpose()
            })?
        };
        if is_whole { Ok(()) } else { self.add_suggestions(row) }
    }

    /// `places` has each column's index in the tuple, if it is there. `header` names all of a table's columns.
    pub fn read_tuple(
        &mut self,
        row: &Bound<'_, PyTuple>,
        places: &[Option<usize>],
        header: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let is_whole = self.read(|index, _| places[index].map(|place| row.get_item(place)).transpose())?;
        if is_whole { Ok(()) } else { self.add_suggestions(header) }
    }

    /// Says whether every required input was there.
    #[inline]
    fn read<'py>(
        &mut self,
        get: impl Fn(usize, &Column) -> PyResult<Option<Bound<'py, PyAny>>>,
    ) -> PyResult<bool> {
        let (mut intake, mut is_whole) = (Intake::new("inputs", self.limits), true);
        for (index, column) in self.columns.iter().enumerate() {
            let object = get(index, column)?;
            if let Some((object, place)) = object.as_ref().zip(self.inputs.get_mut(&column.name))
                && replace_with_number(place, object)
            {
                continue;
            }
            let value = object.map(|object| intake.named(&column.name, &object, Intake::value));
            match (value.transpose()?, self.inputs.get_mut(&column.name)) {
                (Some(value), Some(place)) => *place = value,
                (Some(value), None) => self.inputs.insert(&column.name, value),
                (None, None) => is_whole &= !column.is_required,
                (None, Some(_)) => {
                    self.inputs = Inputs::new();
                    return self.read(get);
                }
            }
        }
        Ok(is_whole)
    }

    /// The other keys get a placeholder, which the program never reads and a `NameError` can suggest.
    #[cold]
    fn add_suggestions(&mut self, keys: &Bound<'_, PyAny>) -> PyResult<()> {
        let mut inputs = Inputs::new();
        for key in keys.try_iter()?.take(MAX_SUGGESTIONS) {
            if let Ok(name) = key?.extract::<String>() {
                inputs.insert(name, ());
            }
        }
        for Column { name, .. } in self.columns {
            if let Some(value) = self.inputs.get_mut(name) {
                inputs.insert(name, std::mem::replace(value, ().into()));
            }
        }
        self.inputs = inputs;
        Ok(())
    }
}
