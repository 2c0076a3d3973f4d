//! Decimals, fractions, dates and times, into a run and out of it. Every `repr` and `str` here is CPython 3.13's.

use noexec::{Error, ErrorKind, Inputs, Options, Profile, Value, ValueBuilder, View};
use serde_json::json;

use crate::{calc, evaluate, inputs, respond};

/// An expression, its tag and text, its `repr` and its `str`.
#[rustfmt::skip]
const VALUES: &[[&str; 5]] = &[
    ["Decimal('1.10')", "decimal", "1.10", "Decimal('1.10')", "1.10"],
    ["Decimal('-0')", "decimal", "-0", "Decimal('-0')", "-0"],
    ["Decimal('1E+3')", "decimal", "1E+3", "Decimal('1E+3')", "1E+3"],
    ["Decimal('0.000001')", "decimal", "0.000001", "Decimal('0.000001')", "0.000001"],
    ["Decimal('1.2E-7')", "decimal", "1.2E-7", "Decimal('1.2E-7')", "1.2E-7"],
    ["Decimal('0E-7')", "decimal", "0E-7", "Decimal('0E-7')", "0E-7"],
    ["Decimal('-Infinity')", "decimal", "-Infinity", "Decimal('-Infinity')", "-Infinity"],
    ["Decimal('sNaN12')", "decimal", "sNaN12", "Decimal('sNaN12')", "sNaN12"],
    ["Decimal('123456789012345678901234567890.123456789')", "decimal", "123456789012345678901234567890.123456789", "Decimal('123456789012345678901234567890.123456789')", "123456789012345678901234567890.123456789"],
    ["Fraction(-1, 3)", "fraction", "-1/3", "Fraction(-1, 3)", "-1/3"],
    ["Fraction(10 ** 20)", "fraction", "100000000000000000000/1", "Fraction(100000000000000000000, 1)", "100000000000000000000"],
    ["date.min", "date", "0001-01-01", "datetime.date(1, 1, 1)", "0001-01-01"],
    ["date(2028, 2, 29)", "date", "2028-02-29", "datetime.date(2028, 2, 29)", "2028-02-29"],
    ["time(9, 30)", "time", "09:30:00", "datetime.time(9, 30)", "09:30:00"],
    ["time(0, 0, 0, 5, timezone(-timedelta(hours=3.5)), fold=1)", "time", "00:00:00.000005-03:30[fold=1]", "datetime.time(0, 0, 0, 5, tzinfo=datetime.timezone(datetime.timedelta(days=-1, seconds=73800)), fold=1)", "00:00:00.000005-03:30"],
    ["datetime.max", "datetime", "9999-12-31T23:59:59.999999", "datetime.datetime(9999, 12, 31, 23, 59, 59, 999999)", "9999-12-31 23:59:59.999999"],
    ["datetime(2027, 3, 1, 9, 30, 7, 0, UTC, fold=1)", "datetime", "2027-03-01T09:30:07+00:00[fold=1]", "datetime.datetime(2027, 3, 1, 9, 30, 7, fold=1, tzinfo=datetime.timezone.utc)", "2027-03-01 09:30:07+00:00"],
    ["datetime(2027, 3, 1, tzinfo=timezone(timedelta(0, 1, 2), 'a]b'))", "datetime", "2027-03-01T00:00:00+00:00:01.000002[name=a]b]", "datetime.datetime(2027, 3, 1, 0, 0, tzinfo=datetime.timezone(datetime.timedelta(seconds=1, microseconds=2), 'a]b'))", "2027-03-01 00:00:00+00:00:01.000002"],
    ["timedelta()", "timedelta", "PT0S", "datetime.timedelta(0)", "0:00:00"],
    ["timedelta(1, 2.5)", "timedelta", "P1DT2.5S", "datetime.timedelta(days=1, seconds=2, microseconds=500000)", "1 day, 0:00:02.500000"],
    ["-timedelta.resolution", "timedelta", "-PT0.000001S", "datetime.timedelta(days=-1, seconds=86399, microseconds=999999)", "-1 day, 23:59:59.999999"],
    ["timedelta.min", "timedelta", "-P999999999D", "datetime.timedelta(days=-999999999)", "-999999999 days, 0:00:00"],
    ["timedelta.max", "timedelta", "P999999999DT86399.999999S", "datetime.timedelta(days=999999999, seconds=86399, microseconds=999999)", "999999999 days, 23:59:59.999999"],
];

