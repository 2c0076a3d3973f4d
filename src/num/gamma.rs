//! The gamma function. CPython does not take it from C, so its Lanczos approximation decides the last digits.

use std::f64::consts::PI;

use pxfm::{f_cos, f_exp, f_log, f_pow, f_sin};

use super::float::is_integer;

const G: f64 = 6.02468004077673;
const G_LESS_HALF: f64 = G - 0.5;
const LOG_PI: f64 = 1.1447298858494002;
/// The numerator and the denominator of the Lanczos sum, lowest power first.
const COEFFICIENTS: [(f64, f64); 13] = [
    (23531376880.41076, 0.0),
    (42919803642.6491, 39916800.0),
    (35711959237.35567, 120543840.0),
    (17921034426.03721, 150917976.0),
    (6039542586.352028, 105258076.0),
    (1439720407.3117216, 45995730.0),
    (248874557.86205417, 13339535.0),
    (31426415.585400194, 2637558.0),
    (2876370.6289353725, 357423.0),
    (186056.26539522348, 32670.0),
    (8071.672002365816, 1925.0),
    (210.82427775157936, 66.0),
    (2.5066282746310002, 1.0),
];
/// Below this, `gamma(x)` is `1 / x`.
const TINY: f64 = 1e-20;
/// Up to here, the gamma of a whole number is exactly a float.
const MAX_EXACT: f64 = 23.0;

/// NaN at a pole.
pub(crate) fn gamma(x: f64) -> f64 {
    let size = x.abs();
    if x.is_nan() || (x <= 0.0 && x.floor() == x) {
        return f64::NAN;
    }
    if is_integer(x) && x <= MAX_EXACT {
        return (1..x as u32).map(f64::from).product();
    }
    if size < TINY {
        return 1.0 / x;
    }
    if size > 200.0 {
        return if x < 0.0 { 0.0 / sin_pi(x) } else { f64::INFINITY };
    }
    let y = size + G_LESS_HALF;
    let rounding = if size > G_LESS_HALF { y - size - G_LESS_HALF } else { y - G_LESS_HALF - size };
    let correction = rounding * G / y;
    // A power that could overflow is applied in two halves.
    let powers = if size < 140.0 { [f_pow(y, size - 0.5), 1.0] } else { [f_pow(y, size / 2.0 - 0.25); 2] };
    if x < 0.0 {
        let reflected = -PI / sin_pi(size) / size * f_exp(y) / lanczos_sum(size);
        (reflected - correction * reflected) / powers[0] / powers[1]
    } else {
        let scaled = lanczos_sum(size) / f_exp(y);
        (scaled + correction * scaled) * powers[0] * powers[1]
    }
}

/// The logarithm of the size of gamma; NaN at a pole.
pub(crate) fn lgamma(x: f64) -> f64 {
    let size = x.abs();
    if !x.is_finite() {
        return size;
    }
    if is_integer(x) && x <= 2.0 {
        return if x <= 0.0 { f64::NAN } else { 0.0 };
    }
    if size < TINY {
        return -f_log(size);
    }
    let direct = f_log(lanczos_sum(size)) - G + (size - 0.5) * (f_log(size + G - 0.5) - 1.0);
    if x < 0.0 { LOG_PI - f_log(sin_pi(size).abs()) - f_log(size) - direct } else { direct }
}

/// For a large `x`, both polynomials are taken in `1 / x`, so that neither overflows.
fn lanczos_sum(x: f64) -> f64 {
    let (top, bottom) = if x < 5.0 {
        COEFFICIENTS.iter().rfold((0.0, 0.0), |sums, next| (sums.0 * x + next.0, sums.1 * x + next.1))
    } else {
        COEFFICIENTS.iter().fold((0.0, 0.0), |sums, next| (sums.0 / x + next.0, sums.1 / x + next.1))
    };
    top / bottom
}

/// `sin(PI * x)`, reduced before the multiplication rounds.
fn sin_pi(x: f64) -> f64 {
    let turn = x.abs() % 2.0;
    let sine = match (2.0 * turn).round() as u8 {
        0 => f_sin(PI * turn),
        1 => f_cos(PI * (turn - 0.5)),
        2 => f_sin(PI * (1.0 - turn)),
        3 => -f_cos(PI * (turn - 1.5)),
        _ => f_sin(PI * (turn - 2.0)),
    };
    x.signum() * sine
}
