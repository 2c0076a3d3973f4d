//! The quick instructions that may allocate or fail. They are kept out of the loop, so that its variables stay in the
//! processor's registers.
//!
//! Each starts with a safe point, and leaves the instruction to the general step if a collection is due.

use super::tasks::Waiting;
use super::{Destination, displays, loops};
use crate::fault::Result;
use crate::heap::{Heap, Id, LoopState, Scope, Step, Str, Val};
use crate::lang::BinaryOp;
use crate::lang::bytecode::{Address, Shape};
use crate::lang::quick::{Near, Quick, WINDOW};
use crate::{call, ops};

pub(super) type Window = [Val; WINDOW];

/// A method that gives `false` or `None` has either left something in `unfinished`, or done nothing.
pub(super) struct Detours<'a> {
    scope: &'a Scope,
    /// What the instruction raised, or is waiting for.
    pub unfinished: Option<(Result<Step>, Destination)>,
}

/// What a loop's iterable gave.
pub(super) enum Round {
    Item,
    /// The two parts of an item, as `Unpack` would leave them.
    Pair,
    End,
}

#[inline(always)]
pub(super) fn loop_state(locals: &mut Window, state: Near) -> Option<&mut LoopState> {
    locals[state.into()..].first_chunk_mut()
}

/// The operator, destination and operands of an arithmetic instruction.
#[inline(always)]
fn arithmetic(quick: &Quick, locals: &Window) -> Option<(BinaryOp, Near, Val, Val)> {
    let at = |register: Near| locals[usize::from(register)];
    Some(match *quick {
        Quick::Add { to, left, right } => (BinaryOp::Add, to, at(left), at(right)),
        Quick::Sub { to, left, right } => (BinaryOp::Sub, to, at(left), at(right)),
        Quick::Mul { to, left, right } => (BinaryOp::Mul, to, at(left), at(right)),
        Quick::FloorDiv { to, left, right } => (BinaryOp::FloorDiv, to, at(left), at(right)),
        Quick::Mod { to, left, right } => (BinaryOp::Mod, to, at(left), at(right)),
        Quick::Binary { op, to, left, right } => (op, to, at(left), at(right)),
        Quick::AddInt { to, left, right } => (BinaryOp::Add, to, at(left), Val::Int(right.into())),
        Quick::MulInt { to, left, right } => (BinaryOp::Mul, to, at(left), Val::Int(right.into())),
        Quick::FloorDivInt { to, left, right } => (BinaryOp::FloorDiv, to, at(left), Val::Int(right.into())),
        Quick::ModInt { to, left, right } => (BinaryOp::Mod, to, at(left), Val::Int(right.into())),
        Quick::ShiftInt { to, left, right } => (BinaryOp::RShift, to, at(left), Val::Int(right.into())),
        Quick::MaskInt { to, left, right } => (BinaryOp::BitAnd, to, at(left), Val::Int(right.into())),
        Quick::BinaryInt { op, to, left, right } => (op, to, at(left), Val::Int(right.into())),
        Quick::IntBinary { op, to, left, right } => (op, to, Val::Int(left.into()), at(right)),
        _ => return None,
    })
}

impl<'a> Detours<'a> {
    pub fn new(scope: &'a Scope) -> Self {
        Detours { scope, unfinished: None }
    }

    #[cold]
    #[inline(never)]
    fn leave(&mut self, step: Result<Step>, destination: Destination) {
        self.unfinished = Some((step, destination));
    }

    #[inline(always)]
    fn attempt<T>(&mut self, heap: &mut Heap, work: impl FnOnce(&mut Heap) -> Result<T>) -> Option<T> {
        if heap.safe_point(self.scope) {
            return None;
        }
        work(heap).map_err(|fault| self.leave(Err(fault), Destination::Nowhere)).ok()
    }

    /// The value of a step, if it has one at once.
    #[inline(always)]
    fn value_of(
        &mut self,
        heap: &mut Heap,
        destination: Destination,
        work: impl FnOnce(&mut Heap) -> Result<Step>,
    ) -> Option<Val> {
        if heap.safe_point(self.scope) {
            return None;
        }
        let step = work(heap);
        if let Ok(Step::Value(value)) = step {
            return Some(value);
        }
        self.leave(step, destination);
        None
    }

    /// Does an instruction, if it is arithmetic that an int past 64 bits has a part in.
    #[inline(never)]
    pub fn on_long_ints(&mut self, heap: &mut Heap, locals: &mut Window, quick: &Quick) -> bool {
        let Some((op, to, left, right)) = arithmetic(quick, locals) else { return false };
        (matches!(left, Val::BigInt(_)) || matches!(right, Val::BigInt(_)))
            && self
                .attempt(heap, |heap| ops::number::binary(heap, op, left, right))
                .flatten()
                .map(|result| locals[usize::from(to)] = result)
                .is_some()
    }

    #[inline(never)]
    pub fn contains(&mut self, heap: &mut Heap, container: Val, item: Val) -> Option<bool> {
        let container = heap.native_dict(container).map_or(container, Val::Dict);
        self.attempt(heap, |heap| ops::inline_contains(heap, container, item))?
    }

    #[inline(never)]
    pub fn subscript(
        &mut self,
        heap: &mut Heap,
        locals: &Window,
        to: Near,
        container: Near,
        key: Near,
    ) -> Option<Val> {
        let (container, key) = (locals[usize::from(container)], locals[usize::from(key)]);
        self.value_of(heap, Destination::Register(to.into()), |heap| match heap.native_dict(container) {
            Some(id) => ops::look_up(heap, container, id, key),
            None => ops::begin_subscript(heap, container, key),
        })
    }

