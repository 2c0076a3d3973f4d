//! The dispatch loop. It runs the usual case of each instruction, and leaves the rest to [`Vm::step`].

use super::calls::{fill_defaults, fill_locals, frame_fuel};
use super::operators::{on_floats, on_ints, order, position};
use super::{Destination, Frame, FrameKind, Vm, displays};
use crate::fault::Result;
use crate::heap::{Heap, Member, Role, Scope, Step, Val};
use crate::lang::BinaryOp;
use crate::lang::bytecode::{Address, NO_REG, Reg, Shape, Unit};
use crate::lang::quick::{Quick, WINDOW};
use crate::limits::Limit;
use crate::{call, ops};

/// The simplest instructions cost a tick, which is this share of a unit of fuel.
const TICKS_PER_UNIT: i64 = 3;
/// The loop buys this much fuel at a time, ahead of spending it.
const PURCHASE: i64 = 48;
/// A VM that has looped or called this often sets up the quick instructions. One formula never does.
const WARM: u32 = 8;

/// [`Val::copy_to`], between two registers.
#[inline(always)]
fn copy(registers: &mut [Val], to: usize, from: usize) {
    match registers[from] {
        Val::Int(value) => registers[to] = Val::Int(value.rotate_left(0)),
        Val::Float(value) => registers[to] = Val::Float(f64::from_bits(value.to_bits().rotate_left(0))),
        other => registers[to] = other,
    }
}

