//! A method call on a str or bytes, and the checks of its arguments.

use crate::builtins::{Args, Parameters};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Str, Val};
use crate::lang::Method;
use crate::ops::format::{Textual, ssize};

pub(super) struct Call<'a, T: Textual + ?Sized> {
    pub heap: &'a mut Heap,
    /// The receiver.
    pub id: Id<T::Object>,
    pub method: Method,
    pub args: Args<'a>,
}

impl<'a, T: Textual + ?Sized> Call<'a, T> {
    #[inline]
    pub fn text(&self) -> &T {
        T::read(self.heap, self.id)
    }

    pub fn no_arguments(&self) -> Result<()> {
        self.checked(Args::none)
    }

    pub fn one_argument(&self) -> Result<Val> {
        self.checked(Args::one)
    }

    /// One required argument, and then optional ones, all positional.
    pub fn arguments<const N: usize>(&self) -> Result<(Val, [Option<Val>; N])> {
        let given = self.checked(|args, name| args.up_to::<N>(name, 1))?;
        Ok((given[0].unwrap_or_default(), given))
    }

    /// Optional arguments that can be keywords.
    pub fn keywords<const N: usize>(&self, names: [&'static str; N]) -> Result<[Option<Val>; N]> {
        self.args
            .bind(self.heap, &Parameters { function: self.method.name(), names, required: 0, positional: N })
    }

    /// Builds the method's full name only if the check fails and its message needs it.
    #[inline]
    pub fn checked<R>(&self, check: impl Fn(Args<'a>, &str) -> Result<R>) -> Result<R> {
        check(self.args, "").or_else(|_| check(self.args, &format!("{}.{}", T::CLASS, self.method.name())))
    }

    /// An argument of the receiver's class. `label` is what str's message calls it, such as `argument 1`.
    pub fn like_receiver(&self, value: Val, label: &str) -> Result<Id<T::Object>> {
        if T::IS_UNICODE {
            str_argument(self.heap, self.method.name(), label, value)?;
        }
        T::expect(self.heap, value)
    }

    /// The most times to do something, where a negative number or none means no limit.
    pub fn at_most(&self, count: Option<Val>) -> Result<u64> {
        count.map_or(Ok(u64::MAX), |count| Ok(u64::try_from(ssize(self.heap, count)?).unwrap_or(u64::MAX)))
    }
}

pub(super) fn str_argument(heap: &Heap, function: &str, label: &str, value: Val) -> Result<Id<Str>> {
    str::id(value).ok_or_else(|| bad_argument(heap, function, label, "str", value))
}

/// "find() argument 1 must be str, not None".
pub(super) fn bad_argument(heap: &Heap, function: &str, label: &str, wanted: &str, value: Val) -> Fault {
    let class = if let Val::None = value { "None" } else { heap.type_name(value) };
    Fault::type_error(format!("{function}() {label} must be {wanted}, not {class}"))
}

/// An optional argument for which `None` means the default.
pub(super) fn unless_none(argument: Option<Val>) -> Option<Val> {
    argument.filter(|value| !matches!(value, Val::None))
}
