//! Runs every file in tests/cases. A case is a batch request plus `expect`; docs/testing.md has the format.

use std::collections::BTreeMap;
use std::fs;
use std::io::read_to_string;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use noexec::{Diagnostic, Error, ErrorKind, Limit, Options, Outcome, Profile, Request, Value};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::support::allocator::measure;
use crate::support::{SMALL_STACK, on_stack};

/// Unoptimised frames are several times as large.
const STACK: usize = if cfg!(debug_assertions) { 8 * SMALL_STACK } else { SMALL_STACK };
const MAX_PROCESS_BYTES: u64 = 256 << 20;
const FAILURES_SHOWN: usize = 25;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expect {
    repr: Option<String>,
    stdout: Option<String>,
    error: Option<String>,
    message: Option<String>,
    warning: Option<String>,
    kind: Vec<String>,
    code: Option<String>,
    hint: Option<String>,
    /// CPython's C library rounds a float in `repr` the other way.
    last_digit: bool,
}

impl Expect {
    fn is_met_by(&self, outcome: &Outcome) -> bool {
        let printed =
            |unstated: bool| self.stdout.as_deref().map_or(unstated, |text| text == outcome.stdout());
        let warned =
            self.warning.as_ref().is_none_or(|code| outcome.warnings().iter().any(|w| w.code() == code));
        warned
            && match outcome.result() {
                Ok(value) => printed(outcome.stdout().is_empty()) && self.is_value(value),
                Err(error) if self.kind.is_empty() => printed(true) && self.is_exception(error),
                Err(error) => printed(true) && self.is_refusal(error),
            }
    }

    fn is_value(&self, value: Option<&Value>) -> bool {
        let got = value.map(Value::repr).unwrap_or_default();
        let matches =
            |wanted: &String| *wanted == got || self.last_digit && only_last_digits_differ(wanted, &got);
        self.kind.is_empty() && self.error.is_none() && self.repr.as_ref().is_none_or(matches)
    }

    fn is_exception(&self, error: &Error) -> bool {
        match (self.error.as_deref(), error.kind()) {
            (Some("SyntaxError"), kind) => matches!(kind, ErrorKind::Syntax | ErrorKind::Rejected),
            // The gate may see ahead of time that a name or an attribute does not exist.
            (Some("NameError" | "AttributeError"), ErrorKind::Rejected) => true,
            (Some(class), ErrorKind::Runtime) => {
                error.exception() == Some(class)
                    && self.message.as_ref().is_none_or(|text| text == error.message())
            }
            _ => false,
        }
    }

    fn is_refusal(&self, error: &Error) -> bool {
        let some = |test: &dyn Fn(&Diagnostic) -> bool| error.diagnostics().iter().any(test);
        self.kind.iter().any(|kind| kind == error.kind().name())
            && self.code.as_ref().is_none_or(|code| some(&|found| found.code() == code))
            && self
                .hint
                .as_ref()
                .is_none_or(|hint| some(&|found| found.hint().is_some_and(|h| h.contains(hint))))
    }

    /// Unoptimised, the default fuel lasts many seconds. A case that may hit any limit gets less.
    fn defaults(&self) -> Options {
        let any_limit = self.code.is_none() && self.kind.iter().any(|kind| kind == "limit");
        if cfg!(debug_assertions) && any_limit {
            Options::new().limit(Limit::Fuel, 1_000_000)
        } else {
            Options::new()
        }
    }
}

fn only_last_digits_differ(wanted: &str, got: &str) -> bool {
    let [wanted, got] =
        [wanted, got].map(|text| text.split_inclusive(['(', '[', ' ', '+', '-']).collect::<Vec<_>>());
    let number = |piece: &str| piece.trim_end_matches(|c: char| !c.is_ascii_digit()).parse::<f64>().ok();
    let near = |a: &str, b: &str| {
        let (a, b) = (number(a.trim_end_matches("e+"))?, number(b.trim_end_matches("e+"))?);
        Some((a - b).abs() <= 1e-15 * a)
    };
    wanted.len() == got.len() && wanted.iter().zip(got).all(|(&a, b)| a == b || near(a, b) == Some(true))
}

/// What went wrong with one case, if anything did.
fn failure(line: &str) -> Option<String> {
    let mut fields: BTreeMap<&str, &RawValue> = serde_json::from_str(line).unwrap();
    let wanted = fields.remove("expect").unwrap().get();
    let expect: Expect = serde_json::from_str(wanted).unwrap_or_else(|error| panic!("{error}: {wanted}"));
    let request = serde_json::to_string(&fields).unwrap();
    let (response, real) = measure(|| match Request::from_json_with_defaults(&request, &expect.defaults()) {
        Ok(request) => request.run(),
        Err(response) => response,
    });
    if expect.is_met_by(response.outcome()) && real.peak <= MAX_PROCESS_BYTES {
        return None;
    }
    let got = serde_json::to_string(&response).unwrap();
    Some(format!(
        "{request:.600}\n  expected {wanted:.400}\n  got      {got:.400}\n  with a peak of {} bytes",
        real.peak
    ))
}

fn read(path: &Path) -> String {
    let file = fs::File::open(path).unwrap();
    let compressed = path.extension().is_some_and(|extension| extension == "gz");
    if compressed { read_to_string(GzDecoder::new(file)) } else { read_to_string(file) }.unwrap()
}

fn files() -> Vec<(String, PathBuf)> {
    let entries =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap().map(Result::unwrap);
    let mut files: Vec<_> =
        entries.map(|entry| (entry.file_name().into_string().unwrap(), entry.path())).collect();
    files.sort();
    files
}

fn run_cases(profile: Profile) {
    let (mut count, mut failures) = (0, Vec::new());
    for (name, path) in files().iter().filter(|(name, _)| name.starts_with(profile.name())) {
        let text = read(path);
        count += text.lines().count();
        on_stack(STACK, || {
            failures.extend(text.lines().filter_map(failure).map(|text| format!("{name}: {text}")))
        });
    }
    assert!(count > 0, "no cases for {profile}");
    let shown = failures[..failures.len().min(FAILURES_SHOWN)].join("\n");
    assert!(failures.is_empty(), "{shown}\n{} of {count} cases failed", failures.len());
}

#[test]
fn strict() {
    run_cases(Profile::Strict);
}

#[test]
fn calc() {
    run_cases(Profile::Calc);
}

#[test]
fn script() {
    run_cases(Profile::Script);
}

#[test]
fn full() {
    run_cases(Profile::Full);
}

#[test]
fn every_file_is_named_for_a_profile() {
    for (name, _) in files() {
        assert!(name.split('-').next().unwrap().parse::<Profile>().is_ok(), "no test runs {name}");
    }
}
