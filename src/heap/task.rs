//! Work that needs the program's code to run, handed to the VM so that it stays off the native stack.

use super::{Generator, Heap, Id, Keyword, Marker, Val};
use crate::fault::{Fault, Result};

/// A value, or the way to get one. Return it, or pass it on, before anything else can run the program's code.
///
/// In a hot loop, match a `Result` of it where it lies. Moving a fresh one, as `?` does, stalls the processor.
#[must_use]
pub(crate) enum Step {
    Value(Val),
    /// An iterator has no more items. It holds what a generator returned.
    Exhausted(Val),
    /// The next item of this iterator. An iterator that skips an item returns itself in this.
    Next(Val),
    Task(Box<dyn Task>),
}

/// What a task's last request gave.
#[derive(Clone, Copy)]
pub(crate) enum Reply {
    /// It has asked for nothing yet.
    Start,
    Value(Val),
    Exhausted(Val),
}

/// How a generator is made to go on.
#[derive(Clone, Copy)]
pub(crate) enum Resumption {
    Send(Val),
    /// An exception.
    Throw(Val),
}

/// What a task needs from the VM next.
pub(crate) enum Want<'a> {
    Await(Step),
    Call(Val, &'a [Val], &'a [Keyword]),
    Resume(Id<Generator>, Resumption),
    /// The whole run waits for the host, and then the task goes on. Not for a nested VM.
    Pause,
    /// The task is over, and this step gives its value.
    Finish(Step),
    /// The task is over, and this call gives its value.
    FinishWithCall(Val, &'a [Val], &'a [Keyword]),
}

/// A state machine that the VM drives. A collection can come between any two of its calls.
pub(crate) trait Task: Send {
    fn resume(&mut self, heap: &mut Heap, reply: Reply) -> Result<Want<'_>>;

    /// Marks every value that it holds.
    fn trace(&self, marker: &mut Marker);

    /// Ends the task, because what it waited for raised `fault`, or because the run was stopped.
    fn recover(&mut self, _heap: &mut Heap, fault: Fault) -> Result<Step> {
        Err(fault)
    }

    /// Takes an item from a generator that is still running, which spares suspending it. It may do so only if
    /// that runs none of the program's code, and if it would then ask the same generator for another.
    fn absorb(&mut self, _heap: &mut Heap, _item: Val) -> Result<bool> {
        Ok(false)
    }

    /// Takes the value of a function that it called with one argument, and gives the argument of its next call of that
    /// same function, which spares a new frame. With `None`, it has done nothing, and gets the value as a reply.
    fn repeat(&mut self, _heap: &mut Heap, _value: Val) -> Result<Option<Val>> {
        Ok(None)
    }

    /// Whether all that it has left to do is to take a `StopIteration` for the end of an iterator.
    fn is_stop_guard(&self) -> bool {
        false
    }

    /// The memory of the buffers that it holds.
    fn bytes(&self) -> u64 {
        0
    }
}

/// A function that captures nothing, so that all it needs is among the values that the collector can see.
type Continuation<const N: usize, T> = fn(&mut Heap, [Val; N], T) -> Result<Step>;

impl Step {
    pub const END: Step = Step::Exhausted(Val::None);

    pub fn task(task: impl Task + 'static) -> Step {
        Step::Task(Box::new(task))
    }

    /// Goes on with the value, now or when it is there. The end of an iterator is passed through.
    #[inline]
    pub fn then<const N: usize>(
        self,
        heap: &mut Heap,
        held: [Val; N],
        next: Continuation<N, Val>,
    ) -> Result<Step> {
        match self {
            Step::Value(value) => next(heap, held, value),
            Step::Exhausted(_) => Ok(self),
            first => Ok(Step::task(Then { first: Some(first), held, next: Sequel::Value(next) })),
        }
    }

    /// Like [`Step::then`], but the end of an iterator comes as `Err`, with what a generator returned.
    #[inline]
    pub fn then_either<const N: usize>(
        self,
        heap: &mut Heap,
        held: [Val; N],
        next: Continuation<N, Result<Val, Val>>,
    ) -> Result<Step> {
        match self {
            Step::Value(value) => next(heap, held, Ok(value)),
            Step::Exhausted(returned) => next(heap, held, Err(returned)),
            first => Ok(Step::task(Then { first: Some(first), held, next: Sequel::Either(next) })),
        }
    }

    /// Gives `handle` the exception, if this step raises one once the VM has it.
    pub fn or_else<const N: usize>(self, held: [Val; N], handle: Continuation<N, Fault>) -> Step {
        match self {
            Step::Value(_) | Step::Exhausted(_) => self,
            first => Step::task(Then { first: Some(first), held, next: Sequel::Fault(handle) }),
        }
    }

    pub fn trace(&self, marker: &mut Marker) {
        match self {
            Step::Value(value) | Step::Exhausted(value) | Step::Next(value) => marker.mark(*value),
            Step::Task(task) => task.trace(marker),
        }
    }
}

impl Reply {
    /// The reply as a task's own answer.
    pub fn into_step(self) -> Step {
        match self {
            Reply::Start => Step::Value(Val::None),
            Reply::Value(value) => Step::Value(value),
            Reply::Exhausted(returned) => Step::Exhausted(returned),
        }
    }
}

impl From<Val> for Step {
    #[inline]
    fn from(value: Val) -> Self {
        Step::Value(value)
    }
}

impl From<bool> for Step {
    #[inline]
    fn from(value: bool) -> Self {
        Step::Value(Val::bool(value))
    }
}

impl From<i64> for Step {
    #[inline]
    fn from(value: i64) -> Self {
        Step::Value(Val::Int(value))
    }
}

impl From<()> for Step {
    #[inline]
    fn from((): ()) -> Self {
        Step::Value(Val::None)
    }
}

#[derive(Clone, Copy)]
enum Sequel<const N: usize> {
    Value(Continuation<N, Val>),
    Either(Continuation<N, Result<Val, Val>>),
    Fault(Continuation<N, Fault>),
}

struct Then<const N: usize> {
    first: Option<Step>,
    held: [Val; N],
    next: Sequel<N>,
}

impl<const N: usize> Task for Then<N> {
    fn resume(&mut self, heap: &mut Heap, reply: Reply) -> Result<Want<'_>> {
        if let Some(first) = self.first.take() {
            return Ok(Want::Await(first));
        }
        let last = match (self.next, reply) {
            (Sequel::Value(next), Reply::Value(value)) => next(heap, self.held, value)?,
            (Sequel::Either(next), Reply::Value(value)) => next(heap, self.held, Ok(value))?,
            (Sequel::Either(next), Reply::Exhausted(returned)) => next(heap, self.held, Err(returned))?,
            _ => reply.into_step(),
        };
        Ok(Want::Finish(last))
    }

    fn trace(&self, marker: &mut Marker) {
        self.first.iter().for_each(|first| first.trace(marker));
        marker.mark_all(&self.held);
    }

    fn recover(&mut self, heap: &mut Heap, fault: Fault) -> Result<Step> {
        if let Sequel::Fault(handle) = self.next { handle(heap, self.held, fault) } else { Err(fault) }
    }
}
