//! Entering and leaving a frame of the same unit, from inside the loop. Each gives `None` if it has done nothing.

use super::calls::{fill_defaults, fill_locals};
use super::tasks::Waiting;
use super::{Destination, FrameKind, Vm};
use crate::heap::{Function, Heap, Id, Val};
use crate::lang::bytecode::{Address, Reg};
use crate::lang::quick::{Near, WINDOW};
use crate::lang::unit::{Code, Unit};
use crate::limits::Limit;

impl Vm {
    /// Starts a function's frame, if nothing has to grow or be bound by name. The caller will go on at `next`.
    #[inline(always)]
    pub(super) fn enter_at_once<'u>(
        &mut self,
        heap: &Heap,
        unit: &'u Unit,
        id: Id<Function>,
        [to, first, count]: [Near; 3],
        next: Address,
    ) -> Option<&'u Code> {
        let (function, base) = (&heap[id], self.frame.base + Reg::from(first));
        if function.linked != self.frame.linked {
            return None;
        }
        let (code, registers) =
            (unit.codes.get(function.code as usize)?, self.registers.get_mut(base as usize..)?);
        if !code.is_entered_with(count.into())
            || registers.len() < WINDOW.max(code.registers as usize)
            || self.callers.len() as u64 >= heap.meter.limit(Limit::CallDepth)
            || !self.callers.push_if_room(self.frame)
        {
            return None;
        }
        // Setting this before the copy would stall the processor.
        self.callers.last_mut()?.next = next;
        if code.variables != u32::from(count) || !code.captures.is_empty() {
            let closure = &heap[function.closure];
            fill_defaults(registers, code, closure, count.into());
            fill_locals(registers, code, closure);
        }
        (self.frame.code, self.frame.base, self.frame.kind) = (function.code, base, FrameKind::Function);
        self.frame.destination = Destination::Register(to.into());
        Some(code)
    }

    /// Goes back to a caller that wants the value in a register, and gives its base, its code and its next address.
    #[inline(always)]
    pub(super) fn return_at_once(&mut self, value: Val) -> Option<(u32, u32, Address)> {
        let (Destination::Register(to), Some(caller)) = (self.frame.destination, self.callers.last()) else {
            return None;
        };
        let value = match (self.frame.kind, value) {
            _ if caller.linked != self.frame.linked => return None,
            (FrameKind::Function, _) => value,
            (FrameKind::Initializer, Val::None) => self.registers[self.frame.base as usize - 1],
            _ => return None,
        };
        let resumed = (caller.base, caller.code, caller.next);
        self.registers[(caller.base + to) as usize] = value;
        self.frame = *caller;
        self.callers.truncate(self.callers.len() - 1);
        Some(resumed)
    }

    /// The task that called the running function, if that could be called again by changing its first register.
    #[inline(never)]
    pub(super) fn waiting_for_key(&mut self, unit: &Unit) -> Option<&mut Waiting> {
        let code = &unit.codes[self.frame.code as usize];
        let is_key =
            matches!((self.frame.kind, self.frame.destination), (FrameKind::Function, Destination::Task));
        self.tasks.last_mut().filter(|_| is_key && code.arity == Some(1) && code.variables == 1)
    }
}
