//! A complex number under a format spec.

use super::float::{self, Whole};
use super::spec::Spec;
use crate::buffer::Text;
use crate::fault::{Fault, Result};
use crate::meter::Meter;
use crate::num::Complex;
use crate::text::Align;

pub(super) fn push(meter: &Meter, out: &mut Text, value: Complex, spec: &Spec) -> Result<()> {
    let part = Spec { padding: Spec::PLAIN.padding, ..*spec };
    let real = float::numeral(meter, value.re, &part, Whole::Bare)?;
    if spec.padding.fill == '0' {
        return Err(Fault::value_error("Zero padding is not allowed in complex format specifier"));
    }
    if spec.padding.align == Align::AfterSign {
        return Err(Fault::value_error("'=' alignment flag is not allowed in complex format specifier"));
    }
    let imaginary = float::numeral(meter, value.im, &part, Whole::Bare)?;
    let is_like_repr = spec.kind == '\0';
    let mut text = Text::default();
    if is_like_repr && value.re == 0.0 && value.re.is_sign_positive() {
        real.body.discard(meter);
        imaginary.push::<str>(meter, &mut text, &part)?;
        text.push(meter, 'j')?;
    } else {
        text.push_str(meter, if is_like_repr { "(" } else { "" })?;
        real.push::<str>(meter, &mut text, &part)?;
        imaginary.push::<str>(meter, &mut text, &Spec { sign: Some('+'), ..part })?;
        text.push_str(meter, if is_like_repr { "j)" } else { "j" })?;
    }
    spec.padding.push::<str>(meter, out, &text, None)?;
    text.discard(meter);
    Ok(())
}
