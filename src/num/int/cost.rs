//! What `num-bigint` spends on each operation.
//!
//! Sizes are in 64-bit words, computed from bits, because the library's own limbs are narrower in WASM. Time is
//! in steps: one step multiplies two words and adds the product, in about a nanosecond.

use num_bigint::BigInt;

use crate::fault::Result;
use crate::limits::Limit;
use crate::meter::Meter;

const STEPS_PER_FUEL: u64 = 4;
/// Allocating a result and freeing it.
const CALL_STEPS: u64 = 48;
/// The library multiplies by Karatsuba's method above this size.
const KARATSUBA_WORDS: u64 = 32;
/// The library multiplies by Toom-3 above this size.
const TOOM_WORDS: u64 = 256;
/// The library divides recursively by a divisor above this size, if the dividend is over twice this size.
const RECURSIVE_DIVISION_WORDS: u64 = 64;
/// The library is given no more than about a product of two values of this size at once: 10 ms of work.
pub(super) const PIECE_WORDS: u64 = 1 << 14;
/// Scratch space above this size comes from the operating system, whose fresh pages are slow to touch.
const FRESH_PAGE_WORDS: u64 = 1 << 18;
/// No value is this large, and no formula overflows below it.
const MAX_WORDS: u64 = 1 << 30;

pub(super) fn words(value: &BigInt) -> u64 {
    words_for(value.bits())
}

pub(super) fn words_for(bits: u64) -> u64 {
    bits.div_ceil(64).clamp(1, MAX_WORDS)
}

#[derive(Clone, Copy)]
#[must_use]
pub(super) struct Cost {
    steps: u64,
    /// The most words allocated at one time: the result with its spare room, the heap's copy, and temporaries.
    scratch: u64,
}

impl Cost {
    /// One pass that only reads.
    pub fn scan(words: u64) -> Self {
        Cost { steps: 8 + words, scratch: 0 }
    }

    /// One pass that writes a result of this size.
    pub fn linear(words: u64) -> Self {
        Cost { steps: CALL_STEPS + words, scratch: 3 * words }
    }

    pub fn product(left: u64, right: u64) -> Self {
        let (short, long) = (left.min(right), left.max(right));
        let temporaries = if short > KARATSUBA_WORDS { 10 * long.min(2 * short) } else { 0 };
        Cost { steps: CALL_STEPS + product_steps(short, long), scratch: 3 * (short + long) + temporaries }
    }

    pub fn division(dividend: u64, divisor: u64) -> Self {
        if dividend < divisor {
            return Cost::linear(dividend + divisor);
        }
        let quotient = dividend - divisor + 1;
        if divisor <= RECURSIVE_DIVISION_WORDS || dividend <= 2 * RECURSIVE_DIVISION_WORDS {
            let steps = 3 * CALL_STEPS + 2 * (dividend + divisor) + quotient * (divisor * 3 / 2 + 8);
            return Cost { steps, scratch: 3 * dividend + 2 * divisor };
        }
        // However short the quotient, every level of the recursion copies the padded operands several times.
        let copying = 12 * dividend * u64::from((dividend / RECURSIVE_DIVISION_WORDS).ilog2());
        let multiplying = 3 * product_steps(quotient.min(divisor), quotient.max(divisor));
        Cost { steps: copying + multiplying, scratch: 20 * dividend }
    }

    /// Writing a value of this size in decimal.
    pub fn decimal(words: u64) -> Self {
        Cost { steps: 2 * CALL_STEPS + 80 * words + 3 * balanced_steps(words), scratch: 32 * words }
    }

    /// Converting between this many digits and words, one digit at a time.
    pub fn digits(count: u64) -> Self {
        Cost { steps: CALL_STEPS + 3 * count, scratch: count / 4 }
    }

    /// Keeping several values of this size through a loop whose steps pay for their own time.
    pub fn loop_state(words: u64) -> Self {
        Cost { steps: 0, scratch: 12 * words }
    }

    /// Whether it is short enough to do without a look at the cancellation.
    pub fn is_brief(self) -> bool {
        const STEPS: u64 = balanced_steps(PIECE_WORDS) + CALL_STEPS;
        self.steps <= STEPS
    }

    pub fn pay(self, meter: &Meter) -> Result<()> {
        meter.reserve_briefly(8 * self.scratch)?;
        meter.charge(self.fuel())
    }

    fn fuel(self) -> u64 {
        let paging = 2 * self.scratch.saturating_sub(FRESH_PAGE_WORDS);
        1 + (self.steps + paging) / STEPS_PER_FUEL
    }
}

/// Refuses at once a chain of products, each of which pays for itself, if the last could not be paid for.
pub(super) fn foresee_product(meter: &Meter, least_bits: u64) -> Result<()> {
    let half = words_for(least_bits / 2);
    let last = Cost::product(half, half);
    meter.reserve_briefly(8 * last.scratch)?;
    if last.fuel() > meter.limit(Limit::Fuel) - meter.usage().fuel() {
        return Err(Limit::Fuel.into());
    }
    Ok(())
}

/// The library cuts the longer factor into pieces about as long as the shorter.
fn product_steps(short: u64, long: u64) -> u64 {
    if short <= KARATSUBA_WORDS { (short + 1) * long } else { balanced_steps(short) / short * long }
}

/// The steps to multiply two values of this size.
const fn balanced_steps(mut words: u64) -> u64 {
    let (mut steps, mut products) = (0, 1);
    while words > KARATSUBA_WORDS {
        let is_toom = words > TOOM_WORDS && words <= PIECE_WORDS;
        let (parts, branches, passes) = if is_toom { (3, 5, 30) } else { (2, 3, 12) };
        steps += products * passes * words;
        products *= branches;
        words = words.div_ceil(parts);
    }
    steps + products * words * words
}
