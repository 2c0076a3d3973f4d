//! Complex arithmetic, step for step as in CPython 3.13, since signed zeros and NaNs depend on the steps.

use std::ops::{Add, Mul, Neg, Sub};

use super::elementary::{self, QUICK_FUEL, SLOW_FUEL};
use super::{float, sums};
use crate::fault::{Fault, Result};
use crate::meter::Meter;

/// Whole exponents up to this size are computed by multiplying.
const MAX_MULTIPLIED_POWER: f64 = 100.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Complex {
    pub re: f64,
    pub im: f64,
}

impl Complex {
    const ONE: Complex = Complex::real(1.0);

    pub const fn real(re: f64) -> Self {
        Complex { re, im: 0.0 }
    }

    pub fn conjugate(self) -> Self {
        Complex { re: self.re, im: -self.im }
    }

    fn is_zero(self) -> bool {
        self.re == 0.0 && self.im == 0.0
    }

    fn is_infinite(self) -> bool {
        self.re.is_infinite() || self.im.is_infinite()
    }

    /// `pxfm`'s `hypot` misses the nearest float in one case in fourteen.
    fn length(self) -> f64 {
        sums::norm(&mut [self.re, self.im])
    }

    pub fn abs(self, meter: &Meter) -> Result<f64> {
        meter.charge(QUICK_FUEL)?;
        let length = self.length();
        if length.is_infinite() && !self.is_infinite() {
            return Err(Fault::overflow("absolute value too large"));
        }
        Ok(length)
    }

    pub fn divide(self, divisor: Complex) -> Result<Self> {
        self.checked_div(divisor).ok_or_else(|| Fault::zero_division("complex division by zero"))
    }

    /// Smith's method, which scales by the divisor's larger part.
    fn checked_div(self, divisor: Complex) -> Option<Self> {
        let Complex { re, im } = self;
        if divisor.is_zero() {
            return None;
        }
        Some(if divisor.re.abs() >= divisor.im.abs() {
            let ratio = divisor.im / divisor.re;
            let scale = divisor.re + divisor.im * ratio;
            Complex { re: (re + im * ratio) / scale, im: (im - re * ratio) / scale }
        } else {
            let ratio = divisor.re / divisor.im;
            let scale = divisor.re * ratio + divisor.im;
            Complex { re: (re * ratio + im) / scale, im: (im * ratio - re) / scale }
        })
    }

    pub fn pow(self, meter: &Meter, exponent: Complex) -> Result<Self> {
        let Complex { re, im } = exponent;
        let power = if im == 0.0 && float::is_integer(re) && re.abs() <= MAX_MULTIPLIED_POWER {
            meter.charge(10)?;
            let power = self.multiplied(re.abs() as u32);
            if re > 0.0 { Some(power) } else { Complex::ONE.checked_div(power) }
        } else if self.is_zero() {
            if im != 0.0 || re < 0.0 { None } else { Some(Complex::default()) }
        } else {
            self.polar_pow(meter, exponent)?
        };
        match power {
            None => Err(Fault::zero_division("0.0 to a negative or complex power")),
            Some(power) if power.is_infinite() => Err(Fault::overflow("complex exponentiation")),
            Some(power) => Ok(power),
        }
    }

    fn multiplied(self, mut times: u32) -> Self {
        let (mut power, mut square) = (Complex::ONE, self);
        while times > 0 {
            if times % 2 == 1 {
                power = power * square;
            }
            square = square * square;
            times /= 2;
        }
        power
    }

    /// `None` for an infinite phase: C reports a domain error, which CPython takes for a zero base.
    fn polar_pow(self, meter: &Meter, exponent: Complex) -> Result<Option<Self>> {
        meter.charge(4 * QUICK_FUEL + SLOW_FUEL)?;
        let (radius, angle) = (self.length(), elementary::atan2(meter, self.im, self.re)?);
        let mut length = elementary::pow(meter, radius, exponent.re)?;
        let mut phase = angle * exponent.re;
        if exponent.im != 0.0 {
            length /= pxfm::f_exp(angle * exponent.im);
            phase += exponent.im * pxfm::f_log(radius);
        }
        let power = Complex { re: length * pxfm::f_cos(phase), im: length * pxfm::f_sin(phase) };
        Ok((!phase.is_infinite()).then_some(power))
    }
}

impl Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Complex { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Sub for Complex {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Complex {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Complex { re: self.re * other.re - self.im * other.im, im: self.re * other.im + self.im * other.re }
    }
}

impl Neg for Complex {
    type Output = Self;

    fn neg(self) -> Self {
        Complex { re: -self.re, im: -self.im }
    }
}
