//! Any mapping, read as a dict.

use super::attribute::find_now;
use super::consume::items;
use super::dict;
use super::special::{Handler, call_now, handler};
use super::subscript::subscript;
use crate::fault::Result;
use crate::heap::{Dict, Heap, Id, Val};
use crate::lang::Special;

/// A dict itself, or a copy of anything else that has `keys`. Do not change what it returns.
pub(crate) fn as_dict(heap: &mut Heap, mapping: Val) -> Result<Option<Id<Dict>>> {
    if let Handler::Inline(plain) = handler(heap, mapping, Special::Iter)?
        && (plain.as_dict().is_some() || !mapping.has_protocol())
    {
        return Ok(plain.as_dict());
    }
    let Some(keys) = find_now(heap, mapping, "keys")? else { return Ok(None) };
    let keys = call_now(heap, keys, &[]).and_then(|keys| items(heap, keys))?;
    let (copy, mut index) = (heap.new_dict()?, 0);
    while let Some(&key) = heap[keys].get(index) {
        heap.meter.charge(2)?;
        subscript(heap, mapping, key).and_then(|value| dict::insert(heap, copy, key, value))?;
        index += 1;
    }
    Ok(Some(copy))
}
