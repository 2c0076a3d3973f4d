//! The dispatch loop. Each instruction's usual case is here, and the rest is a call out of line.

use super::calls::{fill_locals, frame_fuel};
use super::displays::{self, would_fold};
use super::generators::raise_again;
use super::operators::{compare, on_floats, on_ints, position};
use super::{Destination, Frame, FrameKind, Vm, unwind, variables};
use crate::fault::Result;
use crate::heap::{Heap, IterState, Member, Resumption, Role, Scope, Step, Val};
use crate::lang::bytecode::{Address, Instruction, NO_REG, Reg, Unit};
use crate::lang::{BinaryOp, CompareOp, Exception, UnaryOp};
use crate::limits::Limit;
use crate::{call, ops};

/// Copies a value by the parts that it was written in, which spares the processor a stall.
#[inline(always)]
fn store(to: &mut Val, from: &Val) {
    match *from {
        Val::Int(value) => *to = Val::Int(value),
        Val::Float(value) => *to = Val::Float(value),
        other => *to = other,
    }
}

#[inline(always)]
fn copy(registers: &mut [Val], to: Reg, from: Reg) {
    match registers[from as usize] {
        Val::Int(value) => registers[to as usize] = Val::Int(value),
        Val::Float(value) => registers[to as usize] = Val::Float(value),
        other => registers[to as usize] = other,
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
            // Slices in place of offsets leave the processor fewer values to keep at hand for each instruction.
            let mut fuel = heap.meter.allowance();
            let mut instructions = &unit.codes[self.frame.code as usize].instructions[..];
            let mut ahead = instructions[self.frame.next as usize..].iter();
            let mut locals = &mut self.registers[self.frame.base as usize..];

            macro_rules! at {
                ($register:expr) => {
                    locals[$register as usize]
                };
            }
            macro_rules! optional {
                ($register:expr) => {
                    ($register != NO_REG).then(|| self.get($register))
                };
            }
            macro_rules! go_to {
                ($address:expr) => {
                    ahead = instructions[$address as usize..].iter()
                };
            }
            macro_rules! next_address {
                () => {
                    (instructions.len() - ahead.len()) as Address
                };
            }
            /// Writes back what the loop keeps in local variables. This is a safe point.
            macro_rules! pause {
                () => {
                    self.frame.next = next_address!();
                    heap.meter.set_allowance(fuel);
                    if heap.safe_point(scope) {
                        self.collect(heap, scope)?;
                    }
                };
            }
            /// Does something that can fail or allocate, and stays in this frame.
            macro_rules! paused {
                ($work:expr) => {{
                    pause!();
                    let done = $work?;
                    fuel = heap.meter.allowance();
                    locals = &mut self.registers[self.frame.base as usize..];
                    done
                }};
            }
            /// Does something that may enter or leave a frame.
            macro_rules! leave {
                ($work:expr) => {{
                    pause!();
                    heap.meter.charge(2)?;
                    $work?;
                    continue 'frame;
                }};
            }
            /// The value of a step that has one at once. Any other goes to `$destination` later.
            macro_rules! value_of {
                ($step:expr, $destination:expr) => {
                    match paused!($step) {
                        Step::Value(value) => value,
                        pending => {
                            self.start(heap, pending, $destination)?;
                            continue 'frame;
                        }
                    }
                };
            }
            macro_rules! assign {
                ($to:expr, $step:expr) => {{
                    let value = value_of!($step, Destination::Register($to));
                    store(&mut at!($to), &value);
                }};
            }
            macro_rules! arithmetic {
                ($op:expr, $in_place:expr, $to:expr, $left:expr, $right:expr) => {{
                    match (&at!($left), &$right) {
                        (&Val::Int(a), &Val::Int(b)) if $op != BinaryOp::Div => {
                            if let Some(result) = on_ints($op, a, b) {
                                at!($to) = Val::Int(result);
                                continue;
                            }
                        }
                        (&Val::Int(a), &Val::Bool(b)) if $op == BinaryOp::Add && a < i64::MAX => {
                            at!($to) = Val::Int(a + i64::from(b));
                            continue;
                        }
                        (left, right) => {
                            if let Some(result) = on_floats($op, left, right) {
                                at!($to) = Val::Float(result);
                                continue;
                            }
                        }
                    }
                    let (right, begin) =
                        ($right, if $in_place { ops::begin_in_place } else { ops::begin_binary });
                    assign!($to, heap.meter.charge(1).and_then(|()| begin(heap, $op, self.get($left), right)))
                }};
            }
            macro_rules! compare_and_branch {
                ($op:expr, $when:expr, $left:expr, $right:expr, $target:expr) => {{
                    let holds = match compare(heap, $op, &at!($left), &$right) {
                        Some(holds) => holds,
                        None => {
                            let (right, destination) =
                                ($right, Destination::Branch { when: $when, target: $target });
                            let answer =
                                value_of!(ops::begin_compare(heap, $op, self.get($left), right), destination);
                            if let Val::Bool(holds) = answer {
                                holds
                            } else {
                                leave!(self.start(heap, answer.into(), destination))
                            }
                        }
                    };
                    if holds == $when {
                        go_to!($target);
                    }
                }};
            }
            /// Calls with `$count` arguments from `$first` on.
            macro_rules! call {
                ($to:expr, $callee:expr, $first:expr, $count:expr) => {{
                    let (first, count): (Reg, u32) = ($first, $count);
                    macro_rules! arguments {
                        () => {
                            &self.registers[(self.frame.base + first) as usize..][..count as usize]
                        };
                    }
                    match at!($callee) {
                        Val::Function(id)
                            if let function = &heap[id]
                                && function.linked == linked
                                && let code = &unit.codes[function.code as usize]
                                && code.arity == Some(count)
                                && !code.is_generator
                                && (first + code.registers) as usize <= locals.len()
                                && (self.callers.len() as u64) < heap.meter.limit(Limit::CallDepth)
                                && fuel >= frame_fuel(code.registers)
                                && self.callers.len() < self.callers.capacity() =>
                        {
                            self.callers.push_if_room(Frame { next: next_address!(), ..self.frame });
                            fuel -= frame_fuel(code.registers);
                            locals = &mut locals[first as usize..];
                            if code.variables != count || !code.captures.is_empty() {
                                fill_locals(locals, code, &heap[function.closure]);
                            }
                            (self.frame.code, self.frame.base) = (function.code, self.frame.base + first);
                            (self.frame.kind, self.frame.destination) =
                                (FrameKind::Function, Destination::Register($to));
                            instructions = &code.instructions;
                            go_to!(0);
                        }
                        Val::Native(member) => {
                            assign!($to, call::call_member(heap, member, arguments!(), &[]))
                        }
                        class @ Val::NativeClass(_) => {
                            assign!($to, call::enter(heap, class, arguments!(), &[]))
                        }
                        _ => {
                            let base = self.frame.base;
                            leave!(self.call(
                                heap,
                                base + $callee,
                                base + first,
                                count,
                                &[],
                                Destination::Register($to)
                            ))
                        }
                    }
                }};
            }

            loop {
                let Some(instruction) = ahead.next() else { return Ok(()) };
                if fuel == 0 {
                    // One unit paid through the meter is what looks at the limit and the cancellation.
                    std::hint::cold_path();
                    paused!(heap.meter.charge(1));
                } else {
                    fuel -= 1;
                }
                match *instruction {
                    Instruction::Move { to, from } => copy(locals, to, from),
                    Instruction::Clear { to } => at!(to) = Val::Unbound,
                    Instruction::LoadNone { to } => at!(to) = Val::None,
                    Instruction::LoadBool { to, value } => at!(to) = Val::Bool(value),
                    Instruction::LoadInt { to, value } => at!(to) = Val::Int(value),
                    Instruction::LoadFloat { to, value } => at!(to) = Val::Float(value),
                    Instruction::LoadConstant { to, constant } => {
                        at!(to) = match heap[linked].constants[constant as usize] {
                            Val::Unbound => paused!(heap.constant(linked, constant)),
                            value => value,
                        }
                    }
                    Instruction::LoadMember { to, member } => {
                        at!(to) = paused!(variables::member(heap, member))
                    }
                    Instruction::Import { to, module } => {
                        assign!(to, call::import(heap, heap.registry.modules[usize::from(module.0)]))
                    }

                    Instruction::Check { register, variable } => {
                        if at!(register).is_unbound() {
                            leave!(Err(variables::unbound(heap, &unit.variables[variable as usize], false)))
                        }
                    }
                    Instruction::LoadGlobal { to, global } => match &heap.slots(globals)[global as usize] {
                        Val::Unbound => at!(to) = paused!(self.predefined(heap, unit, global)),
                        value => store(&mut at!(to), value),
                    },
                    Instruction::StoreGlobal { global, from } => {
                        store(&mut heap.slots_mut(globals)[global as usize], &at!(from))
                    }
                    Instruction::DeleteGlobal { global } => {
                        if std::mem::take(&mut heap[globals][global as usize]).is_unbound() {
                            leave!(Err(variables::unbound(heap, unit.global(global), false)))
                        }
                    }
                    Instruction::MakeCell { register } => {
                        at!(register) = Val::Cell(paused!(heap.add(self.get(register))))
                    }
                    Instruction::LoadCell { to, cell, variable, is_free } => match at!(cell) {
                        Val::Cell(id) if !heap[id].is_unbound() => store(&mut at!(to), &heap[id]),
                        _ => {
                            leave!(Err(variables::unbound(heap, &unit.variables[variable as usize], is_free)))
                        }
                    },
                    Instruction::StoreCell { cell, from } => {
                        if let Val::Cell(id) = at!(cell) {
                            store(&mut heap[id], locals.get(from as usize).unwrap_or(&Val::Unbound));
                        }
                    }

                    Instruction::Unary { op, to, operand } => match (op, at!(operand)) {
                        (UnaryOp::Minus, Val::Int(value)) if value != i64::MIN => at!(to) = Val::Int(-value),
                        (UnaryOp::Minus, Val::Float(value)) if !value.is_nan() => {
                            at!(to) = Val::Float(-value)
                        }
                        (_, operand) => assign!(to, ops::begin_unary(heap, op, operand)),
                    },
                    Instruction::Binary { op, in_place, to, left, right } => {
                        arithmetic!(op, in_place, to, left, at!(right))
                    }
                    Instruction::BinaryInt { op, in_place, to, left, right } => {
                        arithmetic!(op, in_place, to, left, Val::Int(right.into()))
                    }
                    Instruction::Compare { op, to, left, right } => {
                        match (compare(heap, op, &at!(left), &at!(right)), op) {
                            (Some(holds), _) => at!(to) = Val::Bool(holds),
                            (None, CompareOp::In) => {
                                assign!(to, ops::begin_contains(heap, self.get(right), self.get(left)))
                            }
                            (None, CompareOp::NotIn) => {
                                let found = value_of!(
                                    ops::begin_contains(heap, self.get(right), self.get(left)),
                                    Destination::Negation(to)
                                );
                                at!(to) = Val::Bool(matches!(found, Val::Bool(false)));
                            }
                            (None, CompareOp::Is | CompareOp::IsNot) => {
                                at!(to) = Val::Bool(
                                    paused!(ops::identity(heap, self.get(left), self.get(right)))
                                        == (op == CompareOp::Is),
                                );
                            }
                            (None, _) => {
                                assign!(to, ops::begin_compare(heap, op, self.get(left), self.get(right)))
                            }
                        }
                    }
                    Instruction::Attribute { to, object, attribute } => {
                        match (heap.cached_attribute(linked, attribute, at!(object)), at!(object)) {
                            (Some(Val::Int(field)), Val::Instance(id))
                                if let Some(value) = heap[id]
                                    .fields
                                    .get(field as usize)
                                    .filter(|value| !value.is_unbound()) =>
                            {
                                store(&mut at!(to), value);
                            }
                            (_, object) => assign!(to, self.attribute(heap, unit, attribute, object)),
                        }
                    }
                    Instruction::StoreAttribute { object, attribute, from } => {
                        match (heap.cached_attribute(linked, attribute, at!(object)), at!(object)) {
                            (Some(Val::Int(field)), Val::Instance(id))
                                if heap[id].try_set_field(field as usize, at!(from)) => {}
                            (_, object) => {
                                _ = value_of!(
                                    self.store_attribute(heap, unit, attribute, object, Some(self.get(from))),
                                    Destination::Nowhere
                                )
                            }
                        }
                    }
                    Instruction::DeleteAttribute { object, attribute } => {
                        value_of!(
                            self.store_attribute(heap, unit, attribute, self.get(object), None),
                            Destination::Nowhere
                        );
                    }
                    Instruction::Subscript { to, container, key } => match (&at!(container), &at!(key)) {
                        (&(Val::List(id) | Val::Tuple(id)), &Val::Int(index))
                            if let Some(index) = position(index, heap[id].len()) =>
                        {
                            at!(to) = heap.item(id, index);
                        }
                        (&Val::Str(id), &Val::Int(index))
                            if heap.is_ascii(id)
                                && let Some(index) = position(index, heap.char_count(id))
                                && let Some(character) = heap.known_char(id, index) =>
                        {
                            heap.charge_offset(id, index);
                            at!(to) = Val::Str(character);
                        }
                        (&Val::Dict(id), _) => {
                            let found = paused!(ops::dict::get(heap, id, self.get(key)));
                            let Some(value) = &found else { return Err(heap.key_error(at!(key))) };
                            store(&mut at!(to), value);
                        }
                        (&container, &key) => assign!(to, ops::begin_subscript(heap, container, key)),
                    },
                    Instruction::Slice { to, container, bounds } => {
                        assign!(
                            to,
                            ops::slice(
                                heap,
                                self.get(container),
                                [0, 1, 2].map(|index| self.get(bounds + index))
                            )
                        );
                    }
                    Instruction::StoreSubscript { container, key, from } => {
                        if let (&Val::List(id), &Val::Int(index)) = (&at!(container), &at!(key))
                            && let (list, meter) = heap.edit(id)
                            && let Some(index) = position(index, list.len())
                        {
                            meter.charge_write();
                            store(&mut list[index], &at!(from));
                        } else if let Val::Dict(id) = at!(container) {
                            paused!(ops::dict::insert(heap, id, self.get(key), self.get(from)));
                        } else {
                            value_of!(
                                ops::begin_store_subscript(
                                    heap,
                                    self.get(container),
                                    self.get(key),
                                    self.get(from)
                                ),
                                Destination::Nowhere
                            );
                        }
                    }
                    Instruction::DeleteSubscript { container, key } => {
                        value_of!(
                            ops::begin_delete_subscript(heap, self.get(container), self.get(key)),
                            Destination::Nowhere
                        );
                    }
                    Instruction::Format { to, value, spec, conversion } => {
                        assign!(
                            to,
                            ops::format::field(
                                heap,
                                self.get(value),
                                conversion,
                                optional!(spec).and_then(Val::as_str)
                            )
                        );
                    }

                    Instruction::Build { shape, to, first, count } => {
                        at!(to) = paused!(displays::build(
                            heap,
                            shape,
                            &self.registers[(self.frame.base + first) as usize..][..count as usize]
                        ));
                    }
                    Instruction::Append { container, item } => match at!(container) {
                        Val::List(id) if heap[id].push_if_room(at!(item)) => {}
                        container => paused!(displays::append(heap, container, self.get(item))),
                    },
                    Instruction::Spread { container, source } => {
                        value_of!(
                            displays::spread(heap, self.get(container), self.get(source)),
                            Destination::Nowhere
                        );
                    }
                    Instruction::ListToTuple { register } => {
                        if let Val::List(items) = at!(register) {
                            at!(register) = Val::Tuple(items);
                        }
                    }
                    Instruction::NoteFolding { op, flag, left, right } => {
                        at!(flag) = Val::Bool(
                            matches!(at!(flag), Val::Bool(true))
                                && would_fold(heap, op, at!(left), at!(right)),
                        );
                    }
                    Instruction::ConstantSet { flag, frozen } => {
                        at!(flag) = paused!(displays::constant_set(
                            heap,
                            self.get(flag + 1),
                            matches!(self.get(flag), Val::Bool(true)),
                            frozen
                        ));
                    }
                    Instruction::Unpack { register, count, star } => match at!(register) {
                        Val::Tuple(id) | Val::List(id)
                            if star == NO_REG && count <= 4 && heap[id].len() == count as usize =>
                        {
                            heap[id]
                                .iter()
                                .rev()
                                .zip(register..)
                                .for_each(|(item, to)| store(&mut at!(to), item));
                        }
                        source => leave!(self.unpack(heap, source, register, count, star)),
                    },

                    Instruction::Jump { target } => go_to!(target),
                    Instruction::Branch { test, when, target } => {
                        let truth = match at!(test) {
                            Val::Bool(truth) => truth,
                            Val::Int(number) => number != 0,
                            other if let Some(truth) = ops::inline_truth(heap, other) => truth,
                            _ => paused!(ops::truth(heap, self.get(test))),
                        };
                        if truth == when {
                            go_to!(target);
                        }
                    }
                    Instruction::CompareBranch { op, when, left, right, target } => {
                        compare_and_branch!(op, when, left, at!(right), target)
                    }
                    Instruction::CompareIntBranch { op, when, left, right, target } => {
                        compare_and_branch!(op, when, left, Val::Int(right.into()), target);
                    }
                    Instruction::Iterate { to, iterable } => {
                        at!(to) = paused!(ops::iterate(heap, self.get(iterable)))
                    }
                    Instruction::Next { to, iterator, target } => {
                        if let Val::Iterator(id) = at!(iterator) {
                            if let IterState::Count { next: item, step, left: left @ 1.. } =
                                &mut heap[id].state
                            {
                                at!(to) = Val::Int(*item);
                                (*item, *left) = (item.wrapping_add(*step), *left - 1);
                                go_to!(target);
                                continue;
                            }
                            match heap[id].state {
                                IterState::Seq { seq, next: index } => {
                                    let Some(item) = heap[seq].get(index as usize) else {
                                        heap[id].state = IterState::Finished;
                                        continue;
                                    };
                                    store(&mut at!(to), item);
                                    heap[id].state = IterState::Seq { seq, next: index + 1 };
                                }
                                IterState::Str { text, start, end, reversed: false }
                                    if let Some(character) = heap.known_char(text, start as usize) =>
                                {
                                    at!(to) = Val::Str(character);
                                    heap[id].state =
                                        IterState::Str { text, start: start + 1, end, reversed: false };
                                }
                                _ => {
                                    let Some(item) = paused!(ops::advance(heap, id)) else { continue };
                                    store(&mut at!(to), &item);
                                }
                            }
                        } else if let Val::Object(id) = at!(iterator)
                            && let Some(halves) = heap[id].class.halves
                            && let Instruction::Unpack { register, count: 2, star: NO_REG } =
                                instructions[target as usize]
                            && register == to
                            && let Some(halves) = halves(heap, at!(iterator))
                        {
                            if let Some([first, second]) = &paused!(ops::advance_halves(heap, halves)) {
                                store(&mut at!(to), second);
                                store(&mut at!(to + 1), first);
                                go_to!(target + 1);
                            }
                            continue;
                        } else {
                            let item = value_of!(
                                ops::next(heap, self.get(iterator)),
                                Destination::Loop { to, target }
                            );
                            store(&mut at!(to), &item);
                        }
                        go_to!(target);
                    }

                    Instruction::MakeFunction { to, code, first } => {
                        at!(to) = paused!(self.make_function(heap, code, &unit.codes[code as usize], first));
                    }
                    Instruction::MakeGenerator { to, code, iterator } => {
                        at!(to) =
                            paused!(self.make_generator(heap, code, &unit.codes[code as usize], iterator));
                    }
                    Instruction::LoadMethod { callee, object, attribute } => {
                        match (heap.cached_attribute(linked, attribute, at!(object)), at!(object)) {
                            (
                                Some(
                                    function @ (Val::Function(_)
                                    | Val::NativeClass(_)
                                    | Val::Native(Member { role: Role::Function, .. })),
                                ),
                                Val::Module(_),
                            ) => {
                                (at!(callee), at!(callee + 1)) = (function, Val::Unbound);
                            }
                            (
                                Some(
                                    method @ (Val::Function(_)
                                    | Val::Native(Member { role: Role::Method, .. })),
                                ),
                                object,
                            ) => {
                                (at!(callee), at!(callee + 1)) = (method, object);
                            }
                            (_, object) => leave!(self.load_method(heap, unit, attribute, object, callee)),
                        }
                    }
                    Instruction::Call { to, callee, count } => call!(to, callee, callee + 1, count),
                    Instruction::CallMethod { to, callee, count } => {
                        let receivers = u32::from(!at!(callee + 1).is_unbound());
                        call!(to, callee, callee + 2 - receivers, count + receivers);
                    }
                    Instruction::CallWithKeywords { is_method, callee, count, keywords } => {
                        leave!(self.call_with_keywords(heap, callee, is_method, count, keywords))
                    }
                    Instruction::GatherArguments { callee } => leave!(self.gather_arguments(heap, callee)),
                    Instruction::CallPacked { callee } => leave!(self.call_packed(heap, callee)),
                    Instruction::SpreadKeywords { callee, source } => {
                        paused!(self.spread_keywords(heap, callee, self.get(source)))
                    }
                    Instruction::Return { value } => {
                        match (self.frame.kind, self.frame.destination, self.callers.last()) {
                            (FrameKind::Function, Destination::Register(to), Some(&caller))
                                if caller.linked == linked =>
                            {
                                self.callers.pop();
                                copy(&mut self.registers, caller.base + to, self.frame.base + value);
                                self.frame = caller;
                                locals = &mut self.registers[caller.base as usize..];
                                instructions = &unit.codes[caller.code as usize].instructions;
                                go_to!(caller.next);
                            }
                            _ => leave!(self.leave_frame(heap, self.get(value))),
                        }
                    }
                    Instruction::Yield { to, value } => {
                        let item = at!(value);
                        if self.frame.destination != Destination::Task
                            || !paused!(
                                self.tasks
                                    .last_mut()
                                    .map_or(Ok(false), |waiting| waiting.task.absorb(heap, item))
                            )
                        {
                            leave!(self.suspend(heap, item, to))
                        } else if to != NO_REG {
                            at!(to) = Val::None;
                        }
                    }
                    Instruction::Delegate { is_throw, iterator, value, target } => {
                        let resumption = if is_throw {
                            Resumption::Throw(at!(value))
                        } else {
                            Resumption::Send(at!(value))
                        };
                        leave!(self.delegate(
                            heap,
                            self.get(iterator),
                            resumption,
                            Destination::Delegation { to: value, target }
                        ))
                    }

                    Instruction::Raise { exception, cause } => {
                        leave!(Err(self.raise(heap, optional!(exception), optional!(cause))?))
                    }
                    Instruction::Reraise { exception } => leave!(Err(raise_again(heap, self.get(exception)))),
                    Instruction::FailAssertion { message } => {
                        leave!(Err(heap.throw(Exception::AssertionError, optional!(message).as_slice())))
                    }
                    Instruction::MatchException { exception, class, target } => {
                        if !paused!(unwind::matches(heap, self.get(exception), self.get(class))) {
                            go_to!(target);
                        }
                    }
                    Instruction::EnterFinally { link, target } => {
                        at!(link) = Val::Int(next_address!().into());
                        go_to!(target);
                    }
                    Instruction::LeaveFinally { link } => {
                        if let Val::Int(address) = at!(link) {
                            go_to!(address);
                        }
                    }
                }
            }
        }
    }
}
