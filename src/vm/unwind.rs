//! Raising exceptions, and finding their handlers. No other fault can be caught.

use super::generators::not_an_exception;
use super::{FrameKind, Vm};
use crate::fault::{Fault, Result};
use crate::heap::{Class, Heap, Id, Location, Raised, Val, classes};
use crate::lang::Exception;
use crate::ops;
use crate::profile::Profile;
use crate::span::Span;

/// Places kept for an exception: where it was raised, and the nearest callers.
const MAX_TRACE: usize = 11;
/// Frames that are searched for an exception's callers and context, so that raising takes bounded time.
const MAX_SEARCHED_FRAMES: usize = 1024;
/// Fuel for wording an exception and looking for its handler.
const RAISE_FUEL: u64 = 40;

impl Vm {
    /// The running instruction's place, then its callers', without repeats or the library's.
    pub(super) fn trace(&self, heap: &Heap) -> impl Iterator<Item = Location> {
        let mut last = None;
        let frames = self
            .frames()
            .take(MAX_SEARCHED_FRAMES)
            .filter(|frame| frame.next > 0 && !heap[frame.linked].unit().is_library);
        let places = frames.map(|frame| Location { source: frame.linked, span: frame.site(heap).span });
        places
            .filter(move |&place| place.span != Span::default() && last.replace(place) != Some(place))
            .take(MAX_TRACE)
    }

    /// Makes a fault an exception, and notes where it is if this VM has not seen it yet.
    fn note(&self, heap: &mut Heap, fault: Fault) -> Result<Id<Raised>> {
        let exception = heap.catch(fault)?;
        if heap[exception].traced_from > heap.reentries {
            heap.meter.charge(RAISE_FUEL + self.callers.len().min(MAX_SEARCHED_FRAMES) as u64)?;
            let mut trace = std::mem::take(&mut heap[exception].trace);
            self.trace(heap)
                .take(MAX_TRACE - trace.len())
                .try_for_each(|place| trace.push(&heap.meter, place))?;
            (heap[exception].trace, heap[exception].traced_from) = (trace, heap.reentries);
            if heap[exception].context.is_none() {
                self.set_context(heap, exception)?;
            }
        }
        Ok(exception)
    }

    /// Carries on after a fault, or returns it if nothing in this VM handles it.
    #[inline(never)]
    pub(super) fn unwind(&mut self, heap: &mut Heap, fault: Fault) -> Result<()> {
        let mut exception = self.note(heap, fault)?;
        loop {
            heap.meter.charge(6)?;
            if self.has_task()
                && let Some(mut waiting) = self.tasks.pop()
            {
                match waiting
                    .task
                    .recover(heap, exception.into())
                    .and_then(|step| self.start(heap, step, waiting.destination))
                {
                    Ok(()) => return Ok(()),
                    Err(fault) => exception = self.note(heap, fault)?,
                }
                continue;
            }
            if self.frame.kind == FrameKind::Root {
                return Err(exception.into());
            }
            let region = self.frame.code(heap).region_at(self.frame.next.saturating_sub(1));
            let leaves_generator = region.generator.is_some()
                || (self.frame.kind == FrameKind::Generator && region.handler.is_none());
            if leaves_generator && heap.is_raised(&exception.into(), Exception::StopIteration) {
                let stop = exception;
                exception =
                    heap.catch(Fault::raise(Exception::RuntimeError, "generator raised StopIteration"))?;
                heap[exception].trace = std::mem::take(&mut heap[stop].trace);
                (heap[exception].cause, heap[exception].context, heap[exception].traced_from) =
                    (Some(stop), Some(stop), heap.reentries);
            }
            if let Some((handler, register)) = region.handler {
                self.set(register, heap.exception_value(exception));
                self.frame.next = handler;
                return Ok(());
            }
            self.pop_frame(heap);
        }
    }

    /// The fault for a `raise` statement.
    #[inline(never)]
    pub(super) fn raise(&self, heap: &mut Heap, exception: Option<Val>, cause: Option<Val>) -> Result<Fault> {
        let Some(exception) = exception else {
            let handled = self.handled_exception(heap, usize::MAX)?;
            return Ok(handled.map_or_else(
                || Fault::raise(Exception::RuntimeError, "No active exception to reraise"),
                Fault::from,
            ));
        };
        let exception = instance_of(heap, exception)?.ok_or_else(not_an_exception)?;
        match cause {
            None => {}
            Some(Val::None) => heap[exception].cause = None,
            Some(cause) => {
                let cause = instance_of(heap, cause)?;
                heap[exception].cause =
                    Some(cause.ok_or_else(|| {
                        Fault::type_error("exception causes must derive from BaseException")
                    })?);
            }
        }
        self.set_context(heap, exception).map(|()| exception.into())
    }

    /// Only `full` can read a context.
    fn set_context(&self, heap: &mut Heap, exception: Id<Raised>) -> Result<()> {
        if heap.settings.profile < Profile::Full {
            return Ok(());
        }
        let Some(handled) =
            self.handled_exception(heap, MAX_SEARCHED_FRAMES)?.filter(|&handled| handled != exception)
        else {
            return Ok(());
        };
        // As in CPython, the chain is cut where it would close a circle.
        let mut link = handled;
        for _ in 0..MAX_SEARCHED_FRAMES {
            heap.meter.charge(1)?;
            match heap[link].context {
                Some(next) if next == exception => heap[link].context = None,
                Some(next) => link = next,
                None => break,
            }
        }
        heap[exception].context = Some(handled);
        Ok(())
    }

    fn handled_exception(&self, heap: &Heap, frames: usize) -> Result<Option<Id<Raised>>> {
        for frame in self.frames().take(frames) {
            heap.meter.charge(2)?;
            if let Some(register) = frame.code(heap).region_at(frame.next.saturating_sub(1)).handling
                && let Some(exception) = heap.as_exception(self.registers[(frame.base + register) as usize])
            {
                return Ok(Some(exception));
            }
        }
        Ok(None)
    }
}

fn exception_class(heap: &Heap, value: Val) -> Option<Class> {
    value
        .as_class()
        .filter(|&class| heap.is_subclass(class, Class::Native(classes::exception(Exception::Root))))
}

/// `raise` calls an exception class, and takes anything else as it is.
fn instance_of(heap: &mut Heap, value: Val) -> Result<Option<Id<Raised>>> {
    if exception_class(heap, value).is_none() {
        return Ok(heap.as_exception(value));
    }
    let instance = ops::call_now(heap, value, &[])?;
    if let Some(exception) = heap.as_exception(instance) {
        return Ok(Some(exception));
    }
    let (class, given) = (ops::repr(heap, value)?, ops::repr(heap, heap.class_of(instance).value())?);
    Err(Fault::type_error(format!(
        "calling {} should have returned an instance of BaseException, not {}",
        &*class, &*given
    )))
}

/// Whether `except classes:` catches this exception.
#[inline(never)]
pub(super) fn matches(heap: &Heap, exception: Val, classes: Val) -> Result<bool> {
    let classes =
        if let Val::Tuple(id) = heap.plain(classes) { &heap[id] } else { std::slice::from_ref(&classes) };
    classes.iter().try_fold(false, |is_caught, &class| {
        // One at a time, because searching the ancestors costs fuel too, and cannot end the run itself.
        heap.meter.charge(6)?;
        let class = exception_class(heap, class).ok_or_else(|| {
            Fault::type_error("catching classes that do not inherit from BaseException is not allowed")
        })?;
        Ok(is_caught || heap.is_subclass(heap.class_of(exception), class))
    })
}
