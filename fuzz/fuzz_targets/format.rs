//! Format strings: the first byte picks a value, and the rest is a spec, a `%` template and a `str.format` template.

#![no_main]

use noexec::{ErrorKind, Profile, Value};
use noexec_fuzz::invariants::Run;

const INTS: &[&str] = &["0", "-7", "1234567", "-9223372036854775808", "1000000000000000000000000000001"];
const OTHERS: &[&str] = &[
    "True",
    "0.5",
    "-0.0",
    "999999.5",
    "1e16",
    "5e-324",
    "1.7976931348623157e308",
    "-1e999",
    "1e999 - 1e999",
    "1.5 - 2j",
    "''",
    "'aé中😀'",
    "b'\\xff'",
    "None",
    "[1, 'a']",
    "(3, 2, 1.5)",
    "{'a': 1, 'k': [2.5]}",
];

/// The text or the exception that `source` gives; `None` for a refusal.
fn answer(source: &str, profile: Profile) -> Option<Result<String, String>> {
    let run = Run::new(source, profile);
    run.assert_well_formed();
    match run.outcome.into_value() {
        Ok(value) => Some(Ok(value.to_string())),
        Err(error) => (error.kind() == ErrorKind::Runtime).then(|| Err(error.message().to_owned())),
    }
}

/// The three ways to apply a spec agree, and a decimal one keeps every digit.
fn check_spec(value: &str, spec: &str, literal: &str) {
    let Some(expected) = answer(&format!("format({value}, {literal})"), Profile::Calc) else { return };
    for call in ["f'{v:{spec}}'", "'{:{}}'.format(v, spec)"] {
        let source = format!("v = {value}\nspec = {literal}\n{call}");
        assert!(answer(&source, Profile::Script).is_none_or(|got| got == expected), "{source}");
    }
    if let Ok(text) = expected
        && INTS.contains(&value)
        && spec.ends_with('d')
    {
        assert!(
            text.replace([',', '_'], "").contains(value.trim_start_matches('-')),
            "{value} became {text}"
        );
    }
}

/// A numeric `%` template writes the same into str and into bytes.
fn check_percent(value: &str, template: &str, literal: &str) {
    let source = format!("{literal} % ({value})");
    if let Some(Ok(text)) = answer(&source, Profile::Strict)
        && template.is_ascii()
        && !template.contains(['s', 'r', 'c'])
        && text.is_ascii()
    {
        let as_bytes = format!("(b{source}).decode()");
        let same = |got: Result<String, String>| got.as_ref() == Ok(&text);
        assert!(
            template.contains('(')
                || !INTS.contains(&value)
                || answer(&as_bytes, Profile::Calc).is_none_or(same),
            "{source}"
        );
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [pick, rest @ ..] = bytes else { return };
    let value = *INTS.iter().chain(OTHERS).cycle().nth(usize::from(*pick)).unwrap();
    let text = String::from_utf8_lossy(rest);
    let literal = Value::from(&*text).repr();
    check_spec(value, &text, &literal);
    check_percent(value, &text, &literal);
    Run::new(&format!("{literal} % ({value})"), Profile::Strict).assert_all(*pick);
    let template = format!("v = {value}\n{literal}.format(v, 3, [v], k=v)");
    Run::new(&template, Profile::Calc).assert_all(*pick);
    // No field of a template reaches an attribute outside the method table.
    if let Some(Ok(filled)) = answer(&template, Profile::Calc) {
        assert!(!filled.contains("<class '") || text.contains("<class '"), "{template} gave {filled}");
    }
});
