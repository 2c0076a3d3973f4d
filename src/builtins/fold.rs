//! A builtin's loop over an iterator, as a state machine that the VM drives.
//!
//! Generators and key functions then run as ordinary frames, lazily and without native recursion. Each step
//! either succeeds or changes nothing, so it can be tried again after a collection.

use super::reduce::Extreme;
use super::sets::{self, Common};
use super::sorting::Sorting;
use super::sum::Sum;
use super::{Called, dicts, math};
use crate::fault::Result;
use crate::heap::{Dict, Heap, Id, Iter, Marker, Seq, Set, Val};
use crate::lang::{BinaryOp, Exception};
use crate::ops;

/// What a loop needs from the VM next.
pub(crate) enum Request<'a> {
    Next(Id<Iter>),
    Call(Val, &'a [Val]),
    /// The loop is over. An iterator that is exhausted has no answer.
    Answer(Option<Val>),
    /// The loop is over, and the operation that needed it should start again.
    Retry,
}

/// What is done with each item.
pub(crate) enum Sink {
    /// Keeps every item for an operation that failed with `Cause::Drain`.
    Gather(Id<Seq>),
    /// Answers with a list of the first `count` items.
    Take {
        list: Id<Seq>,
        count: usize,
    },
    Extend {
        list: Id<Seq>,
        answer: Val,
    },
    Set {
        set: Id<Set>,
        answer: Val,
    },
    /// Inserts pairs, and then the keywords of the call.
    Dict {
        dict: Id<Dict>,
        seen: u64,
        keywords: Option<Id<Dict>>,
        answer: Val,
    },
    /// Answers `found` at the first item that is the same as `item`.
    Contains {
        item: Val,
        found: bool,
    },
    /// Answers `wanted` at the first item of that truth.
    Search {
        wanted: bool,
    },
    /// Answers false at the first item whose presence in the set is not as `wanted`.
    Members {
        set: Id<Set>,
        wanted: bool,
    },
    /// Answers false at the first item that is in this dict view or set.
    Apart(Val),
    Common(Common),
    Discard(Id<Set>),
    Next {
        default: Option<Val>,
    },
    Sum(Sum),
    Product(Val),
    /// Keeps the terms of `math.fsum`, and fails at the first that is no number.
    Terms(Id<Seq>),
    Extreme(Extreme),
    Sorting(Sorting),
}

enum Stage {
    Pulling,
    /// Waiting for the key of this item.
    Keying([Val; 1]),
    Exhausted,
    Answered(Val),
}

pub(crate) struct Fold {
    source: Id<Iter>,
    key: Option<Val>,
    sink: Sink,
    stage: Stage,
}

impl Fold {
    /// What a boxed fold counts for.
    pub const BYTES: u64 = 144;

    pub fn over(heap: &mut Heap, iterable: Val, sink: Sink) -> Result<Called> {
        Fold::keyed(heap, iterable, None, sink)
    }

    /// A `key` of `None` is no key.
    pub fn keyed(heap: &mut Heap, iterable: Val, key: Option<Val>, sink: Sink) -> Result<Called> {
        const _: () = assert!(size_of::<Fold>() + 16 <= Fold::BYTES as usize);
        let (source, key) = (ops::iterate(heap, iterable)?, key.filter(|key| !matches!(key, Val::None)));
        heap.meter.charge(8)?;
        heap.meter.reserve(Fold::BYTES)?;
        Ok(Called::Fold(Box::new(Fold { source, key, sink, stage: Stage::Pulling })))
    }

