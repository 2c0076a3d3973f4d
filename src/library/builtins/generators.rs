//! `send`, `throw` and `close`.

use crate::fault::{Fault, Result};
use crate::heap::classes::{GENERATOR, exception};
use crate::heap::{
    Args, Class, Heap, Marker, Progress, Reply, Resumption, Step, Table, Task, Val, Want, natives,
};
use crate::lang::Exception;
use crate::ops;

pub(super) static MEMBERS: Table = natives![of &GENERATOR;
    method "send(value, /)" => |heap, args| super::iterators::or_stop(heap, resume(args.this, Resumption::Send(args[0])));
    method "throw(exception, value=, traceback=, /)" => throw;
    method "close()" => close;
    field "__name__" => name;
];

fn resume(generator: Val, resumption: Resumption) -> Step {
    Step::task(Resuming { generator, resumption })
}

struct Resuming {
    generator: Val,
    resumption: Resumption,
}

impl Task for Resuming {
    fn resume(&mut self, _: &mut Heap, reply: Reply) -> Result<Want<'_>> {
        Ok(match (reply, self.generator) {
            (Reply::Start, Val::Generator(id)) => Want::Resume(id, self.resumption),
            _ => Want::Finish(reply.into_step()),
        })
    }

    fn trace(&self, marker: &mut Marker) {
        let (Resumption::Send(value) | Resumption::Throw(value)) = self.resumption;
        marker.mark_all(&[self.generator, value]);
    }
}

fn throw(heap: &mut Heap, args: &Args) -> Result<Step> {
    let thrown = match (args[0].as_class(), args.given(1)) {
        _ if args.given(2).is_some() => {
            return Err(Fault::type_error("throw() third argument must be a traceback object"));
        }
        (Some(class), Some(value))
            if heap.as_exception(value).is_some() && heap.is_subclass(heap.class_of(value), class) =>
        {
            value
        }
        (Some(class), value) if heap.is_subclass(class, Class::Native(exception(Exception::Root))) => {
            let arguments = if let Some(Val::Tuple(id)) = value {
                heap[id].to_vec()
            } else {
                value.into_iter().collect()
            };
            ops::call_now(heap, args[0], &arguments)?
        }
        (_, Some(_)) if heap.as_exception(args[0]).is_some() => {
            return Err(Fault::type_error("instance exception may not have a separate value"));
        }
        _ => args[0],
    };
    if heap.as_exception(thrown).is_none() {
        let class = heap.type_name(thrown);
        return Err(Fault::type_error(format!(
            "exceptions must be classes or instances deriving from BaseException, not {class}"
        )));
    }
    super::iterators::or_stop(heap, resume(args.this, Resumption::Throw(thrown)))
}

fn close(heap: &mut Heap, args: &Args) -> Result<Step> {
    if matches!(args.this, Val::Generator(id) if heap[id].progress == Progress::Finished) {
        return Ok(().into());
    }
    let exit = Val::Exception(heap.new_exception(exception(Exception::GeneratorExit), &[])?);
    let closed =
        resume(args.this, Resumption::Throw(exit)).then_either(heap, [], |_, [], outcome| match outcome {
            Ok(_) => Err(Fault::raise(Exception::RuntimeError, "generator ignored GeneratorExit")),
            Err(returned) => Ok(returned.into()),
        })?;
    Ok(closed.or_else([], |heap, [], fault| {
        if heap.is_raised(&fault, Exception::GeneratorExit) { Ok(().into()) } else { Err(fault) }
    }))
}

fn name(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Val::Generator(id) = args.this else { return Ok(Val::None) };
    let unit = heap[heap[id].linked].unit().clone();
    heap.str_of(unit.code_name(heap[id].code).rsplit('.').next().unwrap_or_default())
}
