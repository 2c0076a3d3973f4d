//! The arguments of a call to a builtin, checked with CPython's messages.
//!
//! CPython has several ways to check arguments, each with its own wording. Use the one that it uses.

use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Str, Val};

#[derive(Clone, Copy)]
pub(crate) struct Args<'a> {
    pub positional: &'a [Val],
    /// No name occurs twice.
    pub keywords: &'a [(Id<Str>, Val)],
}

/// The parameters of a builtin that takes keywords.
pub(crate) struct Parameters<const N: usize> {
    /// The function as messages name it, such as `round`.
    pub function: &'static str,
    /// An empty name is positional-only.
    pub names: [&'static str; N],
    /// How many of the first are required.
    pub required: usize,
    /// How many of the first can be passed by position.
    pub positional: usize,
}

pub(crate) fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

#[cold]
fn wrong_count(function: &str, required: usize, most: usize, given: usize) -> Fault {
    let (bound, count) = if given < required { ("at least ", required) } else { ("at most ", most) };
    let bound = if required == most { "" } else { bound };
    let name = function.rsplit('.').next().unwrap_or(function);
    Fault::type_error(format!("{name} expected {bound}{count} argument{}, got {given}", plural(count)))
}

#[cold]
fn takes(function: &str, what: &str, given: Option<usize>) -> Fault {
    let given = given.map(|count| format!(" ({count} given)")).unwrap_or_default();
    Fault::type_error(format!("{function}() takes {what}{given}"))
}

impl<'a> Args<'a> {
    pub fn of(positional: &'a [Val]) -> Self {
        Args { positional, keywords: &[] }
    }

    /// "list.append() takes no keyword arguments".
    #[inline]
    pub fn no_keywords(self, function: &str) -> Result<&'a [Val]> {
        if self.keywords.is_empty() {
            return Ok(self.positional);
        }
        Err(takes(function, "no keyword arguments", None))
    }

    /// "list.clear() takes no arguments (1 given)".
    #[inline]
    pub fn none(self, function: &str) -> Result<()> {
        match self.no_keywords(function)?.len() {
            0 => Ok(()),
            given => Err(takes(function, "no arguments", Some(given))),
        }
    }

    /// "len() takes exactly one argument (2 given)".
    #[inline]
    pub fn one(self, function: &str) -> Result<Val> {
        match *self.no_keywords(function)? {
            [only] => Ok(only),
            ref given => Err(takes(function, "exactly one argument", Some(given.len()))),
        }
    }

    /// From `required` to `N` positional arguments: "get expected at least 1 argument, got 0".
    /// `function` may be qualified, like `dict.get`.
    #[inline(always)]
    pub fn up_to<const N: usize>(self, function: &str, required: usize) -> Result<[Option<Val>; N]> {
        let given = self.no_keywords(function)?;
        if (required..=N).contains(&given.len()) {
            return Ok(std::array::from_fn(|index| given.get(index).copied()));
        }
        Err(wrong_count(function, required, N, given.len()))
    }

    /// "divmod expected 2 arguments, got 1".
    #[inline]
    pub fn exactly<const N: usize>(self, function: &str) -> Result<[Val; N]> {
        Ok(self.up_to::<N>(function, N)?.map(Option::unwrap_or_default))
    }

    /// Matches arguments to parameters. The required ones are always `Some`.
    #[inline(always)]
    pub fn bind<const N: usize>(self, heap: &Heap, parameters: &Parameters<N>) -> Result<[Option<Val>; N]> {
        let mut bound = std::array::from_fn(|index| self.positional.get(index).copied());
        let Parameters { function, ref names, required, positional } = *parameters;
        if !self.keywords.is_empty() || !(required..=positional).contains(&self.positional.len()) {
            self.check_counts(function, names, required, positional)?;
            self.bind_keywords(heap, function, names, required, &mut bound)?;
        }
        Ok(bound)
    }

    fn check_counts(self, function: &str, names: &[&str], required: usize, positional: usize) -> Result<()> {
        let (given, total) = (self.positional.len(), self.positional.len() + self.keywords.len());
        let unnamed = names.iter().take(required).filter(|name| name.is_empty()).count();
        let takes = |bound: &str, count: usize, kind: &str, given: usize| {
            Err(Fault::type_error(format!(
                "{function}() takes {bound} {count} {kind}argument{} ({given} given)",
                plural(count)
            )))
        };
        if total > names.len() {
            takes("at most", names.len(), if given == 0 { "keyword " } else { "" }, total)
        } else if given > 0 && positional == 0 {
            Err(Fault::type_error(format!("{function}() takes no positional arguments")))
        } else if given > positional {
            takes(if required < positional { "at most" } else { "exactly" }, positional, "positional ", given)
        } else if given < unnamed {
            takes(if unnamed < positional { "at least" } else { "exactly" }, unnamed, "positional ", given)
        } else {
            Ok(())
        }
    }

    fn bind_keywords(
        self,
        heap: &Heap,
        function: &str,
        names: &[&str],
        required: usize,
        bound: &mut [Option<Val>],
    ) -> Result<()> {
        heap.meter.charge(4 * self.keywords.len() as u64)?;
        let place = |keyword| names.iter().position(|name| !name.is_empty() && *name == heap.str(keyword));
        let (mut repeated, mut unknown) = (None, None);
        for &(keyword, value) in self.keywords {
            match place(keyword) {
                Some(index) if index < self.positional.len() => {
                    repeated = Some(repeated.unwrap_or(index).min(index))
                }
                Some(index) => bound[index] = Some(value),
                None => unknown = unknown.or(Some(keyword)),
            }
        }
        let message = if let Some(index) = bound[..required].iter().position(Option::is_none) {
            format!("{function}() missing required argument '{}' (pos {})", names[index], index + 1)
        } else if let Some(index) = repeated {
            format!(
                "argument for {function}() given by name ('{}') and position ({})",
                names[index],
                index + 1
            )
        } else if let Some(keyword) = unknown {
            return Err(super::unexpected_keyword(heap, function, keyword, names.iter().copied()));
        } else {
            return Ok(());
        };
        Err(Fault::type_error(message))
    }
}
