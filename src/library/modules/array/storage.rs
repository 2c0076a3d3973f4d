//! The value of an `array`.

use std::ops::Range;

use super::ARRAY;
use super::item::TypeCode;
use crate::buffer::{Buffer, weighs};
use crate::fault::Result;
use crate::heap::{Handle, Heap, Marker, Object, Val};
use crate::meter::Meter;

pub(crate) struct Array {
    pub code: TypeCode,
    /// A whole number of items.
    pub bytes: Buffer<u8>,
}

weighs!(Array = 32);

impl Object for Array {
    fn trace(&self, _: &mut Marker) {}

    fn as_bytes(&self) -> Option<&[u8]> {
        Some(&self.bytes)
    }

    fn bytes(&self) -> u64 {
        self.bytes.bytes()
    }
}

impl Array {
    pub(super) fn add(heap: &mut Heap, code: TypeCode, bytes: Buffer<u8>) -> Result<Handle<Array>> {
        heap.add_object(&ARRAY, Array { code, bytes })
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len() >> self.code.size().trailing_zeros()
    }

    /// The bytes of these items.
    pub(super) fn span(&self, items: Range<usize>) -> Range<usize> {
        items.start * self.code.size()..items.end * self.code.size()
    }

    pub(super) fn bits(&self, index: usize) -> Option<u64> {
        Some(match *self.bytes.get(self.span(index..index + 1))? {
            [a] => a.into(),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            ref word => u64::from_le_bytes(word.try_into().ok()?),
        })
    }

    /// The index must be in bounds.
    pub(super) fn set_bits(&mut self, index: usize, bits: u64) {
        let span = self.span(index..index + 1);
        self.bytes[span].iter_mut().zip(bits.to_le_bytes()).for_each(|(place, byte)| *place = byte);
    }

    pub(super) fn push_bits(&mut self, meter: &Meter, bits: u64) -> Result<()> {
        self.bytes.extend(meter, &bits.to_le_bytes()[..self.code.size()])
    }

    /// Replaces items, which must be in bounds, with those in `bytes`.
    pub(super) fn splice(&mut self, meter: &Meter, items: Range<usize>, bytes: &[u8]) -> Result<()> {
        let span = self.span(items);
        self.bytes.splice(meter, span, bytes)
    }
}

/// The item at an index, or `None` past the end.
pub(super) fn item(heap: &mut Heap, array: Handle<Array>, index: usize) -> Result<Option<Val>> {
    heap.meter.charge(2)?;
    let (code, bits) = (heap[array].code, heap[array].bits(index));
    bits.map(|bits| code.decode(heap, bits)).transpose()
}

pub(super) fn push(heap: &mut Heap, array: Handle<Array>, value: Val) -> Result<()> {
    heap.meter.charge(3)?;
    let bits = heap[array].code.encode(heap, value)?;
    let (array, meter) = heap.edit_object(array);
    array.push_bits(meter, bits)
}
