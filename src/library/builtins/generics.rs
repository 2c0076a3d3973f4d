//! `list[int]` and `int | float` as values.

use crate::fault::{Fault, Result};
use crate::heap::classes::TYPE;
use crate::heap::{Args, Heap, Table, Val, natives};

pub(super) static TYPE_MEMBERS: Table = natives![of &TYPE;
    method "__or__(other, /)" in Calc => union;
    method "__ror__(other, /)" in Calc => union;
    classmethod "__class_getitem__(item, /)" => class_getitem;
];

fn union(_: &mut Heap, args: &Args) -> Result<Val> {
    if args[0].as_class().is_none() && !matches!(args[0], Val::None) {
        return Ok(Val::NotImplemented);
    }
    Err(Fault::unsupported("a union of types is not supported; use a tuple of types"))
}

/// `__class_getitem__` of a native class.
pub(in crate::library) fn class_getitem(_: &mut Heap, _: &Args) -> Result<Val> {
    Err(Fault::unsupported("a generic type such as list[int] is supported only in an annotation"))
}
