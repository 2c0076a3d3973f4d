//! `functools.reduce`.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Marker, Reply, Step, Task, Val, Want};
use crate::ops;

/// After making this much, which may be garbage, it lets the VM collect.
const BYTES_BETWEEN_STOPS: u64 = 128 << 10;

pub(super) fn reduce(heap: &mut Heap, args: &Args) -> Result<Step> {
    if !ops::is_iterable(heap, args[1])? {
        return Err(Fault::type_error("reduce() arg 2 must support iteration"));
    }
    let source = ops::iterate(heap, args[1])?;
    Ok(Step::task(Reduction { function: args[0], source, operands: [args[2], Val::None], is_calling: false }))
}

struct Reduction {
    function: Val,
    source: Val,
    /// The result so far, which is unbound if there is none, and the latest item.
    operands: [Val; 2],
    is_calling: bool,
}

impl Task for Reduction {
    fn resume(&mut self, heap: &mut Heap, mut reply: Reply) -> Result<Want<'_>> {
        let stop_at = heap.meter.held() + BYTES_BETWEEN_STOPS;
        loop {
            heap.meter.charge(1)?;
            let (was_calling, total) = (std::mem::take(&mut self.is_calling), self.operands[0]);
            let step = match reply {
                Reply::Exhausted(returned) if was_calling => return Err(heap.stop_iteration(returned)),
                Reply::Exhausted(_) if total.is_unbound() => {
                    return Err(Fault::type_error("reduce() of empty iterable with no initial value"));
                }
                Reply::Exhausted(_) => return Ok(Want::Finish(total.into())),
                Reply::Start => ops::next(heap, self.source)?,
                Reply::Value(value) if was_calling || total.is_unbound() => {
                    self.operands[0] = value;
                    ops::next(heap, self.source)?
                }
                Reply::Value(item) => {
                    (self.operands[1], self.is_calling) = (item, true);
                    if let Val::Function(_) = self.function {
                        return Ok(Want::Call(self.function, &self.operands, &[]));
                    }
                    ops::call(heap, self.function, &self.operands)?
                }
            };
            match step {
                Step::Value(value) if heap.meter.held() <= stop_at => reply = Reply::Value(value),
                step => return Ok(Want::Await(step)),
            }
        }
    }

    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.function, self.source]);
        marker.mark_all(&self.operands);
    }
}
