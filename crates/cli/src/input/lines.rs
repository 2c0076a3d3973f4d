//! Lines, in bounded memory.

use std::io::{self, BufRead, BufReader, Read};

use noexec::Error;

use super::{Decoded, Input, MAX_JSON_BYTES, not_text};

const BUFFER_BYTES: usize = 64 << 10;

/// A line's text, or why it was refused.
pub type Line = Result<String, Error>;

pub struct Lines {
    text: BufReader<Decoded<Input>>,
    number: u64,
    consumed: u64,
    ended: bool,
}

impl Lines {
    /// Waits for the first bytes, which tell the encoding.
    pub fn new(input: Input) -> io::Result<Lines> {
        let text = BufReader::with_capacity(BUFFER_BYTES, Decoded::new(input)?);
        Ok(Lines { text, number: 0, consumed: 0, ended: false })
    }

    /// Waits for the next line that is not blank.
    pub fn wait(&mut self) -> io::Result<Option<Line>> {
        while !self.ended {
            if let line @ Some(_) = self.read_line()?.filter(is_not_blank) {
                return Ok(line);
            }
        }
        Ok(None)
    }

    /// Waits for the next line, blank or not.
    pub fn wait_for_any(&mut self) -> io::Result<Option<Line>> {
        if self.ended { Ok(None) } else { self.read_line() }
    }

    /// The next line that is not blank, if it has already arrived.
    pub fn arrived(&mut self) -> io::Result<Option<Line>> {
        while self.text.buffer().contains(&b'\n') {
            if let line @ Some(_) = self.read_line()?.filter(is_not_blank) {
                return Ok(line);
            }
        }
        Ok(None)
    }

    /// About how many bytes of the input the lines so far took.
    pub fn position(&self) -> u64 {
        self.consumed * self.text.get_ref().bytes_per_char()
    }

    /// Reads one line, which is `None` at the end.
    fn read_line(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = Vec::new();
        let most = MAX_JSON_BYTES + "\r\n".len() as u64;
        self.consumed += self.text.by_ref().take(most).read_until(b'\n', &mut bytes)? as u64;
        self.number += 1;
        if bytes.pop_if(|last| *last == b'\n').is_some() {
            bytes.pop_if(|last| *last == b'\r');
        } else if bytes.len() as u64 == most {
            self.consumed += self.text.skip_until(b'\n')? as u64;
        } else {
            self.ended = true;
        }
        Ok(if bytes.len() as u64 > MAX_JSON_BYTES {
            Some(Err(Error::request(format!(
                "line {} is longer than {} MiB",
                self.number,
                MAX_JSON_BYTES >> 20
            ))))
        } else if self.ended && bytes.is_empty() {
            None
        } else {
            Some(String::from_utf8(bytes).map_err(|_| Error::request(not_text(self.number))))
        })
    }
}

fn is_not_blank(line: &Line) -> bool {
    !line.as_ref().is_ok_and(|text| text.trim_ascii_start().is_empty())
}
