//! What operators and protocols do to values.
//!
//! An operation that runs out of memory is tried again after a collection. So each one reserves before it
//! changes anything, or makes only changes that are harmless to repeat.

mod arithmetic;
mod compare;
mod contains;
pub(crate) mod dict;
pub(crate) mod format;
mod hash;
mod iterate;
pub(crate) mod number;
mod protocols;
mod repr;
pub(crate) mod set;
mod slice;
mod sort;
mod subscript;
pub(crate) mod transfer;
mod views;
mod walk;

pub(crate) use arithmetic::{binary, in_place, unary};
pub(crate) use compare::{compare, order, same};
pub(crate) use contains::{contains, position, range_index};
pub(crate) use hash::hash;
pub(crate) use iterate::{Next, advance, is_iterable, items, iterate, reversed};
pub(crate) use protocols::{index, length, slice_bound, truth, wide_index};
pub(crate) use repr::{push_repr, push_str, repr, str};
pub(crate) use sort::sort;
pub(crate) use subscript::{delete_subscript, store_subscript, subscript};

/// Levels of containers that comparing, hashing or printing goes through before `RecursionError`.
const MAX_DATA_DEPTH: usize = 10_000;
