//! A dict as a queue, for `OrderedDict` and `lru_cache`.

use crate::fault::Result;
use crate::heap::{Dict, Heap, Id, Val};

/// The position of the first entry.
///
/// So that each search need not pass all the removed entries again, the first of those keeps the last answer as its
/// value. The dict drops that entry whenever it moves the others or reuses their positions.
pub(in crate::library) fn first_position(heap: &mut Heap, dict: Id<Dict>) -> Result<Option<usize>> {
    let (dict, meter) = heap.edit(dict);
    let Some(start) = dict.positions().first() else { return Ok(None) };
    if !start.key.is_unbound() {
        return Ok(Some(0));
    }
    let mut after = start.value.small_int().unwrap_or(0) as usize;
    let first = dict.next_entry(meter, &mut after)?.map(|_| after - 1);
    dict.set_value(0, Val::count(first.unwrap_or(after)));
    Ok(first)
}
