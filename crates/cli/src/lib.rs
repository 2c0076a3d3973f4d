//! The `noexec` command, as a function, so that the Python wheel can ship it too.

use std::ffi::OsString;
use std::io::{self, BufRead, Write};

use clap::Parser;
use noexec::Request;

#[derive(Parser)]
#[command(name = "noexec", version)]
enum Command {
    /// Answer JSON Lines requests from standard input
    Batch,
}

/// Runs the command line and returns its exit code. The first argument is the program's name.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    match Command::try_parse_from(args) {
        Ok(Command::Batch) => batch().map_or(2, |()| 0),
        Err(error) => error.print().map_or(2, |()| if error.use_stderr() { 2 } else { 0 }),
    }
}

fn batch() -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    for line in io::stdin().lock().lines() {
        let response = Request::from_json(&line?).map_or_else(|refusal| refusal, |request| request.run());
        serde_json::to_writer(&mut out, &response)?;
        out.write_all(b"\n")?;
        out.flush()?;
    }
    Ok(())
}
