//! Functions of ints.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::library::builtins::numbers::integer;
use crate::meter::Meter;
use crate::num::int;

pub(super) fn factorial(heap: &mut Heap, n: Val) -> Result<Val> {
    let n = integer(heap, n)?;
    if n.is_negative() {
        return Err(Fault::value_error("factorial() not defined for negative values"));
    }
    heap.new_int(int::perm(&heap.meter, &n, count(&n, "factorial() argument should")?)?)
}

pub(super) fn perm(heap: &mut Heap, (n, k): (Val, Option<Val>)) -> Result<Val> {
    match k {
        None | Some(Val::None) => factorial(heap, n),
        Some(k) => choose(heap, [n, k], |meter, n, k, _| int::perm(meter, n, count(k, "k must")?)),
    }
}

pub(super) fn comb(heap: &mut Heap, arguments: [Val; 2]) -> Result<Val> {
    choose(heap, arguments, |meter, n, k, rest| {
        int::comb(meter, n, count(k.min(rest), "min(n - k, k) must")?)
    })
}

/// Checks `n` and `k`, and gives them and `n - k` to `ways` if there is any way to choose.
fn choose(
    heap: &mut Heap,
    [n, k]: [Val; 2],
    ways: fn(&Meter, &BigInt, &BigInt, &BigInt) -> Result<BigInt>,
) -> Result<Val> {
    let (n, k) = (integer(heap, n)?, integer(heap, k)?);
    if n.is_negative() || k.is_negative() {
        let name = if n.is_negative() { "n" } else { "k" };
        return Err(Fault::value_error(format!("{name} must be a non-negative integer")));
    }
    let rest = int::sub(&heap.meter, &n, &k)?;
    if rest.is_negative() { Ok(Val::Int(0)) } else { heap.new_int(ways(&heap.meter, &n, &k, &rest)?) }
}

/// A number of factors, which CPython holds in an `i64`.
fn count(value: &BigInt, subject: &str) -> Result<u64> {
    let too_many = || Fault::overflow(format!("{subject} not exceed {}", i64::MAX));
    value.to_i64().map(i64::unsigned_abs).ok_or_else(too_many)
}

pub(super) fn isqrt(heap: &mut Heap, n: Val) -> Result<Val> {
    let n = integer(heap, n)?;
    if n.is_negative() {
        return Err(Fault::value_error("isqrt() argument must be nonnegative"));
    }
    heap.new_int(int::isqrt(&heap.meter, &n)?)
}

pub(super) fn gcd(heap: &mut Heap, values: &[Val]) -> Result<Val> {
    fold(heap, values, BigInt::ZERO, int::gcd)
}

pub(super) fn small_isqrt(heap: &mut Heap, arguments: &[Val]) -> Option<Val> {
    let [Val::Int(n @ 0..)] = *arguments else { return None };
    heap.meter.charge(2).ok().map(|()| Val::Int(n.isqrt()))
}

pub(super) fn small_gcd(heap: &mut Heap, arguments: &[Val]) -> Option<Val> {
    let [Val::Int(a), Val::Int(b)] = *arguments else { return None };
    let (a, b) = (a.unsigned_abs(), b.unsigned_abs());
    heap.meter.charge(2 + u64::from((a | b | 1).ilog2()) / 2).ok()?;
    int::gcd_of_words(a, b).try_into().ok().map(Val::Int)
}

pub(super) fn lcm(heap: &mut Heap, values: &[Val]) -> Result<Val> {
    fold(heap, values, BigInt::ONE, int::lcm)
}

fn fold(
    heap: &mut Heap,
    values: &[Val],
    start: BigInt,
    combine: fn(&Meter, &BigInt, &BigInt) -> Result<BigInt>,
) -> Result<Val> {
    let step = |so_far: BigInt, &value: &Val| combine(&heap.meter, &so_far, &*integer(heap, value)?);
    heap.new_int(values.iter().try_fold(start, step)?)
}
