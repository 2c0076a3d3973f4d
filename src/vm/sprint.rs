//! The loop over quick instructions. It runs the usual case of each, and stops at any other.

use super::detours::{Detours, Round, Window, loop_state};
use super::operators::{on_floats, on_ints, order, position};
use super::{Destination, Vm};
use crate::heap::{Heap, Member, Role, Val};
use crate::lang::BinaryOp;
use crate::lang::bytecode::Address;
use crate::lang::quick::{Comparison, IntComparison, Quick, WINDOW};
use crate::lang::unit::Unit;
use crate::ops::{self, Sum};

/// Why the loop stopped.
pub(super) enum Halt {
    /// The next instruction is one that it could not finish.
    AtInstruction,
    OutOfTicks,
    OutOfRegisters,
}

/// Ticks for leaving the loop, or for a call out of it.
const DETOUR: i64 = 5;

impl Vm {
    #[inline(never)]
    pub(super) fn sprint(&mut self, heap: &mut Heap, unit: &Unit, detours: &mut Detours) -> Halt {
        if self.ticks < 0 {
            return Halt::OutOfTicks;
        }
        let Some(mut locals) = self.registers[self.frame.base as usize..].first_chunk_mut::<WINDOW>() else {
            return Halt::OutOfRegisters;
        };
        let (linked, mut code) = (self.frame.linked, unit.codes[self.frame.code as usize].quick());
        let (globals, mut address) =
            (heap.linked(linked).globals.unwrap_or_default(), self.frame.next as usize);
        // The address at which the ticks would run out. Going straight on spends them with no counting, and is bounded
        // by the length of the code, so only a jump has to look.
        let mut horizon = self.ticks + address as i64;

        let halt = 'run: loop {
            // Reaching the end of an arm means that nothing has been done.
            macro_rules! at {
                ($register:expr) => {
                    locals[usize::from($register)]
                };
            }
            /// Goes on after this instruction, which has cost some more ticks, or after several.
            macro_rules! go_on {
                ($($ticks:expr)? $(; $instructions:expr)?) => {{
                    $(horizon -= $ticks;)?
                    address += 1 $(+ $instructions - 1)?;
                    continue 'run;
                }};
            }
            macro_rules! done {
                ($to:expr, $value:expr $(, $ticks:expr)?) => {{
                    at!($to) = $value;
                    go_on!($($ticks)?)
                }};
            }
            /// A jump that is taken costs a second tick.
            macro_rules! go_to {
                ($target:expr) => {{
                    let (target, ticks) = ($target as usize, horizon - address as i64 - 2);
                    (horizon, address) = (ticks + target as i64, target);
                    if ticks < 0 {
                        std::hint::cold_path();
                        break 'run Halt::OutOfTicks;
                    }
                    continue 'run;
                }};
            }
            macro_rules! branch {
                ($is_taken:expr, $target:expr) => {{
                    if $is_taken {
                        go_to!($target)
                    }
                    go_on!()
                }};
            }
            macro_rules! compare {
                ($comparison:expr, $test:tt) => {{
                    let Comparison { orders, left, right, target } = *$comparison;
                    if let (Val::Int(a), Val::Int(b)) = (at!(left), at!(right)) {
                        branch!(a $test b, target)
                    } else if let Some(order) = order(heap, at!(left), at!(right)) {
                        horizon -= 2;
                        branch!(orders.has(order), target)
                    }
                }};
            }
            macro_rules! compare_int {
                ($comparison:expr, $test:tt) => {{
                    let IntComparison { orders, left, is_raised, bound, target } = *$comparison;
                    if let Val::Int(a) = at!(left) {
                        branch!(a $test i64::from(bound), target)
                    } else if let Val::Float(a) = at!(left) {
                        branch!(orders.has(a.get().partial_cmp(&(bound - i32::from(is_raised)).into())), target)
                    }
                }};
            }
            macro_rules! divides {
                ($to:expr, $left:expr, $divisor:expr, $when:expr, $target:expr) => {
                    if let Val::Int(left) = at!($left) {
                        let remainder = left.rem_euclid($divisor);
                        (at!($to), address) = (Val::Int(remainder), address + 1);
                        horizon -= 1;
                        branch!((remainder == 0) == $when, $target)
                    }
                };
            }
            macro_rules! arithmetic {
                ($op:expr, $to:expr, $left:expr, $right:expr $(, $ticks:expr)?) => {
                    if let (Val::Int(a), Val::Int(b), false) = ($left, $right, $op == BinaryOp::Div) {
                        if let Some(result) = on_ints($op, a, b) {
                            done!($to, Val::Int(result) $(, $ticks)?)
                        }
                    } else if let Some(result) = on_floats($op, $left, $right) {
                        done!($to, Val::float(result), 1 $(+ $ticks)?)
                    } else if let (Val::Int(a), Some(b), BinaryOp::Add) = ($left, $right.as_bool(), $op)
                        && let Some(sum) = a.checked_add(b.into())
                    {
                        done!($to, Val::Int(sum))
                    }
                };
            }
            macro_rules! on_int {
                ($to:expr, $left:expr, $work:expr $(, $ticks:expr)?) => {
                    if let Val::Int(left) = at!($left) {
                        done!($to, Val::Int($work(left)) $(, $ticks)?)
                    }
                };
            }
            macro_rules! item_of_seq {
                ($container:expr, $index:expr) => {
                    if let Val::List(id) | Val::Tuple(id) = at!($container)
                        && let items = &heap[id]
                        && let Some(index) = position($index, items.len())
                    {
                        let item = items[index];
                        heap.charge_offset(id, index * 16);
                        Some(item)
                    } else {
                        None
                    }
                };
            }
            macro_rules! item_of_dict {
                ($container:expr, $key:expr) => {
                    if let Val::Dict(id) = at!($container) {
                        heap.spot(id, $key).map(|(_, value)| value)
                    } else {
                        None
                    }
                };
            }

            let Some(quick) = code.get(address) else { break Halt::AtInstruction };
            match *quick {
                Quick::General => {}
                Quick::Move { to, from } => done!(to, at!(from)),
                Quick::MoveTwo { to, from } => {
                    at!(to[0]) = at!(from[0]);
                    at!(to[1]) = at!(from[1]);
                    go_on!(; 2)
                }
                Quick::Clear { to } => done!(to, Val::Unbound),
                Quick::LoadNone { to } => done!(to, Val::None),
                Quick::LoadBool { to, value } => done!(to, Val::bool(value)),
                Quick::LoadInt { to, value } => done!(to, Val::Int(value)),
                Quick::LoadFloat { to, value } => done!(to, Val::float(value)),
                Quick::LoadConstant { to, constant } => {
                    match heap.linked(linked).constants[constant as usize] {
                        Val::Unbound => {}
                        value => done!(to, value),
                    }
                }
                Quick::Recall { to, constant, target } => {
                    at!(to) = heap.linked(linked).constants[constant as usize];
                    branch!(!at!(to).is_unbound(), target)
                }
                Quick::Check { register } if !at!(register).is_unbound() => go_on!(),
                Quick::CheckBuiltin { register } if at!(register).is_builtin() => go_on!(),
                Quick::Check { .. } | Quick::CheckBuiltin { .. } => {}
                Quick::LoadGlobal { to, global } => match heap.slots(globals)[global as usize] {
                    Val::Unbound => {}
                    value => done!(to, value),
                },
                Quick::LoadGlobalAndMove { to, global, then_to, from } => {
                    match heap.slots(globals)[global as usize] {
                        Val::Unbound => {}
                        value => {
                            at!(to) = value;
                            at!(then_to) = at!(from);
                            go_on!(; 2)
                        }
                    }
                }
                Quick::StoreGlobal { global, from } => {
                    heap.slots_mut(globals)[global as usize] = at!(from);
                    go_on!()
                }
                Quick::LoadCell { to, cell } => {
                    if let Val::Cell(id) = at!(cell)
                        && let value = heap[id]
                        && !value.is_unbound()
                    {
                        done!(to, value)
                    }
                }
                Quick::StoreCell { cell, from } => {
                    if let Val::Cell(id) = at!(cell) {
                        heap[id] = at!(from);
                        go_on!()
                    }
                }

                Quick::Negate { to, operand } => match at!(operand) {
                    Val::Int(value) if value != i64::MIN => done!(to, Val::Int(-value)),
                    Val::Float(value) if !value.get().is_nan() => done!(to, Val::float(-value.get())),
                    _ => {}
                },
                Quick::Add { to, left, right } => arithmetic!(BinaryOp::Add, to, at!(left), at!(right)),
                Quick::Sub { to, left, right } => arithmetic!(BinaryOp::Sub, to, at!(left), at!(right)),
                Quick::Mul { to, left, right } => arithmetic!(BinaryOp::Mul, to, at!(left), at!(right)),
                Quick::Div { to, left, right } => arithmetic!(BinaryOp::Div, to, at!(left), at!(right), 2),
                Quick::FloorDiv { to, left, right } => {
                    arithmetic!(BinaryOp::FloorDiv, to, at!(left), at!(right), 2)
                }
                Quick::Mod { to, left, right } => arithmetic!(BinaryOp::Mod, to, at!(left), at!(right), 2),
                Quick::Binary { op, to, left, right } => arithmetic!(op, to, at!(left), at!(right), 2),
                Quick::AddInt { to, left, right } => {
                    arithmetic!(BinaryOp::Add, to, at!(left), Val::Int(right.into()))
                }
                Quick::MulInt { to, left, right } => {
                    arithmetic!(BinaryOp::Mul, to, at!(left), Val::Int(right.into()))
                }
                Quick::FloorDivInt { to, left, right } => {
                    on_int!(to, left, |left: i64| left.div_euclid(right.into()), 2)
                }
                Quick::ModInt { to, left, right } => {
                    on_int!(to, left, |left: i64| left.rem_euclid(right.into()), 2)
                }
                Quick::ShiftInt { to, left, right } => on_int!(to, left, |left| left >> right),
                Quick::MaskInt { to, left, right } => on_int!(to, left, |left| left & i64::from(right)),
                Quick::BinaryInt { op, to, left, right } => {
                    arithmetic!(op, to, at!(left), Val::Int(right.into()), 2)
                }
                Quick::IntBinary { op, to, left, right } => {
                    arithmetic!(op, to, Val::Int(left.into()), at!(right), 2)
                }
                Quick::AddToSum { sum, item } => {
                    let (rest, item) = (sum.wrapping_add(1), at!(item));
                    if let (Val::Int(total), Val::None, Some(item)) = (at!(sum), at!(rest), item.small_int())
                        && let Some(total) = total.checked_add(item)
                    {
                        done!(sum, Val::Int(total), 1)
                    } else if let Some(total) = Sum::in_registers([at!(sum), at!(rest)]).plus_inline(item) {
                        [at!(sum), at!(rest)] = total.registers();
                        go_on!(3)
                    }
                }
                Quick::EndSum { to, sum } => {
                    if let Val::None = at!(sum.wrapping_add(1)) {
                        done!(to, at!(sum))
                    }
                }
                Quick::Compare { orders, to, left, right } => {
                    if let Some(order) = order(heap, at!(left), at!(right)) {
                        done!(to, Val::bool(orders.has(order)), 1)
                    }
                }
                Quick::Contains { is_negated, to, item, container, branch } => {
                    let is_spotted =
                        matches!(at!(item), Val::Str(_)) && item_of_dict!(container, at!(item)).is_some();
                    if let Some(is_found) = is_spotted
                        .then_some(true)
                        .or_else(|| detours.contains(heap, at!(container), at!(item)))
                    {
                        (at!(to), horizon) = (Val::bool(is_found != is_negated), horizon - DETOUR);
                        let Some((when, target)) = branch else { go_on!() };
                        address += 1;
                        branch!((is_found != is_negated) == when, target)
                    }
                }
                Quick::Is { is_negated, to, left, right } => {
                    if let singleton @ (Val::None | Val::False | Val::True) = at!(right) {
                        done!(to, Val::bool(at!(left).is_identical(singleton) != is_negated))
                    }
                }
                Quick::NoneBranch { is_negated, none, to, left, when, target } => {
                    let holds = matches!(at!(left), Val::None) != is_negated;
                    (at!(none), address, horizon) = (Val::None, address + 2, horizon + 1);
                    at!(to) = Val::bool(holds);
                    branch!(holds == when, target)
                }

                Quick::Attribute { to, object, attribute } => {
                    if let Val::Instance(id) = at!(object)
                        && let Some(field) = heap.cached_field(linked, attribute, id)
                        && let Some(&value) = heap[id].fields.get(field)
                        && !value.is_unbound()
                    {
                        done!(to, value, 2)
                    }
                }
                Quick::StoreAttribute { object, attribute, from } => {
                    if let Val::Instance(id) = at!(object)
                        && let Some(field) = heap.cached_field(linked, attribute, id)
                        && heap[id].try_set_field(field, at!(from))
                    {
                        go_on!(2)
                    }
                }
                Quick::SubscriptInt { to, container, key, index } => {
                    at!(key) = Val::Int(index.into());
                    let Some(item) = item_of_seq!(container, index.into()) else { go_on!() };
                    at!(to) = item;
                    go_on!(; 2)
                }
                Quick::SubscriptConstant { to, container, key, constant } => {
                    let name = heap.linked(linked).constants[constant as usize];
                    if !name.is_unbound() {
                        at!(key) = name;
                        let Some(item) = item_of_dict!(container, name) else { go_on!() };
                        at!(to) = item;
                        go_on!(2; 2)
                    }
                }
                Quick::Subscript { to, container, key } => {
                    if let Val::Int(index) = at!(key) {
                        if let Some(item) = item_of_seq!(container, index) {
                            done!(to, item, 1)
                        } else if let Val::Str(id) = at!(container)
                            && let Some(character) = heap.known_char_at(id, index)
                        {
                            done!(to, Val::Str(character), 3)
                        }
                    }
                    if let Some(item) = item_of_dict!(container, at!(key)) {
                        done!(to, item, 3)
                    } else if let Some(item) = detours.subscript(heap, locals, to, container, key) {
                        done!(to, item, DETOUR)
                    }
                }
                Quick::StoreSubscript { container, key, from } => {
                    if let (Val::List(id), Val::Int(index)) = (at!(container), at!(key))
                        && let (list, meter) = heap.edit(id)
                        && let Some(index) = position(index, list.len())
                    {
                        list[index] = at!(from);
                        meter.charge_write();
                        go_on!(1)
                    } else if let (Val::Dict(id), name @ Val::Str(_)) = (at!(container), at!(key))
                        && let Some((position, _)) = heap.spot(id, name)
                    {
                        heap[id].set_value(position, at!(from));
                        go_on!(4)
                    } else if detours.store_subscript(heap, locals, container, key, from) {
                        go_on!(DETOUR)
                    }
                }
                Quick::Slice { to, container, bounds } => {
                    if let Some(part) = detours.slice(heap, locals, container, bounds) {
                        done!(to, part, DETOUR)
                    }
                }
                Quick::Format { to, value, spec } => {
                    if let (text @ Val::Str(_), None) = (at!(value), spec) {
                        done!(to, text)
                    } else if let Some(text) =
                        detours.format(heap, to, at!(value), spec.and_then(|spec| at!(spec).as_str()))
                    {
                        done!(to, text, DETOUR)
                    }
                }
                Quick::Build { shape, to, first, count } => {
                    if let Some(built) = detours.build(heap, locals, shape, first, count) {
                        done!(to, built, DETOUR)
                    }
                }
                Quick::Append { container, item } => {
                    if let Val::List(id) = at!(container)
                        && heap[id].push_if_room(at!(item))
                    {
                        go_on!(2)
                    } else if detours.append(heap, at!(container), at!(item)) {
                        go_on!(DETOUR)
                    }
                }
                Quick::Unpack { register, count } => {
                    if let Val::Tuple(id) | Val::List(id) = at!(register)
                        && let items = &heap[id]
                        && items.len() == usize::from(count)
                    {
                        let mut target = register.wrapping_add(count);
                        for &item in items.iter() {
                            target = target.wrapping_sub(1);
                            at!(target) = item;
                        }
                        go_on!(i64::from(count))
                    }
                }

                Quick::Jump { target } => go_to!(target),
                Quick::Branch { test, when, target } => match at!(test) {
                    Val::True => branch!(when, target),
                    Val::False => branch!(!when, target),
                    Val::Int(number) => branch!((number != 0) == when, target),
                    other if let Some(truth) = truth(heap, other) => {
                        horizon -= 2;
                        branch!(truth == when, target)
                    }
                    _ => {}
                },
                Quick::IfLess(ref comparison) => compare!(comparison, <),
                Quick::IfNotLess(ref comparison) => compare!(comparison, >=),
                Quick::IfEqual(ref comparison) => compare!(comparison, ==),
                Quick::IfNotEqual(ref comparison) => compare!(comparison, !=),
                Quick::IfLessInt(ref comparison) => compare_int!(comparison, <),
                Quick::IfNotLessInt(ref comparison) => compare_int!(comparison, >=),
                Quick::IfEqualInt(ref comparison) => compare_int!(comparison, ==),
                Quick::IfNotEqualInt(ref comparison) => compare_int!(comparison, !=),
                Quick::DividesBranch { to, left, right, when, target } => {
                    if let Val::Int(divisor @ 1..) = at!(right) {
                        divides!(to, left, divisor, when, target)
                    }
                }
                Quick::DividesIntBranch { to, left, right, when, target } => {
                    divides!(to, left, right.into(), when, target)
                }
                Quick::BeginLoop { state, iterable } => {
                    let iterable = at!(iterable);
                    if let (Some(_), Some(state)) = (iterable.as_seq(), loop_state(locals, state)) {
                        *state = [iterable, Val::Int(0), Val::None];
                        go_on!(1)
                    } else if detours.begin_loop(heap, locals, state, iterable) {
                        go_on!(DETOUR)
                    }
                }
                Quick::Next { to, state, is_pair, target } => {
                    match loop_state(locals, state) {
                        Some([Val::Int(next), Val::Int(left), Val::Int(step)]) => {
                            if *left == 0 {
                                go_on!()
                            }
                            *left = left.wrapping_sub(1);
                            at!(to) = Val::Int(std::mem::replace(next, next.wrapping_add(*step)));
                            horizon -= 1;
                            go_to!(target)
                        }
                        Some([Val::List(id) | Val::Tuple(id), Val::Int(index), Val::None]) => {
                            let Some(&item) = heap[*id].get(*index as usize) else { go_on!() };
                            *index += 1;
                            (at!(to), horizon) = (item, horizon - 1);
                            go_to!(target)
                        }
                        _ => {}
                    }
                    horizon -= DETOUR;
                    let next = if is_pair { Detours::next_pair } else { Detours::next };
                    match next(detours, heap, locals, to, state, target) {
                        Some(Round::Item) => go_to!(target),
                        Some(Round::Pair) => go_to!(target + 1),
                        Some(Round::End) => go_on!(),
                        None => {}
                    }
                }

                Quick::LoadMethod { callee, object, attribute } => {
                    let object = at!(object);
                    let found = heap.cached_attribute(linked, attribute, object);
                    if let Some(receiver) = found.and_then(|found| receiver_for(found, object)) {
                        (at!(callee), at!(callee.wrapping_add(1))) = (found.unwrap_or_default(), receiver);
                        go_on!(2)
                    }
                }
                Quick::Call { to, callee, count, is_method, is_looped } => {
                    let (first, count) = match is_method {
                        true if at!(callee.wrapping_add(1)).is_unbound() => (callee.wrapping_add(2), count),
                        true => (callee.wrapping_add(1), count.wrapping_add(1)),
                        false => (callee.wrapping_add(1), count),
                    };
                    if let Val::Function(id) = at!(callee) {
                        if let Some(inner) =
                            self.enter_at_once(heap, unit, id, [to, first, count], address as Address + 1)
                        {
                            horizon -= 5 + i64::from(inner.registers / 4);
                            (locals, code) = (window(&mut self.registers, self.frame.base), inner.quick());
                            go_to!(0)
                        }
                    } else if is_looped
                        && let Val::NativeClass(class) = at!(callee)
                        && let Some(looped) = class.looped
                        && let Some(begun) =
                            locals[first.into()..].get(..count.into()).and_then(|given| looped(heap, given))
                        && let Some(state) = loop_state(locals, to)
                    {
                        *state = begun;
                        go_on!(DETOUR; 2)
                    } else if let Some(value) = detours.call(heap, locals, to, callee, [first, count]) {
                        done!(to, value, DETOUR + 2)
                    }
                }
                Quick::Return { value } => {
                    let value = at!(value);
                    if let Some((base, index, next)) = self.return_at_once(value) {
                        horizon -= 3;
                        (locals, code) =
                            (window(&mut self.registers, base), unit.codes[index as usize].quick());
                        go_to!(next)
                    } else if let Some(waiting) = self.waiting_for_key(unit)
                        && let Some(argument) = detours.repeat(heap, waiting, value)
                    {
                        locals = window(&mut self.registers, self.frame.base);
                        (locals[0], horizon) = (argument, horizon - 2 * DETOUR);
                        go_to!(0)
                    }
                }
                Quick::Yield { value } => {
                    if let (Destination::Task, Some(waiting)) =
                        (self.frame.destination, self.tasks.last_mut())
                        && detours.absorb(heap, waiting, at!(value))
                    {
                        go_on!(DETOUR)
                    }
                }
            }
            std::hint::cold_path();
            horizon -= DETOUR;
            locals = window(&mut self.registers, self.frame.base);
            // A call in each arm of arithmetic would make the usual case save its registers.
            if detours.on_long_ints(heap, locals, quick) {
                go_on!()
            }
            break Halt::AtInstruction;
        };
        (self.frame.next, self.ticks) = (address as Address, horizon - address as i64);
        halt
    }
}

#[inline(never)]
fn truth(heap: &Heap, value: Val) -> Option<bool> {
    ops::inline_truth(heap, value).or_else(|| heap.native_length(value).map(|len| len > 0))
}

/// What `LoadMethod` puts after an attribute that needs no binding: the object, or nothing for a module's function.
#[inline(always)]
fn receiver_for(found: Val, object: Val) -> Option<Val> {
    match (found, object) {
        (
            Val::Function(_) | Val::NativeClass(_) | Val::Native(Member { role: Role::Function, .. }),
            Val::Module(_),
        ) => Some(Val::Unbound),
        (Val::Function(_) | Val::Native(Member { role: Role::Method, .. }), _) => Some(object),
        _ => None,
    }
}

/// The loop has run in this frame or in one above it, so the room is there.
#[inline(always)]
fn window(registers: &mut [Val], base: u32) -> &mut Window {
    registers[base as usize..].first_chunk_mut().expect("room for a window")
}