fn in_full(code: &str) -> Value {
    let code = format!("from datetime import *\nfrom decimal import *\nfrom fractions import *\n{code}");
    evaluate(&code, &Options::new().profile(Profile::Full), &Inputs::new()).unwrap()
}

fn of_text(tag: &str, text: &str) -> Result<Value, Error> {
    let mut builder = ValueBuilder::new();
    builder.push_tagged(tag, text);
    builder.finish()
}

fn samples() -> Inputs {
    inputs(
        r#"{"d": {"$decimal": "19.99"}, "f": {"$fraction": "1/3"}, "day": {"$date": "2027-03-01"},
            "at": {"$datetime": "2027-03-01T09:30:00+01:00"}, "span": {"$timedelta": "P30D"}}"#,
    )
}

#[test]
fn each_comes_out_exactly() {
    for &[code, tag, text, repr, str] in VALUES {
        let value = in_full(code);
        assert_eq!(value.view().tagged(), Some((tag, text.to_owned())));
        assert_eq!([value.repr(), value.to_string()], [repr, str]);
        assert_eq!(in_full(&format!("[{code}]")).repr(), format!("[{repr}]"));
    }
}

#[test]
fn each_goes_in_exactly() {
    for &[_, tag, text, repr, str] in VALUES {
        let given = json!({format!("${tag}"): text});
        let response = respond(json!({
            "code": "[x, repr(x), str(x)]", "profile": "calc", "inputs": {"x": given}, "tagged": true
        }));
        assert_eq!(response["value"], json!([given, repr, str]), "{response}");
    }
}

#[test]
fn other_spellings_are_normalised() {
    #[rustfmt::skip]
    let spellings = [
        ["decimal", "+1", "Decimal('1')"],
        ["decimal", "007.50", "Decimal('7.50')"],
        ["decimal", ".5", "Decimal('0.5')"],
        ["decimal", "5.", "Decimal('5')"],
        ["decimal", "1e3", "Decimal('1E+3')"],
        ["decimal", "12.5e-1", "Decimal('1.25')"],
        ["decimal", "0.00000012", "Decimal('1.2E-7')"],
        ["decimal", "inf", "Decimal('Infinity')"],
        ["decimal", "-nan007", "Decimal('-NaN7')"],
        ["decimal", "0e5", "Decimal('0E+5')"],
        ["fraction", "6/4", "Fraction(3, 2)"],
        ["fraction", "-7", "Fraction(-7, 1)"],
        ["time", "09:30Z", "datetime.time(9, 30, tzinfo=datetime.timezone.utc)"],
        ["datetime", "2027-03-01 09:30:00.250000000", "datetime.datetime(2027, 3, 1, 9, 30, 0, 250000)"],
        ["timedelta", "P1W2DT3H4M5S", "datetime.timedelta(days=9, seconds=11045)"],
        ["timedelta", "-PT1.5H", "datetime.timedelta(days=-1, seconds=81000)"],
    ];
    for [tag, text, repr] in spellings {
        assert_eq!(of_text(tag, text).unwrap().repr(), repr);
    }
}

#[test]
fn a_bad_text_is_a_request_error() {
    let texts = [
        ("decimal", "|.|1e|1,5|1 |--1|nanx|1e1000000000000000000|1e-1999999999999999998|١"),
        ("fraction", "|1/0|1/-2|1/2/3|0.5|1_0/3"),
        ("date", "|2027-02-29|0000-01-01|2027-00-01|2027-13-01|2027-3-1|2027-03-01T00:00"),
        ("time", "|24:00|09:60|09:30:60|09:30+24:00|09:30Zulu|09:30:00.0000001|09:30[name=x]|09:30:00.é"),
        ("datetime", "|2027-03-01|2027-03-01x09:30|2027-03-0é09:30"),
        ("timedelta", "|P|PT|P1Y|P1M|1 day|P1000000000D|P99999999999999999999W|PT1S1H"),
        ("money", "1"),
    ];
    for (tag, texts) in texts {
        for text in texts.split('|') {
            assert_eq!(of_text(tag, text).unwrap_err().kind(), ErrorKind::Request, "{tag} {text}");
        }
    }
    for bad in [json!({"$date": "2027-02-30"}), json!({"$decimal": 1.1}), json!({"$dict": {}, "x": 1})] {
        let response = respond(json!({"code": "1", "inputs": {"due": [bad]}, "tagged": true}));
        assert!(response["error"]["message"].as_str().unwrap().starts_with("input \"due\" holds a"));
    }
}

