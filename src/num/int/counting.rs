//! Permutations and combinations.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::cost::foresee_product;
use super::{copy, div_mod, mul, sub};
use crate::fault::Result;
use crate::meter::Meter;

/// `n! / (n - k)!`, for `0 <= k <= n`.
pub(crate) fn perm(meter: &Meter, n: &BigInt, k: u64) -> Result<BigInt> {
    if k > 1 {
        // The result is at least `(n / e)**k`.
        foresee_product(meter, k.saturating_mul(n.bits().saturating_sub(3)))?;
    }
    falling_product(meter, n, k)
}

/// `n! / (k! * (n - k)!)`, for `0 <= k <= n / 2`.
pub(crate) fn comb(meter: &Meter, n: &BigInt, k: u64) -> Result<BigInt> {
    if let Some(n) = n.to_u64().filter(|_| k < 64) {
        meter.charge(2 * k)?;
        let step = |ways: u64, taken: u64| Some(ways.checked_mul(n - taken)? / (taken + 1));
        if let Some(ways) = (0..k).try_fold(1, step) {
            return Ok(ways.into());
        }
    }
    Ok(div_mod(meter, &perm(meter, n, k)?, &perm(meter, &k.into(), k)?)?.0)
}

/// The product of `count` factors from `top` down. Halving keeps the operands of each product alike in size,
/// and the recursion under 32 deep for any count that memory allows.
fn falling_product(meter: &Meter, top: &BigInt, count: u64) -> Result<BigInt> {
    if let Some(small) = top.to_u64().filter(|_| top.bits().saturating_mul(count) <= 128) {
        meter.charge(4 + count / 2)?;
        return Ok((0..count).map(|step| u128::from(small - step)).product::<u128>().into());
    }
    if count <= 1 {
        return if count == 0 { Ok(BigInt::ONE) } else { copy(meter, top) };
    }
    let half = count / 2;
    let lower = falling_product(meter, &sub(meter, top, &half.into())?, count - half)?;
    mul(meter, &falling_product(meter, top, half)?, &lower)
}