impl Vm {
    /// Runs the frames of one unit, and their tasks, until another unit's turn or a fault.
    #[inline(never)]
    pub(super) fn dispatch(&mut self, heap: &mut Heap, scope: &mut Scope, unit: &Unit) -> Result<()> {
        let linked = self.frame.linked;
        let globals = heap[linked].globals.unwrap_or_default();
        'frame: loop {
            while self.has_task() {
                self.step_task(heap, scope)?;
            }
            if self.frame.linked != linked {
                return Ok(());
            }
            // `strict` has no loops, so a build of it alone leaves the rest out.
            if self.heat < WARM || !cfg!(feature = "script") {
                let address = self.frame.next;
                self.step(heap, scope, unit)?;
                self.heat = self.heat.saturating_add(u32::from(address == 0 || self.frame.next <= address));
                continue;
            }
            if self.ticks < 0 {
                let units = PURCHASE - self.ticks / TICKS_PER_UNIT;
                if let Err(fault) = heap.meter.charge(units as u64) {
                    // The run has used up its fuel, at the instruction that was to come next.
                    heap.meter.charge_later(units as u64);
                    self.frame.next += 1;
                    return Err(fault);
                }
                self.ticks += units * TICKS_PER_UNIT;
            }
            let Some(mut locals) = self.registers[self.frame.base as usize..].first_chunk_mut::<WINDOW>()
            else {
                self.reserve_registers(heap, self.frame.base + WINDOW as u32)?;
                continue;
            };
            let mut code = unit.codes[self.frame.code as usize].quick();
            let mut next = self.frame.next as usize;
            // The address at which the ticks would run out. Going straight on spends them with no counting, and
            // is bounded by the length of the code, so only a jump has to look.
            let mut horizon = self.ticks + next as i64;

            // In the loop, `continue` means that the instruction is done, and reaching the end of its arm means
            // that nothing has been done.
            macro_rules! at {
                ($register:expr) => {
                    locals[usize::from($register)]
                };
            }
            macro_rules! done {
                ($to:expr, $value:expr) => {{
                    at!($to) = $value;
                    continue;
                }};
            }
            macro_rules! done_with_copy {
                ($to:expr, $value:expr) => {{
                    Val::copy_to($value, &mut at!($to));
                    continue;
                }};
            }
            macro_rules! go_to {
                ($target:expr) => {{
                    let target = $target as usize;
                    (horizon, next) = (horizon + target as i64 - next as i64, target);
                    if horizon < next as i64 {
                        std::hint::cold_path();
                        (self.frame.next, self.ticks) = (next as Address, horizon - next as i64);
                        continue 'frame;
                    }
                    continue;
                }};
            }
            /// Passes over the second instruction of a pair, at no cost.
            macro_rules! skip {
                () => {
                    (next, horizon) = (next + 1, horizon + 1)
                };
            }
            macro_rules! divides {
                ($to:expr, $left:expr, $divisor:expr, $when:expr, $target:expr) => {
                    if let Val::Int(left) = at!($left) {
                        let remainder = left.rem_euclid($divisor);
                        (at!($to), next) = (Val::Int(remainder), next + 1);
                        horizon -= 1;
                        branch!((remainder == 0) == $when, $target)
                    }
                };
            }
            macro_rules! branch {
                ($is_taken:expr, $target:expr) => {{
                    if $is_taken {
                        go_to!($target)
                    }
                    continue;
                }};
            }
            /// Does something that may enter or leave a frame.
            macro_rules! leave {
                ($work:expr) => {{
                    (self.frame.next, self.ticks) =
                        (next as Address, horizon - next as i64 - 2 * TICKS_PER_UNIT);
                    $work?;
                    continue 'frame;
                }};
            }
            macro_rules! or_raise {
                ($work:expr) => {
                    match $work {
                        Ok(outcome) => outcome,
                        Err(fault) => {
                            (self.frame.next, self.ticks) = (next as Address, horizon - next as i64);
                            return Err(fault);
                        }
                    }
                };
            }
            /// Comes before anything that may allocate. The general step does the collecting.
            macro_rules! safe_point {
                () => {
                    // What follows is a call anyway. Saying so keeps the loop's variables in registers elsewhere.
                    std::hint::cold_path();
                    horizon -= 1;
                    if heap.safe_point(scope) {
                        break;
                    }
                };
            }
            macro_rules! assign {
                ($to:expr, $step:expr) => {
                    match or_raise!($step) {
                        Step::Value(ref value) => done_with_copy!($to, value),
                        pending => leave!(self.start(heap, pending, Destination::Register($to.into()))),
                    }
                };
            }
            macro_rules! arithmetic {
                ($op:expr, $to:expr, $left:expr, $right:expr) => {
                    if let (&Val::Int(a), &Val::Int(b), false) = (&at!($left), &$right, $op == BinaryOp::Div)
                    {
                        if let Some(result) = on_ints($op, a, b) {
                            done!($to, Val::Int(result))
                        }
                    } else if let Some(result) = on_floats($op, &at!($left), &$right) {
                        horizon -= 1;
                        done!($to, Val::Float(result))
                    } else if let (&Val::Int(a), &Val::Bool(b), BinaryOp::Add) = (&at!($left), &$right, $op)
                        && let Some(sum) = a.checked_add(b.into())
                    {
                        done!($to, Val::Int(sum))
                    }
                };
            }
            macro_rules! on_int {
                ($to:expr, $left:expr, $ticks:expr, $work:expr) => {
                    if let Val::Int(left) = at!($left) {
                        horizon -= $ticks;
                        done!($to, Val::Int($work(left)))
                    }
                };
            }
            macro_rules! item_of_seq {
                ($to:expr, $container:expr, $index:expr) => {
                    if let Val::List(id) | Val::Tuple(id) = at!($container)
                        && let items = &heap[id]
                        && let Some(index) = position($index, items.len())
                    {
                        horizon -= 1;
                        heap.charge_offset(id, index * 16);
                        done_with_copy!($to, &items[index])
                    }
                };
            }

            loop {
                let Some(quick) = code.get(next) else { return Ok(()) };
                next += 1;
                match *quick {
                    Quick::General => {}
                    Quick::Move { to, from } => {
                        copy(locals, to.into(), from.into());
                        continue;
                    }
                    Quick::MoveTwo { to, from } => {
                        copy(locals, to[0].into(), from[0].into());
                        copy(locals, to[1].into(), from[1].into());
                        skip!();
                        continue;
                    }
                    Quick::Clear { to } => done!(to, Val::Unbound),
                    Quick::LoadNone { to } => done!(to, Val::None),
                    Quick::LoadBool { to, value } => done!(to, Val::Bool(value)),
                    Quick::LoadInt { to, value } => done!(to, Val::Int(value)),
                    Quick::LoadPower { to, value } => {
                        skip!();
                        done!(to, Val::Int(value))
                    }
                    Quick::LoadFloat { to, value } => done!(to, Val::Float(value)),
                    Quick::LoadConstant { to, constant } => {
                        match &heap[linked].constants[constant as usize] {
                            Val::Unbound => {}
                            value => done!(to, *value),
                        }
                    }
                    Quick::Check { register } if !at!(register).is_unbound() => continue,
                    Quick::Check { .. } => {}
                    Quick::LoadGlobal { to, global } => match &heap.slots(globals)[global as usize] {
                        Val::Unbound => {}
                        value => done_with_copy!(to, value),
                    },
                    Quick::LoadGlobalAndMove { to, global, then_to, from } => {
                        match &heap.slots(globals)[global as usize] {
                            Val::Unbound => {}
                            value => {
                                value.copy_to(&mut at!(to));
                                copy(locals, then_to.into(), from.into());
                                skip!();
                                continue;
                            }
                        }
                    }
                    Quick::StoreGlobal { global, from } => {
                        at!(from).copy_to(&mut heap.slots_mut(globals)[global as usize]);
                        continue;
                    }
                    Quick::LoadCell { to, cell } => {
                        if let Val::Cell(id) = at!(cell)
                            && let value = &heap[id]
                            && !value.is_unbound()
                        {
                            done_with_copy!(to, value)
                        }
                    }
                    Quick::StoreCell { cell, from } => {
                        if let Val::Cell(id) = at!(cell) {
                            at!(from).copy_to(&mut heap[id]);
                            continue;
                        }
                    }

                    Quick::Negate { to, operand } => match at!(operand) {
                        Val::Int(value) if value != i64::MIN => done!(to, Val::Int(-value)),
                        Val::Float(value) if !value.is_nan() => done!(to, Val::Float(-value)),
                        _ => {}
                    },
                    Quick::Add { to, left, right } => arithmetic!(BinaryOp::Add, to, left, at!(right)),
                    Quick::Sub { to, left, right } => arithmetic!(BinaryOp::Sub, to, left, at!(right)),
                    Quick::Mul { to, left, right } => arithmetic!(BinaryOp::Mul, to, left, at!(right)),
                    Quick::Mod { to, left, right } => {
                        horizon -= 2;
                        arithmetic!(BinaryOp::Mod, to, left, at!(right))
                    }
                    Quick::Binary { op, to, left, right } => {
                        horizon -= 2;
                        arithmetic!(op, to, left, at!(right))
                    }
                    Quick::AddInt { to, left, right } => {
                        arithmetic!(BinaryOp::Add, to, left, Val::Int(right.into()))
                    }
                    Quick::MulInt { to, left, right } => {
                        arithmetic!(BinaryOp::Mul, to, left, Val::Int(right.into()))
                    }
                    Quick::FloorDivInt { to, left, right } => {
                        on_int!(to, left, 2, |left: i64| left.div_euclid(right.into()))
                    }
                    Quick::ModInt { to, left, right } => {
                        on_int!(to, left, 2, |left: i64| left.rem_euclid(right.into()))
                    }
                    Quick::ShiftInt { to, left, right } => on_int!(to, left, 0, |left| left >> right),
                    Quick::MaskInt { to, left, right } => {
                        on_int!(to, left, 0, |left| left & i64::from(right))
                    }
                    Quick::BinaryInt { op, to, left, right } => {
                        horizon -= 2;
                        arithmetic!(op, to, left, Val::Int(right.into()))
                    }
                    Quick::Compare { orders, to, left, right } => {
                        if let Some(order) = order(heap, &at!(left), &at!(right)) {
                            done!(to, Val::Bool(orders.has(order)))
                        }
                    }
                    Quick::Contains { is_negated, to, item, container, branch } => {
                        safe_point!();
                        if let Some(is_found) =
                            or_raise!(ops::inline_contains(heap, &at!(container), &at!(item)))
                        {
                            at!(to) = Val::Bool(is_found != is_negated);
                            let Some((when, target)) = branch else { continue };
                            skip!();
                            branch!((is_found != is_negated) == when, target)
                        }
                    }
                    Quick::Is { is_negated, to, left, right } => {
                        if let Val::None = at!(right) {
                            done!(to, Val::Bool(matches!(at!(left), Val::None) != is_negated))
                        }
                    }

                    Quick::Attribute { to, object, attribute } => {
                        if let Val::Instance(id) = at!(object)
                            && let Some(Val::Int(field)) =
                                heap.cached_attribute(linked, attribute, Val::Instance(id))
                            && let Some(value) = heap[id].fields.get(field as usize)
                            && !value.is_unbound()
                        {
                            horizon -= 2;
                            done_with_copy!(to, value)
                        }
                    }
                    Quick::StoreAttribute { object, attribute, from } => {
                        if let Val::Instance(id) = at!(object)
                            && let Some(Val::Int(field)) =
                                heap.cached_attribute(linked, attribute, Val::Instance(id))
                            && heap[id].try_set_field(field as usize, at!(from))
                        {
                            horizon -= 2;
                            continue;
                        }
                    }
                    Quick::SubscriptInt { to, container, key, index } => {
                        at!(key) = Val::Int(index.into());
                        next += 1;
                        item_of_seq!(to, container, index.into());
                        next -= 1;
                        continue;
                    }
                    Quick::SubscriptConstant { to, container, key, constant } => {
                        let value = heap[linked].constants[constant as usize];
                        if value.is_unbound() {
                            break;
                        }
                        at!(key) = value;
                        if let (&Val::Dict(id), Val::Str(name)) = (&at!(container), value)
                            && let Some(value) = heap.value_of_name(id, name)
                        {
                            (next, horizon) = (next + 1, horizon - 2);
                            done_with_copy!(to, value)
                        }
                        continue;
                    }
                    Quick::Subscript { to, container, key } => {
                        if let Val::Int(index) = at!(key) {
                            item_of_seq!(to, container, index);
                            if let Val::Str(id) = at!(container)
                                && let Some(character) = heap.known_char_at(id, index)
                            {
                                horizon -= 3;
                                done!(to, Val::Str(character))
                            }
                        }
                        if let (&Val::Dict(id), &Val::Str(name)) = (&at!(container), &at!(key))
                            && let Some(value) = heap.value_of_name(id, name)
                        {
                            horizon -= 3;
                            done_with_copy!(to, value)
                        }
                        safe_point!();
                        if let Val::Dict(id) = at!(container) {
                            let found = or_raise!(ops::dict::position_of(heap, id, &at!(key)));
                            let found = or_raise!(found.ok_or_else(|| heap.key_error(at!(key))));
                            done_with_copy!(to, &heap[id].positions()[found].value)
                        }
                        assign!(to, ops::begin_subscript(heap, at!(container), at!(key)))
                    }
                    Quick::StoreSubscript { container, key, from } => {
                        if let (&Val::List(id), &Val::Int(index)) = (&at!(container), &at!(key))
                            && let (list, meter) = heap.edit(id)
                            && let Some(index) = position(index, list.len())
                        {
                            horizon -= 1;
                            meter.charge_write();
                            at!(from).copy_to(&mut list[index]);
                            continue;
                        }
                        if let Val::Dict(id) = at!(container) {
                            safe_point!();
                            or_raise!(ops::dict::assign(heap, id, &at!(key), &at!(from)));
                            continue;
                        }
                    }
                    Quick::Slice { to, container, bounds } => {
                        safe_point!();
                        let bounds = &locals[bounds.into()..][..3];
                        if let Some(part) = or_raise!(ops::plain_slice(heap, &at!(container), bounds)) {
                            done!(to, part)
                        }
                    }
                    Quick::Build { shape, to, first, count } => {
                        safe_point!();
                        let parts = &locals[first.into()..][..count.into()];
                        match shape {
                            Shape::Tuple => done!(to, Val::Tuple(or_raise!(heap.add_seq_of(parts)))),
                            Shape::List => done!(to, Val::List(or_raise!(heap.add_seq_of(parts)))),
                            _ => done!(to, or_raise!(displays::build(heap, shape, parts))),
                        }
                    }
                    Quick::Append { container, item } => {
                        if let Val::List(id) = at!(container)
                            && heap[id].push_if_room(at!(item).copied())
                        {
                            horizon -= 2;
                            continue;
                        }
                    }
                    Quick::Unpack { register, count } => {
                        if let Val::Tuple(id) | Val::List(id) = at!(register)
                            && let items = &heap[id]
                            && items.len() == usize::from(count)
                        {
                            horizon -= i64::from(count);
                            let targets = &mut locals[register.into()..][..count.into()];
                            targets
                                .iter_mut()
                                .zip(items.iter().rev())
                                .for_each(|(to, item)| item.copy_to(to));
                            continue;
                        }
                    }

                    Quick::Jump { target } => go_to!(target),
                    Quick::Branch { test, when, target } => match at!(test) {
                        Val::Bool(truth) => branch!(truth == when, target),
                        Val::Int(number) => branch!((number != 0) == when, target),
                        other if let Some(truth) = ops::inline_truth(heap, other) => {
                            branch!(truth == when, target)
                        }
                        _ => {}
                    },
                    Quick::CompareBranch { orders, left, right, target } => {
                        if let (Val::Int(a), Val::Int(b)) = (&at!(left), &at!(right)) {
                            branch!(orders.has(Some(a.cmp(b))), target)
                        } else if let Some(order) = order(heap, &at!(left), &at!(right)) {
                            branch!(orders.has(order), target)
                        }
                    }
                    Quick::CompareIntBranch { orders, left, right, target } => match at!(left) {
                        Val::Int(left) => branch!(orders.has(Some(left.cmp(&right.into()))), target),
                        Val::Float(left) => branch!(orders.has(left.partial_cmp(&right.into())), target),
                        _ => {}
                    },
                    Quick::CompareLink { orders, to, left, right, target } => {
                        if let Some(order) = order(heap, &at!(left), &at!(right)) {
                            (at!(to), next) = (Val::Bool(orders.has(order)), next + 1);
                            branch!(!orders.has(order), target)
                        }
                    }
                    Quick::DividesBranch { to, left, right, when, target } => {
                        if let Val::Int(divisor @ 1..) = at!(right) {
                            divides!(to, left, divisor, when, target)
                        }
                    }
                    Quick::DividesIntBranch { to, left, right, when, target } => {
                        divides!(to, left, right.into(), when, target)
                    }
                    Quick::Iterate { to, iterable } => {
                        safe_point!();
                        done!(to, or_raise!(ops::iterate(heap, at!(iterable))))
                    }
                    Quick::Next { to, iterator, is_pair, target } => {
                        if let Val::Iterator(id) = at!(iterator)
                            && let Some(has_item) =
                                ops::advance_inline(heap, id, |item| item.copy_to(&mut at!(to)))
                        {
                            horizon -= 1;
                            branch!(has_item, target)
                        }
                        safe_point!();
                        if is_pair
                            && let (iterator, Some([second, first])) =
                                (at!(iterator), locals[to.into()..].first_chunk_mut())
                            && let Some(has_pair) =
                                or_raise!(ops::advance_pair(heap, iterator, [first, second]))
                        {
                            branch!(has_pair, target + 1)
                        }
                        match or_raise!(ops::next(heap, at!(iterator))) {
                            Step::Value(ref item) => {
                                item.copy_to(&mut at!(to));
                                go_to!(target)
                            }
                            Step::Exhausted(_) => continue,
                            pending => {
                                leave!(self.start(heap, pending, Destination::Loop { to: to.into(), target }))
                            }
                        }
                    }

                    Quick::LoadMethod { callee, object, attribute } => {
                        let (object, receiver) = (at!(object), callee.wrapping_add(1));
                        horizon -= 2;
                        match (heap.cached_attribute(linked, attribute, object), object) {
                            (
                                Some(
                                    function @ (Val::Function(_)
                                    | Val::NativeClass(_)
                                    | Val::Native(Member { role: Role::Function, .. })),
                                ),
                                Val::Module(_),
                            ) => {
                                at!(callee) = function;
                                done!(receiver, Val::Unbound)
                            }
                            (
                                Some(
                                    method @ (Val::Function(_)
                                    | Val::Native(Member { role: Role::Method, .. })),
                                ),
                                _,
                            ) => {
                                at!(callee) = method;
                                done!(receiver, object)
                            }
                            _ => {}
                        }
                    }
                    Quick::Call { to, callee, count, is_method, is_looped } => {
                        let (mut first, mut count) = (usize::from(callee) + 1, usize::from(count));
                        match is_method {
                            true if at!(callee.wrapping_add(1)).is_unbound() => first += 1,
                            true => count += 1,
                            false => {}
                        }
                        if let Val::Function(id) = at!(callee) {
                            let base = self.frame.base + first as Reg;
                            let function = &heap[id];
                            if function.linked != linked {
                                break;
                            }
                            let inner = &unit.codes[function.code as usize];
                            if !inner.is_entered_with(count as u32)
                                || self.registers.len() < base as usize + WINDOW.max(inner.registers as usize)
                                || self.callers.len() as u64 >= heap.meter.limit(Limit::CallDepth)
                                || !self.callers.push_if_room(Frame { next: next as Address, ..self.frame })
                            {
                                break;
                            }
                            horizon -= TICKS_PER_UNIT * frame_fuel(inner.registers) as i64;
                            let registers = &mut self.registers[base as usize..];
                            if inner.variables as usize != count || !inner.captures.is_empty() {
                                let closure = &heap[function.closure];
                                fill_defaults(registers, inner, closure, count);
                                fill_locals(registers, inner, closure);
                            }
                            (self.frame.code, self.frame.base, self.frame.next) = (function.code, base, 0);
                            (self.frame.kind, self.frame.destination) =
                                (FrameKind::Function, Destination::Register(to.into()));
                            let window = registers.first_chunk_mut().expect("its length was checked");
                            (locals, code) = (window, inner.quick());
                            go_to!(0)
                        }
                        safe_point!();
                        let (called, arguments) = (&at!(callee), &locals[first..][..count]);
                        if let (true, &Val::NativeClass(class)) = (is_looped, called)
                            && let Some(iterator) = class.looped.and_then(|looped| looped(heap, arguments))
                        {
                            next += 1;
                            done!(to, iterator)
                        }
                        if let Some(ref value) = call::take_shortcut(heap, called, arguments) {
                            horizon -= 3;
                            done_with_copy!(to, value)
                        }
                        match *called {
                            Val::Native(member) => {
                                assign!(to, call::call_member(heap, member, arguments, &[]))
                            }
                            Val::NativeClass(_) => assign!(to, call::enter(heap, *called, arguments, &[])),
                            _ => break,
                        }
                    }
                    Quick::Return { value } => {
                        if let (FrameKind::Function, Destination::Register(to), Some(&caller)) =
                            (self.frame.kind, self.frame.destination, self.callers.last())
                            && caller.linked == linked
                        {
                            self.callers.pop();
                            let value = self.frame.base as usize + usize::from(value);
                            copy(&mut self.registers, (caller.base + to) as usize, value);
                            self.frame = caller;
                            let Some(window) = self.registers[caller.base as usize..].first_chunk_mut()
                            else {
                                unreachable!("the callee's window ends after it")
                            };
                            (locals, code) = (window, unit.codes[caller.code as usize].quick());
                            go_to!(caller.next)
                        }
                        safe_point!();
                        let value = at!(value);
                        leave!(self.leave_frame(heap, value))
                    }
                    Quick::Yield { value } => {
                        safe_point!();
                        if let (Destination::Task, Some(waiting)) =
                            (self.frame.destination, self.tasks.last_mut())
                            && or_raise!(waiting.task.absorb(heap, &at!(value)))
                        {
                            horizon -= 1;
                            continue;
                        }
                        let item = at!(value);
                        leave!(self.suspend(heap, item, NO_REG))
                    }
                }
                std::hint::cold_path();
                break;
            }
            (self.frame.next, self.ticks) = (next as Address - 1, horizon - next as i64 - TICKS_PER_UNIT);
            self.step(heap, scope, unit)?;
        }
    }
}
