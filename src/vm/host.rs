//! Calls of the host's functions: the arguments go out as data, and the reply is copied in.

use std::sync::Arc;

use crate::buffer::{Buffer, weighs};
use crate::error::Finding;
use crate::fault::{Cause, Fault, Result};
use crate::heap::{
    Args, Handle, Heap, Keyword, Marker, NativeClass, Object, Reply, Seq, Step, Task, Val, Want, classes,
    natives,
};
use crate::host::{HostCall, HostReply, Later};
use crate::lang::Exception;
use crate::limits::Limit;
use crate::ops::transfer;
use crate::value::{Value, View};

/// Fuel for a call, and for each argument: what a binding spends before it reaches the host's own code.
const CALL_FUEL: u64 = 200;
const ARGUMENT_FUEL: u64 = 40;
/// What an argument counts for against `output` beyond its text, since a `Value` is large even when empty.
const ARGUMENT_BYTES: u64 = 16;

static HOST_FUNCTION: NativeClass = NativeClass {
    name: "builtin_function_or_method",
    tables: &[natives![of &HOST_FUNCTION;
        method "__call__(*arguments, **keywords)" in Calc => call;
        method "__repr__()" in Calc => |heap, args| {
            let name = heap[args.object::<Named>(heap)?].0.clone();
            heap.str_of(&format!("<built-in function {name}>"))
        };
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

/// All that a program holds of a host's function. The name is looked up at each call.
struct Named(Arc<str>);

/// The calls of one run.
#[derive(Default)]
struct Exchange {
    made: u64,
    is_async: bool,
    awaited: Option<Later>,
    arrived: Option<HostReply>,
    /// The answer that a function has ended the run with.
    answer: Val,
}

weighs!(Named = 16, Exchange = 256);

impl Object for Named {
    fn trace(&self, _: &mut Marker) {}
}

impl Object for Exchange {
    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.answer);
    }
}

fn exchange(heap: &mut Heap) -> Result<Handle<Exchange>> {
    heap.singleton(|heap| heap.add_object(&classes::OBJECT, Exchange::default()))
}

/// Starts the count of calls afresh.
#[inline]
pub(super) fn begin(heap: &mut Heap, is_async: bool) -> Result<()> {
    if !heap.settings.functions.all().is_empty() {
        let exchange = exchange(heap)?;
        heap[exchange] = Exchange { is_async, ..Exchange::default() };
    }
    Ok(())
}

/// The value of a name, if the host has a function of that name.
pub(super) fn function(heap: &mut Heap, name: &str) -> Result<Option<Val>> {
    heap.meter.charge_later(heap.settings.functions.all().len() as u64 / 2);
    let name = heap.settings.functions.get(name).map(|function| function.name.clone());
    name.map(|name| heap.new_object(&HOST_FUNCTION, Named(name))).transpose()
}

/// What a paused run waits for.
pub(super) fn take_awaited(heap: &mut Heap) -> Option<Later> {
    heap.existing_singleton::<Exchange>().and_then(|exchange| heap[exchange].awaited.take())
}

pub(super) fn deliver(heap: &mut Heap, reply: HostReply) {
    if let Some(exchange) = heap.existing_singleton::<Exchange>() {
        heap[exchange].arrived = Some(reply);
    }
}

/// The answer of a run that ended in [`Cause::Finished`].
pub(super) fn take_answer(heap: &mut Heap) -> Option<Val> {
    let exchange = heap.existing_singleton::<Exchange>()?;
    Some(std::mem::take(&mut heap[exchange].answer)).filter(|answer| !answer.is_unbound())
}

/// The call waits for the VM to start it, because only then is it known whether that VM is a nested one.
fn call(heap: &mut Heap, args: &Args) -> Result<Step> {
    Ok(Step::task(Calling {
        name: heap[args.object::<Named>(heap)?].0.clone(),
        arguments: Seq::copied(&heap.meter, args.rest)?,
        keywords: Buffer::copied(&heap.meter, args.keywords)?,
    }))
}

struct Calling {
    name: Arc<str>,
    arguments: Seq,
    keywords: Buffer<Keyword>,
}

impl Task for Calling {
    fn resume(&mut self, heap: &mut Heap, _: Reply) -> Result<Want<'_>> {
        let exchange = exchange(heap)?;
        let can_wait = heap[exchange].is_async && heap.reentries == 0;
        let reply = match heap[exchange].arrived.take() {
            Some(reply) => reply,
            None => self.ask(heap, exchange, can_wait)?,
        };
        heap.meter.heed_cancellation()?;
        let name = &self.name;
        Err(match reply {
            HostReply::Value(value) => {
                return self.copy_in(heap, &value).map(|value| Want::Finish(value.into()));
            }
            HostReply::Later(later) if can_wait => {
                heap[exchange].awaited = Some(later);
                return Ok(Want::Pause);
            }
            HostReply::Later(_) if heap[exchange].is_async => Fault::unsupported(format!(
                "`{name}` is async, and a callback inside a builtin cannot wait for it; call it beforehand"
            )),
            HostReply::Later(_) => Fault::unsupported(format!(
                "`{name}` is async, so the host must start the run with an async call"
            )),
            HostReply::Finish(value) => {
                heap[exchange].answer = self.copy_in(heap, &value)?;
                Cause::Finished.into()
            }
            HostReply::Raise { exception, message } => {
                let class =
                    Exception::named(&exception).filter(|class| class.is_subclass_of(Exception::Ordinary));
                heap.meter.charge_bytes(message.len() as u64)?;
                Fault::raise(class.unwrap_or(Exception::RuntimeError), message)
            }
            HostReply::NotData(reason) => self.not_data(&reason),
            HostReply::TooLarge => self.too_large(heap),
            HostReply::Cancel => Cause::Cancelled.into(),
        })
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&self.arguments);
        self.keywords.iter().for_each(|&(name, value)| marker.mark_all(&[Val::Str(name), value]));
    }

    fn bytes(&self) -> u64 {
        self.arguments.bytes() + self.keywords.bytes()
    }
}

