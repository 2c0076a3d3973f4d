//! A member of a set or a key of a dict, as CPython will see it.

use num_bigint::BigInt;
use num_traits::Signed;

use super::tables::Table;
use super::times::DAY;
use super::{Container, Date, Time, TimeDelta, Value, View, decimals};
use crate::fault::Result;
use crate::num::{Complex, hash};

/// Comparing this many bytes of text or digits takes about as long as comparing two objects.
const BYTES_PER_OBJECT: u64 = 64;
/// A `Decimal` or a `Fraction` is this many times slower to compare than an int.
const EXACT_FACTOR: u32 = 32;
/// For a power modulo the prime of numeric hashes.
const POWER_FUEL: u64 = 128;

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub hash: u64,
    /// The objects in it. A long one counts as several.
    size: u32,
    /// 1, unless it holds a number that is slow to compare, or a frozenset in which a lookup may compare with several members.
    pub factor: u32,
}

impl Key {
    /// At most this many pairs of objects are compared to tell the two keys apart.
    pub fn comparisons_with(&self, other: &Key) -> u64 {
        u64::from(self.size.max(other.size)) * u64::from(self.factor.max(other.factor))
    }
}

/// The key whose first node is at `root`. Each frozenset in it is paid for, with `table`.
pub(super) fn read(value: &Value, root: usize, table: &mut Table<'_>) -> Result<Key> {
    if value.extent(root) == 1 {
        return finish(value, root, &[], table);
    }
    // Backwards, a container comes just after its items.
    let mut finished: Vec<Key> = Vec::new();
    for index in (root..root + value.extent(root)).rev() {
        let len = if let View::Container(_, items) = value.view_at(index) { items.len() } else { 0 };
        let first = finished.len() - len;
        finished[first..].reverse();
        let key = finish(value, index, &finished[first..], table)?;
        finished.truncate(first);
        finished.push(key);
    }
    Ok(finished[0])
}

fn finish(value: &Value, index: usize, items: &[Key], table: &mut Table<'_>) -> Result<Key> {
    let meter = table.meter;
    meter.charge(2)?;
    let mut factor = items.iter().map(|item| item.factor).max().unwrap_or(1);
    // What stands for an address must differ from node to node.
    let address = || tuple_hash([index as u64]);
    let (hash, bytes) = match value.view_at(index) {
        View::None => (hash::NONE, 0),
        View::Bool(truth) => (truth.into(), 0),
        View::Int(int) => (hash::of_i64(int) as u64, 0),
        View::BigInt(int) => (hash::of_int(meter, int)? as u64, int.bits() / 8),
        View::Float(float) if !float.is_nan() => (hash::of_float(float) as u64, 0),
        View::Complex(re, im) => (hash::of_complex(Complex { re, im }, address() as u32) as u64, 0),
        View::Str(text) => (text_hash(text.as_bytes()), text.len() as u64),
        View::Bytes(bytes) => (text_hash(bytes), bytes.len() as u64),
        View::Decimal(text) => {
            meter.charge(POWER_FUEL + text.len() as u64)?;
            factor = EXACT_FACTOR;
            (decimals::hash(text).map_or_else(address, |hash| hash as u64), text.len() as u64)
        }
        View::Fraction(top, bottom) => {
            meter.charge(POWER_FUEL)?;
            factor = EXACT_FACTOR;
            let residue = match hash::residue(meter, bottom)? {
                0 => hash::INFINITY,
                bottom => hash::product(hash::residue(meter, top)?, hash::power(bottom, hash::MODULUS - 2)),
            };
            (hash::signed(residue, top.is_negative()) as u64, (top.bits() + bottom.bits()) / 8)
        }
        View::Date(date) => (moment_hash(Some(date), Time::default()), 0),
        View::Time(time) => (moment_hash(None, time), 4 * BYTES_PER_OBJECT),
        View::DateTime(date, time) => (moment_hash(Some(date), time), 4 * BYTES_PER_OBJECT),
        View::TimeDelta(delta) => (duration_hash(delta), 0),
        View::Range(start, stop, step) => {
            meter.charge(64)?;
            let parts = range_parts(start, stop, step).map(|part| match part {
                Some(int) => hash::of_int(meter, &BigInt::from(int)).map(|hash| hash as u64),
                None => Ok(hash::NONE),
            });
            let [len, start, step] = parts;
            (tuple_hash([len?, start?, step?]), 3 * BYTES_PER_OBJECT)
        }
        View::Container(Container::FrozenSet, _) => {
            table.fill(Container::FrozenSet, items.to_vec())?;
            factor = table.lookup_factor()?;
            (hash::of_frozenset(items.iter().map(|item| item.hash)), 0)
        }
        View::Container(..) => (tuple_hash(items.iter().map(|item| item.hash)), 0),
        View::Float(_) | View::Cycle(..) | View::Opaque(..) => (address(), 0),
    };
    let size = 1 + bytes / BYTES_PER_OBJECT + items.iter().map(|item| u64::from(item.size)).sum::<u64>();
    Ok(Key { hash, size: size.try_into().unwrap_or(u32::MAX), factor })
}

