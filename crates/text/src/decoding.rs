//! Bytes into text, for every file and reply. A byte order mark names the encoding; without one,
//! chardetng does.

use std::borrow::Cow;
use std::io::{self, BufRead, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding};

/// How much is studied, from the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 64 << 10;
/// In Windows-1252.
const POUND: u8 = 0xA3;
const EURO: u8 = 0x80;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode(bytes).0
}

/// As [`decode`], for a stream: reading it gives UTF-8.
pub struct Decoding<R> {
    source: R,
    /// ASCII reads the same in every encoding, so the choice waits for the first byte that is not.
    decoder: Option<Decoder>,
    text: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl<R: Read> Decoding<R> {
    pub fn new(source: R) -> Self {
        Self { source, decoder: None, text: Cursor::default(), has_ended: false }
    }

    fn next_text(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_more(&mut bytes)?;
        if self.decoder.is_none() && !bytes.is_ascii() {
            self.read_more(&mut bytes)?;
            self.decoder = Some(encoding_of(&bytes).new_decoder());
        }
        let Some(decoder) = &mut self.decoder else { return Ok(bytes) };
        let room = decoder.max_utf8_buffer_length(bytes.len()).ok_or(io::ErrorKind::OutOfMemory)?;
        let mut text = String::with_capacity(room);
        _ = decoder.decode_to_string(&bytes, &mut text, self.has_ended);
        Ok(text.into_bytes())
    }

    fn read_more(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let length = self.source.by_ref().take(SAMPLE_BYTES as u64).read_to_end(bytes)?;
        self.has_ended = length < SAMPLE_BYTES;
        Ok(())
    }
}

impl<R: Read> Read for Decoding<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.fill_buf()?.is_empty() && !self.has_ended {
            self.text = Cursor::new(self.next_text()?);
        }
        self.text.read(buffer)
    }
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let end = Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let mut sample = bytes.get(..end).unwrap_or(bytes).to_vec();
    // chardetng takes the sign in `£31k` for the Polish letter Ł, so it is shown another currency's.
    let is_apart =
        |at| bytes.get(at).is_none_or(|byte: &u8| byte.is_ascii() && !byte.is_ascii_alphabetic());
    for (at, byte) in sample.iter_mut().enumerate() {
        if *byte == POUND && is_apart(at.wrapping_sub(1)) && is_apart(at + 1) {
            *byte = EURO;
        }
    }
    detector.feed(&sample, bytes.len() < end);
    detector.guess(None, Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1254};

    use super::*;

    fn assert_reads(bytes: &[u8], text: &str) {
        assert!(decode(bytes) == text, "{}", decode(bytes).trim_start_matches("plain\n"));
        assert!(io::read_to_string(Decoding::new(bytes)).unwrap() == text);
    }

    #[test]
    fn text_reads_back_from_the_encodings_that_programs_save() {
        for (encoding, text) in [
            (UTF_8, "Zoë – 開発"),
            (WINDOWS_1252, "Société Générale,They’ll call,£31k"),
            (WINDOWS_1252, "Nurse,Rejected,£31k\r\n"),
            (WINDOWS_1252, "Zoë Adler\n"),
            (WINDOWS_1252, "Café"),
            (WINDOWS_1252, "Cook – nights,We’ll see\r\nBaker,£28k\r\n"),
            (WINDOWS_1252, "Pay (£),São Paulo,Malmö"),
            (WINDOWS_1250, "Żabka Łódź;Główny księgowy"),
            (WINDOWS_1254, "Yazılım Mühendisi;Şişli, İstanbul"),
            (WINDOWS_1251, "Инженер по данным, Москва"),
            (SHIFT_JIS, "ソフトウェアエンジニアを募集しています"),
        ] {
            assert_reads(&encoding.encode(text).0, text);
        }
        let marked: Vec<u8> = "\u{feff}Zoë".encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert_reads(&marked, "Zoë");
        assert_reads("\u{feff}Zoë".as_bytes(), "Zoë");
        assert_reads(b"", "");
    }

    #[test]
    fn an_accent_far_into_a_file_is_read_like_an_early_one() {
        let text = "plain\n".repeat(50_000) + &"Société Générale\n".repeat(10_000);
        assert_reads(&WINDOWS_1252.encode(&text).0, &text);
        assert_reads(text.as_bytes(), &text);
    }
}
