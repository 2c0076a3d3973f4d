use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;
use tempfile::TempDir;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);
pub const ENDLESS: &str = "while True:\n    pass";
pub const NO_FUEL_LIMIT: &str = "--fuel=18446744073709551615";

pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_noexec"));
    command.args(args).env_remove("CLICOLOR_FORCE").env_remove("CLICOLOR").env_remove("NO_COLOR");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[derive(Debug)]
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn printed(&self, stdout: &str) {
        assert_eq!((self.code, self.stdout.as_str()), (0, stdout), "{}", self.stderr);
    }

    #[track_caller]
    pub fn failed(&self, code: i32, message: &str) {
        assert!(self.code == code && self.stderr.contains(message), "{self:?}");
    }
}

pub fn finish(command: &mut Command, stdin: &[u8]) -> Finished {
    let mut child = command.spawn().unwrap();
    let pipe = child.stdin.take();
    let output = thread::scope(|scope| {
        // The command may rightly stop reading early.
        scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(stdin)));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn run(args: &[&str]) -> Finished {
    pipe(args, "")
}

pub fn pipe(args: &[&str], stdin: impl AsRef<[u8]>) -> Finished {
    finish(&mut command(args), stdin.as_ref())
}

/// Runs the command in a folder that holds these files.
pub fn with_files(files: &[(&str, &[u8])], args: &[&str]) -> Finished {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    finish(command(args).current_dir(&folder), b"")
}

/// One text, as different editors save it.
pub fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let spaced = format!("\n \n{}\t\n", text.replace('\n', "\n\n"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let mut forms = vec![
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(&format!("\u{feff}{spaced}"), u16::to_le_bytes),
    ];
    forms.extend([text.trim_end().to_owned(), windows, spaced].map(String::into_bytes));
    forms
}

pub fn exit_code(child: &mut Child) -> i32 {
    let started = Instant::now();
    while child.try_wait().unwrap().is_none() && started.elapsed() < PATIENCE {
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap().code().expect("the command did not end")
}

/// A command that is sent lines while it runs.
pub struct Conversation {
    child: Child,
    stdin: Option<ChildStdin>,
    replies: Receiver<String>,
}

impl Conversation {
    pub fn start(args: &[&str]) -> Self {
        let mut child = command(args).stderr(Stdio::inherit()).spawn().unwrap();
        let (sender, replies) = mpsc::channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.ok()?).ok()));
        Conversation { stdin: child.stdin.take(), child, replies }
    }

    pub fn send(&mut self, line: impl std::fmt::Display) {
        self.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        serde_json::from_str(&self.replies.recv_timeout(PATIENCE).unwrap()).unwrap()
    }

    pub fn ask(&mut self, line: impl std::fmt::Display) -> Value {
        self.send(line);
        self.receive()
    }

    /// A field of the process's status, such as `VmHWM`.
    #[cfg(target_os = "linux")]
    pub fn status(&self, field: &str) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':')).unwrap();
        value.split_whitespace().next().unwrap().parse().unwrap()
    }

    /// Closes the input, and expects a clean exit with nothing more said.
    pub fn end(mut self) {
        self.stdin = None;
        assert_eq!(exit_code(&mut self.child), 0);
        assert_eq!(self.replies.iter().next(), None);
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
