//! UTF-8 from UTF-8 or UTF-16, as a stream.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read, Take};

use encoding_rs::{Decoder, DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

/// Stands for malformed text. No UTF-8 holds it, so the line that gets it is refused, and the others go on.
const MALFORMED: u8 = 0xff;
const CHUNK_BYTES: usize = 64 << 10;

/// A stream as UTF-8 with no BOM.
pub struct Decoded<R> {
    raw: Chain<Cursor<Vec<u8>>, Take<BufReader<R>>>,
    /// `None` once the stream has ended.
    decoder: Option<Decoder>,
    text: Cursor<Vec<u8>>,
    bytes_per_char: u64,
}

impl<R: Read> Decoded<R> {
    /// Waits for the first bytes, which tell the encoding.
    pub fn new(raw: R) -> io::Result<Self> {
        let (mut raw, mut head) = (BufReader::with_capacity(CHUNK_BYTES, raw), Vec::new());
        // A caller that converses sends nothing after a newline until it has an answer.
        raw.by_ref().take(4).read_until(b'\n', &mut head)?;
        // A terminal would wait again if it were read past its end.
        let has_ended = head.len() < 4 && !head.ends_with(b"\n");
        head.extend(raw.buffer());
        raw.consume(raw.buffer().len());
        // A BOM overrides this.
        let encoding = match head[..] {
            [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
            [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
            _ => UTF_8,
        };
        let raw = Cursor::new(head).chain(raw.take(if has_ended { 0 } else { u64::MAX }));
        Ok(Decoded { raw, decoder: Some(encoding.new_decoder()), text: Cursor::default(), bytes_per_char: 1 })
    }

    /// How many of the stream's own bytes an ASCII character takes.
    pub fn bytes_per_char(&self) -> u64 {
        self.bytes_per_char
    }

    /// Decodes what one read gives, which may be too little for a character.
    fn decode_more(&mut self) -> io::Result<()> {
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        let mut bytes = self.raw.fill_buf()?;
        let (len, is_last) = (bytes.len(), bytes.is_empty());
        let (mut text, mut piece) = (Vec::new(), [0; 4096]);
        loop {
            let (result, read, written) =
                decoder.decode_to_utf8_without_replacement(bytes, &mut piece, is_last);
            text.extend_from_slice(&piece[..written]);
            bytes = &bytes[read..];
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => text.push(MALFORMED),
            }
        }
        self.bytes_per_char = if decoder.encoding() == UTF_8 { 1 } else { 2 };
        self.decoder.take_if(|_| is_last);
        self.raw.consume(len);
        self.text = Cursor::new(text);
        Ok(())
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.fill_buf()?.is_empty() && self.decoder.is_some() {
            self.decode_more()?;
        }
        self.text.read(buffer)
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
        Decoded::new(Trickle(Cursor::new(bytes))).unwrap().read_to_end(&mut text).unwrap();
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
    fn malformed_text_is_marked_in_place() {
        assert_eq!(decoded(b"\xff\xfea\0\0\xd8\n\0b\0".into()), b"a\xff\nb");
        assert_eq!(decoded(b"\xff\xfea\0\0\xd8".into()), b"a\xff");
        assert_eq!(decoded(b"\xff\xfea\0b".into()), b"a\xff");
        assert_eq!(decoded(b"caf\xe9\nb\xc3".into()), b"caf\xff\nb\xff");
    }
}
