//! Properties of dates and their parsers, and the clocks, which no case from CPython can show.

use noexec::{Inputs, Options, Profile, Program};
use proptest::prelude::*;

use crate::properties::config;
use crate::support::dates::assert_reads_and_writes;

const NOW: &str = "2024-02-29T23:30:00+05:30";

fn answer(source: &str, options: Options) -> Result<String, String> {
    let source =
        format!("import time\nfrom datetime import UTC, date, datetime, timedelta, timezone\n{source}");
    let outcome = Program::compile(&source, &options.profile(Profile::Full)).unwrap().run(&Inputs::new());
    outcome.into_value().map(|value| value.repr()).map_err(|error| error.message().to_owned())
}

fn assert_holds(source: &str) {
    assert_eq!(answer(source, Options::new().now(NOW)).as_deref(), Ok("True"), "{source}");
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn any_text_is_read_or_raises_value_error(
        format in "(%[-_0^#]?[a-zA-Z%:]|[ :Té-]){0,6}",
        text in "([0-9]{1,4}|[ :.+TWZé-]|Mon|jan|PM){0,9}",
    ) {
        assert_reads_and_writes(&format, &text);
    }

    #[test]
    fn a_datetime_survives_each_complete_format(days in 365_000..3_650_000, seconds in 0..86_400, offset in -86_399..86_400) {
        assert_holds(&format!(
            "t = datetime.min.replace(tzinfo=timezone(timedelta(seconds={offset}))) + timedelta({days}, {seconds}, {days} % 10**6)
days = '%Y%m%d', '%Y %j', '%G %V %u', '%Y %U %a', '%Y %W %w', '%d %B %Y'
forms = [f'{{day}} {{clock}}.%f%z' for day in days for clock in ('%H%M%S', '%p %I:%M:%S')]
all(datetime.strptime(t.strftime(form), form) == t for form in forms) and datetime.fromisoformat(str(t)) == t"
        ));
    }
}

#[test]
fn the_date_and_the_local_zone_come_from_now() {
    assert_holds("str(datetime.now().astimezone()) == '2024-02-29 23:30:00+05:30'");
    assert_holds(
        "(date.today(), datetime.now(UTC).hour, time.time()) == (date(2024, 2, 29), 18, 1709229600)",
    );
    assert_holds("(time.strftime('%H:%M %z %Z'), time.timezone) == ('23:30 +0530 +0530', -19800)");
    assert_holds("time.mktime(time.localtime(10**9)) == datetime.fromtimestamp(10**9).timestamp() == 10**9");
}

#[test]
fn without_now_they_are_refused() {
    for reading in
        ["date.today()", "datetime.now(UTC)", "time.time()", "time.localtime(0)", "datetime.max.timestamp()"]
    {
        let refusal = answer(&format!("try: {reading}\nexcept Exception: pass"), Options::new()).unwrap_err();
        assert!(refusal.contains("`now`"), "{reading}: {refusal}");
    }
    assert_eq!(answer("time.perf_counter() < time.perf_counter()", Options::new()).as_deref(), Ok("True"));
}

#[test]
fn clocks_advance_with_work_and_sleep() {
    assert_holds(
        "time.sleep(3600)\n(date.today().day, int(time.monotonic()), int(time.process_time())) == (1, 3600, 0)",
    );
    assert_holds("time.time() < time.time()");
    assert_holds(
        "start = time.time()\nwhile time.time() - start < 0.001: sum(range(1000))\ntime.process_time() < 0.002",
    );
}
