//! Hashes. Those of numbers, `None`, tuples and frozensets are CPython's, since they decide a set's order.

use super::number;
use super::probe::SHORT_TUPLE;
use super::special::{Handler, handler, invoke, is_default, settle};
use super::walk::MAX_DATA_DEPTH;
use crate::buffer::{Buffer, weighs};
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Hashed, Heap, Id, Member, Role, Seq, Val, hash_bytes};
use crate::lang::Special;
use crate::num::hash::{NONE, TUPLE_SEED, finish_tuple, mix};

/// Ints of smaller magnitude are their own hash, apart from -1.
const INT_MODULUS: u64 = (1 << 61) - 1;

/// A tuple whose items before `position` are mixed into `state`.
#[derive(Clone, Copy)]
struct PartialHash {
    items: Id<Seq>,
    position: u32,
    state: u64,
}

weighs!(PartialHash = 24);

/// `hash(value)`, as an unsigned word. It is never that of -1.
#[inline(always)]
pub(crate) fn hash(heap: &mut Heap, value: Val) -> Result<u64> {
    match value {
        Val::Int(value) if value.unsigned_abs() < INT_MODULUS && value != -1 => Ok(value as u64),
        Val::Str(id) => heap.hash_str(id).map(u64::from),
        _ => hash_object(heap, value),
    }
}

/// The hash of the usual keys, which runs no code.
#[inline(always)]
pub(super) fn hashed_at_a_glance(heap: &mut Heap, key: Val) -> Option<Hashed> {
    let hash = match key {
        Val::Int(_) | Val::Str(_) => hash(heap, key).ok(),
        Val::Tuple(items) => hash_flat_tuple(heap, &heap[items]),
        _ => None,
    };
    hash.map(|hash| Hashed { hash, key })
}

fn hash_object(heap: &mut Heap, value: Val) -> Result<u64> {
    heap.meter.charge(2)?;
    Ok(match value {
        Val::Tuple(items) if let Some(hash) = hash_flat_tuple(heap, &heap[items]) => hash,
        Val::Tuple(items) | Val::Slice(items) => {
            let mut outer = Buffer::default();
            let hash = hash_tuple(heap, items, &mut outer);
            outer.discard(&heap.meter);
            hash?
        }
        Val::False | Val::True | Val::Int(_) | Val::BigInt(_) | Val::Float(_) | Val::Complex(_) => {
            number::hash(heap, value)? as u64
        }
        Val::Str(id) => heap.hash_str(id)?.into(),
        Val::Bytes(id) => hash_bytes(&heap.meter, &heap[id])?.into(),
        Val::FrozenSet(id) => heap[id].frozen_hash(&heap.meter)?,
        Val::List(_) | Val::Dict(_) | Val::Set(_) => return Err(unhashable(heap, value)),
        Val::Class(_) | Val::Instance(_) | Val::Object(_) => ask_hash(heap, value)?,
        Val::Bound(id) => {
            mix(hash_identity(heap, heap[id].function), hash_identity(heap, heap[id].receiver)) >> 1
        }
        Val::Unbound | Val::None | Val::NotImplemented | Val::Ellipsis | Val::Cell(_) | Val::Iterator(_) => {
            hash_identity(heap, value)
        }
        Val::Generator(_)
        | Val::Exception(_)
        | Val::Function(_)
        | Val::Native(_)
        | Val::NativeClass(_)
        | Val::Module(_) => hash_identity(heap, value),
    })
}

