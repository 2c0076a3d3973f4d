//! Takes floats apart and puts them together, in integer arithmetic.

pub(crate) const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS;
pub(crate) const FRACTION_BITS: u32 = MANTISSA_BITS - 1;
/// The smallest float is two to this power.
const MIN_UNIT: i64 = -1074;
/// Every finite float is under two to this power.
pub(crate) const MAX_BITS: i64 = 1024;

/// The `(mantissa, exponent)` for which a finite `|value|` is `mantissa * 2**exponent`.
pub(crate) fn decompose(value: f64) -> (u64, i64) {
    let bits = value.abs().to_bits();
    let fraction = bits & ((1 << FRACTION_BITS) - 1);
    match (bits >> FRACTION_BITS) as i64 {
        0 => (fraction, MIN_UNIT),
        biased => (fraction | 1 << FRACTION_BITS, MIN_UNIT + biased - 1),
    }
}

/// The float nearest to `mantissa * 2**exponent`, or infinity.
///
/// A caller that has dropped nonzero bits keeps at least 55, and sets the lowest, so that no false tie arises.
pub(crate) fn compose(mantissa: u64, exponent: i64) -> f64 {
    let top = exponent.saturating_add(bit_length(mantissa).into());
    if mantissa == 0 || top < MIN_UNIT {
        return 0.0;
    }
    if top > MAX_BITS {
        return f64::INFINITY;
    }
    let unit = (top - i64::from(MANTISSA_BITS)).max(MIN_UNIT);
    let kept = match unit - exponent {
        dropped @ 1.. => shift_to_nearest(mantissa.into(), dropped as u32) as u64,
        missing => mantissa << -missing,
    };
    // The mantissa's leading bit, and any carry from rounding, add to the exponent field.
    f64::from_bits((((unit - MIN_UNIT) as u64) << FRACTION_BITS) + kept)
}

/// `value / 2**shift` to the nearest integer, ties to even, for a shift from 1 to 127.
pub(crate) fn shift_to_nearest(value: u128, shift: u32) -> u128 {
    let (kept, rest, half) = (value >> shift, value & ((1 << shift) - 1), 1 << (shift - 1));
    kept + u128::from(rest > half || (rest == half && kept % 2 == 1))
}

pub(crate) fn bit_length(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

/// C's `frexp`.
pub(crate) fn frexp(value: f64) -> (f64, i64) {
    if value == 0.0 || !value.is_finite() {
        return (value, 0);
    }
    let (mantissa, exponent) = decompose(value);
    let length = i64::from(bit_length(mantissa));
    (compose(mantissa, -length).copysign(value), exponent + length)
}

/// C's `ldexp`.
pub(crate) fn ldexp(value: f64, power: i64) -> f64 {
    if !value.is_finite() {
        return value;
    }
    let (mantissa, exponent) = decompose(value);
    compose(mantissa, exponent.saturating_add(power)).copysign(value)
}
