//! Format specs as `Decimal` and `Fraction` read them, which is more strictly than `float` does.
//!
//! Padding with zeros excludes an alignment, and only those zeros are grouped: a fill of `0` is not.

use crate::buffer::Text;
use crate::fault::Result;
use crate::heap::Heap;
use crate::lang::Exception;
use crate::meter::Meter;
use crate::num::parse::split_digits;
use crate::ops::format::{Numeral, Spec};
use crate::text::{Align, Padding};

const ALIGNMENTS: [char; 4] = ['<', '>', '^', '='];

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub spec: Spec,
    pub is_zero_padded: bool,
    /// The precision starts with a needless zero.
    pub has_padded_precision: bool,
}

impl Layout {
    /// `None` if the text is malformed.
    pub fn parse(heap: &Heap, text: &str) -> Result<Option<Layout>> {
        let spec = match Spec::parse(&heap.meter, text, "", '\0') {
            Err(fault) if heap.is_raised(&fault, Exception::ValueError) => return Ok(None),
            parsed => parsed?,
        };
        let after_alignment = text.rsplit_once(ALIGNMENTS).map(|(_, rest)| rest);
        let options = after_alignment.unwrap_or(text);
        let is_padded = |digits: &str| digits.len() > 1 && digits.starts_with('0');
        let width = split_digits(options.trim_start_matches(['+', '-', ' ', 'z', '#']), 10).0;
        let precision = options.split_once('.').map_or("", |(_, rest)| split_digits(rest, 10).0);
        let is_zero_padded = is_padded(width);
        let conflicts = is_zero_padded && (after_alignment.is_some() || is_padded(&width[1..]));
        let layout = Layout { spec, is_zero_padded, has_padded_precision: is_padded(precision) };
        Ok((options.is_ascii() && !options.contains('\0') && !conflicts).then_some(layout))
    }

    /// Gives a number without its sign the sign, the separators and the padding.
    pub fn arrange(&self, meter: &Meter, negative: bool, body: Text) -> Result<Text> {
        meter.charge(20 + body.len() as u64 / 4)?;
        let whole = split_digits(&body, 10).0.len();
        let (numeral, padding) = (Numeral { negative, prefix: "", zeros: 0, whole, body }, self.spec.padding);
        let mut out = Text::default();
        if self.is_zero_padded || padding.align != Align::AfterSign || padding.fill != '0' {
            return numeral.push::<str>(meter, &mut out, &self.spec).map(|()| out);
        }
        let mut bare = Text::default();
        numeral.push::<str>(meter, &mut bare, &Spec { padding: Spec::PLAIN.padding, ..self.spec })?;
        let (sign, rest) = bare.split_at(usize::from(bare.starts_with(['+', '-', ' '])));
        out.push_str(meter, sign)?;
        let width = padding.width.saturating_sub(sign.len() as u64);
        Padding { width, ..padding }.push::<str>(meter, &mut out, rest, None)?;
        bare.discard(meter);
        Ok(out)
    }
}
