//! The text that `Decimal` and `Fraction` read, and their arithmetic beside that of ints.

use noexec::Profile;
use proptest::prelude::*;

use crate::properties::config;
use crate::support::invariants::Run;
use crate::support::numerals::assert_read_consistently;

/// Runs of nines and zeros make the carries, and the overestimates of long division, that random digits never do.
const DIGITS: &str = "[1-9](9{1,40}|0{1,40}|[0-9]{1,20}|5){0,8}";

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn numerals_are_read_consistently(text in "[ +-]?[0-9_٣]{0,4}[./]?[0-9_]{0,22}([eE][+-]?[0-9]{0,3}|s?nan[0-9]?|inf)? ?") {
        assert_read_consistently(&text);
    }

    #[test]
    fn format_specs_are_read_consistently(text in "([*0é]?[<>=^])?[ +]?z?#?0?[0-9]{0,2}[,_]?(\\.[0-9])?[efg%]?") {
        assert_read_consistently(&text);
    }

    #[test]
    fn decimals_and_fractions_agree_with_ints(a in DIGITS, b in DIGITS) {
        let source = format!(
            "from decimal import *\nfrom fractions import Fraction\ngetcontext().prec = 700\n\
             a, b = {a}, {b}\nx, y = Decimal('{a}'), Decimal(b)\n\
             assert [str(z) for z in (x + y, x - y, x * y, x // y, x % y)] == [str(z) for z in (a + b, a - b, a * b, a // b, a % b)]\n\
             assert (x * y / y, (x * x).sqrt(), int(x), hash(x)) == (a, a, a, hash(a))\n\
             assert (Fraction(a, b) + Fraction(b, a)) * a * b == a * a + b * b"
        );
        let run = Run::new(&source, Profile::Full);
        prop_assert!(run.error_kind().is_none(), "{:?}", run.outcome.result());
    }
}
