//! Exact conversions between decimals and Python's other numbers.

use num_bigint::BigInt;
use num_traits::Signed;

use super::{Decimal, Kind, Natural, Notation, Rounding};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::meter::Meter;
use crate::num::binary64::decompose;
use crate::num::{hash, int, parse};

/// No float, and no point halfway between two, has this many significant digits.
const FLOAT_DIGITS: i64 = 800;

impl Decimal {
    pub fn from_int(meter: &Meter, value: &BigInt) -> Result<Decimal> {
        Ok(Decimal::finite(value.is_negative(), Natural::from_int(meter, value)?, 0))
    }

    pub fn from_float(meter: &Meter, value: f64) -> Result<Decimal> {
        let (mantissa, power) = decompose(value);
        if value.is_nan() {
            return Ok(Decimal::special(false, Kind::QuietNan));
        }
        if value.is_infinite() {
            return Ok(Decimal::infinity(value < 0.0));
        }
        if mantissa == 0 {
            return Ok(Decimal::zero(value.is_sign_negative(), 0));
        }
        let (odd, power) =
            (mantissa >> mantissa.trailing_zeros(), power + i64::from(mantissa.trailing_zeros()));
        let scale = int::pow(meter, &if power < 0 { 5 } else { 2 }.into(), &power.abs().into())?;
        let coefficient = Natural::from_int(meter, &int::mul(meter, &scale, &odd.into())?)?;
        Ok(Decimal::finite(value < 0.0, coefficient, power.min(0)))
    }

    pub fn to_float(&self, meter: &Meter) -> Result<f64> {
        let size = match self.kind {
            Kind::SignalingNan => return Err(Fault::value_error("cannot convert signaling NaN to float")),
            Kind::QuietNan => f64::NAN,
            Kind::Infinite => f64::INFINITY,
            Kind::Finite => {
                let short =
                    self.for_format(meter, Notation::General, Some(FLOAT_DIGITS), Rounding::ZeroFiveUp)?;
                let mut text = Text::default();
                short.push_unsigned(meter, &mut text, Notation::General, 'e')?;
                let size = parse::float(meter, &text)?.unwrap_or_default();
                text.discard(meter);
                size
            }
        };
        Ok(if self.negative { -size } else { size })
    }

    /// Raises what a conversion to `target` raises for a NaN or an infinity.
    fn require_finite(&self, target: &str) -> Result<()> {
        match self.kind {
            Kind::Finite => Ok(()),
            Kind::Infinite => Err(Fault::overflow(format!("cannot convert Infinity to {target}"))),
            _ => Err(Fault::value_error(format!("cannot convert NaN to {target}"))),
        }
    }

    pub fn to_int(&self, meter: &Meter, rounding: Rounding) -> Result<BigInt> {
        self.require_finite("integer")?;
        let [whole, _] = self.rescale(meter, self.exponent.max(0), rounding)?.0.to_ratio(meter)?;
        Ok(whole)
    }

    /// A numerator, and a power of ten that divides it.
    pub fn to_ratio(&self, meter: &Meter) -> Result<[BigInt; 2]> {
        self.require_finite("integer ratio")?;
        let size = self.coefficient.to_int(meter)?;
        let digits = if self.negative { -size } else { size };
        if self.exponent == 0 || self.is_zero() {
            return Ok([digits, BigInt::ONE]);
        }
        let scale = int::pow(meter, &10.into(), &self.exponent.abs().into())?;
        Ok(if self.exponent < 0 { [digits, scale] } else { [int::mul(meter, &digits, &scale)?, BigInt::ONE] })
    }

    /// The hash that every number of this value has. It must not be a NaN.
    pub fn hash(&self, meter: &Meter) -> Result<i64> {
        if self.is_infinite() {
            return Ok(hash::of_float(if self.negative { f64::NEG_INFINITY } else { f64::INFINITY }));
        }
        const TENTH: u64 = hash::power(10, hash::MODULUS - 2);
        meter.charge(4 + 2 * u64::from((self.exponent.unsigned_abs() | 1).ilog2()))?;
        let scale = hash::power(if self.exponent < 0 { TENTH } else { 10 }, self.exponent.unsigned_abs());
        Ok(hash::signed(hash::product(self.coefficient.residue(meter, hash::MODULUS)?, scale), self.negative))
    }
}
