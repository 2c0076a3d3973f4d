//! Runs every `console` block of the README and the docs. Each page gets an empty folder, and each `$` line
//! is a shell command whose two streams must print the lines below it. `…` stands for any text.

#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

struct Example {
    command: String,
    expected: String,
}

fn examples(page: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    let mut in_block = false;
    for line in page.lines() {
        if !in_block || line == "```" {
            in_block = line == "```console";
        } else if let Some(command) = line.strip_prefix("$ ") {
            examples.push(Example { command: command.into(), expected: String::new() });
        } else {
            let example = examples.last_mut().expect("a console block starts with a command");
            if example.command.ends_with(['\\', '|']) || shlex::split(&example.command).is_none() {
                example.command += &format!("\n{}", line.strip_prefix("> ").unwrap_or(line));
            } else {
                example.expected += &format!("{}\n", line.trim_end());
            }
        }
    }
    examples
}

fn output_of(command: &str, folder: &TempDir) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_noexec")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1\n{command}")]).current_dir(folder).stdin(Stdio::null());
    shell.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap())).env("NO_COLOR", "1");
    let output = String::from_utf8(shell.output().unwrap().stdout).unwrap();
    output.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn matches(expected: &str, actual: &str) -> bool {
    let Some((start, rest)) = expected.split_once('…') else { return expected == actual };
    actual
        .strip_prefix(start)
        .is_some_and(|actual| actual.char_indices().any(|(at, _)| matches(rest, &actual[at..])))
}

#[test]
fn console_blocks_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders = ["", "docs", "docs/guides", "docs/reference"];
    let entries = folders.into_iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let pages =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref()));
    let (mut count, mut failures) = (0, Vec::new());
    for page in pages {
        let folder = TempDir::new().unwrap();
        for Example { command, expected } in examples(&fs::read_to_string(&page).unwrap()) {
            count += 1;
            let actual = output_of(&command, &folder);
            if !matches(&expected, &actual) {
                failures
                    .push(format!("{}\n$ {command}\n{expected}--- but it prints\n{actual}", page.display()));
            }
        }
    }
    assert!(count > 0 && failures.is_empty(), "{}", failures.join("\n"));
}