/// An aware one hashes as the duration since a fixed moment, and a naive one as its bytes.
fn moment_hash(date: Option<Date>, time: Time) -> u64 {
    let local = date.map_or(0, Date::ordinal) * DAY + time.microseconds();
    match time.offset {
        Some(offset) => duration_hash(TimeDelta::of(local - offset)),
        None => text_hash(&local.to_le_bytes()),
    }
}

fn duration_hash(delta: TimeDelta) -> u64 {
    tuple_hash(delta.fields().map(|field| hash::of_i64(field) as u64))
}

/// A range hashes as this tuple: its length, then what else tells it from the others of that length.
fn range_parts(start: i128, stop: i128, step: i128) -> [Option<i128>; 3] {
    let len = ((stop - start + step - step.signum()) / step).max(0);
    [Some(len), (len > 0).then_some(start), (len > 1).then_some(step)]
}

fn tuple_hash(items: impl IntoIterator<Item = u64>) -> u64 {
    let (state, len) =
        items.into_iter().fold((hash::TUPLE_SEED, 0), |(state, len), item| (hash::mix(state, item), len + 1));
    hash::finish_tuple(state, len)
}

/// Stands for the host's keyed hash, which is known only to be equal for equal texts, and 0 for an empty one.
fn text_hash(bytes: &[u8]) -> u64 {
    let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    if bytes.is_empty() {
        0
    } else {
        tuple_hash(bytes.chunks(7).map(|chunk| word(chunk) << 8 | chunk.len() as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::meter::Meter;
    use crate::{Inputs, Limits, Options, Profile, Program};

    const IMPORTS: &str = "from datetime import *\nfrom decimal import *\nfrom fractions import *\n";
    /// What CPython 3.13's `hash` gives.
    const HASHES: &[(&str, i64)] = &[
        ("None", 4238894112),
        ("True", 1),
        ("-1", -2),
        ("2 ** 61", 1),
        ("-7 ** 40", -707366996346533534),
        ("0.1", 230584300921369408),
        ("1e300 + 2j", 1224995262757759170),
        ("''", 0),
        ("()", 5740354900026072187),
        ("(1, (2.5, None), ())", 8619011100327793947),
        ("range(0)", 2676694398852732306),
        ("range(5, 6)", -7048428680432378585),
        ("range(5, 9, 2)", 2633297440508524513),
        ("range(9, -9, -4)", 2240483780272912346),
        ("range(2 ** 70)", 7320047211865846142),
        ("frozenset()", 133146708735736),
        ("frozenset({1, (2, 3), frozenset({-1})})", -240435104364649563),
        ("Decimal('-1.10')", -2075258708292324557),
        ("Decimal('7E+400')", 1037640064116669579),
        ("Decimal('-Infinity')", -314159),
        ("Fraction(-22, 7)", -1976436865040309104),
        ("Fraction(3, 2 ** 61 - 1)", 314159),
        ("timedelta(-1, 5, 7)", -1924174799485100757),
        ("time(0, 30, tzinfo=timezone(timedelta(hours=1)))", 3675488653023451179),
        ("datetime(2028, 3, 1, 9, 30, 1, 2, UTC)", 8906564106100535557),
    ];

    #[test]
    fn a_key_has_the_hash_that_cpython_gives_it() {
        let meter = Meter::new(Limits::default(), None);
        for &(code, hash) in HASHES {
            let program =
                Program::compile(&format!("{IMPORTS}{code}"), &Options::new().profile(Profile::Full))
                    .unwrap();
            let value = program.run(&Inputs::new()).into_value().unwrap();
            assert_eq!(read(&value, 0, &mut Table::new(&meter)).unwrap().hash as i64, hash, "{code}");
        }
    }
}
