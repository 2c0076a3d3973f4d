//! A short text in a number, which is joined, compared and recased without touching memory.

use super::Case;

const EACH_BYTE: u128 = u128::MAX / 0xFF;
const HIGH_BITS: u128 = EACH_BYTE * 0x80;

/// Valid UTF-8 from the lowest byte up, and zeros after it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Packed {
    words: [u64; 2],
    len: u32,
}

impl Packed {
    pub const BYTES: usize = 16;

    #[inline(always)]
    fn new(bits: u128, len: u32) -> Packed {
        Packed { words: [bits as u64, (bits >> 64) as u64], len }
    }

    #[inline(always)]
    fn bits(self) -> u128 {
        u128::from(self.words[0]) | u128::from(self.words[1]) << 64
    }

    /// The two reads of each size overlap, and agree where they do.
    #[inline(always)]
    pub fn of(text: &str) -> Option<Packed> {
        let (bytes, len) = (text.as_bytes(), text.len());
        let words = if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            let unused = Packed::BYTES.checked_sub(len)? as u32;
            [u64::from_le_bytes(*first), u64::from_le_bytes(*last).unbounded_shr(8 * unused)]
        } else if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            let [first, last] = [first, last].map(|four| u64::from(u32::from_le_bytes(*four)));
            [first | last << (8 * (len - 4)), 0]
        } else if len > 0 {
            let at = |index: usize| u64::from(bytes[index]) << (8 * index);
            [at(0) | at(len / 2) | at(len - 1), 0]
        } else {
            [0, 0]
        };
        Some(Packed { words, len: len as u32 })
    }

    /// Its decimal digits, after zeros up to `width`.
    #[inline(always)]
    pub fn of_number(mut number: u32, width: u8) -> Packed {
        let (mut bits, mut len) = (0, 0);
        while number > 0 || len < u32::from(width.clamp(1, 10)) {
            (bits, len) = (bits << 8 | u128::from(b'0' + (number % 10) as u8), len + 1);
            number /= 10;
        }
        Packed::new(bits, len)
    }

    #[inline(always)]
    pub fn then(self, next: Packed) -> Option<Packed> {
        let len = Some(self.len + next.len).filter(|&len| len as usize <= Packed::BYTES)?;
        Some(Packed::new(self.bits() | next.bits().unbounded_shl(8 * self.len), len))
    }

    #[inline(always)]
    fn ascii_bits(self) -> Option<u128> {
        Some(self.bits()).filter(|bits| bits & HIGH_BITS == 0)
    }

    /// `None` unless it is ASCII.
    #[inline(always)]
    pub fn reversed(self) -> Option<Packed> {
        Some(Packed::new(self.ascii_bits()?.swap_bytes().unbounded_shr(128 - 8 * self.len), self.len))
    }

    /// `None` unless it is ASCII.
    #[inline(always)]
    pub fn in_case(self, case: Case) -> Option<Packed> {
        let (bits, first) = (self.ascii_bits()?, u128::from(if case == Case::Upper { b'a' } else { b'A' }));
        // Adding sets the high bit of each byte from the first letter on, and then of each past the last.
        let letters =
            (bits + EACH_BYTE * (0x80 - first)) & !(bits + EACH_BYTE * (0x80 - first - 26)) & HIGH_BITS;
        Some(Packed::new(bits ^ letters >> 2, self.len))
    }

    pub fn only_byte(self) -> Option<u8> {
        (self.len == 1).then_some(self.words[0] as u8)
    }

    /// Its place in a table.
    #[inline(always)]
    pub fn place(self, places: usize) -> usize {
        ((self.words[0] ^ self.words[1].rotate_left(29)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize
            % places
    }

    #[inline(always)]
    pub fn with_str<T>(self, user: impl FnOnce(&str) -> T) -> T {
        // The zeros are valid too, and a check of a fixed length is quicker.
        let bytes = self.bits().to_le_bytes();
        user(str::from_utf8(&bytes).ok().and_then(|text| text.get(..self.len as usize)).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn text_of(packed: Option<Packed>) -> Option<String> {
        packed.map(|packed| packed.with_str(str::to_owned))
    }

    proptest! {
        #[test]
        fn it_agrees_with_the_standard_library(head in "[\0-\x7f]{0,17}|[a-zA-Z@\\[`{é語]{0,9}", tail in "[\0-é]{0,8}", number: u32) {
            let short = |text: String| Some(text).filter(|text| text.len() <= Packed::BYTES);
            let ascii = |text: String| short(text).filter(|text| text.is_ascii());
            let packed = Packed::of(&head);
            prop_assert_eq!(text_of(packed.and_then(|head| head.then(Packed::of(&tail)?))), short(format!("{head}{tail}")));
            prop_assert_eq!(text_of(packed.and_then(Packed::reversed)), ascii(head.chars().rev().collect()));
            prop_assert_eq!(text_of(packed.and_then(|head| head.in_case(Case::Upper))), ascii(head.to_ascii_uppercase()));
            prop_assert_eq!(text_of(packed.and_then(|head| head.in_case(Case::Lower))), ascii(head.to_ascii_lowercase()));
            for number in [number, number % 1000, 0] {
                prop_assert_eq!(text_of(Some(Packed::of_number(number, 2))), Some(format!("{number:02}")));
            }
        }
    }
}
