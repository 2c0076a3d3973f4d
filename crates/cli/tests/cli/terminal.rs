use std::fs::File;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

use crate::support::{command, exit_code};

/// What a terminal receives when `attach` connects streams of the command to it.
fn on_terminal(args: &[&str], attach: impl FnOnce(&mut Command, Stdio) -> &mut Command) -> String {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = openpt(flags).unwrap();
    unlockpt(&screen).unwrap();
    let terminal = ioctl_tiocgptpeer(&screen, flags).unwrap();
    let mut child = attach(command(args).env("TERM", "xterm"), terminal.into()).spawn().unwrap();
    let mut shown = Vec::new();
    // A terminal whose other side has closed ends with an error.
    File::from(screen).read_to_end(&mut shown).unwrap_err();
    exit_code(&mut child);
    String::from_utf8(shown).unwrap().replace("\r\n", "\n")
}

#[test]
fn a_program_cannot_drive_the_terminal() {
    let code = r"print('\x1b]0;x\x07\r'); '\x9b\u202e\tz'";
    let shown = on_terminal(&["eval", "--profile=script", code], Command::stdout);
    assert_eq!(shown, "\\x1b]0;x\\x07\\r\n\\x9b\\u202e\tz\n");
    let shown = on_terminal(&["eval", "--json", r"'\x1b\x7f\x9b'"], Command::stdout);
    assert!(shown.contains(r#""text":"\u001b\u007f\u009b""#), "{shown}");
}

#[test]
fn colour_follows_no_color() {
    assert!(on_terminal(&["eval", "x"], Command::stderr).contains("\x1b["));
    let plain =
        on_terminal(&["eval", "x"], |command, terminal| command.env("NO_COLOR", "1").stderr(terminal));
    assert!(plain.contains('^') && !plain.contains('\x1b'), "{plain}");
}

#[test]
fn a_progress_bar_shows_for_a_file_alone() {
    let mut requests = tempfile::NamedTempFile::new().unwrap();
    writeln!(requests, r#"{{"code": "1"}}"#).unwrap();
    for args in [&["batch"][..], &["batch", "--confine"]] {
        let shown =
            on_terminal(args, |command, terminal| command.stdin(requests.reopen().unwrap()).stderr(terminal));
        assert!(shown.contains("0%"), "{shown}");
    }
    assert_eq!(
        on_terminal(&["batch"], |command, terminal| command.stdin(Stdio::null()).stderr(terminal)),
        ""
    );
}
