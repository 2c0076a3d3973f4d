//! A decimal to and from the text by which hosts hold it.

use super::arithmetic::{Decimal, Notation};
use super::current;
use super::number::{held, required, store};
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};

pub(crate) fn import(heap: &mut Heap, text: &str) -> Result<Val> {
    let exact = Decimal::parse(&heap.meter, text)?;
    store(heap, exact.ok_or_else(|| Fault::unsupported("an input holds a malformed decimal"))?)
}

/// The text of a decimal, and whether the run would write it so: its context may ask for a small `e`.
pub(crate) fn export(heap: &mut Heap, value: Val) -> Result<Option<(Text, bool)>> {
    if held(heap, value).is_none() {
        return Ok(None);
    }
    let mut text = Text::default();
    required(heap, value)?.push(&heap.meter, &mut text, Notation::General, 'E')?;
    let is_as_usual =
        !text.contains('E') || current::context(heap, None).map(|context| heap[context].capitals)?;
    Ok(Some((text, is_as_usual)))
}
