//! A method call on a str or bytes, and the checks of its arguments.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Id, Str, Val};
use crate::ops::format::{Textual, ssize};

pub(super) struct TextMethod<'a, T: Textual + ?Sized> {
    pub heap: &'a mut Heap,
    /// The receiver.
    pub id: Id<T::Object>,
    pub args: &'a Args<'a>,
}

impl<'a, T: Textual + ?Sized> TextMethod<'a, T> {
    #[inline]
    pub fn new(heap: &'a mut Heap, args: &'a Args<'a>) -> Self {
        heap.meter.charge_later(2);
        TextMethod { heap, id: T::id(args.this).unwrap_or_default(), args }
    }

    #[inline]
    pub fn text(&self) -> &T {
        T::read(self.heap, self.id)
    }

    /// An argument of the receiver's class. `label` is what str's message calls it, such as `argument 1`.
    pub fn like_receiver(&self, value: Val, label: &str) -> Result<Id<T::Object>> {
        if T::IS_UNICODE {
            str_argument(self.heap, self.args.member.name, label, value)?;
        }
        T::expect(self.heap, value)
    }

    /// The most times to do something, where a negative number or none means no limit.
    pub fn at_most(&self, count: Option<Val>) -> Result<u64> {
        count.map_or(Ok(u64::MAX), |count| Ok(u64::try_from(ssize(self.heap, count)?).unwrap_or(u64::MAX)))
    }
}

pub(in crate::library) fn str_argument(
    heap: &Heap,
    function: &str,
    label: &str,
    value: Val,
) -> Result<Id<Str>> {
    str::id(heap.plain(value)).ok_or_else(|| bad_argument(heap, function, label, "str", value))
}

/// "find() argument 1 must be str, not None".
pub(super) fn bad_argument(heap: &Heap, function: &str, label: &str, wanted: &str, value: Val) -> Fault {
    let class = if let Val::None = value { "None" } else { heap.type_name(value) };
    Fault::type_error(format!("{function}() {label} must be {wanted}, not {class}"))
}
