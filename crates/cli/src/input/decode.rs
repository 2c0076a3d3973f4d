//! UTF-8 from UTF-8 or UTF-16, as a stream. encoding_rs would replace what is malformed, changing the program.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};

/// Stands for malformed UTF-16. No UTF-8 holds it, so the line that gets it is refused.
const MALFORMED: u8 = 0xff;
const CHUNK: usize = 8192;

/// The stream as UTF-8 with no BOM, and how many of its own bytes an ASCII character takes.
pub fn as_utf8(mut raw: impl Read + Send + 'static) -> io::Result<(Box<dyn Read + Send>, u64)> {
    let mut head = Vec::new();
    // A caller that converses sends nothing after a newline until it has an answer.
    while head.len() < 4 && !head.contains(&b'\n') {
        if read_more(&mut raw, &mut head)? == 0 {
            return Ok(decoder(head, io::empty()));
        }
    }
    Ok(decoder(head, raw))
}

fn decoder(head: Vec<u8>, rest: impl Read + Send + 'static) -> (Box<dyn Read + Send>, u64) {
    // Without the zero byte of some ASCII character, a UTF-16 BOM is more likely one bad line of UTF-8.
    let is_wide = head.len() == 2 || head.contains(&0);
    let (bom, unit): (u64, Option<ToUnit>) = match head[..] {
        [0xef, 0xbb, 0xbf, ..] => (3, None),
        // UTF-32, which must not pass for UTF-16 full of NULs.
        [0xff, 0xfe, 0, 0, ..] => (0, None),
        [0xff, 0xfe, ..] if is_wide => (2, Some(u16::from_le_bytes)),
        [0xfe, 0xff, ..] if is_wide => (2, Some(u16::from_be_bytes)),
        [1..=255, 0, 1..=255, 0, ..] => (0, Some(u16::from_le_bytes)),
        [0, 1..=255, 0, 1..=255, ..] => (0, Some(u16::from_be_bytes)),
        _ => (0, None),
    };
    let mut head = Cursor::new(head);
    head.set_position(bom);
    let raw = head.chain(rest);
    match unit {
        Some(to_unit) => {
            (Box::new(Utf16 { raw, to_unit, undecoded: Vec::new(), decoded: VecDeque::new() }), 2)
        }
        None => (Box::new(raw), 1),
    }
}

/// Appends what one read gives, and returns its length.
fn read_more(raw: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let mut chunk = [0; CHUNK];
    loop {
        match raw.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            read => return read.inspect(|&len| bytes.extend_from_slice(&chunk[..len])),
        }
    }
}

type ToUnit = fn([u8; 2]) -> u16;

struct Utf16<R> {
    raw: R,
    to_unit: ToUnit,
    undecoded: Vec<u8>,
    decoded: VecDeque<u8>,
}

impl<R> Utf16<R> {
    /// Decodes all but half a unit or half a pair, whose other half may come with the next read.
    fn decode(&mut self) {
        let (mut units, _) = self.undecoded.as_chunks::<2>();
        if let [whole @ .., last] = units
            && (0xd800..0xdc00).contains(&(self.to_unit)(*last))
        {
            units = whole;
        }
        for decoded in char::decode_utf16(units.iter().copied().map(self.to_unit)) {
            match decoded {
                Ok(c) => self.decoded.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                Err(_) => self.decoded.push_back(MALFORMED),
            }
        }
        let used = units.len() * 2;
        self.undecoded.drain(..used);
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.is_empty() {
            if read_more(&mut self.raw, &mut self.undecoded)? == 0 {
                self.decoded.extend(self.undecoded.drain(..).next().map(|_| MALFORMED));
                break;
            }
            self.decode();
        }
        self.decoded.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Trickle(Cursor<Vec<u8>>);

    impl Read for Trickle {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn decoded(bytes: Vec<u8>) -> Vec<u8> {
        let mut text = Vec::new();
        as_utf8(Trickle(Cursor::new(bytes))).unwrap().0.read_to_end(&mut text).unwrap();
        text
    }

    #[test]
    fn a_character_may_be_split_between_reads() {
        let text = "'é😀'\r\n";
        for bom in ["", "\u{feff}"] {
            let saved = format!("{bom}{text}");
            assert_eq!(decoded(saved.encode_utf16().flat_map(u16::to_le_bytes).collect()), text.as_bytes());
            assert_eq!(decoded(saved.encode_utf16().flat_map(u16::to_be_bytes).collect()), text.as_bytes());
            assert_eq!(decoded(saved.into_bytes()), text.as_bytes());
        }
    }

    #[test]
    fn malformed_utf16_is_marked_in_place() {
        assert_eq!(decoded(b"\xff\xfea\0\0\xd8\n\0b\0".into()), b"a\xff\nb");
        assert_eq!(decoded(b"\xff\xfea\0\0\xd8".into()), b"a\xff");
        assert_eq!(decoded(b"\xff\xfea\0b".into()), b"a\xff");
    }
}
