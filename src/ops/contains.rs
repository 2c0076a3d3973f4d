//! The `in` operator.

use super::compare::same;
use super::consume::{Consumer, consume_iterator};
use super::iterate::iterate;
use super::probe::at_a_glance;
use super::protocols::truth;
use super::special::{Handler, handler, invoke, settle};
use super::{dict, format, set};
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Marker, Seq, Step, Val};
use crate::lang::{Exception, Special};
use crate::profile::HAS_PROGRAMS;

/// `item in container`.
pub(crate) fn contains(heap: &mut Heap, container: Val, item: Val) -> Result<bool> {
    let found = begin_contains(heap, container, item).and_then(|step| settle(heap, step))?;
    Ok(matches!(found, Val::True))
}

/// `item in container`, as a bool.
pub(crate) fn begin_contains(heap: &mut Heap, container: Val, item: Val) -> Result<Step> {
    heap.meter.charge(1)?;
    let plain = match handler(heap, container, Special::Contains)? {
        Handler::Method(method) => {
            return invoke(heap, method, container, &[item])?
                .then(heap, [], |heap, [], found| truth(heap, found).map(Step::from));
        }
        Handler::Inline(plain) => plain,
        Handler::Missing => container,
    };
    if let Some(found) = inline_contains(heap, plain, item)? {
        return Ok(found.into());
    }
    let not_iterable = |heap: &Heap| {
        Err(Fault::type_error(format!("argument of type '{}' is not iterable", heap.type_name(container))))
    };
    if !HAS_PROGRAMS {
        return not_iterable(heap);
    }
    match iterate(heap, container) {
        Err(fault) if heap.is_raised(&fault, Exception::TypeError) => not_iterable(heap),
        source => consume_iterator(heap, source?, Wanted(item)),
    }
}

/// `item in container`, if that is a core container.
#[inline]
pub(crate) fn inline_contains(heap: &mut Heap, container: Val, item: Val) -> Result<Option<bool>> {
    Ok(Some(match container {
        Val::Dict(id) => dict::position_of(heap, id, item)?.is_some(),
        Val::Set(id) | Val::FrozenSet(id) => set::find(heap, id, item)?.is_some(),
        Val::List(id) | Val::Tuple(id) => position(heap, id, 0..usize::MAX, item)?.is_some(),
        Val::Str(_) | Val::Bytes(_) => format::contains(heap, container, heap.plain(item))?,
        _ => return Ok(None),
    }))
}

/// The first index in `among` whose item is the same as `item`. A comparison may change the list.
pub(crate) fn position(
    heap: &mut Heap,
    items: Id<Seq>,
    among: std::ops::Range<usize>,
    item: Val,
) -> Result<Option<usize>> {
    for index in among {
        heap.meter.charge(1)?;
        let Some(&candidate) = heap[items].get(index) else { break };
        if at_a_glance(heap, candidate, item).map_or_else(|| same(heap, candidate, item), Ok)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

struct Wanted(Val);

impl Consumer for Wanted {
    fn take(&mut self, heap: &mut Heap, item: Val) -> Result<Option<Val>> {
        Ok(same(heap, item, self.0)?.then_some(Val::True))
    }

    fn finish(&mut self, _: &mut Heap) -> Result<Step> {
        Ok(false.into())
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.0);
    }
}