    pub fn request(&mut self, heap: &mut Heap) -> Result<Request<'_>> {
        match self.stage {
            Stage::Pulling => {
                if let Sink::Sorting(sorting) = &mut self.sink {
                    sorting.begin(heap);
                }
                Ok(Request::Next(self.source))
            }
            Stage::Keying(ref item) => Ok(Request::Call(self.key.unwrap_or_default(), item)),
            Stage::Answered(answer) => Ok(Request::Answer(Some(answer))),
            Stage::Exhausted => {
                Ok(self.conclude(heap)?.map_or(Request::Retry, |answer| Request::Answer(Some(answer))))
            }
        }
    }

    /// Takes what the last request gave; `None` says that the source is exhausted.
    pub fn receive(&mut self, heap: &mut Heap, value: Option<Val>) -> Result<()> {
        self.stage = match (value, &self.stage) {
            (None, _) => Stage::Exhausted,
            (Some(item), Stage::Pulling) if self.key.is_some() => Stage::Keying([item]),
            (Some(key), stage) => {
                let item = if let Stage::Keying([item]) = *stage { item } else { key };
                self.sink.feed(heap, item, key)?.map_or(Stage::Pulling, Stage::Answered)
            }
        };
        Ok(())
    }

    fn conclude(&mut self, heap: &mut Heap) -> Result<Option<Val>> {
        Ok(Some(match self.sink {
            Sink::Gather(seq) => {
                heap.hold_gathered(self.source, seq)?;
                return Ok(None);
            }
            Sink::Take { list, .. } => Val::List(list),
            Sink::Dict { dict, keywords: Some(keywords), answer, .. } => {
                ops::dict::merge(heap, dict, keywords).map(|()| answer)?
            }
            Sink::Extend { answer, .. } | Sink::Set { answer, .. } | Sink::Dict { answer, .. } => answer,
            Sink::Contains { found: early, .. } | Sink::Search { wanted: early } => Val::Bool(!early),
            Sink::Members { .. } | Sink::Apart(_) => Val::Bool(true),
            Sink::Common(common) => common.finish(heap),
            Sink::Discard(set) => sets::finish_discarding(heap, set)?,
            Sink::Product(product) => product,
            Sink::Terms(terms) => math::exact_sum(heap, terms)?,
            Sink::Next { default } => default.ok_or_else(|| heap.throw(Exception::StopIteration, &[]))?,
            Sink::Sum(sum) => sum.total(heap),
            Sink::Extreme(extreme) => extreme.best()?,
            Sink::Sorting(ref mut sorting) => sorting.finish(heap)?,
        }))
    }

    /// Cleans up after an exception.
    pub fn abandon(&mut self, heap: &mut Heap) {
        if let Sink::Sorting(sorting) = &mut self.sink {
            sorting.give_back(heap);
        }
    }

    pub fn trace(&self, marker: &mut Marker) {
        marker.keep(self.source);
        marker.mark_all(self.key.as_slice());
        if let Stage::Keying([value]) | Stage::Answered(value) = self.stage {
            marker.mark(value);
        }
        match self.sink {
            Sink::Gather(list) | Sink::Take { list, .. } | Sink::Extend { list, .. } | Sink::Terms(list) => {
                marker.keep(list)
            }
            Sink::Set { set, .. } | Sink::Members { set, .. } | Sink::Discard(set) => marker.keep(set),
            Sink::Common(common) => common.trace(marker),
            Sink::Dict { dict, keywords, .. } => {
                [dict].into_iter().chain(keywords).for_each(|dict| marker.keep(dict))
            }
            Sink::Contains { item, .. } | Sink::Apart(item) | Sink::Product(item) => marker.mark(item),
            Sink::Search { .. } => {}
            Sink::Next { default } => marker.mark_all(default.as_slice()),
            Sink::Sum(sum) => sum.trace(marker),
            Sink::Extreme(extreme) => extreme.trace(marker),
            Sink::Sorting(ref sorting) => sorting.trace(marker),
        }
    }
}

impl Sink {
    /// Returns the answer, if this item settles it.
    fn feed(&mut self, heap: &mut Heap, item: Val, key: Val) -> Result<Option<Val>> {
        match self {
            Sink::Gather(list) | Sink::Extend { list, .. } => heap.append(*list, item)?,
            Sink::Take { list, count } => {
                heap.append(*list, item)?;
                return Ok((heap[*list].len() == *count).then_some(Val::List(*list)));
            }
            Sink::Set { set, .. } => ops::set::add(heap, *set, item)?,
            Sink::Dict { dict, seen, .. } => {
                dicts::insert_pair(heap, *dict, item, *seen).map(|()| *seen += 1)?
            }
            Sink::Contains { item: wanted, found } => {
                return Ok(ops::same(heap, item, *wanted)?.then_some(Val::Bool(*found)));
            }
            Sink::Search { wanted } => {
                return Ok((ops::truth(heap, item) == *wanted).then_some(Val::Bool(*wanted)));
            }
            Sink::Members { set, wanted } => {
                let is_present = ops::set::has(heap, &heap[*set], ops::set::member(heap, item)?)?;
                return Ok((is_present != *wanted).then_some(Val::Bool(false)));
            }
            Sink::Apart(view) => return Ok(ops::contains(heap, *view, item)?.then_some(Val::Bool(false))),
            Sink::Common(common) => return common.consider(heap, item),
            Sink::Discard(set) => sets::discard(heap, *set, item)?,
            Sink::Product(product) => *product = ops::binary(heap, BinaryOp::Mul, *product, item)?,
            Sink::Terms(terms) => math::real(heap, item).and_then(|_| heap.append(*terms, item))?,
            Sink::Next { .. } => return Ok(Some(item)),
            Sink::Sum(sum) => *sum = sum.plus(heap, item)?,
            Sink::Extreme(extreme) => extreme.consider(heap, item, key)?,
            Sink::Sorting(sorting) => sorting.add_key(heap, key)?,
        }
        Ok(None)
    }
}