    #[inline(never)]
    pub fn store_subscript(
        &mut self,
        heap: &mut Heap,
        locals: &Window,
        container: Near,
        key: Near,
        from: Near,
    ) -> bool {
        let [container, key, value] = [container, key, from].map(|register| locals[usize::from(register)]);
        match heap.native_dict(container) {
            Some(id) => self.attempt(heap, |heap| ops::dict::insert(heap, id, key, value)).is_some(),
            None => self
                .value_of(heap, Destination::Nowhere, |heap| {
                    ops::begin_store_subscript(heap, container, key, value)
                })
                .is_some(),
        }
    }

    /// A replacement field with no conversion.
    #[inline(never)]
    pub fn format(&mut self, heap: &mut Heap, to: Near, value: Val, spec: Option<Id<Str>>) -> Option<Val> {
        self.value_of(heap, Destination::Register(to.into()), |heap| {
            ops::format::field(heap, value, None, spec)
        })
    }

    #[inline(never)]
    pub fn slice(&mut self, heap: &mut Heap, locals: &Window, container: Near, bounds: Near) -> Option<Val> {
        let (container, bounds) = (locals[usize::from(container)], locals[bounds.into()..].first_chunk()?);
        self.attempt(heap, |heap| ops::plain_slice(heap, container, bounds))?
    }

    #[inline(never)]
    pub fn build(
        &mut self,
        heap: &mut Heap,
        locals: &Window,
        shape: Shape,
        first: Near,
        count: Near,
    ) -> Option<Val> {
        let parts = locals[first.into()..].get(..count.into())?;
        self.attempt(heap, |heap| match shape {
            Shape::Tuple => heap.add_seq_inline(parts).map(Val::Tuple),
            Shape::List => heap.add_seq_inline(parts).map(Val::List),
            _ => displays::build(heap, shape, parts),
        })
    }

    #[inline(never)]
    pub fn append(&mut self, heap: &mut Heap, container: Val, item: Val) -> bool {
        self.attempt(heap, |heap| displays::append(heap, container, item)).is_some()
    }

    #[inline(never)]
    pub fn begin_loop(&mut self, heap: &mut Heap, locals: &mut Window, state: Near, iterable: Val) -> bool {
        let begun = self.attempt(heap, |heap| loops::begin(heap, iterable));
        begun.zip(loop_state(locals, state)).map(|(begun, state)| *state = begun).is_some()
    }

    #[inline(never)]
    pub fn next(
        &mut self,
        heap: &mut Heap,
        locals: &mut Window,
        to: Near,
        state: Near,
        target: Address,
    ) -> Option<Round> {
        let state = loop_state(locals, state).filter(|_| !heap.safe_point(self.scope))?;
        let step = loops::next(heap, state);
        match step {
            Ok(Step::Value(item)) => locals[usize::from(to)] = item,
            Ok(Step::Exhausted(_)) => return Some(Round::End),
            _ => {
                self.leave(step, Destination::Loop { to: to.into(), target });
                return None;
            }
        }
        Some(Round::Item)
    }

    /// The same, for a loop that unpacks each item into two.
    #[inline(never)]
    pub fn next_pair(
        &mut self,
        heap: &mut Heap,
        locals: &mut Window,
        to: Near,
        first: Near,
        target: Address,
    ) -> Option<Round> {
        let state = loop_state(locals, first)?;
        let pair = match loops::is_paired(state) {
            true => self.attempt(heap, |heap| loops::next_pair(heap, state))?,
            false => match self.attempt(heap, |heap| ops::advance_pair(heap, state[0]))? {
                Some(pair) => pair,
                None => return self.next(heap, locals, to, first, target),
            },
        };
        let Some([first, second]) = pair else { return Some(Round::End) };
        (locals[usize::from(to)], locals[usize::from(to.wrapping_add(1))]) = (second, first);
        Some(Round::Pair)
    }

    /// Calls a native or a native class.
    #[inline(never)]
    pub fn call(
        &mut self,
        heap: &mut Heap,
        locals: &Window,
        to: Near,
        callee: Near,
        [first, count]: [Near; 2],
    ) -> Option<Val> {
        let (callee, arguments) = (locals[usize::from(callee)], locals[first.into()..].get(..count.into())?);
        if !callee.is_builtin() || heap.safe_point(self.scope) {
            return None;
        }
        call::take_shortcut(heap, callee, arguments)
            .or_else(|| self.call_in_full(heap, to, callee, arguments))
    }

    #[inline(never)]
    fn call_in_full(&mut self, heap: &mut Heap, to: Near, callee: Val, arguments: &[Val]) -> Option<Val> {
        self.value_of(heap, Destination::Register(to.into()), |heap| match callee {
            Val::Native(member) => call::call_member(heap, member, arguments, &[]),
            _ => call::enter(heap, callee, arguments, &[]),
        })
    }

    /// Offers a generator's item to the task that waits for it.
    #[inline(never)]
    pub fn absorb(&mut self, heap: &mut Heap, waiting: &mut Waiting, item: Val) -> bool {
        self.attempt(heap, |heap| waiting.task.absorb(heap, item)) == Some(true)
    }

    /// Offers a function's value to the task that called it, for another argument.
    #[inline(never)]
    pub fn repeat(&mut self, heap: &mut Heap, waiting: &mut Waiting, value: Val) -> Option<Val> {
        self.attempt(heap, |heap| waiting.task.repeat(heap, value))?
    }
}