/// The hash of a value that is equal only to itself.
pub(crate) fn hash_identity(heap: &Heap, value: Val) -> u64 {
    let of_name = |name: &str| name.bytes().map(u64::from).fold(0, mix) >> 1;
    match value {
        Val::Instance(id) => heap[id].serial.into(),
        Val::Object(id) => heap[id].serial.into(),
        Val::Class(id) => heap[id].serial.into(),
        Val::Iterator(id) => heap[id].serial.into(),
        Val::Generator(id) => heap[id].serial.into(),
        Val::Exception(id) => heap[id].serial.into(),
        Val::Function(id) => heap[id].serial.into(),
        Val::Native(member) => of_name(member.name),
        Val::NativeClass(class) => of_name(class.name),
        Val::Module(module) => of_name(module.name),
        Val::None => NONE,
        // Core data has no serial number. This is reached only for the receiver of a bound method.
        _ => of_name(heap.type_name(value)),
    }
}

fn ask_hash(heap: &mut Heap, value: Val) -> Result<u64> {
    let method = match handler(heap, value, Special::Hash)? {
        Handler::Inline(plain) => return heap.nested(|heap| hash(heap, plain)),
        Handler::Missing => return Err(unhashable(heap, value)),
        Handler::Method(method) if forbids_hashing(method) => return Err(unhashable(heap, value)),
        Handler::Method(method) if is_default(method) => return Ok(hash_identity(heap, value)),
        Handler::Method(method) => method,
    };
    let step = invoke(heap, method, value, &[])?;
    match settle(heap, step).map(|int| heap.plain(int))? {
        Val::Int(-1) => Ok(-2_i64 as u64),
        Val::Int(hash) => Ok(hash as u64),
        int if int.is_int() => Ok(number::hash(heap, int)? as u64),
        _ => Err(Fault::type_error("__hash__ method should return an integer")),
    }
}

/// `__hash__ = None`, as a program or a native class writes it.
fn forbids_hashing(method: Val) -> bool {
    matches!(method, Val::None | Val::Native(Member { role: Role::Constant, .. }))
}

pub(super) fn is_unhashable(heap: &mut Heap, instance: Val) -> Result<bool> {
    Ok(matches!(handler(heap, instance, Special::Hash)?, Handler::Method(method) if forbids_hashing(method)))
}

fn unhashable(heap: &Heap, value: Val) -> Fault {
    Fault::type_error(format!("unhashable type: '{}'", heap.type_name(value)))
}

/// The hash of a short tuple of small ints and strings, which is the usual key.
#[inline]
fn hash_flat_tuple(heap: &Heap, items: &[Val]) -> Option<u64> {
    if items.len() > SHORT_TUPLE {
        return None;
    }
    heap.meter.charge_later(items.len() as u64 / 2);
    let state = items.iter().try_fold(TUPLE_SEED, |state, item| match *item {
        Val::Int(-1) => Some(mix(state, -2_i64 as u64)),
        Val::Int(value) if value.unsigned_abs() < INT_MODULUS => Some(mix(state, value as u64)),
        Val::Str(id) => Some(mix(state, heap.hash_str(id).ok()?.into())),
        _ => None,
    });
    Some(finish_tuple(state?, items.len() as u64))
}

fn hash_tuple(heap: &mut Heap, items: Id<Seq>, outer: &mut Buffer<PartialHash>) -> Result<u64> {
    let begin = |items| PartialHash { items, position: 0, state: TUPLE_SEED };
    let mut current = begin(items);
    loop {
        heap.meter.charge(1)?;
        let item_hash = match heap[current.items].get(current.position as usize).copied() {
            Some(item) => match handler(heap, item, Special::Hash)? {
                Handler::Inline(Val::Tuple(inner) | Val::Slice(inner)) => {
                    if outer.len() == MAX_DATA_DEPTH {
                        return Err(Cause::Nesting.into());
                    }
                    outer.push(&heap.meter, std::mem::replace(&mut current, begin(inner)))?;
                    continue;
                }
                _ => hash(heap, item)?,
            },
            None => {
                let whole = finish_tuple(current.state, current.position.into());
                let Some(enclosing) = outer.pop() else { return Ok(whole) };
                current = enclosing;
                whole
            }
        };
        current.state = mix(current.state, item_hash);
        current.position += 1;
    }
}
