//! The jail, on the real bubblewrap. Every file and listener that a test aims at is one that it made.
//!
//! Without bubblewrap the tests are skipped, unless `NOEXEC_REQUIRE_JAIL` is set. `.ci/jail` sets it, and runs them
//! as root and as an ordinary user.
#![cfg(target_os = "linux")]

/// Makes a test that runs only where a jail can.
macro_rules! jailed {
    ($(fn $name:ident() $body:block)*) => {$(
        #[test]
        fn $name() {
            if crate::can_jail() $body
        }
    )*};
}

mod caps;
mod files;
mod network;
mod programs;
mod walls;

use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use noexec_jail::{Jail, Job, Policy, Report, Workspace};

fn can_jail() -> bool {
    static VERDICT: LazyLock<bool> = LazyLock::new(|| {
        let lack = Jail::probe().err().map(|error| error.to_string());
        let Some(why) = lack.or_else(|| policy().python.is_none().then(|| "there is no python3".into()))
        else {
            return true;
        };
        assert!(std::env::var_os("NOEXEC_REQUIRE_JAIL").is_none(), "{why}");
        // The test harness would swallow `eprintln!`.
        _ = writeln!(std::io::stderr(), "The jail's tests were skipped: {why}");
        false
    });
    *VERDICT
}

fn policy() -> Policy {
    let mut policy = Policy::default();
    policy.python = noexec_jail::find_python(Path::new("/nowhere"));
    policy
}

fn jail_with(change: impl FnOnce(&mut Policy)) -> Jail {
    let mut policy = policy();
    change(&mut policy);
    Jail::new(Workspace::temporary().unwrap(), policy).unwrap()
}

fn jail() -> Jail {
    jail_with(|_| {})
}

fn shell(jail: &Jail, script: &str) -> Report {
    jail.run(Job::shell(script), &|| false).unwrap()
}

fn python(jail: &Jail, code: &str) -> Report {
    jail.run(Job::python(code), &|| false).unwrap()
}

#[track_caller]
fn printed(report: Report) -> String {
    assert!(report.exit_code == 0 && report.limit.is_none(), "{report:?}");
    report.stdout
}

/// How many of the host's processes have this word in their command.
fn processes_with(word: &str) -> usize {
    let commands = std::fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| std::fs::read(entry.ok()?.path().join("cmdline")).ok());
    commands.filter(|command| String::from_utf8_lossy(command).split('\0').any(|part| part == word)).count()
}
