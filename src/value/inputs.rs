//! The values that a host hands to a run.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Value;

const FEW: usize = 8;

/// Named values, copied into each run as global variables. `strict` can read none of them.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// The first few, which are quicker to search in turn.
    first: Vec<(String, Value)>,
    rest: BTreeMap<String, Value>,
    pub(crate) stdin: Option<Arc<str>>,
}

impl Inputs {
    /// No inputs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets one input. A name that the program does not use is ignored.
    pub fn insert(&mut self, name: impl Into<String>, value: impl Into<Value>) {
        let (name, value) = (name.into(), value.into());
        match self.first.iter().position(|(known, _)| *known == name) {
            Some(index) => self.first[index].1 = value,
            None if self.first.len() < FEW => self.first.push((name, value)),
            None => _ = self.rest.insert(name, value),
        }
    }

    /// The value of an input, to replace in place. That spares a host with many rows a new name for each.
    #[inline]
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.first
            .iter_mut()
            .find_map(|(known, value)| (known == name).then_some(value))
            .or_else(|| self.rest.get_mut(name))
    }

    /// These inputs with one more.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.insert(name, value);
        self
    }

    /// These inputs with a text for `input()` and `sys.stdin`, in place of [`Options::stdin`](crate::Options::stdin).
    #[must_use]
    pub fn with_stdin(mut self, text: impl Into<Arc<str>>) -> Self {
        self.stdin = Some(text.into());
        self
    }

    #[inline]
    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        self.first
            .iter()
            .find_map(|(known, value)| (known == name).then_some(value))
            .or_else(|| self.rest.get(name))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.first.iter().map(|(name, _)| name).chain(self.rest.keys()).map(String::as_str)
    }
}
