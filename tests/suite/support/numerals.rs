//! What must hold for any text given to `Decimal` and `Fraction`, as a number or as a format spec.

use noexec::{ErrorKind, Profile, Value};

use super::invariants::Run;

const CHECKS: &str = "
from decimal import Decimal, InvalidOperation
from fractions import Fraction

def attempt(function, *arguments):
    try:
        return function(*arguments)
    except (ValueError, ZeroDivisionError, InvalidOperation):
        return None

decimal, fraction = attempt(Decimal, text), attempt(Fraction, text)
if decimal is not None:
    assert Decimal(str(decimal)).compare_total(decimal) == 0
    assert Decimal(decimal.to_eng_string()) == decimal if decimal.is_finite() else fraction is None
if fraction is not None:
    assert attempt(str, fraction) is None or Fraction(str(fraction)) == fraction
    assert '/' in text or decimal is not None or fraction == 0
    assert decimal is None or (decimal == fraction and hash(decimal) == hash(fraction))

# All three hold this number exactly, so a fixed-point format rounds it alike.
shown = {attempt(format, kind(-1234.5625), text) for kind in (float, Decimal, Fraction)} - {None}
assert len(shown) <= 1 or not text.endswith('f') or '0=' in text or not text[-2:-1].isdigit() or '.' not in text[2:]
";

pub fn assert_read_consistently(text: &str) {
    let source = format!("text = {}{CHECKS}", Value::from(text).repr());
    let run = Run::new(&source, Profile::Full);
    run.assert_well_formed();
    assert!(
        matches!(run.error_kind(), None | Some(ErrorKind::Limit)),
        "{text:?}: {:?}",
        run.outcome.result()
    );
}
