//! Arithmetic on both sides of the 64-bit boundary, where ints change their representation.

use noexec::{BigInt, Inputs, Limit, Options, Profile, Program, Value};
use num_integer::Integer;
use proptest::prelude::*;
use proptest::sample::select;

use crate::properties::config;
use crate::support::invariants::Run;

fn ints() -> impl Strategy<Value = BigInt> {
    let near_a_boundary = (select(&[0, 31, 32, 53, 62, 63, 64, 127, 128][..]), -2..=2, select(&[-1, 1][..]))
        .prop_map(|(bits, offset, sign): (u32, i32, i32)| (BigInt::from(sign) << bits) + offset);
    prop_oneof![
        3 => near_a_boundary,
        1 => any::<i8>().prop_map(BigInt::from),
        1 => any::<i64>().prop_map(BigInt::from),
        1 => any::<i128>().prop_map(BigInt::from),
    ]
}

/// Asserts that `source` gives `expected` in `narrowest` and in each wider profile.
fn assert_gives(narrowest: Profile, source: &str, expected: impl ToString) {
    for &profile in Profile::ALL.iter().filter(|&&profile| profile >= narrowest) {
        let result = Run::new(source, profile).outcome.into_value().map(|value| value.repr());
        assert_eq!(result, Ok(expected.to_string()), "in {profile}: {source}");
    }
}

/// Past a million bits, noexec cuts an operation into pieces. Here the library does it whole.
#[test]
fn operations_done_in_pieces_are_exact() {
    let options =
        Options::new().profile(Profile::Calc).limit(Limit::Fuel, 1 << 40).limit(Limit::IntDigits, 1 << 20);
    let assert_equal = |source: &str, a: &BigInt, b: &BigInt, expected: Value| {
        let inputs = Inputs::new().with("a", a.clone()).with("b", b.clone()).with("expected", expected);
        let outcome = Program::compile(&format!("{source} == expected"), &options).unwrap().run(&inputs);
        assert_eq!(
            outcome.into_value().unwrap().repr(),
            "True",
            "{source}, of {} and {} bits",
            a.bits(),
            b.bits()
        );
    };
    let ones = |bits: u32| -> BigInt { (BigInt::from(1) << bits) - 1 };
    let (long, middling, short) = (BigInt::from(7).pow(900_000), BigInt::from(3).pow(750_000), ones(200_001));
    // With a divisor that ends in ones and a remainder just under it, the leading words overestimate the quotient.
    let hard_divisor = (BigInt::from(1) << 2_000_000) + ones(1_000_000);
    let hard_dividend = &hard_divisor * ones(500_000) - 1;
    for (a, b) in [
        (&long, &middling),
        (&-&long, &short),
        (&(&long * &short), &-&long),
        (&-&middling, &-&long),
        (&hard_dividend, &hard_divisor),
    ] {
        let (quotient, rest) = a.div_mod_floor(b);
        for (source, expected) in [("a * b", a * b), ("a // b", quotient), ("a % b", rest)] {
            assert_equal(source, a, b, expected.into());
        }
    }
    for a in [&-middling, &BigInt::from(10).pow(131_072), &(BigInt::from(10).pow(131_071) - 1)] {
        assert_equal("str(a)", a, &short, a.to_string().into());
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn ring_operations_are_exact(a in ints(), b in ints(), power in 0..5u32) {
        let source = format!("[{a} + {b}, {a} - {b}, {a} * {b}, -({a}), ({a}) ** {power}]");
        assert_gives(Profile::Strict, &source, format!("{:?}", [&a + &b, &a - &b, &a * &b, -&a, a.pow(power)]));
    }

    #[test]
    fn division_rounds_towards_minus_infinity(a in ints(), b in ints()) {
        prop_assume!(b != BigInt::ZERO);
        let expected = format!("{:?}", a.div_mod_floor(&b));
        assert_gives(Profile::Strict, &format!("{a} // {b}, {a} % {b}"), &expected);
        assert_gives(Profile::Calc, &format!("divmod({a}, {b})"), &expected);
    }

    #[test]
    fn bit_operations_act_on_twos_complement(a in ints(), b in ints(), shift in 0..130u32) {
        let source = format!("[{a} & {b}, {a} | {b}, {a} ^ {b}, ~{a}, {a} << {shift}, {a} >> {shift}]");
        assert_gives(Profile::Calc, &source, format!("{:?}", [&a & &b, &a | &b, &a ^ &b, !&a, &a << shift, &a >> shift]));
    }

    #[test]
    fn an_int_is_the_same_key_however_it_was_computed(a in ints(), b in ints()) {
        assert_gives(Profile::Strict, &format!("{{{a}: 0, {a} + {b} - {b}: 1}}"), format!("{{{a}: 1}}"));
    }

    #[test]
    fn ints_compare_exactly_with_floats(a in ints(), b in ints()) {
        let float: f64 = b.to_string().parse().unwrap();
        let order = a.cmp(&format!("{float:.0}").parse().unwrap()) as i8;
        assert_gives(Profile::Strict, &format!("({a} > {float:e}) - ({a} < {float:e})"), order);
    }

    #[test]
    fn true_division_is_correctly_rounded(a in ints(), scale in ints(), digits in 0..330u32) {
        prop_assume!(scale != BigInt::ZERO);
        // Rust's parser rounds correctly, so it gives the float nearest to a / 10^digits.
        let nearest: f64 = format!("{a}e-{digits}").parse().unwrap();
        assert_gives(Profile::Strict, &format!("{a} * {scale} / (10 ** {digits} * {scale}) == {nearest:e}"), "True");
    }
}
