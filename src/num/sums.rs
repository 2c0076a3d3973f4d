//! Sums that keep what rounding drops. The steps are CPython's, so the last digits are too.

use super::binary64::{frexp, ldexp};
use crate::buffer::Buffer;
use crate::fault::{Fault, Result};
use crate::meter::Meter;

/// The rounded sum and its error.
fn two_sum(left: f64, right: f64) -> (f64, f64) {
    let sum = left + right;
    let right_part = sum - left;
    (sum, (left - (sum - right_part)) + (right - right_part))
}

/// The rounded sum and its error, where `larger` is at least as large in size as `smaller`.
fn ordered_sum(larger: f64, smaller: f64) -> (f64, f64) {
    let sum = larger + smaller;
    (sum, smaller - (sum - larger))
}

/// The rounded product and its error.
fn two_product(left: f64, right: f64) -> (f64, f64) {
    let product = left * right;
    (product, left.mul_add(right, -product))
}

/// Shewchuk's exact sum, for `math.fsum`.
#[derive(Default)]
pub(crate) struct ExactSum {
    /// Nonzero floats that share no bit position, smallest first.
    partials: Buffer<f64>,
    /// The sum of the infinite terms.
    infinities: f64,
    saw_nan: bool,
}

impl ExactSum {
    pub fn add(&mut self, meter: &Meter, term: f64) -> Result<()> {
        meter.charge(3 + self.partials.len() as u64)?;
        if !term.is_finite() {
            self.saw_nan |= term.is_nan();
            self.infinities += if term.is_nan() { 0.0 } else { term };
            self.partials.truncate(0);
            return Ok(());
        }
        let (mut sum, mut kept) = (term, 0);
        for index in 0..self.partials.len() {
            let partial = self.partials[index];
            let (rounded, error) =
                if sum.abs() < partial.abs() { ordered_sum(partial, sum) } else { ordered_sum(sum, partial) };
            sum = rounded;
            if error != 0.0 {
                self.partials[kept] = error;
                kept += 1;
            }
        }
        self.partials.truncate(kept);
        if !sum.is_finite() {
            return Err(Fault::overflow("intermediate overflow in fsum"));
        }
        if sum == 0.0 { Ok(()) } else { self.partials.push(meter, sum) }
    }

    pub fn finish(mut self, meter: &Meter) -> Result<f64> {
        if self.infinities.is_nan() {
            return Err(Fault::value_error("-inf + inf in fsum"));
        }
        if self.saw_nan || self.infinities != 0.0 {
            return Ok(if self.saw_nan { f64::NAN } else { self.infinities });
        }
        let (mut sum, mut error) = (self.partials.pop().unwrap_or(0.0), 0.0);
        while error == 0.0
            && let Some(partial) = self.partials.pop()
        {
            (sum, error) = ordered_sum(sum, partial);
        }
        // If the error is half a unit, what remains breaks the tie.
        let pushed_on = self.partials.last().is_some_and(|&rest| (rest < 0.0) == (error < 0.0));
        let neighbour = sum + 2.0 * error;
        self.partials.discard(meter);
        Ok(if pushed_on && neighbour - sum == 2.0 * error { neighbour } else { sum })
    }
}

/// A sum of products in three times a float's precision, for `math.sumprod`.
#[derive(Clone, Copy, Default)]
pub(crate) struct DotProduct {
    high: f64,
    low: f64,
    tiny: f64,
}

impl DotProduct {
    /// The sum with one more product, if that is finite.
    pub fn with(self, left: f64, right: f64) -> Option<Self> {
        let (product, product_error) = two_product(left, right);
        let (high, high_error) = two_sum(self.high, product);
        let (low, first_error) = two_sum(self.low, product_error);
        let (low, second_error) = two_sum(low, high_error);
        high.is_finite().then_some(DotProduct { high, low, tiny: self.tiny + first_error + second_error })
    }

    pub fn finish(self) -> f64 {
        let (sum, error) = two_sum(self.low, self.high);
        self.tiny + error + sum
    }
}

/// The Euclidean length of a vector, which is used as scratch space.
pub(crate) fn norm(vector: &mut [f64]) -> f64 {
    let largest = vector.iter().fold(0.0, |largest, part| part.abs().max(largest));
    if largest.is_finite() && vector.iter().any(|part| part.is_nan()) {
        return f64::NAN;
    }
    if largest.is_infinite() || largest == 0.0 || vector.len() == 1 {
        return largest;
    }
    let scale = ldexp(1.0, -frexp(largest).1);
    if scale.is_infinite() {
        vector.iter_mut().for_each(|part| *part /= f64::MIN_POSITIVE);
        return f64::MIN_POSITIVE * norm(vector);
    }
    let mut squares = Squares { one_more: 1.0, product_errors: 0.0, sum_errors: 0.0 };
    vector.iter().for_each(|part| squares.add(part * scale, part * scale));
    let root = squares.total().sqrt();
    // What the root's square leaves over gives one step of Newton's method.
    squares.add(-root, root);
    (root + squares.total() / (2.0 * root)) / scale
}

/// A sum of squares that are each under one.
struct Squares {
    /// One more than the sum, so that it is larger than any term.
    one_more: f64,
    product_errors: f64,
    sum_errors: f64,
}

impl Squares {
    fn add(&mut self, left: f64, right: f64) {
        let (product, product_error) = two_product(left, right);
        let (sum, sum_error) = ordered_sum(self.one_more, product);
        self.one_more = sum;
        self.product_errors += product_error;
        self.sum_errors += sum_error;
    }

    fn total(&self) -> f64 {
        self.one_more - 1.0 + (self.product_errors + self.sum_errors)
    }
}
