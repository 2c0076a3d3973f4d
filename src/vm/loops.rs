//! The state of a `for` loop, in three registers. The usual loops need no iterator object.
//!
//! | Loop over | Registers |
//! |---|---|
//! | A range | Its next item, how many are left, and its step |
//! | A list, a tuple or an ASCII string | That, the next index, and `None` |
//! | `enumerate` of one | That, the next index, and the first number |
//! | `zip` of two | The first, the next index, and the second |
//! | Anything else | An iterator, and `None` twice |

use crate::fault::Result;
use crate::heap::{Heap, LoopState, Step, Val};
use crate::ops;

#[inline]
pub(super) fn begin(heap: &mut Heap, iterable: Val) -> Result<LoopState> {
    if heap.is_indexed(iterable) {
        return Ok([iterable, Val::Int(0), Val::None]);
    }
    if let Val::Object(id) = iterable
        && let Some([Ok(start), Ok(stop), Ok(step)]) =
            heap[id].object.as_range().map(|range| range.map(i64::try_from))
    {
        return Ok(ops::counting(start, stop, step));
    }
    Ok([ops::iterate(heap, iterable)?, Val::None, Val::None])
}

#[inline(always)]
fn item(heap: &mut Heap, indexed: Val, index: i64) -> Result<Option<Val>> {
    match indexed {
        Val::Str(id) => heap
            .str(id)
            .as_bytes()
            .get(index as usize)
            .copied()
            .map(|byte| heap.new_char(byte.into()))
            .transpose(),
        _ => Ok(indexed.as_seq().and_then(|id| heap[id].get(index as usize).copied())),
    }
}

/// Whether it gives pairs, and needs no tuple for them.
#[inline(always)]
pub(super) fn is_paired(state: &LoopState) -> bool {
    !matches!(state, [Val::Int(_), ..] | [.., Val::None])
}

#[inline(always)]
pub(super) fn next_pair(heap: &mut Heap, state: &mut LoopState) -> Result<Option<[Val; 2]>> {
    let [indexed, Val::Int(index), other] = *state else { return Ok(None) };
    let Some(own) = item(heap, indexed, index)? else { return Ok(None) };
    state[1] = Val::Int(index + 1);
    Ok(match other {
        Val::Int(first) => Some([Val::Int(first + index), own]),
        _ => item(heap, other, index)?.map(|other| [own, other]),
    })
}

#[inline(always)]
pub(super) fn next(heap: &mut Heap, state: &mut LoopState) -> Result<Step> {
    let item = match *state {
        [Val::Int(_), Val::Int(0), _] => None,
        [Val::Int(next), Val::Int(left), Val::Int(step)] => {
            (state[0], state[1]) = (Val::Int(next.wrapping_add(step)), Val::Int(left.wrapping_sub(1)));
            Some(Val::Int(next))
        }
        [indexed, Val::Int(index), Val::None] => {
            state[1] = Val::Int(index + 1);
            item(heap, indexed, index)?
        }
        [_, Val::Int(_), _] => next_pair(heap, state)?.map(|pair| heap.tuple_of(&pair)).transpose()?,
        [Val::Iterator(id), ..] if let Some(item) = ops::advance_inline(heap, id) => item,
        [iterator, ..] => return ops::next(heap, iterator),
    };
    Ok(item.map_or(Step::END, Step::Value))
}
