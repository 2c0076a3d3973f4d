//! What must hold of `re`, `json` and `csv` on any text. Each function panics if it does not.

use noexec::{ErrorKind, Profile, Value};

use super::invariants::Run;

/// Runs a script of assertions on `text`, and gives its answer unless it met a limit or a refusal.
fn answer(script: &str, text: &str) -> Option<String> {
    let source = format!("text = {}\n{script}", Value::from(text).repr());
    let run = Run::new(&source, Profile::Full);
    assert!(run.is_admitted(), "{source}");
    run.assert_well_formed();
    run.assert_repeatable_within_its_charge();
    assert_ne!(run.error_kind(), Some(ErrorKind::Runtime), "{:?} for {text:?}", run.outcome.result());
    run.outcome.into_value().ok().map(|value| value.to_string())
}

/// The text is a pattern, a slash and a subject. A search, with its shortcuts, finds the first place that matches.
pub fn assert_regex(text: &str) {
    const SCRIPT: &str = r"
import re
source, _, subject = text.rpartition('/')
assert re.fullmatch(re.escape(text), text)
try:
    pattern = re.compile(source)
except (re.error, OverflowError, RecursionError, ValueError):
    pattern = re.compile('')
first = next(filter(None, (pattern.match(subject, at) for at in range(len(subject) + 1))), None)
found = pattern.search(subject)
assert (first and first.regs) == (found and found.regs)
assert pattern.sub(r'\g<0>', subject) == pattern.sub(lambda m: m[0], subject) == subject
assert len(pattern.split(subject)) == 1 + len(pattern.findall(subject)) * (pattern.groups + 1)
try:
    pattern.sub(subject, subject)
except (re.error, IndexError):
    pass
";
    answer(SCRIPT, text);
}

/// It reads what serde_json reads, and reads back what it writes.
pub fn assert_json(text: &str) {
    const SCRIPT: &str = r"
import json
def refuse(name):
    raise ValueError
try:
    value = json.loads(text, parse_constant=refuse)
except ValueError:
    result = False
else:
    result = True
    for options in {}, {'indent': 1, 'ensure_ascii': False, 'sort_keys': True}:
        assert json.loads(json.dumps(value, **options)) == value
assert json.loads(json.dumps(text)) == text
";
    let is_valid = serde_json::from_str::<&serde_json::value::RawValue>(text).is_ok();
    if let Some(is_read) = answer(SCRIPT, text) {
        assert_eq!(is_read == "True", is_valid, "{text:?}");
    }
}

/// Any text is read or raises `csv.Error`, and its parts between slashes survive being written and read.
pub fn assert_csv(text: &str) {
    const SCRIPT: &str = r"
import csv
class Lines(list):
    write = list.append
for options in {}, {'quoting': csv.QUOTE_ALL, 'strict': True}, {'doublequote': False, 'escapechar': '\\'}:
    try:
        list(csv.reader(text.split('/'), **options))
    except csv.Error:
        pass
    lines = Lines()
    csv.writer(lines, **options).writerow(text.split('/'))
    assert list(csv.reader(lines, **options)) == [text.split('/')]
";
    answer(SCRIPT, text);
}
