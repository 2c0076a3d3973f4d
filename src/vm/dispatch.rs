//! Chooses what runs next: a task, the loop over quick instructions, or the general step.

use super::Vm;
use super::detours::Detours;
use super::sprint::Halt;
use crate::fault::Result;
use crate::heap::{Heap, Scope};
use crate::lang::quick::WINDOW;
use crate::lang::unit::Unit;
use crate::profile::HAS_PROGRAMS;

/// A VM that has looped or called this often sets up the quick instructions. One formula never does.
pub(super) const WARM: u32 = 8;
/// The loop buys fuel ahead of spending it, in lots that grow from the first of these to the second.
const LOTS: [u32; 2] = [40, 2000];
/// The processor can learn the order of about this many instructions. In more, it may guess wrongly at each.
const PREDICTABLE_INSTRUCTIONS: usize = 1500;

/// The simplest instructions cost a tick, which is this share of a unit of fuel.
fn ticks_per_unit(unit: &Unit) -> i64 {
    if unit.instruction_count() <= PREDICTABLE_INSTRUCTIONS { 6 } else { 3 }
}

impl Vm {
    /// Runs the frames of one unit, and their tasks, until another unit's turn or a fault.
    #[inline(never)]
    pub(super) fn dispatch(&mut self, heap: &mut Heap, scope: &mut Scope, unit: &Unit) -> Result<()> {
        let linked = self.frame.linked;
        loop {
            while self.has_task() {
                self.step_task(heap, scope)?;
            }
            if self.frame.linked != linked {
                return Ok(());
            }
            // `strict` has no loops, so a build of it alone leaves the rest out.
            if self.heat < WARM || !HAS_PROGRAMS {
                let address = self.frame.next;
                self.step(heap, scope, unit)?;
                self.heat = self.heat.saturating_add(u32::from(address == 0 || self.frame.next <= address));
                continue;
            }
            let mut detours = Detours::new(scope);
            match (self.sprint(heap, unit, &mut detours), detours.unfinished) {
                (Halt::OutOfTicks, _) => self.buy_ticks(heap, unit)?,
                (Halt::OutOfRegisters, _) => self.reserve_registers(heap, self.frame.base + WINDOW as u32)?,
                (Halt::AtInstruction, None) => self.step(heap, scope, unit)?,
                (Halt::AtInstruction, Some((step, destination))) => {
                    self.frame.next += 1;
                    heap.meter.charge_later(2);
                    self.start(heap, step?, destination)?;
                }
            }
        }
    }

    #[inline(never)]
    fn buy_ticks(&mut self, heap: &Heap, unit: &Unit) -> Result<()> {
        let rate = ticks_per_unit(unit);
        let units = i64::from(self.heat.clamp(LOTS[0], LOTS[1])) - self.ticks / rate;
        if let Err(fault) = heap.meter.charge(units as u64) {
            // The run has used up its fuel, at the instruction that was to come next.
            heap.meter.charge_later(units as u64);
            self.frame.next += 1;
            return Err(fault);
        }
        (self.ticks, self.heat) = (self.ticks + units * rate, self.heat.saturating_add(1));
        Ok(())
    }
}
