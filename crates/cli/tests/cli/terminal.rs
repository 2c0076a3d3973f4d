use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

use crate::support::{NO_FUEL_LIMIT, command, exit_code};

fn open_terminal() -> (File, File) {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = openpt(flags).unwrap();
    unlockpt(&screen).unwrap();
    let terminal = ioctl_tiocgptpeer(&screen, flags).unwrap();
    (screen.into(), terminal.into())
}

/// What a terminal receives when `attach` connects streams of the command to it.
fn on_terminal(args: &[&str], attach: impl FnOnce(&mut Command, Stdio) -> &mut Command) -> String {
    let (mut screen, terminal) = open_terminal();
    let mut child = attach(command(args).env("TERM", "xterm"), terminal.into()).spawn().unwrap();
    let mut shown = Vec::new();
    // A terminal whose other side has closed ends with an error.
    screen.read_to_end(&mut shown).unwrap_err();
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

/// A person at a terminal that controls the command, so that Ctrl-C is a signal.
struct Typist {
    child: Child,
    keyboard: File,
    screen: Receiver<u8>,
}

impl Typist {
    fn start(args: &[&str]) -> Typist {
        let (screen, terminal) = open_terminal();
        let mut setsid = Command::new("setsid");
        setsid.args(["--ctty", "--wait", env!("CARGO_BIN_EXE_noexec")]).args(args).env("TERM", "xterm");
        let copy = || terminal.try_clone().unwrap();
        let child = setsid.env("NO_COLOR", "1").stdin(copy()).stdout(copy()).stderr(copy()).spawn().unwrap();
        let (keyboard, (sender, shown)) = (screen.try_clone().unwrap(), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(screen).bytes().try_for_each(|byte| sender.send(byte.ok()?).ok())
        });
        Typist { child, keyboard, screen: shown }
    }

    #[track_caller]
    fn expect(&self, text: &str) {
        let mut shown = Vec::new();
        while !shown.ends_with(text.as_bytes()) {
            let byte = self.screen.recv_timeout(Duration::from_secs(60));
            shown.push(
                byte.unwrap_or_else(|_| panic!("no {text:?} in {:?}", String::from_utf8_lossy(&shown))),
            );
        }
    }

    /// Waits for a prompt, and types.
    #[track_caller]
    fn answer(&mut self, prompt: &str, keys: &str) {
        // The editor asks for bracketed paste each time that it starts on a line.
        self.expect("\x1b[?2004h");
        self.expect(prompt);
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }
}

#[test]
fn the_repl_edits_lines_keeps_history_and_survives_ctrl_c() {
    let folder = tempfile::TempDir::new().unwrap();
    let history = format!("--history={}", folder.path().join("history").display());
    let args = ["repl", "--profile=full", NO_FUEL_LIMIT, &history];
    let mut person = Typist::start(&args);
    person.answer(">>> ", "def f(n):\r");
    person.answer("... ", "\treturn n * 111\r");
    person.answer("... ", "\r");
    person.answer(">>> ", "f()\x1b[D7\r");
    person.expect("777\r\n");
    person.answer(">>> ", "while True: pass\r");
    person.answer("... ", "\r");
    // Ctrl-C is a signal only once the editor has let go of the terminal.
    person.expect("\x1b[?2004l");
    person.keyboard.write_all(b"\x03").unwrap();
    person.expect("cancelled");
    person.answer(">>> ", "f(3) * 1001\r");
    person.expect("333333");
    person.answer(">>> ", "\x04");
    assert_eq!(exit_code(&mut person.child), 0);

    let mut person = Typist::start(&args);
    person.answer(">>> ", "\x1b[A\x1b[A\x1b[A\x1b[A\r");
    person.answer("... ", "\r");
    person.answer(">>> ", "f(5)\r");
    person.expect("555");
    person.answer(">>> ", "exit\r");
    assert_eq!(exit_code(&mut person.child), 0);
}
