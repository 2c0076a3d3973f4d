//! Gets one item from `enumerate`, `zip`, `map`, `filter` or `iter(function, sentinel)`.

use crate::builtins::Request;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Id, Iter, IterState, Marker, Seq, Val};
use crate::lang::BinaryOp;
use crate::ops;

#[derive(Clone, Copy)]
enum Stage {
    /// Asking the source at this index.
    Gathering(u32),
    /// The first source of a strict `zip` has ended, and so must the one at this index.
    Verifying(u32),
    Calling,
    Answered,
    Exhausted,
}

pub(super) struct Pull {
    iterator: Id<Iter>,
    /// The iterator's state when this began. The code that runs meanwhile may finish it.
    state: IterState,
    stage: Stage,
    /// The one item in hand: an argument, a candidate or the answer.
    item: [Val; 1],
    /// The items in hand, where there are several sources.
    row: Seq,
}

impl Pull {
    pub fn new(iterator: Id<Iter>, state: IterState) -> Self {
        let stage = if let IterState::Calls { .. } = state { Stage::Calling } else { Stage::Gathering(0) };
        Pull { iterator, state, stage, item: [Val::Unbound], row: Seq::default() }
    }

    pub fn request(&self, heap: &Heap) -> Request<'_> {
        match (self.stage, self.state) {
            (Stage::Answered, _) => Request::Answer(Some(self.item[0])),
            (Stage::Calling, IterState::Calls { function, .. }) => Request::Call(function, &[]),
            (Stage::Calling, IterState::Map { function, .. } | IterState::Filter { function, .. }) => {
                Request::Call(function, if self.row.is_empty() { &self.item } else { &self.row })
            }
            (Stage::Gathering(_), IterState::Enumerate { source, .. } | IterState::Filter { source, .. }) => {
                Request::Next(source)
            }
            (
                Stage::Gathering(index) | Stage::Verifying(index),
                IterState::Zip { sources, .. } | IterState::Map { sources, .. },
            ) if let Some(&Val::Iterator(source)) = heap[sources].get(index as usize) => {
                Request::Next(source)
            }
            _ => Request::Answer(None),
        }
    }

    pub fn receive(&mut self, heap: &mut Heap, reply: Option<Val>) -> Result<()> {
        self.stage = match (self.stage, self.state, reply) {
            (Stage::Gathering(0), IterState::Zip { strict: true, .. }, None) => Stage::Verifying(1),
            (Stage::Gathering(index), IterState::Zip { strict: true, .. }, None) => {
                return Err(uneven(index, "shorter"));
            }
            (Stage::Verifying(index), _, None) => Stage::Verifying(index + 1),
            (Stage::Verifying(index), _, Some(_)) => return Err(uneven(index, "longer")),
            (_, _, None) => Stage::Exhausted,
            (Stage::Gathering(index), _, Some(item)) => self.gather(heap, index, item)?,
            (_, IterState::Filter { .. }, Some(verdict)) => keep_if(heap, verdict),
            (_, IterState::Calls { sentinel, .. }, Some(result))
                if ops::same(heap, heap[sentinel], result)? =>
            {
                heap[self.iterator].state = IterState::Finished;
                Stage::Exhausted
            }
            (_, _, Some(result)) => self.answer(result),
        };
        Ok(())
    }

    fn gather(&mut self, heap: &mut Heap, index: u32, item: Val) -> Result<Stage> {
        self.item = [item];
        Ok(match self.state {
            IterState::Enumerate { source, .. }
                if let IterState::Enumerate { count, .. } = heap[self.iterator].state =>
            {
                let next = match count {
                    Val::Int(count) if count < i64::MAX => Val::Int(count + 1),
                    _ => ops::binary(heap, BinaryOp::Add, count, Val::Int(1))?,
                };
                let pair = heap.tuple_of(&[count, item])?;
                heap[self.iterator].state = IterState::Enumerate { source, count: next };
                self.answer(pair)
            }
            IterState::Filter { function: Val::None, .. } => keep_if(heap, item),
            IterState::Filter { .. } => Stage::Calling,
            IterState::Map { sources, .. } if heap[sources].len() == 1 => Stage::Calling,
            IterState::Map { sources, .. } | IterState::Zip { sources, .. } => {
                if index == 0 {
                    self.row = Seq::with_capacity(&heap.meter, heap[sources].len() as u64)?;
                }
                self.row.truncate(index as usize);
                self.row.push(&heap.meter, item)?;
                if self.row.len() < heap[sources].len() {
                    Stage::Gathering(index + 1)
                } else if let IterState::Map { .. } = self.state {
                    Stage::Calling
                } else {
                    let tuple = heap.add(Seq::default())?;
                    heap[tuple] = std::mem::take(&mut self.row);
                    self.answer(Val::Tuple(tuple))
                }
            }
            _ => Stage::Exhausted,
        })
    }

    fn answer(&mut self, item: Val) -> Stage {
        self.item = [item];
        Stage::Answered
    }

    pub fn bytes(&self) -> u64 {
        self.row.bytes()
    }

    pub fn trace(&self, marker: &mut Marker) {
        marker.keep(self.iterator);
        marker.trace_iterator(self.state);
        marker.mark_all(&self.item);
        marker.mark_all(&self.row);
    }
}

fn keep_if(heap: &Heap, verdict: Val) -> Stage {
    if ops::truth(heap, verdict) { Stage::Answered } else { Stage::Gathering(0) }
}

fn uneven(index: u32, how: &str) -> Fault {
    let earlier = if index == 1 { "argument 1".to_owned() } else { format!("arguments 1-{index}") };
    Fault::value_error(format!("zip() argument {} is {how} than {earlier}", index + 1))
}
