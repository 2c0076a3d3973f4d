//! The type codes, and their items as bytes. Sizes and byte order are those of x86-64 Linux on every platform.

use num_bigint::Sign;

use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::ops;

pub(super) const TYPE_CODES: &str = "bBuwhHiIlLqQfd";

/// A C type through which CPython converts an int: its name in messages, and its range.
type Bound = (&'static str, i128, i128);

const CHAR: Bound = ("signed char", -0x80, 0x7f);
const BYTE: Bound = ("unsigned byte integer", 0, 0xff);
const SHORT: Bound = ("signed short integer", -0x8000, 0x7fff);
const UNSIGNED_SHORT: Bound = ("unsigned short", 0, 0xffff);
const INT: Bound = ("signed integer", -0x8000_0000, 0x7fff_ffff);
const UNSIGNED_INT: Bound = ("unsigned int", 0, 0xffff_ffff);

/// One of [`TYPE_CODES`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TypeCode(pub char);

impl TypeCode {
    pub fn size(self) -> usize {
        match self.0 {
            'b' | 'B' => 1,
            'h' | 'H' => 2,
            'i' | 'I' | 'f' | 'u' | 'w' => 4,
            _ => 8,
        }
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self.0, 'u' | 'w')
    }

    /// The value of an item, whose bytes are the low ones of `bits`.
    pub(super) fn decode(self, heap: &mut Heap, bits: u64) -> Result<Val> {
        Ok(match self.0 {
            'b' => Val::Int((bits as i8).into()),
            'h' => Val::Int((bits as i16).into()),
            'i' => Val::Int((bits as i32).into()),
            'l' | 'q' => Val::Int(bits as i64),
            'f' => heap.new_float(f32::from_bits(bits as u32).into()),
            'd' => heap.new_float(f64::from_bits(bits)),
            'u' | 'w' => heap.new_char(character(bits)?)?,
            _ => heap.new_i128(bits.into())?,
        })
    }

    /// It can run the program's `__index__` or `__float__`.
    pub(super) fn encode(self, heap: &mut Heap, value: Val) -> Result<u64> {
        match self.0 {
            'u' | 'w' => match heap.plain(value) {
                Val::Str(id) if heap.char_count(id) == 1 => Ok(heap.str(id).chars().map(u64::from).sum()),
                _ => Err(Fault::type_error("array item must be unicode character")),
            },
            'f' | 'd' => {
                let real = ops::to_real(heap, value)?;
                let real = ops::number::to_float(heap, real)?.ok_or_else(|| {
                    Fault::type_error(format!("must be real number, not {}", heap.type_name(value)))
                })?;
                // A NaN's payload is its identity here, which is no part of its bytes in CPython.
                Ok(match (self.0, real.is_nan()) {
                    ('f', true) => 0x7fc0_0000,
                    ('f', false) => (real as f32).to_bits().into(),
                    (_, true) => 0x7ff8 << 48,
                    (_, false) => real.to_bits(),
                })
            }
            _ => {
                let int = match ops::to_index(heap, value)? {
                    Val::BigInt(id) if heap[id].sign() == Sign::Minus => i128::MIN,
                    Val::BigInt(id) => i128::try_from(&heap[id]).unwrap_or(i128::MAX),
                    other => ops::index(heap, other)?.into(),
                };
                self.check_range(int).map(|()| int as u64)
            }
        }
    }

    fn check_range(self, int: i128) -> Result<()> {
        let is_unsigned_word = matches!(self.0, 'I' | 'L' | 'Q');
        if if is_unsigned_word { u64::try_from(int).is_err() } else { i64::try_from(int).is_err() } {
            return Err(Fault::overflow(match (self.0, int < 0) {
                ('I' | 'L', true) => "can't convert negative value to unsigned int",
                ('I' | 'L', false) => "Python int too large to convert to C unsigned long",
                ('Q', true) => "can't convert negative int to unsigned",
                ('q' | 'Q', _) => "int too big to convert",
                _ => "Python int too large to convert to C long",
            }));
        }
        let bounds: &[Bound] = match self.0 {
            'b' => &[SHORT, CHAR],
            'B' => &[BYTE],
            'h' => &[SHORT],
            'H' => &[INT, UNSIGNED_SHORT],
            'i' => &[INT],
            'I' => &[UNSIGNED_INT],
            _ => &[],
        };
        match bounds.iter().find(|&&(_, least, most)| !(least..=most).contains(&int)) {
            None => Ok(()),
            Some((name, ..)) if int < 0 => Err(Fault::overflow(format!("{name} is less than minimum"))),
            Some((name, ..)) => Err(Fault::overflow(format!("{name} is greater than maximum"))),
        }
    }
}

pub(super) fn character(bits: u64) -> Result<char> {
    char::from_u32(bits as u32)
        .ok_or_else(|| Fault::unsupported("an array item that is no character is not supported"))
}