impl Calling {
    fn ask(&self, heap: &mut Heap, exchange: Handle<Exchange>, can_wait: bool) -> Result<HostReply> {
        let functions = heap.settings.functions.clone();
        heap.meter.charge(CALL_FUEL + functions.all().len() as u64 / 2)?;
        let Some(function) = functions.get(&self.name) else {
            return Err(Fault::raise(Exception::NameError, format!("name '{}' is not defined", self.name)));
        };
        // The arguments of each call have the whole of `output`, and leave what was printed as it is.
        let printed = heap.meter.replace_output_written(0);
        let printed_before = heap.printed.len() + heap.printed_errors.len();
        let call = self.copy_out(heap, can_wait);
        let printed_since = heap.printed.len() + heap.printed_errors.len() - printed_before;
        heap.meter.replace_output_written(printed);
        heap.meter.charge_output(printed_since as u64)?;
        let mut call = call.map_err(|fault| self.blame_arguments(heap, fault))?;
        if heap[exchange].made >= heap.meter.limit(Limit::HostCalls) {
            return Err(Limit::HostCalls.into());
        }
        heap[exchange].made += 1;
        heap.meter.heed_cancellation()?;
        call.time_left = heap.meter.time_left();
        Ok((function.body)(call))
    }

    fn copy_out(&self, heap: &mut Heap, can_wait: bool) -> Result<HostCall> {
        let mut call = HostCall { args: Vec::new(), kwargs: Vec::new(), can_wait, time_left: None };
        for &argument in self.arguments.iter() {
            call.args.push(self.argument(heap, argument)?);
        }
        for &(name, argument) in self.keywords.iter() {
            heap.meter.charge_printing(heap.str(name))?;
            call.kwargs.push((heap.str(name).to_owned(), self.argument(heap, argument)?));
        }
        if call.args.len() + call.kwargs.len() > 1 {
            Value::check_weight(
                call.args.iter().chain(call.kwargs.iter().map(|(_, value)| value)),
                &heap.meter,
            )?;
        }
        Ok(call)
    }

    fn argument(&self, heap: &mut Heap, argument: Val) -> Result<Value> {
        heap.meter.charge(ARGUMENT_FUEL)?;
        heap.meter.charge_output(ARGUMENT_BYTES)?;
        let value = transfer::export(heap, argument)?.value;
        let Some(other) = value.walk().find(|view| matches!(view, View::Opaque(..) | View::Cycle(..))) else {
            return Ok(value);
        };
        let what = match other {
            View::Cycle(..) => format!("a {} that holds itself", other.type_name()),
            _ => format!("'{}'", other.type_name()),
        };
        Err(Fault::type_error(format!("{}() takes only plain data, not {what}", self.name)))
    }

    fn blame_arguments(&self, heap: &Heap, fault: Fault) -> Fault {
        let is_size = match &*fault.0 {
            Cause::Exceeded(finding) => finding.code == Limit::Output.name(),
            cause => matches!(cause, Cause::Limit(Limit::Output)),
        };
        if !is_size {
            return fault;
        }
        let most = heap.meter.limit(Limit::Output);
        let message = format!("output limit exceeded ({most} bytes) by the arguments of `{}`", self.name);
        Cause::Exceeded(Finding::new(Limit::Output.name(), message).hint("pass it less")).into()
    }

    fn copy_in(&self, heap: &mut Heap, value: &Value) -> Result<Val> {
        let before = heap.meter.held();
        let copy = transfer::import(heap, value).map_err(|fault| match &*fault.0 {
            Cause::Limit(Limit::Memory) => self.too_large(heap),
            Cause::Refuse(_, reason) => self.not_data(reason),
            _ => fault,
        })?;
        if heap.meter.held().saturating_sub(before) > heap.meter.limit(Limit::Memory) {
            return Err(self.too_large(heap));
        }
        Ok(copy)
    }

    fn not_data(&self, reason: &str) -> Fault {
        Fault::type_error(format!("{}() returned something that is not plain data: {reason}", self.name))
    }

    fn too_large(&self, heap: &Heap) -> Fault {
        let over = Finding::over(Limit::Memory, heap.meter.limit(Limit::Memory));
        let message = format!("{}: what `{}` returned is too large", over.message, self.name);
        Cause::Exceeded(Finding { message, ..over }.hint("ask it for less")).into()
    }
}
