//! From bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The text of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded<'a> {
    /// Without its byte order mark, and with U+FFFD in place of malformed bytes.
    pub text: Cow<'a, str>,
    /// If any bytes were malformed, the offset in `text` of the first U+FFFD.
    pub malformed_at: Option<usize>,
}

/// Decodes UTF-8 or UTF-16, with or without a byte order mark.
///
/// ```
/// assert_eq!(warcouncil_text::decode(b"\xff\xfeo\0k\0").text, "ok");
/// assert_eq!(warcouncil_text::decode(b"caf\xe9").malformed_at, Some(3));
/// ```
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, _, is_malformed) = encoding_without_mark(bytes).decode(bytes);
    let malformed_at = if is_malformed { text.find(char::REPLACEMENT_CHARACTER) } else { None };
    Decoded { text, malformed_at }
}

/// Whether [`decode`] reads a text that starts with these bytes as UTF-16.
pub fn is_utf16(start: &[u8]) -> bool {
    Encoding::for_bom(start).map_or(encoding_without_mark(start), |(encoding, _)| encoding) != UTF_8
}

/// Text has no zero bytes, so one beside an ASCII character can only be the other half of it.
fn encoding_without_mark(start: &[u8]) -> &'static Encoding {
    match start {
        [1..0x80, 0, ..] => UTF_16LE,
        [0, 1..0x80, ..] => UTF_16BE,
        _ => UTF_8,
    }
}

/// Turns `\r\n` and `\r` into `\n`.
pub fn unix_line_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The line, from 1, of the character at `offset`, with any kind of line break.
pub fn line_at(text: &str, offset: usize) -> usize {
    unix_line_breaks(&text[..text.floor_char_boundary(offset)]).matches('\n').count() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let saved = "a = 1\r\n# 营地 🏕\r\n";
        for text in [saved.to_owned(), format!("\u{feff}{saved}")] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes), Decoded { text: saved.into(), malformed_at: None });
                assert_eq!(is_utf16(bytes), bytes != text.as_bytes());
            }
        }
    }

    #[test]
    fn malformed_bytes_are_found_at_their_line() {
        let gbk = b"a\r\nb\r# \xd3\xaa\xb5\xd8\n".as_slice();
        let lone_surrogate = b"a\0\n\0\n\0\x00\xd8b\0";
        let odd_length = b"a\0\n\0\n\0b";
        for bytes in [gbk, lone_surrogate, odd_length] {
            let Decoded { text, malformed_at } = decode(bytes);
            assert_eq!(line_at(&text, malformed_at.unwrap()), 3);
        }
    }

    #[test]
    fn a_replacement_character_that_was_saved_is_no_fault() {
        assert_eq!(decode("\u{fffd}".as_bytes()).malformed_at, None);
    }
}
