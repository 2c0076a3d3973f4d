//! The `is…` tests. Each stops, and stops paying, at the first character that decides it.

use super::tables::{
    ALPHA, DECIMAL, DIGIT, IDENTIFIER_CONTINUE, IDENTIFIER_START, LOWER, NUMERIC, PRINTABLE, TITLE, UPPER,
};
use super::{Chars, span};
use crate::fault::Result;
use crate::meter::Meter;

#[derive(Clone, Copy)]
pub(crate) enum Class {
    Alphanumeric,
    Alphabetic,
    Ascii,
    Decimal,
    Digit,
    Identifier,
    Lower,
    Numeric,
    Printable,
    Space,
    Title,
    Upper,
}

pub(crate) fn is_of_class<T: Chars + ?Sized>(meter: &Meter, text: &T, class: Class) -> Result<bool> {
    let Some(first) = text.characters().next() else {
        return Ok(matches!(class, Class::Ascii | Class::Printable));
    };
    let all_have = |flags| all(meter, text, |c| T::properties(c).has(flags));
    match class {
        Class::Alphanumeric => all_have(ALPHA | DECIMAL | DIGIT | NUMERIC),
        Class::Alphabetic => all_have(ALPHA),
        Class::Ascii => all(meter, text, |c| c.is_ascii()),
        Class::Decimal => all_have(DECIMAL),
        Class::Digit => all_have(DIGIT),
        Class::Identifier => Ok(T::properties(first).has(IDENTIFIER_START) && all_have(IDENTIFIER_CONTINUE)?),
        Class::Lower => is_cased_as(meter, text, |_| LOWER),
        Class::Numeric => all_have(NUMERIC),
        Class::Printable => all_have(PRINTABLE),
        Class::Space => all(meter, text, T::is_space),
        Class::Title => is_cased_as(meter, text, |in_word| if in_word { LOWER } else { UPPER | TITLE }),
        Class::Upper => is_cased_as(meter, text, |_| UPPER),
    }
}

fn all<T: Chars + ?Sized>(meter: &Meter, text: &T, test: impl FnMut(char) -> bool) -> Result<bool> {
    Ok(span::<T>(meter, text.characters(), test)? == text.size())
}

/// Whether there are cased characters, and each has a flag that is `wanted`, given whether it follows another.
fn is_cased_as<T: Chars + ?Sized>(meter: &Meter, text: &T, wanted: impl Fn(bool) -> u16) -> Result<bool> {
    let (mut any, mut in_word) = (false, false);
    let fits = all(meter, text, |c| {
        let properties = T::properties(c);
        let flags = wanted(std::mem::replace(&mut in_word, properties.is_cased()));
        any |= in_word;
        !in_word || properties.has(flags)
    })?;
    Ok(fits && any)
}