#[test]
fn operators_and_builtins_need_no_module() {
    #[rustfmt::skip]
    let formulas = [
        ("d * 3 - 1", "Decimal('58.97')"),
        ("round(d / 7, 2), round(d), int(d), float(d), abs(-d), divmod(d, 2)", "(Decimal('2.86'), 20, 19, 19.99, Decimal('19.99'), (Decimal('9'), Decimal('1.99')))"),
        ("sum([d, d]), max(d, 20), floor(d), sqrt(d), bool(d), d > f, d != 1.5", "(Decimal('39.98'), 20, 19, 4.471017781221631, True, True, True)"),
        ("f + 1, f ** 2, f * 0.5, round(f, 1), int(f), f != 1, floor(f)", "(Fraction(4, 3), Fraction(1, 9), 0.16666666666666666, Fraction(3, 10), 0, True, 0)"),
        ("day + span, day - day, span / 4, span * 2 > span, -span", "(datetime.date(2027, 3, 31), datetime.timedelta(0), datetime.timedelta(days=7, seconds=43200), True, datetime.timedelta(days=-30))"),
        ("at - span < at, {at: 1}[at], sorted({day, day + span})", "(True, 1, [datetime.date(2027, 3, 1), datetime.date(2027, 3, 31)])"),
        ("str(d), repr(f), f'{d:,.1f} {day:%d.%m.%Y} {at} {f:.2f} {span}', '%.1f' % d", "('19.99', 'Fraction(1, 3)', '20.0 01.03.2027 2027-03-01 09:30:00+01:00 0.33 30 days, 0:00:00', '20.0')"),
    ];
    for (code, repr) in formulas {
        assert_eq!(evaluate(code, &calc(), &samples()).map(|value| value.repr()).as_deref(), Ok(repr));
    }
    assert_eq!(evaluate("d / 0", &calc(), &samples()).unwrap_err().exception(), Some("DivisionByZero"));
}

#[test]
fn methods_need_their_module() {
    for code in ["day.replace(day=2)", "day.year", "d.quantize(d)", "f.numerator"] {
        let error = evaluate(code, &calc(), &samples()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Rejected, "{code}");
    }
}

#[test]
fn a_decimal_times_a_float_says_what_to_write() {
    let error = evaluate("d * 1.1", &calc(), &samples()).unwrap_err();
    assert_eq!(error.exception(), Some("TypeError"));
    assert_eq!(error.message(), "unsupported operand type(s) for *: 'decimal.Decimal' and 'float'");
    assert!(error.diagnostics()[0].hint().unwrap().contains("Decimal('1.1')"));
}

#[test]
fn tags_are_plain_dicts_unless_asked_for_or_escaped() {
    let date = json!({"$date": "2027-03-01"});
    let echo =
        |x, tagged| respond(json!({"code": "x", "profile": "calc", "inputs": {"x": x}, "tagged": tagged}));
    assert_eq!(echo(date.clone(), false)["type"], "dict");
    for inner in [date, json!({"$dict": 1}), json!({"$date": 1, "b": {"$decimal": "1"}})] {
        let response = echo(json!({"$dict": inner}), true);
        assert_eq!((&response["type"], &response["value"]), (&json!("dict"), &json!({"$dict": inner})));
    }
    let untagged = respond(json!({"code": "import decimal\ndecimal.Decimal('1.10')", "profile": "full"}));
    assert_eq!(
        (&untagged["type"], &untagged["text"], untagged.get("value")),
        (&json!("Decimal"), &json!("1.10"), None)
    );
}

#[test]
fn a_subclass_is_its_plain_equivalent_and_a_programs_zone_is_opaque() {
    let money = in_full("class Money(Decimal):\n    def __repr__(self): return 'm'\nMoney('2.50')");
    assert!(matches!(money.view(), View::Decimal("2.50")));
    assert_eq!(money.repr(), "m");
    let zone =
        "class Z(tzinfo):\n    def utcoffset(self, _): return None\n    def __repr__(self): return 'Z'\n";
    assert!(matches!(in_full(&format!("{zone}time(1, tzinfo=Z())")).view(), View::Opaque("time", _)));
    assert_eq!(in_full("getcontext().capitals = 0\n[Decimal('1E+9')]").repr(), "[Decimal('1e+9')]");
}
