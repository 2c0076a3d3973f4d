//! What holds of the readers and writers of dates, whatever the format and the text.

use noexec::{ErrorKind, Profile, Value};

use super::invariants::Run;

/// A reader raises nothing but `ValueError`, and what it accepts survives being written and read again.
const CHECKS: &str = "
from datetime import date, datetime, time

def read(reader, *arguments):
    try:
        value = reader(text, *arguments)
    except ValueError:
        return
    assert type(value).fromisoformat(value.isoformat()) == value

for kind in date, time, datetime:
    read(kind.fromisoformat)
written = datetime(2024, 2, 29, 13, 5).strftime(layout)
assert '%' in layout or written == layout
read(datetime.strptime, layout)
";

pub fn assert_reads_and_writes(format: &str, text: &str) {
    let source =
        format!("layout = {}\ntext = {}{CHECKS}", Value::from(format).repr(), Value::from(text).repr());
    let run = Run::new(&source, Profile::Full);
    run.assert_well_formed();
    assert!(
        run.is_admitted() && run.error_kind() != Some(ErrorKind::Runtime),
        "{:?}: {source}",
        run.outcome.result()
    );
}
