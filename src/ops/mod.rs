//! What operators and protocols do to values.
//!
//! Core values are handled inline, and every other through its class's special methods. A function whose name
//! starts with `begin` returns a `Step`, so the program's code runs off the native stack. The others wait for
//! it, in a VM of their own.

// Each uses only those above it, and a test holds it to that.
mod special;

pub(crate) mod number;

mod protocols;

mod probe;

mod walk;

mod hash;

mod compare;

pub(crate) mod dict;

mod iterate;

mod consume;

pub(crate) mod set;

mod repr;

mod slice;

mod subscript;

pub(crate) mod attribute;

mod mapping;

pub(crate) mod format;

mod contains;

mod arithmetic;

mod sum;

mod sort;

pub(crate) mod transfer;

pub(crate) use arithmetic::{begin_binary, begin_div_mod, begin_in_place, begin_unary, binary};
pub(crate) use arithmetic::{inline_binary, inline_in_place};
pub(crate) use compare::{are_comparable, begin_compare, holds, identity, same};
pub(crate) use consume::{Consumer, consume, consume_after, extend, gather, items};
pub(crate) use contains::{begin_contains, contains, inline_contains, position};
pub(crate) use hash::{hash, hash_identity};
pub(crate) use iterate::{
    advance, advance_inline, advance_pair, counting, is_iterable, is_iterator, iterate, iterate_dict, next,
    next_now, reversed,
};
pub(crate) use iterate::{guarded, skip_ahead, until_stopped};
pub(crate) use mapping::as_dict;
pub(crate) use protocols::{begin_len, index, inline_length, inline_truth, length, slice_bound};
pub(crate) use protocols::{to_index, to_real, truth};
pub(crate) use repr::{
    begin_repr, begin_str, exception_text, guarded_repr, push_repr, push_str, qualified_class_name, repr, str,
};
pub(crate) use slice::Selection;
pub(crate) use sort::sort;
pub(crate) use special::{MAX_SHORTCUTS, check_initializer, is_default, takes_receiver};
pub(crate) use special::{
    bind, call, call_now, call_special, call_with, invoke, is_callable, settle, special,
};
pub(crate) use subscript::{
    begin_delete_subscript, begin_store_repeated, begin_store_subscript, begin_subscript, look_up,
    plain_slice, slice, subscript,
};
pub(crate) use sum::Sum;
