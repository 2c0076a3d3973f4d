//! Hashes. Those of numbers, `None`, tuples and frozensets are CPython's, since they decide a set's order.

use super::compare::range_key;
use super::{MAX_DATA_DEPTH, number};
use crate::buffer::{Buffer, weighs};
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Heap, Id, Seq, Set, Str, Val};
use crate::meter::Meter;

const NONE_HASH: u64 = 0xFCA8_6420;
/// Ints of smaller magnitude are their own hash, apart from -1.
const INT_MODULUS: u64 = (1 << 61) - 1;
const XX_PRIME_1: u64 = 11_400_714_785_074_694_791;
const XX_PRIME_2: u64 = 14_029_467_366_897_019_727;
const XX_PRIME_5: u64 = 2_870_177_450_012_600_261;

/// A tuple whose items before `position` are mixed into `state`.
#[derive(Clone, Copy)]
struct PartialHash {
    items: Id<Seq>,
    position: u32,
    state: u64,
}

weighs!(PartialHash = 16);

/// `hash(value)`, as an unsigned word. It is never that of -1.
#[inline(always)]
pub(crate) fn hash(heap: &Heap, value: Val) -> Result<u64> {
    match value {
        Val::Int(value) if value.unsigned_abs() < INT_MODULUS && value != -1 => Ok(value as u64),
        _ => hash_object(heap, value),
    }
}

fn hash_object(heap: &Heap, value: Val) -> Result<u64> {
    match value {
        Val::Str(id) => hash_str(heap, id),
        Val::Tuple(items) | Val::Slice(items) => {
            let mut outer = Buffer::default();
            let hash = hash_tuple(heap, items, &mut outer);
            outer.discard(&heap.meter);
            hash
        }
        _ => hash_other(heap, value),
    }
}

#[inline]
fn hash_str(heap: &Heap, id: Id<Str>) -> Result<u64> {
    let cached = &heap[id].hash;
    if cached.get() == 0 {
        cached.set(hash_bytes(&heap.meter, heap.str(id).as_bytes())?);
    }
    Ok(cached.get().into())
}

/// Not keyed, so that runs repeat. Colliding keys only cost their author fuel: tables charge for each probe.
fn hash_bytes(meter: &Meter, bytes: &[u8]) -> Result<u32> {
    meter.charge_bytes(bytes.len() as u64)?;
    let (words, rest) = bytes.as_chunks::<8>();
    let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let state =
        words.iter().map(|&word| u64::from_le_bytes(word)).chain([last]).fold(bytes.len() as u64, mix);
    Ok(((state >> 32) as u32).max(1))
}

fn mix(state: u64, word: u64) -> u64 {
    state.wrapping_add(word.wrapping_mul(XX_PRIME_2)).rotate_left(31).wrapping_mul(XX_PRIME_1)
}

fn hash_tuple(heap: &Heap, items: Id<Seq>, outer: &mut Buffer<PartialHash>) -> Result<u64> {
    let begin = |items| PartialHash { items, position: 0, state: XX_PRIME_5 };
    let mut current = begin(items);
    loop {
        heap.meter.charge(1)?;
        let item_hash = match heap[current.items].get(current.position as usize) {
            Some(Val::Tuple(_) | Val::Slice(_)) if outer.len() == MAX_DATA_DEPTH => {
                return Err(Cause::Nesting.into());
            }
            Some(&(Val::Tuple(inner) | Val::Slice(inner))) => {
                outer.push(&heap.meter, std::mem::replace(&mut current, begin(inner)))?;
                continue;
            }
            Some(&item) => hash(heap, item)?,
            None => {
                let whole = current.state.wrapping_add(u64::from(current.position) ^ XX_PRIME_5 ^ 3_527_539);
                let whole = if whole == u64::MAX { 1_546_275_796 } else { whole };
                let Some(enclosing) = outer.pop() else { return Ok(whole) };
                current = enclosing;
                whole
            }
        };
        current.state = mix(current.state, item_hash);
        current.position += 1;
    }
}

pub(super) fn hash_members(meter: &Meter, set: &Set) -> Result<u64> {
    let shuffle = |hash: u64| (hash ^ 89_869_747 ^ (hash << 16)).wrapping_mul(3_644_798_167);
    let mut hash = set.members(meter)?.fold(0, |state, member| state ^ shuffle(member.hash));
    hash ^= (set.len() as u64 + 1).wrapping_mul(1_927_868_237);
    hash ^= (hash >> 11) ^ (hash >> 25);
    hash = hash.wrapping_mul(69_069).wrapping_add(907_133_923);
    Ok(if hash == u64::MAX { 590_923_713 } else { hash })
}

fn hash_other(heap: &Heap, value: Val) -> Result<u64> {
    use crate::heap::View::{Items, Keys};
    heap.meter.charge(2)?;
    Ok(match value {
        _ if value.is_number() => number::hash(heap, value)? as u64,
        Val::None => NONE_HASH,
        Val::Bytes(id) => hash_bytes(&heap.meter, &heap[id])?.into(),
        Val::FrozenSet(id) => hash_members(&heap.meter, &heap[id])?,
        Val::Range(id) => heap
            .meter
            .charge(4)
            .map(|()| range_key(&heap[id]).iter().fold(0, |state, &part| mix(state, part as u64)) >> 1)?,
        Val::List(_) | Val::Dict(_) | Val::Set(_) | Val::View(Keys | Items, _) => {
            return Err(Fault::type_error(format!("unhashable type: '{}'", heap.type_name(value))));
        }
        // The rest are equal only to themselves. A slot's number would make a set's order depend on when the
        // collector ran, and so on the memory limit.
        Val::Function(id) => heap[id].code.into(),
        Val::Builtin(builtin) => builtin as u64,
        Val::Math(function) => function as u64,
        Val::BoundMethod(method, _) | Val::Descriptor(_, method) => method as u64,
        Val::Type(class) => class as u64,
        Val::ExceptionClass(class) => class as u64,
        _ => 0,
    })
}
