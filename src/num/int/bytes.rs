//! Ints to and from little-endian bytes.

use num_bigint::{BigInt, Sign};
use num_traits::{Signed, Zero};

use super::cost::Cost;
use crate::buffer::Buffer;
use crate::fault::{Fault, Result};
use crate::meter::Meter;

pub(crate) fn from_bytes(meter: &Meter, bytes: &[u8], signed: bool) -> Result<BigInt> {
    Cost::digits(2 * bytes.len() as u64).pay(meter)?;
    Ok(if signed { BigInt::from_signed_bytes_le(bytes) } else { BigInt::from_bytes_le(Sign::Plus, bytes) })
}

pub(crate) fn to_bytes(meter: &Meter, value: &BigInt, length: u64, signed: bool) -> Result<Buffer<u8>> {
    if value.is_negative() && !signed {
        return Err(Fault::overflow("can't convert negative int to unsigned"));
    }
    Cost::digits(value.bits() / 4).pay(meter)?;
    let needed = if signed { value.to_signed_bytes_le() } else { value.to_bytes_le().1 };
    let needed = if value.is_zero() { &[] } else { &needed[..] };
    if needed.len() as u64 > length {
        return Err(Fault::overflow("int too big to convert"));
    }
    let mut bytes = Buffer::filled(meter, if value.is_negative() { 0xff } else { 0 }, length)?;
    bytes[..needed.len()].copy_from_slice(needed);
    Ok(bytes)
}
